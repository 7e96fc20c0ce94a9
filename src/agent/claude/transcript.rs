//! How many tokens a session's context holds, from the end of its transcript.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use memchr::memmem;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row {
    r#type: String,
    subtype: String,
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

/// The usage of the last reply, or 0 right after a compaction. The format is the client's own and may change, so
/// anything unexpected is `None`. At most the last megabyte is read.
pub fn tokens_in_use(path: &Path) -> Option<u64> {
    let length = path.metadata().ok().filter(|metadata| metadata.is_file())?.len();
    let mut file = File::open(path).ok()?;
    [16 << 10, 128 << 10, 1 << 20].into_iter().find_map(|window: u64| {
        file.seek(SeekFrom::Start(length.saturating_sub(window))).ok()?;
        let mut tail = Vec::with_capacity(window.min(length) as usize + 1);
        (&mut file).take(window).read_to_end(&mut tail).ok()?;
        tail.rsplit(|&byte| byte == b'\n').find_map(tokens_of)
    })
}

fn tokens_of(line: &[u8]) -> Option<u64> {
    memmem::find(line, b"\"usage\"").or_else(|| memmem::find(line, b"\"compact_boundary\""))?;
    let row: Row = serde_json::from_slice(line)
        .ok()
        .filter(|row: &Row| !row.is_sidechain)?;
    let usage = row.message.usage;
    let parts = [
        usage.input_tokens,
        usage.cache_creation_input_tokens,
        usage.cache_read_input_tokens,
        usage.output_tokens,
    ];
    let tokens = parts.into_iter().flatten().fold(0, u64::saturating_add);
    // A row with no usage at all stands for an error, not for a reply.
    (row.subtype == "compact_boundary" || row.r#type == "assistant" && tokens > 0).then_some(tokens)
}
