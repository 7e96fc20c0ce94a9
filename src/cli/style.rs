//! Colours, and text measured in terminal columns.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::ops::view::ItemView;
use crate::task::State;
use crate::text;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const ID: Style = AnsiColor::Cyan.on_default();

const DEFAULT_COLUMNS: usize = 120;
/// No more of a long text than this is measured.
const MAX_BYTES_PER_COLUMN: usize = 8;
const MAX_LABEL_CHARS: usize = 100;

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn of_state(state: State) -> Style {
    match state {
        State::Open => PLAIN,
        State::Doing => WARNING,
        State::Blocked => ERROR,
        State::Done => GOOD,
        State::Dropped => DIM,
    }
}

/// The columns that a table may fill: `COLUMNS`, else the terminal's width, else a default.
pub fn screen_width() -> usize {
    let set = std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok())
        .filter(|&columns| columns > 0);
    set.or_else(|| terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0)))
        .unwrap_or(DEFAULT_COLUMNS)
}

/// `text` cut to `columns`, with a mark where it was cut.
pub fn fit(text: &str, columns: usize) -> String {
    let text = &text[..text.floor_char_boundary(MAX_BYTES_PER_COLUMN * (columns + 1))];
    if text.width() <= columns {
        return text.to_owned();
    }
    let ends: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
    match ends[..ends.partition_point(|&end| text[..end].width() < columns)].last() {
        Some(&end) => format!("{}…", &text[..end]),
        None => String::new(),
    }
}

/// `text` cut or padded to exactly `columns`.
pub fn cell(text: &str, columns: usize) -> String {
    let text = fit(text, columns);
    format!("{text}{}", " ".repeat(columns.saturating_sub(text.width())))
}

/// A bar that is full only when all is done, and empty only when nothing is.
pub fn bar(done: usize, total: usize, columns: usize) -> String {
    let filled = if done == 0 {
        0
    } else {
        (done * columns / total.max(1)).max(1)
    };
    paint(GOOD, "█".repeat(filled)) + &paint(DIM, "░".repeat(columns - filled))
}

/// A unified diff in git's colours.
pub fn diff(text: &str) -> String {
    let line = |line: &str| {
        let style = match line.as_bytes() {
            [b'+', b'+', b'+', b' ', ..] | [b'-', b'-', b'-', b' ', ..] => BOLD,
            [b'+', ..] => GOOD,
            [b'-', ..] => AnsiColor::Red.on_default(),
            [b'@', ..] => ID,
            _ => PLAIN,
        };
        paint(style, line) + "\n"
    };
    text.lines().map(line).collect()
}

/// A line for each warning.
pub fn warnings(texts: impl IntoIterator<Item = impl Display>) -> String {
    texts
        .into_iter()
        .map(|text| format!("{} {text}\n", paint(WARNING, "warning:")))
        .collect()
}

impl ItemView {
    pub fn label(&self) -> String {
        self.label_within(MAX_LABEL_CHARS)
    }

    pub fn label_within(&self, characters: usize) -> String {
        format!("{} {}", paint(ID, &self.id), text::shorten(&self.text, characters))
    }
}
