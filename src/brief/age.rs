//! Which sections still speak of now. A next step that has been overtaken misleads more than one that is missing.

use jiff::civil::Date;

use super::checklist::Progress;
use super::places::{Place, has_text};
use super::rank::Part;
use crate::markdown::Document;
use crate::task::Role;
use crate::vocabulary;
use crate::vocabulary::{Cue, Cues, Topic, dates, session_number};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    Current,
    /// Something suggests that it is old. It is quoted among the other notes, with a warning.
    Doubtful,
    /// Something later has replaced it. Its next steps are not quoted at all.
    Overtaken,
}

/// An entry in a log.
#[derive(Clone, Copy)]
pub struct Sitting {
    pub number: Option<u32>,
    pub date: Option<Date>,
}

/// The latest that the files read so far have said.
#[derive(Default)]
pub struct Newest {
    session: Option<u32>,
    /// The context file says where the work stands.
    has_state: bool,
    /// For each part, whether the context file has text under devdocs's own heading, and that file's date.
    saved: [Option<Option<Date>>; Part::COUNT],
    /// For each part, the date of the context file, if it says anything current on it.
    noted: [Option<Date>; Part::COUNT],
}

/// Moves what is not current out of the parts that speak of now.
pub fn retire(doc: &Document, role: Role, places: &mut [Place], progress: &Progress, newest: &mut Newest) {
    let rest = places[0].part;
    let ages = |place: &Place| place.part.filter(|part| part.ages());
    let sittings = || {
        places
            .iter()
            .filter(|place| place.part.is_some())
            .filter_map(|place| place.sitting)
    };
    newest.session = newest
        .session
        .max(sittings().filter_map(|sitting| sitting.number).max());
    let (last_number, last_date) = (newest.session, sittings().filter_map(|sitting| sitting.date).max());
    let is_old = |sitting: Sitting| match sitting.number {
        Some(_) => sitting.number < last_number,
        None => sitting.date < last_date,
    };
    let stamp = dates::stamps(doc).into_iter().max_by_key(|stamp| stamp.date);
    let written = stamp.as_ref().map(|stamp| stamp.date);
    // "Last updated 2026-01-05 (session 9)" tells of a sitting that the log may lack.
    let unlogged =
        stamp.and_then(|stamp| session_number(&doc.text()[stamp.range.end..doc.line_at(stamp.range.end).end]));
    for (index, place) in places.iter().enumerate().filter(|_| role == Role::Context) {
        if let Some(part) =
            ages(place).filter(|_| place.own && place.topic != Some(Topic::Progress) && has_text(doc, index))
        {
            newest.saved[part as usize] = Some(written);
        }
    }
    let is_log = sittings().any(is_old);
    let is_latest_next =
        |place: &Place| place.part == Some(Part::Next) && place.sitting.is_some_and(|sitting| !is_old(sitting));
    let log_has_next = is_log && places.iter().any(is_latest_next);
    // The plan was written before the work, and cannot know where it stands.
    let is_outrun = rest == Some(Part::Plan) && (progress.is_started || newest.has_state);

    for (index, section) in doc.sections().iter().enumerate() {
        let (place, outer) = (places[index], section.parent.map(|parent| places[parent]));
        let date = place.sitting.and_then(|sitting| sitting.date).or(written);
        let is_before = |later: Option<Date>| date.is_some() && date < later;
        let is_old_sitting = place.sitting.is_some_and(is_old);
        let age = match ages(&place) {
            _ if is_old_sitting && (ages(&place).is_some() || place.part == rest) => Age::Overtaken,
            _ if !place.opens
                && place
                    .sitting
                    .is_none_or(|_| outer.is_some_and(|outer| outer.sitting.is_some())) =>
            {
                outer.map_or(Age::Current, |outer| outer.age)
            }
            None => Age::Current,
            Some(part) if is_outrun && part != Part::Blockers || is_before(newest.saved[part as usize].flatten()) => {
                Age::Overtaken
            }
            Some(_) if place.own && role == Role::Context => Age::Current,
            Some(part) if is_before(newest.noted[part as usize]) => Age::Doubtful,
            Some(_)
                if place
                    .sitting
                    .and_then(|sitting| sitting.number)
                    .is_some_and(|number| Some(number) < unlogged) =>
            {
                Age::Doubtful
            }
            Some(Part::Next) if progress.is_finished => Age::Doubtful,
            Some(Part::Blockers) if Cues::of(&section.title).has(Cue::Settled) => Age::Doubtful,
            Some(Part::Next)
                if log_has_next && place.sitting.is_none() || is_about_finished_phases(doc, index, progress) =>
            {
                Age::Doubtful
            }
            Some(_) => Age::Current,
        };
        let place = &mut places[index];
        place.age = age;
        if let Some(outer) = outer.filter(|_| !place.opens) {
            place.part = place.part.and(outer.part);
            place.opens = age != outer.age;
        }
        let is_backlog = || place.part == Some(Part::Next) && vocabulary::is_set_aside(&section.title);
        if age == Age::Overtaken && place.topic == Some(Topic::Next) {
            place.part = None;
        } else if age != Age::Current && ages(place).is_some() || is_backlog() {
            (place.part, place.own, place.opens) = (rest, false, true);
        }
    }
    // The top of a file may give a state or a next step too.
    let is_behind_log = unlogged.is_some() && unlogged < last_number && role != Role::Context;
    let is_stale = is_behind_log
        || written.is_some()
            && [Part::State, Part::Next]
                .iter()
                .any(|&part| written < newest.saved[part as usize].flatten());
    for section in (0..places.len().min(2)).filter(|&section| is_stale && (section == 0 || doc.is_title(section))) {
        places[section].age = Age::Overtaken;
    }
    for (index, place) in places.iter().enumerate().filter(|_| role == Role::Context) {
        if let Some(part) = ages(place).filter(|_| has_text(doc, index)) {
            newest.noted[part as usize] = written;
            newest.has_state |= part == Part::State && (place.topic != Some(Topic::Progress) || !place.own);
        }
    }
}

/// Whether the phases that a section names are all finished.
fn is_about_finished_phases(doc: &Document, section: usize, progress: &Progress) -> bool {
    let blocks = doc
        .subtree(section)
        .iter()
        .take(40)
        .filter(|block| block.is_prose())
        .map(|block| doc.slice(&block.text));
    let texts = std::iter::once(doc.sections()[section].title.as_str()).chain(blocks);
    texts
        .filter_map(|text| progress.names_finished_phases(text))
        .reduce(|all, one| all && one)
        == Some(true)
}
