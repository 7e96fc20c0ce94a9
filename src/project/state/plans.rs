//! Plans captured from Claude Code's plan mode, for `--last-plan`.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::store::RecordStore;
use crate::error::fail;
use crate::project::Project;
use crate::sys::Env;

const MOST: usize = 5;
/// A plan that no task took up within this many seconds was abandoned, or carried out without one.
const WAITS_FOR: i64 = 24 * 60 * 60;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Captured {
    pub text: String,
    /// Whether the approval was seen. "Yes, clear context" approves a plan without telling the hooks.
    pub approved: bool,
    session: Option<String>,
    at: i64,
    used: bool,
}

fn update(project: &Project, change: impl FnOnce(&mut Vec<Captured>)) -> bool {
    RecordStore::new(project, "plans")
        .update_atomically("plans", change)
        .is_ok()
}

/// Keeps a session's latest plan in place of its earlier one. Returns whether it could.
pub fn capture(env: &Env, project: &Project, text: &str, approved: bool) -> bool {
    update(project, |plans| {
        plans.retain(|plan| plan.session.as_deref() != env.actor.session());
        let at = env.now().timestamp().as_second();
        plans.push(Captured {
            text: text.to_owned(),
            approved,
            session: env.actor.session().map(str::to_owned),
            at,
            used: false,
        });
        plans.drain(..plans.len().saturating_sub(MOST));
    })
}

/// The newest plan. This session's comes first while it is unused, so that two sessions do not swap plans.
pub fn last(env: &Env, project: &Project) -> Result<Captured> {
    let plan = newest(env, project)?;
    // A plan that came with a clone would pass for one that the user approved.
    RecordStore::new(project, "plans").require_own(project, "plans")?;
    Ok(plan)
}

fn newest(env: &Env, project: &Project) -> Result<Captured> {
    let plans: Vec<Captured> = RecordStore::new(project, "plans").read("plans");
    let own = plans
        .iter()
        .rfind(|plan| env.actor.session().is_some() && plan.session.as_deref() == env.actor.session() && !plan.used);
    own.or(plans.last()).cloned().ok_or_else(|| {
        fail(
            "no plan has been captured from plan mode",
            "pass the plan with --plan FILE; `devdocs init` installs the hook that captures plans",
        )
    })
}

/// The newest plan, if it is recent and no task has taken it up.
pub fn waiting(env: &Env, project: &Project) -> Option<Captured> {
    let plan = newest(env, project).ok()?;
    let age = env.now().timestamp().as_second().saturating_sub(plan.at);
    if plan.used || age >= WAITS_FOR {
        return None;
    }
    last(env, project).ok()
}

pub fn mark_used(project: &Project, text: &str) {
    update(project, |plans| {
        plans
            .iter_mut()
            .filter(|plan| plan.text == text)
            .for_each(|plan| plan.used = true)
    });
}
