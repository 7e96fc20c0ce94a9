//! Changes to the checklist.

mod add;
mod block;
mod boxes;
mod copy;
mod grouping;
mod insert;
mod moving;
mod numbering;
mod phase_boxes;
mod phases;
mod pins;
mod plan_order;
mod plan_steps;
mod reading;
mod reword;
mod select;
mod series;
mod spot;
mod state;
mod still_to_do;
mod style;
mod title;

/// The heading for items that come with no phase into an empty checklist.
const DEFAULT_PHASE: &str = "Tasks";

/// The item that a UI task gets under each of its own.
const VISUAL_CHECK: &str = "Visual check: mobile and desktop";
