//! What a path in a task's notes means: a file from the project, from the task's folder, or any that ends so.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Histories, Place};
use crate::check::{Answer, NewName};
use crate::git::renames::Move;
use crate::git::repo::Repo;
use crate::sys::parallel::lock;
use crate::sys::{absolute, read, relative};

/// Where a path leads now.
#[derive(Clone)]
pub enum Target {
    One(PathBuf),
    Several,
    Missing,
    OutOfSight,
}

/// A path as one task's notes spell it.
pub struct PathMention<'a> {
    pub histories: &'a Histories<'a>,
    pub task_dir: &'a Path,
    /// The names in that folder.
    pub task_names: &'a OnceCell<HashSet<OsString>>,
    pub path: &'a str,
}

impl PathMention<'_> {
    /// The folders that it may start from. `./` and `../` are how a link from the task's folder is written.
    fn bases(&self) -> [&Path; 2] {
        let project = self.histories.project.dir.as_path();
        if self.path.starts_with("./") || self.path.starts_with("../") {
            [self.task_dir, project]
        } else {
            [project, self.task_dir]
        }
    }

    fn from(&self, base: &Path) -> PathBuf {
        absolute(base, Path::new(self.path.trim_start_matches('/')))
    }

    /// Without `./`, or the `@` that imports a file or stands for a source folder.
    pub fn suffix(&self) -> &str {
        self.path
            .trim_start_matches('@')
            .trim_start_matches("./")
            .trim_start_matches('/')
    }

    /// Where `path`, which this spelling led to, is in git.
    pub fn place(&self, path: &Path) -> Option<Place> {
        if self.path.ends_with('/') {
            self.histories.folder(path)
        } else {
            self.histories.file(path)
        }
    }

    /// Its exact places in git, each with the folder that it starts from.
    pub fn exact_places(&self) -> impl Iterator<Item = (&Path, Place)> {
        self.bases()
            .into_iter()
            .filter_map(|base| Some((base, self.place_from(base)?)))
    }

    fn place_from(&self, base: &Path) -> Option<Place> {
        let Histories { project, .. } = self.histories;
        let own = self.histories.folder(base);
        // A task's folder holds no repository, which spares a look at the disk for each of its paths.
        if base != project.dir && !self.path.contains("../") {
            return own.map(|own| Place {
                path: own.path + self.path.trim_start_matches("./").trim_start_matches('/'),
                ..own
            });
        }
        // A path that climbs out of the project must not start git in some other repository.
        let path = self.from(base);
        let is_near = path.starts_with(&project.dir) || own.is_some_and(|own| path.starts_with(&own.repo.git.top));
        is_near.then(|| self.place(&path))?
    }

    /// Whether it is on the disk. Tasks share many of their paths, and most of the rest are not in the task's folder.
    fn is_at(&self, base: &Path) -> bool {
        if base != self.histories.project.dir {
            let first = self.path.trim_start_matches('/').split('/').next().unwrap_or_default();
            // Loose tasks share `active/`, which is too long to list for each of them.
            let list = || {
                base.read_dir()
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|entry| entry.file_name())
                    .collect()
            };
            return (first.starts_with('.')
                || base.ends_with("active")
                || self.task_names.get_or_init(list).contains(OsStr::new(first)))
                && self.from(base).exists();
        }
        let known = lock(&self.histories.on_disk).get(self.path).copied();
        known.unwrap_or_else(|| {
            let exists = self.from(base).exists();
            lock(&self.histories.on_disk).insert(self.path.to_owned(), exists);
            exists
        })
    }

    pub fn target(&self) -> Target {
        if let Some(base) = self.bases().into_iter().find(|base| self.is_at(base)) {
            return Target::One(self.from(base));
        }
        let mut found = Vec::new();
        for repo in self.histories.searched() {
            let Some(tree) = repo.tree() else {
                return Target::OutOfSight;
            };
            found.extend(
                tree.ending_in(self.suffix())
                    .take(2)
                    .map(|path| repo.git.top.join(&**path)),
            );
        }
        let has_submodules = || {
            self.histories
                .searched()
                .iter()
                .filter_map(|repo| repo.tree())
                .any(|tree| !tree.submodules.is_empty())
        };
        let in_absent_submodule = |(_, place): (&Path, Place)| {
            place
                .repo
                .tree()
                .is_some_and(|tree| tree.submodules.iter().any(|folder| place.path.starts_with(folder)))
        };
        match &found[..] {
            [one] => Target::One(one.clone()),
            [_, _, ..] => Target::Several,
            [] if self.path.starts_with(['~', '$', '%'])
                || has_submodules() && self.exact_places().any(in_absent_submodule) =>
            {
                Target::OutOfSight
            }
            [] => Target::Missing,
        }
    }

    /// Whether a name with no folder could as well mean another file than the one that it leads to.
    pub fn is_ambiguous(&self) -> bool {
        let trees = || self.histories.searched().iter().filter_map(|repo| repo.tree());
        !self.path.contains('/') && trees().flat_map(|tree| tree.ending_in(self.path)).nth(1).is_some()
    }

    /// The paths that git once tracked and that this may mean, each with the folder that it would be written from.
    fn former(&self) -> Vec<(&Path, Place)> {
        let was_tracked = |(_, place): &(&Path, Place)| {
            let mut log = place.repo.log();
            // The search for a file stops at its deletion, and often spares reading the rest of the log.
            log.find(&place.path, 0, |_| true).is_some()
                || place.path.ends_with('/') && log.paths_at(&place.path).next().is_some()
        };
        if let Some(exact) = self.exact_places().find(was_tracked) {
            return vec![exact];
        }
        let in_repo = |repo: &Arc<Repo>| {
            let paths = repo.log().ending_in(self.suffix());
            Vec::from_iter(paths.iter().map(|path| Place {
                repo: repo.clone(),
                path: path.to_string(),
            }))
        };
        let project = self.histories.project.dir.as_path();
        self.histories
            .searched()
            .iter()
            .flat_map(in_repo)
            .map(|place| (project, place))
            .collect()
    }

    pub fn once_existed(&self) -> Answer {
        if !self.former().is_empty() {
            return Answer::Yes;
        }
        // Each of these may name something that git never sees: a package, a URL's path, another project's file.
        let is_elsewhere =
            self.path.starts_with(['/', '@']) || self.path.starts_with("../") || self.path.contains("/../");
        let repos = self.histories.searched();
        let is_all_known = !repos.is_empty() && repos.iter().all(|repo| repo.cut().is_none());
        if is_all_known && !is_elsewhere {
            Answer::No
        } else {
            Answer::Unknown
        }
    }

    /// Of the place where it was or, if it never was, of those where it would be.
    pub fn is_ignored(&self) -> Answer {
        let mut places: Vec<Place> = self.former().into_iter().map(|(_, place)| place).collect();
        if places.is_empty() {
            let from_top = |repo: &Arc<Repo>| Place {
                repo: repo.clone(),
                path: self.suffix().to_owned(),
            };
            places.extend(self.exact_places().take(1).map(|(_, place)| place));
            places.extend(self.histories.searched().iter().map(from_top));
        }
        match places
            .iter()
            .map(|place| place.repo.ignores(&place.path))
            .find(|&ignored| ignored != Some(false))
        {
            None => Answer::No,
            Some(Some(_)) => Answer::Yes,
            Some(None) => Answer::Unknown,
        }
    }

    pub fn new_name(&self) -> Option<NewName> {
        let former = self.former();
        let (base, place) = former.first()?;
        // One file that moved twice has had several paths with this ending. Several files leave it unclear.
        let Move { to: moved, mut is_sure } = new_path(place)?;
        for (_, other) in &former[1..] {
            is_sure &= new_path(other).filter(|other| other.to == moved)?.is_sure;
        }
        let base = crate::sys::resolve(base).ok()?;
        let slash = if moved.ends_with('/') { "/" } else { "" };
        let name = relative(&base, &place.repo.git.top.join(&*moved)) + slash;
        let lead = ["./", "/", "@"]
            .into_iter()
            .find(|lead| self.path.starts_with(lead) && !self.path.starts_with("@/"));
        let lead = if name.starts_with("../") {
            ""
        } else {
            lead.unwrap_or_default()
        };
        Some(NewName {
            path: format!("{lead}{name}"),
            is_sure,
        })
    }
}

