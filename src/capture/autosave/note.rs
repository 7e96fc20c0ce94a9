//! A summariser's note, cut down to what such a note may do. A model wrote it, and nobody has looked at it.

use jiff::civil::Date;

use super::held::{Baseline, HeldEntry};
use super::{LISTED_TOPICS, MAX_ENTRIES, REPLACED_TOPICS, RETIRED_HEADING, TICKS_HEADING, history_heading, tag};
use crate::capture;
use crate::markdown::{Document, inline, literal};
use crate::task::{Change, NewItem, NoteEntry, State};
use crate::text::{self, secrets, visible};
use crate::vocabulary::{Topic, Vocabulary, says_nothing};

/// The rest of a longer note is not read.
const MAX_NOTE_CHARS: usize = 40_000;
/// For Current State, and for Next Steps.
const MAX_TEXT_CHARS: usize = 3_000;
const MAX_ENTRY_CHARS: usize = 600;
/// How many tags with the right id are tried, from the last one back.
const MAX_TAGS_TRIED: usize = 5;

#[derive(Debug, Default)]
pub struct Note {
    /// Current State and Next Steps.
    pub texts: Vec<TopicText>,
    /// One line each, in the order of `LISTED_TOPICS`.
    pub entries: Vec<TopicText>,
    pub retirements: Vec<Retirement>,
    /// The ids of items that were open at the request.
    pub ticks: Vec<String>,
    /// How many entries and boxes asked for something that a note may not do.
    pub refused: usize,
}

#[derive(Debug)]
pub struct TopicText {
    pub topic: Topic,
    pub text: String,
}

/// An entry that has stopped being true.
#[derive(Debug)]
pub struct Retirement {
    pub entry: HeldEntry,
    pub reason: String,
}

impl Retirement {
    /// The entry as the history has it: what became of it, and then all that it said.
    pub fn history_entry(&self) -> String {
        let HeldEntry { heading, source, .. } = &self.entry;
        match self.reason.trim_end_matches('.') {
            "" => format!("Retired from {heading}: {source}"),
            reason => format!("Retired from {heading} ({reason}): {source}"),
        }
    }
}

impl Note {
    /// The last note with this id that says anything.
    pub fn find(summary: &str, id: &str, baseline: &Baseline, vocabulary: &Vocabulary) -> Option<Self> {
        let bodies = tag::bodies(summary, id).into_iter().take(MAX_TAGS_TRIED);
        bodies
            .map(|body| Self::read(body, baseline, vocabulary))
            .find(|note| !note.is_empty())
    }

    fn is_empty(&self) -> bool {
        self.texts.is_empty() && self.entries.is_empty() && self.retirements.is_empty() && self.ticks.is_empty()
    }

    fn read(body: &str, baseline: &Baseline, vocabulary: &Vocabulary) -> Self {
        // Masking comes before any cut, which could leave half of a secret that is no longer recognised.
        let masked = secrets::mask(&visible::without_invisible(&text::with_lf(body)));
        let markdown = unwrapped(&text::shorten(&masked, MAX_NOTE_CHARS));
        let mut note = Self::default();
        for change in capture::note::changes(&Document::new(markdown), vocabulary) {
            match change {
                Change::Boxes(boxes) => note.add_ticks(&boxes, baseline),
                Change::Replace { topic, text } if REPLACED_TOPICS.contains(&topic) => note.texts.push(TopicText {
                    topic,
                    text: text::shorten(&text, MAX_TEXT_CHARS),
                }),
                Change::Append { heading, entries } => {
                    let lines = entries.iter().flat_map(lines_of).collect();
                    if text::key(&heading) == text::key(RETIRED_HEADING) {
                        note.add_retirements(lines, baseline);
                    } else {
                        note.add_entries(vocabulary.plain_topic(&heading), lines);
                    }
                }
                _ => note.refused += 1,
            }
        }
        note.entries
            .sort_by_key(|entry| LISTED_TOPICS.iter().position(|&topic| topic == entry.topic));
        note
    }

    /// A box holds an id and any words, or several ids with commas.
    fn add_ticks(&mut self, boxes: &[NewItem], baseline: &Baseline) {
        for checkbox in boxes {
            let text = checkbox.text.replace('`', "");
            let listed: Vec<&str> = text.split(',').map(str::trim).collect();
            let ids = if listed.iter().all(|&id| baseline.id_at_start(id) == Some(id)) {
                listed
            } else {
                Vec::from_iter(baseline.id_at_start(&text))
            };
            match checkbox.state {
                _ if ids.is_empty() => self.refused += 1,
                State::Done => self.ticks.extend(ids.into_iter().map(str::to_owned)),
                // An open item that is listed as open asks for nothing.
                State::Open => {}
                _ => self.refused += 1,
            }
        }
    }

