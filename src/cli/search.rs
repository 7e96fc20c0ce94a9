//! `devdocs search`: "did we already decide this?"

use anyhow::Result;

use super::output::Report;
use super::style::{self, BOLD, DIM, ID, paint};
use crate::ops::Context;
use crate::ops::search::{self, Hit, HitKind, SearchResults};
use crate::text::plural;

const EXAMPLES: &str = "\
An entry matches when it and the headings above it hold every word, whatever the case or accents.
Decisions come first, then dead ends, handoffs, other notes and items. Exit status 1 means no match.

Examples:
  devdocs search redis
  devdocs search token rotation
  devdocs search 缓存";

const MAX_WARNINGS: usize = 5;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Words or parts of words, in any script
    #[arg(required = true, value_name = "WORD")]
    words: Vec<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<SearchResults> {
    search::run(context, &args.words)
}

impl Report for SearchResults {
    fn text(&self) -> String {
        let mut out: String = self.hits.iter().map(hit_text).collect();
        if self.total == 0 {
            out.push_str("No entry has all of those words. Try fewer, or shorter ones.\n");
        } else if self.total > self.hits.len() {
            let more = self.total - self.hits.len();
            out.push_str(&format!("{more} more not shown. Add a word to narrow the search.\n"));
        }
        out.push_str(&style::warnings(self.warnings.iter().take(MAX_WARNINGS)));
        if self.warnings.len() > MAX_WARNINGS {
            let more = plural(self.warnings.len() - MAX_WARNINGS, "more file");
            out.push_str(&style::warnings([format!("{more} could not be searched")]));
        }
        out
    }

    fn found_problem(&self) -> bool {
        self.total == 0
    }
}

fn hit_text(hit: &Hit) -> String {
    let owner = match &hit.task {
        Some(task) => task,
        None if hit.kind == HitKind::Record => "record",
        None => "handoff",
    };
    let mut marks = String::new();
    if hit.archived {
        marks.push_str(" (archived)");
    }
    if hit.superseded {
        marks.push_str(" (superseded)");
    }
    let section = if hit.section.is_empty() {
        String::new()
    } else {
        format!(": {}", hit.section)
    };
    let place = paint(ID, format!("{}:{}", hit.file, hit.line));
    format!(
        "{}{}{section}  {place}\n  {}\n",
        paint(BOLD, owner),
        paint(DIM, marks),
        hit.text
    )
}
