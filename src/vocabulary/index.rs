//! The word table, indexed at compile time, so that finding its phrases in a text takes one pass over the text.

use std::ops::Range;

use super::words::{CUES, FILLER, NOTHING, WORDS};
use super::{Cue, Topic};
use crate::text::is_unspaced;

/// What the table says of a phrase. One with nothing set only starts a longer phrase.
#[derive(Clone, Copy)]
pub struct Meaning {
    pub topic: Option<Topic>,
    pub is_title: bool,
    pub cue: Option<Cue>,
    pub is_nothing: bool,
    pub is_filler: bool,
}

const UNKNOWN: Meaning = Meaning {
    topic: None,
    is_title: false,
    cue: None,
    is_nothing: false,
    is_filler: false,
};

/// A phrase of the table, found in a text.
pub struct Found {
    pub meaning: Meaning,
    /// Which of the text's words it is.
    pub words: Range<usize>,
    /// The length of those words.
    pub bytes: usize,
}

const SLOTS: usize = 4096;

/// Open addressing by the phrase's hash. A slot with a tag of 0 is free.
struct Index {
    tags: [u32; SLOTS],
    meanings: [Meaning; SLOTS],
}

static INDEX: Index = {
    let mut index = Index {
        tags: [0; SLOTS],
        meanings: [UNKNOWN; SLOTS],
    };
    let mut at = 0;
    while at < WORDS.len() {
        let topic = Some(WORDS[at].topic);
        index.add(WORDS[at].hints, Meaning { topic, ..UNKNOWN });
        index.add(
            WORDS[at].titles,
            Meaning {
                topic,
                is_title: true,
                ..UNKNOWN
            },
        );
        at += 1;
    }
    at = 0;
    while at < CUES.len() {
        index.add(
            CUES[at].1,
            Meaning {
                cue: Some(CUES[at].0),
                ..UNKNOWN
            },
        );
        at += 1;
    }
    index.add(
        FILLER,
        Meaning {
            is_filler: true,
            ..UNKNOWN
        },
    );
    index.add(
        NOTHING,
        Meaning {
            is_nothing: true,
            ..UNKNOWN
        },
    );
    index
};

impl Index {
    /// Adds `more` to the meaning of each of `phrases`.
    const fn add(&mut self, phrases: &str, more: Meaning) {
        let (text, mut at, mut hash) = (phrases.as_bytes(), 0, 0);
        while let Some(word) = next_word(text, at) {
            (at, hash) = (word.end, extend(hash, word.hash));
            let slot = self.slot(hash);
            self.tags[slot] = tag(hash);
            if at == text.len() || text[at] == b'|' {
                let known = self.meanings[slot];
                self.meanings[slot] = Meaning {
                    topic: if more.topic.is_some() { more.topic } else { known.topic },
                    cue: if more.cue.is_some() { more.cue } else { known.cue },
                    is_title: known.is_title | more.is_title,
                    is_nothing: known.is_nothing | more.is_nothing,
                    is_filler: known.is_filler | more.is_filler,
                };
                hash = 0;
            }
        }
    }

