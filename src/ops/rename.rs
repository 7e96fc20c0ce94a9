//! Gives a task another name: its folder, its files, their titles, and the handoffs and records that name it.

use anyhow::Result;
use serde::Serialize;

use super::Context;
use crate::edit::renaming::Renaming;
use crate::error::ErrorKind;
use crate::project::boundary::Access;
use crate::project::moves::TaskMove;
use crate::project::state::undo::Journal;
use crate::project::{Location, Project, discover, names, rename, workflows};
use crate::sys::write::Lock;
use crate::sys::{Changeset, read};
use crate::task::handoffs;

pub struct RenameRequest {
    /// A task's name or folder.
    pub task: String,
    /// Any words. They are made into a name as for a new task.
    pub name: String,
    pub dry_run: bool,
}

#[derive(Serialize)]
pub struct Renamed {
    pub task: String,
    pub old_name: String,
    pub moved: Vec<MovedPath>,
    /// The files whose text changed or, in a dry run, would.
    pub files: Vec<String>,
    pub warnings: Vec<String>,
    /// Given only by a dry run.
    pub diff: Option<String>,
}

#[derive(Serialize)]
pub struct MovedPath {
    pub from: String,
    pub to: String,
}

pub fn run(context: &Context, request: &RenameRequest) -> Result<Renamed> {
    let Context { env, project, .. } = context;
    let task = discover::named(env, project, &request.task)?;
    workflows::refuse_to_move(&task)?;
    let name = names::normalise(&request.name);
    if name.is_empty() {
        return Err(ErrorKind::BadInput.error(
            format!("{:?} has no letter or digit to make a name from", request.name),
            "give a name such as my-task",
        ));
    }
    let mut report = Renamed {
        task: format!("{}{name}", task.name.trim_end_matches(|character| character != '/')),
        old_name: task.name.clone(),
        moved: Vec::new(),
        files: Vec::new(),
        warnings: Vec::new(),
        diff: None,
    };
    if name == task.short_name() {
        return Ok(report);
    }

    let _lock = Lock::on(&[&project.root])?;
    let planned = rename::plan(project, &task, &name)?;
    for path in planned.sources() {
        report.moved.push(MovedPath {
            from: project.display_path(path),
            to: project.display_path(&planned.new_path(path)),
        });
    }
    let renaming = renaming(project, &planned, &name);
    // This also refuses a file that cannot be read, before anything has moved.
    let preview = text_changes(project, &task, &renaming, &task.name)?;
    if request.dry_run {
        report.files = preview.shown();
        report.diff = Some(preview.diff());
        return Ok(report);
    }

    let renamed = rename::perform(env, project, &planned)?;
    let changeset = match write_text(project, &renamed, &renaming, &task.name) {
        Ok(changeset) => changeset,
        Err(error) => {
            rename::perform(env, project, &rename::plan(project, &renamed, task.short_name())?)?;
            return Err(error);
        }
    };
    let receipt = [format!("renamed {} to {}", task.name, renamed.name)];
    let journal = Journal::new(env, project, &renamed);
    report
        .warnings
        .extend(journal.record_rename(&changeset, &receipt, task.short_name()));
    report.files = changeset.shown();
    Ok(report)
}

fn renaming(project: &Project, planned: &TaskMove, name: &str) -> Renaming {
    let mut paths = Vec::new();
    for path in planned.sources() {
        let new_path = planned.new_path(path);
        if path == planned.task.dir {
            paths.push((project.display_path(path), project.display_path(&new_path)));
        } else if let (Some(old), Some(new)) = (path.file_name(), new_path.file_name()) {
            paths.push((old.to_string_lossy().into_owned(), new.to_string_lossy().into_owned()));
        }
    }
    Renaming {
        old_name: planned.task.short_name().to_owned(),
        new_name: name.to_owned(),
        paths,
    }
}

fn write_text(project: &Project, task: &Location, renaming: &Renaming, old_name: &str) -> Result<Changeset> {
    let mut folders = vec![task.dir.as_path()];
    // The docs root is locked already.
    if project.dir != project.root {
        folders.push(&project.dir);
    }
    let plan = || Ok((text_changes(project, task, renaming, old_name)?, ()));
    let (changeset, ()) = Lock::on(&folders)?.write(plan, |_, ()| {})?;
    Ok(changeset)
}

fn text_changes(project: &Project, task: &Location, renaming: &Renaming, old_name: &str) -> Result<Changeset> {
    let handoff_files = [&task.dir, &project.dir].map(|folder| folder.join(handoffs::FILE_NAME));
    let mut changeset = Changeset::default();
    for path in task
        .paths()
        .chain(handoff_files.into_iter().filter(|path| path.is_file()))
    {
        task.admit(project, &path, Access::Edit)?;
        let shown = project.display_path(&path);
        let before = read::document(&path, &shown)?;
        let after = if path.ends_with(handoffs::FILE_NAME) {
            renaming.in_handoffs(&before, old_name)?
        } else {
            renaming.in_task_file(&before)?
        };
        changeset.write(path, &shown, Some(&before), &after)?;
    }
    Ok(changeset)
}
