//! Tells whether a folder that a transcript names is this project's, and in which of its checkouts.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::git::Git;
use crate::project::Project;
use crate::project::state::journals::marks;
use crate::sys::{Env, absolute, resolve_existing_part};

/// Agents and people make worktrees in folders of these names, and delete each when its work is merged.
const WORKTREE_FOLDERS: [&str; 2] = ["worktrees", ".worktrees"];

pub struct Checkouts<'a> {
    env: &'a Env,
    /// The project's folder in each worktree.
    pub folders: Vec<PathBuf>,
    known: RefCell<HashMap<PathBuf, Option<Rc<Checkout>>>>,
}

/// The project as a hook would have found it from one folder, with the opt-outs that hold there.
pub struct Checkout {
    pub project: Project,
    /// The folder of a linked worktree.
    pub worktree: Option<String>,
}

impl<'a> Checkouts<'a> {
    pub fn new(env: &'a Env, project: &Project) -> Self {
        let mut folders = vec![project.dir.clone()];
        if let Some(git) = Git::around(&project.dir)
            && let Ok(below_top) = project.dir.strip_prefix(&git.top)
        {
            let others = git.other_worktrees().into_iter();
            folders.extend(others.map(|other| absolute(&other.git.top, below_top)));
        }
        Self {
            env,
            folders,
            known: RefCell::default(),
        }
    }

    /// `None` for a folder of another project, also of one that lies inside this one.
    pub fn around(&self, folder: &Path) -> Option<Rc<Checkout>> {
        let mut known = self.known.borrow_mut();
        let checkout = known.entry(folder.to_owned());
        checkout.or_insert_with(|| self.look_up(folder).map(Rc::new)).clone()
    }

    fn look_up(&self, folder: &Path) -> Option<Checkout> {
        if !folder.is_absolute() {
            return None;
        }
        let folder = resolve_existing_part(folder)?;
        let own_folder = self.folders.iter().find(|own| folder.starts_with(own))?;
        let mut env = self.env.clone();
        folder
            .ancestors()
            .find(|above| above.is_dir())?
            .clone_into(&mut env.cwd);
        env.ignores_bad_config = true;
        let mut project = Project::find(&env).ok()?;
        // Outside git, only tasks of its own make a folder a project.
        if Git::around(&env.cwd).is_none() && !project.has_tasks() {
            project.dir.clone_from(own_folder);
        }
        if !self.folders.contains(&project.dir) {
            return None;
        }
        let mut worktree = marks::place(&env).worktree;
        if let Some(deleted) = deleted_worktree(&folder) {
            deleted.clone_into(&mut project.dir);
            worktree = Some(deleted.to_string_lossy().into_owned());
        }
        Some(Checkout { project, worktree })
    }
}

fn deleted_worktree(folder: &Path) -> Option<&Path> {
    let holds_worktrees = |parent: &Path| WORKTREE_FOLDERS.iter().any(|name| parent.ends_with(name));
    let mut deleted = folder.ancestors().take_while(|above| !above.exists());
    deleted.find(|above| above.parent().is_some_and(holds_worktrees))
}

impl Checkout {
    /// A file as a journal names it, or `None` for one outside the project, such as the agent's own plan file.
    pub fn name_of(&self, file: &Path) -> Option<String> {
        let is_inside = |path: &PathBuf| path.starts_with(&self.project.dir);
        let path = Some(file.to_owned()).filter(is_inside);
        let path = path.or_else(|| resolve_existing_part(file).filter(is_inside))?;
        Some(self.project.display_path(&path))
    }
}
