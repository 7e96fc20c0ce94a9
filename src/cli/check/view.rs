//! Findings as a compiler prints them, and as GitHub's workflow annotations.

use std::path::Path;

use super::Checked;
use crate::check::{Finding, Severity};
use crate::cli::style::{BOLD, DIM, ERROR, GOOD, WARNING, paint};
use crate::sys::{absolute, relative};
use crate::text::plural;
use crate::text::visible::printable;

pub fn word(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Off => "off",
    }
}

pub fn text(report: &Checked) -> String {
    let mut out: String = report.findings.iter().map(diagnostic).collect();
    out.push_str(&receipts(report));
    out.extend(
        report
            .notes
            .iter()
            .map(|note| format!("{} {}\n", paint(BOLD, "note:"), printable(note))),
    );
    out + &totals(report)
}

fn diagnostic(finding: &Finding) -> String {
    let Finding {
        rule,
        severity,
        file,
        line,
        source,
        message,
        help,
        ..
    } = finding;
    let label = paint(
        if *severity == Severity::Error { ERROR } else { WARNING },
        format!("{}[{}]", word(*severity), rule.name()),
    );
    let gutter = " ".repeat(line.to_string().len());
    let mut out = format!("{label}: {}\n", paint(BOLD, printable(message)));
    out.push_str(&format!("{gutter}{} {}:{line}\n", paint(DIM, "-->"), printable(file)));
    if !source.is_empty() {
        out.push_str(&format!("{} {source}\n", paint(DIM, format!("{line} |"))));
    }
    out.extend(
        help.lines()
            .map(|advice| format!("{gutter} {} {}\n", paint(DIM, "= help:"), printable(advice))),
    );
    out + "\n"
}

fn receipts(report: &Checked) -> String {
    let mut out = String::new();
    for fixed in &report.fixed {
        let task = printable(&fixed.task);
        out.extend(
            fixed
                .changes
                .iter()
                .map(|change| format!("{} {task}: {}\n", paint(GOOD, "fixed"), printable(change))),
        );
        out.extend(
            fixed
                .error
                .iter()
                .map(|why| format!("{} {task}: {}\n", paint(ERROR, "could not fix"), printable(why))),
        );
    }
    out
}

fn totals(report: &Checked) -> String {
    let counts = [(report.errors, "error", ERROR), (report.warnings, "warning", WARNING)];
    let found: Vec<String> = counts
        .into_iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, noun, style)| paint(style, plural(count, noun)))
        .collect();
    let found = if found.is_empty() {
        paint(GOOD, "no problems")
    } else {
        found.join(", ")
    };
    let mut out = format!("Checked {}: {found}.\n", plural(report.checked, "task"));
    out.extend(
        report
            .shortcuts
            .iter()
            .map(|one| format!("{}:\n  {}\n", one.purpose, printable(&one.command))),
    );
    out
}

pub fn github(report: &Checked) -> String {
    let annotation = |finding: &Finding| {
        let top = Path::new("/");
        let file = relative(top, &absolute(&top.join(&report.prefix), Path::new(&finding.file)));
        format!(
            "::{} file={},line={},title={}::{}\n",
            word(finding.severity),
            property(&file),
            finding.line,
            finding.rule.name(),
            data(&format!("{}\n{}", finding.message, finding.help))
        )
    };
    let mut out: String = report.findings.iter().map(annotation).collect();
    out.push_str(&receipts(report));
    out.extend(
        report
            .notes
            .iter()
            .map(|note| format!("::notice title=devdocs check::{}\n", data(note))),
    );
    out + &totals(report)
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
