//! Codex CLI.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::launcher::{API_KEY, Launcher, Setting};
use crate::client::model::Answer;

pub struct Codex;

/// A provider named OpenAI gets the compaction that most users have, whose summary the client cannot read.
const SETTINGS: [&str; 9] = [
    "model_provider=scripted",
    "model_providers.scripted.name=OpenAI",
    "model_providers.scripted.env_key=SCRIPTED_API_KEY",
    "model_providers.scripted.wire_api=responses",
    "analytics.enabled=false",
    "check_for_update_on_startup=false",
    "features.apps=false",
    "features.plugins=false",
    "features.daemon_auto_start=false",
];

/// The default model has one tool, which runs JavaScript that calls the others.
fn call(tool: &str, argument: &Value) -> Answer {
    Answer::tool("exec", &json!(format!("text(await tools.{tool}({argument}))")))
}

impl Launcher for Codex {
    const NAME: &str = "codex";
    const VARIABLE: &str = "DEVDOCS_TEST_CODEX";
    const FULL_CONTEXT: u64 = 250_000;

    fn configure(setting: Setting, command: &mut Command) {
        // Commands run in a login shell, whose system profile may reset PATH.
        let (_, path) = command.get_envs().find(|(name, _)| *name == "PATH").unwrap();
        setting.write_in_home(".bash_profile", &format!("PATH='{}'\n", path.unwrap().display()));
        command.env("SCRIPTED_API_KEY", API_KEY);
        // The folder and each hook are trusted separately.
        command.args(["exec", "--trust", "--dangerously-bypass-hook-trust"]);
        let url = format!("model_providers.scripted.base_url={}/v1", setting.model.url);
        for assignment in SETTINGS.into_iter().chain([url.as_str()]) {
            command.args(["-c", assignment]);
        }
    }

    fn prompt_args(prompt: &str) -> Vec<&str> {
        vec![prompt]
    }

    fn shell(command: &str) -> Answer {
        call("exec_command", &json!({"cmd": command}))
    }

    fn send_subagent(prompt: &str) -> Answer {
        Answer::tool(
            "collaboration.spawn_agent",
            &json!({"task_name": "help", "message": prompt, "fork_turns": "none"}),
        )
    }

    fn create_file(path: &Path) -> Answer {
        let path = path.display();
        let patch = format!("*** Begin Patch\n*** Add File: {path}\n+text\n*** End Patch\n");
        call("apply_patch", &json!(patch))
    }
}
