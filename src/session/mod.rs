//! What devdocs does at each event of a session, whichever agent it is. Each event has a file; `task_hint`, `nudge`
//! and `reminders` hold what several of them say. Nothing here fails: what cannot be done is left unsaid.

mod announce;
mod autosave;
mod autosave_notice;
mod compaction;
mod end;
mod last_word;
mod late_start;
mod new_id;
mod nudge;
mod plan;
mod prompt;
mod reminders;
mod repeats;
mod said;
mod start;
mod task_hint;
mod tool;
mod turn_end;

use crate::advice::Spelling;
use crate::agent::Capabilities;
use crate::agent::event::{Event, EventKind, Reply};
use crate::error::{ErrorKind, as_warning};
use crate::ops::{Context, resume};
use crate::project::choose::{self, Choice};
use crate::project::state::running;
use crate::project::state::sessions::{self, Session};
use crate::project::{Location, Project, discover};
use crate::sys::Env;
use crate::task::{Status, Task};
use crate::text::utf16_len;

/// `origin` is whatever tells the hook that brought the event from another that the same agent may run.
pub fn handle(context: &Context, event: &Event, capabilities: Capabilities, origin: &str) -> Reply {
    let hook = Hook {
        context,
        env: &context.env,
        project: &context.project,
        event,
        capabilities,
    };
    if repeats::is_answered_elsewhere(&hook, origin) || late_start::put_off(&hook) {
        return Reply::Silence;
    }
    let Some(cause) = late_start::take(&hook) else {
        return answer(&hook);
    };
    let start = event.start_of_context(cause);
    let reply_to_start = answer(&Hook { event: &start, ..hook });
    if matches!(event.kind, EventKind::Start(_)) {
        // A resumed session that was compacted just before it ended needs its brief once.
        return reply_to_start;
    }
    reply_to_start.followed_by(answer(&hook))
}

fn answer(hook: &Hook) -> Reply {
    let event = hook.event;
    if matches!(event.kind, EventKind::TurnEnd { .. } | EventKind::End { .. }) {
        running::end_all(hook.env, hook.project);
    }
    said::listen(hook);
    if event.kind == EventKind::BeforeCompaction && !event.in_subagent {
        new_id::before_compaction(hook);
        late_start::before_compaction(hook);
    }
    let reply = match &event.kind {
        EventKind::Start(cause) => start::on_start(hook, *cause),
        EventKind::ToolUsed { edited_files } => tool::on_tool_used(hook, edited_files),
        EventKind::BeforeOwnCommand => tool::before_own_command(hook),
        EventKind::AfterOwnCommand => tool::after_own_command(hook),
        EventKind::BeforeCompaction => compaction::before_compaction(hook),
        EventKind::Summarised { summary } => compaction::on_summarised(hook, summary),
        // The other events are about the user's conversation, which a subagent's is not.
        _ if event.in_subagent => Reply::Silence,
        EventKind::Prompt { text } => prompt::on_prompt(hook, text),
        EventKind::PlanProposed { plan } => plan::on_proposed(hook, plan),
        EventKind::PlanApproved { plan } => plan::on_approved(hook, plan),
        EventKind::TurnEnd {
            was_extended,
            last_reply,
        } => {
            last_word::keep_reply(hook, last_reply);
            turn_end::on_turn_end(hook, *was_extended)
        }
        EventKind::End { was_cleared } => end::on_end(hook, *was_cleared),
    };
    announce::add_to(hook, autosave_notice::add_to(hook, reply))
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

    /// The longest brief that fits into a reply beside `other_parts`. `compose` takes a budget in UTF-16 units. An agent
    /// may count otherwise, so a brief that turns out too long is composed again, shorter.
    fn fitting_brief(&self, other_parts: &[&str], compose: impl Fn(usize) -> Option<String>) -> Option<String> {
        const MAX_TRIES: usize = 4;
        /// A shorter brief may be denser, so each further try aims this much below the room.
        const MARGIN_PERCENT: usize = 3;

        let limit = self.capabilities.reply_limit;
        let taken = other_parts.iter().map(|part| limit.length_of(part) + "\n".len()).sum();
        let room = limit.max().saturating_sub(taken);
        let mut brief = compose(self.project.config.budget.min(room))?;
        for _ in 1..MAX_TRIES {
            let length = limit.length_of(&brief);
            if length <= room {
                break;
            }
            let in_proportion = utf16_len(&brief) * room / length;
            brief = compose(in_proportion * (100 - MARGIN_PERCENT) / 100)?;
        }
        Some(brief)
    }

    /// The task's brief, to stand in a reply beside `other_parts`.
    fn brief_of(&self, location: &Location, other_parts: &[&str]) -> Option<String> {
        self.fitting_brief(other_parts, |budget| resume::brief(self.context, location, budget).ok())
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
