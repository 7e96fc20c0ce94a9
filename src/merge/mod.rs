//! The three-way merge of a notes file, by section, item and entry.
//!
//! Each version becomes a `tree` of whole lines. `pair` tells which nodes are the same one, `combine` merges the trees,
//! `fields` merges one node that both sides changed, and `numbers` settles two claims to one number. What has no
//! structure to go by is merged by `lines`, as git would. `ticks` checks a clean result. In doubt, the merge conflicts.

#[cfg(test)]
mod checklist_properties;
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
mod ticks;
mod tree;

use anyhow::Result;

use self::combine::Conflicts;
use self::lines::Markers;
pub use self::numbers::Renumbered;
use crate::markdown::Document;
use crate::vocabulary::Vocabulary;

#[derive(Debug, Default)]
pub struct Merged {
    pub bytes: Vec<u8>,
    pub conflicts: usize,
    pub renumbered: Vec<Renumbered>,
}

/// Git's length of a conflict marker, where no `conflict-marker-size` attribute sets another.
pub const DEFAULT_MARKER_SIZE: usize = 7;
/// The trees take about a kilobyte for each line, so a longer file is merged by line.
const MAX_TREE_LINES: usize = 200_000;

/// What a merge needs to know about the file, apart from its three versions.
pub struct Options<'a> {
    /// The name tells a file of handoffs from the others.
    pub file_name: &'a str,
    pub vocabulary: &'a Vocabulary,
    pub marker_size: usize,
}

impl<'a> Options<'a> {
    pub fn new(file_name: &'a str, vocabulary: &'a Vocabulary) -> Self {
        Self {
            file_name,
            vocabulary,
            marker_size: DEFAULT_MARKER_SIZE,
        }
    }
}

/// A merged file before it is encoded.
#[derive(Debug, Default)]
struct MergedText {
    text: String,
    conflicts: usize,
    renumbered: Vec<Renumbered>,
}

/// The versions are the base, ours and theirs.
pub fn merge(versions: [&Document; 3], options: &Options) -> Result<Merged> {
    let [base, ours, theirs] = versions;
    let MergedText {
        text,
        conflicts,
        renumbered,
    } = match pick(base.text(), ours.text(), theirs.text()) {
        Some(text) => MergedText {
            text: text.to_owned(),
            ..MergedText::default()
        },
        None => merge_texts(versions, options),
    };
    // The side that changed the encoding has its way, if that encoding can hold the other's text.
    let [first, second] = if ours.encoding() == base.encoding() {
        [theirs, ours]
    } else {
        [ours, theirs]
    };
    let bytes = first
        .encoding()
        .encode(&text)
        .or_else(|_| second.encoding().encode(&text))?;
    Ok(Merged {
        bytes,
        conflicts,
        renumbered,
    })
}

/// The version to keep, unless each side changed it in its own way.
fn pick<T: PartialEq>(base: T, ours: T, theirs: T) -> Option<T> {
    if ours == base {
        Some(theirs)
    } else {
        (theirs == base || theirs == ours).then_some(ours)
    }
}

fn merge_texts(versions: [&Document; 3], options: &Options) -> MergedText {
    let [base_ending, our_ending, their_ending] = versions.map(|doc| doc.line_ending(0));
    let ending = pick(base_ending, our_ending, their_ending).unwrap_or(our_ending);
    let markers = Markers {
        size: options.marker_size,
        ending,
    };
    let ends_open = versions.map(|doc| !doc.text().is_empty() && !doc.text().ends_with(['\n', '\r']));
    let docs = versions.map(|doc| comparable(doc, ending));

    let is_too_long = docs.iter().any(|doc| doc.lines().nth(MAX_TREE_LINES).is_some());
    let mut merged = if is_too_long || holds_conflict(&docs, markers) {
        by_line(&docs, markers)
    } else {
        by_structure(&docs, options, markers)
    };
    let [_, ours, theirs] = &docs;
    if merged.conflicts == 0 && !is_too_long && ticks::has_unearned(&merged.text, [ours, theirs]) {
        merged = by_line(&docs, markers);
        if merged.conflicts == 0 {
            let text = lines::conflict(ours.text(), theirs.text(), markers);
            merged = MergedText {
                text,
                conflicts: 1,
                renumbered: Vec::new(),
            };
        }
    }
    if merged.conflicts == 0 && pick(ends_open[0], ends_open[1], ends_open[2]) == Some(true) {
        merged.text.truncate(merged.text.trim_end_matches(['\n', '\r']).len());
    }
    merged
}

/// Whether a version holds the markers of an earlier merge.
///
/// Where two branches have merged each other, git makes the base by merging their common ancestors, and leaves its
/// conflicts in. Read as notes, such a base holds both sides' words, and each side would seem to have deleted the other's.
fn holds_conflict(docs: &[Document; 3], markers: Markers) -> bool {
    // A conflict inside a code block passes for an example, but an example would be on both sides too.
    let [in_base, in_ours, in_theirs] = docs.each_ref().map(|doc| markers.count_in(doc.text()));
    in_base > in_ours.min(in_theirs) || docs.iter().any(|doc| doc.conflict().is_some())
}

fn by_line(docs: &[Document; 3], markers: Markers) -> MergedText {
    let (text, conflicts) = lines::merge(docs.each_ref().map(Document::text), markers);
    MergedText {
        text,
        conflicts,
        renumbered: Vec::new(),
    }
}

fn by_structure(docs: &[Document; 3], options: &Options, markers: Markers) -> MergedText {
    let has_handoffs = options.file_name.eq_ignore_ascii_case(crate::task::handoffs::FILE_NAME);
    let [base, ours, theirs] = docs
        .each_ref()
        .map(|doc| tree::read(doc, has_handoffs, options.vocabulary));

    let mut conflicts = Conflicts::new(markers);
    let mut parts = conflicts.children(&base.nodes, &ours.nodes, &theirs.nodes);
    // A new heading moves the entries below it to another section, which looks like their deletion. Lines see through it.
    if conflicts.count > 0
        && conflicts.count == conflicts.over_deletions
        && let Some(text) = lines::merge_cleanly(docs.each_ref().map(Document::text))
    {
        return MergedText {
            text,
            ..MergedText::default()
        };
    }
    let renumbered = numbers::settle(&mut parts, [&ours.nodes, &theirs.nodes]);
    let mut text = String::with_capacity(docs[1].text().len());
    for part in &parts {
        part.write(&mut text);
    }
    text.push_str(pick(base.tail, ours.tail, theirs.tail).unwrap_or(ours.tail));
    MergedText {
        text,
        conflicts: conflicts.count,
        renumbered,
    }
}

/// The text with its last line ended and, unless its endings are mixed, with `ending` throughout.
fn comparable(doc: &Document, ending: &str) -> Document {
    let own = doc.line_ending(0);
    let is_uniform = || doc.text().split(own).all(|line| !line.contains(['\n', '\r']));
    let mut text = if own != ending && is_uniform() {
        doc.text().replace(own, ending)
    } else {
        doc.text().to_owned()
    };
    if !text.is_empty() && !text.ends_with(['\n', '\r']) {
        text.push_str(ending);
    }
    Document::new(text)
}
