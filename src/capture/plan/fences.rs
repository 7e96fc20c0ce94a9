//! Code fences inside a fenced sample of Markdown.
//!
//! Plans quote whole documents, and seldom lengthen the outer fence. By the letter the first inner fence then ends the
//! sample, and the sample's own end opens a fence that hides the steps after it.

use crate::markdown::{Document, Kind};

const FENCE: &str = "```";
/// What follows the fence of a sample that may hold fences.
const SAMPLE_LANGUAGES: [&str; 4] = ["markdown", "md", "mdx", "text"];

/// The plan as its author meant it: a copy of the same length, with the inner fences of its samples blanked.
pub fn without_inner_fences(plan: &Document) -> Document {
    let mut text = plan.text().to_owned();
    let mut outer: Option<Fence> = None;
    let mut inner_offsets = Vec::new();
    let mut inner_depth = 0;
    for line in plan.lines() {
        let Some(fence) = Fence::of(plan.slice(&line)) else {
            continue;
        };
        let Some(open) = &outer else {
            outer = Some(fence);
            continue;
        };
        let offset = line.start + fence.indent;
        if fence.length < open.length {
            continue;
        }
        if !fence.language.is_empty() {
            if SAMPLE_LANGUAGES.contains(&open.language) {
                inner_depth += 1;
                inner_offsets.push(offset);
            }
        } else if inner_depth > 0 {
            inner_depth -= 1;
            inner_offsets.push(offset);
        } else {
            for offset in inner_offsets.drain(..) {
                text.replace_range(offset..=offset, "'");
            }
            outer = None;
        }
    }
    plan.with_text(text)
}

/// The line of a fence that never closes.
pub fn unclosed_line(plan: &Document) -> Option<usize> {
    let mut blocks = plan.blocks().iter();
    let fence = blocks.find(|block| block.kind == Kind::Fence { closed: false } && block.parent.is_none())?;
    Some(plan.line_number(fence.start))
}

struct Fence<'a> {
    indent: usize,
    length: usize,
    language: &'a str,
}

impl<'a> Fence<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let text = line.trim_start();
        let language = text.trim_start_matches('`');
        if !text.starts_with(FENCE) || language.contains('`') {
            return None;
        }
        Some(Self {
            indent: line.len() - text.len(),
            length: text.len() - language.len(),
            language: language.trim(),
        })
    }
}
