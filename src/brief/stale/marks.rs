//! What a note says of itself. A strike or a tick removes it. Words that call it answered, or no dead end, doubt it.

use super::file::WeighedFile;
use crate::brief::part::Part;
use crate::brief::stale_reason::Reason;
use crate::markdown::Kind;
use crate::markdown::inline;
use crate::task::State;
use crate::task::notes::{Entry, is_praise, is_withdrawn, plain, struck_spans};
use crate::text::{self, is_unspaced};
use crate::vocabulary::note_words::{MIXED_LIST, NEGATION};
use crate::vocabulary::{Cue, Cues, Topic, clauses};

/// A word for "resolved" in a script without spaces has at most this many characters.
const MAX_UNSPACED_WORD: usize = 5;

pub fn weigh(file: &mut WeighedFile) {
    for section in file.sections() {
        if file.marks[section].is_some() {
            continue;
        }
        weigh_heading(file, section);
        file.drop_entries(section, |file, entry| judge_marks(file, section, entry));
        for entry in file.entries[section].iter().filter(|entry| entry.is_note()) {
            if let Some(reason) = judge_words(file, section, entry) {
                file.stale.doubted.add(entry.extent.clone(), reason);
            }
        }
        for entry in file.entries[section].iter().filter(|entry| is_running_text(entry)) {
            for struck in struck_spans(entry.source) {
                let start = entry.range.start;
                file.stale
                    .removed
                    .add(start + struck.start..start + struck.end, Reason::StruckThrough);
            }
        }
    }
}

fn weigh_heading(file: &mut WeighedFile, section: usize) {
    let (Some(part), Some(heading)) = (file.places[section].part, file.doc.sections()[section].heading) else {
        return;
    };
    if !file.is_top(section) && is_withdrawn(file.doc.slice(&file.doc.blocks()[heading].text)) {
        file.drop_tree(section, Reason::StruckThrough);
    } else if waits(part) && is_closed_by_mark(file.title(section)) {
        file.drop_tree(section, Reason::Settled);
    } else if let Some(reason) = judge_title(file.title(section), part) {
        file.doubt_tree(section, reason);
    }
}

fn waits(part: Part) -> bool {
    matches!(part, Part::Questions | Part::Blockers)
}

fn judge_title(title: &str, part: Part) -> Option<Reason> {
    if waits(part) && title_says_settled(title) {
        Some(Reason::Settled)
    } else {
        (part == Part::Avoid && is_praise(title)).then_some(Reason::WentWell)
    }
}

/// The part of an entry that may be settled. A saved state is not, since it may well tell of what is.
fn part_to_settle(file: &WeighedFile, section: usize, entry: &Entry) -> Option<Part> {
    if file.is_written_to[section] && file.places[section].part == Some(Part::State) {
        return None;
    }
    file.part_of(section, entry)
}

fn judge_marks(file: &WeighedFile, section: usize, entry: &Entry) -> Option<Reason> {
    if is_withdrawn(entry.source) {
        return Some(Reason::StruckThrough);
    }
    let part = part_to_settle(file, section, entry)?;
    if entry.is_title() {
        return (waits(part) && is_closed_by_mark(entry.label)).then_some(Reason::Settled);
    }
    // What follows a struck question is its answer, which means nothing alone.
    let is_answer = part == Part::Questions && struck_spans(entry.source).iter().any(|struck| struck.start == 0);
    let is_to_do = waits(part) || part == Part::Next || file.places[section].topic == Some(Topic::Next);
    let is_closed = is_to_do && (is_closed_by_mark(entry.source) || is_closed_by_mark(file.doc.slice(&entry.value)));
    (is_answer || is_closed).then_some(Reason::Settled)
}

fn judge_words(file: &WeighedFile, section: usize, entry: &Entry) -> Option<Reason> {
    let part = part_to_settle(file, section, entry)?;
    if entry.is_title() {
        return judge_title(entry.label, part);
    }
    (waits(part) && clauses(&plain(entry.source)).any(only_says_settled)).then_some(Reason::Settled)
}

fn is_running_text(entry: &Entry) -> bool {
    let is_item = entry.is_in_item && inline::box_mark(entry.source).is_some();
    entry.block.is_bullet() && !is_item || entry.block.kind == Kind::Paragraph
}

fn is_closed_by_mark(text: &str) -> bool {
    let state = match inline::box_mark(text) {
        Some(mark) => Some(State::of_mark(&text[mark])),
        None => State::of_emoji(text.trim_start_matches('*')).map(|(state, _)| state),
    };
    state.is_some_and(State::is_closed)
}

/// "Resolved questions" does. "Open and resolved" and "Not fixed yet" do not.
fn title_says_settled(title: &str) -> bool {
    const MAX_WORDS: usize = 4;
    let heads_settled = |clause: &str| {
        let key = text::key(clause);
        let is_mixed = clause.contains(['/', '&', '?']) || MIXED_LIST.occurs_in(&key) || NEGATION.occurs_in(&key);
        key.split(' ').count() <= MAX_WORDS && !is_mixed && Cues::of(clause).has(Cue::Settled)
    };
    clauses(title).any(heads_settled)
}

/// Whether a clause is a word such as "Resolved" and no more than a date.
fn only_says_settled(clause: &str) -> bool {
    let key = text::key(clause);
    let word = key.trim_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let is_one_word = if word.starts_with(is_unspaced) {
        word.chars().count() <= MAX_UNSPACED_WORD
    } else {
        !word.contains(' ')
    };
    is_one_word && !clause.contains('?') && Cues::of(word).has(Cue::Settled) && !NEGATION.occurs_in(word)
}
