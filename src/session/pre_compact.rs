//! PreCompact: two lines that steer the summary, and a copy of the transcript if that is configured.

use std::fs::File;

use super::Hook;
use crate::agent::claude::event::Reply;
use crate::project::choose;
use crate::project::state::sessions::Session;
use crate::project::state::store::RecordStore;

pub fn answer(hook: &Hook) -> Reply {
    if !hook.project.has_root {
        return Reply::Silence;
    }
    keep_transcript(hook);
    let first = match hook.clear_task(&Session::read(&hook.env, &hook.project)) {
        Some((_, task)) => format!("Keep in the summary that the devdocs task is {}.", task.name),
        None if choose::candidates(&hook.project).is_ok_and(|tasks| tasks.iter().any(|task| task.live)) => {
            "Keep in the summary the name of any devdocs task in hand.".to_owned()
        }
        None => return Reply::Silence,
    };
    Reply::Plain(format!(
        "{first}\nKeep each decision and dead end not yet saved with `devdocs update`, with its reason."
    ))
}

fn keep_transcript(hook: &Hook) -> Option<()> {
    let most = Some(hook.project.config.hooks.keep_transcripts).filter(|&most| most > 0)?;
    let mut source = File::open(hook.event.transcript_path.as_ref().filter(|path| path.is_file())?).ok()?;
    let store = RecordStore::new(&hook.project, "transcripts");
    // A transcript only grows, so its length tells one compaction's copy from the next.
    let key = format!("{:?} {}", hook.env.actor.session(), source.metadata().ok()?.len());
    let mut copy = store.open(&store.path(&key, "jsonl")).ok()?;
    copy.set_permissions(source.metadata().ok()?.permissions()).ok()?;
    std::io::copy(&mut source, &mut copy).ok()?;
    store.prune(most);
    Some(())
}
