//! `devdocs continue`: the brief to resume a task from.

use std::cell::RefCell;

use anyhow::Result;
use serde::Serialize;

use super::output::Report;
use super::style::{self, BOLD, DIM, ID, WARNING, paint};
use crate::agent::claude::rules;
use crate::brief::{self, Brief, Facts, Notes, Quoted};
use crate::error::{self, fail};
use crate::markdown::inline;
use crate::ops::view::ItemView;
use crate::project::boundary::Purpose;
use crate::project::choose::{self, Choice};
use crate::project::config::MIN_BUDGET;
use crate::project::recent_work::{RecentWorkQuery, Saved};
use crate::project::state::sessions;
use crate::project::{Location, Project, knowledge};
use crate::sys::Env;
use crate::task::handoffs::{self, Handoff};
use crate::task::{Counts, State, Status, Task};

const EXAMPLES: &str = "\
Examples:
  devdocs continue                     The brief of the task in hand
  devdocs continue auth                Of another task, which becomes this session's
  devdocs continue auth --budget 2000  Only what matters most
  devdocs continue --json              The same in sections, for a script";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name, or the path of its folder
    task: Option<String>,
    /// The most characters (UTF-16 units) to print, at least 500 [default: 8000, or `budget` in the configuration]
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
}

#[derive(Serialize)]
pub struct Resumption {
    task: String,
    dir: String,
    status: Status,
    updated: Option<String>,
    counts: Counts,
    next: Option<ItemView>,
    /// The other live tasks, where this one was a guess among them.
    others: Vec<String>,
    budget: usize,
    #[serde(flatten)]
    brief: Brief,
}

pub fn run(env: &Env, args: &Args) -> Result<Resumption> {
    let project = Project::find(env)?;
    let budget = args.budget.unwrap_or(project.config.budget);
    if budget < MIN_BUDGET {
        return Err(fail(
            format!("--budget {budget} is too small for a brief"),
            format!("give a budget of at least {MIN_BUDGET}"),
        ));
    }
    let (location, others) = choose_or_guess(env, &project, args.task.as_deref())?;
    let (task, brief) = compose(env, &project, &location, budget, &others)?;
    if args.task.is_some() {
        sessions::tie(env, &project, &location);
    }
    Ok(Resumption {
        dir: project.display_path(&location.dir),
        status: task.status(),
        updated: task.updated().map(|date| date.to_string()),
        counts: task.checklist.counts(),
        next: task.next_item().and_then(|item| ItemView::new(&task, item)),
        task: task.name,
        others,
        budget,
        brief,
    })
}

/// The task that is meant or else the latest live one, with the others that it was chosen over.
fn choose_or_guess(env: &Env, project: &Project, typed: Option<&str>) -> Result<(Location, Vec<String>)> {
    match choose::choose(env, project, typed)? {
        Choice::Clear(location) => Ok((location, Vec::new())),
        Choice::Unclear(candidates) => {
            let mut live = candidates
                .iter()
                .filter(|candidate| candidate.live)
                .map(|candidate| &candidate.location);
            let latest = live.next().ok_or_else(|| choose::unclear(&candidates))?;
            Ok((latest.clone(), live.map(Location::argument).collect()))
        }
    }
}

/// The brief of the latest of several live tasks, which says that it is a guess.
pub fn guessed_brief(env: &Env, project: &Project, budget: usize) -> Option<String> {
    let (location, others) = choose_or_guess(env, project, None)
        .ok()
        .filter(|(_, others)| !others.is_empty())?;
    Some(
        compose(env, project, &location, budget.max(MIN_BUDGET), &others)
            .ok()?
            .1
            .text,
    )
}

/// A task's brief as plain text. A budget below the least counts as the least.
pub fn brief(env: &Env, project: &Project, location: &Location, budget: usize) -> Result<String> {
    Ok(compose(env, project, location, budget.max(MIN_BUDGET), &[])?.1.text)
}

/// The project's pins and its recent commits within `budget`, for when no task is clear. Empty if there are none.
pub fn pins_and_recent_work(env: &Env, project: &Project, budget: usize) -> String {
    let mut survey = RecentWorkQuery::start(env, project, None);
    survey.add_repos_for(project, &[]);
    let pins = knowledge::pins(project).files;
    let facts = Facts {
        pins,
        repositories: survey.finish(project, Saved::default()),
        ..Facts::default()
    };
    brief::without_task(&facts, &project.config.sections, budget)
}

