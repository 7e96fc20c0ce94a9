//! File paths that a text mentions.

use std::ops::Range;

use crate::markdown::Document;
use crate::vocabulary::path_words;

/// Anything longer is not taken for a path.
const MAX_BYTES: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention<'a> {
    pub path: &'a str,
    /// Where the path stands in the text.
    pub range: Range<usize>,
    /// From a suffix such as `:78`, `:10-20` or `#L5`.
    pub line: Option<usize>,
}

/// The paths in Markdown source, in order. URLs, globs and placeholders are passed over.
pub fn mentions(text: &str) -> Vec<Mention<'_>> {
    let mut found = Vec::new();
    let mut word_end = 0;
    // A path has a slash, or a dot before a letter. Only the words around those are looked at.
    for at in memchr::memchr2_iter(b'/', b'.', text.as_bytes()) {
        let may_be_in_path = matches!(text.as_bytes()[at..], [b'/', ..] | [b'.', b'a'..=b'z', ..]);
        if at < word_end || !may_be_in_path {
            continue;
        }
        let word_start = text[..at].trim_end_matches(|c| !ends_word(c)).len();
        word_end = text[at..].find(ends_word).map_or(text.len(), |length| at + length);
        let start = word_start + link_target_start(&text[word_start..word_end]);
        if let Some(mention) = read_word(&text[start..word_end], start) {
            found.push(mention);
        }
    }
    found
}

/// Where the target starts in a word such as `[notes](docs/notes.md)`, or 0 in a word that is no link.
fn link_target_start(word: &str) -> usize {
    const BEFORE_TARGET: &[u8] = b"](";
    let mut pairs = word.as_bytes().windows(BEFORE_TARGET.len());
    pairs
        .position(|pair| pair == BEFORE_TARGET)
        .map_or(0, |at| at + BEFORE_TARGET.len())
}

/// The paths in part of a document, with their ranges in the whole.
pub fn mentions_in<'a>(doc: &'a Document, range: &Range<usize>) -> Vec<Mention<'a>> {
    let mut found = mentions(doc.slice(range));
    for mention in &mut found {
        mention.range = range.start + mention.range.start..range.start + mention.range.end;
    }
    found
}

/// The longer paths that a mention may be the end of, shortest first: `Notes.md` may end `docs/Design Notes.md`. Only
/// the disk or git can tell such a path from a command or a sentence. `within` is the mention's block.
pub fn longer_readings<'a>(doc: &'a Document, within: &Range<usize>, mention: &Mention) -> Vec<Mention<'a>> {
    /// How many readings are tried besides the one that starts with the code span.
    const MAX_READINGS: usize = 8;
    let may_precede_path = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '(' | '[' | '<' | '*' | '：' | '（');
    let text = doc.text();
    let end = mention.range.end;
    let reading = |start: usize| Mention {
        path: &text[start..end],
        range: start..end,
        line: mention.line,
    };
    let mut readings = Vec::new();
    // The space stands for the start of the block, where a path may begin too.
    let backwards = text[within.start..mention.range.start].chars().rev().chain([' ']);
    let mut start = mention.range.start;
    for before in backwards.take(MAX_BYTES) {
        let is_longer = start < mention.range.start && !text[start..].starts_with(char::is_whitespace);
        if is_longer && (before == '`' || may_precede_path(before) && readings.len() < MAX_READINGS) {
            readings.push(reading(start));
        }
        if matches!(before, '`' | '|' | '\n' | '\r') {
            break;
        }
        start = start.saturating_sub(before.len_utf8());
    }
    // A `..` would cancel the words before it, and make any sentence lead to the file.
    readings.retain(|reading| !reading.path.trim_start_matches("../").contains("/../"));
    readings
}

