//! What a test needs to know of a client, and the running of one prompt.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::client::isolation;
use crate::client::model::{Answer, Conversation, Model};
use crate::support::{Sandbox, feed};

/// The scripted model takes any key.
pub const API_KEY: &str = "not-a-key";
/// Ends a client that hangs.
const PATIENCE: &str = "180s";

/// Where a client works, and what answers it.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub sandbox: &'a Sandbox,
    pub model: &'a Model,
}

impl Setting<'_> {
    pub fn write_in_home(self, path: &str, content: &str) {
        let path = self.sandbox.home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

pub trait Launcher {
    /// The name that `devdocs init --agent` takes.
    const NAME: &str;
    /// The variable that holds the path of the client's program.
    const VARIABLE: &str;
    /// A reported usage that makes the client compact.
    const FULL_CONTEXT: u64;
    /// For a client that never compacts during a session's first prompt: the arguments that resume the last session.
    const RESUME_TO_COMPACT: Option<&[&str]> = None;
    /// Whether the client, run without a terminal, waits for the hook at the end of a turn.
    const CAN_EXTEND_HEADLESS_TURN: bool = true;

    /// Points the client at the model, has it trust the project, and adds the arguments that come before a prompt.
    fn configure(setting: Setting, command: &mut Command);

    /// The arguments that run one prompt without a terminal.
    fn prompt_args(prompt: &str) -> Vec<&str> {
        vec!["-p", prompt]
    }

    fn shell(command: &str) -> Answer;

    fn create_file(path: &Path) -> Answer;

    /// Sends a subagent that knows nothing of the conversation.
    fn send_subagent(prompt: &str) -> Answer;

    /// Runs one prompt, in a new session unless `args` say otherwise.
    fn prompt(setting: Setting, args: &[&str], prompt: &str, script: Vec<Answer>) -> Conversation {
        let mut command = setting.sandbox.program("timeout");
        command.arg(PATIENCE).arg(isolation::program(Self::VARIABLE));
        command
            .env("PWD", &setting.sandbox.dir)
            .env("SHELL", "/bin/bash")
            .env("LANG", "C.UTF-8");
        Self::configure(setting, &mut command);
        command.args(args).args(Self::prompt_args(prompt));
        setting.model.play(script, || drop(feed(command, "").ok()))
    }
}
