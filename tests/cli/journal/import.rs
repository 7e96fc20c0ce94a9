//! What `init` reads from the transcripts of earlier sessions.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::keeping::stored;
use crate::session::Session;
use crate::support::{Sandbox, assert_has, assert_lacks, feed, run};

const DAY: &str = "2026-03-08";

fn user(content: impl Into<Value>) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": content.into()}})
}

fn agent(block: Value) -> Value {
    json!({"type": "assistant", "message": {"role": "assistant", "content": [block]}})
}

fn reply(text: &str) -> Value {
    agent(json!({"type": "text", "text": text}))
}

fn tool(name: &str, input: Value, result: &str, is_error: bool) -> [Value; 2] {
    [
        agent(json!({"type": "tool_use", "id": "call_1", "name": name, "input": input})),
        user(json!([{"type": "tool_result", "tool_use_id": "call_1", "content": result, "is_error": is_error}])),
    ]
}

fn shell(command: &str, result: &str) -> [Value; 2] {
    tool("Bash", json!({"command": command}), result, result.starts_with("Exit"))
}

/// The rows are a second apart, from noon on `day`.
fn write_rows(sandbox: &Sandbox, path: &Path, day: &str, rows: impl IntoIterator<Item = Value>) {
    let mut text = String::new();
    for (second, mut row) in rows.into_iter().enumerate() {
        row["timestamp"] = json!(format!("{day}T12:00:{second:02}.000Z"));
        text += &format!("{row}\n");
    }
    sandbox.write(path.to_str().unwrap(), text);
}

fn claude_on(sandbox: &Sandbox, day: &str, folder: &Path, id: &str, rows: &[Value]) -> PathBuf {
    let name = folder
        .to_str()
        .unwrap()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let path = sandbox.home.join(format!(".claude/projects/{name}/{id}.jsonl"));
    let placed = rows.iter().cloned().map(|mut row| {
        row["cwd"] = json!(folder);
        row["gitBranch"] = json!("oven");
        row
    });
    write_rows(sandbox, &path, day, placed);
    path
}

fn claude(sandbox: &Sandbox, id: &str, rows: &[Value]) -> PathBuf {
    claude_on(sandbox, DAY, &sandbox.dir, id, rows)
}

fn exchange() -> [Value; 2] {
    [user("Never heat above 250"), reply("The limit is in place")]
}

/// The kind and the main text of each entry of the only journal.
fn entries(sandbox: &Sandbox) -> Vec<String> {
    let describe = |line: &str| {
        let deed = &serde_json::from_str::<Value>(line).unwrap()["deed"];
        let Some((kind, fields)) = deed.as_object().and_then(|deed| deed.iter().next()) else {
            return deed.as_str().unwrap().to_owned();
        };
        let text = ["text", "file", "subject"].iter().find_map(|key| fields[key].as_str());
        format!("{kind}: {}", text.unwrap())
    };
    stored(sandbox).lines().skip(1).map(describe).collect()
}

