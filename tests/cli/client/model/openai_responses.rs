//! The Responses API, which Codex speaks.

use serde_json::{Value, json};

use super::api::{Answer, Api, Content, OUTPUT_TOKENS, Purpose, Response, items};

pub struct Responses;

fn asks_for_summary(request: &Value) -> bool {
    let last = items(&request["input"]).last();
    last.is_some_and(|item| item["type"] == "compaction_trigger")
}

impl Api for Responses {
    fn conversation<'a>(&self, request: &'a Value) -> &'a Value {
        &request["input"]
    }

    /// `codex exec` asks for nothing but turns and summaries.
    fn purpose(&self, request: &Value) -> Purpose {
        if asks_for_summary(request) {
            Purpose::Summary
        } else {
            Purpose::Turn
        }
    }

    fn summary(&self, summary: &str, note: &str) -> Answer {
        Answer::text(&format!("{summary}{note}"))
    }

    fn respond(&self, request: &Value, answer: &Answer, number: usize) -> Response {
        let item = match &answer.content {
            // The client cannot read a summary. It only sends it back.
            Content::Text(text) if asks_for_summary(request) => {
                json!({"type": "compaction", "encrypted_content": text})
            }
            Content::Text(text) => json!({
                "type": "message", "id": format!("msg_{number}"), "role": "assistant",
                "content": [{"type": "output_text", "text": text}],
            }),
            // A tool in a namespace is called directly, and not from JavaScript.
            Content::ToolCall { name, input } if name.contains('.') => {
                let (namespace, name) = name.split_once('.').unwrap();
                json!({
                    "type": "function_call", "id": format!("fc_{number}"), "call_id": format!("call_{number}"),
                    "namespace": namespace, "name": name, "arguments": input.to_string(),
                })
            }
            Content::ToolCall { name, input } => json!({
                "type": "custom_tool_call", "id": format!("ctc_{number}"), "call_id": format!("call_{number}"),
                "name": name, "input": input,
            }),
        };
        let id = format!("resp_{number}");
        let usage = json!({
            "input_tokens": answer.tokens, "output_tokens": OUTPUT_TOKENS,
            "total_tokens": answer.tokens + OUTPUT_TOKENS,
        });
        Response::events(&[
            json!({"type": "response.created", "response": {"id": id}}),
            json!({"type": "response.output_item.done", "item": item}),
            json!({"type": "response.completed", "response": {"id": id, "usage": usage}}),
        ])
    }
}
