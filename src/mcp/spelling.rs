//! Advice spelled as tool calls, such as `update({"task": "auth", "done": ["1.2"]})`. What no tool can do is spelled
//! as a shell command.

use serde_json::json;

use super::arguments::type_of;
use super::tools::{TOOLS, ToolSpec};
use crate::advice::{Argument, Call, Spelling, Value};
use crate::task::{Receipt, Wording};
use crate::wording::receipt::SpelledReceipt;
use crate::wording::shell::Shell;

pub struct ToolCalls;

impl Spelling for ToolCalls {
    fn call(&self, call: &Call) -> String {
        let tool = TOOLS.iter().find(|tool| tool.operation == call.operation);
        let spelled = tool.and_then(|tool| tool_call(tool, &call.arguments));
        spelled.unwrap_or_else(|| Shell.call(call))
    }

    fn argument(&self, argument: &Argument) -> String {
        let in_any_tool = |name| TOOLS.iter().find_map(|tool| Parameter::for_option(tool, name));
        let spelled = match argument {
            Argument::Positional(value) => Some(json!(text_of(value)).to_string()),
            Argument::Flag(name) => in_any_tool(name).map(|parameter| format!("{:?}", parameter.name)),
            Argument::Named(name, value) => in_any_tool(name).map(|parameter| member(parameter, text_of(value))),
        };
        spelled.unwrap_or_else(|| Shell.argument(argument))
    }
}

impl Wording for ToolCalls {
    fn receipt_lines(&self, receipt: &Receipt) -> Vec<String> {
        SpelledReceipt::new(receipt, self).lines()
    }
}

/// `None` where the tool lacks one of the arguments.
fn tool_call(tool: &ToolSpec, arguments: &[Argument]) -> Option<String> {
    let name = tool.name();
    let mut members = Vec::new();
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        members.push(match argument {
            Argument::Flag("help") => return Some(format!("the description of {name}")),
            Argument::Flag(flag) => format!("{:?}: true", Parameter::for_option(tool, flag)?.name),
            Argument::Positional(value) if members.is_empty() => member(Parameter::positional(tool)?, text_of(value)),
            Argument::Positional(_) => return None,
            // The command takes a section and then a text, and the tool takes Markdown.
            Argument::Named("note", section) => {
                let Argument::Positional(entry) = arguments.next()? else {
                    return None;
                };
                let note = format!("## {}\n- {}", text_of(section), text_of(entry));
                member(Parameter::for_option(tool, "note")?, &note)
            }
            Argument::Named(option, value) => member(Parameter::for_option(tool, option)?, text_of(value)),
        });
    }
    if members.is_empty() {
        return Some(format!("{name}()"));
    }
    Some(format!("{name}({{{}}})", members.join(", ")))
}

struct Parameter {
    name: String,
    json_type: String,
}

impl Parameter {
    /// The parameter that does the work of a command's option.
    fn for_option(tool: &ToolSpec, option: &str) -> Option<Self> {
        let name = match option {
            "from" => "note".to_owned(),
            other => other.replace('-', "_"),
        };
        let json_type = type_of(&(tool.schema)(), &name)?.to_owned();
        Some(Self { name, json_type })
    }

    /// What the command takes without a name: the one argument that the tool requires, or else the task.
    fn positional(tool: &ToolSpec) -> Option<Self> {
        let schema = (tool.schema)();
        let required = schema.get("required").and_then(|names| names[0].as_str());
        Self::for_option(tool, required.unwrap_or("task"))
    }
}

fn member(parameter: Parameter, text: &str) -> String {
    let value = match parameter.json_type.as_str() {
        "string" => json!(text).to_string(),
        "array" => json!([text]).to_string(),
        _ => text.to_owned(),
    };
    format!("{:?}: {value}", parameter.name)
}

fn text_of(value: &Value) -> &str {
    match value {
        Value::Text(text) => text,
        // Tools take a file's text, never its path.
        Value::Placeholder("FILE") => "MARKDOWN",
        Value::Example(words) | Value::Placeholder(words) => words,
    }
}
