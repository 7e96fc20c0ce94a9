//! The error that users see: what happened and where, then what to run next.

use std::fmt;

#[derive(Debug)]
struct Hinted {
    message: String,
    help: String,
}

impl fmt::Display for Hinted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Hinted {}

/// An error with advice.
pub fn fail(message: impl Into<String>, help: impl Into<String>) -> anyhow::Error {
    Hinted {
        message: message.into(),
        help: help.into(),
    }
    .into()
}

/// The advice that `fail` attached, through any context added since.
pub fn help(error: &anyhow::Error) -> Option<&str> {
    error.downcast_ref::<Hinted>().map(|hinted| hinted.help.as_str())
}

/// An error and its advice on one line, for where it is only a warning.
pub fn with_help(error: &anyhow::Error) -> String {
    match help(error) {
        Some(help) => format!("{error:#}; {help}"),
        None => format!("{error:#}"),
    }
}
