//! The plans that agents proposed, kept so that a task can be made from the last one.

use std::io;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::advice::{Argument, Call, Operation, Value, advice};
use crate::error::ErrorKind;
use crate::project::Project;
use crate::sys::Env;
use crate::text::{plural, secrets};

const STORE: &str = "plans";
/// All the plans are one record.
const KEY: &str = "plans";
const MAX_PLANS: usize = 5;
const SECONDS_IN_A_DAY: i64 = 24 * 60 * 60;
/// A plan that no task took up in this time was abandoned, or carried out without one.
const MAX_WAIT_SECONDS: i64 = SECONDS_IN_A_DAY;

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
    pub session: Option<String>,
    /// In seconds since the Unix epoch.
    #[serde(rename = "at")]
    captured_at: i64,
    /// A task has taken the plan up.
    used: bool,
    /// Its session was cleared, as happens when the user approves a plan and has the context cleared.
    was_followed_by_clear: bool,
}

impl CapturedPlan {
    pub fn new(text: &str, approval: PlanApproval, session: Option<&str>, captured_at: i64) -> Self {
        Self {
            text: secrets::mask(text),
            approved: approval == PlanApproval::Seen,
            session: session.map(str::to_owned),
            captured_at,
            ..Self::default()
        }
    }

    pub fn is_later_than(&self, other: &Self) -> bool {
        self.captured_at > other.captured_at
    }

    fn is_approved_and_unused(&self) -> bool {
        self.approved && !self.used
    }

    /// A draft gives way to an approved plan of its session that no task has taken up.
    fn gives_way_among(&self, plans: &[Self]) -> bool {
        let is_preferred = |other: &Self| other.session == self.session && other.is_approved_and_unused();
        !self.approved && !self.was_followed_by_clear && plans.iter().any(is_preferred)
    }

    fn age_in_seconds(&self, env: &Env) -> i64 {
        env.unix_time().saturating_sub(self.captured_at)
    }

    /// Why this may not be the plan that the caller means.
    pub fn doubt(&self, env: &Env) -> Option<String> {
        let mut reasons = Vec::new();
        if self.used {
            reasons.push("already has a task".to_owned());
        }
        if let Ok(days @ 1..) = usize::try_from(self.age_in_seconds(env) / SECONDS_IN_A_DAY) {
            reasons.push(format!("is {} old", plural(days, "day")));
        }
        if reasons.is_empty() {
            return None;
        }
        Some(format!("the last captured plan {}", reasons.join(" and ")))
    }
}

fn store(project: &Project) -> Store {
    Store::in_project(project, STORE)
}

/// Keeps a session's latest plan in place of its earlier ones, except those that were approved and have no task yet.
pub fn capture(env: &Env, project: &Project, text: &str, approval: PlanApproval) -> io::Result<()> {
    let mut plan = CapturedPlan::new(text, approval, env.actor.session(), env.unix_time());
    store(project).update(KEY, |plans: &mut Vec<CapturedPlan>| {
        let is_repeat = |earlier: &CapturedPlan| earlier.session == plan.session && earlier.text == plan.text;
        let was_approved = plans
            .iter()
            .any(|earlier| is_repeat(earlier) && earlier.is_approved_and_unused());
        plans.retain(|earlier| {
            !is_repeat(earlier) && (earlier.session != plan.session || earlier.is_approved_and_unused())
        });
        plan.approved |= was_approved;
        make_room(plans);
        plans.push(plan);
    })
}

/// Keeps a plan that was found in a transcript, unless that plan or a later one is kept already.
pub fn add_past(project: &Project, plan: CapturedPlan) -> io::Result<()> {
    store(project).update(KEY, |plans: &mut Vec<CapturedPlan>| {
        if plans
            .iter()
            .all(|kept| plan.is_later_than(kept) && plan.text.trim() != kept.text.trim())
        {
            make_room(plans);
            plans.push(plan);
        }
    })
}

