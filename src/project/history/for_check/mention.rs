//! What a path in a task's notes means: a file from the project, from the task's folder, or any that ends so.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::repos::RepoPath;
use super::{ProjectHistory, disk};
use crate::check::{Answer, NewName};
use crate::git::renames::RenameTarget;
use crate::project::layout;
use crate::sys::{absolute, relative, resolve};

/// How a path begins that starts from the home folder or from a variable.
const VARIABLE_MARKS: [char; 3] = ['~', '$', '%'];
/// What may stand before a path in the notes, and stays there when the path is renamed.
const KEPT_PREFIXES: [&str; 3] = ["./", "/", "@"];
/// Two matches are enough to know that a path is ambiguous.
const ENOUGH_MATCHES: usize = 2;
/// Git is asked about each folder that a path may lie in, and a name such as `src/` can be that of thousands.
const MAX_FOLDERS_ASKED: usize = 50;

/// Where a path leads today.
#[derive(Clone)]
pub enum PathTarget {
    One(PathBuf),
    Several,
    Missing,
    /// Nobody can tell from here, as in a submodule that is not checked out.
    Unknown,
}

/// A path as one task's notes spell it.
pub struct PathMention<'a> {
    pub history: &'a ProjectHistory<'a>,
    pub task_dir: &'a Path,
    /// The names in `task_dir`, which is listed once for all of the task's paths.
    pub task_dir_names: &'a OnceCell<HashSet<OsString>>,
    pub path: &'a str,
}

/// One thing that a mention may mean.
struct PathCandidate<'a> {
    /// The folder that the mention then starts from.
    base: &'a Path,
    in_git: RepoPath,
}

impl<'a> PathMention<'a> {
    pub fn target(&self) -> PathTarget {
        if let Some(base) = self.bases().into_iter().find(|base| self.exists_under(base)) {
            return PathTarget::One(self.under(base));
        }
        let mut matches = Vec::new();
        for repo in self.history.repos.searched() {
            let Some(tree) = repo.tree() else {
                return PathTarget::Unknown;
            };
            for path in tree.ending_in(self.suffix()).take(ENOUGH_MATCHES) {
                matches.push(repo.git.top.join(&**path));
            }
        }
        match &matches[..] {
            [] if self.path.starts_with(VARIABLE_MARKS) || self.leads_into_submodule() => PathTarget::Unknown,
            [] => PathTarget::Missing,
            [one] => PathTarget::One(one.clone()),
            _ => PathTarget::Several,
        }
    }

    /// The path without `./`, or the `@` that imports a file or stands for a source folder.
    pub fn suffix(&self) -> &str {
        self.path
            .trim_start_matches('@')
            .trim_start_matches("./")
            .trim_start_matches('/')
    }

    /// Where `target`, which this mention led to, is in git.
    pub fn locate(&self, target: &Path) -> Option<RepoPath> {
        if self.path.ends_with('/') {
            self.history.repos.locate_folder(target)
        } else {
            self.history.repos.locate_file(target)
        }
    }

    /// Where the path is in git if it is whole, and not only the end of one.
    pub fn exact_paths(&self) -> impl Iterator<Item = RepoPath> {
        self.bases().into_iter().filter_map(|base| self.locate_under(base))
    }

    /// Whether the path could as well mean another file than the one that it leads to, such as one in a sub-package.
    pub fn is_ambiguous(&self) -> bool {
        let matches = self
            .history
            .repos
            .searched_trees()
            .flat_map(|tree| tree.ending_in(self.path));
        matches.take(ENOUGH_MATCHES).count() == ENOUGH_MATCHES
    }

    pub fn once_existed(&self) -> Answer {
        if !self.former_paths().is_empty() {
            return Answer::Yes;
        }
        // Each of these may name something that git never sees: a package, a URL's path, another project's file.
        let is_elsewhere =
            self.path.starts_with(['/', '@']) || self.path.starts_with("../") || self.path.contains("/../");
        let repos = self.history.repos.searched();
        let is_all_known = !repos.is_empty() && repos.iter().all(|repo| repo.cutoff().is_none());
        if is_all_known && !is_elsewhere {
            Answer::No
        } else {
            Answer::Unknown
        }
    }

    /// Whether git ignores the place where the file was or, if it never was, any place where it would be.
    pub fn is_ignored(&self) -> Answer {
        let mut places: Vec<RepoPath> = self.former_paths().into_iter().map(|former| former.in_git).collect();
        if places.is_empty() {
            if let Some(likeliest) = self.exact_paths().next() {
                places.push(likeliest);
            }
            let (folder, name) = self
                .suffix()
                .split_at(self.suffix().rfind('/').map_or(0, |slash| slash + 1));
            for repo in self.history.repos.searched() {
                places.push(RepoPath::new(repo, self.suffix()));
                // A sub-package has ignore rules of its own.
                if let Some(tree) = repo.tree()
                    && !folder.is_empty()
                {
                    let folders = tree.ending_in(folder).take(MAX_FOLDERS_ASKED);
                    places.extend(folders.map(|folder| RepoPath::new(repo, folder).join(name)));
                }
            }
        }
        for place in places {
            match place.repo.ignores(&place.path) {
                Some(true) => return Answer::Yes,
                Some(false) => {}
                None => return Answer::Unknown,
            }
        }
        Answer::No
    }

    /// For a path that is gone, the last place where it was, with the index of the last commit that changed it.
    pub fn last_removal(&self) -> Option<(RepoPath, usize)> {
        let removals = self.former_paths().into_iter().filter_map(|former| {
            let change = former.in_git.repo.log().last_change(&former.in_git.path)?;
            Some((former.in_git, change.commit))
        });
        removals.min_by_key(|&(_, index)| index)
    }

