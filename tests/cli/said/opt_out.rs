//! Opting out holds: through a slip in a config, against a repository, and when a transcript is read again.

use std::fs;

use serde_json::{Value, json};

use super::transcript::{append, typed};
use super::{is_on_disk, kept, on_auth};
use crate::session::{Session, project};
use crate::support::{Sandbox, assert_has, assert_lacks, feed, run};

const CONFIG: &str = ".devdocs/config.yaml";
const USER_CONFIG: &str = "../../.config/devdocs/config.yaml";
const ALL_OFF: &str = "hooks: {autosave: false, keep_prompts: false}\n";

#[track_caller]
fn assert_keeps_nothing(sandbox: &Sandbox, fields: &Value, case: &str) {
    let session = Session { sandbox, id: "s" };
    let send = |event, key: &str, value: &str| {
        let mut fields = fields.clone();
        fields[key] = value.into();
        session.raw(event, &fields)
    };
    assert_has(&send("SessionStart", "source", "compact"), &["auth-NOTE"]);
    send("UserPromptSubmit", "prompt", "Walrus is the code name");
    send("Stop", "last_assistant_message", "Walrus is noted.");
    let request = send("PreCompact", "trigger", "auto");
    assert!(!request.contains("devdocs-note"), "{case}");
    assert!(!is_on_disk(sandbox, "Walrus"), "{case}");
}

fn notice(session: &Session) -> String {
    let reply = session.raw("UserPromptSubmit", &json!({"prompt": "Go on with it"}));
    let reply: Value = serde_json::from_str(&reply).unwrap_or_default();
    reply["systemMessage"].as_str().unwrap_or_default().to_owned()
}

fn time(hour: u8) -> String {
    format!("2026-03-10T{hour:02}:00:00.000Z")
}

fn say_at(session: &Session, hour: u8, text: &str) {
    let mut row = typed(text);
    row["timestamp"] = time(hour).into();
    append(session, &[row]);
}

fn stop_at(session: &Session, hour: u8) {
    let mut command = session.sandbox.command(&["hook"]);
    command.env("DEVDOCS_NOW", time(hour));
    feed(command, session.payload("Stop", &json!({})).to_string()).ok();
}

#[test]
fn no_way_of_writing_it_and_no_slip_switches_keeping_on() {
    for file in [CONFIG, USER_CONFIG] {
        for config in [
            ALL_OFF,
            "\u{feff}hooks:\r\n  autosave: Off\r\n  keep_prompts: no\r\n",
            "hooks: {autosave: 'false', keep_prompts: \"false\"}",
            "hooks: {autosave: false, keep_prompts: false}\ninclude: [*.md]\n",
            "hooks: {auto_save: false, keep_promts: false}",
            "hooks: {autosave: never, keep_prompts: 0}",
            "hooks:\nautosave: false\nkeep_prompts: false\n",
            "hooks: {autosave: false, keep_prompts: false}\nhooks: {}\n",
            "hooks: off",
        ] {
            let sandbox = &project(&["auth"]);
            sandbox.write(file, config);
            assert_keeps_nothing(sandbox, &json!({}), config);
        }
        let sandbox = &project(&["auth"]);
        fs::create_dir_all(sandbox.dir.join(file)).unwrap();
        assert_keeps_nothing(sandbox, &json!({}), "a folder");
    }
}

#[test]
fn no_and_off_are_no_mistakes() {
    let sandbox = &project(&["auth"]);
    sandbox.write(CONFIG, "hooks: {autosave: off, keep_prompts: yes}");
    assert_eq!(sandbox.json(&["said"])["keeping"], true);
    assert_has(
        &sandbox.run(&["doctor"]).out,
        &[".devdocs/config.yaml switches off hooks.autosave\n"],
    );
}

#[test]
fn a_repository_cannot_override_the_user() {
    let sandbox = &project(&["auth"]);
    sandbox.write(USER_CONFIG, ALL_OFF);
    sandbox.write(
        CONFIG,
        "hooks: {autosave: true, keep_prompts: true, keep_transcripts: 3}",
    );
    Session { sandbox, id: "s" }.reach(100);
    assert_keeps_nothing(sandbox, &json!({}), "the user's config");
    assert!(!sandbox.exists(".devdocs/local/transcripts"));
    assert_has(
        &sandbox.run(&["doctor"]).out,
        &["config.yaml switches off hooks.autosave and hooks.keep_prompts"],
    );

    let elsewhere = sandbox.home.join("settings");
    let said = || run(sandbox.command(&["said"]).env("XDG_CONFIG_HOME", &elsewhere)).ok();
    assert_lacks(&said(), &["is off"]);
    sandbox.write("../../settings/devdocs/config.yaml", ALL_OFF);
    assert_has(&said(), &["is off"]);
}

