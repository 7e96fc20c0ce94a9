//! The last commits of one repository, and how many of them are work that the notes do not cover.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::{Saved, is_bookkeeping};
use crate::git::Git;
use crate::git::commits::{Commit, CommitsQuery, Detail, LogRequest};
use crate::git::file_change::FileChange;
use crate::project::Project;
use crate::sys::relative;

/// How many commits are read, and the most that are counted.
const WINDOW: usize = 20;
/// Where the project is one folder of its repository, most commits may be other people's.
const WINDOW_IN_MONOREPO: usize = 200;

/// What is asked of one repository's log.
pub struct LogScope {
    /// The task's files that lie in this work tree, from its top.
    pub notes: Vec<String>,
    /// The project from the top of the work tree, unless it is the whole of it.
    project_folder: Option<String>,
}

pub struct LoggedCommit {
    pub commit: Commit,
    time: SystemTime,
    pub touches_notes: bool,
    /// It changes something in the project, even if only notes.
    pub touches_project: bool,
    /// It changes something in the project other than the notes of any task.
    is_work: bool,
}

/// How many commits of work came after the notes.
#[derive(Default)]
pub struct Lag {
    pub commits: usize,
    /// Counting stopped at the window's end.
    pub or_more: bool,
}

impl LogScope {
    pub fn new(git: &Git, project: &Project, notes: &[std::path::PathBuf]) -> Self {
        let inside = notes.iter().filter(|path| path.starts_with(&git.top));
        let is_in_subfolder = project.dir != git.top && project.dir.starts_with(&git.top);
        Self {
            notes: inside.map(|path| git.spelling_of(path)).collect(),
            project_folder: is_in_subfolder.then(|| relative(&git.top, &project.dir)),
        }
    }

    pub fn is_note(&self, path: &str) -> bool {
        self.notes.iter().any(|note| note == path)
    }

    fn window(&self) -> usize {
        if self.project_folder.is_some() {
            WINDOW_IN_MONOREPO
        } else {
            WINDOW
        }
    }

    pub fn start_log(&self, git: &Git) -> CommitsQuery {
        let mut paths = Vec::new();
        if let Some(folder) = &self.project_folder {
            paths.push(folder.as_str());
            paths.extend(self.notes.iter().map(String::as_str));
        }
        let request = LogRequest {
            paths: &paths,
            window: Some(self.window()),
            detail: Detail::Names,
            ..LogRequest::default()
        };
        CommitsQuery::start(git, &request)
    }

    /// What a commit with these files is to the project and to the notes.
    pub fn classify(&self, commit: Commit, files: &[FileChange], git: &Git, project: &Project) -> Option<LoggedCommit> {
        let is_work = |file: &FileChange| !is_bookkeeping(project, &git.top.join(&*file.path));
        // Where the project is the whole repository, even an empty commit is its own.
        let is_own_empty_commit = files.is_empty() && self.project_folder.is_none();
        Some(LoggedCommit {
            time: UNIX_EPOCH.checked_add(Duration::from_secs(commit.committed.try_into().ok()?))?,
            commit,
            touches_notes: files.iter().any(|file| self.is_note(&file.path)),
            touches_project: is_own_empty_commit || !files.is_empty(),
            is_work: is_own_empty_commit || files.iter().any(is_work),
        })
    }

    /// `later` are the commits that came after the notes.
    pub fn lag(&self, later: &[LoggedCommit]) -> Lag {
        let work = later.iter().filter(|commit| commit.is_work).count();
        Lag {
            commits: work.min(WINDOW),
            or_more: work > WINDOW || later.len() == self.window(),
        }
    }

    /// The commits after notes that git lists as unchanged. A checkout gives committed files a new time, so their own
    /// commit says more than that.
    pub fn after_clean_notes<'a>(
        &self,
        log: &'a [LoggedCommit],
        git: &Git,
        saved: Saved,
        deadline: Instant,
    ) -> &'a [LoggedCommit] {
        if let Some(notes_commit) = log.iter().position(|commit| commit.touches_notes) {
            return &log[..notes_commit];
        }
        // The notes are older than the window, or were never committed. Git is asked only if nothing else tells which.
        let later = after_saving(log, saved);
        if later.len() < log.len() && self.may_predate_window(log, saved) && git.tracks_any(&self.notes, deadline) {
            log
        } else {
            later
        }
    }

    /// Whether this repository holds notes that may be older than a full window, for all that their own date says.
    fn may_predate_window(&self, log: &[LoggedCommit], saved: Saved) -> bool {
        let oldest = log.get(self.window() - 1);
        let Some(time) = oldest.and_then(|oldest| jiff::Timestamp::try_from(oldest.time).ok()) else {
            return false;
        };
        let oldest_day = jiff::tz::Offset::UTC.to_datetime(time).date();
        !self.notes.is_empty() && saved.written.is_none_or(|written| written <= oldest_day)
    }
}

/// The commits that were made after the notes' files last changed.
pub fn after_saving(log: &[LoggedCommit], saved: Saved) -> &[LoggedCommit] {
    let is_later = |commit: &&LoggedCommit| saved.modified.is_some_and(|saved| commit.time > saved);
    &log[..log.iter().take_while(is_later).count()]
}
