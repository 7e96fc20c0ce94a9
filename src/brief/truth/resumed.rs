//! A task that was put on hold and taken up again: what was written about the pause is past.

use jiff::civil::Date;

use super::file::WeighedFile;
use crate::brief::part::Part;
use crate::brief::stale_reason::Reason;
use crate::task::Role;
use crate::task::notes::{Entry, plain};
use crate::text::{self, WordList};
use crate::vocabulary::dates;
use crate::vocabulary::item_words::DOING;
use crate::vocabulary::note_words::{ON_HOLD, START_CONDITION};

/// The date in a status at the top of the context file that calls the task active.
pub fn active_since(file: &WeighedFile) -> Option<Date> {
    if file.role != Role::Context {
        return None;
    }
    let top = file.sections().filter(|&section| file.is_top(section));
    top.flat_map(|section| file.entries[section])
        .filter(|entry| Part::of_label(entry) == Some(Part::State) && status_starts_with(file, entry, DOING))
        .find_map(|entry| Some(dates::find(entry.source)?.date))
}

pub fn weigh(file: &mut WeighedFile, active_since: Date) {
    for section in file.sections() {
        if file.is_written_to[section] || file.is_top(section) {
            continue;
        }
        let is_earlier_pause = |entry: &Entry| {
            status_starts_with(file, entry, ON_HOLD)
                && dates::find(entry.source).is_some_and(|written| written.date < active_since)
        };
        let tells_of_pause =
            file.places[section].part == Some(Part::State) && file.entries[section].iter().any(is_earlier_pause);
        if tells_of_pause || START_CONDITION.starts(&text::key(file.title(section))) {
            file.drop_section_except(section, Reason::NewerNotes, Entry::is_labelled_lasting);
        }
    }
}

fn status_starts_with(file: &WeighedFile, entry: &Entry, words: WordList) -> bool {
    let status = plain(file.doc.slice(&entry.value));
    words.starts(&text::key(status.trim_start_matches(|c: char| !c.is_alphabetic())))
}
