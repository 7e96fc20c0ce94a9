//! Names that label a credential, and the values that follow them.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use super::shape::{self, is_unspaced_script, pieces};
use super::value::{QUOTES, Value};
use super::words;
use super::{range_in, runs};
use crate::text::WordList;

const MAX_NAME_LEN: usize = 80;
/// How far a value may be from its label, in bytes and in words.
const MAX_GAP_LEN: usize = 120;
const MAX_GAP_WORDS: usize = 6;
const MIN_ASSIGNED_LEN: usize = 3;
const MIN_PIN_LEN: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Its value may be a plain word.
    Password,
    /// Parsers have tokens too, so its value is no plain word.
    Token,
    /// Tables have keys too, so its value is drawn at random.
    Key,
    Pin,
}

/// How a value is tied to its label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tie {
    /// `label=value`, `label: "value"` or `--label value`: no part of a sentence.
    Assigned,
    /// `label: value` or `the label for staging is value`.
    Stated,
    Adjacent,
}

pub struct Label<'a> {
    pub name: &'a str,
    pub kind: Kind,
    /// It follows a word such as "reset".
    pub is_feature: bool,
    pub tie: Tie,
    pub value: Value<'a>,
}

pub fn find(text: &str, found: &mut Vec<Range<usize>>) {
    let secrets = labels(text).filter(Label::has_secret);
    found.extend(secrets.map(|label| range_in(text, label.value.text)));
}

pub fn labels(text: &str) -> impl Iterator<Item = Label<'_>> {
    let is_in_name =
        |character: char| (character.is_alphanumeric() && !is_unspaced_script(character)) || "_-".contains(character);
    let unspaced = words::UNSPACED_PASSWORDS.iter().flat_map(|word| text.matches(word));
    let mut previous = "";
    let spaced = runs(text, is_in_name).filter_map(move |name| {
        let before = std::mem::replace(&mut previous, name);
        Label::read(text, name, before)
    });
    spaced.chain(unspaced.map(|name| Label::new(text, name, Kind::Password, false)))
}

impl<'a> Label<'a> {
    fn read(text: &'a str, name: &'a str, word_before: &str) -> Option<Self> {
        if name.len() > MAX_NAME_LEN || !pieces(name).any(may_be_label) {
            return None;
        }
        let mut parts = vec![word_before.to_lowercase()];
        parts.extend(pieces(name).map(str::to_lowercase));
        let kind_at = |at: usize| Some((at, kind_of(&parts[at], &parts[at - 1], name)?));
        let (at, kind) = (1..parts.len()).find_map(kind_at)?;
        let suffixes = &parts[at + 1..];
        if suffixes.iter().any(|suffix| words::PROPERTIES.is_in_any_case(suffix)) {
            return None;
        }
        let is_variant = suffixes
            .iter()
            .all(|suffix| words::VARIANTS.is_in_any_case(suffix) || shape::is_number(suffix));
        let kind = match kind {
            _ if is_variant => kind,
            Kind::Password => Kind::Token,
            _ => Kind::Key,
        };
        let is_feature = words::ACTIONS.is_in_any_case(&parts[at - 1]);
        Some(Self::new(text, name, kind, is_feature))
    }

    fn new(text: &'a str, name: &'a str, kind: Kind, is_feature: bool) -> Self {
        let (tie, value) = value_after(name, &text[range_in(text, name).end..]);
        Self {
            name,
            kind,
            is_feature,
            tie,
            value,
        }
    }

    fn has_secret(&self) -> bool {
        let value = self.value.text;
        if value.is_empty() || self.is_code() {
            return false;
        }
        let is_long_number = shape::is_number(value) && value.len() >= MIN_PIN_LEN;
        let is_given = value.len() >= MIN_ASSIGNED_LEN;
        match (self.kind, self.tie) {
            (Kind::Pin, _) => is_long_number,
            _ if shape::is_like_key(value) => true,
            (Kind::Key, _) => false,
            (Kind::Password, Tie::Assigned) => is_given,
            (Kind::Password, Tie::Stated) if !self.is_feature => is_long_number || shape::is_like_password(value),
            (Kind::Token, Tie::Assigned) if self.is_variable() => is_given && !shape::is_number(value),
            (Kind::Token, Tie::Assigned) => shape::is_like_password(value),
            _ => shape::is_unlike_name(value),
        }
    }

    /// It is named as a variable of the environment is.
    pub fn is_variable(&self) -> bool {
        self.name.contains('_') && !self.name.contains(char::is_lowercase)
    }

    /// The value is a type, a placeholder, or the name of a variable that holds the secret.
    pub fn is_code(&self) -> bool {
        let value = self.value.text;
        let is_name = value
            .chars()
            .all(|character| character.is_ascii_alphabetic() || "_.".contains(character));
        let is_label = |piece: &str| kind_of(&piece.to_lowercase(), "", piece).is_some();
        let is_variable = is_name && !self.value.is_quoted && pieces(value).count() > 1 && pieces(value).any(is_label);
        let is_placeholder = pieces(value)
            .next()
            .is_some_and(|first| first.eq_ignore_ascii_case("your"));
        is_variable
            || is_placeholder
            || value == self.name
            || words::CODE.is_in_any_case(value)
            || shape::is_reference(value)
    }
}

