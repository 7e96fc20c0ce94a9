//! The plugin, validated and installed by Claude Code from this repository's marketplace file.

use std::path::Path;

use super::isolation;
use super::launch::{Claude, Launcher, Setting};
use super::model::{Model, SUMMARY};
use crate::support::{Sandbox, assert_has, feed};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const DECISION: &str = "SAVED-DECISION";

fn claude_plugin(setting: Setting, args: &[&str]) -> String {
    let mut command = setting.sandbox.program(isolation::program(Claude::VARIABLE));
    Claude::configure(setting, &mut command);
    command.arg("plugin").args(args);
    feed(command, "").ok()
}

fn install(setting: Setting) {
    claude_plugin(setting, &["marketplace", "add", CHECKOUT]);
    claude_plugin(setting, &["install", "devdocs@devdocs"]);
    setting.sandbox.ok(&["create", "export", "--goal", "Export invoices"]);
    setting
        .sandbox
        .ok(&["update", "--add", "Write the rows", "--decision", DECISION]);
    setting.sandbox.ok(&["doctor"]);
}

fn assert_one_brief_after_compaction(setting: Setting) {
    let script = vec![
        // The client does not compact a conversation of a single exchange.
        Claude::shell("echo first"),
        Claude::shell("echo filler").using(Claude::FULL_CONTEXT),
    ];
    let sent = Claude::prompt(setting, &["--autocompact", "100000"], "Write the rows", script);
    assert_eq!(sent.turns[0].matches("Live tasks: export").count(), 1);
    let after = sent.turns.last().unwrap();
    assert_has(after, &[SUMMARY]);
    assert_eq!(after.matches(DECISION).count(), 1, "{after}");
}

fn isolated(test: impl FnOnce(Setting)) {
    if isolation::enter().is_some() {
        test(Setting {
            sandbox: &Sandbox::with_git(),
            model: &Model::start(),
        });
    }
}

#[test]
#[ignore = "needs the Claude Code client from npm"]
fn the_marketplace_and_the_plugin_are_valid() {
    isolated(|setting| {
        for folder in ["", "packaging/claude-plugin"] {
            let path = Path::new(CHECKOUT).join(folder);
            claude_plugin(setting, &["validate", "--strict", path.to_str().unwrap()]);
        }
    });
}

#[test]
#[ignore = "needs the Claude Code client from npm"]
fn the_plugin_alone_restores_the_brief_and_gives_the_skills() {
    isolated(|setting| {
        install(setting);
        assert_one_brief_after_compaction(setting);
        let sent = Claude::prompt(setting, &[], "/devdocs:continue-dev-docs", Vec::new());
        assert_has(&sent.turns[0], &[DECISION, "stop for review"]);
    });
}

#[test]
#[ignore = "needs the Claude Code client from npm"]
fn with_init_too_the_brief_arrives_once() {
    isolated(|setting| {
        install(setting);
        setting.sandbox.ok(&["init"]);
        assert_one_brief_after_compaction(setting);
    });
}
