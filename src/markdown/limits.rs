//! The limits on a text's structure. Memory grows with lines and marks, of which a file of few bytes can have many.

use anyhow::Result;

use super::skeleton::{lines, list_marker};
use crate::error::fail;

const MAX_LINES: usize = 1_000_000;
const MAX_HEADINGS: usize = 200_000;
const MAX_MARKS: usize = 2_000_000;

pub fn check(text: &str) -> Result<()> {
    // Nearly every file is too short to reach a limit, and has no table that could multiply its size.
    let bars = memchr::memchr_iter(b'|', text.as_bytes()).count();
    if text.len() < MAX_HEADINGS && bars * memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).count() < MAX_LINES {
        return Ok(());
    }
    let mut headings = 0;
    let mut marks = 0;
    // The parser pads each row of a table to the width of its header.
    let mut table_width = 0;
    for (index, line) in lines(text, 0..text.len()).enumerate() {
        let mut rest = text[line].trim();
        if rest.is_empty() {
            table_width = 0;
        }
        let bars = rest.bytes().filter(|&byte| byte == b'|').count();
        if rest.chars().all(|c| c.is_whitespace() || "|-:>".contains(c)) {
            table_width = table_width.max(bars);
        }
        marks += bars.max(table_width) + rest.bytes().filter(|byte| b"<>".contains(byte)).count();
        headings += usize::from(rest.starts_with(['#', '=']) || !rest.is_empty() && rest.bytes().all(|b| b == b'-'));
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
            match list_marker(rest) {
                0 => break,
                length => rest = &rest[length..],
            }
            marks += 1;
        }
        if index >= MAX_LINES {
            return Err(over("1,000,000 lines"));
        } else if headings > MAX_HEADINGS {
            return Err(over("200,000 headings and rules"));
        } else if marks > MAX_MARKS {
            return Err(over("2,000,000 list markers, table cells and angle brackets"));
        }
    }
    Ok(())
}

fn over(limit: &str) -> anyhow::Error {
    fail(
        format!("it is over the limit of {limit}"),
        "move logs and other bulk to a file of their own",
    )
}
