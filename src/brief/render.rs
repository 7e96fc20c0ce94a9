//! Prints the selected pieces: part by part, and within a part in the order in which they were written.

use std::ops::Range;

use enum_map::EnumMap;

use super::candidates::{Candidates, Line, LineKind, Selection};
use super::part::Part;
use super::stale::age;
use crate::task::State;

/// Stands where a line stops early.
pub const CUT_MARK: &str = " …";
pub const CUT_MARK_UNITS: usize = 2;

pub struct PrintedPart {
    pub part: Part,
    pub heading: String,
    /// Without the heading.
    pub text: String,
    pub spans: Vec<BriefSpan>,
    /// Where the text may be divided, in order.
    pub cut_points: Vec<CutPoint>,
    /// The end of what belongs in the opening. Of the next steps, that is the one action.
    pub opening_end: usize,
    /// Where the count of missing entries starts, or the text ends.
    pub entries_end: usize,
}

#[derive(Clone)]
pub struct CutPoint {
    pub at: usize,
    /// The fence of the code that the point lies in.
    pub fence: Option<String>,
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

/// The parts that show anything, in order.
pub fn parts(candidates: &Candidates, selection: &Selection) -> Vec<PrintedPart> {
    let printer = Printer::new(candidates, selection);
    let shown = printer.top_lines.iter().filter(|(_, lines)| !lines.is_empty());
    shown.map(|(part, _)| printer.print_part(part)).collect()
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

    fn print_part(&self, part: Part) -> PrintedPart {
        let mut order = self.lines_in_order(&self.top_lines[part]);
        let mut printed = PrintedPart {
            part,
            heading: age::heading(self.candidates, part, &order),
            text: String::new(),
            spans: Vec::new(),
            cut_points: Vec::new(),
            opening_end: 0,
            entries_end: 0,
        };
        let mut opening_lines = order.len();
        if part == Part::Next {
            let action = self.lines_of_action(&order);
            order.retain(|line| !action.contains(line));
            opening_lines = action.len();
            order.splice(0..0, action);
        }
        for (position, &line) in order.iter().enumerate() {
            self.print_line(line, &mut printed);
            if position < opening_lines {
                printed.opening_end = printed.text.len();
            }
        }
        printed.entries_end = printed.text.len();
        if self.missing_entries[part] > 0 && self.entry_counts[part] > 1 {
            printed.text.push_str(&more_line(self.missing_entries[part]));
        }
        if opening_lines == order.len() {
            printed.opening_end = printed.text.len();
        }
        printed
    }

    /// Some shown lines, each followed by the shown lines beneath it.
    fn lines_in_order(&self, lines: &[usize]) -> Vec<usize> {
        let mut order = Vec::new();
        let mut waiting: Vec<usize> = lines.iter().rev().copied().collect();
        while let Some(line) = waiting.pop() {
            order.push(line);
            waiting.extend(self.children[line].iter().rev());
        }
        order
    }

    /// The next action between the labels above it and the lines that belong to it. All of `order` if there is none.
    fn lines_of_action(&self, order: &[usize]) -> Vec<usize> {
        let lines = &self.candidates.lines;
        let Some(position) = order.iter().position(|&line| Some(line) == self.candidates.action) else {
            return order.to_vec();
        };
        let action = order[position];
        let mut chosen: Vec<usize> = std::iter::successors(lines[action].parent, |&line| lines[line].parent).collect();
        chosen.reverse();
        let mut following = &order[position..];
        let mut previous = action;
        while let Some(&line) = following.first() {
            // A step goes on in the code after it, and in whatever its colon leads to.
            let is_led_to = self.candidates.words(&lines[previous]).ends_with([':', '：']);
            let is_sequel = lines[line].parent == lines[action].parent && (lines[line].is_code || is_led_to);
            if line != action && !is_sequel {
                break;
            }
            let with_nested = self.lines_in_order(&[line]);
            following = &following[with_nested.len()..];
            previous = with_nested[with_nested.len() - 1];
            chosen.extend(with_nested);
        }
        chosen
    }

    fn print_line(&self, index: usize, printed: &mut PrintedPart) {
        let line = &self.candidates.lines[index];
        let taken = &self.selection.taken;
        let start = printed.text.len();
        let tail = self.candidates.slice(&line.tail);
        for piece in line.pieces.clone() {
            if !taken[piece] {
                printed.text.push_str(CUT_MARK);
                break;
            }
            if piece > line.pieces.start {
                printed.cut_points.push(CutPoint {
                    at: printed.text.len(),
                    fence: line.is_code.then(|| tail.trim_start_matches('\n').to_owned()),
                });
            }
            let text = self.candidates.slice(&self.candidates.pieces[piece].text);
            printed.text.push_str(text);
        }
        printed.text.push_str(tail);
        // A line whose own end is cut has a mark already.
        if self.lacks_details[index] && line.has_details && taken[line.pieces.end - 1] {
            printed.text.push_str(CUT_MARK);
        }
        mark_spans(line, start, printed);
        if !line.is_label {
            printed.cut_points.push(CutPoint {
                at: printed.text.len(),
                fence: None,
            });
        }
        printed.text.push('\n');
    }
}

/// Adds the spans of a line that was just printed from `start` on.
fn mark_spans(line: &Line, start: usize, printed: &mut PrintedPart) {
    match &line.kind {
        LineKind::Text => {}
        LineKind::Warning => printed.spans.push(BriefSpan {
            kind: SpanKind::Warning,
            range: start..printed.text.len(),
        }),
        LineKind::Item { state, checkbox, id } => {
            let marker = start + line.indent;
            let span = |kind, within: &Range<usize>| BriefSpan {
                kind,
                range: marker + within.start..marker + within.end,
            };
            printed.spans.push(span(SpanKind::Checkbox(*state), checkbox));
            printed.spans.push(span(SpanKind::ItemId, id));
        }
    }
}
