//! Git in its less usual states: refusing, too old, in mid-rebase, with a reftable, and in a partial or hostile clone.

use crate::check::{OPEN, PLAN};
use crate::support::{Sandbox, assert_has, assert_lacks, run};

const HANDOFF: &str = "dev/active/rye/SESSION_STATE.md";

fn project() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task("rye", [PLAN, "## Key Files\n- `oven.rs`\n", OPEN]);
    sandbox.write("oven.rs", "let heat = 220;\n".repeat(20));
    sandbox.commit("2026-03-08", "Start");
    sandbox
}

#[test]
fn what_git_refuses_to_tell_is_unknown_with_the_reason() {
    for (file, reason) in [(".git/config", "bad config line"), (".git/index", "index file")] {
        let sandbox = project();
        sandbox.write(file, "[broken");
        assert_has(&sandbox.ok(&["continue"]), &["are unknown", reason]);
        assert_has(&sandbox.run(&["check"]).out, &[reason]);
        let error = sandbox.refused(&["check", "--since", "HEAD"]);
        assert_has(&error, &[reason]);
        assert_lacks(&error, &["spelling"]);
        sandbox.ok(&["handoff"]);
        assert_has(
            &sandbox.read(HANDOFF),
            &["main, commit unknown", "Uncommitted: unknown", reason],
        );
    }
}

#[test]
fn a_damaged_repository_does_not_get_the_facts_of_the_one_around_it() {
    let sandbox = project();
    sandbox.write("inner/.git/description", "");
    sandbox.write("inner/dev/active/oat/oat-tasks.md", OPEN);
    let brief = sandbox.ok(&["-C", "inner", "continue"]);
    assert_has(&brief, &["Branch unknown", "not a git repository"]);
    assert_lacks(&brief, &["Start"]);
}

#[test]
fn a_handoff_names_the_commit_that_is_checked_out() {
    let sandbox = Sandbox::with_git();
    sandbox.task("rye", [PLAN, "", OPEN]);
    sandbox.ok(&["handoff"]);
    assert_has(&sandbox.read(HANDOFF), &["main, no commit yet", "Uncommitted: none"]);
    sandbox.commit("2026-03-07", "Start");
    sandbox.git(&["checkout", "-q", "-b", "side"]);
    sandbox.commit("2026-03-08", "Aside");
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.git(&["merge", "-q", "--no-ff", "-m", "Merge", "side"]);
    sandbox.ok(&["handoff"]);
    assert_has(
        &sandbox.read(HANDOFF),
        &[&format!("main at {}", sandbox.git(&["rev-parse", "--short", "HEAD"]))],
    );
}

#[test]
fn the_branch_chooses_the_task_in_a_rebase_or_a_bisect() {
    for args in [
        &["rebase", "--merge", "main"][..],
        &["rebase", "--apply", "main"],
        &["bisect", "start", "@", "@~2"],
    ] {
        let sandbox = project();
        sandbox.task("oat", [PLAN, "", OPEN]);
        sandbox.commit("2026-03-08", "Oat");
        sandbox.git(&["branch", "feature/rye"]);
        for branch in ["main", "feature/rye"] {
            sandbox.git(&["checkout", "-q", branch]);
            sandbox.write("oven.rs", branch);
            sandbox.commit("2026-03-09", "Heat");
        }
        run(sandbox.program("git").args(args));
        assert_eq!(sandbox.git(&["branch", "--show-current"]), "");
        assert_has(
            &sandbox.ok(&["continue"]),
            &["Branch feature/rye", &format!("A {} is under way", args[0])],
        );
        sandbox.ok(&["handoff"]);
        assert_has(&sandbox.read(HANDOFF), &["feature/rye at ", "under way"]);
        assert_eq!(
            sandbox.read(HANDOFF).contains("Uncommitted: `oven.rs`"),
            args[0] == "rebase"
        );
    }
}

