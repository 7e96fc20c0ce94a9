//! The summariser's note in a session that has no task. It goes into the journal, and reaches no file of the project.

use anyhow::{Result, bail};

use crate::capture::autosave::held::Baseline;
use crate::capture::autosave::note::Note;
use crate::capture::autosave::request::{self, Request};
use crate::capture::autosave::session_note::{self, SessionNote};
use crate::journal::{Deed, Entry};
use crate::ops::resume::BriefJournals;
use crate::project::state::journals::{Journals, marks};
use crate::session::hook::Hook;

pub fn request(hook: &Hook, id: &str, max_len: usize) -> Request {
    let stored = Journals::new(hook.env, hook.project).own_note().unwrap_or_default();
    let vocabulary = &hook.project.config.sections;
    let said = BriefJournals::read(hook.context, None).unretired_messages();
    request::compose_for_session(&session_note::as_task(&stored), &said, vocabulary, id, max_len)
}

/// Returns how many entries there was no room for.
pub fn save(hook: &Hook, note: &Note, baseline: &Baseline) -> Result<usize> {
    note.require_whole()?;
    let Some(session) = hook.env.actor.session() else {
        bail!("the session has no id");
    };
    let mut left_out = 0;
    Journals::new(hook.env, hook.project).update(session, |journal| {
        let mut merged = SessionNote::read(
            journal.open_note().map_or("", |entry| entry.deed.text()),
            &hook.project.config.sections,
        );
        left_out = merged.merge(note, baseline);
        let deed = Deed::note(&merged.markdown());
        journal.set_note(Entry::new(
            hook.env.unix_time(),
            hook.agent.key(),
            marks::place(hook.env),
            deed,
        ));
    })?;
    Ok(left_out)
}
