//! The last commits of one repository, and which of them are work that the notes do not cover.

use std::cell::OnceCell;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::ties::Ties;
use super::{Saved, is_bookkeeping};
use crate::brief;
use crate::git::commits::{Commit, CommitsQuery, Detail, LogRequest};
use crate::git::file_change::FileChange;
use crate::git::{Explained, Git};
use crate::project::Project;
use crate::sys::relative;

/// How many commits are read. Git lists that many in about the time that its status takes beside it.
const WINDOW: usize = 40;
/// For a project that is one folder of its repository, where most commits may be other people's.
const WIDE_WINDOW: usize = 200;

/// What is asked of one repository's log.
pub struct LogScope {
    /// The task's files that lie in this work tree, from its top.
    pub notes: Vec<String>,
    /// The project from the top of the work tree, unless it is the whole of it.
    project_folder: Option<String>,
    pub window: usize,
    tracks_notes: OnceCell<bool>,
}

pub struct LoggedCommit {
    pub commit: Commit,
    time: SystemTime,
    /// The task's files that it changes, from the top of the work tree.
    notes: Vec<String>,
    /// It changes something in the project, even if only notes.
    pub touches_project: bool,
    /// What it changes other than the notes of any task, from the project's folder.
    pub work_files: Vec<String>,
    touches_any_notes: bool,
}

impl LoggedCommit {
    pub fn touches_notes(&self) -> bool {
        !self.notes.is_empty()
    }

    /// A forge ends the subject of a squashed pull request with its number, as in "Add the chart (#12)".
    fn is_squashed_merge(&self) -> bool {
        let ending = self
            .commit
            .subject
            .strip_suffix(')')
            .and_then(|rest| rest.rsplit_once("(#"));
        ending.is_some_and(|(_, number)| number.parse::<u32>().is_ok())
    }

    /// Whether the commit is work on the task.
    pub fn is_tied(&self, ties: &Ties, project: &Project) -> bool {
        let changes_only_notes = self.touches_any_notes && self.work_files.is_empty();
        if !self.touches_project || changes_only_notes {
            return false;
        }
        // Every task has an item 1.2, and a commit that changes another task's notes means that task's.
        let is_of_other_task = self.touches_any_notes && !self.touches_notes();
        ties.is_named_in(&self.commit.subject)
            || !is_of_other_task && ties.has_id_in(&self.commit.subject)
            || self.work_files.iter().any(|file| ties.has_file(file, project))
    }

    pub fn for_brief(&self) -> brief::Commit {
        brief::Commit {
            hash: self.commit.id.to_string(),
            subject: self.commit.subject.to_string(),
        }
    }
}

impl LogScope {
    pub fn new(git: &Git, project: &Project, notes: &[std::path::PathBuf]) -> Self {
        let inside = notes.iter().filter(|path| path.starts_with(&git.top));
        let is_in_subfolder = project.dir != git.top && project.dir.starts_with(&git.top);
        Self {
            notes: inside.map(|path| git.spelling_of(path)).collect(),
            project_folder: is_in_subfolder.then(|| relative(&git.top, &project.dir)),
            window: if is_in_subfolder { WIDE_WINDOW } else { WINDOW },
            tracks_notes: OnceCell::new(),
        }
    }

    pub fn is_note(&self, path: &str) -> bool {
        self.notes.iter().any(|note| note == path)
    }

    pub fn start_log(&self, git: &Git) -> CommitsQuery {
        let mut paths = Vec::new();
        if let Some(folder) = &self.project_folder {
            paths.push(folder.as_str());
            paths.extend(self.notes.iter().map(String::as_str));
        }
        let request = LogRequest {
            paths: &paths,
            window: Some(self.window),
            detail: Detail::Names,
            ..LogRequest::default()
        };
        CommitsQuery::start(git, &request)
    }

