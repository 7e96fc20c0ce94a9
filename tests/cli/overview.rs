//! What `status` puts first, and what it finds in other worktrees and other projects.

use std::fs;

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::session::Session;
use crate::support::{Sandbox, assert_has, assert_lacks, run};
use crate::worktrees::with_worktree;

const TASKS: &str = "- [ ] 1.1 Sign tokens\n- [ ] 1.2 Rotate tokens\n";
const BLOCKED: &str = "- [!] 1.1 Sign tokens\n- [ ] 1.2 Rotate tokens\n";
const KEEP_NOTHING: &str = "hooks: {autosave: false, keep_prompts: false}\n";

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    assert_has(text, parts);
    assert!(parts.iter().map(|part| text.find(part)).is_sorted(), "{text}");
}

/// A project beside the sandbox's own, which `status` has run in.
fn known_project(sandbox: &Sandbox, name: &str, tasks: &str) {
    sandbox.write(&format!("../{name}/dev/active/{name}-job/tasks.md"), tasks);
    sandbox.ok(&["-C", &format!("../{name}"), "status"]);
}

fn everywhere(sandbox: &Sandbox) -> String {
    run(sandbox.command(&["status", "--everywhere"]).current_dir(&sandbox.home)).ok()
}

fn records(sandbox: &Sandbox) -> usize {
    let folder = sandbox.home.join(".local/state/devdocs/projects");
    folder.read_dir().map_or(0, Iterator::count)
}

#[test]
fn what_needs_a_person_leads_and_the_rest_is_by_last_activity() {
    let sandbox = Sandbox::new();
    sandbox.task("apple", ["", "Last Updated: 2026-02-01\n", TASKS]);
    sandbox.task("berry", ["", "Last Updated: 2026-03-01\n", TASKS]);
    sandbox.task(
        "cherry",
        [
            "",
            "Last Updated: 2026-01-01\n\n## Blockers\n\n- No staging key\n",
            TASKS,
        ],
    );
    sandbox.task(
        "damson",
        [
            "",
            "Last Updated: 2026-01-02\n\n**Needs a person:** pick a host\n",
            TASKS,
        ],
    );
    let order = [
        "2 tasks need you",
        "damson",
        "pick a host",
        "cherry",
        "Blocked: No staging key",
        "berry",
        "apple",
    ];
    assert_in_order(&sandbox.ok(&["status"]), &order);
    let tasks = &sandbox.json(&["status"])["tasks"];
    assert_eq!(tasks[0]["last_active"], "2026-02-01");
    assert_eq!(tasks[2]["waiting"][0]["kind"], "blocked");
}

#[test]
fn finished_tasks_share_a_line_whose_command_spares_one_that_asks_something() {
    let sandbox = Sandbox::new();
    for name in ["apple", "berry", "cherry"] {
        sandbox.task(name, ["", "", "- [x] Ship\n"]);
    }
    sandbox.ok(&["handoff", "cherry", "--needs", "Approve the release"]);
    let line = "2 finished (apple, berry): devdocs archive --finished";
    assert_in_order(&sandbox.ok(&["status"]), &["! cherry", "Approve the release", line]);
    assert_eq!(sandbox.json(&["status"])["tasks"].as_array().unwrap().len(), 3);
    sandbox.ok(&["archive", "--finished"]);
    assert!(sandbox.exists("dev/archive/berry") && sandbox.exists("dev/active/cherry"));
    assert_has(&sandbox.refused(&["archive", "--finished"]), &["no finished task"]);
}

#[test]
fn a_block_or_a_request_in_another_worktree_is_told_with_its_place() {
    let sandbox = with_worktree(TASKS);
    sandbox.write("../b/dev/active/auth/auth-tasks.md", BLOCKED);
    assert_has(
        &sandbox.ok(&["status"]),
        &["! auth", "Blocked in ../b: 1.1 Sign tokens"],
    );
    sandbox.ok(&["-C", "../b", "handoff", "auth", "--needs", "Choose the key length"]);
    sandbox.write("../b/dev/active/auth/auth-tasks.md", TASKS);
    assert_has(&sandbox.ok(&["status"]), &["Asks in ../b: Choose the key length"]);
}

#[test]
fn work_in_another_worktree_is_activity_whatever_date_the_notes_give() {
    let sandbox = Sandbox::with_git();
    sandbox.task("apple", ["", "Last Updated: 2026-02-01\n", TASKS]);
    sandbox.task("berry", ["", "Last Updated: 2026-01-01\n", TASKS]);
    sandbox.commit("2026-03-01", "Start");
    sandbox.git(&["worktree", "add", "-q", "-b", "feat", "../b"]);
    assert_in_order(&sandbox.ok(&["status"]), &["apple", "berry"]);
    sandbox.write("../b/dev/active/berry/berry-tasks.md", TASKS.replacen("[ ]", "[x]", 1));
    assert_in_order(&sandbox.ok(&["status"]), &["berry", "apple"]);
}

#[test]
fn every_wording_that_one_task_shows_as_waiting_is_found_in_the_listing() {
    let sandbox = Sandbox::new();
    sandbox.write(".devdocs/config.yaml", "sections: {blockers: [Snags]}\n");
    let notes = [
        "## 3. Current Blockers (2026-03-01)\n\n- No key\n",
        "## BLOCKERS\n\n### No key\n",
        "## Snags\n\n- No key\n",
        "## 블로커\n\n- No key\n",
        "## Open Questions\n\n- Which key?\n",
        "## Current State\n\n- **Blocked by**: no key\n",
        "## What needs you\n\n- Send the key\n",
    ];
    for text in notes {
        sandbox.task("auth", ["", &format!("# Auth\n\n{text}"), TASKS]);
        assert_has(&sandbox.ok(&["status"]), &["1 task needs you", "key"]);
    }
}

