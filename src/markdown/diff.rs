//! The unified diff of two documents.

use std::ops::Range;
use std::time::Instant;

use similar::{DiffOp, TextDiff};

use super::Document;

/// The hunks of a unified diff, with LF endings. Past the deadline they are still right, but may not be the smallest.
pub fn hunks(old: &Document, new: &Document, deadline: Instant) -> String {
    let diff = TextDiff::configure()
        .deadline(deadline)
        .diff_slices(&lines_of(old), &lines_of(new));
    let mut out = String::new();
    for hunk in diff.unified_diff().iter_hunks() {
        let old_span = span(hunk.ops(), DiffOp::old_range);
        let new_span = span(hunk.ops(), DiffOp::new_range);
        out += &format!("@@ -{old_span} +{new_span} @@\n");
        for change in hunk.iter_changes() {
            out += &format!("{}{}\n", change.tag(), change.value());
        }
    }
    out
}

fn lines_of(doc: &Document) -> Vec<&str> {
    doc.lines().map(|line| doc.slice(&line)).collect()
}

/// One side of a hunk's header, as `LINE,COUNT`. The library's own header would leave out a count of 1.
fn span(steps: &[DiffOp], range_of: fn(&DiffOp) -> Range<usize>) -> String {
    let start = range_of(&steps[0]).start;
    match steps.iter().map(|step| range_of(step).len()).sum::<usize>() {
        // An empty side names the line before it.
        0 => format!("{start},0"),
        count => format!("{},{count}", start + 1),
    }
}