#[test]
fn a_claude_session_gives_the_entries_of_the_hooks_once() {
    let sandbox = &Sandbox::with_git();
    let edit = |file: &str, is_error| tool("Edit", json!({"file_path": sandbox.dir.join(file)}), "", is_error);
    let queue = |operation, text| json!({"type": "queue-operation", "operation": operation, "content": text});
    let mut summary =
        user("Summary:\n8. Current Work:\n   The timer\n\nIf you need specific details from before, read");
    summary["isCompactSummary"] = json!(true);
    let rows = [
        &[
            user("Heat it, TOKEN=tulips4Daisies9"),
            reply("Let me look"),
            json!({"type": "novel"}),
        ][..],
        &edit("src/oven.rs", false),
        &edit("src/refused.rs", true),
        &edit("../outside.md", false),
        &shell("ls src", "oven.rs"),
        &shell("npm test -- oven", "Exit code 1\nno script"),
        &shell("pnpm test -- oven", "ok"),
        &[
            queue("enqueue", "Use gas"),
            queue("popAll", "Use gas"),
            queue("enqueue", "Now the timer"),
        ],
        &shell("git commit -m x", "[oven 1a2b3c4] Heat the oven\n 1 file changed"),
        &[
            reply("It heats"),
            user("Now the timer"),
            reply("Half a tho"),
            user("[Request interrupted by user]"),
        ],
        &[
            json!({"type": "system", "subtype": "compact_boundary"}),
            summary,
            reply("It ticks"),
        ],
    ];
    claude(sandbox, "first", &rows.concat());
    sandbox.ok(&["init", "--dry-run"]);
    sandbox.ok(&["init", "--remove"]);
    assert_eq!(stored(sandbox), "");

    assert_has(&sandbox.ok(&["init"]), &["Read 1 recent session of Claude Code"]);
    let journal = stored(sandbox);
    assert_has(
        &journal,
        &["Heat it", "no script", r#""agent":"claude""#, r#""branch":"oven""#],
    );
    assert_lacks(&journal, &["tulips"]);
    let expected = [
        "edit: src/oven.rs",
        "command: npm test -- oven",
        "command: pnpm test -- oven",
        "commit: Heat the oven",
        "reply: It heats",
        "message: Now the timer",
        "compacted",
        "summary: Current work: The timer",
        "reply: It ticks",
    ];
    assert_eq!(entries(sandbox)[1..], expected);
    assert_lacks(&sandbox.ok(&["init"]), &["recent session"]);
    assert_eq!(stored(sandbox), journal);
}

#[test]
fn a_codex_session_is_read_with_its_plan_and_a_subagents_is_not() {
    let sandbox = &Sandbox::with_git();
    let item = |item: Value| json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}});
    let text = |kind, text| item(json!({"type": kind, "content": [{"text": text}]}));
    let codex_home = sandbox.home.join("elsewhere");
    for source in ["user", "subagent"] {
        let about = json!({"id": source, "cwd": sandbox.dir, "thread_source": source});
        let rows = [
            json!({"type": "session_meta", "payload": about}),
            text("UserMessage", "Plan the oven"),
            item(json!({"type": "Plan", "text": "# Oven\n\n- [ ] Wire the coil\n"})),
            text("UserMessage", "Implement the plan."),
            text("AgentMessage", "Let me look"),
            item(json!({"type": "FileChange", "status": "completed", "changes": {"src/coil.rs": {}}})),
            item(json!({"type": "CommandExecution", "command": ["bash", "-lc", "make coil"], "exit_code": 2})),
            text("AgentMessage", "The build fails"),
        ];
        let path = codex_home.join(format!("sessions/2026/03/08/rollout-{source}.jsonl"));
        write_rows(sandbox, &path, DAY, rows);
    }
    run(sandbox.command(&["init"]).env("CODEX_HOME", codex_home)).ok();
    let expected = [
        "message: Plan the oven",
        "edit: src/coil.rs",
        "command: make coil",
        "reply: The build fails",
    ];
    assert_eq!(entries(sandbox), expected);
    sandbox.ok(&["create", "oven", "--last-plan"]);
    assert_has(&sandbox.ok(&["continue", "oven"]), &["Wire the coil"]);
}

#[test]
fn the_latest_plan_serves_create() {
    let sandbox = &Sandbox::with_git();
    for (day, step) in [("2026-03-07", "Older step"), (DAY, "Wire the coil")] {
        let plan = json!({"plan": format!("# Oven\n\n- [ ] {step}\n")});
        claude_on(
            sandbox,
            day,
            &sandbox.dir,
            day,
            &tool("ExitPlanMode", plan, "Approved", false),
        );
    }
    sandbox.ok(&["init"]);
    sandbox.ok(&["create", "oven", "--last-plan"]);
    assert_has(&sandbox.ok(&["continue", "oven"]), &["Wire the coil"]);
}

