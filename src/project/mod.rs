//! The outside world: the environment, the docs root, task folders, git, local state and the one write path.

pub mod adrs;
pub mod boundary;
pub mod choose;
pub mod config;
pub mod discover;
pub mod history;
pub mod knowledge;
mod location;
pub mod merge_driver;
pub mod moves;
pub mod names;
pub mod recent_work;
pub mod revise;
mod root;
pub mod state;
pub mod templates;
pub mod verify;

pub use location::Location;
pub use root::{ARCHIVES, Project};
