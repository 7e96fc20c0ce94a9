//! A note as a file of its own, for when it could not be saved whole.

use jiff::civil::Date;

use super::note::Note;
use super::{TICKS_HEADING, history_heading};
use crate::markdown::literal;

/// The note, uncut, as `update --from` takes it. That removes nothing, so a retirement is only added to the history.
pub fn markdown(note: &Note, today: Date) -> String {
    let mut sections = Vec::new();
    for text in &note.texts {
        // `update` replaces what is under the topic's own heading.
        let heading = if text.is_addition {
            "Notes"
        } else {
            text.topic.heading()
        };
        sections.push(format!("## {heading}\n{}\n", literal::block(&text.text)));
    }
    for run in note.entries.chunk_by(|earlier, later| earlier.topic == later.topic) {
        let lines = run.iter().map(|entry| entry.text.clone());
        sections.push(list_section(run[0].topic.heading(), lines));
    }
    if !note.retirements.is_empty() {
        let retired = note.retirements.iter();
        let lines = retired.map(|retirement| literal::flat_entry(&retirement.history_entry()));
        sections.push(list_section(&history_heading(today), lines));
    }
    if !note.ticks.is_empty() {
        let lines = note.ticks.iter().map(|id| format!("[x] {id}"));
        sections.push(list_section(TICKS_HEADING, lines));
    }
    if !note.refused.is_empty() {
        // In a comment, these can be read but are not applied.
        let lines = note.refused.join("\n").replace("-->", "--\\>");
        sections.push(format!("<!-- What a summary's note may not save:\n{lines}\n-->\n"));
    }
    sections.join("\n")
}

fn list_section(heading: &str, lines: impl Iterator<Item = String>) -> String {
    let bullets: String = lines.map(|line| format!("- {line}\n")).collect();
    format!("## {heading}\n{bullets}")
}
