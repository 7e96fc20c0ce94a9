//! Recent work in git: the branch, the last commits, what is uncommitted, and how much of it the notes do not cover.

mod earlier;
mod log;
mod made;
mod ties;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use jiff::civil::Date;

use self::log::{LogScope, LoggedCommit};
pub use self::made::already_made;
use self::ties::Ties;
use crate::brief::{Head, Repository};
use crate::git::commits::CommitsQuery;
use crate::git::status::{StatusQuery, UncommittedFile};
use crate::git::{Explained, Git};
use crate::project::{Location, Project, layout};
use crate::sys::Env;
use crate::sys::process::Failure;
use crate::task::Task;

/// How long git gets, for all its commands together.
const TIMEOUT: Duration = Duration::from_millis(1500);
const SHOWN_COMMITS: usize = 5;
/// The digits of a commit's id that are shown, where git has shortened none.
const SHORT_ID: usize = 7;
const MAX_REPOSITORIES: usize = 6;
/// How far below the project a workspace's repositories are looked for, and among how many of its entries.
const MAX_REPOSITORY_DEPTH: usize = 2;
const MAX_WORKSPACE_ENTRIES: usize = 64;
/// Beyond this many uncommitted files, none is asked when it changed.
const MAX_DATED: usize = 500;

/// Git commands that run while the task's files are read.
pub struct RecentWorkQuery {
    queries: Vec<RepositoryQuery>,
    notes: Vec<PathBuf>,
    deadline: Instant,
}

struct RepositoryQuery {
    git: Git,
    scope: LogScope,
    log: CommitsQuery,
    status: StatusQuery,
}

/// The notes that the work is compared with. Their dates are what the files themselves tell.
#[derive(Clone, Copy, Default)]
pub struct Saved<'a> {
    pub task: Option<&'a Task>,
    /// The task's key files, and those that were edited for it.
    pub files: &'a [String],
    pub modified: Option<SystemTime>,
    pub written: Option<Date>,
}

impl RecentWorkQuery {
    /// Starts on the project's repository and the one that the working folder is in.
    pub fn start(env: &Env, project: &Project, task: Option<&Location>) -> Self {
        let notes = task.map(|task| task.paths().collect()).unwrap_or_default();
        let mut query = Self {
            queries: Vec::new(),
            notes,
            deadline: Instant::now() + TIMEOUT,
        };
        let around = Git::around(&env.cwd);
        let main_checkout = around.as_ref().and_then(Git::main_checkout);
        let is_in_worktree = main_checkout.is_some_and(|main_checkout| project.dir.starts_with(main_checkout));
        if is_in_worktree || env.cwd != project.dir && env.cwd.starts_with(&project.dir) {
            query.add(project, around);
        }
        query.add(project, Git::around(&project.dir));
        query
    }

    /// Adds the repositories inside the project that hold `folders`. A workspace that gives no such hint has all of its
    /// own asked.
    pub fn add_repos_for(&mut self, project: &Project, folders: &[Vec<PathBuf>]) {
        let repository = |dir: &Path| dir.join(".git").exists().then(|| Git { top: dir.to_owned() });
        for list in folders {
            self.add(
                project,
                list.iter().take(MAX_REPOSITORY_DEPTH).find_map(|dir| repository(dir)),
            );
        }
        if self.queries.is_empty() {
            let entries = project
                .dir
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .take(MAX_WORKSPACE_ENTRIES);
            let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            let mut found: Vec<_> = folders.filter_map(|entry| repository(&entry.path())).collect();
            found.sort_by(|a, b| a.top.cmp(&b.top));
            for git in found {
                self.add(project, Some(git));
            }
        }
    }

    fn add(&mut self, project: &Project, git: Option<Git>) {
        let Some(git) = git else { return };
        if self.queries.len() >= MAX_REPOSITORIES || self.queries.iter().any(|query| query.git == git) {
            return;
        }
        let scope = LogScope::new(&git, project, &self.notes);
        let status = StatusQuery::of_paths(&git);
        let log = scope.start_log(&git);
        self.queries.push(RepositoryQuery {
            git,
            scope,
            log,
            status,
        });
    }

    pub fn finish(self, project: &Project, saved: Saved) -> Vec<Repository> {
        self.queries
            .into_iter()
            .map(|query| query.finish(project, saved, self.deadline))
            .collect()
    }
}

