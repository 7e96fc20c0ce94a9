//! A scripted stand-in for the Messages API on loopback, which keeps what the client sends.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

pub const SUMMARY: &str = "SCRIPTED-SUMMARY";
/// Words from the prompt with which the client asks for a summary.
const ASKS_FOR_SUMMARY: &str = "create a detailed summary of the";

/// One block of content, and the tokens that the reply says are in use.
pub struct Answer(Value, u64);

impl Answer {
    pub fn tool(name: &str, input: &Value) -> Self {
        Self(json!({"type": "tool_use", "name": name, "input": input}), 1000)
    }

    pub fn text(text: &str) -> Self {
        Self(json!({"type": "text", "text": text}), 1000)
    }

    pub fn using(self, tokens: u64) -> Self {
        Self(self.0, tokens)
    }
}

#[derive(Default)]
pub struct Conversation {
    script: VecDeque<Answer>,
    /// What the next summary ends with.
    note: Option<String>,
    /// All the text of each request for an agent's turn, and of each request for a summary.
    pub turns: Vec<String>,
    pub summaries: Vec<String>,
}

pub struct Model {
    pub url: String,
    conversation: Arc<Mutex<Conversation>>,
}

impl Model {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let model = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            conversation: Arc::default(),
        };
        let shared = Arc::clone(&model.conversation);
        std::thread::spawn(move || {
            for (number, stream) in listener.incoming().flatten().enumerate() {
                let shared = Arc::clone(&shared);
                std::thread::spawn(move || serve(&stream, number, &shared));
            }
        });
        model
    }

    /// Has the next summary end with this note, as devdocs asks.
    pub fn write_note(&self, note: &str) {
        self.conversation.lock().unwrap().note = Some(note.to_owned());
    }

    /// What the client sent while `drive` ran. Once the script is used up, every turn is answered with "ok".
    pub fn play(&self, script: Vec<Answer>, drive: impl FnOnce()) -> Conversation {
        self.conversation.lock().unwrap().script = script.into();
        drive();
        std::mem::take(&mut self.conversation.lock().unwrap())
    }
}

fn all_text(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(values) => values.iter().map(all_text).collect(),
        Value::Object(fields) => fields.values().map(all_text).collect(),
        _ => String::new(),
    }
}

fn serve(mut stream: &TcpStream, number: usize, conversation: &Mutex<Conversation>) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = (&mut reader)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = head
        .iter()
        .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let request: Value = serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
    let (status, kind, body) = match head.first()?.split([' ', '?']).nth(1)? {
        "/v1/messages" => (
            "200 OK",
            "text/event-stream",
            stream_of(&answer(&request, conversation), number, &request["model"]),
        ),
        "/v1/messages/count_tokens" => ("200 OK", "application/json", json!({"input_tokens": 1000}).to_string()),
        _ => ("404 Not Found", "application/json", "{}".to_owned()),
    };
    write!(
        stream,
        "HTTP/1.1 {status}\r\ncontent-type: {kind}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    )
    .ok()
}

fn in_requested_tags(request: &str, note: &str) -> String {
    let from_tag = request.rfind("<devdocs-note id=").map_or("", |start| &request[start..]);
    let opening_tag = from_tag.split_inclusive('>').next().unwrap_or_default();
    format!("\n{opening_tag}\n{note}\n</devdocs-note>")
}

fn answer(request: &Value, conversation: &Mutex<Conversation>) -> Answer {
    let mut conversation = conversation.lock().unwrap();
    let messages = request["messages"].as_array().into_iter().flatten();
    let mut latest = messages.rev().take_while(|message| message["role"] != "assistant");
    if latest.any(|message| all_text(message).contains(ASKS_FOR_SUMMARY)) {
        let sent = all_text(&request["messages"]);
        let note = conversation.note.take().map(|note| in_requested_tags(&sent, &note));
        conversation.summaries.push(sent);
        return Answer::text(&format!("<summary>{SUMMARY}</summary>{}", note.unwrap_or_default()));
    }
    // A request with no tools is for a title or the like.
    if request["tools"].as_array().is_none_or(Vec::is_empty) {
        return Answer::text("ok");
    }
    conversation.turns.push(all_text(&request["messages"]));
    conversation.script.pop_front().unwrap_or_else(|| Answer::text("ok"))
}

fn stream_of(Answer(block, tokens): &Answer, number: usize, model: &Value) -> String {
    let usage = json!({"input_tokens": tokens, "output_tokens": 5});
    let (opening, delta, stop_reason) = match block["text"].as_str() {
        Some(text) => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": text}),
            "end_turn",
        ),
        None => (
            json!({"type": "tool_use", "id": format!("toolu_{number}"), "name": block["name"], "input": {}}),
            json!({"type": "input_json_delta", "partial_json": block["input"].to_string()}),
            "tool_use",
        ),
    };
    let message = json!({"id": format!("msg_{number}"), "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage});
    let events = [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": opening}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ];
    events
        .iter()
        .map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap()))
        .collect()
}
