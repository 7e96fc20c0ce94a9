//! Adding items to their phases, each written like its neighbours.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::pattern::{Numbers, Pattern};
use super::select::Phases;
use super::{Editor, require_text, sections};
use crate::markdown::{Document, Edit, inline, literal};
use crate::task::{Effect, Item, NewItem, Role, State, TaskKind, heading_status, ids, items};
use crate::text::{self, likeness};
use crate::vocabulary::Topic;

/// The heading for items that come with no phase into an empty checklist.
pub const DEFAULT_PHASE: &str = "Tasks";
pub const VISUAL_CHECK: &str = "Visual check: mobile and desktop";

#[derive(Clone, PartialEq, Eq, Hash)]
enum Place {
    Section(usize),
    NewPhase(String),
}

/// The keys that a text may be known by: with its leading ID, and without.
fn keys(text: &str) -> [String; 2] {
    let as_item = items::boxes(&Document::new(format!("- [ ] {}", literal::line(text))));
    let text = as_item
        .into_iter()
        .next()
        .map(|written| written.text)
        .unwrap_or_default();
    let bare = ids::leading(&text)
        .filter(|leading| !leading.doubtful && !leading.rest.is_empty())
        .map_or(text.as_str(), |leading| leading.rest);
    [text::key(&text), text::key(bare)]
}

/// The first items of a section. `model` is an item elsewhere to write them like.
fn start_list(doc: &Document, section: usize, model: Option<&Item>, items: &[NewItem], numbers: &mut Numbers) -> Edit {
    let own = &doc.sections()[section];
    let pattern = Pattern::for_new_list(doc, model, (&own.title, own.level), numbers);
    doc.insert_after(sections::body_end(doc, section), &pattern.write(items, numbers), true)
}

