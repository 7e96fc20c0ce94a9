//! `devdocs hook`: answers Claude Code's events, each in a file of its own. It never fails and never blocks the user.

mod nudge;
mod pre_compact;
mod prompt;
mod reminders;
pub mod start;
mod stop;
pub mod task_hint;
pub mod tool;

use std::path::Path;
use std::process::ExitCode;

use crate::agent::claude::event::{Event, Reply};
use crate::cli::output;
use crate::project::choose::{self, Choice};
use crate::project::state::sessions::{self, Session};
use crate::project::{Location, Project};
use crate::sys::Env;
use crate::task::{Status, Task};

const EXAMPLES: &str = "\
`devdocs init` installs it. It always exits 0, and is silent with DEVDOCS_HOOKS=off.

Example:
  echo '{\"hook_event_name\": \"SessionStart\", \"source\": \"compact\"}' | devdocs hook";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What a later version may be given must not be a usage error, whose exit status rejects the user's prompt.
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    _ignored: Vec<String>,
}

/// One event, in its project and its session.
pub struct Hook {
    env: Env,
    project: Project,
    event: Event,
}

pub fn run(folder: Option<&Path>, root: Option<&Path>) -> ExitCode {
    if is_switched_off() {
        return ExitCode::SUCCESS;
    }
    std::panic::set_hook(Box::new(|_| std::process::exit(0)));
    let Some(event) = Event::receive() else {
        return ExitCode::SUCCESS;
    };
    let event_name = event.hook_event_name.clone();
    let reply = match environment(&event, folder, root) {
        Ok((env, project)) => Hook { env, project, event }.answer(),
        // A docs root that is refused would otherwise look like a hook that does nothing.
        Err(refusal) if event_name == "SessionStart" && event.cwd.as_deref().is_none_or(Path::is_dir) => {
            let text = format!(
                "devdocs cannot read this project's notes: {}",
                crate::error::with_help(&refusal)
            );
            Reply::Context {
                shown: Some(text.clone()),
                text,
            }
        }
        Err(_) => Reply::Silence,
    };
    let _ = output::print(&reply.render(&event_name));
    ExitCode::SUCCESS
}

pub fn is_switched_off() -> bool {
    std::env::var("DEVDOCS_HOOKS").is_ok_and(|value| value.eq_ignore_ascii_case("off"))
}

/// The environment of an event: the folder and the session that it names, not those of this process.
pub fn environment(event: &Event, folder: Option<&Path>, root: Option<&Path>) -> anyhow::Result<(Env, Project)> {
    let mut env = Env::read(
        event.cwd.as_deref().or(folder),
        root,
        crate::sys::Actor::Agent {
            session: event.session_id.clone(),
        },
    )?;
    env.ignores_bad_config = true;
    let project = Project::find(&env)?;
    Ok((env, project))
}

impl Hook {
    // TRANSITION: the hook is to hold a context of its own.
    fn context(&self) -> crate::ops::Context {
        crate::ops::Context {
            env: self.env.clone(),
            project: self.project.clone(),
            spelling: &crate::cli::advice::Shell,
        }
    }

    fn answer(&self) -> Reply {
        match (self.event.hook_event_name.as_str(), self.event.agent_id.is_some()) {
            ("SessionStart", _) => start::answer(self),
            ("PostToolUse", _) => tool::after(self),
            (_, true) => Reply::Silence,
            ("UserPromptSubmit", _) => prompt::answer(self),
            ("PreToolUse", _) => tool::before(self),
            ("PreCompact", _) => pre_compact::answer(self),
            ("Stop", _) => stop::answer(self),
            ("SessionEnd", _) => start::prepare(self),
            _ => Reply::Silence,
        }
    }

    /// Changes the session's record. A project that does not use devdocs gets none.
    fn remember<R>(&self, change: impl FnOnce(&mut Session) -> R) -> Option<R> {
        let config = &self.project.config;
        let is_used = self.project.has_root || !config.verify.is_empty() || !config.reminders.is_empty();
        is_used.then(|| Session::update(&self.env, &self.project, change))?
    }

    /// The task, if it is work to resume. One that cannot be read has no brief.
    fn if_live(&self, location: Location) -> Option<(Location, Task)> {
        let task = location
            .load_summary(&self.project)
            .ok()
            .filter(|task| task.status() == Status::Active)?;
        Some((location, task))
    }

    /// The one live task that the circumstances single out. A session whose own task is gone or over never gets
    /// another's.
    fn clear_task(&self, session: &Session) -> Option<(Location, Task)> {
        if let Some(tied) = &session.task {
            sessions::locate(&self.project, tied)?;
        }
        match choose::choose(&self.env, &self.project, None).ok()? {
            Choice::Clear(location) => self.if_live(location),
            Choice::Unclear(_) => None,
        }
    }
}
