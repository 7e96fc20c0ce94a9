//! "Left out": the files and lines of what had no room, so that a reader can fetch exactly what it lacks.

use std::ops::Range;

use serde::Serialize;

use super::condense::{self, one_line};
use super::draft::Draft;
use super::rank::{NEVER, Rank};
use super::select::Selection;
use crate::text::{shorten, utf16_len};

const PARTS: &str = "Parts of ";
const HEADING: &str = "## Left out\n";

#[derive(Clone, Debug, Serialize)]
pub struct Omission {
    /// The heading that the lines stand under. None where they span several.
    pub title: Option<String>,
    pub file: String,
    pub from: usize,
    pub to: usize,
}

/// What is missing under one outermost heading.
struct Gap {
    file: usize,
    section: usize,
    range: Range<usize>,
    /// Of the piece that came nearest to being taken.
    rank: Rank,
}

/// The room to keep for the list.
pub fn reserve(draft: &Draft) -> usize {
    let spans = || {
        draft.files[..draft.own_files]
            .iter()
            .map(|file| utf16_len(file.name()) + ":100-200, ".len())
    };
    let least = spans()
        .sum::<usize>()
        .min(draft.budget / 14)
        .max(spans().max().unwrap_or(0));
    (draft.budget / 18).min(500).max(HEADING.len() + PARTS.len() + least)
}

/// The list as text of at most `room` units, and as data. Every file gets a span if there is room, and then the gaps
/// that matter most get a name and lines of their own.
pub fn list(draft: &Draft, selection: &Selection, room: usize) -> (String, Vec<Omission>) {
    const MAX_NAMED: usize = 12;
    let gaps = gaps(draft, selection);
    let mut by_need: Vec<usize> = (0..gaps.len()).collect();
    by_need.sort_by(|&a, &b| gaps[a].rank.total_cmp(&gaps[b].rank));
    let mut files: Vec<usize> = Vec::new();
    for &gap in &by_need {
        if files.len() < MAX_NAMED && !files.contains(&gaps[gap].file) {
            files.push(gaps[gap].file);
        }
    }
    files.sort_by_key(|&file| file >= draft.own_files);
    let mut attempts: Vec<_> = (1..=files.len()).map(|count| (count, 0)).collect();
    attempts.extend((1..=gaps.len().min(MAX_NAMED)).map(|named| (files.len(), named)));
    // Each attempt is longer than the one before, so halving finds the longest that fits.
    let (mut untried, mut best) = (&attempts[..], Default::default());
    while let Some(&(count, named)) = untried.get(untried.len() / 2) {
        let list = write(draft, &gaps, &files[..count], &by_need[..named]);
        if utf16_len(&list.0) <= room {
            (best, untried) = (list, &untried[untried.len() / 2 + 1..]);
        } else {
            untried = &untried[..untried.len() / 2];
        }
    }
    best
}

fn gaps(draft: &Draft, selection: &Selection) -> Vec<Gap> {
    let mut missing: Vec<Gap> = Vec::new();
    for (line, _) in draft
        .lines
        .iter()
        .zip(&selection.repeated)
        .filter(|(_, repeated)| !**repeated)
    {
        let left = line.pieces.clone().filter(|&piece| !selection.taken[piece]);
        let rank = left.map(|piece| draft.pieces[piece].rank).fold(NEVER, Rank::min);
        let Some(source) = line.source.as_ref().filter(|_| rank != NEVER) else {
            continue;
        };
        let section = draft.files[source.file]
            .doc
            .ancestry(source.section)
            .last()
            .unwrap_or(0);
        match missing
            .last_mut()
            .filter(|gap| (gap.file, gap.section) == (source.file, section))
        {
            Some(gap) => {
                gap.range = gap.range.start.min(source.range.start)..gap.range.end.max(source.range.end);
                gap.rank = gap.rank.min(rank);
            }
            None => missing.push(Gap {
                file: source.file,
                section,
                range: source.range.clone(),
                rank,
            }),
        }
    }
    missing
}

/// A line for each of `files`: the `named` gaps, then one span over the others. Files with no named gap share a line.
fn write(draft: &Draft, gaps: &[Gap], files: &[usize], named: &[usize]) -> (String, Vec<Omission>) {
    let (mut text, mut omissions, mut spans) = (HEADING.to_owned(), Vec::new(), Vec::new());
    for (index, file) in draft
        .files
        .iter()
        .enumerate()
        .filter(|(index, _)| files.contains(index))
    {
        let omission = |title, range: &Range<usize>| Omission {
            title,
            file: file.path.clone(),
            from: file.doc.line_number(range.start),
            to: file.doc.line_number(range.end),
        };
        let (first, mut others) = (omissions.len(), None::<Range<usize>>);
        for (at, gap) in gaps.iter().enumerate().filter(|(_, gap)| gap.file == index) {
            if named.contains(&at) && gap.section != 0 {
                let title = condense::title(&file.doc.sections()[gap.section].title);
                let title = title
                    .split(['(', '（'])
                    .next()
                    .filter(|name| name.len() > 3)
                    .unwrap_or(title)
                    .trim_end();
                omissions.push(omission(Some(shorten(title, 36)), &gap.range));
            } else {
                let span = others.get_or_insert(gap.range.clone());
                *span = span.start.min(gap.range.start)..span.end.max(gap.range.end);
            }
        }
        omissions.extend(others.map(|span| omission(None, &span)));
        // The brief's second line gives the folder of the task's own files.
        let name = one_line(if index < draft.own_files {
            file.name()
        } else {
            &file.path
        });
        if let [
            Omission {
                title: None, from, to, ..
            },
        ] = &omissions[first..]
        {
            spans.push(format!("{name}:{}", lines(*from, *to)));
            continue;
        }
        for (position, Omission { title, from, to, .. }) in omissions[first..].iter().enumerate() {
            let lines = lines(*from, *to);
            text += &match (title, position) {
                (Some(title), 0) => format!("{title}, {name}:{lines}"),
                (Some(title), _) => format!("; {title}, {lines}"),

                (None, _) => format!("; more in {lines}"),
            };
        }
        text.push('\n');
    }
    if !spans.is_empty() {
        text += &format!("{PARTS}{}\n", spans.join(", "));
    }
    (text, omissions)
}

fn lines(from: usize, to: usize) -> String {
    if from == to {
        from.to_string()
    } else {
        format!("{from}-{to}")
    }
}
