//! Git's conflict markers, of any `conflict-marker-size` from the usual seven.

use std::collections::HashMap;
use std::ops::Range;

use super::lines::lines;

const SHORTEST_MARKER: &str = "<<<<<<<";

#[derive(Clone, Debug)]
pub struct Conflict {
    /// From the start of the first marker line to the end of the last.
    pub range: Range<usize>,
    /// The marker lines, in order. Each but the last opens a side.
    pub markers: Vec<Range<usize>>,
}

/// The conflicts in `text`, in order, those in code fences included. One that is nested in another is part of a side.
pub fn find(text: &str) -> Vec<Conflict> {
    let mut found: Vec<Conflict> = Vec::new();
    if memchr::memmem::find(text.as_bytes(), SHORTEST_MARKER.as_bytes()).is_none() {
        return found;
    }
    // All the markers of one conflict have the same length.
    let mut open_by_length: HashMap<usize, Vec<Range<usize>>> = HashMap::new();
    for line in lines(text, 0..text.len()) {
        let Some(marker) = marker_of(&text[line.clone()]) else {
            continue;
        };
        if marker.starts_with('<') {
            open_by_length.insert(marker.len(), vec![line]);
        } else if marker.starts_with('>') {
            if let Some(mut markers) = open_by_length.remove(&marker.len()) {
                let range = markers[0].start..line.end;
                markers.push(line);
                found.truncate(found.partition_point(|earlier| earlier.range.end <= range.start));
                found.push(Conflict { range, markers });
            }
        } else if let Some(markers) = open_by_length.get_mut(&marker.len()) {
            markers.push(line);
        }
    }
    found
}

/// The run of signs that starts `line`, if the line is a conflict marker.
fn marker_of(line: &str) -> Option<&str> {
    let sign = line.chars().next().filter(|&c| "<|=>".contains(c))?;
    let label = line.trim_start_matches(sign);
    let marker = &line[..line.len() - label.len()];
    let is_marker = marker.len() >= SHORTEST_MARKER.len() && (label.is_empty() || label.starts_with(' '));
    is_marker.then_some(marker)
}
