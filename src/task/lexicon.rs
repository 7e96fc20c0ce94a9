//! The word table, indexed once, so that finding its phrases in a text takes one pass over the text.

use std::ops::Range;
use std::sync::LazyLock;

use super::words::{CUES, FILLER, NOTHING, WORDS};
use super::{Cue, Topic};
use crate::markdown::inline::is_unspaced;

/// What the table says of a phrase. One with nothing set only starts a longer phrase.
#[derive(Clone, Copy, Default)]
pub struct Meaning {
    pub topic: Option<Topic>,
    pub is_title: bool,
    pub cue: Option<Cue>,
    pub is_nothing: bool,
    pub is_filler: bool,
}

/// Open addressing by the phrase's hash. A slot with a tag of 0 is free.
struct Index(Vec<(u32, Meaning)>);

const SLOTS: usize = 4096;

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index(vec![(0, Meaning::default()); SLOTS]);
    for row in WORDS {
        index.add(row.hints, |meaning| meaning.topic = Some(row.topic));
        index.add(row.titles, |meaning| (meaning.topic, meaning.is_title) = (Some(row.topic), true));
    }
    for (cue, phrases) in CUES {
        index.add(phrases, |meaning| meaning.cue = Some(*cue));
    }
    index.add(FILLER, |meaning| meaning.is_filler = true);
    index.add(NOTHING, |meaning| meaning.is_nothing = true);
    index
});

impl Index {
    fn add(&mut self, phrases: &str, mark: impl Fn(&mut Meaning)) {
        for phrase in phrases.split('|').filter(|phrase| !phrase.is_empty()) {
            let (mut hash, mut slot) = (0, 0);
            for word in words(phrase) {
                hash = extend(hash, word.hash);
                slot = self.slot(hash);
                self.0[slot].0 = tag(hash);
            }
            mark(&mut self.0[slot].1);
        }
    }

    fn slot(&self, hash: u64) -> usize {
        let mut slot = (hash >> 20) as usize % SLOTS;
        while self.0[slot].0 != 0 && self.0[slot].0 != tag(hash) {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    fn get(&self, hash: u64) -> Option<Meaning> {
        let (tag, meaning) = self.0[self.slot(hash)];
        (tag != 0).then_some(meaning)
    }
}

fn tag(hash: u64) -> u32 {
    (hash >> 32) as u32 | 1
}

fn extend(hash: u64, more: u64) -> u64 {
    (hash.rotate_left(23) ^ more).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

struct Word {
    hash: u64,
    bytes: usize,
}

/// A phrase of the table, found in a text.
pub struct Found {
    pub meaning: Meaning,
    /// Which of the text's words it is.
    pub words: Range<usize>,
    /// The length of those words.
    pub bytes: usize,
}

/// Runs of letters, in lower case. In scripts that do not space their words, each character is one.
fn words(text: &str) -> impl Iterator<Item = Word> + Clone {
    let mut rest = text.chars();
    std::iter::from_fn(move || {
        let mut word = Word { hash: 0, bytes: 0 };
        loop {
            let before = rest.clone();
            let lower = match rest.next() {
                Some(c) if c.is_ascii_alphabetic() || c == '_' => c.to_ascii_lowercase(),
                // "Next.js" is one word.
                Some('.') if word.bytes > 0 && rest.as_str().starts_with(|c: char| c.is_ascii_lowercase()) => '.',
                Some(c) if is_unspaced(c) && word.bytes == 0 => return Some(Word { hash: c.into(), bytes: 3 }),
                Some(c) if is_unspaced(c) => {
                    rest = before;
                    return Some(word);
                }
                Some(c) if !c.is_ascii() && c.is_alphanumeric() => c.to_lowercase().next().unwrap_or(c),
                Some(_) if word.bytes == 0 => continue,
                _ => return (word.bytes > 0).then_some(word),
            };
            word = Word { hash: extend(word.hash, lower.into()), bytes: word.bytes + lower.len_utf8() };
        }
    })
}

/// The meaning of a text that is one phrase of the table and nothing else.
pub fn whole(text: &str) -> Meaning {
    if text.bytes().any(|byte| byte.is_ascii_digit()) {
        return Meaning::default();
    }
    let hash =
        words(text).try_fold(0, |hash, word| Some(extend(hash, word.hash)).filter(|&hash| INDEX.get(hash).is_some()));
    hash.filter(|&hash| hash != 0).and_then(|hash| INDEX.get(hash)).unwrap_or_default()
}

/// Calls `found` with each phrase in `text`, and returns the number of its words.
pub fn scan(text: &str, mut found: impl FnMut(Found)) -> usize {
    let (index, mut rest, mut count) = (&*INDEX, words(text), 0);
    while let Some(first) = rest.next() {
        let (mut hash, mut bytes, mut following) = (extend(0, first.hash), first.bytes, rest.clone());
        let mut words = count..count + 1;
        count += 1;
        while let Some(meaning) = index.get(hash) {
            found(Found { meaning, words: words.clone(), bytes });
            let Some(word) = following.next() else { break };
            (hash, bytes, words.end) = (extend(hash, word.hash), bytes + word.bytes, words.end + 1);
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markdown::inline;

    #[test]
    fn every_phrase_is_a_key_and_has_one_topic() {
        for row in WORDS {
            for phrase in row.titles.split('|').chain(row.hints.split('|')).filter(|phrase| !phrase.is_empty()) {
                assert_eq!(inline::key(phrase), phrase);
                assert_eq!(whole(phrase).topic, Some(row.topic), "{phrase}");
            }
        }
        for (cue, phrases) in CUES {
            assert!(phrases.split('|').all(|phrase| whole(phrase).cue == Some(*cue)), "{cue:?}");
        }
    }

    #[test]
    fn the_index_has_room_to_spare() {
        assert!(INDEX.0.iter().filter(|(tag, _)| *tag != 0).count() < SLOTS * 2 / 3);
    }
}
