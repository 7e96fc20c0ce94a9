//! The project's `verify` commands, for the files edited in a turn.

use std::cell::LazyCell;
use std::time::Instant;

use crate::agent::TIME_AT_TURN_END;
use crate::agent::event::Reply;
use crate::project::config::Verify;
use crate::project::verify::{self, Approvals};
use crate::session::hook::Hook;
use crate::text::visible::PrintablePath;

pub fn run(hook: &Hook, edited: &[String], remarks: &[String]) -> Reply {
    let mut failures = run_verify_commands(hook, edited);
    if failures.is_empty() {
        return Reply::context(remarks.to_vec());
    }
    failures.extend_from_slice(remarks);
    Reply::KeepWorking {
        reason: failures.join("\n"),
    }
}

/// Runs each approved command that covers an edited file, and describes those that fail.
fn run_verify_commands(hook: &Hook, edited: &[String]) -> Vec<String> {
    let approvals = LazyCell::new(|| Approvals::read(hook.env, hook.project));
    let deadline = Instant::now() + TIME_AT_TURN_END;
    let mut failures = Vec::new();
    for command in &hook.project.config.verify {
        let applies = command
            .paths
            .as_ref()
            .is_none_or(|paths| edited.iter().any(|file| paths.cover(file)));
        if applies
            && approvals.cover(command)
            && let Some(failed) = verify::failure(hook.project, command, deadline)
        {
            failures.push(describe_failure(command, &failed.ending, &failed.end_of_output));
        }
    }
    failures
}

fn describe_failure(command: &Verify, ending: &str, output: &str) -> String {
    let mut text = format!("After this turn's edits, the project's check `{}`", command.run);
    if !command.dir.as_os_str().is_empty() {
        text += &format!(" in {}", command.dir.printable());
    }
    text += &format!(" {ending}.");
    if !output.is_empty() {
        text += &format!(" The end of its output:\n{output}");
    }
    text
}
