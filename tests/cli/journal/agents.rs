//! What each agent's events bring to a journal, fed what the clients send. `client/` runs the clients.

use serde_json::{Value, json};

use super::keeping::{set_up, stored};
use crate::support::{Sandbox, assert_has, feed};

const TRANSCRIPT: &str = "../transcript.jsonl";

fn send(sandbox: &Sandbox, agent: &str, mut payload: Value) -> String {
    payload["session_id"] = json!("first");
    payload["cwd"] = json!(sandbox.dir);
    payload["transcript_path"] = json!(sandbox.dir.join(TRANSCRIPT));
    feed(sandbox.command(&["hook", "--agent", agent]), payload.to_string()).ok()
}

fn prompt(sandbox: &Sandbox, agent: &str, text: &str) -> String {
    let payload = match agent {
        "opencode" => json!({"event": "prompt", "text": text}),
        "gemini" => json!({"hook_event_name": "BeforeAgent", "prompt": text}),
        _ => json!({"hook_event_name": "UserPromptSubmit", "prompt": text}),
    };
    send(sandbox, agent, payload)
}

/// The journal's deeds of one kind.
fn deeds(sandbox: &Sandbox, kind: &str) -> Vec<Value> {
    let journal = stored(sandbox);
    let rows = journal.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    rows.filter_map(|row| row["deed"].get(kind).cloned()).collect()
}

fn texts(sandbox: &Sandbox, kind: &str) -> Vec<Value> {
    deeds(sandbox, kind).iter().map(|deed| deed["text"].clone()).collect()
}

/// What each client makes of the user's `WORDS`.
const WRAPPED: [(&str, &str); 5] = [
    ("claude", "<ide_opened_file>oven.rs is open</ide_opened_file>\nWORDS"),
    (
        "codex",
        "# Context from my IDE setup:\n\n## Open tabs:\n- oven.rs\n\n## My request for Codex:\nWORDS\n",
    ),
    (
        "codex",
        "# Files mentioned by the user:\r\n\r\n## oven.rs: /oven.rs\r\n\r\n## My request:\r\nWORDS",
    ),
    (
        "gemini",
        "<hook_context>A hint</hook_context>\n\nWORDS\n--- Content from referenced files ---\nfn heat() {}",
    ),
    (
        "copilot",
        "<system_notification>A shell ended</system_notification>\nWORDS",
    ),
];

#[test]
fn only_the_users_words_are_kept_and_acted_on() {
    for (agent, wrapped) in WRAPPED {
        let sandbox = &set_up();
        sandbox.ok(&["create", "oven", "--goal", "Bake evenly"]);
        let told = prompt(sandbox, agent, &wrapped.replace("WORDS", "continue"));
        assert_has(&told, &["Bake evenly"]);
        let document = "Use this form:\n## My request:\nHeat it";
        for words in ["/review", ""] {
            prompt(sandbox, agent, &wrapped.replace("WORDS", words));
        }
        prompt(sandbox, agent, document);
        assert_eq!(texts(sandbox, "message"), ["continue", "/review", document], "{agent}");
    }
}

#[test]
fn a_clients_own_prompt_is_not_kept_and_sets_off_no_reminder() {
    for (agent, text) in [
        (
            "claude",
            "[SYSTEM NOTIFICATION - NOT USER INPUT]\nThe deploy has ended.",
        ),
        (
            "codex",
            "<subagent_notification>The deploy has ended.</subagent_notification>",
        ),
        ("gemini", "System: Potential loop detected. Details: deploy"),
        ("opencode", "devdocs hook feedback:\nThe deploy has failed."),
        (
            "copilot",
            "You have not yet marked the task as complete. Go on to deploy",
        ),
    ] {
        let sandbox = &set_up();
        sandbox.write(
            ".devdocs/config.yaml",
            "reminders: [{prompt: [deploy], say: RELEASE-RULES}]\n",
        );
        assert!(!prompt(sandbox, agent, text).contains("RELEASE-RULES"), "{agent}");
        assert_has(&prompt(sandbox, agent, "Now deploy"), &["RELEASE-RULES"]);
        assert_eq!(texts(sandbox, "message"), ["Now deploy"], "{agent}");
    }
}
