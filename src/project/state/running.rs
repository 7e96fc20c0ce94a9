//! Which sessions are running a devdocs command just now. An agent that gives its shell no session id still tells its
//! hooks, so the hook before the command leaves the id here.

use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::project::Project;
use crate::sys::Env;

/// The user may take long to approve a command. An entry older than this is of a session that crashed.
const MAX_WAIT_SECONDS: i64 = 60 * 60;
const KEY: &str = "commands";

#[derive(Deserialize, Serialize)]
struct RunningCommand {
    session: String,
    /// In seconds since 1970.
    since: i64,
}

impl RunningCommand {
    fn is_recent(&self, env: &Env) -> bool {
        (0..=MAX_WAIT_SECONDS).contains(&env.unix_time().saturating_sub(self.since))
    }
}

fn store(project: &Project) -> Store {
    Store::in_project(project, "running")
}

pub fn begin(env: &Env, project: &Project) {
    let Some(session) = env.actor.session() else { return };
    let _ = store(project).update_in_place(KEY, |running: &mut Vec<RunningCommand>| {
        running.retain(|command| command.is_recent(env));
        running.push(RunningCommand {
            session: session.to_owned(),
            since: env.unix_time(),
        });
    });
}

/// Ends one command of the caller's session, which may have announced several at once.
pub fn end_one(env: &Env, project: &Project) {
    change_if_recorded(project, |running| {
        let is_own = |command: &RunningCommand| Some(command.session.as_str()) == env.actor.session();
        if let Some(index) = running.iter().position(is_own) {
            running.remove(index);
        }
    });
}

/// Ends them all, since no event follows a command that the user refused.
pub fn end_all(env: &Env, project: &Project) {
    change_if_recorded(project, |running| {
        running.retain(|command| Some(command.session.as_str()) != env.actor.session());
    });
}

fn change_if_recorded(project: &Project, change: impl FnOnce(&mut Vec<RunningCommand>)) {
    let store = store(project);
    if store.has(KEY) {
        let _ = store.update_in_place(KEY, change);
    }
}

/// The session that is running a command, if only one is. Between two, a command belongs to neither.
pub fn only_session(env: &Env, project: &Project) -> Option<String> {
    let mut running: Vec<RunningCommand> = store(project).read(KEY);
    running.retain(|command| command.is_recent(env));
    let last = running.pop()?;
    let is_alone = running.iter().all(|other| other.session == last.session);
    is_alone.then_some(last.session)
}
