//! The sessions that are being compacted. One may come back under a new id, and this is how it finds its task.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::project::Project;
use crate::sys::Env;

/// All the compactions are one record.
const KEY: &str = "compactions";
/// A compaction that has not ended in this time has failed.
const MAX_SECONDS: i64 = 15 * 60;

#[derive(Deserialize, Serialize)]
struct Compaction {
    session: String,
    transcript: Option<PathBuf>,
    task: Option<String>,
    /// In seconds since the Unix epoch.
    began_at: i64,
}

/// What the compactions under way tell of a session that has just come out of one.
#[derive(Debug, PartialEq, Eq)]
pub enum EarlierTask {
    /// Nothing beyond what the session's own record says.
    Unknown,
    /// The conversation is the same, as its transcript shows.
    Certain { session: String, task: Option<String> },
    /// Every compaction under way had this task.
    Likely(String),
    /// The compactions under way had different tasks.
    Ambiguous,
}

fn store(project: &Project) -> Store {
    Store::in_project(project, "compacting")
}

fn forget_failed(env: &Env, compactions: &mut Vec<Compaction>) {
    let now = env.unix_time();
    compactions.retain(|compaction| (0..MAX_SECONDS).contains(&now.saturating_sub(compaction.began_at)));
}

/// A session with no task is recorded too, so that it is never given another's.
pub fn begin(env: &Env, project: &Project, transcript: Option<&Path>, task: Option<String>) {
    let Some(session) = env.actor.session() else { return };
    let _ = store(project).update_in_place(KEY, |compactions: &mut Vec<Compaction>| {
        forget_failed(env, compactions);
        compactions.retain(|earlier| earlier.session != session);
        compactions.push(Compaction {
            session: session.to_owned(),
            transcript: transcript.map(Path::to_owned),
            task,
            began_at: env.unix_time(),
        });
    });
}

/// Ends the caller's compaction. Only a session whose id `is_new` looks at those of other ids.
pub fn end(env: &Env, project: &Project, transcript: Option<&Path>, is_new: bool) -> EarlierTask {
    let store = store(project);
    let Some(session) = env.actor.session() else {
        return EarlierTask::Unknown;
    };
    if !store.has(KEY) {
        return EarlierTask::Unknown;
    }
    let earlier = store.update_in_place(KEY, |compactions: &mut Vec<Compaction>| {
        forget_failed(env, compactions);
        let kept_its_id = compactions.iter().any(|compaction| compaction.session == session);
        if kept_its_id || !is_new {
            compactions.retain(|compaction| compaction.session != session);
            return EarlierTask::Unknown;
        }
        take_for_new_id(compactions, transcript)
    });
    earlier.unwrap_or(EarlierTask::Unknown)
}

fn take_for_new_id(compactions: &mut Vec<Compaction>, transcript: Option<&Path>) -> EarlierTask {
    let has_same_transcript =
        |compaction: &Compaction| transcript.is_some() && compaction.transcript.as_deref() == transcript;
    if let Some(index) = compactions.iter().rposition(has_same_transcript) {
        let Compaction { session, task, .. } = compactions.remove(index);
        return EarlierTask::Certain { session, task };
    }
    if compactions.windows(2).any(|pair| pair[0].task != pair[1].task) {
        return EarlierTask::Ambiguous;
    }
    let task = compactions.pop().and_then(|compaction| compaction.task);
    task.map_or(EarlierTask::Unknown, EarlierTask::Likely)
}
