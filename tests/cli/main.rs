//! The commands, run as users run them. Each file is named for a feature.

mod adr;
mod brief;
mod client;
mod completions;
mod create;
mod doctor;
mod finding;
mod handoff;
mod hardening;
mod hook_briefs;
mod hook_turns;
mod init;
mod kinds;
mod manual;
mod merge;
mod search;
mod session;
mod status;
mod support;
mod team;
mod undo;
mod update;
mod writing;
