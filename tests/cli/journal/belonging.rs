//! A journal belongs to its repository, and an entry to the task that it was really for.

use std::fs;

use serde_json::json;

use crate::session::{Session, project};
use crate::support::{Sandbox, assert_has, assert_lacks, run};

const RULE: &str = "Never use gas";

fn say_for<'a>(sandbox: &'a Sandbox, task: &str) -> Session<'a> {
    let session = Session { sandbox, id: "first" };
    session.devdocs(&["continue", task]);
    session.prompt(RULE);
    session
}

#[test]
fn it_follows_a_moved_project_and_never_reaches_a_new_one_in_the_old_place() {
    for sandbox in [Sandbox::new(), Sandbox::with_git()] {
        sandbox.ok(&["create", "oven"]);
        say_for(&sandbox, "oven");
        let moved = sandbox.home.join("moved");
        fs::rename(&sandbox.dir, &moved).unwrap();
        fs::create_dir(&sandbox.dir).unwrap();
        sandbox.ok(&["create", "oven"]);
        assert_lacks(&sandbox.ok(&["said"]), &[RULE]);
        assert_has(&run(sandbox.command(&["continue"]).current_dir(&moved)).ok(), &[RULE]);
    }
}

#[test]
fn it_outlasts_git_init_and_git_clean() {
    let sandbox = &project(&["oven"]);
    let session = say_for(sandbox, "oven");
    sandbox.git(&["init", "-q", "-b", "main"]);
    Session {
        id: "second",
        ..session
    }
    .prompt("Mind the door");
    sandbox.commit("2026-03-02", "Start");
    sandbox.git(&["clean", "-fdxq"]);
    assert_has(&sandbox.ok(&["said"]), &[RULE, "Mind the door"]);
}

#[test]
fn a_task_keeps_its_messages_across_branches_and_shares_none_with_its_namesake() {
    let sandbox = &Sandbox::with_git();
    sandbox.write("README.md", "A kitchen\n");
    sandbox.commit("2026-03-01", "Start");
    for branch in ["timer", "oven"] {
        sandbox.git(&["checkout", "-qb", branch, "main"]);
        sandbox.ok(&["create", "fix", "--goal", &format!("The {branch} works")]);
        sandbox.commit("2026-03-02", branch);
    }
    say_for(sandbox, "fix");
    sandbox.git(&["checkout", "-qb", "later"]);
    assert_has(&sandbox.ok(&["continue", "fix"]), &[RULE]);
    sandbox.git(&["checkout", "-q", "timer"]);
    assert_lacks(&sandbox.ok(&["continue", "fix"]), &[RULE]);
}

#[test]
fn the_message_that_asks_for_a_new_task_reaches_it_and_earlier_turns_do_not() {
    let sandbox = &project(&["oven"]);
    let session = say_for(sandbox, "oven");
    session.stop(false);
    session.prompt("Now billing, with no floats");
    session.devdocs(&["create", "billing"]);
    let brief = sandbox.ok(&["continue", "billing"]);
    assert_has(&brief, &["no floats"]);
    assert_lacks(&brief, &[RULE]);
}

#[test]
fn a_session_that_was_only_shown_a_task_leaves_nothing_in_its_brief() {
    let sandbox = &project(&["oven"]);
    let session = Session { sandbox, id: "first" };
    session.prompt("Write my letter");
    assert_has(&session.start("compact"), &["Write my letter"]);
    session.send("Stop", &json!({"last_assistant_message": "The letter is ready."}));
    assert_lacks(&sandbox.ok(&["continue", "oven"]), &["letter"]);
}

#[test]
fn a_reply_is_quoted_as_it_was_said_and_names_its_branch() {
    let sandbox = &Sandbox::with_git();
    sandbox.ok(&["create", "oven", "--goal", "It heats"]);
    sandbox.commit("2026-03-02", "Start");
    sandbox.git(&["checkout", "-qb", "trial"]);
    say_for(sandbox, "oven").send("Stop", &json!({"last_assistant_message": "It reads `src/**/*.rs`."}));
    sandbox.git(&["checkout", "-q", "main"]);
    assert_has(
        &sandbox.ok(&["continue", "oven"]),
        &["`src/**/*.rs`", "on the branch trial"],
    );
}

#[test]
fn it_goes_after_thirty_idle_days() {
    let sandbox = &project(&["oven"]);
    say_for(sandbox, "oven");
    let said_on = |day: &str| run(sandbox.command(&["said"]).env("DEVDOCS_NOW", day)).ok();
    assert_has(&said_on("2026-04-08T12:00:00Z"), &[RULE]);
    assert_lacks(&said_on("2026-04-10T12:00:00Z"), &[RULE]);
    assert_lacks(&sandbox.ok(&["said"]), &[RULE]);
}
