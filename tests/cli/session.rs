//! A Claude Code session, played by sending the hook what the client would.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Sandbox, feed, run};

pub struct Session<'a> {
    pub sandbox: &'a Sandbox,
    pub id: &'a str,
}

impl Session<'_> {
    pub fn payload(&self, event: &str, fields: &Value) -> Value {
        let mut payload = json!({
            "session_id": self.id, "transcript_path": self.sandbox.home.join(format!("{}.jsonl", self.id)),
            "cwd": self.sandbox.dir, "hook_event_name": event, "prompt_id": "p1", "effort": {"level": "medium"},
        });
        payload
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        payload
    }

    /// What the hook prints. It runs outside the project, so only the event can lead it there.
    #[track_caller]
    pub fn raw(&self, event: &str, fields: &Value) -> String {
        let mut command = self.sandbox.command(&["hook"]);
        command.current_dir(&self.sandbox.home);
        let ran = feed(command, self.payload(event, fields).to_string());
        assert_eq!((ran.code, ran.err.as_str()), (0, ""));
        ran.out
    }

    /// The text that reaches the model.
    #[track_caller]
    pub fn send(&self, event: &str, fields: &Value) -> String {
        let out = self.raw(event, fields);
        if out.is_empty() {
            return out;
        }
        let reply: Value = serde_json::from_str(&out).unwrap();
        assert!(
            reply["decision"] == "block" || reply["hookSpecificOutput"]["hookEventName"] == event,
            "{reply}"
        );
        let text = reply["reason"]
            .as_str()
            .or(reply["hookSpecificOutput"]["additionalContext"].as_str())
            .unwrap();
        assert!(text.encode_utf16().count() <= 10_000);
        text.to_owned()
    }

    pub fn start(&self, source: &str) -> String {
        self.send("SessionStart", &json!({"source": source}))
    }

    pub fn prompt(&self, prompt: &str) -> String {
        self.send("UserPromptSubmit", &json!({"prompt": prompt}))
    }

    pub fn edit(&self, path: &str) -> String {
        let input = json!({"file_path": self.sandbox.dir.join(path), "old_string": "a", "new_string": "b"});
        self.send(
            "PostToolUse",
            &json!({"tool_name": "Edit", "tool_input": input, "tool_response": {"userModified": false}}),
        )
    }

    pub fn stop(&self, again: bool) -> String {
        self.send(
            "Stop",
            &json!({"stop_hook_active": again, "last_assistant_message": "done"}),
        )
    }

    /// Adds a reply to the transcript, with this many tokens in use.
    pub fn reach(&self, tokens: u64) {
        let usage = json!({"input_tokens": 5, "cache_read_input_tokens": tokens - 5, "output_tokens": 0});
        let path = self.sandbox.home.join(format!("{}.jsonl", self.id));
        let mut transcript = std::fs::File::options().append(true).create(true).open(path).unwrap();
        writeln!(
            transcript,
            "{}\n{}",
            json!({"type": "assistant", "message": {"usage": usage}}),
            json!({"type": "attachment"})
        )
        .unwrap();
    }

    /// A command as the agent runs it.
    #[track_caller]
    pub fn devdocs(&self, args: &[&str]) -> String {
        run(self.sandbox.command(args).env("CLAUDE_CODE_SESSION_ID", self.id)).ok()
    }
}

/// A project with a live task of each name, whose state is "NAME-NOTE".
pub fn project(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.task(
            name,
            ["", &format!("## Current State\n{name}-NOTE\n"), "- [ ] 1.1 Work\n"],
        );
    }
    sandbox
}
