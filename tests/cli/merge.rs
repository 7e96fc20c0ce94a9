//! The merge driver, under real `git merge` and `git rebase`.

use crate::support::{Ran, Sandbox, assert_has, assert_lacks, path_without_binary, run};

const TASK: &str = "dev/active/auth";

/// `main` and `side` each run their commands, on their own day, from a common commit. `main` is checked out.
fn branches(ours: &[&[&str]], theirs: &[&[&str]]) -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.ok(&["create", "auth"]);
    sandbox.ok(&[
        "update",
        "--phase",
        "Phase 1: Tokens",
        "--add",
        "Issue",
        "--add",
        "Rotate",
        "--add",
        "Revoke",
    ]);
    sandbox.ok(&["init", "--merge-driver"]);
    sandbox.commit("2026-03-10", "Start");
    sandbox.git(&["branch", "side"]);
    for (branch, day, calls) in [("side", "2026-03-12", theirs), ("main", "2026-03-11", ours)] {
        sandbox.git(&["checkout", "-q", branch]);
        for call in calls {
            run(sandbox.command(call).env("DEVDOCS_NOW", day)).ok();
        }
        sandbox.commit(day, branch);
    }
    sandbox
}

fn git(sandbox: &Sandbox, operation: &str) -> Ran {
    run(sandbox
        .program("git")
        .args([operation, "side"])
        .env("GIT_EDITOR", "true"))
}

