//! `devdocs adr`: writes the next decision record and links it from the task, or lists the records.

use anyhow::Result;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::input;
use super::output::Report;
use super::style::{self, BOLD, DIM, ID, WARNING, cell, fit, paint};
use crate::ops::Context;
use crate::ops::adr::{self, AdrRequest, AdrSummary};
use crate::wording::shell::Shell;

/// The widest that the list's columns get.
const MAX_TITLE_COLUMNS: usize = 60;
const MAX_STATUS_COLUMNS: usize = 32;

const EXAMPLES: &str = "\
The folder, the numbering and the status lines follow the project's records, in
the layouts of adr-tools or MADR. The first record is docs/adr/0001-title.md.

Examples:
  devdocs adr \"Keep sessions in Redis\"
  devdocs adr \"Use signed tokens\" --supersedes 3 --from - <<'EOF'
  ## Context
  The API now runs on several hosts.
  ## Decision
  Short-lived signed tokens, kept in httpOnly cookies.
  EOF";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The decision, in a few words. With none, the records are listed
    title: Vec<String>,
    /// The task that links to it [default: the current task]
    #[arg(long)]
    task: Option<String>,
    /// The record's text, as Markdown
    #[arg(long, value_name = "FILE|-")]
    from: Option<String>,
    /// The number of the record that this one replaces
    #[arg(long, value_name = "N")]
    supersedes: Option<String>,
}

impl Args {
    fn asks_for_list(&self) -> bool {
        // Other tools have `adr list`, and nobody means that as a title.
        let is_untitled = self.title.is_empty() || self.title == ["list"];
        is_untitled && self.from.is_none() && self.supersedes.is_none() && self.task.is_none()
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum AdrReport {
    Listed {
        records: Vec<AdrSummary>,
        warnings: Vec<String>,
    },
    Written(Box<WrittenAdr>),
}

#[derive(Serialize)]
pub struct WrittenAdr {
    #[serde(flatten)]
    record: AdrSummary,
    /// False when a record with this title was there already.
    created: bool,
    /// The file of the record that it replaces.
    supersedes: Option<String>,
    /// The task that links to it.
    task: Option<String>,
    warnings: Vec<String>,
    hint: Option<&'static str>,
}

pub fn run(context: &Context, args: &Args) -> Result<AdrReport> {
    if args.asks_for_list() {
        let records = adr::list(context);
        let warnings = adr::number_clashes(&records);
        return Ok(AdrReport::Listed { records, warnings });
    }
    let request = AdrRequest {
        title: if args.title.is_empty() {
            None
        } else {
            Some(args.title.join(" "))
        },
        text: args
            .from
            .as_deref()
            .map(|file| input::read(&context.env, file))
            .transpose()?,
        supersedes: args.supersedes.clone(),
        task: args.task.clone(),
    };
    let recorded = adr::run(context, request)?;
    Ok(AdrReport::Written(Box::new(WrittenAdr {
        record: recorded.filed.record,
        created: recorded.filed.created,
        supersedes: recorded.filed.superseded,
        task: recorded.task,
        warnings: recorded.warnings.iter().map(|warning| warning.spell(&Shell)).collect(),
        hint: recorded
            .has_empty_sections
            .then_some("Its sections are empty: fill them in."),
    })))
}

impl Report for AdrReport {
    fn text(&self) -> String {
        match self {
            Self::Listed { records, .. } if records.is_empty() => {
                "No decision records yet. Write one with `devdocs adr \"TITLE\"`.\n".to_owned()
            }
            Self::Listed { records, warnings } => table(records) + &style::warnings(warnings),
            Self::Written(written) => written.text(),
        }
    }
}

impl WrittenAdr {
    fn text(&self) -> String {
        let verb = if self.created { "Wrote" } else { "Already recorded in" };
        let mut out = format!("{verb} {}\n", paint(BOLD, &self.record.file));
        if let Some(old) = &self.supersedes {
            out.push_str(&format!("  supersedes {old}\n"));
        }
        if let Some(task) = &self.task {
            out.push_str(&format!("  linked from the Decisions of {task}\n"));
        }
        out.push_str(&style::warnings(&self.warnings));
        if let Some(hint) = self.hint {
            out.push_str(&format!("{hint}\n"));
        }
        out
    }
}

/// A line for each record: its number, title and status, then its file or why that cannot be read.
fn table(records: &[AdrSummary]) -> String {
    let status_of = |record: &AdrSummary| fit(record.status.as_deref().unwrap_or("-"), MAX_STATUS_COLUMNS);
    let mut number_width = 0;
    let mut title_width = 0;
    let mut status_width = 0;
    for record in records {
        number_width = number_width.max(record.number.to_string().len());
        title_width = title_width.max(fit(&record.title, MAX_TITLE_COLUMNS).width());
        status_width = status_width.max(status_of(record).width());
    }
    let mut out = String::new();
    for record in records {
        let number = paint(ID, format!("{:>number_width$}", record.number));
        let title = cell(&record.title, title_width);
        let status = cell(&status_of(record), status_width);
        let file_or_error = match &record.error {
            Some(error) => paint(WARNING, error),
            None => paint(DIM, &record.file),
        };
        out.push_str(&format!("{number}  {title}  {status}  {file_or_error}\n"));
    }
    out
}
