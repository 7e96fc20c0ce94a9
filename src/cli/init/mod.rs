//! `devdocs init`: sets Claude Code up to use devdocs, or takes out exactly what it added.

mod approve;
mod files;
pub mod git_setup;

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use self::files::Installer;
use super::output::Report;
use super::statusline;
use super::style::{self, BOLD, paint};
use crate::agent::claude::settings::Scope;
use crate::git::Git;
use crate::project::Project;
use crate::project::verify::Approvals;
use crate::sys::Env;
use crate::sys::write::Lock;
use crate::text::plural;

const EXAMPLES: &str = "\
It keeps every other byte, and changes nothing at all if a file will not parse.

Examples:
  devdocs init                    For everyone who works on the project
  devdocs init --user             For you, in every project
  devdocs init --dry-run          Show the diff
  devdocs init --allow-commands   Approve the `verify` commands of .devdocs/config.yaml
  devdocs init --remove           Take it out again; the docs stay";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Use .claude/settings.local.json, which is yours alone, and leave CLAUDE.md as it is
    #[arg(long, conflicts_with = "user")]
    local: bool,
    /// Use your own settings and skills, for every project
    #[arg(long)]
    user: bool,
    /// Also have git merge task files by item and entry
    #[arg(long, conflicts_with = "user")]
    merge_driver: bool,
    /// Also approve the configured `verify` commands, each in turn, at a terminal
    #[arg(long, conflicts_with_all = ["remove", "dry_run"])]
    allow_commands: bool,
    /// Show the diff and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Take out what init added, and keep the docs
    #[arg(long)]
    remove: bool,
}

#[derive(Serialize)]
pub struct Outcome {
    removed: bool,
    dry_run: bool,
    /// The files that changed or, in a dry run, would.
    files: Vec<String>,
    /// What else was done, what was left alone and why, and what to do next.
    notes: Vec<String>,
    diff: Option<String>,
}

/// The folder that Claude Code starts in. In a workspace that is the repository, not the folder with the shared docs.
pub fn start_folder(env: &Env, project: &Project) -> PathBuf {
    Git::around(&env.cwd)
        .map(|git| git.top)
        .filter(|top| top.starts_with(&project.dir))
        .unwrap_or_else(|| project.dir.clone())
}

pub fn run(env: &Env, args: &Args) -> Result<Outcome> {
    let project = Project::find(env)?;
    let scope = if args.user {
        Scope::User
    } else if args.local {
        Scope::Local
    } else {
        Scope::Project
    };
    let installer = Installer::new(env, &project, scope, args.remove)?;
    let git = git_setup::wanted(&project, scope, args)?;
    let approved = args.allow_commands.then(|| approve::ask(env, &project)).transpose()?;
    let plan = || {
        let (mut changeset, notes) = installer.plan()?;
        git.iter()
            .try_for_each(|_| git_setup::attributes(&project, args.remove, &mut changeset))?;
        Ok((changeset, notes))
    };
    let (changeset, mut notes) = if args.dry_run {
        plan()?
    } else {
        let written =
            Lock::on(&[installer.existing_folder()])?.write(plan, |changeset, _| installer.remember(changeset))?;
        installer.tidy(&written.0);
        written
    };
    if let Some(git) = git {
        notes.extend(git_setup::configure(&git, args)?);
    }
    let approvals = Approvals::read(env, &project);
    if let Some(approved) = approved {
        approvals.replace(&approved)?;
        notes.push(format!(
            "{} of {} approved.",
            approved.len(),
            plural(project.config.verify.len(), "verify command")
        ));
    } else if args.remove && !args.dry_run && !installer.is_installed_elsewhere(&Scope::ALL) {
        approvals.replace(&[])?;
    } else if !args.remove && !project.config.verify.iter().all(|command| approvals.cover(command)) {
        notes.push(
            "The `verify` commands do not run until you approve them with `devdocs init --allow-commands`.".to_owned(),
        );
    }
    if !args.remove && !args.dry_run && !changeset.files.is_empty() {
        if !installer.has_status_line() {
            notes.push(format!(
                "For the task in the status line, add to your settings:\n  {}",
                statusline::SETTING
            ));
        }
        notes.push(
            "Next: start Claude Code, approve a plan and type /create-dev-docs. `devdocs doctor` checks the set-up."
                .to_owned(),
        );
    }
    Ok(Outcome {
        removed: args.remove,
        dry_run: args.dry_run,
        files: changeset.shown(),
        notes,
        diff: args.dry_run.then(|| changeset.diff()),
    })
}

impl Report for Outcome {
    fn text(&self) -> String {
        let headline = match (self.files.is_empty(), self.removed, self.dry_run) {
            (true, false, _) => "Claude Code is already set up.",
            (true, true, _) => "No file has anything to take out.",
            (false, _, true) => "Dry run: nothing was written. These files would change:",
            (false, false, _) => "Set up Claude Code:",
            (false, true, _) => "Took devdocs out of these files, and kept the docs:",
        };
        let mut out = self.diff.as_deref().map(style::diff).unwrap_or_default() + &paint(BOLD, headline) + "\n";
        out.extend(self.files.iter().map(|file| format!("  {file}\n")));
        out.extend(self.notes.iter().map(|note| format!("{note}\n")));
        out
    }
}
