//! What devdocs does at each event of a session, whichever agent it is. Each event has a file; `task_hint`, `nudge`
//! and `reminders` hold what several of them say. Nothing here fails: what cannot be done is left unsaid.

mod announce;
mod autosave;
mod autosave_notice;
mod compaction;
mod end;
mod last_word;
mod new_id;
mod nudge;
mod plan;
mod prompt;
mod reminders;
mod said;
mod start;
mod task_hint;
mod tool;
mod turn_end;

use crate::advice::Spelling;
use crate::agent::Capabilities;
use crate::agent::event::{Event, EventKind, Reply};
use crate::error::{ErrorKind, as_warning};
use crate::ops::Context;
use crate::project::choose::{self, Choice};
use crate::project::state::sessions::{self, Session};
use crate::project::{Location, Project, discover};
use crate::sys::Env;
use crate::task::{Status, Task};

pub fn handle(context: &Context, event: &Event, capabilities: Capabilities) -> Reply {
    let hook = Hook {
        context,
        env: &context.env,
        project: &context.project,
        event,
        capabilities,
    };
    said::listen(&hook);
    if event.kind == EventKind::BeforeCompaction && !event.in_subagent {
        new_id::before_compaction(&hook);
    }
    let reply = match &event.kind {
        EventKind::Start(cause) => start::on_start(&hook, *cause),
        EventKind::ToolUsed { edited_file } => tool::on_tool_used(&hook, edited_file.as_deref()),
        EventKind::BeforeCompaction => compaction::before_compaction(&hook),
        EventKind::Summarised { summary } => compaction::on_summarised(&hook, summary),
        // The other events are about the user's conversation, which a subagent's is not.
        _ if event.in_subagent => Reply::Silence,
        EventKind::Prompt { text } => prompt::on_prompt(&hook, text),
        EventKind::PlanProposed { plan } => plan::on_proposed(&hook, plan),
        EventKind::PlanApproved { plan } => plan::on_approved(&hook, plan),
        EventKind::TurnEnd {
            was_extended,
            last_reply,
        } => {
            last_word::keep_reply(&hook, last_reply);
            turn_end::on_turn_end(&hook, *was_extended)
        }
        EventKind::End { was_cleared } => end::on_end(&hook, *was_cleared),
    };
    announce::add_to(&hook, autosave_notice::add_to(&hook, reply))
}

/// The reply when the project cannot be opened. A refused docs root is told at the start of a session, since it would
/// otherwise look like a hook that does nothing.
pub fn handle_without_project(event: &Event, refusal: &anyhow::Error, spelling: &dyn Spelling) -> Reply {
    let is_start = matches!(event.kind, EventKind::Start(_));
    if !is_start || ErrorKind::of(refusal) != ErrorKind::Forbidden {
        return Reply::Silence;
    }
    let text = format!(
        "devdocs cannot read this project's notes: {}",
        as_warning(refusal).spell(spelling)
    );
    Reply::AddContext {
        user_notice: Some(text.clone()),
        text,
    }
}

/// One event, with its project and its agent.
struct Hook<'a> {
    context: &'a Context,
    env: &'a Env,
    project: &'a Project,
    event: &'a Event,
    capabilities: Capabilities,
}

/// A task that is work to resume.
struct LiveTask {
    location: Location,
    task: Task,
}

impl Hook<'_> {
    fn session(&self) -> Session {
        Session::read(self.env, self.project)
    }

    /// Changes the session's record. A project that does not use devdocs gets none, and `change` does not run.
    fn update_session<R>(&self, change: impl FnOnce(&mut Session) -> R) -> Option<R> {
        let config = &self.project.config;
        let uses_devdocs = self.project.has_tasks() || !config.verify.is_empty() || !config.reminders.is_empty();
        if !uses_devdocs && self.session().task.is_none() {
            return None;
        }
        Session::update(self.env, self.project, change)
    }

    /// The most that a brief may take of a reply, when the reply's other parts take `taken`.
    fn brief_budget(&self, taken: usize) -> usize {
        let room = self.capabilities.max_reply_len.saturating_sub(taken);
        self.project.config.budget.min(room)
    }

    /// The identity of the task that the session has taken up.
    fn task_in_hand(&self, session: &Session) -> Option<String> {
        let Some(name) = &self.env.task else {
            return session.task.clone();
        };
        let location = discover::named(self.env, self.project, name).ok()?;
        Some(sessions::identity(self.project, &location))
    }

    /// The one live task that the circumstances single out. A session whose own task is gone or over never gets
    /// another's.
    fn unambiguous_task(&self, session: &Session) -> Option<LiveTask> {
        if let Some(own) = &session.task
            && sessions::locate(self.project, own).is_none()
        {
            return None;
        }
        let Choice::Clear(location) = choose::choose(self.env, self.project, None).ok()? else {
            return None;
        };
        // The branch may point to another task than the one that the session had under an earlier id.
        if let Some(likely) = &session.likely_task
            && self.task_in_hand(session).is_none()
            && *likely != sessions::identity(self.project, &location)
        {
            return None;
        }
        self.load_if_live(location)
    }

    /// The task that a record names, if it is live.
    fn live_task(&self, identity: &str) -> Option<LiveTask> {
        self.load_if_live(sessions::locate(self.project, identity)?)
    }

    fn load_if_live(&self, location: Location) -> Option<LiveTask> {
        let task = location.load_summary(self.project).ok()?;
        if task.status() != Status::Active {
            return None;
        }
        Some(LiveTask { location, task })
    }
}
