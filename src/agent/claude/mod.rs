//! Claude Code's formats and nothing else: events, settings, skills, memory files, rules and transcripts.

pub mod event;
pub mod rules;
pub mod settings;
pub mod transcript;
