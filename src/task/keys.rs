//! The keys that notes and table rows are compared by. Two with the same key say the same thing.

use crate::markdown::inline;
use crate::text;

/// What two notes are compared by. Unlike an item's key it keeps all punctuation, which may be the whole point.
pub fn note_key(source: &str) -> String {
    plain_note_key(&inline::plain(source))
}

/// The key of a note that is plain text already. Making it plain again would take its `<!--` for a comment.
pub fn plain_note_key(plain: &str) -> String {
    let mut key = String::new();
    // Code and paths keep their case, which tells `rm -r` from `rm -R`, and one file from another.
    for (index, part) in plain.split('`').enumerate() {
        let is_code = index % 2 == 1;
        for word in part.split_inclusive(' ') {
            if is_code || word.contains('/') {
                key.push_str(word);
            } else {
                key.push_str(&word.to_lowercase());
            }
        }
    }
    match key.trim_end_matches('.') {
        "" => plain.to_owned(),
        key => key.to_owned(),
    }
}

/// An endpoint is known by two cells: its method and its path.
const ENDPOINT_KEY_CELLS: usize = 2;

/// What tells a table's row from the others: its first cell, or an endpoint's method and path.
pub fn row_key(header: &str, row: &str) -> String {
    let names = column_names(header);
    let mut first_names = names.iter().take(ENDPOINT_KEY_CELLS);
    let is_endpoint = first_names.any(|name| name == "method" || name == "verb");
    let key_cells = if is_endpoint { ENDPOINT_KEY_CELLS } else { 1 };
    let cells: Vec<&str> = inline::cells(row)
        .into_iter()
        .take(key_cells)
        .map(|cell| &row[cell])
        .collect();
    let plain = inline::plain(&cells.join(" ")).replace('`', "");

    let mut segments = Vec::new();
    for segment in plain.trim_end_matches('/').split('/') {
        // `/users/:id` and `/users/{user_id}` are one route.
        let is_parameter = is_endpoint && segment.starts_with([':', '{', '<', '[']);
        segments.push(if is_parameter {
            "*".to_owned()
        } else {
            segment.to_lowercase()
        });
    }
    segments.join("/")
}

/// The keys of a header row's cells.
pub fn column_names(header: &str) -> Vec<String> {
    let cells = inline::cells(header);
    cells.into_iter().map(|cell| text::key(&header[cell])).collect()
}
