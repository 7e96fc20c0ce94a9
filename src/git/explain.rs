//! Why a git command failed, in words for the user.

use std::time::Instant;

use super::Git;
use crate::sys::process::{Failure, Running};
use crate::text::shorten;

/// The oldest git that has every option used here.
const OLDEST_VERSION: GitVersion = GitVersion { major: 2, minor: 24 };
/// How much of git's own message is quoted.
const MAX_MESSAGE_CHARS: usize = 160;

#[derive(PartialEq, PartialOrd)]
struct GitVersion {
    major: u32,
    minor: u32,
}

/// A failure, with its cause in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explained {
    pub failure: Failure,
    pub reason: String,
}

impl Git {
    /// The output of a command that `start` began, or why there is none, for a caller that tells the user.
    pub(super) fn finish(&self, mut running: Running, deadline: Instant) -> Result<String, Explained> {
        match running.wait(deadline) {
            Ok(output) => Ok(String::from_utf8_lossy(&output).into_owned()),
            Err(failure) => Err(self.explain(failure, || running.error_text())),
        }
    }

    /// `error_text` gives the command's standard error, which is waited for only if git refused.
    pub(super) fn explain(&self, failure: Failure, error_text: impl FnOnce() -> Option<String>) -> Explained {
        let reason = match failure {
            Failure::NotInstalled => "git is not installed".to_owned(),
            Failure::TimedOut => "git took too long".to_owned(),
            Failure::Refused => self.explain_refusal(error_text().as_deref()),
        };
        Explained { failure, reason }
    }

    /// Why git refused a command, given what the command wrote to its standard error.
    pub(super) fn explain_refusal(&self, error_text: Option<&str>) -> String {
        // A git that is too old complains of an option, and not of its age.
        if let Some(reason) = self.too_old() {
            return reason;
        }
        let Some(message) = error_text.and_then(error_message) else {
            return "git failed without a message".to_owned();
        };
        if message.starts_with("transport ") && message.ends_with(" not allowed") {
            return "git would have to fetch what this partial clone lacks, and devdocs never fetches".to_owned();
        }
        // The reason may be saved in a shared file, where this machine's folders mean nothing.
        let top = self.top.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let message = message.replace(&top, ".");
        format!("git says: {}", shorten(&message, MAX_MESSAGE_CHARS))
    }

    /// A sentence that says so, if the installed git is older than the oldest one supported.
    pub fn too_old(&self) -> Option<String> {
        let output = self.ask(&["--version"])?;
        let version = output.strip_prefix("git version ")?.split_whitespace().next()?;
        let mut numbers = version.split('.');
        let installed = GitVersion {
            major: numbers.next()?.parse().ok()?,
            minor: numbers.next()?.parse().ok()?,
        };
        if installed >= OLDEST_VERSION {
            return None;
        }
        let GitVersion { major, minor } = OLDEST_VERSION;
        Some(format!(
            "git {version} is too old, and devdocs needs {major}.{minor} or later"
        ))
    }
}

/// The line of git's standard error that says what went wrong.
fn error_message(error_text: &str) -> Option<String> {
    let labelled = error_text
        .lines()
        .find_map(|line| line.strip_prefix("fatal: ").or_else(|| line.strip_prefix("error: ")));
    let line = labelled.or_else(|| error_text.lines().next())?;
    Some(line.replace(char::is_control, " "))
}
