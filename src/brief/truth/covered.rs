//! What done items cover in other words than their own: short forms of steps, and claims that something is missing.
//!
//! This evidence is weaker than an id, so it is never held against a text that `update` has marked as saved.

use std::ops::Range;

use super::clauses;
use super::file::WeighedFile;
use crate::brief::part::Part;
use crate::brief::stale_reason::Reason;
use crate::markdown::{Kind, inline};
use crate::task::coverage::Coverage;
use crate::task::mentions;
use crate::task::notes::{Entry, plain};
use crate::task::ticks::Ticks;
use crate::text;
use crate::vocabulary::note_words::{BESIDE_MISSING, FAILING, FOLLOW_UP, MISSING, NEEDS};
use crate::vocabulary::{self, dates};

/// One taken step does not show that a list is old.
const MIN_TAKEN_STEPS: usize = 2;

pub struct CoverEvidence<'a> {
    pub ticks: &'a Ticks<'a>,
    pub coverage: &'a Coverage,
}

/// One of the outermost bullets of a section of next steps.
struct Step {
    extent: Range<usize>,
    is_taken: bool,
    may_be_open: bool,
}

impl CoverEvidence<'_> {
    pub fn weigh(&self, file: &mut WeighedFile) {
        let mut lists = Vec::new();
        let mut has_intact_list = false;
        for section in file.sections() {
            let place = file.places[section];
            if file.marks[section].is_some() {
                continue;
            }
            if place.part == Some(Part::Next) {
                let steps = self.steps(file, section);
                for step in steps.iter().filter(|step| step.is_taken) {
                    file.stale.add(step.extent.clone(), Reason::NamesFinishedWork);
                }
                has_intact_list |= !steps.is_empty() && steps.iter().all(|step| !step.is_taken);
                if !place.is_kept_up_to_date() {
                    lists.push(steps);
                }
            }
            if place.part == Some(Part::Error) && !place.has_own_heading && self.coverage.is_fix_done() {
                // The symptom of a mended bug is history, and no error to chase.
                file.places[section].move_to_catch_all(file.catch_all);
            }
            if !place.is_kept_up_to_date() || place.part == Some(Part::KeyFiles) {
                self.drop_missing_claims(file, section);
            }
        }
        drop_old_lists(file, &lists, has_intact_list);
    }

    fn steps(&self, file: &WeighedFile, section: usize) -> Vec<Step> {
        let is_step = |entry: &&Entry| entry.is_note() && entry.block.is_bullet() && entry.block.parent.is_none();
        let read = |entry: &Entry| {
            let text = plain(entry.source);
            let named = self.ticks.named_in(&text);
            let names_open_work = named.iter().any(|work| !work.is_closed);
            let was_disproved = !named.is_empty() && file.stale.covers(&entry.range);
            Step {
                extent: entry.extent.clone(),
                is_taken: was_disproved || !names_open_work && self.coverage.covers_step(&text),
                may_be_open: names_open_work
                    || self.coverage.touches_open_work(&text)
                    || FOLLOW_UP.occurs_in(&text::key(&text))
                    || entry.is_labelled_lasting(),
            }
        };
        file.entries[section].iter().filter(is_step).map(read).collect()
    }

    fn drop_missing_claims(&self, file: &mut WeighedFile, section: usize) {
        let mut claims = Vec::new();
        for entry in file.entries[section].iter().filter(|entry| !entry.is_in_item) {
            let part = file.part_of(section, entry);
            if matches!(entry.block.kind, Kind::Row { .. }) {
                claims.extend(self.claims_in_row(file, entry, part));
            } else if entry.is_note() && matches!(part, Some(Part::State | Part::KeyFiles)) {
                claims.extend(self.claims_in_prose(file, entry, part));
            }
        }
        if claims.is_empty() {
            return;
        }
        for claim in claims {
            file.stale.add(claim, Reason::WorkHasBegun);
        }
        // A state that the ticks contradict is older than a dated update further down.
        let place = file.places[section];
        let is_undated_state = place.part == Some(Part::State) && place.log_entry.is_none();
        if is_undated_state && has_update_after(file, section) {
            file.drop_section_except(section, Reason::NewerNotes, Entry::is_labelled_lasting);
        }
    }

    /// A file's row keeps its path and purpose. A phase's row says nothing but its status, and goes whole.
    fn claims_in_row(&self, file: &WeighedFile, row: &Entry, part: Option<Part>) -> Vec<Range<usize>> {
        let in_file = |cell: Range<usize>| row.range.start + cell.start..row.range.start + cell.end;
        let cells: Vec<Range<usize>> = inline::cells(row.source).into_iter().map(in_file).collect();
        let Some((first, others)) = cells.split_first() else {
            return Vec::new();
        };
        let subject = plain(file.doc.slice(first));
        let mut claims = Vec::new();
        for cell in others {
            if says_only_missing(&plain(file.doc.slice(cell))) {
                if mentions::leading(&subject).is_some_and(|phase| self.coverage.has_begun(&phase)) {
                    return vec![row.extent.clone()];
                }
                if self.coverage.covers_subject(&subject) {
                    claims.push(cell.clone());
                }
            } else if part == Some(Part::KeyFiles) {
                let sentences = clauses::of(file.doc, cell, false).into_iter();
                claims.extend(sentences.filter(|sentence| self.is_met_need(&plain(file.doc.slice(sentence)))));
            }
        }
        claims
    }

    fn is_met_need(&self, sentence: &str) -> bool {
        NEEDS.starts(&text::key(sentence)) && self.coverage.covers_subject(sentence)
    }

    fn claims_in_prose(&self, file: &WeighedFile, entry: &Entry, part: Option<Part>) -> Vec<Range<usize>> {
        let text = plain(entry.source);
        let is_crossed = text.starts_with('❌') && !FAILING.occurs_in(&text::key(&text));
        let is_called_missing = || vocabulary::clauses(&text).skip(1).any(says_only_missing);
        if is_crossed && self.coverage.covers_subject(&text)
            || is_called_missing() && vocabulary::clauses(&text).all(|clause| self.is_name_or_denial(clause))
        {
            return vec![entry.extent.clone()];
        }
        if part != Some(Part::State) {
            return Vec::new();
        }
        let mut sentences = clauses::of(file.doc, &entry.range, false);
        sentences.retain(|sentence| self.denies_begun_phase(&plain(file.doc.slice(sentence))));
        if sentences == [entry.range.clone()] {
            return vec![entry.extent.clone()];
        }
        sentences
    }

    fn is_name_or_denial(&self, clause: &str) -> bool {
        says_only_missing(clause) || self.coverage.covers_subject(clause)
    }

    /// "Phase 2 has not started yet" does, and "Phase 2 review has not started" does not.
    fn denies_begun_phase(&self, sentence: &str) -> bool {
        mentions::leading(sentence).is_some_and(|phase| {
            let key = text::key(sentence);
            let rest = key.strip_prefix(&text::key(&phase.name()));
            self.coverage.has_begun(&phase) && rest.is_some_and(says_only_missing)
        })
    }
}

