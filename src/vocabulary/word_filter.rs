//! A quick test for a list of phrases, which nearly every text fails. A listing asks it of every open item.

use crate::text::{self, WordList};

const LETTERS: usize = 26;

/// A text can hold a phrase only if it holds the phrase's longest word.
pub struct WordFilter {
    longest_words: Vec<&'static str>,
    /// For each letter, a bit for the length of each of those words that starts with it.
    lengths_by_initial: [u64; LETTERS],
}

impl WordFilter {
    pub fn new(lists: &[WordList]) -> Self {
        let phrases = lists.iter().flat_map(|list| list.phrases());
        let longest_words: Vec<&str> = phrases
            .filter_map(|phrase| phrase.split(' ').max_by_key(|word| word.len()))
            .collect();
        let mut lengths_by_initial = [0; LETTERS];
        for word in &longest_words {
            if let Some(initial) = initial_of(word.as_bytes()) {
                lengths_by_initial[initial] |= length_bit(word.len());
            }
        }
        Self {
            longest_words,
            lengths_by_initial,
        }
    }

    /// False only if `text` holds none of the phrases as whole words.
    pub fn may_match(&self, text: &str) -> bool {
        if text.is_ascii() {
            let mut words = text.as_bytes().split(|byte| !byte.is_ascii_alphabetic());
            return words.any(|word| self.has_ascii_word(word));
        }
        // Some scripts put no spaces between words.
        let key = text::key(text);
        // Most such texts are English with a dash or an emoji, which a key leaves out.
        let is_foreign = !key.is_ascii();
        let may_be_in_key = |word: &str| (is_foreign || word.is_ascii()) && key.contains(word);
        self.longest_words.iter().copied().any(may_be_in_key)
    }

    fn has_ascii_word(&self, word: &[u8]) -> bool {
        initial_of(word).is_some_and(|initial| self.lengths_by_initial[initial] & length_bit(word.len()) != 0)
            && self
                .longest_words
                .iter()
                .any(|listed| listed.as_bytes().eq_ignore_ascii_case(word))
    }
}

/// The place in the alphabet of the word's first letter.
fn initial_of(word: &[u8]) -> Option<usize> {
    let first = word.first().filter(|first| first.is_ascii_alphabetic())?;
    Some(usize::from(first.to_ascii_lowercase() - b'a'))
}

/// Very long words share a bit with shorter ones, which costs only a comparison.
fn length_bit(length: usize) -> u64 {
    1 << (length % u64::BITS as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_passes_only_with_the_longest_word_of_a_phrase() {
        let filter = WordFilter::new(&[WordList::new("waits for|зависит от"), WordList::new("依存")]);
        for text in ["It WAITS.", "(waits)", "café waits", "Зависит от 2", "T1に依存する"] {
            assert!(filter.may_match(text), "{text}");
        }
        for text in ["", "for", "awaits", "wants", "café"] {
            assert!(!filter.may_match(text), "{text}");
        }
    }
}
