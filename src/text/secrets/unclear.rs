//! Tells when masked text names a credential whose value may still be in it.

use super::labels::{Kind, Label, Tie, labels};
use super::shape::{self, is_unspaced_script};
use super::value::Value;
use super::words;
use super::{range_in, runs};

/// How far from a label a word may be its value, in bytes.
const REACH: usize = 60;
const MIN_WORD_LEN: usize = 4;

/// Whether masked text names a credential whose value may be there, but cannot be told from the words around it.
pub fn names_unclear_credential(text: &str) -> bool {
    let is_unclear = |label: Label| match label.kind {
        Kind::Password if label.is_feature => is_near(text, label.name, shape::is_unlike_name),
        Kind::Password => has_plain_value(text, &label) || is_near(text, label.name, shape::is_unlike_name),
        Kind::Token if label.is_variable() && has_plain_value(text, &label) => true,
        Kind::Token => is_near(text, label.name, |word| shape::is_like_key(word) && !word.contains('/')),
        Kind::Key | Kind::Pin => false,
    };
    let is_login = |word: &str| words::LOGINS.is_in_any_case(word);
    let mut logins = runs(text, char::is_alphabetic).filter(|word| is_login(word));
    let mut phrases = ["og in ", "ign in ", "ogged in "]
        .iter()
        .flat_map(|phrase| text.matches(phrase));
    let has_password = |name| is_near(text, name, shape::is_unlike_name);
    labels(text).any(is_unclear) || logins.any(has_password) || phrases.any(has_password)
}

/// "The password is red tulips", "user ann, password tulips" or "use tulips as the password".
fn has_plain_value(text: &str, label: &Label) -> bool {
    let before: Vec<&str> = line_before(text, label.name).split_whitespace().rev().take(3).collect();
    let is_stated = match before[..] {
        ["the", "as", value] | ["as", value, ..] if is_plain_word(value) => return true,
        [name, user, ..] if words::USERS.is_in_any_case(user) && is_plain_word(name.trim_end_matches(',')) => true,
        _ => label.tie == Tie::Stated,
    };
    is_stated && !label.is_code() && label.value.text.split(' ').next().is_some_and(is_plain_word)
}

/// "Tulips", but not "required" or "in", with which a sentence goes on.
fn is_plain_word(word: &str) -> bool {
    let is_plain = word
        .chars()
        .all(|letter| (letter.is_alphabetic() && !is_unspaced_script(letter)) || "-_!".contains(letter));
    let is_inflected = word.len() > MIN_WORD_LEN && ["ed", "ing", "ly"].iter().any(|ending| word.ends_with(ending));
    let first = word.split('-').next().unwrap_or(word);
    let describes = is_inflected || first.is_empty() || words::DESCRIPTIONS.is_in_any_case(first);
    is_plain && !describes
}

fn line_before<'a>(text: &'a str, name: &str) -> &'a str {
    let start = range_in(text, name).start;
    let before = &text[text.floor_char_boundary(start.saturating_sub(REACH))..start];
    before.rsplit('\n').next().unwrap_or(before)
}

/// Whether a word on the line of `name`, and within reach of it, passes `is_value`.
fn is_near(text: &str, name: &str, is_value: impl Fn(&str) -> bool) -> bool {
    let place = range_in(text, name);
    let after = &text[place.end..text.floor_char_boundary(place.end + REACH)];
    // A word is read from its start to its end, even where the reach ends inside it.
    let line_after = after.lines().next().unwrap_or(after);
    let starts = line_before(text, name)
        .split_whitespace()
        .chain(line_after.split_whitespace());
    let is_whole = |start: &usize| *start == 0 || text[..*start].ends_with(char::is_whitespace);
    let mut starts = starts.map(|word| range_in(text, word).start).filter(is_whole);
    starts.any(|start| {
        let value = Value::at_start_of(text[start..].trim_start_matches('('));
        !value.text.contains(' ') && is_value(value.text)
    })
}
