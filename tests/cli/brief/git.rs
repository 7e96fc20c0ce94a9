//! Which commits make the brief say that its notes are behind.

use crate::support::{Sandbox, assert_has, assert_lacks};

const TASKS: &str = "- [x] Read the probe\n- [ ] Draw the chart\n";

#[test]
fn the_opening_says_that_the_notes_are_behind() {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", "## Current State\n\nThe probe reads.\n", TASKS]);
    sandbox.commit("2026-03-01", "Save the notes");
    sandbox.write("chart.rs", "");
    sandbox.commit("2026-03-02", "Draw a line");
    let brief = sandbox.ok(&["continue"]);
    let (opening, _) = brief.split_once("\n## ").unwrap();
    assert_has(opening, &["The notes are behind: 1 commit since"]);
}

#[test]
fn a_commit_of_another_tasks_notes_is_no_work() {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", "", TASKS]);
    sandbox.commit("2026-03-01", "Save the notes");
    sandbox.task("b", ["", "", TASKS]);
    sandbox.commit("2026-03-02", "Start another task");
    assert_lacks(&sandbox.ok(&["continue", "a"]), &["behind"]);
}

#[test]
fn in_a_monorepo_only_the_projects_own_folder_counts() {
    let sandbox = Sandbox::with_git();
    sandbox.write("oven/dev/active/a/tasks.md", TASKS);
    sandbox.commit("2026-03-01", "Save the notes");
    for number in 0..22 {
        sandbox.write("till/till.rs", number.to_string());
        sandbox.commit("2026-03-02", "Change the till");
    }
    sandbox.write("till/draft.rs", "");
    assert_lacks(&sandbox.ok(&["-C", "oven", "continue"]), &["behind", "till"]);

    sandbox.write("oven/chart.rs", "");
    sandbox.commit("2026-03-03", "Draw a line");
    assert_has(
        &sandbox.ok(&["-C", "oven", "continue"]),
        &["behind: 1 commit since", "Draw a line"],
    );
}
