//! What the new lines of a transcript have of the user's words, and of summaries that no event brought.

use crate::agent::event::Heard;
use crate::journal::Deed;
use crate::project::state::journals::Journals;
use crate::project::state::listening::Listening;
use crate::project::state::off_record::{OffRecord, Periods};
use crate::session::hook::Hook;
use crate::task::said::Message;

pub struct DatedDeed {
    /// That of its row in the transcript. With none, the deed counts as done now.
    pub time: Option<i64>,
    pub deed: Deed,
}

impl DatedDeed {
    pub fn now(deed: Deed) -> Self {
        Self { time: None, deed }
    }
}

/// What a stretch of the transcript changes in the journal's messages.
#[derive(Default)]
struct Messages {
    new: Vec<DatedDeed>,
    taken_back: Vec<Deed>,
}

/// Moves the session's bookmark to the end, and returns what the journal lacks. `in_event` are the messages that the
/// event itself brings, which the transcript may have already or get only later.
pub fn catch_up(hook: &Hook, id: &str, off_record: &OffRecord, in_event: &[Message]) -> Vec<DatedDeed> {
    let mut messages = Messages::default();
    let mut summaries = Vec::new();
    let _ = Listening::store(hook.env, hook.project).update_in_place(id, |listening: &mut Listening| {
        let mut rows = Vec::new();
        // While keeping is off the bookmark still moves on, past what is not to be kept.
        if let Some(transcript) = &hook.event.transcript {
            // No agent has both readers, so one bookmark serves.
            rows = transcript.said_since(&mut listening.bookmark);
            summaries = transcript.summaries_since(&mut listening.bookmark);
        }
        if hook.project.config.hooks.keep_prompts {
            messages = sort_out(rows, in_event, &off_record.messages, listening);
        }
    });
    if !messages.taken_back.is_empty() {
        let _ = Journals::new(hook.env, hook.project).update(id, |journal| {
            journal
                .entries
                .retain(|entry| !messages.taken_back.contains(&entry.deed))
        });
    }
    let mut deeds = messages.new;
    for summary in summaries {
        let time = summary.time;
        if !off_record.work.cover(time)
            && let Some(deed) = Deed::summary(&summary.text)
        {
            deeds.push(DatedDeed { time, deed });
        }
    }
    deeds
}

fn sort_out(rows: Vec<Heard>, in_event: &[Message], off_record: &Periods, listening: &mut Listening) -> Messages {
    let mut messages = Messages::default();
    for row in rows {
        match row {
            Heard::Said { message, time } => {
                if !off_record.cover(time)
                    && let Some(message) = message.to_keep()
                    && listening.see(&message)
                {
                    let deed = Deed::Message(message);
                    messages.new.push(DatedDeed { time, deed });
                }
            }
            Heard::TakenBack(message) => {
                let Some(message) = message.to_keep() else { continue };
                listening.unsee(&message);
                let deed = Deed::Message(message);
                messages.new.retain(|earlier| earlier.deed != deed);
                messages.taken_back.push(deed);
            }
        }
    }
    for message in in_event {
        listening.see(message);
        let deed = Deed::Message(message.clone());
        messages.new.retain(|earlier| earlier.deed != deed);
    }
    messages
}
