//! Reads a Copilot CLI session's log: the tokens in use, the last reply, and summaries.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use crate::agent::event::Summary;
use crate::agent::log_file::{self, row_with, time_of};
use crate::project::state::listening::Bookmark;
use crate::sys::env::variable;

const SUMMARY_ROW: &str = "session.compaction_complete";
const MAX_WAIT_FOR_LOG: Duration = Duration::from_millis(500);
const PAUSE_BETWEEN_LOOKS: Duration = Duration::from_millis(10);

/// Most events do not name the log.
pub fn usual_path(session: &str) -> Option<PathBuf> {
    let is_plain_name = session.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if !is_plain_name {
        return None;
    }
    let copilot_home = match variable("COPILOT_HOME") {
        Some(folder) => PathBuf::from(folder),
        None => std::env::home_dir()?.join(".copilot"),
    };
    Some(copilot_home.join("session-state").join(session).join("events.jsonl"))
}

/// The usage of the last request, or 0 right after a compaction.
pub fn tokens_in_use(path: &Path) -> Option<u64> {
    log_file::find_last(path, |line| {
        let row = row_with(line, "\"session.")?;
        match row["type"].as_str()? {
            "session.usage_record" => row["data"]["usage"]["inputTokens"].as_u64(),
            SUMMARY_ROW => Some(0),
            _ => None,
        }
    })
}

/// The reply that ended the turn at this time. A remark beside a tool, or the reply of an earlier turn, is not that.
pub fn reply_before(path: &Path, turn_end: &str) -> Option<String> {
    if let Ok(turn_end) = turn_end.parse() {
        wait_for_rows_until(path, turn_end);
    }
    let last_message = log_file::find_last(path, |line| {
        let row = row_with(line, ".message\"")?;
        matches!(row["type"].as_str()?, "user.message" | "assistant.message").then_some(row)
    })?;
    let data = &last_message["data"];
    if last_message["type"] != "assistant.message" || !data["toolRequests"][0].is_null() {
        return None;
    }
    Some(data["content"].as_str()?.to_owned())
}

/// The client writes its log in batches, so a hook starts before the last rows are there. That start has a row too.
fn wait_for_rows_until(path: &Path, time: Timestamp) {
    let time_of_line = |line: &[u8]| row_with(line, "\"timestamp\"")?["timestamp"].as_str()?.parse().ok();
    let started = Instant::now();
    while log_file::find_last(path, time_of_line) < Some(time) && started.elapsed() < MAX_WAIT_FOR_LOG {
        std::thread::sleep(PAUSE_BETWEEN_LOOKS);
    }
}

pub fn summaries_since(path: &Path, bookmark: &mut Bookmark) -> Vec<Summary> {
    let mut summaries = Vec::new();
    log_file::each_line_since(path, bookmark, |line| {
        if let Some(row) = row_with(line, SUMMARY_ROW)
            && row["type"] == SUMMARY_ROW
            && let Some(text) = row["data"]["summaryContent"].as_str()
        {
            summaries.push(Summary {
                text: text.to_owned(),
                time: time_of(&row),
            });
        }
    });
    summaries
}