/// Leaves room for one more plan. Drafts and plans with a task go first, the oldest of them first.
fn make_room(plans: &mut Vec<CapturedPlan>) {
    let mut excess = (plans.len() + 1).saturating_sub(MAX_PLANS);
    plans.retain(|plan| {
        let goes = excess > 0 && !plan.is_approved_and_unused();
        excess -= usize::from(goes);
        !goes
    });
    plans.drain(..excess);
}

/// After the caller's session was cleared, which is all that a hook sees of one way to approve a plan.
pub fn mark_cleared(env: &Env, project: &Project) {
    let is_own = |plan: &CapturedPlan| plan.session.as_deref() == env.actor.session();
    change_stored(project, is_own, |plan| plan.was_followed_by_clear = true);
}

/// The plan to make a task from.
pub fn last(env: &Env, project: &Project) -> Result<CapturedPlan> {
    let Some(FoundPlan { plan, store }) = newest(env, project) else {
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
    store.require_own(project, KEY)?;
    Ok(plan)
}

/// The last plan, if it is recent and no task has taken it up.
pub fn waiting(env: &Env, project: &Project) -> Option<CapturedPlan> {
    let FoundPlan { plan, store } = newest(env, project)?;
    if plan.used || plan.age_in_seconds(env) >= MAX_WAIT_SECONDS {
        return None;
    }
    store.require_own(project, KEY).ok()?;
    Some(plan)
}

/// The plan that was proposed just before its session was cleared, and never seen to be approved otherwise.
pub fn just_approved_with_clear(env: &Env, project: &Project) -> Option<CapturedPlan> {
    /// The user may take this long to read it.
    const MAX_SECONDS: i64 = 30 * 60;
    let plan = waiting(env, project)?;
    (plan.was_followed_by_clear && !plan.approved && plan.age_in_seconds(env) < MAX_SECONDS).then_some(plan)
}

struct FoundPlan {
    plan: CapturedPlan,
    store: Store,
}

/// A session may have made its plan in the main checkout, before it walked into a worktree.
fn stores(project: &Project) -> impl Iterator<Item = Store> {
    std::iter::once(store(project)).chain(Store::in_main_checkout(project, STORE))
}

/// The session's own plan comes first while it is unused, so that two sessions do not swap plans.
fn newest(env: &Env, project: &Project) -> Option<FoundPlan> {
    let session = env.actor.session();
    let is_own = |plan: &CapturedPlan| session.is_some() && plan.session.as_deref() == session && !plan.used;
    let own = stores(project).find_map(|store| newest_in(store, is_own));
    own.or_else(|| newest_in(store(project), |_| true))
}

fn newest_in(store: Store, is_wanted: impl Fn(&CapturedPlan) -> bool) -> Option<FoundPlan> {
    let mut plans: Vec<CapturedPlan> = store.read(KEY);
    // A record that came with a clone may be of any length.
    plans.drain(..plans.len().saturating_sub(MAX_PLANS));
    let plan = plans
        .iter()
        .rfind(|plan| is_wanted(plan) && !plan.gives_way_among(&plans))?
        .clone();
    Some(FoundPlan { plan, store })
}

pub fn mark_used(project: &Project, text: &str) {
    change_stored(project, |plan| plan.text == text, |plan| plan.used = true);
}

/// Deletes the plans of one session or, with `None`, of all.
pub fn forget(project: &Project, session: Option<&str>) -> io::Result<()> {
    let is_meant = |plan: &CapturedPlan| session.is_none() || plan.session.as_deref() == session;
    store(project).remove_from_list(KEY, is_meant)
}

fn change_stored(project: &Project, is_meant: impl Fn(&CapturedPlan) -> bool, change: impl Fn(&mut CapturedPlan)) {
    for store in stores(project).filter(|store| store.has(KEY)) {
        let _ = store.update(KEY, |plans: &mut Vec<CapturedPlan>| {
            for plan in plans.iter_mut().filter(|plan| is_meant(plan)) {
                change(plan);
            }
        });
    }
}
