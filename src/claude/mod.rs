//! Claude Code's formats and nothing else.

pub mod rules;
