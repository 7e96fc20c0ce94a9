//! The copy of a text that pulldown-cmark parses: only what decides block structure, in ASCII, with LF endings.
//! `- [ ] Write **the** docs` becomes `- x`.
//!
//! The parser therefore never meets a lone CR, a tab, a no-break space, a control byte or inline markup, each of which
//! has made it misplace a range, panic or take quadratic time. It also has far less to read.

use super::inline::list_marker;
use super::lines::lines;
use super::{conflict, html};

/// Stands for any run of ordinary text.
const WORDS: char = 'x';
const RULE: &str = "***";
const TAB_WIDTH: usize = 4;
/// The fewest backticks or tildes that make a code fence.
pub const MIN_FENCE_LENGTH: usize = 3;
/// Quote marks and list markers past this many on one line are text, which bounds the nesting.
const MAX_MARKERS: usize = 32;
/// Roughly how many bytes of source there are for each byte of skeleton.
const SOURCE_BYTES_PER_BYTE: usize = 8;

pub struct Skeleton {
    pub text: String,
    /// For each byte of `text`, its offset in the source. A newline maps to the end of its line.
    origins: Vec<u32>,
}

impl Skeleton {
    /// The skeleton of `source[from..]`.
    pub fn new(source: &str, from: usize) -> Self {
        let capacity = source.len() / SOURCE_BYTES_PER_BYTE;
        let mut skeleton = Self {
            text: String::with_capacity(capacity),
            origins: Vec::with_capacity(capacity),
        };
        let mut conflict_markers = conflict::find(source)
            .into_iter()
            .flat_map(|conflict| conflict.markers)
            .filter(|marker| marker.start >= from)
            .peekable();
        for line in lines(source, from..source.len()) {
            let text = source[line.clone()].trim_end();
            // Each blank line costs the parser a walk of the open lists, and a second one means nothing.
            if text.is_empty() && skeleton.text.ends_with("\n\n") {
                continue;
            }
            if conflict_markers.next_if_eq(&line).is_some() {
                // A rule ends the block above it, so that no block holds text of both sides.
                skeleton.push_str(RULE, line.start);
            } else {
                let body_start = skeleton.push_containers(text, line.start);
                skeleton.push_body(&text[body_start..], line.start + body_start);
            }
            skeleton.push('\n', line.end);
        }
        skeleton
    }

    /// Where in the source the skeleton's byte at `offset` came from.
    pub fn origin(&self, offset: usize) -> usize {
        let origin = self.origins.get(offset).or(self.origins.last());
        origin.map_or(0, |&origin| origin as usize)
    }

