//! Takes the steps that were decided on, and makes the reply. The session's record is only read here.

mod announce;
mod autosave;
mod autosave_notice;
mod briefs;
mod commits;
mod compaction;
mod journal;
mod listen;
mod plan;
mod recap;
mod task_hint;
mod verify;

use super::hook::Hook;
use super::step::Step;
use crate::agent::event::Reply;
use crate::ops::resume;
use crate::project::state::sessions::Session;

pub fn take(hook: &Hook, session: &Session, steps: &[Step]) -> Reply {
    journal::record_event(hook, session, steps);
    let mut remarks = Vec::new();
    for step in steps {
        if let Step::Say(remark) = step {
            remarks.push(remark.clone());
        }
    }
    let mut reply = Reply::Silence;
    for step in steps {
        reply = reply.followed_by(take_one(hook, session, step, &remarks));
    }
    reply = reply.followed_by(Reply::context(remarks));
    announce::add_to(hook, autosave_notice::add_to(hook, reply))
}

fn take_one(hook: &Hook, session: &Session, step: &Step, remarks: &[String]) -> Reply {
    match step {
        Step::Say(_) | Step::Record(_) | Step::KeepReply(_) | Step::RecordCommits { .. } => Reply::Silence,
        Step::Hint { cleared_task } => Reply::context([task_hint::text(hook, cleared_task.as_deref())]),
        Step::HintWithPins => briefs::without_task(hook, remarks),
        Step::Brief { task, occasion } => briefs::of_task(hook, task, *occasion, remarks),
        Step::Recap { message, task } => recap::answer(hook, session, message, task.as_ref(), remarks),
        Step::GuessedBrief { latest, others } => Reply::context(briefs::text(hook, latest, others, remarks)),
        Step::RulesForSubagent(task) => Reply::context(resume::for_subagent(hook.context, &task.location)),
        Step::KeepPlan { plan, approval } => plan::keep(hook, plan, *approval),
        Step::GuideSummary { task } => compaction::guide_summary(hook, task.as_ref()),
        Step::SaveSummary(summary) => {
            // Any output here would be given to the summariser, or added to the new context.
            autosave::on_summarised(hook, session, summary);
            Reply::Silence
        }
        Step::CountCompaction => {
            autosave::after_compaction(hook);
            Reply::Silence
        }
        Step::EndTurn { edited, remarks } => verify::run(hook, edited, remarks),
    }
}
