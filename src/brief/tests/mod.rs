//! Text in, text out.

mod age;
mod attention;
mod budget;
mod opening;
mod pipeline;
mod reading;
mod spans;
mod stale;

use super::{Facts, Notes, SpanKind};
use crate::task::Task;
use crate::text::utf16_len;
use crate::vocabulary::Vocabulary;
use crate::wording::shell::Shell;

const LIST: &str =
    "## Phase 1: Store\n- [x] 1.1 Write the schema\n## Phase 2: Sync\n- [x] 2.1 Push changes\n- [ ] 2.2 Pull changes\n";

fn brief_with(texts: [&str; 3], budget: usize, facts: &Facts) -> String {
    let (task, vocabulary) = (Task::of(texts), Vocabulary::default());
    let text = Notes::read(&task, &vocabulary, budget).brief(facts, &Shell).text;
    assert!(
        utf16_len(&text) <= budget,
        "{} units for a budget of {budget}:\n{text}",
        utf16_len(&text)
    );
    text
}

fn brief(texts: [&str; 3], budget: usize) -> String {
    brief_with(
        texts,
        budget,
        &Facts {
            dir: "dev/active/demo".into(),
            ..Facts::default()
        },
    )
}

/// What stands under a heading of the brief. Empty if it has no such heading.
fn part<'t>(brief: &'t str, heading: &str) -> &'t str {
    let dated = || brief.split_once(&format!("\n## {heading} ("))?.1.split_once('\n');
    let after = brief
        .split_once(&format!("\n## {heading}\n"))
        .or_else(dated)
        .map_or("", |(_, after)| after);
    let before_closing = after.rsplit_once("\n\n").map_or(after, |(before, _)| before);
    before_closing.split("\n## ").next().unwrap_or_default()
}

fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

#[track_caller]
fn has(text: &str, wanted: &[&str]) {
    for one in wanted {
        assert!(text.contains(one), "{one:?} is missing from:\n{text}");
    }
}

#[track_caller]
fn lacks(text: &str, unwanted: &[&str]) {
    for one in unwanted {
        assert!(!text.contains(one), "{one:?} is in:\n{text}");
    }
}
