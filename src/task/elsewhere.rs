//! A task in another worktree, and the line that tells of it.

use serde::Serialize;

use super::Status;
use super::lead::Lead;
use crate::text::{list_with_more, plural, progress, shorten};

const MAX_NAMED_ITEMS: usize = 4;
const MAX_NAME_CHARS: usize = 60;

#[derive(Clone, Debug, Serialize)]
pub struct Elsewhere {
    /// The project's folder in that worktree, as it is shown.
    pub path: String,
    /// None for a detached HEAD.
    pub branch: Option<String>,
    #[serde(flatten)]
    pub lead: Lead,
}

/// A line for each of the first worktrees. The last line counts the others.
pub fn lines(worktrees: &[Elsewhere], max_lines: usize) -> Vec<String> {
    let mut lines: Vec<String> = worktrees.iter().take(max_lines).map(Elsewhere::line).collect();
    let left_out = worktrees.len() - lines.len();
    if let Some(last) = lines.last_mut().filter(|_| left_out > 0) {
        last.push_str(&format!(
            " It has also moved in {}.",
            plural(left_out, "other worktree")
        ));
    }
    lines
}

impl Elsewhere {
    fn line(&self) -> String {
        let lead = &self.lead;
        let branch = match &self.branch {
            Some(branch) => format!("branch {}", shorten(branch, MAX_NAME_CHARS)),
            None => "detached HEAD".to_owned(),
        };
        let worktree = format!("Worktree {} ({branch})", self.path);
        let is_archived = lead.status == Status::Archived;
        if lead.is_finished {
            let deed = if is_archived {
                "finished and archived"
            } else {
                "finished"
            };
            return format!("{worktree} has {deed} this task.");
        }
        let mut facts = Vec::new();
        for (ids, added, state) in [
            (&lead.done, lead.added_done, "done"),
            (&lead.doing, lead.added_doing, "in progress"),
            (&lead.dropped, 0, "dropped"),
        ] {
            let mut names = Vec::new();
            if !ids.is_empty() {
                names.push(self.named(ids));
            }
            if added > 0 {
                names.push(plural(added, "new item"));
            }
            if !names.is_empty() {
                facts.push(format!("{} {state}", names.join(" and ")));
            }
        }
        let archived = if is_archived { " and archived" } else { "" };
        let progress = progress(lead.counts.done, lead.counts.total);
        format!("{worktree} has {}. There it is {progress}{archived}.", facts.join("; "))
    }

    /// The next item goes first, so that a list that is cut short still names it.
    fn named(&self, ids: &[String]) -> String {
        let mut names = Vec::new();
        for id in ids {
            if self.lead.next.as_ref() == Some(id) {
                names.insert(0, format!("{id} (the next item here)"));
            } else {
                names.push(id.clone());
            }
        }
        list_with_more(&names, MAX_NAMED_ITEMS, ", ")
    }
}
