//! What the user and the agent said in a session, as a dated exchange within a length.

use std::collections::HashSet;

use jiff::Timestamp;
use jiff::civil::DateTime;

use super::quoting::{flat, in_marks, quoted};
use super::reply::{self, Piece};
use super::{Composed, Facts};
use crate::journal::{Deed, Entry, Journal};
use crate::task::said::{Message, MessageKind};
use crate::text::{start_and_end, utf16_len};
use crate::vocabulary::{Cue, Cues};

const GAP: &str = "[…]";
/// Stands for turns that are left out, so that a reply is not read as the answer to an earlier message.
const GAP_LINE: &str = "- …\n";
/// How much is read of the latest replies, and of the latest messages. Of older messages only the short ones are.
const MAX_READ_BYTES: usize = 20 * 1024;
const MAX_OLD_MESSAGE_BYTES: usize = 300;
const MAX_QUESTION_CHARS: usize = 120;
/// A message is first cut to one in this many units of the room, and the latest and the first to twice that.
const MESSAGE_SHARE: usize = 8;
const MIN_MESSAGE_CHARS: usize = 100;
/// A reply is worth half as much once replies of this many bytes have followed it. So a receipt hardly ages the one before.
const BYTES_THAT_HALVE: f32 = 2_400.;
/// What each reply adds to that count beside its length.
const BYTES_PER_REPLY: usize = 300;

/// A message, a reply or a summary.
struct Turn<'a> {
    entry: &'a Entry,
    /// The start of its line, with the time and the speaker.
    lead: String,
    /// A message is one piece. A turn that was not read has none.
    pieces: Vec<Piece>,
    taken: Vec<bool>,
}

pub fn quote(journal: &Journal, facts: &Facts, room: usize, messages_percent: usize) -> Composed {
    let mut turns = turns(journal, facts, room);
    let messages = messages_by_need(&turns);
    let pieces = pieces_by_worth(&turns);
    let mut left = room.saturating_sub(utf16_len(GAP_LINE));
    let for_replies = left * (100 - messages_percent) / 100;
    left -= for_replies;
    take_messages(&mut turns, &messages, &mut left);
    left += for_replies;
    // Without its last reply, a session would seem to have been cut off.
    let last_reply = turns.iter().rposition(|turn| turn.message().is_none());
    let closing = pieces.iter().find(|(index, _)| Some(*index) == last_reply);
    for &(index, piece) in closing.into_iter().chain(&pieces) {
        turns[index].take(piece, &mut left);
    }
    take_messages(&mut turns, &messages, &mut left);
    // Even a bare "yes" tells something under the question that it answers.
    for index in 1..turns.len() {
        if turns[index].message().is_some() && turns[index - 1].taken.last() == Some(&true) {
            turns[index].take(0, &mut left);
        }
    }

    let mut exchange = Composed::default();
    for turn in &turns {
        exchange.text += &turn.line();
        if !turn.taken.contains(&true) {
            if !exchange.text.ends_with(GAP_LINE) && room >= utf16_len(GAP_LINE) {
                exchange.text += GAP_LINE;
            }
        } else if let Some(message) = turn.message()
            && flat(&message.text) == turn.pieces[0].text
        {
            exchange.messages.push(message.clone());
        }
    }
    exchange
}

/// First as many as fit, and then as many of those whole as fit: a wish may stand in the middle of one.
fn take_messages(turns: &mut [Turn], messages: &[usize], left: &mut usize) {
    for &index in messages {
        turns[index].take(0, left);
    }
    for &index in messages {
        turns[index].take_whole_message(left);
    }
}

/// In the order of their times.
fn turns<'a>(journal: &'a Journal, facts: &Facts, room: usize) -> Vec<Turn<'a>> {
    let mut entries: Vec<&Entry> = journal.entries.iter().collect();
    entries.sort_by_key(|entry| entry.at);
    let last_reply = entries
        .iter()
        .rposition(|entry| matches!(entry.deed, Deed::Reply { .. }));
    let first_message = entries.iter().position(|entry| entry.telling_message().is_some());
    let last_message = entries.iter().rposition(|entry| entry.telling_message().is_some());
    let last_at = journal.entries.last().map_or(0, |last| last.at);
    let mut seen = HashSet::new();
    let mut message_bytes = 0;
    let mut reply_bytes = 0;
    let mut turns = Vec::new();
    for (index, entry) in entries.into_iter().enumerate().rev() {
        let (speaker, pieces) = match &entry.deed {
            Deed::Message(message) if seen.insert((&message.question, &message.text)) => {
                let is_unanswered = facts.keeps_replies && Some(index) > last_reply;
                let is_outermost = [first_message, last_message].contains(&Some(index));
                message_bytes += message.text.len();
                let is_read =
                    message_bytes < MAX_READ_BYTES || is_outermost || message.text.len() <= MAX_OLD_MESSAGE_BYTES;
                let max_chars = room / MESSAGE_SHARE * if is_outermost { 2 } else { 1 };
                let cut = is_read.then(|| Piece {
                    text: flat(&start_and_end(&message.text, max_chars.max(MIN_MESSAGE_CHARS))),
                    parent: None,
                    worth: 0.,
                });
                (speaker_of(message, is_unanswered), Vec::from_iter(cut))
            }
            Deed::Reply { text, .. } | Deed::Summary { text, .. } | Deed::Note { text } => {
                let speaker = match entry.deed {
                    Deed::Reply { .. } => "agent said",
                    _ => "agent noted at a compaction",
                };
                let text = if reply_bytes < MAX_READ_BYTES { text } else { "" };
                reply_bytes += text.len();
                (speaker.to_owned(), reply::pieces(text, facts.subject))
            }
            _ => continue,
        };
        turns.push(Turn {
            entry,
            lead: format!("- {} {speaker}: ", time(entry, last_at, facts)),
            taken: vec![false; pieces.len()],
            pieces,
        });
    }
    turns.reverse();
    turns
}

