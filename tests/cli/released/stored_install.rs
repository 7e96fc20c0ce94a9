//! The hooks, skills, instruction block and merge driver that the release's `init` installed.

use serde_json::{Value, json};

use super::fixture;
use crate::session::Session;
use crate::support::{Sandbox, assert_has, assert_lacks, feed, run};

const SETTINGS: &str = ".claude/settings.json";
const SKILLS: [&str; 5] = [
    "create-dev-docs",
    "update-dev-docs",
    "continue-dev-docs",
    "dev-docs-status",
    "handoff",
];

fn skill(name: &str) -> String {
    format!(".claude/skills/{name}/SKILL.md")
}

fn settings(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read(SETTINGS)).unwrap()
}

#[test]
fn the_installed_hook_command_restores_the_brief() {
    let sandbox = &fixture::open();
    let mut shell = sandbox.program("sh");
    shell.args([
        "-c",
        settings(sandbox)["hooks"]["SessionStart"][0]["hooks"][0]["command"]
            .as_str()
            .unwrap(),
    ]);
    let event = Session { sandbox, id: "working" }.payload("SessionStart", &json!({"source": "compact"}));
    assert_has(
        &feed(shell, event.to_string()).ok(),
        &["additionalContext", "The dimmer flickers"],
    );
}

/// The `devdocs` commands that a text spells out, in code spans or on lines of their own, less their redirections.
fn commands_in(text: &str) -> Vec<&str> {
    let pieces = text.lines().flat_map(|line| line.split('`'));
    let commands = pieces.filter(|piece| piece.starts_with("devdocs "));
    commands
        .map(|command| command.split(" 2>&1").next().unwrap().split(" <<").next().unwrap())
        .collect()
}

#[test]
fn every_command_in_the_skills_and_the_block_parses() {
    let sandbox = fixture::open();
    for file in SKILLS.map(skill).into_iter().chain(["CLAUDE.md".to_owned()]) {
        let text = sandbox.read(&file);
        let commands = commands_in(&text);
        assert!(commands.len() >= 3, "{file}: {commands:?}");
        for command in commands {
            let ran = run(sandbox.program("sh").args(["-c", &format!("{command} --help")]));
            assert!(
                ran.code == 0 && ran.out.contains("Usage:"),
                "{file}: {command}: {}",
                ran.err
            );
        }
    }
}

#[test]
fn the_installed_merge_driver_merges_what_git_alone_would_not() {
    let sandbox = fixture::open();
    sandbox.commit("2026-03-10", "Start");
    sandbox.git(&["checkout", "-qb", "side"]);
    sandbox.ok(&["update", "lamp", "--done", "1.2"]);
    sandbox.commit("2026-03-10", "Shade");
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.ok(&["update", "lamp", "--done", "1.3"]);
    sandbox.commit("2026-03-10", "Heat");
    // The two ticks are on neighbouring lines.
    sandbox.git(&["merge", "--no-edit", "side"]);
    assert_eq!(sandbox.json(&["status", "lamp"])["tasks"][0]["counts"]["done"], 3);
}

#[track_caller]
fn assert_removed(sandbox: &Sandbox) {
    assert_eq!(
        settings(sandbox),
        json!({"permissions": {"allow": ["Bash(devdocs status *)"]}, "hooks": {}})
    );
    assert_eq!(sandbox.read("CLAUDE.md"), "\n");
    assert!(!sandbox.exists(".claude/skills") && !sandbox.exists(".gitattributes"));
    assert_lacks(&sandbox.git(&["config", "--local", "--list"]), &["devdocs"]);
    assert!(sandbox.exists("notes/active/lamp/lamp-tasks.md"));
}

#[test]
fn removal_takes_out_the_install_and_gives_back_what_was_there() {
    let sandbox = fixture::open();
    sandbox.ok(&["init", "--remove"]);
    assert_removed(&sandbox);
}

#[test]
fn init_refreshes_the_install_and_doubles_nothing() {
    let sandbox = fixture::open();
    let fresh = Sandbox::new();
    fresh.ok(&["init"]);
    sandbox.ok(&["init", "--merge-driver"]);
    assert_eq!(settings(&sandbox)["hooks"], settings(&fresh)["hooks"]);
    assert_eq!(sandbox.read("CLAUDE.md").trim(), fresh.read("CLAUDE.md").trim());
    for file in SKILLS.map(skill) {
        assert_eq!(sandbox.read(&file), fresh.read(&file));
    }
    sandbox.ok(&["init", "--remove"]);
    assert_removed(&sandbox);
}
