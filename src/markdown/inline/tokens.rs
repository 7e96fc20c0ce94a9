//! The one scanner of inline Markdown. It tells text from escapes, code spans and comments, in linear time.

use std::ops::Range;

pub const COMMENT_OPEN: &str = "<!--";
pub const COMMENT_CLOSE: &str = "-->";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Everything else, including a backtick or a `<!--` that nothing closes.
    Text,
    /// A backslash and the ASCII punctuation mark after it.
    Escape,
    /// A code span with its backticks.
    Code,
    /// An HTML comment with its `<!--` and `-->`.
    Comment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// Where the token is in the scanned text.
    pub range: Range<usize>,
    /// The text of that range.
    pub source: &'a str,
}

/// The tokens of `text` in order. Together they cover every byte of it.
///
/// After a run of backticks that nothing closes, all later backticks are text. Searching again for each would take
/// quadratic time.
pub fn tokens(text: &str) -> Tokens<'_> {
    Tokens {
        text,
        position: 0,
        upcoming: None,
        code_may_close: true,
        comment_close: CommentClose::NotSearched,
    }
}

pub struct Tokens<'a> {
    text: &'a str,
    /// Where the next token starts.
    position: usize,
    /// The token that ended the last `Text` token, kept so that it is not scanned twice.
    upcoming: Option<Token<'a>>,
    code_may_close: bool,
    comment_close: CommentClose,
}

/// The result of the last search for `-->`, kept so that no byte is searched twice.
#[derive(Clone, Copy)]
enum CommentClose {
    NotSearched,
    At(usize),
    Missing,
}

impl<'a> Tokens<'a> {
    /// Takes back the escape or comment that was just returned, and scans on from its second byte. This is for a
    /// caller that reads the first byte as plain text, such as the backslash in `C:\*`, and deals with it itself.
    pub fn resume_inside(&mut self, token: &Token) {
        debug_assert!(matches!(token.kind, TokenKind::Escape | TokenKind::Comment));
        self.position = token.range.start + 1;
        self.upcoming = None;
    }

    fn token(&self, kind: TokenKind, range: Range<usize>) -> Token<'a> {
        let source = &self.text[range.clone()];
        Token { kind, range, source }
    }

    /// The first escape, code span or comment from the current position on.
    fn find_markup(&mut self) -> Option<Token<'a>> {
        let mut start = self.position;
        loop {
            start += memchr::memchr3(b'\\', b'`', b'<', &self.text.as_bytes()[start..])?;
            let markup = match self.text.as_bytes()[start] {
                b'\\' => self.escape_at(start),
                b'`' => self.code_at(start),
                _ => self.comment_at(start),
            };
            if markup.is_some() {
                return markup;
            }
            start += 1;
        }
    }

    fn escape_at(&self, start: usize) -> Option<Token<'a>> {
        let escaped = start + 1;
        if !self.text.as_bytes().get(escaped)?.is_ascii_punctuation() {
            return None;
        }
        Some(self.token(TokenKind::Escape, start..escaped + 1))
    }

    fn code_at(&mut self, start: usize) -> Option<Token<'a>> {
        if !self.code_may_close {
            return None;
        }
        let length = code_span(&self.text[start..]);
        self.code_may_close = length.is_some();
        Some(self.token(TokenKind::Code, start..start + length?))
    }

    fn comment_at(&mut self, start: usize) -> Option<Token<'a>> {
        if !self.text[start..].starts_with(COMMENT_OPEN) {
            return None;
        }
        let close = match self.comment_close {
            CommentClose::Missing => return None,
            CommentClose::At(close) if close > start => close,
            CommentClose::At(_) | CommentClose::NotSearched => {
                let Some(distance) = self.text[start..].find(COMMENT_CLOSE) else {
                    self.comment_close = CommentClose::Missing;
                    return None;
                };
                start + distance
            }
        };
        self.comment_close = CommentClose::At(close);
        Some(self.token(TokenKind::Comment, start..close + COMMENT_CLOSE.len()))
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        if self.position == self.text.len() {
            return None;
        }
        let token = match self.upcoming.take().or_else(|| self.find_markup()) {
            Some(markup) if markup.range.start == self.position => markup,
            Some(markup) => {
                let before = self.position..markup.range.start;
                self.upcoming = Some(markup);
                self.token(TokenKind::Text, before)
            }
            None => self.token(TokenKind::Text, self.position..self.text.len()),
        };
        self.position = token.range.end;
        Some(token)
    }
}

/// The length of the code span that starts `text`, backticks included.
pub fn code_span(text: &str) -> Option<usize> {
    let opening = leading_backticks(text);
    if opening == 0 {
        return None;
    }
    let mut end = opening;
    loop {
        end += text[end..].find('`')?;
        let closing = leading_backticks(&text[end..]);
        end += closing;
        if closing == opening {
            return Some(end);
        }
    }
}

fn leading_backticks(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte == b'`').count()
}

#[cfg(test)]
mod tests {
    use super::TokenKind::{Code, Comment, Escape, Text};
    use super::*;

    fn scan(text: &str) -> Vec<(TokenKind, &str)> {
        tokens(text).map(|token| (token.kind, &text[token.range])).collect()
    }

    #[test]
    fn each_kind_has_its_range() {
        let expected = [
            (Text, "é "),
            (Code, "`a`"),
            (Escape, r"\*"),
            (Text, " b < c "),
            (Comment, "<!-- d -->"),
        ];
        assert_eq!(scan(r"é `a`\* b < c <!-- d -->"), expected);
        assert_eq!(scan(""), []);
    }

    #[test]
    fn a_code_span_ends_at_a_run_of_the_same_length() {
        assert_eq!(scan("``a ` b`` c"), [(Code, "``a ` b``"), (Text, " c")]);
    }

    #[test]
    fn what_opens_first_hides_the_rest() {
        assert_eq!(scan(r"`<!-- \` -->"), [(Code, r"`<!-- \`"), (Text, " -->")]);
        assert_eq!(scan("<!-- ` -->`"), [(Comment, "<!-- ` -->"), (Text, "`")]);
        assert_eq!(scan(r"\<!-- a -->"), [(Escape, r"\<"), (Text, "!-- a -->")]);
    }

    #[test]
    fn what_never_closes_is_text() {
        for text in ["a `` b `c`", "a <!-- b <!-- c", r"C:\temp\"] {
            assert_eq!(scan(text), [(Text, text)]);
        }
    }

    #[test]
    fn a_token_can_be_taken_back() {
        let mut scanner = tokens(r"\`a`<!--<!-- b -->");
        let escape = scanner.next().unwrap();
        scanner.resume_inside(&escape);
        assert_eq!(scanner.next().unwrap().source, "`a`");
        let comment = scanner.next().unwrap();
        scanner.resume_inside(&comment);
        let rest: Vec<&str> = scanner.map(|token| token.source).collect();
        assert_eq!(rest, ["!--", "<!-- b -->"]);
    }
}
