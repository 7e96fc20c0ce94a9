//! After a shell command: whether it failed or mended a failure, and whether it may have made a commit.

use crate::git::Git;
use crate::project::state::sessions::{HeadSighting, Session};
use crate::session::hook::Hook;
use crate::session::step::Step;

pub fn after_command(hook: &Hook, session: &mut Session) -> Vec<Step<'static>> {
    let Some(command) = hook.event.command.as_ref().filter(|_| keeps_work(hook)) else {
        return Vec::new();
    };
    let mut steps = Vec::new();
    // A subagent's tries are its own affair, but its commits are the session's work.
    if !hook.event.in_subagent {
        let deed = session.open_failures.note(&command.text, command.error.as_deref());
        steps.extend(deed.map(Step::Record));
    }
    let before = session.head;
    look_at_head(hook, session);
    if let (Some(before), Some(now)) = (before, session.head)
        && before.moves != now.moves
    {
        steps.push(Step::RecordCommits { since: before.at });
    }
    steps
}

/// Also at each prompt, so that what the user commits between two turns is not taken for the session's.
pub fn look_at_head(hook: &Hook, session: &mut Session) {
    if keeps_work(hook) {
        session.head = Git::around(&hook.env.cwd).map(|git| HeadSighting {
            moves: git.stamp_of_head_moves(),
            at: hook.env.unix_time(),
        });
    }
}

fn keeps_work(hook: &Hook) -> bool {
    hook.keeps_journal() && hook.project.config.hooks.autosave
}
