//! A config with every released key, topic and rule. `verify` and `save_after_tokens` are tested with the sessions.

use serde_json::json;

use super::fixture::{self, V2};
use crate::session::Session;
use crate::support::{Sandbox, assert_has, assert_lacks, run};

#[test]
fn the_root_budget_pins_and_headings_are_in_effect() {
    fixture::in_each(|sandbox| {
        sandbox.task("in-the-usual-root", ["", "", "- [ ] Stay out of sight\n"]);
        sandbox.write(
            "notes/active/bell/bell-context.md",
            "## Edicts\n\n- Bronze: iron cracks\n",
        );
        let brief = sandbox.json(&["continue", "bell"]);
        assert_eq!(brief["dir"], "notes/active/bell");
        assert_eq!(brief["budget"], 6000);
        assert_has(brief["brief"].as_str().unwrap(), &["Unplug the mains"]);
        assert_eq!(sandbox.json(&["search", "cracks"])["hits"][0]["kind"], "decision");
    });
}

/// Each finding about `task` on `date`, as "severity rule".
fn findings(sandbox: &Sandbox, task: &str, date: &str) -> Vec<String> {
    let ran = run(sandbox.command(&["check", task, "--json"]).env("DEVDOCS_NOW", date));
    let checked: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    let describe = |finding: &serde_json::Value| {
        format!(
            "{} {}",
            finding["severity"].as_str().unwrap(),
            finding["rule"].as_str().unwrap()
        )
    };
    checked["findings"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn the_ages_and_severities_are_in_effect() {
    fixture::in_each(|sandbox| {
        sandbox.write("notes/active/gate/gate-tasks.md", "- [~] Lift the gate\n");
        sandbox.write("notes/active/over/over-tasks.md", "- [x] All\n");
        sandbox.commit("2026-03-10", "Start");
        let is_stale = |task, date| findings(sandbox, task, date).contains(&"warning stale-item".to_owned());
        assert!(!is_stale("bell", "2026-03-15") && is_stale("bell", "2026-03-21"));
        assert!(!is_stale("gate", "2026-03-11") && is_stale("gate", "2026-03-15"));
        assert_eq!(findings(sandbox, "over", "2026-03-11"), ["error finished-task"]);
    });
}

#[test]
fn a_team_is_told_who_saved() {
    fixture::in_each(|sandbox| {
        sandbox.git(&["config", "user.name", "Tester"]);
        sandbox.ok(&["update", "bell", "--state", "Poured"]);
        assert_has(&sandbox.read("notes/active/bell/bell-context.md"), &["Robin", "Tester"]);
    });
}

#[test]
fn the_reminders_are_given() {
    fixture::in_each(|sandbox| {
        let session = Session { sandbox, id: "new" };
        assert_has(&session.prompt("about the firmware"), &["Flash the spare board first."]);
        sandbox.write("src/timer.rs", "sleep(1);\n");
        session.edit("src/timer.rs");
        assert_has(&session.stop(false), &["Timers replace sleeping."]);
    });
}

#[test]
fn one_transcript_is_kept() {
    fixture::in_each(|sandbox| {
        let session = Session { sandbox, id: "working" };
        for tokens in [40_000, 50_000] {
            session.reach(tokens);
            session.raw("PreCompact", &json!({"trigger": "auto"}));
        }
        assert_eq!(
            sandbox
                .dir
                .join(".devdocs/local/transcripts")
                .read_dir()
                .unwrap()
                .count(),
            1
        );
    });
}

#[test]
fn each_layout_is_listed() {
    let sandbox = V2.open();
    for file in [
        "specs/001-oven/tasks.md",
        "openspec/changes/grill/tasks.md",
        ".kiro/specs/stove/tasks.md",
        ".planning/hearth/task_plan.md",
    ] {
        sandbox.write(file, "## Phase 1\n\n- [ ] 1. Light it\n");
    }
    assert_has(&sandbox.ok(&["status"]), &["001-oven", "grill", "stove", "hearth"]);
}

#[test]
fn each_kind_of_saving_has_its_switch() {
    const CONFIG: &str = ".devdocs/config.yaml";
    for (key, stopped, kept) in [("keep_prompts", "MESSAGE", "REPLY"), ("autosave", "REPLY", "MESSAGE")] {
        let sandbox = &V2.open();
        let config = sandbox.read(CONFIG);
        sandbox.write(
            CONFIG,
            config.replace(&format!("{key}: true"), &format!("{key}: false")),
        );
        let session = Session { sandbox, id: "talking" };
        session.prompt("Keep this MESSAGE in mind");
        session.raw("Stop", &json!({"last_assistant_message": "This REPLY ends the turn."}));
        sandbox.write(CONFIG, config);
        let brief = sandbox.ok(&["continue", "kiln"]);
        assert_has(&brief, &[kept]);
        assert_lacks(&brief, &[stopped]);
    }
}
