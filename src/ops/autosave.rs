//! Saves a summariser's note in a task, as one change. What cannot be saved is left out, and the rest still is.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use jiff::ZonedDateTime;

use super::Context;
use crate::capture::autosave::entries;
use crate::capture::autosave::held::Baseline;
use crate::capture::autosave::note::{NewEntry, NewText, Note, Retirement};
use crate::capture::autosave::saved_text::SavedText;
use crate::capture::autosave::{LISTED_TOPICS, MAX_ENTRIES, MAX_ENTRY_CHARS, MAX_TEXT_CHARS, history_heading};
use crate::edit::Editor;
use crate::markdown::Edit;
use crate::project::Location;
use crate::project::revise::Revision;
use crate::project::state::sessions::{self, UnsavedEdits};
use crate::sys::write::Lock;
use crate::task::keys::{note_key, plain_note_key};
use crate::task::{Change, Effect, NoteEntry, Receipt, Role, State, Status, Task, TaskFile};
use crate::text;
use crate::vocabulary::{Topic, Vocabulary, dates};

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
    /// How many texts and entries were too long.
    pub cut: usize,
    /// The id of an item that stays open, because ticking it would finish the task.
    pub last_item: Option<String>,
}

impl Tally {
    pub fn is_whole(&self) -> bool {
        self.left_out == 0 && self.cut == 0
    }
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
            now: env.now(),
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

/// Puts a session's whole note into a context file that was just made. Returns how many of its parts were left out.
pub(super) fn fill_new_task(context: &Context, editor: &mut Editor, note: &Note) -> usize {
    let mut saver = NoteSaver {
        editor,
        baseline: &Baseline::default(),
        vocabulary: &context.project.config.sections,
        now: context.env.now(),
        tally: Tally::default(),
    };
    for new in &note.texts {
        let change = Change::Replace {
            topic: new.topic,
            text: new.text.clone(),
        };
        saver.tally.left_out += usize::from(!saver.try_notes(&[change]));
    }
    saver.add_entries(&note.entries, usize::MAX);
    saver.tally.left_out + note.refused.len()
}

struct NoteSaver<'a, 'e> {
    editor: &'a mut Editor<'e>,
    baseline: &'a Baseline,
    vocabulary: &'a Vocabulary,
    now: &'a ZonedDateTime,
    tally: Tally,
}

impl NoteSaver<'_, '_> {
    fn save(mut self, note: &Note) -> Tally {
        self.tally.left_out = note.refused.len();
        for text in &note.texts {
            self.save_text(text);
        }
        for retirement in &note.retirements {
            self.retire(retirement);
        }
        self.add_entries(&note.entries, MAX_ENTRIES);
        self.tick(&note.ticks);
        self.tally
    }

    /// Replaces only what the summariser was shown whole, and what nobody has edited since. The text goes above the rest.
    fn save_text(&mut self, new: &NewText) {
        let topic = new.topic;
        let text = self.cut_to(MAX_TEXT_CHARS, &new.text);
        let may_replace = |saved: &str| !new.is_addition && self.baseline.was_shown(topic, saved);
        let is_saved = match SavedText::find(&self.editor.task, self.vocabulary, topic) {
            Some(saved) if !may_replace(&saved.whole()) => {
                let over_lead = match saved.lead() {
                    Some(lead) if may_replace(&lead) => saved.replace_lead(&text),
                    _ => None,
                };
                let edit = over_lead.unwrap_or_else(|| saved.add_lead(&text));
                let now = self.now;
                let add = |editor: &mut Editor| {
                    let heading = topic.heading().to_owned();
                    editor.receipt.effects.push(Effect::NotesSaved { heading });
                    edit_context(editor, edit, now)
                };
                self.attempt(add, keeps_checklist)
            }
            _ => self.try_notes(&[Change::Replace { topic, text }]),
        };
        if !is_saved {
            self.tally.left_out += 1;
        }
    }

