//! Changes to the task as a whole: pausing it, and confirming that its notes still hold.

use anyhow::Result;
use jiff::civil::Date;

use super::Editor;
use crate::markdown::{Document, Edit, Kind, front_matter};
use crate::task::{Effect, Role};
use crate::vocabulary::dates;

impl Editor<'_> {
    pub(super) fn set_paused(&mut self, paused: bool) -> Result<()> {
        if self.task.is_paused() == paused {
            return Ok(());
        }
        self.create_if_missing(Role::Context);
        let doc = self.doc(Role::Context);
        if paused {
            let old_status = front_matter::get(doc, "status");
            let edit = front_matter::set(doc, "status", "paused");
            self.record(Effect::Paused { old_status });
            self.edit(Role::Context, vec![edit])
        } else {
            let edits = front_matter::remove(doc, "status").into_iter().collect();
            self.record(Effect::Resumed);
            self.edit(Role::Context, edits)
        }
    }

    pub(super) fn mark_reviewed(&mut self) -> Result<()> {
        let today = self.now.date();
        let text_before = self.doc(Role::Context).text().to_owned();
        self.create_if_missing(Role::Context);

        let doc = self.doc(Role::Context);
        let mut edits = dates::refresh(doc, self.now);
        if dates::stamps(doc).is_empty() {
            edits.push(add_date_line(doc, today));
        }
        self.edit(Role::Context, edits)?;

        // Every save moves `Last Updated`, so confirming the items that are doing or blocked needs a date of its own.
        let counts = self.task.checklist.counts();
        if counts.doing + counts.blocked > 0 && self.task.reviewed() != Some(today) {
            let edit = front_matter::set(self.doc(Role::Context), "reviewed", &today.to_string());
            self.edit(Role::Context, vec![edit])?;
        }

        if self.doc(Role::Context).text() != text_before {
            self.record(Effect::Reviewed { date: today });
        }
        Ok(())
    }
}

/// Adds a `Last Updated` line under the file's title, else at its top.
fn add_date_line(doc: &Document, today: Date) -> Edit {
    const FIRST_HEADING_SECTION: usize = 1;
    let line = format!("Last Updated: {today}");
    match doc.blocks().first() {
        Some(title) if title.kind == Kind::Heading && doc.is_title(FIRST_HEADING_SECTION) => {
            doc.insert_after(title.end, &line, true)
        }
        Some(first) => doc.insert_before(first.start, &line),
        None => doc.insert_after(doc.content_end(), &line, true),
    }
}
