//! Finds the phrases of the word table in a text, in one pass over the text.
//!
//! The index is a tree of words kept in one map: "next" leads to a node, and "steps" leads from that node to another.
//! Every key therefore borrows a word from the table, and building the index allocates nothing but the map.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;
use std::sync::LazyLock;

use super::phrase_table::{CUES, Cue, FILLER, NOTHING, TOPICS};
use super::topic::Topic;
use crate::text::{WordList, fingerprint, is_unspaced};

/// What the table says of a phrase. One with nothing set only starts a longer phrase.
#[derive(Clone, Copy, Default)]
pub struct Meaning {
    pub topic: Option<Topic>,
    pub is_title: bool,
    pub cue: Option<Cue>,
    pub is_nothing: bool,
    pub is_filler: bool,
}

/// A phrase of the table, found in a text.
pub struct FoundPhrase {
    pub meaning: Meaning,
    /// Which of the text's words the phrase covers.
    pub words: Range<usize>,
    /// The length of those words.
    pub bytes: usize,
    /// The phrase is in a script that does not space its words, so each of its "words" is one character.
    pub is_unspaced: bool,
}

/// The meaning of a text that is one phrase of the table and nothing else.
pub fn whole(text: &str) -> Meaning {
    if text.contains(|c: char| c.is_ascii_digit()) {
        return Meaning::default();
    }
    let index = PhraseIndex::for_text(text);
    let mut node = PhraseNode::default();
    for word in Words::of(text) {
        match index.follow(node, word) {
            Some(next) => node = next,
            None => return Meaning::default(),
        }
    }
    node.meaning
}

/// Calls `on_phrase` with each phrase in `text`, and returns the number of words in the text.
pub fn scan(text: &str, mut on_phrase: impl FnMut(FoundPhrase)) -> usize {
    let index = PhraseIndex::for_text(text);
    let mut words = Words::of(text);
    let mut position = 0;
    while let Some(first_word) = words.next() {
        let mut node = PhraseNode::default();
        let mut bytes = 0;
        for (offset, word) in std::iter::once(first_word).chain(words.clone()).enumerate() {
            let Some(next) = index.follow(node, word) else { break };
            node = next;
            bytes += word.len();
            on_phrase(FoundPhrase {
                meaning: node.meaning,
                words: position..position + offset + 1,
                bytes,
                is_unspaced: first_word.starts_with(is_unspaced),
            });
        }
        position += 1;
    }
    position
}

/// Where a sequence of words leads. The default is the root, before any word.
#[derive(Clone, Copy, Default)]
struct PhraseNode {
    id: u32,
    meaning: Meaning,
}

/// A word after the words that led to a node.
#[derive(PartialEq, Eq, Hash)]
struct NextWord<'a> {
    after_node: u32,
    word: &'a str,
}

struct PhraseIndex {
    nodes: HashMap<NextWord<'static>, PhraseNode, BuildHasherDefault<FingerprintHasher>>,
    is_ascii_only: bool,
}

