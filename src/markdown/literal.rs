//! Makes a user's text safe to insert: it never opens a heading, a fence, a comment or a checkbox by accident.

use super::inline::{COMMENT_OPEN, TokenKind, box_mark, list_marker, tokens};
use super::lines::lines;
use super::skeleton::MIN_FENCE_LENGTH;
use crate::text::ansi::without_colour;
use crate::text::visible::FIRST_TAG_CHARACTER;

/// The line that ends a merge conflict starts so, and must not pass for nested quotes.
const CONFLICT_END: &str = ">>>>>>>";
/// Quote marks and list markers are followed this many bytes into a line, which bounds the work on it.
const MAX_PREFIX_BYTES: usize = 200;

/// Text for the body of a section, with LF endings. Lists, tables and closed code fences stay what they are.
pub fn block(text: &str) -> String {
    let lines: Vec<&str> = lines(text, 0..text.len()).map(|line| &text[line]).collect();
    let mut out: Vec<String> = Vec::with_capacity(lines.len());
    // Once a search for a closing fence has failed it is not repeated, which keeps this linear.
    let mut fences_may_close = true;
    while out.len() < lines.len() {
        let rest = &lines[out.len()..];
        if fences_may_close && let Some(fence) = fence_run(rest[0]) {
            if let Some(code) = fenced_lines(fence, rest) {
                out.extend(code.iter().map(|line| without_controls(line)));
                continue;
            }
            fences_may_close = false;
        }
        out.push(escape_line(without_controls(rest[0]).trim_end()));
    }
    // A quote mark with nothing after it belongs to no block, so at either end it would be left behind later.
    let has_text = |line: &String| line.contains(|c: char| !c.is_whitespace() && c != '>');
    let end = out.iter().rposition(has_text).map_or(0, |last| last + 1);
    let start = out.iter().position(has_text).unwrap_or(end);
    out[start..end].join("\n").trim().to_owned()
}

/// Text that follows a list marker, with its later lines indented to stay in the entry.
pub fn entry(text: &str, indent: &str) -> String {
    let text = block(text);
    let escape = if box_mark(&text).is_some() { "\\" } else { "" };
    format!("{escape}{}", indent_rest(&text, indent))
}

/// Text for a list entry of one line, which starts no list or quote of its own.
pub fn flat_entry(text: &str) -> String {
    let line = line(text);
    let mut rest = line.as_str();
    while list_marker(rest) > 0 {
        rest = rest[list_marker(rest)..].trim_start();
    }
    if rest.starts_with('>') {
        format!("\\{rest}")
    } else {
        entry(rest, "")
    }
}

/// Text on a single line, for an item, a heading or a table cell.
pub fn line(text: &str) -> String {
    let words = text
        .split_whitespace()
        .map(without_controls)
        .filter(|word| !word.is_empty());
    escape_comments(&words.collect::<Vec<_>>().join(" "))
}

/// Indents every line but the first and the blank ones.
pub fn indent_rest(text: &str, indent: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            out.push('\n');
            if !line.is_empty() {
                out.push_str(indent);
            }
        }
        out.push_str(line);
    }
    out
}

/// `text` without colour codes, control characters other than tabs, and the tag characters that can hide a message.
fn without_controls(text: &str) -> String {
    let is_kept = |&c: &char| c == '\t' || !c.is_control() && c < FIRST_TAG_CHARACTER;
    without_colour(text).chars().filter(is_kept).collect()
}

/// The backticks or tildes that start `line`, if they make a fence.
fn fence_run(line: &str) -> Option<&str> {
    let text = line.trim_start();
    let mark = text.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = text.trim_start_matches(mark);
    let run = &text[..text.len() - info.len()];
    let is_code_span = mark == '`' && info.contains('`');
    (run.len() >= MIN_FENCE_LENGTH && !is_code_span).then_some(run)
}

/// The lines of the code block that opens `lines`, if it is closed and nothing in it falls out of its indent.
fn fenced_lines<'l, 'a>(fence: &str, lines: &'l [&'a str]) -> Option<&'l [&'a str]> {
    let indent = &lines[0][..lines[0].len() - lines[0].trim_start().len()];
    let closes = |line: &str| fence_run(line).is_some_and(|run| run.starts_with(fence) && run == line.trim());
    let last = (1..lines.len()).find(|&index| closes(lines[index]))?;
    let code = &lines[..=last];
    let is_closing_aligned = lines[last].strip_prefix(indent)?.starts_with(fence);
    let is_all_indented = code
        .iter()
        .all(|line| line.trim().is_empty() || line.starts_with(indent));
    (is_closing_aligned && is_all_indented).then_some(code)
}

/// The line with a backslash before whatever would open a block. Its quote marks and list markers stay.
fn escape_line(line: &str) -> String {
    let mut body = line.trim_start();
    let mut is_in_list = false;
    while !is_rule(body) && !body.starts_with(CONFLICT_END) && line.len() - body.len() <= MAX_PREFIX_BYTES {
        if let Some(quoted) = body.strip_prefix('>') {
            body = quoted.trim_start();
        } else if list_marker(body) > 0 {
            body = body[list_marker(body)..].trim_start();
            is_in_list = true;
        } else {
            break;
        }
    }
    let prefix = &line[..line.len() - body.len()];
    let is_checkbox = is_in_list && box_mark(body).is_some();
    let escape = if is_checkbox || opens_block(body) { "\\" } else { "" };
    format!("{prefix}{escape}{}", escape_comments(body))
}

fn opens_block(text: &str) -> bool {
    is_heading(text) || is_html(text) || is_rule(text) || text.starts_with(CONFLICT_END) || fence_run(text).is_some()
}

fn is_heading(text: &str) -> bool {
    let after_hashes = text.trim_start_matches('#').chars().next();
    text.starts_with('#') && after_hashes.is_none_or(char::is_whitespace)
}

/// A comment is left to `escape_comments`, and `<https://…>` is a link.
fn is_html(text: &str) -> bool {
    text.starts_with('<') && !text.starts_with(COMMENT_OPEN) && !text.starts_with("<http")
}

/// Whether the text could be a rule, or the underline of a heading.
fn is_rule(text: &str) -> bool {
    match text.chars().next() {
        Some(mark @ ('-' | '=' | '*' | '_')) => text.chars().all(|c| c == mark || c == ' '),
        _ => false,
    }
}

/// Puts a backslash before each `<!--` that has none and is not in a code span.
fn escape_comments(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut tokens = tokens(text);
    while let Some(token) = tokens.next() {
        match token.kind {
            TokenKind::Code => out.push_str(token.source),
            TokenKind::Escape if token.source == r"\<" => out.push_str(token.source),
            // Any other backslash is the user's own, and hides nothing that follows it.
            TokenKind::Escape => {
                out.push('\\');
                tokens.resume_inside(&token);
            }
            // An escaped comment is text, so what it holds is scanned too.
            TokenKind::Comment => {
                out.push_str(r"\<");
                tokens.resume_inside(&token);
            }
            // A comment that is not closed here could be closed by later text in the file.
            TokenKind::Text => out.push_str(&token.source.replace(COMMENT_OPEN, r"\<!--")),
        }
    }
    out
}
