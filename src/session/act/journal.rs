//! Adds an event to the session's journal, with the messages and summaries in the new lines of the transcript.

use super::commits;
use super::listen::{self, DatedDeed};
use crate::agent::event::EventKind;
use crate::journal::{Adoption, Deed, Entry};
use crate::project::Location;
use crate::project::state::journals::{Journals, marks};
use crate::project::state::off_record::OffRecord;
use crate::project::state::sessions::{self, Session};
use crate::session::hook::Hook;
use crate::session::step::Step;
use crate::task::said::Message;

/// Runs before the event is answered, so that a brief in the answer lacks nothing.
pub fn record_event(hook: &Hook, session: &Session, steps: &[Step]) {
    let was_compacted = steps.iter().any(|step| matches!(step, Step::CountCompaction));
    let is_time_to_listen = !hook.event.in_subagent && (was_compacted || is_time_to_listen(hook));
    // A period in which keeping is off must be noted even where nothing is kept.
    let off_record = is_time_to_listen.then(|| OffRecord::current(hook.env, hook.project));
    let Some(id) = hook.env.actor.session() else { return };
    if !hook.keeps_journal() {
        return;
    }
    let mut deeds = Vec::new();
    if let Some(off_record) = &off_record {
        let said: Vec<Message> = hook.event.said.iter().filter_map(Message::to_keep).collect();
        deeds = listen::catch_up(hook, id, off_record, &said);
        if was_compacted {
            deeds.push(DatedDeed::now(Deed::Compacted));
        }
        deeds.extend(said.into_iter().map(Deed::Message).map(DatedDeed::now));
    }
    deeds.extend(steps.iter().flat_map(|step| deeds_of(hook, step)).map(DatedDeed::now));
    let is_turn_end = matches!(hook.event.kind, EventKind::TurnEnd { .. });
    if deeds.is_empty() && !is_turn_end {
        return;
    }
    let task = task_of(hook, session);
    add(hook, id, task.as_ref(), deeds);
    // The agent may have rewritten the task by hand in this turn, or taken it up with a command that could not write here.
    if is_turn_end && let Some(task) = &task {
        Journals::new(hook.env, hook.project).take_up(id, task, Adoption::ThisTurn);
    }
}

pub fn record_summary(hook: &Hook, session: &Session, summary: &str) {
    if hook.may_journal_summaries()
        && let Some(id) = hook.env.actor.session()
        && let Some(deed) = Deed::summary(summary)
    {
        add(hook, id, task_of(hook, session).as_ref(), vec![DatedDeed::now(deed)]);
    }
}

fn deeds_of(hook: &Hook, step: &Step) -> Vec<Deed> {
    match step {
        Step::Record(deed) => vec![deed.clone()],
        Step::KeepReply(reply) => Vec::from_iter(Deed::reply(reply)),
        Step::RecordCommits { since } => commits::made_since(hook, *since),
        _ => Vec::new(),
    }
}

fn add(hook: &Hook, id: &str, task: Option<&Location>, mut deeds: Vec<DatedDeed>) {
    let hooks = &hook.project.config.hooks;
    deeds.retain(|dated| dated.deed.is_allowed(hooks.keep_prompts, hooks.autosave));
    let journals = Journals::new(hook.env, hook.project);
    let is_only_an_end = deeds.iter().all(|dated| dated.deed == Deed::Ended);
    if deeds.is_empty() || is_only_an_end && !journals.has(id) {
        return;
    }
    let place = marks::place(hook.env);
    let version = task.map(|task| marks::version_of_notes(hook.project, task));
    let mut entries = Vec::new();
    for DatedDeed { time, deed } in deeds {
        // The notes may have been saved between a message and its being read from the transcript.
        let was_heard_late = time.is_some() && matches!(deed, Deed::Message(_));
        let at = time.unwrap_or(hook.env.unix_time());
        let mut entry = Entry::new(at, hook.agent.key(), place.clone(), deed);
        entry
            .tasks
            .extend(task.map(|task| sessions::identity(hook.project, task)));
        if !was_heard_late {
            entry.notes.extend(version);
        }
        entries.push(entry);
    }
    let _ = journals.add(id, &entries, task);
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

/// A task that is gone or archived gets no more entries.
fn task_of(hook: &Hook, session: &Session) -> Option<Location> {
    sessions::locate(hook.project, &hook.task_in_hand(session)?).filter(|task| !task.archived)
}