#[test]
fn only_recent_main_sessions_of_this_project_are_read() {
    let sandbox = &Sandbox::with_git();
    sandbox.commit("2026-01-01", "Start");
    sandbox.git(&["worktree", "add", "-q", "../linked"]);
    sandbox.git(&["init", "-q", "nested"]);
    let beside = |name: &str| sandbox.dir.with_file_name(name);
    for (id, day, folder) in [
        ("IN-SUBFOLDER", DAY, sandbox.dir.join("src")),
        ("IN-WORKTREE", DAY, beside("linked")),
        ("NAMED-ALIKE", DAY, beside("my--app-")),
        ("NESTED-REPOSITORY", DAY, sandbox.dir.join("nested")),
        ("TOO-OLD", "2026-02-01", sandbox.dir.clone()),
    ] {
        claude_on(sandbox, day, &folder, id, &[user(id)]);
    }
    let mut of_subagent = reply("OF-SUBAGENT");
    of_subagent["isSidechain"] = json!(true);
    claude(sandbox, "agent-1", &[of_subagent]);
    let deleted = sandbox.dir.join(".claude/worktrees/merged");
    let edit = tool("Write", json!({"file_path": deleted.join("coil.rs")}), "", false);
    claude_on(sandbox, DAY, &deleted, "merged", &edit);
    assert_has(&sandbox.ok(&["init"]), &["Read 3 recent sessions"]);
    assert_has(
        &stored(sandbox),
        &["IN-SUBFOLDER", "IN-WORKTREE", r#"linked"}"#, r#""file":"coil.rs""#],
    );
}

#[test]
fn a_quiet_commit_is_found_by_its_time() {
    let sandbox = &Sandbox::with_git();
    sandbox.commit("2026-03-07", "By the user");
    sandbox.commit(DAY, "By the script");
    claude(sandbox, "first", &shell("./ship.sh", ""));
    sandbox.ok(&["init"]);
    assert_eq!(entries(sandbox), ["commit: By the script"]);
}

#[test]
fn a_giant_line_or_a_broken_one_costs_no_other() {
    let sandbox = &Sandbox::with_git();
    let [message, answer] = exchange();
    let path = claude(sandbox, "first", &[message, user("x".repeat(9 << 20)), answer]);
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(
        path,
        format!("\u{feff}{}{{\"type\":\"user\",\"mess", text.replace('\n', "\r\n")),
    )
    .unwrap();
    sandbox.ok(&["init"]);
    assert_eq!(
        entries(sandbox),
        ["message: Never heat above 250", "reply: The limit is in place"]
    );
}

#[test]
fn each_setting_keeps_its_half_out() {
    for (setting, kept) in [
        ("keep_prompts", "reply: The limit is in place"),
        ("autosave", "message: Never heat above 250"),
    ] {
        let sandbox = &Sandbox::with_git();
        sandbox.write(".devdocs/config.yaml", format!("hooks: {{{setting}: false}}\n"));
        claude(sandbox, "first", &exchange());
        sandbox.ok(&["init"]);
        assert_eq!(entries(sandbox), [kept]);
    }
}

#[test]
fn what_was_forgotten_or_ran_with_the_hooks_off_stays_out() {
    let sandbox = &Sandbox::with_git();
    claude(sandbox, "first", &exchange());
    sandbox.ok(&["init"]);
    sandbox.ok(&["said", "--forget"]);
    claude_on(sandbox, "2026-03-11", &sandbox.dir, "unheard", &exchange());
    let mut hook = sandbox.command(&["hook"]);
    hook.env("DEVDOCS_HOOKS", "off");
    let prompt = json!({"hook_event_name": "UserPromptSubmit", "session_id": "unheard", "prompt": "Hush"});
    feed(hook, prompt.to_string()).ok();
    run(sandbox.command(&["init"]).env("DEVDOCS_NOW", "2026-03-12")).ok();
    assert_eq!(stored(sandbox), "");
}

#[test]
fn a_session_that_goes_on_has_each_message_once() {
    let sandbox = &Sandbox::with_git();
    let transcript = claude(sandbox, "first", &exchange());
    sandbox.ok(&["init"]);
    let prompt = json!({"prompt": "Now the timer", "transcript_path": transcript});
    Session { sandbox, id: "first" }.send("UserPromptSubmit", &prompt);
    sandbox.ok(&["init"]);
    let expected = [
        "message: Never heat above 250",
        "reply: The limit is in place",
        "message: Now the timer",
    ];
    assert_eq!(entries(sandbox), expected);
}

#[test]
fn a_migrated_journal_gains_only_the_turns_whose_messages_it_has() {
    let sandbox = &super::keeping::set_up();
    let forgotten = [user("The code word is plum"), reply("Plum it is")];
    let heard = [&forgotten[..], &exchange()].concat();
    let transcript = claude(sandbox, "first", &heard);
    // A hook leaves the bookmark, and the journal is then made what a migration gives.
    Session { sandbox, id: "first" }.send("Stop", &json!({"transcript_path": transcript}));
    let journals = sandbox.home.join(".local/state/devdocs/journals");
    let file = journals.read_dir().unwrap().next().unwrap().unwrap().path();
    let message = json!({"message": {"kind": "typed", "text": "Never heat above 250", "question": null}});
    let migrated = json!({"at": 1_773_100_000, "agent": "", "place": {}, "tasks": ["oven"], "deed": message});
    std::fs::write(file, format!("{}\n{migrated}", json!({"session": "first"}))).unwrap();
    claude(sandbox, "first", &[&heard[..], &[user("Now the timer")]].concat());
    sandbox.ok(&["init"]);
    let expected = [
        "message: Never heat above 250",
        "reply: The limit is in place",
        "message: Now the timer",
    ];
    assert_eq!(entries(sandbox), expected);
    assert_has(&stored(sandbox), &[r#""tasks":["oven"]"#]);
}

#[test]
fn an_earlier_repository_in_the_folder_is_told_by_its_commits_or_by_its_init() {
    let sandbox = &Sandbox::with_git();
    sandbox.commit("2026-03-09", "Start");
    claude(
        sandbox,
        "foreign",
        &shell("git commit", "[main 1a2b3c4] Of another history"),
    );
    claude(sandbox, "before-git", &exchange());
    assert_has(&sandbox.ok(&["init"]), &["Read 1 recent session"]);
    assert_lacks(&stored(sandbox), &["Of another history"]);

    std::fs::rename(sandbox.dir.join(".git"), sandbox.home.join("old.git")).unwrap();
    sandbox.git(&["init", "-q"]);
    assert_lacks(&sandbox.ok(&["init"]), &["recent session"]);
}

#[test]
fn a_journal_that_cannot_be_written_does_not_fail_init() {
    let sandbox = &Sandbox::with_git();
    claude(sandbox, "first", &exchange());
    sandbox.write(sandbox.home.join(".local/state/devdocs/journals").to_str().unwrap(), "");
    assert_has(
        &sandbox.ok(&["init"]),
        &["Set up Claude Code", "Could not read 1 recent session"],
    );
}
