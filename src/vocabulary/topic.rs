//! What a section can be about, and the one table of what each topic is for.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, strum::VariantArray)]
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

/// What a topic is for: one row of the table in `Topic::purpose`.
pub struct Purpose {
    /// The heading that devdocs writes.
    heading: &'static str,
    pub content: Content,
    pub lifespan: Lifespan,
    pub saving: Saving,
    pub autosave: Autosave,
    /// `search` lists these before other notes, in the order of its `HitKind`. `report/changes.rs` has a field for each.
    pub lesson: Option<Lesson>,
}

/// What a section holds. The brief has a part of its own for the first three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// What the task is for.
    Aim,
    /// Where the work stands.
    Account,
    /// Entries of one kind. A heading among them is one more entry.
    List,
    /// Whatever else is worth knowing.
    Aside,
    /// What is kept for the record, and is not in force.
    History,
}

/// Whether a note stays true as the work goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifespan {
    Passing,
    Lasting,
    Unknown,
}

/// What `update --from` does with a text under the topic's heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saving {
    Replaces,
    Appends,
}

/// What a summariser's note may do to the topic's section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Autosave {
    No,
    Rewrites,
    /// Where a note has too many entries, the topics with the lower numbers get theirs. No two share one.
    Adds {
        priority: usize,
    },
}

/// The kinds of thing that the work has taught.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lesson {
    Decision,
    DeadEnd,
    Hypothesis,
}

impl Topic {
    #[rustfmt::skip]
    pub const fn purpose(self) -> Purpose {
        use Autosave::{Adds, No, Rewrites};
        use Content::{Account, Aim, Aside, History, List};
        use Lesson::{DeadEnd, Decision, Hypothesis};
        use Lifespan::{Lasting, Passing, Unknown};
        use Saving::{Appends, Replaces};
        match self {
            Self::Goal           => row("Goal",            Aim,     Unknown, Appends,  No,               None),
            Self::Summary        => row("Summary",         Aim,     Unknown, Appends,  No,               None),
            Self::Pinned         => row("Pinned",          List,    Lasting, Appends,  No,               Some(Decision)),
            Self::Progress       => row("Progress",        Account, Passing, Appends,  No,               None),
            Self::State          => row("Current State",   Account, Passing, Replaces, Rewrites,         None),
            Self::Next           => row("Next Steps",      List,    Passing, Replaces, Rewrites,         None),
            Self::Blockers       => row("Blockers",        List,    Passing, Appends,  Adds { priority: 1 }, None),
            Self::Questions      => row("Open Questions",  List,    Lasting, Appends,  No,               None),
            Self::Decisions      => row("Decisions",       List,    Lasting, Appends,  Adds { priority: 2 }, Some(Decision)),
            Self::Avoid          => row("Avoid",           List,    Lasting, Appends,  Adds { priority: 3 }, Some(DeadEnd)),
            Self::Constraints    => row("Constraints",     List,    Lasting, Appends,  Adds { priority: 0 }, None),
            Self::Risks          => row("Risks",           Aside,   Unknown, Appends,  No,               None),
            Self::KeyFiles       => row("Key Files",       List,    Unknown, Appends,  No,               None),
            Self::Approach       => row("Approach",        Aside,   Unknown, Appends,  No,               None),
            Self::Findings       => row("Findings",        Aside,   Unknown, Appends,  No,               None),
            Self::Background     => row("Background",      Aside,   Unknown, Appends,  No,               None),
            Self::Steps          => row("Steps",           Aside,   Unknown, Appends,  No,               None),
            Self::Reference      => row("References",      Aside,   Unknown, Appends,  No,               None),
            Self::Endpoints      => row("Endpoints",       List,    Unknown, Appends,  No,               None),
            Self::Hypotheses     => row("Hypotheses",      List,    Unknown, Appends,  No,               Some(Hypothesis)),
            Self::ErrorSignature => row("Error Signature", List,    Unknown, Replaces, No,               None),
            Self::Contributors   => row("Contributors",    History, Unknown, Appends,  No,               None),
            Self::Session        => row("Session",         Account, Passing, Appends,  No,               None),
            Self::Earlier        => row("Earlier",         History, Unknown, Appends,  No,               None),
        }
    }

    /// The heading that devdocs writes.
    pub fn heading(self) -> &'static str {
        self.purpose().heading
    }

    /// Whether a note on the topic says what the task is for, where it stands, or belongs in one of its lists.
    pub fn is_central(self) -> bool {
        !matches!(self.purpose().content, Content::Aside | Content::History)
    }
}

const fn row(
    heading: &'static str,
    content: Content,
    lifespan: Lifespan,
    saving: Saving,
    autosave: Autosave,
    lesson: Option<Lesson>,
) -> Purpose {
    Purpose {
        heading,
        content,
        lifespan,
        saving,
        autosave,
        lesson,
    }
}
