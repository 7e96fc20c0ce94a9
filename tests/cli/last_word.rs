//! The agent's last reply, and a summary that holds no note, as a later session hears of them.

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
            "The agent's last reply",
            "> The rows are written. ## Next Shall I add totals?",
        ],
    );
    assert_lacks(&brief, &["The header"]);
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
        &["> Current work: Quoting commas.", "> Next step: Try a name with one."],
    );
    assert_lacks(&brief, &["The header"]);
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