/// Where a file went. A folder went where all its files that moved did, if they kept their places in it.
fn new_path(place: &Place) -> Option<Move> {
    if !place.path.ends_with('/') {
        return place.repo.moved_to(&place.path);
    }
    let files: Vec<Arc<str>> = place.repo.log().paths_at(&place.path).cloned().collect();
    let mut folder: Option<Move> = None;
    for file in &files {
        let Some(moved) = place.repo.moved_to(file) else {
            continue;
        };
        let to: Arc<str> = format!("{}/", moved.to.strip_suffix(&file[place.path.len() - 1..])?).into();
        let folder = folder.get_or_insert_with(|| Move {
            to: to.clone(),
            is_sure: false,
        });
        if folder.to != to {
            return None;
        }
        // All the files agree on the folder, so one that surely went there settles it.
        folder.is_sure |= moved.is_sure;
    }
    folder
}

impl Histories<'_> {
    pub(super) fn line_count(&self, path: &Path) -> Option<usize> {
        let count = || {
            let bytes = read::optional_bytes(Some(path).filter(|path| self.project.may_quote(path))?, "").ok()??;
            Some(crate::markdown::Document::decode(bytes).ok()?.lines().count())
        };
        *lock(&self.line_counts).entry(path.to_owned()).or_insert_with(count)
    }
}
