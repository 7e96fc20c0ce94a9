//! The key that two texts are compared by, and finding whole words in one.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::visible::{EMOJI_SELECTOR, is_joiner};

/// What plain texts are compared by: lower-case words, one space apart, without markup, link targets or emoji.
/// Signs that carry meaning stay, so that "C++" is not "C#" and "a < b" is not "a > b".
pub fn key(plain: &str) -> String {
    // People type a word with and without its joiners, and stored ids derive from keys that have none.
    if !plain.is_ascii() && plain.contains(is_joiner) {
        return key(&plain.replace(is_joiner, "").nfc().collect::<String>());
    }
    let mut key: Vec<u8> = Vec::with_capacity(plain.len());
    let mut rest = plain;
    loop {
        let mut chars = push_simple_run(&mut key, rest).chars();
        let Some(c) = chars.next() else { break };
        rest = chars.as_str();
        if c.is_alphanumeric() || !c.is_ascii() && is_combining_mark(c) && c != EMOJI_SELECTOR {
            for lower in c.to_lowercase() {
                key.extend_from_slice(lower.encode_utf8(&mut [0; char::MAX_LEN_UTF8]).as_bytes());
            }
        } else if c == ']' && rest.starts_with('(') {
            rest = rest.split_once([')', ' ']).map_or("", |(_link_target, after)| after);
        } else if !matches!(c, '`' | '*') && !is_at_word_start(&key) {
            key.push(b' ');
        }
    }
    key.truncate(key.trim_ascii_end().len());
    match String::from_utf8(key) {
        Ok(key) if !key.is_empty() => key,
        // A text of nothing but signs is its own key.
        _ => plain.trim().to_owned(),
    }
}

/// In `FOLDED`, a byte that is markup or part of a character outside ASCII.
const NOT_SIMPLE: u8 = 0;

/// What each byte becomes in a key: itself in lower case, or a space. Listings make a key for every item, hence a table.
static FOLDED: [u8; 256] = {
    let mut table = [NOT_SIMPLE; 256];
    let mut byte: u8 = 0;
    while byte.is_ascii() {
        table[byte as usize] = match byte.to_ascii_lowercase() {
            kept @ (b'a'..=b'z' | b'0'..=b'9' | b'+' | b'#' | b'<' | b'>' | b'=' | b'%') => kept,
            b'`' | b'*' | b']' => NOT_SIMPLE,
            _ => b' ',
        };
        byte += 1;
    }
    table
};

/// Adds the bytes at the start of `text` that `FOLDED` has an answer for, and returns the rest.
fn push_simple_run<'a>(key: &mut Vec<u8>, text: &'a str) -> &'a str {
    let run_end = text.bytes().position(|byte| FOLDED[usize::from(byte)] == NOT_SIMPLE);
    let (run, rest) = text.split_at(run_end.unwrap_or(text.len()));
    let mut after_space = is_at_word_start(key);
    let mut length = key.len();
    key.resize(length + run.len(), b' ');
    // Every byte is written, and a repeated space is then overwritten. That is much faster than a branch at each space.
    for byte in run.bytes() {
        let folded = FOLDED[usize::from(byte)];
        let is_repeated_space = folded == b' ' && after_space;
        key[length] = folded;
        length += usize::from(!is_repeated_space);
        after_space = folded == b' ';
    }
    key.truncate(length);
    rest
}

fn is_at_word_start(key: &[u8]) -> bool {
    key.last().is_none_or(|&last| last == b' ')
}

/// Whether `phrase` occurs in `key` as whole words. Scripts that do not space their words match anywhere.
pub fn has_phrase(key: &str, phrase: &str) -> bool {
    // `contains` is the quicker test, and nearly every phrase fails it.
    if !key.contains(phrase) {
        return false;
    }
    key.match_indices(phrase).any(|(start, _)| {
        let before = &key[..start];
        let after = &key[start + phrase.len()..];
        !meet_inside_word(before, phrase) && !meet_inside_word(phrase, after)
    })
}

/// Whether one word would run across the place where `left` ends and `right` starts.
fn meet_inside_word(left: &str, right: &str) -> bool {
    let is_spaced_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    left.ends_with(is_spaced_letter) && right.starts_with(is_spaced_letter)
}

/// Chinese, Japanese, Korean and Thai, where a word need not end at a space.
pub const fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
}
