//! Tells what the user typed from what a client sends in the user's name.

use super::event::EventKind;
use crate::task::said::Message;

/// Some clients hand a hook's reason to go on back as a prompt. This opening keeps it from passing for the user's words.
const FEEDBACK_OPENING: &str = "devdocs hook feedback:";

/// The texts that one client writes itself.
pub struct ClientText {
    /// The client puts elements whose names start so in front of what the user typed.
    pub preamble_tags: &'static [&'static str],
    /// A prompt that starts so is the client's own.
    pub openings: &'static [&'static str],
    /// Takes off what else the client puts around the user's words.
    pub unwrap: fn(&str) -> &str,
}

impl ClientText {
    pub const NONE: Self = Self {
        preamble_tags: &[],
        openings: &[],
        unwrap: |prompt| prompt,
    };

    /// The prompt without what the client put in front of it.
    fn without_preamble<'a>(&self, prompt: &'a str) -> &'a str {
        let mut text = prompt.trim();
        while let Some(element) = Element::at_start_of(text) {
            let is_preamble = self.preamble_tags.iter().any(|tag| element.name.starts_with(tag));
            let is_whole_notice = element.name.contains(['-', '_']) && element.after.is_empty();
            if !is_preamble && !is_whole_notice {
                break;
            }
            text = element.after.trim_start();
        }
        text
    }

    /// The part of a prompt that the user typed, if any.
    pub fn typed(&self, prompt: &str) -> Option<Message> {
        let text = (self.unwrap)(self.without_preamble(prompt)).trim();
        let mut openings = self.openings.iter().chain([&FEEDBACK_OPENING]);
        if text.is_empty() || openings.any(|opening| text.starts_with(opening)) {
            return None;
        }
        Some(Message::typed(text))
    }

    pub fn prompt_event(&self, prompt: &str) -> EventKind {
        let text = self.typed(prompt).map(|message| message.text).unwrap_or_default();
        EventKind::Prompt { text }
    }
}

/// A reason to go on, marked so that [`ClientText::typed`] knows it again.
pub fn as_feedback(reason: &str) -> String {
    format!("{FEEDBACK_OPENING}\n{reason}")
}

/// `<name>content</name>after`
pub struct Element<'a> {
    name: &'a str,
    pub content: &'a str,
    after: &'a str,
}

impl<'a> Element<'a> {
    pub fn at_start_of(text: &'a str) -> Option<Self> {
        let (tag, rest) = text.strip_prefix('<')?.split_once('>')?;
        let name = tag.split_whitespace().next()?;
        let (content, after) = rest.split_once(&format!("</{name}>"))?;
        Some(Self { name, content, after })
    }
}
