//! The note that a session kept while it had no task: for its brief, and for the task that it goes on to make.

use super::Context;
use crate::advice::{Advice, advice};
use crate::brief::NoteSection;
use crate::capture::autosave::held::Baseline;
use crate::capture::autosave::note::Note;
use crate::capture::autosave::session_note::SessionNote;
use crate::project::state::journals::Journals;
use crate::project::state::sessions::Session;
use crate::text::plural;

pub fn for_brief(context: &Context) -> Vec<NoteSection> {
    let Some(markdown) = Journals::new(&context.env, &context.project).own_note() else {
        return Vec::new();
    };
    let sections = SessionNote::read(&markdown, &context.project.config.sections).sections();
    let as_section = |(topic, lines)| NoteSection { topic, lines };
    sections.into_iter().map(as_section).collect()
}

/// The caller's note, or else that of the session whose plan was taken. Which session the caller carries on is a guess,
/// so that one's note reaches no file.
pub(super) fn for_new_task(context: &Context, planner: Option<&str>) -> Option<Note> {
    let Context { env, project, .. } = context;
    // An earlier task has the note already, though the journal does not say so yet.
    if !Session::read(env, project).unadopted.is_empty() {
        return None;
    }
    let journals = Journals::new(env, project);
    let markdown = journals.own_note().or_else(|| journals.note_of(planner?))?;
    Some(Note::read(&markdown, &Baseline::default(), &project.config.sections))
}

/// A model wrote the note unasked, and now it is in a file that gets committed.
pub(super) fn warning(note: &Note, file: &str, left_out: usize) -> Advice {
    let mut text = format!("{file} starts with the note from the session's summaries; read it before you commit");
    if left_out > 0 {
        text += &format!("; {} could not be saved", plural(left_out, "line"));
    }
    if let Some(headings) = note.held_back_headings() {
        text += &format!("; text for {headings} was held back, since it may hold a password or a key");
    }
    advice![text]
}
