//! Reads a transcript that has one JSON row a line, from its end or from a bookmark. A transcript may be very large, so
//! it is never read whole.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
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

/// The row in a line that holds `marker`. Searching is far quicker than parsing, and most lines are of no interest.
pub fn row_with(line: &[u8], marker: &str) -> Option<Value> {
    memmem::find(line, marker.as_bytes())?;
    super::json::parse(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)).ok()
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
