//! The Messages API, which Claude Code speaks.

use serde_json::{Value, json};

use super::api::{Answer, Api, Content, OUTPUT_TOKENS, Purpose, Response, items, mentions};

const ASKS_FOR_SUMMARY: &str = "create a detailed summary of the";

pub struct Messages;

impl Api for Messages {
    fn conversation<'a>(&self, request: &'a Value) -> &'a Value {
        &request["messages"]
    }

    fn purpose(&self, request: &Value) -> Purpose {
        let newest_first = items(&request["messages"]).iter().rev();
        let mut unanswered = newest_first.take_while(|message| message["role"] != "assistant");
        let asks_for_summary = unanswered.any(|message| mentions(message, ASKS_FOR_SUMMARY));
        Purpose::of(asks_for_summary, &request["tools"])
    }

    fn summary(&self, summary: &str, note: &str) -> Answer {
        Answer::text(&format!("<summary>{summary}</summary>{note}"))
    }

    fn respond(&self, request: &Value, answer: &Answer, number: usize) -> Response {
        let usage = json!({"input_tokens": answer.tokens, "output_tokens": OUTPUT_TOKENS});
        let (opening, delta, stop_reason) = match &answer.content {
            Content::Text(text) => (
                json!({"type": "text", "text": ""}),
                json!({"type": "text_delta", "text": text}),
                "end_turn",
            ),
            Content::ToolCall { name, input } => (
                json!({"type": "tool_use", "id": format!("toolu_{number}"), "name": name, "input": {}}),
                json!({"type": "input_json_delta", "partial_json": input.to_string()}),
                "tool_use",
            ),
        };
        let message = json!({
            "id": format!("msg_{number}"), "type": "message", "role": "assistant", "model": request["model"],
            "content": [], "usage": usage,
        });
        Response::events(&[
            json!({"type": "message_start", "message": message}),
            json!({"type": "content_block_start", "index": 0, "content_block": opening}),
            json!({"type": "content_block_delta", "index": 0, "delta": delta}),
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
            json!({"type": "message_stop"}),
        ])
    }
}
