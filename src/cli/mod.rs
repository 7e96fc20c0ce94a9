//! The command line. Each subcommand has a file with its arguments and a function that returns a `Report`.

mod adr;
mod archive;
mod check;
mod completions;
mod create;
mod doctor;
mod handoff;
pub mod hook;
mod init;
mod input;
mod mcp;
mod merge_driver;
pub mod output;
mod plan_source;
mod rename;
mod report;
mod resume;
mod rule;
mod said;
mod search;
mod sessions;
mod status;
mod statusline;
mod style;
mod task_kind;
mod undo;
mod update;
mod update_flags;
mod update_places;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{ArgMatches, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::output::Output;
use crate::sys::Env;
use crate::wording::shell::Shell;

/// clap has one heading for all subcommands, so those that programs run are hidden from it and listed here.
const AFTER_HELP: &str = "\
Commands that programs run:
  hook          Answer an agent's event
  mcp           Serve the tasks as MCP tools
  statusline    Print a status line for Claude Code
  merge-driver  Merge two branches' notes for git

Examples:
  devdocs init                        Carry each session over to the next
  devdocs create auth --plan plan.md  Start a task, for longer work
  devdocs continue                    See where the work stands";

/// Carries a coding agent's work from one session to the next
#[derive(Parser)]
#[command(name = "devdocs", bin_name = "devdocs", version, after_help = AFTER_HELP, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Work as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true, help_heading = "Global options")]
    folder: Option<PathBuf>,
    /// The folder that holds active/ [env: DEVDOCS_ROOT]
    #[arg(long, value_name = "DIR", global = true, help_heading = "Global options")]
    root: Option<PathBuf>,
    /// When to use colour: auto, always or never
    #[arg(
        long,
        value_name = "WHEN",
        default_value = "auto",
        hide_possible_values = true,
        global = true,
        help_heading = "Global options"
    )]
    color: ColorChoice,
    /// Print one JSON object in place of text
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
}

// Only the subcommand that runs has its arguments built.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Set up an agent's hooks, skills and instructions
    Init(init::Args),
    /// Run the installed hooks, and find faults in the set-up
    Doctor(doctor::Args),
    /// Start a task: its plan, context and tasks files
    Create(create::Args),
    /// Tick items, add items and save notes
    Update(update::Args),
    /// Show where every task stands, or one task's items with their ids
    Status(status::Args),
    /// Print the brief to resume a task from, or recap a session
    Continue(resume::Args),
    /// Find stale and inconsistent tasks, and fail CI on them
    Check(check::Args),
    /// Sum up what happened, for a pull request or a stand-up
    Report(report::Args),
    /// Move tasks out of active/, or bring them back
    Archive(archive::Args),
    /// Give a task another name
    Rename(rename::Args),
    /// Revert a task's last change
    Undo(undo::Args),
    /// Leave a dated note for whoever takes the task up next
    Handoff(handoff::Args),
    /// Write a decision record, or list them
    Adr(adr::Args),
    /// Add a rule that holds in every session, or list them
    Rule(rule::Args),
    /// Find words in tasks, handoffs and decision records
    Search(search::Args),
    /// List the recent sessions, find words in them, or delete them
    Sessions(sessions::Args),
    /// Show or delete your messages that the hooks have kept
    Said(said::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Answer an event from standard input (run by an agent)
    #[command(hide = true)]
    Hook(hook::Args),
    /// Serve the tasks as MCP tools (run by an editor or an agent)
    #[command(hide = true)]
    Mcp(mcp::Args),
    /// Print the task's progress on one line (run by Claude Code)
    #[command(hide = true)]
    Statusline(statusline::Args),
    /// Merge two branches' notes by item and entry (run by git)
    #[command(hide = true)]
    MergeDriver(merge_driver::Args),
}

/// Runs the other front end, which this one may not import.
type McpServer = fn(folder: Option<&Path>, root: Option<&Path>) -> Result<()>;

