//! `devdocs hook`, fed the events that clients send.

mod agents;
mod briefs;
mod input;
mod lessons;
mod places;
mod plans;
mod shells;
mod subagents;
mod turns;
