//! `devdocs archive`: moves tasks out of `active/`, or back into it.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use super::output::Report;
use super::style::{BOLD, DIM, paint};
use crate::error::fail;
use crate::markdown::{Block, Kind};
use crate::project::moves::{self, Move, Planner};
use crate::project::{Location, Project, discover};
use crate::sys::Env;
use crate::sys::write::Lock;
use crate::task::{Role, Task};
use crate::text::{self, plural};
use crate::vocabulary::Topic;

const EXAMPLES: &str = "\
Tasks go to the archive folder that the project uses most: archive/, archived/, completed/, complete/ or done/.
If one of them cannot move, none does. No file is changed or overwritten.

Examples:
  devdocs archive auth                    A finished task
  devdocs archive search billing --force  Two that were abandoned
  devdocs archive auth --restore          Bring one back";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Tasks' names, or the paths of their folders
    #[arg(value_name = "TASK", required = true)]
    tasks: Vec<String>,
    /// Archive unfinished tasks too
    #[arg(long)]
    force: bool,
    /// Move archived tasks back to active/
    #[arg(long, conflicts_with = "force")]
    restore: bool,
}

#[derive(Serialize)]
pub struct Archived {
    restored: bool,
    tasks: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    from: String,
    /// The same as `from` for a task that was there already.
    to: String,
    unfinished: usize,
    /// The notes that may deserve a lasting home.
    keep: Vec<NoteToKeep>,
}

#[derive(Serialize)]
struct NoteToKeep {
    kind: &'static str,
    text: String,
    /// Where it is after the move.
    file: String,
    line: usize,
}

pub fn run(env: &Env, args: &Args) -> Result<Archived> {
    let project = Project::find(env)?;
    // Two of these commands at once could both find one name free.
    let _lock = project.has_root.then(|| Lock::on(&[&project.root])).transpose()?;
    let all = if project.has_root {
        discover::list(&project, true)?.tasks
    } else {
        Vec::new()
    };
    let mut tasks = args
        .tasks
        .iter()
        .map(|typed| find(env, &project, &all, typed, args.restore))
        .collect::<Result<Vec<_>>>()?;
    let mut seen = HashSet::new();
    tasks.retain(|task| seen.insert((task.identity(), task.loose)));
    let (moving, there): (Vec<_>, Vec<_>) = tasks.into_iter().partition(|task| task.archived == args.restore);
    let require_finished = |tasks: &[Location]| {
        if args.force || args.restore {
            Ok(())
        } else {
            refuse_unfinished(&project, tasks)
        }
    };
    require_finished(&moving)?;
    let mut planner = Planner::new(&project, &all);
    let moves = moving
        .iter()
        .map(|task| planner.plan(task))
        .collect::<Result<Vec<_>>>()?;
    let mut rows: Vec<Row> = moves.iter().map(|one| Row::of_move(&project, one)).collect();
    moves::perform(&project, &moves, |task| require_finished(std::slice::from_ref(task)))?;
    rows.extend(there.iter().map(|task| Row::bare(&project, task, &task.identity())));
    Ok(Archived {
        restored: args.restore,
        tasks: rows,
    })
}

/// Of a live and an archived task with one name, `--restore` means the archived one.
fn find(env: &Env, project: &Project, all: &[Location], typed: &str, restore: bool) -> Result<Location> {
    let (live, archived) = all.split_at(all.partition_point(|task| !task.archived));
    if !restore {
        // A backlog's command names hundreds of tasks, and `named` may list the folders again for each.
        let same = &live[live.partition_point(|task| task.name.as_str() < typed)
            ..live.partition_point(|task| task.name.as_str() <= typed)];
        return if let [task] = same {
            Ok(task.clone())
        } else {
            discover::named(env, project, typed)
        };
    }
    match &discover::matching(archived, typed)[..] {
        [] => discover::named(env, project, typed),
        [task] => Ok((*task).clone()),
        several => {
            let paths: Vec<_> = several
                .iter()
                .map(|task| crate::text::shell_word(task.argument()))
                .collect();
            Err(fail(
                format!("several archived tasks are named {typed}"),
                format!("give the path of one: {}", paths.join(", ")),
            ))
        }
    }
}

