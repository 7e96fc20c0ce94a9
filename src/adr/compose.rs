//! Writes a decision record in the manner of the project's others, and marks the one that it supersedes.

use anyhow::Result;
use jiff::civil::Date;

use super::{Field, Layout, date_field, heading, status_field, title};
use crate::markdown::{Document, Edit, front_matter, inline, literal};
use crate::text;

/// The headings of each layout, with what goes under them.
const NYGARD: [(&str, &str); 3] = [
    ("Context", "The problem, and the forces that bear on it."),
    ("Decision", "What was chosen, and what was turned down."),
    ("Consequences", "What this makes easier, and what harder."),
];
const MADR: [(&str, &str); 3] = [
    (
        "Context and Problem Statement",
        "The problem, and the forces that bear on it.",
    ),
    ("Considered Options", "One option a line."),
    ("Decision Outcome", "The chosen option, why, and its consequences."),
];

/// A record, as another one refers to it.
pub struct Reference {
    /// As its file's name has it, zeros included.
    pub digits: String,
    pub title: String,
    pub file_name: String,
}

impl Reference {
    fn link(&self, layout: Layout) -> String {
        let target = link_target(&self.file_name);
        match layout {
            Layout::Section => {
                let words = self.title.replace('[', "\\[").replace(']', "\\]");
                format!("[{}. {words}]({target})", self.digits.parse::<u64>().unwrap_or(0))
            }
            Layout::FrontMatter => format!("ADR-{}", self.digits),
            Layout::Line | Layout::Cell => format!("[ADR-{}]({target})", self.digits),
        }
    }
}

/// A path as a Markdown link takes it.
pub fn link_target(path: &str) -> String {
    path.replace(' ', "%20").replace('(', "%28").replace(')', "%29")
}

pub struct NewRecord<'a> {
    pub own: &'a Reference,
    pub date: Date,
    /// The record to write like, with the number in its file's name.
    pub model: Option<(&'a Document, Option<u64>)>,
    /// The user's own text, which is kept as it is.
    pub source: Option<&'a Document>,
    pub supersedes: Option<&'a Reference>,
}

impl NewRecord<'_> {
    pub fn write(&self) -> Document {
        let source = self.source.map(|doc| Document::new(text::with_lf(doc.text())));
        let (front, body) = source.as_ref().map(front_and_body).unwrap_or_default();
        let status = self.model.and_then(|(model, _)| Some((model, status_field(model)?)));
        let layout = status.as_ref().map_or(Layout::Section, |(_, field)| field.layout);
        let accepted = in_case_of(
            status.as_ref().map_or("", |(model, field)| model.slice(&field.value)),
            "Accepted",
        );
        let date = self.model.and_then(|(model, _)| Some((model, date_field(model)?)));
        let supersedes = self.supersedes.map(|old| {
            format!(
                "Supersedes {}",
                old.link(if layout == Layout::Section {
                    layout
                } else {
                    Layout::Line
                })
            )
        });

        let mut fields = Vec::new();
        if source.as_ref().and_then(status_field).is_none() {
            fields.push((status, "Status", accepted));
        }
        if source.as_ref().and_then(date_field).is_none() && (date.is_some() || self.model.is_none()) {
            fields.push((date, "Date", self.date.to_string()));
        }
        fields.sort_by_key(|(model, label, _)| (model.as_ref().map(|(_, field)| field.value.start), *label));
        let (mut settings, mut lines, mut cells, mut sections) = (front, Vec::new(), Vec::new(), Vec::new());
        for (model, label, value) in fields {
            let lead = |(model, field): &(&Document, Field)| {
                model.text()[model.line_at(field.value.start).start..field.value.start]
                    .trim_end()
                    .to_owned()
            };
            match model.as_ref().map(|found| (found.1.layout, lead(found))) {
                Some((Layout::FrontMatter, lead)) => settings.push_str(&format!("{lead} {value}\n")),
                Some((Layout::Line, lead)) if lead.matches("**").count() == 1 => {
                    lines.push(format!("{lead} {value}**"))
                }
                Some((Layout::Line, lead)) => lines.push(format!("{lead} {value}")),
                Some((Layout::Cell, lead)) => cells.push(format!("{lead} {value} |")),
                None if label == "Date" => lines.push(format!("Date: {value}")),
                _ => {
                    let own = |(model, field): (&Document, Field)| {
                        Some(
                            model.sections()[model.block_at(field.value.start)?.section]
                                .title
                                .clone(),
                        )
                    };
                    sections.push(format!(
                        "## {}\n\n{value}",
                        model.and_then(own).as_deref().unwrap_or(label)
                    ));
                }
            }
        }
        let is_list = lines.iter().all(|line| inline::list_marker(line) > 0);
        let mut parts = vec![self.heading(), lines.join(if is_list { "\n" } else { "\n\n" })];
        parts.extend((!cells.is_empty()).then(|| format!("| | |\n|---|---|\n{}", cells.join("\n"))));
        parts.extend(sections.into_iter().chain(supersedes).chain([self.body(&body)]));
        parts.retain(|part| !part.is_empty());
        let front = if settings.is_empty() {
            settings
        } else {
            format!("---\n{settings}---\n\n")
        };
        let ending = self.model.map_or("\n", |(model, _)| model.line_ending(0));
        Document::new(format!("{front}{}\n", parts.join("\n\n")).replace('\n', ending))
    }

    fn heading(&self) -> String {
        let (number, words) = (self.own.digits.parse::<u64>().unwrap_or(0), &self.own.title);
        match self.model.map(|(model, number)| title(model, number).numbering) {
            None => format!("# {number}. {words}"),
            Some(None) => format!("# {words}"),
            Some(Some((before, digits, after))) => {
                let width = if digits.starts_with('0') { digits.len() } else { 0 };
                format!("# {before}{number:0width$}{after}{words}")
            }
        }
    }

    /// The user's sections, else those of the layout, with the user's text as the decision.
    fn body(&self, given: &str) -> String {
        let doc = Document::new(given);
        if doc.sections().len() > 1 {
            let starts_with_prose = !doc.body(0).is_empty() && status_field(&doc).is_none();
            // It would otherwise run on under the status.
            return if starts_with_prose {
                format!("## Summary\n\n{given}")
            } else {
                given.to_owned()
            };
        }
        let is_madr = self.model.is_some_and(|(model, _)| {
            model
                .sections()
                .iter()
                .any(|section| MADR.iter().any(|(name, _)| section.title.eq_ignore_ascii_case(name)))
        });
        let section = |&(name, guidance): &(&str, &str)| match name {
            "Decision" | "Decision Outcome" if !given.is_empty() => format!("## {name}\n\n{given}"),
            _ => format!("## {name}\n\n<!-- {guidance} -->"),
        };
        if is_madr { MADR } else { NYGARD }
            .iter()
            .map(section)
            .collect::<Vec<_>>()
            .join("\n\n")
    }
}