    /// Where the source line that holds the skeleton's `offset` ends.
    pub fn line_end(&self, offset: usize) -> usize {
        let rest = self.text.as_bytes().get(offset..).unwrap_or_default();
        self.origin(offset + rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len()))
    }

    fn push(&mut self, ascii: char, origin: usize) {
        self.text.push(ascii);
        self.origins.push(origin as u32);
    }

    fn push_str(&mut self, ascii: &str, origin: usize) {
        self.text.push_str(ascii);
        self.origins.extend(origin as u32..(origin + ascii.len()) as u32);
    }

    /// Copies the indent, quote marks and list markers, and returns their length.
    fn push_containers(&mut self, line: &str, origin: usize) -> usize {
        let line_start = self.text.len();
        let mut at = 0;
        let mut markers = 0;
        while let Some(c) = line[at..].chars().next() {
            if c == '\t' {
                let column = self.text.len() - line_start;
                for _ in 0..TAB_WIDTH - column % TAB_WIDTH {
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
                self.push_str(&line[at..at + length], origin + at);
                at += length;
                markers += 1;
            }
        }
        at
    }

    /// Adds what is left of a line after its containers.
    fn push_body(&mut self, body: &str, origin: usize) {
        let Some(&first) = body.as_bytes().first() else { return };
        let run = body.bytes().take_while(|&byte| byte == first).count();
        let may_be_rule = run == body.len() && matches!(first, b'*' | b'_');
        let may_be_underline = body.bytes().all(|byte| b"-=|: ".contains(&byte));
        let may_be_fence = run >= MIN_FENCE_LENGTH && matches!(first, b'`' | b'~');
        if may_be_rule || may_be_underline {
            self.push_str(body, origin);
        } else if first == b'#' || may_be_fence {
            self.push_heading_or_fence(body, run, origin);
        } else if first == b'<' || memchr::memchr2(b'|', b'>', body.as_bytes()).is_some() {
            self.push_tags_and_cells(body, origin);
        } else {
            self.push(WORDS, origin);
        }
    }

    /// Adds a body that starts with `run` hashes, backticks or tildes.
    fn push_heading_or_fence(&mut self, body: &str, run: usize, origin: usize) {
        let (marks, rest) = body.split_at(run);
        let is_code_span = marks.starts_with('`') && rest.contains('`');
        let is_hashtag = marks.starts_with('#') && rest.starts_with(|c: char| !c.is_whitespace());
        if is_code_span || is_hashtag {
            self.push(WORDS, origin);
        } else {
            self.push_str(marks, origin);
            if !rest.is_empty() {
                self.push(' ', origin + run);
                self.push(WORDS, origin + body.len() - rest.trim_start().len());
            }
        }
        self.push_html_ends(rest, origin + run);
    }

    /// Adds what would end an HTML block in a line that is otherwise a heading or a fence.
    fn push_html_ends(&mut self, text: &str, origin: usize) {
        if !text.contains('>') {
            return;
        }
        for (at, _) in text.char_indices() {
            if let Some(end) = html::block_end(&text[at..]) {
                for c in end.skeleton.chars() {
                    self.push(c, origin + at);
                }
            }
        }
    }

    /// Adds a body that may open or close an HTML block, or be a table row.
    fn push_tags_and_cells(&mut self, body: &str, origin: usize) {
        let is_tag = body.starts_with('<');
        let mut previous = ' ';
        let mut copied_to = 0;
        if let Some(start) = html::block_start(body) {
            self.push_str(start.skeleton, origin);
            copied_to = start.source_length;
        }
        for (at, c) in body.char_indices() {
            if at < copied_to {
                continue;
            }
            // A `>` that starts the body is past the limit on markers, and must not open one more quote.
            let would_open_quote = at == 0 && c == '>';
            if !would_open_quote && let Some(end) = html::block_end(&body[at..]) {
                self.push_str(end.skeleton, origin + at);
                copied_to = at + end.source_length;
            } else if (c == '|' && previous != '\\') || (c == '<' && at == 0) {
                self.push(c, origin + at);
            } else if is_tag {
                self.push(html::tag_stand_in(c, previous), origin + at);
            } else {
                self.push_cell_char(c, body, at, origin);
            }
            previous = c;
        }
    }

    /// Adds the character at `at` of a possible table row. Only the signs of the line under a header matter.
    fn push_cell_char(&mut self, c: char, body: &str, at: usize, origin: usize) {
        // A lone dash that starts the body could become a list marker.
        let is_kept_dash = c == '-' && (at > 0 || body[1..].starts_with(['-', '|', ':']));
        if c == ':' || is_kept_dash {
            self.push(c, origin + at);
        } else if c.is_whitespace() {
            if !self.text.ends_with([WORDS, ' ']) {
                self.push(' ', origin + at);
            }
        } else if !self.text.ends_with(WORDS) {
            self.push(WORDS, origin + at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skeleton(source: &str) -> String {
        Skeleton::new(source, 0).text
    }

    #[test]
    fn only_block_structure_is_left() {
        let source = "## Café *plan*\n> 1. [x] `done`\n```rust\n#tag\n| a b | c |\n|:--|--|\n";
        assert_eq!(skeleton(source), "## x\n> 1. x\n``` x\nx\n| x| x|\n|:--|--|\n");
    }

    #[test]
    fn endings_and_odd_spaces_become_plain() {
        assert_eq!(skeleton("- a\r\t- b\r\n\n\n\n\u{a0}-\tc"), "- x\n    - x\n\n -  x\n");
    }

    #[test]
    fn conflict_markers_become_rules() {
        let source = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n";
        assert_eq!(skeleton(source), "***\nx\n***\nx\n***\n");
    }

    #[test]
    fn offsets_lead_back_to_the_source() {
        let source = "skipped\r\n\t- é words\r\n";
        let skeleton = Skeleton::new(source, "skipped\r\n".len());
        let words = skeleton.text.find(WORDS).unwrap();
        assert_eq!(&source[skeleton.origin(words)..skeleton.line_end(words)], "é words");
    }
}
