//! Deletes sessions for good: their journals, what other journals have copied from them, and their other traces.

use std::io;

use anyhow::Result;

use super::{ids, traces};
use crate::error::ErrorKind;
use crate::journal::{Entry, Journal};
use crate::ops::Context;
use crate::project::state::journals::Journals;
use crate::project::state::off_record::OffRecord;
use crate::sys::read;

/// A hook and a transcript may give one event times that are this far apart.
const SLACK_SECONDS: i64 = 5 * 60;

pub enum Forgotten {
    All,
    /// The session whose id starts with this.
    One(String),
}

/// Returns those of `journals` that are gone.
pub fn run<'a>(context: &Context, journals: &'a [Journal], which: &Forgotten) -> Result<&'a [Journal]> {
    let Context { env, project, .. } = context;
    let only = match which {
        Forgotten::All => None,
        Forgotten::One(typed) => Some(ids::find(journals, typed)?),
    };
    let gone = only.map_or(journals, std::slice::from_ref);
    let ids: Vec<&str> = gone.iter().map(|journal| journal.head.session.as_str()).collect();
    // This comes first, so that no hook reads back what is about to go. A fork has the same rows under another id, so
    // their time is closed too.
    let closed = OffRecord::forget(env, project, &ids, only.map_or(0, earliest_start));

    let stored = Journals::new(env, project);
    let cannot_delete = |error| failure("cannot delete what is kept", &error);
    traces::delete(context, only, SLACK_SECONDS).map_err(cannot_delete)?;
    if let Some(journal) = only {
        delete_copies(&stored, journal, journals).map_err(cannot_delete)?;
    }
    // The journals go last, since a second try needs them to find the rest.
    for id in ids {
        stored.forget(id).map_err(cannot_delete)?;
    }
    closed.map_err(|error| failure("what was kept is deleted, but a transcript could bring it back", &error))?;
    Ok(gone)
}

/// The time before which the session cannot have begun.
fn earliest_start(journal: &Journal) -> i64 {
    match journal.entries.iter().min_by_key(|entry| entry.at) {
        // What 0.2.0 kept has no agent, and no true time.
        Some(first)
            if first.telling_message().is_some() && !first.agent.is_empty() && !journal.is_full_of_messages() =>
        {
            first.at - SLACK_SECONDS
        }
        _ => 0,
    }
}

/// A forked session's journal repeats its parent's, up to the fork.
fn delete_copies(stored: &Journals, original: &Journal, journals: &[Journal]) -> io::Result<()> {
    let is_copy = |entry: &Entry| {
        let is_same = |own: &Entry| (own.at - entry.at).abs() <= SLACK_SECONDS && own.deed == entry.deed;
        !entry.deed.text().is_empty() && original.entries.iter().any(is_same)
    };
    for other in journals {
        if other.head.session != original.head.session && other.entries.iter().any(is_copy) {
            stored.update(&other.head.session, |other| {
                other.entries.retain(|entry| !is_copy(entry))
            })?;
        }
    }
    Ok(())
}

fn failure(what: &str, error: &io::Error) -> anyhow::Error {
    ErrorKind::System.error(
        format!("{what}: {}", read::cause(error)),
        "check the state folder's permissions and free space, and run the command again",
    )
}
