//! `init --agent`: each agent's files, and those that agents share.

use serde_json::Value;

use crate::support::{Sandbox, assert_has, assert_lacks, run};

const CODEX: &str = ".codex/hooks.json";
const GEMINI: &str = ".gemini/settings.json";
const COPILOT: &str = ".github/hooks/devdocs.json";
const OPENCODE: &str = ".opencode/plugins/devdocs.js";
const SKILL: &str = ".agents/skills/handoff/SKILL.md";
const BLOCK: &str = "<!-- devdocs:begin";

/// `line` is what follows `devdocs init`.
fn init(sandbox: &Sandbox, line: &str) -> String {
    let words: Vec<&str> = ["init"].into_iter().chain(line.split_whitespace()).collect();
    sandbox.ok(&words)
}

fn json(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&sandbox.read(path)).unwrap()
}

fn assert_empty(sandbox: &Sandbox) {
    let left: Vec<_> = sandbox.dir.read_dir().unwrap().collect();
    assert!(left.is_empty(), "{left:?}");
}

#[test]
fn each_agent_is_installed_once_and_removed_again() {
    for (key, hooks, instructions, trust_step) in [
        ("codex", CODEX, "AGENTS.md", "Hooks need review"),
        ("gemini", GEMINI, "GEMINI.md", "trust the folder"),
        ("opencode", OPENCODE, "AGENTS.md", "no trust step"),
        ("copilot", COPILOT, "AGENTS.md", "trust this folder"),
        ("cursor", ".cursor/hooks.json", "AGENTS.md", "start a new chat"),
    ] {
        let sandbox = Sandbox::new();
        assert_has(
            &init(&sandbox, &format!("--agent {key} --dry-run")),
            &[&format!("+++ b/{hooks}")],
        );
        assert_empty(&sandbox);
        let report = init(&sandbox, &format!("--agent {key}"));
        assert_has(&report, &[hooks, SKILL, instructions]);
        let next_step = report.lines().find(|line| line.starts_with("Next, in "));
        assert_has(next_step.unwrap(), &[trust_step]);
        assert!(!sandbox.exists(".claude") && sandbox.read(instructions).contains(BLOCK));
        let installed = sandbox.files();
        assert_has(&init(&sandbox, &format!("--agent {key}")), &["is already set up"]);
        assert_eq!(sandbox.files(), installed);
        init(&sandbox, &format!("--agent {key} --remove"));
        assert_empty(&sandbox);
    }
}

/// Codex stops running a hook whose text changes, so a change to this snapshot costs every user a step.
#[test]
fn the_hooks_read_as_they_did() {
    let sandbox = Sandbox::new();
    init(&sandbox, "--agent codex --agent gemini --agent copilot");
    let files = [CODEX, GEMINI, COPILOT].map(|path| format!("{path}\n{}", sandbox.read(path)));
    insta::assert_snapshot!(super::with_commands_for_sh(files.join("\n")));
}

#[test]
fn the_users_own_folders_are_used_and_given_back() {
    let sandbox = Sandbox::new();
    let all = "--agent codex --agent gemini --agent opencode --agent copilot";
    init(&sandbox, &format!("--user {all}"));
    assert_empty(&sandbox);
    let in_home = |path: &str| std::fs::read_to_string(sandbox.home.join(path));
    assert_has(&in_home(CODEX).unwrap(), &["hook --agent codex --user ||"]);
    let others = [
        GEMINI,
        SKILL,
        ".copilot/hooks/devdocs.json",
        ".config/opencode/plugins/devdocs.js",
    ];
    assert!(others.iter().all(|path| in_home(path).is_ok()));
    assert_has(
        &init(&sandbox, "--remove"),
        &["devdocs init --user --agent gemini --remove"],
    );
    init(&sandbox, "--user --remove");
    assert!(others.iter().chain([&CODEX]).all(|path| in_home(path).is_err()));

    for (key, variable, file) in [
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", GEMINI),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/devdocs.js"),
        ("copilot", "COPILOT_HOME", "hooks/devdocs.json"),
    ] {
        let folder = sandbox.home.join("elsewhere");
        run(sandbox
            .command(&["init", "--user", "--agent", key])
            .env(variable, &folder))
        .ok();
        assert!(folder.join(file).exists(), "{key}");
    }
}

#[test]
fn codexs_own_hooks_keep_their_places() {
    let own =
        r#"{"description": "Ours", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}"#;
    let sandbox = Sandbox::new();
    sandbox.write(CODEX, own);
    init(&sandbox, "--agent codex");
    let hooks = json(&sandbox, CODEX);
    assert_eq!(hooks["hooks"]["Stop"][0]["hooks"][0]["command"], "say done");
    assert_eq!(hooks["hooks"]["Stop"][1]["hooks"][0]["timeout"], 600);
    assert_eq!(hooks.as_object().unwrap().len(), 2);
    init(&sandbox, "--remove");
    assert_eq!(sandbox.read(CODEX), own);
}

