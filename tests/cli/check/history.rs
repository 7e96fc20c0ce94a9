//! What `check` makes of git: shallow clones, renames, worktrees, `--since`, and a git that is missing or hangs.

use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use crate::check::{OLD_CONTEXT, OPEN, PLAN, assert_commands_resolve, assert_quiet, committed, findings, message};
use crate::support::{Sandbox, assert_has, assert_lacks, run};

fn old() -> Sandbox {
    committed("2020-02-03", [PLAN, OLD_CONTEXT, OPEN])
}

/// A clone of the project, made after one more commit.
fn clone(origin: &Sandbox, option: &str) -> Sandbox {
    origin.write("README", "Hello");
    origin.commit("2026-03-09", "Unrelated");
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let sandbox = Sandbox::new();
    sandbox.git(&["clone", "-q", "--no-local", option, origin.dir.to_str().unwrap(), "."]);
    sandbox
}

fn age_files(sandbox: &Sandbox) {
    for (path, _) in sandbox.files() {
        let early_2020 = UNIX_EPOCH + Duration::from_secs(1_580_000_000);
        fs::File::options()
            .write(true)
            .open(path)
            .unwrap()
            .set_modified(early_2020)
            .unwrap();
    }
}

#[test]
fn a_shallow_clone_goes_by_the_written_date_and_says_so() {
    let ran = clone(&old(), "--depth=1").run(&["check"]);
    assert_eq!(ran.code, 1);
    assert_has(
        &ran.out,
        &["written date 2020-02-03", "shallow clone", "git fetch --unshallow"],
    );
    assert_commands_resolve(|| clone(&old(), "--depth=1"), "stale-item", &[]);
    let recent = committed(
        "2026-03-01",
        [PLAN, "Last Updated: 2026-03-01\n", "- [x] Create a/b.rs\n- [~] Bake\n"],
    );
    assert_has(
        &clone(&recent, "--depth=1").ok(&["check", "--strict"]),
        &["shallow clone"],
    );
}

#[test]
fn a_shallow_clone_with_no_believable_date_fails() {
    for context in ["# Context\n", "Last Updated: 2062-03-01\n"] {
        let project = || clone(&committed("2026-03-01", [PLAN, context, OPEN]), "--depth=1");
        assert_has(&message(&project(), "stale-item", &[]), &["no known age"]);
        assert_commands_resolve(project, "stale-item", &[]);
    }
}

#[test]
fn a_change_within_a_shallow_clone_counts() {
    let origin = old();
    origin.commit("2021-01-01", "Boundary");
    origin.task("Jo's loaf", ["# A new plan\n", "", ""]);
    origin.commit("2026-03-01", "Replan");
    assert_quiet(&clone(&origin, "--depth=3"), "stale-item", &[]);
}

#[test]
fn a_partial_clone_has_ages_and_says_what_it_lacks() {
    let origin = old();
    origin.task("rye", [PLAN, OLD_CONTEXT, "- [~] Mix\n"]);
    origin.commit("2026-01-01", "Start");
    origin.task("rye", ["", "", "- [~] Mix\n- [ ] Bake\n"]);
    let out = clone(&origin, "--filter=blob:none").run(&["check"]).out;
    assert_has(&out, &["last commit 2020-02-03", "partial clone", "1 error"]);
}

#[test]
fn moving_a_task_or_rewriting_its_commit_does_not_refresh_it() {
    let sandbox = old();
    sandbox.git(&["commit", "-q", "--amend", "-m", "Reworded"]);
    sandbox.git(&["mv", "dev/active/Jo's loaf", "dev/active/loaf"]);
    sandbox.commit("2026-03-08", "Move");
    sandbox.git(&["config", "core.fileMode", "false"]);
    sandbox.git(&["update-index", "--chmod=+x", "dev/active/loaf/Jo's loaf-plan.md"]);
    sandbox.commit("2026-03-09", "Mode");
    for (key, value) in [
        ("log.showRoot", "false"),
        ("color.ui", "always"),
        ("status.showUntrackedFiles", "no"),
    ] {
        sandbox.git(&["config", key, value]);
    }
    assert_has(&message(&sandbox, "stale-item", &[]), &["last commit 2020-02-03"]);
    sandbox.write("dev/active/loaf/SESSION_STATE.md", "Handed over");
    assert_quiet(&sandbox, "stale-item", &[]);
}

