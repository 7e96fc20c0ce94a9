//! `devdocs sessions`: lists the recent sessions, finds words in them, or forgets them.

use anyhow::Result;
use unicode_width::UnicodeWidthStr;

use super::output::Report;
use super::style::{self, DIM, ID, paint};
use crate::ops::Context;
use crate::ops::sessions::{self, Forgotten, SessionView, SessionsReport, SessionsRequest};
use crate::text::plural;
use crate::text::visible::printable;

const MAX_SHOWN: usize = 10;
/// For the longest kind of line, such as `summary`.
const KIND_COLUMNS: usize = 7;
const INDENT: &str = "  ";

const EXAMPLES: &str = "\
The hooks keep a private journal of each session. A session matches when it
holds every word, whatever the case or accents. The exit status is 1 if none
does. You may shorten an id.

Examples:
  devdocs sessions                    The latest ten
  devdocs sessions flaky upload       Those with both words, and where
  devdocs sessions --forget 3f2a9c1e  Delete one";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Words or parts of words, in any script
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Delete that session, or else every one, for good
    #[arg(long, value_name = "ID", conflicts_with = "words")]
    #[expect(
        clippy::option_option,
        reason = "this is how clap spells a flag whose value is optional"
    )]
    forget: Option<Option<String>>,
}

pub fn run(context: &Context, args: &Args) -> Result<SessionsReport> {
    let request = match &args.forget {
        None => SessionsRequest::List(args.words.clone()),
        Some(None) => SessionsRequest::Forget(Forgotten::All),
        Some(Some(id)) => SessionsRequest::Forget(Forgotten::One(id.clone())),
    };
    sessions::run(context, &request)
}

impl Report for SessionsReport {
    fn text(&self) -> String {
        if self.forgotten {
            let which = match &self.sessions[..] {
                [only] => format!("session {}", paint(ID, printable(&only.short_id))),
                all => plural(all.len(), "session"),
            };
            return format!("Forgot {which}. Tasks and the agent's own transcripts are untouched.\n");
        }
        if self.found_problem() {
            return "No session has all of those words. Try fewer, or shorter ones.\n".to_owned();
        }
        if self.sessions.is_empty() {
            return "No sessions are kept. `devdocs doctor` says whether the hooks keep any here.\n".to_owned();
        }
        let shown = &self.sessions[..self.sessions.len().min(MAX_SHOWN)];
        let mut out = table(shown, style::screen_width());
        out.push('\n');
        if self.sessions.len() > shown.len() {
            let older = plural(self.sessions.len() - shown.len(), "older session");
            out.push_str(&format!(
                "{older} not shown. Add a word to find one, or --json for all.\n"
            ));
        }
        out + "`devdocs continue --session ID` prints what one said and did.\n"
    }

    fn found_problem(&self) -> bool {
        !self.words.is_empty() && self.sessions.is_empty()
    }
}

fn table(sessions: &[SessionView], columns: usize) -> String {
    let widest = |text_of: fn(&SessionView) -> &str| {
        let widths = sessions.iter().map(|session| printable(text_of(session)).width());
        widths.max().unwrap_or_default()
    };
    let id_columns = widest(|session| &session.short_id);
    let agent_columns = widest(agent);
    let text_columns = columns.saturating_sub(INDENT.len());
    let mut lines = Vec::new();
    for session in sessions {
        let id = style::cell(&printable(&session.short_id), id_columns);
        let start = format!("{}  {}", session.when, style::cell(agent(session), agent_columns));
        let room = columns.saturating_sub(format!("{id}  {start}  ").width());
        let rest = format!("{start}  {}", whereabouts(session, room));
        lines.push(format!("{}  {}", paint(ID, id), paint(DIM, rest.trim_end())));
        let own = if session.current { "(this session) " } else { "" };
        let about = format!("{own}{}", printable(&session.about));
        lines.push(format!("{INDENT}{}", style::fit(&about, text_columns)));
        for line in &session.matches {
            let kind = paint(DIM, format!("{:>KIND_COLUMNS$}: ", line.kind));
            let text = style::fit(
                &printable(&line.text),
                text_columns.saturating_sub(KIND_COLUMNS + ": ".len()),
            );
            lines.push(format!("{INDENT}{kind}{text}"));
        }
    }
    lines.join("\n") + "\n"
}

fn agent(session: &SessionView) -> &str {
    session.agent.as_deref().unwrap_or("-")
}

/// The branch and the task. A long branch leaves the task half of the room.
fn whereabouts(session: &SessionView, columns: usize) -> String {
    let branch = printable(session.branch.as_deref().unwrap_or("-"));
    let Some(task) = &session.task else {
        return style::fit(&branch, columns);
    };
    let task = format!("  task {}", printable(task));
    let branch = style::fit(&branch, columns.saturating_sub(task.width()).max(columns / 2));
    style::fit(&(branch + &task), columns)
}
