//! The one item that stands for a plan's Verification section.

use super::outline::PlanOutline;
use crate::task::{NewItem, State};
use crate::text;

const PHASE: &str = "Verification";
const TEXT_START: &str = "Verify the work as the plan says under";
/// So many sections are named in the item.
const MAX_SECTIONS: usize = 3;
const MAX_TITLE_CHARS: usize = 40;

/// The item that points to the checks of the whole work. The checks of one phase or step are part of that.
pub fn item(outline: &PlanOutline) -> Option<NewItem> {
    let checks_the_whole = |&section: &usize| {
        let heading = &outline.sections[section];
        let is_inner = outline
            .around(section)
            .any(|outer| outer.is_check || outer.number.is_some());
        heading.is_check && !heading.is_set_aside && !is_inner
    };
    let sections: Vec<usize> = (0..outline.sections.len()).filter(checks_the_whole).collect();
    let mut titles = Vec::new();
    for &section in sections.iter().take(MAX_SECTIONS) {
        let title = outline.sections[section].title.trim_end_matches([':', '：']);
        titles.push(format!("\"{}\"", text::shorten(title, MAX_TITLE_CHARS)));
    }
    titles.dedup();
    if titles.is_empty() {
        return None;
    }
    let mut item = NewItem::new(&format!("{TEXT_START} {}", titles.join(" and ")), Some(PHASE));
    if sections.iter().all(|&section| is_ticked_off(outline, section)) {
        item.state = State::Done;
    }
    Some(item)
}

/// Whether an item's text is that of a closing item.
pub fn is_closing_item(text: &str) -> bool {
    text.starts_with(TEXT_START)
}

fn is_ticked_off(outline: &PlanOutline, section: usize) -> bool {
    let with_subsections = &outline.sections[section..outline.plan.sections()[section].nested.end];
    let mut boxes = with_subsections.iter().flat_map(|inner| &inner.boxes).peekable();
    boxes.peek().is_some() && boxes.all(|checkbox| checkbox.state.is_closed())
}
