//! Splits a heading or an item into the parts that each say one thing.

/// The parts of `text` between brackets, colons, dashes and emoji.
pub fn clauses(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| is_dividing_punctuation(c) || is_arrow_or_emoji(c))
        .flat_map(|part| part.split(" - "))
        .map(str::trim)
        .filter(|clause| !clause.is_empty())
}

fn is_dividing_punctuation(c: char) -> bool {
    matches!(
        c,
        '(' | ')' | '[' | ']' | ':' | ',' | ';' | '|' | '—' | '–' | '（' | '）' | '：' | '，' | '【' | '】'
    )
}

fn is_arrow_or_emoji(c: char) -> bool {
    matches!(c, '\u{2190}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}')
}
