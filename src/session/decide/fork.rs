//! A forked session is a copy of another's conversation under a new id. Its transcript shows whose, and it gets that
//! session's task or note. Without such evidence it gets nothing.

use std::fs::File;
use std::io::Read;

use memchr::memmem;

use crate::agent::event::{EventKind, Heard, StartCause, Transcript};
use crate::journal::{Entry, Journal};
use crate::project::state::journals::Journals;
use crate::project::state::listening::Bookmark;
use crate::project::state::sessions::{self, Session};
use crate::session::hook::Hook;

/// How much of a transcript's start is searched for another session's id.
const SEARCHED_BYTES: u64 = 256 * 1024;
/// How far the time of a message's row may be from that of its hook.
const MAX_SECONDS_APART: u64 = 60;

/// The copy may not be on disk when the session starts, so the search goes on until the first turn is over.
pub fn follow_parent(hook: &Hook, session: &mut Session) {
    let is_last_try = match hook.event.kind {
        EventKind::Start(StartCause::Forked) => {
            session.seeks_parent = true;
            false
        }
        EventKind::Prompt { .. } => false,
        EventKind::BeforeCompaction | EventKind::TurnEnd { .. } => true,
        _ => return,
    };
    if !session.seeks_parent || session.task.is_some() {
        return;
    }
    let parent = parent(hook);
    session.seeks_parent = parent.is_none() && !is_last_try;
    let Some(parent) = parent else { return };
    if let Some(live) = last_task(&parent).and_then(|task| hook.live_task(task)) {
        session.bind_task(hook.project, &sessions::identity(hook.project, &live.location));
    } else if hook.keeps_journal() {
        Journals::new(hook.env, hook.project).inherit_note(&parent.head.session);
    }
}

fn parent(hook: &Hook) -> Option<Journal> {
    let transcript = hook.event.transcript.as_ref()?;
    let mut start = Vec::new();
    let file = File::open(Some(&transcript.path).filter(|path| path.is_file())?).ok()?;
    file.take(SEARCHED_BYTES).read_to_end(&mut start).ok()?;
    let journals = Journals::new(hook.env, hook.project);
    let mut others: Vec<Journal> = journals
        .stored(|head| hook.env.actor.session() != Some(&head.session))
        .collect();
    let index = that_heard_last_message(transcript, &others).or_else(|| named_first(&start, &others))?;
    Some(others.swap_remove(index))
}

/// The session that heard the same words at the same time. Earlier forks of it did too, and must agree on the task.
fn that_heard_last_message(transcript: &Transcript, others: &[Journal]) -> Option<usize> {
    /// The fork's own first messages follow those that were copied.
    const MESSAGES_TRIED: usize = 3;

    let heard = transcript.said_since(&mut Bookmark::default());
    let dated = heard.iter().rev().filter_map(|row| match row {
        Heard::Said { message, time } if !message.is_acknowledgement() => Some((message.to_keep()?, (*time)?)),
        _ => None,
    });
    for (message, time) in dated.take(MESSAGES_TRIED) {
        let is_same =
            |entry: &Entry| entry.telling_message() == Some(&message) && entry.at.abs_diff(time) <= MAX_SECONDS_APART;
        let mut hearers = (0..others.len()).filter(|&index| others[index].entries.iter().any(is_same));
        if let Some(first) = hearers.next() {
            let do_agree = hearers.all(|other| last_task(&others[other]) == last_task(&others[first]));
            return do_agree.then_some(first);
        }
    }
    None
}

/// The session whose id is the value of a field. In what was said or printed, the quotation marks would be escaped.
fn named_first(transcript: &[u8], others: &[Journal]) -> Option<usize> {
    let position = |journal: &Journal| memmem::find(transcript, format!(":\"{}\"", journal.head.session).as_bytes());
    let named = (0..others.len()).filter_map(|index| Some((position(&others[index])?, index)));
    named.min().map(|(_, index)| index)
}

fn last_task(journal: &Journal) -> Option<&str> {
    Some(&journal.head.tasks.last()?.identity)
}
