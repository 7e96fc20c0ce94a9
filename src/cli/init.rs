//! `devdocs init`: its arguments, the approval of `verify` commands at a terminal, and its report.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use serde::Serialize;

use super::output::Report;
use super::style::{self, BOLD, paint};
use crate::advice::advice;
use crate::agent::setup::{InstallAction, Scope};
use crate::agent::{self, AGENTS};
use crate::error::ErrorKind;
use crate::ops::Context;
use crate::ops::init::{self, InitRequest};
use crate::project::Project;
use crate::project::config::Verify;
use crate::project::verify::Approvals;
use crate::sys::Env;
use crate::wording::shell::Shell;

const EXAMPLES: &str = "\
It adds to your files and keeps the rest of each as it is. If one file will not
parse, none is changed. Run it again after an upgrade. It also reads this
project's Claude Code and Codex sessions of the last 30 days into journals.

Examples:
  devdocs init                Claude Code, for everyone on the project
  devdocs init --agent codex  Another agent";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(long = "agent", value_name = "AGENT", value_parser = agent_keys())]
    #[arg(help = agent_help(), hide_possible_values = true)]
    agents: Vec<String>,
    /// Use .claude/settings.local.json; write no CLAUDE.md
    #[arg(long, conflicts_with = "user")]
    local: bool,
    /// Use your own settings and skills, for every project
    #[arg(long)]
    user: bool,
    /// Keep notes, rules and settings out of the repository
    #[arg(long, conflicts_with_all = ["local", "user", "merge_driver"])]
    private: bool,
    /// Also have git merge task files by item and entry
    #[arg(long, conflicts_with = "user")]
    merge_driver: bool,
    /// Also approve each `verify` command, at a terminal
    #[arg(long, conflicts_with_all = ["remove", "dry_run"])]
    allow_commands: bool,
    /// Show the diff and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Take out what init added, and keep the docs
    #[arg(long)]
    remove: bool,
}

/// The names get a line of their own, since clap would break its list of them wherever the screen ends.
fn agent_help() -> String {
    let keys: Vec<_> = AGENTS.iter().map(|agent| agent.key()).collect();
    format!(
        "The agent to set up or take out; repeat it for several:\n{}",
        keys.join(", ")
    )
}

fn agent_keys() -> PossibleValuesParser {
    PossibleValuesParser::new(AGENTS.iter().map(|agent| agent.key()))
}

impl Args {
    fn scope(&self) -> Scope {
        if self.user {
            Scope::User
        } else if self.local {
            Scope::Local
        } else {
            Scope::Project
        }
    }
}

#[derive(Serialize)]
pub struct InitReport {
    #[serde(skip)]
    agent_names: Vec<&'static str>,
    removed: bool,
    dry_run: bool,
    files: Vec<String>,
    notes: Vec<String>,
    diff: Option<String>,
}

pub fn run(env: Env, args: &Args) -> Result<InitReport> {
    let context = &Context::new(env.in_this_folder(), &Shell)?;
    let request = InitRequest {
        agents: args.agents.iter().map(|key| agent::with_key(Some(key))).collect(),
        scope: args.scope(),
        is_private: args.private,
        action: if args.remove {
            InstallAction::Remove
        } else {
            InstallAction::Add
        },
        merge_driver: args.merge_driver,
        dry_run: args.dry_run,
        ask_approval: if args.allow_commands {
            Some(ask_at_terminal)
        } else {
            None
        },
        show_progress,
    };
    let outcome = init::run(context, &request)?;
    Ok(InitReport {
        agent_names: outcome.agent_names,
        removed: args.remove,
        dry_run: args.dry_run,
        files: outcome.changeset.shown(),
        notes: outcome.notes.iter().map(|note| note.spell(&Shell)).collect(),
        diff: if args.dry_run {
            Some(outcome.changeset.diff())
        } else {
            None
        },
    })
}

/// One line that rewrites itself, and is wiped at the end.
fn show_progress(read: usize, total: usize) {
    if !io::stderr().is_terminal() {
        return;
    }
    let line = format!("Reading recent sessions: {read} of {total}");
    if read < total {
        eprint!("\r{line}");
    } else {
        eprint!("\r{}\r", " ".repeat(line.len()));
    }
}

/// The commands that were approved already, and those that the person accepts.
fn ask_at_terminal(context: &Context) -> Result<Vec<&Verify>> {
    let project = &context.project;
    if !io::stdin().is_terminal() {
        return Err(ErrorKind::Forbidden.error(
            "approving commands takes a person at a terminal",
            advice!["nothing was changed; run `", init::approval_call(), "` in one yourself"],
        ));
    }
    if project.config.verify.is_empty() {
        return Err(ErrorKind::NotFound.error(
            format!("{} has no `verify` command to approve", project.config_name()),
            "add one, such as verify: [{run: cargo check}]",
        ));
    }
    let approvals = Approvals::read(&context.env, project);
    let mut approved = Vec::new();
    for command in &project.config.verify {
        if approvals.cover(command) || person_accepts(project, command)? {
            approved.push(command);
        }
    }
    Ok(approved)
}

fn person_accepts(project: &Project, command: &Verify) -> Result<bool> {
    // The command is quoted with escapes, so that no control character can hide a part of it.
    eprint!(
        "After an agent's edits, in {:?}, run\n  {:?}\nAllow it? [y/N] ",
        project.dir.join(&command.dir),
        command.run
    );
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

impl InitReport {
    fn headline(&self) -> String {
        let agents = self.agent_names.join(", ");
        if self.files.is_empty() && self.removed {
            "No file has anything to take out.".to_owned()
        } else if self.files.is_empty() {
            let verb = if self.agent_names.len() == 1 { "is" } else { "are" };
            format!("{agents} {verb} already set up.")
        } else if self.dry_run {
            "Dry run: nothing was written. These files would change:".to_owned()
        } else if self.removed {
            "Took devdocs out of these files, and kept the docs:".to_owned()
        } else {
            format!("Set up {agents}:")
        }
    }
}

impl Report for InitReport {
    fn text(&self) -> String {
        let mut out = self.diff.as_deref().map(style::diff).unwrap_or_default();
        out += &format!("{}\n", paint(BOLD, self.headline()));
        for file in &self.files {
            out += &format!("  {file}\n");
        }
        for note in &self.notes {
            out += &format!("{note}\n");
        }
        out
    }
}
