//! Which part of the brief each section of a file belongs in, and whether it is still current.

use jiff::civil::Date;

use super::rank::{self, Part, Rank};
use crate::markdown::{Document, Kind};
use crate::task::{Cue, Cues, Role, Task, TaskKind, Topic, Vocabulary, dates, ids, session_number, standing};

#[derive(Clone, Copy)]
pub struct Place {
    /// None for a section that is never quoted.
    pub part: Option<Part>,
    pub topic: Option<Topic>,
    /// It starts a passage, where other sections continue the one that they are nested in.
    pub opens: bool,
    /// Its heading says no more than that of its part.
    pub plain: bool,
    /// Its heading is one that devdocs writes, so its text is quoted as it was typed.
    pub own: bool,
    /// A later sitting, or a newer file, has overtaken it.
    pub bygone: bool,
    /// How much later than usual its passage starts.
    pub delay: Rank,
    sitting: Option<Sitting>,
}

/// An entry in a log.
#[derive(Clone, Copy)]
struct Sitting {
    number: Option<u32>,
    date: Option<Date>,
}

/// For each part that ages, the date of the context file's latest word on it.
#[derive(Default)]
pub struct Newest([Option<Date>; Part::COUNT]);

impl Place {
    /// In a file that is quoted as a whole.
    pub fn within(part: Part) -> Self {
        Self {
            part: Some(part),
            topic: None,
            opens: false,
            plain: false,
            own: false,
            bygone: false,
            delay: 0.,
            sitting: None,
        }
    }
}

pub fn of_task_file(task: &Task, role: Role, vocabulary: &Vocabulary, newest: &mut Newest) -> Vec<Place> {
    let Some(doc) = task.file(role).map(|file| &file.doc) else { return Vec::new() };
    let is_blueprint = role == Role::Plan && !task.has_investigation();
    let rest = if is_blueprint { Part::Plan } else { Part::Notes };
    let is_started = task.checklist.counts().done > 0 || newest.0[Part::State as usize].is_some();
    let kind = task.kind();
    let mut places: Vec<Place> = Vec::with_capacity(doc.sections().len());
    for (index, section) in doc.sections().iter().enumerate() {
        let Some(outer) = section.parent.filter(|_| !doc.is_title(index)).map(|parent| places[parent]) else {
            places.push(Place { opens: true, plain: true, ..Place::within(rest) });
            continue;
        };
        let is_top = doc.ancestry(index).nth(1).is_none();
        let mut place = read_heading(&section.title, outer, is_top, vocabulary);
        if place.opens {
            let is_kinds_own = kind != TaskKind::Feature && section.title.ends_with(" Decisions");
            place.own = section.level == 2
                && (is_kinds_own || place.topic.is_some_and(|topic| topic.heading() == section.title));
            let part = place.topic.and_then(Part::of).filter(|&part| match part {
                Part::Endpoints => kind == TaskKind::Api,
                // The plan was written before the work, and cannot know where it stands.
                Part::State | Part::Next => !(is_blueprint && is_started),
                _ => true,
            });
            place.part = Some(part.unwrap_or(rest));
            place.delay = rank::delay(place.topic);
            if part.is_some() && !place.own {
                place.delay += if place.plain { 0. } else { rank::HINTED };
                place.delay += if is_blueprint && part != Some(Part::Goal) { rank::PLANNED } else { 0. };
            }
            place.bygone |= part.is_none() && place.topic.and_then(Part::of).is_some_and(Part::ages);
        }
        if outer.part.is_none() || matches!(place.topic, Some(Topic::Earlier | Topic::Contributors)) {
            place.part = None;
        }
        places.push(place);
    }
    retire(doc, &mut places, role, rest, newest);
    places
}

