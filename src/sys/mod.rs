//! The machine: variables, the clock, files, locks and processes. It knows nothing of tasks.

mod actor;
pub mod changeset;
pub mod env;
mod lock;
pub mod parallel;
mod paths;
pub mod process;
pub mod read;
pub mod retry;
pub mod shell;
mod staged;
pub mod stdin;
pub mod write;

pub use actor::Actor;
pub use changeset::{Changeset, FileChange};
pub use env::Env;
pub use paths::{absolute, as_on_disk, relative, resolve, resolve_existing_part};
