//! The commands, run as users run them. Each file is named for a feature.

mod archive;
mod brief;
mod check;
mod check_history;
mod check_rules;
mod client;
mod completions;
mod create;
mod doctor;
mod finding;
mod hardening;
mod hook_briefs;
mod hook_turns;
mod init;
mod manual;
mod session;
mod status;
mod support;
mod undo;
mod update;
mod writing;
