//! The `create` tool.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use strum::VariantArray;

use super::{Access, ToolSpec, folder_line, progress, warning_lines};
use crate::advice::Operation;
use crate::error::ErrorKind;
use crate::mcp::arguments;
use crate::mcp::caller::Caller;
use crate::ops::create::{self, CreateRequest};
use crate::ops::plan::PlanSource;
use crate::task::TaskKind;
use crate::wording::receipt::lesson_lines;

pub const TOOL: ToolSpec = ToolSpec {
    operation: Operation::Create,
    description: "Start a task, for work of over half an hour. plan is Markdown, whose steps become the checklist. \
kind: feature, api, ui or bug.",
    schema: arguments::schema::<Arguments>,
    access: Access::Adds,
    run: |caller, given| run(caller, arguments::parse(given)?),
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    name: String,
    goal: Option<String>,
    plan: Option<String>,
    kind: Option<String>,
}

fn run(caller: &mut Caller, arguments: Arguments) -> Result<String> {
    let context = &caller.context;
    let request = CreateRequest {
        name: arguments.name,
        goal: arguments.goal,
        kind: kind(arguments.kind)?,
        plan: arguments::markdown("plan", arguments.plan.as_deref())?.map(|doc| PlanSource::Given(Box::new(doc))),
    };
    let created = create::run(context, request)?;
    let mut lines = Vec::from_iter(created.new_root.map(|root| format!("Made the docs root {root}")));
    lines.push(format!("Created {}: {}", created.task, progress(created.counts)));
    lines.push(folder_line(&created.location));
    lines.extend(created.files);
    lines.extend(lesson_lines(&created.lessons));
    lines.extend(warning_lines(context, &created.warnings));
    lines.push(format!("Next: {}", context.spelling.call(&created.next_call)));
    caller.has_used(&created.location);
    Ok(lines.join("\n"))
}

fn kind(word: Option<String>) -> Result<TaskKind> {
    let Some(word) = word else {
        return Ok(TaskKind::default());
    };
    word.parse().map_err(|_| {
        let words: Vec<&str> = TaskKind::VARIANTS.iter().map(|kind| kind.word()).collect();
        ErrorKind::BadInput.error(
            format!("{word:?} is no kind of task"),
            format!("give one of {}", words.join(", ")),
        )
    })
}
