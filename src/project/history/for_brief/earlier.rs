//! The task's files as they were several ticks ago. What has not changed since then is older than that work.

use std::time::Instant;

use enum_map::EnumMap;

use super::log::{LogScope, LoggedCommit};
use crate::brief::EarlierNotes;
use crate::git::Git;
use crate::git::cat_file::BlobReader;
use crate::markdown::Document;
use crate::project::Project;
use crate::task::{State, Task, TaskFile};

/// Notes are seldom saved at every tick, so fewer than this leave them current.
const MANY_TICKS: usize = 5;
/// How many commits of the notes are looked behind.
const MAX_COMMITS: usize = 8;

/// The newest committed version that is many ticks behind the task, or has no tick at all. This starts one git, and
/// none where the log has no commit of the notes.
pub fn find(
    task: &Task,
    log: &[LoggedCommit],
    scope: &LogScope,
    git: &Git,
    project: &Project,
    deadline: Instant,
) -> Option<EarlierNotes> {
    let ticks = count_ticks(task);
    let mut commits = log.iter().filter(|one| one.touches_notes()).peekable();
    if ticks == 0 || commits.peek().is_none() {
        return None;
    }
    let blobs = BlobReader::new(git.clone()).until(deadline);
    let read = |revision: &str, file: &TaskFile| {
        let in_repository = |note: &&String| git.top.join(note) == project.dir.join(&file.path);
        let bytes = blobs.read_at(revision, scope.notes.iter().find(in_repository)?)?;
        Some(TaskFile {
            path: file.path.clone(),
            doc: Document::decode(bytes).ok()?,
        })
    };
    let list = task.list_file()?;
    let parents = commits.take(MAX_COMMITS).map(|one| format!("{}^", one.commit.id));
    // The last ticks may not be committed yet, so the search starts at the last commit.
    for revision in std::iter::once("HEAD".to_owned()).chain(parents) {
        let earlier_list = read(&revision, list)?;
        if earlier_list.doc.text() == list.doc.text() {
            continue;
        }
        let mut files = EnumMap::default();
        files[task.checklist.role] = Some(earlier_list);
        let ticks_then = count_ticks(&Task::with_conventions(&task.name, files, task.conventions));
        let ticks_since = ticks.saturating_sub(ticks_then);
        if ticks_then == 0 || ticks_since >= MANY_TICKS {
            let files = task.files().filter_map(|(_, file)| read(&revision, file)).collect();
            return Some(EarlierNotes { ticks_since, files });
        }
    }
    None
}

fn count_ticks(task: &Task) -> usize {
    let items = task.checklist.items.iter();
    items.filter(|item| item.state == State::Done).count()
}
