//! Which sections still speak of the present. A next step that is out of date misleads more than one that is missing.
//!
//! This step judges whole sections, and changes nothing but their places. Single entries, such as a next step that
//! has been ticked, are judged in `notes/placement.rs`.

use enum_map::EnumMap;
use jiff::civil::Date;

use super::place::{Freshness, LogEntry, PlacedFile, SectionPlace, has_text};
use super::progress::Progress;
use crate::brief::part::Part;
use crate::markdown::Document;
use crate::task::Role;
use crate::vocabulary::{self, Cue, Cues, Topic, dates, session_number};

/// How many of a section's blocks are searched for the names of phases.
const MAX_SEARCHED_BLOCKS: usize = 40;

/// Moves what is not current out of the parts that speak of the present. `files` come with the most trusted first.
pub fn demote_stale(files: &mut [PlacedFile], progress: &Progress) {
    let mut newest = Newest::default();
    for file in files {
        let file_dates = FileDates::read(file);
        newest.record_sessions(file);
        if file.role == Role::Context {
            newest.record_saved(file, file_dates.written);
        }
        Evidence::new(file, &file_dates, &newest, progress).demote_sections(&mut file.places);
        if file.role == Role::Context {
            newest.record_current(file, file_dates.written);
        }
    }
}

/// The latest that the files read so far have said.
#[derive(Default)]
struct Newest {
    session: Option<u32>,
    /// The context file says where the work stands.
    has_state: bool,
    /// The context file's date, for each part on which it has text under devdocs's own heading.
    saved_on: EnumMap<Part, Option<Date>>,
    /// The context file's date, for each part on which it says anything current.
    noted_on: EnumMap<Part, Option<Date>>,
}

impl Newest {
    fn record_sessions(&mut self, file: &PlacedFile) {
        let latest = log_entries(&file.places).filter_map(|entry| entry.number).max();
        self.session = self.session.max(latest);
    }

    fn record_saved(&mut self, context: &PlacedFile, written: Option<Date>) {
        for (section, place) in context.places.iter().enumerate() {
            if let Some(part) = place.part_that_goes_stale()
                && place.is_kept_up_to_date()
                && has_text(&context.file.doc, section)
            {
                self.saved_on[part] = written;
            }
        }
    }

    fn record_current(&mut self, context: &PlacedFile, written: Option<Date>) {
        for (section, place) in context.places.iter().enumerate() {
            if let Some(part) = place.part_that_goes_stale()
                && has_text(&context.file.doc, section)
            {
                self.noted_on[part] = written;
                let is_own_progress_list = place.has_own_heading && place.topic == Some(Topic::Progress);
                self.has_state |= part == Part::State && !is_own_progress_list;
            }
        }
    }
}

/// What a file says about when it was written.
struct FileDates {
    /// The date of its latest "Last updated" line.
    written: Option<Date>,
    /// "Last updated 2026-01-05 (session 9)" tells of a session that the log may lack.
    written_in_session: Option<u32>,
    last_logged: Option<Date>,
}

impl FileDates {
    fn read(file: &PlacedFile) -> Self {
        let doc = &file.file.doc;
        let stamp = dates::stamps(doc).into_iter().max_by_key(|stamp| stamp.date);
        let rest_of_line = |from: usize| &doc.text()[from..doc.line_at(from).end];
        Self {
            written: stamp.as_ref().map(|stamp| stamp.date),
            written_in_session: stamp.and_then(|stamp| session_number(rest_of_line(stamp.range.end))),
            last_logged: log_entries(&file.places).filter_map(|entry| entry.date).max(),
        }
    }
}

/// Everything that one file's sections are judged against.
struct Evidence<'a> {
    doc: &'a Document,
    role: Role,
    catch_all: Part,
    dates: &'a FileDates,
    newest: &'a Newest,
    progress: &'a Progress<'a>,
}

impl<'a> Evidence<'a> {
    fn new<'f: 'a>(
        file: &PlacedFile<'f>,
        dates: &'a FileDates,
        newest: &'a Newest,
        progress: &'a Progress<'a>,
    ) -> Self {
        Self {
            doc: &file.file.doc,
            role: file.role,
            catch_all: file.catch_all,
            dates,
            newest,
            progress,
        }
    }

    fn demote_sections(&self, places: &mut [SectionPlace]) {
        let log_gives_next = self.latest_log_entry_gives_next(places);
        for (index, section) in self.doc.sections().iter().enumerate() {
            let outer = section.parent.map(|parent| places[parent]);
            let place = &mut places[index];
            place.freshness = self.freshness(index, place, outer.as_ref(), log_gives_next);
            if let Some(outer) = outer
                && !place.opens_passage
            {
                // A nested section goes where the one around it went.
                place.part = place.part.and(outer.part);
                place.opens_passage = place.freshness != outer.freshness;
            }
            self.demote(place, &section.title);
        }
        // The top of a file may give a state or a next step too.
        if self.is_whole_file_behind() {
            places[0].freshness = Freshness::Superseded;
            if places.len() > 1 && self.doc.is_title(1) {
                places[1].freshness = Freshness::Superseded;
            }
        }
    }

