//! A repository's other worktrees, read from git's own files, and what two of them started from.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::Git;
use super::batch::BatchProcess;
use super::folders::read_trimmed;
use super::repo::{CAT_FILE, read_object};
use super::stream::Stream;
use crate::sys::parallel::lock;
use crate::sys::process::Failure;
use crate::sys::{absolute, resolve};

const MERGE_BASE_TIMEOUT: Duration = Duration::from_millis(1500);

pub struct Worktree {
    pub git: Git,
    /// The name by which any other worktree can refer to this one's HEAD.
    head: String,
}

impl Git {
    /// The other worktrees that are on the disk, locked and detached ones too. No process is started.
    pub fn other_worktrees(&self) -> Vec<Worktree> {
        let common = self.common_dir();
        let Ok(records) = common.join("worktrees").read_dir() else {
            return Vec::new();
        };
        let mut found: Vec<Worktree> = records.flatten().filter_map(|record| linked(&record.path())).collect();
        found.sort_by(|a, b| a.git.top.cmp(&b.git.top));
        // The worktrees of a bare repository have no main checkout.
        if let Some(top) = self.main_checkout().filter(|_| common.ends_with(".git")) {
            let main = Worktree {
                git: Self { top },
                head: "main-worktree/HEAD".to_owned(),
            };
            found.insert(0, main);
        }
        let own_top = resolve(&self.top).ok();
        found.retain(|other| resolve(&other.git.top).ok() != own_top);
        found
    }
}

/// The worktree of one of git's records. A record outlives a deleted folder, and something else may be there by now, so
/// the folder must point back at the record.
fn linked(record: &Path) -> Option<Worktree> {
    let dot_git = absolute(record, Path::new(&read_trimmed(&record.join("gitdir"))?));
    let git = Git {
        top: dot_git.parent()?.to_owned(),
    };
    if resolve(&git.git_dir()).ok()? != resolve(record).ok()? {
        return None;
    }
    let head = format!("worktrees/{}/HEAD", record.file_name()?.to_str()?);
    Some(Worktree { git, head })
}

/// The history that a worktree shares with others. Git starts at the first question.
pub struct SharedHistory {
    git: Git,
    cat_file: Mutex<BatchProcess>,
    /// A git that hung once is not waited for again for each worktree.
    has_hung: AtomicBool,
}

impl SharedHistory {
    pub fn new(git: Git) -> Self {
        Self {
            git,
            cat_file: Mutex::new(BatchProcess::new(CAT_FILE)),
            has_hung: AtomicBool::new(false),
        }
    }

    /// The latest commit that both worktrees have, if git can say.
    pub fn merge_base(&self, other: &Worktree) -> Option<String> {
        if self.has_hung.load(Ordering::Relaxed) {
            return None;
        }
        let mut arguments = vec!["merge-base", &other.head, "HEAD"];
        // In a merge, the files here have the incoming branch's marks before HEAD does.
        if self.git.git_dir().join("MERGE_HEAD").exists() {
            arguments.push("MERGE_HEAD");
        }
        let running = self.git.start(arguments);
        let answer = running.finish(Instant::now() + MERGE_BASE_TIMEOUT);
        if answer == Err(Failure::TimedOut) {
            self.has_hung.store(true, Ordering::Relaxed);
        }
        Some(String::from_utf8_lossy(&answer.ok()?).trim().to_owned())
    }

    /// A file as a commit has it. `path` is from the top of the work tree.
    pub fn file(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        let mut process = lock(&self.cat_file);
        // A line break would end the question early.
        if process.has_given_up() || path.contains(['\n', '\r']) {
            return None;
        }
        process
            .ask(&self.git, |stream| ask_for_file(stream, commit, path))
            .ok()?
    }
}

fn ask_for_file(stream: &mut Stream, commit: &str, path: &str) -> Result<Option<Vec<u8>>, Failure> {
    stream.send(&format!("{commit}:{path}\n"))?;
    let header = stream.required_field(b'\n')?;
    if header.ends_with(" missing") {
        return Ok(None);
    }
    read_object(stream, &header)
}
