//! Paths made absolute, real or relative.

use std::io;
use std::path::{Path, PathBuf};

use normalize_path::NormalizePath;

/// The path with every symlink followed. On Windows it has no `\\?\` prefix, which git does not take.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// `path` from `base`, without `.` and `..`. Symlinks stay as they are.
pub fn absolute(base: &Path, path: &Path) -> PathBuf {
    base.join(path).normalize()
}

/// `path` as seen from `base`, with forward slashes. Both are absolute.
pub fn relative(base: &Path, path: &Path) -> String {
    if let Some(below) = text_below(base, path) {
        return below.to_owned();
    }
    let steps = pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned());
    let names: Vec<_> = steps.iter().map(|name| name.to_string_lossy()).collect();
    if names.is_empty() {
        ".".to_owned()
    } else {
        names.join("/")
    }
}

/// Nearly every path is below the base, and a listing shows thousands, so those are cut as text.
fn text_below<'a>(base: &Path, path: &'a Path) -> Option<&'a str> {
    let below = path.to_str()?.strip_prefix(base.to_str()?)?.strip_prefix('/')?;
    (cfg!(unix) && !below.is_empty()).then_some(below)
}
