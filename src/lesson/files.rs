//! The files that notes name, and when two names mean the same file.

use crate::task::paths;

/// The files in some Markdown. A folder is too wide to tie anything.
pub fn named_in(markdown: &str) -> impl Iterator<Item = String> {
    let mentions = paths::mentions(markdown).into_iter();
    mentions.filter(|mention| !mention.path.ends_with('/')).map(|mention| {
        mention
            .path
            .trim_start_matches(['@', '/'])
            .trim_start_matches("./")
            .to_owned()
    })
}

/// Sorted and without repeats. A path that is the end of just one of `known` is given as that one.
pub fn spelled_out(paths: impl IntoIterator<Item = String>, known: &ByName) -> Vec<String> {
    let spell_out = |path: String| known.sole_reading(&path).map_or(path.clone(), str::to_owned);
    let mut paths: Vec<String> = paths.into_iter().map(spell_out).collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether `end` is all of `path`, or its last parts.
pub fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end)
        .is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// Paths by their files' names.
#[derive(Default)]
pub struct ByName<'a>(std::collections::HashMap<&'a str, Vec<&'a str>>);

impl<'a> ByName<'a> {
    pub fn new(paths: impl IntoIterator<Item = &'a String>) -> Self {
        let mut index = Self::default();
        for path in paths {
            index.0.entry(file_name(path)).or_default().push(path);
        }
        for namesakes in index.0.values_mut() {
            namesakes.sort_unstable();
            namesakes.dedup();
        }
        index
    }

    pub fn namesakes(&self, path: &str) -> &[&'a str] {
        self.0.get(file_name(path)).map_or(&[], Vec::as_slice)
    }

    /// The longest path that ends in `end`, if all the others that do are ends of it too.
    pub fn sole_reading(&self, end: &str) -> Option<&'a str> {
        let readings = || self.namesakes(end).iter().filter(|path| ends_with(path, end));
        let longest = readings().max_by_key(|path| path.len())?;
        readings().all(|path| ends_with(longest, path)).then_some(longest)
    }
}
