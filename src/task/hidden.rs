//! Lines in a tasks file that look like items and are not, because of a slip in the Markdown.

use std::ops::Range;

use super::State;
use crate::markdown::inline::{self, COMMENT_CLOSE, COMMENT_OPEN};
use crate::markdown::{Block, Document, Kind};

/// The slip that hides an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    UnclosedFence,
    MisnestedFence,
    Html,
    OverIndented,
    MalformedBox,
}

#[derive(Clone, Debug)]
pub struct Hidden {
    /// Where the would-be item starts.
    pub offset: usize,
    /// Where the block that hides it starts.
    pub block: usize,
    pub cause: Cause,
    pub state: State,
}

impl Hidden {
    /// Completes "it is not counted: …".
    pub fn why(&self, doc: &Document) -> String {
        let line = doc.line_number(self.block);
        match self.cause {
            Cause::UnclosedFence => format!("the code fence at line {line} is never closed"),
            Cause::MisnestedFence => format!("the code fence at line {line} is closed by another block's fence"),
            Cause::Html => format!("it is inside the HTML that starts at line {line}"),
            Cause::OverIndented => "it is indented too far to be a list entry".to_owned(),
            Cause::MalformedBox => "its box is not written as `- [ ] `".to_owned(),
        }
    }
}

pub fn find(doc: &Document) -> Vec<Hidden> {
    let ends_in_fence = doc
        .blocks()
        .last()
        .is_some_and(|last| last.kind == Kind::Fence { closed: false });
    let mut found = Vec::new();
    for block in doc.blocks() {
        if let Some(cause) = cause_in(doc, block, ends_in_fence) {
            find_in_block(doc, block, cause, &mut found);
        }
    }
    found
}

fn find_in_block(doc: &Document, block: &Block, cause: Cause, found: &mut Vec<Hidden>) {
    let own_lines = if block.is_bullet() {
        block.start..block.text.end
    } else {
        block.text.clone()
    };
    let mut comments = CommentTracker::new(doc, &own_lines);
    for line in doc.lines_in(own_lines) {
        let text = doc
            .slice(&line)
            .trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let offset = line.end - text.len();
        if !comments.is_inside
            && let Some(look_alike) = LookAlike::read(text)
        {
            let is_real_item = look_alike.is_well_formed && block.is_bullet() && offset == block.start;
            let is_malformed = !look_alike.is_well_formed && block.is_prose();
            if !is_real_item {
                found.push(Hidden {
                    offset,
                    block: block.start,
                    cause: if is_malformed { Cause::MalformedBox } else { cause },
                    state: look_alike.state,
                });
            }
        }
        if block.kind == Kind::Html {
            comments.pass_line(text, offset);
        }
    }
}

/// Follows HTML comments from line to line, because a comment that is closed hides its boxes on purpose.
struct CommentTracker {
    /// The offset of the block's last `-->`. A comment that opens after it is never closed.
    last_close: Option<usize>,
    is_inside: bool,
}

impl CommentTracker {
    fn new(doc: &Document, block: &Range<usize>) -> Self {
        Self {
            last_close: doc.slice(block).rfind(COMMENT_CLOSE).map(|at| block.start + at),
            is_inside: false,
        }
    }

    fn pass_line(&mut self, line: &str, offset: usize) {
        let close = line.rfind(COMMENT_CLOSE);
        if let Some(open) = line.rfind(COMMENT_OPEN)
            && close.is_none_or(|close| close < open)
            && (self.is_inside || self.last_close.is_some_and(|last_close| last_close > offset + open))
        {
            self.is_inside = true;
        } else if close.is_some() {
            self.is_inside = false;
        }
    }
}

/// How the block would hide an item, unless it holds examples on purpose.
fn cause_in(doc: &Document, block: &Block, ends_in_fence: bool) -> Option<Cause> {
    match block.kind {
        Kind::Fence { closed: false } => Some(Cause::UnclosedFence),
        Kind::Fence { closed: true } if is_misnested(doc, block, ends_in_fence) => Some(Cause::MisnestedFence),
        Kind::Html if !is_html_example(doc.slice(&block.text)) => Some(Cause::Html),
        Kind::IndentedCode | Kind::Paragraph | Kind::Bullet { .. } => Some(Cause::OverIndented),
        Kind::Fence { closed: true } | Kind::Html | Kind::Heading | Kind::Row { .. } | Kind::Rule => None,
    }
}

/// Whether a fenced block was closed by a fence that was meant for another: the block holds another's opening line, or
/// it names no language in a file that is one fence short.
fn is_misnested(doc: &Document, block: &Block, ends_in_fence: bool) -> bool {
    let mut lines = doc.lines_in(block.text.clone()).map(|line| doc.slice(&line).trim());
    let Some(opening) = lines.next() else {
        return false;
    };
    let language = opening.trim_start_matches(['`', '~']);
    let fence = &opening[..opening.len() - language.len()];
    let holds_opening = lines.any(|line| {
        line.strip_prefix(fence)
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    });
    let is_example = matches!(language.trim(), "md" | "markdown");
    holds_opening && !is_example || language.is_empty() && ends_in_fence
}

fn is_html_example(html: &str) -> bool {
    let html = html.to_ascii_lowercase();
    html.starts_with("<pre") && html.contains("</pre>") || html.starts_with("<code")
}

/// A line that looks like an item.
struct LookAlike {
    state: State,
    /// The line is spelled as an item, so only its surroundings can hide it.
    is_well_formed: bool,
}

impl LookAlike {
    fn read(line: &str) -> Option<Self> {
        const MAX_BYTES_IN_BOX: usize = 3;
        let marker_length = inline::list_marker(line);
        let has_marker = marker_length > 0;
        let rest = if has_marker {
            line[marker_length..].trim_start()
        } else {
            line.strip_prefix(['-', '*', '+'])?
        };
        if let Some(mark) = inline::box_mark(rest) {
            let mark = &rest[mark];
            // Without a space after the dash, as in `-[ ] Step`, only the usual marks make the line look like an item.
            if !has_marker && !matches!(mark, " " | "x" | "X") {
                return None;
            }
            return Some(Self {
                state: State::of_mark(mark),
                is_well_formed: has_marker,
            });
        }
        // A box with too few or too many spaces, as in `- [] Step` or `- [ x] Step`.
        let (inside, after) = rest.strip_prefix('[')?.split_once(']')?;
        if inside.len() > MAX_BYTES_IN_BOX || !matches!(inside.trim(), "" | "x" | "X") || !after.starts_with(' ') {
            return None;
        }
        Some(Self {
            state: State::of_mark(inside.trim()),
            is_well_formed: false,
        })
    }
}
