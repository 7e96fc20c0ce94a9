//! `devdocs said`: shows or deletes the user's messages that the hooks have kept.

use anyhow::Result;

use super::output::Report;
use super::style::{BOLD, DIM, paint};
use crate::ops::Context;
use crate::ops::said::{self, SaidRecord, SaidReport, SaidRequest};
use crate::task::said::{Message, MessageKind};
use crate::text::plural;
use crate::text::visible::printable;

const EXAMPLES: &str = "\
The hooks keep your messages outside the repository, for recaps and briefs to
quote. To stop that, set `hooks.keep_prompts` to false in .devdocs/config.yaml
or, for every project, in ~/.config/devdocs/config.yaml.

Examples:
  devdocs said                This project's messages, and their files
  devdocs said auth --forget  Delete what is kept for one task";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name, or the path of its folder [default: the whole project]
    task: Option<String>,
    /// Delete the messages and the other journal entries, for good
    #[arg(long)]
    forget: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<SaidReport> {
    let request = SaidRequest {
        task: args.task.clone(),
        forget: args.forget,
    };
    said::run(context, &request)
}

impl Report for SaidReport {
    fn text(&self) -> String {
        let mut out = String::new();
        if self.records.is_empty() {
            out.push_str("No messages are kept.\n");
        }
        for record in &self.records {
            let owner = paint(BOLD, owner_name(record));
            let count = plural(record.count, "message");
            if self.forgotten {
                out.push_str(&format!("{owner}: forgot {count}\n"));
            } else {
                out.push_str(&format!("{owner}: {count} in {}\n", record.file));
            }
            out.extend(record.messages.iter().map(entry));
        }
        if self.forgotten {
            out.push_str("Any kept last reply or summary is forgotten too.\n");
        }
        if !self.keeping && !self.forgotten {
            out.push_str("`hooks.keep_prompts` is off, so no message is added or shown. `devdocs doctor` says why.\n");
        }
        out
    }
}

fn owner_name(record: &SaidRecord) -> String {
    match &record.task {
        Some(task) => printable(task).into_owned(),
        None => format!(
            "session {} (no task)",
            printable(record.session.as_deref().unwrap_or_default())
        ),
    }
}

fn entry(message: &Message) -> String {
    let text = indented(&message.text);
    let label = match message.kind {
        MessageKind::Typed => return format!("  - {text}\n"),
        MessageKind::Refusal => "Refusing a step:".to_owned(),
        MessageKind::Answer => format!(
            "Asked \"{}\":",
            indented(message.question.as_deref().unwrap_or_default())
        ),
    };
    format!("  - {} {text}\n", paint(DIM, &label))
}

fn indented(text: &str) -> String {
    let lines = text
        .lines()
        .map(|line| printable(&line.replace('\t', " ")).into_owned());
    lines.collect::<Vec<String>>().join("\n    ")
}
