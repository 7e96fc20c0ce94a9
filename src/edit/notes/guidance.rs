//! A template's comment says what belongs in an empty section, and goes once the section is filled.

use anyhow::Result;

use crate::edit::Editor;
use crate::markdown::{Document, Edit, Kind};
use crate::task::Role;

/// Only a comment that stands in one of these is known to be nobody's own note.
const TEMPLATES: [&str; 2] = [
    include_str!("../../../templates/context.md"),
    include_str!("../../../templates/investigation.md"),
];

/// A guidance comment directly under a heading.
struct Guidance<'a> {
    text: &'a str,
    block: usize,
    is_section_filled: bool,
}

impl Editor<'_> {
    /// The guidance comments of the sections that are empty now.
    pub(in crate::edit) fn guidance_of_empty_sections(&self) -> Vec<String> {
        let all = Role::ALL.into_iter().flat_map(|role| guidance_in(self.doc(role)));
        all.filter(|guidance| !guidance.is_section_filled)
            .map(|guidance| guidance.text.to_owned())
            .collect()
    }

    /// Removes the guidance of each section that this call has filled. Other sections stay as they are.
    pub(in crate::edit) fn remove_spent_guidance(&mut self) -> Result<()> {
        for role in Role::ALL {
            let doc = self.doc(role);
            let line_start = |block: usize| doc.line_at(doc.blocks()[block].start).start;
            let edits = guidance_in(doc)
                .filter(|guidance| guidance.is_section_filled)
                .filter(|guidance| self.open_guidance.iter().any(|text| text == guidance.text))
                .map(|guidance| Edit::new(line_start(guidance.block)..line_start(guidance.block + 1), ""))
                .collect();
            self.edit_keeping_date(role, edits)?;
        }
        Ok(())
    }
}

fn guidance_in(doc: &Document) -> impl Iterator<Item = Guidance<'_>> {
    (1..doc.sections().len()).filter_map(|section| {
        let comment = doc.body(section).first().filter(|block| block.kind == Kind::Html)?;
        let text = doc.slice(&comment.text).trim();
        if !TEMPLATES
            .iter()
            .flat_map(|template| template.lines())
            .any(|line| line == text)
        {
            return None;
        }
        let block = doc.sections()[section].body.start;
        let is_section_filled = doc
            .subtree(section)
            .iter()
            .zip(block..)
            .any(|(later, index)| match later.kind {
                Kind::Html | Kind::Rule | Kind::Heading => false,
                Kind::Row { header } => header != index,
                _ => true,
            });
        Some(Guidance {
            text,
            block,
            is_section_filled,
        })
    })
}
