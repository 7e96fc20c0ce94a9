//! The hook under Cursor, fed payloads in the shapes that its SDK sends.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has, assert_lacks, feed, run};

const OWN_HOOK: &[&str] = &["hook", "--agent", "cursor"];
const CLAUDE_HOOK: &[&str] = &["hook", "--claude"];
const HOOK_FILE: &str = ".cursor/hooks.json";
const DEAD_END: &str = "Caching in `src/heat.rs` gave stale readings";

fn kiln() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.ok(&["init", "--agent", "cursor"]);
    sandbox.write("src/heat.rs", "");
    sandbox.ok(&["create", "kiln", "--goal", "Fire evenly"]);
    sandbox.ok(&["update", "kiln", "--add", "Fit the probe", "--avoid", DEAD_END]);
    sandbox
}

fn payload(sandbox: &Sandbox, event: &str, fields: Value) -> String {
    let mut payload = json!({
        "hook_event_name": event, "conversation_id": "chat", "session_id": "chat", "generation_id": "turn",
        "cursor_version": "3.7.21", "workspace_roots": [sandbox.dir], "user_email": "potter@example.com",
        "transcript_path": null,
    });
    for (key, value) in fields.as_object().unwrap() {
        payload[key] = value.clone();
    }
    payload.to_string()
}

/// The user's own hooks do not run in the project's folder.
fn answer_through(sandbox: &Sandbox, hook: &[&str], payload: &str) -> Value {
    let mut command = sandbox.command(hook);
    command.current_dir(&sandbox.home);
    let printed = feed(command, payload).ok();
    if printed.is_empty() {
        return Value::Null;
    }
    serde_json::from_str(&printed).unwrap()
}

fn answer(sandbox: &Sandbox, event: &str, fields: Value) -> Value {
    answer_through(sandbox, OWN_HOOK, &payload(sandbox, event, fields))
}

fn context(sandbox: &Sandbox, event: &str, fields: Value) -> String {
    let answer = answer(sandbox, event, fields);
    answer["additional_context"].as_str().unwrap_or_default().to_owned()
}

fn edit(sandbox: &Sandbox) -> Value {
    json!({"tool_name": "Write", "tool_input": {"file_path": sandbox.dir.join("src/heat.rs")}, "tool_use_id": "w"})
}

/// Every file that devdocs has stored, in the home folder or in the project.
fn stored(sandbox: &Sandbox) -> String {
    let files = walkdir::WalkDir::new(&sandbox.home).into_iter().flatten();
    let texts = files.filter_map(|file| std::fs::read_to_string(file.path()).ok());
    texts.map(|text| text + "\n").collect()
}

/// The deeds of one kind in every journal.
pub fn deeds(sandbox: &Sandbox, kind: &str) -> Vec<Value> {
    let stored = stored(sandbox);
    let rows = stored
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    rows.filter_map(|row| row["deed"].get(kind).cloned()).collect()
}

#[test]
fn a_chat_is_kept_without_the_users_address_and_recapped_in_the_next() {
    let sandbox = &kiln();
    assert_has(&context(sandbox, "sessionStart", json!({})), &["kiln"]);
    context(sandbox, "beforeSubmitPrompt", json!({"prompt": "Mend the glaze timer"}));
    assert_has(&context(sandbox, "postToolUse", edit(sandbox)), &["stale readings"]);
    let reply = json!({"text": "The glaze timer now counts in seconds."});
    assert_eq!(answer(sandbox, "afterAgentResponse", reply), Value::Null);
    assert_eq!(answer(sandbox, "stop", json!({"status": "completed"})), Value::Null);
    answer(sandbox, "sessionEnd", json!({"reason": "user_close"}));

    let next = json!({"conversation_id": "next", "prompt": "More on the glaze timer"});
    let recap = context(sandbox, "beforeSubmitPrompt", next);
    assert_has(&recap, &["Cursor", "Mend the glaze timer", "counts in seconds"]);
    assert_eq!(deeds(sandbox, "edit"), [json!({"file": "src/heat.rs"})]);
    assert_lacks(&stored(sandbox), &["potter@"]);
}

