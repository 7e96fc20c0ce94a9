//! What one task or decision record teaches later work, and which files that applies to. Pure.
//!
//! `of_task` and `of_record` each read a `Source`, which may be cached. `pick` chooses among all of them for some files.

mod files;
mod pick;
mod record;
mod task;

use serde::{Deserialize, Serialize};

pub use self::files::{ends_with, file_name};
pub use self::pick::{Query, max_tasks_for_tie, pick};
pub use self::record::of_record;
pub use self::task::{is_held_by, of_task};
use crate::markdown::inline;
use crate::text::{self, secrets, visible};

/// A lesson is quoted up to this length. Its file has the rest.
const MAX_TEXT_CHARS: usize = 220;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LessonKind {
    DeadEnd,
    /// Users are shown it as a constraint.
    #[serde(rename(serialize = "constraint"))]
    Pin,
    Constraint,
    DecisionRecord,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lesson {
    /// One line of plain text.
    pub text: String,
    pub kind: LessonKind,
    /// The task's name, or `ADR 7`.
    pub source: String,
    /// As in `2026-03-10`.
    pub date: Option<String>,
    /// The first day on which the lesson may have been written. One without a date of its own has its task's last save
    /// as `date`, and may be as old as the task.
    #[serde(skip)]
    pub earliest: Option<String>,
    /// Where the lesson is written, as that path is shown.
    pub file: String,
    pub line: usize,
    /// The files that the lesson names, each as fully as its source spells it anywhere.
    pub names: Vec<String>,
}

impl Lesson {
    /// The lesson as every front end quotes it.
    pub fn quoted(&self) -> String {
        let label = match self.kind {
            LessonKind::DeadEnd => "Avoid",
            LessonKind::Pin | LessonKind::Constraint => "Constraint",
            LessonKind::DecisionRecord => "Decided",
        };
        let source = visible::printable(&self.source);
        match &self.date {
            Some(date) => format!("{label} ({source}, {date}): {}", self.text),
            None => format!("{label} ({source}): {}", self.text),
        }
    }
}

/// All that `pick` needs of one task or decision record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// The task's name, or `ADR 7`.
    pub name: String,
    pub date: Option<String>,
    pub lessons: Vec<Lesson>,
    /// Sorted. A decision record has none.
    pub key_files: Vec<String>,
    /// The files that the task works on: its key files, and those that its items name, other than documents. Sorted.
    pub work_files: Vec<String>,
    /// The key files, and all that the plan and the items name. Sorted.
    pub files: Vec<String>,
    /// The `identity` of each note that was struck or superseded here.
    pub retired: Vec<u64>,
    /// The `identity` of each decision in force.
    pub decided: Vec<u64>,
}

/// Markdown as a lesson's text.
fn quotable(markdown: &str) -> String {
    let plain = visible::without_invisible(&inline::plain(&secrets::mask(markdown)));
    let words: Vec<&str> = plain.split_whitespace().collect();
    inline::shorten(&words.join(" "), MAX_TEXT_CHARS)
}

/// Equal for two plain texts that differ only in case and punctuation.
fn identity(plain: &str) -> u64 {
    text::fingerprint(text::key(plain).as_bytes())
}

/// What a dead end is about, without its reason: "Polling" in "Polling: it drains the battery".
fn headline(text: &str) -> &str {
    text.split_once(": ").map_or(text, |(headline, _)| headline)
}
