//! Adds an event to the session's journal, with the messages and summaries in the new lines of the transcript.

use super::commits;
use crate::agent::event::{EventKind, Heard, Summary};
use crate::journal::{Adoption, Deed, Entry};
use crate::project::Location;
use crate::project::state::journals::{Journals, marks};
use crate::project::state::listening::Listening;
use crate::project::state::off_record::OffRecord;
use crate::project::state::sessions::{self, Session};
use crate::session::hook::Hook;
use crate::session::step::Step;
use crate::task::said::Message;

/// A deed with its time, if that is not now.
type DatedDeed = (Option<i64>, Deed);

/// Runs before the event is answered, so that a brief in the answer lacks nothing.
pub fn record_event(hook: &Hook, session: &Session, steps: &[Step]) {
    let was_compacted = steps.iter().any(|step| matches!(step, Step::CountCompaction));
    let is_time_to_listen = !hook.event.in_subagent && (was_compacted || is_time_to_listen(hook));
    // A period in which keeping is off must be noted even where nothing is kept.
    let off_record = is_time_to_listen.then(|| OffRecord::current(hook.env, hook.project));
    if !hook.keeps_journal() {
        return;
    }
    let mut deeds = off_record
        .map(|off_record| listen(hook, &off_record))
        .unwrap_or_default();
    if was_compacted {
        deeds.push((None, Deed::Compacted));
    }
    if is_time_to_listen {
        deeds.extend(
            hook.event
                .said
                .iter()
                .filter_map(Deed::message)
                .map(|deed| (None, deed)),
        );
    }
    for step in steps {
        let of_step = match step {
            Step::Record(deed) => vec![deed.clone()],
            Step::KeepReply(reply) => Vec::from_iter(Deed::reply(reply)),
            Step::RecordCommits { since } => commits::made_since(hook, *since),
            _ => Vec::new(),
        };
        deeds.extend(of_step.into_iter().map(|deed| (None, deed)));
    }
    add(hook, session, deeds);
    // The agent may have rewritten the task by hand in this turn, or taken it up with a command that could not write here.
    if let EventKind::TurnEnd { .. } = hook.event.kind
        && let Some(id) = hook.env.actor.session()
        && let Some(task) = task_of(hook, session)
    {
        Journals::new(hook.env, hook.project).take_up(id, &task, Adoption::ThisTurn);
    }
}

pub fn record_summary(hook: &Hook, session: &Session, summary: &str) {
    if hook.may_journal_summaries()
        && let Some(deed) = Deed::summary(summary)
    {
        add(hook, session, vec![(None, deed)]);
    }
}

fn add(hook: &Hook, session: &Session, mut deeds: Vec<DatedDeed>) {
    let hooks = &hook.project.config.hooks;
    deeds.retain(|(_, deed)| deed.is_allowed(hooks.keep_prompts, hooks.autosave));
    let Some(id) = hook.env.actor.session() else { return };
    let journals = Journals::new(hook.env, hook.project);
    let is_only_an_end = || deeds.iter().all(|(_, deed)| *deed == Deed::Ended);
    if deeds.is_empty() || is_only_an_end() && !journals.path(id).is_some_and(|path| path.is_file()) {
        return;
    }
    let task = task_of(hook, session);
    let place = marks::place(hook.env);
    let version = task.as_ref().map(|task| marks::version_of_notes(hook.project, task));
    let as_entry = |(time, deed): DatedDeed| Entry {
        at: time.unwrap_or(hook.env.unix_time()),
        agent: hook.agent.key().to_owned(),
        place: place.clone(),
        tasks: Vec::from_iter(task.as_ref().map(|task| sessions::identity(hook.project, task))),
        // The notes may have been saved between a message and its being read from the transcript.
        notes: match (time, &deed) {
            (Some(_), Deed::Message(_)) => Vec::new(),
            _ => Vec::from_iter(version),
        },
        is_retired: false,
        deed,
    };
    let entries: Vec<Entry> = deeds.into_iter().map(as_entry).collect();
    let _ = journals.add(id, &entries, task.as_ref());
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

/// What the transcript has of the user's words and of summaries that no event brought. The transcript lags behind the event.
fn listen(hook: &Hook, off_record: &OffRecord) -> Vec<DatedDeed> {
    let Some(id) = hook.env.actor.session() else {
        return Vec::new();
    };
    let mut heard: Vec<(Option<i64>, Message)> = Vec::new();
    let mut taken_back = Vec::new();
    let mut summaries = Vec::new();
    let _ = Listening::store(hook.env, hook.project).update_in_place(id, |listening: &mut Listening| {
        let transcript = hook.event.transcript.as_ref();
        // While keeping is off the bookmark still moves on, past what is not to be kept.
        let rows = transcript.map(|transcript| transcript.said_since(&mut listening.bookmark));
        // No agent has both readers, so one bookmark serves.
        if let Some(transcript) = transcript
            && let Some(read) = transcript.read_summaries
        {
            summaries = read(&transcript.path, &mut listening.bookmark);
            summaries.retain(|summary| !off_record.work.cover(summary.time));
        }
        if !hook.project.config.hooks.keep_prompts {
            return;
        }
        for row in rows.unwrap_or_default() {
            match row {
                Heard::Said { message, time } => {
                    if !off_record.messages.cover(time)
                        && let Some(message) = message.to_keep()
                        && listening.see(&message)
                    {
                        heard.push((time, message));
                    }
                }
                Heard::TakenBack(message) => {
                    let Some(message) = message.to_keep() else { continue };
                    listening.unsee(&message);
                    heard.retain(|(_, earlier)| *earlier != message);
                    taken_back.push(Deed::Message(message));
                }
            }
        }
        for message in hook.event.said.iter().filter_map(Message::to_keep) {
            listening.see(&message);
            heard.retain(|(_, earlier)| *earlier != message);
        }
    });
    if !taken_back.is_empty() {
        let journals = Journals::new(hook.env, hook.project);
        let _ = journals.update(id, |journal| {
            journal.entries.retain(|entry| !taken_back.contains(&entry.deed))
        });
    }
    let messages = heard.into_iter().map(|(time, message)| (time, Deed::Message(message)));
    let as_deed = |summary: Summary| Some((summary.time, Deed::summary(&summary.text)?));
    messages.chain(summaries.into_iter().filter_map(as_deed)).collect()
}

/// A task that is gone or archived gets no more entries.
fn task_of(hook: &Hook, session: &Session) -> Option<Location> {
    sessions::locate(hook.project, &hook.task_in_hand(session)?).filter(|task| !task.archived)
}
