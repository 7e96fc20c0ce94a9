//! The line that tells the user what became of a summariser's note. The event that brings the note can show nothing,
//! so the line waits for the next one that can.

use std::path::Path;

use crate::advice::{Advice, Call, Operation, Value, advice};
use crate::agent::event::{EventKind, Reply};
use crate::capture::autosave::history_heading;
use crate::capture::autosave::note::Note;
use crate::ops::autosave::Autosaved;
use crate::project::state::autosave::{self, Notice};
use crate::project::state::sessions;
use crate::session::hook::Hook;
use crate::task::{Effect, Task};
use crate::text::{plural, visible};

const ONLY_IN_SUMMARY: &str = "The note is at the end of the summary, and nowhere else.";

/// None if the notes held everything already. `kept` is the file that has the note.
pub fn of_save(hook: &Hook, task: &Task, note: &Note, saved: &Autosaved, kept: Option<&Path>) -> Option<Notice> {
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
    } else if !saved.tally.is_whole() {
        let text = format!(
            "devdocs saved to {} from the summary: {}.",
            task.name,
            contents(hook, saved)
        );
        sentences.push(advice![text]);
    }
    if !saved.tally.is_whole() {
        sentences.push(match kept {
            Some(path) => advice![format!("The whole note is kept in {}.", path.display())],
            None => advice![ONLY_IN_SUMMARY],
        });
    }
    sentences.extend(held_back(note));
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
    let is_for_agent_too = saved.tally.last_item.is_some() || saved.tally.cut > 0 || !note.held_back.is_empty();
    Some(Notice {
        text: spell(hook, &sentences),
        is_for_agent_too,
    })
}

/// For a note that was meant for the journal. `outcome` has the number of entries that there was no room for.
pub fn of_keeping(hook: &Hook, note: &Note, outcome: &anyhow::Result<usize>) -> Notice {
    let mut sentences = vec![match outcome {
        Ok(0) => "devdocs kept the summary's note with this session, outside the project.".to_owned(),
        Ok(left_out) => format!(
            "devdocs kept the summary's note with this session, but had no room for {}. A task has more.",
            plural(*left_out, "line")
        ),
        Err(error) => format!("devdocs could not keep the summary's note: {error}. {ONLY_IN_SUMMARY}"),
    }];
    if let Some(headings) = note.held_back_headings() {
        sentences.push(format!(
            "Text for {headings} was held back, since it may hold a password or a key."
        ));
    }
    Notice {
        text: spell(hook, &[advice![sentences.join(" ")]]),
        is_for_agent_too: !matches!(outcome, Ok(0)),
    }
}

fn spell(hook: &Hook, sentences: &[Advice]) -> String {
    let spelled: Vec<String> = sentences.iter().map(|one| one.spell(hook.context.spelling)).collect();
    visible::printable(&spelled.join(" ")).into_owned()
}

/// Names only the headings, since any word of such an entry may be the credential.
fn held_back(note: &Note) -> Option<Advice> {
    let headings = note.held_back_headings()?;
    Some(advice![
        format!(
            "devdocs held back text for {headings} from the summary, since it may hold a password or a key. Save what matters \
             of it, without the value, with `"
        ),
        Call::new(Operation::Update),
        "`."
    ])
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
    let mut shortfalls = Vec::new();
    if saved.tally.left_out > 0 {
        shortfalls.push(format!("{} left out", plural(saved.tally.left_out, "line")));
    }
    if saved.tally.cut > 0 {
        shortfalls.push(format!("{} cut", plural(saved.tally.cut, "long text")));
    }
    if shortfalls.is_empty() {
        return parts.join(", ");
    }
    format!("{} ({})", parts.join(", "), shortfalls.join(", "))
}

/// Says why a note was not saved, and how to apply the file in which it is `kept`.
pub fn of_failure(hook: &Hook, task: &str, note: &Note, kept: Option<&Path>, reason: &str) -> Notice {
    let task = match sessions::locate(hook.project, task) {
        Some(location) => Value::Text(location.argument().to_owned()),
        None => Value::Placeholder("TASK"),
    };
    let remedy = match kept {
        Some(path) => {
            let file = Value::Text(path.to_string_lossy().into_owned());
            let apply = Call::new(Operation::Update).positional(task).named("from", file);
            advice!["It is kept: apply it with `", apply, "`."]
        }
        None => advice![ONLY_IN_SUMMARY],
    };
    let mut sentences = vec![
        advice![format!("devdocs could not save the summary's note: {reason}.")],
        remedy,
    ];
    sentences.extend(held_back(note));
    Notice {
        text: spell(hook, &sentences),
        is_for_agent_too: true,
    }
}

/// `reply` with the notices that are waiting, if the event can show them.
pub fn add_to(hook: &Hook, reply: Reply) -> Reply {
    let can_show = hook.event.kind.can_add_context() && matches!(reply, Reply::Silence | Reply::AddContext { .. });
    if !can_show || hook.event.in_subagent {
        return reply;
    }
    let is_starting = matches!(hook.event.kind, EventKind::Start(_));
    let notices = autosave::take_notices(hook.env, hook.project, is_starting);
    if notices.is_empty() {
        return reply;
    }
    let (mut text, mut for_user) = match reply {
        Reply::AddContext { text, user_notice } => (text, Vec::from_iter(user_notice)),
        _ => (String::new(), Vec::new()),
    };
    let limit = hook.capabilities.reply_limit;
    for notice in notices {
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
