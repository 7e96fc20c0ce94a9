//! `devdocs create`: a task's three files, from the templates and, if there is one, a plan.

use anyhow::Result;
use serde::Serialize;

use super::output::Report;
use super::plan_source::PlanArgs;
use super::style::{self, BOLD, paint};
use super::task_kind;
use crate::advice::Spelling;
use crate::lesson::Lesson;
use crate::ops::Context;
use crate::ops::create::{self, CreateRequest};
use crate::ops::view::ItemView;
use crate::project::state::seen;
use crate::task::{Counts, TaskKind};
use crate::text::plural;
use crate::wording::receipt::{effect_line, lesson_lines};
use crate::wording::shell::Shell;

const EXAMPLES: &str = "\
Examples:
  devdocs create auth --plan plan.md  The checklist comes from the plan's steps
  devdocs create auth --goal \"Sign-in with short-lived tokens\"
  devdocs create blank page on Safari --kind bug";

#[derive(clap::Args)]
#[command(after_help = format!("{}\n{EXAMPLES}", task_kind::help()))]
pub struct Args {
    /// The task's name: one word or several, in any script
    #[arg(required = true)]
    name: Vec<String>,
    /// What is true when the task is finished
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    goal: Option<String>,
    /// One of the kinds below
    #[arg(long, default_value = "feature", hide_possible_values = true)]
    kind: TaskKind,
    #[command(flatten)]
    plan: PlanArgs,
}

#[derive(Serialize)]
pub struct CreateReport {
    task: String,
    dir: String,
    new_root: Option<String>,
    files: Vec<String>,
    /// The title of a captured plan, and whether its approval was seen.
    plan: Option<String>,
    counts: Counts,
    next: Option<ItemView>,
    lessons: Vec<Lesson>,
    warnings: Vec<String>,
    command: String,
}

pub fn run(context: &Context, args: &Args) -> Result<CreateReport> {
    let request = CreateRequest {
        name: args.name.join(" "),
        goal: args.goal.clone(),
        kind: args.kind,
        plan: args.plan.read(&context.env)?,
    };
    let created = create::run(context, request)?;
    seen::remember_set_up(&context.env, &context.project);
    Ok(CreateReport {
        task: created.task,
        dir: created.dir,
        new_root: created.new_root,
        files: created.files,
        plan: created.captured_plan.as_ref().map(effect_line),
        counts: created.counts,
        next: created.next,
        lessons: created.lessons,
        warnings: created.warnings.iter().map(|warning| warning.spell(&Shell)).collect(),
        command: Shell.call(&created.next_call),
    })
}

impl Report for CreateReport {
    fn text(&self) -> String {
        let mut out = String::new();
        if let Some(root) = &self.new_root {
            out.push_str(&format!("Made the docs root {root}\n"));
        }
        out.push_str(&format!("Created {}", paint(BOLD, &self.task)));
        if self.counts.total > 0 {
            out.push_str(&format!(" with {}", plural(self.counts.total, "item")));
        }
        out.push_str(":\n");
        for file in &self.files {
            out.push_str(&format!("  {file}\n"));
        }
        if let Some(plan) = &self.plan {
            out.push_str(&format!("  {plan}\n"));
        }
        for line in lesson_lines(&self.lessons) {
            out.push_str(&format!("{line}\n"));
        }
        out.push_str(&style::warnings(&self.warnings));
        out.push_str(&format!("Next: {}\n", self.command));
        out
    }
}
