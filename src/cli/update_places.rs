//! Pairs each `--add` and `--move` of `update` with its `--after`, `--under` or `--phase`.

use std::collections::HashMap;

use crate::task::{Change, NewItem, Place};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Add,
    Move,
}

pub enum PlacingFlag<'a> {
    Item { verb: Verb, text: &'a str, position: usize },
    Place(Place),
}

struct Placed<'a> {
    verb: Verb,
    text: &'a str,
    position: usize,
    place: Option<&'a Place>,
}

/// The changes, each by the position on the command line of its first flag. The error is a message about usage.
pub fn changes(flags: &[PlacingFlag]) -> Result<HashMap<usize, Change>, &'static str> {
    let placed = pair(flags)?;
    let mut changes = HashMap::new();
    // All that is added to phases makes one change.
    let mut in_phases = Vec::new();
    let mut first_in_phases = None;
    for run in placed.chunk_by(|a, b| a.verb == b.verb && a.place == b.place) {
        let first = &run[0];
        let new_items = |phase| run.iter().map(move |one| NewItem::new(one.text, phase));
        match (first.verb, first.place) {
            (Verb::Move, None) => return Err("--move needs --after, --under or --phase"),
            (Verb::Move, Some(place)) => {
                let items = run.iter().map(|one| one.text.to_owned()).collect();
                let to = place.clone();
                changes.insert(first.position, Change::Move { items, to });
            }
            (Verb::Add, Some(Place::Beside(anchor))) => {
                let items = new_items(None).collect();
                let anchor = anchor.clone();
                changes.insert(first.position, Change::AddBeside { items, anchor });
            }
            (Verb::Add, Some(Place::Phase(name))) => {
                first_in_phases.get_or_insert(first.position);
                in_phases.extend(new_items(Some(name.as_str())));
            }
            (Verb::Add, None) => {
                first_in_phases.get_or_insert(first.position);
                in_phases.extend(new_items(None));
            }
        }
    }
    if let Some(position) = first_in_phases {
        changes.insert(position, Change::Add(in_phases));
    }
    Ok(changes)
}

/// Each item with the place before it if a place is typed first, else with the one after it. A place serves a run of
/// one verb, so that of a `--move` is never taken for that of an `--add`.
fn pair<'a>(flags: &'a [PlacingFlag]) -> Result<Vec<Placed<'a>>, &'static str> {
    let places_lead = matches!(flags.first(), Some(PlacingFlag::Place(_)));
    let mut placed: Vec<Placed> = Vec::new();
    let mut latest_place = None;
    // The items from this index on were typed after the latest place, and have one verb.
    let mut run_start = 0;
    for flag in flags {
        match flag {
            &PlacingFlag::Item { verb, text, position } => {
                let follows_its_place = places_lead && run_start == placed.len();
                if !follows_its_place && placed.last().is_some_and(|last| last.verb != verb) {
                    latest_place = None;
                    run_start = placed.len();
                }
                placed.push(Placed {
                    verb,
                    text,
                    position,
                    place: latest_place,
                });
            }
            PlacingFlag::Place(place) => {
                let are_phases = matches!((latest_place, place), (Some(Place::Phase(_)), Place::Phase(_)));
                if latest_place.is_some() && run_start == placed.len() && !are_phases {
                    return Err("an item goes to one place: give one of --after, --under and --phase");
                }
                latest_place = Some(place);
                if !places_lead {
                    for one in &mut placed[run_start..] {
                        one.place = Some(place);
                    }
                }
                run_start = placed.len();
            }
        }
    }
    let is_last_place_unused = places_lead && run_start == placed.len();
    if is_last_place_unused && (placed.is_empty() || matches!(latest_place, Some(Place::Beside(_)))) {
        return Err("--after, --under and --phase each need an --add or a --move");
    }
    Ok(placed)
}
