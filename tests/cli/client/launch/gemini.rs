//! Gemini CLI.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::launcher::{API_KEY, Launcher, Setting};
use crate::client::model::Answer;

const SETTINGS: &str = ".gemini/settings.json";

pub struct Gemini;

impl Launcher for Gemini {
    const NAME: &str = "gemini";
    const VARIABLE: &str = "DEVDOCS_TEST_GEMINI";
    const FULL_CONTEXT: u64 = 600_000;
    const RESUME_TO_COMPACT: Option<&[&str]> = Some(&["--resume", "latest"]);

    fn configure(setting: Setting, command: &mut Command) {
        // `init --user` may have put hooks there.
        let existing = std::fs::read_to_string(setting.sandbox.home.join(SETTINGS));
        let mut settings: Value = existing.map_or(json!({}), |text| serde_json::from_str(&text).unwrap());
        settings["security"] = json!({"auth": {"selectedType": "gemini-api-key"}});
        settings["general"] = json!({"enableAutoUpdate": false});
        settings["privacy"] = json!({"usageStatisticsEnabled": false});
        setting.write_in_home(SETTINGS, &settings.to_string());
        command
            .env("GOOGLE_GEMINI_BASE_URL", &setting.model.url)
            .env("GEMINI_API_KEY", API_KEY)
            // `--skip-trust` would run the prompt without the project's hooks.
            .env("GEMINI_CLI_TRUST_WORKSPACE", "true")
            // With no model named, the client first asks another one to choose.
            .args(["--model", "gemini-2.5-pro", "--yolo"]);
    }

    fn shell(command: &str) -> Answer {
        Answer::tool("run_shell_command", &json!({"command": command}))
    }

    fn send_subagent(prompt: &str) -> Answer {
        Answer::tool("invoke_agent", &json!({"agent_name": "generalist", "prompt": prompt}))
    }

    fn create_file(path: &Path) -> Answer {
        Answer::tool("write_file", &json!({"file_path": path, "content": "text\n"}))
    }
}
