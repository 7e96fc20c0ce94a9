//! Reads the word or the quoted text that may be a secret's value.

use super::shape::is_unspaced_script;

/// No value is read further than this, which keeps the cost linear in a text that is all labels.
const MAX_LEN: usize = 1_024;
pub const QUOTES: [char; 9] = ['"', '\'', '`', '“', '”', '‘', '’', '「', '」'];

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub text: &'a str,
    /// Backticks do not count, since they mark a name in code as often as a value.
    pub is_quoted: bool,
}

impl<'a> Value<'a> {
    pub fn at_start_of(text: &'a str) -> Self {
        let text = &text[..text.floor_char_boundary(MAX_LEN)];
        let opened = text.trim_start_matches(['\\', '*']);
        if let Some(inside) = opened.strip_prefix(QUOTES)
            && let Some(length) = quoted_len(opened, inside)
        {
            return Self {
                text: inside[..length].trim_end_matches('\\'),
                is_quoted: !opened.starts_with('`'),
            };
        }
        let word = opened.trim_start_matches(QUOTES);
        let ends_word =
            |character: char| character.is_whitespace() || is_unspaced_script(character) || character == '`';
        let word = word.split(ends_word).next().unwrap_or(word);
        let word = before_next_setting(word.split("</").next().unwrap_or(word));
        // The dots of `ghp_...` show that the rest was left out.
        let is_elided = word.ends_with("...");
        Self {
            text: if is_elided {
                word
            } else {
                word.trim_end_matches(|last| ".,;:?)}*\\".contains(last) || QUOTES.contains(&last))
            },
            is_quoted: false,
        }
    }
}

/// `None` if the quote is not closed on its line.
fn quoted_len(opened: &str, inside: &str) -> Option<usize> {
    let closing = match opened.chars().next()? {
        '“' => '”',
        '‘' => '’',
        '「' => '」',
        same => same,
    };
    inside.lines().next()?.find(closing)
}

/// A connection string or a query goes on with `;name=` or `&name=`.
fn before_next_setting(word: &str) -> &str {
    let starts_setting = |&(at, _): &(usize, &str)| {
        let after_name =
            word[at + 1..].trim_start_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '_');
        after_name.starts_with('=')
    };
    let end = word.match_indices([';', '&']).find(starts_setting);
    end.map_or(word, |(at, _)| &word[..at])
}