impl Editor<'_> {
    pub(super) fn add_steps(&mut self, steps: &[NewItem]) -> Result<()> {
        let known: HashSet<String> = self.task.checklist.items.iter().map(Item::key).collect();
        self.add(
            &steps
                .iter()
                .filter(|step| !keys(&step.text).iter().any(|key| known.contains(key)))
                .cloned()
                .collect::<Vec<_>>(),
        )
    }

    pub(super) fn add(&mut self, items: &[NewItem]) -> Result<()> {
        items
            .iter()
            .try_for_each(|item| require_text(&item.text, "the new item"))?;
        items
            .iter()
            .filter_map(|item| item.phase.as_deref())
            .try_for_each(|phase| require_text(phase, "the phase"))?;
        let mut groups = if items.is_empty() {
            Vec::new()
        } else {
            self.group(items)?
        };
        if groups.is_empty() {
            return Ok(());
        }
        if self.task.checklist.role != Role::Tasks || self.task.file(Role::Tasks).is_none() {
            self.copy_list_to_tasks_file()?;
            self.require(Role::Tasks);
            // The places were sections of another file.
            groups = self.group(items)?;
        }
        let (before, doc) = (&self.task.checklist, self.doc(Role::Tasks));
        let mut numbers = Numbers::new(&before.items);
        let (mut edits, mut new_phases, mut titles) = (Vec::new(), String::new(), Vec::new());
        let (anchor, level) = self.end_of_phases();
        let model = before
            .items
            .iter()
            .rfind(|item| item.parent.is_none() && item.leading_id().is_some())
            .or(before.items.first());
        let neighbours = self.last_outer_items();
        for (place, items) in &groups {
            match place {
                Place::Section(section) => edits.push(match neighbours[*section] {
                    Some(neighbour) => Pattern::after(doc, neighbour).insert(doc, neighbour, items, &mut numbers),
                    None => start_list(doc, *section, model, items, &mut numbers),
                }),
                Place::NewPhase(title) => {
                    let pattern = Pattern::for_new_list(doc, model, (title, level), &mut numbers);
                    new_phases.push_str(&format!(
                        "{} {title}\n\n{}\n\n",
                        "#".repeat(level),
                        pattern.write(items, &mut numbers)
                    ));
                    titles.push(title.clone());
                }
            }
        }
        if !new_phases.is_empty() {
            edits.push(doc.insert_after(anchor, new_phases.trim_end(), true));
        }
        // Where each old item will start tells the added ones from them.
        edits.sort_by_key(|edit| edit.range.start);
        let (mut pending, mut shift) = (edits.iter().peekable(), 0);
        let mut moved = |item: &Item| {
            while let Some(edit) = pending.next_if(|edit| edit.range.start <= item.offset(doc)) {
                shift += edit.text.len();
            }
            (item.offset(doc) + shift, item.source.state)
        };
        let old: HashMap<usize, State> = before.items.iter().map(&mut moved).collect();
        let expected = old.len() + groups.iter().map(|(_, items)| items.len()).sum::<usize>();
        self.edit(Role::Tasks, edits)?;
        let (after, doc) = (&self.task.checklist.items, self.doc(Role::Tasks));
        let states = after
            .iter()
            .map(|item| *old.get(&item.offset(doc)).unwrap_or(&item.source.state));
        self.verify(states.chain(std::iter::repeat(State::Open)).take(expected))?;
        // An item that cannot be found again would be added anew by every repeat of the call.
        if !self.group(items)?.is_empty() {
            return Err(self.misread());
        }
        self.report_added(&old);
        self.add_mirrors(&titles)
    }

    /// The items that are not there yet, by where they go.
    fn group(&self, items: &[NewItem]) -> Result<Vec<(Place, Vec<NewItem>)>> {
        let (checklist, doc) = (&self.task.checklist, self.doc(self.task.checklist.role));
        let phases = Phases::new(&self.task, doc);
        let default = self.default_place(&phases)?;
        let mut present: HashSet<(Option<Place>, String)> = HashSet::new();
        for item in &checklist.items {
            let section = checklist.phases[item.phase].section;
            for place in doc
                .ancestry(section)
                .chain([section])
                .map(|section| Some(Place::Section(section)))
                .chain([None])
            {
                present.extend([(place.clone(), item.key()), (place, text::key(&item.source.text))]);
            }
        }
        let (mut groups, mut positions): (Vec<(Place, Vec<NewItem>)>, _) = (Vec::new(), HashMap::new());
        // The depths, as given, of the added items that the next one may be nested in.
        let mut outer: Vec<usize> = Vec::new();
        for item in items {
            let named = match &item.phase {
                Some(name) => Some(
                    phases
                        .find(name)?
                        .map_or_else(|| Place::NewPhase(literal::line(name)), Place::Section),
                ),
                None => None,
            };
            let [whole, bare] = keys(&item.text).map(|key| (named.clone(), key));
            outer.retain(|&depth| depth < item.depth);
            if outer.is_empty() && (present.contains(&bare) || !present.insert(whole)) {
                continue;
            }
            let place = named.unwrap_or_else(|| default.clone());
            let position = *positions.entry(place.clone()).or_insert(groups.len());
            if position == groups.len() {
                groups.push((place, Vec::new()));
            }
            let group = &mut groups[position].1;
            let depth = outer.len().min(group.last().map_or(0, |last| last.depth + 1));
            group.push(NewItem { depth, ..item.clone() });
            if depth == 0
                && item.state != State::Dropped
                && self.task.kind() == TaskKind::Ui
                && !item.text.starts_with("Visual check")
            {
                group.push(NewItem {
                    depth: 1,
                    ..NewItem::new(VISUAL_CHECK, None)
                });
            }
            outer.push(item.depth);
        }
        Ok(groups)
    }

    /// The phase of the next item, else the last that is not set aside.
    fn default_place(&self, phases: &Phases) -> Result<Place> {
        let (checklist, doc) = (&self.task.checklist, self.doc(self.task.checklist.role));
        let is_current =
            |phase: &&crate::task::Phase| phase.heading_status(doc) != heading_status::HeadingStatus::SetAside;
        let next = self
            .task
            .next_item()
            .map(|item| &checklist.phases[item.phase])
            .filter(is_current);
        let section = match next.or_else(|| checklist.phases.iter().rfind(is_current)) {
            Some(phase) => Some(phase.section),
            None => phases.find(DEFAULT_PHASE)?,
        };
        Ok(section.map_or_else(|| Place::NewPhase(DEFAULT_PHASE.to_owned()), Place::Section))
    }

    /// For each section, the last item that is nested in no other: the section's own, else that of a section in it.
    fn last_outer_items(&self) -> Vec<Option<&Item>> {
        let checklist = &self.task.checklist;
        let sections = self.doc(Role::Tasks).sections();
        let mut own = vec![None; sections.len()];
        let mut nested = vec![None; sections.len()];
        for phase in &checklist.phases {
            let last = checklist.items_of(phase).iter().rfind(|item| item.parent.is_none());
            own[phase.section] = last;
            for outer in std::iter::successors(sections[phase.section].parent, |&inner| sections[inner].parent) {
                nested[outer] = last;
            }
        }
        own.into_iter()
            .zip(nested)
            .map(|(own, nested)| own.or(nested))
            .collect()
    }

    /// Where a new phase goes, and its heading's level: after the last numbered phase, else after the last one.
    fn end_of_phases(&self) -> (usize, usize) {
        let (doc, phases) = (self.doc(Role::Tasks), &self.task.checklist.phases);
        let is_numbered = |doc: &Document, section: usize| {
            ids::leading(
                doc.sections()[section]
                    .title
                    .trim_start_matches(|c: char| !c.is_alphanumeric()),
            )
            .is_some()
        };
        let numbered = phases.iter().rev().find_map(|phase| {
            doc.ancestry(phase.section)
                .filter(|&section| is_numbered(doc, section))
                .last()
        });
        match numbered.or_else(|| doc.ancestry(phases.last()?.section).last()) {
            Some(section) => (sections::subtree_end(doc, section), doc.sections()[section].level),
            None => (doc.content_end(), 2),
        }
    }

    fn report_added(&mut self, old: &HashMap<usize, State>) {
        const MAX_COMPARED: usize = 50;
        const MIN_LIKENESS: f64 = 0.9;
        let doc = self.doc(Role::Tasks);
        let (before, added): (Vec<&Item>, Vec<&Item>) = self
            .task
            .checklist
            .items
            .iter()
            .partition(|item| old.contains_key(&item.offset(doc)));
        let (mut lines, mut warnings) = (Vec::new(), Vec::new());
        for (index, item) in added.iter().enumerate() {
            lines.push(Effect::ItemAdded {
                item: item.label(),
                state: item.state,
            });
            if index >= MAX_COMPARED || item.parent.is_some() {
                continue;
            }
            let scores = before
                .iter()
                .map(|other| (likeness(item.bare_text(), other.bare_text()), other));
            if let Some((_, other)) = scores
                .filter(|(score, _)| *score >= MIN_LIKENESS)
                .max_by(|a, b| a.0.total_cmp(&b.0))
            {
                warnings.push(
                    format!(
                        "{} resembles {}; if they are one item, `devdocs undo` takes this change back",
                        item.id,
                        other.label()
                    )
                    .into(),
                );
            }
        }
        self.receipt.effects.append(&mut lines);
        self.receipt.warnings.append(&mut warnings);
    }

    /// Gives each new phase a box under Progress, where that section holds nothing but such boxes.
    fn add_mirrors(&mut self, titles: &[String]) -> Result<()> {
        let doc = self.doc(Role::Context);
        let Some(section) = self.vocabulary.section_to_write(doc, Topic::Progress) else {
            return Ok(());
        };
        let mirrors: HashMap<usize, String> = self
            .task
            .checklist
            .context_boxes
            .iter()
            .filter(|echo| echo.twin_of.is_none())
            .map(|echo| {
                (
                    doc.blocks()[echo.source.block].start,
                    heading_status::name_key(&echo.source.text),
                )
            })
            .collect();
        let mirrored: HashSet<&String> = mirrors.values().collect();
        let is_new = |title: &&String| {
            *title != DEFAULT_PHASE && !mirrored.contains(&heading_status::name_key(&inline::plain(title)))
        };
        let boxes: Vec<String> = titles
            .iter()
            .filter(is_new)
            .map(|title| format!("[ ] {title}"))
            .collect();
        if boxes.is_empty()
            || doc
                .subtree(section)
                .iter()
                .any(|block| block.is_prose() && !mirrors.contains_key(&block.start))
        {
            return Ok(());
        }
        let edit = sections::append_bullets(doc, section, &boxes);
        self.edit_undated(Role::Context, vec![edit])
    }
}
