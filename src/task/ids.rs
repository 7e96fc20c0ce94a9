//! Item ids: the item's own leading ID, or consonants derived from its text.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::markdown::inline::{self, COMMENT_CLOSE, TokenKind};
use crate::text::{self, fingerprint};
pub use crate::vocabulary::id_prefix::{IdPrefix, leading, split};

/// Without vowels, a derived id spells no word.
const CONSONANTS: &[u8] = b"bcdfghjklmnpqrstvwxz";
/// The length of a derived id in any list of fewer than 80,000 items.
const USUAL_LENGTH: u32 = 4;
/// What starts the comment that pins a derived id to its item.
const PIN_OPEN: &str = "<!-- devdocs: id ";

/// The number before an id's first dot.
pub fn phase_number(id: &str) -> Option<u64> {
    let (_, number) = split(id);
    let (phase, _) = number.split_once('.')?;
    phase.parse().ok()
}

/// What the ids of one series share: `1.` for `1.4` and for `1.4b`, `T` for `T009`.
pub fn stem(id: &str) -> &str {
    let id = id.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    id.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// The number after an id's stem.
pub fn last_number(id: &str) -> Option<u64> {
    let digits = id[stem(id).len()..].trim_end_matches(|c: char| c.is_ascii_alphabetic());
    digits.parse().ok()
}

/// The ID after `id` in its series: `1.4` gives `1.5`, `T009` gives `T010`.
pub fn successor(id: &str) -> Option<String> {
    let id = id.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let stem = stem(id);
    let digits = &id[stem.len()..];
    let next = digits.parse::<u64>().ok()?.checked_add(1)?;
    Some(format!("{stem}{next:0width$}", width = digits.len()))
}

/// Each text's leading ID, leaving out a doubtful one that is alone in its series.
pub fn leading_all<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<Option<IdPrefix<'a>>> {
    let prefixes: Vec<_> = texts.map(leading).collect();
    if !prefixes.iter().flatten().any(|prefix| prefix.doubtful) {
        return prefixes;
    }
    let mut ids_by_series: HashMap<&str, HashSet<&str>> = HashMap::new();
    for prefix in prefixes.iter().flatten() {
        ids_by_series.entry(prefix.series()).or_default().insert(prefix.id);
    }
    let is_believable = |prefix: &IdPrefix| !prefix.doubtful || ids_by_series[prefix.series()].len() > 1;
    prefixes.iter().map(|prefix| prefix.filter(is_believable)).collect()
}

/// Whether `text` has the shape of a derived id.
pub fn looks_derived(text: &str) -> bool {
    text.len() == USUAL_LENGTH as usize && text.bytes().all(|byte| CONSONANTS.contains(&byte))
}

/// Whether `id` is the one that an item with this text has while no other item is like it.
pub fn is_from_words_alone(id: &str, text: &str) -> bool {
    id == spell(seed_of_words(text), USUAL_LENGTH)
}

/// A comment in an item that keeps its derived id as it is, wherever the item and its look-alikes go.
pub struct Pin<'a> {
    pub id: &'a str,
    pub range: Range<usize>,
}

impl<'a> Pin<'a> {
    /// The first pin in an item's Markdown.
    pub fn find(source: &'a str) -> Option<Self> {
        if !source.contains(PIN_OPEN) {
            return None;
        }
        let mut comments = inline::tokens(source).filter(|token| token.kind == TokenKind::Comment);
        comments.find_map(|comment| {
            let id = comment
                .source
                .strip_prefix(PIN_OPEN)?
                .strip_suffix(COMMENT_CLOSE)?
                .trim();
            let range = comment.range;
            looks_derived(id).then_some(Self { id, range })
        })
    }

    pub fn comment(id: &str) -> String {
        format!("{PIN_OPEN}{id} {COMMENT_CLOSE}")
    }
}

/// An item that has no ID of its own.
#[derive(Clone, Copy)]
pub struct UnnamedItem<'a> {
    pub text: &'a str,
    pub section: usize,
    pub pinned_id: Option<&'a str>,
}

