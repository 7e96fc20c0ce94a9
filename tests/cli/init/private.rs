//! `init --private`, and notes that lie outside the project.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::support::{Sandbox, assert_has, assert_lacks, feed, run};

const CODEX_CONFIG: &str = "../../.codex/config.toml";
const CLAUDE_SETTINGS: &str = "../../.claude/settings.json";

/// A team's repository, with files that devdocs would otherwise write in.
pub fn teams_repository() -> Sandbox {
    let sandbox = Sandbox::with_git();
    for file in [
        "CLAUDE.md",
        "AGENTS.md",
        "HANDOFF.md",
        "docs/adr/0001-old.md",
        "src/oven.c",
    ] {
        sandbox.write(file, "# The team's\n");
    }
    sandbox.write(".claude/settings.json", "{}\n");
    sandbox.commit("2026-01-01", "Calibrate the probe");
    sandbox
}

/// Not even an ignored file.
#[track_caller]
pub fn assert_git_sees_nothing(sandbox: &Sandbox, work_tree: &str) {
    assert_eq!(
        sandbox.git(&["-C", work_tree, "status", "--porcelain", "--ignored"]),
        ""
    );
}

pub fn private_folder(sandbox: &Sandbox) -> PathBuf {
    let name = sandbox.read(".git/devdocs-private");
    sandbox.home.join(".local/share/devdocs").join(name.trim())
}

fn start_reply(sandbox: &Sandbox, folder: &Path, source: &str) -> String {
    let event = json!({"hook_event_name": "SessionStart", "session_id": source, "cwd": folder, "source": source});
    feed(sandbox.command(&["hook"]), event.to_string()).ok()
}

#[test]
fn every_command_works_and_git_sees_nothing() {
    let sandbox = teams_repository();
    assert_has(&sandbox.ok(&["init", "--private"]), &["are private"]);
    assert_has(&sandbox.ok(&["doctor"]), &["the notes are private"]);
    sandbox.ok(&["init", "--agent", "codex"]);
    let folder = private_folder(&sandbox);
    sandbox.write(
        folder.join(".devdocs/config.yaml").to_str().unwrap(),
        "include: [pin.md]\n",
    );
    sandbox.write(folder.join("pin.md").to_str().unwrap(), "PINNED\n");
    for args in [
        &["create", "stove", "--goal", "Heat it"][..],
        &["update", "stove", "--add", "Read the probe", "--decision", "KEPT"],
        &["handoff", "stove", "--next", "HANDED-OVER"],
        &["adr", "Use Celsius", "--task", "stove"],
        &["rule", "Never guess a temperature"],
        &["rename", "stove", "oven"],
        &["update", "oven", "--decision", "REGRETTED"],
        &["check"],
        &["report"],
    ] {
        sandbox.ok(args);
        assert_git_sees_nothing(&sandbox, ".");
    }

    sandbox.git(&["clean", "-ffdxq"]);
    sandbox.git(&["worktree", "add", "-q", "../deep/er", "-b", "other"]);
    sandbox.ok(&["-C", "../deep/er", "undo"]);
    let brief = sandbox.ok(&["-C", "../deep/er/src", "continue", "oven"]);
    let path = folder.join("dev/active/oven").to_str().unwrap().replace('\\', "/");
    assert_has(&brief, &["KEPT", "PINNED", "HANDED-OVER", "other", &path]);
    assert_lacks(&brief, &["REGRETTED"]);
    for source in ["startup", "compact"] {
        let reply = start_reply(&sandbox, &sandbox.dir.join("../deep/er"), source);
        assert_has(&reply, &["## Dev docs", "Never guess a temperature", "oven"]);
    }
    sandbox.ok(&["rule", "--remove", "guess"]);
    assert_lacks(&start_reply(&sandbox, &sandbox.dir, "clear"), &["Never guess"]);

    sandbox.ok(&["update", "oven", "--done", "1.1"]);
    sandbox.ok(&["archive", "oven"]);
    assert!(folder.join("dev/archive/oven").is_dir());
    assert_git_sees_nothing(&sandbox, ".");
    assert_git_sees_nothing(&sandbox, "../deep/er");
}

#[test]
fn check_and_report_say_that_the_notes_have_no_history() {
    let sandbox = teams_repository();
    sandbox.ok(&["init", "--private"]);
    sandbox.ok(&["create", "oven"]);
    sandbox.ok(&["update", "oven", "--add", "Read the probe"]);
    assert_has(&sandbox.ok(&["report"]), &["The notes are in no git repository"]);
    assert_has(
        &sandbox.ok(&["check", "--since", "HEAD"]),
        &["notes that it does not track"],
    );

    let mut much_later = sandbox.command(&["check"]);
    much_later.env("DEVDOCS_NOW", "2200-01-01");
    assert_has(&run(&mut much_later).out, &["stale-item", "oven has"]);
}

