//! Which items an ITEM argument means, and which section a phase's name means. Neither ever guesses.

use std::collections::HashMap;

use anyhow::Result;

use super::{Item, State, Task, ids, standing};
use crate::error::{fail, likeness};
use crate::markdown::{Document, inline, literal};

/// The indexes of the items that `typed` names. Of several that hold its words, one that is not yet `wanted` wins.
pub fn items(task: &Task, typed: &str, wanted: State) -> Result<Vec<usize>> {
    let items = &task.checklist.items;
    if items.is_empty() {
        return Err(fail(
            format!("{} has no items", task.name),
            format!("add one with `devdocs update {} --add TEXT`", task.argument),
        ));
    }
    if let Some(index) = by_id(items, typed) {
        return Ok(vec![index]);
    }
    if let Some(name) = typed.strip_prefix("phase:") {
        return of_phase(task, name, wanted);
    }
    let parts: Vec<&str> = typed.split(',').map(str::trim).filter(|part| !part.is_empty()).collect();
    let only_ids = !parts.is_empty() && parts.iter().all(|part| by_id(items, part).is_some() || is_id(items, part));
    if only_ids && !items.iter().any(|item| item.written.text == typed) {
        let unknown = |id: &str| match (0..items.len())
            .filter(|&index| items[index].leading_id() == Some(id))
            .collect::<Vec<_>>()
        {
            repeats if repeats.is_empty() => {
                fail(format!("{} has no item with the id {id}", task.name), list_hint(task))
            }
            repeats => ambiguous(task, id, &repeats),
        };
        return parts.iter().map(|id| by_id(items, id).ok_or_else(|| unknown(id))).collect();
    }
    let found =
        by_words(typed, items.iter().map(|item| [item.key(), inline::key(&format!("{} {}", item.id, item.text))]));
    let altered: Vec<usize> = found.iter().copied().filter(|&index| items[index].state != wanted).collect();
    // What is closed is rarely what a tick or a start means, while an open look-alike is left.
    let unfinished: Vec<usize> =
        altered.iter().copied().filter(|&index| wanted == State::Open || !items[index].state.is_closed()).collect();
    match (&found[..], &altered[..], &unfinished[..]) {
        ([], ..) => Err(no_match(task, typed)),
        ([one], ..) | (_, [one], _) if found.len() == 1 || !unfinished.is_empty() => Ok(vec![*one]),
        (.., [one]) if wanted.is_closed() => Ok(vec![*one]),
        _ => Err(ambiguous(task, typed, &found)),
    }
}

pub fn by_id(items: &[Item], id: &str) -> Option<usize> {
    let id = id.trim();
    let only = |test: &dyn Fn(&Item) -> bool| {
        let mut found = (0..items.len()).filter(|&index| test(&items[index]));
        found.next().filter(|_| found.next().is_none())
    };
    // "2.1" for "Task 2.1" saves quoting.
    only(&|item| item.id == id)
        .or_else(|| only(&|item| item.id.eq_ignore_ascii_case(id) || item.id.rsplit(' ').next() == Some(id)))
}

/// Whether `text` is meant as an id. A mistyped id must not be taken for words and find "upgrade to 1.4".
pub fn is_id(items: &[Item], text: &str) -> bool {
    let punctuated = format!("{text}:");
    let leading = ids::leading(&punctuated).filter(|leading| leading.rest.is_empty());
    let in_series = |series: &str| {
        items.iter().filter_map(|item| ids::leading(&item.written.text)).any(|leading| leading.series() == series)
    };
    leading.is_some_and(|leading| in_series(leading.series()) || leading.series().is_empty() && text.len() < 3)
        || ids::looks_derived(text) && !items.iter().any(|item| inline::has_phrase(&item.key(), text))
}

/// The indexes of the texts that `words` names, by the first test that any passes: equal, holds the phrase, holds every
/// word, holds the start of every word. Each text comes as its keys.
pub fn by_words<const N: usize>(words: &str, texts: impl Iterator<Item = [String; N]>) -> Vec<usize> {
    let wanted = inline::key(&inline::plain(words));
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|key| key == wanted,
        &|key| inline::has_phrase(key, &wanted),
        &|key| wanted.split(' ').all(|word| inline::has_phrase(key, word)),
        &|key| {
            wanted
                .split(' ')
                .all(|word| key.split(' ').any(|own| own == word || word.len() > 3 && own.starts_with(word)))
        },
    ];
    let ranks: Vec<_> = texts
        .map(|keys| tests.iter().position(|test| !wanted.is_empty() && keys.iter().any(|key| test(key))))
        .collect();
    let best = ranks.iter().flatten().min();
    (0..ranks.len()).filter(|&index| best.is_some() && ranks[index].as_ref() == best).collect()
}

