//! The copy of a text that pulldown-cmark parses: only what decides block structure, in ASCII, with LF endings.
//!
//! The parser therefore never meets a lone CR, a tab, a no-break space, a control byte or inline markup, each of which
//! has made it misplace a range, panic or take quadratic time. It also has far less to read.

use std::ops::Range;

pub struct Skeleton {
    pub text: String,
    /// For each byte of `text`, where it came from. A newline maps to the end of its line.
    origin: Vec<u32>,
}

/// The lines of `text[range]` without their endings, which may be LF, CRLF or CR.
pub fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let bytes = &text.as_bytes()[..range.end];
    let mut start = range.start;
    std::iter::from_fn(move || {
        let rest = bytes.get(start..).filter(|rest| !rest.is_empty())?;
        let line = start..start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        start = line.end + if bytes[line.end..].starts_with(b"\r\n") { 2 } else { 1 };
        Some(line)
    })
}

impl Skeleton {
    pub fn new(source: &str, from: usize) -> Self {
        let capacity = source.len() / 8;
        let mut skeleton = Self { text: String::with_capacity(capacity), origin: Vec::with_capacity(capacity) };
        for line in lines(source, from..source.len()) {
            let text = source[line.clone()].trim_end();
            // Each blank line costs the parser a walk of the open lists, and a second one means nothing.
            if text.is_empty() && skeleton.text.ends_with("\n\n") {
                continue;
            }
            let body = skeleton.push_containers(text, line.start);
            skeleton.push_body(&text[body..], line.start + body);
            skeleton.push('\n', line.end);
        }
        skeleton
    }

    pub fn origin(&self, offset: usize) -> usize {
        self.origin.get(offset).or(self.origin.last()).map_or(0, |&origin| origin as usize)
    }

    /// Where the source line that holds the skeleton's `offset` ends.
    pub fn line_end(&self, offset: usize) -> usize {
        let rest = self.text.as_bytes().get(offset..).unwrap_or_default();
        self.origin(offset + rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len()))
    }

    fn push(&mut self, c: char, origin: usize) {
        self.text.push(c);
        self.origin.push(origin as u32);
    }

    fn push_all(&mut self, ascii: &str, origin: usize) {
        self.text.push_str(ascii);
        self.origin.extend(origin as u32..(origin + ascii.len()) as u32);
    }

    /// Copies the indent, quote marks and list markers, and returns their length.
    fn push_containers(&mut self, line: &str, origin: usize) -> usize {
        const MOST_MARKERS: usize = 32;
        let (first_column, mut at, mut markers) = (self.text.len(), 0, 0);
        while let Some(c) = line[at..].chars().next() {
            if c == '\t' {
                for _ in 0..4 - (self.text.len() - first_column) % 4 {
                    self.push(' ', origin + at);
                }
                at += 1;
            } else if c == ' ' || (!c.is_ascii() && c.is_whitespace()) {
                self.push(' ', origin + at);
                at += c.len_utf8();
            } else {
                let length = if c == '>' { 1 } else { list_marker(&line[at..]) };
                if length == 0 || markers == MOST_MARKERS {
                    break;
                }
                self.push_all(&line[at..at + length], origin + at);
                at += length;
                markers += 1;
            }
        }
        at
    }

    fn push_body(&mut self, body: &str, origin: usize) {
        let Some(&first) = body.as_bytes().first() else { return };
        let run = body.bytes().take_while(|&byte| byte == first).count();
        if run == body.len() && matches!(first, b'*' | b'_') || body.bytes().all(|byte| b"-=|: ".contains(&byte)) {
            self.push_all(body, origin);
        } else if first == b'#' || (run >= 3 && matches!(first, b'`' | b'~')) {
            let rest = &body[run..];
            if first == b'`' && rest.contains('`') || first == b'#' && rest.starts_with(|c: char| !c.is_whitespace()) {
                return self.push('x', origin);
            }
            self.push_all(&body[..run], origin);
            if !rest.is_empty() {
                self.push(' ', origin + run);
                self.push('x', origin + body.len() - rest.trim_start().len());
            }
        } else if first == b'<' || memchr::memchr2(b'|', b'>', body.as_bytes()).is_some() {
            self.push_tags_and_cells(body, origin);
        } else {
            self.push('x', origin);
        }
    }

    /// A line that may open or close an HTML block, or be a table row.
    fn push_tags_and_cells(&mut self, body: &str, origin: usize) {
        let html = body.starts_with('<') || ["-->", "</", "?>"].iter().any(|end| body.contains(end));
        let mut previous = ' ';
        for (at, c) in body.char_indices() {
            let kept = match c {
                '|' => previous != '\\',
                '<' => html && (at == 0 || body[at..].starts_with("</")),
                ':' => true,
                '-' => html || at > 0 || body[1..].starts_with(['-', '|', ':']),
                '>' | '!' | '?' | '/' | '=' | '"' | '\'' => html,
                _ => html && c.is_ascii_alphanumeric() && (at > 0 || !c.is_ascii_digit()),
            };
            if kept {
                self.push(c, origin + at);
            } else if c.is_whitespace() {
                if html || !self.text.ends_with(['x', ' ']) {
                    self.push(' ', origin + at);
                }
            } else if !self.text.ends_with('x') {
                self.push('x', origin + at);
            }
            previous = c;
        }
    }
}

/// The length of the list marker (`-`, `12.`, `3)`) that starts `text`, or 0.
pub fn list_marker(text: &str) -> usize {
    let digits = text.bytes().take(10).take_while(u8::is_ascii_digit).count();
    let is_marker = match text.as_bytes().get(digits) {
        Some(b'-' | b'+' | b'*') => digits == 0,
        Some(b'.' | b')') => (1..=9).contains(&digits),
        _ => false,
    };
    if is_marker && text[digits + 1..].chars().next().is_none_or(char::is_whitespace) { digits + 1 } else { 0 }
}
