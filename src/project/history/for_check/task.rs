//! One task's `check::History`.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use jiff::civil::Date;
use unicode_normalization::UnicodeNormalization;

use super::last_change::{LastChange, OwnFile, modified_time};
use super::mention::{PathMention, PathTarget};
use super::repos::RepoPath;
use super::{ProjectHistory, versions};
use crate::check::{Answer, History, KeyFileChanges, NewName, TaskAge};
use crate::git::repo::Repo;
use crate::markdown::Document;
use crate::project::{Location, layout};
use crate::sys::resolve;
use crate::task::Role;

/// How many digits of a commit's id are shown.
const SHORT_ID_DIGITS: usize = 7;
/// A folder nearer the top than this, such as `src/`, changes with all work, so it says nothing about one task's.
const MIN_KEY_FOLDER_DEPTH: usize = 2;
/// Notes are often committed a few days after the work that they planned.
const NOTES_LAG_SECONDS: i64 = 3 * 24 * 60 * 60;

pub struct TaskHistory<'a> {
    shared: &'a ProjectHistory<'a>,
    location: &'a Location,
    last_change: OnceCell<LastChange>,
    task_dir_names: OnceCell<HashSet<OsString>>,
    /// The answers of `target`.
    targets: RefCell<HashMap<String, PathTarget>>,
}

/// Orders commits from old to new, across repositories.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CommitRecency {
    committed: i64,
    log_index: Reverse<usize>,
    short_id: String,
}

impl CommitRecency {
    fn of(repo: &Repo, log_index: usize) -> Self {
        let commit = &repo.log().commits[log_index];
        Self {
            committed: commit.committed,
            log_index: Reverse(log_index),
            short_id: commit.id.chars().take(SHORT_ID_DIGITS).collect(),
        }
    }
}

impl<'a> TaskHistory<'a> {
    pub fn new(shared: &'a ProjectHistory<'a>, location: &'a Location) -> Self {
        Self {
            shared,
            location,
            last_change: OnceCell::new(),
            task_dir_names: OnceCell::new(),
            targets: RefCell::default(),
        }
    }

    /// Whether one of the task's own files has changed since the run's revision.
    pub fn has_own_file_in_range(&self) -> bool {
        let Some(since) = &self.shared.since else {
            return false;
        };
        let mut in_git = self.own_files().into_iter().filter_map(|file| file.in_git);
        if in_git.any(|file| since.contains(&file)) {
            return true;
        }
        if self.location.loose {
            return false;
        }
        // Looking in the task's folder also finds a file that was deleted from it.
        let folder = self.shared.repos.locate_folder(&self.location.dir);
        folder.is_some_and(|folder| since.has_file_directly_in(&folder))
    }

    /// The plan, context and tasks files, and other notes beside them such as a handoff.
    fn own_files(&self) -> Vec<OwnFile> {
        let mut paths: Vec<PathBuf> = self.location.paths().collect();
        for name in &self.location.extras {
            if name.to_lowercase().ends_with(".md") {
                paths.push(self.location.dir.join(name));
            }
        }
        paths
            .into_iter()
            .map(|on_disk| OwnFile {
                in_git: self.locate_content(&on_disk),
                on_disk,
            })
            .collect()
    }

    /// Whether git tracks any of the task's own files. Unlike `last_change`, this reads no log.
    fn is_tracked(&self) -> bool {
        let mut in_git = self.own_files().into_iter().filter_map(|file| file.in_git);
        in_git.any(|file| file.is_tracked())
    }

    /// Where one of the task's files has its content in git. For a symlink, that is its target.
    fn locate_content(&self, path: &Path) -> Option<RepoPath> {
        let link_target = if path.is_symlink() { resolve(path).ok() } else { None };
        let mut file = self.shared.repos.locate_file(link_target.as_deref().unwrap_or(path))?;
        // On macOS git composes accents, whatever the disk holds.
        if cfg!(target_os = "macos") {
            file.path = file.path.nfc().collect();
        }
        Some(file)
    }

    fn last_change(&self) -> &LastChange {
        self.last_change
            .get_or_init(|| LastChange::of(&self.own_files(), &self.shared.bulk_edits))
    }

    fn mention<'m>(&'m self, path: &'m str) -> PathMention<'m> {
        PathMention {
            history: self.shared,
            task_dir: &self.location.dir,
            task_dir_names: &self.task_dir_names,
            path,
        }
    }

