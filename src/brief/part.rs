//! The parts that a brief is divided into.

use crate::task::notes::Entry;
use crate::vocabulary::Topic;

/// In the order in which they are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, enum_map::Enum)]
pub enum Part {
    About,
    Goal,
    Next,
    /// The line that names the checklist's next item, where a note gives the step.
    NextItem,
    State,
    Blockers,
    Pinned,
    Handoff,
    SessionNote,
    Questions,
    Error,
    Hypotheses,
    Checklist,
    Endpoints,
    Decisions,
    Avoid,
    Constraints,
    /// What other tasks and the decision records say of this task's files.
    Lessons,
    Recent,
    KeyFiles,
    Knowledge,
    Notes,
    Plan,
    /// Notes that the work seems to have passed. Only `Candidates::doubt` puts a line here.
    OutOfDate,
}

pub struct PartNames {
    /// The part's name in JSON, which never changes.
    pub key: &'static str,
    pub heading: &'static str,
}

impl Part {
    #[rustfmt::skip]
    pub fn names(self) -> PartNames {
        match self {
            Self::About       => PartNames { key: "about",           heading: "" },
            Self::Goal        => PartNames { key: "goal",            heading: "Goal:" },
            Self::Pinned      => PartNames { key: "pinned",          heading: "## Pinned (overrides older documents)" },
            Self::Handoff     => PartNames { key: "handoff",         heading: "## Handoff" },
            Self::SessionNote => PartNames { key: "session_note",    heading: "## This session's note (from its summaries, in no task)" },
            Self::State       => PartNames { key: "state",           heading: "## State" },
            Self::Next        => PartNames { key: "next",            heading: "## Next" },
            Self::NextItem    => PartNames { key: "next",            heading: "" },
            Self::Blockers    => PartNames { key: "blockers",        heading: "## Blockers" },
            Self::Questions   => PartNames { key: "questions",       heading: "## Open questions" },
            Self::Error       => PartNames { key: "error_signature", heading: "## Error signature" },
            Self::Hypotheses  => PartNames { key: "hypotheses",      heading: "## Hypotheses" },
            Self::Checklist   => PartNames { key: "checklist",       heading: "## Checklist" },
            Self::Endpoints   => PartNames { key: "endpoints",       heading: "## Endpoints" },
            Self::Decisions   => PartNames { key: "decisions",       heading: "## Decisions" },
            Self::Avoid       => PartNames { key: "avoid",           heading: "## Avoid" },
            Self::Constraints => PartNames { key: "constraints",     heading: "## Constraints" },
            Self::Lessons     => PartNames { key: "lessons",         heading: "## Learned in other work on these files" },
            Self::Recent      => PartNames { key: "recent_work",     heading: "## Recent work" },
            Self::KeyFiles    => PartNames { key: "key_files",       heading: "## Key files" },
            Self::Knowledge   => PartNames { key: "knowledge",       heading: "## Project knowledge" },
            Self::Notes       => PartNames { key: "notes",           heading: "## Other notes" },
            Self::Plan        => PartNames { key: "plan",            heading: "## From the plan" },
            Self::OutOfDate   => PartNames { key: "out_of_date",     heading: "## May be out of date" },
        }
    }

    /// The part that a topic has to itself, if it has one.
    pub fn of(topic: Topic) -> Option<Self> {
        Some(match topic {
            Topic::Goal | Topic::Summary => Self::Goal,
            Topic::Pinned => Self::Pinned,
            Topic::State | Topic::Progress | Topic::Session => Self::State,
            Topic::Next => Self::Next,
            Topic::Blockers => Self::Blockers,
            Topic::Questions => Self::Questions,
            Topic::ErrorSignature => Self::Error,
            Topic::Hypotheses => Self::Hypotheses,
            Topic::Endpoints => Self::Endpoints,
            Topic::Decisions => Self::Decisions,
            Topic::Avoid => Self::Avoid,
            Topic::Constraints => Self::Constraints,
            Topic::KeyFiles => Self::KeyFiles,
            _ => return None,
        })
    }

    /// The part that an entry's label names, or else its parent's.
    pub fn of_label(entry: &Entry) -> Option<Self> {
        entry.topic.and_then(Self::of)
    }

    /// The part that an entry speaks to, where its section is in this one.
    pub fn for_entry(self, entry: &Entry) -> Self {
        if self.takes_labels() {
            Self::of_label(entry).unwrap_or(self)
        } else {
            self
        }
    }

    /// Whether the part is one of those that answer "what now".
    pub fn is_in_opening(self) -> bool {
        self <= Self::Blockers
    }

    /// The heading over what the opening does not hold of the part.
    pub fn overflow_heading(self) -> &'static str {
        match self {
            Self::Goal => "## Goal, continued",
            Self::Next | Self::NextItem => "## Next, continued",
            Self::State => "## State, continued",
            Self::Blockers => "## Blockers, continued",
            _ => "## About these notes",
        }
    }

    /// Whether the part holds whatever has no part of its own.
    pub fn is_catch_all(self) -> bool {
        matches!(self, Self::Notes | Self::Plan)
    }

    /// Whether a labelled entry in the part, such as `Blocked by: …`, belongs to the part that its label names.
    pub fn takes_labels(self) -> bool {
        self.is_catch_all() || self.can_go_stale() || matches!(self, Self::Goal | Self::Handoff)
    }

    /// Whether the part is a list, which ends by saying how many entries it leaves out.
    pub fn is_counted(self) -> bool {
        !self.is_catch_all()
            && !matches!(
                self,
                Self::About | Self::Goal | Self::NextItem | Self::SessionNote | Self::Lessons | Self::Recent
            )
    }

    /// Whether what the part says stops being true as the work goes on.
    pub fn can_go_stale(self) -> bool {
        matches!(self, Self::State | Self::Next | Self::Blockers)
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::vocabulary::Lifespan;

    #[test]
    fn the_parts_agree_with_the_table_of_topics() {
        for &topic in Topic::VARIANTS {
            let part = Part::of(topic);
            assert_eq!(part.is_some(), topic.is_central(), "{topic:?}");
            let is_passing = topic.purpose().lifespan == Lifespan::Passing;
            assert_eq!(part.is_some_and(Part::can_go_stale), is_passing, "{topic:?}");
        }
    }
}
