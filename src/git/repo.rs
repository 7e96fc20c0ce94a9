//! Answers about one repository, for any number of threads. The log and the work tree are listed from the start, and
//! each other git process starts when it is first needed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::Git;
use super::batch::BatchProcess;
use super::blob::Blob;
use super::cat_file::{CAT_FILE, ask_for_blob};
use super::explain::Explained;
use super::log::{Cutoff, Log};
use super::paths::shared_last_parts;
use super::renames::{RenameTarget, TreeDiff};
use super::stream::{NUL, Stream};
use super::tree::{WorkTree, WorkTreeQuery};
use crate::sys::parallel::lock;
use crate::sys::process::Failure;

/// How many renames of one file are followed.
const MAX_RENAMES: usize = 32;

const DIFF_TREE: &[&str] = &[
    "diff-tree",
    "--stdin",
    "-r",
    "-z",
    "-M",
    "--raw",
    "--no-abbrev",
    "--no-commit-id",
];
const DIFF_STAGED: &[&str] = &[
    "diff-index",
    "--cached",
    "-z",
    "-M",
    "--raw",
    "--no-abbrev",
    "HEAD",
    "--",
];
/// `check-ignore` takes its paths literally by itself, and refuses to be told so.
const CHECK_IGNORE: &[&str] = &[
    "--no-literal-pathspecs",
    "check-ignore",
    "--stdin",
    "-z",
    "--verbose",
    "--non-matching",
    "--no-index",
];

pub struct Repo {
    pub git: Git,
    log: Mutex<Log>,
    /// Taken by the first question about the work tree.
    tree_query: Mutex<Option<WorkTreeQuery>>,
    tree: OnceLock<Result<WorkTree, Explained>>,

    cat_file: Mutex<BatchProcess>,
    diff_tree: Mutex<BatchProcess>,
    check_ignore: Mutex<BatchProcess>,
    /// The first failure of one of those three.
    batch_failure: OnceLock<Failure>,

    diffs_by_commit: Mutex<HashMap<usize, Arc<TreeDiff>>>,
    staged_diff: OnceLock<TreeDiff>,
    ignored: Mutex<HashMap<String, Option<bool>>>,
}

impl Repo {
    pub fn open(git: Git) -> Self {
        Self {
            log: Mutex::new(Log::start(&git)),
            tree_query: Mutex::new(Some(WorkTreeQuery::start(&git))),
            tree: OnceLock::new(),
            cat_file: Mutex::new(BatchProcess::new(CAT_FILE)),
            diff_tree: Mutex::new(BatchProcess::new(DIFF_TREE)),
            check_ignore: Mutex::new(BatchProcess::new(CHECK_IGNORE)),
            batch_failure: OnceLock::new(),
            diffs_by_commit: Mutex::default(),
            staged_diff: OnceLock::new(),
            ignored: Mutex::default(),
            git,
        }
    }

    /// `None` if git could not list the files.
    pub fn tree(&self) -> Option<&WorkTree> {
        let tree = self.tree.get_or_init(|| {
            let started = lock(&self.tree_query).take();
            started
                .unwrap_or_else(|| WorkTreeQuery::start(&self.git))
                .finish(&self.git)
        });
        tree.as_ref().ok()
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        lock(&self.log)
    }

    /// Why git refused to list the work tree or the log.
    pub fn refusal(&self) -> String {
        match self.tree.get() {
            Some(Err(explained)) => explained.reason.clone(),
            _ => self.git.explain_refusal(self.log().error_text.as_deref()),
        }
    }

    /// Why the history, as far as it was asked for, is not all known. A git that hung outweighs any other cause.
    pub fn cutoff(&self) -> Option<Cutoff> {
        const HUNG: Option<Cutoff> = Some(Cutoff::Failed(Failure::TimedOut));
        let of_log = self.log().cutoff;
        if of_log == HUNG || self.batch_failure() == Some(Failure::TimedOut) {
            return HUNG;
        }
        match self.tree.get() {
            Some(Err(explained)) => Some(Cutoff::Failed(explained.failure)),
            _ => of_log,
        }
    }

    /// Why a question about a file's content, a rename or an ignored path went unanswered, if one did.
    pub fn batch_failure(&self) -> Option<Failure> {
        self.batch_failure.get().copied()
    }

