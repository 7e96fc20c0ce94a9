//! The block between two markers that `init` adds to an agent's instruction file, such as `AGENTS.md`.

use std::ops::Range;

use anyhow::Result;

use super::stamp;
use crate::error::ErrorKind;
use crate::markdown::{Document, Kind, splice};
use crate::text;

pub const BODY: &str = include_str!("../../../templates/claude-block.md");
const BEGIN: &str = "<!-- devdocs:begin";
const END: &str = "<!-- devdocs:end -->";

#[derive(PartialEq, Eq)]
pub enum MarkedBlock {
    Absent,
    /// As some version of devdocs wrote it, from the start of one marker to the end of the other.
    Untouched(Range<usize>),
    Edited,
}

impl MarkedBlock {
    pub fn find(doc: &Document, display_path: &str) -> Result<Self> {
        let markers: Vec<_> = doc.lines().filter(|line| is_marker(doc, line)).collect();
        match &markers[..] {
            [] => Ok(Self::Absent),
            [begin, end] if doc.slice(begin).starts_with(BEGIN) && doc.slice(end).starts_with(END) => {
                let body = &doc.text()[begin.end..end.start];
                if doc.slice(begin).trim_end() == begin_marker(body) && doc.slice(end).trim_end() == END {
                    Ok(Self::Untouched(begin.start..end.end))
                } else {
                    Ok(Self::Edited)
                }
            }
            [.., last] => {
                let line = doc.line_number(last.start);
                Err(ErrorKind::BadInput.error(
                    format!("{display_path}:{line}: the devdocs markers are not one begin and one end"),
                    "nothing was changed; pair the markers or delete the block, and run the command again",
                ))
            }
        }
    }

    /// The file with this version's block in place of the old one, or after a blank line at its end. Where that is
    /// beyond the `max_bytes` that an agent reads, the block goes at the top.
    pub fn install(&self, doc: &Document, max_bytes: usize) -> Document {
        let block = format!("{}\n{BODY}{END}", begin_marker(BODY));
        let end = doc.text().len();
        let edit = match self {
            Self::Edited => return doc.clone(),
            Self::Untouched(range) => doc.replace_blocks(range.clone(), &block),
            Self::Absent if end == 0 => doc.replace_blocks(0..0, &format!("{block}\n")),
            Self::Absent if doc.text().ends_with(['\n', '\r']) => doc.replace_blocks(end..end, &format!("\n{block}\n")),
            Self::Absent => doc.replace_blocks(end..end, &format!("\n\n{block}")),
        };
        if edit.range.start + edit.text.len() > max_bytes {
            let rest = self.uninstall(doc);
            if let Some(first) = rest.blocks().first() {
                return rest.with_text(splice(rest.text(), &mut [rest.insert_before(first.start, &block)]));
            }
        }
        doc.with_text(splice(doc.text(), &mut [edit]))
    }

    /// The file without the block and the line endings that came with it.
    pub fn uninstall(&self, doc: &Document) -> Document {
        match self {
            Self::Untouched(range) => doc.with_text(splice(doc.text(), &mut [doc.remove_with_gap(range)])),
            Self::Absent | Self::Edited => doc.clone(),
        }
    }
}

/// A marker inside a code fence is only an example.
fn is_marker(doc: &Document, line: &Range<usize>) -> bool {
    let text = doc.slice(line);
    if !text.starts_with(BEGIN) && !text.starts_with(END) {
        return false;
    }
    doc.block_at(line.start)
        .is_none_or(|block| block.kind != Kind::Fence { closed: true })
}

fn begin_marker(body: &str) -> String {
    format!("{BEGIN} {} -->", stamp::of(&text::with_lf(body)))
}
