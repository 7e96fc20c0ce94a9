//! The one kind of change to a file: a splice of byte ranges, verified by parsing the result.

use std::mem::discriminant;
use std::ops::Range;

use anyhow::Result;

use super::{Block, Document, Kind};
use crate::error::fail;

/// Replaces `range` of the original text with `text`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
    /// The text must start a block of its own, and not vanish into a neighbour such as an unclosed fence.
    starts_block: bool,
}

impl Edit {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            range,
            text: text.into(),
            starts_block: false,
        }
    }
}

/// Applies edits that do not overlap. Those at one offset keep their order.
pub fn splice(original: &str, edits: &mut [Edit]) -> String {
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let mut text = String::with_capacity(original.len() + edits.iter().map(|edit| edit.text.len()).sum::<usize>());
    let mut kept_from = 0;
    for edit in edits {
        text.push_str(&original[kept_from..edit.range.start]);
        text.push_str(&edit.text);
        kept_from = edit.range.end;
    }
    text + &original[kept_from..]
}

impl Document {
    /// Replaces `range` with blocks written with LF endings, which take the ending in use there.
    pub fn replace_blocks(&self, range: Range<usize>, blocks: &str) -> Edit {
        let text = blocks.replace('\n', self.line_ending(range.start));
        Edit {
            range,
            text,
            starts_block: true,
        }
    }

    /// Adds blocks after the line that ends at `line_end`. With `apart`, blank lines set them off on both sides.
    /// A file with no final newline stays so.
    pub fn insert_after(&self, line_end: usize, blocks: &str, apart: bool) -> Edit {
        if self.text()[..line_end].trim().is_empty() && line_end == 0 {
            let gap = if self.text().is_empty() { "\n" } else { "\n\n" };
            return self.replace_blocks(0..0, &format!("{blocks}{gap}"));
        }
        let crowded = apart && !self.slice(&self.line_at(self.next_line(line_end))).trim().is_empty();
        let crowded = crowded && line_end < self.text().len();
        let (before, after) = (if apart { "\n\n" } else { "\n" }, if crowded { "\n" } else { "" });
        self.replace_blocks(line_end..line_end, &format!("{before}{blocks}{after}"))
    }

    /// Adds blocks before the line that holds `offset`, with a blank line after them.
    pub fn insert_before(&self, offset: usize, blocks: &str) -> Edit {
        let start = self.line_at(offset).start;
        self.replace_blocks(start..start, &format!("{blocks}\n\n"))
    }

    /// Removes the lines that `range` touches.
    pub fn remove_lines(&self, range: &Range<usize>) -> Edit {
        Edit::new(self.line_at(range.start).start..self.next_line(range.end), "")
    }

    /// The end of the last line that is not blank.
    pub fn content_end(&self) -> usize {
        match self.text().trim_end().len() {
            0 => 0,
            end => self.line_at(end).end,
        }
    }

    /// The edited document. Refuses edits that would hide their own text or change how the rest is read.
    pub fn apply(&self, mut edits: Vec<Edit>) -> Result<Self> {
        let edited = self.with_text(splice(self.text(), &mut edits));
        let starts = |offset: usize, kind: Option<Kind>| {
            let blocks = edited.blocks();
            let found = blocks[blocks.partition_point(|block| block.start < offset)..].first();
            found.is_some_and(|block| match kind {
                Some(kind) => block.start == offset && discriminant(&block.kind) == discriminant(&kind),
                None => block.start <= edited.line_at(offset).end,
            })
        };
        let (mut blocks, mut shift) = (self.blocks().iter().peekable(), 0isize);
        let end_of_text = Edit::new(self.text().len()..self.text().len(), "");
        for edit in edits.iter().chain([&end_of_text]) {
            while let Some(block) = blocks.next_if(|block| block.start < edit.range.start) {
                if !starts(block.start.saturating_add_signed(shift), Some(block.kind)) {
                    return Err(self.refusal(block.start));
                }
            }
            while blocks.next_if(|block| block.start < edit.range.end).is_some() {}
            let first = edit.range.start.saturating_add_signed(shift) + edit.text.len() - edit.text.trim_start().len();
            if edit.starts_block && !edit.text.trim().is_empty() && !starts(first, None) {
                return Err(self.refusal(edit.range.start));
            }
            shift += edit.text.len() as isize - edit.range.len() as isize;
        }
        Ok(edited)
    }

    fn refusal(&self, offset: usize) -> anyhow::Error {
        let blocks = self.blocks();
        match blocks[..blocks.partition_point(|block| block.start <= offset)].last() {
            Some(Block {
                kind: Kind::Fence { closed: false } | Kind::Html,
                start,
                ..
            }) => fail(
                format!(
                    "the code fence or HTML at line {} is never closed, and would hide the new text",
                    self.line_number(*start)
                ),
                "close it, and run the command again",
            ),
            _ => fail(
                format!("the change would alter how line {} is read", self.line_number(offset)),
                "check the indentation and blank lines there, or make this change by hand",
            ),
        }
    }
}
