//! Which captured plan `--last-plan` takes.

use serde_json::json;

use crate::session::{Session, project};
use crate::support::{assert_has, assert_lacks, run};

fn propose(session: &Session, title: &str) {
    let plan = json!({"plan": format!("# {title}\n\n1. Build it\n")});
    session.raw("PreToolUse", &json!({"tool_name": "ExitPlanMode", "tool_input": plan}));
}

fn approve(session: &Session, title: &str) {
    propose(session, title);
    let plan = json!({"plan": format!("# {title}\n\n1. Build it\n")});
    session.raw(
        "PostToolUse",
        &json!({"tool_name": "ExitPlanMode", "tool_response": plan}),
    );
}

#[test]
fn an_approved_plan_outlasts_drafts_of_any_session() {
    let sandbox = &project(&[]);
    let session = Session { sandbox, id: "s" };
    approve(&session, "Shelves");
    for id in ["a", "b", "c", "d", "e", "f"] {
        propose(&Session { sandbox, id }, "Elsewhere");
    }
    propose(&session, "Doors");
    assert_has(
        &session.devdocs(&["create", "one", "--last-plan"]),
        &["\"Shelves\" (approved)"],
    );
    assert_has(
        &session.devdocs(&["create", "two", "--last-plan"]),
        &["\"Doors\" (its approval was not seen)"],
    );
}

#[test]
fn a_plan_that_was_followed_by_a_clear_counts_as_the_last() {
    let sandbox = &project(&[]);
    let session = Session { sandbox, id: "s" };
    approve(&session, "Shelves");
    propose(&session, "Doors");
    session.raw("SessionEnd", &json!({"reason": "clear"}));
    assert_has(
        &Session { sandbox, id: "next" }.devdocs(&["create", "one", "--last-plan"]),
        &["\"Doors\""],
    );
}

#[test]
fn a_plan_that_is_old_or_has_a_task_is_taken_with_a_warning() {
    let sandbox = &project(&["attic"]);
    approve(&Session { sandbox, id: "s" }, "Shelves");
    let first = sandbox.run(&["create", "one", "--last-plan"]);
    assert_lacks(&(first.out + &first.err), &["last captured plan"]);
    for args in [["create", "two", "--last-plan"], ["update", "attic", "--last-plan"]] {
        let ran = run(sandbox.command(&args).env("DEVDOCS_NOW", "2026-03-14T12:00:00Z"));
        assert_eq!(ran.code, 0);
        assert_has(&(ran.out + &ran.err), &["already has a task and is 4 days old"]);
    }
}

#[test]
fn a_plan_follows_its_session_into_a_worktree() {
    let sandbox = &project(&["attic"]);
    sandbox.git(&["init", "-q"]);
    sandbox.commit("2026-03-01", "Start");
    let session = Session { sandbox, id: "s" };
    approve(&session, "Shelves");
    sandbox.git(&["worktree", "add", "-q", "../side"]);
    assert_has(
        &session.devdocs(&["-C", "../side", "create", "one", "--last-plan"]),
        &["\"Shelves\""],
    );
    assert_lacks(&session.start("startup"), &["no task yet"]);
}
