//! What a word looks like by itself: a name, a password, or something that a machine drew at random.

use std::ops::RangeInclusive;

use super::words;

const MIN_PASSWORD_LEN: usize = 6;
const MIN_KEY_LEN: usize = 16;
/// Names have about 35 oddities in 100 characters, and random text about 90.
const MIN_ODDITIES_PERCENT: usize = 62;
const RARE_LETTERS: &[u8] = b"bfjkqvwxyz";
const MIN_WORDS_PERCENT: usize = 85;
const WORD_LEN: RangeInclusive<usize> = 3..=12;
const MAX_EXTENSION_LEN: usize = 5;
const PASSWORD_SYMBOLS: [char; 7] = ['!', '@', '#', '$', '%', '^', '&'];

/// The words and numbers of a name, however it joins them: `DB_PASSWORD`, `dbPassword2`, `APIKey`.
pub fn pieces(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|character: char| !character.is_alphanumeric());
        let (piece, after) = rest.split_at(first_piece_len(rest)?);
        rest = after;
        Some(piece)
    })
}

fn first_piece_len(text: &str) -> Option<usize> {
    let mut characters = text.char_indices().peekable();
    let (_, mut previous) = characters.next()?;
    while let Some((at, character)) = characters.next() {
        let is_before_small = characters.peek().is_some_and(|(_, next)| next.is_lowercase());
        let starts_word = character.is_uppercase() && (previous.is_lowercase() || is_before_small);
        if starts_word || !character.is_alphanumeric() || previous.is_numeric() != character.is_numeric() {
            return Some(at);
        }
        previous = character;
    }
    Some(text.len())
}

/// The runs of letters and digits in a word.
pub fn segments(word: &str) -> impl Iterator<Item = &str> {
    word.split(|character: char| !character.is_alphanumeric())
}

fn has_digit(word: &str) -> bool {
    word.contains(|character: char| character.is_ascii_digit())
}

pub fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_hex(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_hexdigit()) && has_digit(word) && !is_number(word)
}

pub fn is_mixed_case(word: &str) -> bool {
    word.contains(char::is_uppercase) && word.contains(char::is_lowercase)
}

/// Chinese, Japanese and Korean, whose words follow a value with no space.
pub fn is_unspaced_script(character: char) -> bool {
    character >= '\u{2e80}'
}

/// Text that does not read as words. Its oddities are rare letters, three consonants in a row, and changes of case or
/// between letters and digits. A date with a few letters in it is not random.
pub fn is_random(text: &str) -> bool {
    let small = text.as_bytes().to_ascii_lowercase();
    let is_consonant = |letter: &u8| letter.is_ascii_lowercase() && !b"aeiou".contains(letter);
    let letters = small.iter().filter(|byte| byte.is_ascii_lowercase()).count();
    let rare = small.iter().filter(|letter| RARE_LETTERS.contains(letter)).count();
    let clusters = small.windows(3).filter(|three| three.iter().all(is_consonant)).count();
    let changes = pieces(text).skip(1).count();
    let is_odd = (rare + clusters + changes) * 100 >= text.len() * MIN_ODDITIES_PERCENT;
    is_odd && letters * 3 >= text.len() && !is_camel_case(text)
}

/// Nearly all of it is words of a few small letters with a vowel, however rare those letters are.
fn is_camel_case(text: &str) -> bool {
    let is_word = |piece: &&str| WORD_LEN.contains(&piece.len()) && piece.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    let in_words: usize = pieces(text).filter(is_word).map(str::len).sum();
    is_mixed_case(text) && in_words * 100 >= text.len() * MIN_WORDS_PERCENT
}

/// Long and drawn at random. Without a label it could be a hash.
pub fn is_like_key(word: &str) -> bool {
    let drawn = segments(word).filter(|segment| segment.len() > 3 && (is_hex(segment) || is_random(segment)));
    drawn.map(str::len).sum::<usize>() >= MIN_KEY_LEN && !is_file(word) && !is_reference(word)
}

/// Letters with digits or symbols, as people make up passwords.
pub fn is_like_password(word: &str) -> bool {
    let has_symbol = word.trim_matches('!').contains(PASSWORD_SYMBOLS);
    let is_mixed = word.contains(char::is_alphabetic) && (has_digit(word) || has_symbol);
    word.len() >= MIN_PASSWORD_LEN && is_mixed && !is_reference(word) && !is_file(word) && !is_technical(word)
}

/// As `is_like_password`, for a place where names are likelier than passwords.
pub fn is_unlike_name(word: &str) -> bool {
    let is_joined = word.contains(['_', '-', '.', '/', ':', '=', '(', '[', '+', ',', '–']);
    let is_mixed = |segment: &str| segment.len() >= MIN_PASSWORD_LEN && is_like_password(segment);
    let word = word.trim_end_matches(']');
    let is_measure = word.starts_with(|first: char| first.is_ascii_digit()) && pieces(word).count() == 2;
    let is_long_name = pieces(word)
        .filter(|piece| piece.len() > 2 && !is_number(piece))
        .count()
        > 2;
    let is_name = is_measure || is_long_name || is_hex(word) || word.starts_with(['@', '#']) || word.contains("()");
    is_like_password(word) && !is_name && (!is_joined || word.contains(['!', '%', '^']) || segments(word).any(is_mixed))
}

/// `argon2id` and `SHA-256`.
fn is_technical(word: &str) -> bool {
    let name = word.split(|character: char| !character.is_alphabetic()).next();
    name.is_some_and(|name| words::TECHNICAL.is_in_any_case(name))
        && !word.contains(PASSWORD_SYMBOLS)
        && pieces(word).count() < 4
}

/// A file with its extension and perhaps a line number, or a host, or a mail address.
pub fn is_file(word: &str) -> bool {
    let name = word.split([':', '#']).next().unwrap_or(word);
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        (1..=MAX_EXTENSION_LEN).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_lowercase())
    })
}

/// A variable, a placeholder, a call, a path or a link says where the secret is, and is safe to keep.
pub fn is_reference(word: &str) -> bool {
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || "_.:".contains(character);
    let is_variable = word.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '(']) || (name.chars().all(is_in_name) && !(is_mixed_case(name) && has_digit(name)))
    });
    let is_call = word.split_once(['(', '[']).is_some_and(|(name, arguments)| {
        let is_argument = arguments.is_empty() || arguments.contains([')', ']', '"', '\'']) || !has_digit(arguments);
        name.chars().all(is_in_name) && is_argument
    });
    let is_path = ["/", "./", "../", "~/"].iter().any(|start| word.starts_with(start)) && !segments(word).any(is_drawn);
    let is_blanked =
        word.chars().all(|character| "xX*.…•".contains(character)) || word.ends_with("...") || word == "REDACTED";
    let is_placeholder = word.starts_with(['<', '{', '[']) || (word.starts_with('%') && word.ends_with(['%', 's']));
    let is_lookup = ["${", "env.", "://", super::MASK]
        .iter()
        .any(|sign| word.contains(sign));
    is_variable || is_call || is_path || is_blanked || is_placeholder || is_lookup
}

fn is_drawn(segment: &str) -> bool {
    segment.len() >= MIN_KEY_LEN && is_mixed_case(segment) && is_random(segment)
}
