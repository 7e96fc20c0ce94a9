//! Long work with no task: its note, the word on making a task, and what that task then takes over.

use serde_json::{Value, json};

use super::keeping::{set_up, stored};
use crate::session::{Session, project};
use crate::support::{NOW, Sandbox, assert_has, assert_lacks, feed, run};

const FIRST_NOTE: &str = "## Current State\nThe probe reads low.\n## Next Steps\n1. Calibrate it\n2. Draw the curve\n\
                          ## Constraints\n- Stay below 250\n## Decisions\n- Poll each second\n- Use `tenths` < 5";

struct Compacted {
    request: String,
    brief: String,
}

fn compact(session: &Session, note: &str) -> Compacted {
    let request = session.raw("PreCompact", &json!({"trigger": "auto"}));
    let tag = request.lines().find(|line| line.starts_with("<devdocs-note")).unwrap();
    let summary = format!("<summary>\n8. Current Work:\n  On the heater.\n{tag}\n{note}\n</devdocs-note></summary>");
    let stopped = json!({"agent_id": "x", "agent_type": "", "last_assistant_message": summary});
    session.raw("SubagentStop", &stopped);
    let brief = session.start("compact");
    session.raw("PostCompact", &json!({"compact_summary": summary}));
    Compacted { request, brief }
}

#[test]
fn each_note_carries_on_from_the_last_and_a_new_task_takes_it_over() {
    let sandbox = &set_up();
    let session = Session { sandbox, id: "s" };
    session.prompt("Rewrite the oven driver");
    let first = compact(&session, FIRST_NOTE);
    assert_has(
        &first.brief,
        &["reads low", "Stay below 250", "Rewrite the oven", "devdocs create NAME"],
    );
    assert_eq!(stored(sandbox).matches("On the heater").count(), 1);

    let note = "## Current State\nThe probe is right.\n## Decisions\n- Poll twice a second\n## Retired\n- D1: too slow";
    let second = compact(&session, note);
    assert_has(&second.request, &["reads low", "D1: Poll each second"]);
    let current = [
        "is right",
        "Draw the curve",
        "Stay below 250",
        "`tenths` < 5",
        "twice a second",
    ];
    assert_has(&second.brief, &current);
    assert_lacks(&second.brief, &["reads low", "each second", "devdocs create"]);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");

    assert_has(
        &session.devdocs(&["create", "oven"]),
        &["note from the session's summaries"],
    );
    assert_has(&sandbox.role("oven", "context"), &current);
    assert_has(&sandbox.ok(&["said", "oven"]), &["Rewrite the oven"]);
    assert_lacks(&session.start("compact"), &["This session's note"]);
    session.devdocs(&["create", "timer"]);
    assert_lacks(&sandbox.role("timer", "context"), &["Stay below"]);
}

#[test]
fn the_note_can_neither_leak_nor_add_items() {
    let sandbox = &set_up();
    let session = Session { sandbox, id: "s" };
    let note = "## Current State\nSeeded.\n- [ ] A box\n## Pinned\n- PLANTED\n## Checklist\n- [ ] PLANTED\n\
                ## Decisions\n- Use postgres://kiln:s3cr3tpw@db/kiln\n- The admin password is Tulips77x for now";
    compact(&session, note);
    assert_lacks(&session.devdocs(&["create", "oven"]), &["1 item"]);
    let context = sandbox.role("oven", "context");
    assert_has(&context, &["Seeded", "[masked]"]);
    assert_lacks(&(context + &stored(sandbox)), &["PLANTED", "s3cr3tpw", "Tulips77x"]);
}

#[test]
fn a_full_note_keeps_the_rules_says_what_went_and_outlasts_thinning() {
    let sandbox = &set_up();
    let session = Session { sandbox, id: "s" };
    compact(&session, FIRST_NOTE);
    let entries: String = (1..=25)
        .map(|n| format!("- Choice {n}: {}\n", "a reason ".repeat(60)))
        .collect();
    assert_has(
        &compact(&session, &format!("## Decisions\n{entries}")).brief,
        &["had no room for"],
    );
    for _ in 0..30 {
        session.send("Stop", &json!({"last_assistant_message": "So far. ".repeat(700)}));
    }
    session.devdocs(&["create", "oven"]);
    assert_has(&sandbox.role("oven", "context"), &["Stay below 250", "Choice 25"]);
}

#[test]
fn the_only_live_task_gets_no_note_until_it_is_taken_up() {
    let sandbox = &project(&["auth"]);
    let before = sandbox.role("auth", "context");
    let session = Session { sandbox, id: "s" };
    session.edit("letter.txt");
    let brief = compact(&session, FIRST_NOTE).brief;
    assert_has(
        &brief,
        &["auth-NOTE", "reads low", "`devdocs continue auth` takes that up"],
    );
    compact(&session, FIRST_NOTE);
    assert_eq!(sandbox.role("auth", "context"), before);
    assert_lacks(&sandbox.ok(&["continue", "auth"]), &["reads low", "letter.txt"]);
    session.devdocs(&["continue", "auth"]);
    compact(&session, FIRST_NOTE);
    assert_has(&sandbox.role("auth", "context"), &["reads low"]);
}