/// Whether `new` can stand in place of the path at `range`, and be read back as that path. A space, a quote or a bracket
/// would break a link or a command, so a name with one needs a code span to itself.
pub fn can_replace(text: &str, range: &Range<usize>, new: &str) -> bool {
    if new.len() > MAX_BYTES || new.contains(|c: char| c.is_control() || matches!(c, '`' | '|' | ':' | '#' | '<')) {
        return false;
    }
    let is_one_word = !new.contains(ends_word) && new.matches('(').count() == new.matches(')').count();
    let after =
        text[range.end..].trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ':' | '#' | 'L' | '-'));
    is_one_word || text[..range.start].ends_with('`') && after.starts_with('`')
}

fn ends_word(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '`' | '"' | '\'' | ',' | ';' | '|' | '，' | '、' | '：' | '（' | '）' | '→' | '—'
        )
}

/// The path that a word holds. `offset` is where the word starts in its text.
fn read_word(word: &str, offset: usize) -> Option<Mention<'_>> {
    if word.len() > MAX_BYTES || !word.contains(['/', '.']) || word.contains("://") {
        return None;
    }
    let from_path = strip_opening_markup(word);
    let with_suffix = strip_closing_markup(from_path);
    let (path, suffix) = with_suffix.split_once([':', '#']).unwrap_or((with_suffix, ""));
    if !looks_like_path(path) {
        return None;
    }
    let start = offset + word.len() - from_path.len();
    Some(Mention {
        path,
        range: start..start + path.len(),
        line: line_number(suffix),
    })
}

/// Takes off bold marks and a bracket, unless they belong to the path, as in `**/x.rs` or `(auth)/page.tsx`.
fn strip_opening_markup(word: &str) -> &str {
    let word = match word.strip_prefix("**") {
        Some(rest) if !rest.starts_with(['/', '.']) => rest,
        _ => word,
    };
    if let Some(rest) = word.strip_prefix('(')
        && (count(word, '(') > count(word, ')') || !word.contains(")/"))
    {
        return rest;
    }
    if let Some(rest) = word.strip_prefix('[')
        && count(word, '[') > count(word, ']')
    {
        return rest;
    }
    word
}

/// Takes off punctuation, bold marks and brackets that were opened before the word, in whatever order they come.
fn strip_closing_markup(mut word: &str) -> &str {
    loop {
        let length_before = word.len();
        word = word.trim_end_matches(['.', ':', '!', '?', '。']);
        if let Some(rest) = word.strip_suffix("**")
            && !rest.ends_with('/')
        {
            word = rest;
        }
        if let Some(rest) = word.strip_suffix(')')
            && count(word, ')') > count(word, '(')
        {
            word = rest;
        }
        if word.len() == length_before {
            return word;
        }
    }
}

fn count(word: &str, bracket: char) -> usize {
    word.matches(bracket).count()
}

/// The first line in a suffix such as `78`, `10-20` or `L5`.
fn line_number(suffix: &str) -> Option<usize> {
    let digits = suffix
        .trim_start_matches('L')
        .split(|c: char| !c.is_ascii_digit())
        .next()?;
    digits.parse().ok()
}

fn looks_like_path(path: &str) -> bool {
    const MAX_EXTENSION_BYTES: usize = 8;
    const SHORTEST_FOLDER: usize = "ab/".len();
    let name = path.rsplit('/').next().unwrap_or(path);
    let has_folder = path.contains('/');
    let has_right_shape = match name.rsplit_once('.') {
        Some((stem, extension)) if !has_folder => !stem.is_empty() && path_words::is_known_extension(extension),
        Some((_, extension)) => {
            let is_plausible = (1..=MAX_EXTENSION_BYTES).contains(&extension.len())
                && extension.bytes().all(|byte| byte.is_ascii_lowercase());
            is_plausible || path_words::is_known_extension(extension)
        }
        None => path.ends_with('/') && path.len() >= SHORTEST_FOLDER && !path.starts_with('/'),
    };
    has_right_shape && !is_pattern(path) && !path_words::is_product_name(name)
}

/// Whether the text is a glob or has a placeholder in it.
fn is_pattern(path: &str) -> bool {
    path.contains(['*', '{', '}', '<', '>', '=', '…', '\\']) || path.contains(".../")
}
