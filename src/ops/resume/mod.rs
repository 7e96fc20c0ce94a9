//! The brief to resume a task from. This gathers what the disk and git know; `brief/` decides what is said.

mod journal;
mod newest;

use std::cell::RefCell;

use anyhow::Result;
use serde::Serialize;

pub use self::journal::BriefJournals;
use self::newest::Accounts;
use super::Context;
use super::recap::Recap;
use super::view::ItemView;
use crate::advice::{Argument, Value};
use crate::agent;
use crate::brief::{self, Brief, Facts, Notes, QuotedHandoff, QuotedLesson};
use crate::error::{self, ErrorKind};
use crate::lesson::Lesson;
use crate::project::boundary::Access;
use crate::project::choose::{self, Choice};
use crate::project::config::MIN_BUDGET;
use crate::project::history::for_brief::{RecentWorkQuery, Saved, already_made};
use crate::project::state::{sessions, taking_up};
use crate::project::{Location, knowledge, lessons, worktrees};
use crate::task::elsewhere::Elsewhere;
use crate::task::handoffs;
use crate::task::{Counts, Status, Task};

/// How many of a repository's edited files help to find the rules and the knowledge that apply.
const MAX_EDITED_FILES: usize = 100;

pub struct ResumeRequest {
    /// A task's name, or the path of its folder. Naming a task makes it the session's.
    pub task: Option<String>,
    /// In UTF-16 units. None for the project's own budget.
    pub budget: Option<usize>,
}

#[derive(Serialize)]
pub struct Resumption {
    pub task: String,
    #[serde(skip)]
    pub location: Location,
    pub dir: String,
    pub status: Status,
    pub updated: Option<String>,
    pub counts: Counts,
    pub next: Option<ItemView>,
    /// The other live tasks, where this one was a guess among them.
    pub others: Vec<String>,
    /// The other worktrees that are ahead in the task.
    pub worktrees: Vec<Elsewhere>,
    pub budget: usize,
    #[serde(flatten)]
    pub brief: Brief,
}

struct ChosenTask {
    location: Location,
    /// Empty unless the task is a guess.
    other_live_tasks: Vec<String>,
}

/// Who asks for a brief.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Asker {
    Command,
    /// A hook quotes no message that the context still holds. Its brief then stays the same while the conversation
    /// goes on, and the agent can drop it as a repeat on resuming.
    Hook,
}

struct BriefedTask {
    task: Task,
    brief: Brief,
    worktrees: Vec<Elsewhere>,
}

pub fn run(context: &Context, request: &ResumeRequest) -> Result<Resumption> {
    let Context { env, project, .. } = context;
    let budget = request.budget.unwrap_or(project.config.budget);
    if budget < MIN_BUDGET {
        let given = Argument::Named("budget", Value::Text(budget.to_string()));
        return Err(ErrorKind::BadInput.error(
            format!("{} is too small for a brief", context.spelling.argument(&given)),
            format!("give a budget of at least {MIN_BUDGET}"),
        ));
    }
    let chosen = choose_or_guess(context, request.task.as_deref())?;
    let BriefedTask { task, brief, worktrees } = compose(
        context,
        &chosen.location,
        budget,
        &chosen.other_live_tasks,
        Asker::Command,
        None,
    )?;
    if request.task.is_some() {
        taking_up::after_brief(env, project, &chosen.location);
    }
    Ok(Resumption {
        dir: project.display_path(&chosen.location.dir),
        status: task.status(),
        updated: task.updated().map(|date| date.to_string()),
        counts: task.checklist.counts(),
        next: task.next_item().and_then(|item| ItemView::new(&task, item)),
        task: task.name,
        location: chosen.location,
        others: chosen.other_live_tasks,
        worktrees,
        budget,
        brief,
    })
}

/// A task's brief as plain text. `others` are the other live tasks, where this one is a guess among them. A budget
/// below the minimum counts as the minimum. What a `recap` before the brief quotes is not said again.
pub fn brief(
    context: &Context,
    location: &Location,
    others: &[Location],
    budget: usize,
    recap: Option<&Recap>,
) -> Result<String> {
    let others: Vec<String> = others.iter().map(|other| task_argument(context, other)).collect();
    let briefed = compose(context, location, budget.max(MIN_BUDGET), &others, Asker::Hook, recap)?;
    Ok(briefed.brief.text)
}

/// The project's pins, its recent commits and what the user said in this session, within `budget`, for when no task is
/// clear. Empty if there are none.
pub fn pins_and_recent_work(context: &Context, budget: usize) -> String {
    let Context { env, project, .. } = context;
    let mut recent_work = RecentWorkQuery::start(env, project, None);
    recent_work.add_repos_for(project, &[]);
    let facts = Facts {
        pins: knowledge::pins(project).files,
        repositories: recent_work.finish(project, Saved::default()),
        session_note: super::session_note::for_brief(context),
        said: BriefJournals::read(context, None).said(Asker::Hook, &Accounts::default()),
        ..Facts::default()
    };
    brief::without_task(&facts, &project.config.sections, budget)
}

