//! Item ids: the item's own leading ID, or consonants derived from its text.

use std::collections::{HashMap, HashSet};

use crate::text::{self, fingerprint};

/// Words that make a number an ID, as in "Task 2.1".
const ID_WORDS: &str = "task|subtask|step|sub-step|phase|stage|item|milestone|part|sprint|任务|步骤|阶段|단계|작업|タスク|ステップ|フェーズ|задача|шаг|этап|фаза|zadanie|krok|faza|etap|tarea|paso|fase|tarefa|passo|etapa|tâche|étape|aufgabe|schritt";

/// An ID at the start of a plain text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IdPrefix<'a> {
    pub id: &'a str,
    /// The text after the ID and its punctuation.
    pub rest: &'a str,
    /// It could be an ordinary word, like "S3" or "UTF-8", unless its neighbours are numbered alike.
    pub doubtful: bool,
}

impl IdPrefix<'_> {
    /// What precedes the first digit.
    pub fn series(&self) -> &str {
        split(self.id).0
    }
}

/// An id's series and its number: `Task ` and `2.1`.
pub fn split(id: &str) -> (&str, &str) {
    id.split_at(id.find(|c: char| c.is_ascii_digit()).unwrap_or(id.len()))
}

/// The number before an id's first dot.
pub fn phase_number(id: &str) -> Option<u64> {
    split(id).1.split_once('.')?.0.parse().ok()
}

pub fn leading(text: &str) -> Option<IdPrefix<'_>> {
    let bracketed = text.starts_with('[');
    let text = &text[usize::from(bracketed)..];
    let digit = text.bytes().take(24).position(|byte| byte.is_ascii_digit())?;
    let word = text[..digit].trim_end_matches(|c: char| c.is_ascii_uppercase() || c == '-' || c == '.');
    let worded = !word.is_empty();
    if worded && !text::is_listed(ID_WORDS, &word.trim_end().to_lowercase()) {
        return None;
    }
    let length = text[digit..]
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b".-".contains(byte))
        .count();
    let id = text[..digit + length].trim_end_matches(['.', '-']);
    let (prefix, number, after) = (&text[word.len()..digit], &id[digit..], &text[id.len()..]);
    let mut parts = number.split(['.', '-']);
    let (first, compound) = (parts.next().unwrap_or_default(), number.contains(['.', '-']));
    let suffix = first.trim_start_matches(|c: char| c.is_ascii_digit());
    let well_formed = prefix.len() <= 6
        && !prefix.starts_with(['-', '.'])
        && (suffix.is_empty()
            || suffix.len() == 1 && (compound || worded || suffix.bytes().all(|byte| byte.is_ascii_lowercase())))
        && (!prefix.is_empty() || first.len() <= 3)
        && parts.all(|part| (1..=4).contains(&part.len()))
        && (!compound
            || number
                .rsplit(['.', '-'])
                .next()
                .is_some_and(|last| last.len() == 1 || last.contains(|c: char| c.is_ascii_digit())));
    let rest = after.strip_prefix(if bracketed {
        &[']'][..]
    } else {
        &[':', '.', ')', '：', '、']
    });
    let rest = rest
        .or(after.strip_prefix(" — "))
        .or(after.strip_prefix(" - "))
        .filter(|rest| !rest.starts_with('('));
    let punctuated = rest.is_some();
    let bare_number = prefix.is_empty() && !worded && !compound && suffix.is_empty();
    if !well_formed || !punctuated && (bracketed || bare_number || !(after.is_empty() || after.starts_with(' '))) {
        return None;
    }
    let doubtful = !(punctuated || worded || number.contains('.') || first.starts_with('0'));
    Some(IdPrefix {
        id,
        rest: rest.unwrap_or(after).trim_start_matches([' ', ':']),
        doubtful,
    })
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
