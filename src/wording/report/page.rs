//! Blocks of Markdown, and how much of a report they may hold.

use unicode_width::UnicodeWidthStr;

use crate::markdown::{github, inline};
use crate::text::and_more;

/// GitHub takes 65,536 in a pull request's body. The rest is for what its author adds.
const MAX_CHARS: usize = 60_000;
const SCREEN_COLUMNS: usize = 120;
const ROWS_OF_TWO_SCREENS: usize = 110;
const MAX_NOTE_CHARS: usize = 400;
const MAX_BRIEF_NOTE_CHARS: usize = 200;

/// How much a page shows. What it leaves out is counted.
#[derive(Clone, Copy, PartialEq)]
pub struct Limits {
    /// Tasks with an entry of their own.
    pub entries: usize,
    /// Lines in each list of an entry.
    pub lines: usize,
    /// Tasks in each list of tasks.
    pub tasks: usize,
    pub style: Style,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// An item's parts are listed under it.
    Everything,
    /// An item's parts are counted.
    Folded,
    /// Also, done items share one list, and lesser changes are only counted.
    Brief,
}

impl Limits {
    pub const NONE: Self = Self {
        entries: usize::MAX,
        lines: usize::MAX,
        tasks: usize::MAX,
        style: Style::Everything,
    };

    /// Ever tighter limits, to try in turn. Under the last, a page is short whatever the tasks hold.
    pub fn narrowing(is_one_task: bool) -> Vec<Self> {
        let limits = |style, entries, lines, tasks| Self {
            entries,
            lines,
            tasks,
            style,
        };
        let folded = |lines| limits(Style::Folded, 8, lines, 20);
        let brief = |entries, lines, tasks| limits(Style::Brief, entries, lines, tasks);
        let mut steps = Vec::new();
        if is_one_task {
            steps.extend([usize::MAX, 100].map(folded));
        }
        steps.extend([40, 10].map(folded));
        steps.extend([brief(6, 10, 15), brief(5, 5, 15), brief(4, 3, 12), brief(3, 3, 10)]);
        steps.extend([brief(2, 2, 10), brief(1, 2, 8), brief(0, 2, 8), brief(0, 1, 5)]);
        steps
    }
}

pub struct Page {
    pub limits: Limits,
    blocks: Vec<String>,
    /// Whether `--all` would show more.
    pub is_cut: bool,
}

impl Page {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            blocks: Vec::new(),
            is_cut: false,
        }
    }

    pub fn push(&mut self, block: String) {
        self.blocks.push(block);
    }

    /// A user's text, as much of it as this page quotes.
    pub fn quote(&self, plain: &str) -> String {
        github::text(&match self.limits.style {
            Style::Everything => plain.to_owned(),
            Style::Folded => inline::shorten(plain, MAX_NOTE_CHARS),
            Style::Brief => inline::shorten(plain, MAX_BRIEF_NOTE_CHARS),
        })
    }

    pub fn field(&mut self, label: &str, plain: Option<&str>) {
        if let Some(plain) = plain {
            self.push(format!("**{label}:** {}", self.quote(plain)));
        }
    }

    /// A list in a task's entry.
    pub fn list(&mut self, label: &str, mut lines: Vec<String>) {
        self.cut(&mut lines, self.limits.lines);
        self.bullets(&format!("**{label}:**"), &lines);
    }

    /// Keeps the first `max` lines, and counts the others.
    pub fn cut(&mut self, lines: &mut Vec<String>, max: usize) {
        if lines.len() > max {
            let left_out = lines.split_off(max).len();
            lines.push(self.leave_out(left_out));
        }
    }

    /// The words that stand for so many things that are not shown.
    pub fn leave_out(&mut self, count: usize) -> String {
        self.is_cut = true;
        and_more(count)
    }

    pub fn bullets(&mut self, first_line: &str, lines: &[String]) {
        if !lines.is_empty() {
            self.push(format!("{first_line}\n- {}", lines.join("\n- ")));
        }
    }

    pub fn markdown(&self) -> String {
        self.blocks.join("\n\n") + "\n"
    }
}

pub fn fits_a_pull_request(markdown: &str) -> bool {
    markdown.chars().count() <= MAX_CHARS
}

pub fn fits_two_screens(markdown: &str) -> bool {
    let rows = markdown
        .lines()
        .map(|line| line.width().div_ceil(SCREEN_COLUMNS).max(1));
    rows.sum::<usize>() <= ROWS_OF_TWO_SCREENS
}