    fn add_entries(&mut self, topic: Option<Topic>, lines: Vec<String>) {
        match topic {
            Some(topic) if LISTED_TOPICS.contains(&topic) => {
                self.entries
                    .extend(lines.into_iter().map(|text| TopicText { topic, text }));
            }
            _ => self.refused += lines.len(),
        }
    }

    /// Each line is one or more labels from the request, and then a reason.
    fn add_retirements(&mut self, lines: Vec<String>, baseline: &Baseline) {
        for line in lines {
            let plain = inline::plain(&line);
            let mut entries = Vec::new();
            let mut rest = plain.as_str();
            while let Some((entry, after)) = labelled_entry_at_start(rest, baseline) {
                entries.push(entry);
                rest = after;
            }
            if entries.is_empty() || self.retirements.len() + entries.len() > MAX_ENTRIES {
                self.refused += 1;
                continue;
            }
            let reason = rest.trim_start_matches([':', ' ', '-', '–', '—']);
            self.retirements.extend(entries.into_iter().map(|entry| Retirement {
                entry: entry.clone(),
                reason: reason.to_owned(),
            }));
        }
    }

    /// The note as `update --from` takes it. That removes nothing, so a retirement is only added to the history.
    pub fn to_markdown(&self, today: Date) -> String {
        let mut sections = Vec::new();
        for TopicText { topic, text } in &self.texts {
            sections.push(format!("## {}\n{}\n", topic.heading(), literal::block(text)));
        }
        let entries = &self.entries[..self.entries.len().min(MAX_ENTRIES)];
        for run in entries.chunk_by(|earlier, later| earlier.topic == later.topic) {
            let lines = run.iter().map(|entry| literal::flat_entry(&entry.text));
            sections.push(list_section(run[0].topic.heading(), lines));
        }
        if !self.retirements.is_empty() {
            let retired = self.retirements.iter();
            let lines = retired.map(|retirement| literal::flat_entry(&retirement.history_entry()));
            sections.push(list_section(&history_heading(today), lines));
        }
        if !self.ticks.is_empty() {
            let lines = self.ticks.iter().map(|id| format!("[x] {id}"));
            sections.push(list_section(TICKS_HEADING, lines));
        }
        sections.join("\n")
    }
}

/// The entry whose label starts `text`, and the text after the label.
fn labelled_entry_at_start<'b, 't>(text: &'t str, baseline: &'b Baseline) -> Option<(&'b HeldEntry, &'t str)> {
    let from_label = text.trim_start_matches(['[', '`', ',', ' ']);
    let after = from_label.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    let entry = baseline.labelled.get(&from_label[..from_label.len() - after.len()])?;
    Some((entry, after.trim_start_matches([']', '`'])))
}

fn list_section(heading: &str, lines: impl Iterator<Item = String>) -> String {
    let bullets: String = lines.map(|line| format!("- {line}\n")).collect();
    format!("## {heading}\n{bullets}")
}

/// An entry on one line, or a table as a line for each row. "None" and the like are no entries.
fn lines_of(entry: &NoteEntry) -> Vec<String> {
    let texts: Vec<&str> = match entry {
        NoteEntry::Text(text) => vec![text],
        NoteEntry::Table { rows, .. } => rows.iter().map(|row| row.trim_matches(['|', ' '])).collect(),
    };
    let mut lines = Vec::new();
    for text in texts {
        let line = literal::flat_entry(&text::shorten(text, MAX_ENTRY_CHARS));
        let plain = inline::plain(&line);
        if !plain.is_empty() && !says_nothing(&plain) {
            lines.push(line);
        }
    }
    lines
}

/// The note without an indent or a code fence around the whole of it, either of which would make it all code.
fn unwrapped(body: &str) -> String {
    let mut lines: Vec<&str> = body
        .trim_end()
        .lines()
        .skip_while(|line| line.trim().is_empty())
        .collect();
    if let [first, inner @ .., last] = &lines[..]
        && first.trim_start().starts_with("```")
        && last.trim() == "```"
    {
        lines = inner.to_vec();
    }
    let first = lines.first().copied().unwrap_or_default();
    let indent = &first[..first.len() - first.trim_start().len()];
    let unindented = lines.iter().map(|line| line.strip_prefix(indent).unwrap_or(line));
    unindented.map(|line| format!("{line}\n")).collect()
}
