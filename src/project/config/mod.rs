//! `.devdocs/config.yaml`. Every key is optional, and an unknown one is an error.

mod limits;
mod mistake;
mod salvage;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Deserializer, de};

use super::boundary::{Access, Boundary};
use super::layout_table::NamedLayout;
use crate::check::{Rule, Severity};
use crate::error::ErrorKind;
use crate::sys::{Env, read};
use crate::vocabulary::Vocabulary;

pub const PATH: &str = super::layout::CONFIG_FILE;
pub const MIN_BUDGET: usize = 500;
const MAX_INCLUDED_FILES: usize = 64;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "settings such as `budget: 8000`")]
pub struct Config {
    pub root: Option<PathBuf>,
    /// The other workflows whose tasks count. Without the key, any do in a project that has no docs root.
    pub layouts: Option<Vec<NamedLayout>>,
    #[serde(deserialize_with = "budget")]
    pub budget: usize,
    pub team: bool,
    #[serde(deserialize_with = "included_files")]
    pub include: Vec<PathBuf>,
    pub sections: Vocabulary,
    pub check: CheckConfig,
    pub hooks: HooksConfig,
    pub verify: Vec<Verify>,
    pub reminders: Vec<Reminder>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            root: None,
            layouts: None,
            budget: 8000,
            team: false,
            include: vec![".claude/after-compact.md".into()],
            sections: Vocabulary::default(),
            check: CheckConfig::default(),
            hooks: HooksConfig::default(),
            verify: Vec::new(),
            reminders: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "settings such as `max_age_days: 30`")]
pub struct CheckConfig {
    pub max_age_days: u32,
    pub max_doing_days: u32,
    pub rules: BTreeMap<Rule, Severity>,
}

impl Default for CheckConfig {
    fn default() -> Self {
        Self {
            max_age_days: 30,
            max_doing_days: 14,
            rules: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "settings such as `save_after_tokens: 60000`"
)]
pub struct HooksConfig {
    pub save_after_tokens: u64,
    pub keep_transcripts: usize,
    /// Whether the summary of a compaction is saved to the notes, and the agent's last reply is kept.
    pub autosave: bool,
    /// Whether the user's short messages are kept, for the brief to quote.
    pub keep_prompts: bool,
}

impl Default for HooksConfig {
    fn default() -> Self {
        Self {
            save_after_tokens: 60_000,
            keep_transcripts: 0,
            autosave: true,
            keep_prompts: true,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a command such as `{paths: [\"src/**\"], run: \"cargo check\"}`"
)]
pub struct Verify {
    /// With none, any edit runs the command.
    pub paths: Option<Globs>,
    #[serde(default)]
    pub dir: PathBuf,
    pub run: String,
    /// In seconds.
    pub timeout: Option<u64>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a reminder such as `{prompt: [migration], say: \"…\"}`"
)]
pub struct Reminder {
    #[serde(default)]
    pub prompt: Vec<String>,
    pub paths: Option<Globs>,
    #[serde(default)]
    pub contains: Vec<String>,
    pub say: String,
}

/// Patterns for paths from the project. `*` stays within a folder and `**` crosses folders.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Globs(GlobSet);

impl TryFrom<Vec<String>> for Globs {
    type Error = globset::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let mut set = GlobSetBuilder::new();
        for pattern in &patterns {
            set.add(
                GlobBuilder::new(pattern.trim_start_matches("./"))
                    .literal_separator(true)
                    .build()?,
            );
        }
        set.build().map(Self)
    }
}

impl Globs {
    pub fn cover(&self, path: &str) -> bool {
        self.0.is_match(path)
    }
}

fn budget<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    let budget = usize::deserialize(deserializer)?;
    if budget < MIN_BUDGET {
        Err(de::Error::custom(format!("budget must be at least {MIN_BUDGET}")))
    } else {
        Ok(budget)
    }
}

fn included_files<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PathBuf>, D::Error> {
    let files = Vec::deserialize(deserializer)?;
    if files.len() > MAX_INCLUDED_FILES {
        return Err(de::Error::custom(format!(
            "include may name at most {MAX_INCLUDED_FILES} files"
        )));
    }
    Ok(files)
}

impl Config {
    pub fn load(env: &Env, project: &Path) -> Result<Self> {
        let text = match Self::text(project) {
            Ok(Some(text)) => text,
            Err(error) if !env.ignores_bad_config => return Err(error),
            Ok(None) | Err(_) => return Ok(Self::default()),
        };
        match Self::parse(&text) {
            Err(_) if env.ignores_bad_config => Ok(salvage::known_settings(&text)),
            parsed => parsed,
        }
    }

    fn text(project: &Path) -> Result<Option<String>> {
        let path = project.join(PATH);
        if path
            .symlink_metadata()
            .is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
        {
            return Ok(None);
        }
        Boundary::new(project, Vec::new()).admit(&path, Access::Edit)?;
        // Text that is copied from a web page is indented with no-break spaces.
        Ok(read::optional_document(&path, PATH)?.map(|doc| doc.text().replace('\u{a0}', " ")))
    }

    fn parse(text: &str) -> Result<Self> {
        if let Some(cause) = limits::exceeded(text) {
            return Err(ErrorKind::OverLimit.error(format!("{PATH}: {cause}"), "shorten it, and run the command again"));
        }
        match yaml_serde::from_str::<Option<Self>>(text) {
            Ok(config) => Ok(config.unwrap_or_default()),
            Err(error) => Err(mistake::explain(&error, text)),
        }
    }
}
