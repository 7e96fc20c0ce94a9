//! Advice spelled as shell commands.

use super::receipt::SpelledReceipt;
use crate::advice::{Argument, Call, Operation, Spelling, Value};
use crate::task::{Receipt, Wording};
use crate::text::shell_word;

pub struct Shell;

impl Spelling for Shell {
    fn call(&self, call: &Call) -> String {
        let mut words = vec!["devdocs".to_owned(), command_name(call.operation).to_owned()];
        words.extend(call.arguments.iter().map(|argument| self.argument(argument)));
        words.join(" ")
    }

    fn argument(&self, argument: &Argument) -> String {
        match argument {
            Argument::Positional(value) => spell_value(value),
            Argument::Flag(name) => format!("--{name}"),
            Argument::Named(name, value) => format!("--{name} {}", spell_value(value)),
        }
    }
}

impl Wording for Shell {
    fn receipt_lines(&self, receipt: &Receipt) -> Vec<String> {
        SpelledReceipt::new(receipt, self).lines()
    }
}

pub fn command_name(operation: Operation) -> &'static str {
    match operation {
        Operation::Create => "create",
        Operation::Update => "update",
        Operation::Status => "status",
        Operation::Continue => "continue",
        Operation::Check => "check",
        Operation::Archive => "archive",
        Operation::Undo => "undo",
        Operation::Handoff => "handoff",
        Operation::Adr => "adr",
        Operation::Rule => "rule",
        Operation::Search => "search",
        Operation::Said => "said",
        Operation::Sessions => "sessions",
        Operation::Init => "init",
        Operation::Doctor => "doctor",
    }
}

fn spell_value(value: &Value) -> String {
    match value {
        Value::Text(text) => shell_word(text),
        Value::Example(words) => format!("\"{words}\""),
        Value::Placeholder(name) => (*name).to_owned(),
    }
}
