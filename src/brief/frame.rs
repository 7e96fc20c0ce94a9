//! The two lines that every brief has, whatever its budget: the title and the closing line.

use super::condense::one_line;
use crate::advice::{Argument, Call, Operation, Spelling, Value};
use crate::task::{Item, Status, Task};
use crate::text::{self, shorten, utf16_len};

const MAX_ASCII_NAME_CHARS: usize = 64;
/// Lower, because one character may take two UTF-16 units.
const MAX_OTHER_NAME_CHARS: usize = 40;
const MAX_ID_BYTES: usize = 40;
/// The task's name in a command may take one in this many units of the budget.
const TASK_ARGUMENT_SHARE: usize = 5;

/// Both texts end in a newline, and together they take at most three quarters of the smallest budget.
#[derive(Default)]
pub struct Frame {
    pub title: String,
    pub closing: String,
}

impl Frame {
    /// Unless `is_next_in_hand`, the notes lead with other work, and the closing line suggests no tick of `next`.
    pub fn new(
        task: &Task,
        next: Option<&Item>,
        is_next_in_hand: bool,
        budget: usize,
        spelling: &dyn Spelling,
    ) -> Self {
        let status = task.status();
        let closing = if status == Status::Finished && task.conventions.is_foreign() {
            "This task is finished.".to_owned()
        } else {
            closing(
                status,
                task_argument(task, budget, spelling),
                next,
                is_next_in_hand,
                spelling,
            )
        };
        Self {
            title: format!("# {}\n", title(task, status)),
            closing: format!("\n{closing}\n"),
        }
    }

    pub fn utf16_len(&self) -> usize {
        utf16_len(&self.title) + utf16_len(&self.closing)
    }
}

fn title(task: &Task, status: Status) -> String {
    let max_chars = if task.name.is_ascii() {
        MAX_ASCII_NAME_CHARS
    } else {
        MAX_OTHER_NAME_CHARS
    };
    let name = shorten(&one_line(&task.name), max_chars);
    let counts = task.checklist.counts();
    let progress = if task.checklist.items.is_empty() {
        "no checklist".to_owned()
    } else {
        text::progress(counts.done, counts.total)
    };
    match status {
        Status::Active if counts.blocked > 0 => format!("{name}: {progress}, {} blocked", counts.blocked),
        Status::Active => format!("{name}: {progress}"),
        Status::Paused => format!("{name}: {progress}, paused"),
        Status::Finished => format!("{name}: {progress}, finished"),
        Status::Archived => format!("{name}: {progress}, archived"),
    }
}

/// The task as a command names it. A command that is cut short is worse than one with a gap to fill.
fn task_argument(task: &Task, budget: usize, spelling: &dyn Spelling) -> Value {
    let name = Value::Text(task.argument.clone());
    let spelled = spelling.argument(&Argument::Positional(name.clone()));
    let fits = utf16_len(&spelled) <= budget / TASK_ARGUMENT_SHARE && one_line(&spelled) == spelled;
    if fits { name } else { Value::Placeholder("TASK") }
}

fn closing(status: Status, task: Value, next: Option<&Item>, is_next_in_hand: bool, spelling: &dyn Spelling) -> String {
    let next_id = next.map(|item| item.id.as_str()).filter(|id| id.len() <= MAX_ID_BYTES);
    let stopped = next_id
        .map(|id| format!(" It stopped at item {id}."))
        .unwrap_or_default();
    match status {
        Status::Active => {
            let mut update = Call::new(Operation::Update).positional(task);
            if let Some(id) = next_id {
                let item = if is_next_in_hand {
                    Value::Text(id.to_owned())
                } else {
                    Value::Placeholder("ITEM")
                };
                update = update.named("done", item);
            }
            update = update
                .named("state", Value::Example("…"))
                .named("next", Value::Example("…"));
            format!("Record progress: {}", spelling.call(&update))
        }
        Status::Paused => {
            let unpause = spelling.call(&Call::new(Operation::Update).positional(task).flag("unpause"));
            format!("This task is paused, not work to resume.{stopped} To take it up: {unpause}")
        }
        Status::Finished => {
            let archive = spelling.call(&Call::new(Operation::Archive).positional(task));
            format!("This task is finished. To put it away: {archive}")
        }
        Status::Archived => format!("This task is archived, not work to resume.{stopped}"),
    }
}
