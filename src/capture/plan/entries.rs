//! The steps in one section's own body: checkboxes, list entries, labelled paragraphs and table rows.

use std::collections::{HashMap, HashSet};

use super::labels::heads_criteria;
use super::outline::{PlanOutline, has_any_word, heading_key, names_checks};
use crate::capture::list_depth;
use crate::markdown::{Block, Document, Kind, inline};
use crate::task::{NewItem, ids};
use crate::text;
use crate::vocabulary::plan_words::{INTRODUCES_WORK, NOT_WORK};

const MAX_STEP_CHARS: usize = 200;
/// A table's row is a step by its first cells: a number and a text.
const STEP_CELLS: usize = 2;
/// A longer line before a list is a sentence, and no label such as "Alternatives considered:".
const MAX_LABEL_WORDS: usize = 4;

/// How a step is written, from the weakest sign that it is a step to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Bullet,
    Heading,
    NumberedEntry,
    NumberedHeading,
    Checkbox,
}

/// An item, and the block of the plan that it comes from.
pub struct PlanStep<'a> {
    pub block: &'a Block,
    pub form: Form,
    pub item: NewItem,
}

/// What the line before a list says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Introduction {
    /// No such line, or one such as "Tasks:".
    Work,
    /// A line such as "Each row has:".
    Description,
    /// A label such as "Acceptance criteria:".
    NotWork,
}

/// One section's body.
pub struct Entries<'o, 'a> {
    outline: &'o PlanOutline<'a>,
    section: usize,
    /// What introduces each block, by the block's start.
    introductions: HashMap<usize, Introduction>,
}

impl<'o, 'a> Entries<'o, 'a> {
    pub fn of(outline: &'o PlanOutline<'a>, section: usize) -> Self {
        Self {
            outline,
            section,
            introductions: introductions(outline.plan, section),
        }
    }

    /// The checkboxes. Those that are parts of numbered entries come with these entries.
    pub fn boxes(&self) -> Vec<PlanStep<'a>> {
        let plan = self.outline.plan;
        let mut steps = Vec::new();
        let mut are_all_parts = true;
        for checkbox in &self.outline.sections[self.section].boxes {
            let block = &plan.blocks()[checkbox.block];
            if self.introductions.get(&block.start) == Some(&Introduction::NotWork) {
                continue;
            }
            if let Some(mut step) = self.step(block, Form::Checkbox, without_timestamp(&checkbox.text)) {
                step.item.state = checkbox.state;
                step.item.depth = list_depth(block);
                are_all_parts &= block.parent.is_some();
                steps.push(step);
            }
        }
        if !steps.is_empty() && are_all_parts {
            steps.extend(self.numbered());
            steps.sort_by_key(|step| step.block.start);
        }
        steps
    }

    /// The labelled steps, else the numbered entries, which under a label are its details.
    pub fn numbered_or_labelled(&self) -> Vec<PlanStep<'a>> {
        let labelled = self.labelled();
        let has_labels = labelled.iter().any(|step| step.block.kind == Kind::Paragraph);
        let numbered = self.numbered();
        if has_labels || numbered.is_empty() {
            labelled
        } else {
            numbered
        }
    }

    pub fn numbered(&self) -> Vec<PlanStep<'a>> {
        self.list_steps(Form::NumberedEntry, |said| said != Introduction::NotWork)
    }

    pub fn bullets(&self) -> Vec<PlanStep<'a>> {
        self.list_steps(Form::Bullet, |said| said != Introduction::NotWork)
    }

    /// The bullets that no line such as "Each row has:" introduces.
    pub fn bullets_of_work(&self) -> Vec<PlanStep<'a>> {
        self.list_steps(Form::Bullet, |said| said == Introduction::Work)
    }

    fn list_steps(&self, form: Form, is_wanted: impl Fn(Introduction) -> bool) -> Vec<PlanStep<'a>> {
        let plan = self.outline.plan;
        let blocks = plan.body(self.section).iter();
        blocks
            .filter(|block| entry_form(plan, block) == Some(form) && is_wanted(self.introductions[&block.start]))
            .filter(|block| form != Form::Bullet || !heads_criteria(plan, block))
            .filter_map(|block| self.step(block, form, &plan.plain(block)))
            .collect()
    }

    /// Steps that are no list: paragraphs such as "**Step 1: …**", and the rows of a table that numbers them.
    fn labelled(&self) -> Vec<PlanStep<'a>> {
        let mut steps = Vec::new();
        for block in self.outline.plan.body(self.section) {
            let source = self.outline.plan.slice(&block.text);
            let text = match block.kind {
                Kind::Paragraph if block.parent.is_none() => {
                    let first_line = source.split(['\n', '\r']).next().unwrap_or_default();
                    inline::plain(first_line)
                }
                Kind::Row { .. } => {
                    let cells = inline::cells(source).into_iter().take(STEP_CELLS);
                    let texts: Vec<String> = cells.map(|cell| inline::plain(&source[cell])).collect();
                    texts.join(": ")
                }
                _ => continue,
            };
            if words_after_number(&text).is_some() {
                steps.extend(self.step(block, Form::NumberedEntry, &text));
            }
        }
        steps
    }

    /// None if the text has no words.
    fn step(&self, block: &'a Block, form: Form, plain: &str) -> Option<PlanStep<'a>> {
        let text = step_text(plain);
        if text.is_empty() {
            return None;
        }
        let item = NewItem::new(&text, self.outline.phase_name(self.section));
        Some(PlanStep { block, form, item })
    }
}

