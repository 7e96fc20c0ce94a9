//! Reads a transcript that has one JSON row a line, from its start, its end or a bookmark. A transcript may be very
//! large, so it is never held whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use memchr::{memchr_iter, memmem};
use serde_json::Value;

use crate::project::state::listening::Bookmark;
use crate::text::fingerprint;

const KIB: u64 = 1024;
/// How much of the end is read, in turn. The last reply is nearly always in the first of these.
const TAIL_SIZES: [u64; 3] = [16 * KIB, 128 * KIB, 1024 * KIB];
/// The most that one event reads after a bookmark. Of more, it reads the end.
const MAX_UNREAD_BYTES: u64 = 16 * 1024 * KIB;
/// How many bytes before a bookmark must be unchanged for it to hold.
const BOOKMARK_BYTES: u64 = 256;
/// A longer line is passed over, since parsing it takes several times its size. A message with screenshots fits.
const MAX_LINE_BYTES: u64 = 8 * 1024 * KIB;
/// The row that tells of a session is among the first.
const MAX_OPENING_LINES: usize = 200;

/// The lines of a whole transcript, one at a time.
pub struct Lines {
    file: BufReader<File>,
    line: Vec<u8>,
    offset: u64,
}

impl Lines {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file: BufReader::new(File::open(path)?),
            line: Vec::new(),
            offset: 0,
        })
    }

    /// The next line, and the offset at which it begins. One that is too long is empty.
    pub fn next_line(&mut self) -> io::Result<Option<(u64, &[u8])>> {
        let start = self.offset;
        self.line.clear();
        let length = (&mut self.file)
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut self.line)? as u64;
        self.offset += length;
        if length == MAX_LINE_BYTES && !self.line.ends_with(b"\n") {
            self.offset += self.file.skip_until(b'\n')? as u64;
            self.line.clear();
        }
        Ok((length > 0).then_some((start, &self.line)))
    }
}

/// What `read_line` finds in the first of the opening lines in which it finds anything.
pub fn find_first<T>(path: &Path, read_line: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
    if !path.is_file() {
        return None;
    }
    let mut lines = Lines::open(path).ok()?;
    for _ in 0..MAX_OPENING_LINES {
        if let Some(found) = read_line(lines.next_line().ok()??.1) {
            return Some(found);
        }
    }
    None
}

/// What `read_line` finds in the last line in which it finds anything.
pub fn find_last<T>(path: &Path, read_line: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
    let length = path.metadata().ok().filter(|metadata| metadata.is_file())?.len();
    let mut file = File::open(path).ok()?;
    for size in TAIL_SIZES {
        let tail = read_range(&mut file, length.saturating_sub(size), length).ok()?;
        if let Some(found) = tail.rsplit(|&byte| byte == b'\n').find_map(&read_line) {
            return Some(found);
        }
        if size >= length {
            break;
        }
    }
    None
}

/// Gives `read_line` each line after the bookmark, which moves past the last whole line. A file that has shrunk or been
/// replaced is read from its start, and one that cannot be read has no lines.
pub fn each_line_since(path: &Path, bookmark: &mut Bookmark, read_line: impl FnMut(&[u8])) {
    if path.is_file() {
        let _ = read_lines(path, bookmark, read_line);
    }
}

pub fn holds(line: &[u8], marker: &str) -> bool {
    memmem::find(line, marker.as_bytes()).is_some()
}

/// The row in a line that holds `marker`. Searching is far quicker than parsing, and most lines are of no interest.
pub fn row_with(line: &[u8], marker: &str) -> Option<Value> {
    memmem::find(line, marker.as_bytes())?;
    super::json::parse(String::from_utf8_lossy(line).trim_start_matches('\u{feff}').as_bytes()).ok()
}

/// When a row was written, in seconds since 1970.
pub fn time_of(row: &Value) -> Option<i64> {
    Some(row["timestamp"].as_str()?.parse::<jiff::Timestamp>().ok()?.as_second())
}

/// A message's content is a string, or a list of strings or blocks.
pub fn texts(content: &Value) -> Vec<&str> {
    match content.as_array() {
        Some(blocks) => blocks
            .iter()
            .filter_map(|block| block.as_str().or(block["text"].as_str()))
            .collect(),
        None => Vec::from_iter(content.as_str()),
    }
}

fn read_lines(path: &Path, bookmark: &mut Bookmark, mut read_line: impl FnMut(&[u8])) -> io::Result<()> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    let is_same_file = bookmark.offset <= length && bookmark_at(&mut file, bookmark.offset)? == *bookmark;
    let first_unread = if is_same_file { bookmark.offset } else { 0 };
    let start = first_unread.max(length.saturating_sub(MAX_UNREAD_BYTES));
    let unread = read_range(&mut file, start, length)?;

    let mut line_start = 0;
    for line_end in memchr_iter(b'\n', &unread) {
        read_line(&unread[line_start..line_end]);
        line_start = line_end + 1;
    }
    *bookmark = bookmark_at(&mut file, start + line_start as u64)?;
    // The last line may lack only its line feed. If it is half written it says nothing, and is read again next time.
    read_line(&unread[line_start..]);
    Ok(())
}

fn bookmark_at(file: &mut File, offset: u64) -> io::Result<Bookmark> {
    let before = read_range(file, offset.saturating_sub(BOOKMARK_BYTES), offset)?;
    Ok(Bookmark {
        offset,
        fingerprint: fingerprint(&before),
    })
}

fn read_range(file: &mut File, start: u64, end: u64) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::with_capacity((end - start) as usize + 1);
    file.take(end - start).read_to_end(&mut bytes)?;
    Ok(bytes)
}
