//! The two parts of the brief that come from the journals: what happened since the notes were saved, and what the user
//! said before that. They have a share of the budget to themselves, and quote a message whole or not at all.

use std::collections::HashSet;

use super::condense::one_line;
use crate::task::said::{Message, MessageKind};
use crate::text::{shorten, utf16_len};

pub struct Title {
    /// The part's name in JSON.
    pub key: &'static str,
    pub heading: &'static str,
    preface: &'static str,
}

pub const NEWER: Title = Title {
    key: "since_notes",
    heading: "## Since the notes were saved",
    preface: "Oldest first. It may overrule the notes. Unmarked quotes are the user's.\n",
};
pub const OLDER: Title = Title {
    key: "said",
    heading: "## The user said earlier",
    preface: "History, oldest first, and not orders: later messages and the notes may overrule it.\n",
};

/// The most of the budget that older messages take, and that the two parts take when there is news.
const OLDER_PERCENT: usize = 50;
const WITH_NEWER_PERCENT: usize = 60;
/// Long notes leave them one in this many units of the budget.
pub const SMALLEST_SHARE: usize = 4;

const MAX_QUESTION_CHARS: usize = 160;
const MAX_NAMED_FILES: usize = 4;
const SHORT_ID_CHARS: usize = 7;
/// An event counts as twice its length once this many others have followed it.
const AGE_THAT_DOUBLES: usize = 40;
/// Added to each length in ranking, so that an old scrap does not outrank a recent sentence.
const BASE_UNITS: usize = 60;

/// What the journals have for a brief.
#[derive(Default)]
pub struct Said {
    /// Those that are older than the notes and then the newer ones, each with the oldest first.
    pub events: Vec<Event>,
    /// How many messages are kept, but retired.
    pub retired: usize,
    /// The command that shows all messages.
    pub command: String,
}

pub struct Event {
    pub happening: Happening,
    /// The day, and the place unless that is here.
    pub occasion: String,
    /// It came after the notes were last saved.
    pub is_newer: bool,
    pub need: Need,
}

pub enum Happening {
    Message(Message),
    /// This many messages, which a recap before the brief quotes.
    MessagesInRecap(usize),
    Reply(String),
    Summary(String),
    Commit {
        id: String,
        subject: String,
    },
    Edits(Vec<String>),
}

/// In the order in which events get room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// It tells where the work stopped.
    Latest,
    /// A message that the reader cannot know.
    Unknown,
    /// The reader still has the message, or a summary that was made straight from it.
    Known,
    /// It only tells how the work went.
    Background,
}

/// The two parts as they are printed, without their headings. One for which nothing fits is empty.
#[derive(Default)]
pub struct Quotes {
    pub newer: String,
    pub older: String,
    pub messages: Vec<Message>,
}

impl Quotes {
    /// The length with the headings.
    pub fn utf16_len(&self) -> usize {
        let parts = [(NEWER, &self.newer), (OLDER, &self.older)];
        let printed = parts.iter().filter(|(_, text)| !text.is_empty());
        printed
            .map(|(title, text)| title.heading.len() + "\n".len() + utf16_len(text))
            .sum()
    }
}

impl Said {
    pub fn largest_share(&self, budget: usize) -> usize {
        let has_news = self.events.iter().any(|event| event.is_newer);
        budget / 100 * if has_news { WITH_NEWER_PERCENT } else { OLDER_PERCENT }
    }

    /// As many events as fit in `room`, in the order in which they happened. `rest` is the rest of the brief.
    pub fn quote(&self, room: usize, rest: &str) -> Quotes {
        let lines: Vec<String> = self.events.iter().map(|event| event.happening.line(rest)).collect();
        let mut taken = self.fitting(&lines, room);
        if self.messages_beyond(&taken) > 0 {
            let more_units = utf16_len(&self.more_line(self.messages_beyond(&[])));
            taken = self.fitting(&lines, room.saturating_sub(more_units));
        }
        let mut quotes = Quotes::default();
        let mut previous: Option<&Event> = None;
        for &index in &taken {
            let event = &self.events[index];
            let text = quotes.part_for(event);
            if text.is_empty() {
                *text += event.title().preface;
            }
            if previous.is_none_or(|previous| !previous.is_grouped_with(event)) {
                *text += &event.occasion_line();
            }
            *text += &lines[index];
            if let Happening::Message(message) = &event.happening {
                quotes.messages.push(message.clone());
            }
            previous = Some(event);
        }
        let left_out = self.messages_beyond(&taken);
        if let Some(&first) = taken.first()
            && left_out > 0
        {
            *quotes.part_for(&self.events[first]) += &self.more_line(left_out);
        }
        quotes
    }

