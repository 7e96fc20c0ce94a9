//! Of two accounts of the state or of the next steps, the one with the later date counts.

use enum_map::EnumMap;
use jiff::civil::Date;

use super::file::WeighedFile;
use crate::brief::part::Part;
use crate::brief::sections::has_text;
use crate::brief::stale_reason::Reason;
use crate::task::Role;
use crate::task::notes::Entry;
use crate::vocabulary::{Topic, dates, session_number};

/// The latest that the context file has said.
#[derive(Default)]
pub struct Newest {
    pub session: Option<u32>,
    /// The context file says where the work stands.
    pub has_state: bool,
    /// The context file's date, for each part on which it has text where `update` writes.
    saved_on: EnumMap<Part, Option<Date>>,
    /// The context file's date, for each part on which it says anything current.
    noted_on: EnumMap<Part, Option<Date>>,
}

/// A file's latest "Last updated" line.
struct Stamp {
    date: Option<Date>,
    /// "Last updated 2026-01-05 (session 9)" tells of a session that the log may lack.
    session: Option<u32>,
}

impl Stamp {
    fn read(file: &WeighedFile) -> Self {
        let doc = file.doc;
        let stamp = dates::stamps(doc).into_iter().max_by_key(|stamp| stamp.date);
        let rest_of_line = |from: usize| &doc.text()[from..doc.line_at(from).end];
        Self {
            date: stamp.as_ref().map(|stamp| stamp.date),
            session: stamp.and_then(|stamp| session_number(rest_of_line(stamp.range.end))),
        }
    }
}

impl Newest {
    /// The context file comes first. `keeps_log` says that the file has a log of several entries.
    pub fn weigh(&mut self, file: &mut WeighedFile, keeps_log: bool) {
        let stamp = Stamp::read(file);
        let is_context = file.role == Role::Context;
        for (section, part) in present_sections(file) {
            if is_context && file.places[section].is_kept_up_to_date() {
                self.saved_on[part] = stamp.date;
            }
        }
        let is_logged_step =
            |&(section, part): &(usize, Part)| part == Part::Next && file.places[section].log_entry.is_some();
        let log_gives_next = keeps_log && present_sections(file).iter().any(is_logged_step);
        for section in file.sections() {
            if self.is_replaced(file, section, &stamp, log_gives_next) {
                file.drop_section_except(section, Reason::NewerNotes, Entry::is_labelled_lasting);
            } else if file.is_top(section) && self.is_whole_file_behind(file, &stamp) {
                file.drop_entries(section, |_, entry| {
                    let is_present = matches!(Part::of_label(entry), Some(Part::State | Part::Next));
                    (is_present || dates::is_stamp_label(entry.label)).then_some(Reason::NewerNotes)
                });
            }
        }
        for (section, part) in present_sections(file) {
            let place = file.places[section];
            if is_context {
                self.noted_on[part] = stamp.date;
                let is_own_progress_list = place.has_own_heading && place.topic == Some(Topic::Progress);
                self.has_state |= part == Part::State && !is_own_progress_list;
            }
        }
    }

    fn is_replaced(&self, file: &WeighedFile, section: usize, stamp: &Stamp, log_gives_next: bool) -> bool {
        let place = file.places[section];
        let Some(part) = place.part_that_goes_stale() else {
            return false;
        };
        if place.has_own_heading && file.role == Role::Context {
            return false;
        }
        let date = place.log_entry.and_then(|entry| entry.date).or(stamp.date);
        let session = place.log_entry.and_then(|entry| entry.number);
        // A blocker stands until it is settled, whatever else has been written since.
        let is_overtaken = is_before(date, self.noted_on[part]) || is_before(session, stamp.session);
        is_before(date, self.saved_on[part])
            || is_overtaken && part != Part::Blockers
            || part == Part::Next && log_gives_next && place.log_entry.is_none()
    }

    fn is_whole_file_behind(&self, file: &WeighedFile, stamp: &Stamp) -> bool {
        let is_behind_log = file.role != Role::Context && is_before(stamp.session, self.session);
        is_behind_log || is_before(stamp.date, self.saved_on[Part::State].max(self.saved_on[Part::Next]))
    }
}

/// The sections that have text about the present, each with its part.
fn present_sections(file: &WeighedFile) -> Vec<(usize, Part)> {
    let with_part = file
        .sections()
        .filter_map(|section| Some((section, file.places[section].part_that_goes_stale()?)));
    with_part
        .filter(|&(section, _)| has_text(file.doc, section) && !file.is_doubted(section))
        .collect()
}

/// False where either is unknown.
fn is_before<T: Ord>(earlier: Option<T>, later: Option<T>) -> bool {
    earlier.is_some() && earlier < later
}
