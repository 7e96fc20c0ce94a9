//! A subagent has an errand of its own. It gets the task's rules and never the brief, its edits are the session's, and its
//! conversation is not the user's.

use super::tool;
use crate::agent::event::{EventKind, StartCause};
use crate::project::state::sessions::{Session, Subagent};
use crate::session::hook::Hook;
use crate::session::step::Step;
use crate::text::fingerprint;

const MAX_REMEMBERED: usize = 64;

pub fn steps<'a>(hook: &Hook<'a>, session: &mut Session, origin: &str) -> Vec<Step<'a>> {
    let mut steps = Vec::new();
    if are_rules_due(hook, session, origin) {
        steps.extend(hook.unambiguous_task(session).map(Step::RulesForSubagent));
    }
    match &hook.event.kind {
        EventKind::ToolUsed { .. } | EventKind::BeforeOwnCommand | EventKind::AfterOwnCommand => {
            steps.extend(tool::on_tool(hook, session));
        }
        EventKind::BeforeCompaction => steps.push(Step::GuideSummary { task: None }),
        EventKind::Summarised { summary } => steps.push(Step::SaveSummary(summary)),
        _ => {}
    }
    steps
}

/// Once for each of its contexts. Where a compaction is followed by no start, the next tool brings them.
fn are_rules_due(hook: &Hook, session: &mut Session, origin: &str) -> bool {
    let kind = &hook.event.kind;
    let is_start = matches!(kind, EventKind::Start(cause) if *cause != StartCause::Unknown);
    let Some(id) = &hook.event.subagent_id else {
        return is_start;
    };
    let origin = fingerprint(origin.as_bytes());
    let subagent = remember(&mut session.subagents, id, origin);
    if subagent.origin != origin {
        return false;
    }
    subagent.lacks_rules |= is_start || *kind == EventKind::BeforeCompaction;
    kind.can_add_context() && std::mem::take(&mut subagent.lacks_rules)
}

fn remember<'s>(subagents: &'s mut Vec<Subagent>, id: &str, origin: u64) -> &'s mut Subagent {
    if let Some(index) = subagents.iter().position(|subagent| subagent.id == id) {
        return &mut subagents[index];
    }
    subagents.truncate(MAX_REMEMBERED - 1);
    let newest = Subagent {
        id: id.to_owned(),
        origin,
        lacks_rules: false,
    };
    subagents.insert(0, newest);
    &mut subagents[0]
}