fn compose(
    env: &Env,
    project: &Project,
    location: &Location,
    budget: usize,
    other_live_tasks: &[String],
) -> Result<(Task, Brief)> {
    let mut survey = RecentWorkQuery::start(env, project, Some(location));
    let warnings = RefCell::new(Vec::new());
    let task = location.load_where(project, |_, path| {
        let refusal = location.admit(project, path, Purpose::Quote).err();
        warnings.borrow_mut().extend(refusal.as_ref().map(error::with_help));
        refusal.is_none()
    })?;
    let notes = Notes::read(&task, &project.config.sections, budget);
    let (edited, mut files) = (sessions::unsaved_edits(project, location), notes.files());
    files.extend(edited.iter().cloned());
    survey.add_repos_for(project, &knowledge::folders(project, &files));

    let saved = Saved {
        modified: location.modified(),
        written: task.updated(),
    };
    let handoff = knowledge::handoff(project, location);
    let (pins, all_rules) = (knowledge::pins(project), rules::all(project));
    let repositories = survey.finish(project, saved);
    files.extend(
        repositories
            .iter()
            .flat_map(|repository| repository.edited.iter().take(100).cloned()),
    );
    let handoff = handoff.map(|(file, block)| {
        let is_checkout = repositories.iter().any(|repository| repository.has_committed_notes);
        let left = project
            .dir
            .join(&file.path)
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok();
        let was_saved_since = !is_checkout && left.is_some() && saved.modified > left;
        let seal = handoffs::stamp_of_notes(&task, &project.config.sections);
        let has_news = seal.is_some_and(|seal| !file.doc.slice(&block.range).contains(&seal));
        Quoted {
            overtaken: has_news && is_overtaken(&block, saved, was_saved_since),
            file,
            block,
        }
    });
    let folders = knowledge::folders(project, &files);
    let scoped = all_rules
        .into_iter()
        .filter(|rule| rule.covers(&files))
        .map(|rule| rule.file);
    let facts = Facts {
        dir: project.display_path(&location.dir),
        extras: location
            .extras
            .iter()
            .filter(|name| *name != handoffs::FILE_NAME)
            .cloned()
            .collect(),
        other_live_tasks: other_live_tasks.to_vec(),
        warnings: [warnings.into_inner(), pins.refusals].concat(),
        pins: pins.files,
        handoff,
        repositories,
        edited,
        pointers: knowledge::pointers(project, &folders),
        rules: scoped.chain(rules::nested(project, folders.iter().flatten())).collect(),
    };
    let brief = notes.brief(&facts);
    Ok((task, brief))
}

/// Whether the notes were saved after a handoff was written. The files' times only settle a tie of the written dates,
/// since a copy or a checkout changes them. In doubt the handoff stands, with its date in view.
fn is_overtaken(handoff: &Handoff, saved: Saved, was_saved_since: bool) -> bool {
    saved
        .written
        .is_some_and(|written| written > handoff.date || written == handoff.date && was_saved_since)
}

impl Report for Resumption {
    fn plain(&self) -> Option<&str> {
        Some(&self.brief.text)
    }

    fn text(&self) -> String {
        let mut out = String::with_capacity(2 * self.brief.text.len());
        let mut heading = "";
        for line in self.brief.text.lines() {
            if line.starts_with("# ") || line.starts_with("## ") || line.is_empty() && heading == "## Left out" {
                heading = line;
            }
            out += &match line {
                "" => String::new(),
                _ if line == heading => paint(BOLD, line),
                _ if heading == "## Left out" => paint(DIM, line),
                _ if heading.starts_with("# ") && line.starts_with("Warning: ") => paint(WARNING, line),
                _ => styled_item(line)
                    .filter(|_| heading == "## Checklist")
                    .unwrap_or_else(|| line.to_owned()),
            };
            out.push('\n');
        }
        out
    }
}

fn styled_item(line: &str) -> Option<String> {
    let (indent, item) = line.split_once("- ").filter(|(indent, _)| indent.trim().is_empty())?;
    let mark = inline::box_mark(item)?;
    let (id, text) = item[mark.end + 1..].strip_prefix(' ')?.split_once(' ')?;
    let state = style::of_state(State::of_mark(&item[mark.clone()]));
    Some(format!(
        "{indent}- {} {} {text}",
        paint(state, &item[..=mark.end]),
        paint(ID, id)
    ))
}
