//! Boxes that are not work: they say how to use the checklist, repeat every day, or explain a mark.

use std::collections::HashMap;

use super::item::{Item, NotWork};
use crate::markdown::Document;
use crate::vocabulary::id_prefix::PhaseLabel;
use crate::vocabulary::item_words::{self, ListTitle};

/// Sets `not_work` on each such item. A list of nothing else is left as it is, since its routine is then the task.
pub fn mark(doc: &Document, items: &mut [Item]) {
    let by_section = of_sections(doc);
    let mut is_tag_used = HashMap::new();
    let mut reasons = Vec::with_capacity(items.len());
    for item in items.iter() {
        if explains_its_mark(doc, item, items, &mut is_tag_used) {
            reasons.push(Some(NotWork::Legend));
        } else {
            reasons.push(by_section[doc.blocks()[item.source.block].section]);
        }
    }
    if reasons.contains(&None) {
        for (item, reason) in items.iter_mut().zip(reasons) {
            item.not_work = reason;
        }
    }
}

/// What each section's heading, or one above it, says. Within a numbered phase "Daily checklist" is a thing to build.
fn of_sections(doc: &Document) -> Vec<Option<NotWork>> {
    let sections = doc.sections();
    let mut reasons: Vec<Option<NotWork>> = Vec::with_capacity(sections.len());
    for (index, section) in sections.iter().enumerate() {
        let mut reason = match ListTitle::of(&section.title) {
            _ if doc.is_title(index) => None,
            Some(ListTitle::HowTo) => Some(NotWork::HowTo),
            Some(ListTitle::Routine) => Some(NotWork::Routine),
            _ => section.parent.and_then(|parent| reasons[parent]),
        };
        let is_phase = |outer: usize| PhaseLabel::of(&sections[outer].title).is_some();
        if reason.is_some() && doc.ancestry(index).any(is_phase) {
            reason = None;
        }
        reasons.push(reason);
    }
    reasons
}

/// As "[x] = done" does, and "[P] can run in parallel" where other items carry that tag.
fn explains_its_mark(doc: &Document, item: &Item, all: &[Item], is_tag_used: &mut HashMap<u8, bool>) -> bool {
    if item.source.text.starts_with("= ") {
        return true;
    }
    let &[letter] = doc.slice(&item.source.mark).as_bytes() else {
        return false;
    };
    if !letter.is_ascii_alphabetic() || letter.eq_ignore_ascii_case(&b'x') || item.leading_id().is_some() {
        return false;
    }
    item_words::explains_tag(&item.text)
        || *is_tag_used.entry(letter).or_insert_with(|| {
            let tag = format!("[{}]", char::from(letter));
            all.iter().any(|other| other.text.contains(&tag))
        })
}
