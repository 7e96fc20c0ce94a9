//! What a plan gives a task: its steps as items, and the files that it names.

mod closing;
mod entries;
mod fences;
mod files;
mod heading_number;
mod labels;
mod level;
mod outline;
mod sections;
mod steps;
mod tellings;
#[cfg(test)]
mod tests;
mod todos;

pub use closing::is_closing_item;
pub use files::key_files;
pub use steps::derive;

use crate::markdown::Document;
use crate::text;

const MAX_TITLE_CHARS: usize = 80;

/// The plan's first heading, or its first line.
pub fn title(plan: &Document) -> String {
    match plan.blocks().iter().find(|block| block.is_prose()) {
        Some(first) => text::shorten(&plan.plain(first), MAX_TITLE_CHARS),
        None => String::new(),
    }
}
