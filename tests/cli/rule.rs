//! `devdocs rule`, and which instruction files reach each agent.

use crate::support::{Sandbox, assert_has, assert_lacks};

const RULE: &str = "Use pnpm, never npm";
const BLOCK: &str = "devdocs:begin";

fn set_up(files: &[(&str, &str)], agents: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, text) in files {
        sandbox.write(path, text);
    }
    for agent in agents {
        sandbox.ok(&["init", "--agent", agent]);
    }
    sandbox
}

#[test]
fn a_rule_reaches_each_agent_once_and_outlives_devdocs() {
    let sandbox = set_up(&[("CLAUDE.md", "Ours\r\n")], &["claude", "codex", "opencode"]);
    assert_has(
        &sandbox.ok(&["rule", RULE]),
        &["CLAUDE.md:", "AGENTS.md:", "for Claude Code, Codex, OpenCode"],
    );
    assert_eq!(sandbox.json(&["rule", "use PNPM, never npm."])["action"], "unchanged");
    sandbox.ok(&["init", "--agent", "gemini"]);
    sandbox.ok(&["init", "--remove"]);
    let section = format!("## Standing rules\n\n- {RULE}\n");
    assert_eq!(
        sandbox.read("CLAUDE.md"),
        format!("Ours\n\n{section}").replace('\n', "\r\n")
    );
    assert_eq!(sandbox.read("AGENTS.md"), section);
    assert_eq!(sandbox.read("GEMINI.md"), section);
    sandbox.ok(&["rule", "--remove", "pnpm"]);
    assert_eq!(sandbox.files(), [(sandbox.dir.join("CLAUDE.md"), b"Ours\r\n".to_vec())]);
}

#[test]
fn a_removal_never_guesses() {
    let text = "## Standing rules\n\n1. Run tests\n2. Run tests twice\n";
    let sandbox = set_up(&[("AGENTS.md", text)], &[]);
    assert_has(&sandbox.ok(&["rule"]), &["- Run tests twice (AGENTS.md:4)"]);
    assert_has(&sandbox.refused(&["rule", "--remove", "tests"]), &["several rules"]);
    assert_has(&sandbox.refused(&["rule", "--remove", "twic"]), &["no rule holds"]);
    assert_has(&sandbox.refused(&["rule", "list"]), &["is not a rule"]);
    assert_eq!(sandbox.read("AGENTS.md"), text);
    sandbox.ok(&["rule", "--remove", "run tests"]);
    assert_eq!(sandbox.read("AGENTS.md"), "## Standing rules\n\n2. Run tests twice\n");
}

#[test]
fn a_file_that_imports_another_gets_no_second_copy() {
    let sandbox = set_up(&[("CLAUDE.md", "@AGENTS.md\n")], &["claude", "codex"]);
    sandbox.ok(&["rule", RULE]);
    assert_eq!(sandbox.read("CLAUDE.md"), "@AGENTS.md\n");
    assert_has(&sandbox.read("AGENTS.md"), &[BLOCK, RULE]);
}

#[test]
fn a_personal_file_that_hides_the_shared_one_is_noticed_and_served() {
    for (agent, personal) in [("codex", "AGENTS.override.md"), ("claude", "CLAUDE.local.md")] {
        let sandbox = set_up(&[("AGENTS.md", "Ours\n")], &[agent]);
        sandbox.ok(&["rule", RULE]);
        sandbox.write(personal, "## Standing rules\n\n- Call me Captain\n");
        assert_has(&sandbox.ok(&["rule"]), &["not loaded by"]);
        let audit = sandbox.run(&["doctor"]).out;
        assert_has(&audit, &[&format!("{personal} hides AGENTS.md"), "1 standing rule"]);
        sandbox.ok(&["init", "--agent", agent]);
        assert_has(&sandbox.read(personal), &[BLOCK, RULE]);
        assert_lacks(&sandbox.read("AGENTS.md"), &["Captain"]);
        assert!(!sandbox.exists("CLAUDE.md"));
    }
}

