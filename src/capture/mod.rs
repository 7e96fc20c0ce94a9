//! Outside text, such as a note or a plan, read as changes to a task. Pure.

pub mod note;
pub mod plan;
#[cfg(test)]
mod tests;
