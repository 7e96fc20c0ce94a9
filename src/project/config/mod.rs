//! `.devdocs/config.yaml`. Every key is optional, and an unknown one is an error. A project's `hooks` are the values in
//! effect: other configs, and any that cannot be read, have had their say.

mod file;
mod limits;
mod mistake;
mod opt_out;
mod salvage;
mod user;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Deserializer, de};

pub use self::opt_out::{OptOut, Switches};
pub use self::user::UserConfig;
use super::layout_table::NamedLayout;
use crate::check::{Rule, Severity};
use crate::sys::Env;
use crate::text::visible::PrintablePath;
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
    /// Why the hooks keep less than they would by default. `hooks` already obeys these.
    #[serde(skip)]
    pub opt_outs: Vec<OptOut>,
    /// The user's own config says to keep journals in every project.
    #[serde(skip)]
    pub keeps_everywhere: bool,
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
            opt_outs: Vec::new(),
            keeps_everywhere: false,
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
    #[serde(deserialize_with = "opt_out::switch")]
    pub autosave: bool,
    /// Whether the user's messages are kept, for the recap and the brief to quote.
    #[serde(deserialize_with = "opt_out::switch")]
    pub keep_prompts: bool,
}

impl HooksConfig {
    fn switches(&self) -> Switches {
        Switches {
            autosave: self.autosave,
            keep_prompts: self.keep_prompts,
        }
    }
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
    /// The config in the folder `project`, with no regard to any other. [`Self::obey_others`] adds those.
    pub fn load(env: &Env, project: &Path) -> Result<Self> {
        let (mut config, mistake) = match file::read_in(project, PATH) {
            Ok(text) => match file::parse::<Self>(&text, PATH) {
                Ok(config) => (config, None),
                Err(error) => (salvage::known_settings(&text), Some(error)),
            },
            Err(error) => (Self::default(), Some(error)),
        };
        let switches = match mistake {
            Some(error) if !env.ignores_bad_config => return Err(error),
            Some(error) => Err(error),
            None => Ok(config.hooks.switches()),
        };
        config.obey(PATH, switches);
        Ok(config)
    }

    /// Switches off what any other config does: the user's own, and those in `folders` or above them. Whoever opted out
    /// in a repository or a main checkout meant its packages and worktrees too. `project` has this config.
    pub fn obey_others(&mut self, env: &Env, project: &Path, folders: &[&Path]) {
        let around: BTreeSet<&Path> = folders.iter().flat_map(|folder| folder.ancestors()).collect();
        for folder in around.into_iter().filter(|folder| *folder != project) {
            let name = folder.join(PATH).printable();
            let other = file::read_in(folder, &name).and_then(|text| file::parse::<Self>(&text, &name));
            self.obey(&name, other.map(|other| other.hooks.switches()));
        }
        if let Some(path) = UserConfig::path(env) {
            let user = UserConfig::load(&path);
            self.keeps_everywhere = user.as_ref().is_ok_and(|user| user.everywhere);
            let switches = user.map(|user| user.hooks);
            // A copy of the transcript holds all that the user has opted out of, and a repository may ask for one.
            if !switches.as_ref().is_ok_and(|switches| switches.off().is_empty()) {
                self.hooks.keep_transcripts = 0;
            }
            self.obey(&path.printable(), switches);
        }
    }

    /// A config can only switch off. One that cannot be read switches all off, since the slip may be in an opt-out.
    fn obey(&mut self, file: &str, switches: Result<Switches>) {
        match switches {
            Ok(switches) if switches.off().is_empty() => {}
            Ok(switches) => {
                self.hooks.autosave &= switches.autosave;
                self.hooks.keep_prompts &= switches.keep_prompts;
                self.opt_outs.push(OptOut::Chosen {
                    file: file.to_owned(),
                    switches,
                });
            }
            Err(error) => {
                self.hooks.autosave = false;
                self.hooks.keep_prompts = false;
                self.hooks.keep_transcripts = 0;
                self.opt_outs.push(OptOut::Unreadable(Arc::new(error)));
            }
        }
    }
}
