//! Writes a decision record in the manner of the project's others.

use jiff::civil::Date;

use super::fields::{AdrField, FieldLayout, date_field, in_case_of, leaves_bold_open, status_field};
use super::reference::AdrReference;
use super::title::{has_title, title, title_heading};
use crate::markdown::{Document, front_matter, inline};
use crate::text;

/// A section that a new record starts with.
struct StandardSection {
    heading: &'static str,
    /// Stands in a comment while the section is empty.
    guidance: &'static str,
    /// Whether a user's text that has no headings goes here.
    holds_decision: bool,
}

/// The sections of Michael Nygard's layout, which adr-tools writes.
const NYGARD: [StandardSection; 3] = [
    StandardSection {
        heading: "Context",
        guidance: "The problem, and the forces that bear on it.",
        holds_decision: false,
    },
    StandardSection {
        heading: "Decision",
        guidance: "What was chosen, and what was turned down.",
        holds_decision: true,
    },
    StandardSection {
        heading: "Consequences",
        guidance: "What this makes easier, and what harder.",
        holds_decision: false,
    },
];

const MADR: [StandardSection; 3] = [
    StandardSection {
        heading: "Context and Problem Statement",
        guidance: "The problem, and the forces that bear on it.",
        holds_decision: false,
    },
    StandardSection {
        heading: "Considered Options",
        guidance: "One option a line.",
        holds_decision: false,
    },
    StandardSection {
        heading: "Decision Outcome",
        guidance: "The chosen option, why, and its consequences.",
        holds_decision: true,
    },
];

/// The record or template that a new record is written like.
#[derive(Clone, Copy)]
pub struct ModelAdr<'a> {
    pub doc: &'a Document,
    /// The number in its file's name. A template has none.
    pub number: Option<u64>,
}

pub struct NewAdr<'a> {
    pub reference: &'a AdrReference,
    pub date: Date,
    pub model: Option<ModelAdr<'a>>,
    /// The user's own text, which is kept as it is.
    pub source: Option<&'a Document>,
    pub supersedes: Option<&'a AdrReference>,
}

impl NewAdr<'_> {
    pub fn write(&self) -> Document {
        let source = Document::new(text::with_lf(self.source.map_or("", Document::text)));
        let mut head = AdrHead::default();
        if let Some(settings) = front_matter::body(&source) {
            head.front_matter.push_str(source.slice(&settings));
        }
        for field in self.missing_fields(&source) {
            head.add(&field);
        }

        let mut parts = vec![self.heading()];
        parts.extend(head.parts());
        if let Some(old) = self.supersedes {
            parts.push(format!("Supersedes {}", old.link(self.link_layout())));
        }
        parts.push(self.body(&text_below_title(&source)));
        parts.retain(|part| !part.is_empty());

        let mut record = String::new();
        if !head.front_matter.is_empty() {
            record = format!("---\n{}---\n\n", head.front_matter);
        }
        record.push_str(&parts.join("\n\n"));
        record.push('\n');
        let line_ending = self.model.map_or("\n", |model| model.doc.line_ending(0));
        Document::new(record.replace('\n', line_ending))
    }

    /// The status and the date, where the user's text lacks them, in the order that the model has them.
    fn missing_fields(&self, source: &Document) -> Vec<NewField<'_>> {
        let mut fields = Vec::new();
        if date_field(source).is_none() {
            let example = self.example(date_field);
            // A project whose records have no date gets none.
            if example.is_some() || self.model.is_none() {
                fields.push(NewField {
                    label: "Date",
                    value: self.date.to_string(),
                    example,
                    default_layout: FieldLayout::Line,
                });
            }
        }
        if status_field(source).is_none() {
            let example = self.example(status_field);
            fields.push(NewField {
                label: "Status",
                value: in_case_of(example.as_ref().map_or("", FieldExample::value), "Accepted"),
                example,
                default_layout: FieldLayout::Section,
            });
        }
        fields.sort_by_key(|field| field.example.as_ref().map(|example| example.field.value.start));
        fields
    }

    fn example(&self, find: fn(&Document) -> Option<AdrField>) -> Option<FieldExample<'_>> {
        let doc = self.model?.doc;
        Some(FieldExample { doc, field: find(doc)? })
    }

    /// How the line that names the superseded record links to it. That line is prose, whatever holds the status.
    fn link_layout(&self) -> FieldLayout {
        match self.example(status_field) {
            Some(example) if example.field.layout != FieldLayout::Section => FieldLayout::Line,
            _ => FieldLayout::Section,
        }
    }

    fn heading(&self) -> String {
        let number = self.reference.number();
        let words = &self.reference.title;
        let Some(model) = self.model else {
            return format!("# {number}. {words}");
        };
        let Some(like) = title(model.doc, model.number).number else {
            return format!("# {words}");
        };
        let is_padded = like.digits.starts_with('0');
        let width = if is_padded { like.digits.len() } else { 0 };
        format!("# {}{number:0width$}{}{words}", like.prefix, like.separator)
    }

    /// The user's sections, else the standard ones with the user's text as the decision.
    fn body(&self, given: &str) -> String {
        let doc = Document::new(given);
        let has_headings = doc.sections().len() > 1;
        if has_headings {
            // Prose before the first heading would run on under the status.
            let starts_with_prose = !doc.body(0).is_empty() && status_field(&doc).is_none();
            if starts_with_prose {
                return format!("## Summary\n\n{given}");
            }
            return given.to_owned();
        }
        let follows_madr = self.model.is_some_and(|model| has_madr_section(model.doc));
        let standard = if follows_madr { MADR } else { NYGARD };
        let mut sections = Vec::new();
        for section in standard {
            if section.holds_decision && !given.is_empty() {
                sections.push(format!("## {}\n\n{given}", section.heading));
            } else {
                sections.push(format!("## {}\n\n<!-- {} -->", section.heading, section.guidance));
            }
        }
        sections.join("\n\n")
    }
}