#[test]
fn comments_in_geminis_settings_stay_where_they_are() {
    for original in [
        "// \"top\"\n{\n  \"a\": \"http://x\" // about a, é\n  /* last, */\n}\n",
        "{\r\n\t// nothing yet\r\n}\r\n",
        "{ /* nothing */ }",
        "{\"a\": 1 // one line \n}",
        "{\n  \"hooks\": {\n    \"AfterTool\": [\n      // none\n    ],\n    \"BeforeAgent\": [{\"hooks\": []} /* mine */]\n  }\n}",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(GEMINI, original);
        init(&sandbox, "--agent gemini");
        let installed = sandbox.read(GEMINI);
        assert_eq!(
            installed.matches("devdocs hook --agent gemini").count(),
            6,
            "{installed}"
        );
        assert!(!original.contains("about a") || installed.contains("\"http://x\", // about a"));
        assert_has(&init(&sandbox, "--agent gemini"), &["already set up"]);
        init(&sandbox, "--remove");
        assert_eq!(sandbox.read(GEMINI), original);
    }
}

#[test]
fn a_comment_added_beside_the_hooks_outlasts_them() {
    let sandbox = Sandbox::new();
    init(&sandbox, "--agent gemini");
    let edited = sandbox.read(GEMINI).replacen("{\n", "{\n  // mine\n", 1);
    sandbox.write(GEMINI, edited.replace("  }\n}", "  }, \"a\": 1\n}"));
    init(&sandbox, "--remove");
    assert_eq!(sandbox.read(GEMINI), "{\n  // mine\n  \"a\": 1\n}\n");
}

#[test]
fn one_bad_file_or_scope_stops_every_agent() {
    for (path, text, cause) in [
        (CODEX, "{\n// no\n}", "hooks.json:2"),
        (GEMINI, "{\n/* a\nb */ \"a\": 1,\n}", "settings.json:4"),
        (COPILOT, "{\"hooks\": []}", "`hooks` is not an object"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, text);
        let all = [
            "init",
            "--agent=claude",
            "--agent=codex",
            "--agent=gemini",
            "--agent=copilot",
        ];
        assert_has(&sandbox.refused(&all), &[cause]);
        // A broken file of an agent that has no devdocs is not devdocs's affair.
        init(&sandbox, "--remove");
    }
    let refusal = Sandbox::new().refused(&["init", "--local", "--agent=claude", "--agent=codex"]);
    assert_has(
        &refusal,
        &["no local set-up for Codex", "devdocs init --user --agent codex"],
    );
}

#[test]
fn shared_files_stay_until_their_last_agent_goes() {
    let sandbox = Sandbox::with_git();
    sandbox.write("AGENTS.md", "\n");
    let report = init(&sandbox, "--agent codex --agent opencode --agent claude --merge-driver");
    assert_eq!(
        [report.matches(SKILL).count(), report.matches("AGENTS.md").count()],
        [1, 1]
    );
    assert_has(
        &init(&sandbox, "--remove --agent codex"),
        &["still set up for OpenCode"],
    );
    assert!(!sandbox.exists(".codex") && sandbox.exists(SKILL) && sandbox.exists(".gitattributes"));
    init(&sandbox, "--remove --agent opencode");
    assert!(!sandbox.exists(".agents") && sandbox.read("AGENTS.md").contains(BLOCK));
    init(&sandbox, "--remove --agent claude");
    assert_eq!(sandbox.files(), [(sandbox.dir.join("AGENTS.md"), b"\n".to_vec())]);
}

#[test]
fn a_bare_removal_takes_out_every_agent() {
    let sandbox = Sandbox::new();
    init(
        &sandbox,
        "--agent claude --agent codex --agent gemini --agent opencode --agent copilot",
    );
    init(&sandbox, "--remove");
    assert_empty(&sandbox);
}

#[test]
fn a_bare_install_names_other_agents_and_leaves_them_alone() {
    let sandbox = Sandbox::new();
    sandbox.write(".codex/config.toml", "");
    sandbox.write(".github/workflows/ci.yml", "");
    let report = init(&sandbox, "");
    assert_has(&report, &["Set up Claude Code:", "devdocs init --agent codex"]);
    assert_lacks(&report, &["copilot", "gemini"]);
    assert!(!sandbox.exists(CODEX));
    init(&sandbox, "--agent codex");
    assert_lacks(&init(&sandbox, ""), &["codex"]);
}

#[test]
fn adding_the_merge_driver_adds_no_agent() {
    let sandbox = Sandbox::with_git();
    init(&sandbox, "--agent codex");
    init(&sandbox, "--merge-driver");
    assert!(sandbox.exists(".gitattributes") && !sandbox.exists(".claude"));
}

