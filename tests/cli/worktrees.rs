//! What `status` and the brief say of the same task in other worktrees.

use std::fs;

use serde_json::json;

use crate::support::{Sandbox, assert_has, assert_lacks, run};

const TASKS: &str = "- [ ] 1.1 Sign tokens\n- [ ] 1.2 Rotate tokens\n- [ ] 1.3 Revoke tokens\n";

/// A repository with a task, and a worktree `../b` on the branch `feat`.
pub fn with_worktree(tasks: &str) -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task("auth", ["", "", tasks]);
    sandbox.commit("2026-03-01", "Start");
    sandbox.git(&["worktree", "add", "-q", "-b", "feat", "../b"]);
    sandbox
}

#[track_caller]
fn in_folder(sandbox: &Sandbox, folder: &str, args: &[&str]) -> String {
    run(sandbox.command(args).current_dir(sandbox.dir.join(folder))).ok()
}

#[track_caller]
fn assert_silent(sandbox: &Sandbox) {
    assert_eq!(sandbox.json(&["status", "auth"])["tasks"][0]["worktrees"], json!([]));
    assert_lacks(&sandbox.ok(&["continue", "auth"]), &["Worktree"]);
}

#[test]
fn uncommitted_work_elsewhere_is_told_in_a_line() {
    let sandbox = with_worktree(TASKS);
    assert_silent(&sandbox);
    in_folder(&sandbox, "../b", &["update", "auth", "--done", "1.1", "--start", "1.2"]);
    let line = "Worktree ../b (branch feat) has 1.1 (the next item here) done; 1.2 in progress.";
    assert_has(&sandbox.ok(&["status"]), &[line]);
    assert_has(&sandbox.ok(&["status", "auth"]), &[line]);
    let brief = sandbox.ok(&["continue", "auth", "--budget", "500"]);
    assert_has(brief.split("## Next").next().unwrap(), &[line]);
    let other = &sandbox.json(&["status"])["tasks"][0]["worktrees"][0];
    assert_eq!(
        json!([other["branch"], other["done"], other["doing"], other["next"]]),
        json!(["feat", ["1.1"], ["1.2"], "1.1"])
    );
    assert_lacks(&in_folder(&sandbox, "../b", &["status"]), &["Worktree"]);
    sandbox.ok(&["update", "auth", "--done", "1.3"]);
    assert_has(
        &in_folder(&sandbox, "../b", &["status"]),
        &["(branch main) has 1.3 done. "],
    );
}

#[test]
fn what_a_worktree_only_inherited_is_no_news() {
    let sandbox = with_worktree("- [x] 1.1 Sign\n- [~] 1.2 Rotate\n- [x] Tidy up\n");
    assert_silent(&sandbox);
    sandbox.task("auth", ["", "", "- [ ] 1.1 Sign\n- [ ] 1.2 Rotate\n"]);
    assert_silent(&sandbox);
    sandbox.commit("2026-03-02", "Reopen");
    assert_silent(&sandbox);
}

#[test]
fn a_mark_that_is_being_merged_in_is_no_news() {
    let sandbox = with_worktree(TASKS);
    in_folder(&sandbox, "../b", &["update", "auth", "--start", "1.1"]);
    sandbox.git(&["-C", "../b", "commit", "-qam", "Start signing"]);
    sandbox.git(&["merge", "-q", "--no-ff", "--no-commit", "feat"]);
    assert_silent(&sandbox);
}

#[test]
fn an_item_that_both_have_started_is_told() {
    let sandbox = with_worktree(TASKS);
    for folder in [".", "../b"] {
        in_folder(&sandbox, folder, &["update", "auth", "--start", "1.1"]);
    }
    assert_has(&sandbox.ok(&["status"]), &["has 1.1 (the next item here) in progress"]);
}

#[test]
fn a_new_item_is_counted_but_neither_quoted_nor_taken_for_one_with_its_number() {
    let sandbox = with_worktree(TASKS);
    sandbox.task("auth", ["", "", &format!("{TASKS}- [ ] 1.4 Ours\n")]);
    sandbox.write(
        "../b/dev/active/auth/auth-tasks.md",
        format!("{TASKS}- [x] 1.4 Their words\n"),
    );
    let brief = sandbox.ok(&["continue", "auth"]);
    assert_has(&brief, &["has 1 new item done."]);
    assert_lacks(&brief, &["Their words"]);
}