    pub fn finish_log(
        &self,
        log: CommitsQuery,
        git: &Git,
        project: &Project,
        deadline: Instant,
    ) -> Result<Vec<LoggedCommit>, Explained> {
        let commits = log.finish(git, deadline)?.into_iter();
        Ok(commits
            .filter_map(|(commit, files)| self.classify(commit, &files, git, project))
            .collect())
    }

    /// What a commit with these files is to the project and to the notes.
    fn classify(&self, commit: Commit, files: &[FileChange], git: &Git, project: &Project) -> Option<LoggedCommit> {
        let paths = files.iter().map(|file| git.top.join(&*file.path));
        let work = paths.filter(|path| !is_bookkeeping(project, path));
        let work_files: Vec<String> = work.map(|path| project.display_path(&path)).collect();
        // Where the project is the whole repository, even an empty commit is its own.
        let is_own_empty_commit = files.is_empty() && self.project_folder.is_none();
        Some(LoggedCommit {
            time: UNIX_EPOCH.checked_add(Duration::from_secs(commit.committed.try_into().ok()?))?,
            commit,
            notes: files
                .iter()
                .map(|file| &*file.path)
                .filter(|path| self.is_note(path))
                .map(str::to_owned)
                .collect(),
            touches_project: is_own_empty_commit || !files.is_empty(),
            touches_any_notes: work_files.len() < files.len(),
            work_files,
        })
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
        if let Some(notes_commit) = log.iter().position(LoggedCommit::touches_notes) {
            return &log[..notes_commit];
        }
        // The notes are older than the window, or were never committed. Git is asked only if nothing else tells which.
        let later = after_saving(log, saved);
        if later.len() < log.len() && self.may_predate_window(log, saved) && self.tracks_notes(git, deadline) {
            log
        } else {
            later
        }
    }

    fn tracks_notes(&self, git: &Git, deadline: Instant) -> bool {
        *self.tracks_notes.get_or_init(|| git.tracks_any(&self.notes, deadline))
    }

    /// Whether this repository holds notes that may be older than a full window, for all that their own date says.
    fn may_predate_window(&self, log: &[LoggedCommit], saved: Saved) -> bool {
        let oldest = log.get(self.window - 1);
        let Some(time) = oldest.and_then(|oldest| jiff::Timestamp::try_from(oldest.time).ok()) else {
            return false;
        };
        let oldest_day = jiff::tz::Offset::UTC.to_datetime(time).date();
        !self.notes.is_empty() && saved.written.is_none_or(|written| written <= oldest_day)
    }
}

/// What the log tells of one of the task's files that git lists as unchanged. None if it has no commit of any of them.
pub fn committed_note(log: &[LoggedCommit], note: &str, git: &Git, project: &Project) -> Option<brief::CommittedNote> {
    if !log.iter().any(LoggedCommit::touches_notes) {
        return None;
    }
    let shown = |path: &str| project.display_path(&git.top.join(path));
    let position = log.iter().position(|one| one.notes.iter().any(|path| path == note));
    let later = &log[..position.unwrap_or(log.len())];
    let with_work = position.map(|own| &log[own]).filter(|own| !own.work_files.is_empty());
    Some(brief::CommittedNote {
        path: shown(note),
        came_with_work: with_work.is_some(),
        merged_as: with_work
            .filter(|own| own.is_squashed_merge())
            .map(|own| own.commit.id.to_string()),
        notes_changed_since: later
            .iter()
            .flat_map(|one| &one.notes)
            .map(|path| shown(path))
            .collect(),
        work_changed_since: later.iter().flat_map(|one| one.work_files.clone()).collect(),
    })
}

/// The commits that were made after the notes' files last changed.
pub fn after_saving<'a>(log: &'a [LoggedCommit], saved: Saved) -> &'a [LoggedCommit] {
    let is_later = |commit: &&LoggedCommit| saved.modified.is_some_and(|saved| commit.time > saved);
    &log[..log.iter().take_while(is_later).count()]
}