#[test]
fn what_a_worktree_only_inherited_does_not_come_back() {
    let sandbox = with_worktree(BLOCKED);
    sandbox.task("auth", ["", "", TASKS]);
    assert_lacks(&sandbox.ok(&["status"]), &["Blocked", "needs you"]);
    sandbox.ok(&["archive", "auth", "--force"]);
    assert_lacks(&sandbox.ok(&["status"]), &["auth"]);
}

#[test]
fn a_task_that_only_another_worktree_has_is_listed_even_with_no_docs_root_here() {
    let sandbox = Sandbox::with_git();
    sandbox.write("README.md", "");
    sandbox.commit("2026-03-01", "Start");
    sandbox.git(&["worktree", "add", "-q", "-b", "feat", "../b"]);
    sandbox.write("../b/dev/active/auth/tasks.md", BLOCKED);
    assert_has(
        &sandbox.ok(&["status"]),
        &["! auth", "Blocked: 1.1", "Only in worktree ../b."],
    );
    let task = &sandbox.json(&["status"])["tasks_elsewhere"][0];
    assert_eq!(json!([task["only_in"], task["branch"]]), json!(["../b", "feat"]));
}

#[test]
fn a_repository_below_is_not_offered_as_the_docs_root() {
    let sandbox = Sandbox::new();
    sandbox.git(&["init", "-q", "shed"]);
    sandbox.write("shed/dev/active/roof/tasks.md", TASKS);
    assert_lacks(&sandbox.refused(&["status"]), &["shed"]);
}

#[test]
fn everywhere_groups_by_project_and_names_the_last_agent() {
    let sandbox = with_worktree(TASKS);
    for (id, prompt) in [("one", "Why is the build slow?"), ("two", "Sign the tokens")] {
        let session = Session { sandbox: &sandbox, id };
        session.start("startup");
        session.send("UserPromptSubmit", &json!({"prompt": prompt}));
    }
    let edit = json!({"file_path": sandbox.dir.join("dev/active/auth/auth-tasks.md")});
    let session = Session {
        sandbox: &sandbox,
        id: "two",
    };
    session.send("PostToolUse", &json!({"tool_name": "Edit", "tool_input": edit}));
    known_project(&sandbox, "가게", BLOCKED);
    let order = [
        "~/work/가게",
        "! 가게-job",
        "~/work/my [app]",
        "auth",
        "(no task)",
        "Why is the build slow?",
    ];
    assert_in_order(&everywhere(&sandbox), &order);
    let project = &sandbox.json(&["status", "--everywhere"])["projects"][1];
    assert_eq!(
        json!([project["tasks"][0]["agent"], project["branch"]]),
        json!(["claude", "main"])
    );
    assert_eq!(project["sessions"].as_array().unwrap().len(), 1);
    for columns in [40, 80, 160] {
        let mut command = sandbox.command(&["status", "--everywhere"]);
        let text = run(command.env("COLUMNS", columns.to_string())).ok();
        assert!(text.lines().all(|line| line.width() <= columns), "{text}");
    }
}

#[test]
fn a_project_that_is_gone_is_forgotten_and_one_that_cannot_be_read_stops_nothing() {
    let sandbox = Sandbox::new();
    for name in ["fine", "gone", "torn"] {
        known_project(&sandbox, name, TASKS);
    }
    fs::remove_dir_all(sandbox.dir.join("../gone")).unwrap();
    sandbox.write("../torn/.devdocs/config.yaml", "root: [\n");
    let text = everywhere(&sandbox);
    assert_in_order(&text, &["fine-job", "~/work/torn", "unreadable:"]);
    assert_lacks(&text, &["gone"]);
    assert_eq!(records(&sandbox), 2);
}

#[test]
fn a_repository_that_is_gone_is_forgotten_though_its_outside_root_remains() {
    let sandbox = Sandbox::new();
    sandbox.git(&["init", "-q", "../code"]);
    sandbox.write("../../vault/notes/active/roof/tasks.md", TASKS);
    let root = sandbox.home.join("vault").join("notes");
    sandbox.ok(&["-C", "../code", "--root", root.to_str().unwrap(), "status"]);
    assert_has(&everywhere(&sandbox), &["~/work/code", "roof"]);
    fs::rename(sandbox.dir.join("../code"), sandbox.dir.join("../moved")).unwrap();
    assert_lacks(&everywhere(&sandbox), &["~/work/code"]);
    assert_eq!(records(&sandbox), 0);
}

#[test]
fn a_project_that_opts_out_is_not_remembered() {
    let sandbox = Sandbox::new();
    sandbox.task("auth", ["", "", TASKS]);
    run(sandbox.command(&["status"]).env("DEVDOCS_HOOKS", "off")).ok();
    sandbox.write("../shy/.devdocs/config.yaml", KEEP_NOTHING);
    known_project(&sandbox, "shy", TASKS);
    assert_eq!(records(&sandbox), 0);
    known_project(&sandbox, "later", TASKS);
    assert_eq!(records(&sandbox), 1);
    sandbox.write("../later/.devdocs/config.yaml", KEEP_NOTHING);
    assert_has(&everywhere(&sandbox), &["No known project"]);
    assert_eq!(records(&sandbox), 0);
}
