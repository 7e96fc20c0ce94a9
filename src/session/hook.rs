//! One event with its project and its agent, and what the project's tasks say of a session.

use crate::agent::event::Event;
use crate::agent::{Agent, Capabilities};
use crate::ops::Context;
use crate::project::choose::{self, Choice};
use crate::project::state::autosave::has_worked;
use crate::project::state::off_record::OffRecord;
use crate::project::state::sessions::{self, Session};
use crate::project::{Location, Project, discover};
use crate::sys::Env;
use crate::task::{Status, Task};

pub struct Hook<'a> {
    pub context: &'a Context,
    pub env: &'a Env,
    pub project: &'a Project,
    pub event: &'a Event,
    pub agent: &'a dyn Agent,
    pub capabilities: Capabilities,
}

/// A task that is work to resume.
pub struct LiveTask {
    pub location: Location,
    pub task: Box<Task>,
}

impl Hook<'_> {
    /// A project that does not use devdocs gets no record.
    pub fn may_remember_session(&self) -> bool {
        let config = &self.project.config;
        let uses_devdocs = self.project.has_tasks() || !config.verify.is_empty() || !config.reminders.is_empty();
        uses_devdocs || self.keeps_journal() || Session::is_recorded(self.env, self.project)
    }

    /// Whether the hooks may keep anything of a session here. The settings then say what.
    pub fn keeps_journal(&self) -> bool {
        self.project.has_opted_in()
    }

    /// A summary retells the whole conversation, so it would bring back what was forgotten or said with the hooks off.
    pub fn may_journal_summaries(&self) -> bool {
        let is_off_record = |id| OffRecord::current(self.env, self.project).covers_session(id);
        self.keeps_journal() && !self.env.actor.session().is_some_and(is_off_record)
    }

    pub fn asks_for_notes(&self) -> bool {
        self.capabilities.can_guide_summary && self.project.has_opted_in() && self.project.config.hooks.autosave
    }

    /// The setting alone does not say so: an install may lack the hooks that bring a summary.
    pub fn autosave_covers_compactions(&self) -> bool {
        self.asks_for_notes() && has_worked(self.env, self.project)
    }

    /// The identity of the task that the session has taken up.
    pub fn task_in_hand(&self, session: &Session) -> Option<String> {
        let Some(name) = &self.env.task else {
            return session.task.clone();
        };
        let location = discover::named(self.env, self.project, name).ok()?;
        Some(sessions::identity(self.project, &location))
    }

    /// What the circumstances say of the session's task. A session whose own task is gone never gets another's.
    pub fn choice(&self, session: &Session) -> Option<Choice> {
        let own = match &session.task {
            Some(identity) => Some(sessions::locate(self.project, identity)?),
            None => None,
        };
        choose::for_session(self.env, self.project, own).ok()
    }

    /// The one live task that the circumstances single out.
    pub fn unambiguous_task(&self, session: &Session) -> Option<LiveTask> {
        let Choice::Clear(location) = self.choice(session)? else {
            return None;
        };
        // The branch may point to another task than the one that the session had under an earlier id.
        if let Some(likely) = &session.likely_task
            && self.task_in_hand(session).is_none()
            && *likely != sessions::identity(self.project, &location)
        {
            return None;
        }
        self.load_if_live(*location)
    }

    /// The task that a record names, if it is live.
    pub fn live_task(&self, identity: &str) -> Option<LiveTask> {
        self.load_if_live(sessions::locate(self.project, identity)?)
    }

    pub fn load_if_live(&self, location: Location) -> Option<LiveTask> {
        let task = Box::new(location.load_summary(self.project).ok()?);
        if task.status() != Status::Active {
            return None;
        }
        Some(LiveTask { location, task })
    }
}
