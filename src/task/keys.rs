//! The keys that notes and table rows are compared by. Two with the same key say the same thing.

use crate::markdown::inline::{self, TokenKind};
use crate::text;
use crate::vocabulary::note_words::METHOD_COLUMNS;

/// What two notes are compared by. Unlike an item's key it keeps all punctuation, which may be the whole point.
pub fn note_key(source: &str) -> String {
    plain_note_key(&inline::plain(source))
}

/// The key of a note that is plain text already. Making it plain again would take its `<!--` for a comment.
pub fn plain_note_key(plain: &str) -> String {
    let mut key = String::new();
    let mut prose_start = 0;
    // Code keeps its case, which tells `rm -r` from `rm -R`.
    for code in inline::tokens(plain).filter(|token| token.kind == TokenKind::Code) {
        push_prose(&mut key, &plain[prose_start..code.range.start]);
        key.push_str(code.source);
        prose_start = code.range.end;
    }
    push_prose(&mut key, &plain[prose_start..]);
    key.retain(|c| c != '`');
    match key.trim_end_matches('.') {
        "" => plain.to_owned(),
        key => key.to_owned(),
    }
}

/// Adds the words in lower case, apart from paths, where case tells one file from another.
fn push_prose(key: &mut String, prose: &str) {
    for word in prose.split_inclusive(' ') {
        if word.contains('/') {
            key.push_str(word);
        } else {
            key.push_str(&word.to_lowercase());
        }
    }
}

/// An endpoint is known by two cells: its method and its path.
const ENDPOINT_KEY_CELLS: usize = 2;

/// What tells a table's row from the others: its first cell, or an endpoint's method and path.
pub fn row_key(header: &str, row: &str) -> String {
    let names = column_names(header);
    let mut first_names = names.iter().take(ENDPOINT_KEY_CELLS);
    let is_endpoint = first_names.any(|name| METHOD_COLUMNS.is(name));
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

#[cfg(test)]
mod tests {
    use super::note_key;

    #[test]
    fn case_counts_only_in_code_and_paths() {
        assert_eq!(note_key("Never run `rm -R` in Src/App."), "never run rm -R in Src/App");
        assert_ne!(note_key("Use ``rm -R``"), note_key("Use ``rm -r``"));
        assert_eq!(note_key("A stray ` Is Text"), note_key("a stray ` is text"));
    }
}
