//! "Commit this" and "uncommitted", once git has the notes that say so and the tree is clean.

use std::collections::HashSet;

use crate::brief::candidates::{Candidates, Line, NewLine};
use crate::brief::facts::Repository;
use crate::brief::part::Part;
use crate::brief::rank::{FACTS, FILLER};
use crate::brief::stale_reason::Reason;
use crate::text::{self, WordList};
use crate::vocabulary::note_words::{NEGATION, is_empty_entry};
use crate::vocabulary::{clauses, path_words};

const ORDER: &str = "commit ";
const UNCOMMITTED: WordList = WordList::new("uncommitted|not committed|not yet committed|ready to commit");
/// A longer line, such as "Commit the lock file once the build passes", says more than git can answer.
const MAX_BARE_WORDS: usize = 6;
const CLEAN_TREE: &str = "The tree is clean, though the notes speak of uncommitted work.";

pub fn weigh(candidates: &mut Candidates, repositories: &[Repository]) {
    if !repositories.iter().any(|one| one.has_committed_notes) || !repositories.iter().all(is_clean) {
        return;
    }
    let lines = candidates.lines.iter().enumerate();
    let own_lines = lines.filter(|(_, line)| is_own_note(candidates, line));
    let claims = own_lines.filter(|(_, line)| line.part != Part::Next && says_uncommitted(candidates.words(line)));
    // A paragraph that is mostly about other things keeps its place.
    let (mut past, paragraphs): (Vec<usize>, Vec<usize>) = claims
        .map(|(index, _)| index)
        .partition(|&index| candidates.lines[index].pieces.len() == 1);
    // A later step commits what the steps before it are still to change.
    if let Some(step) = candidates.first_step(Part::Next)
        && is_own_note(candidates, &candidates.lines[step])
        && orders_commit(candidates.words(&candidates.lines[step]))
    {
        past.push(step);
    }
    let bare: Vec<usize> = past
        .iter()
        .copied()
        .filter(|&index| is_bare(candidates, index))
        .collect();

    let places: HashSet<usize> = past.iter().map(|&index| candidates.lines[index].pieces.start).collect();
    candidates.doubt(|_, line| places.contains(&line.pieces.start).then_some(Reason::Committed));
    // Git answers all that a bare line says, so that line is only named under "Left out".
    for index in bare {
        let line = &mut candidates.lines[index];
        line.is_always_wanted = false;
        candidates.pieces[line.pieces.start].rank = FILLER;
    }
    if !paragraphs.is_empty() {
        candidates.add(NewLine::whole(Part::About, CLEAN_TREE, FACTS.warning));
    }
}

pub(super) fn is_clean(repository: &Repository) -> bool {
    repository.failure.is_none() && repository.edited.is_empty() && repository.uncommitted.is_empty()
}

/// Whether the line is in one of the task's own files, and speaks of the present.
pub(super) fn is_own_note(candidates: &Candidates, line: &Line) -> bool {
    let source = line.source.as_ref();
    line.part.can_go_stale() && !line.is_code && source.is_some_and(|source| source.file < candidates.own_file_count)
}

/// "Commit: 4be19c2" and "Commit 4be19c2 broke it" name a commit, and order none.
pub(super) fn orders_commit(words: &str) -> bool {
    let key = text::key(clauses(words).next().unwrap_or_default());
    let object = key.strip_prefix(ORDER).and_then(|rest| rest.split(' ').next());
    object.is_some_and(|word| !word.contains(|c: char| c.is_ascii_digit()))
}

/// "No uncommitted changes" and "Uncommitted: none" agree with git.
fn says_uncommitted(words: &str) -> bool {
    let key = text::key(words);
    if !UNCOMMITTED.occurs_in(&key) {
        return false;
    }
    let mut neighbours = key.split(' ').zip(key.split(' ').skip(1));
    let is_denied =
        neighbours.any(|(before, word)| word == "uncommitted" && (NEGATION.is(before) || before == "nothing"));
    let is_empty_field = words
        .split_once(':')
        .is_some_and(|(_, value)| is_empty_entry(value.trim_matches(['*', ' '])));
    !is_denied && !is_empty_field
}

/// Whether the line is one short clause that orders the commit or ends by saying that there is none.
fn is_bare(candidates: &Candidates, index: usize) -> bool {
    let line = &candidates.lines[index];
    let words = candidates.words(line);
    let key = text::key(words);
    let is_one_clause = !words.trim_end_matches('.').contains([',', ';', '.', '+', '&'])
        && clauses(words).count() == 1
        && !path_words::NEXT_STEP.occurs_in(&key);
    let is_to_the_point = line.part == Part::Next || UNCOMMITTED.phrases().any(|phrase| key.ends_with(phrase));
    is_one_clause && is_to_the_point && !line.has_details && key.split(' ').count() <= MAX_BARE_WORDS
}
