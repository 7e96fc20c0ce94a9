//! Gives a task another name: its folder, its files, their titles, and the handoffs and records that name it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use walkdir::WalkDir;

use super::Context;
use crate::edit::renaming::Renaming;
use crate::error::ErrorKind;
use crate::project::boundary::Access;
use crate::project::moves::TaskMove;
use crate::project::state::undo::UndoLog;
use crate::project::{Location, Project, discover, names, rename, unfinished_move, workflows};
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
    let name = names::normalise(&request.name);
    let task = match rename::interrupted(env, project, &request.task, &name)? {
        Some(task) => task,
        None => discover::named(env, project, &request.task)?,
    };
    workflows::refuse_to_move(&task)?;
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
    let preview = text_changes(project, &task, &planned, &renaming)?;
    if request.dry_run {
        report.files = preview.shown();
        report.diff = Some(preview.diff());
        return Ok(report);
    }

    let renamed = rename::perform(env, project, &planned)?;
    let changeset = match write_text(project, &renamed, &planned, &renaming) {
        Ok(changeset) => changeset,
        Err(error) => {
            let back = rename::plan(project, &renamed, task.short_name())?;
            rename::perform(env, project, &back)?;
            unfinished_move::mark_finished(project, &back);
            unfinished_move::mark_finished(project, &planned);
            return Err(error);
        }
    };
    let receipt = [format!("renamed {} to {}", task.name, renamed.name)];
    let undo_log = UndoLog::new(env, project, &renamed);
    report
        .warnings
        .extend(undo_log.record_rename(&changeset, &receipt, task.short_name()));
    unfinished_move::mark_finished(project, &planned);
    report.files = changeset.shown();
    Ok(report)
}

fn renaming(project: &Project, planned: &TaskMove, name: &str) -> Renaming {
    let moved: Vec<PathBuf> = planned.sources().map(Path::to_owned).collect();
    let at_top = moved
        .iter()
        .filter_map(|path| Some(project.dir.join(path.file_name()?)));
    Renaming {
        old_name: planned.task.short_name().to_owned(),
        new_name: name.to_owned(),
        project_dir: project.dir.clone(),
        docs_root: project.root.clone(),
        namesakes: at_top.filter(|path| path.exists()).collect(),
        moved,
    }
}

fn write_text(project: &Project, task: &Location, planned: &TaskMove, renaming: &Renaming) -> Result<Changeset> {
    let mut folders = vec![task.dir.as_path()];
    // The docs root is locked already.
    if project.notes_home != project.root {
        folders.push(&project.notes_home);
    }
    let plan = || Ok((text_changes(project, task, planned, renaming)?, ()));
    let (changeset, ()) = Lock::on(&folders)?.write(plan, |_, ()| {})?;
    Ok(changeset)
}

/// `task` is the task before or after the move.
fn text_changes(project: &Project, task: &Location, planned: &TaskMove, renaming: &Renaming) -> Result<Changeset> {
    let role_files: Vec<PathBuf> = task.paths().collect();
    let mut paths = role_files.clone();
    paths.extend(other_markdown(task, planned));
    paths.extend([&task.dir, &project.notes_home].map(|folder| folder.join(handoffs::FILE_NAME)));
    paths.retain(|path| path.is_file());
    paths.sort();
    paths.dedup();

    let mut changeset = Changeset::default();
    for path in paths {
        let is_role_file = role_files.contains(&path);
        let is_handoffs = path.ends_with(handoffs::FILE_NAME);
        let shown = project.display_path(&path);
        let read = task
            .admit(project, &path, Access::Edit)
            .and_then(|()| read::document(&path, &shown));
        let before = match read {
            Ok(before) => before,
            Err(error) if is_role_file || is_handoffs => return Err(error),
            // An attachment that devdocs cannot edit is no reason to keep the old name.
            Err(_) => continue,
        };
        // The file's links were written from where it was.
        let old_path = match path.strip_prefix(&task.dir) {
            Ok(below) => planned.task.dir.join(below),
            Err(_) => path.clone(),
        };
        let mut after = renaming.in_paths(&before, old_path.parent().unwrap_or(&old_path))?;
        if is_handoffs {
            after = renaming.in_handoffs(&after, &planned.task.name)?;
        } else if is_role_file {
            after = renaming.in_title(&after)?;
        }
        changeset.write(path, &shown, Some(&before), &after)?;
    }
    Ok(changeset)
}

/// The Markdown in the task's folder at any depth or, of a loose task, that which bears its name.
fn other_markdown(task: &Location, planned: &TaskMove) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = if task.loose {
        let old_and_new = planned
            .sources()
            .flat_map(|path| [path.to_owned(), planned.new_path(path)]);
        old_and_new.collect()
    } else {
        let entries = WalkDir::new(&task.dir).into_iter().flatten();
        entries
            .filter(|entry| entry.file_type().is_file())
            .map(walkdir::DirEntry::into_path)
            .collect()
    };
    paths.retain(|path| names::is_markdown(path));
    paths
}
