//! Tells a task that was archived, restored or renamed from one that was deleted while another was made.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::version::{Version, VersionReader};
use crate::report::notes;
use crate::task::context_boxes::unique;
use crate::task::{Item, TaskKind};

pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

/// Pairs a task that vanished with one that appeared if they alone share a name, a goal, or most of their items.
pub fn find(reader: &VersionReader, mut vanished: Vec<Version>, mut appeared: Vec<Version>) -> Vec<Move> {
    let goal = |version: &Version| notes::goal(&reader.task(version)?, &reader.project.config.sections);
    let marks: [&Mark; 3] = [&|version| Some(version.place.name.clone()), &bare_name, &goal];

    let mut moves = Vec::new();
    for mark in marks {
        if vanished.is_empty() || appeared.is_empty() {
            break;
        }
        let targets = by_mark(&appeared, mark);
        let mut found = HashMap::new();
        for (value, from) in by_mark(&vanished, mark) {
            if let (Some(from), Some(Some(to))) = (from, targets.get(&value)) {
                found.insert(from, to.clone());
            }
        }
        let taken: HashSet<&PathBuf> = found.values().collect();
        vanished.retain(|version| !found.contains_key(&version.place.identity()));
        appeared.retain(|version| !taken.contains(&version.place.identity()));
        moves.extend(found.into_iter().map(|(from, to)| Move { from, to }));
    }
    if !vanished.is_empty() && !appeared.is_empty() {
        moves.extend(by_items(reader, &vanished, &appeared));
    }
    moves
}

/// A task lives on in the one that has most of its items. An item that several new tasks have is no evidence.
fn by_items(reader: &VersionReader, vanished: &[Version], appeared: &[Version]) -> Vec<Move> {
    let keys_of = |version: &Version| -> HashSet<String> {
        // Every bug starts with the same items.
        let task = reader.task(version).filter(|task| task.kind() != TaskKind::Bug);
        task.iter()
            .flat_map(|task| &task.checklist.items)
            .map(Item::key)
            .collect()
    };
    let new_keys: Vec<HashSet<String>> = appeared.iter().map(keys_of).collect();
    let numbered = new_keys.iter().enumerate();
    let holders = unique(numbered.flat_map(|(index, keys)| keys.iter().map(move |key| (key.clone(), index))));

    let mut sources: BTreeMap<usize, Vec<&Version>> = BTreeMap::new();
    for version in vanished {
        let mut keys = keys_of(version);
        keys.retain(|key| holders.get(key) != Some(&None));
        let mut shared: HashMap<usize, usize> = HashMap::new();
        for holder in keys.iter().filter_map(|key| *holders.get(key)?) {
            *shared.entry(holder).or_default() += 1;
        }
        for (holder, count) in shared {
            // One item in common, such as "Write tests", may be chance, unless the new task has little else.
            if count * 2 > keys.len() && (count > 1 || new_keys[holder].len() <= 2) {
                sources.entry(holder).or_default().push(version);
            }
        }
    }
    let with_one_source = sources.into_iter().filter(|(_, sources)| sources.len() == 1);
    let moves = with_one_source.map(|(holder, sources)| Move {
        from: sources[0].place.identity(),
        to: appeared[holder].place.identity(),
    });
    moves.collect()
}

/// Something that a task may be known by.
type Mark<'a> = dyn Fn(&Version) -> Option<String> + 'a;

/// The identity of the one version that has each mark.
fn by_mark(versions: &[Version], mark: &Mark) -> HashMap<String, Option<PathBuf>> {
    unique(
        versions
            .iter()
            .filter_map(|version| Some((mark(version)?, version.place.identity()))),
    )
}

/// The name without the folders above it, or the date that some workflows put before it in their archive.
fn bare_name(version: &Version) -> Option<String> {
    let name = version.place.short_name();
    match name.split_at_checked("2026-01-31".len()) {
        Some((date, rest)) if date.parse::<jiff::civil::Date>().is_ok() => {
            Some(rest.trim_start_matches('-').to_owned())
        }
        _ => Some(name.to_owned()),
    }
}
