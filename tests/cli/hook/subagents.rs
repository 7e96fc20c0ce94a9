//! What a subagent is told, and what is kept from it. `client/subagents.rs` runs the clients.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has, assert_lacks, feed};

const PIN: &str = "No pickle, ever";
/// Only the brief has this.
const ITEM: &str = "Write the store";
const LOG: &str = "../chat.jsonl";

fn project() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.ok(&["create", "cache", "--goal", "Keep results on disk"]);
    sandbox.ok(&["update", "--add", ITEM, "--pin", PIN]);
    sandbox
}

/// `words` start with the agent's key.
fn send(sandbox: &Sandbox, words: &str, mut payload: Value) -> String {
    payload["session_id"] = json!("parent");
    payload["cwd"] = json!(sandbox.dir);
    payload["transcript_path"] = json!(sandbox.dir.join(LOG));
    let mut command = sandbox.command(&["hook", "--agent"]);
    command.args(words.split(' '));
    feed(command, payload.to_string()).ok()
}

fn of_child(event: &str) -> Value {
    json!({"hook_event_name": event, "agent_id": "child", "agent_type": "explore", "source": "compact"})
}

#[test]
fn a_subagent_gets_the_rules_at_its_start_through_one_hook() {
    for (agent, start) in [
        ("claude", of_child("SubagentStart")),
        ("codex", of_child("SubagentStart")),
        (
            "copilot",
            json!({"sessionId": "parent", "agentName": "explore", "agentId": "child"}),
        ),
        (
            "opencode",
            json!({"event": "start", "cause": "new", "in_subagent": true, "subagent_id": "child"}),
        ),
    ] {
        let sandbox = &project();
        let told = send(sandbox, agent, start.clone());
        assert_has(&told, &["Goal: Keep results on disk", PIN]);
        assert_lacks(&told, &[ITEM, "devdocs update", "SessionStart"]);
        assert_eq!(send(sandbox, &format!("{agent} --user"), start), "", "{agent}");
    }
}

#[test]
fn a_subagent_gets_the_rules_once_after_its_own_compaction() {
    for (agent, next) in [
        ("claude", "SessionStart"),
        ("codex", "PostToolUse"),
        ("copilot", "PostToolUse"),
    ] {
        let sandbox = &project();
        assert_eq!(send(sandbox, agent, of_child("PreCompact")), "");
        let of_sibling = json!({"hook_event_name": "PostToolUse", "agent_id": "sibling"});
        assert_eq!(send(sandbox, agent, of_sibling), "");
        let told = send(sandbox, agent, of_child(next));
        assert_has(&told, &[PIN]);
        assert_lacks(&told, &[ITEM]);
        assert_eq!(send(sandbox, agent, of_child("PostToolUse")), "");
    }
}

#[test]
fn a_subagent_gets_nothing_while_the_task_is_unclear() {
    let sandbox = &project();
    sandbox.ok(&["create", "search", "--goal", "Find things"]);
    sandbox.ok(&["update", "search", "--add", "Index", "--pin", "No regex"]);
    assert_eq!(send(sandbox, "claude", of_child("SubagentStart")), "");
}

fn gemini_tool(sandbox: &Sandbox, event: &str, tool: &str) -> String {
    let input = json!({"agent_name": "generalist", "prompt": "List the callers."});
    send(
        sandbox,
        "gemini",
        json!({"hook_event_name": event, "tool_name": tool, "tool_input": input}),
    )
}

fn log(sandbox: &Sandbox, row: &Value) {
    let earlier = std::fs::read_to_string(sandbox.dir.join(LOG)).unwrap_or_default();
    sandbox.write(LOG, format!("{earlier}{row}\n"));
}

/// A session of Gemini CLI that is owed its brief, and has sent a subagent.
fn gemini_with_subagent() -> Sandbox {
    let sandbox = project();
    send(
        &sandbox,
        "gemini",
        json!({"hook_event_name": "BeforeAgent", "prompt": "continue"}),
    );
    log(
        &sandbox,
        &json!({"type": "gemini", "toolCalls": [{"name": "invoke_agent", "status": "success"}]}),
    );
    log(
        &sandbox,
        &json!({"type": "gemini", "content": "Got it. Thanks for the additional context!"}),
    );
    let answer: Value = serde_json::from_str(&gemini_tool(&sandbox, "BeforeTool", "invoke_agent")).unwrap();
    let input = &answer["hookSpecificOutput"]["tool_input"];
    assert_eq!(input["agent_name"], "generalist");
    assert_has(input["prompt"].as_str().unwrap(), &["List the callers.\n\n", PIN]);
    log(
        &sandbox,
        &json!({"type": "gemini", "toolCalls": [{"name": "invoke_agent", "status": "scheduled"}]}),
    );
    assert_eq!(gemini_tool(&sandbox, "AfterTool", "read_file"), "");
    sandbox
}

#[test]
fn geminis_brief_waits_for_the_parent_while_any_subagent_works() {
    let sandbox = &gemini_with_subagent();
    gemini_tool(sandbox, "BeforeTool", "invoke_agent");
    assert_has(&gemini_tool(sandbox, "AfterTool", "invoke_agent"), &[ITEM]);

    log(
        sandbox,
        &json!({"type": "gemini", "content": "Got it. Thanks for the additional context!"}),
    );
    assert_eq!(gemini_tool(sandbox, "AfterTool", "read_file"), "");
    assert_has(&gemini_tool(sandbox, "AfterTool", "invoke_agent"), &[ITEM]);
}

#[test]
fn a_call_that_reports_no_end_does_not_keep_gemini_in_the_subagent() {
    let refused = &gemini_with_subagent();
    log(
        refused,
        &json!({"type": "gemini", "toolCalls": [{"name": "invoke_agent", "status": "error"}]}),
    );
    assert_has(&gemini_tool(refused, "AfterTool", "read_file"), &[ITEM]);

    let cancelled = &gemini_with_subagent();
    let prompt = json!({"hook_event_name": "BeforeAgent", "prompt": "Do it yourself"});
    assert_has(&send(cancelled, "gemini", prompt), &[ITEM]);
    log(
        cancelled,
        &json!({"type": "gemini", "content": "Got it. Thanks for the additional context!"}),
    );
    assert_has(&gemini_tool(cancelled, "AfterTool", "read_file"), &[ITEM]);
}

#[test]
fn an_install_that_misses_subagents_is_out_of_date_until_init_runs() {
    for (agent, file) in [
        ("claude", ".claude/settings.json"),
        ("codex", ".codex/hooks.json"),
        ("copilot", ".github/hooks/devdocs.json"),
        ("gemini", ".gemini/settings.json"),
    ] {
        let sandbox = &project();
        sandbox.ok(&["init", "--agent", agent]);
        let read = || -> Value { serde_json::from_slice(&std::fs::read(sandbox.dir.join(file)).unwrap()).unwrap() };
        let is_outdated = || sandbox.ok(&["doctor"]).contains("out of date");
        let current = read();
        assert!(!is_outdated(), "{agent}");

        let mut older: Value = serde_json::from_str(&current.to_string().replace("|invoke_agent", "")).unwrap();
        let events = older["hooks"].as_object_mut().unwrap();
        events.retain(|name, _| !name.eq_ignore_ascii_case("SubagentStart"));
        sandbox.write(file, older.to_string());
        assert!(is_outdated(), "{agent}");
        sandbox.ok(&["init", "--agent", agent]);
        assert_eq!(read(), current);
    }
}
