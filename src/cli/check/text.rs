//! Findings as a compiler prints them.

use std::fmt::Write;

use crate::check::Severity;
use crate::cli::style::{BOLD, DIM, ERROR, GOOD, WARNING, paint};
use crate::text::plural;
use crate::text::visible::printable;
use crate::wording::findings::{CheckReport, SpelledFinding, severity_word};

pub fn render(report: &CheckReport) -> String {
    let mut out = String::new();
    for finding in &report.findings {
        write_finding(&mut out, finding);
    }
    write_fixes(&mut out, report);
    for note in &report.notes {
        let _ = writeln!(out, "{} {}", paint(BOLD, "note:"), printable(note));
    }
    write_summary(&mut out, report);
    out
}

fn write_finding(out: &mut String, finding: &SpelledFinding) {
    let style = if finding.severity == Severity::Error {
        ERROR
    } else {
        WARNING
    };
    let label = format!("{}[{}]", severity_word(finding.severity), finding.rule.name());
    let line = finding.line;
    let gutter = " ".repeat(line.to_string().len());
    let _ = writeln!(
        out,
        "{}: {}",
        paint(style, label),
        paint(BOLD, printable(&finding.message))
    );
    let _ = writeln!(out, "{gutter}{} {}:{line}", paint(DIM, "-->"), printable(&finding.file));
    if !finding.source.is_empty() {
        let _ = writeln!(out, "{} {}", paint(DIM, format!("{line} |")), finding.source);
    }
    for advice in finding.help.lines() {
        let _ = writeln!(out, "{gutter} {} {}", paint(DIM, "= help:"), printable(advice));
    }
    out.push('\n');
}

pub fn write_fixes(out: &mut String, report: &CheckReport) {
    for fix in &report.fixed {
        let task = printable(&fix.task);
        for change in &fix.changes {
            let _ = writeln!(out, "{} {task}: {}", paint(GOOD, "fixed"), printable(change));
        }
        if let Some(error) = &fix.error {
            let _ = writeln!(out, "{} {task}: {}", paint(ERROR, "could not fix"), printable(error));
        }
    }
}

/// The totals, and the commands that each resolve many findings.
pub fn write_summary(out: &mut String, report: &CheckReport) {
    let mut totals = Vec::new();
    if report.errors > 0 {
        totals.push(paint(ERROR, plural(report.errors, "error")));
    }
    if report.warnings > 0 {
        totals.push(paint(WARNING, plural(report.warnings, "warning")));
    }
    if totals.is_empty() {
        totals.push(paint(GOOD, "no problems"));
    }
    let _ = writeln!(
        out,
        "Checked {}: {}.",
        plural(report.checked, "task"),
        totals.join(", ")
    );
    for shortcut in &report.shortcuts {
        let _ = writeln!(out, "{}:\n  {}", shortcut.purpose, printable(&shortcut.command));
    }
}
