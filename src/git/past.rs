//! Some folders of a repository as they were: their files at one commit, the commits since, and any file's content.
//! The number of processes does not depend on the number of files.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Instant;

use super::Git;
use super::batch::BatchProcess;
use super::blob::Blob;
use super::explain::Explained;
use super::log::MAX_READING_TIME;
use super::log_format::{HEADER_MARK, RAW_LOG};
use super::repo::{CAT_FILE, ask_for_blob};
use crate::sys::parallel::lock;
use crate::sys::process::Running;

/// `%x01` is `HEADER_MARK`. The name comes last, since it may hold a comma, and is the one in `.mailmap`.
const LOG_FORMAT: &str = "--format=%x01%H,%at,%P,%aN";
/// As in `100644` and `100755`.
const REGULAR_FILE_MODE_START: &str = "100";

#[derive(Clone)]
pub struct Commit {
    pub id: String,
    /// In seconds since 1970.
    pub authored: i64,
    pub is_merge: bool,
    pub author: String,
}

pub struct FileChange {
    pub path: String,
    /// The file in each parent that has it.
    pub before: Vec<Blob>,
    pub after: Option<Blob>,
}

/// A `git ls-tree` while it runs.
pub struct FilesQuery(Running);

/// A `git log` while it runs.
pub struct CommitsQuery(Running);

impl Git {
    /// The commit that HEAD names, or `None` before the first commit.
    pub fn head(&self) -> Result<Option<String>, Explained> {
        self.commit_id(&["rev-list", "-1", "--ignore-missing", "HEAD", "--"])
    }

    /// Where HEAD and `revision` parted, if git knows of such a commit.
    pub fn merge_base(&self, revision: &str) -> Option<String> {
        self.commit_id(&["merge-base", "--end-of-options", "HEAD", revision])
            .ok()?
    }

    /// The last commit of this branch before `time`. What a later merge brought in was not yet part of the branch.
    pub fn last_commit_before(&self, time: i64) -> Result<Option<String>, Explained> {
        if time <= 0 {
            return Ok(None);
        }
        let limit = format!("--min-age={}", time - 1);
        self.commit_id(&["rev-list", "-1", "--first-parent", &limit, "HEAD", "--"])
    }

    /// The oldest commit of this branch that the clone has.
    pub fn first_commit(&self) -> Result<Option<String>, Explained> {
        self.commit_id(&["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"])
    }

    /// The commits at which a shallow clone ends. Each seems to add every file.
    pub fn shallow_ends(&self) -> HashSet<String> {
        let listed = std::fs::read_to_string(self.common_dir().join("shallow")).unwrap_or_default();
        listed.lines().map(str::to_owned).collect()
    }

    fn commit_id(&self, args: &[&str]) -> Result<Option<String>, Explained> {
        Ok(self.text_of(self.start(args))?.lines().next().map(str::to_owned))
    }

    fn text_of(&self, running: Running) -> Result<String, Explained> {
        let output = self.finish(running, Instant::now() + MAX_READING_TIME)?;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }
}

impl FilesQuery {
    pub fn start(git: &Git, commit: &str, paths: &[&str]) -> Self {
        Self(git.start(["ls-tree", "-r", "-z", commit, "--"].iter().chain(paths)))
    }

    /// The regular files. A link's content is only the name of its target.
    pub fn finish(self, git: &Git) -> Result<Vec<(String, Blob)>, Explained> {
        let output = git.text_of(self.0)?;
        let files = output.split('\0').filter_map(|entry| {
            let (details, path) = entry.split_once('\t')?;
            let (mode, id) = details.split_once(" blob ")?;
            mode.starts_with(REGULAR_FILE_MODE_START)
                .then(|| (path.to_owned(), Blob::parse(id)))
        });
        Ok(files.collect())
    }
}

impl CommitsQuery {
    /// The commits that changed `paths` after `base`, or ever.
    pub fn start(git: &Git, base: Option<&str>, paths: &[&str]) -> Self {
        let range = base.map_or("HEAD".to_owned(), |base| format!("{base}..HEAD"));
        let mut command = git.command([RAW_LOG, &["--topo-order", LOG_FORMAT, &range, "--"], paths].concat());
        command.env("GIT_FLUSH", "0");
        Self(Running::new(command))
    }

    /// Each commit comes before its parents.
    pub fn finish(self, git: &Git) -> Result<Vec<(Commit, Vec<FileChange>)>, Explained> {
        let output = git.text_of(self.0)?;
        let mut commits = Vec::new();
        let mut fields = output.split('\0');
        while let Some(field) = fields.next().map(str::trim_start) {
            if let Some(header) = field.strip_prefix(HEADER_MARK) {
                commits.push((parse_commit(header), Vec::new()));
            } else if field.starts_with(':')
                && let Some(path) = fields.next()
                && let Some((_, changes)) = commits.last_mut()
            {
                changes.push(parse_change(field, path));
            }
        }
        Ok(commits)
    }
}

fn parse_commit(header: &str) -> Commit {
    let mut fields = header.splitn(4, ',');
    let mut next = || fields.next().unwrap_or_default();
    Commit {
        id: next().to_owned(),
        authored: next().parse().unwrap_or_default(),
        is_merge: next().contains(' '),
        author: next().to_owned(),
    }
}

/// `details` has a colon for each parent, a mode for each parent and for the result, and then their blobs.
fn parse_change(details: &str, path: &str) -> FileChange {
    let versions = details.bytes().take_while(|&byte| byte == b':').count() + 1;
    let mut blobs: Vec<Blob> = details
        .split(' ')
        .skip(versions)
        .take(versions)
        .map(Blob::parse)
        .collect();
    let after = blobs.pop().filter(|&blob| blob != Blob::ABSENT);
    blobs.retain(|&blob| blob != Blob::ABSENT);
    FileChange {
        path: path.to_owned(),
        before: blobs,
        after,
    }
}

/// Reads files' contents for any number of threads, with one process.
pub struct BlobReader {
    git: Git,
    process: Mutex<BatchProcess>,
}

impl BlobReader {
    pub fn new(git: Git) -> Self {
        Self {
            git,
            process: Mutex::new(BatchProcess::new(CAT_FILE)),
        }
    }

    /// `None` for what is too large, or what a partial clone lacks.
    pub fn read(&self, blob: Blob) -> Option<Vec<u8>> {
        let mut process = lock(&self.process);
        if process.has_given_up() {
            return None;
        }
        process.ask(&self.git, |stream| ask_for_blob(stream, blob)).ok()?
    }
}
