//! The label that makes a heading one of a series of phases: "Phase 2", "Stage B", "3." or "第二阶段".

use super::clauses::clauses;
use super::id_prefix;
use crate::text;

/// Words for a phase that are joined to their number, before or after it.
const JOINED_WORDS: [&str; 5] = ["阶段", "단계", "段階", "フェーズ", "ステップ"];
const NUMERALS: &str = "第一二三四五六七八九十";
const ROMAN_DIGITS: &str = "ivx";
const MAX_TITLE_BYTES: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PhaseLabel {
    /// What the phases of one series share, in lower case. Empty where they are only numbered.
    pub series: String,
    pub number: String,
}

impl PhaseLabel {
    /// Of a heading or an item, as plain text.
    pub fn of(title: &str) -> Option<Self> {
        let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
        let title = &title[..title.floor_char_boundary(MAX_TITLE_BYTES)];
        if let Some(prefix) = id_prefix::leading(title) {
            let (series, number) = id_prefix::split(prefix.id);
            return Some(Self::new(&series.trim().to_lowercase(), number));
        }
        let key = text::key(clauses(title).next()?);
        let mut words = key.split(' ');
        let first = words.next()?;
        if id_prefix::is_id_word(first)
            && let Some(second) = words.next()
            && (second.len() == 1 || second.chars().all(|c| ROMAN_DIGITS.contains(c)))
        {
            return Some(Self::new(first, second));
        }
        let word = JOINED_WORDS.into_iter().find(|word| first.contains(word))?;
        let number = first.replace(word, "");
        let is_number = !number.is_empty() && number.chars().all(|c| c.is_ascii_digit() || NUMERALS.contains(c));
        is_number.then(|| Self::new(word, &number))
    }

    fn new(series: &str, number: &str) -> Self {
        Self {
            series: series.to_owned(),
            number: number.to_owned(),
        }
    }
}
