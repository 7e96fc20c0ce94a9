//! A compaction. Before it: what the summariser is asked, and a copy of the transcript if that is configured. Then the
//! summary.

use std::fs::File;
use std::io;
use std::path::Path;

use super::autosave;
use crate::advice::{Call, Operation, advice};
use crate::agent::event::Reply;
use crate::project::choose;
use crate::project::state::sessions::Session;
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
        let _ = keep_transcript(hook, &transcript.path);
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

/// The reply is always silence: any output here would be given to the summariser, or added to the new context.
pub fn on_summarised(hook: &Hook, session: &Session, summary: &str) -> Reply {
    autosave::on_summarised(hook, session, summary);
    Reply::Silence
}

fn has_live_task(hook: &Hook) -> bool {
    choose::candidates(hook.project).is_ok_and(|tasks| tasks.iter().any(|task| task.live))
}

fn keep_transcript(hook: &Hook, path: &Path) -> io::Result<()> {
    let copies_to_keep = hook.project.config.hooks.keep_transcripts;
    if copies_to_keep == 0 || !path.is_file() {
        return Ok(());
    }
    let mut source = File::open(path)?;
    let metadata = source.metadata()?;
    let store = transcripts::store(hook.project);
    let key = transcripts::key(hook.env.actor.session(), metadata.len());
    let mut copy = store.open_as(&key, "jsonl")?;
    copy.set_permissions(metadata.permissions())?;
    io::copy(&mut source, &mut copy)?;
    store.prune(copies_to_keep);
    Ok(())
}
