//! Splits a heading or an item into clauses.

/// The parts of `text` between brackets, colons, dashes and emoji.
pub fn clauses(text: &str) -> impl Iterator<Item = &str> {
    let divides = |c: char| {
        matches!(
            c,
            '(' | ')' | '[' | ']' | ':' | ',' | ';' | '|' | '—' | '–' | '（' | '）' | '：' | '，' | '【' | '】'
        ) || matches!(c, '\u{2190}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}')
    };
    text.split(divides)
        .flat_map(|part| part.split(" - "))
        .map(str::trim)
        .filter(|clause| !clause.is_empty())
}
