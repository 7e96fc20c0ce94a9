//! The one rule on which paths devdocs may read and write: a clone is a stranger.
//!
//! A path must lie in the project, or in a folder that the user named. On the way there, a link that the user made may
//! lead anywhere. A link that may have come with the repository must stay inside, keep out of `.git`, and lead to a
//! file of its own kind that git does not ignore, since ignored files are where secrets are kept.

mod origin;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;

pub use self::origin::FileOrigin;
use self::origin::FileOrigins;
use super::layout::CONFIG_FILE;
use super::names;
use crate::advice::{Advice, Argument, advice};
use crate::error::ErrorKind;
use crate::sys::parallel::lock;
use crate::sys::{absolute, relative, resolve};
use crate::text::shell_word;
use crate::text::visible::printable;

/// A chain of more links than this is taken for a loop.
const MAX_LINKS_IN_A_CHAIN: usize = 8;

/// What a file is wanted for. The two differ only outside git, where nothing tells who made a link: devdocs edits the
/// notes that such a link leads to, but puts no file from outside the project before an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Edit,
    Quote,
}

#[derive(Debug)]
pub struct Boundary {
    project_dir: PathBuf,
    /// Folders beside the project that the user chose, such as the one that `--root` names.
    chosen: Vec<PathBuf>,
    origins: FileOrigins,
    /// The folders that have passed already. A listing asks about the same ones for every file.
    admitted: Mutex<HashMap<PathBuf, Reached>>,
}

/// Where a path really leads.
#[derive(Clone, Debug)]
struct Reached {
    real: PathBuf,
    /// The real folder that counts as inside from here on. A link that the user made starts a new one.
    area: PathBuf,
}

impl Boundary {
    pub fn new(project_dir: &Path, chosen: Vec<PathBuf>) -> Self {
        Self {
            project_dir: project_dir.to_owned(),
            chosen,
            origins: FileOrigins::default(),
            admitted: Mutex::default(),
        }
    }

    /// Who put a file or a link where it is.
    pub fn origin(&self, path: &Path) -> FileOrigin {
        self.origins.of(path)
    }

    /// Whether git says that it tracks the file.
    pub fn is_tracked(&self, path: &Path) -> bool {
        self.origins.is_tracked(path)
    }

    /// Refuses a path that leads where the repository has no say. The path need not exist yet.
    pub fn admit(&self, path: &Path, access: Access) -> Result<()> {
        self.admit_within(path, access, MAX_LINKS_IN_A_CHAIN)
    }

    /// As `admit`, for a path in or below a folder that the user typed, which may be anywhere.
    pub fn admit_below(&self, typed_folder: &Path, path: &Path, access: Access) -> Result<()> {
        let base = self.base_of(path).unwrap_or(typed_folder);
        self.reach(base, path, access, MAX_LINKS_IN_A_CHAIN).map(drop)
    }

    /// Refuses a file that the configuration wants in every brief, unless the repository could hold its text anyway or
    /// the user chose it.
    pub fn admit_included(&self, path: &Path, docs_root: &Path, notes_home: &Path) -> Result<()> {
        let is_markdown = names::is_markdown(path);
        let shown = self.display_path(path);
        if !path.starts_with(&self.project_dir) && !path.starts_with(notes_home) && !is_markdown {
            return Err(self.outside(path));
        }
        self.admit(path, Access::Quote)?;
        let is_with_the_notes = path.starts_with(docs_root) || path.starts_with(self.project_dir.join(".claude"));
        if is_markdown && is_with_the_notes {
            return Ok(());
        }
        let is_users_config = self.origin(&notes_home.join(CONFIG_FILE)) != FileOrigin::Repository;
        let is_hidden = shown.split('/').any(|name| name.starts_with('.'));
        let is_allowed = match self.origin(path) {
            FileOrigin::Repository => self.origins.is_tracked(path),
            FileOrigin::Untracked | FileOrigin::NoGit => is_markdown || is_users_config && !is_hidden,
            FileOrigin::Ignored => is_markdown && is_users_config,
        };
        if is_allowed {
            return Ok(());
        }
        Err(ErrorKind::Forbidden.error(
            format!("`include` names {shown}, which git does not track and which may hold secrets"),
            "commit it, or put its text in .claude/after-compact.md",
        ))
    }

    fn admit_within(&self, path: &Path, access: Access, links_left: usize) -> Result<()> {
        let base = self.base_of(path).ok_or_else(|| self.outside(path))?;
        self.reach(base, path, access, links_left).map(drop)
    }

    /// The trusted folder that the path starts from, as it is spelled.
    fn base_of(&self, path: &Path) -> Option<&Path> {
        let mut bases = self.chosen.iter().chain([&self.project_dir]);
        bases.find(|base| path.starts_with(base)).map(PathBuf::as_path)
    }

