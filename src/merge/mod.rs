//! The three-way merge of a notes file, by section, item and entry. In doubt, the merge conflicts.
//!
//! 1. `tree` reads each version as nodes of whole lines.
//! 2. `pair` finds the base's nodes on each side, and `slots` lines up the three versions of each node.
//! 3. `combine` merges the trees. It uses `own_text` for one node that both sides changed, and `order`, `spacing` and
//!    `list_numbers` to lay out siblings.
//! 4. `id_clashes` settles two claims to one id.
//! 5. `doubts` checks the result as a whole, with `ticks`, `copies` and `references`, and turns a doubt into a conflict.
//!
//! After a conflict, `moves` brings changes to the items that the other side moved, and the steps are tried again.
//! What has no structure to go by is merged by `lines`, as git would.

mod align;
mod changes;
mod combine;
mod copies;
mod date_stamps;
mod doubts;
mod entries;
mod fields;
mod id_clashes;
mod lines;
mod list_numbers;
mod merged_node;
mod moves;
mod order;
mod own_text;
mod pair;
mod references;
mod shape;
mod slots;
mod spacing;
#[cfg(test)]
mod tests;
mod ticks;
mod tree;
mod versions;

use anyhow::Result;

use self::combine::Combiner;
pub use self::doubts::Doubt;
pub use self::id_clashes::Renumbered;
use self::lines::Markers;
pub use self::versions::Side;
use self::versions::Versions;
use crate::markdown::Document;
use crate::task::handoffs;
use crate::vocabulary::Vocabulary;

/// Git's length of a conflict marker, where no `conflict-marker-size` attribute sets another.
pub const DEFAULT_MARKER_SIZE: usize = 7;
/// The trees take about a kilobyte for each line, so a longer file is merged by line.
const MAX_TREE_LINES: usize = 200_000;

#[derive(Debug, Default)]
pub struct Merged {
    pub bytes: Vec<u8>,
    pub conflicts: usize,
    pub renumbered: Vec<Renumbered>,
    /// Why all that differs between the sides is one conflict, if it is.
    pub doubt: Option<Doubt>,
}

/// What a merge needs to know about the file, apart from its three versions.
pub struct Options<'a> {
    /// The name tells a file of handoffs from the others.
    pub file_name: &'a str,
    pub vocabulary: &'a Vocabulary,
    pub marker_size: usize,
    /// The lines that a side added to the task's other files. Called only if one of its ids changes.
    pub other_notes: &'a dyn Fn(Side) -> String,
}

impl<'a> Options<'a> {
    pub fn new(file_name: &'a str, vocabulary: &'a Vocabulary) -> Self {
        Self {
            file_name,
            vocabulary,
            marker_size: DEFAULT_MARKER_SIZE,
            other_notes: &|_| String::new(),
        }
    }

    fn has_handoffs(&self) -> bool {
        self.file_name.eq_ignore_ascii_case(handoffs::FILE_NAME)
    }
}

/// Merged text before it is encoded.
#[derive(Debug)]
struct MergedText {
    text: String,
    conflicts: usize,
    renumbered: Vec<Renumbered>,
    doubt: Option<Doubt>,
}

impl MergedText {
    fn new(text: String, conflicts: usize) -> Self {
        Self {
            text,
            conflicts,
            renumbered: Vec::new(),
            doubt: None,
        }
    }
}

pub fn merge([base, ours, theirs]: [&Document; 3], options: &Options) -> Result<Merged> {
    let docs = Versions { base, ours, theirs };
    let merged = match docs.map(Document::text).pick() {
        Some(text) => MergedText::new(text.to_owned(), 0),
        None => merge_texts([base, ours, theirs], options),
    };
    Ok(Merged {
        bytes: encode(&merged.text, docs)?,
        conflicts: merged.conflicts,
        renumbered: merged.renumbered,
        doubt: merged.doubt,
    })
}

/// The side that changed the encoding has its way, if that encoding can hold the other's text.
fn encode(text: &str, docs: Versions<&Document>) -> Result<Vec<u8>> {
    let encodings = docs.map(Document::encoding);
    let preferred = if encodings.ours == encodings.base {
        Side::Theirs
    } else {
        Side::Ours
    };
    let bytes = encodings.on(preferred).encode(text);
    bytes.or_else(|_| encodings.on(preferred.other()).encode(text))
}

