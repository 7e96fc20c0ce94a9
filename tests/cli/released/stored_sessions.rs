//! The session and edit records that the releases wrote. A record that does not parse is silently the default one, so
//! each field has a test of what it causes.

use super::fixture::{self, V1, V2};
use crate::session::Session;
use crate::support::{assert_has, assert_lacks};

const LAMP_STATE: &str = "The dimmer flickers";
const BELL_STATE: &str = "The mould is dry";

#[test]
fn each_session_is_still_tied_to_its_task() {
    fixture::in_each(|sandbox| {
        assert_has(&Session { sandbox, id: "working" }.start("resume"), &[LAMP_STATE]);
        assert_has(&Session { sandbox, id: "ended" }.start("resume"), &[BELL_STATE]);
        assert_lacks(
            &Session { sandbox, id: "new" }.start("resume"),
            &[LAMP_STATE, BELL_STATE],
        );
    });
}

#[test]
fn a_context_is_not_given_its_brief_or_a_reminder_twice() {
    fixture::in_each(|sandbox| {
        let session = Session { sandbox, id: "working" };
        assert_eq!(session.prompt("continue"), "");
        assert_eq!(session.prompt("the firmware again"), "");
    });
}

#[test]
fn unsaved_edits_are_still_named() {
    fixture::in_each(|sandbox| {
        sandbox.commit("2026-03-10", "Leave git no edits to name");
        assert_has(&sandbox.ok(&["continue", "lamp"]), &["src/wick.rs", "src/shade.rs"]);
    });
}

#[test]
fn a_session_under_way_with_no_task_hands_its_edits_to_the_first_one() {
    fixture::in_each(|sandbox| {
        sandbox.commit("2026-03-10", "Leave git no edits to name");
        let session = Session {
            sandbox,
            id: "taskless",
        };
        assert_eq!(session.prompt("continue"), "");
        assert_lacks(&sandbox.ok(&["continue", "bell"]), &["src/clapper.rs"]);
        session.devdocs(&["continue", "bell"]);
        assert_has(&sandbox.ok(&["continue", "bell"]), &["src/clapper.rs"]);
    });
}

#[test]
fn tokens_are_counted_from_the_last_save() {
    // The notes were saved at 30,000 tokens, 32,000 were last seen, and the config allows 5,000. That doubles where a
    // summariser's note has been saved.
    for (release, due) in [(V1, 35_000), (V2, 40_000)] {
        let sandbox = &release.open();
        let session = Session { sandbox, id: "working" };
        assert_eq!(session.prompt("with nothing new to read"), "");
        session.reach(due - 1);
        assert_eq!(session.prompt("nearly"), "");
        session.reach(due);
        assert_has(&session.prompt("there"), &["devdocs update lamp"]);
    }
}

#[test]
fn a_full_context_is_nudged_unless_it_has_been() {
    // The later fixture has a saved summariser's note, after which a full context is not nudged.
    let sandbox = &V1.open();
    assert_has(&Session { sandbox, id: "full" }.prompt("go on"), &["91%"]);
    let warned = Session { sandbox, id: "warned" };
    assert_eq!(warned.prompt("go on"), "");
    assert_eq!(warned.edit("src/shade.rs"), "");
    assert_eq!(warned.stop(false), "");
}

#[test]
fn the_task_in_hand_is_carried_over_a_clear() {
    fixture::in_each(|sandbox| {
        // The brief on resuming shows that "continue" tied the session, which a mere guess at the task would not.
        let cleared = Session { sandbox, id: "cleared" };
        cleared.prompt("continue");
        assert_has(&cleared.start("resume"), &[BELL_STATE]);

        // The release saw the old session end, and today's binary sees the new one begin.
        let new = Session { sandbox, id: "new" };
        new.start("clear");
        new.prompt("continue");
        assert_has(&new.start("resume"), &[LAMP_STATE]);
    });
}

#[cfg(unix)]
#[test]
fn the_turns_edits_run_the_approved_command_and_not_the_declined_one() {
    fixture::in_each(|sandbox| {
        Session { sandbox, id: "working" }.stop(false);
        assert!(sandbox.exists("src/approved-ran"));
        assert!(!sandbox.exists("declined-ran"));
    });
}
