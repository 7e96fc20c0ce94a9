//! `devdocs init`.

mod agents;
pub mod private;
mod upgrade;

use serde_json::Value;

use crate::support::{Sandbox, assert_has, assert_lacks};

const SETTINGS: &str = ".claude/settings.json";
const HAND_WRITTEN: &str = r#"{
  "model":   "opus",
  "hooks": {
    "SessionStart": [{"hooks": [{"type": "command", "command": "other-tool é"}]}],
    "Stop": [
      {"hooks": [{"type": "command", "command": "say done"}]}
    ]
  },
  "permissions": {"allow": ["Bash(ls *)"], "deny": []},
  "statusLine": {"type": "command", "command": "mine"}
}"#;

fn settings(sandbox: &Sandbox) -> Value {
    serde_json::from_str(sandbox.read(SETTINGS).trim_start_matches('\u{feff}')).unwrap()
}

/// An agent with one command for each hook gets PowerShell's on Windows, and the snapshots hold that for `sh`.
fn with_commands_for_sh(settings: String) -> String {
    if !cfg!(windows) {
        return settings;
    }
    let for_sh = |line: &str| {
        let (start, rest) = line.split_once(r#""command": ""#)?;
        let (words, end) = rest.split_once("; exit 0\"")?;
        let command = format!("( {words} || cat >/dev/null; exit 0 ) 2>/dev/null");
        Some(format!(r#"{start}"command": "{command}"{end}"#))
    };
    let lines = settings.split_inclusive('\n');
    lines
        .map(|line| for_sh(line).unwrap_or_else(|| line.to_owned()))
        .collect()
}

#[test]
fn it_ends_with_what_the_next_session_gets_and_then_with_tasks() {
    let promise = "the next session in this project will know where the last one stopped";
    for agent in ["claude", "codex"] {
        let output = Sandbox::new().ok(&["init", "--agent", agent]);
        let from_the_end: Vec<_> = output.lines().rev().collect();
        assert_has(from_the_end[1], &[promise]);
        assert_has(from_the_end[0], &["For longer work", "create-dev-docs"]);
    }
    let opted_out = Sandbox::new();
    opted_out.write(".devdocs/config.yaml", "hooks: {autosave: false, keep_prompts: false}");
    assert_lacks(&opted_out.ok(&["init"]), &[promise]);
}

#[test]
fn it_installs_everything_once_and_removes_it_again() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.ok(&["init", "--dry-run"]),
        &["+++ b/.claude/settings.json", "nothing was written"],
    );
    assert!(sandbox.files().is_empty());
    assert_has(
        &sandbox.ok(&["init"]),
        &["CLAUDE.md", "skills/handoff/SKILL.md", "devdocs statusline"],
    );
    insta::assert_snapshot!(with_commands_for_sh(sandbox.read(SETTINGS)));
    let installed = sandbox.files();
    assert_has(&sandbox.ok(&["init"]), &["already set up"]);
    assert_eq!(sandbox.files(), installed);
    sandbox.ok(&["init", "--remove"]);
    assert_eq!(sandbox.dir.read_dir().unwrap().count(), 0);
}

#[test]
fn removing_gives_back_the_bytes_of_hand_written_files() {
    let compact = serde_json::from_str::<Value>(HAND_WRITTEN).unwrap().to_string();
    let originals = [
        (HAND_WRITTEN.to_owned(), "# Rules\n\nBe kind.\n"),
        (
            format!("\u{feff}{}\r\n", HAND_WRITTEN.replace('\n', "\r\n").replace("  ", "\t")),
            "# Rules\r\n\r\nNo final newline",
        ),
        (compact, "\n\n"),
        ("{ }".to_owned(), ""),
        (String::new(), "```\nnever closed\n"),
        (
            "{\n    \"hooks\": { },\n    \"permissions\": {\"allow\": [\n    ]}\n}\n".to_owned(),
            "text\n\n\n",
        ),
        (
            r#"{"permissions": {"allow": ["Bash(devdocs status *)"]}, "hooks": {"Stop": []}}"#.to_owned(),
            "a\r",
        ),
    ];
    for (json, markdown) in originals {
        let sandbox = Sandbox::new();
        sandbox.write(SETTINGS, &json);
        sandbox.write("CLAUDE.md", markdown);
        let before = sandbox.files();
        sandbox.ok(&["init"]);
        assert_has(&sandbox.ok(&["init"]), &["already set up"]);
        assert_eq!(settings(&sandbox)["hooks"].as_object().unwrap().len(), 11);
        assert!(
            sandbox.read("CLAUDE.md").starts_with(markdown) && sandbox.read("CLAUDE.md").contains("devdocs continue")
        );
        assert!(!json.contains('\r') || !sandbox.read(SETTINGS).replace("\r\n", "").contains('\n'));
        sandbox.ok(&["init", "--remove"]);
        assert_eq!(
            (sandbox.read(SETTINGS), sandbox.read("CLAUDE.md").as_str()),
            (json, markdown)
        );
        assert_eq!(sandbox.files(), before);
    }
}

#[test]
fn the_users_permissions_outlast_a_removal_on_another_machine() {
    let sandbox = Sandbox::new();
    let original = r#"{"permissions": {"allow": ["Bash(devdocs create *)", "Skill(handoff)", "Bash(ls *)"]}}"#;
    sandbox.write(SETTINGS, original);
    sandbox.ok(&["init"]);
    assert_has(&sandbox.ok(&["init"]), &["already set up"]);
    std::fs::remove_dir_all(sandbox.home.join(".local/state")).unwrap();
    for _ in 0..2 {
        sandbox.ok(&["init", "--remove"]);
        assert_eq!(sandbox.read(SETTINGS), original);
    }
}

#[test]
fn the_permission_for_a_skill_of_the_users_own_is_neither_given_nor_taken() {
    for path in [".claude/skills/handoff/SKILL.md", ".claude/commands/handoff.md"] {
        let sandbox = Sandbox::new();
        sandbox.write(path, "Ours\n");
        sandbox.ok(&["init"]);
        let installed = sandbox.read(SETTINGS);
        assert_lacks(&installed, &["Skill(handoff)"]);
        sandbox.write(
            SETTINGS,
            installed.replace(r#""allow": ["#, r#""allow": ["Skill(handoff)","#),
        );
        sandbox.ok(&["init", "--remove"]);
        assert_eq!(
            settings(&sandbox)["permissions"]["allow"],
            serde_json::json!(["Skill(handoff)"])
        );
    }
}

#[test]
fn other_hooks_and_later_edits_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write(SETTINGS, HAND_WRITTEN);
    assert_lacks(&sandbox.ok(&["init"]), &["statusLine"]);
    assert_eq!(
        settings(&sandbox)["hooks"]["SessionStart"][0]["hooks"][0]["command"],
        "other-tool é"
    );
    sandbox.write(SETTINGS, sandbox.read(SETTINGS).replace("opus", "sonnet"));
    sandbox.write("CLAUDE.md", sandbox.read("CLAUDE.md") + "Mine\n");
    sandbox.ok(&["init", "--remove"]);
    assert_eq!(
        [sandbox.read(SETTINGS), sandbox.read("CLAUDE.md")],
        [HAND_WRITTEN.replace("opus", "sonnet"), "Mine\n".to_owned()]
    );
}

#[test]
fn a_file_that_will_not_parse_stops_everything_and_its_line_is_named() {
    for (path, text, cause) in [
        (SETTINGS, "{\n  // mine\n  \"a\": 1\n}", "settings.json:2"),
        (SETTINGS, "{\n  \"a\": 1,\n}", "trailing comma"),
        (SETTINGS, "[]", "settings.json:1"),
        (SETTINGS, "{\"hooks\": []}", "`hooks` is not an object"),
        (
            SETTINGS,
            "{\"permissions\": {\"allow\": \"all\"}}",
            "`permissions.allow` is not",
        ),
        ("CLAUDE.md", "text\n<!-- devdocs:end -->\n", "CLAUDE.md:2"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, text);
        assert_has(&sandbox.refused(&["init"]), &[cause]);
    }
}

#[test]
fn what_the_user_wrote_or_edited_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/commands/handoff.md", "Mine");
    sandbox.ok(&["init"]);
    assert!(!sandbox.exists(".claude/skills/handoff"));
    let edited = [".claude/skills/update-dev-docs/SKILL.md", "CLAUDE.md"]
        .map(|path| (path, sandbox.read(path).replace("save", "SAVE").replace("Save", "SAVE")));
    edited.iter().for_each(|(path, text)| sandbox.write(path, text));
    assert_has(
        &sandbox.ok(&["init"]),
        &[
            "Left .claude/skills/update-dev-docs/SKILL.md alone",
            "block in CLAUDE.md alone",
        ],
    );
    sandbox.ok(&["init", "--remove"]);
    assert!(edited.iter().all(|(path, text)| sandbox.read(path) == *text) && sandbox.files().len() == 3);
}