    fn demote(&self, place: &mut SectionPlace, title: &str) {
        if place.freshness == Freshness::Superseded && place.topic == Some(Topic::Next) {
            place.part = None;
            return;
        }
        let is_stale = place.freshness != Freshness::Current && place.part_that_goes_stale().is_some();
        let is_backlog = place.part == Some(Part::Next) && vocabulary::is_set_aside(title);
        if is_stale || is_backlog {
            place.move_to_catch_all(self.catch_all);
        }
    }

    fn freshness(
        &self,
        section: usize,
        place: &SectionPlace,
        outer: Option<&SectionPlace>,
        log_gives_next: bool,
    ) -> Freshness {
        let is_in_old_entry = place.log_entry.is_some_and(|entry| self.is_old(entry));
        if is_in_old_entry && (place.part_that_goes_stale().is_some() || place.part == Some(self.catch_all)) {
            return Freshness::Superseded;
        }
        let starts_log_entry = place.log_entry.is_some() && outer.is_none_or(|outer| outer.log_entry.is_none());
        if !place.opens_passage && !starts_log_entry {
            return outer.map_or(Freshness::Current, |outer| outer.freshness);
        }
        let Some(part) = place.part_that_goes_stale() else {
            return Freshness::Current;
        };
        if self.is_superseded(part, place) {
            Freshness::Superseded
        } else if place.has_own_heading && self.role == Role::Context {
            Freshness::Current
        } else if self.has_later_notes(part, place) || self.seems_over(section, part, place, log_gives_next) {
            Freshness::MaybeStale
        } else {
            Freshness::Current
        }
    }

    fn is_superseded(&self, part: Part, place: &SectionPlace) -> bool {
        // The plan was written before the work, and cannot know where the work stands.
        let is_outdated_plan = self.catch_all == Part::Plan && (self.progress.is_started || self.newest.has_state);
        is_outdated_plan && part != Part::Blockers || is_before(self.date_of(place), self.newest.saved_on[part])
    }

    fn has_later_notes(&self, part: Part, place: &SectionPlace) -> bool {
        let session = place.log_entry.and_then(|entry| entry.number);
        is_before(self.date_of(place), self.newest.noted_on[part]) || is_before(session, self.dates.written_in_session)
    }

    /// Whether the checklist, the log or a section's own heading suggests that its steps or blockers are past.
    fn seems_over(&self, section: usize, part: Part, place: &SectionPlace, log_gives_next: bool) -> bool {
        match part {
            Part::Blockers => Cues::of(&self.doc.sections()[section].title).has(Cue::Settled),
            Part::Next => {
                self.progress.is_finished
                    || log_gives_next && place.log_entry.is_none()
                    || self.names_only_finished_phases(section)
            }
            _ => false,
        }
    }

    /// Whether a section names at least one phase, and no phase that is unfinished.
    fn names_only_finished_phases(&self, section: usize) -> bool {
        let blocks = self.doc.subtree(section).iter().take(MAX_SEARCHED_BLOCKS);
        let texts = blocks
            .filter(|block| block.is_prose())
            .map(|block| self.doc.slice(&block.text));
        let title = self.doc.sections()[section].title.as_str();
        self.progress.name_only_finished_phases(texts.chain([title]))
    }

    /// Whether another file was written later than this one.
    fn is_whole_file_behind(&self) -> bool {
        let is_behind_log = self.role != Role::Context && is_before(self.dates.written_in_session, self.newest.session);
        let last_saved = self.newest.saved_on[Part::State].max(self.newest.saved_on[Part::Next]);
        is_behind_log || is_before(self.dates.written, last_saved)
    }

    /// Whether the file keeps a log of several entries, the latest of which has next steps.
    fn latest_log_entry_gives_next(&self, places: &[SectionPlace]) -> bool {
        let is_latest_next = |place: &SectionPlace| {
            place.part == Some(Part::Next) && place.log_entry.is_some_and(|entry| !self.is_old(entry))
        };
        log_entries(places).any(|entry| self.is_old(entry)) && places.iter().any(is_latest_next)
    }

    fn is_old(&self, entry: LogEntry) -> bool {
        match entry.number {
            Some(_) => entry.number < self.newest.session,
            None => entry.date < self.dates.last_logged,
        }
    }

    fn date_of(&self, place: &SectionPlace) -> Option<Date> {
        place.log_entry.and_then(|entry| entry.date).or(self.dates.written)
    }
}

/// The log entries of the sections that are quoted.
fn log_entries(places: &[SectionPlace]) -> impl Iterator<Item = LogEntry> {
    places
        .iter()
        .filter(|place| place.part.is_some())
        .filter_map(|place| place.log_entry)
}

/// False where either is unknown.
fn is_before<T: Ord>(earlier: Option<T>, later: Option<T>) -> bool {
    earlier.is_some() && earlier < later
}