impl RepositoryQuery {
    fn finish(self, project: &Project, saved: Saved, deadline: Instant) -> Repository {
        let Self {
            git,
            scope,
            log,
            status,
        } = self;
        let mut repository = Repository {
            folder: (!project.dir.starts_with(&git.top)).then(|| project.display_path(&git.top)),
            branch: git.branch(),
            operation: git.operation(),
            ..Repository::default()
        };
        // The log is ready long before the status, so what follows from it runs while git is still at work.
        let (log, log_failure) = match scope.finish_log(log, &git, project, deadline) {
            Ok(log) => (log, None),
            Err(explained) => (Vec::new(), Some(explained)),
        };
        let after_clean_notes = scope.after_clean_notes(&log, &git, saved, deadline).len();
        if let Some(task) = saved.task {
            repository.earlier_notes = earlier::find(task, &log, &scope, &git, project, deadline);
        }

        let status = status.finish(&git, deadline);
        if let Some(Explained { failure, reason }) = status.as_ref().err().or(log_failure.as_ref()) {
            repository.timed_out = *failure == Failure::TimedOut;
            repository.failure = Some(reason.clone());
        }
        let mut notes_are_dirty = false;
        if let Ok(status) = status {
            let digits = log.first().map_or(SHORT_ID, |newest| newest.commit.id.len());
            repository.head = match status.head {
                Some(id) => Head::At(id.chars().take(digits).collect()),
                None => Head::Unborn,
            };
            add_changed_files(&mut repository, project, &git, &status.files, saved);
            notes_are_dirty = status.files.iter().any(|file| scope.is_note(&file.path));
            let is_unchanged = |note: &&String| status.files.iter().all(|file| file.path != **note);
            let unchanged = scope.notes.iter().filter(is_unchanged);
            repository.committed_notes = unchanged
                .filter_map(|note| log::committed_note(&log, note, &git, project))
                .collect();
        }

        let own_commits = log.iter().filter(|one| one.touches_project);
        repository.commits = own_commits.take(SHOWN_COMMITS).map(LoggedCommit::for_brief).collect();
        repository.has_committed_notes = !notes_are_dirty && log.iter().any(LoggedCommit::touches_notes);

        let later = if notes_are_dirty {
            log::after_saving(&log, saved).len()
        } else {
            after_clean_notes
        };
        if later > 0
            && let Some(task) = saved.task
        {
            let ties = Ties::new(task, saved.files);
            let tied = log[..later].iter().filter(|one| one.is_tied(&ties, project));
            repository.commits_since_notes = tied.map(LoggedCommit::for_brief).collect();
            repository.or_more = later == scope.window;
        }
        repository.committed_files = log.into_iter().flat_map(|one| one.work_files).collect();
        repository
    }
}

/// Sorts what `git status` listed into what changed after the notes were saved, and the rest.
fn add_changed_files(
    repository: &mut Repository,
    project: &Project,
    git: &Git,
    files: &[UncommittedFile],
    saved: Saved,
) {
    for (index, listed) in files.iter().enumerate() {
        let is_nested_repository = listed.path.ends_with('/');
        let path = git.top.join(&listed.path);
        if is_nested_repository || !path.starts_with(&project.dir) || is_bookkeeping(project, &path) {
            continue;
        }
        let is_newer_than_notes = |notes: SystemTime| {
            path.symlink_metadata()
                .and_then(|file| file.modified())
                .is_ok_and(|modified| modified >= notes)
        };
        if index < MAX_DATED && saved.modified.is_some_and(is_newer_than_notes) {
            repository.edited.push(project.display_path(&path));
        } else {
            repository.uncommitted.push(project.display_path(&path));
        }
    }
}

/// The tasks' own files, handoffs and local state, whose changes are not work that the notes could miss.
fn is_bookkeeping(project: &Project, path: &Path) -> bool {
    let bucket = path
        .strip_prefix(&project.root)
        .ok()
        .and_then(|below| below.iter().next());
    bucket.is_some_and(|name| layout::is_bucket(name.to_ascii_lowercase()))
        || path.ends_with(crate::task::handoffs::FILE_NAME)
        || path.starts_with(project.dir.join(layout::LOCAL_STATE))
}
