//! Architecture decision records: reading one in whichever layout it has, and writing the next one to match. Pure.

pub mod compose;
mod fields;
pub mod numbering;
mod reference;
mod supersede;
#[cfg(test)]
mod tests;
mod title;

pub use self::fields::{date, is_superseded, status};
pub use self::reference::{AdrReference, link_target};
pub use self::supersede::{successor, supersede};
pub use self::title::{has_title, title};
