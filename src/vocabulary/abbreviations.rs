//! Abbreviations whose full stop does not end a sentence.

const ABBREVIATIONS: [&str; 5] = ["e.g.", "i.e.", " vs.", "np.", "z.B."];

pub fn ends_with_abbreviation(text: &str) -> bool {
    ABBREVIATIONS.iter().any(|abbreviation| text.ends_with(abbreviation))
}