#[test]
fn each_scope_has_its_own_files_and_the_same_command() {
    let sandbox = Sandbox::new();
    sandbox.write("AGENTS.md", "Rules\n");
    sandbox.ok(&["init", "--user"]);
    assert_eq!(sandbox.files().len(), 1);
    sandbox.ok(&["init", "--local"]);
    assert_eq!(sandbox.read("AGENTS.md"), "Rules\n");
    sandbox.ok(&["init"]);
    assert!(sandbox.read("AGENTS.md").contains("devdocs") && !sandbox.exists("CLAUDE.md"));
    // The client runs identical handlers once, so the brief does not arrive twice.
    assert_eq!(sandbox.read("../../.claude/settings.json"), sandbox.read(SETTINGS));
    assert_eq!(sandbox.read(".claude/settings.local.json"), sandbox.read(SETTINGS));
    sandbox.ok(&["init", "--local", "--remove"]);
    assert!(sandbox.exists(".claude/skills/handoff/SKILL.md"));
}

#[cfg(unix)]
#[test]
fn a_teammate_without_the_binary_sees_no_error() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["init"]);
    let settings = settings(&sandbox);
    let command = settings["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap();
    let ran = crate::support::run(
        sandbox
            .program("/bin/sh")
            .args(["-c", command])
            .env("PATH", &sandbox.home),
    );
    assert_eq!((ran.code, ran.out + &ran.err), (0, String::new()));
}

