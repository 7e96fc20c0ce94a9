//! Groups a file's items by the heading above them, and names each group.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::heading_status::HeadingStatus;
use super::items::Checkbox;
use crate::markdown::Document;
use crate::text;

/// The items under one heading.
#[derive(Clone, Debug)]
pub struct Phase {
    /// The heading, after as many of its parents as tell it apart. Empty above the first heading.
    pub name: String,
    /// The phase's section in the checklist's file.
    pub section: usize,
    pub items: Range<usize>,
    /// Read when first asked for, since most commands need that of few phases.
    heading_status: OnceLock<HeadingStatus>,
}

impl Phase {
    /// Set aside if any heading from the phase's own upwards says so; else what the nearest that says anything says.
    pub fn heading_status(&self, doc: &Document) -> HeadingStatus {
        *self.heading_status.get_or_init(|| {
            let mut status = HeadingStatus::None;
            for section in doc.ancestry(self.section) {
                status = status.within(HeadingStatus::of(&doc.sections()[section].title));
            }
            status
        })
    }
}

pub fn group(doc: &Document, checkboxes: &[Checkbox]) -> Vec<Phase> {
    let mut phases = Vec::new();
    let mut start = 0;
    for run in checkboxes.chunk_by(|a, b| phase_section(doc, a) == phase_section(doc, b)) {
        let section = phase_section(doc, &run[0]);
        phases.push(Phase {
            name: doc.sections()[section].title.clone(),
            section,
            items: start..start + run.len(),
            heading_status: OnceLock::new(),
        });
        start += run.len();
    }
    tell_names_apart(doc, &mut phases);
    phases
}

/// A heading that is itself an item belongs to the phase of the heading above it.
fn phase_section(doc: &Document, checkbox: &Checkbox) -> usize {
    let index = doc.blocks()[checkbox.block].section;
    let section = &doc.sections()[index];
    if section.heading == Some(checkbox.block) {
        section.parent.unwrap_or(0)
    } else {
        index
    }
}

/// Puts parent headings before names that several sections share, one level at a time: "Backend > Tests".
fn tell_names_apart(doc: &Document, phases: &mut [Phase]) {
    const HEADING_LEVELS: usize = 6;
    const MAX_PARENT_LENGTH: usize = 200;
    for levels_up in 1..HEADING_LEVELS {
        let ambiguous = with_shared_names(phases);
        if ambiguous.is_empty() {
            break;
        }
        for index in ambiguous {
            let phase = &mut phases[index];
            if let Some(outer) = doc.ancestry(phase.section).nth(levels_up) {
                let parent = text::shorten(&doc.sections()[outer].title, MAX_PARENT_LENGTH);
                phase.name = format!("{parent} > {}", phase.name);
            }
        }
    }
}

/// The indexes of the phases whose name is also that of a phase in another section.
fn with_shared_names(phases: &[Phase]) -> Vec<usize> {
    // A name's section, or `None` once a second section has the name.
    let mut only_section: HashMap<&str, Option<usize>> = HashMap::with_capacity(phases.len());
    for phase in phases {
        let section = only_section.entry(&phase.name).or_insert(Some(phase.section));
        if *section != Some(phase.section) {
            *section = None;
        }
    }
    (0..phases.len())
        .filter(|&index| only_section[phases[index].name.as_str()].is_none())
        .collect()
}
