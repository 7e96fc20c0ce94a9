//! "Left out": the files and lines of what had no room, so that a reader can fetch exactly what it lacks.

use std::ops::Range;

use serde::Serialize;

use super::candidates::{Candidates, Selection};
use super::condense::{self, one_line};
use super::rank::{NEVER, Rank};
use crate::task::TaskFile;
use crate::text::{shorten, utf16_len};

pub const HEADING: &str = "## Left out";
/// Starts the line for the files of which no gap is named.
const PARTS_OF: &str = "Parts of ";
/// What usually follows a file's name on that line.
const TYPICAL_SPAN: &str = ":100-200, ";

const MAX_FILES: usize = 12;
const MAX_NAMED_GAPS: usize = 4;
const MAX_TITLE_CHARS: usize = 36;
/// A title loses its remark in brackets only if this many bytes remain.
const MIN_TITLE_BYTES: usize = 4;

/// The budget divided by this is kept back for the list, up to `MAX_USUAL_RESERVE`.
const USUAL_SHARE: usize = 30;
const MAX_USUAL_RESERVE: usize = 300;
/// To name each of the task's files, the list may have one in this many units.
const FILE_NAMES_SHARE: usize = 28;

#[derive(Default)]
pub struct LeftOut {
    /// The lines under the heading. With none, there is no heading either.
    pub lines: Vec<String>,
    /// The same as data.
    pub omissions: Vec<Omission>,
}

