//! Which section of the checklist's file a phase's name means.

use std::collections::HashMap;

use anyhow::Result;

use crate::error::ErrorKind;
use crate::markdown::{Document, inline, literal};
use crate::task::Task;
use crate::task::heading_status::name_key;
use crate::task::ids::{self, IdPrefix};

/// How many sections an error lists for a name that fits several.
const MAX_LISTED_SECTIONS: usize = 8;

/// The headings of a checklist's file, by each name that they go by.
pub struct PhaseNames<'a> {
    doc: &'a Document,
    by_name: HashMap<String, BestFit>,
}

/// The ways to name a section, closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    PhaseName,
    WholeTitle,
    /// "Phase 2" or "Storage", for "Phase 2: Storage".
    PartOfTitle,
    /// "2", for the same.
    BareNumber,
}

/// The sections that one name fits most closely.
struct BestFit {
    naming: Naming,
    sections: Vec<usize>,
}

impl<'a> PhaseNames<'a> {
    pub fn new(task: &Task, doc: &'a Document) -> Self {
        let mut names = Self {
            doc,
            by_name: HashMap::new(),
        };
        for phase in &task.checklist.phases {
            if phase.section < doc.sections().len() {
                names.add(&phase.name, Naming::PhaseName, phase.section);
            }
        }
        for (index, section) in doc.sections().iter().enumerate().skip(1) {
            if doc.is_title(index) {
                continue;
            }
            names.add(&section.title, Naming::WholeTitle, index);
            if let Some(prefix) = title_number(&section.title) {
                names.add(prefix.id, Naming::PartOfTitle, index);
                names.add(prefix.rest, Naming::PartOfTitle, index);
                names.add(&prefix.id[prefix.series().len()..], Naming::BareNumber, index);
            }
        }
        names
    }

    fn add(&mut self, name: &str, naming: Naming, section: usize) {
        let best = self.by_name.entry(name_key(name)).or_insert(BestFit {
            naming,
            sections: Vec::new(),
        });
        if naming < best.naming {
            best.naming = naming;
            best.sections = vec![section];
        } else if naming == best.naming && best.sections.last() != Some(&section) {
            best.sections.push(section);
        }
    }

    /// The section that `name` fits most closely. It is an error if several fit alike.
    pub fn find(&self, name: &str) -> Result<Option<usize>> {
        let name = inline::plain(&literal::line(name));
        if name.is_empty() {
            return Ok(None);
        }
        let Some(best) = self.by_name.get(&name_key(&name)) else {
            return Ok(None);
        };
        if let [section] = best.sections[..] {
            return Ok(Some(section));
        }
        let listed = best.sections.iter().take(MAX_LISTED_SECTIONS);
        let full_names: Vec<String> = listed.map(|&section| self.full_name(section)).collect();
        Err(ErrorKind::Ambiguous.error(
            format!("several phases are named {name:?}"),
            format!("give one in full: {}", full_names.join("; ")),
        ))
    }

    /// A section's title after its parent's: "Backend > Tests".
    fn full_name(&self, section: usize) -> String {
        let mut titles = self
            .doc
            .ancestry(section)
            .map(|outer| &self.doc.sections()[outer].title);
        let own = titles.next().cloned().unwrap_or_default();
        match titles.next() {
            Some(parent) => format!("{parent} > {own}"),
            None => own,
        }
    }
}

/// The number that a heading starts with, such as "Phase 2", after any emoji.
pub fn title_number(title: &str) -> Option<IdPrefix<'_>> {
    ids::leading(title.trim_start_matches(|c: char| !c.is_alphanumeric()))
}
