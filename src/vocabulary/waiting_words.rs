//! Tells what the work waits for now from what only stands near it: known issues, risks, assumptions and guidance.
//!
//! Each list holds keys (see `text::key`), with a `|` between them.

use super::truth_words::{NEGATION, has_any, starts_with_any};
use super::{clauses, says_nothing};
use crate::text;

/// Says that something stops the work, which a known issue need not do.
const BLOCKING: &str = "blocker|blockers|blocked|blocking|waiting on|waiting for|阻塞|블로커|차단|ブロッカー|блокер|блокеры|\
    blokery|blokady|bloqueos|bloqueantes|bloqueios|impedimentos|blocages|bloquants|hindernisse";
/// Beside a word for blockers, these make a list of both, with no telling which entry is which.
const OTHER_LISTS: &str = "notes|risks|dependencies|considerations|challenges|known issues|assumptions";
/// Heads what may come, was put off, or does no harm.
const NOT_NOW: &str = "potential|possible|anticipated|future|to watch|past|previous|deferred|out of scope|non critical|\
    limitations|潜在|잠재|予想|возможные|potencjalne|posibles|possíveis|potentiels|mögliche";
/// Only as a whole heading: "Questions and assumptions" holds questions too.
const ASSUMPTIONS: &str = "assumptions";
/// Marks the answer that the work goes on with.
const PROVISIONAL: &str = "assume|assumed|assumes|assuming|assumption|for now|defer|deferred|not blocking|假设|暂定|가정|\
    仮定|предполагаем|zakładam|zakładamy|na razie|na start|por ahora|por enquanto|pour l instant|vorerst";
/// After a question, these say that someone has yet to answer it.
const STILL_ASKED: &str = "ask|asked|confirm|decide|need|needs|waiting|awaiting|pending|tbd|unknown|unclear";
/// Labels the answer to a question.
const ANSWER_LABELS: &str = "a|answer|decision|decided|resolution|resolved";
/// A template tells its reader to do one of these with one of `TEMPLATE_OBJECTS`.
const TEMPLATE_VERBS: &str = "add|list|document|describe|note|record|track";
const TEMPLATE_OBJECTS: &str = "blockers|questions";
const QUESTION_MARKS: [char; 2] = ['?', '？'];

/// Whether a heading or a label is over blockers alone. In "Status: waiting on review", they are only a remark.
pub fn heads_blockers(title: &str) -> bool {
    let subject = text::key(clauses(title).next().unwrap_or_default());
    has_any(&subject, BLOCKING) && !has_any(&subject, OTHER_LISTS)
}

/// Whether a heading or a label says that nobody waits for what is under it.
pub fn heads_nothing_urgent(title: &str) -> bool {
    let denies_blocking = |key: String| has_any(&key, BLOCKING) && has_any(&key, NEGATION);
    let key = text::key(title);
    key == ASSUMPTIONS || has_any(&key, NOT_NOW) || clauses(title).map(text::key).any(denies_blocking)
}

/// Whether an entry opens by saying that there is nothing, or is a template's text.
pub fn is_empty_entry(words: &str) -> bool {
    let first_sentence = words.split(['.', '。']).next().unwrap_or_default();
    let key = text::key(words);
    let is_guidance = starts_with_any(&key, TEMPLATE_VERBS) && has_any(&key, TEMPLATE_OBJECTS);
    let is_to_fill_in = words.starts_with('[') && words.find(']') == Some(words.len() - 1);
    says_nothing(words) || clauses(first_sentence).next().is_some_and(says_nothing) || is_guidance || is_to_fill_in
}

pub fn has_question_mark(words: &str) -> bool {
    words.contains(QUESTION_MARKS)
}

/// Whether a question comes with an answer, if only one to go on with. A remark in brackets is none.
pub fn has_answer(question: &str) -> bool {
    let rest = question.rsplit_once(QUESTION_MARKS).map_or("", |(_, rest)| rest);
    let reply = text::key(rest.split(['(', '（']).next().unwrap_or_default());
    let is_replied_to = reply.contains(char::is_alphabetic) && !has_any(&reply, STILL_ASKED);
    is_replied_to || has_any(&text::key(question), PROVISIONAL)
}

pub fn labels_an_answer(label: &str) -> bool {
    text::is_listed(ANSWER_LABELS, &text::key(label))
}
