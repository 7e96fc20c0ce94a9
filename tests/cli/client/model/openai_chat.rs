//! The Chat Completions API, which OpenCode and Copilot CLI speak to a custom provider.

use serde_json::{Value, json};

use super::api::{Answer, Api, Content, OUTPUT_TOKENS, Purpose, Response, last_mentions};

const OPENCODE_ASKS_FOR_SUMMARY: &str = "structure shown inside <template>";
const COPILOT_ASKS_FOR_SUMMARY: &str = "create a detailed summary of the conversation";

pub struct ChatCompletions;

impl Api for ChatCompletions {
    fn conversation<'a>(&self, request: &'a Value) -> &'a Value {
        &request["messages"]
    }

    fn purpose(&self, request: &Value) -> Purpose {
        let asks_for_summary = [OPENCODE_ASKS_FOR_SUMMARY, COPILOT_ASKS_FOR_SUMMARY]
            .iter()
            .any(|words| last_mentions(&request["messages"], words));
        Purpose::of(asks_for_summary, &request["tools"])
    }

    fn summary(&self, summary: &str, note: &str) -> Answer {
        Answer::text(&format!("{summary}{note}"))
    }

    fn respond(&self, request: &Value, answer: &Answer, number: usize) -> Response {
        let (message, finish_reason) = match &answer.content {
            Content::Text(text) => (json!({"role": "assistant", "content": text}), "stop"),
            Content::ToolCall { name, input } => {
                let function = json!({"name": name, "arguments": input.to_string()});
                let call =
                    json!({"index": 0, "id": format!("call_{number}"), "type": "function", "function": function});
                (json!({"role": "assistant", "tool_calls": [call]}), "tool_calls")
            }
        };
        let usage = json!({
            "prompt_tokens": answer.tokens, "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": answer.tokens + OUTPUT_TOKENS,
        });
        let completion = |object: &str, message_key: &str| {
            json!({
                "id": format!("chatcmpl_{number}"), "object": object, "created": 0, "model": request["model"],
                "choices": [{"index": 0, message_key: message, "finish_reason": finish_reason}], "usage": usage,
            })
        };
        if request["stream"] != true {
            return Response::json(&completion("chat.completion", "message"));
        }
        let mut response = Response::events(&[completion("chat.completion.chunk", "delta")]);
        response.body += "data: [DONE]\n\n";
        response
    }
}
