//! The commands, run as users run them. Each file is named for a feature.

mod brief;
mod create;
mod finding;
mod status;
mod support;
mod undo;
mod update;
mod writing;