#[test]
fn a_removal_restores_the_settings_and_keeps_the_notes() {
    let sandbox = teams_repository();
    sandbox.write(CODEX_CONFIG, "model = \"mine\"\n");
    sandbox.ok(&["init", "--private", "--dry-run"]);
    assert!(!sandbox.exists(".git/devdocs-private") && !sandbox.exists(CLAUDE_SETTINGS));
    sandbox.ok(&["init", "--private", "--agent", "claude", "--agent", "codex"]);
    assert_has(&sandbox.ok(&["init"]), &["already set up"]);
    sandbox.ok(&["create", "oven"]);
    assert_has(&sandbox.read(CODEX_CONFIG), &["writable_roots"]);
    assert_has(&sandbox.read(CLAUDE_SETTINGS), &["additionalDirectories"]);

    sandbox.ok(&["init", "--remove", "--agent", "codex"]);
    assert_eq!(sandbox.read(CODEX_CONFIG), "model = \"mine\"\n");
    assert_has(&sandbox.ok(&["status"]), &["oven"]);
    sandbox.ok(&["init", "--remove"]);
    assert!(!sandbox.exists(CLAUDE_SETTINGS));
    sandbox.refused(&["continue", "oven"]);
    assert_git_sees_nothing(&sandbox, ".");

    sandbox.ok(&["init", "--private"]);
    assert_has(&sandbox.ok(&["status"]), &["oven"]);
}

#[test]
fn hooks_stay_while_another_project_or_the_user_wants_them() {
    let sandbox = teams_repository();
    sandbox.ok(&["init", "--private"]);
    sandbox.ok(&["create", "oven"]);
    sandbox.git(&["clone", "-q", ".", "../clone"]);
    sandbox.refused(&["-C", "../clone", "continue", "oven"]);
    sandbox.ok(&["-C", "../clone", "init", "--private"]);
    sandbox.refused(&["-C", "../clone", "continue", "oven"]);

    sandbox.ok(&["init", "--remove"]);
    assert_has(&sandbox.read(CLAUDE_SETTINGS), &["devdocs hook", "clone-"]);
    sandbox.ok(&["-C", "../clone", "init", "--user"]);
    sandbox.ok(&["-C", "../clone", "init", "--remove"]);
    assert_has(&sandbox.read(CLAUDE_SETTINGS), &["devdocs hook"]);
    assert_lacks(&sandbox.read(CLAUDE_SETTINGS), &["additionalDirectories"]);
}

#[test]
fn taking_the_users_hooks_out_names_the_private_projects_and_ends_the_wish_for_them() {
    let sandbox = teams_repository();
    sandbox.ok(&["init", "--user"]);
    sandbox.ok(&["init", "--private"]);
    assert_has(
        &sandbox.ok(&["init", "--user", "--remove"]),
        &["1 private project", "init --private"],
    );
    sandbox.ok(&["init", "--private"]);
    assert_has(&sandbox.read(CLAUDE_SETTINGS), &["devdocs hook"]);
    sandbox.ok(&["init", "--remove"]);
    assert!(!sandbox.exists(CLAUDE_SETTINGS) || !sandbox.read(CLAUDE_SETTINGS).contains("devdocs hook"));
}

#[test]
fn tasks_in_the_repository_are_left_there_and_pointed_out() {
    let sandbox = teams_repository();
    sandbox.ok(&["create", "earlier"]);
    assert_has(
        &sandbox.ok(&["init", "--private"]),
        &["The tasks in dev are no longer used"],
    );
    assert!(sandbox.exists("dev/active/earlier"));
}

#[test]
fn what_would_touch_the_repository_is_refused() {
    let sandbox = teams_repository();
    let mut command = sandbox.command(&["init", "--private"]);
    command.env("CLAUDE_CONFIG_DIR", sandbox.dir.join(".claude"));
    assert_has(&run(&mut command).refused(), &["would change this repository"]);
    assert!(!sandbox.exists(".git/devdocs-private"));
    assert_has(&sandbox.refused(&["init", "--private", "--remove"]), &["not private"]);

    sandbox.ok(&["init", "--private"]);
    sandbox.refused(&["init", "--local"]);
    let elsewhere = sandbox.home.join("notes").join("kitchen");
    sandbox.ok(&["--root", elsewhere.to_str().unwrap(), "rule", "Never guess"]);
    sandbox.ok(&["--root", ".claude/dev", "rule", "Never round"]);
    sandbox.refused(&["init", "--merge-driver"]);
    assert_git_sees_nothing(&sandbox, ".");

    sandbox.write(".git/devdocs-private", "../../elsewhere\n");
    assert_has(&sandbox.refused(&["status"]), &["does not name a folder"]);
}

#[test]
fn a_named_root_outside_the_repository_keeps_its_git_facts_and_its_config() {
    let sandbox = teams_repository();
    sandbox.write(
        "../../notes/kitchen/active/oven/oven-tasks.md",
        "- [ ] Read the probe\n",
    );
    sandbox.write("../../notes/.devdocs/config.yaml", "include: [pin.md]\n");
    sandbox.write("../../notes/pin.md", "PINNED\n");
    let root = sandbox.home.join("notes").join("kitchen");
    let brief = sandbox.ok(&["--root", root.to_str().unwrap(), "continue", "oven"]);
    let path = root.join("active/oven").to_str().unwrap().replace('\\', "/");
    assert_has(&brief, &["Calibrate the probe", "PINNED", &path]);
}
