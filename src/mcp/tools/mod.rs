//! The tools, a file each: arguments to a request, and a result to text for a model.

mod check;
mod create;
mod handoff;
mod resume;
mod search;
mod status;
mod update;

use anyhow::Result;
use schemars::Schema;
use serde_json::{Map, Value};

use super::caller::Caller;
use crate::advice::{Advice, Operation};
use crate::ops::Context;
use crate::ops::view::ItemView;
use crate::project::Location;
use crate::task::{Counts, Receipt};
use crate::text;
use crate::text::visible::PrintablePath;
use crate::wording::shell::command_name;

pub static TOOLS: [ToolSpec; 7] = [
    resume::TOOL,
    status::TOOL,
    update::TOOL,
    create::TOOL,
    search::TOOL,
    check::TOOL,
    handoff::TOOL,
];

const MAX_LABEL_CHARS: usize = 100;

pub struct ToolSpec {
    pub operation: Operation,
    /// Every chat pays for these words, so they are few.
    pub description: &'static str,
    pub schema: fn() -> Schema,
    pub access: Access,
    pub run: fn(&mut Caller, Map<String, Value>) -> Result<String>,
}

/// The most that a tool does to the project's files. Clients go by it when they ask the user for leave.
pub enum Access {
    Reads,
    Adds,
    Replaces,
}

impl ToolSpec {
    pub fn name(&self) -> &'static str {
        command_name(self.operation)
    }
}

fn progress(counts: Counts) -> String {
    match counts.total {
        0 => "no checklist".to_owned(),
        total => text::progress(counts.done, total),
    }
}

fn label(item: &ItemView) -> String {
    format!("{} {}", item.id, text::shorten(&item.text, MAX_LABEL_CHARS))
}

/// The whole path, since the caller cannot see which checkout the server works in.
fn folder_line(task: &Location) -> String {
    format!("Folder: {}", task.dir.printable())
}

fn warning_lines(context: &Context, warnings: &[Advice]) -> Vec<String> {
    let spelled = warnings.iter().map(|warning| warning.spell(context.spelling));
    spelled.map(|warning| format!("warning: {warning}")).collect()
}

/// What a write did, and then its warnings.
fn receipt_lines(context: &Context, receipt: &Receipt) -> Vec<String> {
    [
        context.spelling.receipt_lines(receipt),
        warning_lines(context, &receipt.warnings),
    ]
    .concat()
}
