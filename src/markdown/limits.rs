//! The limits on a text's structure. Memory grows with lines and marks, of which a file of few bytes can have many.

use anyhow::Result;

use super::inline::list_marker;
use super::lines::lines;
use crate::error::ErrorKind;

const MAX_LINES: usize = 1_000_000;
const MAX_HEADINGS: usize = 200_000;
const MAX_MARKS: usize = 2_000_000;

pub fn check(text: &str) -> Result<()> {
    if is_surely_within_limits(text) {
        return Ok(());
    }
    let mut headings = 0;
    let mut marks = 0;
    // The parser pads each row of a table to the width of its header.
    let mut table_width = 0;
    for (index, line) in lines(text, 0..text.len()).enumerate() {
        let line = text[line].trim();
        let bars = line.bytes().filter(|&byte| byte == b'|').count();
        let angle_brackets = line.bytes().filter(|byte| b"<>".contains(byte)).count();
        if line.is_empty() {
            table_width = 0;
        } else if may_be_under_table_header(line) {
            table_width = table_width.max(bars);
        }
        marks += bars.max(table_width) + angle_brackets + count_list_markers(line);
        if may_be_heading_or_rule(line) {
            headings += 1;
        }
        if index >= MAX_LINES {
            return Err(over_limit("1,000,000 lines"));
        } else if headings > MAX_HEADINGS {
            return Err(over_limit("200,000 headings and rules"));
        } else if marks > MAX_MARKS {
            return Err(over_limit("2,000,000 list markers, table cells and angle brackets"));
        }
    }
    Ok(())
}

/// Nearly every file is too short to reach a limit, and has no table that could multiply its size.
fn is_surely_within_limits(text: &str) -> bool {
    if text.len() >= MAX_HEADINGS {
        return false;
    }
    let bars = memchr::memchr_iter(b'|', text.as_bytes()).count();
    let line_endings = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).count();
    bars * line_endings < MAX_LINES
}

fn may_be_under_table_header(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || "|-:>".contains(c))
}

fn may_be_heading_or_rule(line: &str) -> bool {
    line.starts_with(['#', '=']) || !line.is_empty() && line.bytes().all(|byte| byte == b'-')
}

/// How many list markers start the line, as two do in `- 1. text`.
fn count_list_markers(mut line: &str) -> usize {
    let mut count = 0;
    loop {
        line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        match list_marker(line) {
            0 => return count,
            length => line = &line[length..],
        }
        count += 1;
    }
}

fn over_limit(limit: &str) -> anyhow::Error {
    ErrorKind::OverLimit.error(
        format!("it is over the limit of {limit}"),
        "move logs and other bulk to a file of their own",
    )
}