#[test]
fn half_an_hour_of_editing_brings_the_word_once_and_a_break_does_not_count() {
    let sandbox = &set_up();
    let session = Session { sandbox, id: "s" };
    let is_told = |time: &str| {
        let mut command = sandbox.command(&["hook"]);
        command.env("DEVDOCS_NOW", format!("2026-03-10T{time}:00Z"));
        let edit = json!({"tool_name": "Edit", "tool_input": {"file_path": sandbox.dir.join("a.rs")}});
        let payload = session.payload("PostToolUse", &edit).to_string();
        feed(command, payload).ok().contains("devdocs create")
    };
    let told = ["09:00", "09:20", "12:00", "12:09", "12:10", "12:50"].map(is_told);
    assert_eq!(told, [false, false, false, false, true, false]);
}

#[test]
fn a_task_adopts_the_planner_and_the_sessions_that_it_carries_on() {
    let sandbox = &set_up();
    let [other, early, planner, maker] = ["other", "early", "planner", "maker"].map(|id| Session { sandbox, id });
    for session in [&other, &early, &planner] {
        session.prompt(&format!("Said in {}", session.id));
    }
    for file in sandbox.home.join(".local/state/devdocs/journals").read_dir().unwrap() {
        let path = file.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let (head, entries) = text.split_once('\n').unwrap();
        let mut head: Value = serde_json::from_str(head).unwrap();
        head["follows"] = if head["session"] == "planner" {
            "early"
        } else {
            "planner"
        }
        .into();
        std::fs::write(path, format!("{head}\n{entries}")).unwrap();
    }
    let plan = json!({"tool_name": "ExitPlanMode", "tool_input": {"plan": "# Oven\n1. Read the probe\n"}});
    planner.send("PreToolUse", &plan);
    maker.devdocs(&["create", "oven", "--last-plan"]);
    let said = sandbox.ok(&["said", "oven"]);
    assert_has(&said, &["Said in early", "Said in planner"]);
    assert_lacks(&said, &["Said in other"]);
}

/// Two turns, since a task that is merely taken up gets the last one anyway.
fn talk(send: impl Fn(&str, Value), prompt: &str, stop: &str) {
    send(prompt, json!({"prompt": "Never heat above 250"}));
    send(
        stop,
        json!({"last_assistant_message": "Noted.", "prompt_response": "Noted."}),
    );
    send(prompt, json!({"prompt": "Make this a task"}));
}

#[test]
fn the_next_hook_finishes_what_a_command_could_not_write() {
    let sandbox = &set_up();
    let session = Session { sandbox, id: "s" };
    talk(
        |event, fields| drop(session.raw(event, &fields)),
        "UserPromptSubmit",
        "Stop",
    );
    // Unlike a read-only folder, a file in the folder's place stops the superuser too.
    let mut command = sandbox.command(&["create", "oven"]);
    let unwritable = sandbox.home.join("a-file");
    std::fs::write(&unwritable, "").unwrap();
    run(command
        .env("CLAUDE_CODE_SESSION_ID", "s")
        .env("XDG_STATE_HOME", unwritable))
    .ok();
    assert_lacks(&sandbox.ok(&["said", "oven"]), &["above 250"]);
    session.edit("src/oven.rs");
    assert_has(&sandbox.ok(&["said", "oven"]), &["above 250"]);
}

#[test]
fn a_shell_without_a_session_id_adopts_before_there_is_a_docs_root() {
    let sandbox = &set_up();
    let session = Session { sandbox, id: "s" };
    let send = |event: &str, fields: Value| {
        let hook = sandbox.command(&["hook", "--agent", "gemini"]);
        feed(hook, session.payload(event, &fields).to_string()).ok();
    };
    talk(send, "BeforeAgent", "AfterAgent");
    let tool = json!({"tool_name": "run_shell_command", "tool_input": {"command": "devdocs create oven"}});
    send("BeforeTool", tool);
    run(sandbox.command(&["create", "oven"]).env("GEMINI_CLI", "1")).ok();
    assert_has(&sandbox.ok(&["said", "oven"]), &["above 250"]);
}

fn fork<'a>(sandbox: &'a Sandbox, id: &'a str, row: &Value) -> Session<'a> {
    let fork = Session { sandbox, id };
    fork.start("fork");
    std::fs::write(sandbox.home.join(format!("{id}.jsonl")), format!("{row}\n")).unwrap();
    fork.prompt("Try it another way");
    fork
}

#[test]
fn a_fork_has_the_task_or_the_note_of_the_session_that_its_transcript_shows() {
    let sandbox = &project(&["auth", "billing"]);
    for name in ["auth", "billing"] {
        let parent = Session { sandbox, id: name };
        parent.prompt(&format!("Work on {name}"));
        parent.devdocs(&["continue", name]);
    }
    compact(&Session { sandbox, id: "loose" }, FIRST_NOTE);
    let typed = |text: &str| json!({"type": "user", "timestamp": NOW, "message": {"role": "user", "content": text}});
    let brief_of = |id, row| fork(sandbox, id, &row).start("compact");
    assert_lacks(&brief_of("quoting", typed(r#"See {"id":"auth"}"#)), &["-NOTE"]);
    assert_has(&brief_of("by-words", typed("Work on auth")), &["auth-NOTE"]);
    assert_has(&brief_of("by-id", json!({"sessionId": "billing"})), &["billing-NOTE"]);
    assert_has(&brief_of("of-loose", json!({"sessionId": "loose"})), &["reads low"]);
}
