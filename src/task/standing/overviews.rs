//! Lists that sum the checklist up, with a box for each phase.

use std::collections::HashMap;
use std::ops::Range;

use super::headings::HeadingFacts;
use crate::markdown::Document;
use crate::task::checklist::Checklist;
use crate::task::context_boxes::{items_under, unique};
use crate::task::heading_status::name_key;
use crate::vocabulary::id_prefix::PhaseLabel;

/// One box that is named like a heading may be chance.
const MIN_BOXES: usize = 2;
const MAX_NAME_BYTES: usize = 200;

/// For each box that stands for a phase, the items of that phase.
pub fn find(list: &Checklist, doc: &Document, headings: &[HeadingFacts]) -> HashMap<usize, Range<usize>> {
    let mut found = HashMap::new();
    if list.phases.len() <= MIN_BOXES {
        return found;
    }
    let mut sections_by_name = None;
    for phase in &list.phases {
        if headings[phase.section].is_numbered || phase.items.len() < MIN_BOXES {
            continue;
        }
        let sections = sections_by_name.get_or_insert_with(|| {
            let titles = doc.sections().iter().map(|section| name(&section.title));
            unique(titles.zip(0..))
        });
        let mut boxes = Vec::new();
        for index in phase.items.clone() {
            let parts = match sections.get(&name(&list.items[index].source.text)) {
                Some(&Some(section)) => items_under(&list.items, doc, section),
                _ => 0..0,
            };
            if !parts.is_empty() && !parts.contains(&index) {
                boxes.push((index, parts));
            } else if boxes.is_empty() && index > phase.items.start {
                // An overview shows itself at once, which spares reading every other list to its end.
                break;
            }
        }
        if boxes.len() >= MIN_BOXES {
            found.extend(boxes);
        }
    }
    found
}

/// "Phase 2 finished" and "Phase 2: Sync" have one name. A bare number is too common to be a name.
fn name(text: &str) -> String {
    match PhaseLabel::of(text) {
        Some(label) if label.series.chars().count() > 1 => format!("{} {}", label.series, label.number),
        _ => name_key(&text[..text.floor_char_boundary(MAX_NAME_BYTES)]),
    }
}
