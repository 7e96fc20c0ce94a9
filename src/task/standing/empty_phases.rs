//! Phases that are announced by a heading and have no items yet.

use std::collections::HashSet;

use super::headings::HeadingFacts;
use crate::markdown::Document;
use crate::task::checklist::Checklist;
use crate::task::context_boxes::items_under;
use crate::task::heading_status::HeadingStatus;
use crate::task::{Role, State};
use crate::vocabulary::id_prefix::PhaseLabel;
use crate::vocabulary::{Topic, Vocabulary};

/// The sections that are labelled like a sibling with items, hold none, and come after the last phase with a tick.
pub fn find(list: &Checklist, doc: &Document, headings: &[HeadingFacts]) -> Vec<usize> {
    if list.role != Role::Tasks {
        return Vec::new();
    }
    let sections = doc.sections();
    let mut series_with_items = HashSet::new();
    let mut labels_with_items = HashSet::new();
    let mut last_with_tick = 0;
    let mut empty = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        if !headings[index].is_numbered {
            continue;
        }
        let Some(label) = PhaseLabel::of(&section.title) else {
            continue;
        };
        let items = &list.items[items_under(&list.items, doc, index)];
        if items.is_empty() {
            empty.push((index, label));
            continue;
        }
        if items.iter().any(|item| item.state == State::Done) {
            last_with_tick = index;
        }
        series_with_items.insert((section.parent, label.series.clone()));
        labels_with_items.insert(label);
    }
    empty.retain(|(index, label)| {
        *index > last_with_tick
            && series_with_items.contains(&(sections[*index].parent, label.series.clone()))
            // "Phase 1 notes" is about a phase, and is not another.
            && !labels_with_items.contains(label)
            && is_still_to_come(doc, *index, headings[*index])
            && !(label.series.is_empty() && holds_notes(&sections[*index].title))
    });
    empty.into_iter().map(|(index, _)| index).collect()
}

/// Neither the heading nor a list of ✅ beneath it says that the phase is over.
fn is_still_to_come(doc: &Document, section: usize, heading: HeadingFacts) -> bool {
    let mut emoji = doc
        .subtree(section)
        .iter()
        .filter_map(|block| State::of_emoji(doc.slice(&block.text)))
        .peekable();
    let is_reported_done = emoji.peek().is_some() && emoji.all(|(state, _)| state.is_closed());
    heading.status == HeadingStatus::None && !heading.is_struck && !is_reported_done
}

/// Where every heading is numbered, "4. Notes" and "5. Risks" are too.
fn holds_notes(title: &str) -> bool {
    Vocabulary::default()
        .topic(title)
        .is_some_and(|topic| topic != Topic::Steps)
}
