//! Keys and tokens that are known by their shape alone, with no label.

use std::ops::Range;

use leakguard::{Kind, Redactor};

use super::shape::{is_file, is_hex, is_like_key, is_mixed_case, is_number, is_random, pieces, segments};
use super::{range_in, runs};
use crate::text::WordList;

/// The library also finds addresses and card numbers, which notes have good reasons to hold. Its rule for `sk-` takes
/// names for keys.
const KNOWN_FORMATS: [Kind; 10] = [
    Kind::AwsAccessKey,
    Kind::AzureConnectionString,
    Kind::DiscordToken,
    Kind::GitHubToken,
    Kind::GoogleApiKey,
    Kind::Jwt,
    Kind::PrivateKey,
    Kind::SlackToken,
    Kind::StripeKey,
    Kind::TelegramToken,
];

/// Shorter runs of letters and digits look random by chance.
const MIN_SEGMENT_LEN: usize = 8;
const MIN_TOKEN_LEN: usize = 20;
/// How much must be random, of a token that has both cases or calls itself one.
const MIN_RANDOM_LEN: usize = 16;
/// The ids of rows, such as ULIDs, have letters of one case and are shorter than this.
const MIN_ONE_CASE_LEN: usize = 28;
const TOKEN_PREFIXES: WordList = WordList::new("api|key|token|secret|pat|sk|live");
const MIN_HEX_LEN: usize = 32;
const HASH_PREFIXES: WordList = WordList::new("sha|md|blake|hash|commit|rev|checksum|digest|etag|trace");

pub fn find(text: &str, found: &mut Vec<Range<usize>>) {
    let known = Redactor::only(&KNOWN_FORMATS).find(text);
    found.extend(known.iter().map(|token| token.start..token.end));
    let words = runs(text, |character| {
        character.is_ascii_alphanumeric() || "_-+/.~".contains(character)
    });
    for word in words.map(|word| word.trim_matches(['.', '~'])) {
        if word.len() >= MIN_TOKEN_LEN && !is_named_hash(word) {
            found.extend(tokens_in(word).into_iter().map(|token| range_in(text, token)));
        }
    }
}

fn tokens_in(word: &str) -> Vec<&str> {
    let parts = word
        .split('/')
        .filter(|part| part.len() >= MIN_TOKEN_LEN && !is_file(part));
    if is_link(word) {
        // The ids in a link are as random as keys, but only a webhook's link is one.
        let is_webhook = word.contains("hooks.") || word.contains("webhook");
        return parts.filter(|part| is_webhook && is_like_key(part)).collect();
    }
    let is_mostly_random = random_stretch(word).len() * 2 >= word.len() && !is_file(word);
    let is_path = word.contains('/');
    if (is_mostly_random && is_drawn(word)) || (!is_path && is_prefixed_hex(word)) {
        return vec![word];
    }
    parts.filter(|part| is_drawn(part)).collect()
}

/// From the first random segment to the last, if one of them is too long to be so by chance.
fn random_stretch(word: &str) -> &str {
    let is_drawn = |segment: &&str| segment.len() > 3 && !is_hex(segment) && is_random(segment);
    let drawn: Vec<&str> = segments(word).filter(is_drawn).collect();
    let is_beyond_chance = |segment: &&str| {
        let is_one_word = pieces(segment).count() == 1;
        segment.len() >= if is_one_word { MIN_RANDOM_LEN } else { MIN_SEGMENT_LEN }
    };
    match (drawn.first(), drawn.last()) {
        (Some(first), Some(last)) if drawn.iter().any(is_beyond_chance) => {
            &word[range_in(word, first).start..range_in(word, last).end]
        }
        _ => "",
    }
}

fn is_drawn(word: &str) -> bool {
    let stretch = random_stretch(word);
    let is_announced = segments(word)
        .take(3)
        .any(|segment| TOKEN_PREFIXES.is_in_any_case(segment));
    let is_telling = is_announced || segments(stretch).any(is_mixed_case);
    stretch.len() >= if is_telling { MIN_RANDOM_LEN } else { MIN_ONE_CASE_LEN } && is_random(stretch)
}

/// Services mark their tokens with a prefix. Bare hexadecimal digits are a commit or a checksum.
fn is_prefixed_hex(word: &str) -> bool {
    let mut hex_runs = runs(word, |character| character.is_ascii_hexdigit());
    let long = hex_runs.find(|run| run.len() >= MIN_HEX_LEN && is_hex(run));
    let has_prefix = |hex| word[..range_in(word, hex).start].contains(char::is_alphabetic);
    long.is_some_and(has_prefix) && !is_file(word) && !word.contains("..")
}

/// `sha512-…`, `commit_…` and `0x…`.
fn is_named_hash(word: &str) -> bool {
    let Some(first) = pieces(word).next().filter(|_| word.len() >= MIN_HEX_LEN) else {
        return false;
    };
    let is_named = HASH_PREFIXES.is_in_any_case(first) && !is_mixed_case(first) && !word.contains('~');
    is_named || word.strip_prefix("0x").is_some_and(is_hex)
}

/// The word is what follows a link's scheme, or starts with a host or a port.
fn is_link(word: &str) -> bool {
    let is_host = |(start, _): (&str, &str)| is_file(start) || (start.len() > 1 && is_number(start));
    word.starts_with("//") || word.split_once('/').is_some_and(is_host)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The samples are dull, so that it is their format that gives them away, and not their randomness.
    #[test]
    fn each_known_format_is_found_whole() {
        let filler = |length| "a".repeat(length);
        let pem = |edge| format!("-----{edge} RSA PRIVATE KEY-----");
        let samples = [
            (Kind::AwsAccessKey, format!("AKIA{}", "A".repeat(16))),
            (Kind::AzureConnectionString, format!("AccountKey={}==", filler(86))),
            (
                Kind::DiscordToken,
                format!("M{}.{}.{}", filler(23), filler(6), filler(27)),
            ),
            (Kind::GitHubToken, format!("ghp_{}", filler(36))),
            (Kind::GoogleApiKey, format!("AIza{}", filler(35))),
            (Kind::Jwt, format!("eyJ{}.eyJ{}.{}", filler(17), filler(17), filler(43))),
            (
                Kind::PrivateKey,
                format!("{}\n{}\n{}", pem("BEGIN"), filler(64), pem("END")),
            ),
            (
                Kind::SlackToken,
                format!("xoxb-{0}-{0}-{1}", "1".repeat(12), filler(24)),
            ),
            (Kind::StripeKey, format!("sk_live_{}", filler(24))),
            (Kind::TelegramToken, format!("{}:{}", "1".repeat(9), filler(35))),
        ];
        assert_eq!(samples.clone().map(|(kind, _)| kind), KNOWN_FORMATS);
        for (kind, token) in samples {
            let text = format!("Use \"{token}\" for now");
            let mut found = Vec::new();
            find(&text, &mut found);
            found.dedup();
            let found: Vec<&str> = found.into_iter().map(|range| &text[range]).collect();
            assert_eq!(found, [token], "{kind:?}");
        }
    }
}
