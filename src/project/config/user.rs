//! The user's own config, which holds for every project and which no repository can bring along.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::file;
use super::opt_out::Switches;
use crate::sys::Env;
use crate::text::visible::PrintablePath;

#[derive(Debug, Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "settings such as `hooks: {keep_prompts: false}`"
)]
pub struct UserConfig {
    pub hooks: Switches,
    /// Keep journals also in projects where `init` has not run, through the hooks of `--user` or of the plugin.
    pub everywhere: bool,
}

impl UserConfig {
    pub fn path(env: &Env) -> Option<PathBuf> {
        Some(env.config_folder()?.join("config.yaml"))
    }

    pub fn load(path: &Path) -> Result<Self> {
        if file::is_missing(path) {
            return Ok(Self::default());
        }
        let name = path.printable();
        file::parse(&file::read_text(path, &name)?, &name)
    }
}
