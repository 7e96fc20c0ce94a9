//! Every agent's hooks in one project, and each client's events sent to all of them.
#![cfg(unix)]

use serde_json::{Value, json};

use super::cursor::deeds;
use crate::support::{Sandbox, assert_has, at_terminal, feed};

/// Each agent, its file of hooks, and where a command is in that. OpenCode's is in a script.
const HOOKS: [(&str, &str, &str); 6] = [
    ("claude", ".claude/settings.json", "/hooks/Stop/0/hooks/0/command"),
    ("codex", ".codex/hooks.json", "/hooks/Stop/0/hooks/0/command"),
    ("gemini", ".gemini/settings.json", "/hooks/AfterAgent/0/hooks/0/command"),
    ("opencode", "", ""),
    ("copilot", ".github/hooks/devdocs.json", "/hooks/Stop/0/bash"),
    ("cursor", ".cursor/hooks.json", "/hooks/stop/0/command"),
];

struct Client {
    /// The agents whose hooks it really runs. Whichever of them comes first must serve it.
    runs: &'static [&'static str],
    variable: Option<&'static str>,
    /// What all its payloads hold.
    common: Value,
    /// A start, the prompt "continue", an edit of `heat.rs` and a stop.
    events: [Value; 4],
    /// Where it reads context in an answer.
    context: &'static str,
    /// Where it reads a reason to go on.
    reason: &'static str,
}

/// Events as Claude Code names them.
fn usual_events(tool: &str, input: Value) -> [Value; 4] {
    [
        json!({"hook_event_name": "SessionStart", "source": "startup"}),
        json!({"hook_event_name": "UserPromptSubmit", "prompt": "continue"}),
        json!({"hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": input}),
        json!({"hook_event_name": "Stop"}),
    ]
}

fn usual_client(runs: &'static [&'static str], sandbox: &Sandbox, events: [Value; 4]) -> Client {
    Client {
        runs,
        variable: None,
        common: json!({"session_id": "one", "cwd": sandbox.dir}),
        events,
        context: "/hookSpecificOutput/additionalContext",
        reason: "/reason",
    }
}

fn installed_command(sandbox: &Sandbox, (key, file, pointer): (&str, &str, &str)) -> String {
    if file.is_empty() {
        return format!("devdocs hook --agent {key}");
    }
    let settings: Value = serde_json::from_str(&sandbox.read(file)).unwrap();
    settings.pointer(pointer).unwrap().as_str().unwrap().to_owned()
}

fn project_with_every_agent() -> Sandbox {
    let sandbox = Sandbox::with_git();
    let agents = HOOKS.iter().flat_map(|(key, ..)| ["--agent", key]);
    sandbox.ok(&["init"].into_iter().chain(agents).collect::<Vec<_>>());
    sandbox.ok(&["create", "kiln", "--goal", "Fire evenly"]);
    sandbox.write("heat.rs", "");
    sandbox.write(".devdocs/config.yaml", "verify:\n- {run: 'test -e sound'}\n");
    at_terminal(&mut sandbox.command(&["init", "--allow-commands"]), "y\n").ok();
    sandbox
}

/// What the client reads in the answers of all hooks to one event. The hook of the agent `first` goes first.
fn heard(sandbox: &Sandbox, client: &Client, first: &str, event: &Value, pointer: &str) -> Vec<String> {
    let mut payload = client.common.as_object().unwrap().clone();
    payload.extend(event.as_object().unwrap().clone());
    let mut hooks = HOOKS;
    hooks.sort_by_key(|(key, ..)| *key != first);
    let mut texts = Vec::new();
    for hook in hooks {
        let mut shell = sandbox.program("sh");
        shell.args(["-c", &installed_command(sandbox, hook)]);
        shell.envs(client.variable.map(|name| (name, &sandbox.dir)));
        let printed = feed(shell, json!(payload).to_string()).ok();
        if !printed.is_empty() {
            let answer: Value = serde_json::from_str(&printed).unwrap();
            let text = answer.pointer(pointer).and_then(Value::as_str);
            texts.push(
                text.unwrap_or_else(|| panic!("{} to {event}: {printed}", hook.0))
                    .to_owned(),
            );
        }
    }
    texts
}

