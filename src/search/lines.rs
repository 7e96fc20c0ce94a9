//! Finding words in lines of plain text.

use super::{EXCERPT_CHARS, Excerpt, Query, WordSet, fold, position};
use crate::text;

/// The most of a line that is kept before its first word, which then shows even on a narrow screen.
const MAX_LEAD_CHARS: usize = 24;
/// A line of this length shows whole anyway.
const SHORT_LINE_CHARS: usize = 64;

impl Query {
    /// The lines that best show all the words, in their order. There are none unless each word is in some line. An
    /// excerpt's `line` is its index in `lines`.
    pub fn best_lines(&self, lines: &[&str], most: usize) -> Vec<Excerpt> {
        let words_by_line = lines.iter().map(|line| self.words_in(&fold(line))).enumerate();
        let mut candidates: Vec<(usize, WordSet)> = words_by_line.filter(|(_, words)| *words != 0).collect();
        if candidates.iter().fold(0, |all, (_, words)| all | words) != self.all_words() {
            return Vec::new();
        }
        let mut shown: WordSet = 0;
        let mut excerpts = Vec::new();
        // Of equal lines the last wins, since it may correct the others.
        while excerpts.len() < most
            && let Some(&(line, words)) = candidates
                .iter()
                .max_by_key(|(_, words)| ((words & !shown).count_ones(), words.count_ones()))
        {
            shown |= words;
            candidates.retain(|(other, _)| lines[*other] != lines[line]);
            let text = self.near_first_word(lines[line]);
            excerpts.push(Excerpt { line, text });
        }
        excerpts.sort_by_key(|excerpt| excerpt.line);
        excerpts
    }

    fn near_first_word(&self, line: &str) -> String {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let folded = fold(&line);
        let first_word = self.words.iter().filter_map(|word| position(&folded, word)).min();
        let chars_before = folded[..first_word.unwrap_or(0)].chars().count();
        if chars_before <= MAX_LEAD_CHARS || line.chars().count() <= SHORT_LINE_CHARS {
            return text::shorten(&line, EXCERPT_CHARS);
        }
        let rest: String = line.chars().skip(chars_before - MAX_LEAD_CHARS).collect();
        let from_whole_word = match rest.split_once(' ') {
            Some((cut_word, after)) if cut_word.chars().count() < MAX_LEAD_CHARS => after,
            _ => &rest,
        };
        format!("…{}", text::shorten(from_whole_word, EXCERPT_CHARS))
    }
}
