//! What a section can be about.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Goal,
    /// An account of the whole, which stands in for a goal.
    Summary,
    Pinned,
    Progress,
    State,
    Next,
    Blockers,
    Questions,
    Decisions,
    Avoid,
    Constraints,
    /// Risks, edge cases and dependencies.
    Risks,
    KeyFiles,
    Approach,
    Findings,
    /// How things stood before the work.
    Background,
    Steps,
    /// Links, estimates and criteria, which are looked up when they are needed.
    Reference,
    Endpoints,
    Hypotheses,
    ErrorSignature,
    Contributors,
    /// One working session in a log of many.
    Session,
    /// Text that a newer version replaced.
    Earlier,
}

impl Topic {
    /// The heading that devdocs writes.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Goal => "Goal",
            Self::Summary => "Summary",
            Self::Risks => "Risks",
            Self::Findings => "Findings",
            Self::Background => "Background",
            Self::Reference => "References",
            Self::Pinned => "Pinned",
            Self::Progress => "Progress",
            Self::State => "Current State",
            Self::Next => "Next Steps",
            Self::Blockers => "Blockers",
            Self::Questions => "Open Questions",
            Self::Decisions => "Decisions",
            Self::Avoid => "Avoid",
            Self::Constraints => "Constraints",
            Self::KeyFiles => "Key Files",
            Self::Approach => "Approach",
            Self::Steps => "Steps",
            Self::Endpoints => "Endpoints",
            Self::Hypotheses => "Hypotheses",
            Self::ErrorSignature => "Error Signature",
            Self::Contributors => "Contributors",
            Self::Session => "Session",
            Self::Earlier => "Earlier",
        }
    }
}
