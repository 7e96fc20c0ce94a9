//! A file or a folder that cannot be read could hold anything, so it must not pass. There is then no task to examine:
//! the finding comes from the failure to load one.

use super::RuleSpec;
use crate::check::Severity;
use crate::check::problem::HelpLine;
use crate::error::advice_of;

pub const SPEC: RuleSpec = RuleSpec {
    name: "unreadable",
    severity: Severity::Error,
    summary: || "a file or a folder cannot be read".into(),
    detect: |_| Vec::new(),
};

pub fn help(error: &anyhow::Error) -> HelpLine {
    let words = advice_of(error)
        .cloned()
        .unwrap_or_else(|| "repair or remove it".into());
    HelpLine { words, call: None }
}