#[test]
fn a_change_counts_only_if_the_merge_kept_it() {
    for (strategy, stale) in [("ours", 1), ("recursive", 0)] {
        let sandbox = old();
        sandbox.git(&["checkout", "-q", "-b", "side"]);
        sandbox.task("Jo's loaf", ["# Another plan\n", "", ""]);
        sandbox.commit("2026-03-08", "Replan");
        sandbox.git(&["checkout", "-q", "main"]);
        sandbox.git(&["merge", "-q", "--no-ff", "-s", strategy, "-m", "Merge", "side"]);
        assert_eq!(findings(&sandbox, "stale-item", &[]).len(), stale);
    }
}

/// A project that was begun in November, in which `tasks` that bear the date `written` were committed yesterday.
fn committed_late(tasks: &[&str], written: &str) -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.write("README", "Hello");
    sandbox.commit("2025-11-01", "Start");
    for task in tasks {
        sandbox.task(task, [PLAN, &format!("Last Updated: {written}\n"), OPEN]);
    }
    sandbox.commit("2026-03-09", "Notes");
    sandbox
}

#[test]
fn a_pile_of_old_notes_is_as_old_as_it_says_if_history_allows() {
    let pile = committed_late(&["rye", "spelt"], "2025-12-01");
    assert_eq!(findings(&pile, "stale-item", &[]).len(), 2);
    pile.write("dev/active/rye/rye-tasks.md", "- [x] Mix\n- [ ] Shape\n");
    pile.commit("2026-03-09", "Mix");
    assert_has(
        &message(&pile, "stale-item", &[]),
        &["spelt", "written date 2025-12-01"],
    );
    assert_quiet(&committed_late(&["rye", "spelt"], "2025-03-09"), "stale-item", &[]);
    assert_quiet(&committed_late(&["rye"], "2025-12-01"), "stale-item", &[]);
}

#[test]
fn a_file_is_already_made_if_it_came_just_before_the_notes() {
    for (day, count) in [("2026-03-08", 1), ("2026-02-01", 0)] {
        let sandbox = old();
        sandbox.write("src/mixer.rs", "fn mix() {}\n");
        sandbox.commit(day, "Mixer");
        sandbox.task("rye", [PLAN, "", "- [ ] Create `src/mixer.rs`\n"]);
        sandbox.commit("2026-03-09", "Notes");
        assert_eq!(findings(&sandbox, "already-made", &[]).len(), count, "{day}");
    }
}

#[test]
fn a_split_module_and_another_packages_folder_are_no_faults() {
    let sandbox = Sandbox::with_git();
    sandbox.write("web/src/ui/bar.ts", "bar");
    sandbox.write("app/oven.py", "heat = 1\n");
    sandbox.write("app/jobs/run.py", "run = 1\n");
    let tasks = "- [x] Create `src/ui/dial.ts`\n- [ ] Tidy `app/oven.py`\n- [ ] Tidy `app/jobs/`\n";
    sandbox.task("rye", [PLAN, "", tasks]);
    sandbox.commit("2026-03-08", "Start");
    sandbox.git(&["rm", "-q", "app/oven.py"]);
    sandbox.git(&["mv", "app/jobs", "app/chores"]);
    sandbox.write("app/oven/__init__.py", "class Door: pass\n");
    sandbox.commit("2026-03-09", "Split");
    assert_quiet(&sandbox, "unbacked-tick", &[]);
    assert_eq!(
        message(&sandbox, "dead-reference", &[]),
        "app/jobs/ was renamed to app/chores/"
    );

    // The package is not the successor of every file of its name.
    sandbox.write("app/oven.yaml", "heat: 1\n");
    sandbox.task("rye", [PLAN, "", "- [ ] Tidy `oven.yaml`\n"]);
    sandbox.commit("2026-03-09", "Settings");
    sandbox.git(&["rm", "-q", "app/oven.yaml"]);
    assert_eq!(message(&sandbox, "dead-reference", &[]), "oven.yaml no longer exists");
}

