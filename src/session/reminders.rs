//! The configured reminders. Each is given once in a context.

use super::Hook;
use crate::markdown::inline;
use crate::project::config::Reminder;
use crate::project::state::sessions::Session;
use crate::sys::read;
use crate::text::{self, fingerprint};

/// Those with a word that the prompt holds.
pub fn for_prompt(hook: &Hook, session: &mut Session) -> String {
    let key = std::cell::LazyCell::new(|| text::key(&inline::plain(&hook.event.prompt)));
    let is_in_prompt = |word: &String| {
        let word = text::key(word);
        !word.is_empty()
            && ["", "s", "es"]
                .iter()
                .any(|ending| text::has_phrase(&key, &format!("{word}{ending}")))
    };
    give(hook, session, |reminder| reminder.prompt.iter().any(is_in_prompt))
}

/// Those that cover one of the files: by its path, and by a text that it contains.
pub fn for_files(hook: &Hook, session: &mut Session, files: &[String]) -> String {
    let contains = |file: &String, texts: &[String]| {
        let path = hook.project.dir.join(file);
        let doc = hook
            .project
            .may_quote(&path)
            .then(|| read::document(&path, file).ok())
            .flatten();
        doc.is_some_and(|doc| texts.iter().any(|text| doc.text().contains(text)))
    };
    give(hook, session, |reminder| {
        let covers = |file: &String| {
            reminder
                .paths
                .as_ref()
                .map_or(!reminder.contains.is_empty(), |paths| paths.cover(file))
        };
        files
            .iter()
            .any(|file| covers(file) && (reminder.contains.is_empty() || contains(file, &reminder.contains)))
    })
}

fn give(hook: &Hook, session: &mut Session, applies: impl Fn(&Reminder) -> bool) -> String {
    let mut lines = Vec::new();
    for reminder in &hook.project.config.reminders {
        let id = fingerprint(reminder.say.as_bytes());
        if !session.context.reminded.contains(&id) && applies(reminder) {
            session.context.reminded.push(id);
            lines.push(format!(
                "Project reminder: {}",
                text::shorten(reminder.say.trim(), 1000)
            ));
        }
    }
    lines.join("\n")
}
