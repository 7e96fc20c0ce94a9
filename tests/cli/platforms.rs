//! What differs on Windows and macOS: how paths are spelled, line endings, and files that are in use.

use crate::session::{Session, project};
use crate::support::{Sandbox, assert_has, assert_lacks};

#[test]
fn no_other_name_for_gits_folder_can_be_the_docs_root() {
    for root in [".GIT", ".git.", ".git ./hooks", "GIT~1", ".git::$INDEX_ALLOCATION"] {
        let sandbox = Sandbox::new();
        sandbox.write(".devdocs/config.yaml", format!("root: '{root}'"));
        assert_has(&sandbox.refused(&["create", "kiln"]), &["git's own"]);
    }
}

#[test]
fn no_task_gets_the_name_of_a_device() {
    let sandbox = project(&["kiln"]);
    sandbox.ok(&["rename", "kiln", "NUL"]);
    sandbox.ok(&["create", "com²"]);
    sandbox.ok(&["create", "aux.v2"]);
    for name in ["nul-task", "com²-task", "aux-task.v2"] {
        assert!(sandbox.exists(&format!("dev/active/{name}/{name}-tasks.md")), "{name}");
    }
}

#[test]
fn a_checkout_with_crlf_endings_counts_as_unchanged() {
    let origin = Sandbox::with_git();
    origin.task(
        "kiln",
        [
            "# Plan\n",
            "## Current State\nHot\n",
            "- [x] 1.1 Load\n- [ ] 1.2 Fire\n",
        ],
    );
    let init = ["init", "--agent", "claude", "--agent", "opencode", "--agent", "codex"];
    origin.ok(&init);
    origin.commit("2026-03-09", "Start");
    let sandbox = Sandbox::new();
    sandbox.git(&[
        "clone",
        "-q",
        "-c",
        "core.autocrlf=true",
        origin.dir.to_str().unwrap(),
        ".",
    ]);
    assert_has(&sandbox.role("kiln", "tasks"), &["Load\r\n"]);

    for args in [
        &["report", "--since", "HEAD"][..],
        &["check", "--since", "HEAD"],
        &["status"],
    ] {
        assert_eq!(sandbox.run(args).out, origin.run(args).out);
    }
    let before = sandbox.files();
    assert_lacks(&sandbox.ok(&init), &["edited"]);
    assert!(sandbox.files() == before);
    sandbox.ok(&[&init[..], &["--remove"]].concat());
    assert_eq!(sandbox.files().len(), 3);
}

/// A folder that is spelled `Dev/Active`.
mod case {
    use super::*;

    const CONTEXT: &str = "Dev/Active/Kiln/context.md";

    fn with_capitals(sandbox: Sandbox) -> Sandbox {
        sandbox.write(CONTEXT, "## Current State\nHot\n");
        sandbox.write("Dev/Active/Kiln/tasks.md", "- [x] 1.1 Load\n- [ ] 1.2 Fire\n");
        sandbox
    }

    #[test]
    fn the_folder_is_a_docs_root_only_where_the_disk_ignores_case() {
        let sandbox = with_capitals(Sandbox::new());
        if sandbox.exists("dev") {
            assert_has(&sandbox.ok(&["continue", "kiln"]), &["Hot"]);
        } else {
            assert_has(&sandbox.refused(&["continue", "kiln"]), &["no docs root"]);
        }
    }

    #[test]
    #[cfg_attr(not(any(windows, target_os = "macos")), ignore = "needs a disk that ignores case")]
    fn a_task_is_the_same_however_it_is_typed() {
        let sandbox = with_capitals(Sandbox::new());
        let listed = sandbox.json(&["status", "Kiln"]);
        assert_has(&listed.to_string(), &["Dev/active/Kiln"]);
        for typed in ["kiln", "./dev/ACTIVE/KILN", "Dev/Active/Kiln/tasks.md"] {
            assert_eq!(sandbox.json(&["status", typed]), listed, "{typed}");
        }
    }

    #[test]
    #[cfg_attr(not(any(windows, target_os = "macos")), ignore = "needs a disk that ignores case")]
    fn an_agents_edit_to_the_notes_is_known_in_any_spelling() {
        let sandbox = &with_capitals(Sandbox::new());
        sandbox.write("Dev/Active/Wheel/context.md", "## Current State\nSpinning\n");
        let session = Session { sandbox, id: "s" };
        session.edit("dev/active/kiln/context.md");
        assert_has(&session.devdocs(&["continue"]), &["Dev/active/Kiln", "Hot"]);
    }

