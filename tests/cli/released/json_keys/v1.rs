//! The keys of 0.1.0.

use serde_json::{Value, json};

use super::{LIST, NUMBER, TEXT, TEXT_OR_NULL, assert_column_has, assert_shape, column, counts, item, project};
use crate::released::fixture;
use crate::session::Session;
use crate::support::{Sandbox, feed};

#[test]
fn status() {
    let sandbox = project();
    sandbox.write("dev/active/stray.txt", "");
    let row = json!({
        "name": "lamp", "dir": "dev/active/lamp", "status": "active", "updated": "2026-03-09", "error": null,
        "files": {"plan": TEXT, "context": TEXT, "tasks": TEXT}, "counts": counts(), "next": item(), "warnings": LIST,
    });
    assert_shape(
        &sandbox.json(&["status"]),
        &json!({"tasks": [row], "unrecognised": [TEXT]}),
    );
    let one = sandbox.json(&["status", "lamp"]);
    assert_shape(&one, &json!({"tasks": [row], "unrecognised": LIST}));
    assert_shape(&one["tasks"][0]["items"], &json!([item()]));
    assert_eq!(
        column(&one["tasks"][0]["items"], "state"),
        ["done", "doing", "blocked", "dropped", "open"]
    );
}

#[test]
fn the_statuses_of_a_task_and_its_nulls() {
    let sandbox = project();
    sandbox.task("over", ["", "", "- [x] All\n"]);
    sandbox.write("dev/archive/old/old-tasks.md", "- [x] All\n");
    sandbox.ok(&["update", "lamp", "--pause"]);
    assert_column_has(
        &sandbox.json(&["status", "--archived"])["tasks"],
        "status",
        &["paused", "finished", "archived"],
    );
    let row =
        json!({"updated": null, "next": null, "files": {"plan": null, "context": null}, "items": [{"phase": null}]});
    assert_shape(&sandbox.json(&["status", "over"]), &json!({"tasks": [row]}));
}

#[test]
fn create() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.md", "# A bell\n\n## Phase 1: Casting\n\n1. Pour the bronze\n");
    let shape = json!({
        "task": "bell", "dir": TEXT, "new_root": TEXT, "files": [TEXT], "plan": TEXT_OR_NULL, "counts": counts(),
        "next": item(), "warnings": LIST, "command": TEXT,
    });
    assert_shape(&sandbox.json(&["create", "bell", "--plan", "plan.md"]), &shape);
}

#[test]
fn update_and_undo() {
    let sandbox = project();
    let preview = sandbox.json(&["update", "--done", "1.2", "--dry-run"]);
    assert_shape(&preview, &json!({"dry_run": true, "diff": TEXT}));
    let shape = json!({
        "task": "lamp", "status": "active", "changes": [TEXT], "saved": [TEXT], "warnings": LIST, "files": [TEXT],
        "counts": counts(), "next": item(), "dry_run": false, "diff": null, "hint": TEXT_OR_NULL,
    });
    assert_shape(&sandbox.json(&["update", "--done", "1.2", "--state", "Wired"]), &shape);
    assert_shape(
        &sandbox.json(&["undo"]),
        &json!({"task": "lamp", "reverted": [TEXT], "files": [TEXT]}),
    );
}

#[test]
fn the_brief() {
    let sandbox = project();
    let brief = sandbox.json(&["continue"]);
    let shape = json!({
        "task": "lamp", "dir": TEXT, "status": "active", "updated": TEXT, "counts": counts(), "next": item(),
        "others": LIST, "budget": NUMBER, "brief": TEXT, "sections": [{"name": TEXT, "text": TEXT}], "left_out": LIST,
    });
    assert_shape(&brief, &shape);
    assert_column_has(
        &brief["sections"],
        "name",
        &["goal", "state", "checklist", "decisions", "avoid"],
    );

    let decisions: String = (0..200)
        .map(|number| format!("- Screw {number} is brass: steel would rust\n"))
        .collect();
    sandbox.task("lamp", ["", &format!("## Decisions\n\n{decisions}"), ""]);
    let omission = json!({"title": TEXT_OR_NULL, "file": TEXT, "from": NUMBER, "to": NUMBER});
    assert_shape(
        &sandbox.json(&["continue", "--budget", "1000"]),
        &json!({"budget": 1000, "left_out": [omission]}),
    );
}

