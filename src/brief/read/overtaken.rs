//! Whether the work has overtaken what would lead the brief: the notes' first step, or the checklist's next item.

use std::path::Path;

use super::committed::{is_clean, is_own_note, orders_commit};
use super::progress::Progress;
use crate::brief::candidates::{Candidates, Line};
use crate::brief::facts::{CommittedNote, Facts};
use crate::brief::part::Part;
use crate::brief::rank;
use crate::brief::stale_reason::Reason;
use crate::task::notes::plain;
use crate::task::saved_mark::SavedMark;
use crate::task::ticks::Ticks;
use crate::task::{Item, Standing, State, Status, Task, TaskFile, mentions, new_files};
use crate::text::{self, plural};
use crate::vocabulary::dates;
use crate::vocabulary::note_words::START;

/// One tick may be preparation.
const MIN_TICKS_OF_BEGUN_PHASE: usize = 2;
/// Fewer ticks in later phases may be work that was done out of turn.
const MIN_LATER_TICKS: usize = 5;
/// How many open items are searched for the order to commit what has been merged.
const ITEMS_UP_TO_MERGE: usize = 8;

/// Moves the steps that are in doubt to "May be out of date", and leaves the lead to the checklist's next item.
pub fn weigh_steps(candidates: &mut Candidates, progress: &Progress, facts: &Facts) {
    let task = progress.task;
    let has_item_to_lead = progress
        .next
        .is_some_and(|item| task.standing_of(item) != Standing::SetAside);
    let Some(first) = candidates.first_step(Part::Next) else {
        return;
    };
    let step = &candidates.lines[first];
    if !has_item_to_lead || task.status() != Status::Active || !is_own_note(candidates, step) {
        return;
    }
    let Some(source) = &step.source else { return };
    let file = candidates.files[source.file];

    let mut doubted = Vec::new();
    let mut reason = against_step(candidates, step, task, facts);
    if reason.is_some() {
        doubted.push(step.pieces.start);
    } else if let Some(against_all) = against_file(file, step, task, facts) {
        reason = Some(against_all);
        // The ticks vouch for a step that names open work, and so for those after it.
        let ticks = Ticks::new(task);
        let names_open_work = |line: &Line| {
            let named = ticks.named_in(&plain(candidates.words(line)));
            // A span such as "Phases 1-6" sums the work up, and points at no part of it.
            let is_all_open = named.iter().all(|work| !work.is_closed);
            named
                .iter()
                .any(|work| !work.is_closed && (is_all_open || !work.is_heading))
        };
        let is_in_file = |line: &Line| line.source.as_ref().is_some_and(|other| other.file == source.file);
        let lines = candidates.lines[first..].iter();
        let steps = lines.filter(|line| line.part == Part::Next && line.is_step && is_in_file(line));
        doubted.extend(
            steps
                .take_while(|line| !names_open_work(line))
                .map(|line| line.pieces.start),
        );
    }
    if doubted.is_empty() {
        return;
    }
    candidates.doubt(|_, line| doubted.binary_search(&line.pieces.start).ok().and(reason));
    // The step that would have led is quoted however many other lines are in doubt.
    let headline = candidates.lines[first].pieces.start;
    candidates.pieces[headline].rank = rank::weights(Part::OutOfDate).first;
    for line in &mut candidates.lines {
        line.is_step = false;
    }
}

/// What speaks against this one step: it starts a phase that is under way, or makes files that are there.
fn against_step(candidates: &Candidates, step: &Line, task: &Task, facts: &Facts) -> Option<Reason> {
    let source = step.source.as_ref()?;
    let doc = &candidates.files[source.file].doc;
    if SavedMark::of_section(doc, source.section).is_none() && starts_begun_phase(candidates.words(step), task) {
        return Some(Reason::WorkHasBegun);
    }
    let mut blocks = doc.body(source.section).iter();
    let block = blocks.find(|block| block.text.contains(&source.range.start))?;
    let files = new_files::to_make(doc, block);
    let is_there = |path: &&str| {
        let committed = facts.repositories.iter().flat_map(|one| &one.committed_files);
        let own = task.files().map(|(_, file)| &file.path);
        own.chain(committed).any(|file| Path::new(file).ends_with(path))
    };
    (!files.is_empty() && files.iter().all(is_there)).then_some(Reason::InTheTree)
}

