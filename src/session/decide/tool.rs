//! After a tool: recording the file that it edited, and the nudge to save.

use std::path::{Path, PathBuf};

use super::{commands, growing, nudge};
use crate::agent::event::EventKind;
use crate::journal::Deed;
use crate::project::state::running;
use crate::project::state::sessions::{self, Session, UnsavedEdits};
use crate::project::{Location, discover, layout, lessons, names, workflows};
use crate::session::hook::Hook;
use crate::session::step::Step;
use crate::sys::resolve;
use crate::task::Role;

pub fn on_tool(hook: &Hook, session: &mut Session) -> Vec<Step<'static>> {
    let mut steps = commands::after_command(hook, session);
    let mut unsaved = None;
    match &hook.event.kind {
        EventKind::ToolUsed { edited_files } => {
            for path in edited_files.iter().filter_map(|file| path_in_project(hook, file)) {
                session.started = true;
                // What an earlier file of the same call left unsaved may be saved by this one.
                let path = hook.project.as_listed(&path);
                unsaved = record_any_edit(hook, session, &path);
                lessons::after_edit(hook.env, hook.project, &path);
                let file = hook.project.display_path(&path);
                steps.push(Step::Record(Deed::Edit { file }));
            }
        }
        EventKind::AfterOwnCommand => running::end_one(hook.env, hook.project),
        _ => {
            if hook.project.has_tasks() || hook.keeps_journal() {
                running::begin(hook.env, hook.project);
            }
            return Vec::new();
        }
    }
    if hook.event.in_subagent {
        return steps;
    }
    session.started = true;
    steps.extend(nudge::before_context_fills(hook, session, unsaved).map(Step::Say));
    steps
}

/// Returns the unsaved edits of the session's task, if it read them.
fn record_any_edit(hook: &Hook, session: &mut Session, path: &Path) -> Option<UnsavedEdits> {
    if path.starts_with(hook.project.active()) {
        record_edit_to_notes(hook, session, path);
    } else if let Some(location) = other_workflows_task(hook, session, path) {
        record_edit_to_task(hook, session, &location, path);
    } else {
        return record_edit(hook, session, path);
    }
    None
}

/// `None` for a file outside the project, such as the agent's own plan file.
fn path_in_project(hook: &Hook, file: &Path) -> Option<PathBuf> {
    let is_inside = |path: &PathBuf| path.starts_with(&hook.project.dir) || path.starts_with(&hook.project.root);
    let path = hook.env.path(file);
    if is_inside(&path) {
        return Some(path);
    }
    // The agent may reach the project by a link.
    let resolved = resolve(path.parent()?).ok()?.join(path.file_name()?);
    Some(resolved).filter(is_inside)
}

/// An edit to a task's own file is work on its notes, not work that they lack.
fn record_edit_to_notes(hook: &Hook, session: &mut Session, path: &Path) {
    if let Ok(Some(location)) = discover::at(hook.project, path)
        && location.layout.is_none()
    {
        record_edit_to_task(hook, session, &location, path);
    }
}

/// The task of a layout that the file belongs to. A file by itself is a task only once the session has taken it up.
fn other_workflows_task(hook: &Hook, session: &Session, path: &Path) -> Option<Location> {
    if !names::is_markdown(path) {
        return None;
    }
    let in_layout = workflows::counted_at(hook.project, path).ok()?;
    in_layout.or_else(|| {
        let own = sessions::locate(hook.project, session.task.as_deref()?)?;
        let is_own_file = own.layout.is_some() && own.paths().any(|file| file == path);
        is_own_file.then_some(own)
    })
}

fn record_edit_to_task(hook: &Hook, session: &mut Session, location: &Location, path: &Path) {
    let task = sessions::identity(hook.project, location);
    if !hook.event.in_subagent {
        session.bind_task(hook.project, &task);
    }
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_named_as_notes = layout::role_of(&file_name).is_some_and(|name| name.role == Role::Context);
    if is_named_as_notes || location.path(Role::Context).as_deref() == Some(path) {
        UnsavedEdits::update(hook.project, &task, UnsavedEdits::mark_saved);
    }
}

/// Returns the unsaved edits of the session's task, if it has one.
fn record_edit(hook: &Hook, session: &mut Session, path: &Path) -> Option<UnsavedEdits> {
    let file = hook.project.display_path(path);
    sessions::add_file(&mut session.edited_this_turn, file.clone());
    let Some(task) = hook.task_in_hand(session) else {
        sessions::add_file(&mut session.edited_without_task, file);
        growing::count_edit(hook, session);
        return None;
    };
    Some(UnsavedEdits::update(hook.project, &task, |unsaved| {
        sessions::add_file(&mut unsaved.files, file)
    }))
}
