//! A check's result with its advice spelled. The fields are published as JSON.

use serde::Serialize;

use super::receipt::SpelledReceipt;
use crate::advice::{Call, Spelling};
use crate::check::{Finding, HelpLine, Rule, Severity};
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
    pub fn new(checked: Checked, spelling: &dyn Spelling, options: &str) -> Self {
        Self {
            findings: checked
                .findings
                .into_iter()
                .map(|finding| spell_finding(finding, spelling, options))
                .collect(),
            checked: checked.task_count,
            errors: checked.errors,
            warnings: checked.warnings,
            failed: checked.failed,
            fixed: checked.fixes.into_iter().map(|fix| spell_fix(fix, spelling)).collect(),
            notes: checked.notes,
            shortcuts: checked
                .shortcuts
                .into_iter()
                .map(|shortcut| spell_shortcut(shortcut, spelling, options))
                .collect(),
        }
    }
}

pub fn severity_word(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Off => "off",
    }
}

fn spell_call(call: &Call, spelling: &dyn Spelling, options: &str) -> String {
    spelling.call(call) + options
}

fn spell_help_line(line: &HelpLine, spelling: &dyn Spelling, options: &str) -> String {
    let words = line.words.spell(spelling);
    match &line.call {
        Some(call) => format!("{words}: `{}`", spell_call(call, spelling, options)),
        None => words,
    }
}

fn spell_finding(finding: Finding, spelling: &dyn Spelling, options: &str) -> SpelledFinding {
    let help_lines: Vec<String> = finding
        .help
        .iter()
        .map(|line| spell_help_line(line, spelling, options))
        .collect();
    SpelledFinding {
        help: help_lines.join("\n"),
        command: finding.first_call().map(|call| spell_call(call, spelling, options)),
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

fn spell_fix(fix: TaskFix, spelling: &dyn Spelling) -> SpelledFix {
    match fix.receipt {
        Ok(receipt) => {
            let receipt = SpelledReceipt::new(&receipt, spelling);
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

fn spell_shortcut(shortcut: Shortcut, spelling: &dyn Spelling, options: &str) -> SpelledShortcut {
    SpelledShortcut {
        purpose: shortcut.purpose,
        command: spell_call(&shortcut.call, spelling, options),
    }
}
