//! The places in a node's own text that change apart from its words: its list number, its mark and its id.

use std::ops::Range;

use super::shape::Shape;
use crate::markdown::inline;
use crate::task::{State, ids};

/// An id is looked for in this many bytes at the start of the words.
const MAX_ID_SEARCH: usize = 80;
/// What may stand between an id and the words.
const ID_SEPARATORS: [char; 7] = ['*', ']', ':', '.', ')', ' ', '：'];

/// A node's own text, and where its fields are. A field that the text lacks is an empty range.
pub struct Fields<'a> {
    text: &'a str,
    /// The digits of an ordered list's marker.
    pub number: Range<usize>,
    mark: Range<usize>,
    pub id: Range<usize>,
    /// The id could be an ordinary word.
    pub id_is_ambiguous: bool,
    /// Where the words start, after any marker and mark.
    words_start: usize,
    /// A heading's mark follows its id, and a bullet's precedes it.
    mark_is_last: bool,
}

/// What a stretch of a bullet's or a heading's text is, which decides how two changes to it are merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    /// A bullet's indent, list number or marker, with the space after it.
    Layout,
    Mark,
    Id,
    Words,
}

pub struct TextPiece<'a> {
    pub kind: PieceKind,
    pub text: &'a str,
}

impl<'a> Fields<'a> {
    pub fn of(shape: Shape, text: &'a str) -> Self {
        let mut fields = Self {
            text,
            number: 0..0,
            mark: 0..0,
            id: 0..0,
            id_is_ambiguous: false,
            words_start: 0,
            mark_is_last: false,
        };
        let first_line = &text[..text.find(['\n', '\r']).unwrap_or(text.len())];
        match shape {
            Shape::Bullet => fields.read_bullet(first_line),
            Shape::Section { .. } => fields.read_heading(first_line),
            Shape::Row { numbered: true } => fields.read_numbered_row(first_line),
            _ => {}
        }
        fields
    }

    fn read_bullet(&mut self, line: &str) {
        let marker_start = skip(line, 0, |c| c.is_whitespace() || c == '>');
        let marker_length = inline::list_marker(&line[marker_start..]);
        self.number = marker_start..marker_start + marker_length.saturating_sub(1);
        let mark_start = skip(line, marker_start + marker_length, char::is_whitespace);
        self.mark = mark_start..mark_start + mark_length(&line[mark_start..]);
        self.words_start = self.mark.end;
        self.find_id(self.words_start..line.len());
    }

    fn read_heading(&mut self, line: &str) {
        let title = line.trim_end();
        let mark_start = match title.rfind(' ') {
            Some(space) if State::of_emoji(&title[space + 1..]).is_some() => space,
            _ => title.len(),
        };
        self.mark = mark_start..title.len();
        self.mark_is_last = true;
        self.words_start = skip(line, 0, |c| !c.is_alphanumeric() && c != '[').min(mark_start);
        self.find_id(self.words_start..mark_start);
    }

    fn read_numbered_row(&mut self, line: &str) {
        if let Some(first_cell) = inline::cells(line).into_iter().next()
            && ids::successor(&line[first_cell.clone()]).is_some()
        {
            self.id = first_cell;
        }
    }

    fn find_id(&mut self, within: Range<usize>) {
        let source = &self.text[within.clone()];
        let source = &source[..source.floor_char_boundary(MAX_ID_SEARCH)];
        self.id = within.start..within.start;
        if let Some(leading) = ids::leading(&inline::plain(source))
            && let Some(at) = source.find(leading.id)
        {
            self.id = within.start + at..within.start + at + leading.id.len();
            self.id_is_ambiguous = leading.doubtful;
        }
    }

    pub fn id(&self) -> &'a str {
        &self.text[self.id.clone()]
    }

    pub fn list_number(&self) -> Option<u64> {
        self.text[self.number.clone()].parse().ok()
    }

    pub fn has_mark(&self) -> bool {
        !self.mark.is_empty()
    }

    fn words_end(&self) -> usize {
        if self.mark_is_last {
            self.mark.start
        } else {
            self.text.len()
        }
    }

    /// The text without marker and mark.
    pub fn id_and_words(&self) -> &'a str {
        &self.text[self.words_start..self.words_end()]
    }

    /// The text without marker, mark and id.
    pub fn words(&self) -> String {
        if self.id.is_empty() {
            return self.id_and_words().to_owned();
        }
        let after_id = &self.text[self.id.end..self.words_end()];
        after_id.trim_start_matches(ID_SEPARATORS).replace("**", "")
    }

    /// The whole text of a bullet or a heading, cut at its fields. Texts of one shape have the same kinds of piece.
    pub fn pieces(&self) -> Vec<TextPiece<'a>> {
        let Self { number, mark, id, .. } = self;
        let piece = |kind, range: Range<usize>| TextPiece {
            kind,
            text: &self.text[range],
        };
        if self.mark_is_last {
            vec![
                piece(PieceKind::Words, 0..id.start),
                piece(PieceKind::Id, id.clone()),
                piece(PieceKind::Words, id.end..mark.start),
                piece(PieceKind::Mark, mark.clone()),
                piece(PieceKind::Words, mark.end..self.text.len()),
            ]
        } else {
            vec![
                piece(PieceKind::Layout, 0..number.start),
                piece(PieceKind::Layout, number.clone()),
                piece(PieceKind::Layout, number.end..mark.start),
                piece(PieceKind::Mark, mark.clone()),
                piece(PieceKind::Words, mark.end..id.start),
                piece(PieceKind::Id, id.clone()),
                piece(PieceKind::Words, id.end..self.text.len()),
            ]
        }
    }

    /// Whether the two differ in nothing but numbering and spacing.
    pub fn says_the_same(&self, other: &Self) -> bool {
        self.text[self.mark.clone()] == other.text[other.mark.clone()] && self.has_words_of(other)
    }

    pub fn has_words_of(&self, other: &Self) -> bool {
        self.words().split_whitespace().eq(other.words().split_whitespace())
    }
}

/// The offset in `line` of the first character from `start` on that is not skipped.
fn skip(line: &str, start: usize, is_skipped: fn(char) -> bool) -> usize {
    line.len() - line[start..].trim_start_matches(is_skipped).len()
}

/// The length of the box or the state's emoji that starts `text`, or 0.
fn mark_length(text: &str) -> usize {
    match inline::box_mark(text) {
        Some(mark) => mark.end + "]".len(),
        None => State::of_emoji(text).map_or(0, |(_, length)| length),
    }
}
