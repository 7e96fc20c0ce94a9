//! The keys that 0.2.0 added.

use serde_json::{Value, json};

use super::{LIST, NUMBER, TEXT, TEXT_OR_NULL, assert_column_has, assert_shape, counts, item, project};
use crate::released::fixture::V2;
use crate::support::Sandbox;

fn waits() -> Value {
    let note = json!({"text": TEXT, "file": TEXT, "line": NUMBER, "handoff": TEXT_OR_NULL});
    json!({"blocked_items": [{"id": TEXT, "text": TEXT, "reason": TEXT}], "blockers": [note], "needs_person": [note]})
}

fn message() -> Value {
    json!({"kind": TEXT, "text": TEXT, "question": TEXT_OR_NULL})
}

#[test]
fn what_a_task_waits_for() {
    let sandbox = project();
    sandbox.ok(&[
        "update",
        "--block",
        "1.3",
        "--because",
        "No screws",
        "--blocker",
        "The shop is shut",
    ]);
    sandbox.ok(&["handoff", "--needs", "Sign off the fuse"]);
    let lamp = &sandbox.json(&["status", "lamp"])["tasks"][0];
    assert_shape(lamp, &waits());
    assert_shape(&lamp["items"][2], &json!({"state": "blocked", "reason": "No screws"}));
}

#[test]
fn the_standing_of_items() {
    let sandbox = Sandbox::new();
    let tasks =
        "## Phase 1: Beds (done)\n\n- [x] Dig\n- [ ] Rake\n\n## Phase 2: Paths\n\n- [ ] Sweep\n\n## Phase 3: Pond\n";
    sandbox.task("garden", ["", "", tasks]);
    let garden = &sandbox.json(&["status", "garden"])["tasks"][0];
    assert_shape(garden, &json!({"leftovers": 1, "empty_phases": [TEXT]}));
    assert_shape(&garden["items"][1], &json!({"standing": "leftover", "reason": TEXT}));
}

#[test]
fn a_worktree_that_is_ahead() {
    let sandbox = project();
    sandbox.git(&["init", "-q", "-b", "main"]);
    sandbox.commit("2026-03-09", "Start");
    sandbox.git(&["worktree", "add", "-q", "-b", "side", "../side"]);
    sandbox.ok(&[
        "-C", "../side", "update", "lamp", "--done", "1.2", "--start", "1.5", "--drop", "1.3",
    ]);
    let ahead = json!({"worktrees": [{
        "path": TEXT, "branch": "side", "status": "active", "counts": counts(), "done": ["1.2"], "doing": ["1.5"],
        "dropped": ["1.3"], "added_done": 0, "added_doing": 0, "next": "1.2", "is_finished": false,
    }]});
    assert_shape(&sandbox.json(&["status"])["tasks"][0], &ahead);
    assert_shape(&sandbox.json(&["continue"]), &ahead);
}

#[test]
fn the_briefs_stale_notes() {
    let sandbox = project();
    sandbox.task("lamp", ["", "## Next Steps\n\n1. Buy a bulb\n2. Wire\n", ""]);
    let stale = json!({"file": TEXT, "line": NUMBER, "reason": TEXT});
    assert_shape(&sandbox.json(&["continue"]), &json!({"stale": [stale]}));
}

#[test]
fn said() {
    let sandbox = V2.open();
    assert_shape(&sandbox.json(&["continue", "kiln"]), &json!({"said": [message()]}));
    let record = json!({"task": "kiln", "file": TEXT, "count": 4, "messages": [message()]});
    let kiln = sandbox.json(&["said", "kiln"]);
    assert_shape(
        &kiln,
        &json!({"keeping": true, "forgotten": false, "records": [record]}),
    );
    assert_column_has(&kiln["records"][0]["messages"], "kind", &["typed", "answer", "refusal"]);
    let all = sandbox.json(&["said"]);
    let records = all["records"].as_array().unwrap();
    assert!(records.iter().any(|record| record["session"] == "wandering"), "{all}");
    assert_shape(&sandbox.json(&["said", "--forget"]), &json!({"forgotten": true}));
}

