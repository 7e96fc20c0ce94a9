//! PreToolUse and PostToolUse: keeping the plan from plan mode, and recording edited files.

use std::path::{Path, PathBuf};

use super::{Hook, nudge};
use crate::agent::claude::event::Reply;
use crate::project::state::plans;
use crate::project::state::sessions::{self, Session, Unsaved};
use crate::project::{discover, names};
use crate::sys::resolve;
use crate::task::Role;

/// The plan is kept before it is approved, since "Yes, clear context" approves it with no event afterwards.
pub fn before(hook: &Hook) -> Reply {
    if let Some(plan) = hook.event.plan() {
        plans::capture(&hook.env, &hook.project, plan, false);
    }
    Reply::Silence
}

pub fn after(hook: &Hook) -> Reply {
    let is_subagent = hook.event.agent_id.is_some();
    if let Some(plan) = hook.event.plan().filter(|_| !is_subagent) {
        let line = "devdocs kept the approved plan. If the work will take over half an hour, \
                    `devdocs create NAME --last-plan` makes it a task that survives compaction.";
        return Reply::context(plans::capture(&hook.env, &hook.project, plan, true).then(|| line.to_owned()));
    }
    let edited = hook.event.edited_file().and_then(|file| in_project(hook, file));
    if is_subagent && edited.is_none() {
        return Reply::Silence;
    }
    Reply::context(hook.remember(|session| {
        session.started = true;
        let unsaved = edited.and_then(|path| record(hook, session, &path));
        if is_subagent {
            String::new()
        } else {
            nudge::before_it_fills(hook, session, unsaved)
        }
    }))
}

/// The edited file, unless it is outside the project as a plan-mode file is. The client may reach the project by a link.
fn in_project(hook: &Hook, file: &str) -> Option<PathBuf> {
    let is_inside = |path: &PathBuf| path.starts_with(&hook.project.dir) || path.starts_with(&hook.project.root);
    let path = hook.env.path(file);
    if is_inside(&path) {
        Some(path)
    } else {
        Some(resolve(path.parent()?).ok()?.join(path.file_name()?)).filter(is_inside)
    }
}

/// Returns the task's unsaved edits, if that is where the file was recorded.
fn record(hook: &Hook, session: &mut Session, path: &Path) -> Option<Unsaved> {
    let project = &hook.project;
    if path.starts_with(project.active()) {
        // An edit to a task's own file is work on its notes, not work that they lack.
        let task = sessions::identity(project, &discover::at(project, path).ok()??);
        if hook.event.agent_id.is_none() {
            session.tie(project, &task);
        }
        let role = names::role_of(&path.file_name()?.to_string_lossy()).map(|name| name.role);
        if role == Some(Role::Context) {
            Unsaved::update(project, &task, Unsaved::save);
        }
        return None;
    }
    let file = project.display_path(path);
    sessions::remember(&mut session.turn, file.clone());
    let Some(task) = nudge::task_in_hand(hook, session) else {
        sessions::remember(&mut session.unclaimed, file);
        return None;
    };
    Some(Unsaved::update(project, &task, |unsaved| {
        sessions::remember(&mut unsaved.files, file)
    }))
}