fn merge_texts([base, ours, theirs]: [&Document; 3], options: &Options) -> MergedText {
    let originals = Versions { base, ours, theirs };
    let markers = Markers {
        size: options.marker_size,
        ending: originals.map(|doc| doc.line_ending(0)).pick_or_ours(),
    };
    let normalised = originals.map(|doc| with_ending(doc, markers.ending));
    let docs = normalised.each_ref();
    let texts = docs.map(Document::text);

    let is_too_long = docs.any(|doc| doc.lines().nth(MAX_TREE_LINES).is_some());
    let mut merged = if is_too_long || holds_conflict(docs, markers) {
        lines::merge(texts, markers)
    } else {
        by_structure_and_moves(docs, options, markers)
    };
    if !is_too_long && let Some(doubt) = doubts::find(&merged, docs, options, markers) {
        // A merge by line could leave the very lines that are in doubt outside its markers.
        merged = MergedText::new(lines::conflict(texts.ours, texts.theirs, markers), 1);
        merged.doubt = Some(doubt);
    }
    if merged.conflicts == 0 && originals.map(|doc| lacks_final_newline(doc.text())).pick_or_ours() {
        merged.text.truncate(merged.text.trim_end_matches(['\n', '\r']).len());
    }
    merged
}

/// Whether a version holds the markers of an earlier merge.
///
/// Where two branches have merged each other, git makes the base by merging their common ancestors, and leaves its
/// conflicts in. Read as notes, such a base holds both sides' words, and each side would seem to have deleted the other's.
fn holds_conflict(docs: Versions<&Document>, markers: Markers) -> bool {
    // A conflict inside a code block passes for an example, but an example would be on both sides too.
    let counts = docs.map(|doc| markers.count_in(doc.text()));
    counts.base > counts.ours.min(counts.theirs) || docs.any(|doc| doc.conflict().is_some())
}

fn by_structure_and_moves(docs: Versions<&Document>, options: &Options, markers: Markers) -> MergedText {
    let merged = by_structure(docs, options, markers);
    if merged.conflicts == 0 {
        return merged;
    }
    let to_ours = moves::carry_changes(docs.base, docs.ours, docs.theirs);
    let to_theirs = moves::carry_changes(docs.base, &to_ours.changer, &to_ours.mover);
    let carried = Versions::new(docs.base, &to_theirs.changer, &to_theirs.mover);
    if carried.ours.text() == docs.ours.text() && carried.theirs.text() == docs.theirs.text() {
        return merged;
    }
    // A conflict has to show each side as it was written, so only a clean result is taken.
    let retried = by_structure(carried, options, markers);
    if retried.conflicts == 0 { retried } else { merged }
}

fn by_structure(docs: Versions<&Document>, options: &Options, markers: Markers) -> MergedText {
    let trees = docs.map(|doc| tree::read(doc, options.has_handoffs(), options.vocabulary));
    let roots = trees.each_ref().map(|tree| tree.nodes.as_slice());

    let mut combiner = Combiner::new(markers);
    let mut nodes = combiner.merge_siblings(roots);
    // A new heading moves the entries below it to another section, which looks like their deletion. A merge by line
    // is not misled by that.
    if combiner.conflicts > 0
        && combiner.conflicts == combiner.deletion_conflicts
        && let Some(text) = lines::merge_cleanly(docs.map(Document::text))
    {
        return MergedText::new(text, 0);
    }
    let renumbered = id_clashes::settle(&mut nodes, roots);
    let mut text = String::with_capacity(docs.ours.text().len());
    for node in &nodes {
        node.write(&mut text);
    }
    text.push_str(trees.each_ref().map(|tree| tree.tail).pick_or_ours());
    MergedText {
        text,
        conflicts: combiner.conflicts,
        renumbered,
        doubt: None,
    }
}

/// The text with its last line ended and, unless its endings are mixed, with `ending` throughout.
fn with_ending(doc: &Document, ending: &str) -> Document {
    let own_ending = doc.line_ending(0);
    let is_uniform = || doc.text().split(own_ending).all(|line| !line.contains(['\n', '\r']));
    let mut text = if own_ending != ending && is_uniform() {
        doc.text().replace(own_ending, ending)
    } else {
        doc.text().to_owned()
    };
    if lacks_final_newline(&text) {
        text.push_str(ending);
    }
    Document::new(text)
}

fn lacks_final_newline(text: &str) -> bool {
    !text.is_empty() && !text.ends_with(['\n', '\r'])
}
