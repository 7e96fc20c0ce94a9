//! A subagent has an errand of its own. It gets the task's rules and never the brief, its edits are the session's, and its
//! conversation is not the user's.

use super::{instructions, lessons, tool};
use crate::agent::event::{EventKind, StartCause};
use crate::project::state::sessions::{Session, Subagent};
use crate::session::hook::Hook;
use crate::session::step::Step;

const MAX_REMEMBERED: usize = 64;

pub fn steps<'a>(hook: &Hook<'a>, session: &mut Session, is_remembered: bool) -> Vec<Step<'a>> {
    let mut steps = Vec::new();
    if are_rules_due(hook, session) {
        steps.extend(hook.unambiguous_task(session).map(Step::RulesForSubagent));
        steps.extend(instructions::for_subagent(hook));
    }
    match &hook.event.kind {
        EventKind::ToolUsed { .. } | EventKind::BeforeOwnCommand | EventKind::AfterOwnCommand => {
            steps.extend(tool::on_tool(hook, session));
            if is_remembered {
                steps.extend(remark_on_edits(hook, session, &steps).map(Step::Say));
            }
        }
        EventKind::BeforeCompaction => steps.push(Step::GuideSummary { task: None }),
        EventKind::Summarised { summary } => steps.push(Step::SaveSummary(summary)),
        _ => {}
    }
    steps
}

/// Only a subagent with an id can be told a thing once.
fn remark_on_edits(hook: &Hook, session: &mut Session, steps: &[Step]) -> Option<String> {
    let id = hook.event.subagent_id.as_ref()?;
    let index = session.subagents.iter().position(|subagent| subagent.id == *id)?;
    let mut subagent = std::mem::take(&mut session.subagents[index]);
    let remark = lessons::for_subagents_edits(hook, session, &mut subagent, steps);
    session.subagents[index] = subagent;
    remark
}

/// Once for each of its contexts. Where a compaction is followed by no start, the next tool brings them.
fn are_rules_due(hook: &Hook, session: &mut Session) -> bool {
    let kind = &hook.event.kind;
    let is_start = matches!(kind, EventKind::Start(cause) if *cause != StartCause::Unknown);
    let Some(id) = &hook.event.subagent_id else {
        return is_start;
    };
    let subagent = remember(&mut session.subagents, id);
    if is_start || *kind == EventKind::BeforeCompaction {
        subagent.lacks_rules = true;
        subagent.lesson_remarks = 0;
    }
    kind.can_add_context() && std::mem::take(&mut subagent.lacks_rules)
}

fn remember<'s>(subagents: &'s mut Vec<Subagent>, id: &str) -> &'s mut Subagent {
    if let Some(index) = subagents.iter().position(|subagent| subagent.id == id) {
        return &mut subagents[index];
    }
    subagents.truncate(MAX_REMEMBERED - 1);
    let newest = Subagent {
        id: id.to_owned(),
        ..Subagent::default()
    };
    subagents.insert(0, newest);
    &mut subagents[0]
}
