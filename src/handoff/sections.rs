//! What the writer of a handoff has to say, under its headings.

use serde::Serialize;

use crate::markdown::{Document, inline, literal};
use crate::task::requests::Request;
use crate::text;
use crate::vocabulary::{Topic, Vocabulary, note_words};

pub const SHIPPED: &str = "Shipped";
pub const VERIFIED: &str = "Verified";
pub const NEEDS: &str = "Needs a person";
pub const NEXT: &str = "Next";
/// Where a note's text with no heading goes.
const SUMMARY: &str = "Summary";
/// The usual headings as they are ordered. Any others follow them.
const ORDER: [&str; 5] = [SUMMARY, SHIPPED, VERIFIED, NEEDS, NEXT];

/// How many sections back a repeated heading is looked for. The limit keeps a note of very many headings linear.
const MAX_LOOK_BACK: usize = 32;
/// How much of a section its one-line summary reads.
const MAX_GIST_LINES: usize = 20;

#[derive(Clone, Serialize)]
pub struct HandoffSection {
    pub heading: String,
    pub text: String,
}

#[derive(Clone, Default, Serialize)]
pub struct HandoffSections(Vec<HandoffSection>);

impl HandoffSections {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &HandoffSection> {
        self.0.iter()
    }

    /// Adds one text as it is, or several as a list.
    pub fn add(&mut self, heading: &str, texts: &[String]) {
        match texts {
            [] => {}
            [only] => self.add_text(heading, only),
            several => {
                let bullets: Vec<String> = several
                    .iter()
                    .map(|text| format!("- {}", literal::entry(text, "  ")))
                    .collect();
                self.add_markdown(heading, bullets.join("\n"));
            }
        }
    }

    /// Adds a note's sections. A heading that is none of the usual ones is kept as it is.
    pub fn add_note(&mut self, note: &Document, vocabulary: &Vocabulary) {
        let usual_heading_of = |section: usize| usual_heading(&note.sections()[section].title, vocabulary);
        for (index, section) in note.sections().iter().enumerate() {
            let Some(body) = section_text(note, index) else {
                continue;
            };
            if let Some(heading) = usual_heading_of(index) {
                self.add_text(heading, body);
            } else if let Some(outer_heading) = note.ancestry(index).skip(1).find_map(usual_heading_of) {
                self.add_text(outer_heading, &format!("**{}**\n\n{body}", section.title));
            } else if index == 0 || note.is_title(index) {
                self.add_text(SUMMARY, body);
            } else {
                self.add_text(&literal::line(&section.title), body);
            }
        }
    }

    pub fn sort(&mut self) {
        self.0.sort_by_key(|section| {
            let position = ORDER.iter().position(|heading| *heading == section.heading);
            position.unwrap_or(ORDER.len())
        });
    }

    /// The sections as they are written, where the task has these `open` requests.
    pub fn beside(&self, open: &[Request], vocabulary: &Vocabulary) -> Self {
        let (asked, others): (Vec<_>, Vec<_>) = self.iter().cloned().partition(|section| section.heading == NEEDS);
        let asked = asked.first().map_or("", |section| section.text.as_str());
        let text = super::asking::text_to_write(NEEDS, asked, open, vocabulary);
        let mut sections = Self(others);
        if !text.is_empty() {
            sections.add_markdown(NEEDS, text);
        }
        sections.sort();
        sections
    }

    /// A section on one short line.
    pub fn gist(&self, heading: &str, max_chars: usize) -> Option<String> {
        let section = self.iter().find(|section| section.heading == heading)?;
        let lines = section.text.lines().map(str::trim).filter(|line| !line.is_empty());
        let mut gist = String::new();
        for line in lines.take(MAX_GIST_LINES) {
            let marker_length = inline::list_marker(line);
            if marker_length > 0 && !gist.is_empty() {
                gist.push(';');
            }
            gist.push(' ');
            gist.push_str(&line[marker_length..]);
        }
        Some(text::shorten(&inline::plain(&gist), max_chars))
    }

    fn add_text(&mut self, heading: &str, text: &str) {
        self.add_markdown(heading, literal::block(text));
    }

    fn add_markdown(&mut self, heading: &str, text: String) {
        let mut recent = self.0.iter_mut().rev().take(MAX_LOOK_BACK);
        match recent.find(|section| section.heading == heading) {
            Some(section) => section.text.push_str(&format!("\n\n{text}")),
            None => self.0.push(HandoffSection {
                heading: heading.to_owned(),
                text,
            }),
        }
    }
}

/// What stands under a heading, without the comments at either end. `None` if there is nothing else.
fn section_text(note: &Document, section: usize) -> Option<&str> {
    let blocks = || note.body(section).iter().filter(|block| !note.is_comment(block));
    let start = note.line_at(blocks().next()?.start).start;
    let end = blocks().map(|block| block.end).max()?;
    Some(&note.text()[start..end])
}

/// The usual heading that a note's heading means.
fn usual_heading(title: &str, vocabulary: &Vocabulary) -> Option<&'static str> {
    let key = text::key(title);
    let key = note_words::without_question(&key);
    if note_words::SHIPPED.is(key) {
        Some(SHIPPED)
    } else if note_words::VERIFIED.is(key) {
        Some(VERIFIED)
    } else if note_words::NEEDS_A_PERSON.is(key) {
        Some(NEEDS)
    } else if vocabulary.plain_topic(key) == Some(Topic::Next) {
        Some(NEXT)
    } else {
        None
    }
}
