//! `devdocs handoff`: a dated block on top of `SESSION_STATE.md`, for whoever takes the task up next.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;

use super::output::Report;
use super::style::{self, BOLD, paint};
use crate::brief::{Head, Repository};
use crate::error::fail;
use crate::git;
use crate::handoff::{HandoffSections, NEEDS, NEXT, NewBlock, SHIPPED, VERIFIED};
use crate::markdown::{Document, literal};
use crate::ops::view::ItemView;
use crate::project::boundary::Purpose;
use crate::project::recent_work::{RecentWorkQuery, Saved};
use crate::project::revise::{Revised, Revision};
use crate::project::state::sessions;
use crate::project::{Location, Project, adrs, choose};
use crate::sys::{Env, read};
use crate::task::{Counts, Role, Task, handoffs};

const EXAMPLES: &str = "\
It adds the author, branch, commit, uncommitted files and progress by itself. The file is the project's
SESSION_STATE.md where there is one, else the task's own. Each flag may repeat.

Examples:
  devdocs handoff --shipped \"Token rotation\" --verified \"cargo test auth\" --next \"Revoke on sign-out\"
  devdocs handoff auth --from - <<'EOF'
  ## Shipped
  - Token rotation
  ## Needs a person
  - Put the signing key in the staging vault
  EOF";

/// How many paths one line of the block lists.
const MAX_PATHS: usize = 12;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name, or the path of its folder
    task: Option<String>,
    /// What was finished
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    shipped: Vec<String>,
    /// What was checked, and how
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    verified: Vec<String>,
    /// What a person must do or decide
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    needs: Vec<String>,
    /// What to do first
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    next: Vec<String>,
    /// A Markdown note with the headings Shipped, Verified, Needs a person and Next
    #[arg(long, value_name = "FILE|-")]
    from: Option<String>,
}

#[derive(Serialize)]
pub struct HandedOff {
    task: String,
    file: String,
    /// False when the newest block already said the same.
    added: bool,
    counts: Counts,
    next: Option<ItemView>,
    sections: HandoffSections,
    /// What else changed, as when a tick was merged across the task's files.
    changes: Vec<String>,
    warnings: Vec<String>,
}

pub fn run(env: &Env, args: &Args) -> Result<HandedOff> {
    let project = Project::find(env)?;
    let location = choose::certain(env, &project, args.task.as_deref())?;
    let account = account(env, &project, args)?;
    let mut survey = RecentWorkQuery::start(env, &project, None);
    survey.add_repos_for(&project, &[]);
    let circumstances = [
        vec![("By", git::author(env))],
        git_facts(&survey.finish(&project, Saved::default())),
    ]
    .concat();
    let path = place(&project, &location)?;
    let file = project.display_path(&path);
    let written = crate::task::Effect::HandoffWritten { file: file.clone() };

    let revision = Revision {
        env,
        project: &project,
        location: &location,
        wording: &crate::cli::advice::Shell,
        dry_run: false,
    };
    let folder = path.parent().unwrap_or(&project.dir);
    let Revised { task, mut receipt, .. } = revision.run_locking(&[folder], |editor, _, changeset| {
        let before = read::optional_document(&path, &file)?;
        let doc = before.clone().unwrap_or_else(|| Document::new(""));
        if let Some(at) = doc.conflict() {
            let message = format!("{file}:{} holds a merge conflict", doc.line_number(at));
            return Err(fail(message, "resolve it, and run the command again"));
        }
        let facts = [circumstances.clone(), task_facts(&project, &editor.task)].concat();
        let time = env.now().strftime("%H:%M").to_string();
        let seal = handoffs::stamp_of_notes(&editor.task, &project.config.sections);
        let block = NewBlock {
            task: &location.name,
            date: env.today(),
            time,
            facts,
            account: &account,
            seal,
        };
        let Some(edit) = block.insertion(&doc) else {
            return Ok(());
        };
        let after = doc.apply(vec![edit]).with_context(|| format!("cannot change {file}"))?;
        editor.receipt.effects.push(written.clone());
        changeset.write(path.clone(), &file, before.as_ref(), &after)
    })?;
    sessions::record_write(env, &project, &location, !account.0.is_empty());
    let added = receipt.effects.contains(&written);
    receipt.effects.retain(|effect| *effect != written);
    let receipt = crate::cli::receipt::SpelledReceipt::new(&receipt);
    Ok(HandedOff {
        task: task.name.clone(),
        file,
        added,
        counts: task.checklist.counts(),
        next: task.next_item().and_then(|item| ItemView::new(&task, item)),
        sections: account,
        changes: receipt.changes,
        warnings: receipt.warnings,
    })
}

