//! The summariser retires the user's messages that are spent, or that the notes now hold.

use super::{Compaction, kiln};
use crate::session::{Session, project};
use crate::support::{Sandbox, assert_has, assert_lacks};

const MESSAGES: [&str; 3] = ["yes, delete the old log", "Show degrees in Celsius", "Mind the cat"];

fn say_all(sandbox: &Sandbox) -> Session<'_> {
    let session = Session { sandbox, id: "s" };
    for message in MESSAGES {
        session.prompt(message);
    }
    session
}

#[test]
fn a_retired_message_leaves_the_brief_until_it_is_said_again_and_said_keeps_it() {
    let sandbox = &kiln();
    let session = say_all(sandbox);
    let compaction = Compaction::begin(sandbox);
    assert_has(
        &compaction.request,
        &["- M1: \"yes, delete the old log\"\n- M2: \"Show"],
    );
    let told = compaction.finish_with_note("## Constraints\n- Celsius only\n## Retired\n- M1, M2, B1: over");
    assert_has(
        &told.model,
        &["Celsius only", MESSAGES[2], "(+2 more: devdocs said kiln)"],
    );
    assert_lacks(&told.model, &[MESSAGES[0], MESSAGES[1], "new relay"]);
    assert_has(&sandbox.ok(&["said", "kiln"]), &MESSAGES);
    assert_lacks(&sandbox.role("kiln", "context"), &MESSAGES);
    assert_lacks(&Compaction::begin(sandbox).request, &MESSAGES[..2]);

    session.prompt(MESSAGES[1]);
    assert_has(&sandbox.ok(&["continue"]), &[MESSAGES[1]]);
}

#[test]
fn undoing_the_save_brings_the_messages_back() {
    let sandbox = &kiln();
    say_all(sandbox);
    Compaction::begin(sandbox).finish_with_note("## Constraints\n- Celsius only\n## Retired\n- M2: noted");
    assert_lacks(&sandbox.ok(&["continue"]), &[MESSAGES[1]]);
    sandbox.ok(&["undo", "kiln"]);
    assert_has(&sandbox.ok(&["continue"]), &MESSAGES);
}

#[test]
fn a_note_that_is_not_saved_whole_retires_no_message() {
    let sandbox = &kiln();
    say_all(sandbox);
    let told = Compaction::begin(sandbox).finish_with_note("## Pinned\n- Celsius only\n## Retired\n- M2: noted");
    assert_has(&told.model, &MESSAGES);
}

#[test]
fn a_session_with_no_task_retires_its_own() {
    let sandbox = &project(&["auth", "billing"]);
    say_all(sandbox);
    let told = Compaction::begin(sandbox).finish_with_note("## Retired\n- M1: spent");
    assert_has(&told.model, &MESSAGES[1..]);
    assert_lacks(&told.model, &[MESSAGES[0]]);
}

#[test]
fn the_summariser_is_shown_no_message_while_keeping_is_off() {
    let sandbox = &kiln();
    say_all(sandbox);
    sandbox.write(".devdocs/config.yaml", "hooks: {keep_prompts: false}\n");
    let request = Compaction::begin(sandbox).request;
    assert_has(&request, &["The probe reads low"]);
    assert_lacks(&request, &MESSAGES);
}