#[test]
fn only_a_command_that_ran_to_its_end_fails_or_mends_a_failure() {
    let sandbox = &kiln();
    for (event, mut fields) in [
        ("postToolUseFailure", json!({"failure_type": "permission_denied"})),
        (
            "postToolUseFailure",
            json!({"failure_type": "error", "is_interrupt": true}),
        ),
        (
            "postToolUseFailure",
            json!({"failure_type": "error", "error_message": "no probe"}),
        ),
        ("postToolUse", json!({"tool_output": r#"{"shell_id":7}"#})),
    ] {
        fields["tool_name"] = json!("Shell");
        fields["tool_input"] = json!({"command": "make fire"});
        fields["cwd"] = json!("");
        answer(sandbox, event, fields);
    }
    let commands = deeds(sandbox, "command");
    assert_eq!(commands, [json!({"text": "make fire", "error": "no probe"})]);

    let output = r#"{"output":"","exitCode":0}"#;
    let passed = json!({"tool_name": "Shell", "tool_input": {"command": "make fire"}, "tool_output": output});
    answer(sandbox, "postToolUse", passed);
    assert_eq!(deeds(sandbox, "command").len(), 2);
}

#[test]
fn the_brief_of_the_chats_own_task_follows_a_compaction_once_and_fits() {
    let sandbox = &kiln();
    sandbox.ok(&["create", "wheel", "--goal", "Spin true"]);
    sandbox.write(".devdocs/config.yaml", "budget: 20000\n");
    let notes: String = (0..300)
        .map(|n| format!("- Shelf {n} takes the 🏺🏺🏺🏺 pots of batch {n}\n"))
        .collect();
    sandbox.write(
        "dev/active/kiln/kiln-context.md",
        format!("## Key Decisions\n\n{notes}"),
    );
    run(sandbox
        .command(&["continue", "kiln"])
        .env("CURSOR_CONVERSATION_ID", "chat"))
    .ok();

    assert_eq!(answer(sandbox, "preCompact", json!({"trigger": "auto"})), Value::Null);
    let read = json!({"tool_name": "Read"});
    let brief = context(sandbox, "postToolUse", read.clone());
    assert_has(&brief, &["Fit the probe", "devdocs update kiln"]);
    assert!((5_000..=10_000).contains(&brief.encode_utf16().count()), "{brief}");
    assert_eq!(context(sandbox, "postToolUse", read), "");
}

#[test]
fn a_subagent_gets_the_rules_and_only_its_edits_count_for_the_chat() {
    let sandbox = &kiln();
    let start = json!({"subagent_id": "scout", "parent_conversation_id": "chat"});
    let rules = context(sandbox, "subagentStart", start);
    assert_has(&rules, &["stale readings"]);
    assert_lacks(&rules, &["Fit the probe"]);

    for (event, mut fields) in [
        ("postToolUse", edit(sandbox)),
        (
            "afterAgentResponse",
            json!({"text": "The scout has looked at the heat."}),
        ),
    ] {
        fields["conversation_id"] = json!("scout");
        fields["transcript_path"] = json!("/agent-transcripts/chat/subagents/scout.jsonl");
        answer(sandbox, event, fields);
    }
    assert_eq!((deeds(sandbox, "edit").len(), deeds(sandbox, "reply").len()), (1, 0));
    let sessions = sandbox.json(&["sessions"]).to_string();
    assert_has(&sessions, &["chat"]);
    assert_lacks(&sessions, &["scout"]);
}

#[cfg(unix)]
#[test]
fn a_failed_verify_costs_one_turn_unless_the_user_stopped_it() {
    let sandbox = &kiln();
    sandbox.write(".devdocs/config.yaml", "verify:\n- {run: 'echo CRACKED; false'}\n");
    crate::support::at_terminal(&mut sandbox.command(&["init", "--allow-commands"]), "y\n").ok();
    answer(sandbox, "postToolUse", edit(sandbox));
    assert_eq!(answer(sandbox, "stop", json!({"status": "aborted"})), Value::Null);
    let held = answer(sandbox, "stop", json!({"status": "completed", "loop_count": 0}));
    assert_has(held["followup_message"].as_str().unwrap(), &["CRACKED"]);

    answer(
        sandbox,
        "beforeSubmitPrompt",
        json!({"prompt": held["followup_message"]}),
    );
    assert!(deeds(sandbox, "message").is_empty());
    let mut again = edit(sandbox);
    again["tool_use_id"] = json!("again");
    answer(sandbox, "postToolUse", again);
    let last = answer(sandbox, "stop", json!({"status": "completed", "loop_count": 1}));
    assert_eq!(last, Value::Null);
}

#[test]
fn one_command_in_two_settings_files_answers_once_also_at_the_same_time() {
    let sandbox = &kiln();
    for (event, fields) in [
        ("sessionStart", json!({})),
        ("beforeSubmitPrompt", json!({"prompt": "continue"})),
    ] {
        let payload = &payload(sandbox, event, fields);
        let answers = std::thread::scope(|scope| {
            [CLAUDE_HOOK, CLAUDE_HOOK, OWN_HOOK]
                .map(|hook| scope.spawn(move || answer_through(sandbox, hook, payload)))
                .map(|running| running.join().unwrap())
        });
        let texts = answers.iter().filter(|answer| answer["additional_context"].is_string());
        assert_eq!(texts.count(), 1, "{answers:?}");
    }
    assert_eq!(deeds(sandbox, "message").len(), 1);
}

#[test]
fn a_payload_may_be_appended_to_the_command_or_start_with_a_byte_order_mark() {
    let sandbox = &kiln();
    let marked = format!("\u{feff}{}\r\n", payload(sandbox, "sessionStart", json!({})));
    assert_has(&answer_through(sandbox, OWN_HOOK, &marked).to_string(), &["kiln"]);
    if cfg!(unix) {
        let settings: Value = serde_json::from_str(&sandbox.read(HOOK_FILE)).unwrap();
        let hook = settings["hooks"]["beforeSubmitPrompt"][0]["command"].as_str().unwrap();
        let prompt = payload(sandbox, "beforeSubmitPrompt", json!({"prompt": "continue"}));
        let script = format!("{hook} <<'END'\n{prompt}\nEND");
        assert_has(
            &run(sandbox.program("sh").args(["-c", &script])).ok(),
            &["Fit the probe"],
        );
    }
}

#[test]
fn the_users_hooks_stay_and_an_event_that_voids_the_file_is_named() {
    let sandbox = &Sandbox::with_git();
    let own = "{\n  // Ours\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": [{\"command\": \"./bell\"}]\n  }\n}\n";
    sandbox.write(HOOK_FILE, own);
    sandbox.ok(&["init", "--agent", "cursor"]);
    sandbox.needs_hook_shell();
    assert_lacks(&sandbox.ok(&["doctor"]), &["unknown event"]);

    let installed = sandbox.read(HOOK_FILE);
    let with_event = |name| installed.replace("\"stop\"", &format!("\"{name}\": [], \"stop\""));
    sandbox.write(HOOK_FILE, with_event("PreToolUse"));
    let ran = sandbox.run(&["doctor"]);
    assert_eq!(ran.code, 1);
    assert_has(&ran.out, &["rename it to \"preToolUse\""]);
    sandbox.write(HOOK_FILE, with_event("afterDreaming"));
    assert_has(&sandbox.ok(&["doctor"]), &["afterDreaming", "unknown event"]);

    sandbox.write(HOOK_FILE, installed);
    sandbox.ok(&["init", "--remove"]);
    assert_eq!(sandbox.read(HOOK_FILE), own);
}

#[test]
fn private_notes_reach_it_through_the_users_hooks() {
    let sandbox = &Sandbox::with_git();
    sandbox.ok(&["init", "--agent", "cursor", "--private"]);
    assert!(sandbox.home.join(HOOK_FILE).is_file() && sandbox.files().is_empty());
    assert_has(&context(sandbox, "sessionStart", json!({})), &["The notes are private"]);
    sandbox.ok(&["init", "--remove", "--user"]);
    assert!(!sandbox.home.join(HOOK_FILE).exists());
}
