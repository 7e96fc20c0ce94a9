//! A brief within the length that the agent takes, with the lines that go before it.

use super::task_hint;
use crate::advice::{Call, Operation, Value, advice};
use crate::agent::event::Reply;
use crate::ops::resume;
use crate::project::{Location, session_project};
use crate::session::hook::{Hook, LiveTask};
use crate::session::step::Occasion;
use crate::text::visible::PrintablePath;
use crate::text::{self, utf16_len};

pub fn of_task(hook: &Hook, live: &LiveTask, occasion: Occasion, remarks: &[String]) -> Reply {
    let preface = preface(hook, occasion);
    let other_parts: Vec<String> = preface.iter().chain(remarks).cloned().collect();
    let Some(brief) = text(hook, &live.location, &[], &other_parts) else {
        return Reply::context([task_hint::text(hook, None)]);
    };
    Reply::AddContext {
        text: preface.map(|line| line + "\n").unwrap_or_default() + &brief,
        user_notice: user_notice(live, occasion),
    }
}

/// `others` are the other live tasks, where this one is a guess among them.
pub fn text(hook: &Hook, task: &Location, others: &[Location], other_parts: &[String]) -> Option<String> {
    fitting(hook, other_parts, |budget| {
        resume::brief(hook.context, task, others, budget, None).ok()
    })
}

pub fn without_task(hook: &Hook, remarks: &[String]) -> Reply {
    let hint = task_hint::text(hook, None);
    if !hook.project.has_tasks() && !hook.keeps_journal() {
        return Reply::context([hint]);
    }
    let other_parts: Vec<String> = remarks.iter().chain([&hint]).cloned().collect();
    let pins = fitting(hook, &other_parts, |budget| {
        Some(resume::pins_and_recent_work(hook.context, budget))
    });
    Reply::context([hint, pins.unwrap_or_default()])
}

pub fn preface(hook: &Hook, occasion: Occasion) -> Option<String> {
    match occasion {
        Occasion::UnderNewId => {
            let caveat = advice![
                "devdocs: This session came back under a new id, so its task is a guess: that of the session compacted \
                 just before. If the summary names another, `",
                Call::new(Operation::Continue).positional(Value::Placeholder("NAME")),
                "` prints its notes. Name the task when you save."
            ];
            Some(caveat.spell(hook.context.spelling))
        }
        // In another work tree than the notes, their paths would mislead.
        _ if session_project::is_away_from(hook.env, hook.project) => Some(format!(
            "devdocs: The paths below start from {}.",
            hook.project.dir.printable()
        )),
        _ => None,
    }
}

fn user_notice(live: &LiveTask, occasion: Occasion) -> Option<String> {
    let restored = format!("devdocs restored the notes of {}", live.task.name);
    let counts = live.task.checklist.counts();
    match occasion {
        Occasion::Asked | Occasion::Resumed => None,
        Occasion::UnderNewId => Some(format!("{restored}, as a guess")),
        Occasion::Compacted if counts.total == 0 => Some(restored),
        Occasion::Compacted => Some(format!("{restored} ({})", text::progress(counts.done, counts.total))),
    }
}

/// The longest brief that fits into a reply beside `other_parts`. `compose` takes a budget in UTF-16 units. An agent
/// may count otherwise, so a brief that turns out too long is composed again, shorter.
pub fn fitting(hook: &Hook, other_parts: &[String], compose: impl Fn(usize) -> Option<String>) -> Option<String> {
    const MAX_TRIES: usize = 4;
    /// A shorter brief may be denser, so each further try aims this much below the room.
    const MARGIN_PERCENT: usize = 3;

    let limit = hook.capabilities.reply_limit;
    let taken = other_parts.iter().map(|part| limit.length_of(part) + "\n".len()).sum();
    let room = limit.max().saturating_sub(taken);
    let mut brief = compose(hook.project.config.budget.min(room))?;
    for _ in 1..MAX_TRIES {
        let length = limit.length_of(&brief);
        if length <= room {
            break;
        }
        let in_proportion = utf16_len(&brief) * room / length;
        brief = compose(in_proportion * (100 - MARGIN_PERCENT) / 100)?;
    }
    Some(brief)
}
