//! JSON-RPC lines on standard input and output. rmcp's own reader leaves a client waiting: it drops a line that
//! serde_json refuses, and answers a batch or a misshapen request without its id.

use std::io::{self, BufRead, Read, Write};

use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::agent;

/// Far above the largest text that a tool takes, so that the tool is the one to refuse that.
const MAX_LINE_BYTES: u64 = 64 << 20;

pub struct StandardStreams {
    messages: UnboundedReceiver<ClientJsonRpcMessage>,
}

impl StandardStreams {
    pub fn open() -> Self {
        let (sender, messages) = unbounded_channel();
        std::thread::spawn(move || {
            while let Ok(Some(line)) = next_line() {
                for message in messages_in(&line) {
                    // Either fails only once the server or the client has gone.
                    match message {
                        Ok(message) => drop(sender.send(message)),
                        Err(refusal) => drop(write(&refusal)),
                    }
                }
            }
        });
        Self { messages }
    }
}

impl Transport<RoleServer> for StandardStreams {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(write(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.messages.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A line that is too long is cut, and so is no longer JSON.
fn next_line() -> io::Result<Option<Vec<u8>>> {
    let mut input = io::stdin().lock();
    let mut line = Vec::new();
    input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then_some(line))
}

fn write(message: &impl Serialize) -> io::Result<()> {
    let line = serde_json::to_string(message)?;
    let mut output = io::stdout().lock();
    writeln!(output, "{line}")?;
    output.flush()
}

/// Each message for the server, or the error that answers it. The requests of a batch are answered one by one.
fn messages_in(line: &[u8]) -> Vec<Result<ClientJsonRpcMessage, Value>> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    if line.trim_ascii().is_empty() {
        return Vec::new();
    }
    let values = match agent::json::parse(line) {
        Ok(Value::Array(batch)) if !batch.is_empty() => batch,
        Ok(single) => vec![single],
        Err(cause) => {
            let error = ErrorData::parse_error(format!("not valid JSON: {cause}"), None);
            return vec![Err(refusal(&id_in_unreadable(line), &error))];
        }
    };
    values.iter().filter_map(message_from).collect()
}

/// `None` for a notification or a response that cannot be used, since neither may be answered.
fn message_from(value: &Value) -> Option<Result<ClientJsonRpcMessage, Value>> {
    let has = |key| value.get(key).is_some();
    let needs_reply = if has("method") {
        has("id")
    } else {
        !has("result") && !has("error")
    };
    match ClientJsonRpcMessage::deserialize(value) {
        Ok(request @ JsonRpcMessage::Request(_)) => Some(Ok(request)),
        _ if needs_reply => {
            let shape = r#"a request has "jsonrpc": "2.0", a string or whole number as "id", a "method", and an object as any "params""#;
            Some(Err(refusal(&value["id"], &ErrorData::invalid_request(shape, None))))
        }
        other => other.ok().map(Ok),
    }
}

/// The id can still be read where the fault is a stray byte or deep nesting in another member. Otherwise it is null.
fn id_in_unreadable(line: &[u8]) -> Value {
    #[derive(Deserialize)]
    struct Request {
        id: Value,
        #[serde(rename = "method")]
        _method: IgnoredAny,
    }
    serde_json::from_slice(line).map_or(Value::Null, |request: Request| request.id)
}

fn refusal(id: &Value, error: &ErrorData) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": error})
}
