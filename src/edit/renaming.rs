//! The places where a task's own files, and the handoffs, spell its name.

use anyhow::Result;

use crate::markdown::{Document, Edit};
use crate::task::handoffs;

pub struct Renaming {
    pub old_name: String,
    pub new_name: String,
    /// The task's folder and its files' names, each as it was and as it is now.
    pub paths: Vec<(String, String)>,
}

impl Renaming {
    /// A role file with the new name in its title, and the new paths everywhere. The name itself may be an ordinary
    /// word, so it stays in the text.
    pub fn in_task_file(&self, doc: &Document) -> Result<Document> {
        let mut renamed = doc.clone();
        for (old, new) in &self.paths {
            renamed = renamed.apply(replacements(&renamed, 0..renamed.text().len(), old, new))?;
        }
        let mut sections = renamed.sections().iter().enumerate();
        let title = sections.find(|(index, _)| renamed.is_title(*index));
        let Some(heading) = title.and_then(|(_, section)| section.heading) else {
            return Ok(renamed);
        };
        let title = renamed.blocks()[heading].text.clone();
        renamed.apply(replacements(&renamed, title, &self.old_name, &self.new_name))
    }

    /// A file of handoffs in which the task's blocks name it anew, in their heading or their `Task:` field.
    pub fn in_handoffs(&self, doc: &Document, full_old_name: &str) -> Result<Document> {
        let mut edits = Vec::new();
        for block in handoffs::blocks(doc)
            .iter()
            .filter(|block| block.is_for(doc, full_old_name))
        {
            let task_field = block.task_field(doc);
            for (index, line) in doc.lines_in(block.range.clone()).enumerate() {
                if index == 0 || task_field.is_some_and(|value| doc.slice(&line).ends_with(value)) {
                    edits.extend(replacements(doc, line, &self.old_name, &self.new_name));
                }
            }
        }
        doc.apply(edits)
    }
}

/// Replaces `old` wherever it is not part of a longer name.
fn replacements(doc: &Document, range: std::ops::Range<usize>, old: &str, new: &str) -> Vec<Edit> {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '-' || character == '_';
    let text = doc.slice(&range);
    let mut edits = Vec::new();
    for (offset, _) in text.match_indices(old) {
        let end = offset + old.len();
        if !text[..offset].ends_with(is_in_name) && !text[end..].starts_with(is_in_name) {
            edits.push(Edit::new(range.start + offset..range.start + end, new));
        }
    }
    edits
}
