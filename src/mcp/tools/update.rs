//! The `update` tool.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Access, ToolSpec, folder_line, label, progress, receipt_lines};
use crate::advice::Operation;
use crate::error::ErrorKind;
use crate::mcp::arguments;
use crate::mcp::caller::Caller;
use crate::ops::plan::PlanSource;
use crate::ops::update::{self, UpdateRequest};
use crate::task::{Change, NewItem, State, Status};
use crate::vocabulary::Topic;

pub const TOOL: ToolSpec = ToolSpec {
    operation: Operation::Update,
    description: "Save progress in one write. done, start, block, drop and reopen take item ids; because explains \
block. edit is [id, new text]. add puts items in phase. state and next replace the old text. Give each decision and \
dead end (avoid) its reason. supersede and remove_note quote words of an old entry. note is Markdown for any section: \
\"## Key Files\\n- a.rs: why\". plan is a new Markdown plan.",
    schema: arguments::schema::<Arguments>,
    access: Access::Replaces,
    run: |caller, given| run(caller, arguments::parse(given)?),
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Arguments {
    task: Option<String>,
    done: Vec<String>,
    start: Vec<String>,
    block: Vec<String>,
    because: Option<String>,
    drop: Vec<String>,
    reopen: Vec<String>,
    edit: Vec<String>,
    add: Vec<String>,
    phase: Option<String>,
    state: Option<String>,
    next: Option<String>,
    decision: Vec<String>,
    supersede: Option<String>,
    avoid: Vec<String>,
    hypothesis: Option<String>,
    result: Option<String>,
    remove_note: Option<String>,
    note: Option<String>,
    plan: Option<String>,
    pause: bool,
    unpause: bool,
    reviewed: bool,
}

fn run(caller: &mut Caller, arguments: Arguments) -> Result<String> {
    let task = caller.task_to_write(arguments.task.as_deref())?;
    let context = &caller.context;
    require_partners(&arguments)?;
    let mut changes = [item_changes(&arguments)?, note_changes(&arguments)?].concat();
    if let Some(note) = arguments::markdown("note", arguments.note.as_deref())? {
        changes.extend(update::changes_in_note(context, &note)?);
    }
    changes.extend(task_changes(&arguments)?);
    let request = UpdateRequest {
        task: task.clone(),
        changes,
        plan: arguments::markdown("plan", arguments.plan.as_deref())?.map(|doc| PlanSource::Given(Box::new(doc))),
        dry_run: false,
    };
    let updated = update::run(context, request)?;

    let outcome = if updated.files.is_empty() {
        ", nothing to change"
    } else {
        ""
    };
    let mut lines = vec![format!("{}: {}{outcome}", updated.task, progress(updated.counts))];
    lines.push(folder_line(&task));
    lines.extend(receipt_lines(context, &updated.receipt));
    if updated.status == Status::Active {
        lines.extend(updated.next.map(|next| format!("Next: {}", label(&next))));
    }
    lines.extend(updated.hint.map(|hint| hint.spell(context.spelling)));
    caller.has_used(&task);
    Ok(lines.join("\n"))
}

/// An argument that only qualifies another would be lost without it.
fn require_partners(arguments: &Arguments) -> Result<()> {
    for (name, text, partner, list) in [
        ("because", &arguments.because, "block", &arguments.block),
        ("phase", &arguments.phase, "add", &arguments.add),
        ("supersede", &arguments.supersede, "decision", &arguments.decision),
    ] {
        if text.is_some() && list.is_empty() {
            return Err(ErrorKind::BadInput.error(format!("{name:?} needs {partner:?}"), "give both, or neither"));
        }
    }
    Ok(())
}

/// Arguments have no order. New items come last, so that ids mean what they did when the caller read them.
fn item_changes(arguments: &Arguments) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for (items, state) in [
        (&arguments.reopen, State::Open),
        (&arguments.start, State::Doing),
        (&arguments.block, State::Blocked),
        (&arguments.drop, State::Dropped),
        (&arguments.done, State::Done),
    ] {
        for item in items.iter().cloned() {
            changes.push(match arguments.because.clone() {
                Some(reason) if state == State::Blocked => Change::Block { item, reason },
                _ => Change::SetState { item, state },
            });
        }
    }
    match &arguments.edit[..] {
        [] => {}
        [item, text] => changes.push(Change::Reword {
            item: item.clone(),
            text: text.clone(),
        }),
        _ => {
            return Err(ErrorKind::BadInput.error("\"edit\" takes two strings", "give the item's id and its new text"));
        }
    }
    if !arguments.add.is_empty() {
        let phase = arguments.phase.as_deref();
        changes.push(Change::Add(
            arguments.add.iter().map(|text| NewItem::new(text, phase)).collect(),
        ));
    }
    Ok(changes)
}

fn note_changes(arguments: &Arguments) -> Result<Vec<Change>> {
    let mut changes = Vec::from_iter(arguments.remove_note.clone().map(Change::RemoveNote));
    for (text, topic) in [(&arguments.state, Topic::State), (&arguments.next, Topic::Next)] {
        changes.extend(text.clone().map(|text| Change::Replace { topic, text }));
    }
    for (texts, topic) in [
        (&arguments.decision, Topic::Decisions),
        (&arguments.avoid, Topic::Avoid),
    ] {
        changes.extend(texts.iter().map(|text| Change::note(topic.heading(), text)));
    }
    if let Some(words) = arguments.supersede.clone() {
        let new_decisions = arguments.decision.clone();
        changes.push(Change::Supersede { words, new_decisions });
    }
    let text = arguments.hypothesis.clone();
    let result = arguments.result.as_deref();
    if result.is_some_and(|result| result.trim().is_empty()) {
        return Err(ErrorKind::BadInput.error("\"result\" is empty", "give it some words, or leave it out"));
    }
    if text.is_some() || result.is_some() {
        let findings = Vec::from_iter(result.map(|result| format!("Result: {result}")));
        changes.push(Change::Hypothesis { text, findings });
    }
    Ok(changes)
}

fn task_changes(arguments: &Arguments) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    match (arguments.pause, arguments.unpause) {
        (true, true) => {
            return Err(ErrorKind::BadInput.error("\"pause\" and \"unpause\" contradict each other", "give one"));
        }
        (true, false) => changes.push(Change::Pause(true)),
        (false, true) => changes.push(Change::Pause(false)),
        (false, false) => {}
    }
    if arguments.reviewed {
        changes.push(Change::Reviewed);
    }
    Ok(changes)
}
