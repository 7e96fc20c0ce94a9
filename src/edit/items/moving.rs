//! Moves items, each with its children, its flat subtasks and its notes. No id changes.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;

use super::add::{NewPhaseSlot, last_outer_items};
use super::grouping::{Destination, ItemGroup, destination_named};
use super::phases::PhaseNames;
use super::reading::{Reading, readings};
use super::select;
use super::spot::{
    Spot, family, flat_subtasks, is_numbered_as_part, last_flat_subtask_or_self, lines_of, nested_indent,
};
use crate::edit::lists::{ListStyle, indent_under};
use crate::edit::{Editor, require_text};
use crate::error::ErrorKind;
use crate::markdown::{Document, Edit, Kind, inline};
use crate::task::section_ends::body_end;
use crate::task::{Anchor, Effect, Item, Place, Relation, Role};

/// The columns between tab stops in Markdown.
const TAB_WIDTH: usize = 4;

/// Where a moved item lands.
struct Landing {
    /// The index of the first item after the landing, before anything has moved.
    index: usize,
    depth: usize,
    phase: String,
    /// The end of the line that the item's lines follow.
    offset: usize,
    list: ListStyle,
    is_set_apart: bool,
    /// The heading of a phase that is made for the item.
    new_heading: Option<String>,
}

