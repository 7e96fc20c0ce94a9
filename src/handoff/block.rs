//! A handoff as a dated block, and its place above the older ones.

use jiff::civil::Date;

use super::sections::HandoffSections;
use crate::markdown::{Document, Edit, Kind, literal};
use crate::task::Counts;
use crate::task::handoffs::{self, Handoff};
use crate::task::requests::Request;
use crate::vocabulary::Vocabulary;

/// The level of a block's heading in a file that has no sections yet.
const DEFAULT_LEVEL: usize = 2;
/// Markdown has no heading below this level.
const DEEPEST_LEVEL: usize = 6;

/// Something that devdocs notes by itself at the top of a block, such as the branch.
#[derive(Clone)]
pub struct HandoffFact {
    pub label: &'static str,
    pub value: String,
}

impl HandoffFact {
    pub fn new(label: &'static str, value: String) -> Self {
        Self { label, value }
    }
}

/// How far a task is, as a handoff says it.
pub fn progress(counts: Counts) -> String {
    if counts.total == 0 {
        return "no checklist".to_owned();
    }
    let mut progress = format!("{} of {} done", counts.done, counts.total);
    if counts.blocked > 0 {
        progress.push_str(&format!(", {} blocked", counts.blocked));
    }
    progress
}

pub struct NewHandoff<'a> {
    pub task: &'a str,
    pub date: Date,
    /// The time of day, as it is written.
    pub time: String,
    pub facts: Vec<HandoffFact>,
    pub sections: &'a HandoffSections,
    /// What the task's earlier handoffs still ask of a person.
    pub open_requests: &'a [Request],
    pub vocabulary: &'a Vocabulary,
    /// The comment by which a brief tells whether the task's notes changed after this handoff.
    pub notes_stamp: Option<String>,
}

impl NewHandoff<'_> {
    /// The edit that puts this block above the others. `None` if the task's newest block already says all of it.
    pub fn insertion(&self, doc: &Document) -> Option<Edit> {
        let blocks = handoffs::blocks(doc);
        let section_below = match blocks.first() {
            Some(block) => Some(block.section),
            None => (1..doc.sections().len()).find(|&section| !doc.is_title(section)),
        };
        let section_below = section_below.map(|section| &doc.sections()[section]);
        // At any other level, the block would swallow what follows or end the section that holds the blocks.
        let level = section_below.map_or(DEFAULT_LEVEL, |section| section.level);
        let body = self.body(level, self.open_requests);

        let newest = handoffs::newest(blocks.into_iter().filter(|block| block.is_for(doc, self.task)));
        if let Some(old) = newest
            && old.date == self.date
        {
            // The requests in that block were not open yet when it was written.
            let mut open_before = self.open_requests.to_vec();
            open_before.retain(|request| !old.range.contains(&request.mention.extent.start));
            if has_body(doc, &old, &self.body(level, &open_before)) {
                return None;
            }
        }

        let block = format!("{}\n\n{body}", self.heading(level));
        if let Some(heading) = section_below.and_then(|section| section.heading) {
            return Some(doc.insert_before(doc.blocks()[heading].start, &block));
        }
        let first_text = doc.blocks().iter().find(|block| block.kind != Kind::Heading);
        Some(match first_text {
            // Text with no heading of its own would read as part of the new block.
            Some(text) if text.is_prose() => doc.insert_before(text.start, &format!("{block}\n\n## Older notes")),
            _ => doc.insert_after(doc.content_end(), &block, true),
        })
    }

    fn heading(&self, level: usize) -> String {
        let marks = "#".repeat(level);
        let task = literal::line(self.task);
        format!("{marks} Handoff: {task} ({} {})", self.date, self.time)
    }

    /// What stands under a heading of that level.
    fn body(&self, level: usize, open_requests: &[Request]) -> String {
        let facts: Vec<String> = self
            .facts
            .iter()
            .map(|fact| format!("- {}: {}", fact.label, literal::line(&fact.value)))
            .collect();
        let mut parts = vec![facts.join("\n")];
        for section in self.sections.beside(open_requests, self.vocabulary).iter() {
            if level == DEEPEST_LEVEL {
                parts.push(format!("**{}**", section.heading));
            } else {
                parts.push(format!("{} {}", "#".repeat(level + 1), section.heading));
            }
            parts.push(section.text.clone());
        }
        if let Some(stamp) = &self.notes_stamp {
            parts.push(stamp.clone());
        }
        parts.join("\n\n")
    }
}

/// Whether a block has these words under its heading, however they are spaced.
fn has_body(doc: &Document, block: &Handoff, body: &str) -> bool {
    let start = doc.next_line(block.range.start).min(block.range.end);
    let written = &doc.text()[start..block.range.end];
    written.split_whitespace().eq(body.split_whitespace())
}
