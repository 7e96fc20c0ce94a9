//! The line that tells the user what became of a summariser's note. The event that brings the note can show nothing,
//! so the line waits for the next one that can.

use super::Hook;
use crate::advice::{Advice, Call, Operation, Value, advice};
use crate::agent::event::Reply;
use crate::capture::autosave::history_heading;
use crate::capture::autosave::note::Note;
use crate::ops::autosave::Autosaved;
use crate::project::state::autosave::{self, AutosaveRecord, NoteRequest, Notice};
use crate::project::state::sessions;
use crate::task::{Effect, Task};
use crate::text::{plural, visible};

/// None if the notes held everything already.
pub fn of_save(hook: &Hook, task: &Task, saved: &Autosaved) -> Option<Notice> {
    let mut sentences: Vec<Advice> = Vec::new();
    if saved.has_changed_files {
        sentences.push(advice![
            format!(
                "devdocs saved to {} from the summary: {}. `",
                task.name,
                contents(hook, saved)
            ),
            Call::on_task(Operation::Undo, &task.argument),
            "` reverts it."
        ]);
    }
    if let Some(id) = &saved.tally.last_item {
        let tick = Call::on_task(Operation::Update, &task.argument).named("done", Value::Text(id.clone()));
        sentences.push(advice![
            format!(
                "The summary calls {id} done, which would finish {}; if it is, run `",
                task.name
            ),
            tick,
            "`."
        ]);
    }
    if sentences.is_empty() {
        return None;
    }
    let spelled: Vec<String> = sentences.iter().map(|one| one.spell(hook.context.spelling)).collect();
    Some(Notice {
        text: visible::printable(&spelled.join(" ")).into_owned(),
        is_for_agent_too: saved.tally.last_item.is_some(),
    })
}

/// Such as "Current State, Decisions, 2 ticks, 1 note retired".
fn contents(hook: &Hook, saved: &Autosaved) -> String {
    let history = history_heading(hook.env.today());
    let headings = saved.receipt.saved_headings().into_iter();
    let mut parts: Vec<String> = headings
        .filter(|heading| *heading != history)
        .map(str::to_owned)
        .collect();
    let is_tick = |effect: &&Effect| matches!(effect, Effect::StateSet { .. } | Effect::TickMerged { .. });
    let ticks = saved.receipt.effects.iter().filter(is_tick).count();
    if ticks > 0 {
        parts.push(plural(ticks, "tick"));
    }
    if saved.tally.retired > 0 {
        parts.push(format!("{} retired", plural(saved.tally.retired, "note")));
    }
    if parts.is_empty() {
        parts.push("nothing new".to_owned());
    }
    let list = parts.join(", ");
    match saved.tally.left_out {
        0 => list,
        left_out => format!("{list} ({} left out)", plural(left_out, "line")),
    }
}

/// Keeps a note that could not be saved, and says why and how to apply it.
pub fn keep(hook: &Hook, request: &NoteRequest, note: &Note, error: &anyhow::Error) -> Notice {
    let task = match sessions::locate(hook.project, &request.task) {
        Some(location) => Value::Text(location.argument().to_owned()),
        None => Value::Placeholder("TASK"),
    };
    let markdown = note.to_markdown(hook.env.today());
    let remedy = match autosave::keep_note(hook.env, hook.project, &request.id, &markdown) {
        Ok(path) => {
            let file = Value::Text(path.to_string_lossy().into_owned());
            let apply = Call::new(Operation::Update).positional(task).named("from", file);
            advice!["It is kept: apply it with `", apply, "`."]
        }
        Err(_) => advice!["It is at the end of the summary, and nowhere else."],
    };
    let text = advice![format!("devdocs could not save the summary's note: {error}. "), remedy];
    Notice {
        text: visible::printable(&text.spell(hook.context.spelling)).into_owned(),
        is_for_agent_too: true,
    }
}

/// `reply` with the notices that are waiting, if the event can show them.
pub fn add_to(hook: &Hook, reply: Reply) -> Reply {
    let can_show = hook.event.kind.can_add_context();
    if !can_show || hook.event.in_subagent || AutosaveRecord::read(hook.env, hook.project).notices.is_empty() {
        return reply;
    }
    let mut text = String::new();
    let mut for_user = Vec::new();
    match reply {
        Reply::Silence => {}
        Reply::AddContext {
            text: context,
            user_notice,
        } => {
            text = context;
            for_user.extend(user_notice);
        }
        other => return other,
    }
    let notices = AutosaveRecord::update(hook.env, hook.project, |record| std::mem::take(&mut record.notices));
    let limit = hook.capabilities.reply_limit;
    for notice in notices.unwrap_or_default() {
        let with_notice = format!("{}\n{}", text.trim_end(), notice.text);
        if notice.is_for_agent_too && limit.length_of(&with_notice) <= limit.max() {
            text = with_notice.trim_start().to_owned();
        }
        for_user.push(notice.text);
    }
    Reply::AddContext {
        text,
        user_notice: Some(for_user.join("\n")),
    }
}
