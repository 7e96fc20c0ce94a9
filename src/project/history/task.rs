//! One task's `History`.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use jiff::Timestamp;
use jiff::civil::Date;
use unicode_normalization::UnicodeNormalization;

use super::paths::{PathMention, Target};
use super::since::Range;
use super::{Histories, Place};
use crate::check::{Age, Answer, Behind, History, NewName};
use crate::git::log::{Blob, Cut};
use crate::markdown::Document;
use crate::project::{Location, names};
use crate::sys::resolve;
use crate::task::Role;

pub struct TaskHistory<'a> {
    histories: &'a Histories<'a>,
    location: &'a Location,
    last_change: OnceCell<LastChange>,
    names: OnceCell<HashSet<OsString>>,
    targets: RefCell<HashMap<String, Target>>,
}

/// The latest change to any of a task's files.
#[derive(Default)]
struct LastChange {
    is_uncommitted: bool,
    /// The latest author date, in seconds.
    authored: Option<i64>,
    /// The latest time of a file that git does not track.
    modified: Option<i64>,
    /// A file that git tracks, and the place in its log of the task's newest commit. There is none beyond a cut.
    newest: Option<(Place, Option<usize>)>,
}

impl<'a> TaskHistory<'a> {
    pub fn new(histories: &'a Histories<'a>, location: &'a Location) -> Self {
        Self {
            histories,
            location,
            last_change: OnceCell::new(),
            names: OnceCell::new(),
            targets: RefCell::default(),
        }
    }

    /// Whether `--since` selects the task: one of its files or key files has changed.
    pub fn is_in_range(&self, key_paths: &[&str]) -> bool {
        let is_changed = |path: &&str| match self.target(path) {
            Target::One(target) => self
                .spelled(path)
                .place(&target)
                .is_some_and(|place| self.changed(&place)),
            Target::Several | Target::Missing | Target::OutOfSight => {
                let spelled = self.spelled(path);
                spelled.exact_places().any(|(_, place)| self.changed(&place))
                    || self.ranges().any(|range| range.has_ending(spelled.suffix()))
            }
        };
        self.own_files_changed() || key_paths.iter().any(is_changed)
    }

    fn ranges(&self) -> impl Iterator<Item = &Range> {
        self.histories.ranges.iter().flatten()
    }

    fn changed(&self, place: &Place) -> bool {
        self.ranges()
            .any(|range| Arc::ptr_eq(&range.repo, &place.repo) && range.at(&place.path).next().is_some())
    }

    fn own_files_changed(&self) -> bool {
        // Looking in the folder also finds a file that was deleted from it.
        let in_folder = |folder: Place| {
            let ranges = self.ranges().filter(|range| Arc::ptr_eq(&range.repo, &folder.repo));
            ranges
                .flat_map(|range| range.at(&folder.path))
                .any(|file| !file[folder.path.len()..].contains('/'))
        };
        self.files()
            .filter_map(|path| self.place(&path))
            .any(|place| self.changed(&place))
            || !self.location.loose && self.histories.folder(&self.location.dir).is_some_and(in_folder)
    }

