//! Which task a command means when none is named.

use std::time::UNIX_EPOCH;

use anyhow::Result;

use super::state::sessions;
use super::{Location, Project, discover};
use crate::error::fail;
use crate::git::Git;
use crate::sys::{Env, parallel};
use crate::task::{Counts, Status};

/// What it takes to choose among tasks and to name them, without holding their files.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub location: Location,
    /// An unreadable task is live: in doubt, work is unfinished.
    pub live: bool,
    pub counts: Counts,
    branch: Option<String>,
}

pub enum Choice {
    Clear(Location),
    /// Nothing decides. Holds the tasks in `active/`: the live ones first, the most recently changed of them first.
    Unclear(Vec<Candidate>),
}

/// The task that is named or that the circumstances single out. It never guesses, so writes use it.
pub fn certain(env: &Env, project: &Project, typed: Option<&str>) -> Result<Location> {
    match choose(env, project, typed)? {
        Choice::Clear(task) => Ok(task),
        Choice::Unclear(candidates) => Err(unclear(&candidates)),
    }
}

/// The error for a command that needs one task.
pub fn unclear(candidates: &[Candidate]) -> anyhow::Error {
    let any_live = candidates.iter().any(|candidate| candidate.live);
    let names: Vec<_> = candidates
        .iter()
        .filter(|candidate| candidate.live == any_live)
        .map(|candidate| crate::text::shell_word(candidate.location.argument()))
        .collect();
    let more = if names.len() > 12 {
        format!(", and {} more", names.len() - 12)
    } else {
        String::new()
    };
    let listed = format!("{}{more}", names[..names.len().min(12)].join(", "));
    match names.first() {
        None => fail("there is no active task", "start one with `devdocs create NAME`"),
        Some(_) if any_live => fail(
            format!("several tasks are live: {listed}"),
            "name the one that you mean after the command, or set DEVDOCS_TASK",
        ),
        Some(_) => fail(
            format!("every task is finished or paused: {listed}"),
            "name one after the command, or start one with `devdocs create NAME`",
        ),
    }
}

pub fn choose(env: &Env, project: &Project, typed: Option<&str>) -> Result<Choice> {
    if let Some(typed) = typed.or(env.task.as_deref()) {
        return discover::named(env, project, typed).map(Choice::Clear);
    }
    project.require_root(env)?;
    if let Some(task) = around(project, &env.cwd)?.or_else(|| sessions::task(env, project)) {
        return Ok(Choice::Clear(task));
    }
    let branch = Git::around(&env.cwd).and_then(|git| git.branch());
    let candidates = candidates(project)?;
    let segment = branch
        .as_deref()
        .and_then(|branch| branch.rsplit('/').next())
        .map(super::names::normalise);
    let tests: [&dyn Fn(&Candidate) -> bool; 4] = [
        &|one| {
            segment.is_some()
                && (one.branch == branch || segment == Some(super::names::normalise(one.location.short_name())))
        },
        &|one| branch.is_some() && one.branch == branch && one.live,
        &|one| one.live,
        &|_| true,
    ];
    for test in tests {
        if let [only] = candidates
            .iter()
            .filter(|candidate| test(candidate))
            .collect::<Vec<_>>()[..]
        {
            return Ok(Choice::Clear(only.location.clone()));
        }
    }
    Ok(Choice::Unclear(candidates))
}

/// The task whose folder holds `path`.
pub fn around(project: &Project, path: &std::path::Path) -> Result<Option<Location>> {
    let below_bucket = |dir: &&std::path::Path| {
        dir.strip_prefix(&project.root)
            .is_ok_and(|below| below.components().count() > 1)
    };
    for dir in path.ancestors().take_while(below_bucket) {
        if let Some(task) = discover::at(project, dir)? {
            return Ok(Some(task));
        }
    }
    Ok(None)
}

/// The tasks in `active/`: the live ones first, the most recently changed of them first.
pub fn candidates(project: &Project) -> Result<Vec<Candidate>> {
    let mut ranked = parallel::map(&discover::list(project, false)?.tasks, |location| {
        let task = location.load_summary(project).ok();
        let live = task.as_ref().is_none_or(|task| task.status() == Status::Active);
        let modified = location
            .modified()
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
            .unwrap_or_default();
        // A fresh clone gives every file much the same time, and then the written date says more.
        let recency = (
            live,
            modified.as_secs() / 10,
            task.as_ref().and_then(|task| task.updated()),
            modified,
        );
        let counts = task.as_ref().map(|task| task.checklist.counts()).unwrap_or_default();
        (
            std::cmp::Reverse(recency),
            Candidate {
                location: location.clone(),
                live,
                counts,
                branch: task.and_then(|task| task.branch()),
            },
        )
    });
    ranked.sort_by_key(|(recency, _)| *recency);
    Ok(ranked.into_iter().map(|(_, candidate)| candidate).collect())
}
