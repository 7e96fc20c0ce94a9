//! The `update` tool.

use anyhow::Result;

use super::{TASK, ToolSpec, label, progress, receipt_lines};
use crate::advice::Operation;
use crate::error::ErrorKind;
use crate::mcp::arguments::{Arguments, Parameter, Shape};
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
    parameters: &[
        TASK,
        Parameter::optional("done", Shape::List),
        Parameter::optional("start", Shape::List),
        Parameter::optional("block", Shape::List),
        Parameter::optional("because", Shape::Text),
        Parameter::optional("drop", Shape::List),
        Parameter::optional("reopen", Shape::List),
        Parameter::optional("edit", Shape::List),
        Parameter::optional("add", Shape::List),
        Parameter::optional("phase", Shape::Text),
        Parameter::optional("state", Shape::Text),
        Parameter::optional("next", Shape::Text),
        Parameter::optional("decision", Shape::List),
        Parameter::optional("supersede", Shape::Text),
        Parameter::optional("avoid", Shape::List),
        Parameter::optional("hypothesis", Shape::Text),
        Parameter::optional("result", Shape::Text),
        Parameter::optional("remove_note", Shape::Text),
        Parameter::optional("note", Shape::Text),
        Parameter::optional("plan", Shape::Text),
        Parameter::optional("pause", Shape::Boolean),
        Parameter::optional("unpause", Shape::Boolean),
        Parameter::optional("reviewed", Shape::Boolean),
    ],
    is_read_only: false,
    run,
};

fn run(caller: &mut Caller, arguments: &Arguments) -> Result<String> {
    let task = caller.task_to_write(arguments.text("task").as_deref())?;
    let context = &caller.context;
    require_partners(arguments)?;
    let mut changes = [item_changes(arguments)?, note_changes(arguments)?].concat();
    if let Some(note) = arguments.markdown("note")? {
        changes.extend(update::changes_in_note(context, &note)?);
    }
    changes.extend(task_changes(arguments)?);
    let request = UpdateRequest {
        task: task.clone(),
        changes,
        plan: arguments.markdown("plan")?.map(|doc| PlanSource::Given(Box::new(doc))),
        dry_run: false,
    };
    let updated = update::run(context, request)?;

    let outcome = if updated.files.is_empty() {
        ", nothing to change"
    } else {
        ""
    };
    let mut lines = vec![format!("{}: {}{outcome}", updated.task, progress(updated.counts))];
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
    for (name, partner) in [("because", "block"), ("phase", "add"), ("supersede", "decision")] {
        if arguments.text(name).is_some() && arguments.list(partner).is_empty() {
            return Err(ErrorKind::BadInput.error(format!("{name:?} needs {partner:?}"), "give both, or neither"));
        }
    }
    Ok(())
}

/// Arguments have no order. New items come last, so that ids mean what they did when the caller read them.
fn item_changes(arguments: &Arguments) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for (name, state) in [
        ("reopen", State::Open),
        ("start", State::Doing),
        ("block", State::Blocked),
        ("drop", State::Dropped),
        ("done", State::Done),
    ] {
        for item in arguments.list(name) {
            changes.push(match arguments.text("because") {
                Some(reason) if state == State::Blocked => Change::Block { item, reason },
                _ => Change::SetState { item, state },
            });
        }
    }
    match &arguments.list("edit")[..] {
        [] => {}
        [item, text] => changes.push(Change::Reword {
            item: item.clone(),
            text: text.clone(),
        }),
        _ => {
            return Err(ErrorKind::BadInput.error("\"edit\" takes two strings", "give the item's id and its new text"));
        }
    }
    let phase = arguments.text("phase");
    let texts = arguments.list("add");
    if !texts.is_empty() {
        changes.push(Change::Add(
            texts.iter().map(|text| NewItem::new(text, phase.as_deref())).collect(),
        ));
    }
    Ok(changes)
}

fn note_changes(arguments: &Arguments) -> Result<Vec<Change>> {
    let mut changes = Vec::from_iter(arguments.text("remove_note").map(Change::RemoveNote));
    for (name, topic) in [("state", Topic::State), ("next", Topic::Next)] {
        changes.extend(arguments.text(name).map(|text| Change::Replace { topic, text }));
    }
    for (name, topic) in [("decision", Topic::Decisions), ("avoid", Topic::Avoid)] {
        changes.extend(
            arguments
                .list(name)
                .iter()
                .map(|text| Change::note(topic.heading(), text)),
        );
    }
    if let Some(words) = arguments.text("supersede") {
        let new_decisions = arguments.list("decision");
        changes.push(Change::Supersede { words, new_decisions });
    }
    let text = arguments.text("hypothesis");
    let result = arguments.text("result");
    if result.as_ref().is_some_and(|result| result.trim().is_empty()) {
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
    match (arguments.is_true("pause"), arguments.is_true("unpause")) {
        (true, true) => {
            return Err(ErrorKind::BadInput.error("\"pause\" and \"unpause\" contradict each other", "give one"));
        }
        (true, false) => changes.push(Change::Pause(true)),
        (false, true) => changes.push(Change::Pause(false)),
        (false, false) => {}
    }
    if arguments.is_true("reviewed") {
        changes.push(Change::Reviewed);
    }
    Ok(changes)
}
