//! A plan is proposed or approved: it is kept, so that a task can be made from it.

use crate::advice::{Call, Operation, Value, advice};
use crate::agent::event::Reply;
use crate::project::state::plans::{self, PlanApproval};
use crate::session::hook::Hook;

pub fn keep(hook: &Hook, plan: &str, approval: PlanApproval) -> Reply {
    if plans::capture(hook.env, hook.project, plan, approval).is_err() || approval == PlanApproval::NotSeen {
        return Reply::Silence;
    }
    let suggestion = advice![
        "devdocs kept the approved plan. If the work will take over half an hour, `",
        create_from_last_plan(),
        "` makes it a task that survives compaction."
    ];
    Reply::context([suggestion.spell(hook.context.spelling)])
}

pub fn create_from_last_plan() -> Call {
    Call::new(Operation::Create)
        .positional(Value::Placeholder("NAME"))
        .flag("last-plan")
}
