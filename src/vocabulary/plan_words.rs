//! The words in a plan's headings that say whether its steps are under them.

/// Over a list that holds no steps.
pub const NOT_WORK: &[&str] = &[
    "alternative",
    "alternatives",
    "options",
    "considered",
    "cause",
    "causes",
    "problem",
    "problems",
    "assumptions",
    "references",
];

/// Over a list that only checks the steps.
pub const CHECKS: &[&str] = &[
    "verification",
    "verify",
    "validation",
    "testing",
    "criteria",
    "acceptance",
];

/// Over files that are only read.
pub const NOT_CHANGED: &[&str] = &["reference", "references", "read", "unchanged"];

/// Whole headings over a plan's steps that in a context file would mean something else.
pub const REMEDIES: &[&str] = &["fix", "the fix", "proposed fix", "solution", "proposed changes"];

/// A numbered heading with one of these words holds steps. With another word, as in "Step 2", it is a step itself.
pub const PHASE_WORDS: &[&str] = &[
    "phase",
    "stage",
    "milestone",
    "part",
    "sprint",
    "阶段",
    "단계",
    "フェーズ",
    "этап",
    "фаза",
    "faza",
    "etap",
    "fase",
];
