//! One repository's git processes: three that start at once, and four more that start when they are first asked.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::log::{Blob, Cut, Log};
use super::renames::{Diff, Move};
use super::stream::Stream;
use super::tree::{Listing, Tree};
use super::{Explained, Failure, Git};
use crate::markdown::Document;
use crate::sys::parallel::lock;
use crate::sys::read;

pub struct Repo {
    pub git: Git,
    log: Mutex<Log>,
    /// Taken by the first question about the tree.
    listing: Mutex<Option<Listing>>,
    tree: OnceLock<Result<Tree, Explained>>,
    contents: BatchProcess,
    renames: BatchProcess,
    ignores: BatchProcess,
    diffs_by_commit: Mutex<HashMap<usize, Arc<Diff>>>,
    staged: OnceLock<Diff>,
    ignored: Mutex<HashMap<String, Option<bool>>>,
    /// The first failure at one of the desks.
    unanswered: OnceLock<Failure>,
}

/// A git command that answers questions in turn.
struct BatchProcess {
    args: &'static str,
    /// Its process, and how many have ended so far.
    state: Mutex<(Option<Stream>, usize)>,
}

impl BatchProcess {
    fn new(args: &'static str) -> Self {
        Self {
            args,
            state: Mutex::default(),
        }
    }
}

impl Repo {
    pub fn open(git: Git) -> Self {
        Self {
            log: Mutex::new(Log::start(&git)),
            listing: Mutex::new(Some(Listing::start(&git))),
            tree: OnceLock::new(),
            contents: BatchProcess::new("cat-file --batch"),
            renames: BatchProcess::new("diff-tree --stdin -r -z -M --raw --no-abbrev --no-commit-id"),
            // It takes its paths literally by itself, and refuses to be told so.
            ignores: BatchProcess::new(
                "--no-literal-pathspecs check-ignore --stdin -z --verbose --non-matching --no-index",
            ),
            diffs_by_commit: Mutex::default(),
            staged: OnceLock::new(),
            ignored: Mutex::default(),
            unanswered: OnceLock::new(),
            git,
        }
    }

    pub fn tree(&self) -> Option<&Tree> {
        let list = || {
            lock(&self.listing)
                .take()
                .unwrap_or_else(|| Listing::start(&self.git))
                .finish(&self.git)
        };
        self.tree.get_or_init(list).as_ref().ok()
    }

    /// Why git refused to list the tree or the log.
    pub fn refusal(&self) -> String {
        match self.tree.get() {
            Some(Err(explained)) => explained.reason.clone(),
            _ => self.git.explain(Failure::Refused, self.log().complaint.clone()).reason,
        }
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        lock(&self.log)
    }

    /// Why the history, as far as it was asked for, is not all known.
    pub fn cut(&self) -> Option<Cut> {
        let of_tree = self
            .tree
            .get()
            .and_then(|tree| tree.as_ref().err())
            .map(|explained| Cut::Failed(explained.failure));
        let (of_log, hung) = (self.log().cut, Cut::Failed(Failure::TimedOut));
        if of_log == Some(hung) || self.unanswered() == Some(Failure::TimedOut) {
            Some(hung)
        } else {
            of_tree.or(of_log)
        }
    }

    pub fn unanswered(&self) -> Option<Failure> {
        self.unanswered.get().copied()
    }

    fn ask<T>(&self, desk: &BatchProcess, talk: impl FnOnce(&mut Stream) -> Result<T, Failure>) -> Option<T> {
        // A question that git cannot answer may end it. The next one gets a new process, but not without end.
        const MAX_PROCESSES: usize = 3;
        let (process, ended) = &mut *lock(&desk.state);
        if *ended == MAX_PROCESSES || self.unanswered() == Some(Failure::TimedOut) {
            return None;
        }
        let start = || Stream::dialogue(&self.git, &desk.args.split(' ').collect::<Vec<_>>());
        let answer = process
            .take()
            .map_or_else(start, Ok)
            .and_then(|stream| talk(process.insert(stream)));
        if let Err(failure) = answer {
            (*process, *ended) = (
                None,
                if failure == Failure::TimedOut {
                    MAX_PROCESSES
                } else {
                    *ended + 1
                },
            );
            self.unanswered.get_or_init(|| failure);
        }
        answer.ok()
    }

