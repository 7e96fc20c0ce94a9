//! The folders of the projects that devdocs has been used in. Every other record knows its project only by a hash.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::project::Project;
use crate::project::config::OptOut;
use crate::sys::Env;
use crate::sys::env::hooks_are_switched_off;

#[derive(Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct SeenProject {
    /// In the main checkout, which outlives its worktrees.
    pub dir: PathBuf,
    /// From `--root` or `DEVDOCS_ROOT`.
    pub root: Option<PathBuf>,
}

fn store(env: &Env) -> Store {
    Store::of_all_projects(env, "projects")
}

/// For a project that is known already, this costs one look at a file.
pub fn remember(env: &Env, project: &Project) {
    if project.has_tasks() || project.has_opted_in() {
        remember_set_up(env, project);
    }
}

/// The same for a project that `init` or `create` has just set up.
pub fn remember_set_up(env: &Env, project: &Project) {
    let record = SeenProject::new(env, project);
    let store = store(env);
    if !keeps_nothing(project)
        && !hooks_are_switched_off()
        && !store.has(record.key())
        && let Ok(bytes) = serde_json::to_vec(&record)
    {
        let _ = store.write_bytes(record.key(), &bytes);
    }
}

pub fn forget(env: &Env, project: &Project) {
    store(env).remove(SeenProject::new(env, project).key());
}

/// By folder.
pub fn all(env: &Env) -> Vec<SeenProject> {
    let store = store(env);
    let files = store.files().into_iter();
    let mut records: Vec<SeenProject> = files
        .filter_map(|file| serde_json::from_slice(&store.read_file(&file)).ok())
        .collect();
    records.sort();
    records
}

/// Whether the user has opted out of all that is kept of the project.
pub fn keeps_nothing(project: &Project) -> bool {
    !project.config.hooks.autosave && !project.config.hooks.keep_prompts
}

impl SeenProject {
    fn new(env: &Env, project: &Project) -> Self {
        Self {
            dir: project.dir_in_main_checkout.as_ref().unwrap_or(&project.dir).clone(),
            root: env.root.clone(),
        }
    }

    fn key(&self) -> &Path {
        self.root.as_ref().unwrap_or(&self.dir)
    }

    /// The project, and where a command in it would run. One that is gone, or has opted out since, is forgotten.
    pub fn open(&self, env: &Env) -> Result<Option<(Env, Project)>> {
        let forget = || {
            store(env).remove(self.key());
            Ok(None)
        };
        for folder in self.root.iter().chain([&self.dir]) {
            match folder.read_dir() {
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                    return forget();
                }
                listed => listed.context("cannot read the folder")?,
            };
        }
        let mut there = env.clone().in_this_folder();
        there.cwd.clone_from(&self.dir);
        there.root.clone_from(&self.root);
        let project = Project::find(&there)?;
        // A config that cannot be read switches everything off too, but only until it is mended.
        let mut opt_outs = project.config.opt_outs.iter();
        let has_opted_out = keeps_nothing(&project) && opt_outs.all(|why| matches!(why, OptOut::Chosen { .. }));
        if has_opted_out || self.root.is_none() && project.dir != self.dir {
            return forget();
        }
        Ok(Some((there, project)))
    }
}
