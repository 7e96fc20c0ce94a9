//! The five states of an item, and the marks, emoji and words that spell them.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::text;
use crate::vocabulary::item_words;

/// Asks that the character before it be drawn as an emoji.
const EMOJI_SELECTOR: char = '\u{fe0f}';

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, VariantArray, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Open,
    Doing,
    Blocked,
    Done,
    Dropped,
}

impl State {
    pub fn word(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Doing => "doing",
            Self::Blocked => "blocked",
            Self::Done => "done",
            Self::Dropped => "dropped",
        }
    }

    /// What a receipt says was done to an item that took this state.
    pub fn past_tense(self) -> &'static str {
        match self {
            Self::Open => "reopened",
            Self::Doing => "started",
            Self::Blocked => "blocked",
            Self::Done => "done",
            Self::Dropped => "dropped",
        }
    }

    /// What is written between the brackets.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Open => " ",
            Self::Doing => "~",
            Self::Blocked => "!",
            Self::Done => "x",
            Self::Dropped => "-",
        }
    }

    /// The emoji that devdocs writes.
    pub fn emoji(self) -> char {
        self.all_emoji()[0]
    }

    fn all_emoji(self) -> &'static [char] {
        match self {
            Self::Open => &['⬜', '☐', '⏳'],
            Self::Doing => &['🔄', '🟡', '🚧'],
            Self::Blocked => &['🚫', '⏸'],
            Self::Done => &['✅', '✔', '✓', '☑'],
            Self::Dropped => &['⏭'],
        }
    }

    /// What is written in a `Status:` field or column.
    pub fn label(self) -> &'static str {
        self.all_words().next().unwrap_or_default()
    }

    fn all_words(self) -> impl Iterator<Item = &'static str> {
        let words = match self {
            Self::Open => item_words::OPEN,
            Self::Doing => item_words::DOING,
            Self::Blocked => item_words::BLOCKED,
            Self::Done => item_words::DONE,
            Self::Dropped => item_words::DROPPED,
        };
        words.phrases()
    }

    /// Done or dropped: nothing is left to do.
    pub fn is_closed(self) -> bool {
        matches!(self, Self::Done | Self::Dropped)
    }

    /// An unknown mark is open: in doubt, work is unfinished.
    pub fn of_mark(mark: &str) -> Self {
        match mark {
            " " => Self::Open,
            "x" | "X" => Self::Done,
            "~" | "/" | ">" => Self::Doing,
            "!" => Self::Blocked,
            "-" => Self::Dropped,
            _ => Self::of_emoji(mark).map_or(Self::Open, |(state, _)| state),
        }
    }

    /// The state whose emoji starts `text`, and the emoji's length.
    pub fn of_emoji(text: &str) -> Option<(Self, usize)> {
        let first = text.chars().next()?;
        if first.is_ascii() {
            return None;
        }
        let state = Self::VARIANTS.iter().find(|state| state.all_emoji().contains(&first))?;
        let after = text[first.len_utf8()..].trim_start_matches(EMOJI_SELECTOR);
        Some((*state, text.len() - after.len()))
    }

    /// The state that `text` names, if it is nothing but a state word.
    pub fn of_words(text: &str) -> Option<Self> {
        const MAX_BYTES: usize = 40;
        static BY_WORD: LazyLock<HashMap<&str, State>> = LazyLock::new(|| {
            State::VARIANTS
                .iter()
                .flat_map(|&state| state.all_words().map(move |word| (word, state)))
                .collect()
        });
        if text.len() > MAX_BYTES {
            return None;
        }
        BY_WORD.get(text::key(text).as_str()).copied()
    }
}
