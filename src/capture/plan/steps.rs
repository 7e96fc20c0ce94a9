//! A plan's steps, as items for a checklist.

use super::entries::Form;
use super::files::named_files;
use super::level::{self, Level};
use super::outline::PlanOutline;
use super::{closing, fences, todos};
use crate::markdown::Document;
use crate::task::NewItem;
use crate::text;
use crate::vocabulary::plan_words::NOT_CHANGED;
use crate::vocabulary::{Topic, Vocabulary};

const MAX_TITLE_CHARS: usize = 60;

pub struct Steps {
    pub items: Vec<NewItem>,
    /// Why the items may not be what the plan's author meant.
    pub doubts: Vec<String>,
    /// Why the items may be from the wrong part of the plan, or why there are none.
    pub unsure: Option<String>,
}

/// The plan's steps, in its order.
///
/// A plan that keeps its own record, in todos or a Progress list, gives just that. Any other gives one level of its
/// outline, else an item for each file to change, and then an item for its checks.
pub fn derive(plan: &Document, vocabulary: &Vocabulary) -> Steps {
    let mut doubts = Vec::new();
    match todos::read(plan) {
        Ok(items) if !items.is_empty() => {
            return Steps {
                items,
                doubts,
                unsure: None,
            };
        }
        Ok(_) => {}
        Err(_) => doubts.push("the todos in the plan's front matter cannot be read, so they gave no items".to_owned()),
    }
    let plan = fences::without_inner_fences(plan);
    if let Some(line) = fences::unclosed_line(&plan) {
        doubts.push(format!(
            "the code fence at line {line} of the plan never closes, and hides any steps after it"
        ));
    }
    let outline = PlanOutline::new(&plan, vocabulary);
    if let Some(level) = level::progress_list(&outline) {
        let items = items_of(&outline, level);
        return Steps {
            items,
            doubts,
            unsure: None,
        };
    }

    let mut items;
    let unsure;
    if let Some(level) = level::choose(&outline) {
        unsure = doubt_about(&outline, &level);
        items = items_of(&outline, level);
    } else {
        items = files_to_change(&outline);
        let outcome = if items.is_empty() {
            "it added no items"
        } else {
            "each file to change is an item"
        };
        unsure = Some(format!("found no steps in the plan, so {outcome}"));
    }
    if !items.is_empty() {
        items.extend(closing::item(&outline));
    }
    Steps { items, doubts, unsure }
}

fn items_of(outline: &PlanOutline, level: Level) -> Vec<NewItem> {
    let has_phases = level.steps.iter().any(|step| step.item.phase.is_some());
    let mut items = Vec::new();
    for step in level.steps {
        let mut item = step.item;
        // Items with no phase are written together, which among phases would put them out of order.
        if has_phases && item.phase.is_none() && step.form == Form::NumberedHeading {
            item.phase = Some(outline.sections[step.block.section].title.to_owned());
        }
        items.push(item);
    }
    items
}

fn doubt_about(outline: &PlanOutline, level: &Level) -> Option<String> {
    let title = |section: usize| text::shorten(outline.sections[section].title, MAX_TITLE_CHARS);
    let source = title(*level.sections.last()?);
    if let Some(rival) = level.rival {
        let rival = title(rival);
        return Some(format!(
            "took the steps under \"{source}\", and left out the longer list under \"{rival}\""
        ));
    }
    if let Some((first, second)) = level.same_number {
        let first = title(first);
        let second = title(second);
        return Some(format!(
            "took the steps under both \"{first}\" and \"{second}\", which may be the same work"
        ));
    }
    if !level.is_guess {
        return None;
    }
    let others = if level.sections.len() > 1 {
        " and sections like it"
    } else {
        ""
    };
    Some(format!(
        "unsure which part of the plan holds its steps, so the items are from \"{source}\"{others}"
    ))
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