impl LeftOut {
    /// The length of the list as it is printed.
    pub fn utf16_len(&self) -> usize {
        if self.lines.is_empty() {
            return 0;
        }
        let lines = self.lines.iter().map(String::as_str).chain([HEADING]);
        lines.map(|line| utf16_len(line) + "\n".len()).sum()
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Omission {
    /// The heading that the lines stand under. None where they span several.
    pub title: Option<String>,
    pub file: String,
    pub from: usize,
    pub to: usize,
}

impl Omission {
    fn new(title: Option<String>, file: &TaskFile, range: &Range<usize>) -> Self {
        Self {
            title,
            file: file.path.clone(),
            from: file.doc.line_number(range.start),
            to: file.doc.line_number(range.end),
        }
    }

    fn line_numbers(&self) -> String {
        if self.from == self.to {
            self.from.to_string()
        } else {
            format!("{}-{}", self.from, self.to)
        }
    }
}

/// What is missing under one outermost heading.
struct Gap {
    file: usize,
    section: usize,
    range: Range<usize>,
    /// The rank of the piece that came nearest to being taken.
    rank: Rank,
}

pub fn room_to_reserve(candidates: &Candidates) -> usize {
    let own_files = &candidates.files[..candidates.own_file_count];
    let spans = own_files.iter().map(|file| utf16_len(file.name()) + TYPICAL_SPAN.len());
    let longest_span = spans.clone().max().unwrap_or(0);
    let all_spans = spans.sum::<usize>().min(candidates.budget / FILE_NAMES_SHARE);
    let shortest_list = HEADING.len() + "\n".len() + PARTS_OF.len() + all_spans.max(longest_span);
    (candidates.budget / USUAL_SHARE)
        .min(MAX_USUAL_RESERVE)
        .max(shortest_list)
}

/// The longest list of at most `room` units. Every file gets a span if there is room, and then the gaps that matter
/// most get a name and line numbers of their own.
pub fn list(candidates: &Candidates, selection: &Selection, room: usize) -> LeftOut {
    let gaps = find_gaps(candidates, selection);
    let mut gaps_by_rank: Vec<usize> = (0..gaps.len()).collect();
    gaps_by_rank.sort_by(|&a, &b| gaps[a].rank.total_cmp(&gaps[b].rank));
    let mut files: Vec<usize> = Vec::new();
    for &gap in &gaps_by_rank {
        if files.len() < MAX_FILES && !files.contains(&gaps[gap].file) {
            files.push(gaps[gap].file);
        }
    }
    files.sort_by_key(|&file| file >= candidates.own_file_count);

    let with_more_files = (1..=files.len()).map(|count| write(candidates, &gaps, &files[..count], &[]));
    let with_more_names =
        (1..=gaps.len().min(MAX_NAMED_GAPS)).map(|count| write(candidates, &gaps, &files, &gaps_by_rank[..count]));
    let lists = with_more_files.chain(with_more_names);
    lists
        .take_while(|list| list.utf16_len() <= room)
        .last()
        .unwrap_or_default()
}

fn find_gaps(candidates: &Candidates, selection: &Selection) -> Vec<Gap> {
    let mut gaps: Vec<Gap> = Vec::new();
    for (index, line) in candidates.lines.iter().enumerate() {
        let Some(source) = &line.source else { continue };
        let missing = line.pieces.clone().filter(|&piece| !selection.taken[piece]);
        let rank = missing
            .map(|piece| candidates.pieces[piece].rank)
            .fold(NEVER, Rank::min);
        if rank == NEVER || selection.repeated[index] {
            continue;
        }
        let doc = &candidates.files[source.file].doc;
        let section = doc.ancestry(source.section).last().unwrap_or(0);
        match gaps.last_mut() {
            Some(gap) if gap.file == source.file && gap.section == section => {
                widen(&mut gap.range, &source.range);
                gap.rank = gap.rank.min(rank);
            }
            _ => gaps.push(Gap {
                file: source.file,
                section,
                range: source.range.clone(),
                rank,
            }),
        }
    }
    gaps
}

fn widen(range: &mut Range<usize>, to_cover: &Range<usize>) {
    *range = range.start.min(to_cover.start)..range.end.max(to_cover.end);
}

/// A line for each of `files` that has one of the named gaps, and one line for all the others.
fn write(candidates: &Candidates, gaps: &[Gap], files: &[usize], named_gaps: &[usize]) -> LeftOut {
    let mut list = LeftOut::default();
    let mut unnamed_spans = Vec::new();
    for (index, file) in candidates.files.iter().enumerate() {
        if !files.contains(&index) {
            continue;
        }
        let omissions = omissions_of(file, index, gaps, named_gaps);
        // The brief's second line gives the folder of the task's own files.
        let name = one_line(if index < candidates.own_file_count {
            file.name()
        } else {
            &file.path
        });
        match &omissions[..] {
            [only] if only.title.is_none() => unnamed_spans.push(format!("{name}:{}", only.line_numbers())),
            _ => list.lines.push(line_for_file(&name, &omissions)),
        }
        list.omissions.extend(omissions);
    }
    if !unnamed_spans.is_empty() {
        list.lines.push(format!("{PARTS_OF}{}", unnamed_spans.join(", ")));
    }
    list
}

/// A file's named gaps, and then one span over its others.
fn omissions_of(file: &TaskFile, file_index: usize, gaps: &[Gap], named_gaps: &[usize]) -> Vec<Omission> {
    let mut omissions = Vec::new();
    let mut others: Option<Range<usize>> = None;
    for (index, gap) in gaps.iter().enumerate().filter(|(_, gap)| gap.file == file_index) {
        if named_gaps.contains(&index) && gap.section != 0 {
            let title = gap_title(&file.doc.sections()[gap.section].title);
            omissions.push(Omission::new(Some(title), file, &gap.range));
        } else {
            widen(others.get_or_insert(gap.range.clone()), &gap.range);
        }
    }
    if let Some(others) = others {
        omissions.push(Omission::new(None, file, &others));
    }
    omissions
}

fn gap_title(heading: &str) -> String {
    let title = condense::title(heading);
    let name = match title.split_once(['(', '（']) {
        Some((name, _)) if name.len() >= MIN_TITLE_BYTES => name,
        _ => title,
    };
    shorten(name.trim_end(), MAX_TITLE_CHARS)
}

fn line_for_file(name: &str, omissions: &[Omission]) -> String {
    let mut line = String::new();
    for omission in omissions {
        let numbers = omission.line_numbers();
        line += &match &omission.title {
            Some(title) if line.is_empty() => format!("{title}, {name}:{numbers}"),
            Some(title) => format!("; {title}, {numbers}"),
            None => format!("; more in {numbers}"),
        };
    }
    line
}
