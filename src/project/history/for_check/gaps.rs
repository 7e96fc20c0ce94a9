//! What a run had to do without, such as the history that a shallow clone lacks, in words for the user.

use anyhow::Result;

use super::repos::Repos;
use crate::error::ErrorKind;
use crate::git::log::{Cutoff, MAX_READING_TIME};
use crate::git::repo::Repo;
use crate::git::stream;
use crate::project::Project;
use crate::project::history::UNSHALLOW;
use crate::sys::process::Failure;
use crate::text::visible::PrintablePath;

const NEEDS_HISTORY: &str = "dead-reference, already-made, unbacked-tick, notes-behind and the age of doing items";
pub const UNTRACKED_IN_NO_RANGE: &str = "git cannot tell whether notes that it does not track, such as private ones, \
    have changed since a revision, so they were checked only for changed files that they name; to check them in full, \
    give no revision";

pub fn describe(project: &Project, repos: &Repos, used_file_times: bool) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    let opened = repos.opened();
    for repo in &opened {
        if let Some(gap) = gap_of(repo)? {
            notes.push(format!("{} {gap}", name_of(repo, project, repos)));
        }
    }
    if used_file_times {
        let skipped = if opened.is_empty() {
            ", and the rules that need history are skipped"
        } else {
            ""
        };
        notes.push(format!(
            "a task that git does not track is dated by the later of its written date and its files' times{skipped}"
        ));
    }
    Ok(notes)
}

/// The rest of a sentence that begins with the repository's name, if some of its history is missing.
fn gap_of(repo: &Repo) -> Result<Option<String>> {
    let gap = match repo.cutoff() {
        Some(Cutoff::Failed(Failure::TimedOut)) => return Err(hung_error(repo)),
        Some(Cutoff::Shallow) => missing_history("is a shallow clone", UNSHALLOW),
        Some(Cutoff::Failed(Failure::NotInstalled)) => missing_history("cannot be read without git", "install git"),
        Some(Cutoff::Failed(Failure::Refused)) => missing_history("cannot be read by git", &repo.refusal()),
        Some(Cutoff::TooLong) => missing_history(
            "has more history than git can list in time",
            &format!("`git gc` may bring that under {} seconds", MAX_READING_TIME.as_secs()),
        ),
        None if repo.batch_failure().is_some() => {
            "lacks earlier versions of files, as a partial clone does, so renames and the age of doing items may be \
            missed; clone it without --filter"
                .to_owned()
        }
        None => return Ok(None),
    };
    Ok(Some(gap))
}

fn missing_history(cause: &str, cure: &str) -> String {
    format!(
        "{cause}. Where history is missing, a task's age is its written date, and {NEEDS_HISTORY} are skipped; {cure}"
    )
}

fn name_of(repo: &Repo, project: &Project, repos: &Repos) -> String {
    match repos.locate_folder(&project.dir) {
        Some(own) if own.repo.git == repo.git => "this repository".to_owned(),
        _ => format!("the repository {}", project.display_path(&repo.git.top)),
    }
}

pub fn hung_error(repo: &Repo) -> anyhow::Error {
    ErrorKind::System.error(
        format!(
            "git gave no answer for {} seconds in {}",
            stream::TIMEOUT.as_secs(),
            repo.git.top.printable()
        ),
        "the check is not complete; see that `git status` and `git log -1` work there, and run it again",
    )
}
