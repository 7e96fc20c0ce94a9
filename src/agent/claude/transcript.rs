//! Reads the end of a session's transcript: how many tokens the context holds, and what the user has said lately.

use std::path::Path;

use memchr::memmem;
use serde::Deserialize;

use super::said;
use crate::agent::event::Heard;
use crate::agent::log_file;
use crate::project::state::listening::Bookmark;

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
    log_file::find_last(path, tokens_of)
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

pub fn said_since(path: &Path, bookmark: &mut Bookmark) -> Vec<Heard> {
    let mut heard = Vec::new();
    log_file::each_line_since(path, bookmark, |line| heard.extend(said::in_row(line)));
    heard
}
