//! What the rules may ask of the world outside a task's text. Where the answer is unknown, a rule stays silent.

use jiff::civil::Date;

use crate::markdown::Document;
use crate::task::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    Unknown,
}

/// When a task's content last changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskAge {
    Uncommitted,
    Committed {
        authored: Date,
        /// Later than `authored` if the commit was amended or rebased.
        committed: Date,
    },
    /// Git does not track the files, and this is when one was last modified.
    Modified(Date),
    /// Git tracks the files and cannot date them, as in a shallow clone. Their times are those of the checkout.
    Unknown,
}

/// How key files have moved on since a task last changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyFileChanges {
    /// How many commits changed any of them.
    pub commits: usize,
    /// The short id of the latest of those commits.
    pub latest_commit: Option<String>,
    /// The indexes of the paths that changed.
    pub changed: Vec<usize>,
    /// The run is limited to changes since a revision, and one of the paths has changed after both that and the task.
    pub in_range: bool,
}

/// Where a file that is gone went.
pub struct NewName {
    pub path: String,
    /// False where the file was split, or where another file could as well be its successor.
    pub is_sure: bool,
}

/// One task's past and surroundings. A `path` is as the notes spell it: from the project, from the task's folder, or
/// just its end.
pub trait History {
    fn age(&self) -> TaskAge;

    /// The day of the task's first commit, or today if that is still to come. `None` where git cannot tell.
    fn begun(&self) -> Option<Date>;

    /// Whether the notes may be as old as `day`, though git dates them later: nobody has worked on them since a commit
    /// brought them in with other tasks, and the repository was there by `day`.
    fn may_date_from(&self, day: Date) -> bool;

    /// The name of the folder for tasks that are being worked on, if the role's file is in it. A task that is named by
    /// its path may be anywhere.
    fn live_tasks_folder(&self, role: Role) -> Option<&'static str>;

    /// Whether the role's file was there on `day`, and `test` accepts each committed version in force from then on.
    /// `test` sees them oldest first, and need not be shown one that equals the work tree's.
    fn has_held(&self, role: Role, day: Date, test: &mut dyn FnMut(&Document) -> bool) -> Answer;

    /// Unknown for a path that lies out of sight: outside the project, or in a submodule that is not checked out.
    fn exists(&self, path: &str) -> Answer;

    /// For a path that does not exist, whether git ever tracked it.
    fn once_existed(&self, path: &str) -> Answer;

    /// Whether git would ignore the path, so that its absence from a checkout means nothing.
    fn is_ignored(&self, path: &str) -> Answer;

    /// What to write in place of a path that was renamed.
    fn new_name(&self, path: &str) -> Option<NewName>;

    /// How many lines the file has, if the path means just one.
    fn line_count(&self, path: &str) -> Option<usize>;

    fn key_file_changes(&self, paths: &[&str]) -> KeyFileChanges;

    /// Whether the path means just one file, which was first committed after the role's file was, along with it, or
    /// just before.
    fn was_added_since(&self, role: Role, path: &str) -> bool;

    /// For a path that does not exist, whether its file went before the role's file was first committed.
    fn was_gone_before(&self, role: Role, path: &str) -> bool;

    /// The folders that the notes leave out before the path of a file that is or was there, if they give just its end.
    fn omitted_folders(&self, path: &str) -> Option<String>;

    /// Whether any folder has or had a file of this name, apart from its case, punctuation, number and extension.
    fn has_namesake(&self, path: &str) -> bool;

    /// Whether the run is limited to the changes since a revision, and none of them is work on this task's notes.
    fn is_bystander(&self) -> bool;

    /// Whether the path has changed since that revision.
    fn is_in_range(&self, path: &str) -> bool;
}
