//! How alike two texts are. Similarity only suggests: it never chooses.

use std::ops::Range;

/// The least likeness for which a candidate is suggested.
const MIN_LIKENESS: f64 = 0.8;
/// One slip in a word of this many bytes leaves too little of it to reach that likeness.
const SHORT_WORD_BYTES: Range<usize> = 2..12;
/// Only the start of each text is compared, since the measure is quadratic.
const MAX_COMPARED_BYTES: usize = 120;

/// The first of the candidates that are most like `wrong`, if any is close.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let is_short = SHORT_WORD_BYTES.contains(&wrong.len());
    let mut best = None;
    let mut best_score = f64::NEG_INFINITY;
    for candidate in candidates {
        let score = likeness(wrong, candidate);
        let is_close = score >= MIN_LIKENESS || is_short && strsim::osa_distance(wrong, candidate) == 1;
        if is_close && score > best_score {
            best = Some(candidate);
            best_score = score;
        }
    }
    best
}

/// From 0 to 1.
pub fn likeness(a: &str, b: &str) -> f64 {
    let start = |text: &str| text[..text.floor_char_boundary(MAX_COMPARED_BYTES)].to_lowercase();
    strsim::jaro_winkler(&start(a), &start(b))
}
