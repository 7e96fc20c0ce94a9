//! What the ticks speak against: steps that were taken, a status that the work has left behind, old copies of items.
//!
//! A note that is nothing but closed work, such as "Start Phase 1", is removed. One that says more is only doubted.

use super::file::WeighedFile;
use super::plan::is_numbered_step;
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
use crate::vocabulary::note_words::{BEFORE_ID, FOLLOW_UP, IN_HAND, NOT_BEGUN, START};
use crate::vocabulary::{Topic, id_prefix};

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
            weigh_denials_of_work(file);
        }
        for section in file.sections() {
            if self.heads_finished_steps(file, section) {
                for inner in file.passage(section) {
                    file.doubt_section(inner, Reason::NamesFinishedWork);
                }
            }
            for entry in file.entries[section] {
                if entry.is_note() && !file.stale.covers(&entry.range) {
                    self.weigh_entry(file, section, entry);
                }
            }
            self.doubt_list_of_finished_phase(file, section);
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

    fn weigh_entry(&self, file: &mut WeighedFile, section: usize, entry: &Entry) {
        let Some(reason) = self.judge_entry(file, section, entry) else {
            return;
        };
        let has_details = entry.extent.end > entry.range.end;
        if reason != Reason::TaskFinished && !has_details && self.is_only_closed_work(&words_of(entry)) {
            file.stale.removed.add(entry.extent.clone(), reason);
        } else {
            file.stale.doubted.add(entry.extent.clone(), reason);
        }
    }

    fn judge_entry(&self, file: &WeighedFile, section: usize, entry: &Entry) -> Option<Reason> {
        let is_saved = file.marks[section].is_some();
        let repeats_closed_item = || {
            self.ticks
                .repeated_by(&words_of(entry))
                .is_some_and(|work| work.is_closed)
        };
        if !is_saved && is_open_box(entry.source) && repeats_closed_item() {
            return Some(Reason::CopyOfTickedItem);
        }
        let part = file.part_of(section, entry)?;
        let is_step_by_hand = part == Part::Next && !file.is_written_to[section] && entry.parent.is_none();
        if self.is_finished && is_step_by_hand && says_start(entry.source) {
            return Some(Reason::TaskFinished);
        }
        self.is_disproved(file, section, entry)
            .then_some(Reason::NamesFinishedWork)
    }

    /// Whether a plain text that names closed work is no more than that work's name or words.
    fn is_only_closed_work(&self, text: &str) -> bool {
        let only_names = |word: &str| {
            word.bytes().all(|byte| byte.is_ascii_digit())
                || START.is(word)
                || BEFORE_ID.is(word)
                || word.is_ascii() && id_prefix::word_ending(word).is_some()
        };
        self.ticks.is_copy_of_closed_item(text) || text::key(text).split(' ').all(only_names)
    }

    /// An entry is judged by its first sentence, which gives its subject.
    fn is_disproved(&self, file: &WeighedFile, section: usize, entry: &Entry) -> bool {
        let Some(speech) = speech_of(file, section, entry) else {
            return false;
        };
        // Under a title such as "Commits", finished work may rightly be called pending.
        let title = entry
            .parent
            .map_or(file.title(section), |outer| file.entries[section][outer].label);
        let is_in_state = file.places[section].part == Some(Part::State) && entry.parent.is_none();
        if (speech == Speech::Status || is_in_state) && FOLLOW_UP.occurs_in(&text::key(title)) {
            return false;
        }
        let disproves = |text: &str| self.disproves(text, speech, file.marks[section].as_ref());
        let whole = plain(entry.source);
        // A label that names work is the subject of all that follows it, and a row is one statement.
        if !mentions::find(entry.label).is_empty() || matches!(entry.block.kind, Kind::Row { .. }) {
            return disproves(&whole);
        }
        let value = plain(file.doc.slice(&entry.value));
        let opens_so = disproves(first_sentence(&whole)) || value != whole && disproves(first_sentence(&value));
        // A status may go on to say how the work stands now.
        opens_so && (speech == Speech::Step || disproves(&whole))
    }

    /// A numbered list that starts a finished phase was written before that phase, so its other steps may be past too,
    /// unless they name open work. Where `update` writes, the later steps may be newer.
    fn doubt_list_of_finished_phase(&self, file: &mut WeighedFile, section: usize) {
        if file.marks[section].is_some() || file.places[section].part != Some(Part::Next) {
            return;
        }
        let entries = file.entries[section].iter();
        let mut steps: Vec<&Entry> = entries.filter(|entry| is_numbered_step(file.doc, entry)).collect();
        let named_in = |step: &Entry| self.ticks.named_in(&plain(step.source));
        let Some(start) = steps.iter().position(|step| {
            says_start(step.source)
                && named_in(step).iter().any(|work| work.is_heading)
                && self.is_disproved(file, section, step)
        }) else {
            return;
        };
        if file.is_written_to[section] {
            steps.truncate(start);
        }
        for step in steps {
            if named_in(step).iter().any(|work| !work.is_closed) {
                break;
            }
            file.stale.doubted.add(step.extent.clone(), Reason::NamesFinishedWork);
        }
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

/// An entry's plain text, without an emoji that stands for a box.
fn words_of(entry: &Entry) -> String {
    let text = plain(entry.source);
    let mark_length = State::of_emoji(&text).map_or(0, |(_, length)| length);
    text[mark_length..].trim_start().to_owned()
}

fn first_sentence(text: &str) -> &str {
    // The full stop of a leading "1." ends no sentence.
    let mut stops = text.match_indices(". ").map(|(at, _)| at);
    let end = stops.find(|&at| text[..at].contains(char::is_alphabetic));
    let sentence = &text[..end.unwrap_or(text.len())];
    sentence.split([';', '；', '。']).next().unwrap_or(sentence)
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

/// Weighs each status that says that nothing has begun. The file's steps may be as old as that status, unless `update` may
/// have replaced them since.
fn weigh_denials_of_work(file: &mut WeighedFile) {
    let mut is_from_before_work = false;
    for section in file.sections() {
        if file.marks[section].is_some() {
            continue;
        }
        let status = fields::labelled(file.title(section)).filter(|field| is_status_label(field.label));
        if status.is_some_and(|field| says_not_begun(field.value)) && !file.is_top(section) {
            file.doubt_section(section, Reason::WorkHasBegun);
            is_from_before_work |= file
                .doc
                .ancestry(section)
                .all(|outer| mentions::leading(file.title(outer)).is_none());
        }
        for entry in file.entries[section] {
            let is_status = entry.is_note() && file.part_of(section, entry) == Some(Part::State);
            if is_status && denies_any_work(file, section, entry) {
                let status = text::key(&plain(file.doc.slice(&entry.value)));
                if NOT_BEGUN.is(&status) && entry.extent.end <= entry.range.end {
                    file.stale.removed.add(entry.extent.clone(), Reason::WorkHasBegun);
                } else {
                    file.stale.doubted.add(entry.extent.clone(), Reason::WorkHasBegun);
                }
                is_from_before_work |= file.is_top(section);
            }
        }
    }
    for section in file.sections() {
        let place = file.places[section];
        let is_old_step = place.part == Some(Part::Next) && !file.is_written_to[section] && place.log_entry.is_none();
        if is_from_before_work && is_old_step {
            file.doubt_section(section, Reason::WorkHasBegun);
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
