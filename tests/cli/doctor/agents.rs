//! `doctor` for the agents other than Claude Code.

use crate::support::{Sandbox, assert_has, assert_lacks, path_without_binary, run};

const CODEX_EVENTS: [&str; 7] = [
    "session_start",
    "user_prompt_submit",
    "post_tool_use",
    "pre_compact",
    "subagent_start",
    "stop",
    "session_end",
];

fn installed(key: &str) -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task("auth", ["", "", "- [ ] Work\n"]);
    sandbox.ok(&["init", "--agent", key]);
    sandbox
}

fn problems(sandbox: &Sandbox, args: &[&str]) -> String {
    let output = sandbox.command(args).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1), "{report}");
    report
}

fn write_codex_config(sandbox: &Sandbox, text: &str) {
    std::fs::create_dir_all(sandbox.home.join(".codex")).unwrap();
    std::fs::write(sandbox.home.join(".codex/config.toml"), text).unwrap();
}

/// What Codex stores once the user has trusted the folder and the first handler of each event.
fn trusting_config(sandbox: &Sandbox, events: &[&str]) -> String {
    let folder = sandbox.dir.display();
    let mut config = format!("[projects.'{folder}']\ntrust_level = 'trusted'\n");
    for event in events {
        config += &format!("[hooks.state.'{folder}/.codex/hooks.json:{event}:0:0']\ntrusted_hash = 'sha256:0'\n");
    }
    config
}

#[test]
fn each_installed_agent_is_tried_and_no_other() {
    for (key, name) in [
        ("codex", "Codex"),
        ("gemini", "Gemini CLI"),
        ("opencode", "OpenCode"),
        ("copilot", "Copilot CLI"),
        ("cursor", "Cursor"),
    ] {
        let sandbox = installed(key);
        let report = sandbox.ok(&["doctor"]);
        assert_has(
            &report,
            &[&format!("{name}: in a trial, the hook ran and answered"), "No problems"],
        );
        assert_lacks(&report, &["Claude"]);
        let path = path_without_binary();
        let without_binary = run(sandbox.command(&["doctor"]).env("PATH", path));
        assert_has(
            &without_binary.out,
            &[&format!("{name}: the hook ran and printed no brief")],
        );
        sandbox.write("CLAUDE.md", "Ours\n");
        assert_has(&sandbox.ok(&["doctor"]), &["Claude Code: this project has its files"]);
        sandbox.ok(&["init"]);
        assert_eq!(sandbox.ok(&["doctor"]).matches("the hook ran and answered").count(), 2);
    }
}

#[test]
fn each_fault_in_the_settings_is_named() {
    let gemini = ".gemini/settings.json";
    let copilot = ".github/hooks/devdocs.json";
    for (key, path, old, new, problem) in [
        (
            "codex",
            ".codex/hooks.json",
            "{",
            r#"{"$schema": "x","#,
            "unknown key \"$schema\"",
        ),
        ("codex", ".codex/hooks.json", "{", "{,", "hooks.json:1"),
        ("gemini", gemini, "AfterTool", "Other", "missing for AfterTool"),
        (
            "gemini",
            gemini,
            "{",
            r#"{"hooksConfig": {"enabled": false},"#,
            "hooksConfig.enabled",
        ),
        (
            "copilot",
            copilot,
            "{",
            r#"{"disableAllHooks": true,"#,
            "disableAllHooks",
        ),
        ("copilot", copilot, "\"version\": 1,", "", "format's version"),
        (
            "copilot",
            copilot,
            "[",
            r#"[{"bash": "devdocs hook --agent copilot"},"#,
            "doubled for SessionStart",
        ),
    ] {
        let sandbox = installed(key);
        sandbox.write(path, sandbox.read(path).replacen(old, new, 1));
        assert_has(&problems(&sandbox, &["doctor"]), &[problem]);
    }
}

#[test]
fn gemini_in_a_subfolder_needs_the_users_hooks() {
    let sandbox = installed("gemini");
    sandbox.write("web/index.html", "");
    assert_has(
        &problems(&sandbox, &["-C", "web", "doctor"]),
        &["devdocs init --user --agent gemini"],
    );
    sandbox.ok(&["init", "--user", "--agent", "gemini"]);
    sandbox.ok(&["-C", "web", "doctor"]);
}

#[test]
fn what_codex_does_not_trust_is_named() {
    let sandbox = installed("codex");
    assert_has(&sandbox.ok(&["doctor"]), &["trusts no hook yet"]);
    let trusting = trusting_config(&sandbox, &CODEX_EVENTS);
    for (config, problem) in [
        ("model = 'x'\n".to_owned(), "this folder is not trusted"),
        (
            trusting_config(&sandbox, &CODEX_EVENTS[2..]),
            "for SessionStart, UserPromptSubmit, in",
        ),
        (
            format!("{trusting}enabled = false\n"),
            "switched off for SessionEnd, in",
        ),
        (format!("{trusting}[features]\nhooks = false\n"), "features.hooks"),
        ("\ntoken = private\n".to_owned(), "config.toml:2"),
    ] {
        write_codex_config(&sandbox, &config);
        let report = problems(&sandbox, &["doctor"]);
        assert_has(&report, &[problem]);
        assert_lacks(&report, &["private"]);
    }
    write_codex_config(&sandbox, &trusting);
    assert_has(&sandbox.ok(&["doctor"]), &["trust is recorded for each hook"]);

    let pushed_down = sandbox
        .read(".codex/hooks.json")
        .replace("\"Stop\": [", "\"Stop\": [{\"hooks\": []},");
    sandbox.write(".codex/hooks.json", pushed_down);
    assert_has(&problems(&sandbox, &["doctor"]), &["switched off for Stop, in"]);
}

#[test]
fn a_linked_worktree_is_told_whose_hooks_codex_runs() {
    let sandbox = installed("codex");
    write_codex_config(&sandbox, &trusting_config(&sandbox, &CODEX_EVENTS));
    sandbox.commit("2026-01-01", "Set up");
    sandbox.git(&["worktree", "add", "-q", "../linked"]);
    assert_has(
        &sandbox.ok(&["-C", "../linked", "doctor"]),
        &["the main checkout's hooks"],
    );
}

#[test]
fn copilots_general_settings_can_switch_the_hooks_off_and_on_again() {
    let sandbox = installed("copilot");
    sandbox.write(".github/copilot/settings.json", "// Quiet\n{\"disableAllHooks\": true}");
    assert_has(
        &sandbox.run(&["doctor"]).out,
        &["disableAllHooks in .github/copilot/settings.json"],
    );
    sandbox.write(".github/copilot/settings.local.json", r#"{"disableAllHooks": false}"#);
    assert_lacks(&sandbox.run(&["doctor"]).out, &["disableAllHooks"]);
}
