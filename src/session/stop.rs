//! Stop: `verify` commands and reminders for the files edited this turn. At most one extra turn comes of them.

use std::time::{Duration, Instant};

use super::{Hook, nudge, reminders};
use crate::agent::claude::event::Reply;
use crate::project::config::Verify;
use crate::project::verify::{self, Approvals};
use crate::text::visible::PrintablePath;

/// A little under the hook's own timeout, after which the client would discard all that it printed.
const TIME_FOR_COMMANDS: Duration = Duration::from_secs(570);

pub fn answer(hook: &Hook) -> Reply {
    let gathered = hook.remember(|session| {
        let files = std::mem::take(&mut session.turn);
        (!files.is_empty() && !hook.event.stop_hook_active).then(|| {
            let notes = [
                reminders::for_files(hook, session, &files),
                nudge::before_stopping(hook, session),
            ];
            (files, notes)
        })
    });
    let Some((files, notes)) = gathered.flatten() else {
        return Reply::Silence;
    };
    let failures = failures(hook, &files);
    let has_failed = !failures.is_empty();
    match Reply::context(failures.into_iter().chain(notes)) {
        Reply::Context { text, .. } if has_failed => Reply::Block(text),
        reply => reply,
    }
}

fn failures(hook: &Hook, files: &[String]) -> Vec<String> {
    let applies = |command: &&Verify| {
        command
            .paths
            .as_ref()
            .is_none_or(|paths| files.iter().any(|file| paths.cover(file)))
    };
    let approvals = std::cell::LazyCell::new(|| Approvals::read(&hook.env, &hook.project));
    let deadline = Instant::now() + TIME_FOR_COMMANDS;
    let report = |command: &Verify| {
        let (ending, output) = verify::failure(&hook.project, command, deadline)?;
        let place = if command.dir.as_os_str().is_empty() {
            String::new()
        } else {
            format!(" in {}", command.dir.printable())
        };
        let output = if output.is_empty() {
            output
        } else {
            format!(" The end of its output:\n{output}")
        };
        Some(format!(
            "After this turn's edits, the project's check `{}`{place} {ending}.{output}",
            command.run
        ))
    };
    hook.project
        .config
        .verify
        .iter()
        .filter(applies)
        .filter(|command| approvals.cover(command))
        .filter_map(report)
        .collect()
}
