//! `devdocs check`: its arguments, and the choice of how its result is printed.

mod github;
mod text;

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use super::output::Report;
use crate::check::Rule;
use crate::git::Git;
use crate::ops::Context;
use crate::ops::check::{self, CheckRequest};
use crate::project::Project;
use crate::sys::{Env, relative};
use crate::text::shell_word;
use crate::wording::findings::{CheckReport, severity_word};
use crate::wording::shell::Shell;

/// No line is over 80 columns, since clap would wrap it without regard to the lines around it.
const EXAMPLES: &str = "\
The exit status is 1 if there is an error or, with --strict, a warning. Set
severities under `check: rules:` in .devdocs/config.yaml. The comment
<!-- devdocs: allow RULE --> silences a rule for its line or, alone on a line,
for the file.

Examples:
  devdocs check auth --fix           One task, fixing what is safe to fix
  devdocs check --since origin/main  What a pull request changed";

#[derive(clap::Args)]
#[command(after_help = help())]
pub struct Args {
    /// Tasks' names or paths [default: all in active/]
    #[arg(value_name = "TASK")]
    tasks: Vec<String>,
    /// Check only what changed since the merge base with REV
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Idle days that make a task stale [default: 30]
    #[arg(long, value_name = "N")]
    max_age_days: Option<u32>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Merge ticks and follow renames; `undo` reverts it
    #[arg(long)]
    fix: bool,
    /// How to print findings: text or github
    #[arg(long, value_enum, default_value_t, hide_possible_values = true)]
    format: CheckFormat,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum CheckFormat {
    #[default]
    Text,
    Github,
}

fn help() -> String {
    let mut help = "Rules:\n".to_owned();
    for rule in Rule::all() {
        let spec = rule.spec();
        let severity = severity_word(spec.severity);
        let summary = (spec.summary)().spell(&Shell);
        let _ = writeln!(help, "  {:<17}{severity:<9}{summary}", spec.name);
    }
    format!("{help}\n{EXAMPLES}")
}

#[derive(Serialize)]
pub struct CheckOutput {
    #[serde(flatten)]
    report: CheckReport,
    #[serde(skip)]
    format: CheckFormat,
    /// The project's folder from the top of the repository, which is where GitHub's paths start.
    #[serde(skip)]
    project_in_repo: String,
}

pub fn run(env: Env, args: &Args) -> Result<CheckOutput> {
    let context = Context::new(env, &Shell)?;
    let request = CheckRequest {
        tasks: args.tasks.clone(),
        since: args.since.clone(),
        max_age_days: args.max_age_days,
        strict: args.strict,
        fix: args.fix,
    };
    let checked = check::run(&context, &request)?;
    Ok(CheckOutput {
        report: CheckReport::new(checked, &Shell, &global_options(&context.env)),
        format: args.format,
        project_in_repo: project_in_repo(&context.project),
    })
}

/// The global options that this run was given, each after a space, so that a printed command works where this one was
/// typed.
fn global_options(env: &Env) -> String {
    let mut options = String::new();
    if std::env::current_dir().is_ok_and(|started_in| started_in != env.cwd) {
        let _ = write!(options, " -C {}", shell_word(&env.cwd.to_string_lossy()));
    }
    if let Some(root) = &env.root {
        let _ = write!(options, " --root {}", shell_word(&relative(&env.cwd, root)));
    }
    options
}

fn project_in_repo(project: &Project) -> String {
    match Git::around(&project.dir).or_else(|| Git::around(&project.root)) {
        Some(git) => relative(&git.top, &project.dir),
        None => String::new(),
    }
}

impl Report for CheckOutput {
    fn text(&self) -> String {
        match self.format {
            CheckFormat::Text => text::render(&self.report),
            CheckFormat::Github => github::render(&self.report, &self.project_in_repo),
        }
    }

    fn found_problem(&self) -> bool {
        self.report.failed
    }
}
