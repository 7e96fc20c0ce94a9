//! Puts a dated block on top of `SESSION_STATE.md`, for whoever takes the task up next.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::Context;
use super::view::ItemView;
use crate::advice::{Advice, Call, Operation, advice};
use crate::brief::{Head, Repository};
use crate::error::ErrorKind;
use crate::git;
use crate::handoff::{self, HandoffFact, HandoffSections, NEEDS, NEXT, NewHandoff, SHIPPED, VERIFIED};
use crate::markdown::{Document, literal};
use crate::project::boundary::Access;
use crate::project::history::for_brief::{RecentWorkQuery, Saved};
use crate::project::knowledge;
use crate::project::revise::Revision;
use crate::project::state::taking_up;
use crate::project::{Location, Project, adrs};
use crate::sys::{Changeset, read};
use crate::task::{Counts, Effect, Receipt, Role, Task, handoffs, requests};
use crate::text;

/// How many paths one line of the block lists.
const MAX_PATHS: usize = 12;

pub struct HandoffRequest {
    /// From `choose::certain`. The caller chooses first, so that nobody types a note for a task that is not found.
    pub task: Location,
    /// Markdown with the headings Shipped, Verified, Needs a person and Next. The texts below are added to it.
    pub note: Option<Document>,
    pub shipped: Vec<String>,
    pub verified: Vec<String>,
    pub needs: Vec<String>,
    pub next: Vec<String>,
}

pub struct HandedOff {
    pub task: String,
    pub file: String,
    /// False when the newest block already said the same.
    pub added: bool,
    pub counts: Counts,
    pub next: Option<ItemView>,
    pub sections: HandoffSections,
    /// What this handoff and the earlier ones still ask of a person.
    pub open_requests: Vec<String>,
    /// How to close a request, if one is open.
    pub hint: Option<Advice>,
    pub receipt: Receipt,
}

pub fn run(context: &Context, request: HandoffRequest) -> Result<HandedOff> {
    let Context { env, project, .. } = context;
    let location = &request.task;
    let sections = sections(project, &request)?;
    // Git is asked before the lock is taken, since it may be slow.
    let mut facts_of_caller = vec![HandoffFact::new("By", git::author(env))];
    facts_of_caller.extend(git_facts(&repositories(context)));
    let path = handoff_file(project, location)?;
    let file = project.display_path(&path);

    let revision = Revision {
        env,
        project,
        location,
        wording: context.spelling,
        dry_run: false,
    };
    let folder = path.parent().unwrap_or(&project.dir);
    let revised = revision.run_locking(&[folder], |editor, _, changeset| {
        let vocabulary = &project.config.sections;
        let open = open_requests(project, location);
        let block = NewHandoff {
            task: &location.name,
            date: env.today(),
            time: env.now().strftime("%H:%M").to_string(),
            facts: [facts_of_caller.clone(), task_facts(project, &editor.task)].concat(),
            sections: &sections,
            open_requests: &open,
            vocabulary,
            notes_stamp: handoffs::stamp_of_notes(&editor.task, vocabulary),
        };
        let added = add_block(&block, &path, &file, changeset)?;
        if added {
            let written = Effect::HandoffWritten { file: file.clone() };
            editor.receipt.effects.push(written);
        }
        Ok(added)
    })?;
    taking_up::after_write(env, project, location, !sections.is_empty());

    let task = revised.task;
    let open = open_requests(project, location);
    let closing = requests::closing_call(&task.argument);
    Ok(HandedOff {
        hint: (!open.is_empty()).then(|| advice!["A request stands until it is ticked, or closed: `", closing, "`"]),
        open_requests: open.into_iter().map(|request| request.mention.text).collect(),
        task: task.name.clone(),
        file,
        added: revised.value,
        counts: task.checklist.counts(),
        next: task.next_item().and_then(|item| ItemView::new(&task, item)),
        sections,
        receipt: revised.receipt,
    })
}

fn open_requests(project: &Project, task: &Location) -> Vec<requests::Request> {
    knowledge::handoff(project, task).map_or_else(Vec::new, |(_, latest)| latest.open_requests)
}

fn sections(project: &Project, request: &HandoffRequest) -> Result<HandoffSections> {
    let mut sections = HandoffSections::default();
    if let Some(note) = &request.note {
        sections.add_note(note, &project.config.sections);
        if sections.is_empty() {
            return Err(ErrorKind::BadInput.error(
                "the note holds nothing to hand off",
                advice!["`", Call::new(Operation::Handoff).flag("help"), "` shows an example"],
            ));
        }
    }
    for (heading, texts) in [
        (SHIPPED, &request.shipped),
        (VERIFIED, &request.verified),
        (NEEDS, &request.needs),
        (NEXT, &request.next),
    ] {
        if texts.iter().any(|text| literal::line(text).is_empty()) {
            return Err(ErrorKind::BadInput.error(
                format!("the text for {heading} is empty"),
                "nothing was written; give it some words, or leave it out",
            ));
        }
        sections.add(heading, texts);
    }
    sections.sort();
    Ok(sections)
}

