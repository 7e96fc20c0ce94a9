//! Reads a Gemini CLI session's log: the tokens in use, and whether the conversation was compacted.

use std::path::Path;

use crate::agent::log_file::{self, row_with, texts};
use crate::project::state::listening::Bookmark;

/// A compaction has no row of its own. The client writes this reply to the summary, in the model's name.
const REPLY_TO_SUMMARY: &str = "Got it. Thanks for the additional context!";

/// The usage of the last request, or 0 right after a compaction.
pub fn tokens_in_use(path: &Path) -> Option<u64> {
    log_file::find_last(path, |line| {
        if marks_compaction(line) {
            return Some(0);
        }
        row_with(line, "\"tokens\"")?["tokens"]["total"].as_u64()
    })
}

pub fn has_compaction_since(path: &Path, bookmark: &mut Bookmark) -> bool {
    let mut is_found = false;
    log_file::each_line_since(path, bookmark, |line| is_found |= marks_compaction(line));
    is_found
}

fn marks_compaction(line: &[u8]) -> bool {
    row_with(line, REPLY_TO_SUMMARY)
        .is_some_and(|row| row["type"] == "gemini" && texts(&row["content"]) == [REPLY_TO_SUMMARY])
}
