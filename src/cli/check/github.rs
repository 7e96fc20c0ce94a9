//! Findings as GitHub's workflow annotations.

use std::fmt::Write;
use std::path::Path;

use super::text::{write_fixes, write_summary};
use crate::sys::{absolute, relative};
use crate::text::visible::printable;
use crate::wording::findings::{CheckReport, severity_word};

pub fn render(report: &CheckReport, project_in_repo: &str) -> String {
    let mut out = String::new();
    for finding in &report.findings {
        let file = path_in_repo(project_in_repo, &finding.file);
        // A step gets only ten annotations of each kind, and the log shows only the message, so that has the place too.
        let message = format!(
            "{file}:{}: [{}] {}\n{}",
            finding.line,
            finding.rule.name(),
            finding.message,
            finding.help
        );
        let _ = writeln!(
            out,
            "::{} file={},line={},title={}::{}",
            severity_word(finding.severity),
            escape_property(&file),
            finding.line,
            finding.rule.name(),
            escape_message(&message)
        );
    }
    write_fixes(&mut out, report);
    for note in &report.notes {
        let _ = writeln!(out, "::notice title=devdocs check::{}", escape_message(note));
    }
    write_summary(&mut out, report);
    out
}

/// Joins the two paths, with any `..` resolved. `/` stands in for the top of the repository.
fn path_in_repo(project_in_repo: &str, file: &str) -> String {
    let top = Path::new("/");
    relative(top, &absolute(&top.join(project_in_repo), Path::new(file)))
}

fn escape_message(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
