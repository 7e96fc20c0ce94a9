//! Which part of the brief each section of a task's files belongs in, going by its heading.

use crate::brief::part::Part;
use crate::brief::place::{LogEntry, PlacedFile, SectionPlace};
use crate::brief::rank::{self, DELAYS};
use crate::markdown::Document;
use crate::task::{Role, Task, TaskFile, TaskKind, ids};
use crate::text;
use crate::vocabulary::{ANSWERS, Hint, Topic, Vocabulary, dates, is_set_aside, session_number};

/// The task's files, the most trusted first.
pub fn place_sections<'a>(task: &'a Task, vocabulary: &Vocabulary) -> Vec<PlacedFile<'a>> {
    let mut files = Vec::new();
    let own_files = [Role::Context, Role::Tasks, Role::Plan]
        .into_iter()
        .filter_map(|role| Some((role, task.file(role)?)));
    let references = task.references.iter().map(|(role, file)| (*role, file));
    for (role, file) in own_files.chain(references) {
        let catch_all = if role == Role::Plan && !task.has_investigation() {
            Part::Plan
        } else {
            Part::Notes
        };
        let places = places_in(
            &file.doc,
            catch_all,
            task.kind(),
            &vocabulary_for(file, task, vocabulary),
        );
        files.push(PlacedFile {
            role,
            file,
            catch_all,
            places,
        });
    }
    files
}

/// Another workflow's words for the goal count only in the file that holds the goal.
pub fn vocabulary_for(file: &TaskFile, task: &Task, vocabulary: &Vocabulary) -> Vocabulary {
    let is_plan = task.file(Role::Plan).is_some_and(|plan| plan.path == file.path);
    vocabulary.with_titles(Topic::Goal, if is_plan { task.conventions.goal_titles } else { &[] })
}

fn places_in(doc: &Document, catch_all: Part, kind: TaskKind, vocabulary: &Vocabulary) -> Vec<SectionPlace> {
    let top_of_file = SectionPlace {
        opens_passage: true,
        has_plain_heading: true,
        ..SectionPlace::within(catch_all)
    };
    let mut places: Vec<SectionPlace> = Vec::with_capacity(doc.sections().len());
    for (index, section) in doc.sections().iter().enumerate() {
        let outer = match section.parent {
            Some(parent) if !doc.is_title(index) => places[parent],
            _ => {
                places.push(top_of_file);
                continue;
            }
        };
        let heading = HeadingMeaning::read(&section.title, outer.topic, vocabulary);
        let is_outermost = doc.ancestry(index).nth(1).is_none();
        let mut place = SectionPlace {
            opens_passage: is_outermost || heading.opens_passage_under(outer.topic),
            has_plain_heading: false,
            has_own_heading: false,
            delay: 0.0,
            log_entry: heading.log_entry.or(outer.log_entry),
            ..outer
        };
        if place.opens_passage {
            place.topic = heading.topic;
            place.has_plain_heading = heading.is_plain && !heading.is_logged;
            place_passage(&mut place, &section.title, section.level, catch_all, kind);
        }
        if outer.part.is_none() || matches!(place.topic, Some(Topic::Earlier | Topic::Contributors)) {
            place.part = None;
        }
        places.push(place);
    }
    places
}

/// Gives a section that opens a passage its part and its delay.
fn place_passage(place: &mut SectionPlace, title: &str, level: usize, catch_all: Part, kind: TaskKind) {
    const OWN_HEADING_LEVEL: usize = 2;
    let is_written_by_devdocs = place.topic.is_some_and(|topic| topic.heading() == title);
    let has_endpoints = kind == TaskKind::Api || is_written_by_devdocs;
    let is_backlog = place.topic == Some(Topic::Next) && is_set_aside(title);
    place.delay = rank::topic_delay(place.topic);
    let part = match place.topic.and_then(Part::of) {
        Some(part) if (part != Part::Endpoints || has_endpoints) && !is_backlog => part,
        _ => {
            place.part = Some(catch_all);
            return;
        }
    };
    place.part = Some(part);

    // The templates of the other kinds of task each have a heading of their own for decisions.
    let is_from_template = kind != TaskKind::Feature && title.ends_with(" Decisions");
    place.has_own_heading = level == OWN_HEADING_LEVEL
        && !matches!(place.topic, Some(Topic::Summary | Topic::Session))
        && (is_from_template || is_written_by_devdocs);
    if place.has_own_heading {
        return;
    }
    if !place.has_plain_heading {
        place.delay += DELAYS.hinted_topic;
    }
    if catch_all == Part::Plan && part != Part::Goal {
        place.delay += DELAYS.in_plan;
    }
}

