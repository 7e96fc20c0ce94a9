//! Finds keys, tokens, passwords and private spans, so that they are not saved.
//!
//! Notes are full of hashes and long names, which must stay. So a word is masked only on evidence: its own shape
//! (`tokens`), a name before it (`labels`), or its place in a command (`commands`). Every rule is linear in the text.

mod commands;
mod labels;
mod private;
mod shape;
#[cfg(test)]
mod tests;
mod tokens;
mod unclear;
mod value;
mod words;

use std::collections::HashSet;
use std::ops::Range;

pub use unclear::names_unclear_credential;

pub const MASK: &str = "[masked]";
/// A bullet, a number or the marks of a heading.
const MAX_MARKER_LEN: usize = 4;

/// The text without its `<private>` spans, and with `[masked]` for each secret. Mask before cutting a text, since half
/// of a secret or of a span is not recognised.
pub fn mask(text: &str) -> String {
    let text = private::without_private_spans(text);
    let mut masked = String::with_capacity(text.len());
    let mut copied_to = 0;
    for secret in find(&text) {
        if secret.start >= copied_to {
            masked += &text[copied_to..secret.start];
            masked += MASK;
        }
        copied_to = copied_to.max(secret.end);
    }
    masked + &text[copied_to..]
}

/// As [`mask`], for the answer to a question. If the question names a credential, it is the answer's label.
pub fn mask_answer(question: &str, answer: &str) -> String {
    const LABEL: &str = "the password is ";
    if labels::labels(question).next().is_none() {
        return mask(answer);
    }
    let masked = mask(&format!("{LABEL}{answer}"));
    masked.strip_prefix(LABEL).unwrap_or(MASK).to_owned()
}

/// For a masked document that cannot be held back whole: each unclear line is masked, after its bullet or number.
pub fn without_unclear_lines(text: &str) -> String {
    let is_marker = |word: &&str| word.len() <= MAX_MARKER_LEN && !word.contains(char::is_alphabetic);
    let mut kept = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match line.split_whitespace().find(|word| !is_marker(word)) {
            Some(first) if names_unclear_credential(line) => {
                kept.extend([
                    &line[..range_in(line, first).start],
                    MASK,
                    &line[line.trim_end().len()..],
                ]);
            }
            _ => kept += line,
        }
    }
    kept
}

/// The number of the first line of `after` that holds a secret and was not in `before`.
pub fn first_added_line(before: &str, after: &str) -> Option<usize> {
    let old_lines: HashSet<&str> = before.lines().collect();
    let is_new_secret = |line: &str| !old_lines.contains(line) && !find(line).is_empty();
    Some(after.lines().position(is_new_secret)? + 1)
}

/// Where the secrets are, in the order of their starts. They may overlap.
fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    tokens::find(text, &mut found);
    labels::find(text, &mut found);
    commands::find(text, &mut found);
    found.sort_by_key(|secret| secret.start);
    found
}

/// Each run of the characters that `belongs` accepts.
fn runs(text: &str, belongs: fn(char) -> bool) -> impl Iterator<Item = &str> {
    text.split(move |character| !belongs(character))
        .filter(|run| !run.is_empty())
}

/// Where `part`, which is a slice of `text`, lies in it.
fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
