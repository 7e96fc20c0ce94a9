//! Finding paths by how they end, since notes often give only a file's name or its last folders.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Files and folders by their last two parts, and by their last part alone. A folder ends in a slash.
pub type Names = HashMap<String, Vec<Arc<str>>>;

/// The last `parts` parts of a path.
fn tail(path: &str, parts: usize) -> &str {
    path.trim_end_matches('/')
        .rmatch_indices('/')
        .nth(parts - 1)
        .map_or(path, |(slash, _)| &path[slash + 1..])
}

pub fn index<'a>(files: impl Iterator<Item = &'a Arc<str>>) -> Names {
    let (mut names, mut folders) = (Names::new(), HashSet::new());
    for file in files {
        let above = file.rmatch_indices('/').map(|(slash, _)| &file[..=slash]);
        for path in above
            .take_while(|folder| folders.insert(*folder))
            .map(Arc::from)
            .chain([file.clone()])
        {
            let (short, long) = (tail(&path, 1), tail(&path, 2));
            for key in [Some(short), (long != short).then_some(long)].into_iter().flatten() {
                names
                    .entry(key.to_owned())
                    .or_insert_with(|| Vec::with_capacity(1))
                    .push(path.clone());
            }
        }
    }
    names
}

pub fn ending_in<'a>(names: &'a Names, suffix: &'a str) -> impl Iterator<Item = &'a Arc<str>> {
    names
        .get(tail(suffix, 2))
        .into_iter()
        .flatten()
        .filter(move |path| ends_in(path, suffix))
}

/// By whole parts: `src/data.rs` does not end in `a.rs`.
pub fn ends_in(path: &str, suffix: &str) -> bool {
    path.strip_suffix(suffix)
        .is_some_and(|before| before.is_empty() || before.ends_with('/'))
}
