//! Lines in a tasks file that look like items and are not, because of a slip in the Markdown.

use super::State;
use crate::markdown::{Block, Document, Kind, inline};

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
        let Some(cause) = cause(doc, block, ends_in_fence) else {
            continue;
        };
        let own_lines = if block.is_bullet() {
            block.start..block.text.end
        } else {
            block.text.clone()
        };
        let last_comment_end = doc.slice(&own_lines).rfind("-->").map(|at| own_lines.start + at);
        let mut in_comment = false;
        for line in doc.lines_in(own_lines) {
            let text = doc
                .slice(&line)
                .trim_start_matches(|c: char| c.is_whitespace() || c == '>');
            let offset = line.end - text.len();
            if !in_comment && let Some((state, well_formed)) = look_alike(text) {
                let cause = if block.is_prose() && !well_formed {
                    Cause::MalformedBox
                } else {
                    cause
                };
                if !(well_formed && block.is_bullet() && offset == block.start) {
                    found.push(Hidden {
                        offset,
                        block: block.start,
                        cause,
                        state,
                    });
                }
            }
            // A comment that is closed hides its boxes on purpose.
            if block.kind == Kind::Html {
                let opened = text
                    .rfind("<!--")
                    .filter(|&at| in_comment || last_comment_end > Some(offset + at));
                in_comment = opened
                    .max(text.rfind("-->"))
                    .map_or(in_comment, |last| Some(last) == opened);
            }
        }
    }
    found
}

/// How the block would hide an item, unless it holds examples on purpose.
fn cause(doc: &Document, block: &Block, ends_in_fence: bool) -> Option<Cause> {
    let text = doc.slice(&block.text);
    match block.kind {
        Kind::Fence { closed: false } => Some(Cause::UnclosedFence),
        Kind::Fence { closed: true } => {
            let mut lines = doc.lines_in(block.text.clone()).map(|line| doc.slice(&line).trim());
            let opening = lines.next()?;
            let info = opening.trim_start_matches(['`', '~']);
            let fence = &opening[..opening.len() - info.len()];
            let swallows_opening = lines.any(|line| {
                line.strip_prefix(fence)
                    .is_some_and(|info| info.starts_with(char::is_alphabetic))
            });
            let is_example = matches!(info.trim(), "md" | "markdown");
            (!is_example && swallows_opening || info.is_empty() && ends_in_fence).then_some(Cause::MisnestedFence)
        }
        Kind::Html => {
            let text = text.to_ascii_lowercase();
            let is_example = text.starts_with("<pre") && text.contains("</pre>") || text.starts_with("<code");
            (!is_example).then_some(Cause::Html)
        }
        Kind::IndentedCode | Kind::Paragraph | Kind::Bullet { .. } => Some(Cause::OverIndented),
        Kind::Heading | Kind::Row { .. } | Kind::Rule => None,
    }
}

/// The state of a line that looks like an item, and whether it is spelled as one.
fn look_alike(line: &str) -> Option<(State, bool)> {
    let marker = inline::list_marker(line);
    let rest = if marker > 0 {
        line[marker..].trim_start()
    } else {
        line.strip_prefix(['-', '*', '+'])?
    };
    if let Some(mark) = inline::box_mark(rest) {
        let mark = &rest[mark];
        return (marker > 0 || matches!(mark, " " | "x" | "X")).then(|| (State::of_mark(mark), marker > 0));
    }
    let (inner, after) = rest.strip_prefix('[')?.split_once(']')?;
    (inner.len() <= 3 && matches!(inner.trim(), "" | "x" | "X") && after.starts_with(' '))
        .then(|| (State::of_mark(inner.trim()), false))
}
