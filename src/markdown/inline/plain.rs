//! Inline Markdown as one line of plain text. Listings spend much of their time here.

use std::ops::Range;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::tokens::{Token, TokenKind, tokens};
use crate::text::ansi::{ESCAPE, after_escape};
use crate::text::visible::is_kept;

const BOLD: &str = "**";
const STRIKE: &str = "~~";

/// Markdown as one line to show: no bold or strike marks, comments, escapes or invisible characters, and in NFC.
/// Code spans and links stay as they are.
pub fn plain(source: &str) -> String {
    let trimmed = source.trim_ascii();
    if is_already_plain(trimmed.as_bytes()) {
        return trimmed.to_owned();
    }
    PlainWriter::new(source, Strikes::Drop).write()
}

/// Whether the text is printable ASCII with single spaces and no sign that could be a mark, as most items are.
fn is_already_plain(text: &[u8]) -> bool {
    // These folds have no branches, so the compiler tests many bytes at once.
    let is_special = |byte: u8| !matches!(byte, b' '..b'~') | (byte == b'*') | (byte == b'\\') | (byte == b'<');
    let pairs = text.iter().zip(text.iter().skip(1));
    let has_special = text.iter().fold(false, |found, &byte| found | is_special(byte));
    let has_repeated_space = pairs.fold(false, |found, (&first, &second)| {
        found | (first == b' ') & (second == b' ')
    });
    !has_special && !has_repeated_space
}

/// The same as [`plain`], but `~~` stays, for a reader who must see that the words were struck out.
pub fn plain_with_strikes(source: &str) -> String {
    PlainWriter::new(source, Strikes::Keep).write()
}

#[derive(PartialEq)]
enum Strikes {
    Keep,
    Drop,
}

struct PlainWriter<'a> {
    source: &'a str,
    strikes: Strikes,
    out: String,
    in_bold: bool,
    /// False once a search for a closing `**` has failed. Not searching again keeps the work linear.
    bold_may_close: bool,
}

impl<'a> PlainWriter<'a> {
    fn new(source: &'a str, strikes: Strikes) -> Self {
        Self {
            source: source.trim(),
            strikes,
            out: String::with_capacity(source.len()),
            in_bold: false,
            bold_may_close: true,
        }
    }

    fn write(mut self) -> String {
        let mut tokens = tokens(self.source);
        while let Some(token) = tokens.next() {
            match token.kind {
                TokenKind::Text => self.push_text(token.range),
                TokenKind::Code => self.push_code(token.source),
                TokenKind::Comment => {}
                TokenKind::Escape if self.is_meant_as_escape(&token) => self.out.push_str(&token.source[1..]),
                TokenKind::Escape => {
                    self.out.push('\\');
                    tokens.resume_inside(&token);
                }
            }
        }
        self.out.truncate(self.out.trim_end().len());
        if self.out.is_ascii() || is_nfc_quick(self.out.chars()) == IsNormalized::Yes {
            self.out
        } else {
            self.out.nfc().collect()
        }
    }

    /// After a letter a backslash is more often part of a Windows path, as in `src\*.rs`, and then it stays.
    fn is_meant_as_escape(&self, escape: &Token) -> bool {
        let escaped = &self.source[escape.range.start + 1..];
        if self.strikes == Strikes::Keep && escaped.starts_with(STRIKE) {
            return false;
        }
        match escaped.as_bytes()[0] {
            b'_' | b'<' | b'|' => true,
            b'#' | b'*' | b'`' | b'>' | b'[' | b']' | b'~' | b'-' | b'=' | b'+' | b'.' => {
                !self.out.ends_with(char::is_alphabetic)
            }
            _ => false,
        }
    }

    fn push_text(&mut self, range: Range<usize>) {
        let mut position = range.start;
        while position < range.end {
            position += self.push_ordinary(&self.source[position..range.end]);
            if position < range.end {
                let rest = self.push_special(&self.source[position..]);
                position = self.source.len() - rest.len();
            }
        }
    }

    /// Inside a code span marks mean nothing, so only spaces and invisible characters are tidied.
    fn push_code(&mut self, mut code: &str) {
        loop {
            let mut rest = code[self.push_ordinary(code)..].chars();
            let Some(c) = rest.next() else { return };
            code = rest.as_str();
            self.push_char(c, code);
        }
    }

    /// Copies the printable ASCII that starts `text`, up to a mark or a repeated space, and returns its length.
    fn push_ordinary(&mut self, text: &str) -> usize {
        let mut after_space = self.out.is_empty() || self.out.ends_with(' ');
        let mut length = 0;
        for byte in text.bytes() {
            let is_space = byte == b' ';
            // `&` and not `&&`: a branch at every space would be mispredicted once for each word.
            let is_repeated_space = is_space & after_space;
            if is_repeated_space || !matches!(byte, b' '..b'~') || byte == b'*' {
                break;
            }
            after_space = is_space;
            length += 1;
        }
        self.out.push_str(&text[..length]);
        length
    }

    /// Deals with the mark or character that starts `text`, and returns what follows it.
    fn push_special(&mut self, text: &'a str) -> &'a str {
        if let Some(rest) = text.strip_prefix(BOLD) {
            self.push_bold_mark(rest);
            return rest;
        }
        if let Some(rest) = text.strip_prefix(STRIKE) {
            if self.strikes == Strikes::Keep {
                self.out.push_str(STRIKE);
            }
            return rest;
        }
        let mut chars = text.chars();
        let first = chars.next();
        let rest = chars.as_str();
        match first {
            Some(ESCAPE) => after_escape(rest),
            Some('\n' | '\r') => {
                self.push_char(' ', rest);
                // The next line's indent and quote marks are no part of the text.
                rest.trim_start_matches(|c: char| c.is_whitespace() || c == '>')
            }
            Some(c) => {
                self.push_char(c, rest);
                rest
            }
            None => rest,
        }
    }

    /// Drops a `**` that opens or closes bold text, and keeps any other, as in `src/**/*.ts` and `a ** b`.
    fn push_bold_mark(&mut self, after: &str) {
        if self.in_bold {
            self.in_bold = false;
            return;
        }
        let may_open = !self.out.ends_with('/') && !after.starts_with(['/', ' ']);
        if may_open && self.bold_may_close {
            self.bold_may_close = after.contains(BOLD);
            self.in_bold = self.bold_may_close;
        }
        if !self.in_bold {
            self.out.push_str(BOLD);
        }
    }

    fn push_char(&mut self, c: char, after: &str) {
        if c.is_whitespace() {
            if !self.out.is_empty() && !self.out.ends_with(' ') {
                self.out.push(' ');
            }
        } else if is_kept(&self.out, c, after) {
            self.out.push(c);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_comments_and_line_breaks_go() {
        assert_eq!(plain(" **Ship**  ~~it~~ <!-- soon -->\n> \\#1 "), "Ship it #1");
        assert_eq!(plain_with_strikes("**Ship** ~~it~~"), "Ship ~~it~~");
    }

    #[test]
    fn code_globs_and_windows_paths_stay() {
        for text in ["`**a** <!-- b -->`", "src/**/*.ts", "a ** b", r"src\*.rs", r"\\host"] {
            assert_eq!(plain(text), text);
        }
    }
}