/// Spares nearly all words a closer look.
fn may_be_label(piece: &str) -> bool {
    static LABELS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let lists = [words::PASSWORDS, words::TOKENS, WordList::new("pass|pin|key|auth")];
        lists.iter().flat_map(|list| list.phrases()).collect()
    });
    let word = piece.to_lowercase();
    LABELS.contains(word.as_str()) || ends_as_password(&word)
}

/// `PGPASSWORD` and `clientsecret` are one piece.
fn ends_as_password(word: &str) -> bool {
    ["password", "passwd", "secret"]
        .iter()
        .any(|ending| word.ends_with(ending))
}

/// `word` is a piece of `name`, in small letters, and `before` is the piece or the word before it.
fn kind_of(word: &str, before: &str, name: &str) -> Option<Kind> {
    let is_owned = || words::OWNERS.is_in_any_case(before);
    match word {
        "pass" if name != "PASS" && (is_owned() || !name.contains(char::is_lowercase)) => Some(Kind::Password),
        // Test runners print `PASS: name`.
        "pass" => (name == word || name == "--pass" || name == "Pass").then_some(Kind::Token),
        "pin" => Some(Kind::Pin),
        "key" if is_owned() => Some(Kind::Token),
        "key" | "auth" => Some(Kind::Key),
        _ if ends_as_password(word) || words::PASSWORDS.is_in_any_case(word) => Some(Kind::Password),
        _ => words::TOKENS.is_in_any_case(word).then_some(Kind::Token),
    }
}

fn value_after<'a>(name: &str, after: &'a str) -> (Tie, Value<'a>) {
    let after = after.trim_start_matches(|character| QUOTES.contains(&character) || "\\*]".contains(character));
    let is_closed =
        |content: &str| content[range_in(content, Value::at_start_of(content).text).end..].starts_with("</");
    let is_element = after.strip_prefix('>').is_some_and(is_closed);
    if is_element || (after.starts_with('=') && !after[1..].starts_with(['=', '>', ' '])) {
        return (Tie::Assigned, Value::at_start_of(&after[1..]));
    }
    // `setPassword("…")` and `define("PASSWORD", "…")` may pass a name as well as a value.
    let argument = after
        .strip_prefix(['(', ','])
        .map(|rest| Value::at_start_of(rest.trim_start_matches(' ')));
    if let Some(value) = argument.filter(|value| value.is_quoted) {
        return (Tie::Adjacent, value);
    }
    let Some(stated) = after_link(after) else {
        let spaced = after.strip_prefix(' ').map(|rest| rest.trim_start_matches([' ', '(']));
        let value = Value::at_start_of(spaced.unwrap_or(&after[..0]));
        let is_argument =
            name.starts_with('-') && !value.text.starts_with('-') && !words::DESCRIPTIONS.is_in_any_case(value.text);
        let is_sql = value.is_quoted && name == "PASSWORD";
        return (
            if is_argument || is_sql {
                Tie::Assigned
            } else {
                Tie::Adjacent
            },
            value,
        );
    };
    let value = Value::at_start_of(stated);
    (if value.is_quoted { Tie::Assigned } else { Tie::Stated }, value)
}

/// What follows `:`, `is now` or `for staging is`, if that is how the text starts.
fn after_link(text: &str) -> Option<&str> {
    if let Some(rest) = text.strip_prefix(['：', '是', '为', '為', 'は', '는', '=', ':']) {
        return Some(after_fillers(rest.trim_start_matches(['=', '>', '：', ':'])));
    }
    // Kubernetes has a variable's name on one line and its value on the next, and XML has them in two attributes.
    let next = text.trim_start();
    if let Some(rest) = next.strip_prefix("value:").or_else(|| next.strip_prefix("value=")) {
        return Some(after_fillers(rest));
    }
    let gap = text[..text.floor_char_boundary(MAX_GAP_LEN)].lines().next()?;
    let first = gap.split_whitespace().next()?;
    let says_whose =
        words::PREPOSITIONS.is_in_any_case(first) || words::FILLERS.is_in_any_case(first) || gap.starts_with(" (");
    for word in gap.split_whitespace().take(if says_whose { MAX_GAP_WORDS } else { 1 }) {
        if word.ends_with(':') || words::is_link(word) {
            return Some(after_fillers(&text[range_in(text, word).end..]));
        }
        if word.ends_with(['.', ',', ';']) {
            break;
        }
    }
    None
}

fn after_fillers(text: &str) -> &str {
    let near = &text[..text.floor_char_boundary(MAX_GAP_LEN)];
    let is_filler = |word: &str| {
        let word = word.trim_matches(['*', ':']);
        word.is_empty() || word == "```" || words::FILLERS.is_in_any_case(word) || words::is_link(word)
    };
    let Some(word) = near.split_whitespace().find(|word| !is_filler(word)) else {
        return &text[..0];
    };
    let start = range_in(text, word).start;
    // A value may stand alone on the next line. Anything else there is another entry.
    let is_alone = near[start..]
        .lines()
        .next()
        .is_some_and(|line| line.trim_end() == word && !word.ends_with(':'));
    if near[..start].contains('\n') && !is_alone {
        &text[..0]
    } else {
        &text[start..]
    }
}