/// The project's file where there is one, else the task's.
fn handoff_file(project: &Project, task: &Location) -> Result<PathBuf> {
    let shared = project.notes_home.join(handoffs::FILE_NAME);
    let path = if shared.exists() {
        shared
    } else {
        task.dir.join(handoffs::FILE_NAME)
    };
    task.admit(project, &path, Access::Quote)?;
    Ok(path)
}

/// Adds the file with the block in it to the changeset. Returns false if the file already says the same.
fn add_block(block: &NewHandoff, path: &Path, shown: &str, changeset: &mut Changeset) -> Result<bool> {
    let before = read::optional_document(path, shown)?;
    let empty = Document::new("");
    let doc = before.as_ref().unwrap_or(&empty);
    if let Some(at) = doc.conflict() {
        return Err(ErrorKind::Conflict.error(
            format!("{shown}:{} holds a merge conflict", doc.line_number(at)),
            "resolve it, and run the command again",
        ));
    }
    let Some(edit) = block.insertion(doc) else {
        return Ok(false);
    };
    let after = doc
        .apply(vec![edit])
        .with_context(|| format!("cannot change {shown}"))?;
    changeset.write(path.to_owned(), shown, before.as_ref(), &after)?;
    Ok(true)
}

fn repositories(context: &Context) -> Vec<Repository> {
    let mut query = RecentWorkQuery::start(&context.env, &context.project, None);
    query.add_repos_for(&context.project, &[]);
    query.finish(&context.project, Saved::default())
}

fn git_facts(repositories: &[Repository]) -> Vec<HandoffFact> {
    if repositories.is_empty() {
        return Vec::new();
    }
    let positions: Vec<String> = repositories.iter().map(position).collect();
    vec![
        HandoffFact::new("Git", positions.join("; ")),
        HandoffFact::new("Uncommitted", uncommitted(repositories)),
    ]
}

/// The branch and the commit that a repository is on.
fn position(repository: &Repository) -> String {
    let branch = repository.branch.as_deref();
    let mut position = folder_label(repository);
    position.push_str(&match &repository.head {
        Head::At(id) => format!("{} at {id}", branch.unwrap_or("detached")),
        Head::Unborn => format!("{}, no commit yet", branch.unwrap_or("branch unknown")),
        Head::Unknown => format!("{}, commit unknown", branch.unwrap_or("branch unknown")),
    });
    if let Some(operation) = repository.operation {
        position.push_str(&format!(", {operation} under way"));
    }
    position
}

/// The uncommitted files, and each repository for which git could not tell.
fn uncommitted(repositories: &[Repository]) -> String {
    let files: Vec<String> = repositories
        .iter()
        .flat_map(|repository| repository.uncommitted.clone())
        .collect();
    let mut parts = Vec::new();
    if !files.is_empty() {
        parts.push(path_list(&files));
    }
    for repository in repositories {
        if let Some(reason) = &repository.failure {
            parts.push(format!("{}unknown, {reason}", folder_label(repository)));
        }
    }
    if parts.is_empty() {
        return "none".to_owned();
    }
    parts.join("; ")
}

/// What tells one of a workspace's repositories from the others.
fn folder_label(repository: &Repository) -> String {
    match &repository.folder {
        Some(folder) => format!("{folder}: "),
        None => String::new(),
    }
}

fn task_facts(project: &Project, task: &Task) -> Vec<HandoffFact> {
    let mut progress = handoff::progress(task.checklist.counts());
    if let Some(item) = task.next_item() {
        progress.push_str(&format!("; next item {}", item.label()));
    }
    vec![
        HandoffFact::new("Progress", progress),
        HandoffFact::new("Notes", path_list(&files_to_read(project, task))),
    ]
}

/// The plan, or else the task's first file, and the decision records that the task mentions.
fn files_to_read(project: &Project, task: &Task) -> Vec<String> {
    let mut paths = Vec::new();
    if let Some(file) = Role::ALL.into_iter().find_map(|role| task.file(role)) {
        paths.push(file.path.clone());
    }
    if let Some(records) = adrs::find(project) {
        for adrs::AdrFile { name, .. } in &records.files {
            if task.files().any(|(_, file)| file.doc.text().contains(name)) {
                paths.push(project.display_path(&records.dir.join(name)));
            }
        }
    }
    paths
}

fn path_list(paths: &[String]) -> String {
    let shown: Vec<String> = paths.iter().take(MAX_PATHS).map(|path| format!("`{path}`")).collect();
    let list = shown.join(", ");
    if paths.len() > MAX_PATHS {
        return format!("{list} {}", text::and_more(paths.len() - MAX_PATHS));
    }
    list
}
