//! Which items an ITEM argument means, and which section a phase's name means. Neither ever guesses.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use crate::error::fail;
use crate::markdown::{Document, inline, literal};
use crate::task::{Item, State, Task, context_boxes, heading_status, ids};
use crate::text::{self, likeness};

/// The indexes of the items that `typed` names. Of several that hold the phrase, one that is not yet `wanted` wins.
pub fn items(task: &Task, typed: &str, wanted: State) -> Result<Vec<usize>> {
    let items = &task.checklist.items;
    if items.is_empty() {
        return Err(fail(
            format!("{} has no items", task.name),
            format!(
                "add one with `devdocs update {} --add TEXT`",
                crate::text::shell_word(&task.argument)
            ),
        ));
    }
    let known_ids = Ids::new(items);
    if let Some(index) = known_ids.find(typed) {
        return Ok(vec![index]);
    }
    if let Some(name) = typed.strip_prefix("phase:") {
        return of_phase(task, name, wanted);
    }
    let parts: Vec<&str> = typed
        .split(',')
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .collect();
    let only_ids = !parts.is_empty()
        && parts
            .iter()
            .all(|part| known_ids.find(part).is_some() || known_ids.is_id(part));
    if only_ids && !items.iter().any(|item| item.source.text == typed) {
        let unknown = |id: &str| match (0..items.len())
            .filter(|&index| items[index].leading_id() == Some(id))
            .collect::<Vec<_>>()
        {
            repeats if repeats.is_empty() => {
                fail(format!("{} has no item with the id {id}", task.name), list_hint(task))
            }
            repeats => ambiguous(task, id, &repeats),
        };
        return parts
            .iter()
            .map(|id| known_ids.find(id).ok_or_else(|| unknown(id)))
            .collect();
    }
    let found = by_phrase(
        typed,
        items
            .iter()
            .map(|item| [item.key(), text::key(&format!("{} {}", item.id, item.text))]),
    );
    let altered: Vec<usize> = found
        .iter()
        .copied()
        .filter(|&index| items[index].state != wanted)
        .collect();
    // What is closed is rarely what a tick or a start means, while an open look-alike is left.
    let unfinished: Vec<usize> = altered
        .iter()
        .copied()
        .filter(|&index| wanted == State::Open || !items[index].state.is_closed())
        .collect();
    match (&found[..], &altered[..], &unfinished[..]) {
        ([], ..) => Err(no_match(task, typed)),
        ([one], ..) | (_, [one], _) if found.len() == 1 || !unfinished.is_empty() => Ok(vec![*one]),
        (.., [one]) if wanted.is_closed() => Ok(vec![*one]),
        _ => Err(ambiguous(task, typed, &found)),
    }
}

/// A checklist's items by their ids.
pub struct Ids<'a> {
    items: &'a [Item],
    exact: HashMap<&'a str, usize>,
    /// Ids in lower case, and "2.1" for "Task 2.1", which saves quoting. None where several items share one.
    loose: HashMap<String, Option<usize>>,
    series: HashSet<&'a str>,
}

impl<'a> Ids<'a> {
    pub fn new(items: &'a [Item]) -> Self {
        let mut exact = HashMap::new();
        let mut spellings = Vec::new();
        let mut series = HashSet::new();
        for (index, item) in items.iter().enumerate() {
            exact.insert(item.id.as_str(), index);
            spellings.push((item.id.to_ascii_lowercase(), index));
            if let Some((_, number)) = item.id.rsplit_once(' ') {
                spellings.push((number.to_ascii_lowercase(), index));
            }
            if let Some(leading) = ids::leading(&item.source.text) {
                series.insert(ids::split(leading.id).0);
            }
        }
        Self {
            items,
            exact,
            loose: context_boxes::unique(spellings.into_iter()),
            series,
        }
    }

    pub fn find_exact(&self, id: &str) -> Option<usize> {
        self.exact.get(id).copied()
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        let id = id.trim();
        self.find_exact(id)
            .or_else(|| *self.loose.get(&id.to_ascii_lowercase())?)
    }

    /// Whether `text` is meant as an id. A mistyped id must not be taken for words and find "upgrade to 1.4".
    pub fn is_id(&self, text: &str) -> bool {
        let punctuated = format!("{text}:");
        let leading = ids::leading(&punctuated).filter(|leading| leading.rest.is_empty());
        leading.is_some_and(|leading| {
            self.series.contains(leading.series()) || leading.series().is_empty() && text.len() < 3
        }) || ids::looks_derived(text) && !self.items.iter().any(|item| text::has_phrase(&item.key(), text))
    }
}

/// Whether `quoted` is all of `text` or a phrase of it, or is its start as a receipt cuts it short. Both are plain.
pub fn is_quote_of(quoted: &str, text: &str) -> bool {
    let key = text::key(text);
    let phrase = text::key(quoted);
    text::has_phrase(&key, &phrase) || quoted.ends_with('…') && key.starts_with(&phrase)
}

/// Whether each word of the key `wanted` starts a word of `key`, in any order. "Amounts are float" passes for "Amounts
/// are cents, not float", so this may suggest a text and never choose one.
pub fn has_scattered_words(key: &str, wanted: &str) -> bool {
    wanted
        .split(' ')
        .all(|word| text::has_phrase(key, word) || key.split(' ').any(|own| own.starts_with(word)))
}

