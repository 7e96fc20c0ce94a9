//! Current State or Next Steps as the context file has it, and where a note's text goes if it may not replace that.

use std::ops::Range;

use crate::markdown::{Document, Edit, literal};
use crate::task::section_ends::{subtree_end, without_footer};
use crate::task::{Role, Task, saved_mark};
use crate::text;
use crate::vocabulary::{Topic, Vocabulary};

/// Ends a note's text that was put above a saved one. The next note replaces only that *lead*, so the section stops growing.
const LEAD_END: &str = "<!-- devdocs: the text above is from a summary, and the text below is older -->";

pub struct SavedText<'a> {
    doc: &'a Document,
    /// What replacing the section removes: all but the comments right under its heading, and a footer.
    range: Range<usize>,
}

impl<'a> SavedText<'a> {
    /// None if the section is missing or empty.
    pub fn find(task: &'a Task, vocabulary: &Vocabulary, topic: Topic) -> Option<Self> {
        let doc = &task.file(Role::Context)?.doc;
        let section = vocabulary.section_to_write(doc, topic)?;
        let blocks = without_footer(doc, doc.subtree(section));
        let first = blocks.iter().find(|block| !doc.is_comment(block))?;
        let range = doc.line_at(first.start).start..subtree_end(doc, section);
        Some(Self { doc, range })
    }

    pub fn whole(&self) -> String {
        self.without_own_marks(&self.range)
    }

    pub fn lead(&self) -> Option<String> {
        Some(self.without_own_marks(&self.lead_range()?))
    }

    /// The edit that puts `text` above all that is there.
    pub fn add_lead(&self, text: &str) -> Edit {
        let lead = format!("{}\n\n{LEAD_END}", literal::block(text));
        self.doc.insert_before(self.range.start, &lead)
    }

    pub fn replace_lead(&self, text: &str) -> Option<Edit> {
        Some(self.doc.replace_blocks(self.lead_range()?, &literal::block(text)))
    }

    fn lead_range(&self) -> Option<Range<usize>> {
        let is_end = |line: &Range<usize>| self.doc.slice(line) == LEAD_END;
        let end = self.doc.lines_in(self.range.clone()).find(is_end)?;
        let lead = self.doc.text()[self.range.start..end.start].trim_end();
        Some(self.range.start..self.range.start + lead.len())
    }

    fn without_own_marks(&self, range: &Range<usize>) -> String {
        let source = text::with_lf(self.doc.slice(range));
        let is_mark = |line: &str| line == LEAD_END || line.starts_with(saved_mark::START) && line.ends_with("-->");
        let lines: Vec<&str> = source.lines().filter(|line| !is_mark(line)).collect();
        lines.join("\n").trim_end().to_owned()
    }
}
