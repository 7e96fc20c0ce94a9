//! A random id for a repository, so that the user's records follow it when it is moved, and never reach another
//! repository that is later made in its place. The id lies in git's own folder, which worktrees share and no clone has.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use super::Store;
use crate::git::Git;
use crate::project::Project;
use crate::sys::{read, relative};

const FILE_IN_GIT_FOLDER: &str = "devdocs-id";
/// Outside git, the id is the one record of this store.
const LOCAL_KIND: &str = "id";

/// What tells this project from every other, if it has been given an id. A repository can hold several projects.
pub fn key(project: &Project) -> Option<String> {
    let git = Git::around(&project.dir);
    let id = git.as_ref().and_then(id_in_git).or_else(|| local_id(project))?;
    let below_top = git.map(|git| relative(&git.top, &project.dir));
    Some(format!(
        "{id} {}",
        below_top.filter(|path| path != ".").unwrap_or_default()
    ))
}

pub fn give_id(project: &Project) -> io::Result<()> {
    let new_id = || Ok::<_, io::Error>(format!("{:016x}", getrandom::u64().map_err(io::Error::other)?));
    let Some(git) = Git::around(&project.dir) else {
        if local_id(project).is_some() {
            return Ok(());
        }
        let id = new_id()?;
        let store = Store::in_project(project, LOCAL_KIND).lasting();
        return store.update("", |stored: &mut Option<String>| {
            stored.get_or_insert(id);
        });
    };
    if id_in_git(&git).is_some() {
        return Ok(());
    }
    // A project that has become a repository since keeps its id.
    let id = local_id(project).map_or_else(new_id, Ok)?;
    // Two first hooks may run at once, and both must end with the same id.
    let mut file = File::options().append(true).create(true).open(file_in(&git))?;
    file.lock()?;
    if fs::metadata(file_in(&git))?.len() == 0 {
        writeln!(file, "{id}")?;
    }
    Ok(())
}

fn file_in(git: &Git) -> PathBuf {
    git.common_dir().join(FILE_IN_GIT_FOLDER)
}

fn id_in_git(git: &Git) -> Option<String> {
    let bytes = read::optional_bytes(&file_in(git), "").ok()??;
    Some(String::from_utf8(bytes).ok()?.strip_suffix('\n')?.to_owned())
}

/// One that came with a clone is the same for everyone who has that clone.
fn local_id(project: &Project) -> Option<String> {
    let store = Store::in_project(project, LOCAL_KIND);
    store
        .read::<Option<String>>("")
        .filter(|_| store.require_own(project, "").is_ok())
}
