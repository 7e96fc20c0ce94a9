//! Reads a Copilot CLI session's log: the tokens in use, and the last reply.

use std::path::{Path, PathBuf};

use crate::agent::log_file::{self, row_with};
use crate::sys::env::variable;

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
            "session.compaction_complete" => Some(0),
            _ => None,
        }
    })
}

pub fn last_reply(path: &Path) -> Option<String> {
    log_file::find_last(path, |line| {
        let row = row_with(line, "\"assistant.message\"")?;
        if row["type"] != "assistant.message" {
            return None;
        }
        Some(row["data"]["content"].as_str()?.to_owned())
    })
}