/// What a heading makes of its section, given the section around it.
fn read_heading(title: &str, outer: Place, is_top: bool, vocabulary: &Vocabulary) -> Place {
    let plain = vocabulary.plain_topic(title);
    let (number, date) = (session_number(title), dates::find(title));
    let mut topic = plain.or_else(|| vocabulary.hinted_topic(title).filter(|&topic| is_likely(topic, title)));
    let starts_with_date = date.as_ref().is_some_and(|date| !title[..date.range.start].contains(char::is_alphabetic));
    let is_logged = number.is_some() || starts_with_date || date.is_some() && outer.topic == Some(Topic::Session);
    let outer_part = outer.topic.and_then(Part::of);
    let in_list = outer_part.is_some_and(|part| !matches!(part, Part::Goal | Part::State));
    if is_logged && !in_list && topic.and_then(Part::of).is_none_or(|part| part == Part::Goal) {
        topic = Some(Topic::Session);
    }
    let part = topic.and_then(Part::of);
    let opens = is_top
        || match part {
            _ if matches!(topic, Some(Topic::Earlier | Topic::Contributors)) => true,
            // A phase's goal is not the task's.
            Some(Part::Goal) => outer_part == Some(Part::Goal),
            Some(Part::State | Part::KeyFiles) if matches!(outer.topic, Some(Topic::Steps | Topic::Background)) => {
                false
            }
            // Under "Decisions", "File layout" is a decision.
            Some(_) if in_list => plain.is_some() && part != outer_part,
            Some(_) => plain.is_some() || !matches!(outer.topic, Some(Topic::Steps | Topic::Reference)),
            None => outer_part == Some(Part::Goal) || outer.topic.is_none() && topic.is_some(),
        };
    let is_sitting = is_logged || date.is_some() && part.is_some_and(Part::ages);
    let sitting = is_sitting.then(|| Sitting { number, date: date.map(|written| written.date) }).or(outer.sitting);
    let inherited = Place { opens, plain: false, own: false, delay: 0., sitting, ..outer };
    if opens { Place { topic, plain: plain.is_some() && number.is_none(), ..inherited } } else { inherited }
}

/// Whether a known word inside a heading tells its topic. "Phase 2: status page" is no status.
fn is_likely(topic: Topic, title: &str) -> bool {
    if Part::of(topic).is_none_or(|part| matches!(part, Part::Decisions | Part::Avoid | Part::Constraints)) {
        return true;
    }
    let is_step = ids::leading(title).is_some_and(|leading| leading.id.contains(' ') || leading.id.contains('.'));
    !is_step && standing::clauses(title).next().is_some_and(|first| first.split(' ').count() <= 5)
}

/// Moves what has been overtaken out of the parts that speak of now. An old next step is not quoted at all.
fn retire(doc: &Document, places: &mut [Place], role: Role, rest: Part, newest: &mut Newest) {
    let sittings = || places.iter().filter(|place| place.part.is_some()).filter_map(|place| place.sitting);
    let last_number = sittings().filter_map(|sitting| sitting.number).max();
    let last_date = sittings().filter_map(|sitting| sitting.date).max();
    let is_old = |sitting: Sitting| match sitting.number {
        Some(_) => sitting.number < last_number,
        None => sitting.date < last_date,
    };
    let ages = |place: &Place| place.part.filter(|part| part.ages());
    let saved = places.iter().any(|place| ages(place).is_some()).then(|| dates::last_updated(doc)).flatten();
    for (index, place) in places.iter().enumerate().filter(|_| role == Role::Context) {
        let has_text = || doc.body(index).iter().any(|block| !matches!(block.kind, Kind::Html | Kind::Rule));
        if let Some(part) = ages(place).filter(|_| place.own && place.topic != Some(Topic::Progress) && has_text()) {
            newest.0[part as usize] = saved.or(Some(Date::MIN));
        }
    }
    for (index, section) in doc.sections().iter().enumerate() {
        let (place, outer) = (places[index], section.parent.map(|parent| places[parent]));
        let date = place.sitting.and_then(|sitting| sitting.date).or(saved);
        let is_overtaken = |part: Part| {
            let is_settled = || part != Part::State && place.opens && Cues::of(&section.title).has(Cue::Settled);
            place.sitting.is_some_and(is_old)
                || date.is_some() && date < newest.0[part as usize]
                || part == Part::Next && place.opens && standing::is_set_aside(&section.title)
                || is_settled()
        };
        if let Some(outer) = outer.filter(|_| !place.opens) {
            places[index] = Place { part: place.part.and(outer.part), bygone: outer.bygone, ..place };
        }
        let place = &mut places[index];
        if ages(place).is_some_and(is_overtaken) || place.part == Some(rest) && place.sitting.is_some_and(is_old) {
            (place.part, place.opens, place.bygone) =
                (Some(rest), place.opens || !outer.is_some_and(|outer| outer.bygone), true);
        }
        if place.bygone && place.topic == Some(Topic::Next) && place.part == Some(rest) {
            place.part = None;
        }
    }
}
