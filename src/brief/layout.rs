//! Puts the printed parts in order, so that the opening answers "what now" however long any part is.
//!
//! The opening's parts share its length. What a part has beyond its share follows the pins, under a heading of its own.

use std::ops::Range;

use serde::Serialize;

use super::frame::Frame;
use super::left_out::{self, LeftOut, Omission};
use super::part::Part;
use super::render::{BriefSpan, CUT_MARK, CutPoint, PrintedPart, SpanKind};
use super::said::{self, Quotes};
use super::stale_reason::StaleNote;
use crate::markdown::inline::list_marker;
use crate::task::said::Message;
use crate::text::utf16_len;

/// The goal, the next action, the state and the blockers all start within this many UTF-16 units.
pub const OPENING_UNITS: usize = 1500;
/// Kept back from a part's share for the mark of a cut and a closing fence.
const CUT_UNITS: usize = 12;

#[derive(Debug, Default, Serialize)]
pub struct Brief {
    #[serde(rename = "brief")]
    pub text: String,
    pub sections: Vec<BriefSection>,
    pub left_out: Vec<Omission>,
    pub stale: Vec<StaleNote>,
    /// The user's messages that the text quotes.
    pub said: Vec<Message>,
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

/// What the opening had no room for.
struct Overflow<'p> {
    printed: &'p PrintedPart,
    cut: CutPoint,
}

/// What is newer than the notes comes right after the opening, and the user's older words before the closing line.
pub fn brief(parts: &[PrintedPart], left_out: &LeftOut, quotes: Quotes, frame: &Frame) -> Brief {
    let mut brief = Brief::default();
    for line in frame.title.lines() {
        brief.push_marked_line(line, SpanKind::Heading);
    }
    let (opening, rest) = parts.split_at(parts.partition_point(|printed| printed.part.is_in_opening()));
    let (pins, others) = rest.split_at(rest.partition_point(|printed| printed.part == Part::Pinned));
    let overflows = brief.push_opening(opening);
    brief.sections = sections(opening);
    brief.push_quotes(&said::NEWER, &quotes.newer);
    for printed in pins {
        brief.push_whole(printed);
    }
    for overflow in &overflows {
        brief.push_overflow(overflow);
    }
    for printed in others {
        brief.push_whole(printed);
    }
    if !left_out.omissions.is_empty() {
        brief.push_marked_line(left_out::HEADING, SpanKind::Heading);
        for line in &left_out.lines {
            brief.push_marked_line(line, SpanKind::Omission);
        }
    }
    brief.sections.extend(sections(rest));
    brief.push_quotes(&said::OLDER, &quotes.older);
    brief.said = quotes.messages;
    brief.left_out.clone_from(&left_out.omissions);
    brief.text.push_str(&frame.closing);
    brief
}

/// One section for each name, whole even where the text prints it in two places.
fn sections(parts: &[PrintedPart]) -> Vec<BriefSection> {
    let mut sections: Vec<BriefSection> = Vec::new();
    for printed in parts {
        let name = printed.part.names().key;
        let text = printed.text.strip_suffix('\n').unwrap_or(&printed.text);
        match sections.last_mut() {
            Some(section) if section.name == name => section.text += &format!("\n{text}"),
            _ => sections.push(BriefSection {
                name,
                text: text.to_owned(),
            }),
        }
    }
    sections
}

/// The most that each of the parts may take of `room`. What a short part does not need goes to the longer ones.
fn largest_share(parts: &[PrintedPart], mut room: usize) -> usize {
    let mut lengths: Vec<usize> = parts.iter().map(wanted_units).collect();
    lengths.sort_unstable();
    for (served, &length) in lengths.iter().enumerate() {
        let share = room / (lengths.len() - served);
        if length > share {
            return share;
        }
        room -= length;
    }
    usize::MAX
}

fn wanted_units(printed: &PrintedPart) -> usize {
    heading_units(printed) + utf16_len(&printed.text[..printed.opening_end])
}

fn heading_units(printed: &PrintedPart) -> usize {
    printed.heading.len() + "\n".len()
}

