//! Which part of the brief each section of a task's files belongs in, going by its subject.

use super::part::Part;
use super::rank::{self, DELAYS, Rank};
use super::stale_text::StaleText;
use crate::markdown::{Block, Document, Kind};
use crate::task::handoffs::Handoff;
use crate::task::notes::{FileNotes, LogEntry};
use crate::task::requests;
use crate::task::{Role, Task, TaskFile, TaskKind};
use crate::vocabulary::{Content, Topic, Vocabulary, is_set_aside};

/// A file's notes, with a place for each of its sections.
pub struct PlacedFile<'a> {
    pub role: Role,
    pub file: &'a TaskFile,
    pub notes: FileNotes<'a>,
    /// The part for whatever in this file has no part of its own.
    pub catch_all: Part,
    pub places: Vec<SectionPlace>,
    /// Empty until `stale/` has weighed the file.
    pub stale: StaleText,
}

impl<'a> PlacedFile<'a> {
    /// A file that is not the task's own, with all its sections in one part.
    pub fn quoted(file: &'a TaskFile, part: Part, vocabulary: &Vocabulary) -> Self {
        Self {
            role: Role::Tasks,
            file,
            notes: FileNotes::new(&file.doc, vocabulary),
            catch_all: part,
            places: vec![SectionPlace::within(part); file.doc.sections().len()],
            stale: StaleText::default(),
        }
    }

    /// One handoff of a file of them. Each of its sections has its topic, and the rest of the file has no place.
    /// Nor have its requests, which are told with those of the earlier handoffs.
    pub fn handoff(file: &'a TaskFile, block: &Handoff, vocabulary: &Vocabulary) -> Self {
        let mut placed = Self::quoted(file, Part::Handoff, vocabulary);
        let sections = file.doc.sections();
        for (index, section) in sections.iter().enumerate() {
            if sections[block.section].nested.contains(&index) {
                let inherited = section.parent.and_then(|parent| placed.places[parent].topic);
                placed.places[index].topic = vocabulary.topic(&section.title).or(inherited);
                if requests::heading_over(&file.doc, index, block.section).is_some() {
                    placed.places[index].part = None;
                }
            } else if index != block.section {
                placed.places[index].part = None;
            }
        }
        placed
    }

    fn of_task(task: &'a Task, role: Role, file: &'a TaskFile, vocabulary: &Vocabulary) -> Self {
        // Another workflow's words for the goal count only in the file that holds the goal.
        let is_plan = task.file(Role::Plan).is_some_and(|plan| plan.path == file.path);
        let vocabulary = vocabulary.with_titles(Topic::Goal, if is_plan { task.conventions.goal_titles } else { &[] });
        let items = if role == task.checklist.role {
            &task.checklist.items[..]
        } else {
            &[]
        };
        let notes = FileNotes::beside_items(&file.doc, items, &vocabulary);
        let catch_all = if role == Role::Plan && !task.has_investigation() {
            Part::Plan
        } else {
            Part::Notes
        };
        Self {
            role,
            file,
            places: places_in(&notes, catch_all, task.kind()),
            notes,
            catch_all,
            stale: StaleText::default(),
        }
    }
}

/// The task's files, the most trusted first.
pub fn place_task<'a>(task: &'a Task, vocabulary: &Vocabulary) -> Vec<PlacedFile<'a>> {
    let own_files = [Role::Context, Role::Tasks, Role::Plan]
        .into_iter()
        .filter_map(|role| Some((role, task.file(role)?)));
    let references = task.references.iter().map(|(role, file)| (*role, file));
    let files = own_files.chain(references);
    files
        .map(|(role, file)| PlacedFile::of_task(task, role, file, vocabulary))
        .collect()
}

fn places_in(notes: &FileNotes, catch_all: Part, kind: TaskKind) -> Vec<SectionPlace> {
    let mut places: Vec<SectionPlace> = Vec::with_capacity(notes.doc.sections().len());
    for (index, section) in notes.doc.sections().iter().enumerate() {
        let subject = notes.subject(index);
        let outer_part = section.parent.map_or(Some(catch_all), |parent| places[parent].part);
        let mut place = SectionPlace {
            part: outer_part,
            topic: subject.topic,
            opens_passage: subject.opens_passage,
            has_plain_heading: subject.has_plain_heading,
            log_entry: subject.log_entry,
            ..SectionPlace::within(catch_all)
        };
        if place.opens_passage {
            place_passage(&mut place, &section.title, section.level, catch_all, kind);
        }
        if outer_part.is_none()
            || place
                .topic
                .is_some_and(|topic| topic.purpose().content == Content::History)
        {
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
    if !place.has_own_heading && !place.has_plain_heading {
        place.delay += DELAYS.hinted_topic;
    }
}

/// Where a section goes in the brief. It starts from the section's `Subject`, and `stale/` may move it.
#[derive(Clone, Copy)]
pub struct SectionPlace {
    /// None for a section that is never quoted.
    pub part: Option<Part>,
    pub topic: Option<Topic>,
    /// The section starts a passage. Other sections continue the passage that they are nested in.
    pub opens_passage: bool,
    /// The heading says no more than that of its part.
    pub has_plain_heading: bool,
    /// The heading is one that devdocs writes, so the text is quoted as it was typed.
    pub has_own_heading: bool,
    /// No section gives the task's goal, so a `Goal:` field here may.
    pub may_give_goal: bool,
    /// How much later than usual the section's passage starts.
    pub delay: Rank,
    /// The entry of a log that the section is, or is nested in.
    pub log_entry: Option<LogEntry>,
}

impl SectionPlace {
    /// The place of a section in a file that is quoted as a whole.
    pub fn within(part: Part) -> Self {
        Self {
            part: Some(part),
            topic: None,
            opens_passage: false,
            has_plain_heading: false,
            has_own_heading: false,
            may_give_goal: false,
            delay: 0.0,
            log_entry: None,
        }
    }

    /// Takes the section out of its part, and makes it a passage among the other notes.
    pub fn move_to_catch_all(&mut self, catch_all: Part) {
        self.part = Some(catch_all);
        self.has_own_heading = false;
        self.opens_passage = true;
    }

    /// Gives the section the place of one under the heading that devdocs writes for `topic`.
    pub fn treat_as_saved(&mut self, topic: Topic) {
        *self = Self {
            part: Part::of(topic),
            topic: Some(topic),
            opens_passage: true,
            has_plain_heading: true,
            has_own_heading: true,
            delay: 0.0,
            log_entry: None,
            ..*self
        };
    }

    /// The section's part, if that is one that speaks of the present.
    pub fn part_that_goes_stale(&self) -> Option<Part> {
        self.part.filter(|part| part.can_go_stale())
    }

    /// Whether devdocs replaces the section's text on saving. A list of progress only grows.
    pub fn is_kept_up_to_date(&self) -> bool {
        self.has_own_heading && self.topic != Some(Topic::Progress)
    }

    /// Whether the heading names a subject or a log entry, and not only a kind of note.
    pub fn is_specific(&self) -> bool {
        !self.has_plain_heading && (!self.opens_passage || matches!(self.topic, None | Some(Topic::Session)))
    }

    /// Whether the heading is little use without the one above it.
    pub fn is_vague(&self) -> bool {
        self.has_plain_heading || self.topic.is_some_and(|topic| topic != Topic::Session)
    }
}

/// Whether a block is worth reading at all.
pub fn has_words(block: &Block) -> bool {
    !matches!(block.kind, Kind::Html | Kind::Rule)
}

pub fn has_text(doc: &Document, section: usize) -> bool {
    doc.body(section).iter().any(has_words)
}
