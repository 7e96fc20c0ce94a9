//! What each section of a plan is for, judged by its heading and by where it stands.

use std::collections::HashSet;

use crate::markdown::{Block, Document, inline};
use crate::task::ids;
use crate::task::items::{self, Checkbox};
use crate::text;
use crate::vocabulary::plan_words::{PHASE_WORDS, REMEDIES};
use crate::vocabulary::{self, Topic, Vocabulary};

/// A heading with more words than this says something of its own, beyond "Implementation Steps".
const MAX_GENERIC_HEADING_WORDS: usize = 3;
/// A heading's number that is shorter, such as "S3", may be a name. "Step 1" is not.
const MIN_WORDED_NUMBER_BYTES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListKind {
    Numbered,
    Bulleted,
}

/// A plan, with what is known of each section by its index.
pub struct PlanOutline<'a> {
    pub plan: &'a Document,
    pub boxes: Vec<Checkbox>,
    topics: Vec<Option<Topic>>,
    /// Whether the section's own body holds a checkbox that is no mere part of a numbered step.
    has_boxes: Vec<bool>,
    /// Whether the section is a list of steps, a phase or a step.
    is_work: Vec<bool>,
}

impl<'a> PlanOutline<'a> {
    pub fn new(plan: &'a Document, vocabulary: &Vocabulary) -> Self {
        let section_count = plan.sections().len();
        let boxes = items::boxes(plan);
        let mut outline = Self {
            plan,
            topics: (0..section_count)
                .map(|section| topic_of(plan, section, vocabulary))
                .collect(),
            has_boxes: sections_with_boxes(plan, &boxes),
            is_work: vec![false; section_count],
            boxes,
        };
        outline.mark_lists_phases_and_steps(vocabulary);
        if !outline.is_work.contains(&true) {
            outline.mark_numbered_headings(vocabulary);
        }
        outline
    }

    fn mark_lists_phases_and_steps(&mut self, vocabulary: &Vocabulary) {
        let plan = self.plan;
        let is_steps_heading: Vec<bool> = plan
            .sections()
            .iter()
            .map(|section| vocabulary.plain_topic(&section.title) == Some(Topic::Steps))
            .collect();
        let has_steps_heading = is_steps_heading.contains(&true);
        let has_numbered_list: Vec<bool> = (0..plan.sections().len())
            .map(|section| list_entries(plan, section, ListKind::Numbered).next().is_some())
            .collect();
        let mut phases_seen = HashSet::new();

        for (section, &is_steps_heading) in is_steps_heading.iter().enumerate().skip(1) {
            let parent = self.parent(section);
            let is_list = is_steps_heading || (self.is_about_steps(section) && self.has_short_title(section));
            let is_phase = self.is_phase(section, has_steps_heading, &mut phases_seen);
            // Under "Steps" with no numbered list, the subheadings are the steps, numbered or not.
            let stands_for_entry =
                self.is_about_steps(parent) && self.topics[section].is_none() && !has_numbered_list[parent];
            let is_step = self.is_work[parent] && (self.number(section).is_some() || stands_for_entry);
            self.is_work[section] =
                (is_list || is_phase || is_step) && !plan.is_title(section) && !self.is_set_aside(section);
        }
    }

    /// Whether the heading is one such as "Phase 2" or "Step 3" that introduces work, and adds it to `seen` if so.
    fn is_phase(&self, section: usize, has_steps_heading: bool, seen: &mut HashSet<String>) -> bool {
        let Some(number) = self.number(section) else {
            return false;
        };
        let parent = self.parent(section);
        let is_worded = number.starts_with(char::is_alphabetic) && number.len() >= MIN_WORDED_NUMBER_BYTES;
        if !is_worded || !self.may_hold_steps(parent) {
            return false;
        }
        if self.is_work[parent] {
            return true;
        }
        // Beside a heading such as "Implementation Phases", a "Part 1" is a chapter.
        if has_steps_heading && number.starts_with("Part") {
            return false;
        }
        // "Phase 1" comes again under Timeline and Risks, and only the first one counts.
        seen.insert(number.to_lowercase())
    }

    /// Takes headings with bare numbers for steps, unless one of them is a chapter such as "1. Overview".
    fn mark_numbered_headings(&mut self, vocabulary: &Vocabulary) {
        let numbered: Vec<usize> = (1..self.plan.sections().len())
            .filter(|&section| self.number(section).is_some() && self.may_hold_steps(self.parent(section)))
            .collect();
        let is_chapter = |&section: &usize| {
            vocabulary.plain_topic(self.title(section)).is_some()
                || matches!(self.topics[section], Some(Topic::Goal | Topic::Summary))
        };
        if !numbered.iter().any(is_chapter) {
            for section in numbered {
                self.is_work[section] = true;
            }
        }
    }

    pub fn title(&self, section: usize) -> &str {
        &self.plan.sections()[section].title
    }

    fn parent(&self, section: usize) -> usize {
        self.plan.sections()[section].parent.unwrap_or(0)
    }

    /// The number that the section's heading starts with: "2", "Step 2" or "Phase A".
    fn number(&self, section: usize) -> Option<&str> {
        let title = self.title(section).trim_start_matches(|c: char| !c.is_alphanumeric());
        match ids::leading(title) {
            Some(prefix) => Some(prefix.id),
            None => lettered_phase(title),
        }
    }

    fn has_short_title(&self, section: usize) -> bool {
        text::key(self.title(section)).split(' ').count() <= MAX_GENERIC_HEADING_WORDS
    }

    fn is_about_steps(&self, section: usize) -> bool {
        self.topics[section] == Some(Topic::Steps)
    }

    /// The topic of the section, or of the nearest one around it that has a topic.
    pub fn nearest_topic(&self, section: usize) -> Option<Topic> {
        self.plan.ancestry(section).find_map(|outer| self.topics[outer])
    }