    /// Follows `path` from `base`, one name at a time.
    fn reach(&self, base: &Path, path: &Path, access: Access, links_left: usize) -> Result<Reached> {
        if path == base {
            let real = resolve(path).unwrap_or_else(|_| path.to_owned());
            return Ok(Reached {
                area: real.clone(),
                real,
            });
        }
        // A path that ends in `..` has no name.
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(self.outside(path));
        };
        let folder = self.reach_folder(base, parent, links_left)?;
        if is_git_folder(name) {
            return Err(ErrorKind::Forbidden.error(
                format!("{} is git's own", self.display_path(path)),
                "keep notes outside .git",
            ));
        }
        let real = folder.real.join(name);
        if real.is_symlink() {
            self.follow_link(
                path,
                Reached {
                    real,
                    area: folder.area,
                },
                access,
                links_left,
            )
        } else {
            Ok(Reached {
                real,
                area: folder.area,
            })
        }
    }

    fn reach_folder(&self, base: &Path, folder: &Path, links_left: usize) -> Result<Reached> {
        let admitted = || lock(&self.admitted);
        if let Some(reached) = admitted().get(folder) {
            return Ok(reached.clone());
        }
        let reached = self.reach(base, folder, Access::Edit, links_left)?;
        admitted().insert(folder.to_owned(), reached.clone());
        Ok(reached)
    }

    fn follow_link(&self, spelled: &Path, link: Reached, access: Access, links_left: usize) -> Result<Reached> {
        // A link to nothing, or a loop, cannot be read or written, and trying gives the error that says so.
        let Ok(target) = resolve(&link.real) else {
            return Ok(link);
        };
        let Some(fault) = self.fault_of_link(&link, &target) else {
            return Ok(Reached {
                real: target,
                area: link.area,
            });
        };
        let is_users_own = match self.origin(&link.real) {
            FileOrigin::Repository => false,
            FileOrigin::Untracked | FileOrigin::Ignored => true,
            FileOrigin::NoGit => target.is_dir() || access == Access::Edit && is_same_kind(&link.real, &target),
        };
        let shown = self.display_path(spelled);
        if !is_users_own || links_left == 0 {
            let message = format!("{shown} is a link to {fault} ({})", self.display_path(&target));
            return Err(ErrorKind::Forbidden.error(message, self.way_to_allow_link(spelled, &target)));
        }
        // The user's link may lead on through one of the repository's.
        let next = absolute(link.real.parent().unwrap_or(&link.real), &link.real.read_link()?);
        if self.base_of(&next).is_some() {
            self.admit_within(&next, access, links_left - 1)?;
        }
        Ok(Reached {
            area: target.clone(),
            real: target,
        })
    }

    fn way_to_allow_link(&self, link: &Path, target: &Path) -> Advice {
        if self.origin(link) == FileOrigin::NoGit {
            return "replace the link with a copy of the file".into();
        }
        let untrack = format!("git rm --cached {}", shell_word(&relative(&self.project_dir, link)));
        let advice = advice![format!(
            "a repository's links are not trusted; make it your own with `{untrack}`"
        )];
        if target.is_dir() {
            advice![advice, ", or name the docs root with ", Argument::Flag("root")]
        } else {
            advice
        }
    }

    /// Why a repository may not bring this link, as words that follow "a link to".
    fn fault_of_link(&self, link: &Reached, target: &Path) -> Option<&'static str> {
        let own_folders = self
            .chosen
            .iter()
            .chain([&self.project_dir])
            .filter_map(|folder| resolve(folder).ok());
        let mut areas = own_folders.chain([link.area.clone()]);
        let Some(below) = areas.find_map(|area| target.strip_prefix(area).ok()) else {
            return Some("outside the project");
        };
        if below.iter().any(is_git_folder) {
            Some("git's own files")
        } else if target.is_dir() {
            None
        } else if !is_same_kind(&link.real, target) {
            Some("another kind of file")
        } else if self.origins.is_ignored(target) && !self.origins.is_ignored(&link.real) {
            Some("a file that git ignores")
        } else {
            None
        }
    }

    fn outside(&self, path: &Path) -> anyhow::Error {
        ErrorKind::Forbidden.error(
            format!("{} is outside the project", self.display_path(path)),
            "move it inside, or reach it through a link of your own that git does not track",
        )
    }

    fn display_path(&self, path: &Path) -> String {
        printable(&relative(&self.project_dir, path)).into_owned()
    }
}

/// Some file systems ignore case. Windows also drops a name's last dots and spaces, takes what follows a colon for a
/// stream, and knows the folder by a short name.
fn is_git_folder(name: &OsStr) -> bool {
    let mut without_stream = name
        .as_encoded_bytes()
        .split(|&byte| byte == b':')
        .next()
        .unwrap_or_default();
    while let [rest @ .., b'.' | b' '] = without_stream {
        without_stream = rest;
    }
    without_stream.eq_ignore_ascii_case(b".git") || without_stream.eq_ignore_ascii_case(b"git~1")
}

fn is_same_kind(link: &Path, target: &Path) -> bool {
    if names::is_markdown(link) {
        // `CLAUDE.md` is often a link to another tool's instructions, such as `.cursorrules`.
        let is_instructions = target.to_string_lossy().ends_with("rules") || target.extension() == Some("mdc".as_ref());
        return names::is_markdown(target) || is_instructions;
    }
    link.file_name() == target.file_name() || link.extension().is_some() && link.extension() == target.extension()
}