#[test]
fn no_skill_puts_the_users_words_in_a_command_or_aborts_on_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["init"]);
    for name in [
        "create-dev-docs",
        "update-dev-docs",
        "continue-dev-docs",
        "dev-docs-status",
        "handoff",
    ] {
        let skill = sandbox.read(&format!(".claude/skills/{name}/SKILL.md"));
        let line = |part: &str| {
            skill
                .lines()
                .filter(|line| line.contains(part))
                .collect::<Vec<_>>()
                .join("\n")
        };
        assert_eq!(line("$"), "The user's words, if any: $ARGUMENTS");
        assert!(line("!`").ends_with("2>&1 || true`"), "{name}");
    }
}

#[test]
fn the_merge_driver_is_added_and_taken_out() {
    let sandbox = Sandbox::with_git();
    sandbox.write(".gitattributes", "*.png binary");
    let before = (sandbox.files(), sandbox.read(".git/config"));
    sandbox.ok(&["init", "--merge-driver"]);
    assert_has(
        &sandbox.git(&["check-attr", "merge", "dev/active/a/a-tasks.md"]),
        &["merge: devdocs"],
    );
    assert_has(
        &sandbox.git(&["config", "merge.devdocs.driver"]),
        &["devdocs merge-driver"],
    );
    sandbox.ok(&["init", "--remove"]);
    assert_eq!((sandbox.files(), sandbox.read(".git/config")), before);
    assert_has(
        &Sandbox::new().refused(&["init", "--merge-driver"]),
        &["not in a git repository"],
    );
}

#[test]
fn local_settings_that_git_would_commit_are_pointed_out() {
    assert_has(
        &Sandbox::with_git().ok(&["init", "--local"]),
        &["Git does not ignore .claude/settings.local.json or devdocs's skills"],
    );
    let ignoring = Sandbox::with_git();
    ignoring.write(".gitignore", "*.local.json\nskills/\n");
    assert_lacks(&ignoring.ok(&["init", "--local"]), &["Git does not ignore"]);
}
