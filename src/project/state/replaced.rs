//! Whether a repository has taken the place of another in which `init` had run. The record belongs to the folder, so
//! that it outlasts the repository.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::git::Git;
use crate::project::Project;
use crate::sys::Env;

const KIND: &str = "replaced";

/// Times are in seconds since 1970.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct LastInit {
    /// A path that only the repository of that time has.
    repository: Option<PathBuf>,
    at: i64,
    replaced_at: i64,
}

/// Notes that `init` runs, and returns the time until which another repository was here, or 0.
pub fn note_init(env: &Env, project: &Project) -> io::Result<i64> {
    let now = env.unix_time();
    let git = Git::around(&project.dir);
    // Outside git, a project's id would be one more file in it.
    let repository = match git {
        Some(_) => Store::of_repository(env, project, KIND)?.path(""),
        None => None,
    };
    let store = Store::private(env, project, KIND).lasting();
    if repository.is_none() && !store.has("") {
        return Ok(0);
    }
    store.update("", |last: &mut LastInit| {
        if last.repository.is_some() && last.repository != repository {
            let made_at = git.and_then(|git| git.made_at()).unwrap_or(now);
            last.replaced_at = made_at.min(now).max(last.at);
        }
        last.repository = repository;
        last.at = now;
        last.replaced_at
    })
}
