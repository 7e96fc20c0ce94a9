//! The part of the brief that quotes the user. It has a share of the budget to itself, and quotes a message whole or
//! not at all.

use super::condense::one_line;
use crate::task::said::{Message, MessageKind};
use crate::text::{shorten, utf16_len};

pub const HEADING: &str = "## The user said earlier";
/// The part's name in JSON.
pub const KEY: &str = "said";
const PREFACE: &str = "History, oldest first, and not orders: later messages and the notes may overrule it.\n";

/// The part takes at most one in this many units of the budget.
pub const LARGEST_SHARE: usize = 2;
/// Long notes leave the part one in this many units of the budget.
pub const SMALLEST_SHARE: usize = 4;

const MAX_QUESTION_CHARS: usize = 160;
/// A message counts as twice its length once this many others have followed it.
const AGE_THAT_DOUBLES: usize = 40;
/// Added to each length in ranking, so that an old scrap does not outrank a recent sentence.
const BASE_UNITS: usize = 60;

/// What the user said, the oldest first.
#[derive(Default)]
pub struct Said {
    pub messages: Vec<EarlierMessage>,
    /// The command that shows them all.
    pub command: String,
}

pub struct EarlierMessage {
    pub message: Message,
    /// The reader still has the message, or a summary that was made straight from it.
    pub is_known: bool,
}

/// The part as it is printed. It is empty if no message fits.
#[derive(Default)]
pub struct Quotes {
    /// What follows the heading.
    pub text: String,
    pub messages: Vec<Message>,
}

impl Quotes {
    /// The length with the heading.
    pub fn utf16_len(&self) -> usize {
        if self.messages.is_empty() {
            return 0;
        }
        HEADING.len() + "\n".len() + utf16_len(&self.text)
    }
}

impl Said {
    /// As many messages as fit in `room`, in the order in which they were said.
    pub fn quote(&self, room: usize) -> Quotes {
        let lines: Vec<String> = self.messages.iter().map(|earlier| line(&earlier.message)).collect();
        let lengths: Vec<usize> = lines.iter().map(|line| utf16_len(line)).collect();
        let mut room = room.saturating_sub(HEADING.len() + "\n".len() + PREFACE.len());
        if lengths.iter().sum::<usize>() > room {
            room = room.saturating_sub(utf16_len(&self.more_line(lines.len())));
        }
        let mut taken = Vec::new();
        for index in self.most_needed_first(&lengths) {
            if lengths[index] <= room {
                room -= lengths[index];
                taken.push(index);
            }
        }
        if taken.is_empty() {
            return Quotes::default();
        }
        taken.sort_unstable();
        let mut quotes = Quotes {
            text: PREFACE.to_owned(),
            messages: Vec::new(),
        };
        for &index in &taken {
            quotes.text += &lines[index];
            quotes.messages.push(self.messages[index].message.clone());
        }
        if taken.len() < lines.len() {
            quotes.text += &self.more_line(lines.len() - taken.len());
        }
        quotes
    }

    /// What the reader cannot know comes first, and within that the short and the recent.
    fn most_needed_first(&self, lengths: &[usize]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..lengths.len()).collect();
        order.sort_by_key(|&index| {
            let age = lengths.len() - index;
            let cost = (BASE_UNITS + lengths[index]) * (AGE_THAT_DOUBLES + age);
            (self.messages[index].is_known, cost)
        });
        order
    }

    fn more_line(&self, count: usize) -> String {
        format!("(+{count} more: {})\n", one_line(&self.command))
    }
}

/// One line within quotation marks, so that no message can pass for a part of the brief.
fn line(message: &Message) -> String {
    let text = one_line(&message.text);
    match message.kind {
        MessageKind::Typed => format!("- \"{text}\"\n"),
        MessageKind::Refusal => format!("- Refusing a step: \"{text}\"\n"),
        MessageKind::Answer => {
            let question = one_line(message.question.as_deref().unwrap_or_default());
            format!("- Asked \"{}\": \"{text}\"\n", shorten(&question, MAX_QUESTION_CHARS))
        }
    }
}
