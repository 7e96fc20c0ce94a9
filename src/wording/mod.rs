//! Results put into plain words, where both front ends need the same ones.

pub mod attention;
pub mod findings;
pub mod hits;
pub mod receipt;
pub mod report;
pub mod shell;
