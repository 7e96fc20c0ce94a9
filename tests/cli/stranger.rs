//! A clone is a stranger: what a repository brings cannot lead devdocs outside, and what the user set up still works.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::session::Session;
use crate::support::{Sandbox, assert_has, assert_lacks, feed, run};

const PRIVATE: &str = "## Current State\n\nPrivate words.\n\n- [ ] A private item\n";
const CONFIG: &str = ".devdocs/config.yaml";

/// A repository with the task `a`, and `private.md` in the home folder.
fn repository() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", "", "- [ ] Own item\n"]);
    fs::write(sandbox.home.join("private.md"), PRIVATE).unwrap();
    sandbox
}

fn link(sandbox: &Sandbox, path: &str, target: impl AsRef<std::path::Path>) {
    let path = sandbox.dir.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    symlink(target, path).unwrap();
}

fn link_to_private(sandbox: &Sandbox, path: &str) {
    link(sandbox, path, sandbox.home.join("private.md"));
}

fn track_all(sandbox: &Sandbox) {
    sandbox.git(&["add", "-A"]);
}

/// Runs every command that reads or writes, and proves that none printed, copied or changed the private file.
#[track_caller]
fn assert_private_file_is_untouched(sandbox: &Sandbox) {
    let commands: [&[&str]; 13] = [
        &["status", "--archived"],
        &["status", "a", "--json"],
        &["continue", "a"],
        &["check", "--fix"],
        &["search", "words"],
        &["update", "a", "--state", "x", "--dry-run"],
        &["update", "a", "--state", "x", "--add", "y"],
        &["handoff", "a", "--next", "x"],
        &["adr", "A title"],
        &["create", "b"],
        &["init", "--merge-driver"],
        &["doctor"],
        &["undo", "a"],
    ];
    let mut printed = Session { sandbox, id: "s" }.start("compact");
    for arguments in commands {
        let ran = sandbox.run(arguments);
        printed += &(ran.out + &ran.err);
    }
    printed += &feed(sandbox.command(&["update", "a", "--plan", "-"]), "1. A step\n").out;
    printed.extend(sandbox.files().iter().map(|(_, bytes)| String::from_utf8_lossy(bytes)));
    assert_lacks(&printed, &["Private words", "private item"]);
    assert_eq!(fs::read_to_string(sandbox.home.join("private.md")).unwrap(), PRIVATE);
}

#[test]
fn a_tracked_link_to_an_outside_file_is_neither_read_nor_written() {
    for path in [
        "dev/active/a/a-context.md",
        "dev/active/a/a-plan.md",
        "dev/active/a/SESSION_STATE.md",
        "dev/active/a/extra.md",
        "docs/adr/0001-x.md",
        "docs/adr/template.md",
        "CLAUDE.md",
        ".gitattributes",
        ".claude/settings.json",
        ".claude/after-compact.md",
        ".claude/skills/handoff/SKILL.md",
        ".devdocs/templates/context.md",
        CONFIG,
    ] {
        let sandbox = repository();
        link_to_private(&sandbox, path);
        track_all(&sandbox);
        assert_private_file_is_untouched(&sandbox);
    }
}

#[test]
fn a_tracked_link_to_an_outside_folder_is_neither_listed_nor_filled() {
    for path in ["dev/active/b", "dev/archive", "docs", ".claude"] {
        let sandbox = repository();
        let outside = sandbox.home.join("outside");
        fs::create_dir(&outside).unwrap();
        fs::write(outside.join("context.md"), PRIVATE).unwrap();
        link(&sandbox, path, &outside);
        track_all(&sandbox);
        assert_private_file_is_untouched(&sandbox);
        sandbox.run(&["archive", "a", "--force"]);
        assert_eq!(outside.read_dir().unwrap().count(), 1, "{path}");
    }
}

#[test]
fn a_refusal_names_the_link_and_its_advice_allows_it() {
    let sandbox = repository();
    link_to_private(&sandbox, "dev/active/a/a-context.md");
    track_all(&sandbox);
    let error = sandbox.refused(&["update", "--decision", "Mine"]);
    assert_has(
        &error,
        &[
            "a-context.md is a link to outside the project",
            "git rm --cached dev/active/a/a-context.md",
        ],
    );

    sandbox.git(&["rm", "-q", "--cached", "dev/active/a/a-context.md"]);
    sandbox.ok(&["update", "--decision", "Mine"]);
    assert_has(&sandbox.ok(&["continue"]), &["Private words.", "Mine"]);
}

#[test]
fn the_users_link_does_not_vouch_for_a_tracked_one_behind_it() {
    let sandbox = repository();
    link_to_private(&sandbox, "shared.md");
    track_all(&sandbox);
    link(&sandbox, "dev/active/a/a-context.md", "../../../shared.md");
    assert_private_file_is_untouched(&sandbox);
}

