//! What the hooks save by themselves, or why they cannot, and whether this user has been told.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::advice::{Advice, Call, Operation, advice};
use crate::project::Project;
use crate::project::config::{HooksConfig, OptOut, UserConfig};
use crate::sys::Env;
use crate::text::visible::PrintablePath;
use crate::text::{fingerprint, shorten};

const KEY: &str = "saving";
/// A mistake quotes the config, which may have come with a clone.
const MAX_MISTAKE_CHARS: usize = 300;

/// The kinds of saving that the user has been told of, in any project.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Announced {
    autosave: bool,
    keep_prompts: bool,
    /// Whoever was told before there were journals has heard of less than is kept.
    journals: bool,
}

fn store(env: &Env) -> Store {
    Store::of_user(env, "announced")
}

/// Whether the project has a kind of saving switched on that the user has not been told of.
pub fn is_due(env: &Env, hooks: &HooksConfig) -> bool {
    let announced: Announced = store(env).read(KEY);
    let knows = |of_kind: bool| of_kind && announced.journals;
    hooks.autosave && !knows(announced.autosave) || hooks.keep_prompts && !knows(announced.keep_prompts)
}

pub fn mark_told(env: &Env, hooks: &HooksConfig) -> Result<()> {
    let mut announced: Announced = store(env).read(KEY);
    if !announced.journals {
        announced = Announced {
            journals: true,
            ..Announced::default()
        };
    }
    announced.autosave |= hooks.autosave;
    announced.keep_prompts |= hooks.keep_prompts;
    store(env).set(KEY, Some(&announced))
}

/// Says what is saved, where, and how to stop it. With everything switched off there is nothing to say.
pub fn announcement(env: &Env, project: &Project) -> Option<Advice> {
    let hooks = &project.config.hooks;
    let mut text = advice!["devdocs saves by itself:"];
    let mut kept_privately = Vec::new();
    let mut switches = Vec::new();
    if hooks.keep_prompts {
        kept_privately.push("your messages");
    }
    if hooks.autosave {
        text = advice![
            text,
            "\n  When Claude Code or OpenCode compacts, the summariser's note goes into the task's files; `",
            Call::new(Operation::Undo),
            "` reverts it."
        ];
        kept_privately.push("the agent's replies, changed files, commits and failed commands");
        switches.push("autosave: false");
    }
    if hooks.keep_prompts {
        switches.push("keep_prompts: false");
    }
    if switches.is_empty() {
        return None;
    }
    if let Some(folder) = env.state_folder() {
        let kept = kept_privately.join(", and ");
        let folder = folder.printable();
        text = advice![
            text,
            format!("\n  For the next session it keeps a journal of each: {kept}."),
            format!("\n  The journals lie under {folder}, for you alone, until 30 days pass unused.")
        ];
    }
    let switches = switches.join(", ");
    let everywhere = UserConfig::path(env).map(|path| format!(" or, for every project, in {}", path.printable()));
    let places = format!("{}{}", project.config_name(), everywhere.unwrap_or_default());
    Some(advice![
        text,
        format!("\n  To stop it, put `hooks: {{{switches}}}` in {places}.")
    ])
}

/// Says that a config cannot be read, if the user has not been told of this mistake since it was made. Where that cannot
/// be remembered, it is said only if `may_repeat`.
pub fn take_config_warning(env: &Env, project: &Project, may_repeat: bool) -> Option<Advice> {
    let store = Store::private(env, project, "config-warnings");
    // Each worktree has a config of its own.
    let key = &project.dir;
    let mistake = project.config.opt_outs.iter().find_map(|opt_out| match opt_out {
        OptOut::Unreadable(error) => Some(error),
        OptOut::Chosen { .. } => None,
    });
    let Some(mistake) = mistake else {
        store.remove(key);
        return None;
    };
    let latest = Some(fingerprint(format!("{mistake:#}").as_bytes()));
    if store.read::<Option<u64>>(key) == latest {
        return None;
    }
    if store.update(key, |told| *told = latest).is_err() && !may_repeat {
        return None;
    }
    Some(advice![
        "devdocs keeps no messages and saves nothing by itself until its config can be read:\n  ",
        shorten(&format!("{mistake:#}"), MAX_MISTAKE_CHARS)
    ])
}
