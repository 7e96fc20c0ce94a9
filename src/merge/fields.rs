//! Merging one node that both sides changed: its number, mark, id, cells and date each go their own way.

use std::ops::Range;

use super::tree::Shape;
use super::{lines, pick};
use crate::markdown::{Document, inline};
use crate::task::keys::note_key;
use crate::task::{State, ids};
use crate::vocabulary::dates;

/// A node's own text, and the places in it that change apart from its words. One that it lacks is an empty range.
pub struct Fields<'a> {
    text: &'a str,
    /// The digits of an ordered list's marker.
    pub number: Range<usize>,
    mark: Range<usize>,
    pub id: Range<usize>,
    /// The id could be an ordinary word.
    pub doubtful: bool,
    /// Where the words start, after any marker and mark.
    body: usize,
    /// A heading's mark follows its id, and a bullet's precedes it.
    mark_is_last: bool,
}

impl<'a> Fields<'a> {
    pub fn of(shape: Shape, text: &'a str) -> Self {
        let mut fields = Self {
            text,
            number: 0..0,
            mark: 0..0,
            id: 0..0,
            doubtful: false,
            body: 0,
            mark_is_last: false,
        };
        let line = &text[..text.find(['\n', '\r']).unwrap_or(text.len())];
        let skip = |from: usize, skipped: fn(char) -> bool| line.len() - line[from..].trim_start_matches(skipped).len();
        match shape {
            Shape::Bullet => {
                let marker = skip(0, |c| c.is_whitespace() || c == '>');
                let length = inline::list_marker(&line[marker..]);
                fields.number = marker..marker + length.saturating_sub(1);
                let start = skip(marker + length, char::is_whitespace);
                let boxed = inline::box_mark(&line[start..]).map(|mark| mark.end + 1);
                let length = boxed.or_else(|| State::of_emoji(&line[start..]).map(|(_, length)| length));
                fields.mark = start..start + length.unwrap_or(0);
                fields.body = fields.mark.end;
                fields.find_id(fields.body..line.len());
            }
            Shape::Section { .. } => {
                let title = line.trim_end();
                let last = title
                    .rfind(' ')
                    .filter(|&space| State::of_emoji(&title[space + 1..]).is_some());
                (fields.mark, fields.mark_is_last) = (last.unwrap_or(title.len())..title.len(), true);
                fields.body = skip(0, |c| !c.is_alphanumeric() && c != '[').min(fields.mark.start);
                fields.find_id(fields.body..fields.mark.start);
            }
            Shape::Row { numbered: true } => {
                let is_id = |cell: &Range<usize>| ids::successor(&line[cell.clone()]).is_some();
                fields.id = inline::cells(line).into_iter().next().filter(is_id).unwrap_or(0..0);
            }
            _ => {}
        }
        fields
    }

    fn find_id(&mut self, within: Range<usize>) {
        let source = &self.text[within.clone()];
        let source = &source[..source.floor_char_boundary(80)];
        self.id = within.start..within.start;
        if let Some(leading) = ids::leading(&inline::plain(source))
            && let Some(at) = source.find(leading.id)
        {
            self.id = within.start + at..within.start + at + leading.id.len();
            self.doubtful = leading.doubtful;
        }
    }

    pub fn id(&self) -> &'a str {
        &self.text[self.id.clone()]
    }

    pub fn list_number(&self) -> Option<u64> {
        self.text[self.number.clone()].parse().ok()
    }

    pub fn is_item(&self) -> bool {
        !self.mark.is_empty()
    }

    /// Its words, without marker and mark.
    pub fn words(&self, with_id: bool) -> String {
        let end = if self.mark_is_last {
            self.mark.start
        } else {
            self.text.len()
        };
        if with_id || self.id.is_empty() {
            return self.text[self.body..end].to_owned();
        }
        let rest = self.text[self.id.end..end].trim_start_matches(['*', ']', ':', '.', ')', ' ', '：']);
        rest.replace("**", "")
    }

    /// The text in seven pieces: the three fields at the odd places, and what lies around them.
    fn pieces(&self) -> [&'a str; 7] {
        let (second, third) = if self.mark_is_last {
            (&self.id, &self.mark)
        } else {
            (&self.mark, &self.id)
        };
        let edges = [
            0,
            self.number.start,
            self.number.end,
            second.start,
            second.end,
            third.start,
            third.end,
        ];
        std::array::from_fn(|index| &self.text[edges[index]..edges.get(index + 1).copied().unwrap_or(self.text.len())])
    }

    /// Whether the two differ in nothing but numbering and spacing.
    pub fn says_the_same(&self, other: &Self) -> bool {
        self.text[self.mark.clone()] == other.text[other.mark.clone()] && self.has_words_of(other)
    }

    pub fn has_words_of(&self, other: &Self) -> bool {
        self.words(false)
            .split_whitespace()
            .eq(other.words(false).split_whitespace())
    }
}

