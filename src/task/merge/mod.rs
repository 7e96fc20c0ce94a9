//! The three-way merge of a notes file, by section, item and entry.
//!
//! Each version becomes a `tree` of whole lines. `pair` tells which nodes are the same one, `combine` merges the trees,
//! `fields` merges one node that both sides changed, and `numbers` settles two claims to one number. What has no
//! structure to go by is merged by `lines`, as git would.

mod combine;
mod fields;
mod layout;
mod lines;
mod numbers;
mod pair;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
mod tree;

use anyhow::Result;

use self::combine::Conflicts;
pub use self::numbers::Renumbered;
use super::Vocabulary;
use crate::markdown::Document;

#[derive(Debug, Default)]
pub struct Merged {
    pub bytes: Vec<u8>,
    pub conflicts: usize,
    pub renumbered: Vec<Renumbered>,
}

/// `file_name` tells a file of handoffs from the others.
pub fn merge(versions: [&Document; 3], file_name: &str, vocabulary: &Vocabulary) -> Result<Merged> {
    let [base, ours, theirs] = versions;
    let (text, conflicts, renumbered) = match pick(base.text(), ours.text(), theirs.text()) {
        Some(text) => (text.to_owned(), 0, Vec::new()),
        None => merge_texts(versions, file_name, vocabulary),
    };
    // The side that changed the encoding has its way, if that encoding can hold the other's text.
    let [first, second] = if ours.encoding() == base.encoding() { [theirs, ours] } else { [ours, theirs] };
    let bytes = first.encoding().encode(&text).or_else(|_| second.encoding().encode(&text))?;
    Ok(Merged { bytes, conflicts, renumbered })
}

/// The version to keep, unless each side changed it in its own way.
fn pick<T: PartialEq>(base: T, ours: T, theirs: T) -> Option<T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}

fn merge_texts(versions: [&Document; 3], file_name: &str, vocabulary: &Vocabulary) -> (String, usize, Vec<Renumbered>) {
    let [base_ending, our_ending, their_ending] = versions.map(|doc| doc.line_ending(0));
    let ending = pick(base_ending, our_ending, their_ending).unwrap_or(our_ending);
    let ends_open = versions.map(|doc| !doc.text().is_empty() && !doc.text().ends_with(['\n', '\r']));
    let docs = versions.map(|doc| comparable(doc, ending));
    // The trees take about a kilobyte for each line.
    const MOST_LINES: usize = 200_000;
    if docs.iter().any(|doc| doc.lines().nth(MOST_LINES).is_some()) {
        let (text, conflicts) = lines::merge(docs.each_ref().map(Document::text), ending);
        return (text, conflicts, Vec::new());
    }
    let has_handoffs = file_name.eq_ignore_ascii_case(super::handoff::FILE_NAME);
    let [base, ours, theirs] = docs.each_ref().map(|doc| tree::read(doc, has_handoffs, vocabulary));

    let mut conflicts = Conflicts::new(ending);
    let mut parts = conflicts.children(&base.nodes, &ours.nodes, &theirs.nodes);
    let mut renumbered = numbers::settle(&mut parts, [&ours.nodes, &theirs.nodes]);
    let mut text = String::with_capacity(docs[1].text().len());
    parts.iter().for_each(|part| part.write(&mut text));
    text.push_str(pick(base.tail, ours.tail, theirs.tail).unwrap_or(ours.tail));

    let mut count = conflicts.count;
    // A new heading moves the entries below it to another section, which looks like their deletion. Lines see through it.
    if count > 0
        && count == conflicts.over_deletions
        && let (by_line, 0) = lines::merge(docs.each_ref().map(Document::text), ending)
    {
        (text, count, renumbered) = (by_line, 0, Vec::new());
    }
    if count == 0 && pick(ends_open[0], ends_open[1], ends_open[2]) == Some(true) {
        text.truncate(text.trim_end_matches(['\n', '\r']).len());
    }
    (text, count, renumbered)
}

/// The text with its last line ended and, unless its endings are mixed, with `ending` throughout.
fn comparable(doc: &Document, ending: &str) -> Document {
    let own = doc.line_ending(0);
    let is_uniform = || doc.text().split(own).all(|line| !line.contains(['\n', '\r']));
    let mut text = if own != ending && is_uniform() { doc.text().replace(own, ending) } else { doc.text().to_owned() };
    if !text.is_empty() && !text.ends_with(['\n', '\r']) {
        text.push_str(ending);
    }
    Document::new(text)
}
