//! Reads a Gemini CLI session's log: the tokens in use, the last reply, compactions with their summaries, and the ends
//! of subagents.

use std::path::Path;

use crate::agent::event::Summary;
use crate::agent::log_file::{self, row_with, texts, time_of};
use crate::project::state::listening::Bookmark;

pub const SUBAGENT_TOOL: &str = "invoke_agent";
/// A compaction has no row of its own. The client writes this reply to the summary, in the model's name.
const REPLY_TO_SUMMARY: &str = "Got it. Thanks for the additional context!";
/// The summary is a row in the user's name, with this element.
const SUMMARY_TAG: &str = "<state_snapshot>";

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

/// The client logs the calls of one reply together: first as scheduled, and again once all of them have ended.
pub fn has_subagent_end_since(path: &Path, bookmark: &mut Bookmark) -> bool {
    let mut is_found = false;
    log_file::each_line_since(path, bookmark, |line| {
        if let Some(row) = row_with(line, SUBAGENT_TOOL)
            && let Some(calls) = row["toolCalls"].as_array()
        {
            is_found |= calls
                .iter()
                .any(|call| call["name"] == SUBAGENT_TOOL && call["status"] != "scheduled");
        }
    });
    is_found
}

pub fn last_reply(path: &Path) -> Option<String> {
    log_file::find_last(path, |line| {
        let row = row_with(line, "\"gemini\"")?;
        let text = texts(&row["content"]).concat();
        (row["type"] == "gemini" && !text.trim().is_empty()).then(|| text.trim().to_owned())
    })
}

/// Only the reply that follows a summary tells it from a message of the user's that has the same element.
pub fn summaries_since(path: &Path, bookmark: &mut Bookmark) -> Vec<Summary> {
    let mut summaries = Vec::new();
    let mut candidate = None;
    log_file::each_line_since(path, bookmark, |line| {
        if let Some(row) = row_with(line, SUMMARY_TAG)
            && row["type"] == "user"
        {
            candidate = Some(Summary {
                text: texts(&row["content"]).concat(),
                time: time_of(&row),
            });
        } else if candidate.is_some() && marks_compaction(line) {
            summaries.extend(candidate.take());
        }
    });
    summaries
}

fn marks_compaction(line: &[u8]) -> bool {
    row_with(line, REPLY_TO_SUMMARY)
        .is_some_and(|row| row["type"] == "gemini" && texts(&row["content"]) == [REPLY_TO_SUMMARY])
}
