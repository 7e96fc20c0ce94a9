//! The one reader of `git log`: which commits to list, and each of them with the files that it changed.

use std::time::Instant;

use super::Git;
use super::explain::Explained;
use super::file_change::FileChange;
use super::stream::{NUL, Stream};
use crate::sys::process::Failure;

/// `%x01` in the format. It tells a commit's header from the entry of a file.
const HEADER_MARK: char = '\x01';
/// What follows the id in a header. Each field has a line, since a name or a subject may hold any other character.
const FIELDS_AFTER_ID: &str = "%n%at%n%ct%n%P%n%aN%n%s";

/// Git's own search for renames reads file contents, which is slow, and fails in a partial clone. `--ignore-missing`
/// gives a branch without commits an empty log. The other options override settings that would change the output.
const LOG: &[&str] = &[
    "log",
    "-z",
    "--no-renames",
    "--ignore-missing",
    "--root",
    "--no-follow",
    "--no-color",
    "--no-notes",
    "--encoding=UTF-8",
];

pub struct Commit {
    pub id: Box<str>,
    /// In seconds since 1970, as is `committed`.
    pub authored: i64,
    pub committed: i64,
    pub is_merge: bool,
    /// It has no parent, as when a whole project is imported.
    pub is_root: bool,
    /// The name as `.mailmap` has it.
    pub author: Box<str>,
    pub subject: Box<str>,
}

/// Which commits of the checked-out branch to list, newest first. By default, all of them with all their files.
#[derive(Default)]
pub struct LogRequest<'a> {
    /// Leaves out this commit and those before it.
    pub after: Option<&'a str>,
    /// Lists only the files at or under these paths, and only the commits that changed one.
    pub paths: &'a [&'a str],
    /// Lists only so many of the newest commits, without merges, and whether or not they changed `paths`. That bounds
    /// git's work however long ago a path last changed.
    pub window: Option<usize>,
    /// Lists each commit before its parents whatever their dates, for which git must first walk all of them.
    pub children_first: bool,
    /// Also lists the commits that changed none of `paths`, which spares git from comparing each commit's trees twice.
    pub with_other_commits: bool,
    pub detail: Detail,
}

/// Git shortens the ids of commits and of blobs alike, so no log has both short ids and usable blobs.
#[derive(Clone, Copy, Default)]
pub enum Detail {
    /// Whole ids, and each file with its blobs. A merge lists only the files that differ from all its parents.
    #[default]
    Blobs,
    /// Ids as short as git shows them to the user, and of each file only its path.
    Names,
}

impl LogRequest<'_> {
    fn arguments(&self) -> Vec<String> {
        let (id, listing): (&str, &[&str]) = match self.detail {
            Detail::Blobs => ("%H", &["--raw", "-c", "--no-abbrev"]),
            Detail::Names => ("%h", &["--name-status"]),
        };
        let mut arguments: Vec<String> = LOG.iter().chain(listing).map(ToString::to_string).collect();
        arguments.push(format!("--format=%x01{id}{FIELDS_AFTER_ID}"));
        if let Some(count) = self.window {
            arguments.push(format!("--max-count={count}"));
            arguments.extend(["--no-merges", "--sparse", "--full-history"].map(String::from));
        }
        if self.with_other_commits {
            arguments.push("--sparse".to_owned());
        }
        if self.children_first {
            arguments.push("--topo-order".to_owned());
        }
        arguments.push(self.after.map_or("HEAD".to_owned(), |base| format!("{base}..HEAD")));
        arguments.push("--".to_owned());
        arguments.extend(self.paths.iter().map(ToString::to_string));
        arguments
    }
}

/// A `git log` while it runs, for a caller that needs all of it.
pub struct CommitsQuery(Result<CommitReader, Failure>);

impl CommitsQuery {
    pub fn start(git: &Git, request: &LogRequest) -> Self {
        Self(CommitReader::start(git, request))
    }

    pub fn finish(self, git: &Git, deadline: Instant) -> Result<Vec<(Commit, Vec<FileChange>)>, Explained> {
        let mut reader = self.0.map_err(|failure| git.explain(failure, || None))?;
        reader.stream.set_deadline(deadline);
        let mut commits = Vec::new();
        loop {
            match reader.next_commit() {
                Ok(Some(commit)) => commits.push(commit),
                Ok(None) => return Ok(commits),
                Err(failure) => return Err(git.explain(failure, || reader.error_text())),
            }
        }
    }
}

/// Reads commits one by one, while git is still listing older ones.
pub(super) struct CommitReader {
    stream: Stream,
    /// A commit ends where the next one begins, so the next one's header has been read already.
    next: Option<Commit>,
    has_ended: bool,
}

impl CommitReader {
    pub fn start(git: &Git, request: &LogRequest) -> Result<Self, Failure> {
        Ok(Self {
            stream: Stream::output_of(git, &request.arguments())?,
            next: None,
            has_ended: false,
        })
    }

    /// `None` at the end of the log.
    pub fn next_commit(&mut self) -> Result<Option<(Commit, Vec<FileChange>)>, Failure> {
        let mut files = Vec::new();
        while !self.has_ended {
            let Some(field) = self.stream.next_field(NUL)? else {
                self.has_ended = true;
                break;
            };
            let field = field.trim_start();
            if let Some(header) = field.strip_prefix(HEADER_MARK) {
                if let Some(commit) = self.next.replace(parse_header(header)?) {
                    return Ok(Some((commit, files)));
                }
            } else if !field.is_empty() {
                files.push(FileChange::read(field, &mut self.stream)?);
            }
        }
        Ok(self.next.take().map(|commit| (commit, files)))
    }

    /// Whether the oldest commit has been read.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn error_text(&self) -> Option<String> {
        self.stream.error_text()
    }
}

fn parse_header(header: &str) -> Result<Commit, Failure> {
    let fields: Vec<&str> = header.split('\n').collect();
    let [id, authored, committed, parents, author, subject, ..] = fields[..] else {
        return Err(Failure::Refused);
    };
    Ok(Commit {
        id: id.into(),
        authored: authored.parse().unwrap_or_default(),
        committed: committed.parse().unwrap_or_default(),
        is_merge: parents.contains(' '),
        is_root: parents.is_empty(),
        author: author.into(),
        subject: subject.into(),
    })
}
