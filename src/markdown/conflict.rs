//! Git's conflict markers, of any `conflict-marker-size` from the usual seven.

use std::collections::HashMap;
use std::ops::Range;

use super::skeleton::lines;

const SHORTEST_MARKER: &str = "<<<<<<<";

#[derive(Clone, Debug)]
pub struct Conflict {
    /// From the start of its first marker line to the end of its last.
    pub range: Range<usize>,
    /// Its marker lines, in order. Each but the last opens a side.
    pub markers: Vec<Range<usize>>,
}

/// The conflicts in `text`, in order, those in code fences included. One that is nested in another is part of a side.
pub fn find(text: &str) -> Vec<Conflict> {
    let mut found: Vec<Conflict> = Vec::new();
    if memchr::memmem::find(text.as_bytes(), SHORTEST_MARKER.as_bytes()).is_none() {
        return found;
    }
    // All the markers of one conflict have the same length.
    let mut open: HashMap<usize, Vec<Range<usize>>> = HashMap::new();
    for line in lines(text, 0..text.len()) {
        let written = &text[line.clone()];
        let Some(sign) = written.chars().next().filter(|&c| "<|=>".contains(c)) else {
            continue;
        };
        let label = written.trim_start_matches(sign);
        let length = written.len() - label.len();
        if length < SHORTEST_MARKER.len() || !(label.is_empty() || label.starts_with(' ')) {
            continue;
        }
        if sign == '<' {
            open.insert(length, vec![line]);
        } else if sign != '>' {
            if let Some(markers) = open.get_mut(&length) {
                markers.push(line);
            }
        } else if let Some(mut markers) = open.remove(&length) {
            let range = markers[0].start..line.end;
            markers.push(line);
            while found.pop_if(|inner| inner.range.end > range.start).is_some() {}
            found.push(Conflict { range, markers });
        }
    }
    found
}
