//! The `git log` command that `Log` reads, and how its output is taken apart.

use super::Git;
use super::blob::{Blob, BlobChange};
use super::stream::{NUL, Stream};
use crate::sys::process::Failure;

/// `%x01` is `HEADER_MARK`, and the rest are the fields of `CommitHeader`.
const FORMAT: &str = "--format=%x01%H,%at,%ct,%P";
pub(super) const HEADER_MARK: char = '\x01';

/// Lists each commit's files with their blobs. With `-c`, a merge lists only those that differ from all its parents.
/// Git's own search for renames reads file contents, which is slow, and fails in a partial clone. The other options
/// override settings that would change the output.
pub(super) const RAW_LOG: &[&str] = &[
    "log",
    "--raw",
    "-c",
    "-z",
    "--root",
    "--no-abbrev",
    "--no-renames",
    "--no-follow",
    "--no-color",
    "--no-notes",
    "--encoding=UTF-8",
];

pub struct CommitHeader {
    pub id: Box<str>,
    /// In seconds since 1970, as is `committed`.
    pub authored: i64,
    pub committed: i64,
    pub is_merge: bool,
    pub is_root: bool,
}

pub struct RawCommit {
    pub header: CommitHeader,
    pub changes: Vec<BlobChange>,
}

/// Reads commits, newest first, while git is still listing older ones.
pub struct CommitReader {
    stream: Stream,
    /// A commit ends where the next one begins, so the next one's header has been read already.
    next_header: Option<CommitHeader>,
    has_ended: bool,
}

impl CommitReader {
    pub fn start(git: &Git) -> Result<Self, Failure> {
        let args = [RAW_LOG, &[FORMAT, "--ignore-missing", "HEAD", "--"]].concat();
        Ok(Self {
            stream: Stream::output_of(git, &args)?,
            next_header: None,
            has_ended: false,
        })
    }

    /// `None` at the end of the log.
    pub fn next_commit(&mut self) -> Result<Option<RawCommit>, Failure> {
        let mut changes = Vec::new();
        while !self.has_ended {
            let Some(field) = self.stream.next_field(NUL)? else {
                self.has_ended = true;
                break;
            };
            let field = field.trim_start();
            if let Some(line) = field.strip_prefix(HEADER_MARK) {
                if let Some(header) = self.next_header.replace(parse_header(line)?) {
                    return Ok(Some(RawCommit { header, changes }));
                }
            } else if field.starts_with(':') {
                let path = self.stream.required_field(NUL)?;
                changes.push(parse_change(field, &path));
            }
        }
        Ok(self.next_header.take().map(|header| RawCommit { header, changes }))
    }

    /// Whether the oldest commit has been read.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn error_text(&self) -> Option<String> {
        self.stream.error_text()
    }
}

fn parse_header(line: &str) -> Result<CommitHeader, Failure> {
    let fields: Vec<&str> = line.split(',').collect();
    let [id, authored, committed, parents] = fields[..] else {
        return Err(Failure::Refused);
    };
    Ok(CommitHeader {
        id: id.into(),
        authored: authored.parse().unwrap_or_default(),
        committed: committed.parse().unwrap_or_default(),
        is_merge: parents.contains(' '),
        is_root: parents.trim().is_empty(),
    })
}

/// `details` holds a mode for each parent and for the result, then a blob for each of them, then a status.
fn parse_change(details: &str, path: &str) -> BlobChange {
    let words: Vec<&str> = details.split(' ').collect();
    let (_modes, blobs_and_status) = words.split_at(words.len() / 2);
    match blobs_and_status {
        [first_parent, .., result, _status] => BlobChange {
            path: path.into(),
            old: Blob::parse(first_parent),
            new: Blob::parse(result),
        },
        _ => BlobChange {
            path: path.into(),
            old: Blob::ABSENT,
            new: Blob::ABSENT,
        },
    }
}