    fn target(&self, path: &str) -> PathTarget {
        let mut targets = self.targets.borrow_mut();
        targets
            .entry(path.to_owned())
            .or_insert_with(|| self.mention(path).target())
            .clone()
    }

    /// Whether the role's file was there by the time of a commit, which is given by its index in the log of `repo`.
    fn was_there_by(&self, role: Role, repo: &Arc<Repo>, commit: usize) -> Option<bool> {
        let on_disk = self.location.path(role)?;
        let tracked = self.locate_content(&on_disk).filter(RepoPath::is_tracked);
        let begun = match tracked {
            Some(file) => {
                let created = file.repo.log().creation(&file.path)?;
                if file.is_in(repo) {
                    return Some(created >= commit);
                }
                file.repo.log().commits[created].committed
            }
            None => modified_time(&on_disk)?,
        };
        Some(begun <= repo.log().commits[commit].committed)
    }

    /// When the role's file was first committed, in seconds since 1970.
    fn first_committed(&self, role: Role) -> Option<i64> {
        let file = self.locate_content(&self.location.path(role)?)?;
        let created = file.repo.log().creation(&file.path)?;
        Some(file.repo.log().commits[created].committed)
    }

    /// Where a key file is in git, if its changes say something about the work. Those of other tasks' notes do not.
    fn locate_work_file(&self, path: &str) -> Option<RepoPath> {
        let PathTarget::One(target) = self.target(path) else {
            return None;
        };
        let file = self.mention(path).locate(&target)?;
        let is_notes = match target.strip_prefix(&self.shared.project.root) {
            Ok(below_root) => below_root.iter().next().is_some_and(layout::is_bucket),
            Err(_) => false,
        };
        let is_too_wide = path.ends_with('/') && file.path.matches('/').count() < MIN_KEY_FOLDER_DEPTH;
        if is_notes || is_too_wide { None } else { Some(file) }
    }
}