#[test]
fn what_codex_would_not_reach_goes_at_the_top() {
    let long = "- Sweep the floor.\n".repeat(2500);
    let sandbox = set_up(&[("AGENTS.md", &long)], &["claude"]);
    sandbox.ok(&["rule", "Said early"]);
    sandbox.ok(&["init", "--agent", "codex"]);
    sandbox.ok(&["rule", RULE]);
    let text = sandbox.read("AGENTS.md");
    for part in ["devdocs:end", "Said early", RULE] {
        assert!(text.rfind(part).unwrap() < 2000, "{part}");
    }
    assert_has(&sandbox.run(&["doctor"]).out, &["first 32768 bytes"]);
    sandbox.ok(&["init", "--remove"]);
    sandbox.ok(&["rule", "--remove", "early"]);
    sandbox.ok(&["rule", "--remove", "pnpm"]);
    assert_eq!(sandbox.read("AGENTS.md"), long);
}

#[test]
fn a_local_install_keeps_rules_personal_and_hides_nothing() {
    let sandbox = Sandbox::with_git();
    sandbox.write("AGENTS.md", "Ours\n");
    sandbox.ok(&["init", "--local"]);
    assert_has(&sandbox.ok(&["rule", RULE]), &["git does not ignore CLAUDE.local.md"]);
    assert_eq!(
        sandbox.read("CLAUDE.local.md"),
        format!("@AGENTS.md\n\n## Standing rules\n\n- {RULE}\n")
    );
    assert_eq!(sandbox.read("AGENTS.md"), "Ours\n");
}

#[test]
fn with_no_install_in_the_project_a_rule_still_goes_there() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["rule", RULE]), &["CLAUDE.md:3", "no agent is set up"]);
    sandbox.ok(&["init", "--user", "--agent", "codex"]);
    assert_has(&sandbox.read("AGENTS.md"), &[RULE]);
    let secret = format!("Sign in with ghp_{}", "a1B2c3D4e5F6".repeat(3));
    assert_has(
        &sandbox.ok(&["rule", &secret]),
        &["AGENTS.md:4 holds what looks like a key"],
    );
}

#[test]
fn archive_offers_a_command_for_each_pin_and_constraint() {
    let sandbox = Sandbox::new();
    let context = "## Pinned\n\n- Don't touch $HOME\n\n## Constraints\n\nThey said:\n\n- None\n- No pickle, ever\n- --force is banned\n  - even in CI\n- ~~No tabs~~\n\n## Avoid\n\n- Polling\n";
    sandbox.task("oven", ["# Plan\n", context, "- [x] Heat\n"]);
    let out = sandbox.ok(&["archive", "oven"]);
    assert_has(
        &out,
        &[
            r"devdocs rule 'Don'\''t touch $HOME'",
            "devdocs rule -- '--force is banned; even in CI'",
        ],
    );
    assert_eq!(out.matches("    devdocs rule").count(), 3);
    assert!(!sandbox.exists("CLAUDE.md"));
}

#[test]
fn after_a_removal_a_new_rule_joins_each_file_that_holds_rules() {
    let sandbox = set_up(&[], &["claude", "codex", "gemini"]);
    sandbox.ok(&["rule", RULE]);
    sandbox.ok(&["init", "--remove"]);
    sandbox.ok(&["rule", "Never push to main"]);
    for file in ["CLAUDE.md", "AGENTS.md", "GEMINI.md"] {
        assert_has(&sandbox.read(file), &[RULE, "Never push to main"]);
    }
}

#[test]
fn copilot_gets_a_second_block_only_where_another_agent_needs_it_and_doctor_says_so() {
    let sandbox = set_up(&[("CLAUDE.md", "Ours\n"), ("AGENTS.md", "Theirs\n")], &[]);
    sandbox.ok(&["init", "--agent", "copilot", "--agent", "claude"]);
    assert_lacks(&sandbox.read("AGENTS.md"), &[BLOCK]);
    assert_lacks(&sandbox.run(&["doctor"]).out, &["from each of"]);
    sandbox.ok(&["init", "--agent", "codex"]);
    assert_has(&sandbox.run(&["doctor"]).out, &["from each of AGENTS.md, CLAUDE.md"]);
}
