//! Where one task stands. `overview/` lists them all.

use anyhow::Result;
use serde::Serialize;

use super::Context;
use super::view::ItemView;
use crate::advice::Advice;
use crate::brief::Attention;
use crate::project::worktrees;
use crate::project::{Location, Project, discover, knowledge};
use crate::task::conflicts::Settlement;
use crate::task::elsewhere::Elsewhere;
use crate::task::{Counts, Role, Status, Task};

#[derive(Serialize)]
pub struct TaskStatus {
    pub name: String,
    pub dir: String,
    pub status: Status,
    pub updated: Option<String>,
    /// Why the task could not be read.
    pub error: Option<String>,
    pub files: RoleFiles,
    pub counts: Counts,
    pub next: Option<ItemView>,
    /// How many of the open items are leftovers.
    pub leftovers: usize,
    /// The headings of the phases that have no items yet.
    pub empty_phases: Vec<String>,
    /// The warnings name them.
    #[serde(skip)]
    pub has_unfinished_parts: bool,
    /// The other worktrees that are ahead in the task.
    pub worktrees: Vec<Elsewhere>,
    /// Only for one task in detail.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Vec<ItemView>>,
    /// Only for one task in detail.
    #[serde(flatten)]
    pub attention: Option<Attention>,
    /// The front end spells these.
    #[serde(skip)]
    pub warnings: Vec<Advice>,
}

#[derive(Serialize)]
pub struct RoleFiles {
    plan: Option<String>,
    context: Option<String>,
    tasks: Option<String>,
}

/// One task with all its items. `typed` is its name or path.
pub fn of_task(context: &Context, typed: &str) -> Result<TaskStatus> {
    let project = &context.project;
    of_location(project, &discover::named(&context.env, project, typed)?)
}

pub(super) fn of_location(project: &Project, location: &Location) -> Result<TaskStatus> {
    let task = location.load(project)?;
    let handoff = knowledge::handoff(project, location);
    let handoff = handoff.as_ref().map(|(file, block)| (file, block));
    let mut warnings = task.warnings(true);
    warnings.extend(Settlement::of(&task, &project.config.sections).map(|settlement| settlement.way_out(&task)));
    Ok(TaskStatus {
        worktrees: worktrees::ahead_in(project, location, &task),
        attention: Some(Attention::of(&task, handoff, &project.config.sections)),
        items: Some(
            task.checklist
                .items
                .iter()
                .filter_map(|item| ItemView::new(&task, item))
                .collect(),
        ),
        warnings,
        ..TaskStatus::new(project, location, &task)
    })
}

impl TaskStatus {
    pub(super) fn new(project: &Project, location: &Location, task: &Task) -> Self {
        Self {
            status: task.status(),
            updated: task.updated().map(|date| date.to_string()),
            counts: task.checklist.counts(),
            next: task.next_item().and_then(|item| ItemView::new(task, item)),
            leftovers: task.standings().leftover_count(),
            empty_phases: task.empty_phases().into_iter().map(str::to_owned).collect(),
            has_unfinished_parts: !task.unfinished_parts.is_empty(),
            ..Self::unread(project, location, None)
        }
    }

    /// What is known without reading the files.
    pub(super) fn unread(project: &Project, location: &Location, error: Option<String>) -> Self {
        let file = |role| location.path(role).map(|path| project.display_path(&path));
        Self {
            name: location.name.clone(),
            dir: project.display_path(&location.dir),
            status: if location.archived {
                Status::Archived
            } else {
                Status::Active
            },
            updated: None,
            error,
            files: RoleFiles {
                plan: file(Role::Plan),
                context: file(Role::Context),
                tasks: file(Role::Tasks),
            },
            counts: Counts::default(),
            next: None,
            leftovers: 0,
            empty_phases: Vec::new(),
            has_unfinished_parts: false,
            worktrees: Vec::new(),
            items: None,
            attention: None,
            warnings: Vec::new(),
        }
    }
}
