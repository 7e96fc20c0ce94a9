//! The commands, run as users run them. Each file is named for a feature.

mod status;
mod support;
