//! Whether an id that a side wrote in its text, as in "depends on 1.3", still names the same entry after a merge.
//!
//! Such a text is never rewritten, since "1.3" may as well be a version.

use std::collections::HashSet;

use super::entries::Entry;
use super::shape::Shape;
use super::versions::{Side, Versions};
use crate::text::is_unspaced;
use crate::vocabulary::{id_prefix, open_items};

/// An id that a side's new text mentions, and that has another meaning in the merge.
pub fn misdirected(versions: Versions<&[Entry]>, merged: &[Entry]) -> Option<String> {
    let old_texts: HashSet<&str> = versions.base.iter().map(|entry| entry.words.as_str()).collect();
    let old_ids: HashSet<&str> = named(versions.base).map(|(id, _)| id).collect();
    for side in [versions.ours, versions.theirs] {
        let changed = changed_ids(side, merged);
        if changed.is_empty() {
            continue;
        }
        for entry in side {
            // The side that changed what an old id means has seen the old texts that mention it.
            let is_old_text = old_texts.contains(entry.words.as_str());
            for id in mentioned_ids(&entry.words) {
                if changed.contains(id.as_str()) && !(is_old_text && old_ids.contains(id.as_str())) {
                    return Some(id);
                }
            }
        }
    }
    None
}

/// An id that a side gave out and mentions in the task's other files, and that has another meaning in the merge.
pub fn misdirected_elsewhere(
    versions: Versions<&[Entry]>,
    merged: &[Entry],
    other_notes: impl Fn(Side) -> Vec<Entry>,
) -> Option<String> {
    for side in [Side::Ours, Side::Theirs] {
        let mut changed = changed_ids(versions.on(side), merged);
        for (id, _) in named(versions.base) {
            changed.remove(id);
        }
        if changed.is_empty() {
            continue;
        }
        for entry in other_notes(side) {
            let mut ids = mentioned_ids(&entry.words);
            // A phase's box or heading is renumbered when its own file is merged. Any other leading id is a mention.
            let is_plain_bullet = entry.shape == Shape::Bullet && !entry.is_item;
            ids.extend(entry.id.filter(|id| is_plain_bullet || !is_bare_number(id)));
            if let Some(id) = ids.into_iter().find(|id| changed.contains(id.as_str())) {
                return Some(id);
            }
        }
    }
    None
}

/// The id and the name of each entry that has an id.
fn named(entries: &[Entry]) -> impl Iterator<Item = (&str, &str)> {
    entries
        .iter()
        .filter_map(|entry| Some((entry.id.as_deref()?, entry.name.as_str())))
}

/// The side's ids whose entry has another id in the merge, or that stand for other words there.
fn changed_ids<'e>(side: &'e [Entry], merged: &'e [Entry]) -> HashSet<&'e str> {
    let on_side: HashSet<(&str, &str)> = named(side).collect();
    let in_merge: HashSet<(&str, &str)> = named(merged).collect();
    let given_anew: HashSet<&str> = in_merge.difference(&on_side).map(|&(id, _)| id).collect();
    let renumbered: HashSet<&str> = in_merge.difference(&on_side).map(|&(_, name)| name).collect();
    let mut changed = HashSet::new();
    for &(id, name) in &on_side {
        let has_left = renumbered.contains(name) && !in_merge.contains(&(id, name));
        // Bare numbers start again in each list, so one more entry with such a number means nothing.
        if has_left || given_anew.contains(id) && !is_bare_number(id) {
            changed.insert(id);
        }
    }
    changed
}

/// The words of a text that could be ids. A bare number is one only as in "step 3", "#3" or "depends on 3".
fn mentioned_ids(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let mut ids = open_items::dependencies_in(&text);
    let is_in_id = |c: char| c.is_alphanumeric() && !is_unspaced(c) || matches!(c, '.' | '-');
    let mut start = 0;
    let mut word_before = "";
    for piece in text.split_inclusive(|c| !is_in_id(c)) {
        let word = piece.trim_end_matches(|c| !is_in_id(c)).trim_matches(['.', '-']);
        if word.contains(|c: char| c.is_ascii_digit()) {
            let is_announced = text[..start].ends_with('#')
                || id_prefix::word_ending(word_before).is_some()
                || text[..start].trim_end().ends_with(is_unspaced);
            // The parts are the ends of a range, as in "1.2-1.4".
            for id in word.split('-').chain([word]) {
                if is_announced || !is_bare_number(id) {
                    ids.push(id.to_owned());
                }
            }
        }
        word_before = word;
        start += piece.len();
    }
    ids
}

fn is_bare_number(id: &str) -> bool {
    id.bytes().all(|byte| byte.is_ascii_digit())
}