impl Cli {
    pub fn parse(arguments: &[OsString]) -> Result<Self, clap::Error> {
        let mut command = Self::command();
        let matches = command.try_get_matches_from_mut(arguments)?;
        if let Some((name, matches)) = matches.subcommand()
            && let Some(subcommand) = command.find_subcommand_mut(name)
            && let Some(message) = flag_taken_as_text(subcommand, matches)
        {
            return Err(subcommand.error(ErrorKind::InvalidValue, message));
        }
        Self::from_arg_matches(&matches)
    }

    pub fn output(&self) -> Output {
        if self.json {
            Output::Json
        } else {
            Output::Text(self.color)
        }
    }

    pub fn run(&self, serve_mcp: McpServer) -> Result<ExitCode> {
        let folder = self.folder.as_deref();
        let root = self.root.as_deref();
        let output = self.output();
        let env = || Env::read(folder, root, crate::agent::detect_caller());
        let context = || crate::ops::Context::new(env()?, &Shell);
        match &self.command {
            Command::Create(args) => output.print(&create::run(&context()?, args)?),
            Command::Update(args) => output.print(&update::run(&context()?, args)?),
            Command::Status(args) => status::run(env()?, args, output),
            Command::Continue(args) => output.print(&resume::run(env()?, args)?),
            Command::Check(args) => output.print(&check::run(env()?, args)?),
            Command::Report(args) => output.print(&report::run(&context()?, args)?),
            Command::Archive(args) => output.print(&archive::run(&context()?, args)?),
            Command::Rename(args) => output.print(&rename::run(&context()?, args)?),
            Command::Undo(args) => output.print(&undo::run(&context()?, args)?),
            Command::Handoff(args) => output.print(&handoff::run(&context()?, args)?),
            Command::Adr(args) => output.print(&adr::run(&context()?, args)?),
            Command::Rule(args) => output.print(&rule::run(&context()?, args)?),
            Command::Search(args) => output.print(&search::run(&context()?, args)?),
            Command::Sessions(args) => output.print(&sessions::run(&context()?, args)?),
            Command::Said(args) => output.print(&said::run(&context()?, args)?),
            Command::Init(args) => output.print(&init::run(env()?, args)?),
            Command::Doctor(_) => output.print(&doctor::run(env()?)?),
            Command::Mcp(_) => serve_mcp(folder, root).map(|()| ExitCode::SUCCESS),
            Command::Completions(args) => output.print(&completions::run(args)),
            Command::Hook(args) => Ok(hook::run(folder, root, args)),
            Command::Statusline(_) => output.print(&statusline::run(folder, root)),
            Command::MergeDriver(args) => output.print(&merge_driver::run(&env()?, args)?),
        }
    }
}

/// Text may start with a hyphen, so `--next --dry-run` would save the words "--dry-run" for real.
fn flag_taken_as_text(command: &clap::Command, matches: &ArgMatches) -> Option<String> {
    for arg in command.get_arguments() {
        if !arg.is_allow_hyphen_values_set() || arg.is_hide_set() {
            continue;
        }
        let values = matches.get_raw(arg.get_id().as_str()).into_iter().flatten();
        if let Some(value) = values
            .filter_map(|value| value.to_str())
            .find(|value| is_flag_of(command, value))
        {
            return Some(format!("'{arg}' needs a value, and '{value}' is a flag"));
        }
    }
    None
}

fn is_flag_of(command: &clap::Command, word: &str) -> bool {
    if !word.starts_with('-') || word.contains(' ') {
        return false;
    }
    match word.strip_prefix("--") {
        Some(long) => command
            .get_arguments()
            .any(|flag| flag.get_long() == long.split('=').next()),
        None => command
            .get_arguments()
            .filter_map(clap::Arg::get_short)
            .any(|short| word == format!("-{short}")),
    }
}
