//! What each section of a plan is for, judged by its heading and by where it stands.

use super::heading_number::HeadingNumber;
use crate::markdown::{Document, Kind};
use crate::task::items::{self, Checkbox};
use crate::task::paths;
use crate::text::{self, WordList};
use crate::vocabulary::plan_words::{BESIDE_CHECKS, BESIDE_ORDER, CHECKS, CRITERIA, NOT_WORK, ORDER, REMEDIES, TASK};
use crate::vocabulary::{self, Topic, Vocabulary};

/// A heading with more words than this says something of its own, beyond "Implementation Steps".
const MAX_GENERIC_HEADING_WORDS: usize = 3;
/// A heading with more words than this may say what to do with its drawing, as "Create the folders" does.
const MAX_CAPTION_WORDS: usize = 2;
/// The characters with which trees and diagrams are drawn.
const BOX_DRAWING: std::ops::RangeInclusive<char> = '\u{2500}'..='\u{257f}';

/// A plan, with what is known of each section by its index.
pub struct PlanOutline<'a> {
    pub plan: &'a Document,
    pub sections: Vec<PlanSection<'a>>,
    /// The section that the first "Task" heading is in. Tasks often just follow some section, one level down.
    around_first_task: Option<usize>,
}

pub struct PlanSection<'a> {
    pub title: &'a str,
    /// The title's key, without its number and any remark in brackets.
    pub key: String,
    pub number: Option<HeadingNumber<'a>>,
    pub topic: Option<Topic>,
    /// The heading is a topic's name and no more, as "Risks" is and "Cut the risk of a retry" is not.
    pub is_plain: bool,
    /// The heading gives a phase's number but no name, as "Phase 1 Tasks" does, or "Phase 1" under "Tasks".
    pub is_nameless_phase: bool,
    /// The heading is one such as "Verification", or is under one.
    pub is_check: bool,
    /// The heading, or one around it, puts the section off or rules it out.
    pub is_set_aside: bool,
    /// The checkboxes in the section's own body.
    pub boxes: Vec<Checkbox>,
    pub children: Vec<usize>,
}

impl PlanSection<'_> {
    /// Whether the heading is one such as "Steps" or "Backend changes".
    pub fn announces_steps(&self) -> bool {
        self.topic == Some(Topic::Steps) && (self.is_plain || self.has_short_title())
    }

    /// Whether the heading is one such as "Implementation order".
    pub fn is_order(&self) -> bool {
        names_order(&self.key)
    }

    /// Whether the heading's number comes with a word, as in "Task 2".
    pub fn is_worded(&self) -> bool {
        self.number.as_ref().is_some_and(|number| !number.is_bare())
    }

    /// Whether the heading is one such as "Phase 2", which holds steps.
    pub fn is_phase(&self) -> bool {
        self.number.as_ref().is_some_and(HeadingNumber::is_phase)
    }

    pub fn is_left_out(&self) -> bool {
        self.is_check || self.is_set_aside
    }

    fn has_short_title(&self) -> bool {
        self.key.split(' ').count() <= MAX_GENERIC_HEADING_WORDS
    }

    /// Whether the heading is one such as "Steps" or "3. Tasks", which would say nothing as a phase's name.
    fn has_generic_title(&self) -> bool {
        self.topic.is_some_and(is_topic_of_work) && (self.is_plain || self.has_short_title())
    }
}

impl<'a> PlanOutline<'a> {
    pub fn new(plan: &'a Document, vocabulary: &Vocabulary) -> Self {
        let is_task = |title| HeadingNumber::of(title).is_some_and(|number| number.word == TASK);
        let first_task = plan.sections().iter().find(|section| is_task(&section.title));
        let mut outline = Self {
            plan,
            around_first_task: first_task.and_then(|section| section.parent),
            sections: Vec::new(),
        };
        for (index, section) in plan.sections().iter().enumerate() {
            let read = outline.read_section(index, vocabulary);
            outline.sections.push(read);
            if let Some(parent) = section.parent {
                outline.sections[parent].children.push(index);
            }
        }
        for checkbox in items::boxes(plan) {
            let section = plan.blocks()[checkbox.block].section;
            outline.sections[section].boxes.push(checkbox);
        }
        outline
    }

