//! What a single entry's own words, such as the label `Next steps:` or `Effort:`, say about where it belongs.

use super::Reader;
use crate::brief::part::Part;
use crate::brief::sections::SectionPlace;
use crate::markdown::fields::{self, LabelledText};
use crate::markdown::{Block, Kind};
use crate::task::{Role, paths};
use crate::text;
use crate::vocabulary::note_words::CHOICE_LABELS;
use crate::vocabulary::{Cue, Cues, Topic, dates, says_nothing};

/// After a date, this many letters are a remark rather than a weekday or a time zone.
const MIN_REMARK_LETTERS: usize = 6;
const MIN_GOAL_BYTES: usize = 20;
/// A step of this many bytes asks for more than looking at the notes.
const LONG_STEP: usize = 120;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    Keep,
    /// The entry belongs in another part than its section does.
    MoveTo(Part),
    /// The entry stays in its part, and is among the last to get room.
    Demote,
    /// The entry says nothing.
    Drop,
}

/// Where in its file an entry stands.
struct Surroundings {
    place: SectionPlace,
    /// The entry comes before the file's first section.
    is_at_top: bool,
}

impl Surroundings {
    /// Whether the entry speaks of the task as a whole, and not of one phase or one decision.
    fn is_about_whole_task(&self) -> bool {
        self.is_at_top || matches!(self.place.part, Some(Part::Goal | Part::State | Part::Next))
    }

    /// The placement of a field whose value starts with a date. None if the date does not settle it.
    fn placement_by_date(&self, field: LabelledText) -> Option<Placement> {
        let date = dates::find(field.value).filter(|date| date.range.start == 0)?;
        let letters_after = field.value[date.range.end..].chars().filter(|c| c.is_alphabetic());
        let has_remark = letters_after.count() >= MIN_REMARK_LETTERS;
        if dates::is_stamp_label(field.label) {
            // A remark after a file's date says where the work stood then.
            let gives_state = has_remark && self.is_at_top;
            Some(if gives_state {
                Placement::MoveTo(Part::State)
            } else {
                Placement::Drop
            })
        } else if has_remark {
            None
        } else if self.place.part == Some(Part::Goal) {
            Some(Placement::Drop)
        } else {
            Some(Placement::Demote)
        }
    }

    /// Whether a label marks its entry as reference matter, as rejected or settled, or as a single decision's aim.
    fn is_minor(&self, label: &str, topic: Option<Topic>) -> bool {
        let cues = Cues::of(label);
        topic == Some(Topic::Reference)
            || cues.has(Cue::Rejected)
            || cues.has(Cue::Settled) && self.place.part_that_goes_stale().is_some()
            || self.is_goal_among_decisions(topic) && !self.place.may_give_goal
    }

    fn is_goal_among_decisions(&self, topic: Option<Topic>) -> bool {
        topic == Some(Topic::Goal) && self.place.part == Some(Part::Decisions)
    }
}

impl Reader<'_, '_> {
    /// `value_follows` says that the field's value is the blocks after it.
    pub(super) fn placement_by_label(&self, block: &Block, field: LabelledText, value_follows: bool) -> Placement {
        let place = self.places[block.section];
        let around = Surroundings {
            place,
            is_at_top: self.is_at_top(block),
        };
        let topic = self.vocabulary.label_topic(fields::without_remark(field.label));
        if self.role.is_none() {
            return Placement::Keep;
        }
        if let Some(placement) = around.placement_by_date(field) {
            return placement;
        }
        let is_empty = !value_follows && (field.value.is_empty() || says_nothing(field.value));
        if is_empty {
            return Placement::Drop;
        }
        if around.is_minor(field.label, topic) {
            return Placement::Demote;
        }
        // "Remaining: 0" is a count, not a step.
        let has_words = value_follows || field.value.contains(char::is_alphabetic) || is_status(topic);
        let may_move = has_words && block.parent.is_none() && place.topic != Some(Topic::Reference);
        match topic.and_then(Part::of) {
            Some(part) if may_move && place.part != Some(part) && self.belongs_in(part, topic, &around) => {
                Placement::MoveTo(part)
            }
            _ => Placement::Keep,
        }
    }

    /// Whether a field whose label names `part` should go there from where it stands.
    fn belongs_in(&self, part: Part, topic: Option<Topic>, around: &Surroundings) -> bool {
        let place = &around.place;
        match part {
            Part::Goal => place.may_give_goal && (around.is_at_top || around.is_goal_among_decisions(topic)),
            Part::State => is_status(topic) && around.is_about_whole_task(),
            Part::Next if self.progress.is_finished => false,
            Part::Blockers if self.is_frozen_plan() && self.progress.is_started => false,
            Part::Next | Part::Blockers => around.is_about_whole_task() || place.part == Some(Part::Notes),
            Part::Questions => true,
            Part::Decisions | Part::Avoid | Part::Constraints | Part::Pinned => {
                around.is_about_whole_task() || place.part.is_some_and(Part::is_catch_all)
            }
            Part::KeyFiles => around.is_at_top,
            _ => false,
        }
    }

    /// Whether a text is the sentence that opens a plan, in a task to which no file gives a goal.
    pub(super) fn stands_in_for_goal(&self, block: &Block, text: &str) -> bool {
        let is_wanted = self.places[block.section].may_give_goal && self.candidates.passages[Part::Goal] == 0;
        let is_sentence = block.kind == Kind::Paragraph && block.parent.is_none() && text.len() >= MIN_GOAL_BYTES;
        is_wanted && is_sentence && self.role == Some(Role::Plan) && self.is_at_top(block)
    }

    fn is_at_top(&self, block: &Block) -> bool {
        self.doc.ancestry(block.section).next().is_none()
    }
}

fn is_status(topic: Option<Topic>) -> bool {
    matches!(topic, Some(Topic::State | Topic::Progress))
}

/// Whether a next step is only to read or keep the task's files, which the brief does not need to say.
pub fn is_about_notes(step: &str) -> bool {
    let is_task_file = |path: &str| {
        Role::ALL
            .iter()
            .any(|role| path.ends_with(&format!("{}.md", role.word())))
    };
    step.len() < LONG_STEP
        && (Cues::of(step).has(Cue::Notes) || paths::mentions(step).iter().any(|mention| is_task_file(mention.path)))
}

/// Whether a label is one such as `Decision` or `Chosen approach`.
pub fn names_choice(label: &str) -> bool {
    CHOICE_LABELS.is(&text::key(label))
}