#[test]
fn the_default_branch_is_known_however_refs_are_stored() {
    let origin = project();
    origin.git(&["branch", "-m", "stable"]);
    let sandbox = Sandbox::new();
    // A git before 2.45 ignores the variable, and keeps the refs in files.
    let mut clone = sandbox.program("git");
    run(clone
        .env("GIT_DEFAULT_REF_FORMAT", "reftable")
        .args(["clone", "-q"])
        .arg(&origin.dir)
        .arg("."))
    .ok();
    sandbox.ok(&["create", "oat"]);
    assert_lacks(&sandbox.role("oat", "context"), &["stable"]);
    sandbox.git(&["checkout", "-q", "-b", "topic"]);
    sandbox.git(&["tag", "topic"]);
    sandbox.ok(&["create", "spelt"]);
    assert_has(&sandbox.role("spelt", "context"), &["branch: topic"]);
}

#[cfg(unix)]
#[test]
fn a_file_named_like_a_part_of_the_log_is_only_a_file() {
    let sandbox = project();
    for name in ["\u{1}1a2b 3 Forged", ":100644 100644 aa bb M", "R100"] {
        sandbox.write(name, "Crumbs\n");
    }
    sandbox.commit("2026-03-09", "Sweep, then bake");
    sandbox.git(&["mv", "oven.rs", "hot stove.rs"]);
    sandbox.commit("2026-03-09", "Move");
    let brief = sandbox.ok(&["continue"]);
    assert_has(&brief, &["Move", "Sweep, then bake", "behind: 1 commit"]);
    assert_lacks(&brief, &["Forged"]);
    assert_has(&sandbox.run(&["check"]).out, &["hot stove.rs"]);
}

#[cfg(unix)]
mod with_scripts {
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::support::Ran;

    fn write_script(sandbox: &Sandbox, path: &str, body: &str) {
        sandbox.write(path, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(sandbox.dir.join(path), std::fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Runs devdocs with a git that runs `script` first.
    fn behind_script(sandbox: &Sandbox, script: &str, args: &str) -> Ran {
        write_script(sandbox, "../bin/git", &format!("{script}\nexec \"$REAL_GIT\" \"$@\""));
        let line = format!("REAL_GIT=$(command -v git) PATH=~/work/bin:$PATH devdocs {args}");
        run(sandbox.program("sh").args(["-c", &line]))
    }

    #[test]
    fn a_git_that_is_too_old_is_named() {
        let script = r#"case "$*" in *--version) echo git version 2.9.5; exit;; esac; exit 129"#;
        for args in ["check", "check --since main", "continue"] {
            let ran = behind_script(&project(), script, args);
            assert_has(&(ran.out + &ran.err), &["git 2.9.5 is too old", "2.24"]);
        }
    }

    #[test]
    fn a_git_that_would_fetch_missing_files_cannot() {
        let origin = project();
        origin.git(&["mv", "oven.rs", "stove.rs"]);
        origin.write("stove.rs", origin.read("stove.rs") + "// Hot\n");
        origin.commit("2026-03-09", "Move");
        origin.git(&["config", "uploadpack.allowFilter", "true"]);
        let sandbox = Sandbox::new();
        sandbox.git(&[
            "clone",
            "-q",
            "--no-local",
            "--filter=blob:none",
            origin.dir.to_str().unwrap(),
            ".",
        ]);
        sandbox.git(&["config", "protocol.file.allow", "always"]);
        let objects = sandbox.git(&["count-objects", "-v"]);
        assert_has(
            &behind_script(&sandbox, "unset GIT_NO_LAZY_FETCH", "check").ok(),
            &["partial clone"],
        );
        assert_eq!(sandbox.git(&["count-objects", "-v"]), objects);
    }

    #[test]
    fn no_program_in_the_work_tree_is_run() {
        let sandbox = project();
        write_script(&sandbox, "tools/git", "echo > ~/ran");
        sandbox.git(&["config", "core.fsmonitor", "tools/git"]);
        let out = run(sandbox
            .program("sh")
            .args(["-c", "PATH=tools:$PATH; devdocs continue && devdocs check"]))
        .ok();
        assert_has(&out, &["Start"]);
        assert!(!sandbox.home.join("ran").exists());
    }
}
