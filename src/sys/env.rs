//! The working folder, the clock and the variables, read once.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use super::actor::Actor;
use super::paths::{absolute, resolve};
use crate::error::ErrorKind;
use crate::text::visible::PrintablePath;

/// The variable that names the home folder.
pub const HOME_VARIABLE: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };

/// Set to `off`, this variable silences the hooks of every agent.
pub const HOOKS_VARIABLE: &str = "DEVDOCS_HOOKS";

#[derive(Clone, Debug)]
pub struct Env {
    pub cwd: PathBuf,
    pub folder_choice: FolderChoice,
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

/// How the working folder came to be the one. That decides whether an agent's session may bring its own project along.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FolderChoice {
    /// The caller means this very folder.
    Deliberate,
    /// A command was run where its caller happened to be.
    OfCommand,
    /// An agent was there at an event, in a session that began in `start_folder`.
    OfEvent { start_folder: Option<PathBuf> },
}

impl Env {
    pub fn read(folder: Option<&Path>, root: Option<&Path>, actor: Actor) -> Result<Self> {
        let cwd = match folder {
            Some(folder) => existing_folder(folder)?,
            None => working_folder().context("cannot tell the working folder")?,
        };
        let root = root
            .map(Path::to_owned)
            .or_else(|| variable("DEVDOCS_ROOT").map(PathBuf::from));
        let now = match variable("DEVDOCS_NOW") {
            Some(written) => OnceLock::from(pinned_time(&written)?),
            None => OnceLock::new(),
        };
        Ok(Self {
            root: root.map(|root| absolute(&cwd, &root)),
            cwd,
            folder_choice: match folder {
                Some(_) => FolderChoice::Deliberate,
                None => FolderChoice::OfCommand,
            },
            home: std::env::home_dir().map(|home| resolve(&home).unwrap_or(home)),
            task: variable("DEVDOCS_TASK"),
            actor,
            ignores_bad_config: false,
            now,
        })
    }

    /// For a command about the working folder itself, whichever project the caller's session belongs to.
    pub fn in_this_folder(self) -> Self {
        Self {
            folder_choice: FolderChoice::Deliberate,
            ..self
        }
    }

    /// Looked up on first use, since finding the time zone costs more than many commands do.
    pub fn now(&self) -> &ZonedDateTime {
        self.now.get_or_init(ZonedDateTime::now)
    }

    /// Seconds since 1970, which need no time zone.
    pub fn unix_time(&self) -> i64 {
        let now = self.now.get().map_or_else(Timestamp::now, ZonedDateTime::timestamp);
        now.as_second()
    }

    pub fn today(&self) -> Date {
        self.now().date()
    }

    /// Where devdocs keeps what must stay outside any repository. On Windows it is not in `AppData`, where a packaged
    /// agent's writes go to a private copy that the user's own commands do not see.
    pub fn state_folder(&self) -> Option<PathBuf> {
        self.own_folder("XDG_STATE_HOME", &Path::new(".local").join("state"))
    }

    /// Where private notes are. Unlike the state folder, it holds what must not be lost.
    pub fn data_folder(&self) -> Option<PathBuf> {
        self.own_folder("XDG_DATA_HOME", &Path::new(".local").join("share"))
    }

    /// Where the user's own config is.
    pub fn config_folder(&self) -> Option<PathBuf> {
        self.own_folder("XDG_CONFIG_HOME", Path::new(".config"))
    }

    fn own_folder(&self, base_variable: &str, base_in_home: &Path) -> Option<PathBuf> {
        let base = match variable(base_variable).map(PathBuf::from) {
            Some(folder) if folder.is_absolute() => folder,
            _ => self.home.as_ref()?.join(base_in_home),
        };
        Some(base.join("devdocs"))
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

pub fn hooks_are_switched_off() -> bool {
    variable(HOOKS_VARIABLE).is_some_and(|value| value.eq_ignore_ascii_case("off"))
}

/// Unix gives the real path. Windows gives it as it was typed: in any case, with short names, or through a junction.
fn working_folder() -> std::io::Result<PathBuf> {
    let folder = std::env::current_dir()?;
    Ok(if cfg!(windows) {
        resolve(&folder).unwrap_or(folder)
    } else {
        folder
    })
}

fn existing_folder(folder: &Path) -> Result<PathBuf> {
    match resolve(folder) {
        Ok(real) if real.is_dir() => Ok(real),
        _ => Err(ErrorKind::NotFound.error(
            format!("{} is not a folder", folder.printable()),
            "give -C the folder to work in",
        )),
    }
}

fn pinned_time(written: &str) -> Result<ZonedDateTime> {
    parse_time(written).ok_or_else(|| {
        ErrorKind::BadInput.error(
            format!("DEVDOCS_NOW is {written:?}, which is not a date"),
            "set it to 2026-01-31 or 2026-01-31T09:30:00Z, or unset it",
        )
    })
}

/// A time with an offset, a time or a date in UTC, or seconds since 1970.
fn parse_time(written: &str) -> Option<ZonedDateTime> {
    let offset = jiff::fmt::temporal::Pieces::parse(written)
        .ok()
        .and_then(|pieces| pieces.to_numeric_offset());
    let zone = offset.map_or(TimeZone::UTC, TimeZone::fixed);
    if let Ok(timestamp) = written.parse::<Timestamp>() {
        return Some(timestamp.to_zoned_datetime(zone));
    }
    let midnight = || written.parse::<Date>().map(|date| date.at(0, 0, 0, 0));
    if let Ok(civil) = written.parse::<DateTime>().or_else(|_| midnight()) {
        return civil.to_zoned_datetime(zone).ok();
    }
    Some(
        Timestamp::from_second(written.parse().ok()?)
            .ok()?
            .to_zoned_datetime(zone),
    )
}
