//! Where an item's own words are in its file, as opposed to the detail lines that follow them in the same paragraph.

use std::ops::Range;

use crate::markdown::Document;
use crate::markdown::inline::{self, TokenKind};
use crate::task::ids;
use crate::task::items::{Checkbox, MarkStyle, StateInText, foreign};
use crate::vocabulary::open_items;

/// People and formatters wrap their lines at this column or later.
const NARROWEST_WRAP: usize = 72;
/// A shorter line was ended on purpose, however long the path or address after it is.
const SHORTEST_FULL_LINE: usize = 56;
/// What ends a line on purpose, in Markdown.
pub const HARD_BREAK: &str = "  ";

/// What follows a bullet's mark on its first line, and on the lines that the same sentence wraps onto.
pub fn of_bullet(doc: &Document, checkbox: &Checkbox) -> Range<usize> {
    let mut start = checkbox.mark.end;
    if checkbox.style == MarkStyle::Box {
        start += "]".len();
    }
    // The star of `[ ]*` marks an optional item, and belongs to the box.
    start += inline::optional_sign(&doc.text()[start..]).map_or(0, str::len);
    let paragraph = start..doc.blocks()[checkbox.block].text.end;
    // A line break inside a comment, a code span or bold text ends nothing.
    let mut is_bold = false;
    for token in inline::tokens(doc.slice(&paragraph)).filter(|token| token.kind == TokenKind::Text) {
        let mut end = start + token.range.start;
        for piece in token.source.split_inclusive(['\n', '\r']) {
            end += piece.len();
            is_bold ^= piece.matches("**").count() % 2 == 1;
            let line_end = end - 1;
            let is_second_half_of_crlf = doc.text()[..end].ends_with("\r\n");
            if !piece.ends_with(['\n', '\r']) || is_second_half_of_crlf || is_bold {
                continue;
            }
            let has_words = !doc.slice(&(start..line_end)).trim().is_empty();
            let next_line = doc.line_at(doc.next_line(line_end));
            if has_words && !wraps_onto(doc.slice(&doc.line_at(line_end)), doc.slice(&next_line)) {
                return start..line_end;
            }
        }
    }
    paragraph
}

/// Whether `line` is full and breaks off in a sentence that `next` goes on with. In doubt, `next` is a detail.
pub fn wraps_onto(line: &str, next: &str) -> bool {
    let next = next.trim_start_matches([' ', '\t', '>']);
    let first_word = next.split(' ').next().unwrap_or_default();
    let width = line.chars().count();
    let is_full = width >= SHORTEST_FULL_LINE && width + " ".len() + first_word.chars().count() > NARROWEST_WRAP;
    let goes_on = next.starts_with(|c: char| c.is_lowercase() || c == '`' || c == '(')
        || line.matches('(').count() > line.matches(')').count();
    let is_ended = line.ends_with(HARD_BREAK) || line.trim_end().ends_with(['.', '!', '?', ':', '\\', '>']);
    let is_label = next.split(' ').take(2).any(|word| word.ends_with(':'));
    is_full && !is_ended && goes_on && !is_label && open_items::dependencies_in(next).is_empty()
}

/// The words of a heading or a row, after any id. None if they cannot be told from the markup around them.
pub fn of_heading_or_row(doc: &Document, checkbox: &Checkbox, has_id: bool) -> Option<Range<usize>> {
    let words = if has_id {
        ids::leading(&checkbox.text)?.rest
    } else {
        &checkbox.text
    };
    let text = &doc.blocks()[checkbox.block].text;
    let start = text.start + doc.slice(text).find(words)?;
    Some(start..start + words.len())
}

/// Where the words end, before any remark that gives the item its state.
pub fn words_end(doc: &Document, checkbox: &Checkbox) -> Option<usize> {
    if !doc.blocks()[checkbox.block].is_bullet() {
        return Some(of_heading_or_row(doc, checkbox, false)?.end);
    }
    let title = of_bullet(doc, checkbox);
    if let Some(StateInText::DoingRemark(remark)) = StateInText::find(doc, &title) {
        return Some(remark.start);
    }
    let words = doc.slice(&title).trim_end();
    Some(title.start + foreign::without_blocked_remark(checkbox, words).len())
}
