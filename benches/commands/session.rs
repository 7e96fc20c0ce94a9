//! The hooks of a Claude Code session that has a task and a 50 MB transcript.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use crate::generate;
use crate::measure::{Bench, medians};

const SESSION_ID: &str = "bench";
const TRANSCRIPT_BYTES: usize = 50_000_000;
const USUAL_TOKENS: usize = 20_000;

pub struct Session<'a> {
    bench: &'a Bench,
    task: &'a str,
    transcript: PathBuf,
    /// Makes each prompt and note a new one, so that it has to be stored.
    turn: Cell<usize>,
}

impl<'a> Session<'a> {
    pub fn of_task(bench: &'a Bench, task: &'a str) -> Self {
        let transcript = bench.home.path().join("transcript.jsonl");
        let reply = generate::reply(USUAL_TOKENS);
        generate::write(&transcript, reply.repeat(TRANSCRIPT_BYTES / reply.len()));
        File::open(&transcript).and_then(|file| file.sync_all()).unwrap();
        let mut tie = bench.devdocs(&["continue", task]);
        tie.env("CLAUDE_CODE_SESSION_ID", SESSION_ID);
        bench.output(tie);
        Self {
            bench,
            task,
            transcript,
            turn: Cell::new(0),
        }
    }

    /// The times of the hook and of `cat`.
    pub fn race_edit(&self) -> [f64; 2] {
        let file = self.bench.dir.join("src/part1/file1.ts");
        self.race_against_cat(|| {
            json!({
                "hook_event_name": "PostToolUse", "tool_name": "Edit",
                "tool_input": {"file_path": file, "old_string": "1", "new_string": "2"},
                "tool_response": {"originalFile": "export const version = 1;\n".repeat(200)},
            })
        })
    }

    /// The times of the hook and of `cat`.
    pub fn race_command(&self) -> [f64; 2] {
        self.race_against_cat(|| {
            json!({
                "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "npm test"},
                "tool_response": {"stdout": "a test passed\n".repeat(200), "stderr": ""},
            })
        })
    }

    /// The times of the hook and of `cat`.
    pub fn race_prompt(&self) -> [f64; 2] {
        let prompt = || {
            format!(
                "Now add the tests for case {}, and keep the amounts in cents",
                self.turn.get()
            )
        };
        let times = self.race_against_cat(|| json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt()}));
        let kept = self.bench.output(self.bench.devdocs(&["said", self.task]));
        assert!(kept.contains(&prompt()), "the prompt was not kept");
        times
    }

    /// The times of a compaction's hooks together, and of `continue`.
    pub fn race_compaction(&self) -> [f64; 2] {
        let resume = || self.bench.timed(self.bench.devdocs(&["continue", self.task])).1;
        medians([&|| self.compact(), &resume])
    }

    fn compact(&self) -> Duration {
        self.next_turn();
        let (request, asking) = self.hook(json!({"hook_event_name": "PreCompact", "trigger": "auto"}));
        let tag = request[request.find("<devdocs-note").unwrap()..]
            .lines()
            .next()
            .unwrap();
        let state = format!("Case {} passes", self.turn.get());
        let summary = format!(
            "{}\n{tag}\n## Current State\n{state}\n</devdocs-note>",
            "A summary.\n".repeat(1000)
        );
        let (_, saving) = self.hook(json!({
            "hook_event_name": "SubagentStop", "agent_id": "summariser", "agent_type": "",
            "last_assistant_message": summary,
        }));
        let (brief, restoring) = self.hook(json!({"hook_event_name": "SessionStart", "source": "compact"}));
        assert!(brief.contains(&state), "the note was not saved");
        let (_, ending) = self.hook(json!({"hook_event_name": "PostCompact", "compact_summary": summary}));
        asking + saving + restoring + ending
    }

    fn race_against_cat(&self, event: impl Fn() -> Value) -> [f64; 2] {
        let hook = || {
            self.next_turn();
            self.fed(self.bench.devdocs(&["hook"]), event())
        };
        self.bench
            .race([&hook, &|| self.fed(self.bench.command("cat", &[]), event())])
    }

    pub fn hook(&self, event: Value) -> (String, Duration) {
        self.bench.timed(self.fed(self.bench.devdocs(&["hook"]), event))
    }

    fn fed(&self, mut command: Command, mut event: Value) -> Command {
        if event["session_id"].is_null() {
            event["session_id"] = json!(SESSION_ID);
            event["transcript_path"] = json!(self.transcript);
        }
        event["cwd"] = json!(self.bench.dir);

        let path = self.bench.home.path().join("event.json");
        // A new file each time: ext4 writes a file out at once when it is truncated and filled again.
        let _ = fs::remove_file(&path);
        fs::write(&path, event.to_string()).unwrap();
        command.stdin(File::open(path).unwrap());
        command
    }

    /// Each event finds a new reply in the transcript, as it would in a session.
    fn next_turn(&self) {
        self.turn.set(self.turn.get() + 1);
        let mut transcript = File::options().append(true).open(&self.transcript).unwrap();
        let reply = generate::reply(USUAL_TOKENS + self.turn.get());
        transcript.write_all(reply.as_bytes()).unwrap();
    }
}
