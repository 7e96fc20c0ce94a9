//! The end of a turn: `verify` commands and reminders for the files edited in it. At most one extra turn comes of them.

use std::cell::LazyCell;
use std::time::Instant;

use super::{Hook, nudge, reminders};
use crate::agent::TIME_AT_TURN_END;
use crate::agent::event::Reply;
use crate::project::config::Verify;
use crate::project::verify::{self, Approvals};
use crate::text::visible::PrintablePath;

pub fn on_turn_end(hook: &Hook, was_extended: bool) -> Reply {
    let mut edited = Vec::new();
    let notes = hook.update_session(|session| {
        edited = std::mem::take(&mut session.edited_this_turn);
        if edited.is_empty() || was_extended {
            return None;
        }
        Some([
            reminders::for_files(hook, session, &edited),
            nudge::before_stopping(hook, session),
        ])
    });
    let Some(notes) = notes.flatten() else {
        return Reply::Silence;
    };
    let notes = notes.into_iter().flatten();
    let mut failures = run_verify_commands(hook, &edited);
    if failures.is_empty() {
        return Reply::context(notes);
    }
    failures.extend(notes);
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
