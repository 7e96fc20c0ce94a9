//! The rules, a file for each. To add one: write its file, name it in `Rule`, and describe it in docs/check.md.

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
mod wording;

use serde::{Deserialize, Serialize};

use super::Severity;
use super::subject::{Problem, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    ConflictMarkers,
    Unreadable,
    StaleItem,
    UnmergedTick,
    HiddenItem,
    LeftBehind,
    FinishedTask,
    DeadReference,
    UnbackedTick,
    NotesBehind,
    PlanAhead,
    OutOfStep,
    Incomplete,
}

pub struct Spec {
    pub name: &'static str,
    /// Unless the project's configuration says otherwise.
    pub severity: Severity,
    /// When it fires, in a line for `--help`.
    pub summary: &'static str,
    pub(super) detect: fn(&Subject) -> Vec<Problem>,
}

impl Rule {
    /// In the order that they run in.
    pub const ALL: [Self; 13] = [
        Self::ConflictMarkers,
        Self::Unreadable,
        Self::StaleItem,
        Self::UnmergedTick,
        Self::HiddenItem,
        Self::LeftBehind,
        Self::FinishedTask,
        Self::DeadReference,
        Self::UnbackedTick,
        Self::NotesBehind,
        Self::PlanAhead,
        Self::OutOfStep,
        Self::Incomplete,
    ];

    pub fn spec(self) -> &'static Spec {
        match self {
            Self::ConflictMarkers => &conflict_markers::SPEC,
            Self::Unreadable => &unreadable::SPEC,
            Self::StaleItem => &stale_item::SPEC,
            Self::UnmergedTick => &unmerged_tick::SPEC,
            Self::HiddenItem => &hidden_item::SPEC,
            Self::LeftBehind => &left_behind::SPEC,
            Self::FinishedTask => &finished_task::SPEC,
            Self::DeadReference => &dead_reference::SPEC,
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

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.name() == name)
    }
}
