//! The `check` tool. Findings are its result, and no failure of the call.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Access, ToolSpec};
use crate::advice::Operation;
use crate::mcp::arguments;
use crate::mcp::caller::Caller;
use crate::ops::check::{self, CheckRequest};
use crate::text::plural;
use crate::wording::findings::{CheckReport, severity_word};

pub const TOOL: ToolSpec = ToolSpec {
    operation: Operation::Check,
    description: "Find stale or inconsistent tasks. since: only those changed after this git revision.",
    schema: arguments::schema::<Arguments>,
    access: Access::Reads,
    run: |caller, given| run(caller, arguments::parse(given)?),
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    task: Option<String>,
    since: Option<String>,
}

fn run(caller: &mut Caller, arguments: Arguments) -> Result<String> {
    let context = &caller.context;
    if let Some(typed) = &arguments.task {
        caller.named_task(typed)?;
    }
    let request = CheckRequest {
        tasks: Vec::from_iter(arguments.task),
        since: arguments.since,
        max_age_days: None,
        strict: false,
        fix: false,
    };
    let report = CheckReport::new(check::run(context, &request)?, context.spelling, "");
    let mut lines = Vec::new();
    for finding in &report.findings {
        let label = format!("{}[{}]", severity_word(finding.severity), finding.rule.name());
        lines.push(format!(
            "{}:{}: {label}: {}",
            finding.file, finding.line, finding.message
        ));
        lines.extend(finding.help.lines().map(|advice| format!("  help: {advice}")));
    }
    lines.extend(report.notes.iter().map(|note| format!("note: {note}")));
    lines.push(format!(
        "Checked {}: {}, {}.",
        plural(report.checked, "task"),
        plural(report.errors, "error"),
        plural(report.warnings, "warning")
    ));
    Ok(lines.join("\n"))
}
