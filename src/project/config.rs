//! `.devdocs/config.yaml`. Every key is optional, and an unknown one is an error.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Deserializer, de};

use super::{Env, read};
use crate::check::{Rule, Severity};
use crate::error::{fail, nearest};
use crate::task::Vocabulary;

pub const PATH: &str = ".devdocs/config.yaml";
pub const LEAST_BUDGET: usize = 500;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "settings such as `budget: 8000`")]
pub struct Config {
    pub root: Option<PathBuf>,
    #[serde(deserialize_with = "budget")]
    pub budget: usize,
    pub team: bool,
    pub include: Vec<PathBuf>,
    pub sections: Vocabulary,
    pub check: Check,
    pub hooks: Hooks,
    pub verify: Vec<Verify>,
    pub reminders: Vec<Reminder>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            root: None,
            budget: 8000,
            team: false,
            include: vec![".claude/after-compact.md".into()],
            sections: Vocabulary::default(),
            check: Check::default(),
            hooks: Hooks::default(),
            verify: Vec::new(),
            reminders: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "settings such as `max_age_days: 30`")]
pub struct Check {
    pub max_age_days: u32,
    pub max_doing_days: u32,
    pub rules: BTreeMap<Rule, Severity>,
}

impl Default for Check {
    fn default() -> Self {
        Self { max_age_days: 30, max_doing_days: 14, rules: BTreeMap::new() }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "settings such as `save_after_tokens: 60000`")]
pub struct Hooks {
    pub save_after_tokens: u64,
    pub keep_transcripts: usize,
}

impl Default for Hooks {
    fn default() -> Self {
        Self { save_after_tokens: 60_000, keep_transcripts: 0 }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a command such as `{paths: [\"src/**\"], run: \"cargo check\"}`")]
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
#[serde(deny_unknown_fields, expecting = "a reminder such as `{prompt: [migration], say: \"…\"}`")]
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
            set.add(GlobBuilder::new(pattern.trim_start_matches("./")).literal_separator(true).build()?);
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
    if budget < LEAST_BUDGET {
        Err(de::Error::custom(format!("budget must be at least {LEAST_BUDGET}")))
    } else {
        Ok(budget)
    }
}

impl Config {
    pub fn load(env: &Env, project: &Path) -> Result<Self> {
        let found = read::optional_document(&project.join(PATH), PATH);
        match found.and_then(|doc| doc.map_or_else(|| Ok(Self::default()), |doc| Self::parse(doc.text()))) {
            Err(_) if env.ignores_bad_config => Ok(Self::default()),
            loaded => loaded,
        }
    }

    fn parse(text: &str) -> Result<Self> {
        match yaml_serde::from_str::<Option<Self>>(&text.replace('\u{a0}', " ")) {
            Ok(config) => Ok(config.unwrap_or_default()),
            Err(error) => {
                let line = error.location().map(|location| format!(":{}", location.line())).unwrap_or_default();
                let message = error.to_string();
                let (cause, known) = message
                    .split_once(", expected ")
                    .filter(|_| message.contains("unknown "))
                    .unwrap_or((&message, ""));
                let known: Vec<&str> = known.split('`').skip(1).step_by(2).collect();
                let help = match nearest(cause.split('`').nth(1).unwrap_or_default(), known.iter().copied()) {
                    Some(key) => format!("did you mean `{key}`?"),
                    None if text.contains("\n\t") => "YAML is indented with spaces, and this file has tabs".to_owned(),
                    None if known.is_empty() => "correct it, and run the command again".to_owned(),
                    None => format!("use one of: {}", known.join(", ")),
                };
                let cause = cause.split(" at line ").next().unwrap_or(cause).replace("unknown field", "unknown key");
                let cause = cause.replace("unknown variant", "unknown name");
                Err(fail(format!("{PATH}{line}: {cause}"), help))
            }
        }
    }
}
