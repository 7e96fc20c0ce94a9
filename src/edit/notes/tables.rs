//! Merging rows into a section's table: a row replaces the one with the same key, and is otherwise added.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use crate::error::ErrorKind;
use crate::markdown::{Block, Document, Edit, Kind, inline, literal};
use crate::task::keys::{column_names, row_key};
use crate::task::section_ends::{body_end, delimiter_row_end};
use crate::text;

/// The Markdown of each of a row's cells.
pub fn cells(row: &str) -> Vec<String> {
    inline::cells(row)
        .into_iter()
        .map(|cell| row[cell].to_owned())
        .collect()
}

pub fn row_line(cells: &[String]) -> String {
    format!("| {} |", cells.join(" | "))
}

/// The edits that merge `rows` into the section. With no `header`, they follow the columns of its last table.
pub fn merge(doc: &Document, section: usize, header: Option<&str>, rows: &[String]) -> Result<Vec<Edit>> {
    let tables = tables_that_fit(doc, section, header);
    let last_table = tables.last();
    let Some(target_header) = last_table.map(|table| doc.slice(&table.header.text)).or(header) else {
        return Err(ErrorKind::BadInput.error(
            format!("{} has no table for the row", doc.sections()[section].title),
            "give the row together with a header row and a |---| line",
        ));
    };
    let columns = column_names(target_header);
    // Tables with the same columns are one table that subheadings divide.
    let old_rows: Vec<&Block> = tables
        .iter()
        .filter(|table| table.columns == columns)
        .flat_map(|table| table.rows)
        .collect();
    let given_rows: Vec<GivenRow> = rows
        .iter()
        .map(|row| GivenRow::arrange(&literal::line(row), header, &columns))
        .collect();

    let mut edits = Vec::new();
    let mut new_lines = Vec::new();
    for row in merge_rows(doc, target_header, &old_rows, given_rows) {
        match row.block {
            Some(block) if cells(doc.slice(&block.text)) == row.cells => {}
            Some(block) => edits.push(Edit::new(block.text.clone(), row_line(&row.cells))),
            None => new_lines.push(row_line(&row.cells)),
        }
    }
    if !new_lines.is_empty() {
        let new_lines = new_lines.join("\n");
        edits.push(match last_table {
            Some(table) => doc.insert_after(table.end(doc), &new_lines, false),
            None => {
                let header_line = row_line(&cells(&literal::line(target_header)));
                let table = format!("{header_line}\n{}|\n{new_lines}", "|---".repeat(columns.len()));
                doc.insert_after(body_end(doc, section), &table, true)
            }
        });
    }
    Ok(edits)
}

struct TableInFile<'a> {
    header: &'a Block,
    /// The keys of the header's cells.
    columns: Vec<String>,
    rows: &'a [Block],
}

impl TableInFile<'_> {
    fn end(&self, doc: &Document) -> usize {
        match self.rows.last() {
            Some(last_row) => last_row.end,
            None => delimiter_row_end(doc, self.header),
        }
    }
}

/// The section's tables whose first column is among those of `given_header`, or all of them if none is given.
fn tables_that_fit<'a>(doc: &'a Document, section: usize, given_header: Option<&str>) -> Vec<TableInFile<'a>> {
    let given_columns = given_header.map(column_names);
    let mut tables = Vec::new();
    // The rows of one table have one kind, since the kind names their header.
    for blocks in doc.subtree(section).chunk_by(|a, b| a.kind == b.kind) {
        if let [header, rows @ ..] = blocks
            && matches!(header.kind, Kind::Row { .. })
        {
            let columns = column_names(doc.slice(&header.text));
            let fits = match &given_columns {
                Some(given) => columns.first().is_some_and(|first| given.contains(first)),
                None => true,
            };
            if fits {
                tables.push(TableInFile { header, columns, rows });
            }
        }
    }
    tables
}

/// A row to merge, in the columns of the table that it goes to.
struct GivenRow {
    /// None for a column that the row says nothing about.
    values: Vec<Option<String>>,
}

