//! What a rule gives back.

use crate::advice::{Advice, Call};
use crate::task::{Rename, Role};

/// A finding as its rule sees it, before severities and `allow` comments apply.
pub struct Problem {
    pub role: Role,
    pub offset: usize,
    /// Another offset in the file where an `allow` comment silences the problem, such as the heading above a group.
    pub cause: Option<usize>,
    pub message: String,
    pub help: Vec<HelpLine>,
    pub remedy: Remedy,
}

/// One line of what to do about a finding.
#[derive(Clone, Debug)]
pub struct HelpLine {
    /// The whole line or, if there is a call, what the call is for.
    pub words: Advice,
    pub call: Option<Call>,
}

/// What can be done about a problem without looking at it.
pub enum Remedy {
    /// Nothing: someone has to decide.
    Judgement,
    MergeTicks,
    Rename(Rename),
    Archive(ArchiveReason),
    /// The whole task is stale, and only its own tool can archive it.
    Review,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArchiveReason {
    Stale,
    Finished,
}

impl Problem {
    pub fn new(role: Role, offset: usize, message: String) -> Self {
        Self {
            role,
            offset,
            cause: None,
            message,
            help: Vec::new(),
            remedy: Remedy::Judgement,
        }
    }

    /// Adds a line of help that ends in a call.
    pub fn suggest(mut self, purpose: &str, call: Call) -> Self {
        self.help.push(HelpLine {
            words: purpose.into(),
            call: Some(call),
        });
        self
    }

    /// Adds a line of help.
    pub fn advise(mut self, advice: impl Into<Advice>) -> Self {
        self.help.push(HelpLine {
            words: advice.into(),
            call: None,
        });
        self
    }

    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy, ..self }
    }

    pub fn with_cause(self, cause: Option<usize>) -> Self {
        Self { cause, ..self }
    }
}