#[test]
fn check() {
    let sandbox = project();
    sandbox.task(
        "bell",
        [
            "",
            "## Progress\n\n- [x] Pour the bronze\n",
            "- [ ] Pour the bronze\n- [ ] Tune the rim\n",
        ],
    );
    for name in ["gate", "fence"] {
        sandbox.task(name, ["", "", "- [x] All\n"]);
    }
    sandbox.task("door", ["# A plan\n", "", ""]);
    let finding = json!({
        "rule": TEXT, "severity": TEXT, "task": TEXT, "file": TEXT, "line": NUMBER, "source": TEXT, "message": TEXT,
        "help": TEXT, "command": TEXT_OR_NULL,
    });
    let shape = json!({
        "findings": [finding], "checked": 5, "errors": NUMBER, "warnings": NUMBER, "failed": true, "fixed": LIST,
        "notes": LIST, "shortcuts": [{"purpose": TEXT, "command": TEXT}],
    });
    let checked = sandbox.json(&["check"]);
    assert_shape(&checked, &shape);
    assert_column_has(&checked["findings"], "severity", &["error", "warning"]);
    assert_column_has(
        &checked["findings"],
        "rule",
        &["unmerged-tick", "finished-task", "incomplete"],
    );
    assert!(
        checked["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|finding| finding["fixable"] == true)
    );
    let fixed = json!({"task": "bell", "changes": [TEXT], "error": null});
    assert_shape(&sandbox.json(&["check", "--fix"]), &json!({"fixed": [fixed]}));
}

#[test]
fn archive() {
    let sandbox = project();
    let keep = json!({"kind": TEXT, "text": TEXT, "file": TEXT, "line": NUMBER});
    let row = json!({"name": "lamp", "from": TEXT, "to": TEXT, "unfinished": 3, "keep": [keep]});
    assert_shape(
        &sandbox.json(&["archive", "lamp", "--force"]),
        &json!({"restored": false, "tasks": [row]}),
    );
    assert_shape(
        &sandbox.json(&["archive", "lamp", "--restore"]),
        &json!({"restored": true}),
    );
}

#[test]
fn handoff() {
    let shape = json!({
        "task": "lamp", "file": TEXT, "added": true, "counts": counts(), "next": item(),
        "sections": [{"heading": "Shipped", "text": "The base"}], "changes": LIST, "warnings": LIST,
    });
    assert_shape(&project().json(&["handoff", "--shipped", "The base"]), &shape);
}

#[test]
fn adr() {
    let sandbox = project();
    sandbox.ok(&["adr", "Use oil"]);
    let written = sandbox.json(&["adr", "Use mains", "--supersedes", "1", "--task", "lamp"]);
    let record = json!({"number": NUMBER, "title": TEXT, "status": TEXT, "date": TEXT, "file": TEXT, "error": null});
    assert_shape(&written, &record);
    let rest = json!({"created": true, "supersedes": TEXT, "task": "lamp", "warnings": LIST, "hint": TEXT_OR_NULL});
    assert_shape(&written, &rest);
    assert_shape(&sandbox.json(&["adr"]), &json!({"records": [record]}));
}

#[test]
fn search() {
    let sandbox = project();
    sandbox.ok(&["adr", "One bulb only"]);
    sandbox.ok(&["update", "--hypothesis", "The bulb is loose"]);
    sandbox.ok(&["handoff", "--shipped", "A bulb holder"]);
    let hit = json!({
        "kind": TEXT, "task": TEXT_OR_NULL, "archived": false, "superseded": false, "section": TEXT, "file": TEXT,
        "line": NUMBER, "text": TEXT,
    });
    let found = sandbox.json(&["search", "bulb"]);
    assert_shape(&found, &json!({"total": NUMBER, "hits": [hit], "warnings": LIST}));
    assert_column_has(
        &found["hits"],
        "kind",
        &["record", "decision", "avoid", "hypothesis", "handoff", "note", "item"],
    );
}

#[test]
fn init_doctor_and_completions() {
    let sandbox = project();
    let preview = json!({"removed": false, "dry_run": true, "files": [TEXT], "notes": LIST, "diff": TEXT});
    assert_shape(&sandbox.json(&["init", "--dry-run"]), &preview);
    assert_shape(&sandbox.json(&["init"]), &json!({"dry_run": false, "diff": null}));
    sandbox.needs_hook_shell();
    let diagnosis = sandbox.json(&["doctor"]);
    assert_shape(
        &diagnosis,
        &json!({"checks": [{"name": TEXT, "ok": true, "message": TEXT, "help": TEXT_OR_NULL}]}),
    );
    assert_column_has(&diagnosis["checks"], "name", &["hooks", "trial", "root"]);
    assert_shape(&sandbox.json(&["init", "--remove"]), &json!({"removed": true}));
    assert_shape(&sandbox.json(&["completions", "bash"]), &json!({"text": TEXT}));
}

#[test]
fn the_merge_driver() {
    let sandbox = project();
    sandbox.write("base.md", "- [ ] 1.1 Wire\n");
    sandbox.write("ours.md", "- [ ] 1.1 Wire\n- [ ] 1.2 Mount the bracket\n");
    sandbox.write("theirs.md", "- [ ] 1.1 Wire\n- [ ] 1.2 Order spare fuses\n");
    let merged = sandbox.json(&[
        "merge-driver",
        "base.md",
        "ours.md",
        "theirs.md",
        "dev/active/lamp/lamp-tasks.md",
    ]);
    assert_shape(
        &merged,
        &json!({"file": TEXT, "conflicts": 0, "renumbered": [{"from": "1.2", "to": "1.3"}]}),
    );
}

#[test]
fn the_status_line() {
    let line = feed(
        project().command(&["statusline", "--json"]),
        r#"{"context_window": {"used_percentage": 31}}"#,
    )
    .ok();
    let shape = json!({
        "schema": 1, "task": "lamp", "status": "active", "counts": counts(), "next": item(), "context_percent": 31,
    });
    assert_shape(&serde_json::from_str(&line).unwrap(), &shape);
}

#[test]
fn errors() {
    let sandbox = project();
    assert_shape(
        &sandbox.json(&["status", "absent"]),
        &json!({"error": {"message": TEXT, "help": TEXT}}),
    );
    let usage = sandbox.json(&["status", "--no-such-flag"]);
    assert_shape(&usage, &json!({"error": {"message": TEXT, "help": TEXT_OR_NULL}}));
}

#[test]
fn the_hooks_replies() {
    let sandbox = &fixture::open();
    let session = Session { sandbox, id: "working" };
    let reply = |event: &str, fields: Value| serde_json::from_str::<Value>(&session.raw(event, &fields)).unwrap();
    let context = |event: &str| json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": TEXT}});

    let restored = reply("SessionStart", json!({"source": "compact"}));
    assert_shape(&restored, &context("SessionStart"));
    assert_shape(&restored, &json!({"systemMessage": TEXT}));
    assert_shape(
        &reply("UserPromptSubmit", json!({"prompt": "firmware"})),
        &context("UserPromptSubmit"),
    );
    let plan = json!({"tool_name": "ExitPlanMode", "tool_response": {"plan": "# Rewire\n\n1. Strip the cable\n"}});
    assert_shape(&reply("PostToolUse", plan), &context("PostToolUse"));

    let before_compaction = session.raw("PreCompact", &json!({"trigger": "auto"}));
    assert!(
        before_compaction.contains("lamp") && !before_compaction.starts_with('{'),
        "{before_compaction}"
    );

    session.edit("broken/fuse.rs");
    assert_shape(
        &reply("Stop", json!({"stop_hook_active": false})),
        &json!({"decision": "block", "reason": TEXT}),
    );
}
