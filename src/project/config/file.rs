//! Reading and parsing a config file. Each function takes the name to show in its errors.

use std::io;
use std::path::Path;

use anyhow::Result;
use serde::de::DeserializeOwned;

use super::{limits, mistake};
use crate::error::ErrorKind;
use crate::project::boundary::{Access, Boundary};
use crate::project::layout::CONFIG_FILE;
use crate::sys::read;

/// The text of the config in a folder that may have come with a clone.
pub fn read_in(folder: &Path, name: &str) -> Result<String> {
    let path = folder.join(CONFIG_FILE);
    if is_missing(&path) {
        return Ok(String::new());
    }
    Boundary::new(folder, Vec::new()).admit(&path, Access::Edit)?;
    read_text(&path, name)
}

/// A link that leads nowhere is not missing: the file that it stood for may have opted out.
pub fn is_missing(path: &Path) -> bool {
    path.symlink_metadata()
        .is_err_and(|error| matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory))
}

pub fn read_text(path: &Path, name: &str) -> Result<String> {
    // Text that is copied from a web page is indented with no-break spaces.
    Ok(read::document(path, name)?.text().replace('\u{a0}', " "))
}

pub fn parse<T: DeserializeOwned + Default>(text: &str, name: &str) -> Result<T> {
    // Most folders have no config, and the hook looks into several.
    if text.is_empty() {
        return Ok(T::default());
    }
    if let Some(cause) = limits::exceeded(text) {
        return Err(ErrorKind::OverLimit.error(format!("{name}: {cause}"), "shorten it, and run the command again"));
    }
    match yaml_serde::from_str::<Option<T>>(text) {
        Ok(config) => Ok(config.unwrap_or_default()),
        Err(error) => Err(mistake::explain(&error, text, name)),
    }
}
