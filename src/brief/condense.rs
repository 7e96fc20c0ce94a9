//! Making text short without changing what it says, and finding where it may be cut.

use std::borrow::Cow;

use super::draft::Form;
use crate::markdown::inline;
use crate::task::State;
use crate::text::visible::without_invisible;
use crate::text::{self, is_unspaced};

/// A clause shorter than this, in bytes, stays with what follows it.
const SHORTEST: usize = 28;
/// A sentence longer than this may be cut at a comma too.
const LONG: usize = 90;
/// Past this, a run with no punctuation is cut at any space, and past twice this anywhere.
const LONGEST: usize = 150;

/// Calls `cut` with the end of each piece of `text`, and whether a sentence ends there. The last is the text's end.
pub fn cuts(text: &str, form: Form, lead: usize, mut cut: impl FnMut(usize, bool)) {
    match form {
        Form::Prose => prose_cuts(text, lead, &mut cut),
        Form::Code => {
            let mut start = text.find('\n').unwrap_or(0);
            for (at, _) in text.match_indices('\n') {
                if at - start >= LONG && text.len() - at >= LONG / 2 {
                    cut(at, true);
                    start = at;
                }
            }
        }
        Form::Whole => {}
    }
    cut(text.len(), true);
}

fn prose_cuts(text: &str, lead: usize, cut: &mut impl FnMut(usize, bool)) {
    if text.len() < SHORTEST {
        return;
    }
    let (mut start, mut in_code, mut in_bold, mut brackets) = (lead, false, false, 0_usize);
    for (at, c) in text.char_indices() {
        let length = at.saturating_sub(start);
        if c.is_ascii_alphanumeric() && length < 2 * LONGEST {
            continue;
        }
        // A last piece shorter than the mark of a cut is not worth one.
        if text.len() - at < 12 {
            break;
        }
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_open = in_code || in_bold || brackets > 0;
        let found = match c {
            _ if length >= 2 * LONGEST => Some((at, false)),
            ' ' | '，' | '、' if length >= LONGEST && !in_code => Some((at, false)),
            _ if is_open || length < SHORTEST / 2 => None,
            '。' | '！' | '？' => Some((at + c.len_utf8(), true)),
            ' ' | '\n' if ends_sentence(before, after) => Some((at, true)),
            '\n' if starts_entry(after.lines().next().unwrap_or_default()) => Some((at, true)),
            _ if length < SHORTEST => None,
            '；' => Some((at + c.len_utf8(), true)),
            ' ' if before.ends_with(';') => Some((at, true)),
            '：' => Some((at + c.len_utf8(), false)),
            ' ' if before.ends_with(':') || after.starts_with(['—', '–', '|']) || after.starts_with("- ") => {
                Some((at, false))
            }
            _ if length < LONG * 2 / 3 => None,
            '（' => Some((at, false)),
            ' ' if after.starts_with(['(', '→']) => Some((at, false)),
            '，' => Some((at + c.len_utf8(), false)),
            ' ' if length >= LONG && before.ends_with(',') => Some((at, false)),
            _ => None,
        };
        if let Some((end, ends_sentence)) = found {
            cut(end, ends_sentence);
            start = end;
        }
        match c {
            '`' if !before.ends_with('`') => in_code = !in_code,
            _ if in_code => {}
            '*' if after.starts_with('*') => in_bold = !in_bold,
            '(' | '（' | '[' => brackets += 1,
            ')' | '）' | ']' => brackets = brackets.saturating_sub(1),
            _ => {}
        }
    }
}

fn ends_sentence(before: &str, after: &str) -> bool {
    let before = before.trim_end_matches('*');
    before.ends_with(['.', '!', '?'])
        && !after.starts_with(char::is_lowercase)
        && !["e.g.", "i.e.", " vs.", "np.", "z.B."]
            .iter()
            .any(|short| before.ends_with(short))
}

pub fn opens_block(text: &str) -> bool {
    let heading = text.starts_with('#')
        && text
            .trim_start_matches('#')
            .chars()
            .next()
            .is_none_or(char::is_whitespace);
    heading || text.starts_with("```") && inline::code_span(text).is_none() || text.starts_with("~~~")
}

/// As much of `source` as could ever be printed, which bounds the work on a huge line.
pub fn within(source: &str, budget: usize) -> Cow<'_, str> {
    let most = source.floor_char_boundary(budget.saturating_mul(4));
    let kept = text::ansi::without_colour(&source[..most]);
    if most == source.len() {
        kept
    } else {
        format!("{kept} …").into()
    }
}

/// Markdown on one line, without emphasis. What is struck through stays so, since it is no longer true.
pub fn prose(source: &str) -> String {
    if memchr::memchr(b'~', source.as_bytes()).is_none() {
        return inline::plain(source);
    }
    // `plain` drops the marks, so they pass through it as a character of private use.
    inline::plain(&source.replace("~~", "\u{e000}")).replace('\u{e000}', "~~")
}

/// A link whose words are its own path, as in `[docs/a.md](../../docs/a.md)`, says it once.
pub fn without_echoed_links(text: String) -> String {
    if !text.contains("](") {
        return text;
    }
    let mut out = String::with_capacity(text.len());
    for piece in text.split_inclusive(')') {
        let link = piece.strip_suffix(')').and_then(|piece| piece.rsplit_once("]("));
        let link = link.and_then(|(start, target)| Some((start.rsplit_once('[')?, target)));
        match link.filter(|((_, words), target)| target.trim_start_matches(['.', '/']) == words.trim_matches('`')) {
            Some(((before, words), _)) => out.extend([before, words]),
            None => out.push_str(piece),
        }
    }
    out
}

