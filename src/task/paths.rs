//! File paths that a text mentions.

use std::ops::Range;

use crate::markdown::Document;
use crate::text::is_listed;

/// Extensions that make a bare name a file, where `user.name` or `v1.2` is not one.
const EXTENSIONS: &str = "astro|bat|c|cc|cfg|cjs|clj|cmake|conf|cpp|cs|csproj|css|csv|dart|ex|exs|go|gradle|graphql|h|hpp|hs|html|ini|java|js|json|jsx|kt|kts|less|lock|lua|md|mdx|mjs|php|prisma|proto|ps1|py|rb|rs|sass|scala|scss|sh|sql|svelte|swift|tf|toml|ts|tsx|txt|vue|xml|yaml|yml|zig";
/// Anything longer is not taken for a path.
const MAX_BYTES: usize = 300;
/// Product names that look like files.
const NOT_FILES: [&str; 9] = [
    "node.js",
    "next.js",
    "vue.js",
    "react.js",
    "nuxt.js",
    "three.js",
    "chart.js",
    "d3.js",
    "express.js",
];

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
    let (mut found, mut end) = (Vec::new(), 0);
    // A path has a slash, or a dot before a letter. Only the words around those are looked at.
    for at in memchr::memchr2_iter(b'/', b'.', text.as_bytes()) {
        if at < end || text[at..].starts_with('.') && !text[at + 1..].starts_with(|c: char| c.is_ascii_lowercase()) {
            continue;
        }
        let start = text[..at].trim_end_matches(|c| !divides(c)).len();
        end = text[at..].find(divides).map_or(text.len(), |length| at + length);
        let word = &text[start..end];
        // Of a link, the target.
        let skipped = word
            .as_bytes()
            .windows(2)
            .position(|pair| pair == b"](")
            .map_or(0, |at| at + 2);
        found.extend(mention(&word[skipped..], start + skipped));
    }
    found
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
    let opens = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '(' | '[' | '<' | '*' | '：' | '（');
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
        if is_longer && (before == '`' || opens(before) && readings.len() < MAX_READINGS) {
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
    let is_one_word = !new.contains(divides) && new.matches('(').count() == new.matches(')').count();
    let after =
        text[range.end..].trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ':' | '#' | 'L' | '-'));
    is_one_word || text[..range.start].ends_with('`') && after.starts_with('`')
}

/// Whether a character ends a word.
fn divides(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '`' | '"' | '\'' | ',' | ';' | '|' | '，' | '、' | '：' | '（' | '）' | '→' | '—'
        )
}

fn mention(word: &str, offset: usize) -> Option<Mention<'_>> {
    if word.len() > MAX_BYTES || !word.contains(['/', '.']) || word.contains("://") {
        return None;
    }
    let unmatched = |word: &str, open: char, close: char| {
        word.chars()
            .map(|c| isize::from(c == open) - isize::from(c == close))
            .sum::<isize>()
    };
    let mut path = word
        .strip_prefix("**")
        .filter(|rest| !rest.starts_with(['/', '.']))
        .unwrap_or(word);
    if path.starts_with('(') && (unmatched(path, '(', ')') > 0 || !path.contains(")/"))
        || path.starts_with('[') && unmatched(path, '[', ']') > 0
    {
        path = &path[1..];
    }
    let start = offset + word.len() - path.len();
    loop {
        let trimmed = path.trim_end_matches(['.', ':', '!', '?', '。']);
        let trimmed = trimmed
            .strip_suffix("**")
            .filter(|rest| !rest.ends_with('/'))
            .unwrap_or(trimmed);
        let trimmed = if unmatched(trimmed, '(', ')') < 0 {
            trimmed.strip_suffix(')').unwrap_or(trimmed)
        } else {
            trimmed
        };
        if std::mem::replace(&mut path, trimmed).len() == trimmed.len() {
            break;
        }
    }
    let (path, suffix) = path.split_once([':', '#']).unwrap_or((path, ""));
    let line = suffix
        .trim_start_matches('L')
        .split(|c: char| !c.is_ascii_digit())
        .next()
        .and_then(|digits| digits.parse().ok());
    let name = path.rsplit('/').next()?;
    let extension = name
        .rsplit_once('.')
        .filter(|(stem, _)| !stem.is_empty() || path.contains('/'))
        .map(|(_, extension)| extension);
    let known = || extension.is_some_and(|extension| is_listed(EXTENSIONS, extension));
    let plausible = extension.is_some_and(|extension| {
        (1..=8).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_lowercase())
    });
    let is_folder = name.is_empty() && path.len() > 2 && !path.starts_with('/');
    let is_path = (path.contains('/') && plausible || is_folder || known())
        && !path.contains(['*', '{', '}', '<', '>', '=', '…', '\\'])
        && !path.contains(".../")
        && !NOT_FILES.iter().any(|product| product.eq_ignore_ascii_case(name));
    is_path.then(|| Mention {
        path,
        range: start..start + path.len(),
        line,
    })
}
