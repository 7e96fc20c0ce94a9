//! `devdocs doctor`: its report, a line or two for each thing that was looked at.

use anyhow::Result;
use serde::Serialize;

use super::output::Report;
use super::style::{BOLD, ERROR, GOOD, paint};
use crate::agent::setup::AuditItem;
use crate::ops::{Context, doctor};
use crate::sys::Env;
use crate::text::plural;
use crate::wording::shell::Shell;

const EXAMPLES: &str = "\
It changes nothing, and exits 1 if it finds a problem.

Examples:
  devdocs doctor";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

#[derive(Serialize)]
pub struct Diagnosis {
    checks: Vec<AuditItemView>,
}

#[derive(Serialize)]
struct AuditItemView {
    name: &'static str,
    ok: bool,
    message: String,
    help: Option<String>,
}

impl AuditItemView {
    fn new(item: AuditItem) -> Self {
        Self {
            name: item.name,
            ok: !item.is_problem,
            message: item.message.spell(&Shell),
            help: item.remedy.map(|remedy| remedy.spell(&Shell)),
        }
    }
}

pub fn run(mut env: Env) -> Result<Diagnosis> {
    env.ignores_bad_config = true;
    let items = doctor::run(&Context::new(env.in_this_folder(), &Shell)?);
    Ok(Diagnosis {
        checks: items.into_iter().map(AuditItemView::new).collect(),
    })
}

impl Report for Diagnosis {
    fn text(&self) -> String {
        let mut out = String::new();
        for check in &self.checks {
            out += &match &check.help {
                Some(help) if check.ok => format!("{}    {}\n         {help}\n", paint(BOLD, "note:"), check.message),
                Some(help) => format!("{} {}\n         {help}\n", paint(ERROR, "problem:"), check.message),
                None => format!("{}      {}\n", paint(GOOD, "ok:"), check.message),
            };
        }
        match self.checks.iter().filter(|check| !check.ok).count() {
            0 => out + "No problems.\n",
            problems => out + &format!("{}.\n", plural(problems, "problem")),
        }
    }

    fn found_problem(&self) -> bool {
        self.checks.iter().any(|check| !check.ok)
    }
}
