//! The text of a handoff, and where it goes in `SESSION_STATE.md`. Pure.

use serde::Serialize;

use crate::markdown::{Document, Edit, Kind, inline, literal};
use crate::task::handoffs;
use crate::text;
use crate::vocabulary::{Topic, Vocabulary};

pub const SHIPPED: &str = "Shipped";
pub const VERIFIED: &str = "Verified";
pub const NEEDS: &str = "Needs a person";
pub const NEXT: &str = "Next";
/// Where a note's text with no heading goes.
const SUMMARY: &str = "Summary";
const ORDER: [&str; 5] = [SUMMARY, SHIPPED, VERIFIED, NEEDS, NEXT];

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Part {
    pub heading: String,
    pub text: String,
}

/// What the writer has to say, under its headings.
#[derive(Default, Serialize)]
pub struct HandoffSections(pub Vec<Part>);

impl HandoffSections {
    /// Adds one text as it is, or several as a list.
    pub fn add(&mut self, heading: &str, texts: &[String]) {
        let text = match texts {
            [] => return,
            [only] => literal::block(only),
            _ => texts
                .iter()
                .map(|text| format!("- {}", literal::entry(text, "  ")))
                .collect::<Vec<_>>()
                .join("\n"),
        };
        // Looking no further back keeps a note of very many headings linear.
        match self.0.iter_mut().rev().take(32).find(|part| part.heading == heading) {
            Some(part) => part.text.push_str(&format!("\n\n{text}")),
            None => self.0.push(Part {
                heading: heading.to_owned(),
                text,
            }),
        }
    }

    /// Adds a note's sections. A heading that is none of the usual ones is kept as it is.
    pub fn add_note(&mut self, note: &Document, vocabulary: &Vocabulary) {
        let usual = |section: usize| usual_heading(&note.sections()[section].title, vocabulary);
        for (index, section) in note.sections().iter().enumerate() {
            let blocks: Vec<_> = note
                .body(index)
                .iter()
                .filter(|block| !note.is_comment(block))
                .collect();
            let (Some(first), Some(end)) = (blocks.first(), blocks.iter().map(|block| block.end).max()) else {
                continue;
            };
            let body = &note.text()[note.line_at(first.start).start..end];
            let outer = note.ancestry(index).skip(1).find_map(usual);
            match (usual(index), outer) {
                (Some(heading), _) => self.add(heading, &[body.to_owned()]),
                (None, Some(heading)) => self.add(heading, &[format!("**{}**\n\n{body}", section.title)]),
                _ if index == 0 || note.is_title(index) => self.add(SUMMARY, &[body.to_owned()]),
                _ => self.add(&literal::line(&section.title), &[body.to_owned()]),
            }
        }
    }

    pub fn sort(&mut self) {
        self.0.sort_by_key(|part| {
            ORDER
                .iter()
                .position(|heading| *heading == part.heading)
                .unwrap_or(ORDER.len())
        });
    }

    /// A part on one short line.
    pub fn gist(&self, heading: &str) -> Option<String> {
        let part = self.0.iter().find(|part| part.heading == heading)?;
        let mut gist = String::new();
        for line in part
            .text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .take(20)
        {
            let marker = inline::list_marker(line);
            gist.extend([
                if marker > 0 && !gist.is_empty() { ";" } else { "" },
                " ",
                &line[marker..],
            ]);
        }
        Some(text::shorten(&inline::plain(&gist), 100))
    }
}

fn usual_heading(title: &str, vocabulary: &Vocabulary) -> Option<&'static str> {
    let key = text::key(title);
    let key = key.strip_prefix("what ").map_or(key.as_str(), |rest| {
        rest.trim_start_matches("was ").trim_start_matches("is ")
    });
    match key {
        "shipped" | "done" => Some(SHIPPED),
        "verified" | "tested" => Some(VERIFIED),
        "needs" | "needs a person" | "needs a human" | "needs you" => Some(NEEDS),
        _ => (vocabulary.plain_topic(key) == Some(Topic::Next)).then_some(NEXT),
    }
}

pub struct NewBlock<'a> {
    pub task: &'a str,
    pub date: jiff::civil::Date,
    pub time: String,
    /// Each label with its value.
    pub facts: Vec<(&'static str, String)>,
    pub account: &'a HandoffSections,
    pub seal: Option<String>,
}

impl NewBlock<'_> {
    /// The edit that puts it above the other blocks, unless the task's newest block, of today, already says all this.
    pub fn insertion(&self, doc: &Document) -> Option<Edit> {
        let blocks = handoffs::blocks(doc);
        let sections = doc.sections();
        let first = blocks
            .first()
            .map(|block| block.section)
            .or((1..sections.len()).find(|&one| !doc.is_title(one)));
        // At any other level, it would swallow what follows or end the section that holds the blocks.
        let level = first.map_or(2, |section| sections[section].level);
        let seal = self.seal.as_ref().map(|seal| format!("\n\n{seal}")).unwrap_or_default();
        let (marks, body) = ("#".repeat(level), self.body(level) + &seal);
        let newest = handoffs::newest(blocks.into_iter().filter(|block| block.is_for(doc, self.task)));
        let says_the_same = |old: handoffs::Handoff| {
            let old_body = &doc.text()[doc.next_line(old.range.start).min(old.range.end)..old.range.end];
            old.date == self.date && old_body.split_whitespace().eq(body.split_whitespace())
        };
        if newest.is_some_and(says_the_same) {
            return None;
        }
        let block = format!(
            "{marks} Handoff: {} ({} {})\n\n{body}",
            literal::line(self.task),
            self.date,
            self.time
        );
        let prose = doc.blocks().iter().find(|block| block.kind != Kind::Heading);
        Some(match (first.and_then(|section| sections[section].heading), prose) {
            (Some(heading), _) => doc.insert_before(doc.blocks()[heading].start, &block),
            // Text with no heading of its own would read as part of the new block.
            (None, Some(prose)) if prose.is_prose() => {
                doc.insert_before(prose.start, &format!("{block}\n\n## Older notes"))
            }
            _ => doc.insert_after(doc.content_end(), &block, true),
        })
    }

    fn body(&self, level: usize) -> String {
        let facts: Vec<_> = self
            .facts
            .iter()
            .map(|(label, value)| format!("- {label}: {}", literal::line(value)))
            .collect();
        let part = |part: &Part| match level {
            6 => format!("\n\n**{}**\n\n{}", part.heading, part.text),
            _ => format!("\n\n{} {}\n\n{}", "#".repeat(level + 1), part.heading, part.text),
        };
        facts.join("\n") + &self.account.0.iter().map(part).collect::<String>()
    }
}
