//! A plan weighs options and recommends one. A later decision that names another option puts that in doubt.

use super::file::WeighedFile;
use crate::brief::part::Part;
use crate::brief::stale_reason::Reason;
use crate::task::notes::plain;
use crate::text;
use crate::vocabulary::note_words::{NEGATION, OPTION, RECOMMENDATION};
use crate::vocabulary::{Cue, Cues};

/// The letters or numbers of the options that a file's decisions choose.
pub fn chosen_options(file: &WeighedFile) -> Vec<char> {
    let mut chosen = Vec::new();
    for section in file.sections() {
        for entry in file.entries[section] {
            let is_decision = file.part_of(section, entry) == Some(Part::Decisions) && entry.parent.is_none();
            let is_choice = is_decision && (!entry.label.is_empty() || entry.block.is_bullet());
            if is_choice
                && let Some(option) = first_option(entry.source)
                && is_chosen_in(entry.source)
                && !chosen.contains(&option)
            {
                chosen.push(option);
            }
        }
    }
    chosen
}

/// Whether the words up to the first option choose it.
fn is_chosen_in(source: &str) -> bool {
    let headline = source.split(['.', ';', ',', '(']).next().unwrap_or_default();
    !Cues::of(headline).has(Cue::Rejected) && !NEGATION.occurs_in(&text::key(headline))
}

pub fn weigh(plan: &mut WeighedFile, chosen: &[char]) {
    if chosen.is_empty() {
        return;
    }
    let offered = plan.sections().filter_map(|section| first_option(plan.title(section)));
    let is_about_plan = offered.into_iter().any(|option| chosen.contains(&option));
    for section in plan.sections() {
        if !is_about_plan || plan.is_top(section) || !RECOMMENDATION.occurs_in(&text::key(plan.title(section))) {
            continue;
        }
        let texts = plan
            .doc
            .subtree(section)
            .iter()
            .map(|block| plan.doc.slice(&block.text));
        let recommended = std::iter::once(plan.title(section)).chain(texts).find_map(first_option);
        // A recommendation that names no option cannot be shown to agree, and the decision says what holds.
        if recommended.is_none_or(|option| !chosen.contains(&option)) {
            plan.doubt_tree(section, Reason::Overruled);
        }
    }
}

/// The `B` of the first "Option B" in a text.
fn first_option(source: &str) -> Option<char> {
    let text = plain(source);
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).collect();
    words.windows(2).find_map(|pair| {
        let &[name] = pair[1].as_bytes() else { return None };
        let is_name = name.is_ascii_uppercase() || name.is_ascii_digit();
        (is_name && OPTION.is(&pair[0].to_lowercase())).then_some(char::from(name))
    })
}
