//! A running `devdocs mcp`, spoken to in JSON-RPC lines.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::Sandbox;

pub struct Server {
    child: Child,
    output: BufReader<ChildStdout>,
    /// Sent with each call as Codex does, if set.
    pub chat: Option<&'static str>,
    /// The URIs that the server is given when it asks for the client's roots.
    pub roots: Vec<String>,
}

impl Server {
    pub fn of(sandbox: &Sandbox) -> Self {
        Self::start(&mut sandbox.command(&["mcp"])).initialized()
    }

    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self {
            child,
            output,
            chat: None,
            roots: Vec::new(),
        }
    }

    pub fn initialized(mut self) -> Self {
        let client = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {"roots": {}}, "clientInfo": client});
        assert_eq!(
            self.request("initialize", &hello)["result"]["serverInfo"]["name"],
            "devdocs"
        );
        self.send(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
        self
    }

    pub fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Every line that the server prints must be JSON.
    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: &Value) -> Value {
        self.send(&json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params}).to_string());
        self.response_to(method)
    }

    pub fn response_to(&mut self, id: &str) -> Value {
        loop {
            let message = self.receive();
            if message["method"] == "roots/list" {
                let roots: Vec<Value> = self.roots.iter().map(|uri| json!({"uri": uri})).collect();
                self.send(&json!({"jsonrpc": "2.0", "id": message["id"], "result": {"roots": roots}}).to_string());
            }
            if message["id"] == id {
                return message;
            }
        }
    }

    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value, is_error: bool) -> String {
        let params = json!({"name": tool, "arguments": arguments, "_meta": {"threadId": self.chat}});
        let response = self.request("tools/call", &params);
        assert_eq!(response["result"]["isError"], is_error, "{response}");
        response["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, false)
    }

    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, true)
    }

    /// Makes the first call with arguments that `text` advises.
    #[track_caller]
    pub fn follow(&mut self, text: &str) -> String {
        let (before, rest) = text.split_at(text.find("({").unwrap_or_else(|| panic!("no call in {text}")));
        let tool = before.rsplit([' ', '`']).next().unwrap();
        let mut values = serde_json::Deserializer::from_str(&rest[1..]).into_iter();
        self.ok(tool, values.next().unwrap().unwrap())
    }
}

impl Drop for Server {
    /// Waiting closes the server's input, at which it must end well.
    fn drop(&mut self) {
        let status = self.child.wait().unwrap();
        assert!(status.success() || std::thread::panicking());
    }
}
