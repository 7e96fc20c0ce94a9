//! Matching paths as git lists them: from the top of the work tree, with forward slashes. A folder ends in a slash.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// How many parts the longer of a path's two keys has. Many files share a name, and few share their folder's too.
const LONG_KEY_PARTS: usize = 2;

/// Finds files and folders by how their paths end.
#[derive(Default)]
pub struct SuffixIndex(HashMap<String, Vec<Arc<str>>>);

impl SuffixIndex {
    /// An index of `files`, and of the folders above them.
    pub fn new<'a>(files: impl Iterator<Item = &'a Arc<str>>) -> Self {
        let mut index = Self::default();
        let mut folders = HashSet::new();
        for file in files {
            for (slash, _) in file.rmatch_indices('/') {
                let folder = &file[..=slash];
                if !folders.insert(folder) {
                    break;
                }
                index.add(&Arc::from(folder));
            }
            index.add(file);
        }
        index
    }

    pub fn ending_in<'a>(&'a self, suffix: &'a str) -> impl Iterator<Item = &'a Arc<str>> {
        let candidates = self.0.get(last_parts(suffix, LONG_KEY_PARTS));
        candidates
            .into_iter()
            .flatten()
            .filter(move |path| ends_in(path, suffix))
    }

    fn add(&mut self, path: &Arc<str>) {
        let name = last_parts(path, 1);
        let long_key = last_parts(path, LONG_KEY_PARTS);
        self.add_under(name, path);
        if long_key != name {
            self.add_under(long_key, path);
        }
    }

    fn add_under(&mut self, key: &str, path: &Arc<str>) {
        let paths = self.0.entry(key.to_owned()).or_insert_with(|| Vec::with_capacity(1));
        paths.push(path.clone());
    }
}

fn last_parts(path: &str, count: usize) -> &str {
    match path.trim_end_matches('/').rmatch_indices('/').nth(count - 1) {
        Some((slash, _)) => &path[slash + 1..],
        None => path,
    }
}

/// By whole parts: `src/data.rs` does not end in `a.rs`.
fn ends_in(path: &str, suffix: &str) -> bool {
    path.strip_suffix(suffix)
        .is_some_and(|before| before.is_empty() || before.ends_with('/'))
}

/// Whether `file` is `path` or, if that is a folder, lies under it.
pub fn is_at_or_under(file: &str, path: &str) -> bool {
    file == path || (path.ends_with('/') && file.starts_with(path))
}

/// How many of their last parts two paths have in common. 0 means that their names differ.
pub(super) fn shared_last_parts(one: &str, other: &str) -> usize {
    one.rsplit('/')
        .zip(other.rsplit('/'))
        .take_while(|(a, b)| a == b)
        .count()
}
