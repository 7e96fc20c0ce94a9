//! `devdocs continue`: the brief to resume a task from.

use anyhow::Result;

use super::advice::Shell;
use super::output::Report;
use super::style::{self, BOLD, DIM, ID, WARNING, paint};
use crate::markdown::inline;
use crate::ops::Context;
use crate::ops::resume::{self, ResumeRequest, Resumption};
use crate::sys::Env;
use crate::task::State;

const EXAMPLES: &str = "\
Examples:
  devdocs continue                     The brief of the task in hand
  devdocs continue auth                Of another task, which becomes this session's
  devdocs continue auth --budget 2000  Only what matters most
  devdocs continue --json              The same in sections, for a script";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name, or the path of its folder
    task: Option<String>,
    /// The most characters (UTF-16 units) to print, at least 500 [default: 8000, or `budget` in the configuration]
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
}

pub fn run(env: Env, args: &Args) -> Result<Resumption> {
    let request = ResumeRequest {
        task: args.task.clone(),
        budget: args.budget,
    };
    resume::run(&Context::new(env, &Shell)?, &request)
}

impl Report for Resumption {
    fn plain(&self) -> Option<&str> {
        Some(&self.brief.text)
    }

    fn text(&self) -> String {
        let mut out = String::with_capacity(2 * self.brief.text.len());
        let mut heading = "";
        for line in self.brief.text.lines() {
            if line.starts_with("# ") || line.starts_with("## ") || line.is_empty() && heading == "## Left out" {
                heading = line;
            }
            out += &match line {
                "" => String::new(),
                _ if line == heading => paint(BOLD, line),
                _ if heading == "## Left out" => paint(DIM, line),
                _ if heading.starts_with("# ") && line.starts_with("Warning: ") => paint(WARNING, line),
                _ => styled_item(line)
                    .filter(|_| heading == "## Checklist")
                    .unwrap_or_else(|| line.to_owned()),
            };
            out.push('\n');
        }
        out
    }
}

fn styled_item(line: &str) -> Option<String> {
    let (indent, item) = line.split_once("- ").filter(|(indent, _)| indent.trim().is_empty())?;
    let mark = inline::box_mark(item)?;
    let (id, text) = item[mark.end + 1..].strip_prefix(' ')?.split_once(' ')?;
    let state = style::of_state(State::of_mark(&item[mark.clone()]));
    Some(format!(
        "{indent}- {} {} {text}",
        paint(state, &item[..=mark.end]),
        paint(ID, id)
    ))
}
