//! Whether the user chose this project by running `init --user` in it. Such an install leaves nothing in the project.

use super::store::Store;
use crate::git::Git;
use crate::project::Project;
use crate::sys::Env;

const KIND: &str = "chosen";

pub fn is_chosen(env: &Env, project: &Project) -> bool {
    Store::of_known_repository(env, project, KIND).lasting().has("")
}

/// Outside a repository, the working folder is merely where the user happened to be.
pub fn choose(env: &Env, project: &Project) {
    if Git::around(&project.dir).is_some()
        && let Ok(store) = Store::of_repository(env, project, KIND)
    {
        let _ = store.lasting().set("", Some(&true));
    }
}

pub fn withdraw(env: &Env, project: &Project) {
    let _ = Store::of_known_repository(env, project, KIND)
        .lasting()
        .set("", None::<&bool>);
}
