//! Finds what is shaped like a key, a token or a password, so that it is not saved.
//!
//! `leakguard` knows the formats of well-known services. Two rules are added for notes and messages, which are prose
//! full of commit hashes and long identifiers: a value that a word such as "password" labels, and a random-looking word.

mod private;

use std::collections::HashSet;

use leakguard::{FnDetector, Kind, Mask, Match, Redactor};

const MASK: &str = "[masked]";

/// The library also finds addresses and card numbers, which notes have good reasons to hold.
const CREDENTIAL_KINDS: [Kind; 12] = [
    Kind::AwsAccessKey,
    Kind::AzureConnectionString,
    Kind::DiscordToken,
    Kind::GitHubToken,
    Kind::GoogleApiKey,
    Kind::Jwt,
    Kind::OpenAiKey,
    Kind::PrivateKey,
    Kind::SlackToken,
    Kind::StripeKey,
    Kind::TelegramToken,
    Kind::UrlCredentials,
];

/// A name that ends in one of these labels a password, which may be a plain word.
const PASSWORD_LABELS: [&str; 5] = ["password", "passwd", "passphrase", "_pass", "_pwd"];
/// A name that ends in one of these labels a key, but only if the value looks like one: parsers have tokens too.
const KEY_LABELS: [&str; 6] = ["secret", "token", "key", "credential", "credentials", "bearer"];
const MIN_PASSWORD_LEN: usize = 6;
const MIN_KEY_LEN: usize = 16;
/// No value is read further than this, which keeps the cost linear in a text that is all labels.
const MAX_VALUE_LEN: usize = 4_096;
const QUOTES: [char; 3] = ['"', '\'', '`'];

const MIN_RANDOM_LEN: usize = 24;
/// In random letters and digits, about 44% of the characters start a new run. In `camelCaseNames`, about 20% do.
const MIN_RANDOM_BREAK_PERCENT: usize = 30;

/// The text without its `<private>` spans, and with `[masked]` for each secret. Mask before cutting a text, since half
/// of a secret or of a span is not recognised.
pub fn mask(text: &str) -> String {
    redactor().clean(&private::without_private_spans(text))
}

/// Whether masked text names a credential whose value may still be there, but cannot be told from the words around it.
#[allow(dead_code)]
pub fn names_unclear_credential(text: &str) -> bool {
    let is_unclear = |(offset, name): (usize, &str)| {
        let rest = &text[offset + name.len()..];
        let value = Value::after_label(text, offset + name.len());
        let is_stated = rest.starts_with(':') || rest.starts_with(" is ");
        PASSWORD_LABELS.contains(&name.to_ascii_lowercase().as_str()) && is_stated && !value.stands_for_another()
    };
    runs(text, char::is_alphanumeric).any(is_unclear)
}

/// The number of the first line of `after` that holds a secret and was not in `before`.
pub fn first_added_line(before: &str, after: &str) -> Option<usize> {
    let old_lines: HashSet<&str> = before.lines().collect();
    let redactor = redactor();
    let is_new_secret = |line: &str| !old_lines.contains(line) && redactor.is_dirty(line);
    Some(after.lines().position(is_new_secret)? + 1)
}

fn redactor() -> Redactor {
    Redactor::only(&CREDENTIAL_KINDS)
        .with_detector(FnDetector::new(Kind::GenericSecret, find_labelled_values))
        .with_detector(FnDetector::new(Kind::GenericSecret, find_random_words))
        .mask(Mask::fixed(MASK))
}

/// Each run of the characters that `belongs` accepts, with its offset.
fn runs(text: &str, belongs: fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let runs = text.split(move |character| !belongs(character));
    runs.map(move |run| (run.as_ptr().addr() - text.as_ptr().addr(), run))
}

