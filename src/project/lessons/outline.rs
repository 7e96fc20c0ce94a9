//! What the cache keeps of a task or a decision record: the files that tie its lessons, and none of their words.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::place::Place;
use super::stamp::Stamp;
use crate::lesson::{Lesson, LessonKind, Source, max_tasks_for_tie};
use crate::project::Project;
use crate::sys::parallel;

/// All that has to be known of a place for as long as its files stay the same.
#[derive(Clone, Deserialize, Serialize)]
pub struct Outline {
    summary: Summary,
    stamps: Vec<Stamp>,
    files: Vec<String>,
    key_files: Vec<String>,
    named: Vec<String>,
    /// By which another place could retire one of the lessons.
    identities: Vec<u64>,
}

/// The part of an outline that concerns no one file. An index holds one for each place, so its stored form is short.
#[derive(Clone, Deserialize, Serialize)]
pub struct Summary {
    #[serde(rename = "p")]
    pub place: Place,
    #[serde(rename = "d")]
    date: Option<String>,
    #[serde(rename = "f")]
    pub has_files: bool,
    #[serde(rename = "k")]
    key_file_count: usize,
    /// Some lesson names no file, and so applies to the key files.
    #[serde(rename = "g")]
    has_general_lesson: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    retired: Vec<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    decided: Vec<u64>,
}

impl Summary {
    pub fn ends_lessons(&self) -> bool {
        !self.retired.is_empty() || !self.decided.is_empty()
    }
}

/// The places that mention one path, by their numbers among the summaries.
#[derive(Default, Deserialize, Serialize)]
pub struct Mentions {
    pub path: String,
    touched_by: Vec<usize>,
    key_file_of: Vec<usize>,
    pub named_by: Vec<usize>,
}

impl Mentions {
    pub fn places(&self) -> impl Iterator<Item = &usize> {
        self.touched_by.iter().chain(&self.key_file_of).chain(&self.named_by)
    }

    /// Whether too many tasks touch the path for it to tie a lesson, even if one of them is the task at hand.
    pub fn is_too_common(&self, places_with_files: usize) -> bool {
        self.touched_by.len() > max_tasks_for_tie(places_with_files) + 1
    }
}

/// An outline of each place. Only those that have changed since the `earlier` ones are read.
pub fn bring_up_to_date(project: &Project, places: &[(Place, Vec<Stamp>)], earlier: &[Outline]) -> Vec<Outline> {
    let earlier: HashMap<&Place, &Outline> = earlier.iter().map(|old| (&old.summary.place, old)).collect();
    parallel::map(places, |(place, stamps)| match earlier.get(place) {
        Some(&old) if old.stamps == *stamps => old.clone(),
        _ => outline(place, stamps, place.read(project)),
    })
}

fn outline(place: &Place, stamps: &[Stamp], source: Source) -> Outline {
    let mut named: Vec<String> = source.lessons.iter().flat_map(|lesson| lesson.names.clone()).collect();
    named.sort_unstable();
    named.dedup();
    Outline {
        summary: Summary {
            place: place.clone(),
            date: source.date,
            has_files: !source.files.is_empty(),
            key_file_count: source.key_files.len(),
            has_general_lesson: source.lessons.iter().any(|lesson| lesson.names.is_empty()),
            retired: source.retired,
            decided: source.decided,
        },
        stamps: stamps.to_vec(),
        files: source.files,
        key_files: source.key_files,
        named,
        identities: source.lessons.iter().flat_map(Lesson::identities).collect(),
    }
}

/// Of what was retired or decided, they keep only what bears on some lesson.
pub fn summaries(outlines: &[Outline]) -> Vec<Summary> {
    let of_lessons: HashSet<&u64> = outlines.iter().flat_map(|outline| &outline.identities).collect();
    let mut summaries: Vec<Summary> = outlines.iter().map(|outline| outline.summary.clone()).collect();
    for summary in &mut summaries {
        summary.retired.retain(|note| of_lessons.contains(note));
        summary.decided.retain(|note| of_lessons.contains(note));
    }
    summaries
}

pub fn mentions(outlines: &[Outline]) -> Vec<Mentions> {
    let mut by_path: BTreeMap<&String, Mentions> = BTreeMap::new();
    for (number, outline) in outlines.iter().enumerate() {
        for path in &outline.files {
            by_path.entry(path).or_default().touched_by.push(number);
        }
        for path in &outline.key_files {
            by_path.entry(path).or_default().key_file_of.push(number);
        }
        for path in &outline.named {
            by_path.entry(path).or_default().named_by.push(number);
        }
    }
    let with_path = |(path, mentions): (&String, Mentions)| Mentions {
        path: path.clone(),
        ..mentions
    };
    by_path.into_iter().map(with_path).collect()
}

/// For each summary in turn, a source that ranks as the real one would for the paths of `mentions`. Its lessons are
/// stand-ins. Blank sources follow for the other places with files, since a tie depends on how many tasks there are.
pub fn sketches(summaries: &BTreeMap<usize, Summary>, mentions: &[Mentions], places_with_files: usize) -> Vec<Source> {
    let mut touched = paths_by_place(mentions, |mention| &mention.touched_by);
    let mut key_files = paths_by_place(mentions, |mention| &mention.key_file_of);
    let mut named = paths_by_place(mentions, |mention| &mention.named_by);
    let mut sources = Vec::new();
    for (index, (number, summary)) in summaries.iter().enumerate() {
        let mut source = Source {
            date: summary.date.clone(),
            files: touched.remove(number).unwrap_or_default(),
            key_files: key_files.remove(number).unwrap_or_default(),
            retired: summary.retired.clone(),
            decided: summary.decided.clone(),
            ..Source::default()
        };
        if let Some(names) = named.remove(number) {
            source.lessons.push(stand_in(index, summary, names));
        }
        if summary.has_general_lesson && !source.key_files.is_empty() {
            source.lessons.push(stand_in(index, summary, Vec::new()));
            // How much a shared key file says depends on how many others there are.
            source.key_files.resize(summary.key_file_count, String::new());
        }
        sources.push(source);
    }
    let blank = Source {
        files: vec![String::new()],
        ..Source::default()
    };
    let sketched = sources.iter().filter(|source| !source.files.is_empty()).count();
    sources.extend(std::iter::repeat_n(blank, places_with_files.saturating_sub(sketched)));
    sources
}

fn paths_by_place(mentions: &[Mentions], places: fn(&Mentions) -> &Vec<usize>) -> HashMap<usize, Vec<String>> {
    let mut paths: HashMap<usize, Vec<String>> = HashMap::new();
    for mention in mentions {
        for &number in places(mention) {
            paths.entry(number).or_default().push(mention.path.clone());
        }
    }
    paths
}

/// It lies in no file, and its line is the index of its sketch. No two have the same text, so none counts as a repeat.
fn stand_in(number: usize, summary: &Summary, names: Vec<String>) -> Lesson {
    Lesson {
        text: format!("{number} {}", names.len()),
        kind: LessonKind::DeadEnd,
        source: String::new(),
        date: summary.date.clone(),
        earliest: None,
        file: String::new(),
        line: number,
        names,
    }
}

/// The index of the sketch whose place a lesson stands in for, unless it is a real one.
pub fn stands_for(lesson: &Lesson) -> Option<usize> {
    lesson.file.is_empty().then_some(lesson.line)
}
