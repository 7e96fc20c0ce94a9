//! Who makes a call, in which project, and which tasks the call may reach.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use crate::advice::{Argument, Call, Operation, advice};
use crate::agent;
use crate::error::ErrorKind;
use crate::ops::Context;
use crate::project::state::sessions;
use crate::project::{Location, choose, discover};
use crate::sys::{Actor, Env, absolute, resolve};
use crate::task::Wording;
use crate::text::visible::{PrintablePath, printable};

/// All that lasts from one call to the next. The project, its config and the clock are read afresh each time.
pub struct ServerState {
    folder: PathBuf,
    /// Whether `-C` named the folder. Otherwise it is wherever the client happened to start the server.
    is_folder_chosen: bool,
    root: Option<PathBuf>,
    /// The session of the calls that name no chat. Any number of chats may be making them.
    shared_session: String,
    /// The identities of the tasks that those calls have resumed or changed.
    shared_tasks: BTreeSet<String>,
}

impl ServerState {
    pub fn new(folder: Option<&Path>, root: Option<&Path>) -> Result<Self> {
        let started_in = std::env::current_dir().context("cannot tell the working folder")?;
        let shared_session = match agent::detect_caller().session() {
            Some(id) => id.to_owned(),
            None => format!(
                "mcp-{:016x}",
                getrandom::u64().ok().context("cannot make a session id")?
            ),
        };
        Ok(Self {
            folder: absolute(&started_in, folder.unwrap_or(&started_in)),
            is_folder_chosen: folder.is_some(),
            root: root.map(Path::to_owned),
            shared_session,
            shared_tasks: BTreeSet::new(),
        })
    }

    /// The folder that a call works in. The client's roots count unless the user has said where the notes are.
    fn working_folder<'a>(&'a self, client_roots: &'a [PathBuf]) -> &'a Path {
        let is_in_a_root =
            resolve(&self.folder).is_ok_and(|real| client_roots.iter().any(|root| real.starts_with(root)));
        if self.is_folder_chosen || self.root.is_some() || is_in_a_root {
            return &self.folder;
        }
        client_roots.first().unwrap_or(&self.folder)
    }

    /// `chat` is the id that the client sent with the call, if it sent one.
    pub fn caller(
        &mut self,
        chat: Option<&str>,
        client_roots: &[PathBuf],
        spelling: &'static dyn Wording,
    ) -> Result<Caller<'_>> {
        let chat = chat.filter(|id| !id.is_empty());
        let session = Some(chat.unwrap_or(&self.shared_session).to_owned());
        let env = Env::read(
            Some(self.working_folder(client_roots)),
            self.root.as_deref(),
            Actor::Agent { session },
        )?;
        let context = Context::new(env, spelling)?;
        let Context { env, project, .. } = &context;
        let is_no_project = env.home.as_ref() == Some(&project.dir) || project.dir.parent().is_none();
        if is_no_project && !project.has_root && !self.is_folder_chosen {
            return Err(ErrorKind::NotFound.error(
                format!("the server was started in {}, which is no project", env.cwd.printable()),
                "have the user set the server's command to `devdocs -C PROJECT mcp`",
            ));
        }
        let shared_tasks = match chat {
            Some(_) => None,
            None => Some(&mut self.shared_tasks),
        };
        Ok(Caller { context, shared_tasks })
    }
}

/// One call's view of the project.
pub struct Caller<'a> {
    pub context: Context,
    /// `None` where the session is known to be one chat's own.
    shared_tasks: Option<&'a mut BTreeSet<String>>,
}

impl Caller<'_> {
    /// The task that an argument names. A person may name one anywhere by its path, and a tool call may not.
    pub fn named_task(&self, typed: &str) -> Result<Location> {
        let Context { env, project, .. } = &self.context;
        // Asked before anything is looked up, so that no error tells what lies outside.
        self.require_inside(&env.path(typed), typed)?;
        let task = discover::named(env, project, typed)?;
        self.require_inside(&task.dir, typed)?;
        Ok(task)
    }

    fn require_inside(&self, path: &Path, typed: &str) -> Result<()> {
        let project = &self.context.project;
        // The user may keep the docs root elsewhere. The project's boundary judges the links in it.
        if path.starts_with(&project.root) {
            return Ok(());
        }
        let real = path.ancestors().find_map(|existing| resolve(existing).ok());
        if real.is_some_and(|real| real.starts_with(&project.dir)) {
            return Ok(());
        }
        Err(ErrorKind::Forbidden.error(
            format!("{} is outside the project", printable(typed)),
            advice!["name a task that `", Call::new(Operation::Status), "` lists"],
        ))
    }

    /// The task to change. A write never guesses, so a shared session decides only while it has known one task.
    pub fn task_to_write(&self, typed: Option<&str>) -> Result<Location> {
        if let Some(typed) = typed {
            return self.named_task(typed);
        }
        let Context { env, project, .. } = &self.context;
        let mut env = env.clone();
        if !self.is_session_reliable() {
            env.actor = Actor::Agent { session: None };
        }
        let task = choose::certain(&env, project, None).map_err(ask_for_task)?;
        let identity = sessions::identity(project, &task);
        if let Some(tasks) = &self.shared_tasks
            && let Some(other) = tasks.iter().find(|other| **other != identity)
        {
            let other = printable(other);
            return Err(task_needed(format!(
                "this server has served {other} too, and cannot tell its chats apart"
            )));
        }
        Ok(task)
    }

    /// Whether the task that the session is bound to is the caller's. An id that came from the agent's variables may
    /// be of a chat that has ended since, so it says nothing until a call here has used a task.
    pub fn is_session_reliable(&self) -> bool {
        self.shared_tasks.as_ref().is_none_or(|tasks| tasks.len() == 1)
    }

    /// Records that the caller has resumed or changed the task.
    pub fn has_used(&mut self, task: &Location) {
        if let Some(tasks) = &mut self.shared_tasks {
            tasks.insert(sessions::identity(&self.context.project, task));
        }
    }
}

/// Where no task was named and several could be meant, the usual advice speaks of a command line.
pub fn ask_for_task(error: anyhow::Error) -> anyhow::Error {
    if ErrorKind::of(&error) != ErrorKind::Ambiguous {
        return error;
    }
    task_needed(format!("{error:#}"))
}

fn task_needed(why: String) -> anyhow::Error {
    ErrorKind::Ambiguous.error(why, advice!["name the task in ", Argument::Flag("task")])
}
