//! Item ids: the item's own leading ID, or consonants derived from its text.

use std::collections::{HashMap, HashSet};

use crate::text::{self, fingerprint};
pub use crate::vocabulary::id_prefix::{IdPrefix, leading, split};

/// The number before an id's first dot.
pub fn phase_number(id: &str) -> Option<u64> {
    split(id).1.split_once('.')?.0.parse().ok()
}

/// The ID after `id` in its series: `1.4` gives `1.5`, `T009` gives `T010`.
pub fn successor(id: &str) -> Option<String> {
    let id = id.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let stem = id.trim_end_matches(|c: char| c.is_ascii_digit());
    let number: u64 = id[stem.len()..].parse().ok()?;
    Some(format!("{stem}{:01$}", number.checked_add(1)?, id.len() - stem.len()))
}

/// Each text's leading ID, leaving out a doubtful one that is alone in its series.
pub fn leading_all<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<Option<IdPrefix<'a>>> {
    let found: Vec<_> = texts.map(leading).collect();
    if !found.iter().flatten().any(|leading| leading.doubtful) {
        return found;
    }
    let mut series: HashMap<&str, HashSet<&str>> = HashMap::new();
    for leading in found.iter().flatten() {
        series.entry(leading.series()).or_default().insert(leading.id);
    }
    found
        .iter()
        .map(|leading| leading.filter(|one| !one.doubtful || series[one.series()].len() > 1))
        .collect()
}

/// An id for each `(text, section)`, all different. `phase_key` names a section.
///
/// Items that clash all give up the shorter derivation, the first one too. An id that was listed before a look-alike
/// was inserted then names nothing, where it would otherwise name the wrong item.
pub fn derive(items: &[(&str, usize)], phase_key: impl Fn(usize) -> String) -> Vec<String> {
    let mut seeds: Vec<u64> = items
        .iter()
        .map(|(text, _)| fingerprint(text::key(text).as_bytes()))
        .collect();
    let repeated = clashing(&seeds);
    if repeated.is_empty() {
        return seeds.iter().map(|&seed| consonants(seed, 4)).collect();
    }
    let mut phases = HashMap::new();
    for index in repeated {
        let section = items[index].1;
        seeds[index] = mix(
            seeds[index],
            *phases
                .entry(section)
                .or_insert_with(|| fingerprint(phase_key(section).as_bytes())),
        );
    }
    let mut occurrences: HashMap<u64, u64> = HashMap::new();
    for index in clashing(&seeds) {
        let occurrence = occurrences.entry(seeds[index]).or_default();
        *occurrence += 1;
        seeds[index] = mix(seeds[index], *occurrence);
    }
    let mut taken = TakenIds {
        short: vec![false; FOUR_CONSONANTS as usize],
        long: HashSet::new(),
    };
    seeds.into_iter().map(|seed| taken.take_first_free(seed)).collect()
}

fn mix(seed: u64, more: u64) -> u64 {
    fingerprint([seed.to_le_bytes(), more.to_le_bytes()].as_flattened())
}

/// Which of the ids of four consonants a seed spells.
fn short_id_number(seed: u64) -> usize {
    (seed % FOUR_CONSONANTS) as usize
}

/// The indexes of the seeds that spell the same four consonants as another.
fn clashing(seeds: &[u64]) -> Vec<usize> {
    let mut uses = vec![0u8; FOUR_CONSONANTS as usize];
    for &seed in seeds {
        let count = &mut uses[short_id_number(seed)];
        *count = count.saturating_add(1);
    }
    (0..seeds.len())
        .filter(|&index| uses[short_id_number(seeds[index])] > 1)
        .collect()
}

struct TakenIds {
    /// By `short_id_number`. In a very long list most tries are for a short id that is taken, so these must be cheap.
    short: Vec<bool>,
    long: HashSet<String>,
}

impl TakenIds {
    /// Four consonants name 160,000 items. Near that many, ids grow longer so that the search stays short.
    fn take_first_free(&mut self, mut seed: u64) -> String {
        const TRIES_PER_LENGTH: usize = 16;
        let mut tries = 0;
        loop {
            let length = 4 + tries / TRIES_PER_LENGTH;
            let is_free = if length == 4 {
                !std::mem::replace(&mut self.short[short_id_number(seed)], true)
            } else {
                self.long.insert(consonants(seed, length))
            };
            if is_free {
                return consonants(seed, length);
            }
            seed = mix(seed, 0);
            tries += 1;
        }
    }
}

const CONSONANTS: &[u8; 20] = b"bcdfghjklmnpqrstvwxz";
const FOUR_CONSONANTS: u64 = 20 * 20 * 20 * 20;

fn consonants(mut seed: u64, length: usize) -> String {
    let mut next = || {
        let consonant = CONSONANTS[(seed % 20) as usize];
        seed /= 20;
        char::from(consonant)
    };
    (0..length).map(|_| next()).collect()
}

/// Whether `text` has the shape of a derived id.
pub fn looks_derived(text: &str) -> bool {
    text.len() == 4 && text.bytes().all(|byte| CONSONANTS.contains(&byte))
}
