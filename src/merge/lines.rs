//! The ordinary merge by line, and conflict markers.

use std::collections::HashSet;

use super::pair::align;
use super::{DEFAULT_MARKER_SIZE, pick};
use crate::text::fingerprint;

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
}

/// The lines of `text`, each with its ending.
pub fn split(text: &str) -> Vec<&str> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for at in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n")) {
        lines.push(&text[start..=at]);
        start = at + 1;
    }
    lines.extend(Some(&text[start..]).filter(|rest| !rest.is_empty()));
    lines
}

/// Whether `new` is `old` with some lines rewritten, and none moved up or down.
pub fn changed_in_place(old: &[&str], new: &[&str]) -> bool {
    let known: HashSet<&&str> = old.iter().collect();
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old == new || !known.contains(new))
}

/// The merged text, and how many conflicts it holds. Changes that touch each other conflict.
pub fn merge(texts: [&str; 3], markers: Markers) -> (String, usize) {
    let [base, ours, theirs] = texts.map(split);
    let keys = |lines: &[&str]| {
        lines
            .iter()
            .map(|line| fingerprint(line.as_bytes()))
            .collect::<Vec<_>>()
    };
    let old = keys(&base);
    let (in_ours, in_theirs) = (align(&old, &keys(&ours)), align(&old, &keys(&theirs)));
    let unchanged = (0..base.len()).filter_map(|line| Some([line, in_ours[line]?, in_theirs[line]?]));
    let (mut text, mut conflicts, mut from) = (String::new(), 0, [0; 3]);
    for to in unchanged.chain([[base.len(), ours.len(), theirs.len()]]) {
        let (mine, other) = (&ours[from[1]..to[1]], &theirs[from[2]..to[2]]);
        match pick(&base[from[0]..to[0]], mine, other) {
            Some(lines) => text.extend(lines.iter().copied()),
            None => {
                text.push_str(&conflict(&mine.concat(), &other.concat(), markers));
                conflicts += 1;
            }
        }
        text.extend(ours.get(to[1]).copied());
        from = to.map(|line| line + 1);
    }
    (text, conflicts)
}

/// The merged text, unless it would hold a conflict.
pub fn merge_cleanly(texts: [&str; 3]) -> Option<String> {
    let (text, conflicts) = merge(
        texts,
        Markers {
            size: DEFAULT_MARKER_SIZE,
            ending: "\n",
        },
    );
    (conflicts == 0).then_some(text)
}

/// Both versions between markers, but for the lines that they start and end with alike.
pub fn conflict(ours: &str, theirs: &str, markers: Markers) -> String {
    let Markers { size, ending } = markers;
    let [opening, divider, closing] = ["<", "=", ">"].map(|sign| sign.repeat(size));
    let (ours, theirs) = (split(ours), split(theirs));
    let head = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    let tail = ours[head..]
        .iter()
        .rev()
        .zip(theirs[head..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    format!(
        "{}{opening} ours{ending}{}{divider}{ending}{}{closing} theirs{ending}{}",
        ours[..head].concat(),
        ours[head..ours.len() - tail].concat(),
        theirs[head..theirs.len() - tail].concat(),
        ours[ours.len() - tail..].concat()
    )
}