#[test]
fn a_tracked_files_time_means_nothing() {
    let sandbox = committed("2026-03-08", [PLAN, OLD_CONTEXT, OPEN]);
    age_files(&sandbox);
    assert_eq!(sandbox.ok(&["check"]), "Checked 1 task: no problems.\n");
}

#[test]
fn outside_git_the_later_of_the_written_date_and_the_files_time_counts() {
    let ignored = Sandbox::with_git();
    ignored.write(".gitignore", "dev/\n");
    for sandbox in [Sandbox::new(), ignored] {
        sandbox.task("rye", [PLAN, OLD_CONTEXT, OPEN]);
        sandbox.task("wheat", [PLAN, "Last Updated: 2026-03-01\n", "- [~] Mix\n"]);
        sandbox.task("spelt", [PLAN, "Last Updated: 2026-02-20\n", "- [~] Mix\n"]);
        age_files(&sandbox);
        let out = sandbox.run(&["check"]).out;
        assert_has(
            &out,
            &[
                "rye has 1 unfinished item",
                "Mix has been doing",
                "git does not track",
                "2 errors",
            ],
        );
        assert_lacks(&out, &["wheat"]);
    }
}

#[test]
fn a_worktree_has_its_own_changes() {
    let sandbox = old();
    sandbox.git(&["worktree", "add", "-q", "../other"]);
    assert_eq!(sandbox.run(&["-C", "../other", "check"]).code, 1);
    sandbox.ok(&["-C", "../other", "update", "--reviewed"]);
    sandbox.ok(&["-C", "../other", "check"]);
    assert_eq!(sandbox.run(&["check"]).code, 1);
}

#[test]
fn a_workspace_asks_each_files_own_repository() {
    let sandbox = Sandbox::new();
    sandbox.write("api/src/old.rs", "fn main() {}\n");
    sandbox.task("rye", [PLAN, "## Key Files\n- api/src/old.rs\n- src/old.rs\n", OPEN]);
    for command in [
        "init -q",
        "add -A",
        "commit -qm Start",
        "mv src/old.rs src/new.rs",
        "commit -qm Move",
    ] {
        sandbox.git(&[&["-C", "api"], &command.split(' ').collect::<Vec<_>>()[..]].concat());
    }
    sandbox.ok(&["-C", "api", "check", "--fix"]);
    assert_eq!(
        sandbox.role("rye", "context"),
        "## Key Files\n- api/src/new.rs\n- api/src/new.rs\n"
    );
}

fn on_a_branch() -> Sandbox {
    let sandbox = old();
    sandbox.write("src/oven.rs", "");
    sandbox.write(".devdocs/config.yaml", "check: {rules: {notes-behind: warning}}");
    sandbox.task("rye", [PLAN, "## Key Files\n- oven.rs\n", OPEN]);
    sandbox.commit("2026-03-01", "Rye");
    sandbox.git(&["checkout", "-q", "-b", "topic"]);
    sandbox
}

#[test]
fn since_looks_only_at_what_the_branch_touches() {
    let (sandbox, since) = (on_a_branch(), ["--since", "main"]);
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.task("Jo's loaf", ["", "- [x] Bake\n", ""]);
    sandbox.commit("2026-03-02", "Elsewhere");
    sandbox.git(&["checkout", "-q", "topic"]);
    assert_has(&sandbox.ok(&["check", "--since", "main"]), &["Checked 0 tasks"]);

    sandbox.write("src/oven.rs", "// hot\n");
    assert_has(&message(&sandbox, "notes-behind", &since), &["oven.rs changed since"]);
    sandbox.commit("2026-03-03", "Heat");
    assert_has(&message(&sandbox, "notes-behind", &since), &["in 1 commit"]);
    assert_quiet(&sandbox, "notes-behind", &[]);

    sandbox.ok(&["update", "rye", "--reviewed"]);
    sandbox.commit("2026-03-04", "Notes");
    assert_has(
        &sandbox.ok(&["check", "--since", "main", "--strict"]),
        &["Checked 1 task"],
    );
    sandbox.write("src/oven.rs", "// hotter\n");
    assert_has(&message(&sandbox, "notes-behind", &since), &["oven.rs changed since"]);
    sandbox.git(&["rm", "-q", "dev/active/Jo's loaf/Jo's loaf-plan.md"]);
    assert_has(&message(&sandbox, "stale-item", &since), &["Jo's loaf"]);
}

