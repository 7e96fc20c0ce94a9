//! `devdocs continue`: the brief to resume a task from, or the recap of an earlier session.

use anstyle::Style;
use anyhow::Result;

use super::output::Report;
use super::style::{self, BOLD, DIM, ID, WARNING, paint};
use crate::brief::SpanKind;
use crate::ops::Context;
use crate::ops::carry_on::{self, Continuation};
use crate::ops::resume::{self, ResumeRequest};
use crate::sys::Env;
use crate::wording::shell::Shell;

const EXAMPLES: &str = "\
With no active task, you get a recap of the last session.

Examples:
  devdocs continue                     The brief of the current task
  devdocs continue auth                Of auth; an agent's session takes it up
  devdocs continue --session 3f2a9c1e  What that session said and did";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name, or the path of its folder
    task: Option<String>,
    /// Recap the session whose id starts with this
    #[arg(long, value_name = "ID", conflicts_with = "task")]
    session: Option<String>,
    /// The most characters to print [default: 8000]
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
}

pub fn run(env: Env, args: &Args) -> Result<Continuation> {
    let context = Context::new(env, &Shell)?;
    if let Some(id) = &args.session {
        return carry_on::from_session(&context, id, args.budget);
    }
    let request = ResumeRequest {
        task: args.task.clone(),
        budget: args.budget,
    };
    carry_on::from_brief(&context, &request, resume::run(&context, &request))
}

impl Report for Continuation {
    fn plain(&self) -> Option<&str> {
        Some(self.plain_text())
    }

    fn text(&self) -> String {
        let plain = self.plain_text();
        let (Some(resumption), None) = (&self.resumption, &self.recap) else {
            return plain.to_owned();
        };
        let mut painted = String::new();
        let mut position = 0;
        for span in &resumption.brief.spans {
            painted += &plain[position..span.range.start];
            painted += &paint(style_of(span.kind), &plain[span.range.clone()]);
            position = span.range.end;
        }
        painted + &plain[position..]
    }
}

fn style_of(kind: SpanKind) -> Style {
    match kind {
        SpanKind::Heading => BOLD,
        SpanKind::Warning => WARNING,
        SpanKind::Checkbox(state) => style::of_state(state),
        SpanKind::ItemId => ID,
        SpanKind::Omission => DIM,
    }
}
