//! One `git log` for the whole run, indexed by path, and read only as far back as a question needs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Bound;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::stream::Stream;
use super::{Failure, Git};

/// How long the log is read for in all. What lies further back is unknown, as in a shallow clone.
pub const READING_TIME: Duration = Duration::from_secs(60);

/// The first 16 digits of a blob's id, which git takes as its name. 0 is no file.
pub type Blob = u64;

pub fn blob(id: &str) -> Blob {
    id.get(..16)
        .and_then(|digits| u64::from_str_radix(digits, 16).ok())
        .unwrap_or(0)
}

pub struct Commit {
    pub id: Box<str>,
    /// In seconds.
    pub authored: i64,
    pub committed: i64,
    is_merge: bool,
    /// A shallow clone ends here, so the commit seems to add every file.
    is_boundary: bool,
    pub adds_files: bool,
}

/// What a commit did to one path.
#[derive(Clone)]
pub struct Touch {
    /// A place in the log, 0 for the newest.
    pub commit: usize,
    pub old: Blob,
    pub new: Blob,
    /// The other end of a rename that left the content as it was.
    pub partner: Option<Arc<str>>,
}

/// Why the log ends before the history does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    Shallow,
    TooLong,
    Failed(Failure),
}

pub struct Log {
    stream: Option<Stream>,
    /// The line that announces the next commit, which is how the end of the last one was found.
    header: Option<String>,
    boundaries: HashSet<String>,
    spent: Duration,
    pub cut: Option<Cut>,
    /// What git said, if it failed.
    pub complaint: Option<String>,
    pub commits: Vec<Commit>,
    /// Newest first.
    touches: BTreeMap<Arc<str>, Vec<Touch>>,
    by_name: Option<super::suffixes::Names>,
}

impl Log {
    pub fn start(git: &Git) -> Self {
        // Git's own search for renames reads file contents, which is slow, and fails in a partial clone. Every other
        // option here overrides a setting that would change the output.
        const ARGS: &str = "log --raw -c -z --root --no-abbrev --no-renames --no-color --no-notes \
            --encoding=UTF-8 --format=%x01%H,%at,%ct,%P --ignore-missing HEAD --";
        let stream = Stream::report(git, &ARGS.split(' ').collect::<Vec<_>>());
        let shallow = std::fs::read_to_string(git.common_dir().join("shallow")).unwrap_or_default();
        let boundaries: HashSet<String> = shallow.lines().map(str::to_owned).collect();
        Self {
            cut: stream
                .as_ref()
                .err()
                .map(|&failure| Cut::Failed(failure))
                .or((!boundaries.is_empty()).then_some(Cut::Shallow)),
            stream: stream.ok(),
            complaint: None,
            header: None,
            boundaries,
            spent: Duration::ZERO,
            commits: Vec::new(),
            touches: BTreeMap::new(),
            by_name: None,
        }
    }

    /// Reads one more commit, if there is one.
    fn advance(&mut self) -> bool {
        let Some(mut stream) = self.stream.take() else {
            return false;
        };
        let (started, known) = (Instant::now(), self.commits.len());
        let outcome = self.read_commit(&mut stream);
        self.spent += started.elapsed();
        match outcome {
            Ok(()) if self.header.is_none() => {}
            Ok(()) if self.spent > READING_TIME => self.cut = Some(Cut::TooLong),
            Ok(()) => self.stream = Some(stream),
            Err(failure) => {
                self.cut = Some(Cut::Failed(failure));
                self.complaint = stream.errors.text();
            }
        }
        self.commits.len() > known || self.stream.is_some()
    }

    fn read_commit(&mut self, stream: &mut Stream) -> Result<(), Failure> {
        let (header, mut changes) = (self.header.take(), Vec::new());
        while let Some(field) = stream.until(0)? {
            let field = field.trim_start();
            if let Some(next) = field.strip_prefix('\x01') {
                self.header = Some(next.to_owned());
                break;
            } else if field.starts_with(':') {
                // The modes, then the blobs, of each parent and of the result; then a letter.
                let words: Vec<&str> = field.split(' ').collect();
                let id = |index: usize| words.get(index).map_or(0, |id| blob(id));
                let (old, new) = (id(words.len() / 2), id(words.len().saturating_sub(2)));
                changes.push((Arc::from(stream.expect(0)?), old, new));
            }
        }
        let Some(header) = header else { return Ok(()) };
        let [id, authored, committed, parents] = header.split(',').collect::<Vec<_>>()[..] else {
            return Err(Failure::Refused);
        };
        self.commits.push(Commit {
            id: id.into(),
            authored: authored.parse().unwrap_or(0),
            committed: committed.parse().unwrap_or(0),
            is_merge: parents.contains(' '),
            is_boundary: self.boundaries.contains(id),
            adds_files: changes.iter().any(|&(_, old, _)| old == 0),
        });
        self.index(&changes);
        Ok(())
    }

