//! One operation a file: a typed request in, a typed result out. Nothing here knows of flags, colours or standard
//! input, so any front end can run it.

pub mod resume;
pub mod view;

use anyhow::Result;

use crate::advice::Spelling;
use crate::project::Project;
use crate::sys::Env;

/// Where an operation runs, and for whom.
pub struct Context {
    pub env: Env,
    pub project: Project,
    /// For the few texts that must be spelled before they leave an operation, such as a brief within its budget.
    pub spelling: &'static dyn Spelling,
}

impl Context {
    /// Finds the project, whether or not it has a docs root yet.
    pub fn new(env: Env, spelling: &'static dyn Spelling) -> Result<Self> {
        let project = Project::find(&env)?;
        Ok(Self { env, project, spelling })
    }
}
