//! A file or a folder that cannot be read could hold anything, so it must not pass. There is then no task to examine:
//! the finding comes from the failure to load one.

use super::{Severity, Spec};

pub const SPEC: Spec = Spec {
    name: "unreadable",
    severity: Severity::Error,
    summary: "a file or a folder cannot be read",
    detect: |_| Vec::new(),
};

/// The message and the help.
pub fn describe(error: &anyhow::Error) -> (String, String) {
    (
        format!("{error:#}"),
        crate::error::help(error).unwrap_or("repair or remove it").to_owned(),
    )
}
