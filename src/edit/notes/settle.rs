//! Taking out a merge conflict in sections that are about to get new text.

use anyhow::Result;

use super::replace::OldText;
use crate::advice::Advice;
use crate::edit::Editor;
use crate::error::ErrorKind;
use crate::markdown::Document;
use crate::task::conflicts::{self, Settlement, Sides};
use crate::task::section_ends::subtree_end;
use crate::task::{Effect, Role, TaskFile};
use crate::text;
use crate::vocabulary::{Topic, Vocabulary};

const DATE_LABEL: &str = "Last Updated";

impl Editor<'_> {
    /// Leaves our side of each conflict in the files, for the new text of `replaced` to overwrite. Refuses a conflict
    /// that reaches beyond those sections.
    pub(in crate::edit) fn settle_conflicts(&mut self, replaced: &[Topic]) -> Result<()> {
        let mut files = self.task.files();
        let first = files.find_map(|(_, file)| Some(file.place(file.doc.conflict()?)));
        drop(files);
        let Some(place) = first else { return Ok(()) };
        let refusal = |help: Advice| ErrorKind::Conflict.error(format!("{place} holds a merge conflict"), help);
        let Some(settlement) = Settlement::of(&self.task, self.vocabulary) else {
            return Err(refusal("resolve it, and run the command again".into()));
        };
        if !settlement.topics.iter().all(|topic| replaced.contains(topic)) {
            return Err(refusal(settlement.way_out(&self.task)));
        }
        for sides in &settlement.files {
            self.take_our_side(sides);
            if sides.role == Role::Context {
                for &topic in &settlement.topics {
                    self.settle_section(sides, topic)?;
                }
            }
        }
        Ok(())
    }

    fn take_our_side(&mut self, sides: &Sides) {
        let Some(file) = self.task.file(sides.role) else { return };
        let settled = TaskFile {
            path: file.path.clone(),
            doc: sides.ours.clone(),
        };
        self.task.set_file(sides.role, settled);
        self.needs_new_date[sides.role] = true;
        let dates = |doc: &Document| {
            let fields = conflicts::stamp_fields(doc);
            fields
                .iter()
                .map(|field| doc.slice(field))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let ours = dates(&sides.ours);
        let theirs = dates(&sides.theirs);
        if ours != theirs {
            self.record(Effect::ConflictSettled {
                heading: format!("{DATE_LABEL} of the {} file", sides.role.word()),
                ours,
                theirs,
            });
        }
    }

    /// Their text is kept where ours would be: when it is someone's work.
    fn settle_section(&mut self, sides: &Sides, topic: Topic) -> Result<()> {
        let ours = old_text(&sides.ours, topic, self.vocabulary);
        let theirs = old_text(&sides.theirs, topic, self.vocabulary);
        let words = |old: Option<&OldText>| old.map(|old| old.text.to_owned()).unwrap_or_default();
        self.record(Effect::ConflictSettled {
            heading: topic.heading().to_owned(),
            ours: words(ours.as_ref()),
            theirs: words(theirs.as_ref()),
        });
        let Some(theirs) = theirs.filter(|theirs| theirs.must_be_kept(&sides.theirs)) else {
            return Ok(());
        };
        let section = self.find_or_make_section(Role::Context, topic.heading())?;
        let doc = self.doc(Role::Context);
        let title = self.earlier_title(topic);
        let marks = "#".repeat(doc.sections()[section].level);
        let text = text::with_lf(theirs.text.trim_end());
        let edit = doc.insert_after(subtree_end(doc, section), &format!("{marks} {title}\n\n{text}"), true);
        self.record(Effect::OldTextKept { heading: title });
        self.edit(Role::Context, vec![edit])
    }
}

fn old_text<'a>(doc: &'a Document, topic: Topic, vocabulary: &Vocabulary) -> Option<OldText<'a>> {
    OldText::read(doc, vocabulary.section_to_write(doc, topic)?)
}
