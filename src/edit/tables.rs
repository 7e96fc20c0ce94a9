//! Merging rows into a section's table: a row replaces the one with the same key, and is otherwise added.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::sections;
use crate::error::fail;
use crate::markdown::{Block, Document, Edit, Kind, inline, literal};
use crate::task::NoteEntry;
use crate::task::keys::{column_names, row_key};
use crate::text;

pub fn cells(row: &str) -> Vec<String> {
    inline::cells(row)
        .into_iter()
        .map(|cell| row[cell].to_owned())
        .collect()
}

pub fn line(cells: &[String]) -> String {
    format!("| {} |", cells.join(" | "))
}

/// The entries, with each endpoint as a row for the section's inventory, however it was typed: `GET /a tested`,
/// `GET | /a | tested` or `| GET /a | tested |`. It would otherwise stand beside its own row.
pub fn with_endpoint_rows(doc: &Document, section: usize, entries: &[NoteEntry]) -> Vec<NoteEntry> {
    let last_table = doc.subtree(section).iter().rev().find_map(|block| match block.kind {
        Kind::Row { header } => Some(column_names(doc.slice(&doc.blocks()[header].text))),
        _ => None,
    });
    if !matches!(last_table.as_deref(), Some([method, _, status, ..]) if method == "method" && status == "status") {
        return entries.to_vec();
    }
    let (mut rows, mut others) = (Vec::new(), Vec::new());
    for entry in entries {
        match entry {
            NoteEntry::Text(text) if let Some(row) = endpoint_row(text.trim().trim_start_matches("- ")) => {
                rows.push(row)
            }
            NoteEntry::Table {
                header: None,
                rows: typed,
            } => {
                rows.extend(typed.iter().map(|row| endpoint_row(row).unwrap_or_else(|| row.clone())));
            }
            _ => others.push(entry.clone()),
        }
    }
    others.extend((!rows.is_empty()).then_some(NoteEntry::Table { header: None, rows }));
    others
}

fn endpoint_row(text: &str) -> Option<String> {
    const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
    const STATUSES: [&str; 3] = ["designed", "implemented", "tested"];
    let is_gap = |c: char| c.is_whitespace() || "|`".contains(c);
    let (method, rest) = text.trim_start_matches(is_gap).split_once(is_gap)?;
    let (path, rest) = rest.trim_start_matches(is_gap).split_once(is_gap)?;
    let (method, path) = (method.to_uppercase(), path.trim_end_matches(':'));
    let is_row_already = text.starts_with('|') && cells(text).first().is_some_and(|first| !first.contains(' '));
    if !METHODS.contains(&method.as_str()) || !path.starts_with('/') || text.contains('\n') || is_row_already {
        return None;
    }
    let others = if text.contains('|') {
        cells(rest.trim_start_matches(is_gap))
    } else {
        // Without a status it is a remark, such as "GET /a is slow".
        let is_punctuation = |c: char| c.is_whitespace() || "`:,;.-—–()".contains(c);
        let rest = rest.trim_start_matches(is_punctuation);
        let (status, notes) = rest.split_once(is_punctuation).unwrap_or((rest, ""));
        let status = Some(status.to_lowercase()).filter(|status| STATUSES.contains(&status.as_str()))?;
        let notes = notes.trim_start_matches([' ', ':', ',', ';', '-', '—', '–']);
        [status, notes.to_owned()]
            .into_iter()
            .filter(|cell| !cell.is_empty())
            .collect()
    };
    Some(line(&[vec![method, path.to_owned()], others].concat()))
}

