//! Takes the steps that were decided on, and makes the reply. The session's record is only read here.

mod announce;
mod autosave;
mod autosave_notice;
mod briefs;
mod compaction;
mod plan;
mod said;
mod task_hint;
mod verify;

use super::hook::Hook;
use super::step::Step;
use crate::agent::event::Reply;
use crate::capture;
use crate::project::state::last_word::{self, Origin};
use crate::project::state::sessions::Session;

pub fn take(hook: &Hook, session: &Session, steps: &[Step]) -> Reply {
    let was_compacted = steps.iter().any(|step| matches!(step, Step::CountCompaction));
    // This comes first, so that a brief lacks nothing.
    said::listen(hook, session, was_compacted);
    let mut remarks = Vec::new();
    for step in steps {
        if let Step::Say(remark) = step {
            remarks.push(remark.clone());
        }
    }
    let mut reply = Reply::Silence;
    for step in steps {
        reply = reply.followed_by(take_one(hook, step, &remarks));
    }
    reply = reply.followed_by(Reply::context(remarks));
    announce::add_to(hook, autosave_notice::add_to(hook, reply))
}

fn take_one(hook: &Hook, step: &Step, remarks: &[String]) -> Reply {
    match step {
        Step::Say(_) => Reply::Silence,
        Step::Hint { cleared_task } => Reply::context([task_hint::text(hook, cleared_task.as_deref())]),
        Step::HintWithPins => briefs::without_task(hook, remarks),
        Step::Brief { task, occasion } => briefs::of_task(hook, task, *occasion, remarks),
        Step::GuessedBrief { latest, others } => Reply::context(briefs::text(hook, latest, others, remarks)),
        Step::KeepPlan { plan, approval } => plan::keep(hook, plan, *approval),
        Step::GuideSummary { task } => compaction::guide_summary(hook, task.as_ref()),
        Step::SaveSummary(summary) => compaction::on_summarised(hook, summary),
        Step::CountCompaction => {
            autosave::after_compaction(hook);
            Reply::Silence
        }
        Step::KeepReply { task, reply } => {
            let lines = capture::last_word::of_reply(reply);
            last_word::keep(hook.env, hook.project, task, Origin::Reply, lines);
            Reply::Silence
        }
        Step::Verify { edited, remarks } => verify::run(hook, edited, remarks),
    }
}
