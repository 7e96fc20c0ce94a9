//! The one way to name, lock, replace and prune a stored record.
//!
//! A store lies in one of two places. `.devdocs/local/` ignores itself in git, and a command in an agent's sandbox can
//! write there, but a clone can bring one along. The user's state folder is outside every repository, and only the user
//! can read it, so it holds whatever was said and whatever grants something.

mod files;
mod repository;

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::files::{KEPT_FOR, last_written};
use self::files::{change_in_place, make_private_folder, prune, read_locked, replace_file};
use crate::error::ErrorKind;
use crate::project::Project;
use crate::project::layout::LOCAL_STATE;
use crate::sys::env::HOME_VARIABLE;
use crate::sys::write::{Lock, unwritable};
use crate::sys::{Env, read};
use crate::text::fingerprint;
use crate::text::visible::PrintablePath;

/// An undo record holds a few files, and JSON may spend six bytes on one.
const MAX_LARGE_RECORD_BYTES: u64 = 16 * read::MAX_BYTES;
/// The most records of one kind that expire.
const MAX_RECORDS: usize = 1_000;
const USUAL_FIRST_LINE_BYTES: usize = 512;
const IGNORE_ALL: &[u8] = b"*\n";

/// The records of one kind, such as `sessions`. Each has a key, which may be any text or path: it is hashed, so it
/// cannot name a file.
pub struct Store {
    place: Place,
    /// There is none for a user with no home folder, and then nothing is kept.
    folder: Option<PathBuf>,
    /// What the names of the files start with, since other stores may share the folder.
    prefix: String,
    /// Whether a record goes when it has been idle for 30 days.
    expires: bool,
    /// A larger record counts as damaged. One that came with a clone could be of any size.
    max_bytes: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Project,
    User,
}

impl Store {
    pub fn in_project(project: &Project, kind: &str) -> Self {
        Self::in_checkout(&project.notes_home, kind)
    }

    /// The same store in the main checkout, if the project is in a linked worktree.
    pub fn in_main_checkout(project: &Project, kind: &str) -> Option<Self> {
        if project.has_notes_apart() {
            return None;
        }
        Some(Self::in_checkout(project.dir_in_main_checkout.as_ref()?, kind))
    }

    fn in_checkout(project_dir: &Path, kind: &str) -> Self {
        let folder = project_dir.join(LOCAL_STATE).join(kind);
        Self::new(Place::Project, Some(folder), String::new())
    }

    /// The user's records of one project. All projects share the folder, so that work in any of them prunes what the
    /// others left. The worktrees of a repository share their records, since a session can move between them.
    pub fn private(env: &Env, project: &Project, kind: &str) -> Self {
        let dir = project.dir_in_main_checkout.as_ref().unwrap_or(&project.dir);
        let folder = env.state_folder().map(|folder| folder.join(kind));
        Self::new(Place::User, folder, format!("{}-", hash(dir)))
    }

    /// The same for records that follow the project when it is moved. To that end its repository is given an id.
    pub fn of_repository(env: &Env, project: &Project, kind: &str) -> io::Result<Self> {
        if env.state_folder().is_some() {
            repository::give_id(project)?;
        }
        Ok(Self::of_known_repository(env, project, kind))
    }

    /// The same for reading: a repository that has no id is given none, and has no records.
    pub fn of_known_repository(env: &Env, project: &Project, kind: &str) -> Self {
        let Some(key) = repository::key(project) else {
            return Self::new(Place::User, None, String::new());
        };
        let folder = env.state_folder().map(|folder| folder.join(kind));
        Self::new(Place::User, folder, format!("{}-", hash(key)))
    }

    /// The user's records that belong to no one project.
    pub fn of_user(env: &Env, kind: &str) -> Self {
        Self::new(Place::User, env.state_folder(), format!("{kind}-")).lasting()
    }

    /// The user's records that list projects. They never expire.
    pub fn of_all_projects(env: &Env, kind: &str) -> Self {
        let folder = env.state_folder().map(|folder| folder.join(kind));
        Self::new(Place::User, folder, String::new()).lasting()
    }