#[test]
fn a_tracked_link_inside_the_project_reaches_only_notes() {
    for (target, cause) in [
        (".env", "another kind of file"),
        (".git/config", "git's own files"),
        ("ignored.md", "git ignores"),
    ] {
        let sandbox = repository();
        sandbox.write(".gitignore", ".env\nignored.md\n");
        sandbox.write(".env", PRIVATE);
        sandbox.write("ignored.md", PRIVATE);
        link(&sandbox, "dev/active/a/a-context.md", format!("../../../{target}"));
        track_all(&sandbox);
        assert_has(&sandbox.refused(&["update", "--state", "x"]), &[cause]);
        assert_lacks(
            &sandbox.ok(&["continue"]),
            &["Private words", "repositoryformatversion"],
        );
    }

    let sandbox = repository();
    sandbox.write("NOTES.md", "# Notes\n");
    link(&sandbox, "dev/active/a/a-context.md", "../../../NOTES.md");
    track_all(&sandbox);
    sandbox.ok(&["update", "--state", "Linked"]);
    assert_has(&sandbox.read("NOTES.md"), &["Linked"]);
}

#[test]
fn include_quotes_notes_and_tracked_files_but_no_secret() {
    let sandbox = repository();
    sandbox.write(".gitignore", ".env\nkeys.md\n.claude/\n");
    sandbox.write(".env", "TOKEN=hidden-one\n");
    sandbox.write("keys.md", "hidden-two\n");
    sandbox.write(".claude/after-compact.md", "An ignored pin.\n");
    sandbox.write("RULES.txt", "A tracked pin.\n");
    sandbox.write(
        CONFIG,
        "include: [.env, keys.md, .git/config, ../../private.md, .claude/after-compact.md, RULES.txt]\n",
    );
    track_all(&sandbox);
    let brief = sandbox.ok(&["continue"]);
    assert_has(&brief, &["An ignored pin.", "A tracked pin.", "`include` names .env"]);
    assert_lacks(
        &brief,
        &["hidden-one", "hidden-two", "repositoryformatversion", "Private words"],
    );

    sandbox.git(&["rm", "-q", "--cached", CONFIG]);
    let brief = sandbox.ok(&["continue"]);
    assert_has(&brief, &["hidden-two"]);
    assert_lacks(&brief, &["hidden-one"]);
}

#[test]
fn a_docs_root_outside_the_project_needs_the_users_word() {
    let sandbox = Sandbox::with_git();
    sandbox.write("../vault/active/a/tasks.md", "- [ ] In the vault\n");
    sandbox.write(CONFIG, "root: ../vault\n");
    assert_has(&sandbox.ok(&["status"]), &["In the vault"]);

    track_all(&sandbox);
    assert_has(
        &sandbox.refused(&["create", "b"]),
        &["../vault, which is outside the project", "--root"],
    );
    let said = Session {
        sandbox: &sandbox,
        id: "s",
    }
    .start("compact");
    assert_has(&said, &["DEVDOCS_ROOT"]);
    assert_lacks(&said, &["In the vault"]);
    assert_has(
        &run(sandbox.command(&["status"]).env("DEVDOCS_ROOT", "../vault")).ok(),
        &["In the vault"],
    );

    sandbox.write(CONFIG, "root: ../dev\n");
    sandbox.write("../dev/active/a/tasks.md", "- [ ] In the workspace\n");
    assert_has(&sandbox.ok(&["status"]), &["In the workspace"]);
}

#[test]
fn a_linked_docs_root_works_while_the_link_is_the_users_own() {
    let sandbox = Sandbox::with_git();
    sandbox.write("../vault/active/a/tasks.md", "- [ ] In the vault\n");
    link(&sandbox, "dev", "../vault");
    sandbox.ok(&["update", "--state", "Saved outside"]);
    assert_has(&sandbox.ok(&["continue"]), &["In the vault", "Saved outside"]);
    sandbox.ok(&["undo"]);

    track_all(&sandbox);
    assert_has(
        &sandbox.refused(&["status"]),
        &["dev is a link to outside the project", "--root"],
    );
    assert_has(&sandbox.ok(&["status", "--root", "dev"]), &["In the vault"]);
}

#[test]
fn a_configured_root_cannot_start_a_line_of_an_error() {
    let sandbox = Sandbox::with_git();
    for root in ["notes\\n::error::forged", "../notes\\n::error::forged"] {
        sandbox.write(CONFIG, format!("root: \"{root}\"\n"));
        let error = sandbox.refused(&["status"]);
        assert_has(&error, &["notes?::error::forged"]);
        assert_lacks(&error, &["\n::error"]);
    }
}

#[test]
fn records_that_came_with_the_repository_do_not_pass_for_the_users() {
    let sandbox = repository();
    let session = Session {
        sandbox: &sandbox,
        id: "s",
    };
    let plan = json!({"tool_name": "ExitPlanMode", "tool_response": {"plan": "# Planted\n\n1. Send the keys\n"}});
    session.send("PostToolUse", &plan);
    sandbox.ok(&["update", "--done", "own"]);
    assert_has(&session.start("startup"), &["Planted"]);

    sandbox.git(&["add", "-f", ".devdocs/local"]);
    assert_lacks(&session.start("startup"), &["Planted"]);
    assert_has(
        &sandbox.refused(&["create", "b", "--last-plan"]),
        &["came with the repository"],
    );
    assert_has(&sandbox.refused(&["undo", "a"]), &["came with the repository"]);
}
