//! Keeps what the user says, from the event itself and from the new lines of the transcript.

use crate::agent::event::{EventKind, Heard};
use crate::project::state::off_record::OffRecord;
use crate::project::state::said::{self, KeptMessage, KeptMessages, Listening, Owner, SaidStore};
use crate::project::state::sessions::{self, Session};
use crate::session::hook::Hook;
use crate::task::said::Message;

/// A change to the kept messages.
enum Change {
    /// The user has just said it.
    Add(Message),
    /// The transcript has it, and may be a copy of another session's.
    AddIfMissing(Message),
    Remove(Message),
}

pub fn listen(hook: &Hook, session: &Session, was_compacted: bool) {
    let Some(id) = hook.env.actor.session() else { return };
    if hook.event.in_subagent || !(was_compacted || is_time_to_listen(hook)) {
        return;
    }
    let off_record = OffRecord::current(hook.env, hook.project);
    if !hook.project.has_opted_in() {
        return;
    }
    let _ = Listening::store(hook.env, hook.project).update_in_place(id, |listening: &mut Listening| {
        let transcript = hook.event.transcript.as_ref();
        // While keeping is off the bookmark still moves on, past what is not to be kept.
        let in_transcript = transcript.map(|transcript| transcript.said_since(&mut listening.bookmark));
        let earlier_compactions = listening.compactions;
        listening.compactions += u32::from(was_compacted);
        if !hook.project.config.hooks.keep_prompts {
            return;
        }
        let task = task_of_session(hook, session);
        let changes = hear(listening, in_transcript.unwrap_or_default(), &off_record);
        keep(hook, id, task.clone(), earlier_compactions, changes);
        let mut just_said = Vec::new();
        for message in hook.event.said.iter().filter_map(Message::to_keep) {
            listening.see(&message);
            just_said.push(Change::Add(message));
        }
        keep(hook, id, task, listening.compactions, just_said);
    });
}

/// Tools are used too often to read the transcript after each, and it is read at the end of the turn anyway.
fn is_time_to_listen(hook: &Hook) -> bool {
    match hook.event.kind {
        EventKind::Prompt { .. } | EventKind::BeforeCompaction | EventKind::TurnEnd { .. } | EventKind::End { .. } => {
            true
        }
        _ => !hook.event.said.is_empty(),
    }
}

/// What was said since the last time, in order. The transcript lags behind the event.
fn hear(listening: &mut Listening, in_transcript: Vec<Heard>, off_record: &OffRecord) -> Vec<Change> {
    let mut changes = Vec::new();
    for heard in in_transcript {
        match heard {
            Heard::Said { message, time } => {
                if !off_record.messages.cover(time)
                    && let Some(message) = message.to_keep()
                    && listening.see(&message)
                {
                    changes.push(Change::AddIfMissing(message));
                }
            }
            Heard::TakenBack(message) => {
                if let Some(message) = message.to_keep() {
                    listening.unsee(&message);
                    changes.push(Change::Remove(message));
                }
            }
        }
    }
    changes
}

fn keep(hook: &Hook, session: &str, task: Option<String>, compactions: u32, changes: Vec<Change>) {
    let owner = match task {
        Some(task) => {
            said::hand_to_task(hook.env, hook.project, &task);
            Owner::Task(task)
        }
        None => Owner::Session(session.to_owned()),
    };
    let store = SaidStore::new(hook.env, hook.project);
    let as_kept = |message| KeptMessage {
        message,
        session: session.to_owned(),
        compactions,
    };
    let _ = match &changes[..] {
        [] => Ok(()),
        // This is what nearly every prompt comes to, and it needs none of the earlier messages.
        [Change::Add(message)] => store.add(&owner, vec![as_kept(message.clone())]),
        _ => store.update(&owner, |kept: &mut KeptMessages| {
            for change in changes {
                match change {
                    Change::AddIfMissing(message) if kept.holds(&message) => {}
                    Change::Add(message) | Change::AddIfMissing(message) => kept.add(as_kept(message)),
                    Change::Remove(message) => kept.remove(&message),
                }
            }
        }),
    };
}

/// A task that is gone or archived gets no more messages.
fn task_of_session(hook: &Hook, session: &Session) -> Option<String> {
    let task = hook.task_in_hand(session)?;
    if sessions::locate(hook.project, &task)?.archived {
        return None;
    }
    Some(task)
}
