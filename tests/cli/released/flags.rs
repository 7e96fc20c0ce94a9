//! Every released command, flag, listed value and variable.

use crate::session::project;
use crate::support::{Sandbox, assert_has, feed, run};

/// Each command of 0.1.0 with the ways to call it, separated by commas. A word in capitals is any value.
const V1: &[(&str, &str)] = &[
    (
        "create",
        "NAME NAME, --goal TEXT, --kind feature, --kind api, --kind ui, --kind bug, --plan FILE, --plan -, --last-plan",
    ),
    (
        "update",
        "TASK, --dry-run, --done ITEM, --start ITEM, --block ITEM, --drop ITEM, --reopen ITEM, --add TEXT, --phase NAME, \
         --state TEXT, --next TEXT, --decision TEXT, --avoid TEXT, --blocker TEXT, --pin TEXT, --key-file TEXT, \
         --hypothesis TEXT, --result TEXT, --note SECTION TEXT, --remove-note TEXT, --from FILE, --from -, --pause, \
         --unpause, --reviewed, --plan FILE, --plan -, --last-plan",
    ),
    ("status", "TASK, --all, --archived"),
    ("continue", "TASK, --budget 500"),
    (
        "check",
        "TASK TASK, --since REV, --max-age-days 5, --strict, --fix, --format text, --format github",
    ),
    ("archive", "TASK TASK, --force, --restore"),
    ("undo", "TASK"),
    (
        "handoff",
        "TASK, --shipped TEXT, --verified TEXT, --needs TEXT, --next TEXT, --from FILE, --from -",
    ),
    ("adr", "TITLE TITLE, --task TASK, --from FILE, --from -, --supersedes 1"),
    ("search", "WORD WORD"),
    (
        "init",
        "--local, --user, --merge-driver, --allow-commands, --dry-run, --remove",
    ),
    ("doctor", ""),
    ("completions", "bash, zsh, fish, powershell"),
    ("statusline", ""),
    ("merge-driver", "BASE OURS THEIRS PATH"),
];
/// What 0.2.0 added.
const V2: &[(&str, &str)] = &[
    (
        "update",
        "--block ITEM --because TEXT, --edit ITEM TEXT, --move ITEM --after ITEM, --move ITEM --under ITEM, \
         --move ITEM --phase NAME, --add TEXT --after ITEM, --add TEXT --under ITEM, --decision TEXT --supersede WORDS",
    ),
    ("report", "TASK, --since REV, --since 2026-01-31"),
    ("rename", "TASK NAME, --dry-run"),
    ("said", "TASK, --forget"),
    (
        "init",
        "--agent claude --agent codex, --agent gemini, --agent opencode, --agent copilot, --agent cursor",
    ),
    ("mcp", ""),
];
const GLOBAL: &str = "-C DIR, --root DIR, --color auto, --color always, --color never, --json";

/// Whether the arguments parse. They are read from the left, so the help is printed only if all before it were accepted.
fn parses(sandbox: &Sandbox, arguments: &str) -> bool {
    let ran = run(sandbox.command(&[]).args(arguments.split_whitespace()).arg("--help"));
    ran.code == 0 && ran.out.contains("Usage:")
}

#[test]
fn every_command_takes_its_flags_and_the_global_ones() {
    let sandbox = Sandbox::new();
    for (command, calls) in V1.iter().chain(V2) {
        for call in calls.split(',').chain(GLOBAL.split(',')) {
            assert!(
                parses(&sandbox, &format!("{command} {call}")),
                "devdocs {command} {call}"
            );
        }
        assert!(
            !parses(&sandbox, &format!("{command} --no-such-flag")),
            "{command} takes any flag"
        );
    }
    for call in GLOBAL.split(',') {
        assert!(parses(&sandbox, &format!("{call} status")), "devdocs {call} status");
    }
    assert!(!parses(&sandbox, "create --kind no-such-kind"));
}

#[test]
fn help_and_the_version_have_their_short_and_long_forms() {
    let sandbox = Sandbox::new();
    for flag in ["-V", "--version"] {
        assert_has(&sandbox.ok(&[flag]), &[env!("CARGO_PKG_VERSION")]);
    }
    for form in ["-h", "--help", "help"] {
        assert_has(&sandbox.ok(&[form]), &["Usage:"]);
    }
    for command in V1.iter().chain(V2).map(|(command, _)| *command).chain(["hook"]) {
        assert_has(&sandbox.ok(&[command, "-h"]), &[&format!("devdocs {command}")]);
        assert_has(&sandbox.ok(&["help", command]), &[&format!("devdocs {command}")]);
    }
}

#[test]
fn the_hidden_flag_of_saved_completion_scripts_lists_tasks() {
    assert_has(
        &project(&["lamp"]).ok(&["completions", "bash", "--tasks-after", "devdocs", "status"]),
        &["lamp"],
    );
}

#[test]
fn the_variables_are_read() {
    let sandbox = project(&["lamp", "bell"]);
    sandbox.write("other/active/gate/gate-tasks.md", "- [ ] Oil it\n");
    let with = |name: &str, value: &str, args: &[&str]| run(sandbox.command(args).env(name, value)).ok();
    assert_has(&with("DEVDOCS_ROOT", "other", &["status"]), &["gate"]);
    assert_has(&with("DEVDOCS_TASK", "bell", &["continue"]), &["bell-NOTE"]);
    assert_has(&with("DEVDOCS_TASK", "lamp", &["continue"]), &["lamp-NOTE"]);
    assert_has(
        &with("DEVDOCS_NOW", "2031-05-06", &["update", "lamp", "--reviewed"]),
        &["2031-05-06"],
    );
    let hook = |switch: &str| {
        let mut command = sandbox.command(&["hook"]);
        command.env("DEVDOCS_HOOKS", switch);
        feed(command, r#"{"hook_event_name": "SessionStart", "source": "startup"}"#).ok()
    };
    assert_has(&hook(""), &["lamp"]);
    assert_eq!(hook("off"), "");
}
