//! `devdocs hook`, fed the events that clients send.

mod agents;
mod briefs;
mod cursor;
mod input;
mod lessons;
mod places;
mod plans;
mod shells;
mod side_by_side;
mod subagents;
mod turns;
