//! The working folder, the clock and the variables, read once.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use super::actor::Actor;
use crate::error::fail;
use crate::text::visible::PrintablePath;

#[derive(Clone, Debug)]
pub struct Env {
    pub cwd: PathBuf,
    /// From `--root` or `DEVDOCS_ROOT`.
    pub root: Option<PathBuf>,
    pub home: Option<PathBuf>,
    /// From `DEVDOCS_TASK`.
    pub task: Option<String>,
    pub actor: Actor,
    /// Keep the usable part of a config that has a mistake. A typo there must not cost a session its brief.
    pub ignores_bad_config: bool,
    now: OnceLock<ZonedDateTime>,
}

impl Env {
    pub fn read(folder: Option<&Path>, root: Option<&Path>, actor: Actor) -> Result<Self> {
        let cwd = match folder {
            Some(folder) => resolve(folder).ok().filter(|folder| folder.is_dir()).ok_or_else(|| {
                fail(
                    format!("{} is not a folder", folder.printable()),
                    "give -C the folder to work in",
                )
            })?,
            None => std::env::current_dir().context("cannot tell the working folder")?,
        };
        let root = root
            .map(Path::to_owned)
            .or_else(|| variable("DEVDOCS_ROOT").map(PathBuf::from));
        let now = OnceLock::new();
        if let Some(written) = variable("DEVDOCS_NOW") {
            let pinned = parse_time(&written)?;
            now.get_or_init(|| pinned);
        }
        Ok(Self {
            root: root.map(|root| absolute(&cwd, &root)),
            cwd,
            home: std::env::home_dir().map(|home| resolve(&home).unwrap_or(home)),
            task: variable("DEVDOCS_TASK"),
            actor,
            ignores_bad_config: false,
            now,
        })
    }

    /// Looked up on first use, since finding the time zone costs more than many commands do.
    pub fn now(&self) -> &ZonedDateTime {
        self.now.get_or_init(ZonedDateTime::now)
    }

    pub fn today(&self) -> Date {
        self.now().date()
    }

    /// Where devdocs keeps what must stay outside any repository.
    pub fn state_folder(&self) -> Option<PathBuf> {
        let set = variable("XDG_STATE_HOME")
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute());
        Some(
            set.or_else(|| Some(self.home.as_ref()?.join(".local/state")))?
                .join("devdocs"),
        )
    }

    /// A path as the user typed it, made absolute.
    pub fn path(&self, typed: impl AsRef<Path>) -> PathBuf {
        absolute(&self.cwd, typed.as_ref())
    }
}

/// An empty variable counts as unset.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn parse_time(written: &str) -> Result<ZonedDateTime> {
    let civil = written
        .parse::<DateTime>()
        .or_else(|_| written.parse::<Date>().map(|date| date.at(0, 0, 0, 0)));
    let offset = jiff::fmt::temporal::Pieces::parse(written)
        .ok()
        .and_then(|pieces| pieces.to_numeric_offset());
    let zone = offset.map_or(TimeZone::UTC, TimeZone::fixed);
    let time = match written
        .parse::<Timestamp>()
        .ok()
        .or_else(|| Timestamp::from_second(written.parse().ok().filter(|_| civil.is_err())?).ok())
    {
        Some(timestamp) => Some(timestamp.to_zoned_datetime(zone)),
        None => civil.and_then(|civil| civil.to_zoned_datetime(zone)).ok(),
    };
    time.ok_or_else(|| {
        fail(
            format!("DEVDOCS_NOW is {written:?}, which is not a date"),
            "set it to 2026-01-31 or 2026-01-31T09:30:00Z, or unset it",
        )
    })
}

/// The path with every symlink followed. On Windows it has no `\\?\` prefix, which git does not take.
pub fn resolve(path: &Path) -> std::io::Result<PathBuf> {
    let resolved = path.canonicalize()?;
    let plain = resolved
        .to_str()
        .and_then(|path| path.strip_prefix(r"\\?\"))
        .filter(|path| !path.starts_with("UNC"));
    Ok(plain.map(PathBuf::from).unwrap_or(resolved))
}

/// `path` from `base`, without `.` and `..`. Symlinks stay as they are.
pub fn absolute(base: &Path, path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for component in base.join(path).components() {
        match component {
            Component::ParentDir => drop(whole.pop()),
            Component::CurDir => {}
            other => whole.push(other),
        }
    }
    whole
}

/// `path` as seen from `base`, with forward slashes. Both are absolute.
pub fn relative(base: &Path, path: &Path) -> String {
    // Nearly every path is below the base, and a listing shows thousands.
    let below = path
        .to_str()
        .zip(base.to_str())
        .and_then(|(path, base)| path.strip_prefix(base)?.strip_prefix('/'));
    if let Some(below) = below.filter(|below| cfg!(unix) && !below.is_empty()) {
        return below.to_owned();
    }
    let shared = base
        .components()
        .zip(path.components())
        .take_while(|(a, b)| a == b)
        .count();
    let up = base.components().skip(shared).map(|_| OsStr::new(".."));
    let parts: Vec<_> = up
        .chain(path.components().skip(shared).map(Component::as_os_str))
        .map(OsStr::to_string_lossy)
        .collect();
    if parts.is_empty() {
        ".".to_owned()
    } else {
        parts.join("/")
    }
}