/// "Begin Phase 1" does, once that phase has ticks.
fn starts_begun_phase(words: &str, task: &Task) -> bool {
    let key = text::key(words);
    let (Some(file), [named]) = (task.list_file(), &mentions::find(words)[..]) else {
        return false;
    };
    if !START.starts(&key) {
        return false;
    }
    let is_named = |section: usize| {
        mentions::leading(&file.doc.sections()[section].title).is_some_and(|title| title.name() == named.name())
    };
    let phases = task.checklist.phases.iter();
    let items = phases
        .filter(|phase| file.doc.ancestry(phase.section).any(is_named))
        .flat_map(|phase| task.checklist.items_of(phase));
    items.filter(|item| item.state == State::Done).count() >= MIN_TICKS_OF_BEGUN_PHASE
}

/// What speaks against all the steps of a file: a merge, or the checklist, came after it.
fn against_file(file: &TaskFile, step: &Line, task: &Task, facts: &Facts) -> Option<Reason> {
    let list = task.list_file()?;
    if let Some(note) = committed(file, facts) {
        // A long task has many pull requests, and a step that `update` saved is meant for whoever comes after each.
        if note.merged_as.is_some() && !step.is_always_wanted {
            return Some(Reason::Merged);
        }
        if note.notes_changed_since.contains(&list.path) && !note.work_changed_since.is_empty() {
            return Some(Reason::ReplacedByChecklist);
        }
    }
    // A single tick moves the checklist's date, which is too little against a step that `update` may have saved.
    let written = dates::last_updated(&file.doc)?;
    (!step.is_always_wanted && written < dates::last_updated(&list.doc)?).then_some(Reason::ReplacedByChecklist)
}

/// Why the next item may need no more than a tick, in words that follow a colon.
pub fn against_item(task: &Task, item: &Item, facts: &Facts) -> Option<String> {
    if item.state != State::Open {
        return None;
    }
    if !facts.made.is_empty() {
        return Some("what it makes is in the tree".to_owned());
    }
    if let Some(found) = against_item_in_git(task, item, facts) {
        return Some(found);
    }
    let later_ticks = task.standings().ticks_beyond_next;
    (later_ticks >= MIN_LATER_TICKS).then(|| format!("later phases have {}", plural(later_ticks, "tick")))
}

fn against_item_in_git(task: &Task, item: &Item, facts: &Facts) -> Option<String> {
    let list = task.list_file()?;
    let note = committed(list, facts)?;
    let named = new_files::named(&list.doc, item);
    let is_named = |file: &&String| named.iter().any(|path| Path::new(file).ends_with(path));
    if let Some(file) = note.work_changed_since.iter().find(is_named) {
        return Some(format!("{file} was committed after the checklist"));
    }
    if !note.came_with_work || !facts.repositories.iter().all(is_clean) {
        return None;
    }
    // The items up to a commit cannot be ticked in that commit.
    let items = &task.checklist.items;
    let upcoming = items[task.standings().next?..].iter();
    let open = upcoming.filter(|one| one.state == State::Open);
    let commit = open.take(ITEMS_UP_TO_MERGE).position(|one| orders_commit(&one.text))?;
    match &note.merged_as {
        Some(hash) => Some(format!("the work was merged as {hash}")),
        None => (commit == 0).then(|| "the work is committed".to_owned()),
    }
}

fn committed<'a>(file: &TaskFile, facts: &'a Facts) -> Option<&'a CommittedNote> {
    let mut notes = facts.repositories.iter().flat_map(|one| &one.committed_notes);
    notes.find(|note| note.path == file.path)
}