    /// An earlier version of a file. A partial clone does not have it.
    pub fn document(&self, blob: Blob) -> Option<Document> {
        Document::decode(self.content(blob)?).ok()
    }

    fn content(&self, blob: Blob) -> Option<Vec<u8>> {
        let bytes = self.ask(&self.contents, |git| {
            git.send(&format!("{blob:016x}\n"))?;
            let size = git
                .expect(b'\n')?
                .split(' ')
                .nth(2)
                .and_then(|size| size.parse::<u64>().ok());
            let size = size.ok_or(Failure::Refused)?;
            let bytes = if size <= read::MAX_BYTES {
                Some(git.bytes(size as usize)?)
            } else {
                git.skip(size).map(|()| None)?
            };
            git.expect(b'\n').map(|_| bytes)
        });
        bytes.flatten()
    }

    pub fn ignores(&self, path: &str) -> Option<bool> {
        let talk = |git: &mut Stream| {
            git.send(&format!("./{path}\0"))?;
            let [_source, _line, pattern, _path] = [git.expect(0)?, git.expect(0)?, git.expect(0)?, git.expect(0)?];
            Ok(!pattern.is_empty() && !pattern.starts_with('!'))
        };
        *lock(&self.ignored)
            .entry(path.to_owned())
            .or_insert_with(|| self.ask(&self.ignores, talk))
    }

    /// Where a file that is gone has moved to, through any number of renames, if it is still there.
    pub fn moved_to(&self, path: &str) -> Option<Move> {
        const MAX_RENAMES: usize = 32;
        let mut moved = Move {
            to: path.into(),
            is_sure: true,
        };
        for _ in 0..MAX_RENAMES {
            let step = if self.tree()?.renamed.contains(&*moved.to) {
                self.staged_diff().follow(&moved.to, &|blob| self.content(blob))?
            } else {
                self.committed_rename(&moved.to)?
            };
            moved = Move {
                to: step.to,
                is_sure: moved.is_sure && step.is_sure,
            };
            if self.git.top.join(&*moved.to).exists() {
                return Some(moved);
            }
        }
        None
    }

    fn staged_diff(&self) -> &Diff {
        const ARGS: [&str; 8] = [
            "diff-index",
            "--cached",
            "-z",
            "-M",
            "--raw",
            "--no-abbrev",
            "HEAD",
            "--",
        ];
        self.staged.get_or_init(|| {
            Stream::report(&self.git, &ARGS)
                .and_then(|mut git| Diff::read(&mut git))
                .unwrap_or_default()
        })
    }

    fn committed_rename(&self, path: &str) -> Option<Move> {
        let deletion = self.log().find(path, 0, |_| true).filter(|last| last.new == 0)?;
        let commit = {
            let commit = &self.log().commits[deletion.commit];
            commit.adds_files.then(|| commit.id.clone())?
        };
        let of_commit = |git: &mut Stream| {
            // Git prints back, as it is, any line that names no commit. That marks the end of its answer.
            git.send(&format!("{commit}\n.\n"))?;
            let diff = Diff::read(git)?;
            git.expect(b'\n').map(|_| diff)
        };
        let diff = lock(&self.diffs_by_commit)
            .entry(deletion.commit)
            .or_insert_with(|| Arc::new(self.ask(&self.renames, of_commit).unwrap_or_default()))
            .clone();
        // Git cannot always say in a partial clone. The log then knows of a file with the same content, though not
        // whether there were others, so it takes the same name too to be sure.
        diff.follow(path, &|blob| self.content(blob)).or_else(|| {
            let to = deletion.partner?;
            Some(Move {
                is_sure: to.rsplit('/').next() == path.rsplit('/').next(),
                to,
            })
        })
    }
}