/// What a heading's words say about its section.
struct HeadingMeaning {
    topic: Option<Topic>,
    /// The heading names its topic and nothing else.
    is_plain: bool,
    /// The heading is that of an entry in a log.
    is_logged: bool,
    /// Also given for a dated state, next step or blocker, which a later one supersedes in the same way.
    log_entry: Option<LogEntry>,
}

impl HeadingMeaning {
    fn read(title: &str, outer_topic: Option<Topic>, vocabulary: &Vocabulary) -> Self {
        let mut topic = vocabulary.plain_topic(title);
        let mut is_plain = topic.is_some();
        if !is_plain
            && let Some(hint) = vocabulary.hint(title)
            && is_believable(&hint, title)
        {
            topic = Some(hint.topic);
            is_plain = hint.is_all;
        }

        if topic == Some(Topic::Questions) && gives_answers(title) {
            topic = Some(Topic::Decisions);
            is_plain = false;
        }

        let number = session_number(title);
        let date = dates::find(title);
        let is_dated_entry = date.as_ref().is_some_and(|date| {
            let starts_heading = !title[..date.range.start].contains(char::is_alphabetic);
            starts_heading || outer_topic == Some(Topic::Session)
        });
        let is_logged = number.is_some() || is_dated_entry;
        if is_logged && !is_list(outer_topic) && matches!(topic.and_then(Part::of), None | Some(Part::Goal)) {
            topic = Some(Topic::Session);
        }

        let mut log_entry = None;
        if is_logged || date.is_some() && topic.and_then(Part::of).is_some_and(Part::can_go_stale) {
            log_entry = Some(LogEntry {
                number,
                date: date.map(|written| written.date),
            });
        }
        Self {
            topic,
            is_plain,
            is_logged,
            log_entry,
        }
    }

    /// Whether a nested section changes the subject, rather than going on with that of the section around it.
    fn opens_passage_under(&self, outer_topic: Option<Topic>) -> bool {
        let is_in_list = is_list(outer_topic);
        if matches!(
            self.topic,
            Some(Topic::Earlier | Topic::Contributors | Topic::Reference)
        ) && !is_in_list
        {
            return true;
        }
        if outer_topic == Some(Topic::Reference) {
            return false;
        }
        let outer_part = outer_topic.and_then(Part::of);
        match self.topic.and_then(Part::of) {
            // A phase's goal is not the task's.
            Some(Part::Goal) => matches!(outer_part, Some(Part::Goal | Part::Next)),
            Some(Part::State | Part::KeyFiles) if matches!(outer_topic, Some(Topic::Steps | Topic::Background)) => {
                false
            }
            // Under "Decisions", "File layout" is a decision.
            Some(_) if is_in_list => self.is_plain,
            Some(_) => self.is_plain || outer_topic != Some(Topic::Steps),
            None => {
                self.topic == Some(Topic::Earlier)
                    || outer_part == Some(Part::Goal)
                    || outer_topic.is_none() && self.topic.is_some()
            }
        }
    }
}

/// The answers to questions are decisions.
fn gives_answers(title: &str) -> bool {
    let key = text::key(title);
    ANSWERS.occurs_in(&key)
}

/// Whether a section on this topic is a list, whose nested headings are its entries.
fn is_list(topic: Option<Topic>) -> bool {
    topic
        .and_then(Part::of)
        .is_some_and(|part| !matches!(part, Part::Goal | Part::State))
}

/// "Phase 2: status page" is a step, whatever words it has.
fn is_believable(hint: &Hint, title: &str) -> bool {
    match ids::leading(title).map(|prefix| prefix.id) {
        Some(id) if id.contains(' ') => false,
        Some(id) if id.contains('.') => matches!(hint.topic, Topic::Decisions | Topic::Avoid | Topic::Constraints),
        _ => true,
    }
}
