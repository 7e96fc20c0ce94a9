//! Merging the own text of one node that both sides changed: its number, mark, id, cells and date each go their own way.

use super::fields::{Fields, PieceKind};
use super::shape::Shape;
use super::versions::Versions;
use super::{date_stamps, lines};
use crate::markdown::inline;
use crate::task::State;
use crate::task::keys::note_key;

/// A node's own text with both sides' changes, unless they disagree. With no base, both sides added the node.
pub fn merge(shape: Shape, base: Option<&str>, ours: &str, theirs: &str) -> Option<String> {
    if let Some(text) = Versions::new(base.unwrap_or_default(), ours, theirs).pick() {
        return Some(text.to_owned());
    }
    match shape {
        Shape::Bullet | Shape::Section { .. } => by_piece(shape, base, ours, theirs),
        Shape::Row { numbered } => by_cell(base, ours, theirs, numbered),
        Shape::Verbatim if base.is_some() => None,
        _ => by_line(base, ours, theirs),
    }
}

fn by_piece(shape: Shape, base: Option<&str>, ours: &str, theirs: &str) -> Option<String> {
    let base_pieces = base.map(|base| Fields::of(shape, base).pieces());
    let our_pieces = Fields::of(shape, ours).pieces();
    let their_pieces = Fields::of(shape, theirs).pieces();
    let mut merged = String::new();
    for (index, (ours, theirs)) in our_pieces.iter().zip(&their_pieces).enumerate() {
        let base = base_pieces.as_ref().map(|pieces| pieces[index].text);
        merged += &merge_piece(ours.kind, base, ours.text, theirs.text)?;
    }
    Some(merged)
}

fn merge_piece(kind: PieceKind, base: Option<&str>, ours: &str, theirs: &str) -> Option<String> {
    if let Some(base) = base
        && let Some(text) = Versions::new(base, ours, theirs).pick()
    {
        return Some(text.to_owned());
    }
    match kind {
        PieceKind::Mark => merge_marks(ours, theirs).map(str::to_owned),
        PieceKind::Words if ours != theirs => by_line(base, ours, theirs),
        PieceKind::Words | PieceKind::Layout | PieceKind::Id => Some(ours.to_owned()),
    }
}

/// Two marks agree only if they spell one state. That holds for an item that both sides added, too: each may mean its own
/// piece of work, so a tick on one says nothing of the other.
fn merge_marks<'a>(ours: &'a str, theirs: &'a str) -> Option<&'a str> {
    let our_sign = without_brackets(ours);
    let their_sign = without_brackets(theirs);
    let state = State::of_mark(our_sign);
    // Any mark that devdocs does not know reads as open, and two such marks need not mean the same.
    let is_same_state = state != State::Open && state == State::of_mark(their_sign);
    if our_sign != their_sign && !is_same_state {
        return None;
    }
    Some(if ours.is_empty() { theirs } else { ours })
}

fn without_brackets(mark: &str) -> &str {
    mark.trim().trim_matches(['[', ']']).trim()
}

fn by_cell(base: Option<&str>, ours: &str, theirs: &str, numbered: bool) -> Option<String> {
    let our_cells = cell_texts(ours);
    let their_cells = cell_texts(theirs);
    let base_cells = match base {
        Some(base) => cell_texts(base),
        None => vec![""; our_cells.len()],
    };
    if their_cells.len() != our_cells.len() || base_cells.len() != our_cells.len() {
        return None;
    }
    // A state speaks of the row as its side had it, so a new state goes with no other change.
    let has_new_state = sets_a_state(&base_cells, &our_cells) || sets_a_state(&base_cells, &their_cells);
    if has_new_state && rows_diverge(Shape::Row { numbered }, base, ours, theirs) {
        return None;
    }
    let mut row = String::new();
    let mut copied_to = 0;
    for (column, range) in inline::cells(ours.trim_end()).into_iter().enumerate() {
        let cell = Versions::new(base_cells[column], our_cells[column], their_cells[column]);
        let is_row_number = numbered && column == 0;
        let merged = if is_row_number {
            cell.pick_or_ours()
        } else {
            cell.pick()?
        };
        row.push_str(&ours[copied_to..range.start]);
        row.push_str(merged);
        if cell.ours.is_empty() && !merged.is_empty() && ours[range.end..].starts_with('|') {
            row.push(' ');
        }
        copied_to = range.end;
    }
    Some(row + &ours[copied_to..])
}

fn cell_texts(row: &str) -> Vec<&str> {
    inline::cells(row.trim_end())
        .into_iter()
        .map(|cell| &row[cell])
        .collect()
}

fn sets_a_state(old_cells: &[&str], new_cells: &[&str]) -> bool {
    let mut cells = old_cells.iter().zip(new_cells);
    cells.any(|(old, new)| old != new && names_a_state(new))
}

fn names_a_state(cell: &str) -> bool {
    State::of_words(cell).is_some() || State::of_emoji(cell).is_some() || inline::box_mark(cell).is_some()
}

/// Whether each side changed the row's words in its own way.
fn rows_diverge(shape: Shape, base: Option<&str>, ours: &str, theirs: &str) -> bool {
    let differ = |one: &str, other: &str| !Fields::of(shape, one).has_words_of(&Fields::of(shape, other));
    differ(ours, theirs) && base.is_none_or(|base| differ(base, ours) && differ(base, theirs))
}

/// Each line by itself where the lines correspond, as those of a block of fields do.
fn by_line(base: Option<&str>, ours: &str, theirs: &str) -> Option<String> {
    if base.is_none() && is_same_entry(ours, theirs) {
        return Some(ours.to_owned());
    }
    let base_lines = base.map(lines::split);
    let our_lines = lines::split(ours);
    let their_lines = lines::split(theirs);
    let lines_correspond = match &base_lines {
        Some(old) => lines::changed_in_place(old, &our_lines) && lines::changed_in_place(old, &their_lines),
        None => our_lines.len() == their_lines.len(),
    };
    if !lines_correspond {
        return lines::merge_cleanly(Versions::new(base?, ours, theirs));
    }
    let mut merged = String::new();
    for (index, (ours, theirs)) in our_lines.iter().zip(&their_lines).enumerate() {
        let base = base_lines.as_ref().map(|lines| lines[index]);
        merged += &merge_line(base, ours, theirs)?;
    }
    Some(merged)
}

fn merge_line(base: Option<&str>, ours: &str, theirs: &str) -> Option<String> {
    if ours == theirs {
        return Some(ours.to_owned());
    }
    if let Some(base) = base {
        let line = Versions { base, ours, theirs };
        if let Some(text) = line.pick() {
            return Some(text.to_owned());
        }
        // A change of the line's ending or trailing spaces does not stand against a change of its words.
        if let Some(text) = line.map(str::trim_end).pick() {
            let our_ending = &ours[ours.trim_end().len()..];
            return Some(format!("{text}{our_ending}"));
        }
    }
    date_stamps::merge(base, ours, theirs)
}

/// Whether two texts differ in no more than capitals, spacing and a final full stop.
fn is_same_entry(ours: &str, theirs: &str) -> bool {
    // A note's key keeps the case of code and paths, but leaves out markup such as a link's target.
    let fold = |text: &str| text.trim_end().trim_end_matches('.').to_lowercase();
    note_key(ours) == note_key(theirs) && fold(ours).split_whitespace().eq(fold(theirs).split_whitespace())
}
