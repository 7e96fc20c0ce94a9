//! What `init` of 0.2.0 installed for each of the five agents, in the project and for the user.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::fixture::V2;
use crate::support::{Sandbox, assert_has, assert_lacks, feed};

const AGENTS: [&str; 5] = ["claude", "codex", "gemini", "opencode", "copilot"];

/// The user's own files, as they were before the install.
const OWN_FILES: [(&str, &str); 5] = [
    (
        ".claude/settings.json",
        "{\"permissions\": {\"allow\": [\"Bash(devdocs status *)\"]}, \"hooks\": {}}\n",
    ),
    (
        ".codex/hooks.json",
        "{\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"echo mine\"}]}]}}\n",
    ),
    (
        ".gemini/settings.json",
        "{\n  // Easier on the eyes.\n  \"ui\": {\"theme\": \"Dracula\"}\n}\n",
    ),
    ("AGENTS.md", "Wear gloves.\n"),
    ("CLAUDE.md", "\n"),
];

/// Where the agents look, in the project or the home folder.
const PLACES: &str =
    ".agents .claude .codex .config/opencode .copilot .gemini .github .opencode AGENTS.md CLAUDE.md GEMINI.md";

/// The text of every file that an agent reads in `folder`, by its path from there.
fn agent_files(folder: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for place in PLACES.split(' ') {
        for entry in walkdir::WalkDir::new(folder.join(place)).into_iter().flatten() {
            if entry.file_type().is_file() {
                let path = entry.path().strip_prefix(folder).unwrap().to_str().unwrap();
                files.insert(path.replace('\\', "/"), fs::read_to_string(entry.path()).unwrap());
            }
        }
    }
    files
}

fn hooks_in(settings: &str) -> Value {
    let without_comments: String = settings.lines().filter(|line| !line.trim().starts_with("//")).collect();
    serde_json::from_str::<Value>(&without_comments).unwrap()["hooks"].take()
}

fn init_each(sandbox: &Sandbox, flags: &[&str]) {
    for agent in AGENTS {
        sandbox.ok(&[&["init", "--agent", agent], flags].concat());
    }
}

#[track_caller]
fn assert_same_install(upgraded: &Path, fresh: &Path) {
    let upgraded = agent_files(upgraded);
    let fresh = agent_files(fresh);
    assert_eq!(Vec::from_iter(upgraded.keys()), Vec::from_iter(fresh.keys()));
    for (path, text) in &upgraded {
        if Path::new(path).extension().is_some_and(|extension| extension == "json") {
            assert_eq!(hooks_in(text), hooks_in(&fresh[path]), "{path}");
        } else {
            assert_eq!(*text, fresh[path], "{path}");
        }
    }
}

#[track_caller]
fn assert_removal_leaves_only_the_users_own(sandbox: &Sandbox) {
    sandbox.ok(&["init", "--remove"]);
    sandbox.ok(&["init", "--remove", "--user"]);
    let own = OWN_FILES.map(|(path, text)| (path.to_owned(), text.to_owned()));
    assert_eq!(agent_files(&sandbox.dir), BTreeMap::from(own));
    assert_eq!(agent_files(&sandbox.home), BTreeMap::new());
    assert!(!sandbox.exists(".gitattributes") && sandbox.exists("notes/active/kiln/kiln-tasks.md"));
    assert_lacks(&sandbox.git(&["config", "--local", "--list"]), &["devdocs"]);
}

#[test]
fn removal_takes_out_every_install() {
    assert_removal_leaves_only_the_users_own(&V2.open());
}

#[test]
fn init_upgrades_every_install_to_what_a_fresh_one_is() {
    let upgraded = V2.open();
    let fresh = Sandbox::with_git();
    for (path, text) in OWN_FILES {
        fresh.write(path, text);
    }
    for sandbox in [&upgraded, &fresh] {
        init_each(sandbox, &[]);
        init_each(sandbox, &["--user"]);
    }
    assert_same_install(&upgraded.dir, &fresh.dir);
    assert_same_install(&upgraded.home, &fresh.home);
    assert_removal_leaves_only_the_users_own(&upgraded);
}

#[test]
fn each_installed_hook_command_answers_continue_with_the_brief() {
    let sandbox = V2.open();
    let installed = |file: &str, event: &str, pointer: &str| {
        let hooks = hooks_in(&sandbox.read(file));
        let command = hooks[event][0].pointer(pointer).unwrap().as_str().unwrap();
        (
            command.to_owned(),
            json!({"hook_event_name": event, "prompt": "continue"}),
        )
    };
    let calls = [
        installed(".claude/settings.json", "UserPromptSubmit", "/hooks/0/command"),
        installed(".codex/hooks.json", "UserPromptSubmit", "/hooks/0/command"),
        installed(".gemini/settings.json", "BeforeAgent", "/hooks/0/command"),
        // What the stored plugin runs and sends.
        (
            "devdocs hook --agent opencode --from file:///devdocs.js".to_owned(),
            json!({"event": "prompt", "text": "continue"}),
        ),
        installed(".github/hooks/devdocs.json", "UserPromptSubmit", "/bash"),
    ];
    for (agent, (command, mut payload)) in AGENTS.into_iter().zip(calls) {
        payload["session_id"] = json!(agent);
        payload["cwd"] = json!(sandbox.dir);
        let mut shell = sandbox.program("sh");
        shell.args(["-c", &command]).env("DEVDOCS_TASK", "kiln");
        println!("{agent}: {command}");
        assert_has(&feed(shell, payload.to_string()).ok(), &["within two degrees"]);
    }
}
