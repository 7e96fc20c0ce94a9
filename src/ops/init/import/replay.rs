//! Turns a past session's events into the entries that the hooks would have made of them.

use std::rc::Rc;

use super::checkouts::{Checkout, Checkouts};
use super::commits::History;
use super::earlier_record::EarlierRecord;
use crate::agent::event::RanCommand;
use crate::agent::past::{Moment, PastEvent, PastSession};
use crate::journal::commands::OpenFailures;
use crate::journal::{Deed, Entry, Journal, Place};
use crate::project::state::off_record::OffRecord;
use crate::project::state::plans::{CapturedPlan, PlanApproval};
use crate::sys::absolute;
use crate::task::said::Message;

/// A journal is thinned whenever it has this many entries, which is more than thinning leaves.
const MAX_ENTRIES: usize = 2_000;
/// Git is asked about each.
const MAX_NAMED_COMMITS: usize = 10;

/// What holds for all sessions of the project.
pub struct Rules<'a> {
    pub off_record: OffRecord,
    /// Until then, in seconds since 1970, another repository was in the folder.
    pub replaced_at: i64,
    pub checkouts: Checkouts<'a>,
    pub history: History,
}

pub struct Replay<'a> {
    rules: &'a Rules<'a>,
    agent_key: &'static str,
    pub earlier: EarlierRecord,
    pub journal: Journal,
    pub plan: Option<CapturedPlan>,
    /// The first commits that the session began on or made.
    pub named_commits: Vec<String>,
    /// Where the session last was in the project. A step outside it does not make it another project's session.
    checkout: Option<Rc<Checkout>>,
    open_failures: OpenFailures,
    /// Version 0.2.0 heard this turn's message and no longer has it, so it was forgotten or keeping was off. The rest
    /// of the turn may repeat it, and stays out too.
    is_turn_withheld: bool,
}

impl<'a> Replay<'a> {
    pub fn new(rules: &'a Rules, agent_key: &'static str, session: &PastSession, earlier: EarlierRecord) -> Self {
        Self {
            rules,
            agent_key,
            is_turn_withheld: earlier.was_listened_to(0),
            earlier,
            journal: Journal::new(&session.id),
            plan: None,
            named_commits: Vec::from_iter(session.first_commit.clone()),
            checkout: rules.checkouts.around(&session.start.folder),
            open_failures: OpenFailures::default(),
        }
    }

    pub fn take(&mut self, moment: &Moment, event: PastEvent) {
        if let Some(checkout) = self.rules.checkouts.around(&moment.folder) {
            self.checkout = Some(checkout);
        }
        let Some(checkout) = self.checkout.clone() else { return };
        if moment.time <= self.rules.replaced_at || self.earlier.has_all_at(moment.time) {
            return;
        }
        let hooks = &checkout.project.config.hooks;
        let off_record = &self.rules.off_record;
        let keeps_messages = hooks.keep_prompts && !off_record.messages.cover(Some(moment.time));
        let keeps_work = hooks.autosave && !off_record.work.cover(Some(moment.time)) && !self.is_turn_withheld;
        let mut deeds = Vec::new();
        match event {
            PastEvent::Said(message) => deeds.extend(self.hear(&message, moment)),
            PastEvent::TakenBack(message) => self.take_back(&message),
            PastEvent::Compacted => deeds.push(Deed::Compacted),
            PastEvent::Ran {
                command,
                output,
                started,
            } => deeds = self.after_command(&command, &output, started, moment),
            _ if !keeps_work => {}
            PastEvent::Replied(reply) => deeds.extend(Deed::reply(&reply)),
            PastEvent::Summarised(summary) => deeds.extend(Deed::summary(&summary)),
            PastEvent::Edited(file) => {
                let file = checkout.name_of(&absolute(&moment.folder, &file));
                deeds.extend(file.map(|file| Deed::Edit { file }));
            }
            PastEvent::Planned(text, approval) => self.keep_plan(&text, approval, moment),
        }
        deeds.retain(|deed| deed.is_allowed(keeps_messages, keeps_work));
        let place = Place {
            branch: moment.branch.clone(),
            worktree: checkout.worktree.clone(),
        };
        for deed in deeds {
            self.journal
                .entries
                .push(Entry::new(moment.time, self.agent_key, place.clone(), deed));
        }
        if self.journal.entries.len() >= MAX_ENTRIES {
            self.journal.thin();
        }
    }

    /// Of the messages that a hook heard, only those that are still kept are returned, to give them their times.
    fn hear(&mut self, message: &Message, moment: &Moment) -> Option<Deed> {
        let message = message.to_keep()?;
        let was_heard = self.earlier.was_heard(&message, moment.offset);
        // A bare "yes" goes on with the turn before it, and 0.2.0 kept none.
        let begins_turn = !message.is_acknowledgement();
        let deed = Deed::Message(message);
        let is_lost = was_heard && !self.earlier.has(&deed);
        if begins_turn {
            self.is_turn_withheld = is_lost;
        }
        (!is_lost).then_some(deed)
    }

    fn take_back(&mut self, message: &Message) {
        let deed = Deed::message(message);
        let entries = &mut self.journal.entries;
        if let Some(index) = entries.iter().rposition(|entry| Some(&entry.deed) == deed.as_ref()) {
            entries.remove(index);
        }
    }

    fn after_command(&mut self, command: &RanCommand, output: &str, started: i64, moment: &Moment) -> Vec<Deed> {
        let mut deeds = Vec::from_iter(self.open_failures.note(&command.text, command.error.as_deref()));
        let worktree = self.checkout.as_ref().and_then(|checkout| checkout.worktree.as_deref());
        for commit in self
            .rules
            .history
            .made_by(&command.text, output, worktree, started, moment.time)
        {
            let deed = Deed::commit(&commit.id, &commit.subject);
            if self.journal.entries.iter().all(|entry| entry.deed != deed) {
                deeds.push(deed);
            }
            if self.named_commits.len() < MAX_NAMED_COMMITS {
                self.named_commits.push(commit.id);
            }
        }
        deeds
    }

    /// A draft gives way to a plan that was approved.
    fn keep_plan(&mut self, text: &str, approval: PlanApproval, moment: &Moment) {
        let gives_way = approval == PlanApproval::NotSeen && self.plan.as_ref().is_some_and(|plan| plan.approved);
        if !gives_way && !text.trim().is_empty() {
            let session = Some(self.journal.head.session.as_str());
            self.plan = Some(CapturedPlan::new(text, approval, session, moment.time));
        }
    }
}
