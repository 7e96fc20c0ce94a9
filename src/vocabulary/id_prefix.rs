//! Reads the ID that a text starts with.

use crate::text;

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