fn of_phase(task: &Task, name: &str, wanted: State) -> Result<Vec<usize>> {
    let (checklist, Some(file)) = (&task.checklist, task.list_file()) else { return Ok(Vec::new()) };
    let sections = file.doc.sections();
    let section = match Phases::new(task, &file.doc).find(name)? {
        Some(section) => section,
        None => match by_words(name, checklist.phases.iter().map(|phase| [inline::key(&phase.name)]))[..] {
            [phase] => checklist.phases[phase].section,
            _ => {
                let names: Vec<_> = checklist.phases.iter().take(12).map(|phase| phase.name.as_str()).collect();
                return Err(fail(
                    format!("{name:?} does not name one phase of {}", task.name),
                    format!("its phases are: {}", names.join("; ")),
                ));
            }
        },
    };
    let within =
        checklist.phases.iter().filter(|phase| (section..sections[section].nested.end).contains(&phase.section));
    Ok(within
        .flat_map(|phase| phase.items.clone())
        .filter(|&index| wanted == State::Open || !checklist.items[index].state.is_closed())
        .collect())
}

/// The headings of a checklist's file, by each name that they go by.
pub struct Phases<'a> {
    doc: &'a Document,
    /// The sections for a name, each with how loose a name it is for them.
    by_name: HashMap<String, Vec<(u8, usize)>>,
}

impl<'a> Phases<'a> {
    pub fn new(task: &Task, doc: &'a Document) -> Self {
        let mut by_name: HashMap<String, Vec<(u8, usize)>> = HashMap::new();
        let mut add = |name: &str, looseness, section| {
            by_name.entry(standing::name_key(name)).or_default().push((looseness, section))
        };
        for phase in task.checklist.phases.iter().filter(|phase| phase.section < doc.sections().len()) {
            add(&phase.name, 0, phase.section);
        }
        for (index, section) in doc.sections().iter().enumerate().skip(1).filter(|(index, _)| !doc.is_title(*index)) {
            add(&section.title, 1, index);
            if let Some(leading) = ids::leading(section.title.trim_start_matches(|c: char| !c.is_alphanumeric())) {
                add(leading.id, 2, index);
                add(leading.rest, 2, index);
                add(&leading.id[leading.series().len()..], 3, index);
            }
        }
        Self { doc, by_name }
    }

    /// The section with this title, or with this number ("Phase 2", "2"), or with this title after its number.
    pub fn find(&self, name: &str) -> Result<Option<usize>> {
        let name = inline::plain(&literal::line(name));
        let Some(found) = self.by_name.get(&standing::name_key(&name)).filter(|_| !name.is_empty()) else {
            return Ok(None);
        };
        let mut closest: Vec<usize> =
            found.iter().take_while(|(looseness, _)| *looseness <= found[0].0).map(|(_, section)| *section).collect();
        closest.dedup();
        if let [section] = closest[..] {
            return Ok(Some(section));
        }
        let path = |&section: &usize| {
            let titles: Vec<_> =
                self.doc.ancestry(section).take(2).map(|section| self.doc.sections()[section].title.as_str()).collect();
            titles.into_iter().rev().collect::<Vec<_>>().join(" > ")
        };
        let paths: Vec<_> = closest.iter().take(8).map(path).collect();
        Err(fail(format!("several phases are named {name:?}"), format!("give one in full: {}", paths.join("; "))))
    }
}

fn list_hint(task: &Task) -> String {
    format!("`devdocs status {} --all` lists the items with their ids", task.argument)
}

fn listing(task: &Task, indexes: &[usize]) -> String {
    const MOST: usize = 10;
    let line = |&index: &usize| {
        let item = &task.checklist.items[index];
        let phase = &task.checklist.phases[item.phase].name;
        let phase = if phase.is_empty() { String::new() } else { format!(" ({})", inline::shorten(phase, 50)) };
        format!("\n  [{}] {}{phase}", item.state.mark(), item.label())
    };
    let more = if indexes.len() > MOST { format!("\n  and {} more", indexes.len() - MOST) } else { String::new() };
    indexes.iter().take(MOST).map(line).chain([more]).collect()
}

pub fn ambiguous(task: &Task, typed: &str, found: &[usize]) -> anyhow::Error {
    fail(
        format!("{typed:?} matches {} items of {}:{}", found.len(), task.name, listing(task, found)),
        "nothing was written; give the id of the one that you mean",
    )
}

fn no_match(task: &Task, typed: &str) -> anyhow::Error {
    let scores = task.checklist.items.iter().map(|item| likeness(typed, item.bare_text()));
    let mut near: Vec<(f64, usize)> = scores.zip(0..).filter(|(score, _)| *score >= 0.78).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let near: Vec<usize> = near.iter().take(3).map(|(_, index)| *index).collect();
    let closest = if near.is_empty() { String::new() } else { format!("; the closest:{}", listing(task, &near)) };
    fail(format!("no item of {} matches {typed:?}{closest}", task.name), list_hint(task))
}
