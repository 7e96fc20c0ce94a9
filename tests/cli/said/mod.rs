//! The user's own words: what is kept, who gets it back, and how it is deleted.

mod opt_out;
mod quoting;
mod transcript;

use serde_json::json;

use crate::session::{Session, project};
use crate::support::{Sandbox, assert_has, assert_lacks};

const HEADINGS: [&str; 2] = ["## Since the notes were saved", "## The user said earlier"];

/// A session that has taken up the task `auth`.
fn on_auth(sandbox: &Sandbox) -> Session<'_> {
    let session = Session { sandbox, id: "first" };
    session.devdocs(&["continue", "auth"]);
    session
}

/// The text of every message that is kept in the project.
fn kept(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.json(&["said"]);
    let records = report["records"].as_array().unwrap().iter();
    let messages = records.flat_map(|record| record["messages"].as_array().unwrap());
    messages
        .map(|message| message["text"].as_str().unwrap().to_owned())
        .collect()
}

/// Whether any file of the project or the home folder holds `text`.
fn is_on_disk(sandbox: &Sandbox, text: &str) -> bool {
    let mut entries = walkdir::WalkDir::new(&sandbox.home).into_iter().flatten();
    entries.any(|entry| std::fs::read_to_string(entry.path()).is_ok_and(|content| content.contains(text)))
}

#[test]
fn words_from_before_the_task_was_taken_up_reach_a_new_session_and_no_other_task() {
    let sandbox = &project(&["auth", "billing"]);
    let first = Session { sandbox, id: "first" };
    first.prompt("Tokens last one hour");
    first.devdocs(&["continue", "auth"]);
    assert_has(&sandbox.ok(&["continue", "auth"]), &["Tokens last one hour"]);
    first.prompt("Log no addresses");
    first.send("SessionEnd", &json!({"reason": "clear"}));

    let second = Session { sandbox, id: "second" };
    second.start("clear");
    assert_has(
        &second.prompt("continue"),
        &["“Tokens last one hour”", "“Log no addresses”"],
    );
    assert_lacks(&sandbox.ok(&["continue", "billing"]), &HEADINGS);
}

#[test]
fn a_session_with_no_live_task_gets_its_own_words_after_a_compaction() {
    let sandbox = &project(&["auth", "billing", "search"]);
    let loose = Session { sandbox, id: "loose" };
    loose.prompt("Answer in Dutch");
    let finished = on_auth(sandbox);
    finished.prompt("Tokens last one hour");
    finished.devdocs(&["update", "--done", "1.1"]);

    let restored = loose.start("compact");
    assert_has(&restored, &["Answer in Dutch"]);
    assert_lacks(&restored, &["one hour"]);
    let restored = finished.start("compact");
    assert_has(&restored, &["one hour"]);
    assert_lacks(&restored, &["Dutch"]);
}

#[test]
fn a_resumed_session_is_not_told_what_it_still_has() {
    let sandbox = &project(&["auth"]);
    let session = on_auth(sandbox);
    let before = session.start("resume");
    session.prompt("Tokens last one hour");
    assert_eq!(session.start("resume"), before);
    assert_has(&session.start("compact"), &["one hour"]);
}

#[test]
fn what_is_said_again_comes_last_and_once() {
    let sandbox = &project(&["auth"]);
    let session = on_auth(sandbox);
    for prompt in ["Use cookies", "Use headers", "Use cookies"] {
        session.prompt(prompt);
    }
    assert_eq!(kept(sandbox), ["Use headers", "Use cookies"]);
}

#[test]
fn only_the_latest_two_hundred_are_kept() {
    let sandbox = &project(&["auth"]);
    let session = on_auth(sandbox);
    let rows: Vec<_> = (1..=205)
        .map(|number| transcript::typed(&format!("Rule {number}")))
        .collect();
    transcript::append(&session, &rows);
    session.stop(false);
    let kept = kept(sandbox);
    assert_eq!(kept.len(), 200);
    assert_eq!(kept[0], "Rule 6");
}

