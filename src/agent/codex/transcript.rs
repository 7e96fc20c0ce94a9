//! Reads a Codex session's log: the tokens in use, the user's messages and a proposed plan.

use std::path::Path;

use serde_json::Value;

use crate::agent::event::Heard;
use crate::agent::log_file::{self, row_with, texts, time_of};
use crate::agent::typed::ClientText;
use crate::project::state::listening::Bookmark;

/// What the client sends when the user accepts a plan.
pub const APPROVAL_PROMPT: &str = "Implement the plan.";

pub const CLIENT_TEXT: ClientText = ClientText {
    openings: &[APPROVAL_PROMPT],
    unwrap: super::editor::request_in,
    ..ClientText::NONE
};

/// The usage of the last request, or 0 right after a compaction.
pub fn tokens_in_use(path: &Path) -> Option<u64> {
    log_file::find_last(path, |line| {
        if row_with(line, "\"compacted\"").is_some_and(|row| row["type"] == "compacted") {
            return Some(0);
        }
        row_with(line, "\"token_count\"")?["payload"]["info"]["last_token_usage"]["total_tokens"].as_u64()
    })
}

/// The rows of completed items are read, since those that the model sees give the client's own texts as the user's too.
pub fn said_since(path: &Path, bookmark: &mut Bookmark) -> Vec<Heard> {
    let mut heard = Vec::new();
    log_file::each_line_since(path, bookmark, |line| {
        if let Some(row) = row_of_completed(line, "UserMessage")
            && let Some(message) = CLIENT_TEXT.typed(&texts(&row["payload"]["item"]["content"]).join("\n"))
        {
            let time = time_of_item(&row);
            heard.push(Heard::Said { message, time });
        }
    });
    heard
}

/// The item's own time still holds where a copy of the log gives its row a new one.
pub fn time_of_item(row: &Value) -> Option<i64> {
    let started = row["payload"]["started_at_ms"].as_i64();
    started.map(|milliseconds| milliseconds / 1000).or_else(|| time_of(row))
}

pub fn last_plan(path: &Path) -> Option<String> {
    log_file::find_last(path, |line| {
        Some(
            row_of_completed(line, "Plan")?["payload"]["item"]["text"]
                .as_str()?
                .to_owned(),
        )
    })
}

fn row_of_completed(line: &[u8], item_type: &str) -> Option<Value> {
    let row = row_with(line, item_type)?;
    let payload = &row["payload"];
    let is_wanted = payload["type"] == "item_completed" && payload["item"]["type"] == item_type;
    is_wanted.then_some(row)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::said::Message;

    #[test]
    fn a_message_has_the_time_of_its_item_or_else_of_its_row() {
        for (started, time) in [(Some(7_900), 7), (None, 60)] {
            let row = serde_json::json!({"timestamp": "1970-01-01T00:01:00.250Z", "payload": {
                "type": "item_completed", "started_at_ms": started, "item": {"type": "UserMessage", "content": "No tabs"},
            }});
            let log = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&log, row.to_string()).unwrap();
            let expected = Heard::Said {
                message: Message::typed("No tabs"),
                time: Some(time),
            };
            assert_eq!(said_since(log.path(), &mut Bookmark::default()), [expected]);
        }
    }
}
