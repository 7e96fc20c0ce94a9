//! How an item stands in the work, beyond what its own box says.

use serde::{Deserialize, Serialize};

use crate::task::items::NotWork;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Standing {
    /// Unfinished work that nothing speaks against, be it open, doing or blocked.
    #[default]
    Live,
    /// Work that says it depends on the unfinished item with this index.
    Waiting {
        on: usize,
    },
    /// Part of a definition of done, which is checked once the work is.
    Criterion,
    /// A box that stands for a whole phase, which has unfinished items of its own.
    Overview,
    /// Optional, or for another time.
    SetAside,
    /// Still open, in a place that the work has left.
    Leftover(Leftover),
    NotWork(NotWork),
    /// Done or dropped.
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Leftover {
    PhasePassed,
    ParentClosed,
    HeadingFinished,
    HeadingStruck,
    PartsDone,
}

impl Standing {
    /// Whether the item is among the steps that are still to come.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Live | Self::Waiting { .. })
    }

    pub fn is_leftover(self) -> bool {
        matches!(self, Self::Leftover(_))
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Live => "live",
            Self::Waiting { .. } => "waiting",
            Self::Criterion => "criterion",
            Self::Overview => "overview",
            Self::SetAside => "set_aside",
            Self::Leftover(_) => "leftover",
            Self::NotWork(_) => "not_work",
            Self::Closed => "closed",
        }
    }
}

impl Leftover {
    pub fn reason(self) -> &'static str {
        match self {
            Self::PhasePassed => "work has moved beyond its phase",
            Self::ParentClosed => "its parent is closed",
            Self::HeadingFinished => "its heading says finished",
            Self::HeadingStruck => "its heading is struck through",
            Self::PartsDone => "its parts are all done",
        }
    }
}
