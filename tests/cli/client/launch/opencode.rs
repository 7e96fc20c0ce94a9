//! OpenCode, which asks for no trust.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::launcher::{API_KEY, Launcher, Setting};
use crate::client::model::Answer;

pub struct OpenCode;

impl Launcher for OpenCode {
    const NAME: &str = "opencode";
    const VARIABLE: &str = "DEVDOCS_TEST_OPENCODE";
    const FULL_CONTEXT: u64 = 195_000;
    const CAN_EXTEND_HEADLESS_TURN: bool = false;

    fn configure(setting: Setting, command: &mut Command) {
        let provider = json!({
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": format!("{}/v1", setting.model.url), "apiKey": API_KEY},
            "models": {"model": {"limit": {"context": 200_000, "output": 8000}}},
        });
        let settings = json!({"provider": {"scripted": provider}, "model": "scripted/model"});
        setting.write_in_home(".config/opencode/opencode.json", &settings.to_string());
        command
            .env("OPENCODE_DISABLE_AUTOUPDATE", "1")
            .env("OPENCODE_DISABLE_MODELS_FETCH", "1")
            .env("OPENCODE_DISABLE_LSP_DOWNLOAD", "1")
            .env("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1")
            // The client tries to install a package beside a project's plugins, and would wait for the network.
            .env("npm_config_offline", "true")
            .arg("run");
    }

    fn prompt_args(prompt: &str) -> Vec<&str> {
        // The client joins its arguments, and puts quotes around one that has a space.
        prompt.split(' ').collect()
    }

    fn shell(command: &str) -> Answer {
        Answer::tool("bash", &json!({"command": command, "description": "Run it"}))
    }

    fn send_subagent(prompt: &str) -> Answer {
        Answer::tool(
            "task",
            &json!({"subagent_type": "general", "description": "Help", "prompt": prompt}),
        )
    }

    fn create_file(path: &Path) -> Answer {
        Answer::tool("write", &json!({"filePath": path, "content": "text\n"}))
    }
}
