//! A fixed list of words and phrases, and the ways in which a text can match one.

use super::compare::{has_phrase, is_unspaced};

const SEPARATOR: char = '|';

/// The phrases are kept as one string, with `|` between them. An array would hold a pointer for each of some 3,000
/// phrases, which the loader has to fill in whenever the program starts.
#[derive(Clone, Copy)]
pub struct WordList(&'static str);

impl WordList {
    /// Each phrase is spelled as `text::key` gives it, which a test verifies.
    pub const fn new(phrases: &'static str) -> Self {
        Self(phrases)
    }

    /// For phrases with signs that a key drops, such as `node.js`. Such a list is not for matching keys.
    pub const fn verbatim(phrases: &'static str) -> Self {
        Self(phrases)
    }

    /// In the order in which they are written.
    pub fn phrases(self) -> impl Iterator<Item = &'static str> {
        self.0.split_terminator(SEPARATOR)
    }

    /// Whether `key` is one of the phrases.
    pub fn is(self, key: &str) -> bool {
        let Some(&first) = key.as_bytes().first() else {
            return false;
        };
        // Jumping to each place with the key's first byte is faster than splitting the list.
        let is_phrase_at = |start: usize| {
            let (before, rest) = self.0.split_at(start);
            let starts_phrase = before.is_empty() || before.ends_with(SEPARATOR);
            starts_phrase
                && rest
                    .strip_prefix(key)
                    .is_some_and(|after| after.is_empty() || after.starts_with(SEPARATOR))
        };
        memchr::memchr_iter(first, self.0.as_bytes()).any(is_phrase_at) && !key.contains(SEPARATOR)
    }

    /// Whether `word` is one of the phrases, if the case of ASCII letters is ignored.
    pub fn is_in_any_case(self, word: &str) -> bool {
        self.phrases().any(|phrase| phrase.eq_ignore_ascii_case(word))
    }

    /// Whether one of the phrases starts `key`. In a script that does not space its words, anything may follow.
    pub fn starts(self, key: &str) -> bool {
        let starts_unspaced = |phrase: &str| key.starts_with(phrase) && phrase.ends_with(is_unspaced);
        self.starts_apart(key) || !key.is_ascii() && self.phrases().any(starts_unspaced)
    }

    /// As `starts`, but a space or the end must follow in any script, so that 생성 (make) does not start 생성자
    /// (constructor). It is for where a wrong match costs more than a missed one.
    pub fn starts_apart(self, key: &str) -> bool {
        let mut rests = self.phrases().filter_map(|phrase| key.strip_prefix(phrase));
        rests.any(|rest| rest.is_empty() || rest.starts_with(' '))
    }

    /// Whether one of the phrases is anywhere in `key`, as whole words.
    pub fn occurs_in(self, key: &str) -> bool {
        self.phrases().any(|phrase| has_phrase(key, phrase))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::fs;

    use walkdir::WalkDir;

    use super::*;
    use crate::text::key;

    const LIST: WordList = WordList::new("go|on hold|생성");

    #[test]
    fn a_key_is_only_a_whole_phrase() {
        assert!(LIST.is("go") && LIST.is("on hold") && LIST.is("생성"));
        for key in ["", "g", "on", "hold", "go|on hold", "Go", "생성자"] {
            assert!(!LIST.is(key), "{key}");
        }
        assert!(LIST.is_in_any_case("Go") && !LIST.is_in_any_case("Gone"));
    }

    #[test]
    fn a_phrase_ends_at_a_space_unless_its_script_has_none() {
        for (key, starts, starts_apart, occurs) in [
            ("go", true, true, true),
            ("on hold now", true, true, true),
            ("gone", false, false, false),
            ("we go on", false, false, true),
            ("long ago", false, false, false),
            ("생성 완료", true, true, true),
            ("생성자", true, false, true),
            ("파일생성", false, false, true),
            ("", false, false, false),
        ] {
            assert_eq!(LIST.starts(key), starts, "{key}");
            assert_eq!(LIST.starts_apart(key), starts_apart, "{key}");
            assert_eq!(LIST.occurs_in(key), occurs, "{key}");
        }
    }

    /// The text of each list that the program makes with `constructor`. Reading the source leaves no list to forget.
    fn lists_in_source(constructor: &str) -> Vec<String> {
        let mut lists = Vec::new();
        for entry in WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")) {
            let path = entry.unwrap().into_path();
            if path.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let source = fs::read_to_string(&path).unwrap();
            for call in source.split(&format!("WordList::{constructor}(")).skip(1) {
                let literal = call.trim_start().strip_prefix('"').expect("a list is a literal");
                let (list, _) = literal.split_once('"').unwrap();
                // A backslash continues the list on the next line.
                lists.push(list.split('\\').map(str::trim_start).collect());
            }
        }
        assert!(!lists.is_empty());
        lists
    }

    #[test]
    fn every_list_has_distinct_phrases_that_can_match() {
        let mut faults = Vec::new();
        for (constructor, spelling) in [("new", key as fn(&str) -> String), ("verbatim", str::to_lowercase)] {
            for list in lists_in_source(constructor).iter().filter(|list| !list.is_empty()) {
                let mut seen = HashSet::new();
                for phrase in list.split(SEPARATOR) {
                    if phrase.is_empty() || !seen.insert(phrase) || spelling(phrase) != phrase {
                        faults.push(format!("{phrase:?} is empty, doubled or misspelled in {list}"));
                    }
                }
            }
        }
        assert_eq!(faults, [""; 0]);
    }
}