    fn index(&mut self, changes: &[(Arc<str>, Blob, Blob)]) {
        let mut partners = exact_renames(changes);
        // A change of mode alone is no change of content.
        for (index, (path, old, new)) in changes.iter().enumerate().filter(|(_, (_, old, new))| old != new) {
            let partner = partners.remove(&index).map(|other| changes[other].0.clone());
            let touch = Touch {
                commit: self.commits.len() - 1,
                old: *old,
                new: *new,
                partner,
            };
            self.touches
                .entry(path.clone())
                .or_insert_with(|| Vec::with_capacity(1))
                .push(touch);
        }
    }

    /// The newest touch of `path`, from the commit at `from` back, that `test` accepts.
    pub fn find(&mut self, path: &str, from: usize, test: impl Fn(&Touch) -> bool) -> Option<Touch> {
        let mut seen = self.known(path).partition_point(|touch| touch.commit < from);
        loop {
            let touches = self.known(path);
            if let Some(touch) = touches[seen..].iter().find(|touch| touch.commit >= from && test(touch)) {
                return Some(touch.clone());
            }
            seen = touches.len();
            self.advance().then_some(())?;
        }
    }

    fn known(&self, path: &str) -> &[Touch] {
        self.touches.get(path).map_or(&[], Vec::as_slice)
    }

    /// The change that gave `path` the content `blob`, through plain renames, and the path that it then had. Going by
    /// the content passes over the changes that a merge threw away.
    pub fn origin(&mut self, path: &str, blob: Blob, mut from: usize) -> Option<(Touch, Arc<str>)> {
        let mut path = Arc::from(path);
        loop {
            let touch = self.find(&path, from, |touch| touch.new == blob)?;
            match touch.partner {
                Some(earlier) => (path, from) = (earlier, touch.commit + 1),
                None => return (!self.commits[touch.commit].is_boundary).then_some((touch, path)),
            }
        }
    }

    pub fn read_all(&mut self) {
        while self.advance() {}
    }

    /// How many commits have been made since `time`.
    pub fn count_since(&mut self, time: i64) -> usize {
        while self.commits.last().is_none_or(|oldest| oldest.committed > time) && self.advance() {}
        self.commits.partition_point(|commit| commit.committed > time)
    }

    /// The paths read so far that are `path` or, if it ends in a slash, lie under it.
    pub fn paths_at(&self, path: &str) -> impl Iterator<Item = &Arc<str>> {
        let from = self
            .touches
            .range::<str, _>((Bound::Included(path), Bound::Unbounded))
            .map(|(known, _)| known);
        from.take_while(move |known| super::covers(path, known))
    }

    /// Those of the newest `count` commits that changed `path` themselves.
    pub fn changes(&self, path: &str, count: usize) -> impl Iterator<Item = usize> {
        let recent = move |known: &Arc<str>| self.known(known).iter().take_while(move |touch| touch.commit < count);
        let is_own = |&commit: &usize| !self.commits[commit].is_merge && !self.commits[commit].is_boundary;
        self.paths_at(path)
            .flat_map(recent)
            .map(|touch| touch.commit)
            .filter(is_own)
    }

    /// Every path and folder of the whole history that ends in `suffix`.
    pub fn ending_in(&mut self, suffix: &str) -> Vec<Arc<str>> {
        self.read_all();
        let by_name = self
            .by_name
            .get_or_insert_with(|| super::suffixes::index(self.touches.keys()));
        super::suffixes::ending_in(by_name, suffix).cloned().collect()
    }
}

/// Pairs each deleted file with an added one of the same content, both ways, by their indexes. Where several have that
/// content, as untouched templates do, their order decides, since a moved folder keeps it.
fn exact_renames(changes: &[(Arc<str>, Blob, Blob)]) -> HashMap<usize, usize> {
    let mut deleted: HashMap<Blob, Vec<usize>> = HashMap::new();
    for (index, (_, old, _)) in changes.iter().enumerate().rev().filter(|(_, (_, _, new))| *new == 0) {
        deleted.entry(*old).or_default().push(index);
    }
    let added = changes.iter().enumerate().filter(|(_, (_, old, _))| *old == 0);
    let pairs = added.filter_map(|(index, (_, _, new))| Some((index, deleted.get_mut(new)?.pop()?)));
    pairs.flat_map(|(to, from)| [(to, from), (from, to)]).collect()
}
