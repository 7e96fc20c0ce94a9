//! With no task, what one client found reaches the first request of the next. The five form a ring.

use super::isolation;
use super::launch::{Claude, Codex, Copilot, Gemini, Launcher, OpenCode, Setting};
use super::model::{Answer, Model};
use crate::journal::keeping::stored;
use crate::support::{Sandbox, assert_has};

const REQUEST: &str = "Find out why the invoice totals are off";
const FINDING: &str = "The totals are rounded twice, in the cart and in the invoice.";
const FAILED: &str = "sh check.sh totals";
const WORKED: &str = "sh check.sh totals --cents";

fn carries_over<First: Launcher, Second: Launcher>() {
    if isolation::enter_with(&[First::VARIABLE, Second::VARIABLE]).is_none() {
        return;
    }
    let sandbox = &Sandbox::with_git();
    let model = &Model::start();
    let setting = Setting { sandbox, model };
    sandbox.write(
        "check.sh",
        "[ \"$2\" = --cents ] || { echo NO-UNIT-GIVEN >&2; exit 3; }\n",
    );
    sandbox.ok(&["init", "--agent", First::NAME]);

    let script = vec![
        First::shell(FAILED),
        First::shell(WORKED),
        First::create_file(&sandbox.dir.join("src/rounding.rs")),
        Answer::text(FINDING),
    ];
    First::prompt(setting, &[], REQUEST, script);
    let journal = stored(sandbox);
    assert_has(&journal, &["Exit code 3", "NO-UNIT-GIVEN", WORKED, r#""deed":"ended""#]);
    assert_eq!(journal.matches(FINDING).count(), 1, "{journal}");

    sandbox.ok(&["init", "--agent", Second::NAME]);
    let sent = Second::prompt(setting, &[], "Now mend the invoice totals", Vec::new());
    assert_eq!(sent.turns.len(), 1);
    assert_has(sent.only_text_with(FINDING), &[REQUEST, WORKED, "src/rounding.rs"]);
}

#[test]
#[ignore = "needs Claude Code and Codex from npm"]
fn from_claude_to_codex() {
    carries_over::<Claude, Codex>();
}

#[test]
#[ignore = "needs Codex and Gemini CLI from npm"]
fn from_codex_to_gemini() {
    carries_over::<Codex, Gemini>();
}

#[test]
#[ignore = "needs Gemini CLI and OpenCode from npm"]
fn from_gemini_to_opencode() {
    carries_over::<Gemini, OpenCode>();
}

#[test]
#[ignore = "needs OpenCode and Copilot CLI from npm"]
fn from_opencode_to_copilot() {
    carries_over::<OpenCode, Copilot>();
}

#[test]
#[ignore = "needs Copilot CLI and Claude Code from npm"]
fn from_copilot_to_claude() {
    carries_over::<Copilot, Claude>();
}