#[test]
fn everyday_changes_on_two_branches_merge_and_rebase_cleanly() {
    for (operation, added) in [("merge", ["Log", "Audit"]), ("rebase", ["Audit", "Log"])] {
        let sandbox = branches(
            &[
                &["update", "--done", "1.1", "--add", "Log", "--decision", "Use cookies"],
                &["handoff", "--next", "Earlier"],
            ],
            &[
                &[
                    "update",
                    "--done",
                    "1.2",
                    "--add",
                    "Audit",
                    "--decision",
                    "Sign with ES256",
                ],
                &["handoff", "--next", "Later"],
            ],
        );
        assert_has(&git(&sandbox, operation).ok(), &["1.4 is now 1.5"]);
        let items = format!(
            "- [x] 1.1 Issue\n- [x] 1.2 Rotate\n- [ ] 1.3 Revoke\n- [ ] 1.4 {}\n- [ ] 1.5 {}\n",
            added[0], added[1]
        );
        assert!(
            sandbox.role("auth", "tasks").ends_with(&items),
            "{}",
            sandbox.role("auth", "tasks")
        );
        assert_has(
            &sandbox.role("auth", "context"),
            &["Last Updated: 2026-03-12\n", "- Use cookies\n", "- Sign with ES256\n"],
        );
        let handoffs = sandbox.read(&format!("{TASK}/SESSION_STATE.md"));
        assert_has(
            &handoffs,
            &["Later\n\n## Handoff: auth (2026-03-11 00:00)", "Earlier\n"],
        );
        assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn an_item_that_another_file_mentions_is_not_renumbered() {
    for (operation, incoming) in [("merge", "side"), ("rebase", "main")] {
        let sandbox = branches(&[&["update", "--add", "Log"]], &[&["update", "--add", "Audit"]]);
        sandbox.git(&["checkout", "-q", incoming]);
        sandbox.ok(&["update", "auth", "--decision", "Ship nothing before 1.4"]);
        sandbox.commit("2026-03-13", "Decide");
        sandbox.git(&["checkout", "-q", "main"]);
        let ran = git(&sandbox, operation);
        assert_eq!(ran.code, 1, "{ran:?}");
        assert_has(&ran.out, &["notes mention 1.4"]);
        assert_has(&sandbox.role("auth", "tasks"), &["1.4 Log\n", "1.4 Audit\n"]);
    }
}

#[test]
fn two_new_phases_keep_their_boxes_in_the_context_file() {
    let sandbox = branches(
        &[&["update", "--phase", "Phase 2: Routes", "--add", "Guard"]],
        &[&["update", "--phase", "Phase 2: Docs", "--add", "Write"]],
    );
    git(&sandbox, "merge").ok();
    sandbox.ok(&["update", "--done", "3.1"]);
    assert_has(
        &sandbox.role("auth", "tasks"),
        &["## Phase 3: Docs\n\n- [x] 3.1 Write\n"],
    );
    assert_has(
        &sandbox.role("auth", "context"),
        &["- [ ] Phase 2: Routes\n- [x] Phase 3: Docs\n"],
    );
}

#[test]
fn disagreements_conflict_with_markers() {
    for operation in ["merge", "rebase"] {
        let sandbox = branches(
            &[&["update", "--done", "1.1", "--state", "Rotation works"]],
            &[&[
                "update",
                "--drop",
                "1.1",
                "--done",
                "1.2",
                "--state",
                "Rotation is broken",
            ]],
        );
        assert_eq!(git(&sandbox, operation).code, 1);
        assert_has(
            &sandbox.role("auth", "tasks"),
            &["<<<<<<< ours\n", "- [x] 1.1", "- [-] 1.1", ">>>>>>> theirs\n- [x] 1.2"],
        );
        assert_has(
            &sandbox.role("auth", "context"),
            &[
                "12\n\n## Progress",
                "=======\n",
                "Rotation works\n",
                "Rotation is broken\n",
            ],
        );
        assert_has(
            &sandbox.refused(&["update", "auth", "--done", "1.3"]),
            &["merge conflict"],
        );
    }
}

#[test]
fn with_devdocs_off_the_path_no_side_is_lost() {
    let sandbox = branches(&[&["update", "--add", "Log"]], &[&["update", "--add", "Audit"]]);
    let path = path_without_binary();
    let ran = run(sandbox.program("git").args(["merge", "side"]).env("PATH", path));
    assert_eq!(ran.code, 1, "{ran:?}");
    assert_lacks(&ran.err, &["not found"]);
    assert_has(
        &sandbox.role("auth", "tasks"),
        &["<<<<<<< ours\n- [ ] 1.4 Log\n=======\n- [ ] 1.4 Audit\n>>>>>>> theirs\n"],
    );
}

#[test]
fn when_devdocs_fails_git_merges_by_line() {
    let sandbox = branches(&[&["update", "--done", "1.1"]], &[&["update", "--done", "1.3"]]);
    let ran = run(sandbox
        .program("git")
        .args(["merge", "--no-edit", "side"])
        .env("DEVDOCS_NOW", "no date"));
    assert_has(&ran.err, &["DEVDOCS_NOW"]);
    ran.ok();
    assert_has(
        &sandbox.role("auth", "tasks"),
        &["- [x] 1.1 Issue\n- [ ] 1.2 Rotate\n- [x] 1.3 Revoke\n"],
    );
}

#[test]
fn a_root_and_a_task_may_have_spaces_and_brackets() {
    let sandbox = Sandbox::with_git();
    let file = "our [notes]/active/it's mine/tasks.md";
    sandbox.write(".devdocs/config.yaml", "root: our [notes]\n");
    sandbox.write(file, "- [ ] a\n- [ ] b\n");
    sandbox.ok(&["init", "--merge-driver"]);
    sandbox.commit("2026-03-10", "Start");
    sandbox.git(&["branch", "side"]);
    for (branch, text) in [("side", "- [ ] a\n- [x] b\n"), ("main", "- [x] a\n- [ ] b\n")] {
        sandbox.git(&["checkout", "-q", branch]);
        sandbox.write(file, text);
        sandbox.commit("2026-03-11", branch);
    }
    git(&sandbox, "merge").ok();
    assert_eq!(sandbox.read(file), "- [x] a\n- [x] b\n");
}

#[test]
fn the_exit_status_tells_a_conflict_from_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.needs("git");
    for (name, text) in [
        ("base", "- [ ] a\n"),
        ("ours", "- [x] a\n"),
        ("theirs", "- [-] a\n"),
        ("binary", "\0\0\0"),
    ] {
        sandbox.write(name, text);
    }
    for path in ["dev/active/a/tasks.md", "dev/guide.md"] {
        sandbox.write("ours", "- [x] a\n");
        assert_has(
            &sandbox.refused(&["merge-driver", "base", "ours", "missing", path]),
            &[path, "missing"],
        );
        assert_has(
            &sandbox.refused(&["merge-driver", "base", "ours", "binary", path]),
            &["binary"],
        );
        assert_eq!(
            sandbox.json(&["merge-driver", "base", "ours", "base", path])["conflicts"],
            0
        );
        assert_eq!(sandbox.run(&["merge-driver", "base", "ours", "theirs", path]).code, 1);
        assert_eq!(
            sandbox.read("ours"),
            "<<<<<<< ours\n- [x] a\n=======\n- [-] a\n>>>>>>> theirs\n"
        );
    }
}

/// Commits the base, then theirs on `side` and ours on `main`, as the text of every file.
fn commit_versions(sandbox: &Sandbox, files: &[&str], [base, ours, theirs]: [&str; 3]) {
    let commit = |text: &str| {
        for file in files {
            sandbox.write(file, text);
        }
        sandbox.commit("2026-03-10", "Edit");
    };
    commit(base);
    sandbox.git(&["checkout", "-q", "-b", "side"]);
    commit(theirs);
    sandbox.git(&["checkout", "-q", "main"]);
    commit(ours);
}

const TWO_ADDITIONS: [&str; 3] = ["- Open\n", "- Open\n- Save\n", "- Open\n- Discard\n"];

#[test]
fn a_page_that_is_no_task_note_merges_as_in_git() {
    let pages = [
        "docs/guide.md",
        "docs/test-plan.md",
        "docs/howto/done/tasks.md",
        "docs/active/a/runbook.md",
    ];
    let notes = [
        "docs/active/a/a-context.md",
        "docs/archive/b/tasks.md",
        "docs/active/c-tasks.md",
    ];
    // The project is below the top of the work tree, where git runs the driver.
    let inside = |file: &str| format!("app/{file}");
    let files: Vec<String> = pages.into_iter().chain(notes).map(inside).collect();
    let sandbox = Sandbox::with_git();
    sandbox.write(&inside(notes[0]), "");
    sandbox.ok(&["-C", "app", "init", "--merge-driver"]);
    sandbox.git(&["config", "merge.conflictStyle", "diff3"]);
    commit_versions(
        &sandbox,
        &Vec::from_iter(files.iter().map(String::as_str)),
        TWO_ADDITIONS,
    );
    assert_eq!(git(&sandbox, "merge").code, 1);
    for page in pages {
        let expected = "- Open\n<<<<<<< ours\n- Save\n||||||| base\n=======\n- Discard\n>>>>>>> theirs\n";
        assert_eq!(sandbox.read(&inside(page)), expected, "{page}");
    }
    for note in notes {
        assert_eq!(sandbox.read(&inside(note)), "- Open\n- Save\n- Discard\n", "{note}");
    }
}

#[test]
fn markers_have_the_length_that_the_attributes_ask_for() {
    let sandbox = Sandbox::with_git();
    let files = ["dev/active/a/tasks.md", "dev/guide.md"];
    sandbox.write(".gitattributes", "*.md conflict-marker-size=10\n");
    sandbox.ok(&["init", "--merge-driver"]);
    commit_versions(&sandbox, &files, ["- [ ] a\n", "- [x] a\n", "- [ ] b\n"]);
    assert_eq!(git(&sandbox, "merge").code, 1);
    for file in files {
        assert_eq!(
            sandbox.read(file),
            "<<<<<<<<<< ours\n- [x] a\n==========\n- [ ] b\n>>>>>>>>>> theirs\n"
        );
    }
}

#[test]
fn branches_that_each_kept_their_own_state_still_conflict() {
    let sandbox = branches(
        &[&["update", "--state", "Tokens work"]],
        &[&["update", "--state", "Tokens fail"]],
    );
    sandbox.git(&["tag", "first-main", "main"]);
    sandbox.git(&["tag", "first-side", "side"]);
    for (branch, other) in [("side", "first-main"), ("main", "first-side")] {
        sandbox.git(&["checkout", "-q", branch]);
        sandbox.git(&["merge", "--no-edit", "--strategy=ours", other]);
    }
    assert_eq!(git(&sandbox, "merge").code, 1);
    assert_has(
        &sandbox.role("auth", "context"),
        &["<<<<<<< ours\n", "Tokens work\n", "Tokens fail\n"],
    );
}
