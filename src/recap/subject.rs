//! What a first message is about: its telling words, and the files that it names.

use memchr::memmem;

use crate::text::{self, is_unspaced, start_and_end};
use crate::vocabulary::conversation::{asks_to_resume, is_common};

/// Of a longer message only the start and the end are read.
const MAX_READ_CHARS: usize = 1_500;
const MAX_WORDS: usize = 40;
const MIN_WORD_CHARS: usize = 3;
/// More mentions of a word than this tell nothing more.
const MAX_MENTIONS: usize = 20;

#[derive(Default)]
pub struct Subject {
    pub asks_to_resume: bool,
    /// In lower case, and without the endings of English plurals and verbs.
    pub(super) words: Vec<String>,
    /// In lower case, and without their folders.
    pub(super) files: Vec<String>,
}

impl Subject {
    pub fn of(message: &str) -> Self {
        let message = start_and_end(message, MAX_READ_CHARS).to_lowercase();
        let mut subject = Self {
            asks_to_resume: asks_to_resume(&text::key(&message)),
            ..Self::default()
        };
        for token in message.split_whitespace() {
            // The folders of a path, and the parts of an address, are the same in most of a project's sessions.
            let last_part = token.rsplit(['/', '\\']).find(|part| !part.is_empty());
            let last_part = last_part
                .unwrap_or_default()
                .trim_matches(|c: char| !c.is_alphanumeric());
            if is_file_name(last_part) {
                subject.files.push(last_part.to_owned());
            }
            for word in words_in(last_part) {
                if subject.words.len() < MAX_WORDS && !subject.words.contains(&word) {
                    subject.words.push(word);
                }
            }
        }
        subject
    }

    /// Whether the message says nothing of what it is about, as "go on" and "commit this" do.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// How many of the words a text has.
    pub fn words_shared_with(&self, text: &str) -> usize {
        let text = text.to_lowercase();
        self.words.iter().filter(|word| mentions(&text, word) > 0).count()
    }
}

/// How many words of a text in lower case start with `word`.
pub fn mentions(text: &str, word: &str) -> usize {
    let starts_word = |&at: &usize| !text[..at].ends_with(|c: char| c.is_alphanumeric() && !is_unspaced(c));
    let places = memmem::find_iter(text.as_bytes(), word.as_bytes());
    places.filter(starts_word).take(MAX_MENTIONS).count()
}

fn is_file_name(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(stem, extension)| {
        stem.len() >= MIN_WORD_CHARS && extension.starts_with(|c: char| c.is_ascii_alphabetic())
    })
}

fn words_in(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for word in text.replace(['\'', '’'], "").split(|c: char| !c.is_alphanumeric()) {
        let letters: Vec<char> = word.chars().collect();
        if word.contains(is_unspaced) {
            // Where no space shows a word's end, each pair of characters stands for one.
            words.extend(letters.windows(2).map(String::from_iter));
        } else if letters.len() >= MIN_WORD_CHARS && !is_common(word) {
            words.push(stem(word).to_owned());
        }
    }
    words
}

fn stem(word: &str) -> &str {
    let stems = ["ing", "ed", "es", "s"].map(|ending| word.strip_suffix(ending));
    let mut stems = stems.into_iter().flatten();
    stems.find(|stem| stem.len() > MIN_WORD_CHARS).unwrap_or(word)
}
