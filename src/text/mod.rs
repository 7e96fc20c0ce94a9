//! Plain text, whatever it came from. Pure.

pub mod ansi;
mod compare;
mod quote;
pub mod secrets;
mod similarity;
pub mod visible;
mod word_list;
mod wording;

pub use compare::{has_phrase, is_unspaced, key};
pub use quote::{MAX_QUOTED_CHARS, quote};
pub use similarity::{likeness, nearest};
pub use word_list::WordList;
pub use wording::{and_more, list_with_more, plural, progress, shell_word, shorten, start_and_end};

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

/// A 64-bit FNV-1a hash. Item ids and stored fingerprints depend on it, so it must never change.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    let mut hash = FNV_OFFSET_BASIS;
    for &byte in bytes {
        hash = (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
    }
    hash
}

/// `text` with LF in place of CRLF and CR.
pub fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The length of a text in UTF-16 units, which is how Claude Code measures a hook's output.
pub fn utf16_len(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.chars().map(char::len_utf16).sum()
    }
}