/// An id for each item, all different. `section_key` names a section.
///
/// An id is spelled from a seed, which is the fingerprint of the item's text. Items whose ids would clash mix in their
/// section, and if they still clash, their place among equals. All of them do, the first one too: an id that was listed
/// before a look-alike was inserted then names nothing, where it would otherwise name the wrong item.
///
/// An item with a pin has the pinned id, unless the pin was copied to another item.
pub fn derive(items: &[UnnamedItem], section_key: impl Fn(usize) -> String) -> Vec<String> {
    let mut seeds: Vec<u64> = items.iter().map(|item| seed_of_words(item.text)).collect();
    let repeated = clashing(&seeds);
    let mut pin_counts: HashMap<&str, usize> = HashMap::new();
    for id in items.iter().filter_map(|item| item.pinned_id) {
        *pin_counts.entry(id).or_default() += 1;
    }
    if repeated.is_empty() && pin_counts.is_empty() {
        return seeds.iter().map(|&seed| spell(seed, USUAL_LENGTH)).collect();
    }
    let mut section_seeds: HashMap<usize, u64> = HashMap::new();
    for index in repeated {
        let section = items[index].section;
        let section_seed = section_seeds
            .entry(section)
            .or_insert_with(|| fingerprint(section_key(section).as_bytes()));
        seeds[index] = mix(seeds[index], *section_seed);
    }
    let mut occurrences: HashMap<u64, u64> = HashMap::new();
    for index in clashing(&seeds) {
        let occurrence = occurrences.entry(seeds[index]).or_default();
        *occurrence += 1;
        seeds[index] = mix(seeds[index], *occurrence);
    }
    let mut taken = IdSet::new(USUAL_LENGTH);
    for id in pin_counts.keys() {
        taken.insert(seed_that_spells(id));
    }
    let id_of = |(item, seed): (&UnnamedItem, u64)| match item.pinned_id {
        Some(id) if pin_counts[id] == 1 => id.to_owned(),
        _ => take_free_id(&mut taken, seed),
    };
    items.iter().zip(seeds).map(id_of).collect()
}

fn seed_of_words(text: &str) -> u64 {
    fingerprint(text::key(text).as_bytes())
}

/// The reverse of `spell`.
fn seed_that_spells(id: &str) -> u64 {
    let digits = id.bytes().rev().filter_map(|letter| memchr::memchr(letter, CONSONANTS));
    digits.fold(0, |seed, digit| seed * CONSONANTS.len() as u64 + digit as u64)
}

fn mix(seed: u64, more: u64) -> u64 {
    fingerprint([seed.to_le_bytes(), more.to_le_bytes()].as_flattened())
}

/// The indexes of the seeds that spell the same id as another.
fn clashing(seeds: &[u64]) -> Vec<usize> {
    let mut seen = IdSet::new(USUAL_LENGTH);
    let mut seen_twice = IdSet::new(USUAL_LENGTH);
    for &seed in seeds {
        if !seen.insert(seed) {
            seen_twice.insert(seed);
        }
    }
    (0..seeds.len())
        .filter(|&index| seen_twice.contains(seeds[index]))
        .collect()
}

/// The id that `seed` spells, or else the first free one in a sequence that starts there.
///
/// Once half of the ids of one length are taken, later items get longer ids. A search thus takes two tries at most on
/// average, however long the list is.
fn take_free_id(taken: &mut IdSet, mut seed: u64) -> String {
    if taken.is_half_full() {
        *taken = IdSet::new(taken.id_length + 1);
    }
    while !taken.insert(seed) {
        seed = mix(seed, 0);
    }
    spell(seed, taken.id_length)
}

/// The last `length` digits of the seed, with consonants for digits.
fn spell(mut seed: u64, length: u32) -> String {
    let base = CONSONANTS.len() as u64;
    let mut id = String::with_capacity(length as usize);
    for _ in 0..length {
        id.push(char::from(CONSONANTS[(seed % base) as usize]));
        seed /= base;
    }
    id
}

/// A set of ids of one length, each given by a seed that spells it. With one bit for each possible id, the set never
/// grows and stays in the processor's cache.
struct IdSet {
    id_length: u32,
    possible_ids: u64,
    count: u64,
    bits: Vec<u8>,
}

impl IdSet {
    const BITS_PER_BYTE: u64 = u8::BITS as u64;

    fn new(id_length: u32) -> Self {
        let possible_ids = (CONSONANTS.len() as u64).pow(id_length);
        Self {
            id_length,
            possible_ids,
            count: 0,
            bits: vec![0; possible_ids.div_ceil(Self::BITS_PER_BYTE) as usize],
        }
    }

    /// The byte that holds the id's bit, and a mask for that bit.
    fn locate(&self, seed: u64) -> (usize, u8) {
        let number = seed % self.possible_ids;
        (
            (number / Self::BITS_PER_BYTE) as usize,
            1 << (number % Self::BITS_PER_BYTE),
        )
    }

    fn contains(&self, seed: u64) -> bool {
        let (byte, mask) = self.locate(seed);
        self.bits[byte] & mask != 0
    }

    /// Returns whether the id is new.
    fn insert(&mut self, seed: u64) -> bool {
        let (byte, mask) = self.locate(seed);
        let is_new = self.bits[byte] & mask == 0;
        if is_new {
            self.bits[byte] |= mask;
            self.count += 1;
        }
        is_new
    }

    fn is_half_full(&self) -> bool {
        self.count * 2 >= self.possible_ids
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_grow_longer_once_half_of_the_short_ones_are_taken() {
        let items: Vec<_> = (0..81_000)
            .map(|_| UnnamedItem {
                text: "Again",
                section: 0,
                pinned_id: None,
            })
            .collect();
        let ids = derive(&items, |_| String::new());
        assert!(ids[..80_000].iter().all(|id| looks_derived(id)));
        assert!(ids[80_000..].iter().all(|id| id.len() == 5));
        assert_eq!(ids.iter().collect::<HashSet<_>>().len(), items.len());
    }
}