#[test]
fn an_agent_that_loads_claudes_file_gets_no_second_block() {
    for steps in [
        &["--agent claude --agent copilot --agent opencode"][..],
        &["", "--agent copilot", "--agent opencode"],
    ] {
        let sandbox = Sandbox::new();
        for step in steps {
            init(&sandbox, step);
        }
        assert!(!sandbox.exists("AGENTS.md"));
        init(&sandbox, "--remove --agent claude");
        assert_has(&sandbox.read("CLAUDE.md"), &[BLOCK]);
    }
}

#[test]
fn geminis_block_goes_in_a_markdown_file_that_it_loads() {
    for (names, file) in [
        (r#"["GEMINI.md", "AGENTS.md"]"#, "AGENTS.md"),
        (r#""CONTEXT.md""#, "CONTEXT.md"),
        (r#"["Makefile", "../outside.md"]"#, "GEMINI.md"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(GEMINI, format!(r#"{{"context": {{"fileName": {names}}}}}"#));
        init(&sandbox, "--agent gemini");
        assert_has(&sandbox.read(file), &[BLOCK]);
        init(&sandbox, "--remove");
        assert_eq!(sandbox.files().len(), 1);
    }
}

#[test]
fn an_edited_plugin_is_left_alone() {
    let sandbox = Sandbox::new();
    init(&sandbox, "--agent opencode");
    let edited = format!("// Mine\n{}", sandbox.read(OPENCODE));
    sandbox.write(OPENCODE, &edited);
    for line in ["--agent opencode", "--remove"] {
        assert_has(&init(&sandbox, line), &[&format!("Left {OPENCODE} alone")]);
        assert_eq!(sandbox.read(OPENCODE), edited);
    }
}

#[cfg(unix)]
#[test]
fn files_that_are_links_to_each_other_are_written_once() {
    use std::os::unix::fs::symlink;

    let sandbox = Sandbox::new();
    sandbox.write("AGENTS.md", "Ours\n");
    sandbox.write(".agents/skills/mine/SKILL.md", "Mine\n");
    sandbox.write(".claude/keep", "");
    symlink("AGENTS.md", sandbox.dir.join("CLAUDE.md")).unwrap();
    symlink("../.agents/skills", sandbox.dir.join(".claude/skills")).unwrap();
    let before = sandbox.files();
    init(&sandbox, "--agent claude --agent codex");
    assert_eq!(sandbox.read("AGENTS.md").matches(BLOCK).count(), 1);
    assert_has(&init(&sandbox, "--agent codex"), &["already set up"]);
    init(&sandbox, "--remove --agent claude");
    assert!(sandbox.exists(SKILL) && sandbox.read("AGENTS.md").contains(BLOCK));
    init(&sandbox, "--remove");
    assert_eq!(sandbox.files(), before);
}

#[cfg(unix)]
#[test]
fn a_folder_that_leads_out_of_the_project_is_refused() {
    for (key, folder) in [("codex", ".codex"), ("opencode", ".opencode"), ("copilot", ".agents")] {
        let sandbox = Sandbox::with_git();
        let outside = sandbox.home.join("outside");
        std::fs::create_dir(&outside).unwrap();
        std::os::unix::fs::symlink(&outside, sandbox.dir.join(folder)).unwrap();
        sandbox.commit("2026-01-01", "Link");
        assert_has(&sandbox.refused(&["init", "--agent", key]), &[folder]);
        assert_eq!(outside.read_dir().unwrap().count(), 0);
    }
}

#[cfg(unix)]
#[test]
fn a_missing_or_failing_binary_blocks_nothing() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    init(&sandbox, "--agent gemini");
    let hooks = json(&sandbox, GEMINI);
    let command = hooks["hooks"]["BeforeAgent"][0]["hooks"][0]["command"]
        .as_str()
        .unwrap();
    sandbox.write("old/devdocs", "#!/bin/sh\nexit 2\n");
    std::fs::set_permissions(sandbox.dir.join("old/devdocs"), PermissionsExt::from_mode(0o755)).unwrap();
    for folder in ["none", "old"] {
        let mut shell = sandbox.program("/bin/sh");
        assert_eq!(
            run(shell.args(["-c", command]).env("PATH", sandbox.dir.join(folder))).ok(),
            ""
        );
    }
}

#[test]
fn an_install_warns_of_settings_that_keep_its_hooks_from_running() {
    let sandbox = Sandbox::new();
    assert_lacks(&init(&sandbox, "--agent copilot"), &["Warning"]);
    sandbox.write(".codex/hooks.json", r#"{"$schema": "hooks.schema.json"}"#);
    sandbox.write(".gemini/settings.json", r#"{"hooksConfig": {"enabled": false}}"#);
    assert_has(
        &init(&sandbox, "--agent codex --agent gemini"),
        &["in Codex, it ignores all of", "in Gemini CLI, the hooks are disabled"],
    );
}
