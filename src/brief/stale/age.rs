//! Notes that are older than the ticked work. Age alone does not make a note wrong, so it keeps its place, under a
//! heading that dates it. Only where the brief has a newer account of the same is it doubted.

use std::collections::HashSet;

use enum_map::EnumMap;

use crate::brief::age::{Age, Ages};
use crate::brief::candidates::{Candidates, Line};
use crate::brief::facts::{EarlierNotes, Repository};
use crate::brief::part::Part;
use crate::brief::sections::PlacedFile;
use crate::brief::stale_reason::Reason;
use crate::markdown::Document;
use crate::task::{Role, Task};
use crate::vocabulary::Topic;

/// What a file's own structure says of its age.
pub fn of_file(file: &PlacedFile, task: &Task) -> Ages {
    let mut parts = file.places.iter().filter_map(|place| Part::of(place.topic?));
    let age = if !super::is_started(task) || file.role == task.checklist.role {
        None
    } else if file.catch_all == Part::Plan {
        Some(Age::Plan)
    } else if file.role == Role::Context && !parts.any(|part| matches!(part, Part::State | Part::Next)) {
        Some(Age::Unknown)
    } else {
        None
    };
    let is_dated = |part| describes_things(part) || part == Part::Constraints && lists_limits_of_code(file);
    EnumMap::from_fn(|part| age.filter(|_| is_dated(part)))
}

/// Limits that are listed in an account of how things stood may be the ones that the work removes.
fn lists_limits_of_code(file: &PlacedFile) -> bool {
    let mut sections = file.file.doc.sections().iter().zip(&file.places);
    sections.any(|(section, place)| {
        let outer = section.parent.and_then(|outer| file.places[outer].topic);
        place.part == Some(Part::Constraints) && matches!(outer, Some(Topic::State | Topic::Background))
    })
}

/// Decisions, dead ends and rules last. These parts tell how things stand, or what is still to be changed.
fn describes_things(part: Part) -> bool {
    part.is_catch_all() || matches!(part, Part::State | Part::Questions | Part::KeyFiles)
}

/// Lets what git knows overrule the files' structure, and doubts an old state. Call this before the next action is chosen.
pub fn weigh(candidates: &mut Candidates, repositories: &[Repository]) {
    if let Some(earlier) = repositories.iter().find_map(|one| one.earlier_notes.as_ref()) {
        for file in 0..candidates.own_file_count {
            date_unchanged_parts(candidates, file, earlier);
        }
    }
    let is_state = |line: &Line| line.part == Part::State && !line.is_label;
    let mut states = candidates.lines.iter().filter(|line| is_state(line));
    if states.any(|line| of_line(candidates, line).is_none()) {
        candidates.doubt(|candidates, line| {
            (is_state(line) && of_line(candidates, line).is_some()).then_some(Reason::OlderThanTicks)
        });
    }
}

/// Whoever revised one section of a part has seen the others, so a file's share of a part has one age.
fn date_unchanged_parts(candidates: &mut Candidates, index: usize, earlier: &EarlierNotes) {
    let file = candidates.files[index];
    let Some(then) = earlier.files.iter().find(|then| then.path == file.path) else {
        return;
    };
    let old_sections: HashSet<Vec<&str>> = words_of_sections(&then.doc).collect();
    let is_old: Vec<bool> = words_of_sections(&file.doc)
        .map(|words| old_sections.contains(&words))
        .collect();
    let mut is_revised = EnumMap::<Part, bool>::default();
    for line in &candidates.lines {
        if let Some(source) = line.source.as_ref().filter(|source| source.file == index) {
            is_revised[line.part] |= !is_old[source.section];
        }
    }
    for (part, age) in &mut candidates.ages[index] {
        let is_dated = !is_revised[part] && (age.is_some() || part.can_go_stale() || describes_things(part));
        *age = is_dated.then_some(Age::BeforeTicks(earlier.ticks_since));
    }
}

/// Each section's heading and own text, without the spacing, since a checkout may change the line endings.
fn words_of_sections(doc: &Document) -> impl Iterator<Item = Vec<&str>> {
    (0..doc.sections().len()).map(|section| {
        let text = doc.slice(&super::file::own_text(doc, section));
        text.split_whitespace().collect()
    })
}

fn of_line(candidates: &Candidates, line: &Line) -> Option<Age> {
    candidates.ages.get(line.source.as_ref()?.file)?[line.part]
}

/// A part's heading, with a date if all the lines that it shows are old.
pub fn heading(candidates: &Candidates, part: Part, shown: &[usize]) -> String {
    let lines = shown.iter().map(|&line| &candidates.lines[line]);
    let ages = lines
        .filter(|line| !line.is_label)
        .map(|line| of_line(candidates, line));
    let heading = part.names().heading;
    match ages.min().flatten() {
        Some(age) if !heading.is_empty() => format!("{heading} ({})", age.in_words()),
        _ => heading.to_owned(),
    }
}
