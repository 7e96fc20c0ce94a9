//! The hook under Codex, Gemini CLI, OpenCode and Copilot CLI, fed what each client sends. `client/` runs the clients.

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, assert_has, assert_lacks, feed, run};

const RULE: &str = "Never round the amounts: they stay in cents";
const DECISION: &str = "EXPORT-DECISION";
const CODEX_BYTES: usize = 10_000;

#[derive(Clone, Copy, Debug)]
enum Client {
    Codex,
    Gemini,
    OpenCode,
    Copilot,
}

const CLIENTS: [Client; 4] = [Client::Codex, Client::Gemini, Client::OpenCode, Client::Copilot];

fn two_tasks() -> Sandbox {
    let sandbox = Sandbox::with_git();
    for (task, decision) in [("export", DECISION), ("search", "SEARCH-DECISION")] {
        sandbox.ok(&["create", task, "--goal", "Ship it"]);
        sandbox.ok(&[
            "update",
            task,
            "--add",
            "Write it",
            "--add",
            "Test it",
            "--decision",
            decision,
        ]);
    }
    sandbox
}

/// One session of a client. Each method returns the text that would reach the model.
struct Chat<'a> {
    sandbox: &'a Sandbox,
    client: Client,
    id: &'a str,
}

impl Chat<'_> {
    fn send_through(&self, words: &[&str], mut payload: Value) -> String {
        payload["session_id"] = self.id.into();
        payload["cwd"] = json!(self.sandbox.dir);
        payload["transcript_path"] = json!(self.sandbox.dir.join(self.transcript()));
        let mut command = self.sandbox.command(&["hook"]);
        command.args(words);
        if let Client::Copilot = self.client {
            command.env("COPILOT_PROJECT_DIR", &self.sandbox.dir);
        }
        let printed = feed(command, payload.to_string()).ok();
        if printed.is_empty() {
            return printed;
        }
        let answer: Value = serde_json::from_str(&printed).unwrap();
        let text = match self.client {
            Client::OpenCode => &answer["text"],
            _ if answer["decision"] == "block" => &answer["reason"],
            Client::Copilot => &answer["additionalContext"],
            Client::Codex | Client::Gemini => &answer["hookSpecificOutput"]["additionalContext"],
        };
        text.as_str().unwrap_or_else(|| panic!("{printed}")).to_owned()
    }

    fn send(&self, payload: Value) -> String {
        let key = format!("{:?}", self.client).to_lowercase();
        self.send_through(&["--agent", &key], payload)
    }

    fn transcript(&self) -> String {
        format!("../{}.jsonl", self.id)
    }

    fn start(&self) -> String {
        self.send(match self.client {
            Client::OpenCode => json!({"event": "start", "cause": "new"}),
            Client::Copilot => json!({"hook_event_name": "SessionStart", "source": "new"}),
            Client::Codex | Client::Gemini => json!({"hook_event_name": "SessionStart", "source": "startup"}),
        })
    }

    fn prompt(&self, text: &str) -> String {
        self.send(match self.client {
            Client::OpenCode => json!({"event": "prompt", "text": text}),
            Client::Gemini => json!({"hook_event_name": "BeforeAgent", "prompt": text}),
            Client::Codex | Client::Copilot => json!({"hook_event_name": "UserPromptSubmit", "prompt": text}),
        })
    }

    fn create_file(&self, path: &str) -> String {
        self.sandbox.write(path, "");
        let tool = |event, name, input| json!({"hook_event_name": event, "tool_name": name, "tool_input": input});
        let patch = format!("*** Begin Patch\n*** Add File: {path}\n+\n*** End Patch\n");
        self.send(match self.client {
            Client::Codex => tool("PostToolUse", "apply_patch", json!({"command": patch})),
            Client::Gemini => tool("AfterTool", "write_file", json!({"file_path": path})),
            Client::OpenCode => json!({"event": "tool_used", "tool": "write", "args": {"filePath": path}}),
            Client::Copilot => tool("PostToolUse", "Write", json!({"path": path})),
        })
    }

    fn stop(&self) -> String {
        self.send(match self.client {
            Client::OpenCode => json!({"event": "turn_end"}),
            Client::Gemini => json!({"hook_event_name": "AfterAgent"}),
            Client::Codex | Client::Copilot => json!({"hook_event_name": "Stop"}),
        })
    }

    /// A compaction, and the first event after it.
    fn compact(&self) -> String {
        match self.client {
            Client::Codex => self.send(json!({"hook_event_name": "SessionStart", "source": "compact"})),
            Client::OpenCode => self.send(json!({"event": "start", "cause": "compacted"})),
            Client::Gemini => {
                let row = json!({"type": "gemini", "content": "Got it. Thanks for the additional context!"});
                self.sandbox.write(&self.transcript(), format!("{row}\n"));
                self.send(json!({"hook_event_name": "AfterTool", "tool_name": "read_file"}))
            }
            Client::Copilot => {
                self.send(json!({"hook_event_name": "PreCompact"}));
                self.send(json!({"hook_event_name": "PostToolUse", "tool_name": "Bash"}))
            }
        }
    }

    /// devdocs, run from the agent's shell.
    fn devdocs(&self, args: &[&str]) -> Ran {
        let (variable, value) = match self.client {
            Client::Codex => ("CODEX_SESSION_ID", self.id),
            Client::Gemini => ("GEMINI_CLI", "1"),
            Client::OpenCode => ("DEVDOCS_OPENCODE_SESSION", self.id),
            Client::Copilot => ("COPILOT_AGENT_SESSION_ID", self.id),
        };
        let report = |event| {
            if let Client::Gemini = self.client {
                let input = json!({"command": format!("devdocs {}", args.join(" "))});
                self.send(json!({"hook_event_name": event, "tool_name": "run_shell_command", "tool_input": input}));
            }
        };
        report("BeforeTool");
        let ran = run(self.sandbox.command(args).env(variable, value));
        report("AfterTool");
        ran
    }
}

