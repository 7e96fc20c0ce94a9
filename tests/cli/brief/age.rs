//! Git tells which notes are older than the ticks.

use crate::support::{Sandbox, assert_has};

const CONTEXT: &str = "## Current State\n\nThe oven is cold.\n\n## Next Steps\n\n1. Buy a probe\n\n\
                       ## Blockers\n- No fuse\n\n## Decisions\n- Degrees are whole numbers\n";

fn list(ticks: usize) -> String {
    let item = |number| format!("- [{}] 1.{number} Bake\n", if number <= ticks { 'x' } else { ' ' });
    (1..=9).map(item).collect()
}

fn saved_at(ticks: usize) -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", CONTEXT, &list(ticks)]);
    sandbox.commit("2026-03-01", "Save the notes");
    sandbox
}

#[test]
fn notes_stay_current_for_a_few_ticks_and_are_dated_after_many() {
    let sandbox = saved_at(1);
    sandbox.task("a", ["", CONTEXT, &list(4)]);
    sandbox.commit("2026-03-02", "Bake");
    let current = ["## Next\n1. Buy a probe", "## State\nThe oven is cold."];
    assert_has(&sandbox.ok(&["continue"]), &current);

    sandbox.task("a", ["", &CONTEXT.replace('\n', "\r\n"), &list(7)]);
    let dated = [
        "## Next (written before the last 6 ticks)\n1. Buy a probe\nNext item: 1.8",
        "## State (written before the last 6 ticks)\nThe oven is cold.",
        "## Blockers (written before the last 6 ticks)\n- No fuse",
        "## Decisions\n",
    ];
    assert_has(&sandbox.ok(&["continue"]), &dated);
    sandbox.commit("2026-03-03", "Bake on");
    assert_has(&sandbox.ok(&["continue"]), &dated);
}

#[test]
fn notes_from_before_the_first_tick_are_dated_until_they_are_revised() {
    let sandbox = saved_at(0);
    sandbox.task("a", ["", CONTEXT, &list(1)]);
    let dated = [
        "## Next (written before the last tick)\n1. Buy a probe",
        "## State (written",
    ];
    assert_has(&sandbox.ok(&["continue"]), &dated);
    sandbox.ok(&["update", "a", "--state", "The oven is hot."]);
    assert_has(&sandbox.ok(&["continue"]), &["## State\nThe oven is hot."]);
}

#[test]
fn an_old_state_is_doubted_beside_a_newer_one() {
    let sandbox = saved_at(1);
    let tasks = format!("## Status\n\nSix loaves are out.\n\n## Work\n{}", list(7));
    sandbox.task("a", ["", CONTEXT, &tasks]);
    let brief = sandbox.ok(&["continue"]);
    let (current, doubted) = brief.split_once("## May be out of date").unwrap();
    assert_has(current, &["## State\n", "Six loaves are out."]);
    assert_has(doubted, &["The oven is cold. (seems older than the ticks)"]);
}
