//! What the hooks save by themselves, and whether this user has been told.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::user::UserRecord;
use crate::advice::{Advice, Call, Operation, advice};
use crate::project::config::{self, HooksConfig};
use crate::sys::Env;
use crate::text::visible::PrintablePath;

/// The kinds of saving that the user has been told of, in any project.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Announced {
    autosave: bool,
    keep_prompts: bool,
}

fn record(env: &Env) -> UserRecord {
    UserRecord::new(env, "announced", Path::new("saving"))
}

/// Whether the project has a kind of saving switched on that the user has not been told of.
pub fn is_due(env: &Env, hooks: &HooksConfig) -> bool {
    let announced: Announced = record(env).read().unwrap_or_default();
    hooks.autosave && !announced.autosave || hooks.keep_prompts && !announced.keep_prompts
}

pub fn mark_told(env: &Env, hooks: &HooksConfig) -> Result<()> {
    let mut announced: Announced = record(env).read().unwrap_or_default();
    announced.autosave |= hooks.autosave;
    announced.keep_prompts |= hooks.keep_prompts;
    record(env).write(Some(&announced))
}

/// Says what is saved, where, and how to stop it. With everything switched off there is nothing to say.
pub fn announcement(env: &Env, hooks: &HooksConfig) -> Option<Advice> {
    let mut text = advice!["devdocs saves by itself:"];
    let mut kept_privately = Vec::new();
    let mut switches = Vec::new();
    if hooks.keep_prompts {
        kept_privately.push("your short messages");
    }
    if hooks.autosave {
        text = advice![
            text,
            "\n  When Claude Code or OpenCode compacts, the summariser's note goes into the task's files; `",
            Call::new(Operation::Undo),
            "` reverts it."
        ];
        kept_privately.push("the agent's last reply");
        switches.push("autosave: false");
    }
    if hooks.keep_prompts {
        switches.push("keep_prompts: false");
    }
    if switches.is_empty() {
        return None;
    }
    if let Some(folder) = env.state_folder() {
        let kept = kept_privately.join(" and ");
        let folder = folder.printable();
        text = advice![
            text,
            format!("\n  It keeps {kept} under {folder}, for you alone, until 30 days pass unused.")
        ];
    }
    let switches = switches.join(", ");
    Some(advice![
        text,
        format!("\n  To stop it, put `hooks: {{{switches}}}` in {}.", config::PATH)
    ])
}