fn assert_served_once(make: fn(&Sandbox) -> Client) {
    for first in make(&Sandbox::new()).runs {
        let sandbox = &project_with_every_agent();
        let client = &make(sandbox);
        let before = sandbox.files();
        let [start, prompt, edit, stop] = &client.events;
        let hear = |event, pointer| heard(sandbox, client, first, event, pointer);

        let opening = [hear(start, client.context), hear(prompt, client.context)];
        assert!(opening.iter().all(|texts| texts.len() <= 1), "{first}: {opening:?}");
        assert_has(&opening.concat().concat(), &["Fire evenly"]);
        assert_eq!(hear(edit, client.context), [""; 0], "{first}");
        // Only the project's failed check holds the turn, and only once.
        let reasons = hear(stop, client.reason);
        assert_eq!(reasons.len(), 1, "{first}");
        assert_has(&reasons[0], &["test -e sound"]);

        assert_eq!(deeds(sandbox, "message").len(), 1, "{first}");
        assert_eq!(deeds(sandbox, "edit"), [json!({"file": "heat.rs"})], "{first}");
        assert!(sandbox.files() == before, "{first}");
    }
}

#[test]
fn claude_code_is_served_once() {
    assert_served_once(|sandbox| {
        usual_client(
            &["claude"],
            sandbox,
            usual_events("Write", json!({"file_path": "heat.rs"})),
        )
    });
}

#[test]
fn codex_is_served_once() {
    assert_served_once(|sandbox| {
        let patch = json!({"command": "*** Begin Patch\n*** Add File: heat.rs\n+\n*** End Patch\n"});
        usual_client(&["codex"], sandbox, usual_events("apply_patch", patch))
    });
}

#[test]
fn gemini_is_served_once() {
    assert_served_once(|sandbox| {
        let events = [
            json!({"hook_event_name": "SessionStart", "source": "startup"}),
            json!({"hook_event_name": "BeforeAgent", "prompt": "continue"}),
            json!({"hook_event_name": "AfterTool", "tool_name": "write_file", "tool_input": {"file_path": "heat.rs"}}),
            json!({"hook_event_name": "AfterAgent"}),
        ];
        usual_client(&["gemini"], sandbox, events)
    });
}

#[test]
fn opencode_is_served_once() {
    assert_served_once(|sandbox| {
        let events = [
            json!({"event": "start", "cause": "new"}),
            json!({"event": "prompt", "text": "continue"}),
            json!({"event": "tool_used", "tool": "write", "args": {"filePath": "heat.rs"}}),
            json!({"event": "turn_end"}),
        ];
        Client {
            context: "/text",
            reason: "/text",
            ..usual_client(&["opencode"], sandbox, events)
        }
    });
}

#[test]
fn copilot_is_served_once() {
    assert_served_once(|sandbox| Client {
        variable: Some("COPILOT_PROJECT_DIR"),
        context: "/additionalContext",
        ..usual_client(
            &["copilot", "claude"],
            sandbox,
            usual_events("Write", json!({"path": "heat.rs"})),
        )
    });
}

#[test]
fn vs_code_is_served_once() {
    assert_served_once(|sandbox| {
        let input = json!({"replacements": [{"filePath": sandbox.dir.join("heat.rs")}]});
        let events = usual_events("multi_replace_string_in_file", input);
        let mut client = usual_client(&["copilot", "claude"], sandbox, events);
        client.common["transcript_path"] = json!(sandbox.home.join("GitHub.copilot-chat/transcripts/one.jsonl"));
        client.reason = "/hookSpecificOutput/reason";
        client
    });
}

#[test]
fn cursor_is_served_once() {
    assert_served_once(|sandbox| Client {
        runs: &["cursor", "claude"],
        variable: Some("CURSOR_PROJECT_DIR"),
        common: json!({"conversation_id": "one", "cursor_version": "3.7.21", "workspace_roots": [sandbox.dir]}),
        events: [
            json!({"hook_event_name": "sessionStart"}),
            json!({"hook_event_name": "beforeSubmitPrompt", "prompt": "continue"}),
            json!({"hook_event_name": "postToolUse", "tool_name": "Write", "tool_input": {"file_path": "heat.rs"}}),
            json!({"hook_event_name": "stop", "status": "completed", "loop_count": 0}),
        ],
        context: "/additional_context",
        reason: "/followup_message",
    });
}
