//! What 0.2.0 kept in the user's state folder: messages, last words, summarisers' notes, and what the user has been told.

use serde_json::json;

use super::fixture::{V1, V2};
use crate::session::Session;
use crate::support::{assert_has, assert_lacks};

const KILN_MESSAGES: [&str; 5] = [
    "Never fire it unattended",
    "Which cone?",
    "Cone six",
    "not with wet clay",
    "Die Tür bleibt zu, 窑很热",
];
const KILN_REPLY: &str = "The door seal is cut, and not glued yet.";
const JUG_MESSAGE: &str = "The spout must not drip";
const TASKLESS_MESSAGE: &str = "Glazes must be free of lead";

#[test]
fn a_tasks_messages_are_listed_and_quoted_in_order() {
    let sandbox = V2.open();
    for command in ["said", "continue"] {
        let text = sandbox.ok(&[command, "kiln"]);
        assert_has(&text, &KILN_MESSAGES);
        assert!(KILN_MESSAGES.map(|message| text.find(message)).is_sorted(), "{text}");
        assert_lacks(&text, &[JUG_MESSAGE, TASKLESS_MESSAGE]);
    }
    assert_has(
        &sandbox.ok(&["said"]),
        &[KILN_MESSAGES[0], JUG_MESSAGE, TASKLESS_MESSAGE],
    );
}

#[test]
fn a_session_with_no_task_hands_its_messages_to_the_first_one() {
    let sandbox = &V2.open();
    let session = Session {
        sandbox,
        id: "wandering",
    };
    session.devdocs(&["continue", "bell"]);
    assert_has(&sandbox.ok(&["said", "bell"]), &[TASKLESS_MESSAGE]);
}

#[test]
fn a_session_that_goes_on_adds_its_new_messages_and_repeats_none() {
    let sandbox = &V2.open();
    Session { sandbox, id: "talking" }.prompt("Cool it overnight");
    let said = sandbox.ok(&["said", "kiln"]);
    for message in KILN_MESSAGES.into_iter().chain(["Cool it overnight"]) {
        assert_eq!(said.matches(message).count(), 1, "{message} in {said}");
    }
}

#[test]
fn a_forgotten_message_does_not_come_back_from_the_transcript() {
    let sandbox = &V2.open();
    let session = Session {
        sandbox,
        id: "forgetful",
    };
    session.prompt("Make the neck narrow");
    session.stop(false);
    let said = sandbox.ok(&["said"]);
    assert_has(&said, &["Make the neck narrow"]);
    assert_lacks(&said, &["my aunt"]);
}

#[test]
fn the_last_word_is_in_the_brief_until_the_notes_change() {
    let sandbox = V2.open();
    for (task, last_word) in [("kiln", KILN_REPLY), ("jug", "Pulling the handle from a coil.")] {
        assert_has(&sandbox.ok(&["continue", task]), &[last_word]);
        sandbox.ok(&["update", task, "--state", "Drying"]);
        assert_lacks(&sandbox.ok(&["continue", task]), &[last_word]);
    }
}

#[test]
fn forgetting_a_task_deletes_its_messages_and_last_word_from_the_state_folder() {
    let sandbox = V2.open();
    sandbox.ok(&["said", "kiln", "--forget"]);
    assert_has(&sandbox.ok(&["said"]), &[JUG_MESSAGE]);
    let mut everything = sandbox.ok(&["continue", "kiln"]);
    for entry in walkdir::WalkDir::new(sandbox.home.join(".local")) {
        everything += &std::fs::read_to_string(entry.unwrap().path()).unwrap_or_default();
    }
    assert_lacks(&everything, &KILN_MESSAGES);
    assert_lacks(&everything, &[KILN_REPLY]);
}

#[test]
fn a_note_that_the_release_asked_for_is_saved() {
    let sandbox = &V2.open();
    let session = Session {
        sandbox,
        id: "compacting",
    };
    let note = format!(
        "{}## Current State\nThe foot is trimmed.\n</devdocs-note>",
        V2.text("vase-note-tag")
    );
    session.raw("PostCompact", &json!({"compact_summary": note}));
    assert_has(
        &sandbox.read("notes/active/vase/vase-context.md"),
        &["The foot is trimmed."],
    );
}

#[test]
fn a_saved_note_is_announced_once() {
    let sandbox = &V2.open();
    let session = Session {
        sandbox,
        id: "summarised",
    };
    assert_has(
        &session.raw("SessionStart", &json!({"source": "compact"})),
        &["devdocs undo kiln"],
    );
    assert_lacks(
        &session.raw("SessionStart", &json!({"source": "resume"})),
        &["devdocs undo kiln"],
    );
}

#[test]
fn a_note_that_could_not_be_applied_comes_with_a_command_that_applies_it() {
    let sandbox = &V2.open();
    let told = Session { sandbox, id: "unlucky" }.start("compact");
    let (_, rest) = told.split_once("devdocs update urn --from ").expect(&told);
    sandbox.ok(&["update", "urn", "--from", rest.split('`').next().unwrap()]);
    assert_has(&sandbox.ok(&["continue", "urn"]), &["The handles cracked in drying."]);
}

#[test]
fn whoever_upgrades_hears_once_what_is_now_kept() {
    for release in [V1, V2] {
        let sandbox = &release.open();
        let start = |id| Session { sandbox, id }.raw("SessionStart", &json!({"source": "startup"}));
        assert_has(&start("new"), &["journal", "keep_prompts"]);
        assert_lacks(&start("newer"), &["keep_prompts"]);
    }
}
