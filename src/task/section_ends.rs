//! Where a section's text ends, which is where new text goes.

use crate::markdown::{Block, Document, Kind};
use crate::vocabulary::dates;

/// The end of the section's last line before any subsection.
pub fn body_end(doc: &Document, section: usize) -> usize {
    end_of_blocks(doc, section, doc.body(section))
}

/// The end of the section's last line, its subsections included.
pub fn subtree_end(doc: &Document, section: usize) -> usize {
    end_of_blocks(doc, section, doc.subtree(section))
}

/// The end of the `|---|` line under a table's header. That line is in no block.
pub fn delimiter_row_end(doc: &Document, header: &Block) -> usize {
    doc.line_at(doc.next_line(header.end)).end
}

/// `blocks` without what closes a section or the file: rules, and a `Last Updated` footer.
pub fn without_footer<'a>(doc: &Document, mut blocks: &'a [Block]) -> &'a [Block] {
    while let [earlier @ .., last] = blocks {
        let is_rule = last.kind == Kind::Rule && last.parent.is_none();
        let is_under_rule = earlier.last().is_some_and(|block| block.kind == Kind::Rule);
        if is_rule || (is_under_rule && is_date_footer(doc, last)) {
            blocks = earlier;
        } else {
            break;
        }
    }
    blocks
}

fn is_date_footer(doc: &Document, block: &Block) -> bool {
    // Finding the stamps may read the whole file, so the cheap test comes first.
    let has_date = doc.slice(&block.text).lines().any(|line| dates::find(line).is_some());
    has_date
        && dates::stamps(doc)
            .last()
            .is_some_and(|stamp| block.text.contains(&stamp.range.start))
}

/// The end of the last of a section's `blocks`, or of its heading if there are none.
fn end_of_blocks(doc: &Document, section: usize, blocks: &[Block]) -> usize {
    let heading = doc.sections()[section].heading;
    let mut end = heading.map_or(0, |heading| doc.blocks()[heading].end);
    for block in without_footer(doc, blocks) {
        let block_end = match block.kind {
            Kind::Row { header } if doc.blocks()[header].start == block.start => delimiter_row_end(doc, block),
            _ => block.end,
        };
        end = end.max(block_end);
    }
    end
}
