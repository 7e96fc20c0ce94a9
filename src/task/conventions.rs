//! How a task's files are written, where that depends on whose workflow they belong to.

use super::State;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conventions {
    pub marks: Marks,
    /// Items may start with tags such as `[P]` and `[US1]`, which are no part of their words.
    pub has_tags: bool,
    /// Headings and labels that give the goal in this workflow, besides the usual ones.
    pub goal_titles: &'static [&'static str],
    /// How the line starts that gives the goal, where no section does.
    pub goal_field: Option<&'static str>,
}

/// Which marks the checklist's own tool reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Marks {
    /// A mark for each of the five states.
    #[default]
    Devdocs,
    /// Only `[ ]` and `[x]`.
    Plain,
    /// Also `[-]` for work in progress, and a `*` after the box for optional work.
    Kiro,
    /// Plain boxes, and phases whose `Status:` is `pending`, `in_progress` or `complete`. A box may hold such a word too.
    PhaseStatus,
}

impl Marks {
    /// What goes between the brackets. `None` where the tool has no mark for the state, so that words must say it.
    pub fn mark(self, state: State) -> Option<&'static str> {
        match (self, state) {
            (Self::Devdocs, _) | (_, State::Open | State::Done) => Some(state.mark()),
            (Self::Kiro, State::Doing) => Some("-"),
            _ => None,
        }
    }

    /// The tool's own word for the state in a `Status:` field. `None` where a remark must say it.
    pub fn status_word(self, state: State) -> Option<&'static str> {
        match (self, state) {
            (Self::PhaseStatus, State::Open) => Some("pending"),
            (Self::PhaseStatus, State::Doing) => Some("in_progress"),
            (Self::PhaseStatus, State::Done) => Some("complete"),
            _ => None,
        }
    }
}

impl Conventions {
    /// Whether the files belong to another workflow, so that devdocs changes no more in them than it is asked to.
    pub fn is_foreign(self) -> bool {
        self.marks != Marks::Devdocs
    }
}
