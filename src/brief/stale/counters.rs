//! Counts of progress that someone keeps by hand. They fall behind, and the brief's title gives the checklist's own.

use super::file::WeighedFile;
use crate::brief::part::Part;
use crate::brief::stale_reason::Reason;
use crate::markdown::{Kind, inline};
use crate::task::notes::{Entry, plain};
use crate::text;
use crate::vocabulary::id_prefix;
use crate::vocabulary::item_words::DONE;
use crate::vocabulary::note_words::{BESIDE_COUNT, COUNTED, PROGRESS};

pub fn weigh(file: &mut WeighedFile) {
    for section in file.sections() {
        let place = file.places[section];
        if file.marks[section].is_some() || place.is_kept_up_to_date() {
            continue;
        }
        let entries = file.entries[section];
        let mut counts = Vec::new();
        for table in entries.chunk_by(|row, next| row.block.kind == next.block.kind) {
            if let [header, first_row, ..] = table
                && matches!(header.block.kind, Kind::Row { .. })
                && !first_row.is_in_item
                && counts_phases(header, first_row)
            {
                counts.push(header.extent.start..table[table.len() - 1].extent.end);
            }
        }
        let is_status = |entry: &&Entry| {
            entry.is_note()
                && !file.is_written_to[section]
                && (file.is_top(section) || file.part_of(section, entry) == Some(Part::State))
        };
        for entry in entries.iter().filter(is_status) {
            let is_progress = PROGRESS.is(&text::key(entry.label));
            if is_progress && entry.parent.is_none() && is_count(&plain(file.doc.slice(&entry.value))) {
                counts.push(entry.range.clone());
            }
        }
        for count in counts {
            file.stale.removed.add(count, Reason::ReplacedByChecklist);
        }
    }
}

/// Whether a table has a column of phases, and one of counts that is headed "Progress".
fn counts_phases(header: &Entry, first_row: &Entry) -> bool {
    let cells = |row: &Entry| -> Vec<String> {
        let cells = inline::cells(row.source).into_iter();
        cells.map(|cell| plain(&row.source[cell])).collect()
    };
    let names: Vec<String> = cells(header).iter().map(|name| text::key(name)).collect();
    let mut columns = names.iter().zip(cells(first_row));
    names.iter().any(|name| id_prefix::word_ending(name).is_some())
        && columns.any(|(name, value)| PROGRESS.is(name) && is_count(&value))
}

/// Whether a text is a fraction or a percentage, with no other words than "tasks done" and the like.
fn is_count(text: &str) -> bool {
    let is_expected = |word: &str| [DONE, COUNTED, BESIDE_COUNT].iter().any(|list| list.is(word));
    let lower = text.to_lowercase();
    let mut words = lower
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty());
    text.contains(['/', '%']) && text.contains(|c: char| c.is_ascii_digit()) && words.all(is_expected)
}
