//! GitHub Copilot CLI, with a custom provider and no login.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::launcher::{API_KEY, Launcher, Setting};
use crate::client::model::Answer;

pub struct Copilot;

impl Launcher for Copilot {
    const NAME: &str = "copilot";
    const VARIABLE: &str = "DEVDOCS_TEST_COPILOT";
    const FULL_CONTEXT: u64 = 195_000;

    fn configure(setting: Setting, command: &mut Command) {
        command
            .env("COPILOT_PROVIDER_BASE_URL", format!("{}/v1", setting.model.url))
            .env("COPILOT_PROVIDER_API_KEY", API_KEY)
            .env("COPILOT_PROVIDER_MAX_PROMPT_TOKENS", "200000")
            .env("COPILOT_MODEL", "scripted")
            .env("COPILOT_OFFLINE", "true")
            .env("COPILOT_AUTO_UPDATE", "false")
            .args(["--trust-folder", "--allow-all-tools"]);
    }

    fn shell(command: &str) -> Answer {
        Answer::tool("bash", &json!({"command": command, "description": "Run it"}))
    }

    fn send_subagent(prompt: &str) -> Answer {
        Answer::tool(
            "task",
            &json!({"agent_type": "general-purpose", "name": "help", "description": "Help", "prompt": prompt}),
        )
    }

    fn create_file(path: &Path) -> Answer {
        // The client's tool makes no folders.
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        Answer::tool("create", &json!({"path": path, "file_text": "text\n"}))
    }
}
