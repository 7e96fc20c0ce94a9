use serde_json::Value;

use crate::support::{Sandbox, assert_has, run};

const OPEN: [&str; 3] = ["", "", "- [ ] Work\n"];

fn names(listing: &Value) -> Vec<&str> {
    listing["tasks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|task| task["name"].as_str().unwrap())
        .collect()
}

/// The task that a write with no TASK goes to.
fn chosen(command: &mut std::process::Command) -> String {
    let out = run(command.args(["update", "--dry-run"])).ok();
    out.split(':').next().unwrap().to_owned()
}

#[test]
fn every_layout_is_a_task() {
    let sandbox = Sandbox::new();
    for path in [
        "active/bare/TODO.md",
        "active/epic/part/x-tasks.md",
        "active/loose-plan.md",
        "active/loose-tasks.md",
        "active/pl/pl-zadania.md",
        "active/junk/notes.md",
        "completed/2025/old/plan.md",
    ] {
        sandbox.write(&format!(".claude/dev/{path}"), "- [ ] Work\n");
    }
    let listing = sandbox.json(&["status", "--archived"]);
    assert_eq!(names(&listing), ["bare", "epic/part", "loose", "pl", "2025/old"]);
    assert_eq!(listing["unrecognised"][0], ".claude/dev/active/junk");
    for typed in [
        "part",
        "epic/part",
        "loose",
        ".claude/dev/active/loose-tasks.md",
        "./.claude/dev/active/bare/",
    ] {
        sandbox.ok(&["update", typed, "--note", "Notes", "x"]);
    }
    assert!(
        sandbox.exists(".claude/dev/active/loose-context.md") && sandbox.exists(".claude/dev/active/bare/context.md")
    );
}

#[test]
fn of_several_files_for_a_role_the_clear_one_wins_or_a_write_refuses() {
    let sandbox = Sandbox::new();
    sandbox.write("dev/active/a/one-tasks.md", "- [ ] One\n");
    sandbox.write("dev/active/a/two-tasks.md", "- [ ] Two\n");
    assert_has(
        &sandbox.refused(&["update", "--done", "one"]),
        &["several tasks files: one-tasks.md, two-tasks.md"],
    );
    for (file, winner) in [
        ("two-plan.md", "two-tasks.md"),
        ("tasks.md", "tasks.md"),
        ("a-tasks.md", "a-tasks.md"),
    ] {
        sandbox.write(&format!("dev/active/a/{file}"), "");
        assert_eq!(
            sandbox.json(&["status"])["tasks"][0]["files"]["tasks"],
            format!("dev/active/a/{winner}")
        );
    }
}

#[test]
fn a_subfolder_finds_the_project_and_creates_nothing() {
    let sandbox = Sandbox::with_git();
    sandbox.task("auth", OPEN);
    sandbox.write("src/deep/a.rs", "");
    assert_eq!(names(&sandbox.json(&["-C", "src/deep", "status"])), ["auth"]);
    assert!(!sandbox.exists("src/deep/dev") && !sandbox.exists(".devdocs"));
    sandbox.ok(&["-C", "src/deep", "create", "next"]);
    assert!(sandbox.exists("dev/active/next"));
}

#[test]
fn a_workspace_shares_its_root_but_home_and_a_worktree_do_not() {
    let sandbox = Sandbox::with_git();
    sandbox.commit("2026-01-01", "Start");
    sandbox.write("../dev/active/shared/tasks.md", "");
    assert_eq!(names(&sandbox.json(&["status"])), ["shared"]);
    assert_has(
        &run(sandbox.command(&["status"]).env("HOME", sandbox.dir.parent().unwrap())).refused(),
        &["no docs root"],
    );
    sandbox.task("auth", OPEN);
    sandbox.git(&["worktree", "add", "-q", "../tree"]);
    assert_has(
        &sandbox.refused(&["-C", "../tree", "status"]),
        &["main checkout's is", "my [app]/dev", "--root"],
    );
}

#[test]
fn the_root_can_be_configured_or_given() {
    let sandbox = Sandbox::new();
    sandbox.write(".devdocs/config.yaml", "\u{feff}root: notes/work\r\n");
    sandbox.ok(&["create", "a"]);
    sandbox.write("other/active/b/tasks.md", "");
    assert!(sandbox.exists("notes/work/active/a"));
    assert_eq!(
        sandbox.json(&["status", "--root", "other"])["tasks"][0]["dir"],
        "other/active/b"
    );
    assert_has(
        &run(sandbox.command(&["status"]).env("DEVDOCS_ROOT", "nowhere")).refused(),
        &["no docs root"],
    );
}

#[test]
fn a_bad_config_names_its_line_and_the_nearest_key() {
    let sandbox = Sandbox::new();
    sandbox.task("a", OPEN);
    for (config, parts) in [
        (
            "team: true\nbudgte: 900\n",
            &["config.yaml:2", "unknown key `budgte`", "did you mean `budget`?"][..],
        ),
        ("sections: {nxet: [soon]}\n", &["config.yaml:1", "did you mean `next`?"]),
        ("budget: 20\n", &["at least 500"]),
        ("team: [\n", &["config.yaml:"]),
    ] {
        sandbox.write(".devdocs/config.yaml", config);
        assert_has(&sandbox.refused(&["update", "--done", "work"]), parts);
    }
    sandbox.write(".devdocs/config.yaml", "# nothing yet\n");
    sandbox.ok(&["status"]);
}

#[test]
fn with_no_name_the_first_clear_sign_decides() {
    let sandbox = Sandbox::with_git();
    for name in ["variable", "folder", "session", "branch"] {
        sandbox.task(name, OPEN);
    }
    assert_has(
        &sandbox.refused(&["update", "--done", "work"]),
        &["several tasks are live", "folder"],
    );
    sandbox.git(&["checkout", "-q", "-b", "feature/branch"]);
    let with_session = |args: &[&str]| {
        let mut command = sandbox.command(args);
        command.env("CLAUDE_CODE_SESSION_ID", "../s");
        command
    };
    run(&mut with_session(&["status", "session"])).ok();
    assert_eq!(chosen(&mut with_session(&[])), "branch");
    run(&mut with_session(&["update", "session", "--start", "work"])).ok();
    assert_eq!(chosen(&mut with_session(&[])), "session");
    assert_eq!(chosen(&mut with_session(&["-C", "dev/active/folder"])), "folder");
    assert_eq!(
        chosen(with_session(&["-C", "dev/active/folder"]).env("DEVDOCS_TASK", "variable")),
        "variable"
    );
}

#[test]
fn paused_and_finished_tasks_are_not_live() {
    let sandbox = Sandbox::new();
    sandbox.task("live", OPEN);
    sandbox.task("finished", ["", "", "- [x] Work\n"]);
    sandbox.task("paused", ["", "---\nstatus: paused\n---\n", "- [ ] Work\n"]);
    assert_eq!(chosen(&mut sandbox.command(&[])), "live");
}

#[test]
fn a_misspelt_name_is_never_chosen() {
    let sandbox = Sandbox::new();
    sandbox.task("billing", OPEN);
    assert_has(
        &sandbox.refused(&["update", "bliling", "--done", "work"]),
        &["no task is named bliling", "did you mean billing?"],
    );
    assert_has(
        &sandbox.refused(&["update", "", "--done", "work"]),
        &["no task is named"],
    );
}
