//! Table rows as items, in tables that have a status column.

use super::checkbox::Checkbox;
use super::marks::{MarkStyle, StateMark};
use crate::markdown::{Document, Kind, inline};
use crate::task::State;
use crate::vocabulary::item_words;

/// The columns of a table that tracks work.
pub struct StatusColumns {
    pub status: usize,
    /// The column that names a row, after the one that numbers it if there is one.
    pub names: Vec<usize>,
}

pub fn status_columns(header: &str) -> Option<StatusColumns> {
    let cells = inline::cells(header);
    let label = |column: usize| &header[cells[column].clone()];
    let status = (0..cells.len()).find(|&column| item_words::is_status_label(label(column)))?;
    let mut others = (0..cells.len()).filter(|&column| column != status);
    let first = others.next()?;
    let mut names = vec![first];
    if item_words::is_row_number_label(label(first))
        && let Some(second) = others.next()
    {
        names.push(second);
    }
    Some(StatusColumns { status, names })
}

pub fn find(doc: &Document) -> Vec<Checkbox> {
    let mut found = Vec::new();
    let mut columns = None;
    for (index, block) in doc.blocks().iter().enumerate() {
        let Kind::Row { header } = block.kind else {
            continue;
        };
        if header == index {
            columns = status_columns(doc.slice(&block.text));
        } else if let Some(columns) = &columns
            && let Some(checkbox) = read_row(doc, index, columns)
        {
            found.push(checkbox);
        }
    }
    found
}

fn read_row(doc: &Document, index: usize, columns: &StatusColumns) -> Option<Checkbox> {
    let block = &doc.blocks()[index];
    let row = doc.slice(&block.text);
    let cells = inline::cells(row);
    let in_row = cells.get(columns.status)?;
    let status_cell = block.start + in_row.start..block.start + in_row.end;
    // A status in the writer's own words is open: in doubt, work is unfinished.
    let mark = StateMark::at_start_of(doc, &status_cell).unwrap_or(StateMark {
        state: State::Open,
        style: MarkStyle::Word,
        range: status_cell,
    });
    let names: Vec<String> = columns
        .names
        .iter()
        .filter_map(|&column| cells.get(column))
        .map(|cell| inline::plain(&row[cell.clone()]))
        .filter(|name| !name.is_empty())
        .collect();
    Some(Checkbox::new(index, mark, names.join(": ")))
}