fn find_labelled_values(text: &str, found: &mut Vec<Match>) {
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
    let mut covered_to = 0;
    for (offset, name) in runs(text, is_in_name) {
        let lowercase = name.to_ascii_lowercase();
        let is_password = PASSWORD_LABELS.iter().any(|label| lowercase.ends_with(label));
        let is_key = KEY_LABELS.iter().any(|label| lowercase.ends_with(label));
        if offset < covered_to || !(is_password || is_key) {
            continue;
        }
        let value = Value::after_label(text, offset + name.len());
        let is_secret = value.looks_like_key() || (is_password && value.looks_like_password());
        if is_secret && !value.stands_for_another() {
            covered_to = value.start + value.text.len();
            found.push(Match::new(Kind::GenericSecret, value.start, covered_to));
        }
    }
}

/// The word or quoted text that follows a label.
struct Value<'a> {
    start: usize,
    text: &'a str,
    /// It was written `label=value` or `label: "value"`, so it is no part of a sentence.
    is_assigned: bool,
}

impl<'a> Value<'a> {
    fn after_label(text: &'a str, label_end: usize) -> Self {
        let after_label = &text[label_end..];
        let rest = after_label.trim_start_matches(QUOTES).trim_start_matches(['*', ' ']);
        let after_separator = ["=", ":", "：", "is ", "to "]
            .iter()
            .find_map(|word| rest.strip_prefix(word));
        let rest = after_separator.unwrap_or(rest).trim_start_matches(['*', ':', ' ']);
        let quote = rest.chars().next().filter(|first| QUOTES.contains(first));
        let rest = rest.trim_start_matches(QUOTES);
        let start = text.len() - rest.len();

        let rest = &rest[..rest.floor_char_boundary(MAX_VALUE_LEN)];
        let is_quoted_value = quote.is_some() && after_separator.is_some();
        let ends_value = |character: char| {
            if is_quoted_value {
                Some(character) == quote || character == '\n'
            } else {
                !character.is_ascii_graphic() || QUOTES.contains(&character)
            }
        };
        let value = rest.split(ends_value).next().unwrap_or(rest);
        Self {
            start,
            text: value.trim_end_matches(['.', ',', ';', ')']),
            // Backticks mark a name in code as often as a value.
            is_assigned: after_label.starts_with('=') || (is_quoted_value && quote != Some('`')),
        }
    }

    fn mixes_letters_and_digits(&self) -> bool {
        self.text.contains(|character: char| character.is_ascii_digit()) && self.text.contains(char::is_alphabetic)
    }

    fn looks_like_password(&self) -> bool {
        let is_long_enough = self.text.len() >= MIN_PASSWORD_LEN;
        let is_number = self.text.bytes().all(|byte| byte.is_ascii_digit());
        let has_symbol = self.text.contains(['!', '@', '#', '%', '^', '&']);
        is_long_enough && (self.is_assigned || self.mixes_letters_and_digits() || is_number || has_symbol)
    }

    fn looks_like_key(&self) -> bool {
        let longest_word = self.text.split(['/', '.', ':', ' ']).map(str::len).max().unwrap_or(0);
        let digits = self.text.bytes().filter(u8::is_ascii_digit).count();
        // One digit is a version, as in `cache_entries_v2_by_user`.
        longest_word >= MIN_KEY_LEN && digits > 1 && self.mixes_letters_and_digits()
    }

    /// A variable, a placeholder, a call or a link says where the secret is, and is safe to keep.
    fn stands_for_another(&self) -> bool {
        let is_lookup = ["(", "env.", "environ", "://"]
            .iter()
            .any(|sign| self.text.contains(sign));
        is_lookup || self.text.starts_with(['$', '<', '{', '[', '/'])
    }
}

fn find_random_words(text: &str, found: &mut Vec<Match>) {
    let is_in_key = |character: char| character.is_ascii_alphanumeric() || "_-+/".contains(character);
    for (offset, word) in runs(text, is_in_key) {
        // What follows a dot or a colon is the path of a link, whose ids are as random as keys.
        let is_in_link = text[..offset].ends_with(['.', ':']) && word.contains('/');
        if !is_in_link && looks_random(word.as_bytes()) {
            found.push(Match::new(Kind::GenericSecret, offset, offset + word.len()));
        }
    }
}

