//! What the user and the agent said in a session, as a dated exchange within a length.

use jiff::Timestamp;

use super::quoting::{flat, in_marks, quoted};
use super::reply::{self, Piece};
use super::{Composed, Facts};
use crate::journal::{Deed, Entry, Journal};
use crate::task::said::{Message, MessageKind};
use crate::text::{plural, start_and_end, utf16_len};

const GAP: &str = "[…]";
/// Room for the line that counts the turns that are left out.
const LEFT_OUT_ROOM: usize = 45;
/// How many of the latest replies are read.
const MAX_REPLIES: usize = 12;
const MAX_QUESTION_CHARS: usize = 120;
/// One message takes at most one in this many units of the room. The latest and the first may take twice that.
const MESSAGE_SHARE: usize = 8;
/// Messages come first, until they have this percentage of the room.
const MESSAGES_PERCENT: usize = 45;
/// A reply is worth half as much once replies of this many bytes have followed it. So a receipt hardly ages the one before.
const BYTES_THAT_HALVE: f32 = 3_000.;

/// A message, a reply or a summary.
struct Turn<'a> {
    entry: &'a Entry,
    /// The start of its line, with the time and the speaker.
    lead: String,
    pieces: Vec<Piece>,
    taken: Vec<bool>,
}

pub fn quote(journal: &Journal, facts: &Facts, room: usize) -> Composed {
    let mut turns = turns(journal, facts, room);
    let mut left = room.saturating_sub(LEFT_OUT_ROOM);
    let for_replies = left * (100 - MESSAGES_PERCENT) / 100;
    let messages = messages_by_need(&turns);
    left -= for_replies;
    for &index in &messages {
        turns[index].take(0, &mut left);
    }
    left += for_replies;
    for (index, piece) in pieces_by_worth(&turns) {
        turns[index].take(piece, &mut left);
    }
    for &index in &messages {
        turns[index].take(0, &mut left);
    }

    let mut exchange = Composed::default();
    let mut left_out = 0;
    for turn in &turns {
        if !turn.taken.contains(&true) {
            left_out += 1;
            continue;
        }
        exchange.text += &turn.line();
        if let Some(message) = turn
            .message()
            .filter(|message| flat(&message.text) == turn.pieces[0].text)
        {
            exchange.messages.push(message.clone());
        }
    }
    if left_out > 0 && room >= LEFT_OUT_ROOM {
        exchange.text += &format!("({} left out)\n", plural(left_out, "turn"));
    }
    exchange
}

fn turns<'a>(journal: &'a Journal, facts: &Facts, room: usize) -> Vec<Turn<'a>> {
    let entries = &journal.entries;
    let last_reply = entries
        .iter()
        .rposition(|entry| matches!(entry.deed, Deed::Reply { .. }));
    let first_message = entries.iter().position(|entry| entry.telling_message().is_some());
    let last_message = entries.iter().rposition(|entry| entry.telling_message().is_some());
    let mut replies = 0;
    let mut turns = Vec::new();
    for (index, entry) in entries.iter().enumerate().rev() {
        let (speaker, pieces) = match &entry.deed {
            Deed::Message(message) => {
                let is_unanswered = facts.keeps_replies && Some(index) > last_reply;
                let is_outermost = [first_message, last_message].contains(&Some(index));
                let max_chars = room / MESSAGE_SHARE * if is_outermost { 2 } else { 1 };
                let whole = Piece {
                    text: start_and_end(&flat(&message.text), max_chars),
                    parent: None,
                    worth: 0.,
                };
                (speaker_of(message, is_unanswered), vec![whole])
            }
            Deed::Reply { text, .. } | Deed::Summary { text, .. } | Deed::Note { text } => {
                replies += 1;
                let speaker = match entry.deed {
                    Deed::Reply { .. } => "the agent replied",
                    _ => "the agent noted at a compaction",
                };
                let text = if replies <= MAX_REPLIES { text } else { "" };
                (speaker.to_owned(), reply::pieces(text, facts.subject))
            }
            _ => continue,
        };
        turns.push(Turn {
            entry,
            lead: format!("- {} {speaker}: ", time(entry, facts)),
            taken: vec![false; pieces.len()],
            pieces,
        });
    }
    turns.reverse();
    turns
}