    /// The role files, and other notes beside them such as a handoff.
    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let notes = self
            .location
            .extras
            .iter()
            .filter(|name| name.to_lowercase().ends_with(".md"));
        self.location
            .paths()
            .chain(notes.map(|name| self.location.dir.join(name)))
    }

    /// Where one of the task's files has its content.
    fn place(&self, path: &Path) -> Option<Place> {
        let linked = path.is_symlink().then(|| resolve(path).ok()).flatten();
        let mut place = self.histories.file(linked.as_deref().unwrap_or(path))?;
        // On macOS git composes accents, whatever the disk holds.
        if cfg!(target_os = "macos") {
            place.path = place.path.nfc().collect();
        }
        Some(place)
    }

    fn last_change(&self) -> &LastChange {
        self.last_change.get_or_init(|| {
            let files: Vec<_> = self.files().map(|path| (self.place(&path), path)).collect();
            let is_uncommitted = files.iter().filter_map(|(place, _)| place.as_ref()).any(is_uncommitted);
            let mut last = LastChange {
                is_uncommitted,
                ..LastChange::default()
            };
            for (place, path) in files.into_iter().filter(|_| !is_uncommitted) {
                match place.map(|place| (place.repo.tree().map(|tree| tree.blob(&place.path)), place)) {
                    None | Some((Some(None), _)) => last.modified = last.modified.max(modified(&path)),
                    Some((blob, place)) => last.add_tracked(place, blob.flatten()),
                }
            }
            last
        })
    }

    fn date(&self, seconds: i64) -> Option<Date> {
        let zone = self.histories.env.now().time_zone().clone();
        Some(Timestamp::from_second(seconds).ok()?.to_zoned_datetime(zone).date())
    }

    fn spelled<'p>(&'p self, path: &'p str) -> PathMention<'p> {
        PathMention {
            histories: self.histories,
            task_dir: &self.location.dir,
            task_names: &self.names,
            path,
        }
    }

    fn target(&self, path: &str) -> Target {
        self.targets
            .borrow_mut()
            .entry(path.to_owned())
            .or_insert_with(|| self.spelled(path).target())
            .clone()
    }

    /// The place of a key file whose changes say something about the work. Other notes do not, nor does a folder as
    /// wide as `src/`.
    fn work_place(&self, path: &str) -> Option<Place> {
        let Target::One(target) = self.target(path) else {
            return None;
        };
        let in_bucket = |below: &Path| below.iter().next().is_some_and(names::is_bucket);
        let is_notes = target.strip_prefix(&self.histories.project.root).is_ok_and(in_bucket);
        let is_wide = |place: &Place| path.ends_with('/') && place.path.matches('/').count() < 2;
        self.spelled(path)
            .place(&target)
            .filter(|place| !is_notes && !is_wide(place))
    }

    /// How many of the newest commits in the place's repository came after the task's last change.
    fn commits_after(&self, place: &Place) -> usize {
        let (last, mut log) = (self.last_change(), place.repo.log());
        match (&last.newest, last.authored.max(last.modified)) {
            (Some((own, Some(commit))), _) if Arc::ptr_eq(&own.repo, &place.repo) => *commit,
            (Some((own, None)), _) if Arc::ptr_eq(&own.repo, &place.repo) && log.cut == Some(Cut::Shallow) => {
                log.commits.len()
            }
            (_, Some(time)) => log.count_since(time),
            (_, None) => 0,
        }
    }

    /// The versions of a file, newest first, back to the one that was in force on `day`.
    fn versions(&self, place: &Place, mut blob: Blob, day: Date) -> Result<Vec<Blob>, Answer> {
        let (mut log, mut versions) = (place.repo.log(), Vec::new());
        let (mut path, mut from): (Arc<str>, _) = (place.path.as_str().into(), 0);
        while blob != 0 {
            let (touch, then) = log.origin(&path, blob, from).ok_or(Answer::Unknown)?;
            versions.push(blob);
            if self
                .date(log.commits[touch.commit].authored)
                .is_some_and(|date| date <= day)
            {
                return Ok(versions);
            }
            (path, blob, from) = (then, touch.old, touch.commit + 1);
        }
        Err(Answer::No)
    }
}

impl LastChange {
    /// There is no blob where git could not list the files.
    fn add_tracked(&mut self, place: Place, blob: Option<Blob>) {
        let origin = blob.and_then(|blob| {
            let mut log = place.repo.log();
            log.origin(&place.path, blob, 0)
                .map(|(touch, _)| (touch.commit, log.commits[touch.commit].authored))
        });
        self.authored = self.authored.max(origin.map(|(_, authored)| authored));
        let commit = origin.map(|(commit, _)| commit);
        if self
            .newest
            .as_ref()
            .is_none_or(|(_, newest)| commit.unwrap_or(usize::MAX) < newest.unwrap_or(usize::MAX))
        {
            self.newest = Some((place, commit));
        }
    }
}

fn is_uncommitted(place: &Place) -> bool {
    place
        .repo
        .tree()
        .is_some_and(|tree| tree.uncommitted.contains(&*place.path))
}

