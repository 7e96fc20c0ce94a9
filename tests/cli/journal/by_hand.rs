//! `devdocs sessions`, and `devdocs continue` where no task is live.

use std::fs;

use serde_json::{Value, json};

use super::keeping::{set_up, shell, stored};
use crate::session::Session;
use crate::support::{Sandbox, assert_has, assert_lacks, feed, run};

const OVEN: &str = "019a7c3e-11aa-7000-8000-000000000001";
const TIMER: &str = "019a7c3e-22bb-7000-8000-000000000002";

fn at_hour(hour: u8) -> String {
    format!("2026-03-10T{hour:02}:00:00Z")
}

fn send_at(session: &Session, hour: u8, event: &str, fields: &Value) {
    let mut command = session.sandbox.command(&["hook"]);
    command.env("DEVDOCS_NOW", at_hour(hour));
    feed(command, session.payload(event, fields).to_string()).ok();
}

fn turn(session: &Session, hour: u8, prompt: &str, reply: &str) {
    send_at(session, hour, "UserPromptSubmit", &json!({"prompt": prompt}));
    send_at(session, hour, "Stop", &json!({"last_assistant_message": reply}));
}

pub fn with_two_sessions() -> Sandbox {
    let sandbox = set_up();
    let session = |id| Session { sandbox: &sandbox, id };
    let reply = "I looked at the wiring.\nThe Crème probe reads low, since its cable is too long.";
    turn(&session(OVEN), 8, "Why does the oven\noverheat?", reply);
    sandbox.git(&["switch", "-qc", "timer"]);
    turn(&session(TIMER), 10, "Add a bell to the timer", "The bell rings twice.");
    sandbox
}

fn is_on_disk(sandbox: &Sandbox, text: &str) -> bool {
    let mut entries = walkdir::WalkDir::new(&sandbox.home).into_iter().flatten();
    entries.any(|entry| fs::read_to_string(entry.path()).is_ok_and(|content| content.contains(text)))
}

#[test]
fn the_list_has_the_latest_first_under_ids_that_differ() {
    let sandbox = &with_two_sessions();
    assert_eq!(
        sandbox.ok(&["sessions"]),
        "\
019a7c3e-2  2026-03-10 10:00  claude  timer
  Add a bell to the timer
019a7c3e-1  2026-03-10 08:00  claude  main
  Why does the oven overheat?

`devdocs continue --session ID` prints what one said and did.
"
    );
    assert_eq!(
        sandbox.json(&["sessions", "twice"])["sessions"],
        json!([{
            "id": TIMER, "short_id": "019a7c3e-2", "current": false, "started": at_hour(10), "last_active": at_hour(10),
            "agent": "claude", "branch": "timer", "worktree": null, "task": null, "about": "Add a bell to the timer",
            "matches": [{"kind": "agent", "text": "The bell rings twice."}],
        }])
    );
    assert_has(&sandbox.ok(&["said"]), &["Add a bell"]);
}

#[test]
fn a_session_must_hold_every_word_in_whichever_lines() {
    let sandbox = &with_two_sessions();
    shell(
        &Session { sandbox, id: OVEN },
        "make flash",
        Some("Exit code 2\nno such port"),
    );
    let found = sandbox.ok(&["sessions", "CREME", "overheat", "port"]);
    assert_has(
        &found,
        &["user: overheat?\n", "agent: The Crème probe", "error: no such port\n"],
    );
    assert_lacks(&found, &["wiring", "bell"]);
    assert_eq!(sandbox.run(&["sessions", "probe", "bell"]).code, 1);
    assert_has(&sandbox.refused(&["sessions", "?"]), &["0 words"]);

    sandbox.write(".devdocs/config.yaml", "hooks: {keep_prompts: false}\n");
    assert_eq!(sandbox.run(&["sessions", "overheat"]).code, 1);
    assert_lacks(&sandbox.ok(&["sessions"]), &["overheat", "Add a bell"]);
}

