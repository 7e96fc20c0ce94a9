//! A decoded file: its text, the encoding to write it back in, and its outline.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::Result;

use super::block::{Block, Kind, PREAMBLE, Section};
use super::conflict::{self, Conflict};
use super::encoding::Encoding;
use super::lines::{after_ending, line_end, line_start, lines};
use super::outline::Outline;
use super::{front_matter_bounds, inline, limits};

#[derive(Clone, Debug)]
pub struct Document {
    text: String,
    encoding: Encoding,
    // These are built on first use: a listing needs no outline for most context files.
    outline: OnceLock<Outline>,
    line_starts: OnceLock<Vec<usize>>,
    conflicts: OnceLock<Vec<Conflict>>,
}

impl Document {
    /// A new file, in UTF-8.
    pub fn new(text: impl Into<String>) -> Self {
        Self::encoded(text.into(), Encoding::UTF8)
    }

    pub fn decode(bytes: Vec<u8>) -> Result<Self> {
        let (text, encoding) = Encoding::decode(bytes)?;
        limits::check(&text)?;
        Ok(Self::encoded(text, encoding))
    }

    /// Other text in this file's encoding.
    pub fn with_text(&self, text: String) -> Self {
        Self::encoded(text, self.encoding)
    }

    fn encoded(text: String, encoding: Encoding) -> Self {
        Self {
            text,
            encoding,
            outline: OnceLock::new(),
            line_starts: OnceLock::new(),
            conflicts: OnceLock::new(),
        }
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        // What could not be read back must not be written.
        limits::check(&self.text)?;
        self.encoding.encode(&self.text)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, range: &Range<usize>) -> &str {
        &self.text[range.clone()]
    }

    /// A block's own text on one line, without emphasis marks or comments.
    pub fn plain(&self, block: &Block) -> String {
        inline::plain(self.slice(&block.text))
    }

    /// Whether a block is HTML that shows nothing.
    pub fn is_comment(&self, block: &Block) -> bool {
        block.kind == Kind::Html && self.plain(block).is_empty()
    }

    fn outline(&self) -> &Outline {
        self.outline
            .get_or_init(|| Outline::new(&self.text, front_matter_bounds::end(&self.text)))
    }

    pub fn blocks(&self) -> &[Block] {
        &self.outline().blocks
    }

    pub fn sections(&self) -> &[Section] {
        &self.outline().sections
    }

    /// A section's blocks, without those of its subsections.
    pub fn body(&self, section: usize) -> &[Block] {
        &self.blocks()[self.sections()[section].body.clone()]
    }

    /// A section's blocks, with its subsections and their headings.
    pub fn subtree(&self, section: usize) -> &[Block] {
        let own = &self.sections()[section];
        // With nothing nested, this is the section itself.
        let last = &self.sections()[own.nested.end - 1];
        &self.blocks()[own.body.start..last.body.end]
    }

    /// The section and those that enclose it, innermost first. The file's title is left out, since it names the task
    /// and says nothing about a part of it.
    pub fn ancestry(&self, section: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(section), |&inner| self.sections()[inner].parent)
            .filter(|&section| section != PREAMBLE && !self.is_title(section))
    }

    /// Whether the section is a first heading of level 1 that encloses all the others, or at least several.
    pub fn is_title(&self, section: usize) -> bool {
        if section != PREAMBLE + 1 {
            return false;
        }
        let first = &self.sections()[section];
        first.level == 1 && (first.nested.end == self.sections().len() || first.nested.len() > 1)
    }

    /// The innermost block that holds `offset` in its own text.
    pub fn block_at(&self, offset: usize) -> Option<&Block> {
        let blocks = self.blocks();
        blocks[..blocks.partition_point(|block| block.start <= offset)]
            .last()
            .filter(|block| offset <= block.text.end)
    }

    /// The lines in `range`, without their endings.
    pub fn lines_in(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        lines(&self.text, range)
    }

    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        self.lines_in(0..self.text.len())
    }

    /// The number of the line that holds `offset`, from 1.
    pub fn line_number(&self, offset: usize) -> usize {
        let starts = self
            .line_starts
            .get_or_init(|| self.lines().map(|line| line.start).collect());
        starts.partition_point(|&start| start <= offset).max(1)
    }

    /// The line that holds `offset`, without its ending.
    pub fn line_at(&self, offset: usize) -> Range<usize> {
        let bytes = self.text.as_bytes();
        line_start(bytes, offset)..line_end(bytes, offset)
    }

    /// Where the line after the one that holds `offset` starts, or the end of the text.
    pub fn next_line(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        after_ending(bytes, line_end(bytes, offset))
    }

    /// The line ending in use at `offset`: that of its line, else that of the line before.
    pub fn line_ending(&self, offset: usize) -> &'static str {
        let line = self.line_at(offset);
        let before = &self.text[..line.start];
        let after = &self.text[line.end..];
        for ending in ["\r\n", "\r"] {
            if after.starts_with(ending) || after.is_empty() && before.ends_with(ending) {
                return ending;
            }
        }
        "\n"
    }

    /// The unresolved merge conflicts, in order.
    pub fn conflicts(&self) -> &[Conflict] {
        self.conflicts.get_or_init(|| {
            let mut conflicts = conflict::find(&self.text);
            conflicts.retain(|conflict| !self.is_example(conflict));
            conflicts
        })
    }

    /// A whole conflict inside a code fence is only an example of one.
    fn is_example(&self, conflict: &Conflict) -> bool {
        self.block_at(conflict.range.start)
            .is_some_and(|block| block.kind == Kind::Fence { closed: true } && conflict.range.end < block.end)
    }

    /// The offset of the first line of the first conflict.
    pub fn conflict(&self) -> Option<usize> {
        self.conflicts().first().map(|conflict| conflict.range.start)
    }

    pub fn is_in_conflict(&self, offset: usize) -> bool {
        let conflicts = self.conflicts();
        let next = conflicts.get(conflicts.partition_point(|conflict| conflict.range.end <= offset));
        next.is_some_and(|conflict| conflict.range.contains(&offset))
    }
}
