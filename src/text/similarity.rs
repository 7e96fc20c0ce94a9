//! How alike two texts are. Similarity only suggests: it never chooses.

/// The candidate that is most like `wrong`, if any is close. For suggestions only: it never chooses.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // One slip in a short word leaves too little of it to score.
    let wanted_is_short = (2..12).contains(&wrong.len());
    candidates
        .into_iter()
        .map(|candidate| (likeness(wrong, candidate), candidate))
        .filter(|(score, candidate)| *score >= 0.8 || wanted_is_short && strsim::osa_distance(wrong, candidate) == 1)
        .reduce(|best, other| if other.0 > best.0 { other } else { best })
        .map(|(_, candidate)| candidate)
}

/// From 0 to 1. Only the start of each text counts, since the measure is quadratic.
pub fn likeness(a: &str, b: &str) -> f64 {
    let start = |text: &str| text[..text.floor_char_boundary(120)].to_lowercase();
    strsim::jaro_winkler(&start(a), &start(b))
}
