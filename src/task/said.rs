//! One thing that the user said, and whether it is worth keeping word for word.

use serde::{Deserialize, Serialize};

use crate::text::{self, secrets};
use crate::vocabulary::sentences::is_acknowledgement;

/// A longer message is nearly always a paste.
const MAX_MESSAGE_CHARS: usize = 1_500;
const MAX_QUESTION_CHARS: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Message {
    pub kind: MessageKind,
    pub text: String,
    /// What the agent asked, for an answer.
    pub question: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MessageKind {
    Typed,
    Answer,
    /// The reason for refusing what the agent was about to do.
    Refusal,
}

impl Message {
    pub fn typed(text: &str) -> Self {
        Self {
            kind: MessageKind::Typed,
            text: text.to_owned(),
            question: None,
        }
    }

    pub fn refusal(reason: &str) -> Self {
        Self {
            kind: MessageKind::Refusal,
            ..Self::typed(reason)
        }
    }

    pub fn answer(question: &str, answer: &str) -> Self {
        Self {
            kind: MessageKind::Answer,
            text: answer.to_owned(),
            question: Some(question.to_owned()),
        }
    }

    /// The message as it is stored, with its secrets masked. `None` for a paste or a bare acknowledgement.
    pub fn to_keep(&self) -> Option<Self> {
        let masked = secrets::mask(&text::with_lf(&self.text));
        let text = masked.trim();
        if text.is_empty() || text.chars().count() > MAX_MESSAGE_CHARS {
            return None;
        }
        // Next to its question, even "yes" is a decision.
        if self.question.is_none() && is_acknowledgement(text) {
            return None;
        }
        let question = self.question.as_deref().map(secrets::mask);
        Some(Self {
            kind: self.kind,
            text: text.to_owned(),
            question: question.map(|question| text::shorten(question.trim(), MAX_QUESTION_CHARS)),
        })
    }

    /// The same for two reports of one message, however each spaces its words.
    pub fn fingerprint(&self) -> u64 {
        let question = self.question.as_deref().unwrap_or_default();
        let words: Vec<&str> = question
            .split_whitespace()
            .chain(self.text.split_whitespace())
            .collect();
        text::fingerprint(words.join(" ").as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn acknowledgements_and_pastes_are_not_kept() {
        for text in [
            "",
            "Yes, please!",
            "ok go ahead",
            "b",
            "2.",
            "👍",
            "<private>the buyer is Quill</private>",
            "ok <private>the buyer is Quill",
            "Continue",
            "that's right, thanks",
        ] {
            assert_eq!(Message::typed(text).to_keep(), None, "{text}");
        }
        assert_eq!(Message::typed(&"a log line\n".repeat(200)).to_keep(), None);
    }

    #[test]
    fn a_short_order_and_a_bare_answer_are_kept() {
        for text in ["no tabs", "do not continue", "yes, but in metres", "不要改接口"] {
            assert_eq!(Message::typed(text).to_keep(), Some(Message::typed(text)));
        }
        let answer = Message::answer("Drop the old table?", "Yes");
        assert_eq!(answer.to_keep(), Some(answer));
    }
}
