//! Reads a decision record: its title, and its status and date in whichever layout it has.

pub mod compose;
#[cfg(test)]
mod tests;

use std::ops::Range;

use jiff::civil::Date;

use crate::markdown::{Block, Document, Kind, front_matter, inline};
use crate::task::items;
use crate::text;
use crate::vocabulary::dates;

/// A record's status and date stand above its prose, within this many blocks.
const HEAD: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// `status: accepted`, as in MADR 3 and 4.
    FrontMatter,
    /// `* Status: accepted`, as in MADR 2, or a bold label.
    Line,
    /// `| Status | Accepted |`
    Cell,
    /// The first line under `## Status`, as in adr-tools.
    Section,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub layout: Layout,
    pub value: Range<usize>,
}

/// A record's title, in three parts: `ADR-`, `0007` and `: ` lead to the words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Title {
    pub numbering: Option<(String, String, String)>,
    pub words: String,
}

fn heading(doc: &Document) -> Option<&Block> {
    let first = doc.sections().get(1).filter(|first| first.level == 1)?;
    Some(&doc.blocks()[first.heading?])
}

/// `number` is the one in its file's name, which tells `# 2. Use queues` from `# 2 queues are enough`.
pub fn title(doc: &Document, number: Option<u64>) -> Title {
    let text = heading(doc)
        .map(|block| doc.plain(block))
        .or_else(|| front_matter::get(doc, "title"))
        .unwrap_or_default();
    let numbered = || {
        let (before, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit()).filter(|&at| at <= 10)?);
        let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let words = rest.trim_start_matches(['.', ':', '：', ' ', '-', '—', '–', ']', ')']);
        let is_label = matches!(text::key(before).as_str(), "" | "[" | "adr" | "adr #" | "decision")
            && (number.is_some() && digits.parse().ok() == number || !rest.starts_with(' ') && rest.contains(' '))
            && !words.starts_with(|c: char| c.is_ascii_digit() && rest.len() == words.len() + 1)
            && words.len() < rest.len();
        let after = &rest[..rest.len() - words.len()];
        is_label.then(|| Title {
            numbering: Some((before.into(), digits.into(), after.into())),
            words: words.into(),
        })
    };
    numbered().unwrap_or(Title {
        numbering: None,
        words: text,
    })
}

fn field(doc: &Document, is_label: fn(&str) -> bool) -> Option<Field> {
    let in_line = |line: Range<usize>, layout| {
        let (label, value) = doc.slice(&line).split_once([':', '：'])?;
        // The bold of `**Status:** Accepted` closes after the colon.
        let value = if label.matches("**").count() == 1 {
            value.strip_prefix("**").unwrap_or(value)
        } else {
            value
        };
        let start = line.end - value.trim_start().len();
        is_label(label).then(|| Field {
            layout,
            value: start..start + value.trim().len(),
        })
    };
    let in_block = |(index, block): (usize, &Block)| match block.kind {
        Kind::Heading if is_label(doc.slice(&block.text)) => {
            let first = doc
                .blocks()
                .get(index + 1)
                .filter(|first| first.is_prose() && first.kind != Kind::Heading)?;
            Some(Field {
                layout: Layout::Section,
                value: doc.lines_in(first.text.clone()).next()?,
            })
        }
        Kind::Row { header } if header != index => match &inline::cells(doc.slice(&block.text))[..] {
            [label, value] if is_label(&doc.slice(&block.text)[label.clone()]) => Some(Field {
                layout: Layout::Cell,
                value: block.start + value.start..block.start + value.end,
            }),
            _ => None,
        },
        _ if block.is_prose() => doc
            .lines_in(block.text.clone())
            .find_map(|line| in_line(line, Layout::Line)),
        _ => None,
    };
    let settings = front_matter::body(doc).into_iter().flat_map(|body| doc.lines_in(body));
    let mut settings = settings.filter(|line| doc.slice(line).starts_with(char::is_alphabetic));
    let set = settings.find_map(|line| in_line(line, Layout::FrontMatter));
    set.or_else(|| doc.blocks().iter().enumerate().take(HEAD).find_map(in_block))
}

fn status_field(doc: &Document) -> Option<Field> {
    field(doc, items::is_status_label)
}

fn date_field(doc: &Document) -> Option<Field> {
    const LABELS: [&str; 8] = ["date", "日期", "날짜", "日付", "дата", "data", "fecha", "datum"];
    field(doc, |label| {
        label.len() < 20 && LABELS.contains(&text::key(label).as_str())
    })
}

/// As plain text, a link by its words.
pub fn status(doc: &Document) -> Option<String> {
    let written = doc.slice(&status_field(doc)?.value).trim_matches(['"', '\'']);
    let unlinked = written
        .split_once("](")
        .map(|(before, target)| before.replacen('[', "", 1) + target.split_once(')').map_or("", |(_, after)| after));
    let text = inline::plain(unlinked.as_deref().unwrap_or(written)).replace("\\]", "]");
    Some(text.trim_end_matches('*').to_owned()).filter(|text| !text.is_empty())
}

pub fn date(doc: &Document) -> Option<Date> {
    dates::find(doc.slice(&date_field(doc)?.value)).map(|written| written.date)
}

/// adr-tools long spelled it with a c.
pub fn is_superseded(doc: &Document) -> bool {
    let said = |status: String| {
        ["superseded", "superceded"]
            .iter()
            .any(|word| text::key(&status).starts_with(word))
    };
    status(doc).is_some_and(said)
}
