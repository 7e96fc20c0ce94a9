//! `devdocs doctor`: proves the set-up by running the hook, and audits what could keep notes from coming back.

mod hooks;
mod instructions;

use anyhow::Result;
use serde::Serialize;

use super::init::{self, git_setup};
use super::output::Report;
use super::style::{ERROR, GOOD, paint};
use crate::error;
use crate::git::Git;
use crate::project::verify::Approvals;
use crate::project::{Project, config, knowledge};
use crate::sys::Env;
use crate::text::plural;

const EXAMPLES: &str = "\
It changes nothing, and exits 1 if it finds a problem.

Examples:
  devdocs doctor
  devdocs -C packages/web doctor   As Claude Code would see it when started there";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

#[derive(Serialize)]
pub struct Diagnosis {
    checks: Vec<Check>,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    ok: bool,
    message: String,
    help: Option<String>,
}

impl Check {
    fn fine(name: &'static str, message: impl Into<String>) -> Self {
        Self {
            name,
            ok: true,
            message: message.into(),
            help: None,
        }
    }

    fn problem(name: &'static str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            name,
            ok: false,
            message: message.into(),
            help: Some(help.into()),
        }
    }

    fn of_error(name: &'static str, error: &anyhow::Error) -> Self {
        Self::problem(name, format!("{error:#}"), error::help(error).unwrap_or("correct it"))
    }
}

pub fn run(env: &Env) -> Result<Diagnosis> {
    let mut lenient = env.clone();
    lenient.ignores_bad_config = true;
    let project = Project::find(&lenient)?;
    let start = init::start_folder(env, &project);
    let mut checks: Vec<Check> = Project::find(env)
        .err()
        .map(|error| Check::of_error("config", &error))
        .into_iter()
        .collect();
    checks.extend(roots(env, &project));
    if let Some(too_old) = Git::around(&project.dir).and_then(|git| git.too_old()) {
        checks.push(Check::problem("git", too_old, "install a newer git"));
    }
    checks.extend(hooks::audit(env, &project, &start));
    checks.push(hooks::prove());
    checks.extend(instructions::audit(env, &project, &start));
    for refusal in knowledge::pins(&project).refusals {
        checks.push(Check::problem("config", refusal.to_string(), "until then, the brief leaves it out"));
    }
    let approvals = Approvals::read(env, &project);
    for command in project.config.verify.iter().filter(|command| !approvals.cover(command)) {
        let message = format!(
            "{:?} in {} is not approved, so it never runs",
            command.run,
            config::PATH
        );
        checks.push(Check::problem(
            "verify",
            message,
            "run `devdocs init --allow-commands` at a terminal",
        ));
    }
    if let Some(git) = Git::around(&project.dir).filter(|_| git_setup::is_named(&project)) {
        checks.push(if git_setup::is_configured(&git) {
            Check::fine("merge-driver", "git merges task files by item and entry")
        } else {
            Check::problem(
                "merge-driver",
                ".gitattributes names the merge driver, and this clone has not configured it",
                "run `devdocs init --merge-driver`",
            )
        });
    }
    Ok(Diagnosis { checks })
}

/// The docs root, and each other one that it hides from here.
fn roots(env: &Env, project: &Project) -> Vec<Check> {
    if !project.has_root {
        return vec![Check::fine(
            "root",
            "there is no docs root yet; `devdocs create NAME` makes one",
        )];
    }
    let top = Git::around(&env.cwd).map_or_else(|| project.dir.clone(), |git| git.top);
    let last = if project.dir.starts_with(&top) {
        &top
    } else {
        &project.dir
    };
    let folders = project.dir.ancestors().take_while(|folder| folder.starts_with(last));
    let own = project.display_path(&project.root);
    let shadowed = |other: std::path::PathBuf| {
        let other = project.display_path(&other);
        Check::problem(
            "root",
            format!("the docs root {own} shadows {other}, whose tasks are not seen from here"),
            format!("move them into {own}, or reach them with --root"),
        )
    };
    let hidden: Vec<Check> = folders
        .flat_map(Project::usual_roots)
        .filter(|root| *root != project.root)
        .map(shadowed)
        .collect();
    if hidden.is_empty() {
        vec![Check::fine("root", format!("the docs root is {own}"))]
    } else {
        hidden
    }
}

impl Report for Diagnosis {
    fn text(&self) -> String {
        let line = |check: &Check| match &check.help {
            Some(help) => format!("{} {}\n         {help}\n", paint(ERROR, "problem:"), check.message),
            None => format!("{}      {}\n", paint(GOOD, "ok:"), check.message),
        };
        let problems = self.checks.iter().filter(|check| !check.ok).count();
        let total = if problems == 0 {
            "No problems.\n".to_owned()
        } else {
            format!("{}.\n", plural(problems, "problem"))
        };
        self.checks.iter().map(line).chain([total]).collect()
    }

    fn found_problem(&self) -> bool {
        self.checks.iter().any(|check| !check.ok)
    }
}
