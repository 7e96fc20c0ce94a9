//! The words with which an item says that it needs other items first.

use std::sync::LazyLock;

use super::word_filter::WordFilter;
use crate::text::{is_listed, is_unspaced};

/// In lower case. The ids follow these.
const BEFORE_IDS: &str = "depends|dependent on|dependency|dependencies|blocked by|waits for|依赖|의존|선행|依存|зависит от|zależy od|depende de|dépend de|abhängig von|hängt ab von|hängt von";
/// In lower case. The ids come first, as in "T001に依存".
const AFTER_IDS: &str = "に依存|에 의존";
/// What may stand among the ids without ending their list.
const AMONG_IDS: &str = "on|upon|and|task|tasks|item|items|step|steps|и|задачи|шага|i|zadania|kroku|y|tarea|paso|e|tarefa|passo|et|tâche|étape|und|aufgabe|schritt";

/// How much of a text is read.
const MAX_BYTES: usize = 600;

/// The words of a plain text that may be the ids of what it depends on, in lower case.
pub fn named_in(text: &str) -> Vec<String> {
    static FILTER: LazyLock<WordFilter> = LazyLock::new(|| WordFilter::new(&[BEFORE_IDS, AFTER_IDS]));
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    if !FILTER.may_match(text) {
        return Vec::new();
    }
    let text = text.to_lowercase();
    for phrase in AFTER_IDS.split('|') {
        if let Some((before, _)) = text.split_once(phrase) {
            return ids_among(words(before).rev());
        }
    }
    let after = BEFORE_IDS.split('|').find_map(|phrase| text.split_once(phrase));
    after.map(|(_, after)| ids_among(words(after))).unwrap_or_default()
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !is_in_word(c))
        .map(|word| word.trim_matches(['.', '-']))
        .filter(|word| !word.is_empty())
}

fn is_in_word(c: char) -> bool {
    matches!(c, '.' | '-') || c.is_alphanumeric() && !is_unspaced(c)
}

/// The leading words that have a digit, and the first word without one, which may be a derived id.
fn ids_among<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut ids = Vec::new();
    for word in words {
        if is_listed(AMONG_IDS, word) {
            continue;
        }
        ids.push(word.to_owned());
        if !word.contains(|c: char| c.is_ascii_digit()) {
            break;
        }
    }
    ids
}
