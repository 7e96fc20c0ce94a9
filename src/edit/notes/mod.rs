//! Changes to the notes: the context file's sections, and a bug's log.

mod append;
mod decisions;
mod endpoints;
mod guidance;
mod hypotheses;
pub mod hypothesis_log;
mod paths;
mod remove;
mod replace;
mod sections;
mod settle;
mod supersede;
mod tables;

pub use append::Addition;
