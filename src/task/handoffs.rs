//! Reads `SESSION_STATE.md`: blocks under dated headings, each left by one session for the next.

use std::ops::Range;
use std::sync::Arc;

use jiff::civil::{Date, Time};

use super::{Role, Task, TaskFile};
use crate::markdown::Document;
use crate::text::fingerprint;
use crate::vocabulary::{Topic, Vocabulary, dates, item_words};

pub const FILE_NAME: &str = "SESSION_STATE.md";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handoff {
    /// The section of its heading.
    pub section: usize,
    /// The heading as plain text.
    pub title: String,
    pub date: Date,
    pub time: Option<Time>,
    /// From its heading to the end of its last line.
    pub range: Range<usize>,
    /// Only in a task's latest handoff: what it and the earlier ones still ask of a person.
    pub open_requests: Vec<Request>,
}

/// One task's handoffs in one file, which other tasks may share.
pub struct HandoffLog {
    pub file: Arc<TaskFile>,
    pub blocks: Vec<Handoff>,
}

impl HandoffLog {
    /// With `only_for`, only the blocks that name that task count.
    pub fn read(file: TaskFile, only_for: Option<&str>) -> Self {
        let mut blocks = blocks(&file.doc);
        blocks.retain(|block| only_for.is_none_or(|task| block.is_for(&file.doc, task)));
        let file = Arc::new(file);
        Self { file, blocks }
    }
}

/// The latest block of all the logs; of equals, the first.
pub fn latest(logs: &[HandoffLog]) -> Option<(&TaskFile, &Handoff)> {
    logs.iter()
        .flat_map(|log| log.blocks.iter().map(move |block| (&*log.file, block)))
        .reduce(|best, other| if other.1.is_later_than(best.1) { other } else { best })
}

/// A request that nobody has closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub mention: Mention,
    pub file: String,
    pub line: usize,
    /// The date of its handoff.
    pub date: Date,
}

/// One place where a request is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// Plain text on one line.
    pub text: String,
    /// What is nested in the request, and the code that follows it.
    pub details: Vec<String>,
    pub is_closed: bool,
    /// The mark in its box, if it has one.
    pub mark: Option<Range<usize>>,
    /// Where its text starts, after any list marker.
    pub start: usize,
    /// With its list marker and all that is nested in it.
    pub extent: Range<usize>,
}

/// The blocks, in the file's order. A dated heading inside a block is part of that block.
pub fn blocks(doc: &Document) -> Vec<Handoff> {
    let mut found = Vec::new();
    let mut section = 1;
    while section < doc.sections().len() {
        if let Some(handoff) = read_block(doc, section) {
            found.push(handoff);
            section = doc.sections()[section].nested.end;
        } else {
            section += 1;
        }
    }
    found
}

/// The block that a section is, if its heading has a date.
fn read_block(doc: &Document, index: usize) -> Option<Handoff> {
    let section = &doc.sections()[index];
    let written = dates::find(&section.title)?;
    // A file's title may carry the date of its last change, and is no block if there are dated headings under it.
    let nested = &doc.sections()[section.nested.clone()];
    if doc.is_title(index) && nested.iter().any(|inner| dates::find(&inner.title).is_some()) {
        return None;
    }
    let heading = &doc.blocks()[section.heading?];
    let end = doc
        .subtree(index)
        .iter()
        .map(|block| block.end)
        .max()
        .unwrap_or(heading.end);
    Some(Handoff {
        section: index,
        title: section.title.clone(),
        date: written.date,
        time: leading_time(&section.title[written.range.end..]),
        range: heading.start..end,
        open_requests: Vec::new(),
    })
}

fn leading_time(after_date: &str) -> Option<Time> {
    let time = after_date.trim_start_matches([' ', ',', 'T']).get(.."00:00".len())?;
    Time::strptime("%H:%M", time).ok()
}

/// A comment that stands for the task's Current State and Next Steps, if it has either. A block carries the one of its
/// own time, which shows whether those have been replaced since.
pub fn stamp_of_notes(task: &Task, vocabulary: &Vocabulary) -> Option<String> {
    let doc = &task.file(Role::Context)?.doc;
    let sections = [Topic::State, Topic::Next]
        .into_iter()
        .filter_map(|topic| vocabulary.section_to_write(doc, topic));
    let text: String = sections
        .flat_map(|section| doc.subtree(section))
        .map(|block| doc.plain(block))
        .collect();
    // Stored stamps were made from text without joiners.
    let text = text.replace(crate::text::visible::is_joiner, "");
    if text.is_empty() {
        return None;
    }
    Some(format!(
        "<!-- devdocs: notes {:08x} -->",
        fingerprint(text.as_bytes()) as u32
    ))
}