#[test]
fn each_agent_gets_the_hint_and_keeps_its_task_through_a_compaction() {
    for client in CLIENTS {
        let sandbox = &two_tasks();
        let chat = Chat {
            sandbox,
            client,
            id: "one",
        };
        let opening = chat.start() + &chat.prompt(RULE);
        assert_eq!(opening.matches("Live tasks:").count(), 1, "{client:?}: {opening}");
        assert_lacks(&opening, &[DECISION]);

        chat.devdocs(&["update", "export", "--done", "1.1"]).ok();
        chat.create_file("src/rows.rs");
        let brief = chat.compact();
        assert_has(&brief, &[DECISION, RULE, "saved: src/rows.rs"]);
        assert_lacks(&brief, &["SEARCH-DECISION", "No task was named"]);
        assert_lacks(&chat.prompt("And now the totals"), &[DECISION]);
    }
}

#[test]
fn work_with_no_task_reaches_the_first_message_in_each_other_agent() {
    for (first, second) in CLIENTS.into_iter().zip(CLIENTS.into_iter().cycle().skip(1)) {
        let sandbox = &crate::journal::keeping::set_up();
        let chat = |client, id| Chat { sandbox, client, id };
        let earlier = chat(first, "one");
        earlier.start();
        earlier.prompt(RULE);
        for number in 0..20 {
            earlier.prompt(&format!("{number}: {}", "金额不要四舍五入".repeat(40)));
        }
        earlier.create_file("src/totals.rs");

        let later = chat(second, "two");
        let told = later.start() + &later.prompt("Add a test to totals.rs");
        assert_eq!(told.matches(RULE).count(), 1, "{first:?} to {second:?}: {told}");
        assert_has(&told, &["src/totals.rs"]);
        assert!(!matches!(second, Client::Codex) || told.len() <= CODEX_BYTES);
        assert_eq!(later.prompt("And one more"), "");
    }
}

#[test]
fn a_task_goes_on_in_each_other_agent_with_continue() {
    for (first, second) in CLIENTS.into_iter().zip(CLIENTS.into_iter().cycle().skip(1)) {
        let sandbox = &two_tasks();
        let earlier = Chat {
            sandbox,
            client: first,
            id: "one",
        };
        earlier.start();
        earlier.prompt(RULE);
        earlier.devdocs(&["update", "export", "--done", "1.1"]).ok();
        earlier.stop();

        let later = Chat {
            sandbox,
            client: second,
            id: "two",
        };
        let told = later.start() + &later.prompt("continue");
        assert_eq!(told.matches(DECISION).count(), 1, "{first:?} to {second:?}: {told}");
        assert_has(&told, &[RULE]);
    }
}

