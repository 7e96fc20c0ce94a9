//! One line of what `doctor` lists.

use crate::advice::{Advice, Call, advice};
use crate::error::advice_of;

/// One thing that was looked at, and how it stands.
pub struct AuditItem {
    /// The subject, such as `hooks`. Several items may share one.
    pub name: &'static str,
    pub message: Advice,
    /// What to do about it. What is fine has none.
    pub remedy: Option<Advice>,
    /// Whether `doctor` fails for it.
    pub is_problem: bool,
}

impl AuditItem {
    pub fn fine(name: &'static str, message: impl Into<Advice>) -> Self {
        Self {
            name,
            message: message.into(),
            remedy: None,
            is_problem: false,
        }
    }

    pub fn problem(name: &'static str, message: impl Into<Advice>, remedy: impl Into<Advice>) -> Self {
        Self {
            name,
            message: message.into(),
            remedy: Some(remedy.into()),
            is_problem: true,
        }
    }

    /// Something that works, and could work better.
    pub fn suggestion(name: &'static str, message: impl Into<Advice>, remedy: impl Into<Advice>) -> Self {
        Self {
            is_problem: false,
            ..Self::problem(name, message, remedy)
        }
    }

    pub fn hooks_disabled_by(cause: &str) -> Self {
        Self::problem(
            "hooks",
            format!("the hooks are disabled by {cause}"),
            "remove that setting",
        )
    }

    pub fn out_of_date(display_path: &str, init: Call) -> Self {
        let message = format!("the hooks in {display_path} are out of date");
        Self::suggestion("hooks", message, advice!["run `", init, "`"])
    }

    pub fn of_error(name: &'static str, error: &anyhow::Error) -> Self {
        let remedy = advice_of(error).cloned().unwrap_or_else(|| "correct it".into());
        Self::problem(name, format!("{error:#}"), remedy)
    }
}
