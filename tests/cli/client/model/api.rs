//! What the scripted model needs from each API, and the parts that the APIs share.

use serde_json::{Value, json};

/// A usage far from any client's limit.
pub const FEW_TOKENS: u64 = 1000;
pub const OUTPUT_TOKENS: u64 = 5;

pub trait Api {
    /// The messages of a request.
    fn conversation<'a>(&self, request: &'a Value) -> &'a Value;

    fn purpose(&self, request: &Value) -> Purpose;

    /// A summary in the form that this API's clients ask for.
    fn summary(&self, summary: &str, note: &str) -> Answer;

    /// `number` differs for each request, and makes the ids.
    fn respond(&self, request: &Value, answer: &Answer, number: usize) -> Response;
}

pub enum Purpose {
    Turn,
    Summary,
    /// A title or the like.
    Other,
}

impl Purpose {
    /// Only an agent's turn comes with tools, unless the request is for a summary.
    pub fn of(asks_for_summary: bool, tools: &Value) -> Self {
        if asks_for_summary {
            Self::Summary
        } else if items(tools).is_empty() {
            Self::Other
        } else {
            Self::Turn
        }
    }
}

pub enum Content {
    Text(String),
    ToolCall { name: String, input: Value },
}

pub struct Answer {
    pub content: Content,
    /// How much of the context the reply says is in use.
    pub tokens: u64,
}

impl Answer {
    pub fn tool(name: &str, input: &Value) -> Self {
        Self {
            content: Content::ToolCall {
                name: name.to_owned(),
                input: input.clone(),
            },
            tokens: FEW_TOKENS,
        }
    }

    pub fn text(text: &str) -> Self {
        Self {
            content: Content::Text(text.to_owned()),
            tokens: FEW_TOKENS,
        }
    }

    pub fn using(self, tokens: u64) -> Self {
        Self { tokens, ..self }
    }
}

pub struct Response {
    pub status: &'static str,
    pub kind: &'static str,
    pub body: String,
}

impl Response {
    pub fn json(value: &Value) -> Self {
        Self {
            status: "200 OK",
            kind: "application/json",
            body: value.to_string(),
        }
    }

    pub fn not_found() -> Self {
        Self {
            status: "404 Not Found",
            ..Self::json(&json!({}))
        }
    }

    /// Server-sent events, each named for its `type` if it has one.
    pub fn events(events: &[Value]) -> Self {
        let encode = |event: &Value| match event["type"].as_str() {
            Some(name) => format!("event: {name}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        };
        Self {
            status: "200 OK",
            kind: "text/event-stream",
            body: events.iter().map(encode).collect(),
        }
    }
}

/// The items of an array. Any other value has none.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Every string in a value, however deep.
pub fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(values) => values.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

pub fn mentions(value: &Value, words: &str) -> bool {
    texts(value).iter().any(|text| text.contains(words))
}

pub fn last_mentions(messages: &Value, words: &str) -> bool {
    items(messages).last().is_some_and(|last| mentions(last, words))
}
