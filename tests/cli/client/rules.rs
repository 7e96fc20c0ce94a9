//! Which instruction files Claude Code loads, and that a rule's text imports nothing.

use super::Client;
use super::model::Answer;
use crate::support::{assert_has, assert_lacks};

#[test]
#[ignore = "needs the Claude Code client from npm"]
fn a_rule_arrives_once_and_imports_nothing() {
    let Some(client) = Client::isolated() else {
        return;
    };
    let sandbox = &client.sandbox;
    let ask = || client.prompt(&[], "Hello", vec![Answer::text("done")]);
    sandbox.ok(&["init", "--remove"]);
    sandbox.write("AGENTS.md", "FOR-THE-TEAM\n");
    sandbox.write("CLAUDE.local.md", "FOR-ME\n");
    sandbox.write("private.md", "NOT-TO-IMPORT\n");
    sandbox.ok(&["init"]);
    sandbox.ok(&[
        "rule",
        "SAID-ONCE: @private.md and **@private.md** and `cat @private.md now`",
    ]);
    let sent = ask();
    assert_has(sent.only_text_with("SAID-ONCE"), &["FOR-ME"]);
    assert_lacks(&sent.turns[0], &["FOR-THE-TEAM", "NOT-TO-IMPORT"]);

    sandbox.write("CLAUDE.local.md", "@AGENTS.md\n");
    assert_has(ask().only_text_with("SAID-ONCE"), &["FOR-THE-TEAM"]);
}
