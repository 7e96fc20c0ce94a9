//! The lines for what git and the hooks know: branches, commits and changed files.

use super::add_names;
use crate::brief::candidates::{Candidates, NewLine};
use crate::brief::condense::one_line;
use crate::brief::facts::{Commit, Facts, Head, Repository};
use crate::brief::part::Part;
use crate::brief::rank::{self, FACTS};
use crate::text::{list_with_more, plural, shorten};

const MAX_BRANCH_CHARS: usize = 80;
const MAX_NAMED_COMMITS: usize = 3;
const MAX_SUBJECT_CHARS: usize = 80;

pub fn add(candidates: &mut Candidates, facts: &Facts) {
    let weights = rank::weights(Part::Recent);
    for (position, repository) in facts.repositories.iter().enumerate() {
        let rank = weights.first + rank::for_position(weights.per_entry, position);
        let commits = branch_and_commits(repository);
        candidates.add(NewLine {
            unbreakable_prefix: commits.find(": ").map_or(0, |colon| colon + 1),
            ..NewLine::new(Part::Recent, &one_line(&commits), rank + weights.per_entry)
        });
        for caution in cautions(repository) {
            candidates.add(NewLine::whole(Part::Recent, &one_line(&caution), rank));
        }
        add_lag(candidates, repository);
    }
    add_changed_files(candidates, facts);
}

/// This stands in the opening, since it casts doubt on all that follows.
fn add_lag(candidates: &mut Candidates, repository: &Repository) {
    let commits = &repository.commits_since_notes;
    if commits.is_empty() {
        return;
    }
    let count = format!(
        "The notes are behind: {}{} on this task{} since they were saved",
        if repository.or_more { "at least " } else { "" },
        plural(commits.len(), "commit"),
        in_folder(repository)
    );
    let named: Vec<String> = commits.iter().map(hash_and_subject).collect();
    let text = format!("{count}: {}", list_with_more(&named, MAX_NAMED_COMMITS, "; "));
    candidates.add(NewLine {
        unbreakable_prefix: count.len(),
        ..NewLine::new(Part::About, &one_line(&text), FACTS.warning)
    });
}

fn hash_and_subject(commit: &Commit) -> String {
    format!("{} {}", commit.hash, shorten(&commit.subject, MAX_SUBJECT_CHARS))
}

/// " in api" for one of a workspace's repositories, and nothing for a project's only one.
fn in_folder(repository: &Repository) -> String {
    repository
        .folder
        .as_ref()
        .map(|folder| format!(" in {folder}"))
        .unwrap_or_default()
}

fn branch_and_commits(repository: &Repository) -> String {
    let mut text = match &repository.branch {
        Some(branch) => format!("Branch {}", shorten(branch, MAX_BRANCH_CHARS)),
        None if repository.head == Head::Unknown => "Branch unknown".to_owned(),
        None => "Detached HEAD".to_owned(),
    };
    text += &in_folder(repository);
    for (position, commit) in repository.commits.iter().enumerate() {
        let separator = if position == 0 { ": " } else { "; " };
        text += separator;
        text += &hash_and_subject(commit);
    }
    text
}

/// What the reader must know before trusting the list of commits.
fn cautions(repository: &Repository) -> Vec<String> {
    let in_folder = in_folder(repository);
    let mut cautions = Vec::new();
    if let Some(operation) = repository.operation {
        cautions.push(format!("A {operation} is under way{in_folder}."));
    }
    if repository.timed_out {
        cautions.push(format!(
            "Git did not answer in time{in_folder}, so commits or uncommitted files are missing here."
        ));
    } else if let Some(reason) = &repository.failure {
        cautions.push(format!(
            "Commits or uncommitted files{in_folder} are unknown ({reason})."
        ));
    }
    cautions
}

fn add_changed_files(candidates: &mut Candidates, facts: &Facts) {
    let mut edited: Vec<&String> = facts.edited.iter().collect();
    let mut uncommitted: Vec<&String> = Vec::new();
    for repository in &facts.repositories {
        edited.extend(&repository.edited);
        uncommitted.extend(&repository.uncommitted);
    }
    edited.sort_unstable();
    edited.dedup();
    uncommitted.retain(|file| edited.binary_search(file).is_err());

    add_names(
        candidates,
        Part::Recent,
        "Edited since the notes were saved",
        &edited,
        FACTS.edited_files,
    );
    let label = if edited.is_empty() {
        "Uncommitted"
    } else {
        "Also uncommitted"
    };
    add_names(candidates, Part::Recent, label, &uncommitted, FACTS.uncommitted_files);
}
