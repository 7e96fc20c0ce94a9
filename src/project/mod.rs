//! A project on disk: its docs root and configuration, its tasks, what surrounds them, and stored state.

pub mod adrs;
pub mod boundary;
pub mod choose;
pub mod config;
pub mod discover;
mod folder;
pub mod history;
pub mod knowledge;
pub mod layout;
mod layout_folders;
mod layout_table;
pub mod lessons;
pub mod listing;
mod location;
pub mod merge_driver;
pub mod moves;
pub mod names;
pub mod private;
pub mod rename;
pub mod revise;
mod root;
pub mod session_project;
pub mod state;
pub mod templates;
pub mod unfinished_move;
pub mod verify;
pub mod workflows;
pub mod worktrees;

pub use location::Location;
pub use root::Project;