    #[test]
    #[cfg_attr(not(any(windows, target_os = "macos")), ignore = "needs a disk that ignores case")]
    fn the_history_of_the_notes_is_found() {
        let sandbox = with_capitals(Sandbox::with_git());
        sandbox.commit("2020-02-03", "Start");
        let found = crate::check::message(&sandbox, "stale-item", &[]);
        assert_has(&found, &["2020-02-03"]);

        sandbox.write("glaze.rs", "");
        sandbox.commit("2026-03-08", "Glaze");
        sandbox.write(
            "Dev/Active/Kiln/tasks.md",
            "- [x] 1.1 Load\n- [x] 1.2 Fire\n- [ ] 1.3 Cool\n",
        );
        sandbox.commit("2026-03-09", "Fire");
        let report = sandbox.ok(&["report", "--since", "HEAD~1"]);
        assert_has(&report, &["1.2 Fire"]);
        assert_lacks(&report, &["1.1 Load"]);
    }
}

#[cfg(windows)]
mod windows {
    use std::fs::File;
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;

    use serde_json::json;

    use super::*;
    use crate::support::run;

    /// Opens a file as a virus scanner does, so that it can be read but not moved.
    fn hold(sandbox: &Sandbox, path: &str) -> File {
        const SHARE_READ_AND_WRITE: u32 = 3;
        let mut options = File::options();
        options.read(true).share_mode(SHARE_READ_AND_WRITE);
        options.open(sandbox.dir.join(path)).unwrap()
    }

    /// A loose task moves file by file, and Wine, unlike Windows, would move a folder with an open file in it.
    const LOOSE: &str = "dev/active/kiln-tasks.md";

    #[test]
    fn a_file_that_is_in_use_for_a_moment_is_waited_for() {
        for args in [
            &["archive", "kiln"][..],
            &["rename", "kiln", "oven"],
            &["update", "kiln", "--add", "Cool"],
        ] {
            let sandbox = Sandbox::new();
            sandbox.write(LOOSE, "- [x] 1.1 Fire\n");
            let held = hold(&sandbox, LOOSE);
            let mut child = sandbox
                .command(args)
                .stdout(std::process::Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(Duration::from_millis(600));
            drop(held);
            assert!(child.wait().unwrap().success(), "{args:?}");
        }
    }

    #[test]
    fn a_file_that_stays_in_use_stops_the_move_and_nothing_is_lost() {
        let sandbox = Sandbox::new();
        sandbox.write(LOOSE, "- [x] 1.1 Fire\n");
        sandbox.write("dev/active/kiln-context.md", "# Kiln\n");
        let _held = hold(&sandbox, LOOSE);
        assert_has(&sandbox.refused(&["rename", "kiln", "oven"]), &["close any program"]);
        assert_has(
            &sandbox.refused(&["update", "kiln", "--add", "Cool"]),
            &["cannot write"],
        );
    }

    #[test]
    fn every_spelling_of_the_folder_is_the_same_project() {
        let sandbox = &project(&["kiln", "wheel"]);
        let plain = sandbox.dir.to_str().unwrap();
        let verbatim = format!(r"\\?\{plain}");
        let file = format!(r"{verbatim}\dev\active\kiln\kiln-context.md");
        let edit = json!({"cwd": verbatim, "tool_name": "Edit", "tool_input": {"file_path": file}});
        Session { sandbox, id: "s" }.send("PostToolUse", &edit);
        let expected = sandbox.ok(&["status", "--json"]);
        for folder in [&verbatim, &plain.to_uppercase()] {
            let mut resume = sandbox.command(&["continue"]);
            resume.current_dir(folder).env("CLAUDE_CODE_SESSION_ID", "s");
            assert_has(&run(&mut resume).ok(), &["kiln-NOTE"]);
            assert_eq!(
                run(sandbox.command(&["status", "--json"]).current_dir(folder)).ok(),
                expected
            );
        }
        assert_eq!(
            sandbox.ok(&["status", "--json", "--root", &format!(r"{verbatim}\dev")]),
            expected
        );
    }

    #[test]
    fn the_home_folder_is_the_users_profile_even_in_git_bash() {
        let sandbox = Sandbox::new();
        run(sandbox.command(&["init", "--user"]).env("HOME", "/c/elsewhere")).ok();
        assert!(sandbox.home.join(".claude/settings.json").exists());
    }

    #[test]
    fn doctor_tries_a_hook_without_sh() {
        let sandbox = project(&["kiln"]);
        sandbox.ok(&["init", "--agent", "opencode"]);
        let only_devdocs = crate::support::binary_folder();
        let ran = run(sandbox.command(&["doctor"]).env("PATH", only_devdocs));
        assert_has(&ran.out, &["the hook ran and answered"]);
    }
}