    /// Reads a section once those around it are read.
    fn read_section(&self, index: usize, vocabulary: &Vocabulary) -> PlanSection<'a> {
        // The plan's title names the whole, whatever words it has.
        let title = if self.plan.is_title(index) {
            ""
        } else {
            self.plan.sections()[index].title.as_str()
        };
        let number = HeadingNumber::of(title);
        let key = heading_key(number.as_ref().map_or(title, |number| number.rest));
        let is_among_steps = self
            .around(index)
            .any(|outer| outer.announces_steps() || outer.number.is_some());
        // "Step 4: Verification" is a step like any other, and "4. Verification" may be a chapter.
        let is_step = number
            .as_ref()
            .is_some_and(|number| !number.is_bare() || is_among_steps);
        let plain_topic = if is_step {
            None
        } else if REMEDIES.is(&key) || names_order(&key) {
            Some(Topic::Steps)
        } else {
            vocabulary.plain_topic(title)
        };
        let is_single_step = is_step && number.as_ref().is_some_and(|number| !number.is_phase());
        let holds_tasks = self.around_first_task == Some(index);
        let is_check = !is_step && !holds_tasks && names_checks(&key);
        // An optional step is still one of its series, and its item says that it is optional.
        let is_set_aside = if is_single_step {
            vocabulary::is_put_off(title)
        } else {
            !holds_tasks && vocabulary::is_set_aside(title)
        };
        let is_nameless_phase = number.as_ref().is_some_and(|number| {
            let is_in_list = key.is_empty() && self.around(index).next().is_some_and(PlanSection::announces_steps);
            number.is_phase() && (is_in_list || vocabulary.plain_topic(number.rest) == Some(Topic::Steps))
        });
        PlanSection {
            title,
            topic: if is_step {
                None
            } else {
                plain_topic.or_else(|| vocabulary.topic(title))
            },
            is_plain: plain_topic.is_some(),
            is_nameless_phase,
            is_check: is_check || self.around(index).any(|outer| outer.is_check),
            is_set_aside: is_set_aside || self.around(index).any(|outer| outer.is_set_aside),
            key,
            number,
            boxes: Vec::new(),
            children: Vec::new(),
        }
    }

    /// The sections that enclose one, innermost first.
    pub fn around(&self, section: usize) -> impl Iterator<Item = &PlanSection<'a>> {
        self.plan.ancestry(section).skip(1).map(|outer| &self.sections[outer])
    }

    /// The topic of the section, or of the nearest one around it that has a topic.
    pub fn nearest_topic(&self, section: usize) -> Option<Topic> {
        self.plan.ancestry(section).find_map(|outer| self.sections[outer].topic)
    }

    /// Whether the section's heading, or one around it, holds one of `words`.
    pub fn is_under_any_word(&self, section: usize, words: WordList) -> bool {
        self.plan.ancestry(section).any(|outer| {
            let outer = &self.sections[outer];
            outer.number.as_ref().is_none_or(HeadingNumber::is_bare) && has_any_word(&outer.key, words)
        })
    }

    /// Whether nothing in the section's heading, or in those around it, speaks against steps.
    pub fn may_hold_steps(&self, section: usize) -> bool {
        !self.sections[section].is_left_out()
            && self.nearest_topic(section).is_none_or(is_topic_of_work)
            && !self.is_under_any_word(section, NOT_WORK)
    }

    /// Whether the section shows a tree or a diagram under a mere caption, such as "Directory layout".
    pub fn is_drawing(&self, section: usize) -> bool {
        let is_caption = self.sections[section].key.split(' ').count() <= MAX_CAPTION_WORDS;
        let mut blocks = self.plan.body(section).iter();
        let shown = blocks.find(|block| block.kind != Kind::Paragraph);
        let is_drawn = shown.is_some_and(|block| {
            matches!(block.kind, Kind::Fence { .. } | Kind::IndentedCode)
                && self.plan.slice(&block.text).contains(|c| BOX_DRAWING.contains(&c))
        });
        is_caption && is_drawn && !self.names_file(section)
    }

    pub fn names_file(&self, section: usize) -> bool {
        !paths::mentions(self.sections[section].title).is_empty()
    }

    pub fn parent(&self, section: usize) -> usize {
        self.plan.sections()[section].parent.unwrap_or(0)
    }

    /// The outermost sections within one that `is_wanted` accepts, apart from checks and what is set aside.
    pub fn outermost(&self, within: usize, is_wanted: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let mut found = Vec::new();
        for &child in &self.sections[within].children {
            if self.sections[child].is_left_out() {
                continue;
            }
            if is_wanted(child) {
                found.push(child);
            } else {
                found.extend(self.outermost(child, is_wanted));
            }
        }
        found
    }

    /// The heading of a section's phase: the nearest that is numbered, else the nearest that says anything.
    pub fn phase_name(&self, section: usize) -> Option<&'a str> {
        let specific = || {
            let sections = self.plan.ancestry(section).map(|outer| &self.sections[outer]);
            sections.filter(|outer| !outer.has_generic_title() && !outer.title.is_empty())
        };
        let phase = specific().find(|outer| outer.number.is_some()).or(specific().next())?;
        Some(phase.title)
    }
}

/// The key of a heading or a label, without a remark in brackets.
pub fn heading_key(title: &str) -> String {
    text::key(title.split(['(', '（']).next().unwrap_or(title))
}

/// Whether a key is that of a heading such as "Verification" or "Success criteria".
pub fn names_checks(key: &str) -> bool {
    let is_known = |word| CHECKS.is(word) || BESIDE_CHECKS.is(word);
    // "Done" alone is over finished steps.
    let is_all_checks = key != "done" && key.split(' ').any(|word| CHECKS.is(word)) && key.split(' ').all(is_known);
    is_all_checks || CRITERIA.occurs_in(key)
}

fn names_order(key: &str) -> bool {
    let is_known = |word| ORDER.is(word) || BESIDE_ORDER.is(word);
    has_any_word(key, ORDER) && key.split(' ').all(is_known)
}

pub fn has_any_word(key: &str, words: WordList) -> bool {
    key.split(' ').any(|word| words.is(word))
}

fn is_topic_of_work(topic: Topic) -> bool {
    matches!(topic, Topic::Steps | Topic::Approach | Topic::Next)
}
