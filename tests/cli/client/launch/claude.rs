//! Claude Code.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::launcher::{API_KEY, Launcher, Setting};
use crate::client::model::Answer;

pub struct Claude;

impl Launcher for Claude {
    const NAME: &str = "claude";
    const VARIABLE: &str = "DEVDOCS_TEST_CLIENT";
    /// With `--autocompact 100000`.
    const FULL_CONTEXT: u64 = 95_000;

    fn configure(setting: Setting, command: &mut Command) {
        let config = setting.sandbox.home.join(".claude");
        // The client takes a project's permissions only once the user has trusted its folder.
        if !config.join(".claude.json").exists() {
            let project = setting.sandbox.dir.to_str().unwrap();
            let trusted = json!({"projects": {project: {"hasTrustDialogAccepted": true}}});
            setting.write_in_home(".claude/.claude.json", &trusted.to_string());
        }
        command
            .env("ANTHROPIC_BASE_URL", &setting.model.url)
            .env("ANTHROPIC_API_KEY", API_KEY)
            .env("CLAUDE_CONFIG_DIR", config)
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .env("DISABLE_AUTOUPDATER", "1")
            .args(["--permission-mode", "acceptEdits"]);
    }

    fn prompt_args(prompt: &str) -> Vec<&str> {
        vec!["--allowedTools", "Bash(sh:*)", "-p", "--", prompt]
    }

    fn shell(command: &str) -> Answer {
        Answer::tool("Bash", &json!({"command": command}))
    }

    fn send_subagent(prompt: &str) -> Answer {
        Answer::tool(
            "Agent",
            &json!({"subagent_type": "general-purpose", "description": "Help", "prompt": prompt}),
        )
    }

    fn create_file(path: &Path) -> Answer {
        Answer::tool("Write", &json!({"file_path": path, "content": "text\n"}))
    }
}
