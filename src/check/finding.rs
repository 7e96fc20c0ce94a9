//! One thing that is wrong with a task, as it is reported.

use super::problem::HelpLine;
use super::{Rule, Severity};
use crate::advice::Call;
use crate::text::shorten;
use crate::text::visible::without_invisible;

/// How far from a finding its line is read, to each side. One long line may hold many findings.
const SOURCE_WINDOW_BYTES: usize = 600;
const MAX_SOURCE_CHARS: usize = 160;
const LINE_ENDINGS: [char; 2] = ['\n', '\r'];

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub task: String,
    pub file: String,
    pub line: usize,
    /// The text of that line, safe to print.
    pub source: String,
    pub message: String,
    pub help: Vec<HelpLine>,
    /// Whether devdocs can resolve it with no one's judgement.
    pub fixable: bool,
}

impl Finding {
    /// The first call in `help`. There is none where only an edit by hand will do.
    pub fn first_call(&self) -> Option<&Call> {
        self.help.iter().find_map(|line| line.call.as_ref())
    }
}

/// The line around `offset`, shortened and safe to print. A line that starts far back is shown from `offset`.
pub(super) fn source_line(text: &str, offset: usize) -> String {
    let window_start = text.floor_char_boundary(offset.saturating_sub(SOURCE_WINDOW_BYTES));
    let window_end = text.floor_char_boundary(offset + SOURCE_WINDOW_BYTES);
    let start = match text[window_start..offset].rfind(LINE_ENDINGS) {
        Some(ending) => window_start + ending + 1,
        None if window_start == 0 => 0,
        None => offset,
    };
    let line = text[start..window_end].split(LINE_ENDINGS).next().unwrap_or_default();
    shorten(
        without_invisible(&line.replace('\t', "    ")).trim_end(),
        MAX_SOURCE_CHARS,
    )
}