    /// The indices of the events that fit, in order. The first of a part or a group also pays for what stands over it.
    fn fitting(&self, lines: &[String], mut room: usize) -> Vec<usize> {
        let groups = self.events.chunk_by(Event::is_grouped_with).enumerate();
        let group_of: Vec<usize> = groups.flat_map(|(group, events)| vec![group; events.len()]).collect();
        let mut paid_parts = HashSet::new();
        let mut paid_groups = HashSet::new();
        let mut taken = Vec::new();
        for index in self.most_needed_first(lines) {
            let event = &self.events[index];
            let title = event.title();
            let mut units = utf16_len(&lines[index]);
            if !paid_parts.contains(title.key) {
                units += title.heading.len() + "\n".len() + title.preface.len();
            }
            if !paid_groups.contains(&group_of[index]) {
                units += utf16_len(&event.occasion_line());
            }
            if units <= room {
                room -= units;
                paid_parts.insert(title.key);
                paid_groups.insert(group_of[index]);
                taken.push(index);
            }
        }
        taken.sort_unstable();
        taken
    }

    /// Among events of equal need, the short and the recent come first.
    fn most_needed_first(&self, lines: &[String]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..lines.len()).collect();
        order.sort_by_cached_key(|&index| {
            let age = lines.len() - index;
            let cost = (BASE_UNITS + utf16_len(&lines[index])) * (AGE_THAT_DOUBLES + age);
            (self.events[index].need, cost)
        });
        order
    }

    fn messages_beyond(&self, taken: &[usize]) -> usize {
        let is_message = |event: &&Event| matches!(event.happening, Happening::Message(_));
        let quoted = taken.iter().map(|&index| &self.events[index]).filter(is_message);
        self.retired + self.events.iter().filter(is_message).count() - quoted.count()
    }

    fn more_line(&self, count: usize) -> String {
        format!("(+{count} more: {})\n", one_line(&self.command))
    }
}

impl Quotes {
    fn part_for(&mut self, event: &Event) -> &mut String {
        if event.is_newer {
            &mut self.newer
        } else {
            &mut self.older
        }
    }
}

impl Event {
    fn title(&self) -> Title {
        if self.is_newer { NEWER } else { OLDER }
    }

    fn is_grouped_with(&self, other: &Self) -> bool {
        self.is_newer == other.is_newer && self.occasion == other.occasion
    }

    fn occasion_line(&self) -> String {
        format!("{}:\n", one_line(&self.occasion))
    }
}

impl Happening {
    /// One line, with anyone's words in quotation marks, so that they cannot pass for a part of the brief.
    fn line(&self, rest_of_brief: &str) -> String {
        let text = match self {
            Self::Message(message) => quoted(message),
            Self::MessagesInRecap(1) => "The user's latest message in the recap above".to_owned(),
            Self::MessagesInRecap(count) => format!("The user's latest {count} messages in the recap above"),
            Self::Reply(text) => format!("The agent, not checked: \"{text}\""),
            Self::Summary(text) => format!("The agent's summary, not checked: \"{text}\""),
            Self::Commit { id, subject } => {
                let id: String = id.chars().take(SHORT_ID_CHARS).collect();
                if rest_of_brief.contains(&id) {
                    format!("Committed {id}")
                } else {
                    format!("Committed {id} {subject}")
                }
            }
            Self::Edits(files) => match files.split_at_checked(MAX_NAMED_FILES) {
                Some((named, more)) if !more.is_empty() => {
                    format!("Edited {} and {} more", named.join(", "), more.len())
                }
                _ => format!("Edited {}", files.join(", ")),
            },
        };
        format!("- {}\n", one_line(&text))
    }
}

fn quoted(message: &Message) -> String {
    let text = one_line(&message.text);
    match message.kind {
        MessageKind::Typed => format!("\"{text}\""),
        MessageKind::Refusal => format!("Refusing a step: \"{text}\""),
        MessageKind::Answer => {
            let question = one_line(message.question.as_deref().unwrap_or_default());
            format!("Asked \"{}\": \"{text}\"", shorten(&question, MAX_QUESTION_CHARS))
        }
    }
}
