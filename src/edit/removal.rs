//! Removing the one note that holds a phrase.

use std::collections::HashSet;

use anyhow::Result;

use super::{Editor, require_text, select};
use crate::error::fail;
use crate::markdown::{Block, Document, Kind, inline};
use crate::task::{Effect, Role};
use crate::text;
use crate::vocabulary::{Topic, dates};

impl Editor<'_> {
    pub(super) fn remove_note(&mut self, words: &str) -> Result<()> {
        require_text(words, "the note")?;
        let doc = self.doc(Role::Context);
        let notes = self.notes(doc);
        let found = holding(doc, &notes, words);
        let describe = |block: &Block| {
            format!(
                "{:?} under {}",
                text::shorten(&doc.plain(block), 72),
                doc.sections()[block.section].title
            )
        };
        let block = match found[..] {
            [one] => one,
            [] => {
                let wanted = text::key(&inline::plain(words));
                let near = notes
                    .iter()
                    .filter(|block| select::has_scattered_words(&text::key(&doc.plain(block)), &wanted));
                let listed: String = near.take(3).map(|block| format!("\n  {}", describe(block))).collect();
                let closest = if listed.is_empty() {
                    listed
                } else {
                    format!("; the closest:{listed}")
                };
                return Err(fail(
                    format!("no note of {} holds {words:?}{closest}", self.task.name),
                    format!(
                        "`devdocs continue {}` shows the notes",
                        crate::text::shell_word(&self.task.argument)
                    ),
                ));
            }
            _ => {
                let listed: String = found
                    .iter()
                    .take(10)
                    .map(|block| format!("\n  {}", describe(block)))
                    .collect();
                return Err(fail(
                    format!("{} notes hold {words:?}:{listed}", found.len()),
                    "nothing was written; give a phrase that only one of them has, or all of it after its heading: \"Avoid: …\"",
                ));
            }
        };
        let mut removal = doc.remove_lines(&(block.start..block.end));
        // A note that stood alone takes one of its two blank lines along.
        let is_blank = |offset: usize| doc.slice(&doc.line_at(offset)).trim().is_empty();
        if let Some(above) = doc
            .lines_in(0..removal.range.start)
            .last()
            .filter(|above| is_blank(above.start) && is_blank(removal.range.end))
        {
            removal.range.start = above.start;
        }
        self.receipt.effects.push(Effect::NoteRemoved {
            heading: doc.sections()[block.section].title.clone(),
            text: doc.text()[block.text.start..block.end].to_owned(),
        });
        self.edit(Role::Context, vec![removal])
    }

    /// The blocks that are notes in force: no items, dates, table headers or history.
    fn notes<'d>(&self, doc: &'d Document) -> Vec<&'d Block> {
        let checklist = &self.task.checklist;
        let own_items = checklist
            .items
            .iter()
            .filter(|_| checklist.role == Role::Context)
            .map(|item| &item.source);
        let counted: HashSet<usize> = checklist
            .context_boxes
            .iter()
            .map(|echo| &echo.source)
            .chain(own_items)
            .map(|written| written.block)
            .collect();
        let is_history = |section| {
            self.vocabulary.is_earlier(doc, section)
                || self.vocabulary.plain_topic(&doc.sections()[section].title) == Some(Topic::Contributors)
        };
        let history: Vec<bool> = (0..doc.sections().len()).map(is_history).collect();
        let stamps = dates::stamps(doc);
        let is_note = |&(index, block): &(usize, &Block)| {
            block.is_prose()
                && ![Kind::Heading, Kind::Row { header: index }].contains(&block.kind)
                && !counted.contains(&index)
                && !history[block.section]
                && !stamps.iter().any(|stamp| block.text.contains(&stamp.range.start))
        };
        doc.blocks()
            .iter()
            .enumerate()
            .filter(is_note)
            .map(|(_, block)| block)
            .collect()
    }
}

/// The note that `words` spells in full after its heading, else the notes that hold it as a phrase.
///
/// No partial match is better than another, or repeating the call would remove the runner-up.
fn holding<'d>(doc: &Document, notes: &[&'d Block], words: &str) -> Vec<&'d Block> {
    let wanted = text::key(&inline::plain(words));
    let headings: Vec<String> = doc.sections().iter().map(|section| text::key(&section.title)).collect();
    let those = |test: &dyn Fn(&Block, &str) -> bool| {
        notes
            .iter()
            .copied()
            .filter(|block| test(block, &text::key(&doc.plain(block))))
            .collect::<Vec<_>>()
    };
    let spelled = those(&|block, own| {
        wanted
            .strip_prefix(&headings[block.section])
            .and_then(|rest| rest.strip_prefix(' '))
            == Some(own)
    });
    if !spelled.is_empty() {
        return spelled;
    }
    those(&|_, own| !wanted.is_empty() && text::has_phrase(own, &wanted))
}
