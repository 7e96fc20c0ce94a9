//! Whether git tracks some paths. `tree::WorkTree` answers the same for a whole work tree, at a higher cost.

use std::time::Instant;

use super::Git;

pub struct ListedFile {
    pub path: String,
    pub is_tracked: bool,
}

impl Git {
    /// The files at or under `paths` that git tracks, or would not ignore.
    pub fn list_files(&self, paths: &[&str]) -> Option<Vec<ListedFile>> {
        let options = [
            "ls-files",
            "-z",
            "-t",
            "--cached",
            "--others",
            "--exclude-standard",
            "--",
        ];
        let output = self.ask(&[&options, paths].concat())?;
        let files = output.split('\0').filter_map(|entry| {
            let (tag, path) = entry.split_once(' ')?;
            Some(ListedFile {
                path: path.to_owned(),
                is_tracked: tag != "?",
            })
        });
        Some(files.collect())
    }

    /// False, too, if git cannot say by the deadline.
    pub fn tracks_any(&self, paths: &[String], deadline: Instant) -> bool {
        let listing = self.start(["ls-files", "--"].into_iter().chain(paths.iter().map(String::as_str)));
        listing.finish(deadline).is_ok_and(|listed| !listed.is_empty())
    }
}