/// The indexes of the texts that equal `phrase`, else of those that hold it. Each text comes as its keys.
fn by_phrase<const N: usize>(phrase: &str, texts: impl Iterator<Item = [String; N]>) -> Vec<usize> {
    let wanted = text::key(&inline::plain(phrase));
    let tests: [&dyn Fn(&str) -> bool; 2] = [&|key| key == wanted, &|key| text::has_phrase(key, &wanted)];
    let ranks: Vec<_> = texts
        .map(|keys| {
            tests
                .iter()
                .position(|test| !wanted.is_empty() && keys.iter().any(|key| test(key)))
        })
        .collect();
    let best = ranks.iter().flatten().min();
    (0..ranks.len())
        .filter(|&index| best.is_some() && ranks[index].as_ref() == best)
        .collect()
}

fn of_phase(task: &Task, name: &str, wanted: State) -> Result<Vec<usize>> {
    let (checklist, Some(file)) = (&task.checklist, task.list_file()) else {
        return Ok(Vec::new());
    };
    let sections = file.doc.sections();
    let section = match Phases::new(task, &file.doc).find(name)? {
        Some(section) => section,
        None => match by_phrase(name, checklist.phases.iter().map(|phase| [text::key(&phase.name)]))[..] {
            [phase] => checklist.phases[phase].section,
            _ => {
                let names: Vec<_> = checklist
                    .phases
                    .iter()
                    .take(12)
                    .map(|phase| phase.name.as_str())
                    .collect();
                return Err(fail(
                    format!("{name:?} does not name one phase of {}", task.name),
                    format!("its phases are: {}", names.join("; ")),
                ));
            }
        },
    };
    let within = checklist
        .phases
        .iter()
        .filter(|phase| (section..sections[section].nested.end).contains(&phase.section));
    Ok(within
        .flat_map(|phase| phase.items.clone())
        .filter(|&index| wanted == State::Open || !checklist.items[index].state.is_closed())
        .collect())
}

/// The headings of a checklist's file, by each name that they go by.
pub struct Phases<'a> {
    doc: &'a Document,
    by_name: HashMap<String, Named>,
}

/// The sections that a name fits best.
struct Named {
    /// 0 for a phase's own name, and more for each looser way to name a section.
    looseness: u8,
    sections: Vec<usize>,
}

impl<'a> Phases<'a> {
    pub fn new(task: &Task, doc: &'a Document) -> Self {
        let mut by_name: HashMap<String, Named> = HashMap::new();
        let mut add = |name: &str, looseness, section| {
            let named = by_name.entry(heading_status::name_key(name)).or_insert(Named {
                looseness,
                sections: Vec::new(),
            });
            if looseness < named.looseness {
                *named = Named {
                    looseness,
                    sections: vec![section],
                };
            } else if looseness == named.looseness && named.sections.last() != Some(&section) {
                named.sections.push(section);
            }
        };
        for phase in task
            .checklist
            .phases
            .iter()
            .filter(|phase| phase.section < doc.sections().len())
        {
            add(&phase.name, 0, phase.section);
        }
        for (index, section) in doc
            .sections()
            .iter()
            .enumerate()
            .skip(1)
            .filter(|(index, _)| !doc.is_title(*index))
        {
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
        let Some(found) = self
            .by_name
            .get(&heading_status::name_key(&name))
            .filter(|_| !name.is_empty())
        else {
            return Ok(None);
        };
        if let [section] = found.sections[..] {
            return Ok(Some(section));
        }
        let path = |&section: &usize| {
            let titles: Vec<_> = self
                .doc
                .ancestry(section)
                .take(2)
                .map(|section| self.doc.sections()[section].title.as_str())
                .collect();
            titles.into_iter().rev().collect::<Vec<_>>().join(" > ")
        };
        let paths: Vec<_> = found.sections.iter().take(8).map(path).collect();
        Err(fail(
            format!("several phases are named {name:?}"),
            format!("give one in full: {}", paths.join("; ")),
        ))
    }
}

fn list_hint(task: &Task) -> String {
    format!(
        "`devdocs status {} --all` lists the items with their ids",
        crate::text::shell_word(&task.argument)
    )
}

fn listing(task: &Task, indexes: &[usize]) -> String {
    const MOST: usize = 10;
    let line = |&index: &usize| {
        let item = &task.checklist.items[index];
        let phase = &task.checklist.phases[item.phase].name;
        let phase = if phase.is_empty() {
            String::new()
        } else {
            format!(" ({})", text::shorten(phase, 50))
        };
        format!("\n  [{}] {}{phase}", item.state.mark(), item.label())
    };
    let more = if indexes.len() > MOST {
        format!("\n  and {} more", indexes.len() - MOST)
    } else {
        String::new()
    };
    indexes.iter().take(MOST).map(line).chain([more]).collect()
}

pub fn ambiguous(task: &Task, typed: &str, found: &[usize]) -> anyhow::Error {
    fail(
        format!(
            "{typed:?} matches {} items of {}:{}",
            found.len(),
            task.name,
            listing(task, found)
        ),
        "nothing was written; give the id of the one that you mean",
    )
}

fn no_match(task: &Task, typed: &str) -> anyhow::Error {
    const MIN_LIKENESS: f64 = 0.78;
    let wanted = text::key(&inline::plain(typed));
    let score = |item: &Item| {
        if has_scattered_words(&item.key(), &wanted) {
            1.0
        } else {
            likeness(typed, item.bare_text())
        }
    };
    let scores = task.checklist.items.iter().map(score);
    let mut near: Vec<(f64, usize)> = scores.zip(0..).filter(|(score, _)| *score >= MIN_LIKENESS).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let near: Vec<usize> = near.iter().take(3).map(|(_, index)| *index).collect();
    let closest = if near.is_empty() {
        String::new()
    } else {
        format!("; the closest:{}", listing(task, &near))
    };
    fail(
        format!("no item of {} matches {typed:?}{closest}", task.name),
        list_hint(task),
    )
}