/// A node's own text with both sides' changes, unless they disagree. With no base, both sides added it.
pub fn merge(shape: Shape, base: Option<&str>, ours: &str, theirs: &str) -> Option<String> {
    if let Some(text) = pick(base.unwrap_or_default(), ours, theirs) {
        return Some(text.to_owned());
    }
    match shape {
        Shape::Bullet | Shape::Section { .. } => by_field(shape, base, ours, theirs),
        Shape::Row { numbered } => by_cell(base, ours, theirs, numbered),
        Shape::Verbatim if base.is_some() => None,
        _ => by_line(base, ours, theirs),
    }
}

fn by_field(shape: Shape, base: Option<&str>, ours: &str, theirs: &str) -> Option<String> {
    let (mine, other) = (Fields::of(shape, ours), Fields::of(shape, theirs));
    let (mark, id) = if mine.mark_is_last { (5, 3) } else { (3, 5) };
    let old = base.map(|base| Fields::of(shape, base).pieces());
    let (mine, other) = (mine.pieces(), other.pieces());
    let piece = |index: usize| {
        let (before, ours, theirs) = (old.map(|old| old[index]), mine[index], other[index]);
        let is_layout = index <= 2 && mark == 3 || index == id;
        match before.and_then(|before| pick(before, ours, theirs)) {
            Some(text) => Some(text.to_owned()),
            None if index == mark => merge_marks(ours, theirs).map(str::to_owned),
            None if ours == theirs || is_layout => Some(ours.to_owned()),
            None => by_line(before, ours, theirs),
        }
    };
    (0..7).map(piece).collect()
}

/// Two marks agree only if they spell one state. That holds for an item that both sides added, too: each may mean its own
/// piece of work, so a tick on one says nothing of the other.
fn merge_marks<'a>(ours: &'a str, theirs: &'a str) -> Option<&'a str> {
    let [mine, other] = [ours, theirs].map(|mark| mark.trim().trim_matches(['[', ']']).trim());
    let state = State::of_mark(mine);
    // Any mark that devdocs does not know reads as open, and two such marks need not mean the same.
    let agree = mine == other || state != State::Open && state == State::of_mark(other);
    agree.then_some(if ours.is_empty() { theirs } else { ours })
}

fn by_cell(base: Option<&str>, ours: &str, theirs: &str, numbered: bool) -> Option<String> {
    let cells = |row: &str| inline::cells(row.trim_end());
    let (old, mine, other) = (base.map(cells), cells(ours), cells(theirs));
    if mine.len() != other.len() || old.as_ref().is_some_and(|old| old.len() != mine.len()) {
        return None;
    }
    // A state speaks of the row as its side had it, so a new state goes with no other change.
    let has_new_state = |row: &str, places: &[Range<usize>]| {
        places.iter().enumerate().any(|(column, place)| {
            let before = base.zip(old.as_ref()).map(|(base, old)| &base[old[column].clone()]);
            before != Some(&row[place.clone()]) && names_a_state(&row[place.clone()])
        })
    };
    let words = |row: &str| Fields::of(Shape::Row { numbered }, row).words(false);
    let is_changed =
        |row: &str| base.is_none_or(|base| !words(base).split_whitespace().eq(words(row).split_whitespace()));
    if (has_new_state(ours, &mine) || has_new_state(theirs, &other))
        && is_changed(ours)
        && is_changed(theirs)
        && !words(ours).split_whitespace().eq(words(theirs).split_whitespace())
    {
        return None;
    }
    let (mut row, mut kept_from) = (String::new(), 0);
    for (column, (cell, their_cell)) in mine.into_iter().zip(other).enumerate() {
        let before = base
            .zip(old.as_ref())
            .map_or("", |(base, old)| &base[old[column].clone()]);
        let own = &ours[cell.clone()];
        let merged = pick(before, own, &theirs[their_cell]).or((numbered && column == 0).then_some(own))?;
        let padding = if own.is_empty() && !merged.is_empty() && ours[cell.end..].starts_with('|') {
            " "
        } else {
            ""
        };
        row.extend([&ours[kept_from..cell.start], merged, padding]);
        kept_from = cell.end;
    }
    Some(row + &ours[kept_from..])
}

