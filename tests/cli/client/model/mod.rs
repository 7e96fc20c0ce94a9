//! A scripted stand-in for a model on loopback, which keeps what the client sends. Each API has a file beside this one.

mod anthropic;
mod api;
mod gemini;
mod openai_chat;
mod openai_responses;

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

pub use self::api::Answer;
use self::api::{Api, Purpose, Response, texts};

pub const SUMMARY: &str = "SCRIPTED-SUMMARY";

#[derive(Default)]
pub struct Conversation {
    script: VecDeque<Answer>,
    /// What the next summary ends with.
    note: Option<String>,
    /// All the text of each request for an agent's turn, and of each request for a summary.
    pub turns: Vec<String>,
    pub summaries: Vec<String>,
    /// The separate texts that make up the last of `turns`.
    last_texts: Vec<String>,
}

impl Conversation {
    /// The one text of the last turn that has `marker`. Clients keep some messages through a compaction, so only this
    /// shows that other words came along with the marker.
    #[track_caller]
    pub fn only_text_with(&self, marker: &str) -> &str {
        let found: Vec<_> = self.last_texts.iter().filter(|text| text.contains(marker)).collect();
        let turn = self.last_texts.join("\n");
        assert_eq!(turn.matches(marker).count(), 1, "copies of {marker:?} in:\n{turn}");
        found[0]
    }

    fn answer(&mut self, api: &dyn Api, request: &Value) -> Answer {
        let texts = texts(api.conversation(request));
        let sent = texts.join("\n");
        match api.purpose(request) {
            Purpose::Turn => {
                self.turns.push(sent);
                self.last_texts = texts;
                self.script.pop_front().unwrap_or_else(|| Answer::text("ok"))
            }
            Purpose::Summary => {
                let note = self.note.take().map(|note| in_requested_tags(&sent, &note));
                self.summaries.push(sent);
                api.summary(SUMMARY, &note.unwrap_or_default())
            }
            Purpose::Other => Answer::text("ok"),
        }
    }
}

fn in_requested_tags(request: &str, note: &str) -> String {
    let from_tag = request.rfind("<devdocs-note id=").map_or("", |start| &request[start..]);
    let opening_tag = from_tag.split_inclusive('>').next().unwrap_or_default();
    format!("\n{opening_tag}\n{note}\n</devdocs-note>")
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
    let path = head.first()?.split([' ', '?']).nth(1)?;
    let ask = |api: &dyn Api| {
        let answer = conversation.lock().unwrap().answer(api, &request);
        api.respond(&request, &answer, number)
    };
    // Gemini's paths end in `MODEL:METHOD`.
    let response = match path.rsplit(['/', ':']).next()? {
        "messages" => ask(&anthropic::Messages),
        "responses" => ask(&openai_responses::Responses),
        "completions" => ask(&openai_chat::ChatCompletions),
        "generateContent" => ask(&gemini::GenerateContent { is_streamed: false }),
        "streamGenerateContent" => ask(&gemini::GenerateContent { is_streamed: true }),
        "count_tokens" => Response::json(&json!({"input_tokens": api::FEW_TOKENS})),
        "countTokens" => Response::json(&json!({"totalTokens": api::FEW_TOKENS})),
        _ => Response::not_found(),
    };
    let Response { status, kind, body } = response;
    write!(
        stream,
        "HTTP/1.1 {status}\r\ncontent-type: {kind}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    )
    .ok()
}