fn speaker_of(message: &Message, is_unanswered: bool) -> String {
    let speaker = match (message.kind, &message.question) {
        (MessageKind::Refusal, _) => "the user refused a step".to_owned(),
        (_, Some(question)) => format!("the user answered {}", quoted(question, MAX_QUESTION_CHARS)),
        _ => "the user said".to_owned(),
    };
    if is_unanswered {
        return format!("{speaker} (no reply followed, so this may not be done)");
    }
    speaker
}

fn time(entry: &Entry, facts: &Facts) -> String {
    let time = Timestamp::from_second(entry.at).unwrap_or_default();
    let local = facts.time_zone.to_datetime(time);
    local.strftime("%b %-d %H:%M").to_string()
}

/// The last request and the first, and then the short and the recent. A bare "yes" counts only as the very last turn.
fn messages_by_need(turns: &[Turn]) -> Vec<usize> {
    const BASE_BYTES: usize = 100;
    const AGE_THAT_DOUBLES: usize = 8;
    let is_needed = |&index: &usize| {
        let message = turns[index].message();
        message.is_some_and(|message| !message.is_acknowledgement() || index + 1 == turns.len())
    };
    let mut messages: Vec<usize> = (0..turns.len()).filter(is_needed).collect();
    let (first, last) = (messages.first().copied(), messages.last().copied());
    messages.sort_by_key(|&index| {
        let cost = (BASE_BYTES + turns[index].pieces[0].text.len()) * (AGE_THAT_DOUBLES + turns.len() - index);
        (Some(index) != last, Some(index) != first, cost)
    });
    messages
}

/// The turn and the piece of everything that the agent said, the most telling first.
fn pieces_by_worth(turns: &[Turn]) -> Vec<(usize, usize)> {
    let mut ranked = Vec::new();
    let mut bytes_since = 0;
    for (index, turn) in turns.iter().enumerate().rev() {
        if turn.message().is_some() {
            continue;
        }
        let freshness = BYTES_THAT_HALVE / (BYTES_THAT_HALVE + bytes_since as f32);
        for (number, piece) in turn.pieces.iter().enumerate() {
            if piece.worth > 0. || number + 1 == turn.pieces.len() {
                ranked.push((piece.worth * freshness, (index, number)));
            }
        }
        bytes_since += turn.entry.deed.text().len();
    }
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    ranked.into_iter().map(|(_, place)| place).collect()
}

impl Turn<'_> {
    fn message(&self) -> Option<&Message> {
        match &self.entry.deed {
            Deed::Message(message) => Some(message),
            _ => None,
        }
    }

    /// Takes a piece and the lines that it stands under, if they fit into what is `left`.
    fn take(&mut self, piece: usize, left: &mut usize) {
        if self.taken[piece] || self.pieces[piece].text.chars().count() > *left {
            return;
        }
        let before = self.taken.clone();
        let old_len = utf16_len(&self.line());
        for needed in std::iter::successors(Some(piece), |&child| self.pieces[child].parent) {
            self.taken[needed] = true;
        }
        match (*left + old_len).checked_sub(utf16_len(&self.line())) {
            Some(rest) => *left = rest,
            None => self.taken = before,
        }
    }

    /// Empty if nothing is taken.
    fn line(&self) -> String {
        if !self.taken.contains(&true) {
            return String::new();
        }
        let mut parts: Vec<&str> = Vec::new();
        for (piece, &is_taken) in self.pieces.iter().zip(&self.taken) {
            if is_taken {
                parts.push(&piece.text);
            } else if parts.last() != Some(&GAP) {
                parts.push(GAP);
            }
        }
        format!("{}{}\n", self.lead, in_marks(&parts.join(" ")))
    }
}
