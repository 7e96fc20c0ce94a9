//! Lists the sessions that have a journal, finds words in them, or forgets them.

mod forget;
mod ids;
mod traces;

use std::cmp::Reverse;

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;

pub use self::forget::Forgotten;
use super::Context;
use crate::error::ErrorKind;
use crate::journal::{Deed, Entry, Journal};
use crate::project::state::journals::Journals;
use crate::project::state::sessions;
use crate::search::{MAX_WORDS, Query};
use crate::text;

const MAX_ABOUT_CHARS: usize = 200;
const MAX_MATCHING_LINES: usize = 3;

pub enum SessionsRequest {
    /// Those that hold all the words. With no words, every one.
    List(Vec<String>),
    Forget(Forgotten),
}

#[derive(Serialize)]
pub struct SessionsReport {
    pub words: Vec<String>,
    pub forgotten: bool,
    /// The latest first.
    pub sessions: Vec<SessionView>,
}

#[derive(Serialize)]
pub struct SessionView {
    pub id: String,
    /// A start of the id that no other session has.
    pub short_id: String,
    /// Whether it is the caller's own.
    pub current: bool,
    pub started: String,
    pub last_active: String,
    /// The same by the user's clock, to the minute.
    #[serde(skip)]
    pub when: String,
    pub agent: Option<String>,
    pub branch: Option<String>,
    pub worktree: Option<String>,
    pub task: Option<String>,
    /// Empty once the session is forgotten.
    pub about: String,
    pub matches: Vec<MatchingLine>,
}

#[derive(Serialize)]
pub struct MatchingLine {
    pub kind: &'static str,
    pub text: String,
}

pub fn run(context: &Context, request: &SessionsRequest) -> Result<SessionsReport> {
    let stored = Journals::new(&context.env, &context.project);
    match request {
        SessionsRequest::List(words) => list(context, &latest_first(stored.latest_first()), words),
        // What the settings hide is still on the disk.
        SessionsRequest::Forget(which) => forget_sessions(context, &latest_first(stored.stored(|_| true)), which),
    }
}

/// The whole id of the one session whose id starts with `typed`.
pub fn whole_id(context: &Context, typed: &str) -> Result<String> {
    let journals: Vec<Journal> = Journals::new(&context.env, &context.project).latest_first().collect();
    Ok(ids::find(&journals, typed)?.head.session.clone())
}

fn latest_first(journals: impl Iterator<Item = Journal>) -> Vec<Journal> {
    let mut journals: Vec<Journal> = journals.collect();
    journals.sort_by_cached_key(|journal| Reverse(journal.last_active()));
    journals
}

fn list(context: &Context, journals: &[Journal], words: &[String]) -> Result<SessionsReport> {
    let query = Query::new(words);
    if !words.is_empty() && !(1..=MAX_WORDS).contains(&query.word_count()) {
        return Err(ErrorKind::BadInput.error(
            format!("there are {} words to look for", query.word_count()),
            format!("give from 1 to {MAX_WORDS}"),
        ));
    }
    let mut sessions = Vec::new();
    for journal in journals {
        let Some(about) = about(journal) else { continue };
        let mut view = SessionView {
            about,
            ..SessionView::new(context, journal, journals)
        };
        if !words.is_empty() {
            view.matches = matching_lines(&query, journal, &view);
        }
        if words.is_empty() || !view.matches.is_empty() {
            sessions.push(view);
        }
    }
    Ok(SessionsReport {
        words: words.to_vec(),
        forgotten: false,
        sessions,
    })
}

fn forget_sessions(context: &Context, journals: &[Journal], which: &Forgotten) -> Result<SessionsReport> {
    let gone = forget::run(context, journals, which)?;
    let views = gone.iter().map(|journal| SessionView::new(context, journal, journals));
    Ok(SessionsReport {
        words: Vec::new(),
        forgotten: true,
        sessions: views.collect(),
    })
}

impl SessionView {
    /// Without any of the session's words.
    fn new(context: &Context, journal: &Journal, all: &[Journal]) -> Self {
        let Context { env, project, .. } = context;
        let id = &journal.head.session;
        let time = |seconds| Timestamp::from_second(seconds).unwrap_or_default();
        let started = journal.entries.iter().map(|entry| entry.at).min();
        let last_active = time(journal.last_active());
        let local = env.now().time_zone().to_datetime(last_active);
        let last = journal.entries.last();
        let name_of_task = |identity: &String| match sessions::locate(project, identity) {
            Some(location) => location.name,
            None => identity.rsplit('/').next().unwrap_or(identity).to_owned(),
        };
        Self {
            id: id.clone(),
            short_id: crate::journal::short_id(all, id).to_owned(),
            current: env.actor.session() == Some(id),
            started: time(started.unwrap_or_default()).to_string(),
            last_active: last_active.to_string(),
            when: local.strftime("%Y-%m-%d %H:%M").to_string(),
            agent: last.map(|entry| entry.agent.clone()).filter(|agent| !agent.is_empty()),
            branch: last.and_then(|entry| entry.place.branch.clone()),
            worktree: last.and_then(|entry| entry.place.worktree.clone()),
            task: journal.head.tasks.last().map(|mark| name_of_task(&mark.identity)),
            about: String::new(),
            matches: Vec::new(),
        }
    }
}

/// The user's first request, or else the first of what the agent said, or did. `None` where nothing is kept.
pub fn about(journal: &Journal) -> Option<String> {
    let order = |entry: &&Entry| match entry.deed {
        _ if entry.telling_message().is_some() => 0,
        Deed::Reply { .. } | Deed::Summary { .. } | Deed::Note { .. } => 1,
        _ => 2,
    };
    let with_text = journal.entries.iter().filter(|entry| !entry.deed.text().is_empty());
    let words: Vec<&str> = with_text.min_by_key(order)?.deed.text().split_whitespace().collect();
    Some(text::shorten(&words.join(" "), MAX_ABOUT_CHARS))
}

/// Empty unless the session holds every word, in whichever lines.
fn matching_lines(query: &Query, journal: &Journal, view: &SessionView) -> Vec<MatchingLine> {
    let mut texts: Vec<(&'static str, &str)> = journal.entries.iter().flat_map(|entry| texts_of(&entry.deed)).collect();
    texts.extend(view.branch.as_deref().map(|branch| ("branch", branch)));
    texts.extend(view.task.as_deref().map(|task| ("task", task)));
    let (kinds, lines): (Vec<&'static str>, Vec<&str>) = texts
        .into_iter()
        .flat_map(|(kind, text)| text.lines().map(move |line| (kind, line)))
        .unzip();
    let best = query.best_lines(&lines, MAX_MATCHING_LINES).into_iter();
    best.map(|excerpt| MatchingLine {
        kind: kinds[excerpt.line],
        text: excerpt.text,
    })
    .collect()
}

/// Each text of a deed, after its kind.
fn texts_of(deed: &Deed) -> Vec<(&'static str, &str)> {
    match deed {
        Deed::Message(message) => vec![
            ("agent", message.question.as_deref().unwrap_or_default()),
            ("user", &message.text),
        ],
        Deed::Reply { text, .. } => vec![("agent", text)],
        Deed::Summary { text, .. } | Deed::Note { text } => vec![("summary", text)],
        Deed::Edit { file } => vec![("edit", file)],
        Deed::Commit { subject, .. } => vec![("commit", subject)],
        Deed::Command { text, error } => vec![("command", text), ("error", error.as_deref().unwrap_or_default())],
        Deed::Compacted | Deed::Ended => Vec::new(),
    }
}