#[test]
fn a_task_that_was_archived_there_is_told_unless_it_was_taken_up_again_here() {
    let sandbox = with_worktree("- [ ] 1.1 Sign\n");
    in_folder(&sandbox, "../b", &["update", "auth", "--done", "1.1"]);
    in_folder(&sandbox, "../b", &["archive", "auth"]);
    assert_has(&sandbox.ok(&["continue"]), &["has finished and archived this task."]);
    sandbox.task("auth", ["", "", "- [ ] 1.1 Sign\n- [ ] 1.2 Rotate\n"]);
    assert_has(
        &sandbox.ok(&["continue"]),
        &["has 1.1 (the next item here) done", "1 of 1 done and archived."],
    );
    sandbox.git(&["checkout", "-q", "."]);
    sandbox.git(&["-C", "../b", "add", "-A"]);
    sandbox.git(&["-C", "../b", "commit", "-qm", "Finish"]);
    sandbox.git(&["merge", "-q", "feat"]);
    sandbox.ok(&["archive", "--restore", "auth"]);
    sandbox.task("auth", ["", "", "- [ ] 1.1 Sign\n"]);
    assert_silent(&sandbox);
}

#[test]
fn locked_and_detached_worktrees_count_and_removed_ones_do_not() {
    let sandbox = with_worktree(TASKS);
    in_folder(&sandbox, "../b", &["update", "auth", "--done", "1.1"]);
    sandbox.git(&["-C", "../b", "checkout", "-q", "--detach"]);
    sandbox.git(&["worktree", "lock", "../b"]);
    assert_has(
        &sandbox.ok(&["status"]),
        &["../b (detached HEAD) has 1.1 (the next item here) done"],
    );
    fs::remove_file(sandbox.dir.join("../b/.git")).unwrap();
    assert_silent(&sandbox);
    fs::remove_dir_all(sandbox.dir.join("../b")).unwrap();
    assert_silent(&sandbox);
}

#[test]
fn a_project_in_a_subfolder_is_found_in_the_same_subfolder() {
    let sandbox = Sandbox::with_git();
    sandbox.write("web/dev/active/auth/tasks.md", "- [~] 1.1 Sign\n- [ ] 1.2 Rotate\n");
    sandbox.commit("2026-03-01", "Start");
    sandbox.git(&["worktree", "add", "-q", "-b", "feat", "../b"]);
    in_folder(&sandbox, "../b/web", &["update", "auth", "--done", "1.2"]);
    assert_has(
        &in_folder(&sandbox, "web", &["status"]),
        &["../../b/web (branch feat) has 1.2 done. "],
    );
}

#[test]
fn notes_that_git_ignores_are_compared_as_they_are() {
    let sandbox = Sandbox::with_git();
    sandbox.write(".gitignore", "dev\n");
    sandbox.commit("2026-03-01", "Start");
    sandbox.git(&["worktree", "add", "-q", "-b", "feat", "../b"]);
    sandbox.task("auth", ["", "", "- [~] 1.1 Sign\n- [ ] 1.2 Rotate\n"]);
    assert_silent(&sandbox);
    #[cfg(unix)]
    {
        let link = sandbox.dir.join("../b/dev");
        std::os::unix::fs::symlink(sandbox.dir.join("dev"), &link).unwrap();
        assert_silent(&sandbox);
        fs::remove_file(link).unwrap();
    }
    sandbox.write(
        "../b/dev/active/auth/auth-tasks.md",
        "- [~] 1.1 Sign\n- [x] 1.2 Rotate\n",
    );
    assert_has(&sandbox.ok(&["status"]), &["has 1.2 done. "]);
}

#[cfg(unix)]
#[test]
fn a_link_that_the_other_branch_brings_is_not_followed_outside() {
    let sandbox = with_worktree(TASKS);
    sandbox.write("../outside.md", TASKS.replace("[ ]", "[x]"));
    let link = sandbox.dir.join("../b/dev/active/auth/auth-tasks.md");
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(sandbox.dir.join("../outside.md"), link).unwrap();
    sandbox.git(&["-C", "../b", "commit", "-qam", "Link"]);
    assert_silent(&sandbox);
}

#[test]
fn a_task_that_only_another_worktree_has_is_shown_by_name() {
    let sandbox = with_worktree(TASKS);
    in_folder(&sandbox, "../b", &["create", "billing", "--goal", "Charge cards"]);
    in_folder(&sandbox, "../b", &["update", "billing", "--add", "Send invoices"]);
    assert_has(
        &sandbox.ok(&["status", "Billing"]),
        &["Send invoices", "Only in worktree ../b"],
    );
    assert_eq!(sandbox.json(&["status", "billing"])["tasks"][0]["only_in"], "../b");
    assert_lacks(&sandbox.ok(&["status", "auth"]), &["Only in"]);
    for args in [&["status", "shipping"][..], &["status", "billing", "--exit-code"]] {
        assert_has(&sandbox.refused(args), &["no task is named"]);
    }
}
