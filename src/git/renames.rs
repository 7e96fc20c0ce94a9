//! Whether a rename that git reports is sure. Git pairs files that are half alike, so it also calls the largest piece of
//! a file that was split its new name.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

use super::Failure;
use super::log::{self, Blob};
use super::stream::Stream;
use crate::sys::parallel::lock;

/// A file was split if lines of this many bytes left it for other files. Less may be a brace or an `else`.
const SPLIT_BYTES: usize = 20;
/// In a change of more files than this, they are not searched for the lines that a renamed file lost.
const MAX_SEARCHED: usize = 500;
/// How the ids of the empty file begin, with SHA-1 and with SHA-256.
const EMPTY: [Blob; 2] = [0xe69d_e29b_b2d1_d643, 0x473a_0f4c_3be8_a936];

/// Gives a blob's bytes.
type Content<'a> = &'a dyn Fn(Blob) -> Option<Vec<u8>>;
/// A file's distinct lines, without the space around them.
type Lines = HashSet<Vec<u8>>;

/// Where a file went.
#[derive(Clone)]
pub struct Move {
    pub to: Arc<str>,
    /// False where the file was split, or could as well have gone elsewhere.
    pub is_sure: bool,
}

#[derive(Clone)]
struct Change {
    path: Arc<str>,
    old: Blob,
    new: Blob,
}

/// What one commit, or the index, changes.
#[derive(Default)]
pub struct Diff {
    /// By their old paths.
    renames: HashMap<String, Change>,
    /// The paths that are new, by their content.
    arrivals: HashMap<Blob, Vec<Arc<str>>>,
    /// The files that are new or whose content changed.
    edits: Vec<Change>,
    /// The lines that those files gained, if they could all be read.
    gained: OnceLock<Option<Lines>>,
    /// By the old path, since many tasks may name one file.
    followed: Mutex<HashMap<String, Move>>,
}

impl Diff {
    /// Reads entries in git's raw format for as long as they come.
    pub fn read(git: &mut Stream) -> Result<Self, Failure> {
        const SUBMODULE: &str = "160000";
        let mut diff = Self::default();
        while git.peek()? == Some(b':') {
            let details = git.expect(0)?;
            let [old_mode, new_mode, old, new, status] = details[1..].split(' ').collect::<Vec<_>>()[..] else {
                return Err(Failure::Refused);
            };
            let source = status.starts_with('R').then(|| git.expect(0)).transpose()?;
            let change = Change {
                path: git.expect(0)?.into(),
                old: log::blob(old),
                new: log::blob(new),
            };
            if source.is_some() || change.old == 0 {
                diff.arrivals.entry(change.new).or_default().push(change.path.clone());
            }
            if let Some(source) = source {
                diff.renames.insert(source, change.clone());
            }
            if change.new != 0 && change.new != change.old && ![old_mode, new_mode].contains(&SUBMODULE) {
                diff.edits.push(change);
            }
        }
        Ok(diff)
    }

    /// Where git says that `path` went.
    pub fn follow(&self, path: &str, content: Content) -> Option<Move> {
        let rename = self.renames.get(path)?;
        let judge = || Move {
            to: rename.path.clone(),
            is_sure: self.has_no_rival(path, rename) && self.was_split(rename, content) == Some(false),
        };
        Some(
            lock(&self.followed)
                .entry(path.to_owned())
                .or_insert_with(judge)
                .clone(),
        )
    }

    /// Among new files with one content, only the names can tell which is the old one. The same goes for an empty file,
    /// which is like any other empty file.
    fn has_no_rival(&self, from: &str, rename: &Change) -> bool {
        let shared_ending = |path: &str| {
            from.rsplit('/')
                .zip(path.rsplit('/'))
                .take_while(|(a, b)| a == b)
                .count()
        };
        let own = shared_ending(&rename.path);
        let mut other_live_tasks = self
            .arrivals
            .get(&rename.new)
            .into_iter()
            .flatten()
            .filter(|path| **path != rename.path);
        (own > 0 || !EMPTY.contains(&rename.new)) && other_live_tasks.all(|rival| shared_ending(rival) < own)
    }

    /// Whether lines that the file lost turn up in other files. Nothing if that cannot be told.
    fn was_split(&self, rename: &Change, content: Content) -> Option<bool> {
        if rename.old == rename.new {
            return Some(false);
        }
        let before = lines(rename.old, content)?;
        let after = lines(rename.new, content)?;
        let lost: Vec<_> = before.difference(&after).collect();
        if lost.iter().map(|line| line.len()).sum::<usize>() < SPLIT_BYTES {
            return Some(false);
        }
        let gained = self.gained.get_or_init(|| self.gained_lines(content)).as_ref()?;
        Some(
            lost.iter()
                .filter(|line| gained.contains(**line))
                .map(|line| line.len())
                .sum::<usize>()
                >= SPLIT_BYTES,
        )
    }

    fn gained_lines(&self, content: Content) -> Option<Lines> {
        if self.edits.len() > MAX_SEARCHED {
            return None;
        }
        let mut gained = Lines::new();
        for edit in &self.edits {
            let before = lines(edit.old, content)?;
            gained.extend(
                lines(edit.new, content)?
                    .into_iter()
                    .filter(|line| !before.contains(line)),
            );
        }
        Some(gained)
    }
}

fn lines(blob: Blob, content: Content) -> Option<Lines> {
    let bytes = if blob == 0 { Vec::new() } else { content(blob)? };
    Some(
        bytes
            .split(|&byte| byte == b'\n')
            .map(|line| line.trim_ascii().to_vec())
            .collect(),
    )
}
