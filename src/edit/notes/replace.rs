//! Replacing the text of a section of the context file, without losing someone's work.

use std::ops::Range;

use anyhow::Result;

use crate::edit::section_ends::{subtree_end, without_footer};
use crate::edit::{Editor, require_text};
use crate::markdown::{Block, Document, Kind, inline, literal};
use crate::task::{Effect, Role, items};
use crate::text::fingerprint;
use crate::vocabulary::{Topic, dates};

/// A section longer than this is someone's work, and is kept when it is replaced.
const MAX_OVERWRITTEN_CHARS: usize = 500;
const STAMP_START: &str = "<!-- devdocs: saved ";

impl Editor<'_> {
    pub(in crate::edit) fn replace_section(&mut self, topic: Topic, text: &str) -> Result<()> {
        let heading = topic.heading();
        require_text(text, heading)?;
        let section = self.find_or_make_section(Role::Context, heading)?;
        let doc = self.doc(Role::Context);
        let text = literal::block(text);
        let new_text = if text.chars().count() > MAX_OVERWRITTEN_CHARS {
            format!("{text}\n\n{}", content_stamp(&text))
        } else {
            text.clone()
        };

        let Some(old) = OldText::read(doc, section) else {
            let edit = doc.insert_after(subtree_end(doc, section), &new_text, true);
            self.record_saved(heading);
            return self.edit(Role::Context, vec![edit]);
        };
        if old.text.split_whitespace().eq(text.split_whitespace()) {
            return Ok(());
        }
        let edit;
        if old.must_be_kept(doc) {
            let title = format!("Earlier {heading} ({})", self.now.date());
            let marks = "#".repeat(doc.sections()[section].level);
            edit = doc.insert_before(old.range.start, &format!("{new_text}\n\n{marks} {title}"));
            self.record(Effect::OldTextKept { heading: title });
        } else {
            edit = doc.replace_blocks(old.range, &new_text);
            self.record(Effect::SectionReplaced {
                heading: heading.to_owned(),
                old_text: old.text.to_owned(),
            });
        }
        self.record_saved(heading);
        self.edit(Role::Context, vec![edit])
    }
}

/// The comment under a long text that devdocs wrote. It stops matching once someone edits that text.
fn content_stamp(text: &str) -> String {
    let without_spaces: String = text.split_whitespace().collect();
    format!("{STAMP_START}{:08x} -->", fingerprint(without_spaces.as_bytes()) as u32)
}

/// What a section says before it is replaced.
struct OldText<'a> {
    blocks: &'a [Block],
    /// The whole lines of those blocks.
    range: Range<usize>,
    /// The text of that range, up to any content stamp.
    text: &'a str,
    stamp: &'a str,
}

impl<'a> OldText<'a> {
    /// None if the section is empty. Comments right under the heading are guidance, and are left out.
    fn read(doc: &'a Document, section: usize) -> Option<Self> {
        let is_comment =
            |block: &Block| block.kind == Kind::Html && doc.slice(&block.text).starts_with(inline::COMMENT_OPEN);
        let all_blocks = without_footer(doc, doc.subtree(section));
        let blocks = &all_blocks[all_blocks.iter().position(|block| !is_comment(block))?..];
        let range = doc.line_at(blocks[0].start).start..subtree_end(doc, section);
        let source = doc.slice(&range);
        let (text, stamp) = source.split_at(source.rfind(STAMP_START).unwrap_or(source.len()));
        Some(Self {
            blocks,
            range,
            text,
            stamp: stamp.trim_end(),
        })
    }

    /// Whether it is long or has structure, and is not simply what devdocs wrote last time.
    fn must_be_kept(&self, doc: &Document) -> bool {
        let holds = |offset: usize| self.range.contains(&offset);
        let is_valuable = self.text.trim().chars().count() > MAX_OVERWRITTEN_CHARS
            || self.blocks.iter().any(|block| block.kind == Kind::Heading)
            || items::boxes(doc).iter().any(|checkbox| holds(checkbox.mark.start))
            || dates::stamps(doc).iter().any(|date| holds(date.range.start));
        is_valuable && self.stamp != content_stamp(self.text)
    }
}
