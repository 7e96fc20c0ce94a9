//! A decoded file: its text, the encoding to write it back in, and its outline.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::Result;

use super::conflict::{self, Conflict};
use super::encoding::Encoding;
use super::outline::{Block, Outline, Section};
use super::{front_matter, inline, limits, skeleton};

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
        block.kind == super::Kind::Html && self.plain(block).is_empty()
    }

    fn outline(&self) -> &Outline {
        self.outline
            .get_or_init(|| Outline::new(&self.text, front_matter::end(self)))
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
        &self.blocks()[own.body.start..self.sections()[own.nested.end - 1].body.end]
    }

    /// The section and those that enclose it, innermost first. The file's title is left out, since it names the task
    /// and says nothing about a part of it.
    pub fn ancestry(&self, section: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(section), |&inner| self.sections()[inner].parent)
            .filter(|&section| section != 0 && !self.is_title(section))
    }

    /// Whether the section is a first heading of level 1 that encloses all the others.
    pub fn is_title(&self, section: usize) -> bool {
        let sections = self.sections();
        section == 1
            && sections[1].level == 1
            && (sections[1].nested.end == sections.len() || sections[1].nested.len() > 1)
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
        skeleton::lines(&self.text, range)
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
        let start = memchr::memrchr2(b'\n', b'\r', &bytes[..offset]).map_or(0, |ending| ending + 1);
        start..memchr::memchr2(b'\n', b'\r', &bytes[offset..]).map_or(bytes.len(), |length| offset + length)
    }

    /// Where the line after the one that holds `offset` starts, or the end of the text.
    pub fn next_line(&self, offset: usize) -> usize {
        let end = self.line_at(offset).end;
        (end + if self.text[end..].starts_with("\r\n") { 2 } else { 1 }).min(self.text.len())
    }

    /// The line ending in use at `offset`: that of its line, else that of the line before.
    pub fn line_ending(&self, offset: usize) -> &'static str {
        let line = self.line_at(offset);
        let (before, after) = (&self.text[..line.start], &self.text[line.end..]);
        let used = |ending: &&str| {
            if after.is_empty() {
                before.ends_with(*ending)
            } else {
                after.starts_with(*ending)
            }
        };
        ["\r\n", "\r"].into_iter().find(used).unwrap_or("\n")
    }

    /// The unresolved merge conflicts, in order. A whole one inside a fence is an example.
    pub fn conflicts(&self) -> &[Conflict] {
        let is_example = |conflict: &Conflict| {
            let around = self.block_at(conflict.range.start);
            around.is_some_and(|block| {
                block.kind == super::Kind::Fence { closed: true } && conflict.range.end < block.end
            })
        };
        self.conflicts.get_or_init(|| {
            conflict::find(&self.text)
                .into_iter()
                .filter(|one| !is_example(one))
                .collect()
        })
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
