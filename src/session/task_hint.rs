//! The pointer: a few words that name the live tasks and a plan that waits, and the command to run.

use super::Hook;
use crate::capture::plan;
use crate::markdown::{Document, inline};
use crate::project::choose::{self, Candidate};
use crate::project::state::{plans, sessions};
use crate::text::{self, utf16_len};

const MAX_UNITS: usize = 500;

/// `first` is the identity of a task to name before the others. With no live task and no plan, it is empty.
pub fn text(hook: &Hook, first: Option<&str>) -> String {
    let plan = plans::waiting(&hook.env, &hook.project).map(|plan| {
        let title = text::shorten(&plan::title(&Document::new(plan.text)), 50);
        format!("The plan {title:?} has no task yet; `devdocs create NAME --last-plan` makes one.")
    });
    let mut live = if hook.project.has_root {
        choose::candidates(&hook.project).unwrap_or_default()
    } else {
        Vec::new()
    };
    live.retain(|candidate| candidate.live);
    let is_first = |candidate: &Candidate| first == Some(&sessions::identity(&hook.project, &candidate.location));
    live.sort_by_cached_key(|candidate| !is_first(candidate));
    let describe = |candidate: &Candidate| {
        let counts = candidate.counts;
        let progress = (counts.total > 0).then(|| format!("{}/{}", counts.done, counts.total));
        let remarks: Vec<_> = progress
            .into_iter()
            .chain(is_first(candidate).then(|| "in hand before /clear".to_owned()))
            .collect();
        let name = text::shorten(
            &inline::plain(&crate::text::shell_word(candidate.location.argument())),
            70,
        );
        if remarks.is_empty() {
            name
        } else {
            format!("{name} ({})", remarks.join(", "))
        }
    };
    let names: Vec<String> = live.iter().take(6).map(describe).collect();
    let naming = |count: usize| {
        let more = if live.len() > count {
            format!(" and {} more", live.len() - count)
        } else {
            String::new()
        };
        let tasks = format!(
            "Live tasks: {}{more}. If the user asks to work on one, `devdocs continue NAME` prints its notes.",
            names[..count].join(", ")
        );
        let parts: Vec<String> = (count > 0).then_some(tasks).into_iter().chain(plan.clone()).collect();
        if parts.is_empty() {
            String::new()
        } else {
            format!("devdocs: {}", parts.join(" "))
        }
    };
    (0..=names.len())
        .rev()
        .map(naming)
        .find(|text| utf16_len(text) <= MAX_UNITS)
        .unwrap_or_default()
}