fn has_madr_section(doc: &Document) -> bool {
    let is_madr = |title: &str| MADR.iter().any(|madr| title.eq_ignore_ascii_case(madr.heading));
    doc.sections().iter().any(|section| is_madr(&section.title))
}

/// A text without its front matter and its title.
fn text_below_title(doc: &Document) -> String {
    let text = doc.text();
    let start = front_matter::end(doc);
    let rest = match title_heading(doc) {
        Some(title) if has_title(doc) => [&text[start..title.start], &text[title.end..]].concat(),
        _ => text[start..].to_owned(),
    };
    rest.trim_start_matches('\n').trim_end().to_owned()
}

/// A status or a date to be written.
struct NewField<'a> {
    label: &'static str,
    value: String,
    example: Option<FieldExample<'a>>,
    /// The layout where there is no example.
    default_layout: FieldLayout,
}

/// A field as the model has it.
struct FieldExample<'a> {
    doc: &'a Document,
    field: AdrField,
}

impl FieldExample<'_> {
    fn value(&self) -> &str {
        self.doc.slice(&self.field.value)
    }
}

impl NewField<'_> {
    fn layout(&self) -> FieldLayout {
        match &self.example {
            Some(example) => example.field.layout,
            None => self.default_layout,
        }
    }

    /// What precedes the value on its line, such as `* Status:` or `| Status |`.
    fn line_start(&self) -> String {
        let Some(FieldExample { doc, field }) = &self.example else {
            return format!("{}:", self.label);
        };
        let line = doc.line_at(field.value.start);
        doc.text()[line.start..field.value.start].trim_end().to_owned()
    }

    /// The heading of a field that has a section of its own.
    fn heading(&self) -> &str {
        if let Some(FieldExample { doc, field }) = &self.example
            && let Some(block) = doc.block_at(field.value.start)
        {
            return &doc.sections()[block.section].title;
        }
        self.label
    }
}

/// The written fields, gathered by layout.
#[derive(Default)]
struct AdrHead {
    front_matter: String,
    lines: Vec<String>,
    table_rows: Vec<String>,
    sections: Vec<String>,
}

impl AdrHead {
    fn add(&mut self, field: &NewField) {
        let start = field.line_start();
        let value = &field.value;
        match field.layout() {
            FieldLayout::FrontMatter => self.front_matter.push_str(&format!("{start} {value}\n")),
            FieldLayout::Line if leaves_bold_open(&start) => self.lines.push(format!("{start} {value}**")),
            FieldLayout::Line => self.lines.push(format!("{start} {value}")),
            FieldLayout::Cell => self.table_rows.push(format!("{start} {value} |")),
            FieldLayout::Section => self.sections.push(format!("## {}\n\n{value}", field.heading())),
        }
    }

    /// What goes below the title, to be set apart by blank lines.
    fn parts(&self) -> Vec<String> {
        let is_list = self.lines.iter().all(|line| inline::list_marker(line) > 0);
        let mut parts = vec![self.lines.join(if is_list { "\n" } else { "\n\n" })];
        if !self.table_rows.is_empty() {
            parts.push(format!("| | |\n|---|---|\n{}", self.table_rows.join("\n")));
        }
        parts.extend_from_slice(&self.sections);
        parts
    }
}
