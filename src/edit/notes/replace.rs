//! Replacing the text of a section of the context file, without losing someone's work.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;

use crate::edit::{Editor, require_text};
use crate::markdown::{Block, Document, Kind, inline, literal};
use crate::task::saved_mark::{self, SavedMark};
use crate::task::section_ends::{subtree_end, without_footer};
use crate::task::ticks::Ticks;
use crate::task::{Effect, Role, claims, items, mentions};
use crate::vocabulary::{Topic, clauses, dates, session_number};

/// A section longer than this is someone's work, and is kept when it is replaced.
const MAX_OVERWRITTEN_CHARS: usize = 500;
const USUAL_HEADING_LEVEL: usize = 2;

impl Editor<'_> {
    pub(in crate::edit) fn replace_section(&mut self, topic: Topic, text: &str) -> Result<()> {
        let heading = topic.heading();
        require_text(text, heading)?;
        let section = self.find_or_make_section(Role::Context, heading)?;
        if !self.saved_topics.contains(&topic) {
            self.saved_topics.push(topic);
        }
        let doc = self.doc(Role::Context);
        let text = literal::block(text);
        let new_text = if text.chars().count() > MAX_OVERWRITTEN_CHARS {
            format!("{text}\n\n{}", SavedMark::default().spell(&text))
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
            let title = self.earlier_title(topic);
            let marks = "#".repeat(doc.sections()[section].level);
            edit = doc.insert_before(old.range.start, &format!("{new_text}\n\n{marks} {title}"));
            self.record(Effect::OldTextKept { heading: title });
        } else {
            edit = doc.replace_blocks(old.range, &new_text);
            // Settling a conflict has quoted the old text already.
            if !self.receipt.has_settled(heading) {
                self.record(Effect::SectionReplaced {
                    heading: heading.to_owned(),
                    old_text: old.text.to_owned(),
                });
            }
        }
        self.record_saved(heading);
        self.edit(Role::Context, vec![edit])
    }

    /// The heading that a section's old text is kept under.
    pub(super) fn earlier_title(&self, topic: Topic) -> String {
        format!("Earlier {} ({})", topic.heading(), self.now.date())
    }

    /// Marks each saved text that the brief could take for an old one. This comes last, since ticks may follow the text
    /// in the same call.
    pub(in crate::edit) fn mark_saved_texts(&mut self) -> Result<()> {
        for topic in std::mem::take(&mut self.saved_topics) {
            let doc = self.doc(Role::Context);
            let Some(section) = self.vocabulary.section_to_write(doc, topic) else {
                continue;
            };
            let Some(saved) = OldText::read(doc, section) else {
                continue;
            };
            let mark = SavedMark {
                closed_names: self.closed_work_named(saved.text),
            };
            let comment = mark.spell(saved.text);
            if comment == saved.stamp || !looks_old(doc, section, topic, saved.text, &mark) {
                continue;
            }
            let edit = if saved.stamp.is_empty() {
                doc.insert_after(saved.range.end, &comment, true)
            } else {
                doc.replace_blocks(saved.range.start + saved.text.len()..saved.range.end, &comment)
            };
            self.edit(Role::Context, vec![edit])?;
        }
        Ok(())
    }

    fn closed_work_named(&self, text: &str) -> Vec<String> {
        let ticks = Ticks::new(&self.task);
        let mut names = BTreeSet::new();
        for line in text.lines() {
            let line = line.trim_start();
            let line = inline::plain(&line[inline::list_marker(line)..]);
            // An item may be repeated by a whole line or by any part of one.
            let sentences = line.split(". ").flat_map(|sentence| sentence.split([';', '；', '。']));
            for part in sentences.chain(clauses(&line)).chain([line.as_str()]) {
                let closed = ticks.named_in(part.trim()).into_iter().filter(|work| work.is_closed);
                names.extend(closed.map(|work| work.name));
            }
        }
        names.into_iter().collect()
    }
}

/// Whether a section's text, or the place where it stands, has any of the signs by which the brief tells old notes.
fn looks_old(doc: &Document, section: usize, topic: Topic, text: &str, mark: &SavedMark) -> bool {
    let names_closed_work = !mark.closed_names.is_empty();
    let is_doubted = match topic {
        Topic::Next => names_closed_work || claims::has_closed_mark(text),
        _ => names_closed_work && (claims::says_unfinished(text) || text.contains(':')) || claims::says_not_begun(text),
    };
    let own = &doc.sections()[section];
    let has_usual_heading = own.title == topic.heading() && own.level == USUAL_HEADING_LEVEL;
    let is_other_log_entry = |other: usize| {
        let title = &doc.sections()[other].title;
        let is_logged = dates::find(title).is_some() || session_number(title).is_some();
        is_logged && other != section && !title.starts_with(Topic::Earlier.heading())
    };
    let may_be_outdated = || {
        let names_phase = mentions::find(&own.title).iter().any(|mention| mention.word.is_some());
        names_phase || (0..doc.sections().len()).any(is_other_log_entry)
    };
    // Under any other heading, the brief weighs lists and tables as a person's.
    let looks_hand_written = text.contains(['\n', '❌']);
    is_doubted || text.contains("~~") || !has_usual_heading && (looks_hand_written || may_be_outdated())
}

/// What a section says before it is replaced.
pub(super) struct OldText<'a> {
    blocks: &'a [Block],
    /// The whole lines of those blocks.
    range: Range<usize>,
    /// The text of that range, up to any content stamp.
    pub text: &'a str,
    stamp: &'a str,
}

impl<'a> OldText<'a> {
    /// None if the section is empty. Comments right under the heading are guidance, and are left out.
    pub fn read(doc: &'a Document, section: usize) -> Option<Self> {
        let is_comment =
            |block: &Block| block.kind == Kind::Html && doc.slice(&block.text).starts_with(inline::COMMENT_OPEN);
        let all_blocks = without_footer(doc, doc.subtree(section));
        let blocks = &all_blocks[all_blocks.iter().position(|block| !is_comment(block))?..];
        let range = doc.line_at(blocks[0].start).start..subtree_end(doc, section);
        let source = doc.slice(&range);
        let (text, stamp) = source.split_at(source.rfind(saved_mark::START).unwrap_or(source.len()));
        Some(Self {
            blocks,
            range,
            text,
            stamp: stamp.trim_end(),
        })
    }

    /// Whether it is long or has structure, and is not simply what devdocs wrote last time.
    pub fn must_be_kept(&self, doc: &Document) -> bool {
        let holds = |offset: usize| self.range.contains(&offset);
        let is_valuable = self.text.trim().chars().count() > MAX_OVERWRITTEN_CHARS
            || self.blocks.iter().any(|block| block.kind == Kind::Heading)
            || items::boxes(doc).iter().any(|checkbox| holds(checkbox.mark.start))
            || dates::stamps(doc).iter().any(|date| holds(date.range.start));
        is_valuable && SavedMark::read(self.stamp, self.text).is_none()
    }
}
