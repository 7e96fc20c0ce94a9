//! The task files, undo records and captured plans that the releases wrote.

use serde_json::Value;

use super::fixture::{self, V2};
use crate::session::Session;
use crate::support::{assert_has, assert_lacks, run};

const LAMP_CONTEXT: &str = "notes/active/lamp/lamp-context.md";
const LAMP_TASKS: &str = "notes/active/lamp/lamp-tasks.md";

#[test]
fn the_tasks_and_the_decision_record_read_as_they_were_left() {
    fixture::in_each(|sandbox| {
        let lamp = sandbox.json(&["continue", "lamp"]);
        assert_eq!(lamp["counts"]["done"], 1);
        assert_eq!(lamp["next"]["id"], "1.2");
        assert_has(
            lamp["brief"].as_str().unwrap(),
            &["The dimmer flickers", "the bulbs hum otherwise", "Sign off the fuse"],
        );
        assert_eq!(sandbox.json(&["status", "fence"])["tasks"][0]["status"], "paused");
        assert_eq!(
            sandbox.json(&["adr"])["records"][0]["title"],
            "Dim on the trailing edge"
        );
    });
}

#[test]
fn each_derived_id_ticks_the_item_that_it_named() {
    for release in fixture::RELEASES {
        let sandbox = release.open();
        let printed: Value = serde_json::from_str(&release.text("bell-status.json")).unwrap();
        let items = printed["tasks"][0]["items"].as_array().unwrap();
        assert_eq!(items.len(), 4);
        for item in items {
            let line = || {
                let index = item["line"].as_u64().unwrap() as usize - 1;
                sandbox
                    .read(item["file"].as_str().unwrap())
                    .lines()
                    .nth(index)
                    .unwrap()
                    .to_owned()
            };
            assert_has(&line(), &["- [ ]"]);
            sandbox.ok(&["update", "bell", "--done", item["id"].as_str().unwrap()]);
            assert_has(&line(), &["- [x]"]);
        }
    }
}

#[test]
fn a_sealed_text_is_replaced_unless_someone_edited_it() {
    fixture::in_each(|sandbox| {
        let sealed = sandbox.read(LAMP_CONTEXT);
        sandbox.ok(&["update", "lamp", "--state", "All steady"]);
        assert_lacks(&sandbox.read(LAMP_CONTEXT), &["The dimmer flickers"]);

        sandbox.write(LAMP_CONTEXT, sealed.replace("flickers", "buzzes"));
        sandbox.ok(&["update", "lamp", "--state", "All steady"]);
        assert_has(&sandbox.read(LAMP_CONTEXT), &["All steady", "The dimmer buzzes"]);
    });
}

#[test]
fn a_sealed_handoff_stands_until_the_next_steps_are_replaced() {
    fixture::in_each(|sandbox| {
        let next_day = |args: &[&str]| run(sandbox.command(args).env("DEVDOCS_NOW", "2026-03-11")).ok();
        next_day(&["update", "lamp", "--decision", "A linen shade: it is at hand"]);
        assert_has(&next_day(&["continue", "lamp"]), &["Borrow the thermal camera"]);
        next_day(&["update", "lamp", "--next", "Sew the shade"]);
        assert_lacks(&next_day(&["continue", "lamp"]), &["Borrow the thermal camera"]);
    });
}

#[test]
fn undo_reverts_the_last_change_for_the_session_that_made_it() {
    fixture::in_each(|sandbox| {
        run(sandbox
            .command(&["undo", "lamp"])
            .env("CLAUDE_CODE_SESSION_ID", "stranger"))
        .refused();
        assert_has(
            &Session { sandbox, id: "working" }.devdocs(&["undo", "lamp"]),
            &["Wire the dimmer"],
        );
        assert_has(&sandbox.read(LAMP_TASKS), &["- [ ] 1.1 Wire the dimmer"]);
        assert_lacks(&sandbox.read(LAMP_CONTEXT), &["Leading edge"]);
    });
}

#[test]
fn undo_goes_back_through_every_change() {
    fixture::in_each(|sandbox| {
        let record = "docs/adr/0001-dim-on-the-trailing-edge.md";
        sandbox.ok(&["undo", "lamp"]);
        for file in ["notes/active/lamp/SESSION_STATE.md", record] {
            assert!(sandbox.exists(file));
            sandbox.ok(&["undo", "lamp"]);
            assert!(!sandbox.exists(file), "{file}");
        }
        sandbox.ok(&["undo", "lamp"]);
        assert_lacks(&sandbox.read(LAMP_CONTEXT), &["The dimmer flickers"]);
        sandbox.ok(&["undo", "lamp"]);
        assert!(!sandbox.exists(LAMP_TASKS));
    });
}

#[test]
fn a_captured_plan_waits_for_its_session_and_becomes_a_task() {
    fixture::in_each(|sandbox| {
        let planner = Session { sandbox, id: "planner" };
        assert_has(&planner.start("startup"), &["Oil the gate"]);
        assert_has(&planner.devdocs(&["create", "gate", "--last-plan"]), &["approved"]);
        let plan = sandbox.read("notes/active/gate/gate-plan.md");
        assert_eq!(plan, "# Oil the gate\n\n1. Lift the gate\n2. Grease the hinges\n");
    });
}

#[test]
fn a_captured_plan_that_was_used_is_not_offered() {
    fixture::in_each(|sandbox| {
        assert_lacks(
            &Session { sandbox, id: "builder" }.start("startup"),
            &["Paint the fence"],
        );
    });
}

#[test]
fn a_reopened_item_is_still_to_do_and_a_block_keeps_its_reason() {
    let sandbox = V2.open();
    let kiln = &sandbox.json(&["status", "kiln"])["tasks"][0];
    assert_eq!(kiln["next"]["id"], "1.2");
    assert_eq!(kiln["leftovers"], 0);
    assert_eq!(kiln["blocked_items"][0]["reason"], "The roofer is away");
}

#[test]
fn earlier_notes_and_a_superseded_decision_are_history() {
    let sandbox = V2.open();
    let brief = sandbox.ok(&["continue", "kiln"]);
    assert_has(&brief, &["within two degrees", "the shed has no vent"]);
    assert_lacks(&brief, &["the new relay"]);
    assert_has(&sandbox.ok(&["search", "relay"]), &["Waiting for the new relay"]);
    assert_eq!(sandbox.json(&["search", "cheap"])["hits"][0]["kind"], "avoid");
}

#[test]
fn undo_reverts_a_summarisers_note() {
    let sandbox = V2.open();
    sandbox.ok(&["undo", "kiln"]);
    let brief = sandbox.ok(&["continue", "kiln"]);
    assert_has(&brief, &["The probe reads low", "Waiting for the new relay", "[ ] 2.2"]);
}

#[test]
fn undo_gives_a_renamed_task_its_name_back_with_its_messages() {
    let sandbox = V2.open();
    sandbox.ok(&["undo", "jug"]);
    assert!(sandbox.exists("notes/active/pot/pot-plan.md") && !sandbox.exists("notes/active/jug"));
    assert_has(&sandbox.ok(&["said", "pot"]), &["The spout must not drip"]);
}