#[test]
fn rename() {
    let sandbox = project();
    assert_shape(
        &sandbox.json(&["rename", "lamp", "light", "--dry-run"]),
        &json!({"diff": TEXT}),
    );
    let shape = json!({
        "task": "light", "old_name": "lamp", "moved": [{"from": TEXT, "to": TEXT}], "files": LIST, "warnings": LIST,
        "diff": null,
    });
    assert_shape(&sandbox.json(&["rename", "lamp", "light"]), &shape);
}

#[test]
fn the_list_of_decision_records_has_warnings() {
    assert_shape(&V2.open().json(&["adr"]), &json!({"warnings": LIST}));
}

#[test]
fn report() {
    let sandbox = project();
    let before = "## Light\n\n- [x] 1.1 Buy\n- [ ] 1.2 Wire\n- [!] 1.3 Mount\n- [ ] 1.4 Paint\n- [ ] 1.5 Test\n\
                  - [ ] 1.6 Dust\n- [ ] 1.7 Wrap it in paper\n- [ ] 1.8 Sell\n- [ ] 1.9 Post\n";
    let after = "## Light\n\n- [ ] 1.1 Buy\n- [x] 1.2 Wire\n- [ ] 1.3 Mount\n- [-] 1.4 Paint\n- [~] 1.5 Test\n\
                 - [ ] 1.7 Wrap it in brown paper\n- [ ] 1.8 Sell\n- [ ] 1.9 Post\n- [ ] 1.10 Send the invoice\n";
    sandbox.task("lamp", ["", "", before]);
    sandbox.git(&["init", "-q", "-b", "main"]);
    sandbox.commit("2026-02-01", "Start");
    sandbox.task("lamp", ["", "", after]);
    sandbox.ok(&[
        "update",
        "--block",
        "1.8",
        "--because",
        "No buyer",
        "--blocker",
        "The shop is shut",
    ]);
    sandbox.ok(&["update", "--decision", "A cold bulb", "--supersede", "A warm bulb"]);
    sandbox.ok(&[
        "update",
        "--state",
        "Lit",
        "--next",
        "Find a box",
        "--avoid",
        "Candles: they drip",
    ]);
    sandbox.ok(&["handoff", "--needs", "Sign off the fuse"]);
    sandbox.commit("2026-03-09", "Work");

    let version = json!({"name": "lamp", "status": "active", "counts": counts()});
    let task = json!({
        "name": "lamp", "dir": TEXT, "change": "changed", "error": null, "conflicts": LIST, "then": version, "now": version,
        "goal": TEXT, "diagnosis": null, "decisions": [TEXT], "superseded": [TEXT], "dead_ends": [TEXT],
        "done": [{"by": TEXT, "date": "2026-03-09", "commit": TEXT, "uncommitted": false}], "reworded": [{"was": TEXT}],
        "state": TEXT, "next_steps": TEXT, "next": item(),
    });
    let period = json!({"kind": "date", "since": "2026-03-03", "until": "2026-03-10", "base": TEXT});
    let report = sandbox.json(&["report"]);
    assert_shape(
        &report,
        &json!({"task": null, "gaps": LIST, "period": period, "tasks": [task]}),
    );
    assert_shape(&report["tasks"][0], &waits());
    for key in [
        "done",
        "started",
        "reopened",
        "unblocked",
        "added",
        "dropped",
        "removed",
        "reworded",
    ] {
        assert_shape(&report["tasks"][0], &json!({key: [item()]}));
    }
    assert_eq!(
        sandbox.json(&["report", "--since", "HEAD~"])["period"]["kind"],
        "revision"
    );
    let life = json!({"task": "lamp", "period": {"kind": "life"}, "tasks": [{"change": "created", "then": null}]});
    assert_shape(&sandbox.json(&["report", "lamp"]), &life);
}

#[test]
fn the_report_of_a_bug_that_is_over() {
    let sandbox = Sandbox::with_git();
    sandbox.ok(&["create", "hum", "--kind", "bug"]);
    sandbox.ok(&["update", "--hypothesis", "The coil is loose", "--result", "Confirmed"]);
    sandbox.ok(&["archive", "hum", "--force"]);
    sandbox.commit("2026-03-09", "Mend");
    let diagnosis = json!({"cause": TEXT_OR_NULL, "last_hypothesis": TEXT});
    assert_shape(&sandbox.json(&["report", "hum"])["tasks"][0]["diagnosis"], &diagnosis);
}
