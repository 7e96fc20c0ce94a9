//! Sets every agent up to use devdocs, or takes out exactly what was added.

pub mod git_setup;

use anyhow::Result;

use super::Context;
use crate::advice::{Advice, Call, Operation, advice};
use crate::agent::AGENTS;
use crate::agent::install::{InstallAction, InstallSite, Installer, Scope};
use crate::git::Git;
use crate::project::Project;
use crate::project::config::Verify;
use crate::project::state::announced;
use crate::project::verify::Approvals;
use crate::sys::write::Lock;
use crate::sys::{Actor, Changeset};
use crate::text::plural;

pub struct InitRequest {
    pub scope: Scope,
    pub action: InstallAction,
    /// Also have git merge task files by item and entry.
    pub merge_driver: bool,
    pub dry_run: bool,
    /// With `None` nobody is asked.
    pub ask_approval: Option<AskApproval>,
}

/// Asks a person which `verify` commands may run.
pub type AskApproval = fn(&Context) -> Result<Vec<&Verify>>;

pub struct InitOutcome {
    pub agent_names: Vec<&'static str>,
    /// What changed or, in a dry run, would.
    pub changeset: Changeset,
    /// What else was done, what was left alone and why, and what to do next.
    pub notes: Vec<Advice>,
}

type Installers<'a> = [Box<dyn Installer + 'a>];

pub fn run(context: &Context, request: &InitRequest) -> Result<InitOutcome> {
    let site = InstallSite::new(&context.env, &context.project);
    let mut installers = Vec::new();
    for agent in &AGENTS[..1] {
        installers.push(agent.installer(&site, request.scope, request.action)?);
    }
    let git = git_setup::repository_to_change(&context.project, request)?;
    let approved = match request.ask_approval {
        Some(ask) => Some(ask(context)?),
        None => None,
    };

    let mut outcome = change_files(&context.project, request, &installers, git.as_ref())?;
    if let Some(git) = &git
        && let Some(note) = git_setup::configure(git, request)?
    {
        outcome.notes.push(note);
    }
    if let Some(note) = update_approvals(context, request, &installers, approved)? {
        outcome.notes.push(note);
    }
    if request.action == InstallAction::Add {
        outcome.notes.extend(announce_saving(context, request));
    }
    if request.action == InstallAction::Add && !request.dry_run && !outcome.changeset.files.is_empty() {
        outcome
            .notes
            .extend(installers.iter().flat_map(|installer| installer.next_steps()));
    }
    Ok(outcome)
}

fn announce_saving(context: &Context, request: &InitRequest) -> Option<Advice> {
    let hooks = &context.project.config.hooks;
    let announcement = announced::announcement(&context.env, hooks)?;
    // The user may never see what `init` printed to an agent, so then the hook tells them.
    if !request.dry_run && context.env.actor == Actor::Person {
        let _ = announced::mark_told(&context.env, hooks);
    }
    Some(announcement)
}

/// Every agent's files and git's attributes are one change, so a file that will not parse leaves them all as they were.
fn change_files(
    project: &Project,
    request: &InitRequest,
    installers: &Installers,
    git: Option<&Git>,
) -> Result<InitOutcome> {
    let plan = || {
        let mut changeset = Changeset::default();
        let mut notes = Vec::new();
        for installer in installers {
            installer.plan(&mut changeset, &mut notes)?;
        }
        if git.is_some() {
            git_setup::plan_attributes(project, request.action, &mut changeset)?;
        }
        Ok((changeset, notes))
    };
    let (changeset, notes) = if request.dry_run {
        plan()?
    } else {
        let folders: Vec<_> = installers.iter().map(|installer| installer.folder_to_lock()).collect();
        let (changeset, notes) = Lock::on(&folders)?.write(plan, |changeset, _| {
            for installer in installers {
                installer.before_writing(changeset);
            }
        })?;
        for installer in installers {
            installer.after_writing(&changeset);
        }
        (changeset, notes)
    };
    Ok(InitOutcome {
        agent_names: AGENTS[..1].iter().map(|agent| agent.name()).collect(),
        changeset,
        notes,
    })
}

/// Stores the commands that a person has just approved, or forgets them all with the last install. Returns a note on
/// how the approvals stand.
fn update_approvals(
    context: &Context,
    request: &InitRequest,
    installers: &Installers,
    approved: Option<Vec<&Verify>>,
) -> Result<Option<Advice>> {
    let approvals = Approvals::read(&context.env, &context.project);
    let configured = &context.project.config.verify;
    if let Some(approved) = approved {
        approvals.replace(&approved)?;
        let total = plural(configured.len(), "verify command");
        return Ok(Some(format!("{} of {total} approved.", approved.len()).into()));
    }
    if request.action == InstallAction::Remove {
        if !request.dry_run
            && !installers
                .iter()
                .any(|installer| installer.is_installed_in_another_scope())
        {
            approvals.replace(&[])?;
        }
        return Ok(None);
    }
    if configured.iter().all(|command| approvals.cover(command)) {
        return Ok(None);
    }
    Ok(Some(advice![
        "The `verify` commands do not run until you approve them with `",
        approval_call(),
        "`."
    ]))
}

/// The call that has a person approve the `verify` commands.
pub fn approval_call() -> Call {
    Call::new(Operation::Init).flag("allow-commands")
}
