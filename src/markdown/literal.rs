//! Makes a user's text safe to insert: it never opens a heading, a fence, a comment or a checkbox by accident.

use super::inline::{box_mark, code_span, is_invisible, list_marker};
use super::skeleton::lines;
use crate::text::ansi::without_colour;

/// Text for the body of a section, with LF endings. Lists, tables and closed code fences stay what they are.
pub fn block(text: &str) -> String {
    let lines: Vec<&str> = lines(text, 0..text.len()).map(|line| &text[line]).collect();
    let mut out: Vec<String> = Vec::with_capacity(lines.len());
    let mut fences_close = true;
    while let Some(line) = lines.get(out.len()) {
        let rest = &lines[out.len()..];
        let fence = fence_run(line).filter(|_| fences_close);
        match fence.and_then(|fence| fenced_lines(fence, rest)) {
            Some(count) => out.extend(rest[..count].iter().map(|line| without_controls(line))),
            None => {
                fences_close &= fence.is_none();
                out.push(escape_line(without_controls(line).trim_end()));
            }
        }
    }
    // A quote mark with nothing after it belongs to no block, so at either end it would be left behind later.
    let is_text = |line: &String| line.contains(|c: char| !c.is_whitespace() && c != '>');
    let end = out.iter().rposition(is_text).map_or(0, |last| last + 1);
    out[out.iter().position(is_text).unwrap_or(end)..end]
        .join("\n")
        .trim()
        .to_owned()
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
            out.push_str(if line.is_empty() { "" } else { indent });
        }
        out.push_str(line);
    }
    out
}

fn without_controls(text: &str) -> String {
    without_colour(text)
        .chars()
        .filter(|&c| c == '\t' || !(c.is_control() || c >= '\u{e0000}' && is_invisible(c)))
        .collect()
}

fn fence_run(line: &str) -> Option<&str> {
    let text = line.trim_start();
    let mark = text.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = text.trim_start_matches(mark);
    (text.len() - info.len() >= 3 && (mark == '~' || !info.contains('`'))).then(|| &text[..text.len() - info.len()])
}

/// How many lines the fence that opens `lines` has, if it is closed and nothing in it falls out of its indent.
fn fenced_lines(fence: &str, lines: &[&str]) -> Option<usize> {
    let indent = &lines[0][..lines[0].len() - lines[0].trim_start().len()];
    let closes = |line: &&str| fence_run(line).is_some_and(|run| run.starts_with(fence) && run == line.trim());
    let count = lines[1..].iter().position(closes)? + 2;
    let aligned = lines[count - 1]
        .strip_prefix(indent)
        .is_some_and(|closing| closing.starts_with(fence));
    (aligned
        && lines[..count]
            .iter()
            .all(|line| line.trim().is_empty() || line.starts_with(indent)))
    .then_some(count)
}

fn escape_line(line: &str) -> String {
    let is_rule = |text: &str| {
        text.chars()
            .next()
            .is_some_and(|mark| "-=*_".contains(mark) && text.chars().all(|c| c == mark || c == ' '))
    };
    let (mut body, mut listed) = (line.trim_start(), false);
    while !is_rule(body) && !body.starts_with(">>>>>>>") {
        let marker = if body.starts_with('>') { 1 } else { list_marker(body) };
        if marker == 0 || line.len() - body.len() > 200 {
            break;
        }
        listed |= !body.starts_with('>');
        body = body[marker..].trim_start();
    }
    let heading = body.starts_with('#')
        && body
            .trim_start_matches('#')
            .chars()
            .next()
            .is_none_or(char::is_whitespace);
    let html = body
        .strip_prefix('<')
        .is_some_and(|tag| !tag.starts_with("!--") && !tag.starts_with("http"));
    let opens = heading
        || html
        || is_rule(body)
        || body.starts_with(">>>>>>>")
        || fence_run(body).is_some()
        || listed && box_mark(body).is_some();
    format!(
        "{}{}{}",
        &line[..line.len() - body.len()],
        if opens { "\\" } else { "" },
        escape_comments(body)
    )
}

fn escape_comments(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let (mut rest, mut code_closes) = (text, true);
    while let Some(at) = rest.find(['`', '<']) {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let mut length = 1;
        if rest.starts_with("<!--") && !out.ends_with('\\') {
            out.push('\\');
        } else if code_closes && rest.starts_with('`') {
            length = code_span(rest).unwrap_or(1);
            code_closes = length > 1;
        }
        out.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    out + rest
}
