//! Audits what could keep notes from coming back: the project's own set-up, and every agent's.

mod roots;

use super::Context;
use super::init::{self, git_setup};
use crate::advice::advice;
use crate::agent::setup::{AuditItem, InstallSite, Scope, Setup, instruction_plan};
use crate::agent::{AGENTS, DEFAULT_AGENT};
use crate::git::Git;
use crate::project::config::OptOut;
use crate::project::verify::Approvals;
use crate::project::{Project, knowledge};
use crate::sys::Env;

/// `context` should ignore a bad configuration, which is then one item among the others.
pub fn run(context: &Context) -> Vec<AuditItem> {
    let Context { env, project, .. } = context;
    let git = Git::around(&project.dir);
    let mut items = Vec::new();
    items.extend(project.config.opt_outs.iter().map(audit_opt_out));
    items.extend(roots::audit(env, project));
    if let Some(git) = &git
        && let Some(too_old) = git.too_old()
    {
        items.push(AuditItem::problem("git", too_old, "install a newer git"));
    }
    items.extend(audit_agents(&InstallSite::new(env, project)));
    for refusal in knowledge::pins(project).refusals {
        items.push(AuditItem::problem(
            "config",
            refusal,
            "until then, the brief leaves it out",
        ));
    }
    items.extend(unapproved_commands(env, project));
    if let Some(git) = &git
        && git_setup::attributes_name_driver(project)
    {
        items.push(audit_merge_driver(git));
    }
    items
}

/// Audits each agent that is set up or, with none, the default one. Where that is not all, each item names its agent.
fn audit_agents(site: &InstallSite) -> Vec<AuditItem> {
    let audit = |setup: &Setup| {
        let mut items = (setup.audit)(setup, site);
        if site.project.is_private {
            items.push(audit_private(setup, site));
        } else {
            items.extend(instruction_plan::audit(setup, site));
        }
        items
    };
    let setups = AGENTS.iter().map(|agent| agent.setup());
    let (set_up, others): (Vec<&Setup>, Vec<_>) = setups.partition(|setup| setup.is_set_up(site));
    if set_up.iter().all(|setup| setup.is_default()) {
        return audit(DEFAULT_AGENT.setup());
    }
    let mut items = Vec::new();
    for setup in set_up {
        for mut item in audit(setup) {
            item.message = advice![format!("{}: ", setup.name), item.message];
            items.push(item);
        }
    }
    for setup in others.iter().filter(|setup| setup.is_used_here(site)) {
        items.push(AuditItem::suggestion(
            "hooks",
            format!("{}: this project has its files, and no hooks for it", setup.name),
            advice!["run `", setup.init_call(Scope::Project), "`"],
        ));
    }
    items
}

/// Only the user's own settings outlast `git clean`, and reach every worktree.
fn audit_private(setup: &Setup, site: &InstallSite) -> AuditItem {
    let remedy = advice!["run `", setup.init_call(Scope::Project).flag("private"), "`"];
    let mut installs = setup.installs(site);
    let Some(install) = installs.find(|install| install.scope == Scope::User && install.has_devdocs()) else {
        return AuditItem::problem("private", "your own settings lack the hooks", remedy);
    };
    if let Some(access) = &setup.folder_access
        && !access.is_given(&install, &site.project.notes_home)
    {
        let message = format!("{} in {} lacks the notes' folder", access.setting, access.file);
        return AuditItem::problem("private", message, remedy);
    }
    AuditItem::fine(
        "private",
        "the notes are private, and the hook brings the instructions and rules",
    )
}

fn audit_opt_out(opt_out: &OptOut) -> AuditItem {
    match opt_out {
        OptOut::Chosen { file, switches } => AuditItem::fine(
            "config",
            format!("{file} switches off {}", switches.off().join(" and ")),
        ),
        OptOut::Unreadable(error) => {
            let mut item = AuditItem::of_error("config", error);
            item.message = advice![item.message, ". The hooks keep and save nothing meanwhile"];
            item
        }
    }
}

fn unapproved_commands(env: &Env, project: &Project) -> Vec<AuditItem> {
    let approvals = Approvals::read(env, project);
    let mut items = Vec::new();
    for command in &project.config.verify {
        if !approvals.cover(command) {
            items.push(AuditItem::problem(
                "verify",
                format!(
                    "{:?} in {} is not approved, so it never runs",
                    command.run,
                    project.config_name()
                ),
                advice!["run `", init::approval_call(), "` at a terminal"],
            ));
        }
    }
    items
}

fn audit_merge_driver(git: &Git) -> AuditItem {
    if git_setup::is_configured(git) {
        return AuditItem::fine("merge-driver", "git merges task files by item and entry");
    }
    AuditItem::problem(
        "merge-driver",
        ".gitattributes names the merge driver, and this clone has not configured it",
        advice!["run `", git_setup::setup_call(), "`"],
    )
}
