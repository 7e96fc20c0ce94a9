//! Comparing two sequences, and two texts line by line.

use std::time::Instant;

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};

use super::Document;
use crate::text::fingerprint;

const CONTEXT_LINES: usize = 3;

/// The steps from one sequence of keys to another. Past the deadline they are right, and no longer the fewest.
///
/// It names the algorithm and takes one type, since each generic call to `similar` adds all its algorithms to the binary.
pub fn steps(old: &[u64], new: &[u64], deadline: Option<Instant>) -> Vec<DiffOp> {
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline(&mut hook, old, 0..old.len(), new, 0..new.len(), deadline);
    hook.into_inner().into_inner().into_ops()
}

/// The hunks of a unified diff.
pub fn hunks(old: &Document, new: &Document, deadline: Instant) -> String {
    let [old, new] = [old, new].map(|doc| doc.lines().map(|line| doc.slice(&line)).collect::<Vec<_>>());
    let keys = |lines: &[&str]| {
        lines
            .iter()
            .map(|line| fingerprint(line.as_bytes()))
            .collect::<Vec<_>>()
    };
    let mut out = String::new();
    for hunk in similar::group_diff_ops(steps(&keys(&old), &keys(&new), Some(deadline)), CONTEXT_LINES) {
        let span = |range: fn(&DiffOp) -> std::ops::Range<usize>| {
            let length: usize = hunk.iter().map(|step| range(step).len()).sum();
            format!("{},{length}", range(&hunk[0]).start + usize::from(length > 0))
        };
        out += &format!("@@ -{} +{} @@\n", span(DiffOp::old_range), span(DiffOp::new_range));
        for step in &hunk {
            let is_equal = matches!(step, DiffOp::Equal { .. });
            out.extend(
                old[step.old_range()]
                    .iter()
                    .map(|line| format!("{}{line}\n", if is_equal { ' ' } else { '-' })),
            );
            out.extend(
                new[step.new_range()]
                    .iter()
                    .filter(|_| !is_equal)
                    .map(|line| format!("+{line}\n")),
            );
        }
    }
    out
}
