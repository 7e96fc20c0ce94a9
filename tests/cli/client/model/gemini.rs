//! The Gemini API, which Gemini CLI speaks.

use serde_json::{Value, json};

use super::api::{Answer, Api, Content, OUTPUT_TOKENS, Purpose, Response, last_mentions};

/// The client asks twice: for a draft, and then for a check of it.
const ASKS_FOR_SUMMARY: [&str; 2] = ["the updated <state_snapshot>", "evaluate the <state_snapshot>"];

pub struct GenerateContent {
    pub is_streamed: bool,
}

impl Api for GenerateContent {
    fn conversation<'a>(&self, request: &'a Value) -> &'a Value {
        &request["contents"]
    }

    fn purpose(&self, request: &Value) -> Purpose {
        let asks_for_summary = ASKS_FOR_SUMMARY
            .iter()
            .any(|words| last_mentions(&request["contents"], words));
        Purpose::of(asks_for_summary, &request["tools"])
    }

    fn summary(&self, summary: &str, note: &str) -> Answer {
        Answer::text(&format!("<state_snapshot>{summary}</state_snapshot>{note}"))
    }

    fn respond(&self, _request: &Value, answer: &Answer, _number: usize) -> Response {
        let part = match &answer.content {
            Content::Text(text) => json!({"text": text}),
            Content::ToolCall { name, input } => json!({"functionCall": {"name": name, "args": input}}),
        };
        let reply = json!({
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {
                "promptTokenCount": answer.tokens, "candidatesTokenCount": OUTPUT_TOKENS,
                "totalTokenCount": answer.tokens + OUTPUT_TOKENS,
            },
        });
        if self.is_streamed {
            Response::events(&[reply])
        } else {
            Response::json(&reply)
        }
    }
}