fn account(env: &Env, project: &Project, args: &Args) -> Result<HandoffSections> {
    let mut account = HandoffSections::default();
    if let Some(source) = &args.from {
        account.add_note(&crate::cli::input::read(env, source)?, &project.config.sections);
        if account.0.is_empty() {
            return Err(fail(
                "the note holds nothing to hand off",
                "`devdocs handoff --help` shows an example",
            ));
        }
    }
    let flags = [
        (SHIPPED, &args.shipped),
        (VERIFIED, &args.verified),
        (NEEDS, &args.needs),
        (NEXT, &args.next),
    ];
    for (heading, texts) in flags {
        if texts.iter().any(|text| literal::line(text).is_empty()) {
            let help = "nothing was written; give it some words, or leave the flag out";
            return Err(fail(format!("the text for {heading} is empty"), help));
        }
        account.add(heading, texts);
    }
    account.sort();
    Ok(account)
}

/// The project's file where there is one, else the task's.
fn place(project: &Project, task: &Location) -> Result<PathBuf> {
    let shared = project.dir.join(handoffs::FILE_NAME);
    let path = if shared.exists() {
        shared
    } else {
        task.dir.join(handoffs::FILE_NAME)
    };
    task.admit(project, &path, Purpose::Quote)?;
    Ok(path)
}

fn listed(paths: &[String]) -> String {
    let shown: Vec<String> = paths.iter().take(MAX_PATHS).map(|path| format!("`{path}`")).collect();
    let more = paths.len().saturating_sub(MAX_PATHS);
    shown.join(", ")
        + &if more > 0 {
            format!(" and {more} more")
        } else {
            String::new()
        }
}

fn git_facts(repositories: &[Repository]) -> Vec<(&'static str, String)> {
    if repositories.is_empty() {
        return Vec::new();
    }
    let files: Vec<String> = repositories
        .iter()
        .flat_map(|repository| repository.uncommitted.clone())
        .collect();
    let mut uncommitted = Vec::new();
    if !files.is_empty() {
        uncommitted.push(listed(&files));
    }
    for repository in repositories {
        if let Some(reason) = &repository.failure {
            uncommitted.push(format!("{}unknown, {reason}", folder_label(repository)));
        }
    }
    let uncommitted = if uncommitted.is_empty() {
        "none".to_owned()
    } else {
        uncommitted.join("; ")
    };
    vec![
        ("Git", repositories.iter().map(position).collect::<Vec<_>>().join("; ")),
        ("Uncommitted", uncommitted),
    ]
}

fn folder_label(repository: &Repository) -> String {
    repository
        .folder
        .as_ref()
        .map(|folder| format!("{folder}: "))
        .unwrap_or_default()
}

/// The branch and the commit that a repository is on.
fn position(repository: &Repository) -> String {
    let branch = repository.branch.as_deref();
    let head = match &repository.head {
        Head::At(id) => format!("{} at {id}", branch.unwrap_or("detached")),
        Head::Unborn => format!("{}, no commit yet", branch.unwrap_or("branch unknown")),
        Head::Unknown => format!("{}, commit unknown", branch.unwrap_or("branch unknown")),
    };
    let operation = repository
        .operation
        .map(|operation| format!(", {operation} under way"))
        .unwrap_or_default();
    format!("{}{head}{operation}", folder_label(repository))
}

fn progress(counts: Counts) -> String {
    match counts {
        Counts { total: 0, .. } => "no checklist".to_owned(),
        Counts { blocked: 0, .. } => format!("{} of {} done", counts.done, counts.total),
        _ => format!("{} of {} done, {} blocked", counts.done, counts.total, counts.blocked),
    }
}

/// The plan and the records that the task mentions are referred to, never copied.
fn task_facts(project: &Project, task: &Task) -> Vec<(&'static str, String)> {
    let next = task
        .next_item()
        .map(|item| format!("; next item {}", item.label()))
        .unwrap_or_default();
    let main = task
        .file(Role::Plan)
        .or_else(|| task.files().next().map(|(_, file)| file));
    let mut paths: Vec<String> = main.iter().map(|file| file.path.clone()).collect();
    if let Some(records) = adrs::find(project) {
        let is_mentioned = |name: &str| task.files().any(|(_, file)| file.doc.text().contains(name));
        let mentioned = records.files.iter().filter(|(_, name)| is_mentioned(name));
        paths.extend(mentioned.map(|(_, name)| project.display_path(&records.dir.join(name))));
    }
    vec![
        ("Progress", progress(task.checklist.counts()) + &next),
        ("Notes", listed(&paths)),
    ]
}

impl Report for HandedOff {
    fn text(&self) -> String {
        let shipped = self
            .sections
            .gist(SHIPPED)
            .map(|gist| format!(". Shipped: {gist}"))
            .unwrap_or_default();
        let needs = self.sections.gist(NEEDS).unwrap_or_else(|| "nothing".to_owned());
        let next = self
            .sections
            .gist(NEXT)
            .or_else(|| self.next.as_ref().map(ItemView::label));
        let mut out = format!(
            "{}: {}{shipped}\n{NEEDS}: {needs}\n{NEXT}: {}\n{} {}\n",
            paint(BOLD, &self.task),
            progress(self.counts),
            next.as_deref().unwrap_or("nothing"),
            if self.added { "Saved in" } else { "Already in" },
            self.file
        );
        out.extend(self.changes.iter().map(|change| format!("  {change}\n")));
        out.push_str(&style::warnings(&self.warnings));
        out
    }
}
