//! The boxes in the context file that mirror the checklist's phases.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::DEFAULT_PHASE;
use super::grouping::{Destination, ItemGroup};
use crate::edit::{Editor, lists};
use crate::markdown::{Block, inline};
use crate::task::Role;
use crate::task::heading_status::name_key;
use crate::vocabulary::Topic;

impl Editor<'_> {
    /// Each phase's box, by the `name_key` of the phase.
    pub(super) fn phase_boxes(&self) -> HashMap<String, &Block> {
        let blocks = self.doc(Role::Context).blocks();
        let context_boxes = self.task.checklist.context_boxes.iter();
        context_boxes
            .filter(|context_box| context_box.twin_of.is_none())
            .map(|mirror| (name_key(&mirror.source.text), &blocks[mirror.source.block]))
            .collect()
    }

    /// Gives each new phase a box under the context file's Progress, where that section holds nothing but such boxes.
    pub(super) fn add_phase_boxes(&mut self, groups: &[ItemGroup]) -> Result<()> {
        let doc = self.doc(Role::Context);
        let Some(section) = self.vocabulary.section_to_write(doc, Topic::Progress) else {
            return Ok(());
        };
        let boxes = self.phase_boxes();
        let box_offsets: HashSet<usize> = boxes.values().map(|block| block.start).collect();
        let is_other_text = |block: &Block| block.is_prose() && !box_offsets.contains(&block.start);
        if doc.subtree(section).iter().any(is_other_text) {
            return Ok(());
        }

        // For each heading of the checklist, the box of the nearest later phase that has one.
        let mut later_boxes = HashMap::new();
        let mut later_box = None;
        for heading in self.doc(Role::Tasks).sections().iter().rev() {
            let name = name_key(&heading.title);
            later_box = boxes.get(&name).filter(|block| block.section == section).or(later_box);
            later_boxes.insert(name, later_box);
        }

        let mut edits = Vec::new();
        let mut last_boxes = Vec::new();
        for group in groups {
            let Destination::NewPhase(title) = &group.destination else {
                continue;
            };
            let name = name_key(&inline::plain(title));
            if title == DEFAULT_PHASE || boxes.contains_key(&name) {
                continue;
            }
            if let Some(Some(later)) = later_boxes.get(&name) {
                let start = doc.line_at(later.start).start;
                let bullet = &doc.text()[start..later.text.start];
                edits.push(doc.replace_blocks(start..start, &format!("{bullet}[ ] {title}\n")));
            } else {
                last_boxes.push(format!("[ ] {title}"));
            }
        }
        if !last_boxes.is_empty() {
            edits.push(lists::append_entries(doc, section, &last_boxes));
        }
        self.edit_keeping_date(Role::Context, edits)
    }
}