impl Editor<'_> {
    pub(in crate::edit) fn move_items(&mut self, typed: &[String], place: &Place) -> Result<()> {
        let mut chosen = Vec::new();
        for item in typed {
            require_text(item, "the item")?;
            chosen.extend(select::named(&self.task, item)?);
        }
        match place {
            Place::Phase(name) => require_text(name, "the phase")?,
            Place::Beside(anchor) => require_text(&anchor.item, "the item")?,
        }
        self.count_steps(chosen.len().saturating_sub(1))?;
        self.copy_list_to_tasks_file()?;

        // A child or a subtask goes along with its item, and is not moved by itself as well.
        let doc = self.doc(Role::Tasks);
        let items = &self.task.checklist.items;
        let mut going_along = HashSet::new();
        for &index in &chosen {
            let last = last_flat_subtask_or_self(doc, items, index);
            going_along.extend(index + 1..family(doc, items, last).end);
        }
        let mut seen = HashSet::new();
        chosen.retain(|&index| !going_along.contains(&index) && seen.insert(index));
        if let Place::Beside(anchor) = place {
            let anchor = select::one(&self.task, &anchor.item)?;
            if going_along.contains(&anchor) || chosen.contains(&anchor) {
                return Err(ErrorKind::BadInput.error(
                    format!(
                        "{} is what moves, or moves with it, so it cannot give the place",
                        items[anchor].label()
                    ),
                    "nothing was written; name an item outside it",
                ));
            }
        }
        let id_of = |index: usize| items[index].id.clone();
        let with_subtasks = |&index: &usize| {
            let subtasks = flat_subtasks(doc, items, index).into_iter().map(id_of);
            (id_of(index), subtasks.collect())
        };
        let moves: Vec<(String, Vec<String>)> = chosen.iter().map(with_subtasks).collect();
        self.count_steps(moves.iter().map(|(_, subtasks)| subtasks.len()).sum())?;

        let mut place = place.clone();
        for (id, subtasks) in moves {
            let mut after_latest = self.move_by_id(&id, &place)?;
            for subtask in subtasks {
                after_latest = self.move_by_id(&subtask, &after_latest)?;
            }
            // Several items keep their order, so each goes after the one before it.
            if matches!(&place, Place::Beside(anchor) if anchor.relation == Relation::After) {
                place = after_latest;
            }
        }
        Ok(())
    }

    /// Returns the place after the moved item.
    fn move_by_id(&mut self, id: &str, place: &Place) -> Result<Place> {
        let moved = self.move_one(select::one(&self.task, id)?, place)?;
        Ok(Place::Beside(Anchor {
            relation: Relation::After,
            item: self.task.checklist.items[moved].id.clone(),
        }))
    }

    /// Returns the index that the item has afterwards.
    fn move_one(&mut self, index: usize, place: &Place) -> Result<usize> {
        let doc = self.doc(Role::Tasks);
        let items = &self.task.checklist.items;
        let mut expected = readings(doc, &self.task.checklist);
        let Some(landing) = self.landing(index, place, &expected)? else {
            return Ok(index);
        };
        let moved = family(doc, items, index);
        let new_index = if landing.index >= moved.end {
            landing.index - moved.len()
        } else {
            landing.index
        };
        let mut earlier_ids = self.current_ids();
        let moved_ids: Vec<_> = earlier_ids.drain(moved.clone()).collect();
        earlier_ids.splice(new_index..new_index, moved_ids);
        let old_depth = expected[index].depth;
        let mut moved_readings: Vec<Reading> = expected.drain(moved).collect();
        for reading in &mut moved_readings {
            reading.depth = reading.depth - old_depth + landing.depth;
            reading.phase.clone_from(&landing.phase);
        }
        expected.splice(new_index..new_index, moved_readings);

        let place_label = match place {
            Place::Phase(_) => Place::Phase(landing.phase.clone()),
            Place::Beside(anchor) => {
                let mut anchor = anchor.clone();
                anchor.item = items[select::one(&self.task, &anchor.item)?].id.clone();
                Place::Beside(anchor)
            }
        };
        let new_phase = match (&landing.new_heading, place) {
            (Some(_), Place::Phase(name)) => Some(destination_named(&PhaseNames::new(&self.task, doc), name)?),
            _ => None,
        };
        let removal = removal(doc, &lines_of(doc, &items[index]), landing.offset);
        let insertion = landing.insertion(doc, &items[index]);
        self.edit(Role::Tasks, vec![removal, insertion])?;
        self.verify_readings(&expected)?;
        self.keep_ids(&earlier_ids)?;
        self.record(Effect::ItemMoved {
            item: self.task.checklist.items[new_index].label(),
            to: place_label,
        });
        if let Some(destination) = new_phase {
            let items = Vec::new();
            self.add_phase_boxes(&[ItemGroup { destination, items }])?;
        }
        Ok(new_index)
    }

    /// None if the item is in that place already.
    fn landing(&self, index: usize, place: &Place, readings: &[Reading]) -> Result<Option<Landing>> {
        let doc = self.doc(Role::Tasks);
        let checklist = &self.task.checklist;
        let items = &checklist.items;
        let item = &items[index];
        let name = match place {
            Place::Phase(name) => name,
            Place::Beside(anchor) => {
                let mut anchor_index = select::one(&self.task, &anchor.item)?;
                if anchor.relation == Relation::After && !is_numbered_as_part(item, &items[anchor_index]) {
                    anchor_index = last_flat_subtask_or_self(doc, items, anchor_index);
                }
                let spot = Spot::beside(doc, items, anchor.relation, anchor_index)?;
                let is_in_list = spot.parent == item.parent && items[anchor_index].phase == item.phase;
                if is_in_list && (anchor.relation == Relation::Under || spot.index == index) {
                    return Ok(None);
                }
                return Ok(Some(Landing::at(doc, items, &spot, anchor_index, readings)));
            }
        };

        let destination = destination_named(&PhaseNames::new(&self.task, doc), name)?;
        let (offset, phase, new_heading) = match destination {
            Destination::Section(section)
                if checklist.phases[item.phase].section == section && item.parent.is_none() =>
            {
                return Ok(None);
            }
            Destination::Section(section) if let Some(last) = last_outer_items(doc, checklist)[section] => {
                let last = items.partition_point(|other| other.source.block < last.source.block);
                if last == index {
                    return Ok(None);
                }
                let spot = Spot::beside(doc, items, Relation::After, last)?;
                return Ok(Some(Landing::at(doc, items, &spot, last, readings)));
            }
            Destination::Section(section) => (body_end(doc, section), doc.sections()[section].title.clone(), None),
            Destination::NewPhase(title) => {
                let slot = NewPhaseSlot::find(doc, checklist);
                let heading = format!("{} {title}", "#".repeat(slot.level));
                (slot.offset, inline::plain(&title), Some(heading))
            }
        };
        let mut list = ListStyle::after(doc, item.source.block);
        list.restart();
        Ok(Some(Landing {
            index: items.partition_point(|other| other.offset(doc) < offset),
            depth: 0,
            phase,
            offset,
            list,
            is_set_apart: true,
            new_heading,
        }))
    }
}