fn modified(path: &Path) -> Option<i64> {
    Some(
        Timestamp::try_from(path.metadata().ok()?.modified().ok()?)
            .ok()?
            .as_second(),
    )
}

impl History for TaskHistory<'_> {
    fn age(&self) -> Age {
        let last = self.last_change();
        if last.is_uncommitted {
            Age::Uncommitted
        } else if last.newest.is_some() {
            last.authored
                .and_then(|time| self.date(time))
                .map_or(Age::Unknown, Age::Committed)
        } else {
            self.histories.used_file_times.store(true, Ordering::Relaxed);
            last.modified
                .and_then(|time| self.date(time))
                .map_or(Age::Unknown, Age::Modified)
        }
    }

    fn has_held(&self, role: Role, day: Date, test: &mut dyn FnMut(&Document) -> bool) -> Answer {
        let Some(place) = self.location.path(role).and_then(|path| self.place(&path)) else {
            return Answer::Unknown;
        };
        let Some(tree) = place.repo.tree() else {
            return Answer::Unknown;
        };
        let is_edited = is_uncommitted(&place);
        // What is staged is in no commit, so an edited file starts from its last one.
        let newest = || place.repo.log().find(&place.path, 0, |_| true).map(|touch| touch.new);
        let Some(blob) = tree
            .blob(&place.path)
            .and_then(|staged| if is_edited { newest() } else { Some(staged) })
        else {
            return Answer::No;
        };
        let versions = match self.versions(&place, blob, day) {
            Ok(versions) => versions,
            Err(answer) => return answer,
        };
        for &version in versions[usize::from(!is_edited)..].iter().rev() {
            match place.repo.document(version).map(|doc| test(&doc)) {
                Some(true) => {}
                Some(false) => return Answer::No,
                None => return Answer::Unknown,
            }
        }
        Answer::Yes
    }

    fn exists(&self, path: &str) -> Answer {
        match self.target(path) {
            Target::One(_) | Target::Several => Answer::Yes,
            Target::Missing => Answer::No,
            Target::OutOfSight => Answer::Unknown,
        }
    }

    fn once_existed(&self, path: &str) -> Answer {
        self.spelled(path).once_existed()
    }

    fn is_ignored(&self, path: &str) -> Answer {
        self.spelled(path).is_ignored()
    }

    fn new_name(&self, path: &str) -> Option<NewName> {
        self.spelled(path).new_name()
    }

    fn line_count(&self, path: &str) -> Option<usize> {
        let Target::One(target) = self.target(path) else {
            return None;
        };
        self.histories
            .line_count(&target)
            .filter(|_| !self.spelled(path).is_ambiguous())
    }

    fn behind(&self, paths: &[&str]) -> Behind {
        let mut behind = Behind::default();
        if paths.is_empty() || self.last_change().is_uncommitted {
            return behind;
        }
        // Notes that git does not track are in no range, so only the times can tell of them.
        let stood_still =
            self.histories.ranges.is_some() && self.last_change().newest.is_some() && !self.own_files_changed();
        let (mut commits, mut seen, mut latest) = (HashSet::new(), HashSet::new(), None);
        for (index, path) in paths.iter().enumerate().filter(|(_, path)| seen.insert(**path)) {
            let Some(place) = self.work_place(path) else { continue };
            let count = self.commits_after(&place);
            let log = place.repo.log();
            let changes: Vec<usize> = log.changes(&place.path, count).collect();
            if let Some(&newest) = changes.iter().min() {
                let commit = &log.commits[newest];
                latest = latest.max(Some((
                    commit.committed,
                    std::cmp::Reverse(newest),
                    commit.id.chars().take(7).collect::<String>(),
                )));
            }
            let in_range = self.changed(&place) && (stood_still || !changes.is_empty() || is_uncommitted(&place));
            behind.in_range |= in_range;
            behind.paths.extend((in_range || !changes.is_empty()).then_some(index));
            commits.extend(changes.into_iter().map(|commit| (Arc::as_ptr(&place.repo), commit)));
        }
        Behind {
            commits: commits.len(),
            latest: latest.map(|(_, _, id)| id),
            ..behind
        }
    }
}
