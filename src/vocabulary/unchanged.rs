//! Words with which a writer points to an earlier text instead of repeating it.

use super::clauses;
use crate::text;

const UNCHANGED: &str = "unchanged|not changed|no change|no changes|nothing changed|nothing has changed|nothing new|no update|no updates|same as before|same as above|same as saved|as before|as above|as saved|see above|ditto|unverändert|keine änderungen|inchangé|aucun changement|sin cambios|sem alterações|inalterado|bez zmian|без изменений|无变化|同上|変更なし|변경 없음";
/// These say so only when they stand alone: "Handle empty input" does not.
const UNCHANGED_IF_ALONE: &str = "same|the same|still the same|empty|不变|동일";

/// Whether a plain line is "Unchanged." or the like, and no more.
pub fn is_only_said(line: &str) -> bool {
    let key = text::key(line);
    text::is_listed(UNCHANGED, &key) || text::is_listed(UNCHANGED_IF_ALONE, &key)
}

/// Whether a plain line opens by leaning on the earlier text, as "Unchanged, but the tests now pass" does.
pub fn is_said_first(line: &str) -> bool {
    /// In a longer clause, the words are likelier to be about the work: "the parser is unchanged since May".
    const MAX_WORDS: usize = 6;
    let first_sentence = line.split(['.', '。']).next().unwrap_or_default();
    let opening = text::key(clauses(first_sentence).next().unwrap_or_default());
    let is_short = opening.split(' ').count() <= MAX_WORDS;
    let mut phrases = UNCHANGED.split('|');
    phrases.any(|phrase| text::has_phrase(&opening, phrase) && (is_short || opening.starts_with(phrase)))
}
