//! What a session did besides talking, and what git shows of it now.

use std::cmp::Reverse;

use super::quoting::{flat, in_marks, name, quoted};
use super::subject::Subject;
use crate::journal::{Deed, Journal};
use crate::text::{and_more, start_and_end, utf16_len};

const MAX_SUBJECT_CHARS: usize = 90;
const MAX_COMMAND_CHARS: usize = 110;
const MAX_ERROR_CHARS: usize = 100;
/// A shorter error only gives the exit status, as a search that found nothing does.
const MIN_ERROR_WORDS: usize = 4;
const MAX_FAILURES: usize = 2;

/// What has become of a session's work. Whatever git could not tell is empty.
#[derive(Default)]
pub struct GitSince {
    /// The id and the subject of each commit on this branch since the session, the latest first.
    pub commits: Vec<(String, String)>,
    pub last_commit: Option<LastCommit>,
    /// The files that it edited and that this checkout lacks, each with where it went if that is known.
    pub missing: Vec<(String, Option<String>)>,
    /// The files that it edited and that have changes that are not committed.
    pub uncommitted: Vec<String>,
}

/// What is worth saying of the session's last commit.
pub enum LastCommit {
    /// It was made on another branch, and this default branch has it now.
    MergedInto(String),
    NotOnThisBranch,
}

/// A line such as "It edited: a, b, and 3 more".
struct List {
    label: &'static str,
    items: Vec<String>,
    shown: usize,
    /// A list that matters less gets one in this many parts of what the others get.
    divisor: usize,
}

/// Each once, the latest first.
pub fn edited_files(journal: &Journal) -> Vec<&str> {
    let mut files = Vec::new();
    for entry in journal.entries.iter().rev() {
        if let Deed::Edit { file } = &entry.deed
            && !files.contains(&file.as_str())
        {
            files.push(file.as_str());
        }
    }
    files
}

/// The id of the session's last commit, and the branch that it was made on.
pub fn last_commit(journal: &Journal) -> Option<(&str, Option<&str>)> {
    journal.entries.iter().rev().find_map(|entry| match &entry.deed {
        Deed::Commit { id, .. } => Some((id.as_str(), entry.place.branch.as_deref())),
        _ => None,
    })
}

pub fn lines(journal: &Journal, subject: &Subject, git: &GitSince, room: usize) -> String {
    let mut files = edited_files(journal);
    files.sort_by_cached_key(|file| Reverse(subject.words_shared_with(file)));
    files.retain(|file| git.missing.iter().all(|(missing, _)| missing != file));
    let (uncommitted, others): (Vec<&str>, Vec<&str>) = files
        .iter()
        .partition(|file| git.uncommitted.iter().any(|one| one == *file));
    let missing = git.missing.iter().map(|(file, target)| match target {
        Some(target) => format!("{} (moved to {})", name(file), name(target)),
        None => name(file),
    });
    let commit = |(id, subject): (&str, &str)| format!("{} {}", name(id), quoted(subject, MAX_SUBJECT_CHARS));
    let mut own_commits: Vec<(&str, &str)> = commits(journal).collect();
    // An amended or rebased commit comes again under a new id.
    own_commits.dedup_by_key(|(_, subject)| *subject);
    let since = git.commits.iter().map(|(id, subject)| commit((id, subject)));
    let mut lists = [
        List::new("It edited, not committed now", uncommitted.into_iter().map(name)),
        List::new("It edited", others.into_iter().map(name)),
        List::new("It edited, not in this checkout now", missing),
        List::new("It committed, latest first", own_commits.into_iter().map(commit)),
        List::new("Commands that failed", failures(journal).into_iter()).lesser(),
        List::new("Git now", git.last_commit.iter().map(fate)),
        List::new("Committed on this branch since, latest first", since).lesser(),
    ];
    // The list that stays shortest grows first, so that a long one crowds no other out.
    let mut left = room;
    let mut growing: Vec<&mut List> = lists.iter_mut().collect();
    while let Some(shortest) = (0..growing.len()).min_by_key(|&index| growing[index].len_with_one_more()) {
        if !growing[shortest].grow(&mut left) {
            growing.remove(shortest);
        }
    }
    lists.iter().map(List::line).collect()
}

/// The latest first.
fn commits(journal: &Journal) -> impl Iterator<Item = (&str, &str)> {
    journal.entries.iter().rev().filter_map(|entry| match &entry.deed {
        Deed::Commit { id, subject } => Some((id.as_str(), subject.as_str())),
        _ => None,
    })
}

fn fate(commit: &LastCommit) -> String {
    match commit {
        LastCommit::MergedInto(branch) => format!("its commits were merged into {}", name(branch)),
        LastCommit::NotOnThisBranch => "this branch lacks its last commit, unless that was squashed or rebased".into(),
    }
}

/// The latest first: those for which another command worked, and one that the session was left with.
fn failures(journal: &Journal) -> Vec<String> {
    let last_reply = journal
        .entries
        .iter()
        .rfind(|entry| matches!(entry.deed, Deed::Reply { .. }));
    let shown = |text: &str, max_chars| in_marks(&start_and_end(&flat(text), max_chars));
    let mut lines = Vec::new();
    for failure in journal.failures().iter().rev() {
        let Deed::Command { text, error } = &failure.failed.deed else {
            continue;
        };
        let outcome = match failure.worked.map(|worked| worked.deed.text()) {
            // The same command passed once the code was mended, which teaches nothing.
            Some(worked) if worked == text => continue,
            Some(worked) => format!(
                ", and a similar command then worked, {}",
                shown(worked, MAX_COMMAND_CHARS)
            ),
            None if last_reply.is_some_and(|reply| reply.at > failure.failed.at) => continue,
            None => String::new(),
        };
        let error = error.as_deref().unwrap_or_default();
        // A script of several lines is not run again.
        if error.split_whitespace().count() < MIN_ERROR_WORDS || text.contains('\n') {
            continue;
        }
        let error = shown(error, MAX_ERROR_CHARS);
        lines.push(format!("{} with {error}{outcome}", shown(text, MAX_COMMAND_CHARS)));
    }
    lines.truncate(MAX_FAILURES);
    lines
}

impl List {
    fn new(label: &'static str, items: impl Iterator<Item = String>) -> Self {
        Self {
            label,
            items: items.collect(),
            shown: 0,
            divisor: 1,
        }
    }

    fn lesser(self) -> Self {
        Self { divisor: 2, ..self }
    }

    fn len_with_one_more(&self) -> usize {
        self.items.iter().take(self.shown + 1).map(String::len).sum::<usize>() * self.divisor
    }

    /// Shows one more item, if there is one and it fits into what is `left`.
    fn grow(&mut self, left: &mut usize) -> bool {
        if self.shown == self.items.len() {
            return false;
        }
        let old_len = utf16_len(&self.line());
        self.shown += 1;
        let Some(rest) = (*left + old_len).checked_sub(utf16_len(&self.line())) else {
            self.shown -= 1;
            return false;
        };
        *left = rest;
        true
    }

    fn line(&self) -> String {
        if self.shown == 0 {
            return String::new();
        }
        let mut items = self.items[..self.shown].join("; ");
        if self.shown < self.items.len() {
            items += &format!("; {}", and_more(self.items.len() - self.shown));
        }
        format!("{}: {items}\n", self.label)
    }
}