impl PhraseIndex {
    /// A process lives for milliseconds, so one that reads only English builds only the ASCII part of the index.
    fn for_text(text: &str) -> &'static Self {
        /// Enough room that neither map has to grow while it is built.
        const ASCII_NODES: usize = 896;
        const ALL_NODES: usize = 3584;
        static ASCII: LazyLock<PhraseIndex> = LazyLock::new(|| PhraseIndex::build(true, ASCII_NODES));
        static ALL: LazyLock<PhraseIndex> = LazyLock::new(|| PhraseIndex::build(false, ALL_NODES));
        let is_foreign_letter = |c: char| !c.is_ascii() && starts_word(c);
        if text.is_ascii() || !text.contains(is_foreign_letter) {
            &ASCII
        } else {
            &ALL
        }
    }

    fn build(is_ascii_only: bool, capacity: usize) -> Self {
        let mut index = Self {
            nodes: HashMap::with_capacity_and_hasher(capacity, BuildHasherDefault::default()),
            is_ascii_only,
        };
        for row in TOPICS {
            index.add(row.hints, |meaning| meaning.topic = Some(row.topic));
            index.add(row.titles, |meaning| {
                meaning.topic = Some(row.topic);
                meaning.is_title = true;
            });
        }
        for row in CUES {
            index.add(row.phrases, |meaning| meaning.cue = Some(row.cue));
        }
        index.add(FILLER, |meaning| meaning.is_filler = true);
        index.add(NOTHING, |meaning| meaning.is_nothing = true);
        index
    }

    /// Adds each phrase of `list`, and has `describe` add to its meaning.
    fn add(&mut self, list: WordList, describe: impl Fn(&mut Meaning)) {
        for phrase in list.phrases() {
            if self.is_ascii_only && !phrase.is_ascii() {
                continue;
            }
            let mut after_node = PhraseNode::default().id;
            let mut words = Words::of(phrase).peekable();
            while let Some(word) = words.next() {
                let new_node = PhraseNode {
                    id: self.nodes.len() as u32 + 1,
                    meaning: Meaning::default(),
                };
                let node = self.nodes.entry(NextWord { after_node, word }).or_insert(new_node);
                if words.peek().is_none() {
                    describe(&mut node.meaning);
                }
                after_node = node.id;
            }
        }
    }

    /// The node that `word`, in any case, leads to from `node`.
    fn follow(&self, node: PhraseNode, word: &str) -> Option<PhraseNode> {
        let word = if word.contains(char::is_uppercase) {
            Cow::Owned(word.to_lowercase())
        } else {
            Cow::Borrowed(word)
        };
        let key = NextWord {
            after_node: node.id,
            word: &word,
        };
        self.nodes.get(&key).copied()
    }
}

/// Every word of a task's notes is looked up, and the standard hasher is slow on short keys. Its defence against chosen
/// keys is not needed, because only the fixed table is inserted.
#[derive(Default)]
struct FingerprintHasher(u64);

impl Hasher for FingerprintHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 ^= fingerprint(bytes);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The runs of letters in a text. In scripts that do not space their words, each character is one.
#[derive(Clone)]
struct Words<'a> {
    rest: &'a str,
}

impl<'a> Words<'a> {
    fn of(text: &'a str) -> Self {
        Self { rest: text }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let from_word = self.rest.trim_start_matches(|c| !starts_word(c));
        self.rest = match from_word.strip_prefix(is_unspaced) {
            Some(after_character) => after_character,
            None => skip_spaced_word(from_word),
        };
        let word = &from_word[..from_word.len() - self.rest.len()];
        if word.is_empty() { None } else { Some(word) }
    }
}

/// The text after the word that it starts with. "Next.js" and "next_id" are one word each.
fn skip_spaced_word(text: &str) -> &str {
    let mut rest = text.trim_start_matches(is_spaced_letter);
    while let [b'.' | b'_', b'a'..=b'z', ..] = rest.as_bytes() {
        rest = rest[1..].trim_start_matches(is_spaced_letter);
    }
    rest
}

fn starts_word(c: char) -> bool {
    is_spaced_letter(c) || is_unspaced(c)
}

/// A letter or an accent of the scripts that space their words: Latin, Greek, Cyrillic and their neighbours in Unicode.
fn is_spaced_letter(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic();
    }
    matches!(c, 'À'..='\u{dff}' | '\u{1e00}'..='\u{1fff}') && !matches!(c, '×' | '÷')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_has_one_topic_or_cue() {
        for row in TOPICS {
            for phrase in row.titles.phrases().chain(row.hints.phrases()) {
                assert_eq!(whole(phrase).topic, Some(row.topic), "{phrase}");
                if !phrase.contains('ß') {
                    assert_eq!(
                        whole(&phrase.to_uppercase()).topic,
                        Some(row.topic),
                        "{phrase} in capitals"
                    );
                }
            }
        }
        for row in CUES {
            for phrase in row.phrases.phrases() {
                assert_eq!(whole(phrase).cue, Some(row.cue), "{phrase}");
            }
        }
    }

    #[test]
    fn words_are_runs_of_letters_or_single_unspaced_characters() {
        let words: Vec<_> = Words::of("2. Next.js, next_id — Étape 目标 end.").collect();
        assert_eq!(words, ["Next.js", "next_id", "Étape", "目", "标", "end"]);
    }

    #[test]
    fn spaces_do_not_matter_in_an_unspaced_script() {
        assert_eq!(whole("다음단계").topic, Some(Topic::Next));
        assert_eq!(whole("다음 단계").topic, Some(Topic::Next));
    }
}
