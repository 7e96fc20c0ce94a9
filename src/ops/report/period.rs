//! The period that a report covers, and the commit at which it starts.

use anyhow::Result;
use jiff::civil::DateTime;
use jiff::{Timestamp, ToSpan};
use serde::Serialize;

use crate::advice::{Argument, advice};
use crate::error::ErrorKind;
use crate::git::log::MAX_READING_TIME;
use crate::git::{Explained, Git};
use crate::ops::Context;
use crate::project::history::UNSHALLOW;
use crate::project::history::for_report::Span;
use crate::text::shell_word;
use crate::text::visible::printable;

pub const SINCE: Argument = Argument::Flag("since");
const DEFAULT_DAYS: i64 = 7;
const FORMS: &str = "give a branch, a tag or a commit, or a date such as 2026-01-31 or 2026-01-31T09:30";

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PeriodKind {
    Date,
    Revision,
    /// One task's whole life.
    Life,
}

#[derive(Serialize)]
pub struct Period {
    pub kind: PeriodKind,
    /// The date or the revision.
    pub since: Option<String>,
    pub until: String,
    /// The commit whose files are compared with those on disk.
    pub base: Option<String>,
    #[serde(skip)]
    pub(super) start: Option<Timestamp>,
}

impl Period {
    pub fn new(context: &Context, since: Option<&str>, is_one_task: bool) -> Result<Self> {
        let today = context.env.today();
        let since = match since {
            None if is_one_task => None,
            None => Some(today.saturating_sub(DEFAULT_DAYS.days()).to_string()),
            Some(typed) if typed.starts_with('-') || typed.trim().is_empty() => {
                let message = format!("\"{}\" is neither a revision nor a date", printable(typed));
                return Err(ErrorKind::BadInput.error(message, FORMS));
            }
            Some(typed) => Some(typed.to_owned()),
        };
        let start = since.as_deref().and_then(|since| parse_time(context, since));
        if let (Some(since), Some(start)) = (&since, start)
            && start > context.env.now().timestamp()
        {
            let message = format!("{since} is in the future");
            return Err(ErrorKind::BadInput.error(message, format!("give a date up to {today}")));
        }
        Ok(Self {
            kind: match (&since, start) {
                (None, _) => PeriodKind::Life,
                (_, Some(_)) => PeriodKind::Date,
                (_, None) => PeriodKind::Revision,
            },
            since,
            until: today.to_string(),
            base: None,
            start,
        })
    }

    /// Where the period starts in git's history. What git cannot say is added to `gaps`.
    pub fn span(&self, git: &Git, head: Option<String>, gaps: &mut Vec<String>) -> Result<Span> {
        let is_shallow = !git.shallow_ends().is_empty();
        let mut base = None;
        if let Some(start) = self.start {
            if head.is_some() {
                base = git.last_commit_before(start.as_second()).map_err(unreadable)?;
            }
            if head.is_some() && base.is_none() && is_shallow {
                base = git.first_commit().map_err(unreadable)?;
                gaps.push(format!(
                    "This shallow clone does not reach back that far, so only what changed after its oldest commit is known: {UNSHALLOW}."
                ));
            }
        } else if let Some(revision) = &self.since {
            let merge_base = git.merge_base(&["HEAD", revision], MAX_READING_TIME);
            base = Some(merge_base.map_err(|_| no_merge_base(revision, head.is_some(), is_shallow))?);
        }
        Ok(Span { base, head })
    }
}

/// A date or a time, which is local unless it has an offset. A commit's id may be all digits, so the hyphens are needed.
fn parse_time(context: &Context, typed: &str) -> Option<Timestamp> {
    if typed.as_bytes().get("2026".len()) != Some(&b'-') {
        return None;
    }
    typed.parse().ok().or_else(|| {
        let local: DateTime = typed.parse().ok()?;
        context.env.now().time_zone().to_timestamp(local).ok()
    })
}

fn no_merge_base(revision: &str, has_commits: bool, is_shallow: bool) -> anyhow::Error {
    let revision = shell_word(&printable(revision));
    let message = format!("{revision} is neither a date nor a revision that shares history with HEAD");
    if !has_commits {
        ErrorKind::NotFound.error(message, advice!["there is no commit yet; run it without ", SINCE])
    } else if is_shallow {
        ErrorKind::NotFound.error(message, format!("this is a shallow clone: {UNSHALLOW}"))
    } else {
        ErrorKind::NotFound.error(message, FORMS)
    }
}

pub fn unreadable(explained: Explained) -> anyhow::Error {
    let Explained { reason, .. } = explained;
    ErrorKind::System.error(
        format!("the history cannot be read: {reason}"),
        "`git log` may say more",
    )
}
