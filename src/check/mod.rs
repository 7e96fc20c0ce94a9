//! What is wrong with a task: a `Subject` goes in, and a `Verdict` comes out. Pure.
//!
//! Each rule is a file in `rules/`, and `rules/mod.rs` says how to add one. A rule returns `Problem`s. `check` drops
//! those that a comment allows, and turns the rest into `Finding`s.

mod age;
mod allow;
mod finding;
mod history;
mod key_files;
mod problem;
mod rules;
mod subject;
#[cfg(test)]
mod tests;
pub mod versions;
mod whole_paths;

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use finding::Finding;
pub use history::{Answer, History, KeyFileChanges, NewName, TaskAge};
pub use problem::{ArchiveReason, HelpLine};
pub use rules::Rule;
pub use subject::Subject;

use self::age::LastChanged;
use self::problem::{Problem, Remedy};
use self::rules::Concern;
use crate::task::{Change, Rename};
use crate::vocabulary::Vocabulary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Off,
}

/// What is the same for every task of a run.
pub struct CheckSettings<'a> {
    pub today: Date,
    pub max_age_days: u32,
    pub max_doing_days: u32,
    /// Where the project departs from the rules' defaults.
    pub severities: &'a BTreeMap<Rule, Severity>,
    pub vocabulary: &'a Vocabulary,
}

/// All that the rules say about one task.
#[derive(Debug, Default)]
pub struct Verdict {
    /// In the order of the files and their lines.
    pub findings: Vec<Finding>,
    /// Remarks that are not about the work, such as a misspelt `allow` comment.
    pub notes: Vec<String>,
    /// Set if archiving the whole task is one answer.
    pub archive_reason: Option<ArchiveReason>,
    /// Whether a finding says that the whole task is stale or finished.
    is_dormant: bool,
    renames: Vec<Rename>,
}

impl Verdict {
    /// For a task that has a file which cannot be read. `error` says why.
    pub fn unreadable(task: &str, file: String, error: &anyhow::Error, settings: &CheckSettings) -> Self {
        let mut verdict = Self::default();
        let severity = Rule::Unreadable.severity(settings);
        if severity != Severity::Off {
            verdict.findings.push(Finding {
                rule: Rule::Unreadable,
                severity,
                task: task.to_owned(),
                file,
                line: 1,
                source: String::new(),
                message: format!("{error:#}"),
                help: vec![rules::unreadable::help(error)],
                fixable: false,
            });
        }
        verdict
    }

    pub fn fixable_count(&self) -> usize {
        self.findings.iter().filter(|finding| finding.fixable).count()
    }

    /// What resolves the fixable findings. Every write merges ticks, so that part needs no change of its own.
    pub fn into_fix(self) -> Change {
        Change::RenamePaths(self.renames)
    }

    fn add(&mut self, subject: &Subject, rule: Rule, problem: Problem) {
        let Some(file) = subject.task.file(problem.role) else {
            return;
        };
        let is_allowed_at = |offset| subject.is_allowed(rule.name(), problem.role, offset);
        if is_allowed_at(problem.offset) || problem.cause.is_some_and(is_allowed_at) {
            return;
        }
        let has_fix = matches!(problem.remedy, Remedy::MergeTicks | Remedy::Rename(_));
        self.findings.push(Finding {
            rule,
            severity: rule.severity(subject.settings),
            task: subject.task.name.clone(),
            file: file.path.clone(),
            line: file.doc.line_number(problem.offset),
            source: finding::source_line(file.doc.text(), problem.offset),
            message: problem.message,
            help: problem.help,
            // A write refuses a task with a conflict.
            fixable: has_fix && !subject.has_conflict,
        });
        self.is_dormant |= matches!(problem.remedy, Remedy::Archive(_) | Remedy::Review);
        match problem.remedy {
            Remedy::Rename(rename) => self.renames.push(rename),
            Remedy::Archive(reason) => self.archive_reason = Some(reason),
            Remedy::Judgement | Remedy::MergeTicks | Remedy::Review => {}
        }
    }
}

/// The names that an `allow` comment may give.
fn rule_names() -> impl Iterator<Item = &'static str> {
    Rule::all().map(Rule::name)
}

/// Runs every rule that is not switched off, and that has something to add.
pub fn check(subject: &Subject) -> Verdict {
    let mut verdict = Verdict::default();
    if subject.is_bystander && (subject.has_conflict || LastChanged::if_long_ago(subject).is_some()) {
        return verdict;
    }
    verdict.notes.clone_from(&subject.allow_mistakes);
    let is_finished = subject.task.is_finished();
    for rule in Rule::all() {
        // One cause gives one finding: the contents of a task that is to be put away are not worth mending.
        let is_in_use = !is_finished && !verdict.is_dormant;
        let applies = match rule.concern() {
            Concern::Task => !subject.is_bystander,
            Concern::Contents => is_in_use && !subject.is_bystander,
            Concern::NamedFiles => is_in_use,
        };
        if !applies || rule.severity(subject.settings) == Severity::Off {
            continue;
        }
        for problem in (rule.spec().detect)(subject) {
            verdict.add(subject, rule, problem);
        }
        // With both sides of a conflict in the text, the other rules would misread it.
        if rule == Rule::ConflictMarkers && !verdict.findings.is_empty() {
            break;
        }
    }
    verdict
        .findings
        .sort_by(|a, b| a.file.cmp(&b.file).then(a.line.cmp(&b.line)));
    verdict
}
