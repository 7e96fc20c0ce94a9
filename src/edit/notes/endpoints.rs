//! Reading an endpoint as a row for an API task's inventory, however it was typed: `GET /a tested`,
//! `GET | /a | tested` or `| GET /a | tested |`. It would otherwise stand beside its own row.

use super::tables::{cells, row_line};
use crate::markdown::{Document, Kind};
use crate::task::NoteEntry;
use crate::task::keys::column_names;
use crate::vocabulary::note_words::{ENDPOINT_STATUSES, HTTP_METHODS};

/// Whether the section's last table has the columns of an inventory: method, path and status.
pub fn has_inventory(doc: &Document, section: usize) -> bool {
    for block in doc.subtree(section).iter().rev() {
        if let Kind::Row { header } = block.kind {
            let names = column_names(doc.slice(&doc.blocks()[header].text));
            return matches!(&names[..], [method, _path, status, ..] if method == "method" && status == "status");
        }
    }
    false
}

/// The entries, with all their endpoints gathered into one table at the end.
pub fn as_rows(entries: &[NoteEntry]) -> Vec<NoteEntry> {
    let mut rows = Vec::new();
    let mut result = Vec::new();
    for entry in entries {
        match entry {
            NoteEntry::Text(text) if let Some(row) = endpoint_row(text.trim().trim_start_matches("- ")) => {
                rows.push(row);
            }
            NoteEntry::Table {
                header: None,
                rows: typed,
            } => {
                for row in typed {
                    rows.push(endpoint_row(row).unwrap_or_else(|| row.clone()));
                }
            }
            _ => result.push(entry.clone()),
        }
    }
    if !rows.is_empty() {
        result.push(NoteEntry::Table { header: None, rows });
    }
    result
}

/// None if the text is no endpoint, or is a proper row already.
fn endpoint_row(text: &str) -> Option<String> {
    let is_gap = |c: char| c.is_whitespace() || "|`".contains(c);
    let (method, rest) = text.trim_start_matches(is_gap).split_once(is_gap)?;
    let (path, rest) = rest.trim_start_matches(is_gap).split_once(is_gap)?;
    let method = method.to_uppercase();
    let path = path.trim_end_matches(':');
    let is_endpoint = HTTP_METHODS.contains(&method.as_str()) && path.starts_with('/') && !text.contains('\n');
    let is_row_already = text.starts_with('|') && cells(text).first().is_some_and(|first| !first.contains(' '));
    if !is_endpoint || is_row_already {
        return None;
    }
    let mut row = vec![method, path.to_owned()];
    if text.contains('|') {
        row.extend(cells(rest.trim_start_matches(is_gap)));
    } else {
        row.extend(status_and_notes(rest)?);
    }
    Some(row_line(&row))
}

/// The cells for the words after a path. None if they start with no status, as in the remark "GET /a is slow".
fn status_and_notes(words: &str) -> Option<Vec<String>> {
    let is_punctuation = |c: char| c.is_whitespace() || "`:,;.-—–()".contains(c);
    let words = words.trim_start_matches(is_punctuation);
    let (status, notes) = words.split_once(is_punctuation).unwrap_or((words, ""));
    let status = status.to_lowercase();
    if !ENDPOINT_STATUSES.is(&status) {
        return None;
    }
    match notes.trim_start_matches([' ', ':', ',', ';', '-', '—', '–']) {
        "" => Some(vec![status]),
        notes => Some(vec![status, notes.to_owned()]),
    }
}
