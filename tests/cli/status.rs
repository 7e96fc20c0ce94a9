use serde_json::json;

use crate::support::{Sandbox, assert_has, assert_lacks, run};

const TASKS: &str = "# Auth\n\n## Phase 1: Tokens\n\n- [x] 1.1 Sign tokens\n- [~] 1.2 Rotate refresh tokens\n  - [ ] Cover expiry\n\n## Phase 2: Routes\n\n- [!] 2.1 Guard the admin pages\n- [-] 2.2 Guard the blog\n";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.task("auth", ["", "Last Updated: 2026-03-01\n", TASKS]);
    sandbox.task(
        "검색-개선",
        [
            "",
            "",
            "- [x] 색인\n- [ ] 자동 완성 기능을 추가하고 결과를 최신순으로 정렬한 다음 문서에 적는다\n",
        ],
    );
    sandbox.task("old", ["", "", "- [x] Ship\n"]);
    sandbox.task("shelved", ["", "---\nstatus: paused\n---\n", "- [ ] Start\n"]);
    sandbox.write("dev/archive/first/tasks.md", "- [x] Begin\n");
    sandbox.write("dev/active/scratch.txt", "");
    sandbox
}

#[test]
fn the_table_lines_up_and_fits_the_screen() {
    let sandbox = project();
    insta::assert_snapshot!(run(sandbox.command(&["status", "--archived"]).env("COLUMNS", "80")).ok());
    for columns in [30, 55, 72] {
        let table = run(sandbox.command(&["status"]).env("COLUMNS", columns.to_string())).ok();
        assert!(
            table
                .lines()
                .take(5)
                .all(|line| unicode_width::UnicodeWidthStr::width(line) <= columns),
            "{table}"
        );
    }
}

#[test]
fn one_task_shows_its_unfinished_items() {
    let sandbox = project();
    insta::assert_snapshot!(sandbox.ok(&["status", "auth"]));
    assert_has(
        &sandbox.ok(&["status", "auth", "--all"]),
        &["[x] 1.1 Sign tokens", "[-] 2.2 Guard the blog"],
    );
}

#[test]
fn json_has_the_promised_keys() {
    let sandbox = project();
    let task = &sandbox.json(&["status", "auth"])["tasks"][0];
    assert_eq!(
        task["counts"],
        json!({"total": 4, "done": 1, "open": 1, "doing": 1, "blocked": 1, "dropped": 1})
    );
    let file = "dev/active/auth/auth-tasks.md";
    assert_eq!(
        task["files"],
        json!({"plan": null, "context": "dev/active/auth/auth-context.md", "tasks": file})
    );
    assert_eq!(
        task["next"],
        json!({"id": "1.2", "text": "Rotate refresh tokens", "state": "doing", "phase": "Phase 1: Tokens", "file": file, "line": 6})
    );
    assert_eq!(
        json!([task["status"], task["updated"], task["error"], task["dir"]]),
        json!(["active", "2026-03-01", null, "dev/active/auth"])
    );
    assert_eq!(task["items"].as_array().unwrap().len(), 5);
    assert!(sandbox.json(&["status"])["tasks"][0].get("items").is_none());
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let sandbox = project();
    assert_lacks(&sandbox.ok(&["status"]), &["\x1b"]);
    assert_has(&sandbox.ok(&["status", "--color", "always"]), &["\x1b["]);
}

#[test]
fn an_unreadable_task_is_a_row_that_says_why() {
    let sandbox = project();
    sandbox.write("dev/active/broken/broken-tasks.md/inside", "");
    assert_has(
        &sandbox.ok(&["status"]),
        &["unreadable", "broken-tasks.md: it is a folder", "auth"],
    );
    assert_has(&sandbox.refused(&["status", "broken"]), &["it is a folder"]);
}

#[test]
fn a_stray_fence_keeps_a_task_unfinished_and_is_named() {
    let sandbox = Sandbox::new();
    sandbox.task("a", ["", "", "- [x] One\n\n```\n- [ ] Two\n"]);
    assert_eq!(sandbox.json(&["status"])["tasks"][0]["status"], "active");
    for said in [
        sandbox.ok(&["status"]),
        sandbox.ok(&["update", "--done", "one"]),
        sandbox.refused(&["archive", "a"]),
    ] {
        assert_has(&said, &["the code fence at line 3 is never closed"]);
    }
}

#[test]
fn plain_bullets_are_no_checklist() {
    let sandbox = Sandbox::new();
    sandbox.task("a", ["", "", "- One\n- Two\n"]);
    let table = sandbox.ok(&["status"]);
    assert_has(&table, &["no checklist"]);
    assert_lacks(&table, &["finished", "0/0"]);
}

#[test]
fn a_failure_is_json_too() {
    let sandbox = project();
    let error = &sandbox.json(&["status", "atuh"])["error"];
    assert_eq!(error["message"], "no task is named atuh");
    assert_has(error["help"].as_str().unwrap(), &["did you mean auth?"]);
    assert_has(&sandbox.refused(&["status", "odl"]), &["did you mean old?"]);
    assert_has(
        sandbox.json(&["status", "--nope"])["error"]["message"]
            .as_str()
            .unwrap(),
        &["--nope"],
    );
}