fn says_only_missing(text: &str) -> bool {
    let key = text::key(text);
    let words: Vec<&str> = key.split(' ').filter(|word| !BESIDE_MISSING.is(word)).collect();
    MISSING.is(&words.join(" "))
}

/// Whether a later section is dated no earlier than anything that this one tells of.
fn has_update_after(file: &WeighedFile, section: usize) -> bool {
    let own_dates = file.entries[section]
        .iter()
        .filter_map(|entry| dates::find(entry.source));
    let Some(written) = own_dates.map(|written| written.date).max() else {
        return false;
    };
    let later = file.doc.sections()[section].nested.end..file.places.len();
    later
        .filter(|&other| file.places[other].part.is_some())
        .filter_map(|other| dates::find(file.title(other)))
        .any(|update| update.date >= written)
}

/// A list is from before the work if most of its steps are taken, or several are and another list has none that is.
/// Otherwise only the stretch between its taken steps is.
fn drop_old_lists(file: &mut WeighedFile, lists: &[Vec<Step>], has_intact_list: bool) {
    for steps in lists {
        let taken = steps.iter().filter(|step| step.is_taken).count();
        if taken < MIN_TAKEN_STEPS {
            continue;
        }
        let past = if 2 * taken > steps.len() || has_intact_list {
            steps.len()
        } else if steps[0].is_taken {
            steps.iter().rposition(|step| step.is_taken).unwrap_or_default()
        } else {
            continue;
        };
        for step in steps[..past].iter().filter(|step| !step.may_be_open) {
            file.stale.add(step.extent.clone(), Reason::NamesFinishedWork);
        }
    }
}