#[test]
fn since_selects_a_task_whose_key_file_was_deleted() {
    let sandbox = on_a_branch();
    sandbox.git(&["rm", "-q", "src/oven.rs"]);
    sandbox.commit("2026-03-03", "Remove");
    assert_eq!(
        message(&sandbox, "dead-reference", &["--since", "main"]),
        "oven.rs no longer exists"
    );
}

#[test]
fn since_without_a_merge_base_is_an_error() {
    let sandbox = on_a_branch();
    assert_has(
        &sandbox.refused(&["check", "--since", "mian"]),
        &["no merge base with mian"],
    );
    assert_has(
        &clone(&sandbox, "--depth=1").refused(&["check", "--since", "origin/main"]),
        &["fetch-depth: 0"],
    );
    fs::remove_dir_all(sandbox.dir.join(".git")).unwrap();
    assert_has(
        &sandbox.refused(&["check", "--since", "main"]),
        &["needs a git repository"],
    );
    sandbox.git(&["init", "-q"]);
    assert_has(&sandbox.refused(&["check", "--since", "HEAD"]), &["no commit yet"]);
}

#[test]
fn a_git_that_is_missing_or_refuses_does_not_pass_an_old_task() {
    let sandbox = old();
    let ran = run(sandbox.command(&["check"]).env("PATH", &sandbox.home));
    assert_eq!(ran.code, 1);
    assert_has(&ran.out, &["written date 2020-02-03", "install git"]);
    sandbox.write(".git/config", "[broken");
    assert_has(
        &sandbox.run(&["check"]).out,
        &["written date 2020-02-03", "cannot be read by git"],
    );
}

/// Runs `check` with a script that stands in front of git.
#[cfg(unix)]
fn with_git_script(sandbox: &Sandbox, script: &str) -> crate::support::Ran {
    let install = format!(
        "mkdir -p ~/bin && printf '#!/bin/sh\\n%s\\nexec \"%s\" \"$@\"\\n' '{script}' \"$(command -v git)\" > ~/bin/git \
        && chmod +x ~/bin/git && PATH=~/bin:$PATH devdocs check"
    );
    run(sandbox.program("sh").args(["-c", &install]))
}

#[cfg(unix)]
#[test]
fn a_git_that_hangs_is_an_error() {
    let sandbox = committed("2026-03-08", [PLAN, "Last Updated: 2026-03-08\n", OPEN]);
    let error = with_git_script(&sandbox, r#"case "$*" in *" log "*) exec sleep 60;; esac"#).refused();
    assert_has(&error, &["git gave no answer", "not complete"]);
}

#[cfg(unix)]
#[test]
fn more_tasks_take_no_more_git_processes() {
    let calls = |tasks: usize| {
        let sandbox = Sandbox::with_git();
        for (date, name, more) in [("2026-01-01", "a", ""), ("2026-03-08", "b", "- [ ] Cool\n")] {
            let _ = fs::remove_dir_all(sandbox.dir.join("src"));
            for number in 0..tasks {
                sandbox.write(&format!("src/{name}{number}.rs"), format!("// {number}\n"));
                let items = format!("- [~] Tidy src/a{number}.rs\n- [x] Create src/c{number}.rs\n{more}");
                sandbox.task(&format!("t{number}"), [PLAN, OLD_CONTEXT, &items]);
            }
            sandbox.commit(date, "Work");
        }
        let out = with_git_script(&sandbox, "echo >> ~/calls").out;
        assert_has(&out, &[&format!("{tasks} errors, {} warnings", 2 * tasks)]);
        fs::read_to_string(sandbox.home.join("calls")).unwrap().lines().count()
    };
    assert_eq!((calls(2), calls(40)), (6, 6));
}
