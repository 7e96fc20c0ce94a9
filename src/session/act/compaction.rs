//! Before a compaction: what the summariser is asked, and a copy of the transcript if that is configured.

use super::autosave;
use crate::advice::{Call, Operation, advice};
use crate::agent::event::Reply;
use crate::project::choose;
use crate::project::state::transcripts;
use crate::session::hook::{Hook, LiveTask};

pub fn guide_summary(hook: &Hook, live: Option<&LiveTask>) -> Reply {
    if !hook.project.has_tasks() && !hook.keeps_journal() {
        return Reply::Silence;
    }
    if hook.event.in_subagent {
        autosave::before_subagent_compaction(hook);
        return Reply::Silence;
    }
    if let Some(transcript) = &hook.event.transcript {
        let _ = transcripts::keep_copy(hook.env, hook.project, &transcript.path);
    }
    if !hook.capabilities.can_guide_summary {
        return Reply::Silence;
    }
    if let Some(instructions) = autosave::request_note(hook, live) {
        return Reply::GuideSummary { instructions };
    }
    autosave::forget_request(hook);
    let keep_task = match live {
        Some(live) => format!("Keep in the summary that the devdocs task is {}.", live.task.name),
        None if has_live_task(hook) => "Keep in the summary the name of any devdocs task in hand.".to_owned(),
        None => return Reply::Silence,
    };
    let instructions = advice![
        keep_task,
        "\nKeep each decision and dead end not yet saved with `",
        Call::new(Operation::Update),
        "`, with its reason."
    ];
    Reply::GuideSummary {
        instructions: instructions.spell(hook.context.spelling),
    }
}

fn has_live_task(hook: &Hook) -> bool {
    choose::candidates(hook.project).is_ok_and(|tasks| tasks.iter().any(|task| task.live))
}