/// A commit hash or a UUID has letters of one case, so it does not count.
fn looks_random(word: &[u8]) -> bool {
    let has_every_class = word.iter().any(u8::is_ascii_uppercase)
        && word.iter().any(u8::is_ascii_lowercase)
        && word.iter().any(u8::is_ascii_digit);
    if word.len() < MIN_RANDOM_LEN || !has_every_class {
        return false;
    }
    let breaks = word.windows(2).filter(|pair| starts_new_run(pair[0], pair[1])).count();
    breaks * 100 >= word.len() * MIN_RANDOM_BREAK_PERCENT
}

/// A small letter after a capital goes on with a word, so it starts nothing.
fn starts_new_run(previous: u8, next: u8) -> bool {
    let are_alphanumeric = previous.is_ascii_alphanumeric() && next.is_ascii_alphanumeric();
    let is_new_capital = previous.is_ascii_lowercase() && next.is_ascii_uppercase();
    are_alphanumeric && (is_new_capital || previous.is_ascii_digit() != next.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The keys are put together here, so that no scanner takes this file for a leak.
    #[test]
    fn the_keys_of_known_services_are_masked() {
        for (prefix, body) in [
            ("ghp_", "a1".repeat(18)),
            ("AKIA", "Q7".repeat(8)),
            ("sk-ant-", "b2".repeat(20)),
        ] {
            assert_eq!(mask(&format!("use {prefix}{body} for now")), "use [masked] for now");
        }
        assert!(!mask("postgres://shop:tulips@db.internal/shop").contains("tulips"));
    }

    #[test]
    fn a_labelled_value_is_masked_and_its_label_stays() {
        for (text, masked) in [
            ("DB_PASSWORD=tulips make seed", "DB_PASSWORD=[masked] make seed"),
            ("the password is tulips77.", "the password is [masked]."),
            ("**Password:** Tul!ps-r-red", "**Password:** [masked]"),
            ("{\"password\": \"red tulips\"}", "{\"password\": \"[masked]\"}"),
            ("log in with --password tulips77", "log in with --password [masked]"),
            ("my API key: 0f3a9c1d77e24b6a8d51", "my API key: [masked]"),
            (
                "Authorization: Bearer 0f3a9c1d77e24b6a8d51",
                "Authorization: Bearer [masked]",
            ),
            ("密码 password：tulips77，好", "密码 password：[masked]，好"),
        ] {
            assert_eq!(mask(text), masked);
            assert_eq!(mask(masked), masked);
        }
    }

    #[test]
    fn a_random_word_is_masked_without_a_label() {
        assert_eq!(mask("try q8Zr2LmX0vTb7KpW4nYc9HsD1fGj"), "try [masked]");
    }

    #[test]
    fn ordinary_notes_stay_as_they_are() {
        for text in [
            "The password is required, and the token: expired",
            "Password reset goes through `sendResetLink`",
            "PASSWORD=$DB_PASSWORD, password=<yours>, password=process.env.SECRET",
            "The cache key is orders_by_customer_v2",
            "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8",
            "Row 3f2504e0-4f89-11d3-9a0c-0305e82c3301 is the broken one",
            "Rename src/components/OAuth2CallbackHandler/useS3UploadProgress",
            "See https://docs.example/d/q8Zr2LmX0vTb7KpW4nYc9HsD1fGj",
        ] {
            assert_eq!(mask(text), text);
        }
    }

    #[test]
    fn a_password_of_plain_words_is_unclear() {
        assert!(names_unclear_credential(&mask("the password is red tulips")));
        assert!(!names_unclear_credential(&mask("the password is tulips77")));
    }

    #[test]
    fn only_a_new_line_counts_as_added() {
        let before = "# Notes\npassword=tulips\n";
        assert_eq!(first_added_line(before, &format!("{before}All is well\n")), None);
        assert_eq!(
            first_added_line(before, &format!("{before}password=daisies\n")),
            Some(3)
        );
    }
}