/// The latest by date and time; of equals, the one nearest the top.
pub fn newest(blocks: impl IntoIterator<Item = Handoff>) -> Option<Handoff> {
    blocks
        .into_iter()
        .reduce(|best, other| if other.is_later_than(&best) { other } else { best })
}

impl Handoff {
    /// Its own section, and those in it.
    pub fn sections(&self, doc: &Document) -> Range<usize> {
        self.section..doc.sections()[self.section].nested.end.max(self.section + 1)
    }

    pub fn is_later_than(&self, other: &Self) -> bool {
        match (self.time, other.time) {
            (Some(time), Some(other_time)) if self.date == other.date => time > other_time,
            _ => self.date > other.date,
        }
    }

    /// Whether the block is about the task, going by a `Task:` field at its top or else by its heading.
    pub fn is_for(&self, doc: &Document, task: &str) -> bool {
        if let Some(name) = self.name_in_standard_heading() {
            return name.to_lowercase() == task.to_lowercase();
        }
        match self.task_field(doc) {
            Some(value) => {
                let name = value.trim_end().trim_end_matches('/').replace("dev/active/", "");
                holds_whole_name(&name, task)
            }
            None => holds_whole_name(self.title.strip_prefix("Handoff").unwrap_or(&self.title), task),
        }
    }

    /// The name in a heading as devdocs writes it: "Handoff: NAME (DATE)".
    pub fn name_in_standard_heading(&self) -> Option<&str> {
        let (name, date) = self.title.strip_prefix("Handoff: ")?.rsplit_once(" (")?;
        let is_standard = dates::find(date).is_some() && !name.contains(' ');
        is_standard.then_some(name)
    }

    /// The value of a `Task:` field in the first lines under the heading.
    pub fn task_field<'a>(&self, doc: &'a Document) -> Option<&'a str> {
        const LINES_SEARCHED: usize = 7;
        for line in doc.lines_in(self.range.clone()).skip(1).take(LINES_SEARCHED) {
            if let Some((label, value)) = doc.slice(&line).split_once(':')
                && label
                    .trim_matches(|c: char| !c.is_alphabetic())
                    .eq_ignore_ascii_case(item_words::TASK_LABEL)
            {
                return Some(value);
            }
        }
        None
    }
}

/// Whether `text` holds the whole name: `auth` is not in `auth-v2`, `auth v2` or `api/auth`.
fn holds_whole_name(text: &str, task: &str) -> bool {
    let text = text.to_lowercase();
    let name = task.to_lowercase();
    let name_in_words = name.replace(['-', '_'], " ");
    [name, name_in_words].iter().any(|name| {
        text.match_indices(name.as_str())
            .any(|(at, _)| !continues_name(&text[..at], &text[at + name.len()..]))
    })
}

/// Whether the text before or after a name makes it part of a longer one.
fn continues_name(before: &str, after: &str) -> bool {
    const JOINTS: [char; 4] = ['-', '_', '.', '/'];
    let has_version = after
        .strip_prefix(" v")
        .is_some_and(|rest| rest.starts_with(char::is_numeric));
    has_version
        || before
            .strip_suffix(JOINTS)
            .unwrap_or(before)
            .ends_with(char::is_alphanumeric)
        || after
            .strip_prefix(JOINTS)
            .unwrap_or(after)
            .starts_with(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_belongs_to_the_task_that_it_names_in_full() {
        let is_for = |top: &str, task| {
            let doc = Document::new(format!("## {top}\n\nText about auth.\n"));
            blocks(&doc)[0].is_for(&doc, task)
        };
        for top in [
            "Handoff: auth (2026-01-02 10:00)",
            "2026-01-02: Auth, again",
            "2026-01-02\n\n- **Task:** dev/active/auth/",
        ] {
            assert!(is_for(top, "auth"), "{top}");
        }
        for top in [
            "Handoff: auth-v2 (2026-01-02)",
            "2026-01-02 oauth",
            "2026-01-02 auth v2",
            "2026-01-02 api/auth",
            "2026-01-02",
        ] {
            assert!(!is_for(top, "auth"), "{top}");
        }
        assert!(is_for("2026-01-02 Rate limits", "rate-limits"));
        assert!(!is_for("Handoff: auth (2026-01-02)", "handoff"));
    }

    #[test]
    fn the_newest_is_told_by_date_and_time_and_then_by_place() {
        let doc = Document::new(
            "# Log, 2026-09-09\n## a 2026-01-01\n### Fixed 2026-05-05\n## b 2026-01-02 09:00\n## c 2026-01-02 17:00\n## d 2026-01-02\n",
        );
        assert_eq!(blocks(&doc).len(), 4);
        assert_eq!(newest(blocks(&doc)).unwrap().title, "c 2026-01-02 17:00");
    }
}