fn speaker_of(message: &Message, is_unanswered: bool) -> String {
    let speaker = match (message.kind, &message.question) {
        (MessageKind::Refusal, _) => "user refused a step".to_owned(),
        (_, Some(question)) => format!("user answered {}", quoted(question, MAX_QUESTION_CHARS)),
        _ => "user said".to_owned(),
    };
    if is_unanswered {
        return format!("{speaker} (no reply followed, so this may not be done)");
    }
    speaker
}

/// The day is left out where it is that of the session's heading.
fn time(entry: &Entry, last_at: i64, facts: &Facts) -> String {
    let local = local_time(entry.at, facts);
    let is_last_day = local.date() == local_time(last_at, facts).date();
    local
        .strftime(if is_last_day { "%H:%M" } else { "%b %-d %H:%M" })
        .to_string()
}

pub fn local_time(at: i64, facts: &Facts) -> DateTime {
    facts
        .time_zone
        .to_datetime(Timestamp::from_second(at).unwrap_or_default())
}

/// The last request and the first, then those that lay down a rule or a choice, and then the short and the recent.
/// A question says least, away from its answer. A bare "yes" counts only as the very last turn.
fn messages_by_need(turns: &[Turn]) -> Vec<usize> {
    const BASE_BYTES: usize = 100;
    const AGE_THAT_DOUBLES: usize = 8;
    let is_needed = |&index: &usize| {
        let message = turns[index].message().filter(|_| !turns[index].pieces.is_empty());
        message.is_some_and(|message| !message.is_acknowledgement() || index + 1 == turns.len())
    };
    let mut messages: Vec<usize> = (0..turns.len()).filter(is_needed).collect();
    let (first, last) = (messages.first().copied(), messages.last().copied());
    messages.sort_by_cached_key(|&index| {
        let text = &turns[index].pieces[0].text;
        let cues = Cues::of(text);
        let is_wish = cues.has(Cue::Rule) || cues.has(Cue::Choice);
        let cost = (BASE_BYTES + text.len()) * (AGE_THAT_DOUBLES + turns.len() - index);
        (
            Some(index) != last,
            Some(index) != first,
            !is_wish,
            text.ends_with('?'),
            cost,
        )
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
        let mut freshness = BYTES_THAT_HALVE / (BYTES_THAT_HALVE + bytes_since as f32);
        // A short reply that a longer one follows unprompted only reported progress, as on work in the background.
        let length = |turn: &Turn| turn.entry.deed.text().len();
        let mut unprompted = turns[index + 1..].iter().take_while(|later| later.message().is_none());
        if unprompted.any(|later| length(later) > 2 * length(turn)) {
            freshness /= 2.;
        }
        for (number, piece) in turn.pieces.iter().enumerate() {
            if piece.worth > 0. || number + 1 == turn.pieces.len() {
                ranked.push((piece.worth * freshness, (index, number)));
            }
        }
        bytes_since += BYTES_PER_REPLY + length(turn);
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
        if self.taken.get(piece) != Some(&false) || self.pieces[piece].text.chars().count() > *left {
            return;
        }
        let before = self.taken.clone();
        let old_len = self.cost();
        for needed in std::iter::successors(Some(piece), |&child| self.pieces[child].parent) {
            self.taken[needed] = true;
        }
        match (*left + old_len).checked_sub(self.cost()) {
            Some(rest) => *left = rest,
            None => self.taken = before,
        }
    }

    fn take_whole_message(&mut self, left: &mut usize) {
        let Some(message) = self.message().filter(|_| self.taken[0]) else {
            return;
        };
        let whole = flat(&message.text);
        if let Some(rest) = (*left + utf16_len(&self.pieces[0].text)).checked_sub(utf16_len(&whole)) {
            *left = rest;
            self.pieces[0].text = whole;
        }
    }

    /// The length of its line, and of a gap that may follow it.
    fn cost(&self) -> usize {
        match utf16_len(&self.line()) {
            0 => 0,
            length => length + utf16_len(GAP_LINE),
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
