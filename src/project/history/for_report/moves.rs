//! Tells a task that was archived, restored or renamed from one that was deleted while another was made.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::version::{Version, VersionReader};
use crate::report::notes;
use crate::task::context_boxes::unique;
use crate::task::{Item, TaskKind};

pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

/// Pairs a task that vanished with one that appeared if they alone share a name, a goal, or all their items.
pub fn find(reader: &VersionReader, mut vanished: Vec<Version>, mut appeared: Vec<Version>) -> Vec<Move> {
    let goal = |version: &Version| notes::goal(&reader.task(version)?, &reader.project.config.sections);
    let items = |version: &Version| {
        // Every bug starts with the same items.
        let task = reader.task(version).filter(|task| task.kind() != TaskKind::Bug)?;
        let keys: Vec<String> = task.checklist.items.iter().map(Item::key).collect();
        (!keys.is_empty()).then(|| keys.join("\n"))
    };
    let marks: [&Mark; 4] = [&|version| Some(version.place.name.clone()), &bare_name, &goal, &items];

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
    moves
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
