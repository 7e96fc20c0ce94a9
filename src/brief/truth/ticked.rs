//! What the ticks disprove: steps that were taken, a status that the work has left behind, old copies of items.

use std::ops::Range;

use super::clauses;
use super::file::WeighedFile;
use crate::brief::part::Part;
use crate::brief::stale_reason::Reason;
use crate::markdown::{Kind, fields, inline};
use crate::task::claims::{says_done, says_not_begun, says_unfinished};
use crate::task::items::is_status_label;
use crate::task::notes::{Entry, plain};
use crate::task::saved_mark::SavedMark;
use crate::task::ticks::{NamedWork, Ticks};
use crate::task::{Role, State, mentions};
use crate::text;
use crate::vocabulary::Topic;
use crate::vocabulary::note_words::{FOLLOW_UP, IN_HAND, START};

/// A longer status says more than that the work has yet to begin.
const LONG_STATUS: usize = 80;
/// How much of an entry is searched for an order to start something.
const ORDER_BYTES: usize = 32;

pub struct TickEvidence<'a> {
    pub ticks: Ticks<'a>,
    pub has_work_begun: bool,
    /// Some item is done, and all are closed.
    pub is_finished: bool,
}

/// How an entry speaks of the work that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Speech {
    /// The work is to be done, or is in hand.
    Step,
    /// The entry's words say how the work stands.
    Status,
}

