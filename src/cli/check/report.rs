//! A check's result with its advice spelled as shell commands. The fields are published as JSON.

use serde::Serialize;

use crate::advice::{Call, Spelling};
use crate::check::{Finding, HelpLine, Rule, Severity};
use crate::cli::advice::Shell;
use crate::cli::receipt::SpelledReceipt;
use crate::ops::check::{Checked, Shortcut, TaskFix};

#[derive(Serialize)]
pub struct CheckReport {
    pub findings: Vec<SpelledFinding>,
    /// How many tasks were checked.
    pub checked: usize,
    pub errors: usize,
    pub warnings: usize,
    /// Whether the exit status is 1.
    pub failed: bool,
    pub fixed: Vec<SpelledFix>,
    pub notes: Vec<String>,
    pub shortcuts: Vec<SpelledShortcut>,
}

#[derive(Serialize)]
pub struct SpelledFinding {
    pub rule: Rule,
    pub severity: Severity,
    pub task: String,
    pub file: String,
    pub line: usize,
    pub source: String,
    pub message: String,
    pub help: String,
    /// The first command in `help`.
    pub command: Option<String>,
    pub fixable: bool,
}

#[derive(Serialize)]
pub struct SpelledFix {
    pub task: String,
    pub changes: Vec<String>,
    /// Why nothing could be written.
    pub error: Option<String>,
}

#[derive(Serialize)]
pub struct SpelledShortcut {
    pub purpose: String,
    pub command: String,
}

impl CheckReport {
    /// `options` go at the end of each command.
    pub fn new(checked: Checked, options: &str) -> Self {
        Self {
            findings: checked
                .findings
                .into_iter()
                .map(|finding| spell_finding(finding, options))
                .collect(),
            checked: checked.task_count,
            errors: checked.errors,
            warnings: checked.warnings,
            failed: checked.failed,
            fixed: checked.fixes.into_iter().map(spell_fix).collect(),
            notes: checked.notes,
            shortcuts: checked
                .shortcuts
                .into_iter()
                .map(|shortcut| spell_shortcut(shortcut, options))
                .collect(),
        }
    }
}

fn spell_call(call: &Call, options: &str) -> String {
    Shell.call(call) + options
}

fn spell_help_line(line: &HelpLine, options: &str) -> String {
    let words = line.words.spell(&Shell);
    match &line.call {
        Some(call) => format!("{words}: `{}`", spell_call(call, options)),
        None => words,
    }
}

fn spell_finding(finding: Finding, options: &str) -> SpelledFinding {
    let help_lines: Vec<String> = finding.help.iter().map(|line| spell_help_line(line, options)).collect();
    SpelledFinding {
        help: help_lines.join("\n"),
        command: finding.first_call().map(|call| spell_call(call, options)),
        rule: finding.rule,
        severity: finding.severity,
        task: finding.task,
        file: finding.file,
        line: finding.line,
        source: finding.source,
        message: finding.message,
        fixable: finding.fixable,
    }
}

fn spell_fix(fix: TaskFix) -> SpelledFix {
    match fix.receipt {
        Ok(receipt) => {
            let receipt = SpelledReceipt::new(&receipt);
            SpelledFix {
                task: fix.task,
                changes: [receipt.lines(), receipt.warnings].concat(),
                error: None,
            }
        }
        Err(error) => SpelledFix {
            task: fix.task,
            changes: Vec::new(),
            error: Some(format!("{error:#}")),
        },
    }
}

fn spell_shortcut(shortcut: Shortcut, options: &str) -> SpelledShortcut {
    SpelledShortcut {
        purpose: shortcut.purpose,
        command: spell_call(&shortcut.call, options),
    }
}
