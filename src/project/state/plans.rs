//! The plans that agents proposed, kept so that a task can be made from the last one.

use std::io;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::store::RecordStore;
use crate::advice::{Argument, Call, Operation, Value, advice};
use crate::error::ErrorKind;
use crate::project::Project;
use crate::sys::Env;

/// All the plans are one record.
const KEY: &str = "plans";
const MAX_PLANS: usize = 5;
/// A plan that no task took up in this time was abandoned, or carried out without one.
const MAX_WAIT_SECONDS: i64 = 24 * 60 * 60;

/// An agent does not always tell its hooks that the user approved a plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlanApproval {
    Seen,
    NotSeen,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct CapturedPlan {
    pub text: String,
    /// Whether the approval was seen.
    pub approved: bool,
    session: Option<String>,
    /// In seconds since the Unix epoch.
    #[serde(rename = "at")]
    captured_at: i64,
    /// A task has taken the plan up.
    used: bool,
}

fn store(project: &Project) -> RecordStore {
    RecordStore::new(project, "plans")
}

/// Keeps a session's latest plan in place of its earlier one.
pub fn capture(env: &Env, project: &Project, text: &str, approval: PlanApproval) -> io::Result<()> {
    let plan = CapturedPlan {
        text: text.to_owned(),
        approved: approval == PlanApproval::Seen,
        session: env.actor.session().map(str::to_owned),
        captured_at: env.now().timestamp().as_second(),
        used: false,
    };
    store(project).update_atomically(KEY, |plans: &mut Vec<CapturedPlan>| {
        plans.retain(|earlier| earlier.session != plan.session);
        plans.push(plan);
        plans.drain(..plans.len().saturating_sub(MAX_PLANS));
    })
}

/// The plan to make a task from.
pub fn last(env: &Env, project: &Project) -> Result<CapturedPlan> {
    let Some(plan) = newest(env, project) else {
        return Err(ErrorKind::NotFound.error(
            "no plan has been captured from plan mode",
            advice![
                "pass the plan with ",
                Argument::Named("plan", Value::Placeholder("FILE")),
                "; `",
                Call::new(Operation::Init),
                "` installs the hook that captures plans"
            ],
        ));
    };
    // A plan that came with a clone would pass for one that the user approved.
    store(project).require_own(project, KEY)?;
    Ok(plan)
}

/// The last plan, if it is recent and no task has taken it up.
pub fn waiting(env: &Env, project: &Project) -> Option<CapturedPlan> {
    let plan = newest(env, project)?;
    let age = env.now().timestamp().as_second().saturating_sub(plan.captured_at);
    if plan.used || age >= MAX_WAIT_SECONDS {
        return None;
    }
    store(project).require_own(project, KEY).ok()?;
    Some(plan)
}

/// The session's own plan comes first while it is unused, so that two sessions do not swap plans.
fn newest(env: &Env, project: &Project) -> Option<CapturedPlan> {
    let plans: Vec<CapturedPlan> = store(project).read(KEY);
    let session = env.actor.session();
    let own = plans
        .iter()
        .rfind(|plan| session.is_some() && plan.session.as_deref() == session && !plan.used);
    own.or(plans.last()).cloned()
}

pub fn mark_used(project: &Project, text: &str) {
    let _ = store(project).update_atomically(KEY, |plans: &mut Vec<CapturedPlan>| {
        for plan in plans {
            if plan.text == text {
                plan.used = true;
            }
        }
    });
}
