//! What was said and done after the notes were saved, as a later session hears of it.

use serde_json::json;

use crate::session::{Session, project};
use crate::support::{Sandbox, assert_has, assert_lacks};

fn at_work(sandbox: &Sandbox) -> Session<'_> {
    let session = Session { sandbox, id: "first" };
    session.devdocs(&["continue", "export"]);
    session
}

fn reply(session: &Session, text: &str) {
    session.send("Stop", &json!({"last_assistant_message": text}));
}

#[test]
fn a_later_session_hears_the_last_reply_until_the_notes_are_saved() {
    let sandbox = project(&["export", "import"]);
    let first = at_work(&sandbox);
    reply(&first, "The header is written.");
    reply(&first, "The rows are written.\n\n## Next\n\nShall I add totals?");
    assert_lacks(&first.start("compact"), &["The rows are written"]);

    let later = Session {
        sandbox: &sandbox,
        id: "later",
    };
    let brief = later.devdocs(&["continue", "export"]);
    assert_has(
        &brief,
        &[
            "- The agent, not checked: \"The header is written.\"\n",
            "- The agent, not checked: \"The rows are written. ## Next Shall I add totals?\"\n",
        ],
    );
    assert_lacks(&sandbox.ok(&["continue", "import"]), &["The rows are written"]);

    sandbox.ok(&["update", "export", "--state", "Totals are next"]);
    assert_lacks(&later.devdocs(&["continue", "export"]), &["The rows are written"]);
}

#[test]
fn a_summary_without_a_note_leaves_its_current_work_and_next_step() {
    let sandbox = project(&["export"]);
    let first = at_work(&sandbox);
    reply(&first, "The header is written.");
    first.raw("PreCompact", &json!({"trigger": "auto"}));
    let summary = "<summary>\n8. Current Work:\n   Quoting commas.\n\n9. Optional Next Step:\n   Try a name with one.\n</summary>";
    first.raw(
        "SubagentStop",
        &json!({"agent_id": "a1", "agent_type": "", "last_assistant_message": summary}),
    );
    let brief = sandbox.ok(&["continue"]);
    assert_has(
        &brief,
        &["summary, not checked: \"Current work: Quoting commas. Next step: Try a name with one.\""],
    );
}

#[test]
fn nothing_is_kept_of_a_subagent_a_session_without_the_task_or_with_autosave_off() {
    let sandbox = project(&["export"]);
    reply(
        &Session {
            sandbox: &sandbox,
            id: "idle",
        },
        "UNRELATED",
    );
    let first = at_work(&sandbox);
    let summary = "8. Current Work:\n   UNRELATED";
    first.raw("PreCompact", &json!({"agent_id": "a1"}));
    first.raw(
        "SubagentStop",
        &json!({"agent_id": "a2", "agent_type": "", "last_assistant_message": summary}),
    );
    assert_lacks(&sandbox.ok(&["continue"]), &["UNRELATED"]);

    sandbox.write(".devdocs/config.yaml", "hooks: {autosave: false}");
    reply(&first, "UNRELATED");
    sandbox.write(".devdocs/config.yaml", "");
    assert_lacks(&sandbox.ok(&["continue"]), &["UNRELATED"]);
}

#[test]
fn the_last_reply_stays_out_of_the_project() {
    let sandbox = project(&["export"]);
    reply(&at_work(&sandbox), "PRIVATE-REPLY with password=tulips");
    assert_has(&sandbox.ok(&["continue"]), &["PRIVATE-REPLY with password=[masked]"]);
    assert_lacks(&sandbox.ok(&["handoff", "export"]), &["PRIVATE-REPLY"]);
    for (_, bytes) in sandbox.files() {
        assert_lacks(&String::from_utf8_lossy(&bytes), &["PRIVATE-REPLY"]);
    }
}

#[test]
fn the_last_reply_can_be_forgotten() {
    let sandbox = project(&["export"]);
    for forget in [&["said", "--forget"][..], &["said", "export", "--forget"]] {
        reply(&at_work(&sandbox), "PRIVATE-REPLY");
        assert_has(&sandbox.ok(&["continue"]), &["PRIVATE-REPLY"]);
        sandbox.ok(forget);
        assert_lacks(&sandbox.ok(&["continue"]), &["PRIVATE-REPLY"]);
    }
}

#[test]
fn a_secret_that_is_saved_on_purpose_is_written_with_a_warning() {
    let sandbox = project(&["export"]);
    let ran = sandbox.run(&["update", "--decision", "Log in with password=tulips"]);
    assert_has(
        &format!("{}{}", ran.out, ran.err),
        &["looks like a key, a token or a password"],
    );
    assert_has(&sandbox.role("export", "context"), &["password=tulips"]);
    let ran = sandbox.run(&["update", "--decision", "Stream the rows"]);
    assert_lacks(&format!("{}{}", ran.out, ran.err), &["looks like a key"]);
}

