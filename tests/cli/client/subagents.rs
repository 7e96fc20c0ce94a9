//! A subagent of each client, and what its requests hold.

use super::isolation;
use super::launch::{Claude, Codex, Copilot, Gemini, Launcher, OpenCode, Setting};
use super::model::{Answer, Model, SUMMARY};
use crate::journal::keeping::stored;
use crate::support::{Sandbox, assert_has, assert_lacks};

const PIN: &str = "No pickle, ever";
const USERS_WORDS: &str = "SAID-TO-PARENT";
const ERRAND: &str = "SAID-TO-SUBAGENT";

/// In the isolation, with two tasks and the hooks of `agents`.
fn project<L: Launcher>(agents: &[&str]) -> Option<Sandbox> {
    isolation::enter_with(&[L::VARIABLE])?;
    let sandbox = Sandbox::with_git();
    for (task, pin) in [("cache", PIN), ("search", "OTHER-PIN")] {
        sandbox.ok(&["create", task, "--goal", "Keep results on disk"]);
        sandbox.ok(&["update", task, "--add", "OPEN-ITEM", "--pin", pin]);
    }
    for agent in agents {
        sandbox.ok(&["init", "--agent", agent]);
    }
    Some(sandbox)
}

fn subagent_gets_the_pin<L: Launcher>(agents: &[&str]) {
    let Some(sandbox) = &project::<L>(agents) else { return };
    let script = vec![
        L::shell("devdocs update cache --state Begun"),
        L::send_subagent(ERRAND),
        // Where the parent goes on beside its subagent, either may get either answer.
        L::shell("sleep 3"),
        L::shell("sleep 4"),
        Answer::text("Done."),
    ];
    let model = &Model::start();
    let sent = L::prompt(Setting { sandbox, model }, &[], USERS_WORDS, script);

    let first = sent.turns.iter().find(|turn| !turn.contains(USERS_WORDS));
    let first = first.unwrap_or_else(|| panic!("no subagent ran:\n{}", sent.turns.last().unwrap()));
    assert_has(first, &[ERRAND, "Goal: Keep results on disk"]);
    assert_eq!(first.matches(PIN).count(), 1, "{first}");
    assert_lacks(first, &["OPEN-ITEM", "OTHER-PIN", "Live tasks:"]);
    assert_has(&stored(sandbox), &[USERS_WORDS]);
    assert_lacks(&stored(sandbox), &[ERRAND]);
}

#[test]
#[ignore = "needs Claude Code from npm"]
fn claude_code_gives_a_subagent_the_pin() {
    subagent_gets_the_pin::<Claude>(&["claude"]);
}

#[test]
#[ignore = "needs Codex from npm"]
fn codex_gives_a_subagent_the_pin() {
    subagent_gets_the_pin::<Codex>(&["codex"]);
}

#[test]
#[ignore = "needs Gemini CLI from npm"]
fn gemini_gives_a_subagent_the_pin() {
    subagent_gets_the_pin::<Gemini>(&["gemini"]);
}

#[test]
#[ignore = "needs OpenCode from npm"]
fn opencode_gives_a_subagent_the_pin() {
    subagent_gets_the_pin::<OpenCode>(&["opencode"]);
}

#[test]
#[ignore = "needs Copilot CLI from npm"]
fn copilot_gives_a_subagent_the_pin() {
    subagent_gets_the_pin::<Copilot>(&["copilot"]);
}

#[test]
#[ignore = "needs Copilot CLI from npm"]
fn copilot_beside_the_hooks_of_claude_code_gives_a_subagent_the_pin() {
    subagent_gets_the_pin::<Copilot>(&["copilot", "claude"]);
}

fn compacted_subagent_gets_the_pin<L: Launcher>(args: &[&str]) {
    let Some(sandbox) = &project::<L>(&[L::NAME]) else {
        return;
    };
    let mut script = vec![L::shell("devdocs update cache --state Begun"), L::send_subagent(ERRAND)];
    // Enough of each for a parent that goes on beside its subagent. Claude Code compacts no very short conversation.
    script.extend(["sleep 1", "sleep 1.1", "sleep 1.2", "sleep 1.3"].map(L::shell));
    script.extend(["sleep 2", "sleep 3"].map(|command| L::shell(command).using(L::FULL_CONTEXT)));
    script.extend(["sleep 2", "sleep 3", "sleep 1", "sleep 2"].map(L::shell));
    let model = &Model::start();
    let sent = L::prompt(Setting { sandbox, model }, args, USERS_WORDS, script);

    let last = sent.turns.iter().rfind(|turn| !turn.contains(USERS_WORDS)).unwrap();
    assert_has(last, &[SUMMARY, PIN]);
    assert_lacks(last, &["OPEN-ITEM"]);
}

#[test]
#[ignore = "needs Claude Code from npm"]
fn claude_code_gives_a_compacted_subagent_the_pin() {
    compacted_subagent_gets_the_pin::<Claude>(&["--autocompact", "100000"]);
}

#[test]
#[ignore = "needs Codex from npm"]
fn codex_gives_a_compacted_subagent_the_pin() {
    compacted_subagent_gets_the_pin::<Codex>(&[]);
}

#[test]
#[ignore = "needs OpenCode from npm"]
fn opencode_gives_a_compacted_subagent_the_pin() {
    compacted_subagent_gets_the_pin::<OpenCode>(&[]);
}

#[test]
#[ignore = "needs Copilot CLI from npm"]
fn copilot_gives_a_compacted_subagent_the_pin() {
    compacted_subagent_gets_the_pin::<Copilot>(&[]);
}
