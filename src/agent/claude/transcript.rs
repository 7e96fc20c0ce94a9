//! Reads the end of a session's transcript: how many tokens the context holds, and what the user has said lately.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use memchr::{memchr_iter, memmem};
use serde::Deserialize;

use super::said;
use crate::agent::event::Heard;
use crate::project::state::said::Bookmark;
use crate::text::fingerprint;

const KIB: u64 = 1024;
/// How much of the end is read, in turn. The last reply is nearly always in the first of these.
const TAIL_SIZES: [u64; 3] = [16 * KIB, 128 * KIB, 1024 * KIB];
/// The most that one event reads in search of the user's words. Of more, it reads the end.
const MAX_UNREAD_BYTES: u64 = 16 * 1024 * KIB;
/// How many bytes before a bookmark must be unchanged for it to hold.
const BOOKMARK_BYTES: u64 = 256;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TranscriptLine {
    r#type: String,
    subtype: String,
    /// The line is a subagent's.
    is_sidechain: bool,
    message: Message,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    usage: Usage,
}

#[derive(Default, Deserialize)]
struct Usage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl Usage {
    fn total(&self) -> u64 {
        let parts = [
            self.input_tokens,
            self.cache_creation_input_tokens,
            self.cache_read_input_tokens,
            self.output_tokens,
        ];
        parts.into_iter().flatten().fold(0, u64::saturating_add)
    }
}

/// The usage of the last reply, or 0 right after a compaction. The format is the client's own and may change, so
/// anything unexpected is `None`.
pub fn tokens_in_use(path: &Path) -> Option<u64> {
    let length = path.metadata().ok().filter(|metadata| metadata.is_file())?.len();
    let mut file = File::open(path).ok()?;
    for size in TAIL_SIZES {
        let tail = read_range(&mut file, length.saturating_sub(size), length).ok()?;
        if let Some(tokens) = tail.rsplit(|&byte| byte == b'\n').find_map(tokens_of) {
            return Some(tokens);
        }
    }
    None
}

fn tokens_of(bytes: &[u8]) -> Option<u64> {
    // Searching is far quicker than parsing, and most lines have neither word.
    if memmem::find(bytes, b"\"usage\"").is_none() && memmem::find(bytes, b"\"compact_boundary\"").is_none() {
        return None;
    }
    let line: TranscriptLine = crate::agent::json::parse(bytes).ok()?;
    let tokens = line.message.usage.total();
    // An assistant's line with no usage at all stands for an error.
    let is_reply = line.r#type == "assistant" && tokens > 0;
    let is_compaction = line.subtype == "compact_boundary";
    if line.is_sidechain || !(is_reply || is_compaction) {
        return None;
    }
    Some(tokens)
}

/// What the user said after the bookmark, which moves past the last whole line. A file that has shrunk or been replaced
/// is read from its start.
pub fn said_since(path: &Path, bookmark: &mut Bookmark) -> Vec<Heard> {
    if !path.is_file() {
        return Vec::new();
    }
    read_said(path, bookmark).unwrap_or_default()
}

fn read_said(path: &Path, bookmark: &mut Bookmark) -> io::Result<Vec<Heard>> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    let is_same_file = bookmark.offset <= length && bookmark_at(&mut file, bookmark.offset)? == *bookmark;
    let first_unread = if is_same_file { bookmark.offset } else { 0 };
    let start = first_unread.max(length.saturating_sub(MAX_UNREAD_BYTES));
    let unread = read_range(&mut file, start, length)?;

    let mut heard = Vec::new();
    let mut line_start = 0;
    for line_end in memchr_iter(b'\n', &unread) {
        heard.extend(said::in_row(&unread[line_start..line_end]));
        line_start = line_end + 1;
    }
    *bookmark = bookmark_at(&mut file, start + line_start as u64)?;
    // The last line may lack only its line feed. If it is half written it says nothing, and is read again next time.
    heard.extend(said::in_row(&unread[line_start..]));
    Ok(heard)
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
