//! The machine: variables, the clock, files, locks and processes. It knows nothing of tasks.

mod actor;
pub mod changeset;
pub mod env;
pub mod parallel;
pub mod process;
pub mod read;
pub mod stdin;
pub mod write;

pub use actor::Actor;
pub use changeset::{Changeset, FileChange};
pub use env::{Env, absolute, relative, resolve};