fn refuse_unfinished(project: &Project, tasks: &[Location]) -> Result<()> {
    let objection = |location: &Location| {
        let why = match location.load(project) {
            Err(error) => format!("may be unfinished: {error:#}"),
            Ok(task) if task.files().any(|(_, file)| file.doc.conflict().is_some()) => {
                "holds a merge conflict".to_owned()
            }
            Ok(task) if task.is_finished() => return None,
            Ok(task) => match unfinished(&task) {
                0 => "has no items, so it is not finished".to_owned(),
                count => {
                    let hidden = task
                        .hidden_warning()
                        .map(|warning| format!(" ({warning})"))
                        .unwrap_or_default();
                    format!("has {}{hidden}", plural(count, "unfinished item"))
                }
            },
        };
        Some(format!("{} {why}", location.name))
    };
    let objections: Vec<String> = tasks.iter().filter_map(objection).collect();
    if objections.is_empty() {
        return Ok(());
    }
    Err(fail(
        objections.join("; "),
        "nothing was moved; finish or drop what is left with `devdocs update`, or add --force",
    ))
}

/// Hidden items count, since they too keep a task from being finished.
fn unfinished(task: &Task) -> usize {
    let states = task.checklist.items.iter().map(|item| item.state);
    states
        .chain(task.hidden_items().iter().map(|hidden| hidden.state))
        .filter(|state| !state.is_closed())
        .count()
}

impl Row {
    fn bare(project: &Project, task: &Location, to: &std::path::Path) -> Self {
        let (from, to) = (project.display_path(&task.identity()), project.display_path(to));
        Self {
            name: task.name.clone(),
            from,
            to,
            unfinished: 0,
            keep: Vec::new(),
        }
    }

    fn of_move(project: &Project, one: &Move) -> Self {
        let row = Self::bare(project, &one.task, &one.to);
        let Ok(task) = one.task.load(project) else { return row };
        let folder = if one.task.loose {
            one.to.parent().unwrap_or(&one.to)
        } else {
            &one.to
        };
        let keep = if task.archived {
            Vec::new()
        } else {
            notes_to_keep(project, &task, &project.display_path(folder))
        };
        Self {
            unfinished: unfinished(&task),
            keep,
            ..row
        }
    }
}

/// The pins and the dead ends, which no brief will show again.
fn notes_to_keep(project: &Project, task: &Task, folder: &str) -> Vec<NoteToKeep> {
    let (Some(file), vocabulary) = (task.file(Role::Context), &project.config.sections) else {
        return Vec::new();
    };
    let doc = &file.doc;
    let topics: Vec<_> = doc
        .sections()
        .iter()
        .map(|section| vocabulary.topic(&section.title))
        .collect();
    let keepsake = |(index, block): (usize, &Block)| {
        let is_entry = block.is_prose()
            && block.parent.is_none()
            && ![Kind::Heading, Kind::Row { header: index }].contains(&block.kind);
        let kind = match doc
            .ancestry(block.section)
            .find_map(|section| topics[section])
            .filter(|_| is_entry)?
        {
            Topic::Pinned => "pin",
            Topic::Avoid => "dead end",
            _ => return None,
        };
        let text = Some(text::shorten(&doc.plain(block), 400)).filter(|text| !text.is_empty())?;
        Some(NoteToKeep {
            kind,
            text,
            file: format!("{folder}/{}", file.name()),
            line: doc.line_number(block.start),
        })
    };
    doc.blocks().iter().enumerate().filter_map(keepsake).collect()
}

impl Report for Archived {
    fn text(&self) -> String {
        const MAX_NOTES: usize = 5;
        let mut out = String::new();
        for row in &self.tasks {
            let verb = match (row.from == row.to, self.restored) {
                (true, _) => "is already at",
                (false, true) => "restored to",
                (false, false) => "archived to",
            };
            let left = if row.unfinished > 0 {
                format!(", with {}", plural(row.unfinished, "unfinished item"))
            } else {
                String::new()
            };
            out.push_str(&format!("{}: {verb} {}{left}\n", paint(BOLD, &row.name), row.to));
            for note in row.keep.iter().take(MAX_NOTES) {
                let place = paint(
                    DIM,
                    format!("({}:{})", note.file.rsplit('/').next().unwrap_or_default(), note.line),
                );
                out.push_str(&format!(
                    "  {}: {} {place}\n",
                    note.kind,
                    text::shorten(&note.text, 120)
                ));
            }
            if let Some(next) = row.keep.get(MAX_NOTES) {
                out.push_str(&format!(
                    "  and {} more, from {}:{}\n",
                    row.keep.len() - MAX_NOTES,
                    next.file,
                    next.line
                ));
            }
        }
        if self.tasks.iter().any(|row| !row.keep.is_empty()) {
            out.push_str(
                "Those that still hold may deserve a lasting home: CLAUDE.md, TROUBLESHOOTING.md or `devdocs adr`.\n",
            );
        }
        out
    }
}
