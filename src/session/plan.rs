//! A plan is proposed or approved: it is kept, so that a task can be made from it.

use super::Hook;
use crate::advice::{Call, Operation, Value, advice};
use crate::agent::event::Reply;
use crate::project::state::plans::{self, PlanApproval};

/// The plan is kept already, since an approval that also clears the context comes with no event.
pub fn on_proposed(hook: &Hook, plan: &str) -> Reply {
    let _ = plans::capture(hook.env, hook.project, plan, PlanApproval::NotSeen);
    Reply::Silence
}

pub fn on_approved(hook: &Hook, plan: &str) -> Reply {
    if plans::capture(hook.env, hook.project, plan, PlanApproval::Seen).is_err() {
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
