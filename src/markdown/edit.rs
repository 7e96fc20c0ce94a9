//! The one kind of change to a file: a splice of byte ranges, verified by parsing the result.

use std::mem::discriminant;
use std::ops::Range;

use anyhow::Result;

use super::{Block, Document, Kind};
use crate::error::ErrorKind;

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
        if line_end == 0 {
            let gap = if self.text().is_empty() { "\n" } else { "\n\n" };
            return self.replace_blocks(0..0, &format!("{blocks}{gap}"));
        }
        let text = if !apart {
            format!("\n{blocks}")
        } else if self.has_text_on_next_line(line_end) {
            format!("\n\n{blocks}\n")
        } else {
            format!("\n\n{blocks}")
        };
        self.replace_blocks(line_end..line_end, &text)
    }

    fn has_text_on_next_line(&self, line_end: usize) -> bool {
        let next_line = self.line_at(self.next_line(line_end));
        line_end < self.text().len() && !self.slice(&next_line).trim().is_empty()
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

    /// Removes the lines that `range` touches, and the blank line that set them off: the one before, or else after.
    pub fn remove_with_gap(&self, range: &Range<usize>) -> Edit {
        let Range { start, end } = self.remove_lines(range).range;
        let line_ending = self.line_ending(start);
        if let Some(mut kept) = self.text()[..start].strip_suffix(line_ending)
            && kept.ends_with(['\n', '\r'])
        {
            // Lines with no final line ending were added to a file that had none.
            if end == range.end {
                kept = kept.strip_suffix(line_ending).unwrap_or(kept);
            }
            return Edit::new(kept.len()..end, "");
        }
        let has_gap_after = self.text()[end..].starts_with(line_ending);
        Edit::new(start..if has_gap_after { self.next_line(end) } else { end }, "")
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
        let mut old_blocks = self.blocks().iter().peekable();
        // How far the edits so far have moved the text that follows them.
        let mut shift: isize = 0;
        // A last, empty edit makes the loop check the blocks after the real ones.
        let end_of_text = Edit::new(self.text().len()..self.text().len(), "");
        for edit in edits.iter().chain([&end_of_text]) {
            while let Some(block) = old_blocks.next_if(|block| block.start < edit.range.start) {
                if !edited.has_block_at(block.start.saturating_add_signed(shift), block.kind) {
                    return Err(self.refusal(block.start));
                }
            }
            // The blocks that start in the replaced range may change.
            while old_blocks.next_if(|block| block.start < edit.range.end).is_some() {}
            let content = edit.text.trim_start();
            let content_start = edit.range.start.saturating_add_signed(shift) + edit.text.len() - content.len();
            if edit.starts_block && !content.is_empty() && !edited.starts_block_in_line(content_start) {
                return Err(self.refusal(edit.range.start));
            }
            shift += edit.text.len() as isize - edit.range.len() as isize;
        }
        Ok(edited)
    }

    fn first_block_from(&self, offset: usize) -> Option<&Block> {
        let blocks = self.blocks();
        blocks.get(blocks.partition_point(|block| block.start < offset))
    }

    /// Whether a block of this kind starts at `offset`. The indexes in a kind move with an edit, and do not count.
    fn has_block_at(&self, offset: usize, kind: Kind) -> bool {
        self.first_block_from(offset)
            .is_some_and(|block| block.start == offset && discriminant(&block.kind) == discriminant(&kind))
    }

    /// Whether a block starts between `offset` and the end of its line.
    fn starts_block_in_line(&self, offset: usize) -> bool {
        self.first_block_from(offset)
            .is_some_and(|block| block.start <= self.line_at(offset).end)
    }

    /// The error for an edit that changes how the text at `offset` is read.
    fn refusal(&self, offset: usize) -> anyhow::Error {
        let blocks = self.blocks();
        match blocks[..blocks.partition_point(|block| block.start <= offset)].last() {
            Some(block) if matches!(block.kind, Kind::Fence { closed: false } | Kind::Html) => ErrorKind::BadInput
                .error(
                    format!(
                        "the code fence or HTML at line {} is never closed, and would hide the new text",
                        self.line_number(block.start)
                    ),
                    "close it, and run the command again",
                ),
            _ => ErrorKind::BadInput.error(
                format!("the change would alter how line {} is read", self.line_number(offset)),
                "check the indentation and blank lines there, or make this change by hand",
            ),
        }
    }
}
