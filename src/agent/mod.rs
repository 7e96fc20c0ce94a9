//! Each agent's formats: its events, replies, settings and transcript.

pub mod claude;
pub mod install;
