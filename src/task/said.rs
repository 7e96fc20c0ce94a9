//! One thing that the user said, and whether it is worth keeping word for word.

use serde::{Deserialize, Serialize};

use crate::text::{self, secrets};
use crate::vocabulary::sentences::is_acknowledgement;

/// A longer message is nearly always a paste, with the request at its start or its end.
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

    /// The message as it is stored: masked, and without the middle of a long one. `None` if nothing is left of it.
    pub fn to_keep(&self) -> Option<Self> {
        let masked = secrets::mask_answer(self.question.as_deref().unwrap_or_default(), &text::with_lf(&self.text));
        let text = text::start_and_end(masked.trim(), MAX_MESSAGE_CHARS);
        if text.is_empty() {
            return None;
        }
        let question = self.question.as_deref().map(secrets::mask);
        Some(Self {
            kind: self.kind,
            text,
            question: question.map(|question| text::shorten(question.trim(), MAX_QUESTION_CHARS)),
        })
    }

    /// Whether it means nothing away from its exchange. Next to its question, even "yes" is a decision.
    pub fn is_acknowledgement(&self) -> bool {
        self.question.is_none() && (is_acknowledgement(&self.text) || self.is_bare_command())
    }

    /// Such as `/review`, but not a path.
    fn is_bare_command(&self) -> bool {
        let name = self.text.strip_prefix('/');
        name.is_some_and(|name| !name.contains('/') && !name.contains(char::is_whitespace))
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
    fn an_acknowledgement_is_told_from_a_short_order_and_an_answer() {
        for text in [
            "Yes, please!",
            "ok go ahead",
            "b",
            "2.",
            "👍",
            "Continue",
            "/review",
            "that's right, thanks",
        ] {
            assert!(Message::typed(text).is_acknowledgement(), "{text}");
        }
        for text in [
            "no tabs",
            "do not continue",
            "yes, but in metres",
            "不要改接口",
            "/review the parser",
            "/var/log/oven",
        ] {
            assert!(!Message::typed(text).is_acknowledgement(), "{text}");
        }
        assert!(!Message::answer("Drop the old table?", "Yes").is_acknowledgement());
    }

    #[test]
    fn an_answer_is_masked_by_what_its_question_asks_for() {
        let kept = |question, answer| Message::answer(question, answer).to_keep().unwrap().text;
        assert_eq!(kept("What is the database password?", "tul1psLK44"), "[masked]");
        assert_eq!(kept("Which model of oven?", "tul1psLK44"), "tul1psLK44");
        assert_eq!(kept("Where should the password go?", "In the vault"), "In the vault");
    }

    #[test]
    fn a_paste_keeps_its_start_and_its_end() {
        let paste = format!("Why this?\n{}Keep the API.", "a log line\n".repeat(200));
        let kept = Message::typed(&paste).to_keep().unwrap().text;
        assert!(kept.starts_with("Why this?") && kept.ends_with("Keep the API."));
        assert!(kept.chars().count() <= MAX_MESSAGE_CHARS);
    }
}