/// What a subagent is told of the task, if the task has any rules.
pub fn for_subagent(context: &Context, location: &Location) -> Option<String> {
    let project = &context.project;
    let task = location.load_where(project, |_, path| location.admit(project, path, Access::Quote).is_ok());
    brief::for_subagent(&task.ok()?, &project.config.sections)
}

/// The task that is meant, or else the latest live one.
fn choose_or_guess(context: &Context, typed: Option<&str>) -> Result<ChosenTask> {
    let candidates = match choose::choose(&context.env, &context.project, typed)? {
        Choice::Clear(location) => {
            return Ok(ChosenTask {
                location: *location,
                other_live_tasks: Vec::new(),
            });
        }
        Choice::Unclear(candidates) => candidates,
    };
    let mut live = candidates.iter().filter(|candidate| candidate.live);
    let latest = live.next().ok_or_else(|| choose::unclear(&candidates))?;
    Ok(ChosenTask {
        location: latest.location.clone(),
        other_live_tasks: live
            .map(|candidate| task_argument(context, &candidate.location))
            .collect(),
    })
}

/// A task as the reader would name it in a call.
fn task_argument(context: &Context, location: &Location) -> String {
    let name = Value::Text(location.argument().to_owned());
    context.spelling.argument(&Argument::Positional(name))
}

fn quoted_lesson(lesson: &Lesson) -> QuotedLesson {
    QuotedLesson {
        line: lesson.quoted(),
        names_file: !lesson.names.is_empty(),
    }
}

fn compose(
    context: &Context,
    location: &Location,
    budget: usize,
    other_live_tasks: &[String],
    asker: Asker,
    recap: Option<&Recap>,
) -> Result<BriefedTask> {
    let Context { env, project, .. } = context;
    // Git is the slow part, so it starts first and runs while the files are read.
    let mut recent_work = RecentWorkQuery::start(env, project, Some(location));
    let refusals = RefCell::new(Vec::new());
    let task = location.load_where(project, |_, path| match location.admit(project, path, Access::Quote) {
        Ok(_) => true,
        Err(refusal) => {
            refusals
                .borrow_mut()
                .push(error::as_warning(&refusal).spell(context.spelling));
            false
        }
    })?;
    let notes = Notes::read(&task, &project.config.sections, budget);

    // The files that the task touches decide which repositories, rules and knowledge matter.
    let edited = sessions::unsaved_edits(env, project, location);
    let mut touched_files = notes.files();
    touched_files.extend(edited.iter().cloned());
    recent_work.add_repos_for(project, &knowledge::folders(project, &touched_files));

    let saved = Saved {
        task: Some(&task),
        files: &touched_files,
        modified: location.modified(),
        written: task.updated(),
    };
    let mut handoff = knowledge::handoff(project, location).map(|(file, block)| QuotedHandoff {
        file,
        block,
        is_superseded: false,
    });
    let pins = knowledge::pins(project);
    let journals = BriefJournals::read(context, Some((location, &task))).after(recap);
    let worktrees = worktrees::ahead_in(project, location, &task);
    let mut lessons = lessons::for_task(env, project, location, &task);
    let repositories = recent_work.finish(project, saved);
    let accounts = newest::choose(project, location, &task, handoff.as_mut(), saved, &repositories);
    let made = already_made(project, &task, &touched_files, &repositories);

    for repository in &repositories {
        touched_files.extend(repository.edited.iter().take(MAX_EDITED_FILES).cloned());
    }
    let folders = knowledge::folders(project, &touched_files);
    let is_read =
        |name: &str| name == handoffs::FILE_NAME || task.references.iter().any(|(_, file)| file.name() == name);
    let extras = location.extras.iter().filter(|name| !is_read(name));
    let mut warnings = refusals.into_inner();
    warnings.extend(pins.refusals.iter().map(|refusal| refusal.spell(context.spelling)));
    let facts = Facts {
        dir: project.display_path(&location.dir),
        extras: extras.cloned().collect(),
        other_live_tasks: other_live_tasks.to_vec(),
        worktrees: worktrees.clone(),
        warnings,
        pins: pins.files,
        handoff,
        session_note: super::session_note::for_brief(context),
        repositories,
        made,
        edited,
        pointers: knowledge::pointers(project, &folders),
        rules: agent::scoped_rules(project, &touched_files),
        lessons: lessons.iter().map(quoted_lesson).collect(),
        said: journals.said(asker, &accounts),
    };
    let brief = notes.brief(&facts, context.spelling);
    lessons.retain(|lesson| brief.text.contains(&lesson.text));
    lessons::mark_quoted(env, project, &lessons);
    Ok(BriefedTask { task, brief, worktrees })
}