/// The last place to cut a part within `units`: after a piece, or else at a space, or else anywhere.
fn last_cut_within(printed: &PrintedPart, units: usize) -> CutPoint {
    let mut used = 0;
    let is_beyond = |&(_, character): &(usize, char)| {
        used += character.len_utf16();
        used > units
    };
    let opening = &printed.text[..printed.opening_end];
    let limit = opening
        .char_indices()
        .find(is_beyond)
        .map_or(opening.len(), |(at, _)| at);
    let after = printed.cut_points.partition_point(|cut| cut.at <= limit);
    if let Some(cut) = printed.cut_points[..after].last() {
        return cut.clone();
    }
    CutPoint {
        at: opening[..limit]
            .trim_end()
            .rfind(' ')
            .filter(|&at| at > limit / 2)
            .unwrap_or(limit),
        fence: printed.cut_points.first().and_then(|cut| cut.fence.clone()),
    }
}

impl Brief {
    fn push_quotes(&mut self, title: &said::Title, text: &str) {
        if text.is_empty() {
            return;
        }
        self.push_marked_line(title.heading, SpanKind::Heading);
        self.text.push_str(text);
        self.sections.push(BriefSection {
            name: title.key,
            text: text.trim_end().to_owned(),
        });
    }

    fn push_opening<'p>(&mut self, parts: &'p [PrintedPart]) -> Vec<Overflow<'p>> {
        let share = largest_share(parts, OPENING_UNITS - utf16_len(&self.text));
        let mut overflows = Vec::new();
        for (index, printed) in parts.iter().enumerate() {
            // The last part pushes no other out of the opening, so it may run on.
            let may_run_on = index + 1 == parts.len();
            let cut = if may_run_on || wanted_units(printed) <= share {
                CutPoint {
                    at: printed.opening_end,
                    fence: None,
                }
            } else {
                last_cut_within(printed, share.saturating_sub(heading_units(printed) + CUT_UNITS))
            };
            if cut.at > 0 {
                self.push_heading(printed);
                self.push_range(printed, 0..cut.at);
            }
            if cut.at > 0 && cut.at < printed.opening_end {
                if let Some(fence) = &cut.fence {
                    self.text += &format!("\n{fence}");
                } else if !self.text.ends_with(CUT_MARK) && !self.text.ends_with("```") {
                    self.text.push_str(CUT_MARK);
                }
                self.text.push('\n');
            }
            if !printed.text[cut.at..].trim().is_empty() {
                overflows.push(Overflow { printed, cut });
            }
        }
        overflows
    }

    fn push_overflow(&mut self, overflow: &Overflow) {
        let Overflow { printed, cut } = overflow;
        let rest = &printed.text[cut.at..];
        let starts_line = cut.at == 0 || rest.starts_with('\n') || printed.text[..cut.at].ends_with('\n');
        let start = printed.text.len() - rest.trim_start_matches('\n').len();
        // A count of missing entries needs no heading of its own, since "Left out" says where they are.
        if start >= printed.entries_end {
            return;
        }
        self.push_marked_line(printed.part.overflow_heading(), SpanKind::Heading);
        if let Some(fence) = &cut.fence {
            self.text += &format!("{fence}\n");
        } else if !starts_line {
            self.text.push_str(CUT_MARK.trim_start());
        }
        self.push_range(printed, start..printed.text.len());
    }

    fn push_whole(&mut self, printed: &PrintedPart) {
        self.push_heading(printed);
        self.push_range(printed, 0..printed.text.len());
    }

    fn push_heading(&mut self, printed: &PrintedPart) {
        let heading = &printed.heading;
        if printed.part == Part::Goal {
            let joins_its_label = list_marker(&printed.text) == 0 && !printed.text.starts_with("```");
            self.text.push_str(heading);
            self.text.push(if joins_its_label { ' ' } else { '\n' });
        } else if !heading.is_empty() {
            self.push_marked_line(heading, SpanKind::Heading);
        }
    }

    /// Copies some of a part's text, with as much of each span as lies in it.
    fn push_range(&mut self, printed: &PrintedPart, range: Range<usize>) {
        let place_in_brief = |at: usize| self.text.len() + at.clamp(range.start, range.end) - range.start;
        for span in &printed.spans {
            let range = place_in_brief(span.range.start)..place_in_brief(span.range.end);
            if !range.is_empty() {
                self.spans.push(BriefSpan { kind: span.kind, range });
            }
        }
        self.text.push_str(&printed.text[range]);
    }

    fn push_marked_line(&mut self, line: &str, kind: SpanKind) {
        let range = self.text.len()..self.text.len() + line.len();
        self.spans.push(BriefSpan { kind, range });
        self.text.push_str(line);
        self.text.push('\n');
    }
}