#[test]
fn the_text_is_bounded_and_fits_the_screen() {
    let sandbox = &set_up();
    sandbox.git(&["switch", "-qc", &"long-branch-".repeat(9)]);
    sandbox.ok(&["create", "kiln"]);
    let long = format!("{} the \u{1b}[31mneedle {}", "窯 ".repeat(90), "straw ".repeat(90));
    for number in 0..12 {
        let id = &format!("session-{number}");
        let session = Session { sandbox, id };
        session.devdocs(&["continue", "kiln"]);
        session.prompt(&long);
    }
    let found = run(sandbox.command(&["sessions", "needle"]).env("COLUMNS", "80")).ok();
    assert_eq!(found.matches("needle").count(), 10, "{found}");
    assert_has(&found, &["task kiln", "2 older sessions"]);
    let fits = |line: &str| unicode_width::UnicodeWidthStr::width(line) <= 80 && !line.contains('\u{1b}');
    assert!(found.lines().all(fits), "{found}");
    assert_eq!(sandbox.json(&["sessions"])["sessions"].as_array().unwrap().len(), 12);
}

#[test]
fn forgetting_never_guesses() {
    let sandbox = &with_two_sessions();
    let refusal = sandbox.refused(&["sessions", "--forget", "019a7c3e"]);
    assert_has(&refusal, &["019a7c3e-1", "019a7c3e-2"]);
    assert_has(&sandbox.refused(&["sessions", "--forget", ""]), &["no session"]);
    assert_eq!(sandbox.run(&["sessions", "oven", "--forget"]).code, 2);
    assert_has(&stored(sandbox), &["overheat", "bell"]);

    sandbox.ok(&["sessions", "--forget", "019a7c3e-1"]);
    assert!(!is_on_disk(sandbox, "overheat") && is_on_disk(sandbox, "bell"));
    assert_has(&sandbox.ok(&["sessions", "--forget"]), &["Forgot session 019a7c3e"]);
    assert_has(&sandbox.ok(&["sessions"]), &["No sessions are kept"]);
}

