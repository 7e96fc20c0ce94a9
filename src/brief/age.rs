//! How old a note is beside the ticked work, as `stale/age.rs` finds it.

use enum_map::EnumMap;

use super::part::Part;

/// The weakest claim comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    /// A context file that keeps no account of progress, and so shows no sign of having followed the work.
    Unknown,
    Plan,
    /// Git has the same text in a version with so many fewer ticks.
    BeforeTicks(usize),
}

/// The age of what one file gives to each part. None for what is taken to be current.
pub type Ages = EnumMap<Part, Option<Age>>;

impl Age {
    pub fn in_words(self) -> String {
        match self {
            Self::Unknown => "may predate the ticked work".to_owned(),
            Self::Plan => "as of planning".to_owned(),
            Self::BeforeTicks(1) => "written before the last tick".to_owned(),
            Self::BeforeTicks(ticks) => format!("written before the last {ticks} ticks"),
        }
    }
}