impl TickEvidence<'_> {
    pub fn weigh(&self, file: &mut WeighedFile) {
        if self.has_work_begun {
            drop_denials_of_work(file);
        }
        for section in file.sections() {
            if self.heads_finished_steps(file, section) {
                for inner in file.passage(section) {
                    file.drop_section_except(inner, Reason::NamesFinishedWork, Entry::is_labelled_lasting);
                }
                continue;
            }
            if file.marks[section].is_none() {
                file.drop_entries(section, |file, entry| self.judge_entry(file, section, entry));
            }
            for index in 0..file.entries[section].len() {
                self.weigh_clauses(file, section, index);
            }
        }
    }

    /// Whether a heading such as "Next steps for Phase 2" or "Phase 2: in progress" is about closed work.
    fn heads_finished_steps(&self, file: &WeighedFile, section: usize) -> bool {
        let speech = match file.places[section].part {
            _ if file.marks[section].is_some() || file.places[section].log_entry.is_some() => return false,
            Some(Part::Next) => Speech::Step,
            Some(Part::State) => Speech::Status,
            _ => return false,
        };
        let title = file.title(section);
        !says_done(title) && self.disproves(title, speech, None)
    }

    fn judge_entry(&self, file: &WeighedFile, section: usize, entry: &Entry) -> Option<Reason> {
        if is_open_box(entry.source) && self.repeats_closed_item(entry) {
            return Some(Reason::CopyOfTickedItem);
        }
        let part = file.part_of(section, entry)?;
        let is_step_by_hand = part == Part::Next && !file.is_written_to[section] && entry.parent.is_none();
        let is_over = self.is_finished && is_step_by_hand && says_start(entry.source);
        is_over.then_some(Reason::TaskFinished)
    }

    fn repeats_closed_item(&self, entry: &Entry) -> bool {
        let text = plain(entry.source);
        let words = State::of_emoji(&text).map_or(text.as_str(), |(_, length)| text[length..].trim_start());
        self.ticks.repeated_by(words).is_some_and(|work| work.is_closed)
    }

    /// Cuts an entry's disproved clauses. An entry with no other goes whole.
    fn weigh_clauses(&self, file: &mut WeighedFile, section: usize, index: usize) {
        let entry = &file.entries[section][index];
        if !entry.is_note() || file.stale.covers(&entry.range) {
            return;
        }
        let Some(speech) = speech_of(file, section, entry) else {
            return;
        };
        // Under a title such as "Commits", finished work may rightly be called pending.
        let title = entry
            .parent
            .map_or(file.title(section), |outer| file.entries[section][outer].label);
        let is_in_state = file.places[section].part == Some(Part::State) && entry.parent.is_none();
        if (speech == Speech::Status || is_in_state) && FOLLOW_UP.occurs_in(&text::key(title)) {
            return;
        }
        let mark = file.marks[section].as_ref();
        let is_disproved = |source: &str| self.disproves(&plain(source), speech, mark);
        // A label that names work is the subject of all that follows it, and a row is one statement.
        let is_one_statement = !mentions::find(entry.label).is_empty() || matches!(entry.block.kind, Kind::Row { .. });
        let clauses = if is_one_statement || entry.is_title() {
            vec![entry.range.clone()]
        } else {
            clauses::of(file.doc, &entry.value, file.is_written_to[section])
        };
        let mut disproved = clauses.clone();
        disproved.retain(|clause| is_disproved(file.doc.slice(clause)));
        if disproved.len() == clauses.len() || clauses.len() == 1 && is_disproved(entry.source) {
            disproved = vec![entry.extent.clone()];
            if speech == Speech::Step && mark.is_none() && self.starts_a_phase(entry) {
                disproved.extend(self.steps_around(file, section, index));
            }
        }
        let mentions_phase = !says_start(entry.source)
            && self
                .ticks
                .named_in(&plain(entry.source))
                .iter()
                .any(|work| work.is_heading);
        for range in disproved {
            if speech == Speech::Step && range == entry.extent && file.is_written_to[section] && mentions_phase {
                file.stale.doubt(range, Reason::NamesFinishedWork);
            } else {
                file.stale.add(range, Reason::NamesFinishedWork);
            }
        }
    }

    /// A numbered list that starts a finished phase was written before that phase, and its other steps are past too
    /// unless they name open work. Where `update` writes, only the earlier steps are taken to be.
    fn steps_around(&self, file: &WeighedFile, section: usize, index: usize) -> Vec<Range<usize>> {
        let entries = file.entries[section];
        let block = entries[index].block;
        if !file.doc.text()[block.start..].starts_with(|c: char| c.is_ascii_digit()) {
            return Vec::new();
        }
        let is_sibling = |step: &&Entry| step.block.parent == block.parent;
        let is_past = |step: &&Entry| {
            let names_open_work = || {
                self.ticks
                    .named_in(&plain(step.source))
                    .iter()
                    .any(|work| !work.is_closed)
            };
            step.block.kind == block.kind && !file.stale.covers(&step.extent) && !names_open_work()
        };
        let mut steps: Vec<&Entry> = entries[..index]
            .iter()
            .rev()
            .filter(is_sibling)
            .take_while(is_past)
            .collect();
        if !file.is_written_to[section] {
            steps.extend(entries[index + 1..].iter().filter(is_sibling).take_while(is_past));
        }
        steps.iter().map(|step| step.extent.clone()).collect()
    }

    fn starts_a_phase(&self, entry: &Entry) -> bool {
        let text = plain(entry.source);
        says_start(&text) && self.ticks.named_in(&text).iter().any(|work| work.is_heading)
    }

    /// Whether a plain text speaks of closed work, and of no other, as if it were still to do.
    fn disproves(&self, text: &str, speech: Speech, mark: Option<&SavedMark>) -> bool {
        let named = self.ticks.named_in(text);
        if named.is_empty() || named.iter().any(|work| !work.is_closed) {
            return false;
        }
        // Whoever saved the text knew of the ticks that were there then.
        let was_known = |work: &NamedWork| mark.is_some_and(|mark| mark.closed_names.contains(&work.name));
        if named.iter().all(was_known) {
            return false;
        }
        if speech == Speech::Step && self.ticks.repeated_by(text).is_some() {
            return true;
        }
        let is_news = says_done(text) || FOLLOW_UP.occurs_in(&text::key(text));
        !is_news && (speech == Speech::Step || says_unfinished(text) && !mentions::find(text).is_empty())
    }
}