#[cfg(unix)]
#[test]
fn each_agent_gets_reminders_and_is_held_by_a_failed_verify() {
    for client in CLIENTS {
        let sandbox = &two_tasks();
        let config =
            "reminders:\n- {prompt: [deploy], say: RELEASE-RULES}\nverify:\n- {run: 'echo BROKEN-$((1+1)); false'}\n";
        sandbox.write(".devdocs/config.yaml", config);
        crate::support::at_terminal(&mut sandbox.command(&["init", "--allow-commands"]), "y\n").ok();
        let chat = Chat {
            sandbox,
            client,
            id: "one",
        };
        chat.start();
        assert_has(&chat.prompt("Now deploy it"), &["RELEASE-RULES"]);
        assert_eq!(chat.stop(), "", "{client:?}");
        chat.create_file("src/rows.rs");
        assert_has(&chat.stop(), &["BROKEN-2"]);
    }
}

#[test]
fn no_agent_undoes_the_change_of_another_unasked() {
    for (first, second) in CLIENTS.into_iter().zip(CLIENTS.into_iter().cycle().skip(1)) {
        let sandbox = &two_tasks();
        let author = Chat {
            sandbox,
            client: first,
            id: "one",
        };
        let other = Chat {
            sandbox,
            client: second,
            id: "two",
        };
        author.devdocs(&["update", "export", "--state", "SAVED-STATE"]).ok();
        other.devdocs(&["undo", "export"]).refused();
        assert_has(&sandbox.role("export", "context"), &["SAVED-STATE"]);
        author.devdocs(&["undo", "export"]).ok();
        assert_lacks(&sandbox.role("export", "context"), &["SAVED-STATE"]);
    }
}

#[test]
fn a_brief_for_codex_is_fitted_in_bytes_and_keeps_its_end() {
    let sandbox = &two_tasks();
    let decisions: String = (0..120)
        .map(|number| format!("- 決定{number}: {}\n", "金額は丸めずに整数で保存する".repeat(4)))
        .collect();
    feed(
        sandbox.command(&["update", "export", "--from", "-"]),
        format!("## Decisions\n{decisions}"),
    )
    .ok();
    assert!(sandbox.ok(&["continue", "export"]).len() > CODEX_BYTES);

    let chat = Chat {
        sandbox,
        client: Client::Codex,
        id: "one",
    };
    chat.devdocs(&["continue", "export"]).ok();
    let brief = chat.compact();
    assert!(
        (CODEX_BYTES / 2..=CODEX_BYTES).contains(&brief.len()),
        "{} bytes",
        brief.len()
    );
    assert_has(brief.lines().last().unwrap(), &["devdocs update export"]);
}

#[test]
fn a_brief_for_copilot_is_shortened_only_when_it_comes_with_a_tools_result() {
    let sandbox = &two_tasks();
    sandbox.write(".devdocs/config.yaml", "budget: 20000");
    let decisions: Vec<String> = (0..200)
        .map(|number| format!("- Column {number} is written as text, since a spreadsheet would drop its zeros"))
        .collect();
    sandbox.write("note.md", format!("## Decisions\n{}\n", decisions.join("\n")));
    sandbox.ok(&["update", "export", "--from", "note.md"]);
    let chat = Chat {
        sandbox,
        client: Client::Copilot,
        id: "s",
    };
    chat.devdocs(&["continue", "export"]).ok();
    let with_tool = chat.compact();
    assert!((5_000..=10_240).contains(&with_tool.len()), "{with_tool}");
    chat.send(json!({"hook_event_name": "PreCompact"}));
    assert!(chat.prompt("Go on with the rows").len() > 10_240);
}

#[test]
fn copilot_is_answered_once_through_the_hooks_of_claude_code_and_its_own() {
    let sandbox = &two_tasks();
    let chat = Chat {
        sandbox,
        client: Client::Copilot,
        id: "one",
    };
    let through_both = |payload: Value| [chat.send_through(&[], payload.clone()), chat.send(payload)];
    let [first, second] = through_both(json!({"hook_event_name": "SessionStart", "source": "new"}));
    assert_has(&first, &["Live tasks:"]);
    assert_eq!(second, "");

    chat.devdocs(&["continue", "export"]).ok();
    through_both(json!({"hook_event_name": "PreCompact"}));
    let told = through_both(json!({"hook_event_name": "PostToolUse", "tool_name": "Bash"})).concat();
    assert_eq!(told.matches(DECISION).count(), 1, "{told}");
}

#[test]
fn an_event_that_really_happens_again_is_answered_again() {
    let sandbox = &two_tasks();
    let chat = Chat {
        sandbox,
        client: Client::Codex,
        id: "one",
    };
    chat.devdocs(&["continue", "export"]).ok();
    assert_has(&chat.compact(), &[DECISION]);
    assert_has(&chat.compact(), &[DECISION]);
}
