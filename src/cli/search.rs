//! `devdocs search`: "did we already decide this?"

use anyhow::Result;

use super::output::Report;
use super::style::{self, BOLD, DIM, ID, paint};
use crate::ops::Context;
use crate::ops::search::{self, Hit, SearchResults};
use crate::wording::hits;

const EXAMPLES: &str = "\
An entry matches when it and the headings above it hold every word, whatever the
case or accents. Archived tasks are searched too. Decisions come first, then
dead ends, hypotheses, handoffs, other notes and items. The exit status is 1 if
nothing matches.

Examples:
  devdocs search token rotation
  devdocs search 缓存";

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
        out.extend(hits::closing(self).map(|line| line + "\n"));
        if self.is_only_in_sessions {
            out.push_str("An earlier session does: `devdocs sessions WORDS` finds it.\n");
        }
        out.push_str(&style::warnings(hits::warnings(self)));
        out
    }

    fn found_problem(&self) -> bool {
        self.total == 0
    }
}

fn hit_text(hit: &Hit) -> String {
    let section = hits::section(hit);
    let place = paint(ID, format!("{}:{}", hit.file, hit.line));
    format!(
        "{}{}{section}  {place}\n  {}\n",
        paint(BOLD, hits::owner(hit)),
        paint(DIM, hits::marks(hit)),
        hit.text
    )
}
