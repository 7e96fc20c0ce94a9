//! 0 is fine, 1 is a finding, and 2 is anything else. The hook always exits 0.

use crate::session::project;
use crate::support::{Sandbox, feed};

#[test]
fn a_finding_is_1() {
    let sandbox = project(&["lamp"]);
    let status = |args: &[&str]| sandbox.run(args).code;
    sandbox.task("gate", ["# A plan\n", "", ""]);
    assert_eq!(status(&["check"]), 0, "a task with no items is only a warning");
    assert_eq!(status(&["check", "--strict"]), 1);
    sandbox.task(
        "bell",
        [
            "",
            "",
            "<<<<<<< ours\n- [ ] Cast it\n=======\n- [ ] Buy it\n>>>>>>> theirs\n",
        ],
    );
    assert_eq!(status(&["check"]), 1);

    assert_eq!(status(&["search", "work"]), 0);
    assert_eq!(status(&["search", "nowhere"]), 1);

    sandbox.needs_hook_shell();
    assert_eq!(status(&["doctor"]), 1);
    assert_eq!(status(&["init"]), 0);
    assert_eq!(status(&["doctor"]), 0);
}

#[test]
fn having_nothing_to_tell_is_0() {
    let sandbox = Sandbox::with_git();
    sandbox.ok(&["create", "lamp"]);
    sandbox.commit("2026-01-01", "Start");
    for args in [&["report"][..], &["said"], &["said", "--forget"], &["mcp"]] {
        assert_eq!(feed(sandbox.command(args), "").code, 0, "{args:?}");
    }
}

#[test]
fn the_merge_driver_tells_a_merge_from_a_conflict_and_a_failure() {
    let sandbox = project(&["lamp"]);
    let merge = |theirs: &str| {
        sandbox.write("base.md", "## Current State\n\nCold\n");
        sandbox.write("ours.md", "## Current State\n\nWarm\n");
        sandbox
            .run(&[
                "merge-driver",
                "base.md",
                "ours.md",
                theirs,
                "dev/active/lamp/lamp-context.md",
            ])
            .code
    };
    sandbox.write("theirs.md", "## Current State\n\nBroken\n");
    assert_eq!(merge("base.md"), 0);
    assert_eq!(merge("theirs.md"), 1);
    assert_eq!(merge("missing.md"), 2);
}

#[test]
fn a_usage_error_or_a_refusal_is_2() {
    let sandbox = project(&["lamp"]);
    for call in [
        "no-such-command",
        "status --no-such-flag",
        "create bell --plan missing.md",
        "update lamp --done 9.9",
        "status absent",
        "continue absent",
        "check absent",
        "archive lamp",
        "undo lamp",
        "handoff absent --next rest",
        "adr Title --supersedes 7",
        "search",
        "init --allow-commands",
        "completions no-such-shell",
        "report absent",
        "report --since no-such-revision",
        "rename absent bell",
        "said absent",
        "init --agent no-such-agent",
        "update lamp --because Rain",
    ] {
        assert_eq!(
            sandbox.run(&call.split(' ').collect::<Vec<_>>()).code,
            2,
            "devdocs {call}"
        );
    }
}

#[test]
fn the_hook_and_the_status_line_exit_0_on_any_input() {
    let sandbox = project(&["lamp"]);
    for args in [
        &["hook"][..],
        &["hook", "--no-such-flag", "word"],
        &["hook", "--agent", "codex"],
        &["hook", "--agent", "no-such-agent"],
        &["statusline"],
    ] {
        for input in ["", "not JSON", r#"{"hook_event_name": "NoSuchEvent"}"#] {
            assert_eq!(feed(sandbox.command(args), input).code, 0, "{args:?} with {input:?}");
        }
    }
}
