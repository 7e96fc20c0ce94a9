//! The name of whoever is working.

use super::Git;
use crate::sys::Env;
use crate::sys::env::variable;

/// Git's author, or else the login name.
pub fn author(env: &Env) -> String {
    // Outside a repository, git still has the user's own settings.
    let git = Git::around(&env.cwd).unwrap_or_else(|| Git { top: env.cwd.clone() });
    variable("GIT_AUTHOR_NAME")
        .or_else(|| git.ask(&["config", "user.name"]).filter(|name| !name.is_empty()))
        .or_else(|| variable("USER"))
        .or_else(|| variable("USERNAME"))
        .unwrap_or_else(|| "unknown".to_owned())
}