    fn cut_to(&mut self, max_chars: usize, text: &str) -> String {
        let short = text::shorten(text, max_chars);
        if short != text {
            self.tally.cut += 1;
        }
        short
    }

    /// Moves an entry to the history, unless it was edited or removed after the request, or asks something of a person.
    fn retire(&mut self, retirement: &Retirement) {
        let entry = &retirement.entry;
        let under = |topic| entries::under(&self.editor.task, self.vocabulary, topic);
        let found = LISTED_TOPICS
            .into_iter()
            .flat_map(under)
            .find(|one| one.held == *entry && !one.is_request());
        let history = Change::note(&history_heading(self.now.date()), &retirement.history_entry());
        let now = self.now;
        let is_retired = found.is_some_and(|found| {
            let remove = |editor: &mut Editor| {
                edit_context(editor, Edit::new(found.lines, ""), now)?;
                editor.receipt.effects.push(Effect::NoteRemoved {
                    heading: found.held.heading,
                    text: found.held.source,
                });
                editor.apply(&history)
            };
            self.attempt(remove, keeps_checklist)
        });
        if is_retired {
            self.tally.retired += 1;
        } else {
            self.tally.left_out += 1;
        }
    }

    /// Adds the entries that the notes have under none of their headings.
    fn add_entries(&mut self, new_entries: &[NewEntry], most: usize) {
        let mut known = HashSet::new();
        for topic in [Topic::Pinned].into_iter().chain(LISTED_TOPICS) {
            for entry in entries::under(&self.editor.task, self.vocabulary, topic) {
                known.extend([plain_note_key(&entry.held.plain), note_key(&entry.held.source)]);
            }
        }
        let mut changes = Vec::new();
        for entry in new_entries {
            if known.insert(note_key(&entry.text)) {
                changes.push(Change::Append {
                    heading: entry.topic.heading().to_owned(),
                    entries: vec![NoteEntry::Text(self.cut_to(MAX_ENTRY_CHARS, &entry.text))],
                });
            }
        }
        self.tally.left_out += changes.len().saturating_sub(most);
        changes.truncate(most);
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
        let stays_active = |_: &Task, after: &Task| after.status() == Status::Active;
        ticks.is_empty() || self.attempt(|editor| editor.apply_all(&ticks), stays_active)
    }

    fn try_notes(&mut self, changes: &[Change]) -> bool {
        changes.is_empty() || self.attempt(|editor| editor.apply_all(changes), keeps_checklist)
    }

    /// Makes all of a change or none. `is_allowed` is given the task before it, and after.
    fn attempt(
        &mut self,
        change: impl FnOnce(&mut Editor) -> Result<()>,
        is_allowed: fn(&Task, &Task) -> bool,
    ) -> bool {
        let task_before = self.editor.task.clone();
        let receipt_before = self.editor.receipt.clone();
        let is_applied = change(self.editor).is_ok() && is_allowed(&task_before, &self.editor.task);
        if !is_applied {
            self.editor.task = task_before;
            self.editor.receipt = receipt_before;
        }
        is_applied
    }
}

/// Makes an edit to the context file for which there is no `Change`, and refreshes the file's date.
fn edit_context(editor: &mut Editor, edit: Edit, now: &ZonedDateTime) -> Result<()> {
    let Some(file) = editor.task.file(Role::Context) else {
        anyhow::bail!("there is no context file");
    };
    let doc = file.doc.apply(vec![edit])?;
    let doc = doc.apply(dates::refresh(&doc, now))?;
    let path = file.path.clone();
    editor.task.set_file(Role::Context, TaskFile { path, doc });
    Ok(())
}

/// Text can be read as an item in more ways than a checkbox, so the checklist itself is compared.
fn keeps_checklist(before: &Task, after: &Task) -> bool {
    items_of(before) == items_of(after) && before.status() == after.status()
}

fn items_of(task: &Task) -> Vec<(&str, State)> {
    let items = task.checklist.items.iter();
    items.map(|item| (item.text.as_str(), item.state)).collect()
}
