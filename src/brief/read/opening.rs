//! What the brief opens with: the one next action, and the lines that say where the work stands.

use super::overtaken;
use super::progress::Progress;
use crate::brief::candidates::{Candidates, Line, LineKind, NewLine};
use crate::brief::condense;
use crate::brief::facts::{Facts, MadeItem};
use crate::brief::part::Part;
use crate::brief::rank::{self, OPENING};
use crate::task::items::block_reason;
use crate::task::{Item, Standing, State, Status, Task};
use crate::text::{self, list_with_more, shorten};

/// For an item that the opening only names. The checklist has all of its text.
const MAX_NAMED_ITEM_CHARS: usize = 100;
const MAX_REASON_CHARS: usize = 200;
const MAX_BLOCKED_ITEMS: usize = 12;
const MAX_WHOLE_ACTION_BYTES: usize = 500;
const MAX_MADE_ITEMS: usize = 3;
const MIN_DISTINCTIVE_WORDS: usize = 3;

/// Returns whether the checklist's next item is the work in hand: it is the action, or it has been started.
pub fn add(candidates: &mut Candidates, progress: &Progress, facts: &Facts) -> bool {
    let step = step_from_handoff(candidates).or_else(|| candidates.first_step(Part::Next));
    let item = if progress.task.status() == Status::Active {
        progress.next
    } else {
        None
    };
    candidates.action = step;
    let is_set_aside = |item| progress.task.standing_of(item) == Standing::SetAside;
    let mut is_in_hand = true;
    match (step, item) {
        (Some(_), Some(item)) if is_set_aside(item) => {}
        (None, Some(item)) if is_set_aside(item) => candidates.action = Some(name_set_aside_item(candidates, item)),
        (Some(step), Some(item)) if !is_named_by_step(candidates, item, step) => {
            let text = format!("Next item: {} {}", item.id, shorten(&item.text, MAX_NAMED_ITEM_CHARS));
            candidates.add(NewLine::whole(Part::NextItem, &text, OPENING.named_item));
            is_in_hand = item.state != State::Open;
        }
        (None, Some(item)) => {
            candidates.action = Some(match overtaken::against_item(progress.task, item, facts) {
                Some(evidence) => add_check_as_action(candidates, item, &evidence),
                None => add_leading_item(candidates, item, Part::Next),
            });
        }
        (Some(_), Some(_)) | (_, None) => {}
    }
    if item.is_some_and(|item| !is_set_aside(item)) {
        add_made_items(candidates, progress.task, &facts.made);
    }
    if let Some(action) = candidates.action {
        put_first(candidates, action);
    }
    add_blocked_items(candidates, progress);
    is_in_hand
}

/// What is still to do may stand at the end of the action, after what is done, so a short one is given whole.
fn put_first(candidates: &mut Candidates, action: usize) {
    let line = &candidates.lines[action];
    let is_short = candidates.words(line).len() <= MAX_WHOLE_ACTION_BYTES;
    let pieces = line.pieces.clone();
    candidates.pieces[pieces.start].rank = OPENING.action;
    if is_short {
        for piece in &mut candidates.pieces[pieces] {
            piece.rank = piece.rank.min(OPENING.named_item);
        }
    }
}

/// A handoff has steps only while it is newer than the notes, so its first step is the action.
fn step_from_handoff(candidates: &mut Candidates) -> Option<usize> {
    let step = candidates.first_step(Part::Handoff)?;
    let words = candidates.words(&candidates.lines[step]).to_owned();
    let key = text::key(&words);
    let says_the_same = |line: &Line| line.part == Part::Next && text::key(candidates.words(line)) == key;
    if let Some(noted) = candidates.lines.iter().position(says_the_same) {
        return Some(noted);
    }
    Some(candidates.add(NewLine::new(Part::Next, &words, OPENING.action)))
}

fn is_named_by_step(candidates: &Candidates, item: &Item, step: usize) -> bool {
    let step_key = text::key(candidates.words(&candidates.lines[step]));
    let item_key = item.key();
    // A word or two of an item may turn up in any step.
    let is_distinctive = item_key.split(' ').count() >= MIN_DISTINCTIVE_WORDS || step_key.starts_with(&item_key);
    is_distinctive && text::has_phrase(&step_key, &item_key)
}

