//! Whether the words that someone typed are taken from a text.

use crate::text;

/// Whether `quoted` is all of `text` or a phrase of it, or is its start as a receipt cuts it short. Both are plain.
pub fn is_quote_of(quoted: &str, text: &str) -> bool {
    let key = text::key(text);
    let phrase = text::key(quoted);
    text::has_phrase(&key, &phrase) || (quoted.ends_with('…') && key.starts_with(&phrase))
}

/// Whether each word of the key `wanted` starts a word of `key`, in any order. "Amounts are float" passes for "Amounts
/// are cents, not float", so this may suggest a text and never choose one.
pub fn has_scattered_words(key: &str, wanted: &str) -> bool {
    wanted
        .split(' ')
        .all(|word| text::has_phrase(key, word) || key.split(' ').any(|own| own.starts_with(word)))
}
