//! The `search` tool.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Access, ToolSpec};
use crate::advice::Operation;
use crate::mcp::arguments;
use crate::mcp::caller::Caller;
use crate::ops::search;
use crate::wording::hits;

pub const TOOL: ToolSpec = ToolSpec {
    operation: Operation::Search,
    description: "Find earlier decisions, dead ends and notes that hold every word, in archived tasks too.",
    schema: arguments::schema::<Arguments>,
    access: Access::Reads,
    run: |caller, given| run(caller, arguments::parse(given)?),
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    query: String,
}

fn run(caller: &mut Caller, arguments: Arguments) -> Result<String> {
    let results = search::run(&caller.context, &[arguments.query])?;
    let mut lines = Vec::new();
    for hit in &results.hits {
        let source = format!("{}{}{}", hits::owner(hit), hits::marks(hit), hits::section(hit));
        lines.push(format!("{source}  {}:{}\n  {}", hit.file, hit.line, hit.text));
    }
    lines.extend(hits::closing(&results));
    lines.extend(hits::warnings(&results).iter().map(|why| format!("warning: {why}")));
    Ok(lines.join("\n"))
}
