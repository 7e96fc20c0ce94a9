//! Deletes what the hooks have stored of a session's words outside its journal.

use std::io;
use std::path::Path;

use crate::git::Git;
use crate::journal::Journal;
use crate::ops::Context;
use crate::project::Project;
use crate::project::state::{autosave, plans, transcripts};
use crate::sys::Env;

/// If `only` is `None`, every session is meant. `slack_seconds` is how long before or after a compaction's entry its
/// note may have been stored.
pub fn delete(context: &Context, only: Option<&Journal>, slack_seconds: i64) -> io::Result<()> {
    let Context { env, project, .. } = context;
    let id = only.map(|journal| journal.head.session.as_str());
    let mut times = Vec::new();
    if let Some(journal) = only {
        times.extend(journal.compactions().map(|entry| entry.at));
        times.push(journal.last_active());
    }
    autosave::forget(env, project, id, |written| {
        times.iter().any(|at| (at - written).abs() <= slack_seconds)
    })?;
    for checkout in other_checkouts(context).iter().chain([project]) {
        plans::forget(checkout, id)?;
        transcripts::forget(checkout, id)?;
    }
    Ok(())
}

/// The same project in the repository's other worktrees, each of which has local state of its own.
fn other_checkouts(context: &Context) -> Vec<Project> {
    let Some(git) = Git::around(&context.project.dir) else {
        return Vec::new();
    };
    let below_top = context.project.dir.strip_prefix(&git.top).unwrap_or(Path::new(""));
    let project_in = |top: &Path| {
        let env = Env::read(Some(&top.join(below_top)), None, context.env.actor.clone());
        Project::find(&env.ok()?).ok()
    };
    let others = git.other_worktrees();
    others.iter().filter_map(|other| project_in(&other.git.top)).collect()
}