#[test]
fn a_forgotten_session_goes_from_its_forks_and_comes_back_from_none() {
    let sandbox = &set_up();
    let said = |hour, text| json!({"type": "user", "timestamp": at_hour(hour), "message": {"content": text}});
    let fork = |id, hour| {
        let rows = format!("{}\n{}\n", said(8, "Walrus is the code name"), said(hour, id));
        fs::write(sandbox.home.join(format!("{id}.jsonl")), rows).unwrap();
        send_at(&Session { sandbox, id }, hour, "Stop", &json!({}));
    };
    turn(&Session { sandbox, id: OVEN }, 8, "Walrus is the code name", "Noted");
    fork("early-fork", 9);
    assert_eq!(stored(sandbox).matches("Walrus").count(), 2);
    sandbox.ok(&["sessions", "--forget", OVEN]);
    fork("late-fork", 13);
    assert_lacks(&stored(sandbox), &["Walrus"]);
    assert_has(&stored(sandbox), &[r#""text":"early-fork""#, r#""text":"late-fork""#]);
}

#[test]
fn a_forgotten_session_that_goes_on_does_not_come_back_through_its_summary() {
    let sandbox = &set_up();
    let session = Session { sandbox, id: OVEN };
    session.prompt("Walrus is the code name");
    sandbox.ok(&["sessions", "--forget", OVEN]);
    assert_lacks(
        &session.raw("PreCompact", &json!({"trigger": "auto"})),
        &["<devdocs-note"],
    );
    session.raw(
        "PostCompact",
        &json!({"compact_summary": "8. Current Work:\n   Walrus"}),
    );
    assert!(!is_on_disk(sandbox, "Walrus"));
}

/// Begins a compaction, and returns a summary whose note has this state.
fn summary_with_note(session: &Session, state: &str) -> Value {
    let request = session.raw("PreCompact", &json!({"trigger": "auto"}));
    let tag = request[request.find("<devdocs-note").unwrap()..]
        .lines()
        .next()
        .unwrap();
    json!({"compact_summary": format!("{tag}\n## Current State\n{state}\n</devdocs-note>")})
}

#[test]
fn its_plan_and_its_notes_go_with_it_and_those_of_others_stay() {
    for was_notice_given in [false, true] {
        let sandbox = &with_two_sessions();
        sandbox.ok(&["create", "kiln", "--goal", "Fire pots"]);
        let oven = Session { sandbox, id: OVEN };
        for (id, plan) in [(TIMER, "OTHER-PLAN"), (OVEN, "OWN-PLAN")] {
            let fields = json!({"tool_name": "ExitPlanMode", "tool_input": {"plan": format!("# {plan}\n\n1. Go\n")}});
            Session { sandbox, id }.raw("PreToolUse", &fields);
        }
        let unsaved = summary_with_note(&oven, "UNSAVED-NOTE");
        sandbox.git(&["switch", "-q", "main"]);
        oven.raw("PostCompact", &unsaved);
        if was_notice_given {
            oven.raw("SessionStart", &json!({"source": "compact"}));
        }
        let pending = summary_with_note(&oven, "PENDING-NOTE");
        assert!(is_on_disk(sandbox, "UNSAVED-NOTE") && is_on_disk(sandbox, "OWN-PLAN"));

        let worktree = sandbox.home.join("second");
        let worktree = worktree.to_str().unwrap();
        sandbox.git(&["worktree", "add", "-q", worktree]);
        sandbox.ok(&["-C", worktree, "sessions", "--forget", OVEN]);
        oven.raw("PostCompact", &pending);
        for text in ["UNSAVED-NOTE", "PENDING-NOTE", "OWN-PLAN"] {
            assert!(!is_on_disk(sandbox, text), "{text}");
        }
        assert!(is_on_disk(sandbox, "OTHER-PLAN"));
        sandbox.ok(&["sessions", "--forget"]);
        assert!(!is_on_disk(sandbox, "OTHER-PLAN"));
    }
}

#[test]
fn its_kept_transcript_goes_with_it() {
    let sandbox = &with_two_sessions();
    sandbox.ok(&["create", "kiln"]);
    sandbox.write(".devdocs/config.yaml", "hooks: {keep_transcripts: 5}\n");
    for id in [OVEN, TIMER] {
        let transcript = sandbox.home.join(format!("{id}.jsonl"));
        fs::write(&transcript, format!("ROW-OF-{id}\n")).unwrap();
        Session { sandbox, id }.raw("PreCompact", &json!({"trigger": "auto"}));
        fs::remove_file(transcript).unwrap();
    }
    sandbox.ok(&["sessions", "--forget", OVEN]);
    let is_kept = |id| is_on_disk(sandbox, &format!("ROW-OF-{id}"));
    assert_eq!([OVEN, TIMER].map(is_kept), [false, true]);
}

#[test]
#[cfg_attr(not(unix), ignore = "making a link needs a privilege")]
fn forgetting_follows_no_link() {
    let sandbox = &set_up();
    sandbox.write("letters/first.jsonl", "Dear oven");
    fs::create_dir_all(sandbox.dir.join(".devdocs/local")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("../../letters", sandbox.dir.join(".devdocs/local/transcripts")).unwrap();
    sandbox.ok(&["sessions", "--forget"]);
    assert!(sandbox.exists("letters/first.jsonl"));
}

#[test]
fn a_session_with_the_hooks_off_is_noted_only_where_devdocs_is_used() {
    for (sandbox, is_noted) in [(&set_up(), true), (&Sandbox::with_git(), false)] {
        let mut hook = sandbox.command(&["hook"]);
        hook.env("DEVDOCS_HOOKS", "off");
        let payload = Session { sandbox, id: OVEN }.payload("UserPromptSubmit", &json!({"prompt": "Walrus"}));
        assert_eq!(feed(hook, payload.to_string()).ok(), "");
        assert_eq!(is_on_disk(sandbox, r#""sessions":["#), is_noted);
        assert!(!is_on_disk(sandbox, "Walrus"));
    }
}

#[test]
fn what_was_said_with_the_hooks_off_is_not_read_when_they_are_on_again() {
    let sandbox = &set_up();
    let session = Session { sandbox, id: OVEN };
    let mut hook = sandbox.command(&["hook"]);
    hook.env("DEVDOCS_HOOKS", "off");
    feed(hook, session.payload("Stop", &json!({})).to_string()).ok();
    let row = json!({"type": "user", "timestamp": at_hour(12), "message": {"content": "Walrus is the code name"}});
    fs::write(sandbox.home.join(format!("{OVEN}.jsonl")), format!("{row}\n")).unwrap();
    turn(&session, 13, "Said with the hooks on", "Noted");
    assert_has(&stored(sandbox), &["Said with the hooks on"]);
    assert_lacks(&stored(sandbox), &["Walrus"]);
}

#[test]
fn with_no_task_continue_recaps_the_last_session_or_the_one_named() {
    assert_has(&set_up().refused(&["continue"]), &["devdocs create"]);
    let sandbox = &with_two_sessions();
    let recap = sandbox.ok(&["continue"]);
    assert_has(&recap, &["The bell rings twice"]);
    let json = sandbox.json(&["continue"]);
    assert_eq!(json["recap"]["text"], recap);
    assert_eq!(json["recap"]["session"]["id"], TIMER);

    let named = ["continue", "--session", "019a7c3e-1"];
    assert_has(&sandbox.ok(&named), &["its cable is too long"]);
    assert_eq!(sandbox.json(&named)["recap"]["session"]["id"], OVEN);
    assert_has(&sandbox.refused(&["continue", "--session", "019a"]), &["several"]);
    assert_has(
        &sandbox.refused(&["continue", "--session", "f00"]),
        &["devdocs sessions"],
    );
    assert_has(&sandbox.refused(&["continue", "--budget", "9"]), &["too small"]);
    assert_has(
        &sandbox.refused(&["continue", "--session", OVEN, "--budget", "9"]),
        &["too small"],
    );
    assert_lacks(&sandbox.refused(&["continue", "kiln"]), &["bell"]);
}

#[test]
fn a_task_comes_before_a_recap_while_it_is_live_or_singled_out() {
    let sandbox = &with_two_sessions();
    sandbox.task("kiln", ["", "## Current State\nKILN-NOTE\n", "- [ ] 1.1 Fire it\n"]);
    assert_eq!(sandbox.json(&["continue"])["recap"], Value::Null);
    let own = Session { sandbox, id: "own" };
    own.devdocs(&["update", "kiln", "--done", "1.1"]);

    assert_has(&sandbox.ok(&["continue"]), &["rings twice", "`devdocs continue kiln`"]);
    assert_eq!(sandbox.json(&["continue"])["task"], "kiln");
    assert!(sandbox.ok(&["continue", "--budget", "500"]).encode_utf16().count() <= 500);
    let by_variable = run(sandbox.command(&["continue"]).env("DEVDOCS_TASK", "kiln")).ok();
    for brief in [
        by_variable,
        own.devdocs(&["continue"]),
        sandbox.ok(&["continue", "kiln"]),
    ] {
        assert_has(&brief, &["KILN-NOTE"]);
        assert_lacks(&brief, &["rings twice"]);
    }
}

#[test]
fn a_later_init_brings_back_neither_a_forgotten_session_nor_its_fork() {
    let sandbox = &Sandbox::with_git();
    let folder = sandbox
        .dir
        .to_str()
        .unwrap()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let write_transcript = |id: &str, hour, text: &str| {
        let row = json!({
            "type": "user", "timestamp": at_hour(hour), "cwd": sandbox.dir, "message": {"role": "user", "content": text},
        });
        let path = sandbox.home.join(format!(".claude/projects/{folder}/{id}.jsonl"));
        sandbox.write(path.to_str().unwrap(), format!("{row}\n"));
    };
    write_transcript(OVEN, 8, "Walrus is the code name");
    sandbox.ok(&["init"]);
    sandbox.ok(&["sessions", "--forget", OVEN]);
    write_transcript("fork", 8, "Walrus is the code name");
    write_transcript(TIMER, 6, "Add a bell to the timer");
    sandbox.ok(&["init"]);
    assert_has(&stored(sandbox), &["Add a bell"]);
    assert_lacks(&stored(sandbox), &["Walrus"]);
}
