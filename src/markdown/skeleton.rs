//! The copy of a text that pulldown-cmark parses: only what decides block structure, in ASCII, with LF endings.
//!
//! The parser therefore never meets a lone CR, a tab, a no-break space, a control byte or inline markup, each of which
//! has made it misplace a range, panic or take quadratic time. It also has far less to read.

use std::ops::Range;

use super::conflict;

/// The elements whose HTML block runs to an end tag, which may be that of any of them, in any case.
const RAW_ELEMENTS: [&str; 4] = ["pre", "script", "style", "textarea"];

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
        let mut skeleton = Self {
            text: String::with_capacity(capacity),
            origin: Vec::with_capacity(capacity),
        };
        let markers = conflict::find(source).into_iter().flat_map(|conflict| conflict.markers);
        let mut markers = markers.filter(|marker| marker.start >= from).peekable();
        for line in lines(source, from..source.len()) {
            // As a rule, a conflict marker ends the block above it, so that no block holds text of both sides.
            if markers.next_if_eq(&line).is_some() {
                skeleton.push_all("***", line.start);
                skeleton.push('\n', line.end);
                continue;
            }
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
        self.origin
            .get(offset)
            .or(self.origin.last())
            .map_or(0, |&origin| origin as usize)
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
        const MAX_MARKERS: usize = 32;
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
                if length == 0 || markers == MAX_MARKERS {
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
                self.push('x', origin);
                return self.push_html_ends(rest, origin + run);
            }
            self.push_all(&body[..run], origin);
            if !rest.is_empty() {
                self.push(' ', origin + run);
                self.push('x', origin + body.len() - rest.trim_start().len());
                self.push_html_ends(rest, origin + run);
            }
        } else if first == b'<' || memchr::memchr2(b'|', b'>', body.as_bytes()).is_some() {
            self.push_tags_and_cells(body, origin);
        } else {
            self.push('x', origin);
        }
    }

    /// What would end an HTML block in a line that is otherwise a heading or a fence.
    fn push_html_ends(&mut self, text: &str, origin: usize) {
        if !text.contains('>') {
            return;
        }
        for (at, _) in text.char_indices() {
            if let Some(end) = html_end(&text[at..]) {
                end.skeleton.chars().for_each(|c| self.push(c, origin + at));
            }
        }
    }

    /// A line that may open or close an HTML block, or be a table row.
    fn push_tags_and_cells(&mut self, body: &str, origin: usize) {
        let is_tag = body.starts_with('<');
        let mut previous = ' ';
        let mut copied = 0;
        if body.starts_with("<![CDATA[") {
            copied = "<![CDATA[".len();
            self.push_all(&body[..copied], origin);
        } else if let Some(name) = body.strip_prefix('<').and_then(raw_element) {
            copied = 1 + name.len();
            self.push_all("<pre", origin);
        }
        for (at, c) in body.char_indices() {
            if at < copied {
                continue;
            }
            // A `>` that starts the body would open one quote too many.
            if let Some(end) = html_end(&body[at..]).filter(|_| at > 0 || c != '>') {
                self.push_all(end.skeleton, origin + at);
                copied = at + end.length;
            } else if c == '|' && previous != '\\' || c == '<' && at == 0 {
                self.push(c, origin + at);
            } else if is_tag {
                self.push(in_tag(c, previous), origin + at);
            } else if c == ':' || c == '-' && (at > 0 || body[1..].starts_with(['-', '|', ':'])) {
                self.push(c, origin + at);
            } else if c.is_whitespace() {
                if !self.text.ends_with(['x', ' ']) {
                    self.push(' ', origin + at);
                }
            } else if !self.text.ends_with('x') {
                self.push('x', origin + at);
            }
            previous = c;
        }
    }
}

/// Text that ends some kind of HTML block.
struct HtmlEnd {
    skeleton: &'static str,
    /// Its length in the source.
    length: usize,
}

fn html_end(text: &str) -> Option<HtmlEnd> {
    if let Some(tag) = text.strip_prefix("</") {
        let name = raw_element(tag).filter(|name| tag[name.len()..].starts_with('>'))?;
        return Some(HtmlEnd {
            skeleton: "</pre>",
            length: name.len() + "</>".len(),
        });
    }
    let end = ["-->", "?>", "]]>", ">"]
        .into_iter()
        .find(|end| text.starts_with(end))?;
    Some(HtmlEnd {
        skeleton: end,
        length: end.len(),
    })
}

/// The raw element whose name starts `text`.
fn raw_element(text: &str) -> Option<&'static str> {
    RAW_ELEMENTS.into_iter().find(|name| {
        text.get(..name.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(name))
    })
}

/// A character that is valid in the same parts of a tag as `c`, and starts no inline markup.
fn in_tag(c: char, previous: char) -> char {
    match c {
        '-' | '.' | '!' | '?' | '/' | '=' | '"' | '\'' => c,
        '_' | ':' if previous.is_whitespace() => 'x',
        '_' | ':' => '.',
        _ if c.is_ascii_alphanumeric() => c,
        _ if c.is_whitespace() => ' ',
        _ => '%',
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
    if is_marker && text[digits + 1..].chars().next().is_none_or(char::is_whitespace) {
        digits + 1
    } else {
        0
    }
}
