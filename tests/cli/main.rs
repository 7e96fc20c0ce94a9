//! The commands, run as users run them. Each file is named for a feature.

mod brief;
mod client;
mod create;
mod doctor;
mod finding;
mod hook_briefs;
mod hook_turns;
mod init;
mod session;
mod status;
mod support;
mod undo;
mod update;
mod writing;
