//! Saves a summariser's note in a task, as one change. What cannot be saved is left out, and the rest still is.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use jiff::civil::Date;

use super::Context;
use crate::capture::autosave::held::{self, Baseline};
use crate::capture::autosave::note::{Note, Retirement, TopicText};
use crate::capture::autosave::{LISTED_TOPICS, MAX_ENTRIES, history_heading};
use crate::edit::Editor;
use crate::project::Location;
use crate::project::revise::Revision;
use crate::project::state::sessions::{self, UnsavedEdits};
use crate::sys::write::Lock;
use crate::task::keys::{note_key, plain_note_key};
use crate::task::{Change, NoteEntry, Receipt, State, Status, Task};
use crate::vocabulary::{Topic, Vocabulary};

/// The agent waits for the save before it gets its brief.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);

pub struct AutosaveRequest<'a> {
    pub task: &'a Location,
    pub note: &'a Note,
    pub baseline: &'a Baseline,
}

pub struct Autosaved {
    pub receipt: Receipt,
    pub tally: Tally,
    pub has_changed_files: bool,
}

/// What came of the note's parts, beyond what the receipt says.
#[derive(Default)]
pub struct Tally {
    pub retired: usize,
    pub left_out: usize,
    /// The id of an item that stays open, because ticking it would finish the task.
    pub last_item: Option<String>,
}

pub fn run(context: &Context, request: &AutosaveRequest) -> Result<Autosaved> {
    let Context { env, project, .. } = context;
    Lock::wait_until_free(&request.task.dir, LOCK_PATIENCE)?;
    let revision = Revision {
        env,
        project,
        location: request.task,
        wording: context.spelling,
        dry_run: false,
    };
    let revised = revision.run(|editor, _, _| {
        let saver = NoteSaver {
            editor,
            baseline: request.baseline,
            vocabulary: &project.config.sections,
            today: env.today(),
            tally: Tally::default(),
        };
        let tally = saver.save(request.note);
        revision.sign(editor)?;
        Ok(tally)
    })?;
    // The session is not bound to the task: nobody chose this write, and the session may have moved on.
    if revised.receipt.has_saved_notes() {
        UnsavedEdits::update(
            project,
            &sessions::identity(project, request.task),
            UnsavedEdits::mark_saved,
        );
    }
    Ok(Autosaved {
        has_changed_files: !revised.changeset.files.is_empty(),
        receipt: revised.receipt,
        tally: revised.value,
    })
}

struct NoteSaver<'a, 'e> {
    editor: &'a mut Editor<'e>,
    baseline: &'a Baseline,
    vocabulary: &'a Vocabulary,
    today: Date,
    tally: Tally,
}

impl NoteSaver<'_, '_> {
    fn save(mut self, note: &Note) -> Tally {
        self.tally.left_out = note.refused;
        for text in &note.texts {
            self.save_text(text);
        }
        for retirement in &note.retirements {
            self.retire(retirement);
        }
        self.add_entries(&note.entries);
        self.tick(&note.ticks);
        self.tally
    }

    /// A section that was edited after the request holds what the summariser never saw, so the text goes after that.
    fn save_text(&mut self, TopicText { topic, text }: &TopicText) {
        let change = if self.baseline.has_same_text(&self.editor.task, self.vocabulary, *topic) {
            Change::Replace {
                topic: *topic,
                text: text.clone(),
            }
        } else {
            Change::note(topic.heading(), text)
        };
        if !self.try_notes(&[change]) {
            self.tally.left_out += 1;
        }
    }

    /// Moves an entry to the history, unless it was edited or removed after the request.
    fn retire(&mut self, retirement: &Retirement) {
        let entry = &retirement.entry;
        let is_under = |topic| held::entries(&self.editor.task, self.vocabulary, topic).contains(entry);
        let is_unchanged = LISTED_TOPICS.into_iter().any(is_under);
        let changes = [
            Change::RemoveNote(format!("{}: {}", entry.heading, entry.plain)),
            Change::note(&history_heading(self.today), &retirement.history_entry()),
        ];
        if is_unchanged && self.try_notes(&changes) {
            self.tally.retired += 1;
        } else {
            self.tally.left_out += 1;
        }
    }

    /// Adds the entries that the notes have under none of their headings.
    fn add_entries(&mut self, entries: &[TopicText]) {
        let mut known = HashSet::new();
        for topic in [Topic::Pinned].into_iter().chain(LISTED_TOPICS) {
            let held = held::entries(&self.editor.task, self.vocabulary, topic);
            known.extend(held.iter().map(|entry| plain_note_key(&entry.plain)));
        }
        let mut changes = Vec::new();
        for entry in entries {
            if known.insert(note_key(&entry.text)) {
                changes.push(Change::Append {
                    heading: entry.topic.heading().to_owned(),
                    entries: vec![NoteEntry::Text(entry.text.clone())],
                });
            }
        }
        self.tally.left_out += changes.len().saturating_sub(MAX_ENTRIES);
        changes.truncate(MAX_ENTRIES);
        // All at once is one edit. Only when that fails is each tried by itself.
        if self.try_notes(&changes) {
            return;
        }
        for change in changes {
            if !self.try_notes(&[change]) {
                self.tally.left_out += 1;
            }
        }
    }

    /// A finished task gets no brief, so the tick that would finish this one is left to the agent or a person.
    fn tick(&mut self, ids: &[String]) {
        let wanted: HashSet<&String> = ids.iter().collect();
        let mut open_ids = Vec::new();
        for item in &self.editor.task.checklist.items {
            if wanted.contains(&item.id) && self.baseline.has_same_item(item) {
                open_ids.push(item.id.clone());
            }
        }
        self.tally.left_out += wanted.len() - open_ids.len();
        if self.try_ticks(&open_ids) {
            return;
        }
        let last_item = open_ids.pop();
        if self.try_ticks(&open_ids) {
            self.tally.last_item = last_item;
        } else {
            self.tally.left_out += open_ids.len() + 1;
        }
    }

    fn try_ticks(&mut self, ids: &[String]) -> bool {
        let as_tick = |id: &String| Change::SetState {
            item: id.clone(),
            state: State::Done,
        };
        let ticks: Vec<Change> = ids.iter().map(as_tick).collect();
        self.try_changes(&ticks, |_, after| after.status() == Status::Active)
    }

    /// Text can be read as an item in more ways than a checkbox, so the checklist itself is compared.
    fn try_notes(&mut self, changes: &[Change]) -> bool {
        self.try_changes(changes, |before, after| {
            items_of(before) == items_of(after) && before.status() == after.status()
        })
    }

    /// Applies all of the changes or none. `is_allowed` is given the task before them, and after.
    fn try_changes(&mut self, changes: &[Change], is_allowed: fn(&Task, &Task) -> bool) -> bool {
        if changes.is_empty() {
            return true;
        }
        let task_before = self.editor.task.clone();
        let receipt_before = self.editor.receipt.clone();
        let is_applied = self.editor.apply_all(changes).is_ok() && is_allowed(&task_before, &self.editor.task);
        if !is_applied {
            self.editor.task = task_before;
            self.editor.receipt = receipt_before;
        }
        is_applied
    }
}

fn items_of(task: &Task) -> Vec<(&str, State)> {
    let items = task.checklist.items.iter();
    items.map(|item| (item.text.as_str(), item.state)).collect()
}