#[test]
fn an_opt_out_holds_above_and_below_the_docs_root_and_in_a_worktree() {
    for folder in ["..", "server"] {
        let sandbox = &project(&["auth"]);
        sandbox.write("server/main.rs", "");
        sandbox.write(&format!("{folder}/{CONFIG}"), ALL_OFF);
        assert_keeps_nothing(sandbox, &json!({"cwd": sandbox.dir.join("server")}), folder);
    }
    let sandbox = &project(&["auth"]);
    sandbox.git(&["init", "-q", "-b", "main"]);
    sandbox.commit("2026-03-01", "Plan");
    sandbox.git(&["worktree", "add", "-q", "../side"]);
    sandbox.write(CONFIG, ALL_OFF);
    let side = sandbox.dir.with_file_name("side");
    assert_keeps_nothing(sandbox, &json!({"cwd": side}), "a worktree");
}

#[test]
fn an_opt_out_holds_in_a_repository_that_the_session_walks_into() {
    let sandbox = &project(&["auth"]);
    Session { sandbox, id: "s" }.devdocs(&["continue", "auth"]);
    sandbox.git(&["init", "-q", "vendor"]);
    sandbox.write(&format!("vendor/{CONFIG}"), ALL_OFF);
    assert_keeps_nothing(sandbox, &json!({"cwd": sandbox.dir.join("vendor")}), "vendor");
}

#[test]
fn the_hook_tells_of_a_mistake_once_each_time_it_is_made() {
    for file in [CONFIG, USER_CONFIG] {
        let sandbox = &project(&["auth"]);
        let session = Session { sandbox, id: "s" };
        for _ in 0..2 {
            sandbox.write(file, "hooks:\n  keep_promts: false\n");
            assert_has(
                &notice(&session),
                &["keeps no messages", "config.yaml:2", "keep_promts"],
            );
            assert_eq!(notice(&session), "");
            assert_eq!(notice(&Session { sandbox, id: "next" }), "");
            assert_has(
                &sandbox.run(&["doctor"]).out,
                &["nothing meanwhile", "did you mean `keep_prompts`?"],
            );
            sandbox.write(file, "");
            assert_lacks(&notice(&session), &["keeps no messages"]);
        }
    }
}

#[test]
fn what_was_said_while_keeping_was_off_is_not_read_from_a_copy() {
    let sandbox = &project(&["auth"]);
    let first = on_auth(sandbox);
    stop_at(&first, 2);
    sandbox.write(CONFIG, ALL_OFF);
    stop_at(&first, 4);
    sandbox.write(CONFIG, "");
    stop_at(&first, 6);

    let fork = Session { sandbox, id: "fork" };
    say_at(&fork, 1, "Said before");
    say_at(&fork, 3, "Said while off");
    say_at(&fork, 5, "Said while off, and never seen");
    append(&fork, &[typed("Said at an unknown time")]);
    say_at(&fork, 7, "Said after");
    stop_at(&fork, 8);
    assert_eq!(kept(sandbox), ["Said before", "Said after"]);
}

#[test]
fn an_opt_out_from_before_the_first_task_is_remembered() {
    let sandbox = &Sandbox::new();
    sandbox.write(USER_CONFIG, ALL_OFF);
    let session = Session { sandbox, id: "s" };
    say_at(&session, 1, "Said while off");
    stop_at(&session, 2);
    sandbox.write(USER_CONFIG, "");
    sandbox.ok(&["create", "auth"]);
    stop_at(&session, 3);
    assert_eq!(kept(sandbox), [""; 0]);
}

#[test]
fn what_was_forgotten_is_not_read_from_a_copy_however_much_later() {
    for forget in [&["said", "--forget"][..], &["said", "auth", "--forget"]] {
        let sandbox = &project(&["auth"]);
        let first = on_auth(sandbox);
        say_at(&first, 1, "Walrus is the code name");
        stop_at(&first, 2);
        assert_eq!(kept(sandbox).len(), 1);
        sandbox.ok(forget);
        let records = sandbox.home.join(".local/state/devdocs/off-record");
        for record in records.read_dir().unwrap() {
            let file = fs::File::options().write(true).open(record.unwrap().path()).unwrap();
            file.set_modified(std::time::UNIX_EPOCH).unwrap();
        }

        let fork = Session { sandbox, id: "fork" };
        say_at(&fork, 1, "Walrus is the code name");
        say_at(&fork, 13, "Said after");
        stop_at(&fork, 14);
        assert_eq!(kept(sandbox), ["Said after"]);
    }
}
