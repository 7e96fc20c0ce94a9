//! One operation a file: a typed request in, a typed result out. Nothing here knows of flags, colours or standard
//! input, so any front end can run it.

pub mod adr;
pub mod archive;
pub mod autosave;
pub mod carry_on;
pub mod check;
pub mod create;
pub mod doctor;
pub mod handoff;
pub mod init;
pub mod merge_driver;
pub mod overview;
pub mod plan;
pub mod recap;
pub mod rename;
pub mod report;
mod requests;
pub mod resume;
pub mod rule;
pub mod said;
pub mod search;
pub mod session_note;
pub mod sessions;
pub mod status;
pub mod statusline;
pub mod turn;
pub mod undo;
pub mod update;
pub mod view;

use anyhow::Result;

use crate::project::state::journals::migration;
use crate::project::state::running;
use crate::project::{Project, session_project};
use crate::sys::env::FolderChoice;
use crate::sys::{Actor, Env};
use crate::task::Wording;

/// Where an operation runs, and for whom.
pub struct Context {
    pub env: Env,
    pub project: Project,
    /// For the few texts that must be spelled before they leave an operation: a brief within its budget, and
    /// the receipt that the undo journal stores.
    pub spelling: &'static dyn Wording,
}

impl Context {
    /// Finds the project, whether or not it has a docs root yet.
    pub fn new(mut env: Env, spelling: &'static dyn Wording) -> Result<Self> {
        let project = session_project::find(&env)?;
        let is_command = !matches!(env.folder_choice, FolderChoice::OfEvent { .. });
        if is_command && let Actor::Agent { session: None } = env.actor {
            let session = running::only_session(&env, &project);
            env.actor = Actor::Agent { session };
        }
        migration::run(&env, &project);
        Ok(Self { env, project, spelling })
    }
}