    pub fn new_name(&self) -> Option<NewName> {
        let former_paths = self.former_paths();
        let (first, others) = former_paths.split_first()?;
        let mut target = rename_target(&first.in_git)?;
        // One file that moved twice has had several paths with this ending. Several files leave it unclear.
        for other in others {
            let other_target = rename_target(&other.in_git)?;
            if other_target.path != target.path {
                return None;
            }
            target.is_sure &= other_target.is_sure;
        }
        let mut path = relative(
            &resolve(first.base).ok()?,
            &first.in_git.repo.git.top.join(&*target.path),
        );
        if target.path.ends_with('/') && !path.ends_with('/') {
            path.push('/');
        }
        if !path.starts_with("../") {
            path.insert_str(0, self.kept_prefix());
        }
        Some(NewName {
            path,
            is_sure: target.is_sure,
        })
    }

    fn kept_prefix(&self) -> &'static str {
        // `@/` stands for a source folder, which the new path spells out.
        if self.path.starts_with("@/") {
            return "";
        }
        KEPT_PREFIXES
            .into_iter()
            .find(|prefix| self.path.starts_with(prefix))
            .unwrap_or_default()
    }

    /// The folders that the path may start from, the likelier first. A link from the task's folder has `./` or `../`.
    fn bases(&self) -> [&'a Path; 2] {
        let project = self.history.project.dir.as_path();
        if self.path.starts_with("./") || self.path.starts_with("../") {
            [self.task_dir, project]
        } else {
            [project, self.task_dir]
        }
    }

    /// A slash at the start stands for the folder that the path starts from, and not for the top of the disk.
    fn without_leading_slash(&self) -> &str {
        self.path.trim_start_matches('/')
    }

    fn under(&self, base: &Path) -> PathBuf {
        absolute(base, Path::new(self.without_leading_slash()))
    }

    fn exists_under(&self, base: &Path) -> bool {
        if base == self.history.project.dir {
            self.history.disk.exists_in_project(self.without_leading_slash())
        } else {
            self.may_be_in_task_dir() && self.under(base).exists()
        }
    }

    /// Few paths start from the task's folder, so one listing of it spares a look at the disk for each of the rest.
    fn may_be_in_task_dir(&self) -> bool {
        let first_part = self.without_leading_slash().split('/').next().unwrap_or_default();
        // Loose tasks share one folder, which is too long to list for each of them.
        if first_part.starts_with('.') || self.task_dir.ends_with(layout::ACTIVE) {
            return true;
        }
        let list_names = || disk::entries(self.task_dir).map(|entry| entry.file_name()).collect();
        self.task_dir_names
            .get_or_init(list_names)
            .contains(OsStr::new(first_part))
    }

    fn locate_under(&self, base: &Path) -> Option<RepoPath> {
        let project_dir = &self.history.project.dir;
        let base_in_git = self.history.repos.locate_folder(base);
        // A task's folder holds no repository, which spares a look at the disk for each of its paths.
        if base != project_dir && !self.path.contains("../") {
            return Some(base_in_git?.join(self.path.trim_start_matches("./").trim_start_matches('/')));
        }
        // A path that climbs out of the project must not start git in some other repository.
        let path = self.under(base);
        let is_in_same_repo = base_in_git.is_some_and(|base| path.starts_with(&base.repo.git.top));
        if path.starts_with(project_dir) || is_in_same_repo {
            self.locate(&path)
        } else {
            None
        }
    }

    fn leads_into_submodule(&self) -> bool {
        let has_submodules = self
            .history
            .repos
            .searched_trees()
            .any(|tree| !tree.submodules.is_empty());
        has_submodules && self.exact_paths().any(|path| path.is_in_submodule())
    }

    /// The paths that git once tracked and that this mention may mean. An exact one rules out all others.
    fn former_paths(&self) -> Vec<PathCandidate<'a>> {
        for base in self.bases() {
            if let Some(in_git) = self.locate_under(base)
                && in_git.was_tracked()
            {
                return vec![PathCandidate { base, in_git }];
            }
        }
        let mut candidates = Vec::new();
        for repo in self.history.repos.searched() {
            for path in repo.log().ending_in(self.suffix()) {
                candidates.push(PathCandidate {
                    base: &self.history.project.dir,
                    in_git: RepoPath::new(repo, &path),
                });
            }
        }
        candidates
    }
}

fn rename_target(old: &RepoPath) -> Option<RenameTarget> {
    if old.is_folder() {
        folder_rename_target(old)
    } else {
        old.repo.moved_to(&old.path)
    }
}

/// A folder went where all its files that moved did, if they kept their places in it.
fn folder_rename_target(old: &RepoPath) -> Option<RenameTarget> {
    let files: Vec<Arc<str>> = old.repo.log().paths_at(&old.path).cloned().collect();
    let mut agreed: Option<RenameTarget> = None;
    for file in &files {
        let Some(moved) = old.repo.moved_to(file) else {
            continue;
        };
        let path_in_folder = &file[old.path.len()..];
        let new_folder = moved.path.strip_suffix(path_in_folder)?;
        let folder = agreed.get_or_insert_with(|| RenameTarget {
            path: new_folder.into(),
            is_sure: false,
        });
        if !new_folder.ends_with('/') || *folder.path != *new_folder {
            return None;
        }
        // All the files agree on the folder, so one that surely went there settles it.
        folder.is_sure |= moved.is_sure;
    }
    agreed
}
