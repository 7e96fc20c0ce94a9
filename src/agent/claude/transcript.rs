//! How many tokens a session's context holds, from the end of its transcript.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use memchr::memmem;
use serde::Deserialize;

const KIB: u64 = 1024;
/// How much of the end is read, in turn. The last reply is nearly always in the first of these.
const TAIL_SIZES: [u64; 3] = [16 * KIB, 128 * KIB, 1024 * KIB];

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
        file.seek(SeekFrom::Start(length.saturating_sub(size))).ok()?;
        let mut tail = Vec::with_capacity(size.min(length) as usize + 1);
        (&mut file).take(size).read_to_end(&mut tail).ok()?;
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
    let line: TranscriptLine = serde_json::from_slice(bytes).ok()?;
    let tokens = line.message.usage.total();
    // An assistant's line with no usage at all stands for an error.
    let is_reply = line.r#type == "assistant" && tokens > 0;
    let is_compaction = line.subtype == "compact_boundary";
    if line.is_sidechain || !(is_reply || is_compaction) {
        return None;
    }
    Some(tokens)
}
