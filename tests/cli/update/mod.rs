//! `devdocs update`.

mod changing_plans;
mod checklist_edits;
mod conflicts;
mod replan;
mod undo;

use crate::support::{Sandbox, assert_has, feed, run};

const TASKS: &str = "## Phase 1\n- [ ] 1.1 Sign tokens\n- [ ] 1.2 Rotate tokens\n";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.task("auth", ["# Old plan\n", "# Auth\n\nLast Updated: 2026-01-01\n", TASKS]);
    sandbox
}

#[test]
fn every_flag_lands_in_one_call() {
    let sandbox = project();
    let flags = "--done|1.1|--start|rotate|--add|Guard|--phase|Routes|--add|Revoke|--phase|1|--state|-5 ms faster|--next|Log it|--next|Fix it|--decision|Tokens: many hosts|--avoid|Strict cookies|--blocker|No key|--pin|Node 20|--key-file|src/a.ts|--note|Links|RFC 6749";
    let receipt = sandbox.ok(&["update"].into_iter().chain(flags.split('|')).collect::<Vec<_>>());
    insta::assert_snapshot!([receipt, sandbox.role("auth", "context"), sandbox.role("auth", "tasks")].join("\n"));
}

#[test]
fn a_note_comes_from_standard_input() {
    let sandbox = project();
    let note = "## Current State\nIt isn't \"$done\".\n\n- [x] Sign tokens\n";
    assert_has(
        &feed(sandbox.command(&["update", "--from", "-"]), note).ok(),
        &["auth: 1 of 2 done", "done 1.1 Sign tokens", "saved Current State"],
    );
    assert_has(&sandbox.role("auth", "context"), &["It isn't \"$done\"."]);
    assert_has(
        &feed(sandbox.command(&["update", "--from", "-"]), note).ok(),
        &["nothing to change"],
    );
    assert_has(
        &feed(sandbox.command(&["update", "--from", "-"]), "\n").refused(),
        &["nothing to save"],
    );
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let sandbox = project();
    assert_has(
        &sandbox.ok(&["update", "--done", "1.1", "--dry-run"]),
        &[
            "@@ -1,3 +1,3 @@\n ## Phase 1\n-- [ ] 1.1 Sign tokens\n+- [x] 1.1 Sign tokens\n - [ ] 1.2",
            "nothing was written",
        ],
    );
    assert_eq!(sandbox.role("auth", "tasks"), TASKS);
    assert!(!sandbox.exists(".devdocs"));
}

#[test]
fn one_bad_change_stops_them_all() {
    let sandbox = project();
    assert_has(
        &sandbox.refused(&["update", "--state", "x", "--done", "tokens"]),
        &["matches 2 items", "1.1 Sign tokens", "1.2 Rotate tokens"],
    );
    assert_has(
        &sandbox.refused(&["update", "--done", "1.1", "--state", " "]),
        &["is empty"],
    );
    assert_has(&sandbox.refused(&["update", "--next", "--dry-run"]), &["is a flag"]);
    assert_has(
        &run(sandbox.command(&["update", "--done", "1.1"]).env("DEVDOCS_NOW", "soon")).refused(),
        &["DEVDOCS_NOW"],
    );
}

#[test]
fn an_id_still_means_its_item_after_the_file_has_changed() {
    let sandbox = Sandbox::new();
    sandbox.task("a", ["", "", "- [ ] One\n- [ ] Two\n"]);
    let listed = sandbox.json(&["status", "a"]);
    let id = listed["tasks"][0]["items"][1]["id"].as_str().unwrap();
    sandbox.task("a", ["", "", "- [ ] Zero\n- [ ] One\n- [ ] Two\n"]);
    sandbox.ok(&["update", "--done", id]);
    assert_eq!(sandbox.role("a", "tasks"), "- [ ] Zero\n- [ ] One\n- [x] Two\n");
    sandbox.task("a", ["", "", "- [ ] Zero\n- [ ] One\n"]);
    assert_has(&sandbox.refused(&["update", "--done", id]), &["no item with the id"]);
}

#[test]
fn with_no_change_it_merges_and_says_that_nothing_was_saved() {
    let sandbox = project();
    sandbox.task("auth", ["", "- [x] Sign tokens\n", ""]);
    assert_has(&sandbox.ok(&["status"]), &["1/2", "ticked only in the context file"]);
    assert_has(&sandbox.ok(&["update"]), &["done 1.1", "No notes were saved"]);
    assert_has(&sandbox.role("auth", "tasks"), &["[x] 1.1"]);
}

#[test]
fn a_new_plan_keeps_the_old_one_and_adds_only_new_steps() {
    let sandbox = project();
    sandbox.write("new.md", "## Phase 1\n1. Sign tokens\n2. Revoke tokens\n");
    sandbox.ok(&["update", "--plan", "new.md"]);
    assert_eq!(sandbox.read("dev/active/auth/auth-plan-2026-03-10.md"), "# Old plan\n");
    assert_eq!(sandbox.role("auth", "plan"), sandbox.read("new.md"));
    assert_eq!(
        sandbox.role("auth", "tasks"),
        format!("{TASKS}- [ ] 1.3 Revoke tokens\n")
    );
    assert_has(&sandbox.ok(&["update", "--plan", "new.md"]), &["nothing to change"]);
    sandbox.write("new.md", "## Phase 1\n1. Sign tokens\n");
    assert_has(
        &sandbox.ok(&["update", "--plan", "new.md"]),
        &["`--drop 1.3`", "auth-plan-2026-03-10-2.md"],
    );
}
