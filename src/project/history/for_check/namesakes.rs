//! The names that the project's files have ever had, whatever their folders.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::repos::Repos;

#[derive(Default)]
pub struct Namesakes(OnceLock<HashSet<String>>);

impl Namesakes {
    /// See `check::History::has_namesake`.
    pub fn has(&self, repos: &Repos, path: &str) -> bool {
        self.0.get_or_init(|| all_names(repos)).contains(&bare_name(path))
    }
}

fn all_names(repos: &Repos) -> HashSet<String> {
    let mut names = HashSet::new();
    for repo in repos.searched() {
        names.extend(repo.log().all_paths().map(|path| bare_name(path)));
    }
    for tree in repos.searched_trees() {
        names.extend(tree.uncommitted.iter().map(|path| bare_name(path)));
    }
    names
}

/// `db/004_Add-Users.sql` gives `addusers`.
fn bare_name(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let letters = stem.chars().filter(|c| c.is_alphanumeric());
    letters
        .skip_while(char::is_ascii_digit)
        .flat_map(char::to_lowercase)
        .collect()
}
