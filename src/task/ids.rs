//! Item ids: the item's own leading ID, or consonants derived from its text.

use std::collections::{HashMap, HashSet};

use crate::markdown::{fingerprint, inline};

/// Words that make a number an ID, as in "Task 2.1".
const ID_WORDS: &str = "task|subtask|step|sub-step|phase|stage|item|milestone|part|sprint|任务|步骤|阶段|단계|작업|タスク|ステップ|フェーズ|задача|шаг|этап|фаза|zadanie|krok|faza|etap|tarea|paso|fase|tarefa|passo|etapa|tâche|étape|aufgabe|schritt";

/// An ID at the start of a plain text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leading<'a> {
    pub id: &'a str,
    /// The text after the ID and its punctuation.
    pub rest: &'a str,
    /// It could be an ordinary word, like "S3" or "UTF-8", unless its neighbours are numbered alike.
    pub doubtful: bool,
}

impl Leading<'_> {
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

pub fn leading(text: &str) -> Option<Leading<'_>> {
    let bracketed = text.starts_with('[');
    let text = &text[usize::from(bracketed)..];
    let digit = text.bytes().take(24).position(|byte| byte.is_ascii_digit())?;
    let word = text[..digit].trim_end_matches(|c: char| c.is_ascii_uppercase() || c == '-' || c == '.');
    let worded = !word.is_empty();
    if worded && !inline::is_listed(ID_WORDS, &word.trim_end().to_lowercase()) {
        return None;
    }
    let length = text[digit..].bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b".-".contains(byte)).count();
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
    let rest = after.strip_prefix(if bracketed { &[']'][..] } else { &[':', '.', ')', '：', '、'] });
    let rest = rest.or(after.strip_prefix(" — ")).or(after.strip_prefix(" - ")).filter(|rest| !rest.starts_with('('));
    let punctuated = rest.is_some();
    let bare_number = prefix.is_empty() && !worded && !compound && suffix.is_empty();
    if !well_formed || !punctuated && (bracketed || bare_number || !(after.is_empty() || after.starts_with(' '))) {
        return None;
    }
    let doubtful = !(punctuated || worded || number.contains('.') || first.starts_with('0'));
    Some(Leading { id, rest: rest.unwrap_or(after).trim_start_matches([' ', ':']), doubtful })
}

/// The ID after `id` in its series: `1.4` gives `1.5`, `T009` gives `T010`.
pub fn successor(id: &str) -> Option<String> {
    let id = id.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let stem = id.trim_end_matches(|c: char| c.is_ascii_digit());
    let number: u64 = id[stem.len()..].parse().ok()?;
    Some(format!("{stem}{:01$}", number.checked_add(1)?, id.len() - stem.len()))
}

/// Each text's leading ID, leaving out a doubtful one that is alone in its series.
pub fn leading_all<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<Option<Leading<'a>>> {
    let found: Vec<_> = texts.map(leading).collect();
    if !found.iter().flatten().any(|leading| leading.doubtful) {
        return found;
    }
    let mut series: HashMap<&str, HashSet<&str>> = HashMap::new();
    for leading in found.iter().flatten() {
        series.entry(leading.series()).or_default().insert(leading.id);
    }
    found.iter().map(|leading| leading.filter(|one| !one.doubtful || series[one.series()].len() > 1)).collect()
}

/// An id for each `(text, section)`, all different. `phase_key` names a section.
///
/// Items that clash all give up the shorter derivation, the first one too. An id that was listed before a look-alike
/// was inserted then names nothing, where it would otherwise name the wrong item.
pub fn derive(items: &[(&str, usize)], phase_key: impl Fn(usize) -> String) -> Vec<String> {
    let mut seeds: Vec<u64> = items.iter().map(|(text, _)| fingerprint(inline::key(text).as_bytes())).collect();
    let mix = |seed: u64, more: u64| fingerprint(&[seed.to_le_bytes(), more.to_le_bytes()].concat());
    let clashing = |seeds: &[u64]| {
        let mut order: Vec<usize> = (0..seeds.len()).collect();
        order.sort_by_key(|&index| seeds[index] % FOUR_CONSONANTS);
        let groups = order.chunk_by(|&a, &b| seeds[a] % FOUR_CONSONANTS == seeds[b] % FOUR_CONSONANTS);
        groups.filter(|group| group.len() > 1).flatten().copied().collect::<Vec<_>>()
    };
    let repeated = clashing(&seeds);
    if repeated.is_empty() {
        return seeds.iter().map(|&seed| consonants(seed, 4)).collect();
    }
    let mut phases = HashMap::new();
    for index in repeated {
        let section = items[index].1;
        seeds[index] =
            mix(seeds[index], *phases.entry(section).or_insert_with(|| fingerprint(phase_key(section).as_bytes())));
    }
    let mut occurrences: HashMap<u64, u64> = HashMap::new();
    for index in clashing(&seeds) {
        let occurrence = occurrences.entry(seeds[index]).or_default();
        *occurrence += 1;
        seeds[index] = mix(seeds[index], *occurrence);
    }
    let mut taken = HashSet::new();
    let unique = |mut seed: u64| {
        // Four consonants name 160,000 items. Near that many, ids grow longer so that the search stays short.
        (0..).find_map(|attempt| {
            let id = consonants(seed, 4 + attempt / 16);
            seed = mix(seed, 0);
            taken.insert(id.clone()).then_some(id)
        })
    };
    seeds.into_iter().filter_map(unique).collect()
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
