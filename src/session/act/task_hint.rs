//! The hint: a few words that name the live tasks and a plan that waits, and the command to run.

use super::plan::create_from_last_plan;
use crate::advice::{Argument, Call, Operation, Value};
use crate::capture::plan;
use crate::markdown::{Document, inline};
use crate::project::Project;
use crate::project::choose::{self, TaskSummary};
use crate::project::state::{plans, sessions};
use crate::session::hook::Hook;
use crate::text::{self, utf16_len};

/// In UTF-16 units.
const MAX_HINT_LEN: usize = 500;
const MAX_NAMED_TASKS: usize = 6;
const MAX_NAME_CHARS: usize = 70;
const MAX_TITLE_CHARS: usize = 50;

/// `cleared_task` is the identity of the task that was in hand before the context was cleared, which is named first.
/// With no live task and no plan, the hint is empty.
pub fn text(hook: &Hook, cleared_task: Option<&str>) -> String {
    if let Some(hint) = notes_in_main_checkout(hook) {
        return hint;
    }
    let waiting_plan = waiting_plan_sentence(hook);
    let mut live = if hook.project.has_tasks() {
        choose::candidates(hook.project).unwrap_or_default()
    } else {
        Vec::new()
    };
    live.retain(|candidate| candidate.live);
    let was_cleared =
        |candidate: &TaskSummary| cleared_task == Some(&sessions::identity(hook.project, &candidate.location));
    live.sort_by_cached_key(|candidate| !was_cleared(candidate));
    let labels: Vec<String> = live
        .iter()
        .take(MAX_NAMED_TASKS)
        .map(|candidate| label(hook, candidate, was_cleared(candidate)))
        .collect();

    // Fewer and fewer tasks are named, until the hint fits.
    for named in (0..=labels.len()).rev() {
        let mut sentences = Vec::new();
        if named > 0 {
            sentences.push(live_tasks_sentence(hook, &labels[..named], live.len() - named));
        }
        if let Some(sentence) = &waiting_plan {
            sentences.push(sentence.clone());
        }
        let hint = format!("devdocs: {}", sentences.join(" "));
        if !sentences.is_empty() && utf16_len(&hint) <= MAX_HINT_LEN {
            return hint;
        }
    }
    String::new()
}

/// For a worktree that lacks the notes, since git does not track them.
fn notes_in_main_checkout(hook: &Hook) -> Option<String> {
    if hook.project.has_root || hook.env.root.is_some() {
        return None;
    }
    let root = Project::root_of_main_checkout(hook.env)?;
    let resume = Call::new(Operation::Continue)
        .positional(Value::Placeholder("NAME"))
        .named("root", Value::Text(root.to_string_lossy().into_owned()));
    let resume = hook.context.spelling.call(&resume);
    Some(format!(
        "devdocs: The tasks are in the main checkout. If the user asks to work on one, `{resume}` prints its notes."
    ))
}

/// The task's name as it must be typed, with its progress.
fn label(hook: &Hook, candidate: &TaskSummary, was_cleared: bool) -> String {
    let argument = Argument::Positional(Value::Text(candidate.location.argument().to_owned()));
    let name = text::shorten(
        &inline::plain(&hook.context.spelling.argument(&argument)),
        MAX_NAME_CHARS,
    );
    let mut remarks = Vec::new();
    if candidate.counts.total > 0 {
        remarks.push(format!("{}/{}", candidate.counts.done, candidate.counts.total));
    }
    if was_cleared {
        remarks.push(format!("in hand before {}", hook.capabilities.clear_command));
    }
    if remarks.is_empty() {
        name
    } else {
        format!("{name} ({})", remarks.join(", "))
    }
}

fn live_tasks_sentence(hook: &Hook, labels: &[String], unnamed: usize) -> String {
    let mut tasks = labels.join(", ");
    if unnamed > 0 {
        tasks += &format!(" {}", text::and_more(unnamed));
    }
    let resume = Call::new(Operation::Continue).positional(Value::Placeholder("NAME"));
    let resume = hook.context.spelling.call(&resume);
    format!("Live tasks: {tasks}. If the user asks to work on one, `{resume}` prints its notes.")
}

fn waiting_plan_sentence(hook: &Hook) -> Option<String> {
    let waiting = plans::waiting(hook.env, hook.project)?;
    let title = text::shorten(&plan::title(&Document::new(waiting.text)), MAX_TITLE_CHARS);
    let create = hook.context.spelling.call(&create_from_last_plan());
    Some(format!("The plan {title:?} has no task yet; `{create}` makes one."))
}
