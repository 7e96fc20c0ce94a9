//! What each agent's events bring to a journal, fed what the clients send. `client/` runs the clients.

use serde_json::{Value, json};

use super::keeping::{set_up, stored};
use crate::support::{Sandbox, assert_has, assert_lacks, feed};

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

fn log(sandbox: &Sandbox, rows: &[Value]) {
    sandbox.write(
        TRANSCRIPT,
        rows.iter().map(|row| format!("{row}\n")).collect::<String>(),
    );
}

/// A command with no exit code has not run to its end.
fn shell(sandbox: &Sandbox, agent: &str, command: &str, exit_code: Option<i64>, output: &str) {
    let input = json!({"command": command});
    let mut payload = json!({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": input});
    match agent {
        "codex" => {
            let row =
                |id, code| json!({"payload": {"item": {"type": "CommandExecution", "id": id, "exit_code": code}}});
            log(sandbox, &[row("exec-1", exit_code), row("exec-12", Some(9))]);
            payload["tool_use_id"] = json!("exec-1");
            payload["tool_response"] = json!(output);
        }
        "gemini" => {
            let report = match exit_code {
                Some(0) => format!("Output: {output}\nProcess Group PGID: 7"),
                Some(code) => format!("Output: {output}\nExit Code: {code}\nProcess Group PGID: 7"),
                None => "Command moved to background (PID: 7).".to_owned(),
            };
            payload["hook_event_name"] = json!("AfterTool");
            payload["tool_name"] = json!("run_shell_command");
            payload["tool_response"] =
                json!({"llmContent": format!("<untrusted_context>\n{report}\n</untrusted_context>")});
        }
        "copilot" => {
            let status = exit_code.map_or("is still running".into(), |code| {
                format!("completed with exit code {code}")
            });
            payload["tool_result"] = json!({"text_result_for_llm": format!("{output}\n<shellId: 0 {status}>")});
        }
        _ => {
            payload =
                json!({"event": "tool_used", "tool": "bash", "args": input, "exit_code": exit_code, "text": output})
        }
    }
    send(sandbox, agent, payload);
}

#[test]
fn each_agent_reports_a_failed_command_the_one_that_worked_a_commit_and_its_end() {
    for agent in ["codex", "gemini", "opencode", "copilot"] {
        let sandbox = &set_up();
        prompt(sandbox, agent, "Test the oven");
        shell(
            sandbox,
            agent,
            "cat log",
            Some(0),
            "Exit Code: 4\n<a with exit code 4>\nThe end",
        );
        shell(sandbox, agent, "npm test oven", Some(3), "no <script>");
        shell(sandbox, agent, "yarn test oven", None, "");
        shell(sandbox, agent, "pnpm test oven", Some(0), "passed");
        sandbox.git(&["commit", "-q", "--allow-empty", "-m", "Heat the oven"]);
        shell(sandbox, agent, "./ship.sh", Some(0), "shipped");
        send(sandbox, agent, json!({"hook_event_name": "SessionEnd", "event": "end"}));
        let expected = [
            json!({"text": "npm test oven", "error": "Exit code 3\nno <script>"}),
            json!({"text": "pnpm test oven", "error": null}),
        ];
        assert_eq!(deeds(sandbox, "command"), expected, "{agent}");
        assert_has(&stored(sandbox), &["Heat the oven", r#""deed":"ended""#]);
    }
}

#[test]
fn geminis_reply_is_the_last_of_the_turn() {
    let sandbox = &set_up();
    log(sandbox, &[json!({"type": "gemini", "content": "It is even."})]);
    for whole_turn in ["Let me look.\nIt is even.", "[no response text]", "Not in the log."] {
        send(
            sandbox,
            "gemini",
            json!({"hook_event_name": "AfterAgent", "prompt_response": whole_turn}),
        );
    }
    assert_eq!(texts(sandbox, "reply"), ["It is even.", "Not in the log."]);
}

#[test]
fn copilots_reply_is_neither_a_remark_nor_that_of_an_earlier_turn() {
    let sandbox = &set_up();
    let rows = [
        json!({"type": "assistant.message", "data": {"content": "It is even.", "toolRequests": []}}),
        json!({"type": "user.message", "data": {"content": "And the grill?"}}),
        json!({"type": "assistant.message", "data": {"content": "Let me look.", "toolRequests": [{"name": "bash"}]}}),
    ];
    for written in 1..=rows.len() {
        log(sandbox, &rows[..written]);
        send(sandbox, "copilot", json!({"hook_event_name": "Stop"}));
    }
    assert_eq!(texts(sandbox, "reply"), ["It is even."]);
}

#[test]
fn the_edits_of_copilots_subagent_go_to_the_session_that_sent_it() {
    let sandbox = &set_up();
    let edit = json!({
        "hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"path": "oven.rs"},
        "agent_id": "first", "parent_agent_id": "the-parent",
    });
    send(sandbox, "copilot", edit);
    assert_has(&stored(sandbox), &[r#""session":"the-parent""#, "oven.rs"]);
}

fn log_summary(sandbox: &Sandbox, agent: &str) {
    let summary = "<state_snapshot><task_state>Mend the probe</task_state></state_snapshot>";
    let rows = match agent {
        "gemini" => vec![
            json!({"type": "user", "content": [{"text": summary}]}),
            json!({"type": "gemini", "content": [{"text": "Got it. Thanks for the additional context!"}]}),
            json!({"type": "user", "content": [{"text": "What is a <state_snapshot>?"}]}),
        ],
        _ => vec![json!({"type": "session.compaction_complete", "data": {"summaryContent": summary}})],
    };
    log(sandbox, &rows);
}

#[test]
fn a_summary_that_only_the_transcript_has_is_kept_once() {
    for agent in ["gemini", "copilot"] {
        let sandbox = &set_up();
        log_summary(sandbox, agent);
        prompt(sandbox, agent, "Heat it");
        prompt(sandbox, agent, "Cool it");
        assert_eq!(texts(sandbox, "summary"), ["Current work: Mend the probe"], "{agent}");
    }
}

#[test]
fn a_summary_from_a_time_without_autosave_is_never_kept() {
    let sandbox = &set_up();
    sandbox.write(".devdocs/config.yaml", "hooks: {autosave: false}\n");
    prompt(sandbox, "copilot", "Heat it");
    log_summary(sandbox, "copilot");
    sandbox.write(".devdocs/config.yaml", "hooks: {autosave: true}\n");
    prompt(sandbox, "copilot", "Cool it");
    assert_has(&stored(sandbox), &["Cool it"]);
    assert_lacks(&stored(sandbox), &["Mend the probe"]);
}

#[test]
fn a_reply_that_comes_through_two_hooks_is_kept_once() {
    let sandbox = &set_up();
    let stop = json!({
        "hook_event_name": "Stop", "session_id": "first", "cwd": sandbox.dir, "last_assistant_message": "It is even.",
    });
    for origin in ["--claude", "--plugin"] {
        feed(sandbox.command(&["hook", origin]), stop.to_string()).ok();
    }
    assert_eq!(texts(sandbox, "reply"), ["It is even."]);
}
