//! Prints the selected pieces: part by part, and within a part in the order in which they were written.

use std::ops::Range;

use enum_map::EnumMap;
use serde::Serialize;

use super::candidates::{Candidates, Line, LineKind, Selection};
use super::frame::Frame;
use super::left_out::{self, LeftOut, Omission};
use super::part::Part;
use super::truth::StaleNote;
use crate::markdown::inline::list_marker;
use crate::task::State;

/// Stands where something was cut out of a line.
const CUT_MARK: &str = " …";
pub const CUT_MARK_UNITS: usize = 2;

#[derive(Debug, Default, Serialize)]
pub struct Brief {
    #[serde(rename = "brief")]
    pub text: String,
    pub sections: Vec<BriefSection>,
    pub left_out: Vec<Omission>,
    pub stale: Vec<StaleNote>,
    /// The stretches of `text` that a front end may set off, in order. None overlaps another.
    #[serde(skip)]
    pub spans: Vec<BriefSpan>,
}

#[derive(Debug, Serialize)]
pub struct BriefSection {
    /// A name that does not change, such as `key_files`.
    pub name: &'static str,
    pub text: String,
}

#[derive(Debug)]
pub struct BriefSpan {
    pub kind: SpanKind,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpanKind {
    Heading,
    Warning,
    Checkbox(State),
    ItemId,
    /// A line of the "Left out" list.
    Omission,
}

impl Brief {
    /// Makes a span of the text from `start` to the present end.
    fn mark_from(&mut self, start: usize, kind: SpanKind) {
        self.spans.push(BriefSpan {
            kind,
            range: start..self.text.len(),
        });
    }

    fn push_marked_line(&mut self, line: &str, kind: SpanKind) {
        let start = self.text.len();
        self.text.push_str(line);
        self.mark_from(start, kind);
        self.text.push('\n');
    }
}

pub fn brief(candidates: &Candidates, selection: &Selection, left_out: LeftOut, frame: &Frame) -> Brief {
    let mut brief = Brief::default();
    for line in frame.title.lines() {
        brief.push_marked_line(line, SpanKind::Heading);
    }
    let printer = Printer::new(candidates, selection);
    for (part, top_lines) in &printer.top_lines {
        if !top_lines.is_empty() {
            printer.print_part(part, &mut brief);
        }
    }
    if !left_out.omissions.is_empty() {
        brief.push_marked_line(left_out::HEADING, SpanKind::Heading);
        for line in &left_out.lines {
            brief.push_marked_line(line, SpanKind::Omission);
        }
    }
    brief.left_out = left_out.omissions;
    brief.stale = candidates.stale.clone();
    brief.text.push_str(&frame.closing);
    brief
}

/// The last line of a part that leaves out `count` entries.
pub fn more_line(count: usize) -> String {
    format!("… {count} more\n")
}

/// The tree of the lines that are shown, and what is missing from it.
struct Printer<'a> {
    candidates: &'a Candidates<'a>,
    selection: &'a Selection,
    /// The shown lines of each part that have no parent.
    top_lines: EnumMap<Part, Vec<usize>>,
    /// For each line, the shown lines directly beneath it.
    children: Vec<Vec<usize>>,
    /// For each line, whether something directly beneath it, or beneath its labels, is left out.
    lacks_details: Vec<bool>,
    entry_counts: EnumMap<Part, usize>,
    missing_entries: EnumMap<Part, usize>,
}

impl<'a> Printer<'a> {
    fn new(candidates: &'a Candidates<'a>, selection: &'a Selection) -> Self {
        let lines = &candidates.lines;
        let mut top_lines: EnumMap<Part, Vec<usize>> = EnumMap::default();
        let mut children = vec![Vec::new(); lines.len()];
        for (index, line) in lines.iter().enumerate().filter(|(_, line)| selection.shows(line)) {
            match line.parent {
                Some(parent) => children[parent].push(index),
                None => top_lines[line.part].push(index),
            }
        }
        for siblings in &mut children {
            siblings.sort_by_key(|&line| lines[line].part);
        }

        let mut missing_entries = candidates.unread;
        let mut lacks_details = vec![false; lines.len()];
        // A line comes after its parent, so going backwards settles each label before its parent asks.
        for (index, line) in lines.iter().enumerate().rev() {
            let is_missing = !selection.shows(line) && !selection.repeated[index];
            if is_missing && line.is_counted() {
                missing_entries[line.part] += 1;
            }
            if let Some(parent) = line.parent {
                lacks_details[parent] |= if line.is_label {
                    lacks_details[index]
                } else {
                    is_missing
                };
            }
        }
        Self {
            candidates,
            selection,
            top_lines,
            children,
            lacks_details,
            entry_counts: candidates.entry_counts(),
            missing_entries,
        }
    }

    fn print_part(&self, part: Part, brief: &mut Brief) {
        let names = part.names();
        match part {
            Part::About => {}
            Part::Goal => {
                brief.text.push_str(names.heading);
                brief.text.push('\n');
            }
            _ => brief.push_marked_line(names.heading, SpanKind::Heading),
        }
        let start = brief.text.len();
        let mut waiting: Vec<usize> = self.top_lines[part].iter().rev().copied().collect();
        while let Some(line) = waiting.pop() {
            self.print_line(line, brief);
            waiting.extend(self.children[line].iter().rev());
        }
        if self.missing_entries[part] > 0 && self.entry_counts[part] > 1 {
            brief.text.push_str(&more_line(self.missing_entries[part]));
        }

        let body = &brief.text[start..];
        let joins_its_label = part == Part::Goal && list_marker(body) == 0 && !body.starts_with("```");
        let text = body.strip_suffix('\n').unwrap_or(body).to_owned();
        brief.sections.push(BriefSection { name: names.key, text });
        if joins_its_label {
            brief.text.replace_range(start - 1..start, " ");
        }
    }

    fn print_line(&self, index: usize, brief: &mut Brief) {
        let line = &self.candidates.lines[index];
        let taken = &self.selection.taken;
        let start = brief.text.len();
        for piece in line.pieces.clone() {
            if taken[piece] {
                brief
                    .text
                    .push_str(self.candidates.slice(&self.candidates.pieces[piece].text));
            } else if taken[piece - 1] {
                brief.text.push_str(CUT_MARK);
            }
        }
        brief.text.push_str(self.candidates.slice(&line.tail));
        // A line whose own end is cut has a mark already.
        if self.lacks_details[index] && line.has_details && taken[line.pieces.end - 1] {
            brief.text.push_str(CUT_MARK);
        }
        mark_spans(line, start, brief);
        brief.text.push('\n');
    }
}

/// Adds the spans of a line that was just printed from `start` on.
fn mark_spans(line: &Line, start: usize, brief: &mut Brief) {
    match &line.kind {
        LineKind::Text => {}
        LineKind::Warning => brief.mark_from(start, SpanKind::Warning),
        LineKind::Item { state, checkbox, id } => {
            let marker = start + line.indent;
            let span = |kind, within: &Range<usize>| BriefSpan {
                kind,
                range: marker + within.start..marker + within.end,
            };
            brief.spans.push(span(SpanKind::Checkbox(*state), checkbox));
            brief.spans.push(span(SpanKind::ItemId, id));
        }
    }
}
