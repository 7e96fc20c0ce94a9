//! What changed in a task between two versions of its files. Pure.

mod cause;
mod changes;
mod entries;
pub mod notes;
pub mod pairing;
#[cfg(test)]
mod tests;

pub use cause::Diagnosis;
pub use changes::Changes;