/// A text's front matter, and the rest without its title.
fn front_and_body(doc: &Document) -> (String, String) {
    let front = front_matter::body(doc)
        .map(|body| doc.slice(&body).to_owned())
        .unwrap_or_default();
    let from = front_matter::end(doc);
    let title = heading(doc)
        .filter(|_| has_title(doc))
        .map_or(from..from, |title| title.start..title.end);
    let body = [&doc.text()[from..title.start], &doc.text()[title.end..]].concat();
    (front, body.trim_start_matches('\n').trim_end().to_owned())
}

/// Whether its first heading is a title, and not the first of its sections.
pub fn has_title(doc: &Document) -> bool {
    doc.sections().iter().filter(|section| section.level == 1).count() == 1 && heading(doc).is_some()
}

/// `words` with its first word in the letter case that `example` has.
fn in_case_of(example: &str, words: &str) -> String {
    let letters: Vec<char> = example.chars().filter(char::is_ascii_alphabetic).take(2).collect();
    let (first, rest) = words.split_at(words.find(' ').unwrap_or(words.len()));
    match letters[..] {
        [a, _] if a.is_lowercase() => first.to_lowercase() + rest,
        [_, b] if b.is_uppercase() => first.to_uppercase() + rest,
        _ => words.to_owned(),
    }
}

/// The old record with its status changed. A status that said more than one word is kept after the new one.
pub fn supersede(doc: &Document, by: &Reference) -> Result<Document> {
    let Some(Field { layout, value }) = status_field(doc) else {
        let line = format!("Status: Superseded by {}", by.link(Layout::Line));
        return doc.apply(vec![match (heading(doc), doc.blocks().first()) {
            (Some(title), _) => doc.insert_after(title.end, &line, true),
            (None, Some(first)) => doc.insert_before(first.start, &line),
            (None, None) => doc.insert_after(doc.content_end(), &line, true),
        }]);
    };
    let written = doc.slice(&value).trim_end();
    let quote = written
        .chars()
        .next()
        .filter(|c| "\"'".contains(*c))
        .and_then(|quote| written[1..].find(quote));
    let value = match quote {
        Some(length) => value.start + 1..value.start + 1 + length,
        // A YAML comment is no part of the value.
        None if layout == Layout::FrontMatter => value.start..value.start + written.find(" #").unwrap_or(written.len()),
        None => value.start..value.start + written.len(),
    };
    let old = doc.slice(&value);
    let space = if doc.text()[..value.start].ends_with(':') {
        " "
    } else {
        ""
    };
    let mut new = format!(
        "{space}{}",
        in_case_of(old, &format!("Superseded by {}", by.link(layout)))
    );
    if text::key(old).contains(' ') {
        new.push_str(&format!(" (was {})", literal::line(old)));
    } else if old.ends_with("**") && !old.starts_with("**") {
        new.push_str("**");
    }
    doc.apply(vec![Edit::new(value, new)])
}