#[test]
fn a_subagent_and_a_project_without_devdocs_leave_nothing() {
    let sandbox = &project(&["auth"]);
    on_auth(sandbox).send(
        "UserPromptSubmit",
        &json!({"prompt": "Find the callers", "agent_id": "a1"}),
    );
    assert!(!is_on_disk(sandbox, "callers"));

    let sandbox = &Sandbox::new();
    let session = Session { sandbox, id: "s" };
    session.prompt("Answer in Dutch");
    assert_eq!(session.start("compact"), "");
    assert!(!sandbox.home.join(".local").exists());
}

#[test]
fn words_are_masked_and_stay_out_of_the_project() {
    let sandbox = &project(&["auth"]);
    on_auth(sandbox).prompt("Walrus is at postgres://app:s3cretpw9@db.example.com/main");
    assert!(is_on_disk(sandbox, "Walrus"));
    assert!(!is_on_disk(sandbox, "s3cretpw9"));
    assert_lacks(&sandbox.ok(&["handoff", "auth"]), &["Walrus"]);
    for (path, bytes) in sandbox.files() {
        assert!(!String::from_utf8_lossy(&bytes).contains("Walrus"), "{path:?}");
    }
    let report = sandbox.json(&["said", "auth"]);
    let file = std::path::Path::new(report["records"][0]["file"].as_str().unwrap());
    assert!(!file.starts_with(&sandbox.dir));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077,
        0
    );
}

#[test]
fn switched_off_nothing_is_kept_or_shown_and_the_rest_can_be_deleted() {
    let sandbox = &project(&["auth"]);
    let session = on_auth(sandbox);
    session.prompt("Tokens last one hour");
    sandbox.write(".devdocs/config.yaml", "hooks: {keep_prompts: false}\n");
    session.prompt("Off the record");
    transcript::append(&session, &[transcript::typed("Off the record")]);
    assert_lacks(&session.start("compact"), &HEADINGS);
    let listed = sandbox.ok(&["said"]);
    assert_has(&listed, &["auth: 1 message in ", "keep_prompts"]);
    assert_lacks(&listed, &["one hour"]);
    assert_eq!(
        sandbox.ok(&["said", "--forget"]),
        "auth: forgot 1 message\nAny kept last reply or summary is forgotten too.\n"
    );

    sandbox.write(".devdocs/config.yaml", "hooks: {keep_prompts: true}\n");
    session.prompt("Log no addresses");
    assert_eq!(kept(sandbox), ["Log no addresses"]);
}

#[test]
fn forgetting_one_task_leaves_the_rest_and_the_transcript_does_not_undo_it() {
    let sandbox = &project(&["auth", "billing"]);
    let session = on_auth(sandbox);
    session.prompt("Tokens last one hour");
    Session { sandbox, id: "loose" }.prompt("Answer in Dutch");
    assert_has(
        &sandbox.ok(&["said"]),
        &["session loose (no task): 1 message", "  - Tokens last one hour\n"],
    );
    sandbox.ok(&["said", "auth", "--forget"]);
    transcript::append(&session, &[transcript::typed("Tokens last one hour")]);
    session.stop(false);
    assert_eq!(kept(sandbox), ["Answer in Dutch"]);
    sandbox.ok(&["said", "--forget"]);
    assert_eq!(sandbox.ok(&["said"]), "No messages are kept.\n");
    assert_has(&sandbox.refused(&["said", "atuh"]), &["auth"]);
}

#[test]
fn words_go_with_their_task() {
    let sandbox = &project(&["auth"]);
    let session = on_auth(sandbox);
    session.prompt("Tokens last one hour");
    sandbox.ok(&["archive", "auth", "--force"]);
    assert_has(&sandbox.ok(&["said", "auth"]), &["one hour"]);
    sandbox.ok(&["create", "auth"]);
    assert_lacks(&sandbox.ok(&["continue", "auth"]), &HEADINGS);
    session.stop(false);

    session.prompt("Start on invoices");
    session.devdocs(&["create", "billing"]);
    assert_has(&sandbox.ok(&["continue", "billing"]), &["Start on invoices"]);
    std::fs::remove_dir_all(sandbox.dir.join("dev/active/billing")).unwrap();
    sandbox.ok(&["create", "billing"]);
    assert_lacks(&sandbox.ok(&["continue", "billing"]), &HEADINGS);
}
