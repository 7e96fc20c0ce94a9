//! Making text short without changing what it says.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::markdown::inline::{self, COMMENT_OPEN, TokenKind};
use crate::task::State;
use crate::text;
use crate::text::visible::without_invisible;

/// No UTF-16 unit takes more bytes than this in UTF-8.
const MAX_BYTES_PER_UNIT: usize = 4;
/// The marks that devdocs escapes at the start of a line, where they would open a block.
const BLOCK_MARKS: &str = "#`~<>[-=*_";

/// Whether a text would be a heading or a fence at the start of a line.
pub fn opens_block(text: &str) -> bool {
    let after_hashes = text.trim_start_matches('#');
    let is_heading = text.starts_with('#') && after_hashes.chars().next().is_none_or(char::is_whitespace);
    let is_fence = text.starts_with("```") && inline::code_span(text).is_none() || text.starts_with("~~~");
    is_heading || is_fence
}

/// As much of `source` as could ever be printed, which bounds the work on a huge line.
pub fn within_budget(source: &str, budget: usize) -> Cow<'_, str> {
    let end = source.floor_char_boundary(budget.saturating_mul(MAX_BYTES_PER_UNIT));
    let kept = text::ansi::without_colour(&source[..end]);
    if end == source.len() {
        kept
    } else {
        format!("{kept} …").into()
    }
}

/// Markdown on one line, without emphasis. What is struck through stays so, since it is no longer true.
pub fn prose(source: &str) -> String {
    inline::plain_with_strikes(source)
}

/// A link whose words are its own path, as in `[docs/a.md](../../docs/a.md)`, says the path once.
pub fn without_redundant_links(text: String) -> String {
    if !text.contains("](") {
        return text;
    }
    let mut out = String::with_capacity(text.len());
    for piece in text.split_inclusive(')') {
        if let Some((start, target)) = piece.strip_suffix(')').and_then(|piece| piece.rsplit_once("]("))
            && let Some((before, words)) = start.rsplit_once('[')
            && target.trim_start_matches(['.', '/']) == words.trim_matches('`')
        {
            out.push_str(before);
            out.push_str(words);
        } else {
            out.push_str(piece);
        }
    }
    out
}

/// Text as it was typed: without comments, invisible characters and the escapes that kept it from opening a block.
pub fn verbatim(source: &str) -> String {
    let mut out = String::with_capacity(source.len());
    let mut tokens = inline::tokens(source);
    while let Some(token) = tokens.next() {
        match token.kind {
            TokenKind::Text | TokenKind::Code => out.push_str(token.source),
            TokenKind::Comment => {}
            TokenKind::Escape if is_added_escape(&out, &source[token.range.start + 1..]) => {
                out.push_str(&token.source[1..])
            }
            TokenKind::Escape => {
                out.push('\\');
                tokens.resume_inside(&token);
            }
        }
    }
    visible(out.trim())
}

/// Whether the backslash between two texts is one that devdocs adds on saving, and that the brief can do without.
fn is_added_escape(before: &str, escaped: &str) -> bool {
    let starts_later_line = before.trim_end_matches(' ').ends_with(['\n', '\r']);
    if starts_later_line && opens_block(escaped) {
        return false;
    }
    let starts_line = before.is_empty() || starts_later_line;
    escaped.starts_with(COMMENT_OPEN) || starts_line && escaped.starts_with(|c| BLOCK_MARKS.contains(c))
}

/// With LF endings, and nothing that does not show.
fn visible(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return text.to_owned();
    }
    let text = text::with_lf(text).replace('\u{a0}', " ");
    without_invisible(&text).chars().nfc().collect()
}

/// A name or a subject from outside the notes, on one line.
pub fn one_line(text: &str) -> String {
    without_invisible(&text.replace(char::is_whitespace, " "))
}

pub struct FencedCode {
    /// The opening fence and the code.
    pub text: String,
    /// A newline and the closing fence, which is printed even where the code is cut.
    pub closing: String,
}

/// A block of code between fences. None if it holds no letter or digit.
pub fn code(source: &str, is_fenced: bool, keep_blank_lines: bool) -> Option<FencedCode> {
    let source = visible(source);
    let mut lines: Vec<&str> = source.lines().collect();
    let opening = if is_fenced && !lines.is_empty() {
        lines.remove(0).trim()
    } else {
        "````"
    };
    let language = opening.trim_start_matches(['`', '~']);
    let fence = &opening[..opening.len() - language.len()];
    let closing = lines.pop_if(|last| is_fenced && last.trim_start_matches([' ', '\t', '>']).starts_with(fence));
    let indent = closing.map_or("", |closing| &closing[..closing.len() - closing.trim_start().len()]);
    if !keep_blank_lines {
        lines.retain(|line| !line.trim().is_empty());
    }
    let body = lines.join("\n");
    if !body.contains(char::is_alphanumeric) {
        return None;
    }
    Some(FencedCode {
        text: format!("{indent}{opening}\n{body}"),
        closing: format!("\n{indent}{fence}"),
    })
}

/// A table row's cells, without the padding and the empty cells at its end.
pub fn row(source: &str) -> String {
    let cells: Vec<_> = inline::cells(source)
        .into_iter()
        .map(|cell| prose(&source[cell]))
        .collect();
    cells.join(" | ").trim_end_matches([' ', '|']).to_owned()
}

/// A heading without the emoji and the numbering that lead it. An emoji that gives a state stays.
pub fn title(title: &str) -> &str {
    let is_ornament = |c: char| {
        let is_pictograph = matches!(c, '\u{1f300}'..='\u{1faff}' | '\u{fe0f}' | ' ');
        is_pictograph && State::of_emoji(c.encode_utf8(&mut [0; 4])).is_none()
    };
    let bare = title.trim_start_matches(is_ornament);
    let bare = bare[inline::list_marker(bare)..].trim_start();
    if bare.is_empty() { title } else { bare }
}

/// A heading of at most `max_chars`. A remark in brackets goes before the end does, since the end may hold a status.
pub fn short_title(title: &str, max_chars: usize) -> String {
    if title.chars().nth(max_chars).is_some()
        && let Some((name, remark)) = title.split_once(" (")
        && let Some((_, end)) = remark.split_once(')')
        && !end.is_empty()
    {
        return text::shorten(&format!("{name}{end}"), max_chars);
    }
    text::shorten(title, max_chars)
}
