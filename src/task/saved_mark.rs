//! The comment that `update` leaves under a text which must be told from one that a person wrote.
//!
//! `<!-- devdocs: saved 1f3a9c02 after 1.2, phase 1 -->` holds the text's fingerprint, so it stops counting once
//! someone edits the text. After that comes the work which the text names and which was closed already.

use crate::markdown::{Document, Kind};
use crate::text::fingerprint;

pub const START: &str = "<!-- devdocs: saved ";
const END: &str = " -->";
const BEFORE_NAMES: &str = " after ";
const BETWEEN_NAMES: &str = ", ";

#[derive(Clone, Debug, Default)]
pub struct SavedMark {
    pub closed_names: Vec<String>,
}

impl SavedMark {
    pub fn spell(&self, text: &str) -> String {
        let mut comment = opening(text);
        if !self.closed_names.is_empty() {
            comment.push_str(BEFORE_NAMES);
            comment.push_str(&self.closed_names.join(BETWEEN_NAMES));
        }
        comment + END
    }

    /// None unless `comment` is a mark, and was made for `text`.
    pub fn read(comment: &str, text: &str) -> Option<Self> {
        let rest = comment.trim_end().strip_prefix(&opening(text))?.strip_suffix(END)?;
        let names = rest.strip_prefix(BEFORE_NAMES).into_iter();
        Some(Self {
            closed_names: names
                .flat_map(|names| names.split(BETWEEN_NAMES))
                .map(str::to_owned)
                .collect(),
        })
    }

    /// The mark under a section's text. Comments right under the heading are no part of that text.
    pub fn of_section(doc: &Document, section: usize) -> Option<Self> {
        let body = doc.body(section);
        let mark = body
            .iter()
            .rfind(|block| block.kind == Kind::Html && doc.slice(&block.text).starts_with(START))?;
        let first = body.iter().find(|block| !doc.is_comment(block))?;
        let text = doc.text().get(doc.line_at(first.start).start..mark.start)?;
        Self::read(doc.slice(&mark.text), text)
    }
}

fn opening(text: &str) -> String {
    let without_spaces: String = text.split_whitespace().collect();
    format!("{START}{:08x}", fingerprint(without_spaces.as_bytes()) as u32)
}