/// What introduces each block of a section's body, by the block's start.
fn introductions(plan: &Document, section: usize) -> HashMap<usize, Introduction> {
    let mut found = HashMap::new();
    let mut current = Introduction::Work;
    let mut previous = None;
    // The entries such as "- Acceptance criteria:", which rule out what is nested in them.
    let mut labels = HashSet::new();
    for block in plan.body(section) {
        let is_plain_bullet = block.is_bullet() && !is_checkbox(plan, block) && !is_numbered(plan, block);
        if is_plain_bullet && introduction(plan.slice(&block.text)) == Introduction::NotWork {
            labels.insert(block.start);
        }
        if let Some(parent) = block.parent {
            let parent = &plan.blocks()[parent];
            let said = if labels.contains(&parent.start) {
                Introduction::NotWork
            } else {
                *found.get(&parent.start).unwrap_or(&current)
            };
            found.insert(block.start, said);
            continue;
        }
        if block.kind == Kind::Paragraph {
            current = introduction(plan.slice(&block.text));
        } else if previous.is_some_and(|previous| ends_list(plan, previous, block)) {
            current = Introduction::Work;
        }
        found.insert(block.start, current);
        previous = Some(block);
    }
    found
}

/// Whether a block is past the list before it: a rule, or a checkbox that a blank line sets off from plain entries.
fn ends_list(plan: &Document, previous: &Block, block: &Block) -> bool {
    let is_set_off = plan.line_number(block.start) > plan.line_number(previous.end) + 1;
    block.kind == Kind::Rule || (is_checkbox(plan, block) && entry_form(plan, previous).is_some() && is_set_off)
}

fn is_numbered(plan: &Document, entry: &Block) -> bool {
    plan.text()[entry.start..].starts_with(|c: char| c.is_ascii_digit())
}

fn is_checkbox(plan: &Document, block: &Block) -> bool {
    block.is_bullet() && inline::box_mark(plan.slice(&block.text)).is_some()
}

/// What a paragraph's last line says of the list after it.
fn introduction(paragraph: &str) -> Introduction {
    let last_line = paragraph
        .trim_end()
        .rsplit(['\n', '\r'])
        .next()
        .unwrap_or_default()
        .trim();
    let plain = inline::plain(last_line);
    let key = heading_key(&plain);
    let is_label = key.split(' ').count() <= MAX_LABEL_WORDS;
    let is_bold = last_line.starts_with("**") && last_line.ends_with("**");
    if !is_bold && !plain.ends_with([':', '：']) || words_after_number(&plain).is_some() {
        Introduction::Work
    } else if is_label && (names_checks(&key) || has_any_word(&key, NOT_WORK)) {
        Introduction::NotWork
    } else if has_any_word(&key, INTRODUCES_WORK) {
        Introduction::Work
    } else {
        Introduction::Description
    }
}

/// None for a block that is no outermost list entry, or is a checkbox.
fn entry_form(plan: &Document, block: &Block) -> Option<Form> {
    if !block.is_bullet() || block.parent.is_some() || is_checkbox(plan, block) {
        None
    } else if is_numbered(plan, block) {
        Some(Form::NumberedEntry)
    } else {
        Some(Form::Bullet)
    }
}

/// The words after a leading "(2026-01-05 14:52Z)", with which an ExecPlan dates its steps.
fn without_timestamp(plain: &str) -> &str {
    const DATE_BYTES: usize = "2026-01-05".len();
    if let Some((stamp, words)) = plain.strip_prefix('(').and_then(|inner| inner.split_once(") "))
        && stamp
            .get(..DATE_BYTES)
            .is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok())
    {
        return words;
    }
    plain
}

/// None unless the text clearly starts with a number and goes on.
fn words_after_number(plain: &str) -> Option<&str> {
    let prefix = ids::leading(plain)?;
    if prefix.doubtful || prefix.rest.is_empty() {
        return None;
    }
    Some(prefix.rest)
}

/// A step without the plan's own number, and no longer than a sentence or two. The plan keeps the rest.
pub fn step_text(plain: &str) -> String {
    let words = words_after_number(plain).unwrap_or(plain);
    if let Some((limit, _)) = words.char_indices().nth(MAX_STEP_CHARS) {
        let start = &words[..limit];
        if let Some(sentence_end) = start.rfind(". ").or(start.rfind('。')) {
            return start[..sentence_end].to_owned();
        }
    }
    text::shorten(words.trim_end_matches([':', '：']), MAX_STEP_CHARS)
}
