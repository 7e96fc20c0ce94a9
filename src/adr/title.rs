//! A record's title, apart from the number that may lead it.

use crate::markdown::{Block, Document, front_matter};
use crate::text;
use crate::vocabulary::note_words;

/// A number that starts further into a title than this is one of its words.
const MAX_PREFIX_BYTES: usize = 10;
/// What may stand between a title's number and its words.
const SEPARATORS: [char; 9] = ['.', ':', '：', ' ', '-', '—', '–', ']', ')'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AdrTitle {
    pub number: Option<TitleNumber>,
    pub words: String,
}

/// How a title writes its number. `ADR-0007: Use queues` has `ADR-`, `0007` and `: `.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TitleNumber {
    pub prefix: String,
    pub digits: String,
    pub separator: String,
}

/// The first heading, if it is of the top level.
pub fn title_heading(doc: &Document) -> Option<&Block> {
    // Section 0 is the text before any heading.
    let first = doc.sections().get(1)?;
    if first.level != 1 {
        return None;
    }
    Some(&doc.blocks()[first.heading?])
}

/// Whether the first heading is a title, and not the first of the text's sections.
pub fn has_title(doc: &Document) -> bool {
    let top_headings = doc.sections().iter().filter(|section| section.level == 1).count();
    top_headings == 1 && title_heading(doc).is_some()
}

/// `file_number` is the number in the file's name, which tells `# 2 Use queues` from `# 2 queues are enough`.
pub fn title(doc: &Document, file_number: Option<u64>) -> AdrTitle {
    let written = match title_heading(doc) {
        Some(heading) => doc.plain(heading),
        None => front_matter::get(doc, "title").unwrap_or_default(),
    };
    numbered_title(&written, file_number).unwrap_or(AdrTitle {
        number: None,
        words: written,
    })
}

/// The title in its parts, if it starts with the record's number.
fn numbered_title(written: &str, file_number: Option<u64>) -> Option<AdrTitle> {
    let (prefix, rest) = written.split_at(written.find(|c: char| c.is_ascii_digit())?);
    if prefix.len() > MAX_PREFIX_BYTES || !note_words::NUMBER_PREFIXES.contains(&text::key(prefix).as_str()) {
        return None;
    }
    let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    let words = rest.trim_start_matches(SEPARATORS);
    let separator = &rest[..rest.len() - words.len()];

    // In "7.1 sound" the digits after the dot belong to the same number.
    let number_goes_on = separator.len() == 1 && words.starts_with(|c: char| c.is_ascii_digit());
    if separator.is_empty() || number_goes_on {
        return None;
    }
    let is_the_files_number = file_number.is_some() && digits.parse().ok() == file_number;
    let is_set_off_by_punctuation = !rest.starts_with(' ') && rest.contains(' ');
    if !is_the_files_number && !is_set_off_by_punctuation {
        return None;
    }
    Some(AdrTitle {
        number: Some(TitleNumber {
            prefix: prefix.to_owned(),
            digits: digits.to_owned(),
            separator: separator.to_owned(),
        }),
        words: words.to_owned(),
    })
}
