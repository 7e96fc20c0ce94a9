//! The recap of earlier sessions. This gathers what the journals and git know; `recap/` decides what is said.

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;

use super::Context;
use crate::advice::{Call, Operation, Value, advice};
use crate::agent;
use crate::git::Git;
use crate::journal::{Journal, Place};
use crate::project::Location;
use crate::project::history::for_recap::SinceQuery;
use crate::project::state::journals::{Journals, marks};
use crate::project::state::sessions;
use crate::recap::{self, Choice, Company, Facts, GitSince, Link, Subject};
use crate::sys::Env;
use crate::task::said::Message;

/// How many of the latest sessions a message may carry on.
const MAX_SESSIONS: usize = 6;
/// How many journals are read to find them, and after how much text no more are.
const MAX_READ: usize = 30;
const MAX_READ_BYTES: usize = 512 * 1024;
/// The longest recap of a session that was not asked for by its id, in UTF-16 units.
const MAX_LEN: usize = 3_950;
/// The same, where nothing shows that the session matters.
const MAX_LEN_IN_DOUBT: usize = 1_900;

pub struct RecapRequest<'a> {
    /// The new session's first message. Without one, the request is to go on.
    pub message: Option<&'a str>,
    /// The whole id of the session to quote.
    pub session: Option<&'a str>,
    /// In UTF-16 units.
    pub budget: usize,
}

#[derive(Serialize)]
pub struct Recap {
    /// The session that is quoted. There is none if the message is new work.
    pub session: Option<QuotedSession>,
    pub text: String,
    /// The user's messages that the text has whole.
    #[serde(skip)]
    pub messages: Vec<Message>,
}

#[derive(Serialize)]
pub struct QuotedSession {
    pub id: String,
    /// The agent's key, such as `codex`.
    pub agent: Option<String>,
    /// When it was last active.
    pub time: String,
    pub branch: Option<String>,
}

/// `None` if no earlier session is known, or none has that id.
pub fn run(context: &Context, request: &RecapRequest) -> Result<Option<Recap>> {
    let earlier = EarlierSessions::read(context, request.message, request.session);
    Ok(earlier.map(|earlier| earlier.recap(request.budget, Company::Alone)))
}

/// The recent sessions other than the caller's, with the one that it carries on.
pub struct EarlierSessions<'a> {
    context: &'a Context,
    /// The latest first.
    sessions: Vec<Journal>,
    choice: Option<Choice>,
    is_chosen_by_id: bool,
    subject: Subject,
    here: Place,
    git: GitSince,
}

impl<'a> EarlierSessions<'a> {
    pub fn read(context: &'a Context, message: Option<&str>, id: Option<&str>) -> Option<Self> {
        let Context { env, project, .. } = context;
        let journals = Journals::new(env, project);
        let mut recent = recent(&journals, env).peekable();
        if id.is_none() {
            recent.peek()?;
        }
        // Git is the slow part, so it runs while the other journals are read.
        let git = Git::around(&env.cwd);
        let query = git.clone().map(SinceQuery::start);
        let mut sessions = Vec::new();
        let mut bytes = 0;
        for journal in recent.take(MAX_SESSIONS) {
            bytes += journal
                .entries
                .iter()
                .map(|entry| entry.deed.text().len())
                .sum::<usize>();
            sessions.push(journal);
            if bytes > MAX_READ_BYTES {
                break;
            }
        }
        let subject = Subject::of(message.unwrap_or("continue"));
        let here = marks::place(env);
        let choice = if let Some(id) = id {
            sessions.retain(|journal| journal.head.session != id);
            sessions.insert(0, journals.of_session(id)?);
            Some(Choice {
                index: 0,
                link: Link::CarriesOn,
                rival: None,
            })
        } else {
            let is_feature = |branch: &&str| git.as_ref().is_some_and(|git| !git.is_default_branch(branch));
            recap::choose(&sessions, &subject, here.branch.as_deref().filter(is_feature))
        };
        let git = match (query, choice) {
            (Some(query), Some(choice)) => query.finish(project, &sessions[choice.index], &here),
            _ => GitSince::default(),
        };
        Some(Self {
            context,
            sessions,
            choice,
            is_chosen_by_id: id.is_some() && message.is_none(),
            subject,
            here,
            git,
        })
    }

    /// The id of the chosen session, if there is evidence that the caller carries on that one and no other.
    pub fn carried_on(&self) -> Option<&str> {
        let choice = self
            .choice
            .filter(|choice| choice.link == Link::CarriesOn && choice.rival.is_none())?;
        Some(&self.sessions[choice.index].head.session)
    }

    /// The task that the chosen session had last, if that very task is here.
    pub fn task(&self) -> Option<Location> {
        let Context { env, project, .. } = self.context;
        let mark = self.chosen()?.head.tasks.last()?;
        let task = sessions::locate(project, &mark.identity)?;
        mark.is_of(&marks::of(env, project, &task)).then_some(task)
    }

    pub fn recap(&self, budget: usize, company: Company) -> Recap {
        let Context { env, project, spelling } = self.context;
        let max_len = match self.choice.map(|choice| choice.link) {
            _ if self.is_chosen_by_id => budget,
            Some(Link::CarriesOn | Link::Likely) => MAX_LEN,
            Some(Link::Possible) | None => MAX_LEN_IN_DOUBT,
        };
        let more = advice![
            "If you need more, `",
            Call::new(Operation::Continue).named("session", Value::Placeholder("ID")),
            "` quotes a session at length, and `",
            Call::new(Operation::Sessions).positional(Value::Placeholder("WORDS")),
            "` searches them all."
        ];
        let now = env.now();
        let facts = Facts {
            sessions: &self.sessions,
            chosen: self.chosen(),
            rival: self.choice.and_then(|choice| self.sessions.get(choice.rival?)),
            company,
            subject: &self.subject,
            git: &self.git,
            here: &self.here,
            now: env.unix_time(),
            time_zone: now.time_zone(),
            keeps_replies: project.config.hooks.autosave,
            agent_name,
            more: &more.spell(*spelling),
        };
        let composed = recap::compose(&facts, budget.min(max_len));
        Recap {
            session: self.chosen().and_then(QuotedSession::of),
            text: composed.text,
            messages: composed.messages,
        }
    }

    fn chosen(&self) -> Option<&Journal> {
        Some(&self.sessions[self.choice?.index])
    }
}

/// The sessions that have something to pass on, the latest first, without the caller's own.
pub fn recent(journals: &Journals, env: &Env) -> impl Iterator<Item = Journal> {
    let journals = journals.latest_first().take(MAX_READ);
    journals.filter(|journal| env.actor.session() != Some(&journal.head.session) && recap::has_substance(journal))
}

fn agent_name(key: &str) -> &str {
    let agent = agent::with_key(Some(key));
    if agent.key() == key { agent.name() } else { key }
}

impl QuotedSession {
    fn of(journal: &Journal) -> Option<Self> {
        let last = journal.entries.last()?;
        Some(Self {
            id: journal.head.session.clone(),
            agent: Some(last.agent.clone()).filter(|key| !key.is_empty()),
            time: Timestamp::from_second(journal.last_active()).ok()?.to_string(),
            branch: last.place.branch.clone(),
        })
    }
}
