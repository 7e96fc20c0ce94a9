//! A plan's steps, as items for a checklist.

use super::files::named_files;
use super::outline::{ListKind, PlanOutline, list_entries};
use crate::capture::list_depth;
use crate::markdown::{Block, Document, Kind, inline};
use crate::task::heading_status::HeadingStatus;
use crate::task::{NewItem, State, ids};
use crate::text;
use crate::vocabulary::plan_words::{CHECKS, NOT_CHANGED, NOT_WORK};
use crate::vocabulary::{Topic, Vocabulary};

const MAX_STEP_CHARS: usize = 200;
/// A table's row is a step by its first cells: a number and a text.
const STEP_CELLS: usize = 2;

/// An item, and the block of the plan that it comes from.
struct PlanStep<'a> {
    block: &'a Block,
    item: NewItem,
}

/// The plan's steps and checkboxes, in its order.
///
/// A plan that names no steps gives its numbered lists instead. One that has only checks, or nothing, first gives an
/// item for each file to change.
pub fn derive(plan: &Document, vocabulary: &Vocabulary) -> Vec<NewItem> {
    let outline = PlanOutline::new(plan, vocabulary);
    let boxes = checkbox_steps(&outline);
    let mut steps = Vec::new();
    for section in 0..plan.sections().len() {
        if outline.gives_steps(section) {
            steps.extend(steps_of_section(&outline, section));
        }
    }
    if steps.is_empty() && are_only_checks(&outline, &boxes) {
        steps = any_numbered_lists(&outline);
    }
    steps.extend(boxes);
    steps.sort_by_key(|step| step.block.start);

    let mut items = Vec::new();
    if are_only_checks(&outline, &steps) {
        items = files_to_change(&outline);
    }
    items.extend(steps.into_iter().map(|step| step.item));
    items
}

/// Whether none of the steps is work, as opposed to a check of the work.
fn are_only_checks(outline: &PlanOutline, steps: &[PlanStep]) -> bool {
    steps
        .iter()
        .all(|step| outline.is_under_any_word(step.block.section, CHECKS))
}

/// The entries of a list of steps or of a phase. A step, or a phase with no entries, gives its heading.
fn steps_of_section<'a>(outline: &PlanOutline<'a>, section: usize) -> Vec<PlanStep<'a>> {
    if outline.is_list_of_steps(section) {
        return best_entries(outline, section);
    }
    let phase = if outline.has_phase_word(section) {
        let entries = best_entries(outline, section);
        if !entries.is_empty() {
            return entries;
        }
        Some(outline.title(section).to_owned())
    } else {
        let around = outline.work_around(section);
        around.and_then(|parent| outline.phase_name(parent))
    };
    let Some(heading) = outline.plan.sections()[section].heading else {
        return Vec::new();
    };
    let title = outline.title(section);
    let mut item = NewItem::new(&step_text(title), phase.as_deref());
    if HeadingStatus::of(title) == HeadingStatus::Complete {
        item.state = State::Done;
    }
    let block = &outline.plan.blocks()[heading];
    vec![PlanStep { block, item }]
}

/// The section's numbered entries, else its labelled steps, else its bullets.
fn best_entries<'a>(outline: &PlanOutline<'a>, section: usize) -> Vec<PlanStep<'a>> {
    let mut steps = list_steps(outline, section, ListKind::Numbered);
    if steps.is_empty() {
        steps = labelled_steps(outline, section);
    }
    if steps.is_empty() {
        steps = list_steps(outline, section, ListKind::Bulleted);
    }
    steps
}

fn list_steps<'a>(outline: &PlanOutline<'a>, section: usize, kind: ListKind) -> Vec<PlanStep<'a>> {
    let phase = outline.phase_name(section);
    let mut steps = Vec::new();
    for block in list_entries(outline.plan, section, kind) {
        let text = step_text(&outline.plan.plain(block));
        if !text.is_empty() {
            let item = NewItem::new(&text, phase.as_deref());
            steps.push(PlanStep { block, item });
        }
    }
    steps
}

/// Steps that are no list: paragraphs such as "**Step 1: …**", and the rows of a table that numbers them.
fn labelled_steps<'a>(outline: &PlanOutline<'a>, section: usize) -> Vec<PlanStep<'a>> {
    let phase = outline.phase_name(section);
    let mut steps = Vec::new();
    for block in outline.plan.body(section) {
        let source = outline.plan.slice(&block.text);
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
            let item = NewItem::new(&step_text(&text), phase.as_deref());
            steps.push(PlanStep { block, item });
        }
    }
    steps
}

/// The numbered entries of every section that could be about the work.
fn any_numbered_lists<'a>(outline: &PlanOutline<'a>) -> Vec<PlanStep<'a>> {
    (0..outline.plan.sections().len())
        .filter(|&section| outline.may_hold_steps(section) && !outline.is_under_any_word(section, NOT_WORK))
        .flat_map(|section| list_steps(outline, section, ListKind::Numbered))
        .collect()
}

/// The plan's checkboxes, apart from those that are set aside.
fn checkbox_steps<'a>(outline: &PlanOutline<'a>) -> Vec<PlanStep<'a>> {
    let blocks = outline.plan.blocks();
    let mut steps = Vec::new();
    for of_one_section in outline
        .boxes
        .chunk_by(|a, b| blocks[a.block].section == blocks[b.block].section)
    {
        let section = blocks[of_one_section[0].block].section;
        if outline.is_set_aside(section) {
            continue;
        }
        let phase = outline.phase_name(section);
        for checkbox in of_one_section {
            let block = &blocks[checkbox.block];
            let item = NewItem {
                text: step_text(&checkbox.text),
                phase: phase.clone(),
                state: checkbox.state,
                depth: list_depth(block),
            };
            if !item.text.is_empty() {
                steps.push(PlanStep { block, item });
            }
        }
    }
    steps
}

fn files_to_change(outline: &PlanOutline) -> Vec<NewItem> {
    let lists_files_to_change = |section| {
        outline.nearest_topic(section) == Some(Topic::KeyFiles) && !outline.is_under_any_word(section, NOT_CHANGED)
    };
    named_files(outline.plan, lists_files_to_change)
        .iter()
        .map(|file| NewItem::new(&format!("Change {}", file.as_markdown()), None))
        .collect()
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
fn step_text(plain: &str) -> String {
    let words = words_after_number(plain).unwrap_or(plain);
    if let Some((limit, _)) = words.char_indices().nth(MAX_STEP_CHARS) {
        let start = &words[..limit];
        if let Some(sentence_end) = start.rfind(". ").or(start.rfind('。')) {
            return start[..sentence_end].to_owned();
        }
    }
    text::shorten(words.trim_end_matches([':', '：']), MAX_STEP_CHARS)
}
