//! Moves tasks out of `active/`, or back into it. If one of them cannot move, none does.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use crate::advice::{Argument, Call, Operation, Value, advice};
use crate::error::ErrorKind;
use crate::markdown::{Document, Kind, inline};
use crate::project::moves::{Planner, TaskMove};
use crate::project::state::journals::Journals;
use crate::project::{Location, Project, discover, knowledge, listing, unfinished_move, workflows};
use crate::sys::write::Lock;
use crate::task::notes::is_withdrawn;
use crate::task::{Role, Task};
use crate::text::{self, plural};
use crate::vocabulary::Topic;
use crate::vocabulary::note_words::is_empty_entry;

/// How much of a note the result quotes.
const MAX_NOTE_CHARS: usize = 400;

pub struct ArchiveRequest {
    /// Tasks' names, or the paths of their folders.
    pub tasks: Vec<String>,
    pub action: ArchiveAction,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArchiveAction {
    /// Archive the tasks, and refuse if one is unfinished.
    ArchiveFinished,
    /// Archive the tasks, finished or not.
    ArchiveAny,
    /// Move archived tasks back to `active/`.
    Restore,
}

#[derive(Serialize)]
pub struct Archived {
    pub restored: bool,
    pub tasks: Vec<MovedTask>,
}

#[derive(Serialize)]
pub struct MovedTask {
    pub name: String,
    pub from: String,
    /// The same as `from` for a task that was there already.
    pub to: String,
    pub unfinished: usize,
    /// What its handoffs still ask of a person. `status` does not list an archived task, so this is the last reminder.
    pub open_requests: Vec<String>,
    /// The notes that may deserve a lasting home.
    pub keep: Vec<NoteToKeep>,
}

#[derive(Serialize)]
pub struct NoteToKeep {
    pub kind: &'static str,
    pub text: String,
    /// Where the note is after the move.
    pub file: String,
    pub line: usize,
    /// What makes a pin or a constraint a standing rule.
    pub command: Option<String>,
}

pub fn run(context: &Context, request: ArchiveRequest) -> Result<Archived> {
    let project = &context.project;
    let is_restoring = request.action == ArchiveAction::Restore;
    let mut all_tasks = Vec::new();
    let _lock;
    if project.has_root {
        // Without the lock, two calls at once could both find one name free.
        _lock = Lock::on(&[&project.root])?;
        all_tasks = listing::list(project, true)?.tasks;
    }

    let mut to_move = Vec::new();
    let mut already_there = Vec::new();
    let mut seen = HashSet::new();
    for typed in &request.tasks {
        let task = if is_restoring {
            find_to_restore(context, &all_tasks, typed)?
        } else {
            find_to_archive(context, &all_tasks, typed)?
        };
        workflows::refuse_to_move(&task)?;
        if !seen.insert((task.identity(), task.loose)) {
            continue;
        }
        if task.archived == is_restoring {
            to_move.push(task);
        } else {
            already_there.push(task);
        }
    }

    let check_allowed = |tasks: &[Location]| match request.action {
        ArchiveAction::ArchiveFinished => refuse_unfinished(project, tasks),
        ArchiveAction::ArchiveAny | ArchiveAction::Restore => Ok(()),
    };
    let mut planner = Planner::new(project, &all_tasks, unfinished_move::steps_made);
    let planned: Vec<TaskMove> = to_move.iter().map(|task| planner.plan(task)).collect::<Result<_>>()?;
    // What is left of a half-moved task cannot show that it was finished.
    let whole = planned.iter().filter(|one| !one.is_resumed);
    check_allowed(&whole.map(|one| one.task.clone()).collect::<Vec<_>>())?;
    let mut tasks: Vec<MovedTask> = planned.iter().map(|one| describe_move(context, one)).collect();
    // Each task is checked again as it moves, since it may have gained an item meanwhile.
    let has_several_steps = |one: &TaskMove| one.sources().count() > 1;
    unfinished_move::perform(project, &planned, has_several_steps, |task| {
        check_allowed(std::slice::from_ref(task))
    })?;
    let journals = Journals::new(&context.env, project);
    for one in &planned {
        if let Ok(Some(moved)) = discover::at(project, &one.to) {
            journals.follow_move(&one.task, &moved);
        }
    }
    for one in &planned {
        unfinished_move::mark_finished(project, one);
    }
    for task in &already_there {
        tasks.push(MovedTask::new(project, task, &task.identity()));
    }
    Ok(Archived {
        restored: is_restoring,
        tasks,
    })
}

/// `all_tasks` has the live tasks first, in the order of their names.
fn find_to_archive(context: &Context, all_tasks: &[Location], typed: &str) -> Result<Location> {
    // Clearing a backlog names hundreds of tasks, and `discover::named` may list the folders again for each.
    let live = &all_tasks[..all_tasks.partition_point(|task| !task.archived)];
    let start = live.partition_point(|task| task.name.as_str() < typed);
    let end = live.partition_point(|task| task.name.as_str() <= typed);
    match &live[start..end] {
        [task] => Ok(task.clone()),
        _ => discover::named(&context.env, &context.project, typed),
    }
}

/// Of a live and an archived task with one name, the archived one is meant.
fn find_to_restore(context: &Context, all_tasks: &[Location], typed: &str) -> Result<Location> {
    let archived = &all_tasks[all_tasks.partition_point(|task| !task.archived)..];
    match &discover::matching(archived, typed)[..] {
        [] => discover::named(&context.env, &context.project, typed),
        [task] => Ok((*task).clone()),
        several => {
            let paths: Vec<String> = several.iter().map(|task| text::shell_word(task.argument())).collect();
            Err(ErrorKind::Ambiguous.error(
                format!("several archived tasks are named {typed}"),
                format!("give the path of one: {}", paths.join(", ")),
            ))
        }
    }
}

fn refuse_unfinished(project: &Project, tasks: &[Location]) -> Result<()> {
    let mut objections = Vec::new();
    for task in tasks {
        if let Some(reason) = why_unfinished(project, task) {
            objections.push(format!("{} {reason}", task.name));
        }
    }
    if objections.is_empty() {
        return Ok(());
    }
    Err(ErrorKind::Conflict.error(
        objections.join("; "),
        advice![
            "nothing was moved; finish or drop what is left with `",
            Call::new(Operation::Update),
            "`, or add ",
            Argument::Flag("force"),
        ],
    ))
}

/// The words that follow a task's name in a refusal. `None` for a finished task.
fn why_unfinished(project: &Project, location: &Location) -> Option<String> {
    let task = match location.load(project) {
        Ok(task) => task,
        Err(error) => return Some(format!("may be unfinished: {error:#}")),
    };
    if task.files().any(|(_, file)| file.doc.conflict().is_some()) {
        return Some("holds a merge conflict".to_owned());
    }
    if task.is_finished() {
        return None;
    }
    let count = count_unfinished(&task);
    if count == 0 {
        if let Some(phase) = task.empty_phases().first() {
            return Some(format!("has a phase with no items yet, \"{phase}\""));
        }
        return Some("has no items, so it is not finished".to_owned());
    }
    let mut reason = format!("has {}", plural(count, "unfinished item"));
    if let Some(warning) = task.hidden_warning() {
        reason.push_str(&format!(" ({warning})"));
    }
    Some(reason)
}

/// Hidden items count, since they too keep a task from being finished.
fn count_unfinished(task: &Task) -> usize {
    let listed = task.checklist.items.iter().filter(|item| item.is_unfinished());
    let hidden = task.hidden_items();
    listed.count() + hidden.iter().filter(|item| !item.state.is_closed()).count()
}

impl MovedTask {
    fn new(project: &Project, task: &Location, to: &Path) -> Self {
        Self {
            name: task.name.clone(),
            from: project.display_path(&task.identity()),
            to: project.display_path(to),
            unfinished: 0,
            open_requests: Vec::new(),
            keep: Vec::new(),
        }
    }
}

/// Reads the task where it is before the move. One that cannot be read has only its paths told.
fn describe_move(context: &Context, planned: &TaskMove) -> MovedTask {
    let project = &context.project;
    let mut moved = MovedTask::new(project, &planned.task, &planned.to);
    let Ok(task) = planned.task.load(project) else {
        return moved;
    };
    moved.unfinished = count_unfinished(&task);
    if !task.archived {
        let new_folder = match planned.to.parent() {
            Some(parent) if planned.task.loose => parent,
            _ => &planned.to,
        };
        moved.keep = notes_to_keep(context, &task, &project.display_path(new_folder));
        if let Some((_, handoff)) = knowledge::handoff(project, &planned.task) {
            let requests = handoff.open_requests.into_iter();
            moved.open_requests = requests.map(|request| request.mention.text).collect();
        }
    }
    moved
}

/// The pins, the constraints and the dead ends.
fn notes_to_keep(context: &Context, task: &Task, new_folder: &str) -> Vec<NoteToKeep> {
    let Some(file) = task.file(Role::Context) else {
        return Vec::new();
    };
    let doc = &file.doc;
    let topics: Vec<Option<Topic>> = doc
        .sections()
        .iter()
        .map(|section| context.project.config.sections.topic(&section.title))
        .collect();
    let mut notes = Vec::new();
    for (index, block) in doc.blocks().iter().enumerate() {
        let is_heading = block.kind == Kind::Heading || block.kind == Kind::Row { header: index };
        if is_heading || !block.is_prose() || block.parent.is_some() {
            continue;
        }
        let topic = doc.ancestry(block.section).find_map(|section| topics[section]);
        let kind = match topic {
            Some(Topic::Pinned) => "pin",
            Some(Topic::Constraints) => "constraint",
            Some(Topic::Avoid) => "dead end",
            _ => continue,
        };
        let text = with_nested(doc, index);
        let only_introduces = text.ends_with(':');
        if !text.is_empty() && !only_introduces && !is_empty_entry(&text) && !is_withdrawn(doc.slice(&block.text)) {
            let could_be_rule = topic != Some(Topic::Avoid);
            notes.push(NoteToKeep {
                kind,
                command: could_be_rule.then(|| context.spelling.call(&rule_call(&text))),
                text: text::shorten(&doc.plain(block), MAX_NOTE_CHARS),
                file: format!("{new_folder}/{}", file.name()),
                line: doc.line_number(block.start),
            });
        }
    }
    notes
}

/// A note and those nested in it, on one line. Words that are struck out stay marked so.
fn with_nested(doc: &Document, index: usize) -> String {
    let end = doc.blocks()[index].end;
    let blocks = doc.blocks()[index..].iter().take_while(|block| block.start < end);
    let mut text = String::new();
    for block in blocks.filter(|block| block.is_prose()) {
        if !text.is_empty() {
            text.push_str(if text.ends_with([':', '.']) { " " } else { "; " });
        }
        text.push_str(&inline::plain_with_strikes(doc.slice(&block.text)));
    }
    text
}

fn rule_call(text: &str) -> Call {
    let mut call = Call::new(Operation::Rule);
    if text.starts_with('-') {
        call = call.positional(Value::Text("--".to_owned()));
    }
    call.positional(Value::Text(text.to_owned()))
}