    /// Whether the section's heading, or one around it, puts it off or rules it out.
    pub fn is_set_aside(&self, section: usize) -> bool {
        self.plan
            .ancestry(section)
            .any(|outer| vocabulary::is_set_aside(self.title(outer)))
    }

    /// Whether the section's heading, or one around it, holds one of `words`.
    pub fn is_under_any_word(&self, section: usize, words: &[&str]) -> bool {
        self.plan.ancestry(section).any(|outer| {
            let key = text::key(self.title(outer));
            key.split(' ').any(|word| words.contains(&word))
        })
    }

    pub fn may_hold_steps(&self, section: usize) -> bool {
        if self.is_set_aside(section) {
            return false;
        }
        let has_worded_number = self
            .number(section)
            .is_some_and(|number| number.starts_with(char::is_alphabetic));
        has_worded_number || self.nearest_topic(section).is_none_or(is_topic_of_work)
    }

    /// Whether the section gives steps itself, rather than through checkboxes or through its subsections.
    pub fn gives_steps(&self, section: usize) -> bool {
        if !self.is_work[section] {
            return false;
        }
        let subsections = self.plan.sections()[section].nested.clone();
        let is_numbered = self.number(section).is_some();
        let has_boxes =
            self.has_boxes[section] || (is_numbered && subsections.clone().any(|inner| self.has_boxes[inner]));
        !has_boxes && !subsections.into_iter().any(|inner| self.is_work[inner])
    }

    /// Whether the heading only announces steps, as "Steps" or the chapter "4. Implementation" does.
    pub fn is_list_of_steps(&self, section: usize) -> bool {
        let is_chapter = match self.number(section) {
            Some(number) => number.starts_with(char::is_numeric) && self.work_around(section).is_none(),
            None => true,
        };
        is_chapter && self.is_about_steps(section)
    }

    /// Whether the heading's number comes with a word such as "Phase".
    pub fn has_phase_word(&self, section: usize) -> bool {
        let number = self.number(section).unwrap_or_default().to_lowercase();
        PHASE_WORDS.iter().any(|word| number.starts_with(word))
    }

    /// The section's parent, if that is a list of steps, a phase or a step.
    pub fn work_around(&self, section: usize) -> Option<usize> {
        self.plan.sections()[section]
            .parent
            .filter(|&parent| self.is_work[parent])
    }

    /// The heading of a section's phase: the nearest that is numbered, else the nearest that says anything.
    pub fn phase_name(&self, section: usize) -> Option<String> {
        let specific: Vec<usize> = self
            .plan
            .ancestry(section)
            .filter(|&outer| !self.has_generic_title(outer))
            .collect();
        let numbered = specific
            .iter()
            .find(|&&outer| self.is_work[outer] && self.number(outer).is_some());
        let phase = numbered.or(specific.first())?;
        Some(self.title(*phase).to_owned())
    }

    /// Whether the heading is one such as "Steps" or "3. Tasks", which would say nothing as a phase's name.
    fn has_generic_title(&self, section: usize) -> bool {
        let is_bare = |number: &str| number.starts_with(|c: char| c.is_ascii_digit());
        self.number(section).is_none_or(is_bare)
            && self.topics[section].is_some_and(is_topic_of_work)
            && self.has_short_title(section)
    }
}

/// A section's outermost list entries of one kind, apart from checkboxes.
pub fn list_entries(plan: &Document, section: usize, kind: ListKind) -> impl Iterator<Item = &Block> {
    let blocks = plan.body(section).iter();
    blocks.filter(move |block| entry_kind(plan, block) == Some(kind))
}

/// None for a block that is no outermost list entry, or is a checkbox.
fn entry_kind(plan: &Document, block: &Block) -> Option<ListKind> {
    if !block.is_bullet() || block.parent.is_some() || has_box(plan, block) {
        None
    } else if plan.text()[block.start..].starts_with(|c: char| c.is_ascii_digit()) {
        Some(ListKind::Numbered)
    } else {
        Some(ListKind::Bulleted)
    }
}

fn has_box(plan: &Document, block: &Block) -> bool {
    inline::box_mark(plan.slice(&block.text)).is_some()
}

fn sections_with_boxes(plan: &Document, boxes: &[Checkbox]) -> Vec<bool> {
    let mut has_boxes = vec![false; plan.sections().len()];
    for checkbox in boxes {
        let block = &plan.blocks()[checkbox.block];
        let is_part_of_step = block.parent.is_some_and(|parent| {
            let outer = &plan.blocks()[parent];
            has_box(plan, outer) || entry_kind(plan, outer) == Some(ListKind::Numbered)
        });
        if !is_part_of_step {
            has_boxes[block.section] = true;
        }
    }
    has_boxes
}

fn topic_of(plan: &Document, section: usize, vocabulary: &Vocabulary) -> Option<Topic> {
    let title = &plan.sections()[section].title;
    if section == 0 || plan.is_title(section) {
        None
    } else if REMEDIES.contains(&text::key(title).as_str()) {
        Some(Topic::Steps)
    } else {
        vocabulary.topic(title)
    }
}

fn is_topic_of_work(topic: Topic) -> bool {
    matches!(topic, Topic::Steps | Topic::Approach | Topic::Next)
}

/// "Phase A", where a title starts so.
fn lettered_phase(title: &str) -> Option<&str> {
    let (word, rest) = title.split_once(' ')?;
    let after_letter = rest.strip_prefix(|c: char| c.is_ascii_uppercase())?;
    if after_letter.starts_with(char::is_alphanumeric) || !PHASE_WORDS.contains(&word.to_lowercase().as_str()) {
        return None;
    }
    title.strip_suffix(after_letter)
}