    const fn slot(&self, hash: u64) -> usize {
        let mut slot = (hash >> 20) as usize % SLOTS;
        while self.tags[slot] != 0 && self.tags[slot] != tag(hash) {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    fn get(&self, hash: u64) -> Option<Meaning> {
        let slot = self.slot(hash);
        (self.tags[slot] != 0).then(|| self.meanings[slot])
    }
}

const fn tag(hash: u64) -> u32 {
    (hash >> 32) as u32 | 1
}

const fn extend(hash: u64, more: u64) -> u64 {
    (hash.rotate_left(23) ^ more).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

struct Word {
    hash: u64,
    start: usize,
    end: usize,
}

/// The first run of letters from `at` on, in lower case. In scripts that do not space their words, each character is
/// one.
#[inline(always)]
const fn next_word(text: &[u8], mut at: usize) -> Option<Word> {
    let (mut hash, mut start) = (0_u64, at);
    while at < text.len() {
        while at < text.len() && (text[at] | 0x20).is_ascii_lowercase() {
            (hash, at) = (hash.rotate_left(7) ^ (text[at] | 0x20) as u64, at + 1);
        }
        if at == text.len() {
            break;
        }
        if text[at].is_ascii() {
            // "Next.js" and "next_id" are one word each.
            let joins = matches!(text[at], b'.' | b'_') && at + 1 < text.len() && text[at + 1].is_ascii_lowercase();
            match at > start {
                true if joins => hash = extend(hash, 0),
                true => break,
                false => start += 1,
            }
            at += 1;
            continue;
        }
        let (c, length) = decode(text, at);
        match lower_case(c) {
            Some(lower) => hash = extend(hash, lower as u64),
            None if at > start => break,
            None if is_unspaced(c) => {
                return Some(Word {
                    hash: c as u64,
                    start,
                    end: at + length,
                });
            }
            None => start = at + length,
        }
        at += length;
    }
    if at > start {
        Some(Word { hash, start, end: at })
    } else {
        None
    }
}

/// The character beyond ASCII at `at`, and its length. `str::chars` cannot run at compile time.
const fn decode(text: &[u8], at: usize) -> (char, usize) {
    let length = text[at].leading_ones() as usize;

    let (mut code, mut taken) = ((text[at] & (0x7f >> length)) as u32, 1);
    while taken < length {
        (code, taken) = (code << 6 | (text[at + taken] & 0x3f) as u32, taken + 1);
    }
    (char::from_u32(code).expect("the text is UTF-8"), length)
}

/// A letter beyond ASCII in lower case, as far as the table's languages need it. None for what is not such a letter.
const fn lower_case(c: char) -> Option<u32> {
    let code = c as u32;
    Some(match c {
        '×' | '÷' => return None,
        'À'..='Þ' | 'А'..='Я' => code + 0x20,
        'Ѐ'..='Џ' => code + 0x50,
        'Ā'..='ķ' | 'Ŋ'..='ŷ' => code | 1,
        'Ĺ'..='ň' | 'Ź'..='ž' => code + code % 2,
        'ß'..='\u{dff}' | '\u{1e00}'..='\u{1fff}' => code,
        _ => return None,
    })
}

/// The meaning of a text that is one phrase of the table and nothing else.
pub fn whole(text: &str) -> Meaning {
    let (mut at, mut hash, mut meaning) = (0, 0, UNKNOWN);
    while let Some(word) = next_word(text.as_bytes(), at) {
        (at, hash) = (word.end, extend(hash, word.hash));
        let Some(longer) = INDEX.get(hash) else { return UNKNOWN };
        meaning = longer;
    }
    if text.contains(|c: char| c.is_ascii_digit()) {
        UNKNOWN
    } else {
        meaning
    }
}

/// Calls `found` with each phrase in `text`, and returns the number of its words.
pub fn scan(text: &str, mut found: impl FnMut(Found)) -> usize {
    let (text, mut at, mut count) = (text.as_bytes(), 0, 0);
    while let Some(mut word) = next_word(text, at) {
        let (mut hash, mut bytes, mut words) = (extend(0, word.hash), word.end - word.start, count..count + 1);
        (at, count) = (word.end, count + 1);
        while let Some(meaning) = INDEX.get(hash) {
            found(Found {
                meaning,
                words: words.clone(),
                bytes,
            });
            let Some(next) = next_word(text, word.end) else { break };
            word = next;
            (hash, bytes, words.end) = (extend(hash, word.hash), bytes + word.end - word.start, words.end + 1);
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text;

    #[test]
    fn every_phrase_is_a_key_and_has_one_topic() {
        for row in WORDS {
            for phrase in row
                .titles
                .split('|')
                .chain(row.hints.split('|'))
                .filter(|phrase| !phrase.is_empty())
            {
                assert_eq!(text::key(phrase), phrase);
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
        for (cue, phrases) in CUES {
            assert!(
                phrases.split('|').all(|phrase| whole(phrase).cue == Some(*cue)),
                "{cue:?}"
            );
        }
    }

    #[test]
    fn the_index_has_room_to_spare() {
        assert!(INDEX.tags.iter().filter(|tag| **tag != 0).count() < SLOTS * 2 / 3);
    }
}