fn names_a_state(cell: &str) -> bool {
    State::of_words(cell).is_some() || State::of_emoji(cell).is_some() || inline::box_mark(cell).is_some()
}

/// Whether two texts differ in no more than capitals, spacing and a final full stop.
fn is_same_entry(ours: &str, theirs: &str) -> bool {
    // A note's key keeps the case of code and paths, but leaves out markup such as a link's target.
    let [mine, other] = [ours, theirs].map(|text| text.trim_end().trim_end_matches('.').to_lowercase());
    note_key(ours) == note_key(theirs) && mine.split_whitespace().eq(other.split_whitespace())
}

/// Each line by itself where the lines correspond, as those of a block of fields do.
fn by_line(base: Option<&str>, ours: &str, theirs: &str) -> Option<String> {
    let (old, mine, other) = (base.map(lines::split), lines::split(ours), lines::split(theirs));
    if base.is_none() && is_same_entry(ours, theirs) {
        return Some(ours.to_owned());
    }
    let is_aligned = |side: &[&str]| old.as_ref().is_none_or(|old| lines::changed_in_place(old, side));
    if mine.len() != other.len() || !is_aligned(&mine) || !is_aligned(&other) {
        return lines::merge_cleanly([base?, ours, theirs]);
    }
    let line = |index: usize| {
        let before = old.as_ref().map(|old| old[index]);
        let picked = pick(before, Some(mine[index]), Some(other[index])).flatten();
        let but_for_endings = || {
            let [before, ours, theirs] = [before?, mine[index], other[index]].map(str::trim_end);
            pick(before, ours, theirs).map(|text| format!("{text}{}", &mine[index][ours.len()..]))
        };
        picked
            .map(str::to_owned)
            .or_else(but_for_endings)
            .or_else(|| later_date(before, mine[index], other[index]))
    };
    (0..mine.len()).map(line).collect()
}

/// Two versions of a `Last Updated` line. Any other date is a fact that the sides may disagree on.
fn later_date(base: Option<&str>, ours: &str, theirs: &str) -> Option<String> {
    let split = |line: &'_ str| {
        let reviewed = || dates::find(line).filter(|_| line.starts_with("reviewed:"));
        let written = dates::stamps(&Document::new(line.trim_start()))
            .into_iter()
            .next()
            .or_else(reviewed)?;
        let indent = line.len() - line.trim_start().len();
        let (start, end) = (indent + written.range.start, indent + written.range.end);
        let time = line[end..]
            .strip_prefix([' ', 'T'])
            .filter(|time| time.as_bytes().get(2) == Some(&b':'));
        let length = time.map_or(0, |time| {
            1 + time.bytes().take_while(|b| b.is_ascii_digit() || *b == b':').count()
        });
        let when = (
            written.date,
            line[end..end + length].to_owned(),
            line[start..end + length].to_owned(),
        );
        Some((line[..start].to_owned(), when, line[end + length..].to_owned()))
    };
    let (old, mine, other) = (base.and_then(split), split(ours)?, split(theirs)?);
    let label = pick(old.as_ref().map_or(&other.0, |old| &old.0), &mine.0, &other.0).unwrap_or(&mine.0);
    let rest = pick(old.as_ref().map(|old| &old.2), Some(&mine.2), Some(&other.2))??;
    Some(format!("{label}{}{rest}", (&mine.1).max(&other.1).2))
}
