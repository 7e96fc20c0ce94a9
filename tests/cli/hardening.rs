//! Hostile surroundings: each gives a clear message or a graceful result, and loses nothing.

#[cfg(unix)]
use std::os::unix::{
    fs::{PermissionsExt, symlink},
    process::CommandExt,
};
use std::process::Stdio;

use crate::support::{Sandbox, assert_has, assert_lacks, run};

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.task(
        "a",
        [
            "",
            "Last Updated: 2026-03-09\n\n## Current State\nKEPT\n",
            "- [ ] One\n",
        ],
    );
    sandbox
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_changes_no_file() {
    let sandbox = project();
    let before = sandbox.files();
    // The tasks file fits within the limit, and the context file does not.
    let script = "trap '' XFSZ; ulimit -f 2; exec devdocs update --done one --state \"$1\"";
    let error = run(sandbox.program("sh").args(["-c", script, "sh", &"word ".repeat(2000)])).refused();
    assert_has(
        &error,
        &["cannot write dev/active/a/a-context.md", "nothing was changed"],
    );
    assert_eq!(sandbox.files(), before);
}

#[cfg(unix)]
#[test]
fn a_read_only_project_can_be_read_and_refuses_a_write() {
    let sandbox = project();
    // Root may write anywhere, so it runs a copy of the binary as nobody.
    let (is_root, copy) = (
        run(sandbox.program("id").arg("-u")).ok().trim() == "0",
        sandbox.home.join("devdocs"),
    );
    run(sandbox.program("cp").arg(crate::support::BINARY).arg(&copy)).ok();
    run(sandbox.program("chmod").args(["a+rx", "../..", ".."])).ok();
    run(sandbox
        .program("chmod")
        .args(["a-w", ".", "dev/active", "dev/active/a"]))
    .ok();
    let devdocs = |args: &[&str], input: &str| {
        let mut command = sandbox.program(&copy);
        command.args(args).env("CLAUDE_CODE_SESSION_ID", "s");
        if is_root {
            command.uid(65534);
        }
        crate::support::feed(command, input)
    };
    assert_has(&devdocs(&["continue", "a"], "").ok(), &["KEPT"]);
    assert_has(
        &devdocs(
            &["hook"],
            r#"{"session_id": "s", "hook_event_name": "SessionStart", "source": "compact"}"#,
        )
        .ok(),
        &["KEPT"],
    );
    for args in [
        &["update", "--done", "one"][..],
        &["create", "b"],
        &["archive", "a", "--force"],
        &["init"],
    ] {
        assert_has(&devdocs(args, "").refused(), &["permission denied"]);
    }
    run(sandbox.program("chmod").args(["-R", "u+w", "."])).ok();
    assert_eq!(sandbox.files().len(), 2);
}

#[cfg(unix)]
#[test]
fn symlink_loops_end() {
    let sandbox = project();
    for (target, link) in [
        ("..", "dev/active/a/up"),
        (".", "dev/active/again"),
        ("../..", "dev/active/top"),
        ("b-tasks.md", "dev/active/b-tasks.md"),
    ] {
        symlink(target, sandbox.dir.join(link)).unwrap();
    }
    assert_eq!(sandbox.json(&["status"])["tasks"].as_array().unwrap().len(), 2);
    assert_has(
        &sandbox.refused(&["update", "b", "--add", "x"]),
        &["b-tasks.md", "symbolic links"],
    );
    assert_eq!(sandbox.run(&["check"]).code, 1);
}

#[cfg(unix)]
#[test]
fn a_fifo_is_never_waited_on() {
    let sandbox = project();
    std::fs::create_dir_all(sandbox.dir.join(".claude")).unwrap();
    run(sandbox.program("mkfifo").args([
        "SESSION_STATE.md",
        ".claude/after-compact.md",
        "CONTEXT.md",
        "dev/active/a/extra.md",
    ]))
    .ok();
    assert_has(&sandbox.ok(&["continue"]), &["KEPT"]);
    assert_has(&sandbox.run(&["search", "kept"]).out, &["KEPT"]);
    run(sandbox.program("mkfifo").arg("dev/active/a/a-plan.md")).ok();
    for args in [
        &["continue", "a"][..],
        &["status", "a"],
        &["update", "a", "--done", "one"],
    ] {
        assert_has(&sandbox.refused(args), &["a-plan.md: it is a pipe"]);
    }
    assert_has(&sandbox.run(&["check"]).out, &["unreadable"]);
}

#[test]
fn a_closed_pipe_is_silent() {
    let sandbox = project();
    for args in [
        &["status"][..],
        &["continue", "--json"],
        &["completions", "bash"],
        &["--help"],
        &["update", "--done", "one"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = run(sandbox.command(args).stdout(writer).stderr(Stdio::piped()));
        assert_eq!((ran.code, ran.err.as_str()), (0, ""), "{args:?}");
    }
    assert_eq!(sandbox.role("a", "tasks"), "- [x] One\n");
}

#[cfg(unix)]
#[test]
fn a_git_that_hangs_does_not_hold_up_the_brief_or_a_handoff() {
    let sandbox = project();
    sandbox.git(&["init", "-q"]);
    sandbox.write("../bin/git", "#!/bin/sh\nexec /bin/sleep 600\n");
    std::fs::set_permissions(sandbox.dir.join("../bin/git"), PermissionsExt::from_mode(0o755)).unwrap();
    let devdocs = |args: &[&str]| run(sandbox.command(args).env("PATH", sandbox.dir.join("../bin"))).ok();
    assert_has(&devdocs(&["continue"]), &["KEPT"]);
    assert_has(&devdocs(&["handoff", "--next", "Go on"]), &["SESSION_STATE.md"]);
}

#[cfg(unix)]
#[test]
fn local_state_is_not_followed_out_of_the_project() {
    let sandbox = project();
    sandbox.write("../elsewhere/undo/precious", "");
    sandbox.write(".devdocs/config.yaml", "");
    symlink("../../elsewhere", sandbox.dir.join(".devdocs/local")).unwrap();
    assert_has(&sandbox.ok(&["update", "--done", "one"]), &["done", "cannot be undone"]);
    assert_eq!(sandbox.dir.join("../elsewhere/undo").read_dir().unwrap().count(), 1);
}

#[test]
fn escape_codes_in_a_file_never_reach_the_terminal() {
    let sandbox = project();
    sandbox.task(
        // Windows allows no control character in a name.
        if cfg!(windows) { "a[2J" } else { "a\x1b[2J" },
        [
            "",
            "## Current State\n\x1b]0;title\x07text\n",
            "## \x1b[2J\n- [x] Mix\n  - [ ] \x1b[2Jtext\n",
        ],
    );
    // `shown` proves that the command reached the text with the escape codes.
    let assert_harmless = |args: &[&str], shown: &str| {
        let ran = run(sandbox.command(args).args(["--color", "always"]));
        assert_lacks(&ran.err, &["\x1b[2J", "\x1b]0", "\x07"]);
        let out = ran.ok();
        assert_has(&out, &[shown]);
        assert_lacks(&out, &["\x1b[2J", "\x1b]0", "\x07"]);
    };
    assert_harmless(&["status"], "text");
    assert_harmless(&["status", "a-2j"], "text");
    assert_harmless(&["continue", "a-2j"], "text");
    assert_harmless(&["search", "text"], "-tasks.md");
    assert_harmless(&["check", "a-2j"], "left-behind");
}
