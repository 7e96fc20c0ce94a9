//! Which part of the brief each section of a task's files belongs in.

use super::age::{self, Age, Sitting};
use super::checklist::Progress;
use super::rank::{self, Part, Rank};
use crate::markdown::{Document, Kind};
use crate::task::{Role, TaskFile, TaskKind, ids};
use crate::vocabulary::{Hint, Topic, Vocabulary, dates, session_number};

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
    /// No section gives the task's goal, so a `Goal:` field here may.
    pub may_give_goal: bool,
    /// How much later than usual its passage starts.
    pub delay: Rank,
    pub age: Age,
    /// The entry of a log that it is part of.
    pub sitting: Option<Sitting>,
}

impl Place {
    /// In a file that is quoted as a whole.
    pub fn within(part: Part) -> Self {
        Self {
            part: Some(part),
            topic: None,
            opens: false,
            plain: false,
            own: false,
            may_give_goal: false,
            delay: 0.,
            age: Age::Current,
            sitting: None,
        }
    }

    /// Whether its heading names a subject or a sitting, and not only a kind of note.
    pub fn is_specific(&self) -> bool {
        !self.plain && (!self.opens || matches!(self.topic, None | Some(Topic::Session)))
    }

    /// Whether its heading is little use without the one above it.
    pub fn is_vague(&self) -> bool {
        self.plain || self.topic.is_some_and(|topic| topic != Topic::Session)
    }
}

/// The task's files in the order in which they are trusted, each with a place for each of its sections.
pub fn of_task<'a>(progress: &Progress<'a>, vocabulary: &Vocabulary) -> Vec<(Role, &'a TaskFile, Vec<Place>)> {
    let (task, mut newest) = (progress.task, age::Newest::default());
    let mut files = Vec::new();
    for role in [Role::Context, Role::Tasks, Role::Plan] {
        let Some(file) = task.file(role) else { continue };
        let rest = if role == Role::Plan && !task.has_investigation() {
            Part::Plan
        } else {
            Part::Notes
        };
        let mut places = of_file(&file.doc, rest, task.kind(), vocabulary);
        age::retire(&file.doc, role, &mut places, progress, &mut newest);
        files.push((role, file, places));
    }
    keep_one_goal(&mut files);
    files
}

/// `rest` is the part for what has none of its own.
fn of_file(doc: &Document, rest: Part, kind: TaskKind, vocabulary: &Vocabulary) -> Vec<Place> {
    let mut places: Vec<Place> = Vec::with_capacity(doc.sections().len());
    for (index, section) in doc.sections().iter().enumerate() {
        let Some(outer) = section
            .parent
            .filter(|_| !doc.is_title(index))
            .map(|parent| places[parent])
        else {
            places.push(Place {
                opens: true,
                plain: true,
                ..Place::within(rest)
            });
            continue;
        };
        let is_top = doc.ancestry(index).nth(1).is_none();
        let mut place = read_heading(&section.title, outer, is_top, vocabulary);
        if place.opens {
            let is_kinds_own = kind != TaskKind::Feature && section.title.ends_with(" Decisions");
            let is_written = place.topic.is_some_and(|topic| topic.heading() == section.title);
            let part = place
                .topic
                .and_then(Part::of)
                .filter(|&part| part != Part::Endpoints || kind == TaskKind::Api || is_written);
            let is_kept = part.is_some() && !matches!(place.topic, Some(Topic::Summary | Topic::Session));
            place.own = section.level == 2 && is_kept && (is_kinds_own || is_written);
            place.part = Some(part.unwrap_or(rest));
            place.delay = rank::delay(place.topic);
            if part.is_some() && !place.own {
                place.delay += if place.plain { 0. } else { rank::HINTED };
                place.delay += if rest == Part::Plan && part != Some(Part::Goal) {
                    rank::PLANNED
                } else {
                    0.
                };
            }
        }
        if outer.part.is_none() || matches!(place.topic, Some(Topic::Earlier | Topic::Contributors)) {
            place.part = None;
        }
        places.push(place);
    }
    places
}

