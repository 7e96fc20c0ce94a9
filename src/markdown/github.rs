//! Writes a user's text into Markdown that is pasted into GitHub, where it must stay text.
//!
//! A backslash stops markup. It does not stop a mention or an issue reference, which GitHub finds after rendering,
//! everywhere but in code. So the words that could be one go into code spans.

use super::inline::{self, TokenKind};
use crate::text::visible::printable;

/// What would be markup wherever it stood.
const ALWAYS_ESCAPED: &str = "\\*[]<|~$#";
/// What would be markup at the start of a line.
const OPENS_BLOCK: [char; 5] = ['-', '+', '>', '=', ':'];

#[derive(Default)]
struct Writer {
    out: String,
    /// Code that is not written yet. Two spans side by side would read as one run of backticks, so they become one.
    code: String,
}

/// Plain text, which may hold code spans, as one line that is safe in a heading, a paragraph or a list.
pub fn text(plain: &str) -> String {
    let line = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = printable(&line);
    let mut writer = Writer::default();
    let mut prose_start = 0;
    for span in inline::tokens(&line).filter(|token| token.kind == TokenKind::Code) {
        writer.push_prose(&line[prose_start..span.range.start]);
        writer.code.push_str(span.source.trim_matches('`').trim());
        prose_start = span.range.end;
    }
    writer.push_prose(&line[prose_start..]);
    writer.close_code();
    without_block_start(writer.out.trim().to_owned())
}

impl Writer {
    fn push_prose(&mut self, prose: &str) {
        for word in prose.split_inclusive(' ') {
            // Most words are plain, and a report may hold a great many.
            if word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' ') {
                self.close_code();
                self.out.push_str(word);
                continue;
            }
            if !needs_code(word) {
                self.push_escaped(word);
                continue;
            }
            let from_core = word.trim_start_matches('(');
            let core = from_core.trim_end_matches([' ', ',', '.', ';', ':', ')']);
            self.push_escaped(&word[..word.len() - from_core.len()]);
            self.code.push_str(core);
            self.push_escaped(&from_core[core.len()..]);
        }
    }

    fn push_escaped(&mut self, word: &str) {
        if word.is_empty() {
            return;
        }
        self.close_code();
        for (at, c) in word.char_indices() {
            let after = &word[at + c.len_utf8()..];
            let is_markup = match c {
                '_' => !(self.out.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
                '&' => after.contains(';'),
                _ => ALWAYS_ESCAPED.contains(c),
            };
            if is_markup {
                self.out.push('\\');
            }
            self.out.push(c);
        }
    }

    fn close_code(&mut self) {
        if self.code.is_empty() {
            return;
        }
        let longest_run = self.code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run + 1);
        let padding = if longest_run > 0 { " " } else { "" };
        self.out.extend([&fence, padding, &self.code, padding, &fence]);
        self.code.clear();
    }
}

/// Whether a word holds a mention, an issue's number, an address (which may be an issue's) or a stray backtick.
fn needs_code(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let is_before_digit = |mark: &str| {
        let mut after_marks = word.split(mark).skip(1);
        after_marks.any(|after| after.starts_with(|c: char| c.is_ascii_digit()))
    };
    ["@", "`", "://", "www."].iter().any(|mark| word.contains(mark))
        || ["#", "gh-", "!"].into_iter().any(is_before_digit)
}

/// Escapes what would start a list or a quote.
fn without_block_start(mut line: String) -> String {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let is_list_number = digits > 0 && matches!(line[digits..].split(' ').next(), Some("." | ")"));
    if is_list_number || line.starts_with(OPENS_BLOCK) {
        line.insert(digits, '\\');
    }
    line
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::text;

    #[test]
    fn ordinary_text_and_code_stay_as_they_are() {
        for plain in [
            "1.2 Sign tokens in `src/[id].ts`",
            "snake_case, R&D (now)!",
            "`` a`b ``",
        ] {
            assert_eq!(text(plain), plain);
        }
    }

    #[test]
    fn mentions_and_issue_references_become_code() {
        assert_eq!(text("Ask (@org/team), fixes #12."), "Ask (`@org/team`), fixes `#12`.");
        assert_eq!(text("closes GH-7 and a/b#3"), "closes `GH-7` and `a/b#3`");
        assert_eq!(text("`a`@ann`b`"), "`a@annb`");
    }

    #[test]
    fn a_span_that_is_cut_short_stays_one() {
        assert_eq!(text(&super::inline::shorten("Run `cargo test`", 9)), "Run `car…`");
    }

    const PIECES: &[&str] = &[
        "`",
        "``",
        "```",
        " ",
        " ",
        "\n",
        "\\",
        "@ann",
        "#12",
        "#",
        "GH-1",
        "<b>",
        "<!--",
        "-->",
        "![a](b)",
        "[x]",
        "|",
        "*",
        "_",
        "~~",
        "$",
        "&commat;",
        "&#64;",
        "1.",
        "-",
        ">",
        "=",
        "a",
        "é",
        "(",
        ")",
        ":",
        "https://a.example/1",
    ];

    proptest! {
        #[test]
        fn any_text_parses_as_text_and_code(pieces in prop::collection::vec(prop::sample::select(PIECES), 1..12)) {
            let plain = pieces.concat();
            let written = text(&plain);
            let mut shown = String::new();
            let mut prose = String::new();
            let mut items = 0;
            for event in Parser::new_ext(&format!("- {written}\n"), Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
                match event {
                    Event::Text(words) => {
                        shown.push_str(&words);
                        prose.push_str(&words);
                    }
                    Event::Code(code) => {
                        shown.push_str(&code);
                        prose.push(' ');
                    }
                    Event::Start(Tag::Item) => items += 1,
                    Event::Start(Tag::List(None)) | Event::End(_) => {}
                    other => prop_assert!(false, "{other:?} in {written}"),
                }
            }
            prop_assert_eq!(items, 1);
            for live in ["@", "#1", "GH-1", "://"] {
                prop_assert!(!prose.contains(live), "{}", written);
            }
            let visible = |text: &str| text.replace(['`', ' ', '\n'], "");
            prop_assert_eq!(visible(&shown), visible(&plain));
        }
    }
}