/// The text of one part of the brief, or nothing.
fn part(sandbox: &Sandbox, name: &str) -> String {
    let report = sandbox.json(&["continue", "export"]);
    let mut sections = report["sections"].as_array().unwrap().iter();
    let section = sections.find(|section| section["name"] == name);
    section
        .map_or("", |section| section["text"].as_str().unwrap())
        .to_owned()
}

#[test]
fn a_reversal_follows_the_opening_in_order_and_an_older_message_comes_last() {
    let sandbox = project(&["export"]);
    let first = at_work(&sandbox);
    first.prompt("Let the first match win");
    first.devdocs(&["update", "--state", "Rules load", "--decision", "First match wins"]);
    first.prompt("No, the longest match wins");
    for file in ["src/rules.rs", "src/load.rs", "src/rules.rs"] {
        let input = json!({"file_path": sandbox.dir.join(file)});
        first.send("PostToolUse", &json!({"tool_name": "Edit", "tool_input": input}));
    }
    reply(&first, "Rules are sorted by length.");

    let brief = sandbox.ok(&["continue", "export"]);
    let in_order = [
        "Rules load\n## Since the notes were saved\n",
        ":\n- \"No, the longest match wins\"\n- Edited src/load.rs, src/rules.rs\n- The agent, not checked: \"Rules are",
        "- First match wins",
        "## The user said earlier",
        ":\n- \"Let the first match win\"",
    ];
    assert_has(&brief, &in_order);
    assert!(in_order.map(|text| brief.find(text)).is_sorted(), "{brief}");
}

#[test]
fn a_tick_or_a_checkout_is_no_save_but_an_edit_by_hand_is() {
    let sandbox = project(&["export"]);
    let notes = "Last Updated: 2020-01-02\n\n## Current State\n\n3 tests fail\n";
    sandbox.task("export", ["", notes, "- [ ] 1.1 Header\n- [ ] 1.2 Rows\n"]);
    at_work(&sandbox).prompt("Use semicolons");
    sandbox.ok(&["update", "export", "--done", "1.1"]);
    let file = "dev/active/export/export-context.md";
    sandbox.write(file, sandbox.read(file).replace('\n', "\r\n"));
    assert_has(&part(&sandbox, "since_notes"), &["Use semicolons"]);

    sandbox.write(file, sandbox.read(file).replace("3 tests", "2 tests"));
    assert_eq!(part(&sandbox, "since_notes"), "");
    assert_has(&part(&sandbox, "said"), &["Use semicolons"]);
}

#[test]
fn the_message_that_leads_to_reading_the_notes_is_newer_than_they_are() {
    let sandbox = &project(&["export", "import"]);
    let session = Session { sandbox, id: "first" };
    session.prompt("Use semicolons after all");
    session.devdocs(&["continue", "export"]);
    assert_has(&part(sandbox, "since_notes"), &["Use semicolons"]);
    session.devdocs(&["update", "--decision", "Semicolons"]);
    session.devdocs(&["continue", "export"]);
    assert_eq!(part(sandbox, "since_notes"), "");
}

#[test]
fn what_a_recap_quotes_is_called_newer_and_not_repeated() {
    let sandbox = &project(&["export"]);
    let first = at_work(sandbox);
    first.prompt("Use semicolons after all");
    reply(&first, "The rows have their new separator.");
    first.send("SessionEnd", &json!({"reason": "clear"}));
    let second = Session { sandbox, id: "second" };
    second.start("clear");
    let told = second.prompt("continue");
    assert_has(&told, &["- The user's latest message in the recap above"]);
    assert_eq!(told.matches("their new separator").count(), 1, "{told}");
    assert_lacks(&told, &["\"Use semicolons"]);
}

#[test]
fn a_later_handoff_takes_the_place_of_a_reply_but_not_of_the_users_words() {
    let sandbox = project(&["export"]);
    let first = at_work(&sandbox);
    first.prompt("Use semicolons");
    reply(&first, "The header is written.");
    let handoff = |date| format!("## Handoff: export ({date} 09:00)\n\nThe rows are half written.\n");
    sandbox.write("dev/active/export/SESSION_STATE.md", handoff("2020-01-02"));
    assert_has(&part(&sandbox, "since_notes"), &["Use semicolons", "The header"]);
    sandbox.write("dev/active/export/SESSION_STATE.md", handoff("2026-03-11"));
    let since = part(&sandbox, "since_notes");
    assert_has(&since, &["Use semicolons"]);
    assert_lacks(&since, &["The header"]);
}
