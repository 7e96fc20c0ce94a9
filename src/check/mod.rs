//! What is wrong with a task: the task and its `History` go in, and findings come out. Pure.

mod allow;
mod history;
mod key_files;
mod rules;
mod subject;
#[cfg(test)]
mod tests;
mod whole_paths;

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use history::{Age, Answer, Behind, History, NewName};
pub use rules::Rule;
pub use subject::Subject;

use self::allow::Allowances;
use self::subject::{Problem, Remedy};
use crate::task::{Change, Rename, Role};
use crate::text;
use crate::vocabulary::Vocabulary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Off,
}

/// What is the same for every task of a run.
pub struct Settings<'a> {
    pub today: Date,
    pub max_age_days: u32,
    pub max_doing_days: u32,
    /// Where the project departs from the rules' defaults.
    pub severities: &'a BTreeMap<Rule, Severity>,
    pub vocabulary: &'a Vocabulary,
    /// The options that a printed command needs to find this project again, each after a space.
    pub options: String,
}

impl Settings<'_> {
    fn severity(&self, rule: Rule) -> Severity {
        self.severities.get(&rule).copied().unwrap_or(rule.spec().severity)
    }

    /// A command to paste.
    pub fn command(&self, arguments: &str) -> String {
        format!("devdocs {arguments}{}", self.options)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub task: String,
    pub file: String,
    pub line: usize,
    /// That line, safe to print.
    pub source: String,
    pub message: String,
    pub help: String,
    /// The first command in `help`. There is none where only an edit by hand will do.
    pub command: Option<String>,
    /// Whether `--fix` resolves it.
    pub fixable: bool,
}

#[derive(Debug, Default)]
pub struct Verdict {
    /// In the order of the files and their lines.
    pub findings: Vec<Finding>,
    /// Remarks that are not about the work, such as a misspelt `allow` comment.
    pub notes: Vec<String>,
    /// The whole task is stale or finished, so that archiving it is one answer.
    pub backlog: Option<Backlog>,
    renames: Vec<Rename>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backlog {
    Stale,
    Finished,
}

impl Verdict {
    /// What resolves the fixable findings. Every write merges state, so that part needs no change of its own.
    pub fn fix(self) -> Change {
        Change::RenamePaths(self.renames)
    }

    /// For a task that has a file which cannot be read. `error` says why.
    pub fn unreadable(task: &str, file: String, error: &anyhow::Error, settings: &Settings) -> Self {
        let (rule, severity) = (Rule::Unreadable, settings.severity(Rule::Unreadable));
        let (message, help) = rules::unreadable::describe(error);
        let (task, source) = (task.to_owned(), String::new());
        let finding = Finding {
            rule,
            severity,
            task,
            file,
            line: 1,
            source,
            message,
            help,
            command: None,
            fixable: false,
        };
        Self {
            findings: Vec::from_iter((severity != Severity::Off).then_some(finding)),
            ..Self::default()
        }
    }
}

pub fn check(subject: &Subject) -> Verdict {
    let Subject { task, settings, .. } = subject;
    let mut verdict = Verdict::default();
    let allowances = Role::ALL.map(|role| task.file(role).map(|file| Allowances::read(file, &mut verdict.notes)));
    let has_conflict = task.files().any(|(_, file)| file.doc.conflict().is_some());
    for rule in Rule::ALL
        .into_iter()
        .filter(|&rule| settings.severity(rule) != Severity::Off)
    {
        for problem in (rule.spec().detect)(subject) {
            let (Some(file), Some(allowed)) = (task.file(problem.role), &allowances[problem.role as usize]) else {
                continue;
            };
            let mut lines = [Some(problem.offset), problem.cause].into_iter().flatten();
            if lines.any(|offset| allowed.covers(rule, file.doc.line_number(offset))) {
                continue;
            }
            let Problem {
                offset,
                message,
                help,
                command,
                remedy,
                ..
            } = problem;
            verdict.findings.push(Finding {
                rule,
                severity: settings.severity(rule),
                task: task.name.clone(),
                file: file.path.clone(),
                line: file.doc.line_number(offset),
                source: source_line(file.doc.text(), offset),
                message,
                help,
                command,
                fixable: !has_conflict && matches!(remedy, Remedy::Merge | Remedy::Rename(_)),
            });
            match remedy {
                Remedy::Rename(rename) => verdict.renames.push(rename),
                Remedy::Archive(backlog) => verdict.backlog = Some(backlog),
                Remedy::Judgement | Remedy::Merge => {}
            }
        }
        // With both sides of a conflict in the text, the other rules would misread it.
        if rule == Rule::ConflictMarkers && !verdict.findings.is_empty() {
            break;
        }
    }
    verdict
        .findings
        .sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    verdict
}

/// The line around `offset`. Only a window of it is read, since one long line may hold many findings.
fn source_line(text: &str, offset: usize) -> String {
    const WINDOW: usize = 600;
    let from = text.floor_char_boundary(offset.saturating_sub(WINDOW));
    let start = match text[from..offset].rfind(['\n', '\r']) {
        Some(ending) => from + ending + 1,
        None if from == 0 => 0,
        None => offset,
    };
    let line = text[start..text.floor_char_boundary(offset + WINDOW)]
        .split(['\n', '\r'])
        .next()
        .unwrap_or_default();
    text::shorten(
        crate::text::visible::without_invisible(&line.replace('\t', "    ")).trim_end(),
        160,
    )
}