/// None for an entry that does not speak of the present.
fn speech_of(file: &WeighedFile, section: usize, entry: &Entry) -> Option<Speech> {
    match file.part_of(section, entry)? {
        Part::Next => Some(Speech::Step),
        Part::Handoff if file.places[section].topic == Some(Topic::Next) => Some(Speech::Step),
        Part::State if file.marks[section].is_none() && IN_HAND.occurs_in(&text::key(entry.label)) => {
            // "Current phase: Phase 2" says what is in hand, and "Phase 2: the routes" does not.
            let names_work = !mentions::find(entry.label).is_empty();
            Some(if names_work { Speech::Status } else { Speech::Step })
        }
        // A list of progress only grows, and tells of the past.
        Part::State if file.places[section].has_own_heading && !file.places[section].is_kept_up_to_date() => None,
        Part::State => Some(Speech::Status),
        Part::Notes if may_be_appended(file, section, entry) => None,
        Part::Notes | Part::Plan if says_start(entry.source) => Some(Speech::Step),
        Part::Notes if file.is_top(section) && IN_HAND.occurs_in(&text::key(entry.label)) => Some(Speech::Status),
        _ => None,
    }
}

/// Whether `update` may have added the entry as a note, which can start with any word. A numbered list
/// is taken for a person's steps, apart from its last entry.
fn may_be_appended(file: &WeighedFile, section: usize, entry: &Entry) -> bool {
    let is_numbered = file.doc.text()[entry.block.start..].starts_with(|c: char| c.is_ascii_digit());
    let is_last = file.entries[section]
        .last()
        .is_some_and(|last| last.range == entry.range);
    file.role == Role::Context && !file.is_top(section) && (!is_numbered || is_last)
}

fn says_start(source: &str) -> bool {
    START.starts(&text::key(&source[..source.floor_char_boundary(ORDER_BYTES)]))
}

fn is_open_box(source: &str) -> bool {
    let state = match inline::box_mark(source) {
        Some(mark) => Some(State::of_mark(&source[mark])),
        None => State::of_emoji(source).map(|(state, _)| state),
    };
    state.is_some_and(|state| !state.is_closed()) || source.starts_with('❌')
}

/// Drops each status that says that nothing has begun. The file's steps are as old as that status, unless `update` may
/// have replaced them since.
fn drop_denials_of_work(file: &mut WeighedFile) {
    let mut is_from_before_work = false;
    for section in file.sections() {
        if file.marks[section].is_some() {
            continue;
        }
        let status = fields::labelled(file.title(section)).filter(|field| is_status_label(field.label));
        if status.is_some_and(|field| says_not_begun(field.value)) && !file.is_top(section) {
            file.drop_section_except(section, Reason::WorkHasBegun, Entry::is_labelled_lasting);
            is_from_before_work |= file
                .doc
                .ancestry(section)
                .all(|outer| mentions::leading(file.title(outer)).is_none());
        }
        for entry in file.entries[section] {
            let is_status = entry.is_note() && file.part_of(section, entry) == Some(Part::State);
            if is_status && denies_any_work(file, section, entry) {
                file.stale.add(entry.extent.clone(), Reason::WorkHasBegun);
                is_from_before_work |= file.is_top(section);
            }
        }
    }
    for section in file.sections() {
        let place = file.places[section];
        let is_old_step = place.part == Some(Part::Next) && !file.is_written_to[section] && place.log_entry.is_none();
        if is_from_before_work && is_old_step {
            file.drop_section_except(section, Reason::WorkHasBegun, Entry::is_labelled_lasting);
        }
    }
}

/// Whether an entry gives the whole task's status as "Planning" or the like.
fn denies_any_work(file: &WeighedFile, section: usize, entry: &Entry) -> bool {
    let is_field = Part::of_label(entry) == Some(Part::State) && !entry.label.is_empty();
    let is_about_task =
        file.is_top(section) || file.places[section].opens_passage && file.places[section].has_plain_heading;
    let is_only_entry = file.entries[section].len() == 1;
    if !is_about_task || entry.parent.is_some() || !is_field && !is_only_entry || entry.value.len() > LONG_STATUS {
        return false;
    }
    let status = plain(file.doc.slice(&entry.value));
    says_not_begun(&status) && mentions::find(entry.source).is_empty()
}
