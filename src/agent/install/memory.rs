//! The marked block that `init` adds to `CLAUDE.md` or `AGENTS.md`.

use std::ops::Range;

use anyhow::Result;

use super::seal;
use crate::error::fail;
use crate::markdown::{Document, Edit, Kind, splice};
use crate::text;

/// In the order of preference. The client reads `AGENTS.md` only where there is no `CLAUDE.md`.
pub const FILE_NAMES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"];

const BODY: &str = include_str!("../../../templates/claude-block.md");
const BEGIN: &str = "<!-- devdocs:begin";
const END: &str = "<!-- devdocs:end -->";

pub enum Block {
    Absent,
    /// As some version of devdocs wrote it, from the start of one marker to the end of the other.
    Untouched(Range<usize>),
    Edited,
}

pub fn find(doc: &Document, shown: &str) -> Result<Block> {
    let is_example = |line: &Range<usize>| {
        doc.block_at(line.start)
            .is_some_and(|block| block.kind == Kind::Fence { closed: true })
    };
    let is_marker = |line: &Range<usize>| doc.slice(line).starts_with(BEGIN) || doc.slice(line).starts_with(END);
    let markers: Vec<_> = doc
        .lines()
        .filter(|line| is_marker(line) && !is_example(line))
        .collect();
    match &markers[..] {
        [] => Ok(Block::Absent),
        [begin, end] if doc.slice(begin).starts_with(BEGIN) && doc.slice(end).starts_with(END) => {
            let sealed = doc.slice(begin).trim_end() == opening(&doc.text()[begin.end..end.start])
                && doc.slice(end).trim_end() == END;
            Ok(if sealed {
                Block::Untouched(begin.start..end.end)
            } else {
                Block::Edited
            })
        }
        [.., last] => Err(fail(
            format!(
                "{shown}:{}: the devdocs markers are not one begin and one end",
                doc.line_number(last.start)
            ),
            "nothing was changed; pair the markers or delete the block, and run the command again",
        )),
    }
}

fn opening(body: &str) -> String {
    format!("{BEGIN} {} -->", seal(&text::with_lf(body)))
}

/// The file with today's block in place of `block`, or after a blank line at its end.
pub fn install(doc: &Document, block: &Block) -> Document {
    let (text, end) = (format!("{}\n{BODY}{END}", opening(BODY)), doc.text().len());
    let edit = match block {
        Block::Edited => return doc.clone(),
        Block::Untouched(range) => doc.replace_blocks(range.clone(), &text),
        Block::Absent if end == 0 => doc.replace_blocks(0..0, &format!("{text}\n")),
        Block::Absent if doc.text().ends_with(['\n', '\r']) => doc.replace_blocks(end..end, &format!("\n{text}\n")),
        Block::Absent => doc.replace_blocks(end..end, &format!("\n\n{text}")),
    };
    doc.with_text(splice(doc.text(), &mut [edit]))
}

/// The file without the block and the line endings that came with it.
pub fn uninstall(doc: &Document, block: &Block) -> Document {
    let Block::Untouched(range) = block else {
        return doc.clone();
    };
    let ending = doc.line_ending(range.start);
    let (before, end) = (&doc.text()[..range.start], doc.next_line(range.end));
    let without_blank = before.strip_suffix(ending).filter(|rest| rest.ends_with(['\n', '\r']));
    let kept = match without_blank {
        Some(rest) if end == range.end => rest.strip_suffix(ending).unwrap_or(rest),
        rest => rest.unwrap_or(before),
    };
    doc.with_text(splice(doc.text(), &mut [Edit::new(kept.len()..end, "")]))
}
