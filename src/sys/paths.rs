//! Paths made absolute, real or relative.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

use normalize_path::NormalizePath;

/// The path with every symlink followed.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().map(without_verbatim_prefix)
}

/// The path without links as far as it exists, and as it is given from there on.
pub fn resolve_existing_part(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|above| above.exists())?;
    let mut real = resolve(existing).ok()?;
    real.extend(path.strip_prefix(existing).ok()?);
    Some(real)
}

/// `path` from `base`, without `.` and `..`. Symlinks stay as they are.
pub fn absolute(base: &Path, path: &Path) -> PathBuf {
    without_verbatim_prefix(base.join(path)).normalize()
}

/// Windows puts `\\?\` before a real path, and some agents pass it on. Git does not take such a path, and it never
/// equals the plain one. The standard library puts the prefix back by itself where a path is long.
fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    let mut components = path.components();
    let Some(Component::Prefix(prefix)) = components.next() else {
        return path;
    };
    let start = match prefix.kind() {
        Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)),
        Prefix::VerbatimUNC(server, share) => format!(r"\\{}\{}", server.display(), share.display()),
        _ => return path,
    };
    if components.clone().any(needs_verbatim_prefix) {
        return path;
    }
    Path::new(&start).components().chain(components).collect()
}

/// In a plain path, a name such as `nul` or `notes.` would stand for something else.
fn needs_verbatim_prefix(component: Component) -> bool {
    let alone = Path::new(r"\\?\C:\").join(component);
    matches!(component, Component::Normal(_)) && dunce::simplified(&alone) == alone
}

/// `path` with each name below `base` in the case that the disk has. A disk that ignores case finds `Dev` when it is
/// asked for `dev`, but git and every comparison of paths go by the spelling.
pub fn as_on_disk(base: &Path, path: &Path) -> PathBuf {
    let Ok(below) = path.strip_prefix(base) else {
        return path.to_owned();
    };
    let mut spelled = base.to_owned();
    for name in below {
        let stored = name.to_str().and_then(|name| other_spelling(&spelled, name));
        spelled.push(stored.as_deref().unwrap_or(name));
    }
    spelled
}

/// The entry of `folder` that `name` reaches, if that is spelled in another case.
fn other_spelling(folder: &Path, name: &str) -> Option<OsString> {
    let lower = name.to_lowercase();
    let in_other_case = if lower == name {
        name.to_uppercase()
    } else {
        lower.clone()
    };
    // Where case counts, the first look-up fails, and the folder need not be listed.
    let exists = |name: &str| folder.join(name).symlink_metadata().is_ok();
    if in_other_case == name || !exists(&in_other_case) || !exists(name) {
        return None;
    }
    let mut found = None;
    for entry in folder.read_dir().ok()?.flatten() {
        let stored = entry.file_name();
        if stored == name {
            return None;
        }
        if stored.to_string_lossy().to_lowercase() == lower {
            found = Some(stored);
        }
    }
    found
}

/// `path` as seen from `base`, with forward slashes. Both are absolute.
pub fn relative(base: &Path, path: &Path) -> String {
    if let Some(below) = text_below(base, path) {
        return below.to_owned();
    }
    // No steps lead to another drive.
    if path.components().next() != base.components().next() {
        return path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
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

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(windows)]
    #[test]
    fn the_verbatim_prefix_goes_wherever_the_path_means_the_same_without_it() {
        let plain = |path: &str| absolute(Path::new(r"C:\work"), Path::new(path)).into_os_string();
        assert_eq!(plain(r"\\?\D:\app\dev"), r"D:\app\dev");
        assert_eq!(plain(r"\\?\UNC\server\share\app"), r"\\server\share\app");
        let long = r"\folder".repeat(60);
        assert_eq!(plain(&format!(r"\\?\C:{long}")), format!("C:{long}").as_str());
        for needed in [r"\\?\C:\app\nul", r"\\?\C:\notes.\a"] {
            assert_eq!(plain(needed), needed);
        }
    }

    #[cfg(windows)]
    #[test]
    fn a_path_on_another_drive_stays_whole() {
        assert_eq!(
            relative(Path::new(r"C:\app"), Path::new(r"D:\notes\a.md")),
            "D:/notes/a.md"
        );
    }

    #[test]
    fn a_path_takes_the_spelling_of_what_it_reaches() {
        let folder = tempfile::tempdir().unwrap();
        let base = folder.path();
        std::fs::create_dir_all(base.join("Dev/Été")).unwrap();
        let spelled = |path: &str| relative(base, &as_on_disk(base, &base.join(path)));
        assert_eq!(spelled("Dev/Été/New"), "Dev/Été/New");
        let ignores_case = base.join("dev").exists();
        let expected = if ignores_case { "Dev/Été/New" } else { "dev/été/New" };
        assert_eq!(spelled("dev/été/New"), expected);
    }
}
