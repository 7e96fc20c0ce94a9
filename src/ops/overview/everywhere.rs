//! The overview of every project that devdocs has seen on this machine.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::activity::{Activity, LastSessions};
use super::{Overview, Row};
use crate::git::Git;
use crate::ops::{Context, sessions};
use crate::project::Project;
use crate::project::state::journals::Journals;
use crate::project::state::seen::{self, SeenProject};
use crate::sys::{Env, relative};
use crate::task::Wording;
use crate::text::visible::{PrintablePath, printable};

const MAX_SESSIONS: usize = 3;
const RECENT_SECONDS: i64 = 7 * 24 * 60 * 60;

#[derive(Default, Serialize)]
pub struct ProjectOverview {
    pub dir: String,
    /// Its path from the home folder, if it lies there.
    #[serde(skip)]
    pub below_home: Option<String>,
    /// The docs root, if only `--root` leads to it.
    #[serde(skip)]
    pub named_root: Option<String>,
    pub branch: Option<String>,
    /// Why the project could not be read.
    pub error: Option<String>,
    #[serde(flatten)]
    pub overview: Overview,
    /// The latest of those that had no task.
    pub sessions: Vec<SessionRow>,
}

#[derive(Serialize)]
pub struct SessionRow {
    pub id: String,
    pub about: String,
    #[serde(flatten)]
    pub activity: Activity,
}

/// First the projects that need a person, then the latest. Those with nothing to show are left out.
pub fn run(env: &Env, spelling: &'static dyn Wording, with_archived: bool) -> Vec<ProjectOverview> {
    if let Ok(here) = Project::find(env) {
        seen::remember(env, &here);
    }
    let mut shown = HashSet::new();
    let mut projects = Vec::new();
    for record in seen::all(env) {
        let read = record.open(env).and_then(|opened| match opened {
            Some((env, project)) if shown.insert(notes_key(&project)) => {
                read(&Context { env, project, spelling }, with_archived)
            }
            _ => Ok(ProjectOverview::default()),
        });
        let project = read.unwrap_or_else(|error| ProjectOverview {
            error: Some(format!("{error:#}")),
            ..ProjectOverview::default()
        });
        if project.error.is_some() || project.activities().next().is_some() {
            projects.push(project.at(env, &record));
        }
    }
    projects.sort_by_cached_key(|project| {
        let latest = project.activities().filter_map(Activity::recency).max();
        (!project.rows().any(Row::needs_person), Reverse(latest))
    });
    projects
}

/// The same for all the worktrees of a repository, each of which shows the others' tasks.
fn notes_key(project: &Project) -> (Option<PathBuf>, PathBuf) {
    let git = Git::around(&project.dir);
    let below_top = git.as_ref().and_then(|git| project.root.strip_prefix(&git.top).ok());
    let repository = below_top.and(git.as_ref()).map(Git::common_dir);
    (repository, below_top.unwrap_or(&project.root).to_owned())
}

fn read(context: &Context, with_archived: bool) -> Result<ProjectOverview> {
    let last_sessions = LastSessions::read(&context.env, &context.project);
    let branch = Git::around(&context.project.dir).and_then(|git| git.branch());
    Ok(ProjectOverview {
        branch: branch.map(|name| printable(&name).into_owned()),
        overview: super::read(context, &last_sessions, with_archived)?,
        sessions: recent_sessions(context, &last_sessions.without_task),
        ..ProjectOverview::default()
    })
}

fn recent_sessions(context: &Context, ids: &[String]) -> Vec<SessionRow> {
    let journals = Journals::new(&context.env, &context.project);
    let since = context.env.unix_time() - RECENT_SECONDS;
    ids.iter()
        .filter_map(|id| journals.of_session(id))
        .filter(|journal| !journal.entries.is_empty())
        .take_while(|journal| journal.last_active() >= since)
        .filter_map(|journal| {
            Some(SessionRow {
                about: printable(&sessions::about(&journal)?).into_owned(),
                activity: Activity::of_entry(journal.entries.last()?),
                id: journal.head.session,
            })
        })
        .take(MAX_SESSIONS)
        .collect()
}

impl ProjectOverview {
    fn at(self, env: &Env, record: &SeenProject) -> Self {
        let home = env.home.as_deref().filter(|home| record.dir.starts_with(home));
        Self {
            dir: record.dir.printable(),
            below_home: home.map(|home| printable(&relative(home, &record.dir)).into_owned()),
            named_root: record.root.as_deref().map(Path::printable),
            ..self
        }
    }

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.overview.tasks.iter().chain(&self.overview.tasks_elsewhere)
    }

    fn activities(&self) -> impl Iterator<Item = &Activity> {
        let of_sessions = self.sessions.iter().map(|session| &session.activity);
        self.rows().map(|row| &row.activity).chain(of_sessions)
    }
}
