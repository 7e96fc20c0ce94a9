//! The ordinary merge by line, and conflict markers.
//!
//! `similar` finds the regions. The markers are written here, since the library ends its own with LF in any file.

use std::collections::HashSet;

use similar::{Algorithm, DiffableStr, MergeResolution, TextMerge};

use super::align::is_too_scrambled;
use super::versions::Versions;
use super::{DEFAULT_MARKER_SIZE, MergedText};

/// How conflict markers are written.
#[derive(Clone, Copy)]
pub struct Markers {
    /// How many times a marker's sign is repeated.
    pub size: usize,
    pub ending: &'static str,
}

impl Markers {
    /// How many lines of `text` open a conflict.
    pub fn count_in(self, text: &str) -> usize {
        let opening = "<".repeat(self.size);
        split(text).iter().filter(|line| line.starts_with(&opening)).count()
    }

    /// The lines of `text` that are in no conflict.
    pub fn outside_conflicts(self, text: &str) -> String {
        let opening = "<".repeat(self.size) + " ours";
        let closing = ">".repeat(self.size) + " theirs";
        let mut outside = String::new();
        let mut is_inside = false;
        for line in split(text) {
            is_inside |= line.trim_end() == opening;
            if !is_inside {
                outside.push_str(line);
            }
            is_inside &= line.trim_end() != closing;
        }
        outside
    }
}

/// The lines of `text`, each with its ending, which may be LF, CRLF or CR.
pub fn split(text: &str) -> Vec<&str> {
    text.tokenize_lines()
}

/// Whether `new` is `old` with some lines rewritten, and none moved up or down.
pub fn changed_in_place(old: &[&str], new: &[&str]) -> bool {
    let known: HashSet<&&str> = old.iter().collect();
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old == new || !known.contains(new))
}

/// Changes that touch each other conflict.
pub fn merge(texts: Versions<&str>, markers: Markers) -> MergedText {
    if let Some(text) = texts.pick() {
        return MergedText::new(text.to_owned(), 0);
    }
    let Versions { base, ours, theirs } = texts.map(split);
    if is_too_scrambled(&base, &ours) || is_too_scrambled(&base, &theirs) {
        return MergedText::new(conflict(texts.ours, texts.theirs, markers), 1);
    }
    let merge = TextMerge::configure()
        .algorithm(Algorithm::Patience)
        .merge_lines(texts.base, texts.ours, texts.theirs);
    let mut text = String::new();
    for region in merge.regions() {
        let our_lines = ours[region.ours_range()].concat();
        let their_lines = theirs[region.theirs_range()].concat();
        text += &match region.resolution() {
            MergeResolution::Unchanged | MergeResolution::Ours | MergeResolution::Both => our_lines,
            MergeResolution::Theirs => their_lines,
            _ => conflict(&our_lines, &their_lines, markers),
        };
    }
    MergedText::new(text, merge.conflict_count())
}

/// The merged text, unless it would hold a conflict.
pub fn merge_cleanly(texts: Versions<&str>) -> Option<String> {
    let any_markers = Markers {
        size: DEFAULT_MARKER_SIZE,
        ending: "\n",
    };
    let merged = merge(texts, any_markers);
    if merged.conflicts == 0 { Some(merged.text) } else { None }
}

/// Both versions between markers. The lines that they start and end with alike stay outside.
pub fn conflict(ours: &str, theirs: &str, markers: Markers) -> String {
    let ours = split(ours);
    let theirs = split(theirs);
    let head = count_equal(ours.iter(), theirs.iter());
    let tail = count_equal(ours[head..].iter().rev(), theirs[head..].iter().rev());
    let marker = |sign: &str, label: &str| format!("{}{label}{}", sign.repeat(markers.size), markers.ending);
    [
        ours[..head].concat(),
        marker("<", " ours"),
        ours[head..ours.len() - tail].concat(),
        marker("=", ""),
        theirs[head..theirs.len() - tail].concat(),
        marker(">", " theirs"),
        ours[ours.len() - tail..].concat(),
    ]
    .concat()
}

/// How many elements are equal before the first difference.
fn count_equal<T: PartialEq>(one: impl Iterator<Item = T>, other: impl Iterator<Item = T>) -> usize {
    one.zip(other).take_while(|(a, b)| a == b).count()
}