pub fn merge(doc: &Document, section: usize, header: Option<&str>, rows: &[String]) -> Result<Vec<Edit>> {
    let given = header.map(column_names);
    let rows_of_tables = doc
        .subtree(section)
        .chunk_by(|a, b| a.kind == b.kind)
        .filter(|run| matches!(run[0].kind, Kind::Row { .. }));
    let has_key_column = |table: &&[Block]| {
        given.as_ref().is_none_or(|given| {
            column_names(doc.slice(&table[0].text))
                .first()
                .is_some_and(|key| given.contains(key))
        })
    };
    let tables: Vec<&[Block]> = rows_of_tables.filter(has_key_column).collect();
    let Some(own_header) = tables.last().map(|table| doc.slice(&table[0].text)).or(header) else {
        return Err(fail(
            format!("{} has no table for the row", doc.sections()[section].title),
            "give the row together with a header row and a |---| line",
        ));
    };
    let names = column_names(own_header);
    let is_alike = |table: &&&[Block]| column_names(doc.slice(&table[0].text)) == names;
    let there: Vec<&Block> = tables.iter().filter(is_alike).flat_map(|table| &table[1..]).collect();
    let arranged: Vec<_> = rows
        .iter()
        .map(|row| arrange(&names, header, &literal::line(row)))
        .collect();
    let written = |values: &[Option<String>]| {
        line(
            &values
                .iter()
                .map(|value| value.clone().unwrap_or_default())
                .collect::<Vec<_>>(),
        )
    };
    // A first cell that repeats, in the file or among the new rows, is a category and no key. An endpoint is always one.
    let mut categories = HashSet::new();
    for side in [
        there
            .iter()
            .map(|block| doc.slice(&block.text).to_owned())
            .collect::<Vec<_>>(),
        arranged.iter().map(|values| written(values)).collect(),
    ] {
        let mut seen = HashSet::new();
        categories.extend(
            side.iter()
                .map(|row| row_key(own_header, row))
                .filter(|key| !seen.insert(key.clone()) && !key.contains(" /")),
        );
    }
    let key = |row: &str| {
        Some(row_key(own_header, row))
            .filter(|key| !categories.contains(key))
            .unwrap_or_else(|| line(&cells(row)))
    };
    // For each key, the cells that its row has so far and, if it is in the file, its block.
    let mut merged: Vec<(Vec<String>, Option<&Block>)> = Vec::new();
    let mut positions = HashMap::new();
    for block in there {
        positions.entry(key(doc.slice(&block.text))).or_insert(merged.len());
        merged.push((cells(doc.slice(&block.text)), Some(block)));
    }
    for values in arranged {
        let position = *positions.entry(key(&written(&values))).or_insert(merged.len());
        if position == merged.len() {
            merged.push((Vec::new(), None));
        }
        let cells = &mut merged[position].0;
        cells.resize(cells.len().max(names.len()), String::new());
        for (column, (cell, value)) in cells.iter_mut().zip(values).enumerate() {
            // `get` names the row of `GET`, and is no reason to respell it.
            let is_news = |value: &String| column > 0 || !value.eq_ignore_ascii_case(cell);
            *cell = value.filter(is_news).unwrap_or_else(|| std::mem::take(cell));
        }
    }
    let (mut edits, mut added) = (Vec::new(), Vec::new());
    for (now, block) in merged {
        match block {
            Some(block) if cells(doc.slice(&block.text)) != now => {
                edits.push(Edit::new(block.text.clone(), line(&now)));
            }
            Some(_) => {}
            None => added.push(line(&now)),
        }
    }
    match tables.last() {
        _ if added.is_empty() => {}
        // A table with no rows ends in the line under its header.
        Some([header]) => {
            edits.push(doc.insert_after(doc.line_at(doc.next_line(header.end)).end, &added.join("\n"), false));
        }
        Some(table) => edits.push(doc.insert_after(table[table.len() - 1].end, &added.join("\n"), false)),
        None => {
            let table = format!(
                "{}\n{}|\n{}",
                line(&cells(&literal::line(own_header))),
                "|---".repeat(names.len()),
                added.join("\n")
            );
            edits.push(doc.insert_after(sections::body_end(doc, section), &table, true));
        }
    }
    Ok(edits)
}

/// A row's values in the table's columns. Those that have no column there join the last one, so that none is lost.
fn arrange(names: &[String], header: Option<&str>, row: &str) -> Vec<Option<String>> {
    let labels = header.map(cells).unwrap_or_default();
    let (mut values, mut spare) = (vec![None; names.len()], Vec::new());
    for (index, value) in cells(row).into_iter().enumerate() {
        let free = |column: &usize| values.get(*column) == Some(&None);
        match labels.get(index) {
            Some(label) => match (0..names.len())
                .filter(free)
                .find(|&column| names[column] == text::key(label))
            {
                Some(column) => values[column] = Some(value),
                None => spare.extend((!value.is_empty()).then(|| format!("{label}: {value}"))),
            },
            None if free(&index) => values[index] = Some(value),
            None => spare.push(value),
        }
    }
    if let Some(last) = values.last_mut().filter(|_| !spare.is_empty()) {
        *last = Some(
            last.take()
                .into_iter()
                .chain(spare)
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join("; "),
        );
    }
    values
}