impl Landing {
    fn at(doc: &Document, items: &[Item], spot: &Spot, anchor: usize, readings: &[Reading]) -> Self {
        let before = &items[spot.previous.unwrap_or(anchor)];
        let list = match spot.previous {
            Some(_) => ListStyle::after(doc, before.source.block),
            None => ListStyle::dashes_at(nested_indent(doc, before)),
        };
        Self {
            index: spot.index,
            depth: spot.parent.map_or(0, |parent| readings[parent].depth + 1),
            phase: readings[anchor].phase.clone(),
            offset: lines_of(doc, before).end,
            is_set_apart: match doc.blocks()[before.source.block].kind {
                Kind::Heading => true,
                Kind::Bullet { .. } => list.is_loose,
                _ => false,
            },
            list,
            new_heading: None,
        }
    }

    /// Writes the item's lines with the marker and the indent of the list that they land in.
    fn insertion(mut self, doc: &Document, item: &Item) -> Edit {
        let block = &doc.blocks()[item.source.block];
        let range = lines_of(doc, item);
        let mut lines: Vec<String> = doc
            .lines_in(range.clone())
            .map(|line| doc.slice(&line).to_owned())
            .collect();
        if block.is_bullet() {
            let old_prefix = &doc.text()[range.start..block.text.start];
            let new_prefix = self.list.next_prefix();
            let old_indent = indent_under(old_prefix);
            let new_indent = indent_under(&new_prefix);
            lines[0].replace_range(..old_prefix.len(), &new_prefix);
            for line in &mut lines[1..] {
                if old_indent != new_indent && !line.trim().is_empty() {
                    *line = format!("{new_indent}{}", without_indent(line, &old_indent));
                }
            }
        }
        if let Some(heading) = self.new_heading {
            lines.insert(0, format!("{heading}\n"));
        }
        doc.insert_after(self.offset, &lines.join("\n"), self.is_set_apart)
    }
}

/// Takes out an item's lines, and the blank line that set them off. The item lands after `landing_offset`.
fn removal(doc: &Document, lines: &Range<usize>, landing_offset: usize) -> Edit {
    let next_line = doc.line_at(doc.next_line(lines.end));
    let is_followed = lines.end < doc.text().len() && !doc.slice(&next_line).trim().is_empty();
    let text_before = doc.text()[..lines.start].trim_end();
    if landing_offset != lines.end && (is_followed || text_before.is_empty()) {
        return doc.remove_lines(lines);
    }
    let start = doc.line_at(text_before.len()).end.min(lines.start);
    Edit::new(start..lines.end, "")
}

/// `line` without the columns that `indent` takes up, whether spaces or tabs fill them.
fn without_indent(line: &str, indent: &str) -> String {
    if let Some(rest) = line.strip_prefix(indent) {
        return rest.to_owned();
    }
    let text = line.trim_start_matches([' ', '\t']);
    let spare = columns(&line[..line.len() - text.len()]).saturating_sub(columns(indent));
    format!("{}{text}", " ".repeat(spare))
}

fn columns(indent: &str) -> usize {
    indent.chars().fold(0, |column, c| match c {
        '\t' => (column / TAB_WIDTH + 1) * TAB_WIDTH,
        _ => column + 1,
    })
}