    /// One version of a file. A partial clone may not have it, and one that is too large is not read.
    pub fn read_blob(&self, blob: Blob) -> Option<Vec<u8>> {
        self.ask(&self.cat_file, |stream| ask_for_blob(stream, blob))?
    }

    /// Whether git would ignore a file at `path`. `None` if git cannot say.
    pub fn ignores(&self, path: &str) -> Option<bool> {
        *lock(&self.ignored)
            .entry(path.to_owned())
            .or_insert_with(|| self.ask(&self.check_ignore, |stream| ask_if_ignored(stream, path)))
    }

    /// Where a file that is gone has moved to, through any number of renames, if it is still there.
    pub fn moved_to(&self, path: &str) -> Option<RenameTarget> {
        let mut target = RenameTarget {
            path: path.into(),
            is_sure: true,
        };
        for _ in 0..MAX_RENAMES {
            let step = if self.tree()?.renamed.contains(&*target.path) {
                self.staged_rename(&target.path)?
            } else {
                self.committed_rename(&target.path)?
            };
            target.path = step.path;
            target.is_sure &= step.is_sure;
            if self.git.top.join(&*target.path).exists() {
                return Some(target);
            }
        }
        None
    }

    fn staged_rename(&self, path: &str) -> Option<RenameTarget> {
        let diff = self.staged_diff.get_or_init(|| {
            let stream = Stream::output_of(&self.git, DIFF_STAGED);
            stream
                .and_then(|mut stream| TreeDiff::read(&mut stream))
                .unwrap_or_default()
        });
        diff.follow(path, &|blob| self.read_blob(blob))
    }

    fn committed_rename(&self, path: &str) -> Option<RenameTarget> {
        let last_change = self.log().last_change(path)?;
        if last_change.new != Blob::ABSENT || !self.log().files[last_change.commit].has_additions {
            return None;
        }
        let diff = self.diff_of(last_change.commit);
        if let Some(target) = diff.follow(path, &|blob| self.read_blob(blob)) {
            return Some(target);
        }
        // Git cannot always say in a partial clone. The log then knows of a file with the same content, though not
        // whether there were others, so it takes the same name too to be sure.
        let partner = last_change.rename_partner?;
        Some(RenameTarget {
            is_sure: shared_last_parts(path, &partner) > 0,
            path: partner,
        })
    }

    /// An empty diff where git cannot say.
    fn diff_of(&self, commit: usize) -> Arc<TreeDiff> {
        let id = self.log().commits[commit].id.clone();
        let mut diffs = lock(&self.diffs_by_commit);
        let diff = diffs.entry(commit).or_insert_with(|| {
            let answer = self.ask(&self.diff_tree, |stream| ask_for_diff(stream, &id));
            Arc::new(answer.unwrap_or_default())
        });
        diff.clone()
    }

    fn ask<T>(
        &self,
        process: &Mutex<BatchProcess>,
        exchange: impl FnOnce(&mut Stream) -> Result<T, Failure>,
    ) -> Option<T> {
        let mut process = lock(process);
        if process.has_given_up() || self.batch_failure() == Some(Failure::TimedOut) {
            return None;
        }
        let answer = process.ask(&self.git, exchange);
        if let Err(failure) = answer {
            self.batch_failure.get_or_init(|| failure);
        }
        answer.ok()
    }
}

fn ask_if_ignored(stream: &mut Stream, path: &str) -> Result<bool, Failure> {
    stream.send(&format!("./{path}\0"))?;
    let _source = stream.required_field(NUL)?;
    let _line = stream.required_field(NUL)?;
    let pattern = stream.required_field(NUL)?;
    let _path = stream.required_field(NUL)?;
    Ok(!pattern.is_empty() && !pattern.starts_with('!'))
}

fn ask_for_diff(stream: &mut Stream, commit_id: &str) -> Result<TreeDiff, Failure> {
    // Git prints back, as it is, any line that names no commit. The dot thus marks the end of the answer.
    stream.send(&format!("{commit_id}\n.\n"))?;
    let diff = TreeDiff::read(stream)?;
    stream.required_field(b'\n')?;
    Ok(diff)
}
