//! Every released JSON key, with the type of its value.

use serde_json::{Value, json};

use super::fixture;
use crate::session::Session;
use crate::support::{Sandbox, feed};

const TEXT: &str = "<text>";
const NUMBER: &str = "<number>";
const TEXT_OR_NULL: &str = "<text or null>";
const LIST: &str = "<list>";

/// Checks that `value` has at least the keys of `shape`. In a shape, the constants above stand for types, `[x]` for a list
/// of one or more of `x`, and anything else for itself.
#[track_caller]
fn assert_shape(value: &Value, shape: &Value) {
    if let Err(fault) = compare(value, shape, "") {
        panic!("{fault} in {value:#}");
    }
}

fn compare(value: &Value, shape: &Value, path: &str) -> Result<(), String> {
    let fits = match (shape, value) {
        (Value::Object(shapes), Value::Object(values)) => {
            for (key, shape) in shapes {
                let path = format!("{path}.{key}");
                compare(
                    values.get(key).ok_or_else(|| format!("{path} is missing"))?,
                    shape,
                    &path,
                )?;
            }
            true
        }
        (Value::Array(shapes), Value::Array(values)) => {
            for value in values {
                compare(value, &shapes[0], &format!("{path}[]"))?;
            }
            !values.is_empty()
        }
        _ if shape == TEXT => value.is_string(),
        _ if shape == NUMBER => value.is_number(),
        _ if shape == TEXT_OR_NULL => value.is_string() || value.is_null(),
        _ if shape == LIST => value.is_array(),
        _ => value == shape,
    };
    if fits {
        Ok(())
    } else {
        Err(format!("{path} is not {shape}"))
    }
}

fn counts() -> Value {
    json!({"total": NUMBER, "done": NUMBER, "open": NUMBER, "doing": NUMBER, "blocked": NUMBER, "dropped": NUMBER})
}

fn item() -> Value {
    json!({"id": TEXT, "text": TEXT, "state": TEXT, "phase": TEXT, "file": TEXT, "line": NUMBER})
}

/// The value of `key` in each element of a list.
fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|element| element[key].as_str().unwrap())
        .collect()
}

#[track_caller]
fn assert_column_has(list: &Value, key: &str, wanted: &[&str]) {
    let found = column(list, key);
    assert!(
        wanted.iter().all(|value| found.contains(value)),
        "{key}: wanted {wanted:?} among {found:?}"
    );
}

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let context = "Last Updated: 2026-03-09\n\n## Current State\n\nThe bulb glows.\n\n\
                   ## Decisions\n\n- A warm bulb: it is for reading\n\n## Avoid\n\n- A halogen bulb: too hot\n";
    let tasks = "## Light\n\n- [x] 1.1 Buy a bulb\n- [~] 1.2 Wire\n- [!] 1.3 Mount\n- [-] 1.4 Paint\n- [ ] 1.5 Test\n";
    sandbox.task("lamp", ["# A lamp\n\n## Goal\n\nLight to read by.\n", context, tasks]);
    sandbox
}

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