    fn new(place: Place, folder: Option<PathBuf>, prefix: String) -> Self {
        Self {
            place,
            folder,
            prefix,
            expires: true,
            max_bytes: read::MAX_BYTES,
        }
    }

    /// For records that never expire.
    pub fn lasting(self) -> Self {
        Self { expires: false, ..self }
    }

    /// For records that can hold several whole files, escaped.
    pub fn for_large_records(self) -> Self {
        Self {
            max_bytes: MAX_LARGE_RECORD_BYTES,
            ..self
        }
    }

    pub fn path(&self, key: impl AsRef<OsStr>) -> Option<PathBuf> {
        let name = format!("{}{}.json", self.prefix, hash(key));
        Some(self.folder.as_ref()?.join(name))
    }

    /// Whether the file has the key's name, whatever its extension.
    pub fn is_file_of(&self, key: &str, file: &Path) -> bool {
        self.path(key).is_some_and(|path| path.file_stem() == file.file_stem())
    }

    /// The file of every record, in no order.
    pub fn files(&self) -> Vec<PathBuf> {
        let Some(Ok(entries)) = self.folder.as_ref().map(fs::read_dir) else {
            return Vec::new();
        };
        entries
            .flatten()
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(&self.prefix))
            .map(|entry| entry.path())
            .collect()
    }

    /// The same, with the one that changed last first.
    pub fn files_latest_first(&self) -> Vec<PathBuf> {
        let mut files = self.files();
        files.sort_by_cached_key(|file| Reverse(file.metadata().and_then(|file| file.modified()).ok()));
        files
    }

    pub fn has(&self, key: impl AsRef<OsStr>) -> bool {
        self.path(key).is_some_and(|path| self.holds(&path))
    }

    /// A record that is missing, damaged or expired is the default one.
    pub fn read<T: DeserializeOwned + Default>(&self, key: impl AsRef<OsStr>) -> T {
        serde_json::from_slice(&self.read_bytes(key)).unwrap_or_default()
    }

    pub fn read_bytes(&self, key: impl AsRef<OsStr>) -> Vec<u8> {
        self.path(key).map(|path| self.read_file(&path)).unwrap_or_default()
    }

    /// One of [`Self::files`].
    pub fn read_file(&self, path: &Path) -> Vec<u8> {
        if !self.holds(path) || self.is_linked(path) {
            return Vec::new();
        }
        read_locked(path, self.max_bytes).unwrap_or_default()
    }

    /// For a record that is only ever replaced or added to, so that its first line needs no lock.
    pub fn read_first_line(&self, path: &Path) -> Vec<u8> {
        let mut line = Vec::new();
        if self.holds(path)
            && let Ok(file) = File::open(path)
        {
            let _ = BufReader::with_capacity(USUAL_FIRST_LINE_BYTES, file.take(self.max_bytes))
                .read_until(b'\n', &mut line);
        }
        line
    }

    /// For a record that is only ever replaced, and is read in parts.
    pub fn open_to_read(&self, key: impl AsRef<OsStr>) -> Option<File> {
        let path = self
            .path(key)
            .filter(|path| self.holds(path) && !self.is_linked(path))?;
        File::open(path).ok()
    }

    /// Replaces a record without reading it.
    pub fn write_bytes(&self, key: impl AsRef<OsStr>, bytes: &[u8]) -> io::Result<()> {
        self.write(self.path(key), bytes).map(drop)
    }

    /// Refuses a record that git tracks, since it came with the repository and not from this user's work.
    pub fn require_own(&self, project: &Project, key: &str) -> anyhow::Result<()> {
        match self.path(key) {
            Some(path) if path.is_file() && project.boundary.is_tracked(&path) => Err(ErrorKind::Forbidden.error(
                format!(
                    "{} came with the repository, so it is not trusted",
                    project.display_path(&path)
                ),
                format!("take it out with `git rm -r {LOCAL_STATE}`"),
            )),
            _ => Ok(()),
        }
    }

    /// Changes a record that would be missed. Whatever fails, and whenever, it is either the old one or the new.
    pub fn update<T: DeserializeOwned + Serialize + Default, R>(
        &self,
        key: impl AsRef<OsStr>,
        change: impl FnOnce(&mut T) -> R,
    ) -> io::Result<R> {
        self.update_bytes(key, |bytes| {
            let mut record = serde_json::from_slice(bytes).unwrap_or_default();
            let result = change(&mut record);
            *bytes = serde_json::to_vec(&record)?;
            Ok(result)
        })
    }

    /// The same as [`Self::update`], for a record that has a form of its own.
    pub fn update_bytes<R>(
        &self,
        key: impl AsRef<OsStr>,
        change: impl FnOnce(&mut Vec<u8>) -> io::Result<R>,
    ) -> io::Result<R> {
        let path = self.prepare(self.path(key))?;
        let _lock = lock_folder_of(&path)?;
        let mut bytes = self.read_file(&path);
        let result = change(&mut bytes)?;
        replace_file(&path, &bytes)?;
        Ok(result)
    }

    /// Changes a small record that a crash of the machine may cost, under its own lock. Replacing a file takes longer
    /// than all else that a hook does, so this is for what changes at every event.
    pub fn update_in_place<T: DeserializeOwned + Serialize + Default, R>(
        &self,
        key: &str,
        change: impl FnOnce(&mut T) -> R,
    ) -> io::Result<R> {
        change_in_place(self.open(self.path(key))?, self.max_bytes, change)
    }

    /// Changes every record in place, as far as that is possible.
    pub fn update_each<T: DeserializeOwned + Serialize + Default>(&self, change: impl Fn(&mut T)) {
        for path in self.files() {
            if self.holds(&path)
                && let Ok(file) = self.open(Some(path))
            {
                let _ = change_in_place(file, self.max_bytes, &change);
            }
        }
    }

    /// Replaces a record or removes it, for a command that must say why it could not.
    pub fn set(&self, key: impl AsRef<OsStr>, record: Option<&impl Serialize>) -> anyhow::Result<()> {
        if record.is_none() && !self.has(&key) {
            return Ok(());
        }
        let Some(path) = self.path(key) else {
            return Err(ErrorKind::System.error(
                "there is no home folder to keep this in",
                format!("set {HOME_VARIABLE} or XDG_STATE_HOME"),
            ));
        };
        let shown = path.printable();
        let outcome = match record {
            Some(record) => self.write(Some(path), &serde_json::to_vec_pretty(record)?).map(drop),
            None => fs::remove_file(&path).inspect(|()| {
                // This succeeds only when the last record is gone.
                let _ = fs::remove_dir(path.with_file_name(""));
            }),
        };
        outcome.map_err(|error| unwritable(&shown, &error))
    }

    /// Adds to the end of a record, if there is one and it does not grow past a multiple of `step_bytes`. Returns
    /// whether it did.
    pub fn append(&self, key: &str, bytes: &[u8], step_bytes: u64) -> io::Result<bool> {
        let Some(path) = self.path(key) else { return Ok(false) };
        if !self.holds(&path) || path.metadata()?.len() % step_bytes + bytes.len() as u64 >= step_bytes {
            return Ok(false);
        }
        // Without the lock, the bytes could go into a file that is about to be replaced.
        let _lock = lock_folder_of(&path)?;
        File::options().append(true).open(path)?.write_all(bytes)?;
        Ok(true)
    }

    /// Dates a record as if it had last changed this long ago.
    pub fn set_idle_time(&self, key: &str, idle_time: Duration) {
        if !idle_time.is_zero()
            && let Some(time) = SystemTime::now().checked_sub(idle_time)
            && let Some(Ok(file)) = self.path(key).map(|path| File::options().write(true).open(path))
        {
            let _ = file.set_modified(time);
        }
    }

    /// Stores a text as a file of its own, which a person can open, and returns that file.
    pub fn write_markdown(&self, key: &str, text: &str) -> io::Result<PathBuf> {
        let path = self.path(key).map(|path| path.with_extension("md"));
        self.write(path, text.as_bytes())
    }

    /// Opens a file that is no JSON record, such as a copy of a transcript.
    pub fn open_as(&self, key: &str, extension: &str) -> io::Result<File> {
        self.open(self.path(key).map(|path| path.with_extension(extension)))
    }

    pub fn remove(&self, key: impl AsRef<OsStr>) {
        if let Some(path) = self.path(key)
            && !self.is_linked(&path)
        {
            let _ = fs::remove_file(path);
        }
    }

    /// Removes those of [`Self::files`] that are meant.
    pub fn remove_files(&self, is_meant: impl Fn(&Path) -> bool) -> io::Result<()> {
        for file in self.files().iter().filter(|file| is_meant(file)) {
            fs::remove_file(file)?;
        }
        Ok(())
    }

    /// Takes the members that are meant out of a record that is a list. Without any, nothing is written.
    pub fn remove_from_list<T: DeserializeOwned + Serialize>(
        &self,
        key: &str,
        is_meant: impl Fn(&T) -> bool,
    ) -> io::Result<()> {
        if !self.read::<Vec<T>>(key).iter().any(&is_meant) {
            return Ok(());
        }
        self.update(key, |list: &mut Vec<T>| list.retain(|member| !is_meant(member)))
    }

    /// Removes what has expired, and all but the newest `most`.
    pub fn prune(&self, most: usize) {
        if let Some(folder) = &self.folder {
            prune(folder, most);
        }
    }

    /// Whether the record is there. What was said is never shown once it has expired, so its file goes at once.
    fn holds(&self, path: &Path) -> bool {
        let Ok(metadata) = path.metadata() else { return false };
        if self.place == Place::User && self.expires && files::has_expired(&metadata) {
            let _ = fs::remove_file(path);
            return false;
        }
        metadata.is_file()
    }

    /// A repository could ship a link to have devdocs read, write or prune somewhere else.
    fn is_linked(&self, file: &Path) -> bool {
        // The file, the store's own folder, `local` and `.devdocs`.
        const NAMES_BELOW_PROJECT: usize = 4;
        self.place == Place::Project && file.ancestors().take(NAMES_BELOW_PROJECT).any(Path::is_symlink)
    }

    fn write(&self, path: Option<PathBuf>, bytes: &[u8]) -> io::Result<PathBuf> {
        let path = self.prepare(path)?;
        replace_file(&path, bytes)?;
        Ok(path)
    }

    fn open(&self, path: Option<PathBuf>) -> io::Result<File> {
        let path = self.prepare(path)?;
        let mut options = File::options();
        #[cfg(unix)]
        if self.place == Place::User {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        options.read(true).write(true).create(true).truncate(false).open(path)
    }

    /// Readies the folder for a file that is about to be written, and returns that file.
    fn prepare(&self, path: Option<PathBuf>) -> io::Result<PathBuf> {
        let (Some(folder), Some(path)) = (&self.folder, path) else {
            return Err(io::Error::other("there is no home folder"));
        };
        if self.is_linked(&path) {
            return Err(io::Error::other(format!("{LOCAL_STATE} holds a symlink")));
        }
        if self.holds(&path) {
            return Ok(path);
        }
        match self.place {
            Place::Project => make_ignored_folder(folder)?,
            Place::User => make_private_folder(folder)?,
        }
        if self.expires {
            self.prune(MAX_RECORDS - 1);
        }
        Ok(path)
    }
}

fn hash(key: impl AsRef<OsStr>) -> String {
    format!("{:016x}", fingerprint(key.as_ref().as_encoded_bytes()))
}

fn lock_folder_of(file: &Path) -> io::Result<Lock> {
    Lock::on(&[file.parent().unwrap_or(file)]).map_err(io::Error::other)
}

fn make_ignored_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let ignore = folder.with_file_name(".gitignore");
    let is_in_force = read::optional_bytes(&ignore, "").is_ok_and(|found| found.as_deref() == Some(IGNORE_ALL));
    if !is_in_force || ignore.is_symlink() {
        replace_file(&ignore, IGNORE_ALL)?;
    }
    Ok(())
}