impl History for TaskHistory<'_> {
    fn age(&self) -> TaskAge {
        let last = self.last_change();
        let date_of = |time: Option<i64>| self.shared.date_at(time?);
        if last.is_uncommitted {
            TaskAge::Uncommitted
        } else if last.is_tracked() {
            match (date_of(last.authored), date_of(last.committed)) {
                (Some(authored), Some(committed)) => TaskAge::Committed { authored, committed },
                _ => TaskAge::Unknown,
            }
        } else {
            self.shared.used_file_times.store(true, Ordering::Relaxed);
            date_of(last.modified).map_or(TaskAge::Unknown, TaskAge::Modified)
        }
    }

    fn begun(&self) -> Option<Date> {
        if !self.is_tracked() {
            return self.last_change().is_uncommitted.then(|| self.shared.env.today());
        }
        let roles = [Role::Plan, Role::Context, Role::Tasks];
        let first = roles.into_iter().filter_map(|role| self.first_committed(role)).min()?;
        self.shared.date_at(first)
    }

    fn may_date_from(&self, day: Date) -> bool {
        let earliest = self.last_change().earliest_if_piled_up();
        earliest
            .and_then(|time| self.shared.date_at(time))
            .is_some_and(|earliest| earliest <= day)
    }

    fn live_tasks_folder(&self, role: Role) -> Option<&'static str> {
        let path = self.shared.project.display_path(&self.location.path(role)?);
        if path.split('/').any(|folder| folder == layout::ACTIVE) {
            Some(layout::ACTIVE)
        } else {
            None
        }
    }

    fn has_held(&self, role: Role, day: Date, test: &mut dyn FnMut(&Document) -> bool) -> Answer {
        match self.location.path(role).and_then(|path| self.locate_content(&path)) {
            Some(file) => versions::has_held(self.shared, &file, day, test),
            None => Answer::Unknown,
        }
    }

    fn exists(&self, path: &str) -> Answer {
        match self.target(path) {
            PathTarget::One(_) | PathTarget::Several => Answer::Yes,
            PathTarget::Missing => Answer::No,
            PathTarget::Unknown => Answer::Unknown,
        }
    }

    fn once_existed(&self, path: &str) -> Answer {
        self.mention(path).once_existed()
    }

    fn is_ignored(&self, path: &str) -> Answer {
        self.mention(path).is_ignored()
    }

    fn new_name(&self, path: &str) -> Option<NewName> {
        self.mention(path).new_name()
    }

    fn line_count(&self, path: &str) -> Option<usize> {
        let PathTarget::One(target) = self.target(path) else {
            return None;
        };
        let count = self.shared.disk.line_count(&target)?;
        if self.mention(path).is_ambiguous() {
            None
        } else {
            Some(count)
        }
    }

    fn was_added_since(&self, role: Role, path: &str) -> bool {
        let PathTarget::One(target) = self.target(path) else {
            return false;
        };
        let mention = self.mention(path);
        if path.ends_with('/') || mention.is_ambiguous() {
            return false;
        }
        let Some(file) = mention.locate(&target) else {
            return false;
        };
        let Some(created) = file.repo.log().creation(&file.path) else {
            return false;
        };
        // What a first commit holds may be of any age.
        let is_imported = file.repo.log().commits[created].is_root;
        let added = file.repo.log().commits[created].committed;
        let is_just_before = |begun: i64| begun - added <= NOTES_LAG_SECONDS;
        !is_imported
            && (self.was_there_by(role, &file.repo, created) == Some(true)
                || self.first_committed(role).is_some_and(is_just_before))
    }

    fn was_gone_before(&self, role: Role, path: &str) -> bool {
        let removal = self.mention(path).last_removal();
        removal.is_some_and(|(file, commit)| {
            !file.is_uncommitted() && self.was_there_by(role, &file.repo, commit) == Some(false)
        })
    }

    fn omitted_folders(&self, path: &str) -> Option<String> {
        let mention = self.mention(path);
        let file = match self.target(path) {
            PathTarget::One(target) => mention.locate(&target)?,
            _ => mention.last_removal()?.0,
        };
        if mention.exact_paths().any(|exact| exact.path == file.path) {
            return None;
        }
        let folders = file.path.strip_suffix(mention.suffix())?;
        (!folders.is_empty()).then(|| folders.to_owned())
    }

    fn has_namesake(&self, path: &str) -> bool {
        self.shared.namesakes.has(&self.shared.repos, path)
    }

    fn is_bystander(&self) -> bool {
        let Some(since) = &self.shared.since else {
            return false;
        };
        if !self.has_own_file_in_range() {
            if !self.is_tracked() {
                self.shared.passed_over_untracked.store(true, Ordering::Relaxed);
            }
            return true;
        }
        // Files that changed while the last work on them lies further back were only moved, or swept by a bulk edit.
        let mut in_git = self.own_files().into_iter().filter_map(|file| file.in_git);
        in_git.any(|file| since.contains(&file))
            && self.last_change().commit_id().is_some_and(|id| !since.has_commit(&id))
    }

    fn is_in_range(&self, path: &str) -> bool {
        let Some(since) = &self.shared.since else {
            return false;
        };
        let mention = self.mention(path);
        if let PathTarget::One(target) = self.target(path) {
            return mention.locate(&target).is_some_and(|file| since.contains(&file));
        }
        mention.exact_paths().any(|file| since.contains(&file)) || since.has_path_ending_in(mention.suffix())
    }

    fn key_file_changes(&self, paths: &[&str]) -> KeyFileChanges {
        let mut changes = KeyFileChanges::default();
        if paths.is_empty() || self.last_change().is_uncommitted {
            return changes;
        }
        let since = self.shared.since.as_ref();
        // Notes that git does not track are in no range, so only the times can tell of them.
        let notes_predate_range = since.is_some() && self.last_change().is_tracked() && !self.has_own_file_in_range();
        let mut seen_paths = HashSet::new();
        let mut commits_by_repo: HashMap<*const Repo, HashSet<usize>> = HashMap::new();
        let mut latest: Option<CommitRecency> = None;
        for (index, path) in paths.iter().enumerate() {
            if !seen_paths.insert(path) {
                continue;
            }
            let Some(file) = self.locate_work_file(path) else {
                continue;
            };
            let commits_after_notes = self.last_change().commits_after(&file.repo);
            let commits = file.repo.log().commits_changing(&file.path, commits_after_notes);
            if let Some(&newest) = commits.iter().min() {
                latest = latest.max(Some(CommitRecency::of(&file.repo, newest)));
            }
            let in_range = since.is_some_and(|since| since.contains(&file))
                && (notes_predate_range || !commits.is_empty() || file.is_uncommitted());
            changes.in_range |= in_range;
            if in_range || !commits.is_empty() {
                changes.changed.push(index);
            }
            commits_by_repo
                .entry(Arc::as_ptr(&file.repo))
                .or_default()
                .extend(commits);
        }
        changes.commits = commits_by_repo.values().map(HashSet::len).sum();
        changes.latest_commit = latest.map(|commit| commit.short_id);
        changes
    }
}
