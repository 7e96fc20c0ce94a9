//! What is known beyond the task's own files. The caller gathers it, since the brief reads no disk and runs no git.

use super::said::Said;
use crate::task::TaskFile;
use crate::task::elsewhere::Elsewhere;
use crate::task::handoffs::Handoff;
use crate::vocabulary::Topic;

#[derive(Default)]
pub struct Facts {
    /// The task's folder, as it is shown.
    pub dir: String,
    /// The names of the other files in that folder.
    pub extras: Vec<String>,
    /// The other live tasks, where this one was a guess among them.
    pub other_live_tasks: Vec<String>,
    /// The other worktrees that are ahead in the task.
    pub worktrees: Vec<Elsewhere>,
    pub warnings: Vec<String>,
    pub pins: Vec<TaskFile>,
    pub handoff: Option<QuotedHandoff>,
    /// What the caller's session has noted while it had no task.
    pub session_note: Vec<NoteSection>,
    pub repositories: Vec<Repository>,
    /// The next item and those after it, for as long as the tree has what they are to make.
    pub made: Vec<MadeItem>,
    /// What hooks saw edited since the notes were saved.
    pub edited: Vec<String>,
    /// Where the project's knowledge is, a line for each place.
    pub pointers: Vec<String>,
    /// The path-scoped rules and nested `CLAUDE.md` files that cover the task's files.
    pub rules: Vec<TaskFile>,
    /// What other work has learned about the task's files, the most needed first.
    pub lessons: Vec<QuotedLesson>,
    pub said: Said,
}

pub struct QuotedLesson {
    pub line: String,
    /// The lesson names one of the task's files, and is not only tied by its own task's.
    pub names_file: bool,
}

pub struct NoteSection {
    pub topic: Topic,
    /// Markdown.
    pub lines: Vec<String>,
}

/// An open item whose work seems to be there.
pub struct MadeItem {
    /// An index into the checklist's items.
    pub item: usize,
    /// The path or the name in code that the item is to make, as it spells it.
    pub name: String,
    /// Where that was found.
    pub file: String,
}

/// A handoff, and the file that holds it.
pub struct QuotedHandoff {
    pub file: TaskFile,
    pub block: Handoff,
    /// The notes were saved after the handoff, so its next steps no longer hold.
    pub is_superseded: bool,
}

#[derive(Debug, Default)]
pub struct Repository {
    /// The repository's folder, where a workspace has several.
    pub folder: Option<String>,
    pub branch: Option<String>,
    /// The rebase or bisect that is under way.
    pub operation: Option<&'static str>,
    pub head: Head,
    /// The newest first.
    pub commits: Vec<Commit>,
    /// The notes are as a commit left them, so their files' times may be those of a checkout.
    pub has_committed_notes: bool,
    /// Each of the task's files that is as a commit left it.
    pub committed_notes: Vec<CommittedNote>,
    /// The commits that came after the notes and are tied to the task, the newest first.
    pub commits_since_notes: Vec<Commit>,
    /// The search ended before it reached the notes, so there may be more.
    pub or_more: bool,
    pub earlier_notes: Option<EarlierNotes>,
    /// The files that the last commits changed, other than notes.
    pub committed_files: Vec<String>,
    /// Uncommitted files that changed after the notes did.
    pub edited: Vec<String>,
    /// The other uncommitted files.
    pub uncommitted: Vec<String>,
    /// Why git did not list the commits or the uncommitted files.
    pub failure: Option<String>,
    pub timed_out: bool,
}

/// One of a task's files, and what git has recorded since it last changed. All paths are as they are shown.
#[derive(Debug, Default)]
pub struct CommittedNote {
    pub path: String,
    /// Its commit also changed files other than notes.
    pub came_with_work: bool,
    /// The hash of its commit, if that is a squashed pull request with work in it.
    pub merged_as: Option<String>,
    /// The task's other files.
    pub notes_changed_since: Vec<String>,
    pub work_changed_since: Vec<String>,
}

/// The task's files as a commit had them, many ticks ago or before the first.
#[derive(Debug)]
pub struct EarlierNotes {
    pub ticks_since: usize,
    pub files: Vec<TaskFile>,
}

/// The commit that is checked out.
#[derive(Debug, Default, PartialEq, Eq)]
pub enum Head {
    #[default]
    Unknown,
    /// The branch has no commit yet.
    Unborn,
    At(String),
}

#[derive(Debug)]
pub struct Commit {
    pub hash: String,
    pub subject: String,
}
