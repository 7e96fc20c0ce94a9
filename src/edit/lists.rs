//! Continuing a Markdown list in the style that it has.

use crate::markdown::{Block, Document, Edit, Kind, inline, literal};
use crate::task::section_ends::{body_end, without_footer};

/// Gives the markers of the entries that continue a list.
pub struct ListStyle {
    indent: String,
    /// The number of the latest entry, in a numbered list.
    number: Option<u64>,
    /// False in a list whose entries all have one number.
    counts_up: bool,
    /// The bullet, or the punctuation after the number.
    sign: String,
    /// Whether blank lines part the entries.
    pub is_loose: bool,
}

impl ListStyle {
    pub fn dashes() -> Self {
        Self::dashes_at(String::new())
    }

    pub fn dashes_at(indent: String) -> Self {
        Self {
            indent,
            number: None,
            counts_up: true,
            sign: "-".to_owned(),
            is_loose: false,
        }
    }

    /// The style of the entries after the block with the index `bullet`.
    pub fn after(doc: &Document, bullet: usize) -> Self {
        let block = &doc.blocks()[bullet];
        let list_start = match block.kind {
            Kind::Bullet { list, .. } => list,
            _ => bullet,
        };
        let previous = doc.blocks()[list_start..bullet]
            .iter()
            .rfind(|other| other.kind == block.kind);
        let marker = marker_of(doc, block);
        let (digits, sign) = marker.split_at(marker.len().saturating_sub(1));
        let line_start = doc.line_at(block.start).start;
        Self {
            indent: indent_under(&doc.text()[line_start..block.start]),
            number: digits.parse().ok(),
            counts_up: previous.is_none_or(|previous| marker_of(doc, previous) != marker),
            sign: sign.to_owned(),
            is_loose: previous.is_some_and(|previous| doc.next_line(previous.end) < line_start),
        }
    }

    /// Starts a new list in the same style, whose first number is 1.
    pub fn restart(&mut self) {
        self.indent.clear();
        if let Some(number) = &mut self.number {
            *number = if self.counts_up { 0 } else { 1 };
        }
    }

    /// Gives the next entry the number of the latest, for one that goes before it.
    pub fn step_back(&mut self) {
        if self.counts_up {
            self.number = self.number.map(|number| number.saturating_sub(1));
        }
    }

    /// The next entry's indent and marker, up to its text.
    pub fn next_prefix(&mut self) -> String {
        let Some(number) = &mut self.number else {
            return format!("{}{} ", self.indent, self.sign);
        };
        if self.counts_up {
            *number += 1;
        }
        format!("{}{number}{} ", self.indent, self.sign)
    }
}

fn marker_of<'a>(doc: &'a Document, bullet: &Block) -> &'a str {
    let from_marker = &doc.text()[bullet.start..];
    &from_marker[..inline::list_marker(from_marker)]
}

/// What starts a line whose text is to stand under the end of `prefix`. Tabs and a quotation's `>` are kept.
pub fn indent_under(prefix: &str) -> String {
    prefix
        .chars()
        .map(|c| if c == '>' || c.is_whitespace() { c } else { ' ' })
        .collect()
}

/// Adds lines under a bullet, after all that is nested in it already.
pub fn nest_under(doc: &Document, bullet: &Block, lines: &[impl AsRef<str>]) -> Edit {
    let indent = indent_under(&doc.text()[doc.line_at(bullet.start).start..bullet.text.start]);
    let indented: Vec<String> = lines.iter().map(|line| format!("{indent}{}", line.as_ref())).collect();
    doc.insert_after(bullet.end, &indented.join("\n"), false)
}

/// Adds entries to the list that ends the section's body, or starts one there. They are inserted as they are.
pub fn append_entries(doc: &Document, section: usize, entries: &[String]) -> Edit {
    let last_bullet = closing_bullet(doc, section);
    let mut style = match last_bullet {
        Some(bullet) => ListStyle::after(doc, bullet),
        None => ListStyle::dashes(),
    };
    let mut lines = Vec::new();
    for entry in entries {
        let prefix = style.next_prefix();
        let text = literal::indent_rest(entry, &indent_under(&prefix));
        lines.push(format!("{prefix}{text}"));
    }
    let separator = if style.is_loose { "\n\n" } else { "\n" };
    let is_set_apart = last_bullet.is_none() || style.is_loose;
    doc.insert_after(body_end(doc, section), &lines.join(separator), is_set_apart)
}

/// The index of the outermost bullet that ends the section's body, unless it is in a quotation.
fn closing_bullet(doc: &Document, section: usize) -> Option<usize> {
    let body = without_footer(doc, doc.body(section));
    let position = body.iter().rposition(|block| block.parent.is_none())?;
    let block = &body[position];
    let is_quoted = doc.slice(&doc.line_at(block.start)).trim_start().starts_with('>');
    if !block.is_bullet() || is_quoted {
        return None;
    }
    Some(doc.sections()[section].body.start + position)
}
