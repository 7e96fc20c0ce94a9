//! The error that users see: what happened and where, then what to run next.

use std::fmt;

use crate::markdown::visible::is_steering;

#[derive(Debug)]
struct Hinted {
    message: String,
    help: String,
}

impl fmt::Display for Hinted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Hinted {}

/// An error with advice.
pub fn fail(message: impl Into<String>, help: impl Into<String>) -> anyhow::Error {
    Hinted {
        message: message.into(),
        help: help.into(),
    }
    .into()
}

/// The advice that `fail` attached, through any context added since.
pub fn help(error: &anyhow::Error) -> Option<&str> {
    error.downcast_ref::<Hinted>().map(|hinted| hinted.help.as_str())
}

/// An error and its advice on one line, for where it is only a warning.
pub fn with_help(error: &anyhow::Error) -> String {
    match help(error) {
        Some(help) => format!("{error:#}; {help}"),
        None => format!("{error:#}"),
    }
}

/// The candidate that is most like `wrong`, if any is close. For suggestions only: it never chooses.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // One slip in a short word leaves too little of it to score.
    let wanted_is_short = (2..12).contains(&wrong.len());
    candidates
        .into_iter()
        .map(|candidate| (likeness(wrong, candidate), candidate))
        .filter(|(score, candidate)| *score >= 0.8 || wanted_is_short && strsim::osa_distance(wrong, candidate) == 1)
        .reduce(|best, other| if other.0 > best.0 { other } else { best })
        .map(|(_, candidate)| candidate)
}

/// From 0 to 1. Only the start of each text counts, since the measure is quadratic.
pub fn likeness(a: &str, b: &str) -> f64 {
    let start = |text: &str| text[..text.floor_char_boundary(120)].to_lowercase();
    strsim::jaro_winkler(&start(a), &start(b))
}

/// `word` as it must be typed in a shell.
pub fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:,@+=".contains(c)) {
        word.to_owned()
    } else if word.contains(is_steering) {
        let escape = |c: char| {
            if is_steering(c) || c == '\'' || c == '\\' {
                c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect()
            } else {
                c.to_string()
            }
        };
        format!("$'{}'", word.chars().map(escape).collect::<String>())
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// "1 item", "2 items".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