/// Text as it was typed: without comments, invisible characters and the escapes that kept it from opening a block.
pub fn verbatim(source: &str) -> String {
    let mut out = String::with_capacity(source.len());
    let (mut rest, mut comments_close, mut code_closes) = (source, true, true);
    while let Some(at) = rest.find(['\\', '<', '`']) {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let (mut kept, mut skipped) = (1, 0);
        if let Some(escaped) = rest.strip_prefix('\\') {
            let starts_line = out.trim_end_matches(' ').ends_with(['\n', '\r']);
            let may_be_escape = escaped.starts_with("<!--")
                || (out.is_empty() || starts_line) && escaped.starts_with(|c| "#`~<>[-=*_".contains(c));
            skipped = usize::from(may_be_escape && !(starts_line && opens_block(escaped)));
        } else if comments_close && rest.starts_with("<!--") {
            let end = rest.find("-->");
            comments_close = end.is_some();
            (kept, skipped) = end.map_or((1, 0), |end| (0, end + 3));
        } else if code_closes && rest.starts_with('`') {
            kept = inline::code_span(rest).unwrap_or(1);
            code_closes = kept > 1;
        }
        out.push_str(&rest[skipped..skipped + kept]);
        rest = &rest[skipped + kept..];
    }
    visible((out + rest).trim())
}

/// With LF endings, and nothing that does not show.
pub fn visible(text: &str) -> String {
    if text.bytes().all(|byte| (b' '..0x7f).contains(&byte) || byte == b'\n') {
        return text.to_owned();
    }
    let text = text::with_lf(text).replace('\u{a0}', " ");
    unicode_normalization::UnicodeNormalization::nfc(without_invisible(&text).chars()).collect()
}

/// A name or a subject from outside the notes, on one line.
pub fn one_line(text: &str) -> String {
    without_invisible(&text.replace(char::is_whitespace, " "))
}

/// A block of code with its opening fence, and the fence that closes it. Unless it is `whole`, blank lines go.
pub fn code(source: &str, fenced: bool, whole: bool) -> Option<(String, String)> {
    let source = visible(source);
    let mut lines: Vec<&str> = source.lines().collect();
    let opening = if fenced && !lines.is_empty() {
        lines.remove(0).trim()
    } else {
        "````"
    };
    let fence = &opening[..opening.len() - opening.trim_start_matches(['`', '~']).len()];
    let closing = lines.pop_if(|last| fenced && last.trim_start_matches([' ', '\t', '>']).starts_with(fence));
    let indent = closing.map_or("", |closing| &closing[..closing.len() - closing.trim_start().len()]);
    if !whole {
        lines.retain(|line| !line.trim().is_empty());
    }
    let text = format!("{indent}{opening}\n{}", lines.join("\n"));
    text[indent.len() + opening.len()..]
        .contains(char::is_alphanumeric)
        .then(|| (text, format!("\n{indent}{fence}")))
}

/// Whether code is a drawing made of lines and boxes.
pub fn is_drawing(code: &str) -> bool {
    !code.is_ascii() && code.contains(['│', '─', '┌', '═'])
}

/// A table row's cells, without the padding and the empty ones at its end.
pub fn row(source: &str) -> String {
    let cells: Vec<_> = inline::cells(source)
        .into_iter()
        .map(|cell| prose(&source[cell]))
        .collect();
    cells.join(" | ").trim_end_matches([' ', '|']).to_owned()
}

/// A heading without the emoji and the numbering that lead it.
pub fn title(title: &str) -> &str {
    let is_ornament = |c: char| {
        matches!(c, '\u{1f300}'..='\u{1faff}' | '\u{fe0f}' | ' ')
            && State::of_emoji(c.encode_utf8(&mut [0; 4])).is_none()
    };
    let bare = title.trim_start_matches(is_ornament);
    let bare = bare[inline::list_marker(bare)..].trim_start();
    if bare.is_empty() { title } else { bare }
}

/// A heading of at most `most` characters. A remark in brackets goes before its end does, which may hold its status.
pub fn short_title(title: &str, most: usize) -> String {
    let remark = title
        .split_once(" (")
        .and_then(|(name, rest)| Some((name, rest.split_once(')')?.1)));
    match remark.filter(|_| title.chars().nth(most).is_some()) {
        Some((name, rest)) if !rest.is_empty() => text::shorten(&format!("{name}{rest}"), most),
        _ => text::shorten(title, most),
    }
}

/// The label and the value of a plain text such as `Status: half done`.
pub fn field(text: &str) -> Option<(&str, &str)> {
    let start = &text[..text.floor_char_boundary(48)];
    let colon = if start.is_ascii() {
        memchr::memchr(b':', start.as_bytes())
    } else {
        start.find([':', '：'])
    };
    let label = &text[..colon?];
    let value = text[label.len()..].trim_start_matches([':', '：']);
    let is_spaced = value.is_empty()
        || value.starts_with([' ', '*', '\n'])
        || label.ends_with(is_unspaced)
        || text[label.len()..].starts_with('：');
    (is_spaced && !label.contains('`')).then(|| (label, value.trim_start_matches([' ', '*', '\n'])))
}

/// Whether a line of a paragraph starts a thought of its own, and is not there because the line before was full.
pub fn starts_entry(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '>']);
    let is_bold_label = line
        .strip_prefix("**")
        .and_then(|rest| rest.split_once("**"))
        .is_some_and(|(label, rest)| {
            label.ends_with([':', '：']) || rest.starts_with([':', '：']) || rest.trim().is_empty()
        });
    let is_label = || field(line).is_some_and(|(label, _)| label.len() < 24 && !label.starts_with(char::is_lowercase));
    is_bold_label || line.starts_with(|c| matches!(c, '\u{2300}'..='\u{2bff}' | '\u{1f000}'..)) || is_label()
}