/// A file that is there may be half written, so its item stays next, and the reader learns what would follow it.
fn add_made_items(candidates: &mut Candidates, task: &Task, made: &[MadeItem]) {
    let Some(last) = made.last() else { return };
    let items = &task.checklist.items;
    let describe = |one: &MadeItem| {
        let id = &items[one.item].id;
        if one.file.ends_with(one.name.trim_start_matches('/')) {
            format!("{} ({id})", one.file)
        } else {
            format!("{} in {} ({id})", one.name, one.file)
        }
    };
    let found: Vec<String> = made.iter().map(describe).collect();
    let mut text = format!("Already in the tree: {}.", list_with_more(&found, MAX_MADE_ITEMS, ", "));
    let is_ready = |&index: &usize| task.standings().of(index).is_live() && items[index].state != State::Blocked;
    if let Some(following) = (last.item + 1..items.len()).find(is_ready) {
        let Item { id, text: words, .. } = &items[following];
        text += &format!(
            " If that work is done, next is {id} {}",
            shorten(words, MAX_NAMED_ITEM_CHARS)
        );
    }
    candidates.add(NewLine::whole(
        Part::NextItem,
        &condense::one_line(&text),
        OPENING.action,
    ));
}

/// Work that was put off is no order, even when nothing else is left.
fn name_set_aside_item(candidates: &mut Candidates, item: &Item) -> usize {
    let words = shorten(&item.text, MAX_NAMED_ITEM_CHARS);
    let text = format!("Only work that was set aside is open, first {} {words}", item.id);
    candidates.add(NewLine::whole(Part::Next, &text, OPENING.action))
}

/// Doing an item twice costs more than a look, so the look comes first, and the item follows it.
fn add_check_as_action(candidates: &mut Candidates, item: &Item, evidence: &str) -> usize {
    let text = format!(
        "Check whether {} is still to do, and close it if not: {evidence}.",
        item.id
    );
    let check = candidates.add(NewLine::whole(Part::Next, &condense::one_line(&text), OPENING.action));
    add_leading_item(candidates, item, Part::NextItem);
    check
}

fn add_leading_item(candidates: &mut Candidates, item: &Item, part: Part) -> usize {
    // The checklist shows the item a second time, in its phase, only where there is room to spare.
    let listed = candidates.lines.iter().find(|line| is_line_of(candidates, line, item));
    for piece in listed.map(|line| line.pieces.clone()).unwrap_or_default() {
        let rank = &mut candidates.pieces[piece].rank;
        *rank = rank.max(OPENING.repeated_item);
    }
    let text = condense::within_budget(&item.text, candidates.budget);
    candidates.add_item(item, NewLine::new(part, &text, OPENING.action))
}

fn is_line_of(candidates: &Candidates, line: &Line, item: &Item) -> bool {
    let LineKind::Item { id, .. } = &line.kind else {
        return false;
    };
    let printed = candidates.slice(&candidates.pieces[line.pieces.start].text);
    printed[line.indent..].get(id.clone()) == Some(item.id.as_str())
}

fn add_blocked_items(candidates: &mut Candidates, progress: &Progress) {
    let weights = rank::weights(Part::Blockers);
    let items = progress.task.checklist.items.iter();
    for (position, item) in items.filter(|item| item.state == State::Blocked).enumerate() {
        if position >= MAX_BLOCKED_ITEMS {
            candidates.unread[Part::Blockers] += 1;
            continue;
        }
        let mut text = shorten(&item.text, MAX_NAMED_ITEM_CHARS).to_string();
        if let Some(file) = progress.task.list_file()
            && let Some(reason) = block_reason::of(&file.doc, item)
        {
            text.push_str(&format!(" (blocked: {})", shorten(&reason, MAX_REASON_CHARS)));
        }
        let rank = weights.first + rank::for_position(weights.per_entry, position);
        candidates.add_item(item, NewLine::whole(Part::Blockers, &text, rank));
    }
}