impl GivenRow {
    /// Puts each cell into the column with its label, or without a header into the column at its position.
    fn arrange(row: &str, header: Option<&str>, columns: &[String]) -> Self {
        let labels = header.map(cells).unwrap_or_default();
        let mut values = vec![None; columns.len()];
        let mut left_over = Vec::new();
        for (position, value) in cells(row).into_iter().enumerate() {
            let is_free = |column: usize| values.get(column) == Some(&None);
            let Some(label) = labels.get(position) else {
                if is_free(position) {
                    values[position] = Some(value);
                } else {
                    left_over.push(value);
                }
                continue;
            };
            let name = text::key(label);
            match (0..columns.len()).find(|&column| is_free(column) && columns[column] == name) {
                Some(column) => values[column] = Some(value),
                None if value.is_empty() => {}
                None => left_over.push(format!("{label}: {value}")),
            }
        }
        // Cells that have no column join the last one, so that none is lost.
        if !left_over.is_empty()
            && let Some(last) = values.last_mut()
        {
            left_over.insert(0, last.take().unwrap_or_default());
            left_over.retain(|part| !part.is_empty());
            *last = Some(left_over.join("; "));
        }
        Self { values }
    }

    fn line(&self) -> String {
        let values = self.values.iter().cloned();
        row_line(&values.map(Option::unwrap_or_default).collect::<Vec<_>>())
    }
}

/// A row as it is to be written.
struct MergedRow<'a> {
    cells: Vec<String>,
    /// None for a row that is not in the file yet.
    block: Option<&'a Block>,
}

impl MergedRow<'_> {
    fn overwrite_with(&mut self, given: GivenRow) {
        if self.cells.len() < given.values.len() {
            self.cells.resize(given.values.len(), String::new());
        }
        for (column, value) in given.values.into_iter().enumerate() {
            let Some(value) = value else { continue };
            // `get` names the row of `GET`, and is no reason to respell it.
            let only_respells_key = column == 0 && value.eq_ignore_ascii_case(&self.cells[column]);
            if !only_respells_key {
                self.cells[column] = value;
            }
        }
    }
}

/// The old rows with the given values written over them, and then the rows that are new.
fn merge_rows<'a>(
    doc: &Document,
    header: &str,
    old_rows: &[&'a Block],
    given_rows: Vec<GivenRow>,
) -> Vec<MergedRow<'a>> {
    // A first cell that repeats, in the file or among the given rows, is a category. Such rows go by all their cells.
    let mut categories = repeated_keys(header, old_rows.iter().map(|block| doc.slice(&block.text)));
    categories.extend(repeated_keys(header, given_rows.iter().map(GivenRow::line)));
    let identity = |row: &str| {
        let key = row_key(header, row);
        if categories.contains(&key) {
            row_line(&cells(row))
        } else {
            key
        }
    };

    let mut merged = Vec::new();
    let mut positions = HashMap::new();
    for &block in old_rows {
        let row = doc.slice(&block.text);
        positions.entry(identity(row)).or_insert(merged.len());
        merged.push(MergedRow {
            cells: cells(row),
            block: Some(block),
        });
    }
    for given in given_rows {
        let position = *positions.entry(identity(&given.line())).or_insert_with(|| {
            merged.push(MergedRow {
                cells: Vec::new(),
                block: None,
            });
            merged.len() - 1
        });
        merged[position].overwrite_with(given);
    }
    merged
}

/// The keys that several of `rows` have. An endpoint, such as `get /users`, is never among them: it is always one row.
fn repeated_keys(header: &str, rows: impl Iterator<Item = impl AsRef<str>>) -> HashSet<String> {
    let mut seen = HashSet::new();
    let mut repeated = HashSet::new();
    for row in rows {
        let key = row_key(header, row.as_ref());
        let is_endpoint = key.contains(" /");
        if !is_endpoint && !seen.insert(key.clone()) {
            repeated.insert(key);
        }
    }
    repeated
}