/// What a heading makes of its section, given the section around it.
fn read_heading(title: &str, outer: Place, is_top: bool, vocabulary: &Vocabulary) -> Place {
    let plain = vocabulary.plain_topic(title);
    // "Phase 2: status page" is a step, whatever words it has.
    let fits = |hint: &Hint| match ids::leading(title).map(|leading| leading.id) {
        Some(id) if id.contains(' ') => false,
        Some(id) if id.contains('.') => matches!(hint.topic, Topic::Decisions | Topic::Avoid | Topic::Constraints),
        _ => true,
    };
    let hint = plain.is_none().then(|| vocabulary.hint(title)).flatten().filter(fits);
    let (mut topic, is_plain) = (
        plain.or(hint.map(|hint| hint.topic)),
        plain.is_some() || hint.is_some_and(|hint| hint.is_all),
    );

    let (number, date) = (session_number(title), dates::find(title));
    let starts_with_date = date
        .as_ref()
        .is_some_and(|date| !title[..date.range.start].contains(char::is_alphabetic));
    let is_logged = number.is_some() || starts_with_date || date.is_some() && outer.topic == Some(Topic::Session);
    let outer_part = outer.topic.and_then(Part::of);
    let in_list = outer_part.is_some_and(|part| !matches!(part, Part::Goal | Part::State));
    if is_logged && !in_list && topic.and_then(Part::of).is_none_or(|part| part == Part::Goal) {
        topic = Some(Topic::Session);
    }
    let part = topic.and_then(Part::of);
    let opens = is_top
        || match part {
            _ if matches!(topic, Some(Topic::Earlier | Topic::Contributors | Topic::Reference)) && !in_list => true,
            _ if outer.topic == Some(Topic::Reference) => false,
            // A phase's goal is not the task's.
            Some(Part::Goal) => matches!(outer_part, Some(Part::Goal | Part::Next)),
            Some(Part::State | Part::KeyFiles) if matches!(outer.topic, Some(Topic::Steps | Topic::Background)) => {
                false
            }
            // Under "Decisions", "File layout" is a decision.
            Some(_) if in_list => is_plain,
            Some(_) => is_plain || outer.topic != Some(Topic::Steps),
            None => {
                topic == Some(Topic::Earlier)
                    || outer_part == Some(Part::Goal)
                    || outer.topic.is_none() && topic.is_some()
            }
        };
    let is_sitting = is_logged || date.is_some() && part.is_some_and(Part::ages);
    let sitting = is_sitting
        .then(|| Sitting {
            number,
            date: date.map(|written| written.date),
        })
        .or(outer.sitting);
    let inherited = Place {
        opens,
        plain: false,
        own: false,
        delay: 0.,
        sitting,
        ..outer
    };
    if opens {
        Place {
            topic,
            plain: is_plain && !is_logged,
            ..inherited
        }
    } else {
        inherited
    }
}

pub fn has_text(doc: &Document, section: usize) -> bool {
    doc.body(section)
        .iter()
        .any(|block| !matches!(block.kind, Kind::Html | Kind::Rule))
}

/// Each file may sum the task up. One account is the goal: under devdocs's own heading, else the plan's, in prose
/// rather than as a list. The others are ordinary notes.
fn keep_one_goal(files: &mut [(Role, &TaskFile, Vec<Place>)]) {
    let goals = files.iter().flat_map(|(role, file, places)| {
        let is_goal = move |&section: &usize| places[section].part == Some(Part::Goal) && has_text(&file.doc, section);
        (0..places.len()).filter(is_goal).map(move |section| {
            let (place, is_list) = (places[section], file.doc.body(section)[0].is_bullet());
            (
                !place.own,
                *role,
                !place.plain,
                is_list,
                place.topic != Some(Topic::Goal),
                section,
            )
        })
    });
    let chosen = goals.min().map(|(_, role, .., section)| (role, section));
    for (role, _, places) in files {
        let rest = places[0].part;
        for (section, place) in places.iter_mut().enumerate() {
            place.may_give_goal = chosen.is_none();
            if place.part == Some(Part::Goal) && chosen != Some((*role, section)) {
                (place.part, place.opens, place.own, place.delay) = (rest, true, false, rank::SECOND_GOAL);
            }
        }
    }
}
