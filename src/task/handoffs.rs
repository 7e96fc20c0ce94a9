//! Reads `SESSION_STATE.md`: blocks under dated headings, each left by one sitting for the next.

use std::ops::Range;

use jiff::civil::{Date, Time};

use super::{Role, Task};
use crate::markdown::Document;
use crate::text::fingerprint;
use crate::vocabulary::{Topic, Vocabulary, dates};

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
}

/// The blocks, in the file's order. A dated heading inside a block is part of that block.
pub fn blocks(doc: &Document) -> Vec<Handoff> {
    let (sections, mut found, mut free) = (doc.sections(), Vec::new(), 1);
    for (index, section) in sections.iter().enumerate().skip(1) {
        let Some(written) = dates::find(&section.title).filter(|_| index >= free) else {
            continue;
        };
        // A file's title may carry the date of its last change.
        if doc.is_title(index)
            && sections[section.nested.clone()]
                .iter()
                .any(|inner| dates::find(&inner.title).is_some())
        {
            continue;
        }
        let Some(heading) = section.heading.map(|heading| &doc.blocks()[heading]) else {
            continue;
        };
        let after = section.title[written.range.end..].trim_start_matches([' ', ',', 'T']);
        let end = doc
            .subtree(index)
            .iter()
            .map(|block| block.end)
            .max()
            .unwrap_or(heading.end);
        found.push(Handoff {
            section: index,
            title: section.title.clone(),
            date: written.date,
            time: after.get(..5).and_then(|time| Time::strptime("%H:%M", time).ok()),
            range: heading.start..end,
        });
        free = section.nested.end;
    }
    found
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
    // Stored seals are of text without joiners.
    let text = text.replace(crate::text::visible::is_joiner, "");
    (!text.is_empty()).then(|| format!("<!-- devdocs: notes {:08x} -->", fingerprint(text.as_bytes()) as u32))
}

/// The latest by date and time; of equals, the one nearest the top.
pub fn newest(blocks: impl IntoIterator<Item = Handoff>) -> Option<Handoff> {
    blocks
        .into_iter()
        .reduce(|best, other| if other.is_later_than(&best) { other } else { best })
}

impl Handoff {
    pub fn is_later_than(&self, other: &Self) -> bool {
        self.date > other.date || self.date == other.date && self.time.zip(other.time).is_some_and(|(a, b)| a > b)
    }

    /// Whether it is about the task: its heading names it, or else a `Task:` field at its top does.
    pub fn is_for(&self, doc: &Document, task: &str) -> bool {
        // In the heading that devdocs writes, the name is all that stands before the date.
        if let Some((name, date)) = self
            .title
            .strip_prefix("Handoff: ")
            .and_then(|rest| rest.rsplit_once(" ("))
            && dates::find(date).is_some()
            && !name.contains(' ')
        {
            return name.to_lowercase() == task.to_lowercase();
        }
        let field = |line: Range<usize>| {
            let (label, value) = doc.slice(&line).split_once(':')?;
            label
                .trim_matches(|c: char| !c.is_alphabetic())
                .eq_ignore_ascii_case("task")
                .then_some(value)
        };
        match doc.lines_in(self.range.clone()).take(8).skip(1).find_map(field) {
            Some(value) => names(
                value
                    .trim_end()
                    .trim_end_matches('/')
                    .replace("dev/active/", "")
                    .as_str(),
                task,
            ),
            None => names(self.title.strip_prefix("Handoff").unwrap_or(&self.title), task),
        }
    }
}

/// Whether `text` holds the whole name: `auth` is not in `auth-v2`, `auth v2` or `api/auth`.
fn names(text: &str, task: &str) -> bool {
    let (text, task) = (text.to_lowercase(), task.to_lowercase());
    let (joints, is_name) = (['-', '_', '.', '/'], char::is_alphanumeric);
    [task.clone(), task.replace(['-', '_'], " ")].iter().any(|name| {
        text.match_indices(name.as_str()).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + name.len()..]);
            !before.strip_suffix(joints).unwrap_or(before).ends_with(is_name)
                && !after.strip_prefix(joints).unwrap_or(after).starts_with(is_name)
                && !after
                    .strip_prefix(" v")
                    .is_some_and(|rest| rest.starts_with(char::is_numeric))
        })
    })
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
