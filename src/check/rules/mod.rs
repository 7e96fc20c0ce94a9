//! The rules, a file for each.
//!
//! To add a rule:
//! 1. Write its file here, with a `SPEC` and a `detect` function. `unmerged_tick.rs` is a short one to start from.
//!    `Subject` has what a rule may read, and `History` what it may ask of git and the disk.
//! 2. Add its `mod` line, its variant of `Rule` and its arms of `Rule::spec` and `Rule::concern`, all below. The help,
//!    the configuration and `allow` comments then know it.
//! 3. Test it in `check/tests/` or, if it needs git or the disk, in `tests/cli/check/rules.rs`. Describe it in
//!    `docs/check.md`, and refresh the command reference with `UPDATE_DOCS=1 cargo test manual`.

mod already_made;
mod conflict_markers;
mod dead_reference;
mod finished_task;
mod hidden_item;
mod incomplete;
mod left_behind;
mod notes_behind;
mod out_of_step;
mod plan_ahead;
mod stale_item;
mod unbacked_tick;
mod unmerged_tick;
pub mod unreadable;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::problem::Problem;
use super::subject::Subject;
use super::{CheckSettings, Severity};
use crate::advice::Advice;

/// The rules run, and are listed, in this order. Those whose concern is the task come first, since they may
/// silence the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    ConflictMarkers,
    Unreadable,
    StaleItem,
    UnmergedTick,
    HiddenItem,
    FinishedTask,
    LeftBehind,
    DeadReference,
    AlreadyMade,
    UnbackedTick,
    NotesBehind,
    PlanAhead,
    OutOfStep,
    Incomplete,
}

/// What a rule looks at, which decides the tasks that it runs on.
pub(super) enum Concern {
    /// Whether the task is still worked on, and whether its files can be read as they are meant.
    Task,
    /// What the notes say. This does not matter in a task that is finished or stale.
    Contents,
    /// Like `Contents`, and a change to other files can cause the problem. Such a rule asks `Subject::answers_for`.
    NamedFiles,
}

pub struct RuleSpec {
    /// The variant's name in kebab case.
    pub name: &'static str,
    /// Unless the project's configuration says otherwise.
    pub severity: Severity,
    /// When the rule fires, in at most 52 columns, so that the help fits in 80.
    pub summary: fn() -> Advice,
    pub(super) detect: fn(&Subject) -> Vec<Problem>,
}

impl Rule {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }

    /// The project's choice, or else the rule's default.
    pub(super) fn severity(self, settings: &CheckSettings) -> Severity {
        let chosen = settings.severities.get(&self).copied();
        chosen.unwrap_or(self.spec().severity)
    }

    pub(super) fn concern(self) -> Concern {
        match self {
            Self::ConflictMarkers
            | Self::Unreadable
            | Self::StaleItem
            | Self::UnmergedTick
            | Self::HiddenItem
            | Self::FinishedTask => Concern::Task,
            Self::LeftBehind | Self::UnbackedTick | Self::PlanAhead | Self::OutOfStep | Self::Incomplete => {
                Concern::Contents
            }
            Self::DeadReference | Self::AlreadyMade | Self::NotesBehind => Concern::NamedFiles,
        }
    }

    pub fn spec(self) -> &'static RuleSpec {
        match self {
            Self::ConflictMarkers => &conflict_markers::SPEC,
            Self::Unreadable => &unreadable::SPEC,
            Self::StaleItem => &stale_item::SPEC,
            Self::UnmergedTick => &unmerged_tick::SPEC,
            Self::HiddenItem => &hidden_item::SPEC,
            Self::LeftBehind => &left_behind::SPEC,
            Self::FinishedTask => &finished_task::SPEC,
            Self::DeadReference => &dead_reference::SPEC,
            Self::AlreadyMade => &already_made::SPEC,
            Self::UnbackedTick => &unbacked_tick::SPEC,
            Self::NotesBehind => &notes_behind::SPEC,
            Self::PlanAhead => &plan_ahead::SPEC,
            Self::OutOfStep => &out_of_step::SPEC,
            Self::Incomplete => &incomplete::SPEC,
        }
    }

    pub fn name(self) -> &'static str {
        self.spec().name
    }
}
