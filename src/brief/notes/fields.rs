//! What an entry's own label, such as `Next steps:` or `Effort:`, makes of it.

use super::Reader;
use crate::brief::age::Age;
use crate::brief::rank::Part;
use crate::markdown::{Block, Kind, inline};
use crate::task::{Role, State, paths};
use crate::vocabulary::{Cue, Cues, Topic, dates, says_nothing};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Stays,
    /// It belongs in another part than its section does.
    Moves(Part),
    /// It stays, and is among the last to get room.
    Fades,
    /// It says nothing, or what it says is no longer true.
    Dropped,
}

impl Reader<'_, '_> {
    /// `introduces` says that the field's value is what follows it.
    pub(super) fn fate(&self, block: &Block, label: &str, value: &str, introduces: bool) -> Fate {
        let (place, topic) = (&self.places[block.section], self.vocabulary.label_topic(label));
        let is_past = place.age == Age::Overtaken || self.is_blueprint() && self.progress.is_started;
        if topic == Some(Topic::Next) && is_past {
            return Fate::Dropped;
        }
        if self.role.is_none() {
            return Fate::Stays;
        }
        let is_header = self.doc.ancestry(block.section).next().is_none();
        if let Some(date) = dates::find(value).filter(|date| date.range.start == 0) {
            // A remark after a file's date says where the work stood then.
            let has_remark = value[date.range.end..].chars().filter(|c| c.is_alphabetic()).count() > 5;
            match (dates::is_stamp_label(label), has_remark) {
                (true, true) if is_header && !is_past => return Fate::Moves(Part::State),
                (true, _) => return Fate::Dropped,
                (false, false) if place.part == Some(Part::Goal) => return Fate::Dropped,
                (false, false) => return Fate::Fades,
                (false, true) => {}
            }
        }
        let is_general = is_header || matches!(place.part, Some(Part::Goal | Part::State | Part::Next));
        let says_state = matches!(topic, Some(Topic::State | Topic::Progress));
        let is_empty = !introduces && (value.is_empty() || says_nothing(value));

        if is_empty || says_state && (is_past && is_general || !is_general && self.is_implied(value)) {
            return Fate::Dropped;
        }
        let cues = Cues::of(label);
        if topic == Some(Topic::Reference)
            || cues.has(Cue::Rejected)
            || cues.has(Cue::Settled) && place.part.is_some_and(Part::ages)
        {
            return Fate::Fades;
        }
        if topic == Some(Topic::Goal) && place.part == Some(Part::Decisions) && !place.may_give_goal {
            return Fate::Fades;
        }
        // "Remaining: 0" is a count, not a step.
        let has_words = introduces || value.contains(char::is_alphabetic) || says_state;
        let may_move = has_words && block.parent.is_none() && place.topic != Some(Topic::Reference);
        let Some(part) = topic
            .and_then(Part::of)
            .filter(|&part| may_move && place.part != Some(part))
        else {
            return Fate::Stays;
        };
        let moves = match part {
            Part::Goal => {
                place.may_give_goal && (is_header || topic == Some(Topic::Goal) && place.part == Some(Part::Decisions))
            }
            Part::State => says_state && is_general && place.age == Age::Current,
            Part::Next if self.progress.is_finished => false,
            Part::Next | Part::Blockers => {
                place.age == Age::Current && !is_past && (is_general || place.part == Some(Part::Notes))
            }
            Part::Questions => true,
            Part::Decisions | Part::Avoid | Part::Constraints | Part::Pinned => {
                is_general || place.part.is_some_and(Part::is_rest)
            }
            Part::KeyFiles => is_header,
            _ => false,
        };
        if moves { Fate::Moves(part) } else { Fate::Stays }
    }

    /// Whether a text is the sentence that opens a plan, and stands in for a goal that no file gives.
    pub(super) fn is_opening_words(&self, block: &Block, label: &str, text: &str) -> bool {
        let is_wanted = self.places[block.section].may_give_goal && self.draft.passages[Part::Goal as usize] == 0;
        let is_prose = block.kind == Kind::Paragraph && block.parent.is_none() && label.is_empty() && text.len() >= 20;
        is_wanted && is_prose && self.role == Some(Role::Plan) && self.doc.ancestry(block.section).next().is_none()
    }

    /// Whether a next step has been taken.
    pub(super) fn is_done(&self, text: &str) -> bool {
        let bare = inline::box_mark(text).map_or(text, |mark| text[mark.end + 1..].trim_start());
        let unphased = bare
            .split_once(" — ")
            .filter(|(phase, _)| phase.len() < 16)
            .map(|(_, step)| step);
        is_struck_off(text)
            || std::iter::once(bare)
                .chain(unphased)
                .any(|step| self.progress.is_closed(step) == Some(true))
    }

    /// Whether a status is one word that an item's box or a phase's count already gives.
    fn is_implied(&self, status: &str) -> bool {
        let word = status.trim_start_matches(|c: char| !c.is_alphabetic());
        self.role == Some(self.progress.task.checklist.role) && State::of_words(word).is_some()
    }
}

/// Whether a next step is only to read or keep the task's files, which the brief does not need to say.
pub fn is_about_notes(text: &str) -> bool {
    let is_role_file = |path: &str| {
        Role::ALL
            .iter()
            .any(|role| path.ends_with(&format!("{}.md", role.word())))
    };
    text.len() < 120
        && (Cues::of(text).has(Cue::Notes) || paths::mentions(text).iter().any(|mention| is_role_file(mention.path)))
}

/// Whether an entry is ticked or struck through.
pub fn is_struck_off(text: &str) -> bool {
    let state = inline::box_mark(text).map(|mark| State::of_mark(&text[mark]));
    text.starts_with("~~")
        || state
            .or_else(|| State::of_emoji(text).map(|(state, _)| state))
            .is_some_and(State::is_closed)
}

/// Whether a label is one such as `Decision` or `Chosen approach`.
pub fn names_choice(label: &str) -> bool {
    label.len() < 24
        && !label.starts_with(char::is_lowercase)
        && label.split(' ').count() <= 2
        && Cues::of(label).has(Cue::Choice)
}
