//! The configured reminders. Each is given once between compactions.

use std::cell::LazyCell;

use crate::markdown::inline;
use crate::project::Project;
use crate::project::config::Reminder;
use crate::project::state::sessions::Session;
use crate::session::hook::Hook;
use crate::sys::read;
use crate::text::{self, fingerprint};
use crate::vocabulary::sentences::NOUN_ENDINGS;

const MAX_REMINDER_CHARS: usize = 1000;

/// The reminders with a word that the prompt holds.
pub fn for_prompt(hook: &Hook, session: &mut Session, prompt: &str) -> Option<String> {
    let prompt_key = LazyCell::new(|| text::key(&inline::plain(prompt)));
    give(hook, session, |reminder| {
        reminder.prompt.iter().any(|word| mentions(&prompt_key, word))
    })
}

/// The reminders that cover one of the files, which are given from the project.
pub fn for_files(hook: &Hook, session: &mut Session, files: &[String]) -> Option<String> {
    give(hook, session, |reminder| {
        files.iter().any(|file| covers(hook.project, reminder, file))
    })
}

fn mentions(prompt_key: &str, word: &str) -> bool {
    let word = text::key(word);
    !word.is_empty()
        && NOUN_ENDINGS
            .iter()
            .any(|ending| text::has_phrase(prompt_key, &format!("{word}{ending}")))
}

/// A reminder may name paths, texts that a file contains, or both. One that names neither is only for prompts.
fn covers(project: &Project, reminder: &Reminder, file: &str) -> bool {
    match &reminder.paths {
        Some(paths) if !paths.cover(file) => false,
        Some(_) if reminder.contains.is_empty() => true,
        _ => contains_any(project, file, &reminder.contains),
    }
}

fn contains_any(project: &Project, file: &str, texts: &[String]) -> bool {
    let path = project.dir.join(file);
    if texts.is_empty() || !project.may_quote(&path) {
        return false;
    }
    read::document(&path, file).is_ok_and(|doc| texts.iter().any(|text| doc.text().contains(text)))
}

/// A line for each reminder that applies and has not been given yet.
fn give(hook: &Hook, session: &mut Session, applies: impl Fn(&Reminder) -> bool) -> Option<String> {
    let mut lines = Vec::new();
    for reminder in &hook.project.config.reminders {
        let id = fingerprint(reminder.say.as_bytes());
        if !session.context.reminded.contains(&id) && applies(reminder) {
            session.context.reminded.push(id);
            lines.push(format!(
                "Project reminder: {}",
                text::shorten(reminder.say.trim(), MAX_REMINDER_CHARS)
            ));
        }
    }
    if lines.is_empty() { None } else { Some(lines.join("\n")) }
}
