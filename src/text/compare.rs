//! The key that two texts are compared by, and finding whole words in one.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::visible::is_joiner;

/// What plain texts are compared by: lower-case words, one space apart, without markup, link targets or emoji.
/// Signs that carry meaning stay, so that "C++" is not "C#" and "a < b" is not "a > b".
pub fn key(plain: &str) -> String {
    /// What each byte becomes: itself in lower case, a space, or 0 where that takes more thought.
    static FOLDED: [u8; 256] = {
        let (mut folded, mut byte) = ([0; 256], 0u8);
        while byte < 0x80 {
            folded[byte as usize] = match byte.to_ascii_lowercase() {
                kept @ (b'a'..=b'z' | b'0'..=b'9' | b'+' | b'#' | b'<' | b'>' | b'=' | b'%') => kept,
                b'`' | b'*' | b']' => 0,
                _ => b' ',
            };
            byte += 1;
        }
        folded
    };
    // People type a word with and without its joiners, and stored ids derive from keys that have none.
    if !plain.is_ascii() && plain.contains(is_joiner) {
        return key(&plain.replace(is_joiner, "").nfc().collect::<String>());
    }
    let mut key: Vec<u8> = Vec::with_capacity(plain.len());
    let mut rest = plain;
    loop {
        // Folds a run in place. Each byte is stored, and then kept or not, which is much faster than deciding first.
        let run = rest
            .bytes()
            .position(|byte| FOLDED[usize::from(byte)] == 0)
            .unwrap_or(rest.len());
        let (mut length, mut after_space) = (key.len(), key.last().is_none_or(|&last| last == b' '));
        key.resize(length + run, 0);
        for byte in rest[..run].bytes() {
            let folded = FOLDED[usize::from(byte)];
            key[length] = folded;
            length += usize::from(folded != b' ' || !after_space);
            after_space = folded == b' ';
        }
        key.truncate(length);
        let Some(c) = rest[run..].chars().next() else { break };
        rest = &rest[run + c.len_utf8()..];
        if c.is_alphanumeric() || !c.is_ascii() && is_combining_mark(c) && c != '\u{fe0f}' {
            c.to_lowercase()
                .for_each(|c| key.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()));
        } else if c == ']' && rest.starts_with('(') {
            rest = rest.split_once([')', ' ']).map_or("", |(_, after)| after);
        } else if !matches!(c, '`' | '*') && !after_space {
            key.push(b' ');
        }
    }
    key.truncate(key.trim_ascii_end().len());
    String::from_utf8(key)
        .ok()
        .filter(|key| !key.is_empty())
        .unwrap_or_else(|| plain.trim().to_owned())
}

/// Whether `word` is one of the words in `list`, which `|` separates.
pub fn is_listed(list: &str, word: &str) -> bool {
    let (list, word) = (list.as_bytes(), word.as_bytes());
    let is_edge = |at: usize| list.get(at).is_none_or(|&byte| byte == b'|');
    let is_at = |at: usize| is_edge(at.wrapping_sub(1)) && is_edge(at + word.len()) && list[at..].starts_with(word);
    word.first()
        .is_some_and(|&first| memchr::memchr_iter(first, list).any(is_at))
        && !word.contains(&b'|')
}

/// Whether `phrase` occurs in `key` as whole words. Scripts that do not space their words match anywhere.
pub fn has_phrase(key: &str, phrase: &str) -> bool {
    let joins = |a: Option<char>, b: Option<char>| {
        [a, b]
            .iter()
            .all(|c| c.is_some_and(|c| c.is_alphanumeric() && !is_unspaced(c)))
    };
    key.match_indices(phrase).any(|(at, _)| {
        !joins(key[..at].chars().next_back(), phrase.chars().next())
            && !joins(phrase.chars().next_back(), key[at + phrase.len()..].chars().next())
    })
}

/// Chinese, Japanese, Korean and Thai, where a word need not end at a space.
pub const fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
}
