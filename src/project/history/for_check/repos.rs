//! Which repository a path on the disk is in. Each repository is opened once.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::disk;
use crate::git::Git;
use crate::git::repo::Repo;
use crate::git::tree::WorkTree;
use crate::project::Project;
use crate::project::layout::is_bucket;
use crate::sys::parallel::lock;
use crate::sys::{as_on_disk, resolve};

/// A path in a repository, from its top. A folder's ends in a slash, and the top's is empty.
#[derive(Clone)]
pub struct RepoPath {
    pub repo: Arc<Repo>,
    pub path: String,
}

impl RepoPath {
    pub fn new(repo: &Arc<Repo>, path: &str) -> Self {
        Self {
            repo: repo.clone(),
            path: path.to_owned(),
        }
    }

    /// The path `below` this folder.
    pub fn join(mut self, below: &str) -> Self {
        self.path.push_str(below);
        self
    }

    pub fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }

    pub fn is_in(&self, repo: &Arc<Repo>) -> bool {
        Arc::ptr_eq(&self.repo, repo)
    }

    pub fn is_tracked(&self) -> bool {
        self.repo.tree().is_some_and(|tree| tree.blob(&self.path).is_some())
    }

    pub fn is_uncommitted(&self) -> bool {
        self.repo
            .tree()
            .is_some_and(|tree| tree.uncommitted.contains(self.path.as_str()))
    }

    pub fn is_in_submodule(&self) -> bool {
        let Some(tree) = self.repo.tree() else {
            return false;
        };
        tree.submodules.iter().any(|folder| self.path.starts_with(folder))
    }

    /// Whether any commit had a file here or, for a folder, under here.
    pub fn was_tracked(&self) -> bool {
        let mut log = self.repo.log();
        // The search for a file stops at its deletion, and often spares reading the rest of the log. The search for a
        // folder finds no change, and so has read the whole log before `paths_at` looks.
        log.last_change(&self.path).is_some() || (self.is_folder() && log.paths_at(&self.path).next().is_some())
    }
}

pub struct Repos<'a> {
    project: &'a Project,
    by_top: Mutex<BTreeMap<PathBuf, Arc<Repo>>>,
    /// The answers of `locate_folder`.
    folders: Mutex<HashMap<OsString, Option<RepoPath>>>,
    searched: OnceLock<Vec<Arc<Repo>>>,
}

impl<'a> Repos<'a> {
    /// Opens the docs root's repository at once, since every task will ask about it.
    pub fn start(project: &'a Project) -> Self {
        let repos = Self {
            project,
            by_top: Mutex::default(),
            folders: Mutex::default(),
            searched: OnceLock::new(),
        };
        repos.locate_folder(&project.root);
        repos
    }

    /// Those that have been opened so far.
    pub fn opened(&self) -> Vec<Arc<Repo>> {
        lock(&self.by_top).values().cloned().collect()
    }

    /// Where a folder is in git, or would be, with symlinks followed.
    pub fn locate_folder(&self, dir: &Path) -> Option<RepoPath> {
        if let Some(known) = lock(&self.folders).get(dir.as_os_str()) {
            return known.clone();
        }
        let located = self.locate_new_folder(dir);
        lock(&self.folders).insert(dir.into(), located.clone());
        located
    }

    pub fn locate_file(&self, path: &Path) -> Option<RepoPath> {
        let folder = self.locate_folder(path.parent()?)?;
        Some(folder.join(&path.file_name()?.to_string_lossy()))
    }

    /// The repositories that a path may be in when only its end is given: the project's or, in a workspace, those
    /// directly in it, and their submodules.
    pub fn searched(&self) -> &[Arc<Repo>] {
        self.searched.get_or_init(|| self.find_searched())
    }

    /// The work trees of `searched` that git could list.
    pub fn searched_trees(&self) -> impl Iterator<Item = &WorkTree> {
        self.searched().iter().filter_map(|repo| repo.tree())
    }

    fn locate_new_folder(&self, dir: &Path) -> Option<RepoPath> {
        if dir.is_symlink() && dir.exists() {
            return self.locate_folder(&resolve(dir).ok()?);
        }
        if dir.join(".git").exists() {
            return Some(RepoPath::new(&self.open(resolve(dir).ok()?), ""));
        }
        let parent = dir.parent()?;
        let spelled = if self.is_found_by_name(dir) {
            &as_on_disk(parent, dir)
        } else {
            dir
        };
        let name = spelled.file_name()?.to_string_lossy();
        Some(self.locate_folder(parent)?.join(&name).join("/"))
    }

    /// Whether devdocs knows the folder's name beforehand. A name from a listing is spelled as on the disk already.
    fn is_found_by_name(&self, dir: &Path) -> bool {
        let mut homes = self
            .project
            .layouts
            .iter()
            .map(|layout| self.project.dir.join(layout.home));
        dir.file_name().is_some_and(is_bucket) || homes.any(|home| home.starts_with(dir))
    }

    fn open(&self, top: PathBuf) -> Arc<Repo> {
        let mut by_top = lock(&self.by_top);
        by_top
            .entry(top.clone())
            .or_insert_with(|| Arc::new(Repo::open(Git { top })))
            .clone()
    }

    fn find_searched(&self) -> Vec<Arc<Repo>> {
        let mut waiting = VecDeque::from([self.project.dir.clone(), self.project.root.clone()]);
        let children = disk::entries(&self.project.dir).map(|entry| entry.path());
        waiting.extend(children.filter(|dir| is_separate_repo(dir)));

        let mut found: Vec<Arc<Repo>> = Vec::new();
        while let Some(dir) = waiting.pop_front() {
            let Some(folder) = self.locate_folder(&dir) else {
                continue;
            };
            if found.iter().any(|repo| folder.is_in(repo)) {
                continue;
            }
            if let Some(tree) = folder.repo.tree() {
                waiting.extend(tree.submodules.iter().map(|path| folder.repo.git.top.join(path)));
            }
            found.push(folder.repo);
        }
        found
    }
}

/// A linked worktree does not count, since it holds another version of the same files.
fn is_separate_repo(dir: &Path) -> bool {
    dir.join(".git").exists() && Git { top: dir.to_owned() }.main_checkout().is_none()
}
