//! The contents of committed files, from `git cat-file`.

use std::sync::Mutex;
use std::time::Instant;

use super::Git;
use super::batch::BatchProcess;
use super::blob::Blob;
use super::stream::Stream;
use crate::sys::parallel::lock;
use crate::sys::process::Failure;
use crate::sys::read;

pub(super) const CAT_FILE: &[&str] = &["cat-file", "--batch"];

/// Reads files' contents for any number of threads, with one process.
pub struct BlobReader {
    git: Git,
    process: Mutex<BatchProcess>,
    deadline: Option<Instant>,
}

impl BlobReader {
    pub fn new(git: Git) -> Self {
        Self {
            git,
            process: Mutex::new(BatchProcess::new(CAT_FILE)),
            deadline: None,
        }
    }

    /// For a caller that cannot wait longer than that for all its answers.
    pub fn until(mut self, deadline: Instant) -> Self {
        self.deadline = Some(deadline);
        self
    }

    /// `None` for what is too large, or what a partial clone lacks.
    pub fn read(&self, blob: Blob) -> Option<Vec<u8>> {
        self.ask(|stream| ask_for_blob(stream, blob))
    }

    /// A file as a commit has it. `path` is from the top of the work tree.
    pub fn read_at(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        // A line break would end the question early.
        if path.contains(['\n', '\r']) {
            return None;
        }
        self.ask(|stream| ask_for_file(stream, commit, path))
    }

    fn ask(&self, exchange: impl FnOnce(&mut Stream) -> Result<Option<Vec<u8>>, Failure>) -> Option<Vec<u8>> {
        let mut process = lock(&self.process);
        if process.has_given_up() {
            return None;
        }
        let in_time = |stream: &mut Stream| {
            if let Some(deadline) = self.deadline {
                stream.set_deadline(deadline);
            }
            exchange(stream)
        };
        process.ask(&self.git, in_time).ok()?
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

/// `None` for a blob that is too large.
pub(super) fn ask_for_blob(stream: &mut Stream, blob: Blob) -> Result<Option<Vec<u8>>, Failure> {
    stream.send(&format!("{blob}\n"))?;
    let header = stream.required_field(b'\n')?;
    read_object(stream, &header)
}

/// What follows `header` in an answer of `cat-file --batch`.
fn read_object(stream: &mut Stream, header: &str) -> Result<Option<Vec<u8>>, Failure> {
    let words: Vec<&str> = header.split(' ').collect();
    let [_id, _kind, size] = words[..] else {
        return Err(Failure::Refused);
    };
    let size: u64 = size.parse().map_err(|_| Failure::Refused)?;
    let bytes = if size <= read::MAX_BYTES {
        Some(stream.next_bytes(size as usize)?)
    } else {
        stream.skip_bytes(size)?;
        None
    };
    stream.required_field(b'\n')?;
    Ok(bytes)
}
