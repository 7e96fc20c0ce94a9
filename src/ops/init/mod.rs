//! Sets agents up to use devdocs, or takes out exactly what was added.

mod agents;
pub mod git_setup;
mod import;
pub mod out_of_date;
mod private;

use anyhow::Result;

use self::agents::Selection;
use self::import::ShowProgress;
use self::private::PrivateSetup;
use super::Context;
use crate::advice::{Advice, Call, Operation, advice};
use crate::agent::Agent;
use crate::agent::setup::{Install, InstallAction, InstallSite, Plan, Scope};
use crate::git::Git;
use crate::project::config::{HooksConfig, Verify};
use crate::project::state::{announced, chosen, seen};
use crate::project::verify::Approvals;
use crate::sys::write::Lock;
use crate::sys::{Actor, Changeset};
use crate::text::plural;

pub struct InitRequest {
    /// With none, it is for the default agent and every other that the scope has.
    pub agents: Vec<&'static dyn Agent>,
    pub scope: Scope,
    /// Keep all of it out of the repository. Once that is so, it holds for each later request but for the user scope.
    pub is_private: bool,
    pub action: InstallAction,
    /// Also have git merge task files by item and entry.
    pub merge_driver: bool,
    pub dry_run: bool,
    /// With `None` nobody is asked.
    pub ask_approval: Option<AskApproval>,
    pub show_progress: ShowProgress,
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

pub fn run(context: &Context, request: &InitRequest) -> Result<InitOutcome> {
    if request.is_private || context.project.is_private && request.scope != Scope::User {
        let private = private::context_for(context, request)?;
        let mut outcome = run_privately(&private, request)?;
        if request.action == InstallAction::Add {
            outcome
                .notes
                .extend(private::advice_on_earlier_tasks(&context.project, &private.project));
        }
        return Ok(outcome);
    }
    let site = InstallSite::new(&context.env, &context.project);
    let selection = Selection::new(&site, request)?;
    let git = git_setup::repository_to_change(&context.project, request, selection.empties_project(request))?;
    let approved = request.ask_approval.map(|ask| ask(context)).transpose()?;

    let mut outcome = change_files(&site, request, &selection, git.as_ref())?;
    if let Some(git) = &git
        && let Some(note) = git_setup::configure(git, request)?
    {
        outcome.notes.push(note);
    }
    outcome
        .notes
        .extend(update_approvals(context, request, &selection, approved)?);
    match request.action {
        _ if request.dry_run => {}
        InstallAction::Add if request.scope == Scope::User => chosen::choose(&context.env, &context.project),
        InstallAction::Add => {}
        _ => chosen::withdraw(&context.env, &context.project),
    }
    if request.scope == Scope::User && !request.dry_run {
        let notes = private::after_user_request(&context.env, &selection.chosen, request)?;
        outcome.notes.extend(notes);
    }
    Ok(finish(context, request, &site, &selection, outcome))
}

fn run_privately(context: &Context, request: &InitRequest) -> Result<InitOutcome> {
    let site = InstallSite::new(&context.env, &context.project);
    let setup = PrivateSetup::new(&site, request)?;
    let approved = request.ask_approval.map(|ask| ask(context)).transpose()?;
    let mut outcome = setup.change_files(request.dry_run)?;
    outcome
        .notes
        .extend(update_approvals(context, request, &setup.selection, approved)?);
    Ok(finish(context, request, &site, &setup.selection, outcome))
}

/// Reads past sessions after an install, and adds what the user should know and do.
fn finish(
    context: &Context,
    request: &InitRequest,
    site: &InstallSite,
    selection: &Selection,
    mut outcome: InitOutcome,
) -> InitOutcome {
    match request.action {
        _ if request.dry_run || request.scope == Scope::User => {}
        InstallAction::Add => seen::remember_set_up(&context.env, &context.project),
        _ => seen::forget(&context.env, &context.project),
    }
    if request.action == InstallAction::Add {
        outcome.notes.extend(announce_saving(context, request));
    } else {
        outcome.notes.extend(selection.advice_on_staying());
    }
    if request.action == InstallAction::Add && !request.dry_run {
        outcome.notes.extend(import::run(site, request.show_progress));
    }
    if request.action == InstallAction::Add && request.agents.is_empty() {
        outcome
            .notes
            .extend(selection.advice_on_other_agents(site, request.scope));
    }
    if request.action == InstallAction::Add && !request.dry_run && !outcome.changeset.files.is_empty() {
        for install in &selection.chosen {
            outcome.notes.extend((install.setup.next_steps)(install));
        }
        outcome.notes.extend(what_to_expect(&context.project.config.hooks));
    }
    outcome
}

/// The last lines of an install. Only a journal carries a session over, so that is promised only where one is kept.
fn what_to_expect(hooks: &HooksConfig) -> Vec<Advice> {
    let mut lines = Vec::new();
    if hooks.autosave || hooks.keep_prompts {
        lines.push("Then work as usual: the next session in this project will know where the last one stopped.".into());
    }
    lines.push(advice![
        "For longer work, approve a plan and have the skill create-dev-docs make it a task. `",
        Call::new(Operation::Doctor),
        "` checks the set-up."
    ]);
    lines
}

fn announce_saving(context: &Context, request: &InitRequest) -> Option<Advice> {
    let hooks = &context.project.config.hooks;
    let announcement = announced::announcement(&context.env, &context.project)?;
    // The user may never see what `init` printed to an agent, so then the hook tells them.
    if !request.dry_run && context.env.actor == Actor::Person {
        let _ = announced::mark_told(&context.env, hooks);
    }
    Some(announcement)
}

/// Every agent's files and git's attributes are one change, so a file that will not parse leaves them all as they were.
fn change_files(
    site: &InstallSite,
    request: &InitRequest,
    selection: &Selection,
    git: Option<&Git>,
) -> Result<InitOutcome> {
    apply(site, &selection.chosen, request.dry_run, || {
        let mut plan = selection.plan(site, request.scope, request.action)?;
        let mut changeset = std::mem::take(&mut plan.changeset);
        if git.is_some() {
            git_setup::plan_attributes(site.project, request.action, &mut changeset)?;
        }
        Ok((changeset, plan))
    })
}

fn apply<'a>(
    site: &InstallSite,
    installs: &[Install],
    dry_run: bool,
    make_plan: impl Fn() -> Result<(Changeset, Plan<'a>)>,
) -> Result<InitOutcome> {
    let (changeset, plan) = if dry_run {
        make_plan()?
    } else {
        let lock = lock_folders(site, installs)?;
        let (changeset, plan) = lock.write(make_plan, |_, plan| plan.before_writing())?;
        plan.after_writing(&changeset);
        (changeset, plan)
    };
    Ok(InitOutcome {
        agent_names: installs.iter().map(|install| install.setup.name).collect(),
        changeset,
        notes: plan.notes,
    })
}

/// Locks an existing folder above each folder that may be made or removed.
fn lock_folders(site: &InstallSite, installs: &[Install]) -> Result<Lock> {
    let mut folders = Vec::new();
    for install in installs {
        folders.extend(install.folders()?);
    }
    let mut to_lock = Vec::new();
    for folder in &folders {
        let existing_above = folder.ancestors().skip(1).find(|above| above.is_dir());
        to_lock.push(existing_above.unwrap_or(&site.start_folder));
    }
    Lock::on(&to_lock)
}

/// Stores the commands that a person has just approved, or forgets them all with the last install. Returns a note on
/// how the approvals stand.
fn update_approvals(
    context: &Context,
    request: &InitRequest,
    selection: &Selection,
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
        if !request.dry_run && selection.staying.is_empty() {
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
