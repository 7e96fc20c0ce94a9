//! The commits that a session's shell command made.

use std::time::{Duration, Instant};

use crate::git::Git;
use crate::git::commits::{CommitsQuery, Detail, LogRequest};
use crate::journal::Deed;
use crate::project::state::journals::Journals;
use crate::session::hook::Hook;

const MAX_COMMITS: usize = 10;
const GIT_PATIENCE: Duration = Duration::from_secs(1);
/// How many of the latest sessions may be at work in the same checkout.
const MAX_OVERLAPPING_SESSIONS: usize = 4;

/// The oldest first. A commit that a journal has already is left out: its own session's hook came first.
pub fn made_since(hook: &Hook, since: i64) -> Vec<Deed> {
    let Some(git) = Git::around(&hook.env.cwd) else {
        return Vec::new();
    };
    let request = LogRequest {
        window: Some(MAX_COMMITS),
        detail: Detail::Names,
        ..LogRequest::default()
    };
    let log = CommitsQuery::start(&git, &request).finish(&git, Instant::now() + GIT_PATIENCE);
    let mut deeds = Vec::new();
    for (commit, _) in log.unwrap_or_default().iter().rev() {
        // A checkout, a pull or a rebase brings commits that were written earlier.
        if commit.authored >= since {
            deeds.push(Deed::commit(&commit.id, &commit.subject));
        }
    }
    if !deeds.is_empty() {
        let journals = Journals::new(hook.env, hook.project);
        for journal in journals.latest_first().take(MAX_OVERLAPPING_SESSIONS) {
            deeds.retain(|deed| journal.entries.iter().all(|entry| entry.deed != *deed));
        }
    }
    deeds
}
