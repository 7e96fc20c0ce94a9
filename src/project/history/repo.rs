//! One repository's git processes: three that start at once, and three more that start when they are first asked.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::lock;
use super::log::{Blob, Cut, Log};
use super::stream::Stream;
use super::tree::{Listing, Tree};
use crate::markdown::Document;
use crate::project::git::{Failure, Git};
use crate::project::read;

pub struct Repo {
    pub git: Git,
    log: Mutex<Log>,
    listing: Mutex<Option<Listing>>,
    tree: OnceLock<Result<Tree, Failure>>,
    contents: Desk,
    renames: Desk,
    ignores: Desk,
    renames_by_commit: Mutex<HashMap<usize, HashMap<String, Arc<str>>>>,
    ignored: Mutex<HashMap<String, Option<bool>>>,
    /// The first failure at one of the desks.
    unanswered: OnceLock<Failure>,
}

/// A git command that answers questions in turn.
struct Desk {
    args: &'static str,
    /// Its process, and how many have ended so far.
    state: Mutex<(Option<Stream>, usize)>,
}

impl Desk {
    fn new(args: &'static str) -> Self {
        Self { args, state: Mutex::default() }
    }
}

impl Repo {
    pub fn open(git: Git) -> Self {
        Self {
            log: Mutex::new(Log::start(&git)),
            listing: Mutex::new(Some(Listing::start(&git))),
            tree: OnceLock::new(),
            contents: Desk::new("cat-file --batch"),
            renames: Desk::new("diff-tree --stdin -r -z -M --diff-filter=R --name-status --no-commit-id"),
            // It takes its paths literally by itself, and refuses to be told so.
            ignores: Desk::new("--no-literal-pathspecs check-ignore --stdin -z --verbose --non-matching --no-index"),
            renames_by_commit: Mutex::default(),
            ignored: Mutex::default(),
            unanswered: OnceLock::new(),
            git,
        }
    }

    pub fn tree(&self) -> Option<&Tree> {
        self.tree.get_or_init(|| lock(&self.listing).take().ok_or(Failure::Refused)?.finish()).as_ref().ok()
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        lock(&self.log)
    }

    /// Why the history, as far as it was asked for, is not all known.
    pub fn cut(&self) -> Option<Cut> {
        let of_tree = self.tree.get().and_then(|tree| tree.as_ref().err()).map(|&failure| Cut::Failed(failure));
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

    fn ask<T>(&self, desk: &Desk, talk: impl FnOnce(&mut Stream) -> Result<T, Failure>) -> Option<T> {
        // A question that git cannot answer may end it. The next one gets a new process, but not without end.
        const MOST_PROCESSES: usize = 3;
        let (process, ended) = &mut *lock(&desk.state);
        if *ended == MOST_PROCESSES || self.unanswered() == Some(Failure::TimedOut) {
            return None;
        }
        let start = || Stream::dialogue(&self.git, &desk.args.split(' ').collect::<Vec<_>>());
        let answer = process.take().map_or_else(start, Ok).and_then(|stream| talk(process.insert(stream)));
        if let Err(failure) = answer {
            (*process, *ended) = (None, if failure == Failure::TimedOut { MOST_PROCESSES } else { *ended + 1 });
            self.unanswered.get_or_init(|| failure);
        }
        answer.ok()
    }

    /// An earlier version of a file. A partial clone does not have it.
    pub fn document(&self, blob: Blob) -> Option<Document> {
        let bytes = self.ask(&self.contents, |git| {
            git.send(&format!("{blob:016x}\n"))?;
            let size = git.expect(b'\n')?.split(' ').nth(2).and_then(|size| size.parse::<u64>().ok());
            let bytes = git.bytes(size.filter(|&size| size <= read::MOST_BYTES).ok_or(Failure::Refused)? as usize)?;
            git.expect(b'\n').map(|_| bytes)
        });
        Document::decode(bytes?).ok()
    }

    pub fn ignores(&self, path: &str) -> Option<bool> {
        let talk = |git: &mut Stream| {
            git.send(&format!("./{path}\0"))?;
            let [_source, _line, pattern, _path] = [git.expect(0)?, git.expect(0)?, git.expect(0)?, git.expect(0)?];
            Ok(!pattern.is_empty() && !pattern.starts_with('!'))
        };
        *lock(&self.ignored).entry(path.to_owned()).or_insert_with(|| self.ask(&self.ignores, talk))
    }

    /// Where a file that is gone has moved to, through any number of renames, if it is still there.
    pub fn moved_to(&self, path: &str) -> Option<Arc<str>> {
        const MOST_RENAMES: usize = 32;
        let mut path: Arc<str> = path.into();
        for _ in 0..MOST_RENAMES {
            path = match self.tree()?.renamed.get(&*path) {
                Some(staged) => staged.as_str().into(),
                None => self.committed_rename(&path)?,
            };
            if self.git.top.join(&*path).exists() {
                return Some(path);
            }
        }
        None
    }

    fn committed_rename(&self, path: &str) -> Option<Arc<str>> {
        // Git prints back, as it is, any line that names no commit. That marks the end of its answer.
        const END: u8 = b'.';
        let deletion = self.log().find(path, 0, |_| true).filter(|last| last.new == 0)?;
        let commit = {
            let commit = &self.log().commits[deletion.commit];
            commit.adds_files.then(|| commit.id.clone())?
        };
        let of_commit = |git: &mut Stream| {
            git.send(&format!("{commit}\n{}\n", char::from(END)))?;
            let mut renames = HashMap::new();
            while git.peek()? != Some(END) {
                let [_score, from, to] = [git.expect(0)?, git.expect(0)?, git.expect(0)?];
                renames.insert(from, to.into());
            }
            git.expect(b'\n').map(|_| renames)
        };
        let mut known = lock(&self.renames_by_commit);
        // Git chooses better among files with one content, but cannot always say in a partial clone.
        let renames =
            known.entry(deletion.commit).or_insert_with(|| self.ask(&self.renames, of_commit).unwrap_or_default());
        renames.get(path).cloned().or(deletion.partner)
    }
}
