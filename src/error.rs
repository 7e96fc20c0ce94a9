//! The error that users see: its kind, what happened and where, then what to do next.

use std::fmt;

use crate::advice::{Advice, advice};

/// Code that reacts to an error looks at this, never at the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// No such task, item, note or file.
    NotFound,
    /// Several could be meant, and a write never guesses.
    Ambiguous,
    /// An argument or a file that cannot be used as it is.
    BadInput,
    /// Something is in the way: a merge conflict, an existing task, a later edit.
    Conflict,
    OverLimit,
    /// The user has not allowed it.
    Forbidden,
    /// The disk, git or another program failed.
    System,
}

impl ErrorKind {
    pub fn error(self, message: impl Into<String>, advice: impl Into<Advice>) -> anyhow::Error {
        AdvisedError {
            kind: self,
            message: message.into(),
            advice: advice.into(),
        }
        .into()
    }

    /// The kind of an error, through any context added since. One from a library counts as the system's.
    pub fn of(error: &anyhow::Error) -> Self {
        error
            .downcast_ref::<AdvisedError>()
            .map_or(Self::System, |advised| advised.kind)
    }
}

#[derive(Debug)]
struct AdvisedError {
    kind: ErrorKind,
    message: String,
    advice: Advice,
}

impl fmt::Display for AdvisedError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for AdvisedError {}

/// The advice that came with an error, through any context added since.
pub fn advice_of(error: &anyhow::Error) -> Option<&Advice> {
    error.downcast_ref::<AdvisedError>().map(|advised| &advised.advice)
}

/// An error and its advice as one sentence, for where it is only a warning.
pub fn as_warning(error: &anyhow::Error) -> Advice {
    match advice_of(error) {
        Some(next_step) => advice![format!("{error:#}; "), next_step.clone()],
        None => format!("{error:#}").into(),
    }
}
