//! The outside world: the environment, the docs root, task folders, git, local state and the one write path.

pub mod archive;
pub mod boundary;
mod changeset;
pub mod choose;
pub mod config;
pub mod discover;
mod env;
pub mod git;
pub mod history;
pub mod knowledge;
pub mod local;
mod location;
pub mod names;
pub mod parallel;
pub mod plans;
pub mod read;
pub mod recent;
pub mod records;
pub mod revise;
mod root;
pub mod session;
pub mod templates;
pub mod timed_input;
pub mod undo;
pub mod user_state;
pub mod verify;
pub mod write;

pub use changeset::{Changeset, FileChange};
pub use env::{Env, absolute, relative, resolve};
pub use location::Location;
pub use root::{ARCHIVES, Project};
