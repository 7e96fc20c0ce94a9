//! A summariser's note, cut down to what such a note may do. A model wrote it, and nobody has looked at it.

use super::entries::HeldEntry;
use super::held::Baseline;
use super::{LISTED_TOPICS, MAX_ENTRIES, RETIRED_HEADING, TICKS_HEADING, is_rewritten, label_prefix, tag};
use crate::capture;
use crate::markdown::{Document, inline, literal};
use crate::task::{Change, NewItem, NoteEntry, State};
use crate::text::{self, secrets, visible};
use crate::vocabulary::{Topic, Vocabulary, note_words, says_nothing};

/// The rest of a longer note is refused unread.
const MAX_NOTE_CHARS: usize = 40_000;
/// How many tags with the right id are tried, from the last one back.
const MAX_TAGS_TRIED: usize = 5;

#[derive(Debug, Default)]
pub struct Note {
    pub texts: Vec<NewText>,
    /// In the order of `LISTED_TOPICS`.
    pub entries: Vec<NewEntry>,
    pub retirements: Vec<Retirement>,
    /// The fingerprints of the user's messages that are spent, or that the notes hold.
    pub retired_messages: Vec<u64>,
    /// The ids of items that were open at the request.
    pub ticks: Vec<String>,
    /// The entries and boxes that asked for something that a note may not do.
    pub refused: Vec<String>,
    /// The heading of each entry that may hold a credential. The entry itself is kept nowhere.
    pub held_back: Vec<&'static str>,
    /// The summary ends before the note does.
    pub breaks_off: bool,
}

/// For Current State or Next Steps.
#[derive(Debug)]
pub struct NewText {
    pub topic: Topic,
    pub text: String,
    /// The text leans on the saved one, as "Unchanged, but…" does, so it cannot stand in its place.
    pub is_addition: bool,
}

#[derive(Debug)]
pub struct NewEntry {
    pub topic: Topic,
    /// One line.
    pub text: String,
}

/// An entry that has stopped being true.
#[derive(Debug)]
pub struct Retirement {
    label: String,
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
    /// The last note with this id that asks for a change, else the last that says anything.
    pub fn find(summary: &str, id: &str, baseline: &Baseline, vocabulary: &Vocabulary) -> Option<Self> {
        let read = |body| Self::read(body, baseline, vocabulary);
        let closed = tag::bodies(summary, id).into_iter().take(MAX_TAGS_TRIED).map(read);
        let unclosed = tag::unclosed_body(summary, id).map(|body| Self {
            breaks_off: true,
            ..read(body)
        });
        let says_anything = |note: &Self| note.has_changes() || !note.refused.is_empty();
        let notes = closed.chain(unclosed).filter(says_anything);
        notes.min_by_key(|note| !note.has_changes())
    }

    fn has_changes(&self) -> bool {
        let is_empty = self.texts.is_empty() && self.entries.is_empty() && self.retirements.is_empty();
        !is_empty || !self.ticks.is_empty() || !self.held_back.is_empty() || !self.retired_messages.is_empty()
    }

    pub fn require_whole(&self) -> anyhow::Result<()> {
        anyhow::ensure!(!self.breaks_off, "the summary ends in the middle of it");
        Ok(())
    }

    /// The headings under which text was held back, as a list in words.
    pub fn held_back_headings(&self) -> Option<String> {
        let mut headings = self.held_back.clone();
        headings.dedup();
        (!headings.is_empty()).then(|| headings.join(", "))
    }

    pub fn read(body: &str, baseline: &Baseline, vocabulary: &Vocabulary) -> Self {
        // Masking comes before any cut, which could leave half of a secret that is no longer recognised.
        let markdown = unwrapped(&secrets::mask(&visible::without_invisible(&text::with_lf(body))));
        let (start, overflow) = split_at_limit(&markdown);
        let mut note = Self::default();
        for change in capture::note::changes_ticking_under(TICKS_HEADING, &Document::new(start), vocabulary) {
            match change {
                Change::Boxes(boxes) => note.add_ticks(&boxes, baseline),
                Change::Replace { topic, text } => note.add_text(topic, text),
                Change::Append { heading, entries } => {
                    for entry in &entries {
                        note.add_entry(&heading, entry, baseline, vocabulary);
                    }
                }
                _ => {}
            }
        }
        if !overflow.is_empty() {
            note.refuse(overflow.to_owned());
        }
        note.entries
            .sort_by_key(|entry| LISTED_TOPICS.iter().position(|&topic| topic == entry.topic));
        note.spare_entries_that_lack_their_correction();
        note
    }

    fn refuse(&mut self, text: String) {
        if !self.holds_back("another heading", &text) {
            self.refused.push(text);
        }
    }

    /// Whether `text` may hold a credential, in which case only its heading is recorded.
    fn holds_back(&mut self, heading: &'static str, text: &str) -> bool {
        let is_unclear = secrets::names_unclear_credential(text);
        if is_unclear {
            self.held_back.push(heading);
        }
        is_unclear
    }

    /// A note corrects an entry by retiring it and adding another, and does not say which two go together.
    fn spare_entries_that_lack_their_correction(&mut self) {
        for topic in LISTED_TOPICS {
            if self.held_back.contains(&topic.heading()) {
                let is_of_topic = |retirement: &mut Retirement| retirement.label.starts_with(label_prefix(topic));
                let spared = self.retirements.extract_if(.., is_of_topic);
                self.refused.extend(spared.map(|retirement| retirement.history_entry()));
            }
        }
    }

    fn add_text(&mut self, topic: Topic, text: String) {
        if !is_rewritten(topic) {
            return self.refuse(format!("{}: {text}", topic.heading()));
        }
        let as_plain = |line: &str| inline::plain(&literal::flat_entry(line));
        let mut lines: Vec<String> = text.lines().map(as_plain).collect();
        lines.retain(|line| line.contains(char::is_alphanumeric));
        let is_no_news = |line: &String| says_nothing(line) || note_words::says_only_unchanged(line);
        if lines.iter().all(is_no_news) || self.holds_back(topic.heading(), &text) {
            return;
        }
        self.texts.push(NewText {
            topic,
            text,
            is_addition: note_words::opens_with_unchanged(&lines[0])
                || lines.iter().any(|line| note_words::says_only_unchanged(line)),
        });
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
                State::Done if !ids.is_empty() => self.ticks.extend(ids.into_iter().map(str::to_owned)),
                // An open item that is listed as open asks for nothing.
                State::Open if !ids.is_empty() => {}
                state => self.refuse(format!("{TICKS_HEADING} ({}): {}", state.word(), checkbox.text)),
            }
        }
    }

    fn add_entry(&mut self, heading: &str, entry: &NoteEntry, baseline: &Baseline, vocabulary: &Vocabulary) {
        let topic = vocabulary.plain_topic(heading);
        let listed_topic = topic.filter(|topic| LISTED_TOPICS.contains(topic));
        let is_retirement = text::key(heading) == text::key(RETIRED_HEADING);
        let whole = whole_text(entry);
        let is_held_back = match listed_topic {
            Some(topic) => self.holds_back(topic.heading(), &whole),
            None if is_retirement => self.holds_back(RETIRED_HEADING, &whole),
            None => self.holds_back("another heading", &format!("{heading}: {whole}")),
        };
        if is_held_back {
            return;
        }
        for text in lines_of(entry) {
            match listed_topic {
                Some(topic) => self.entries.push(NewEntry { topic, text }),
                None if is_retirement => self.add_retirements(&text, baseline),
                None => self.refused.push(format!("{heading}: {text}")),
            }
        }
    }

    /// The line is one or more labels from the request, and then a reason.
    fn add_retirements(&mut self, line: &str, baseline: &Baseline) {
        let plain = inline::plain(line);
        let mut labels = Vec::new();
        let mut rest = plain.as_str();
        while let Some((label, after)) = label_at_start(rest, baseline) {
            labels.push(label);
            rest = after;
        }
        let has_label = !labels.is_empty();
        let messages = labels.iter().filter_map(|&label| baseline.messages.get(label));
        self.retired_messages.extend(messages);
        labels.retain(|&label| baseline.labelled.contains_key(label));
        if !has_label || self.retirements.len() + labels.len() > MAX_ENTRIES {
            self.refused.push(format!("{RETIRED_HEADING}: {line}"));
            return;
        }
        let reason = rest.trim_start_matches([':', ' ', '-', '–', '—']);
        self.retirements.extend(labels.into_iter().map(|label| Retirement {
            label: label.to_owned(),
            entry: baseline.labelled[label].clone(),
            reason: reason.to_owned(),
        }));
    }
}

/// The part of a note that is read, and the rest. The cut is before a heading, so that no text is half read.
fn split_at_limit(markdown: &str) -> (&str, &str) {
    match markdown.char_indices().nth(MAX_NOTE_CHARS) {
        Some((limit, _)) => markdown.split_at(markdown[..limit].rfind("\n#").unwrap_or(0)),
        None => (markdown, ""),
    }
}

/// The request's label that starts `text`, and the text after the label.
fn label_at_start<'t>(text: &'t str, baseline: &Baseline) -> Option<(&'t str, &'t str)> {
    let from_label = text.trim_start_matches(['[', '`', ',', ' ']);
    let after = from_label.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    let label = &from_label[..from_label.len() - after.len()];
    let is_known = baseline.labelled.contains_key(label) || baseline.messages.contains_key(label);
    is_known.then(|| (label, after.trim_start_matches([']', '`'])))
}

/// A table comes with its header, which may be what names a credential.
fn whole_text(entry: &NoteEntry) -> String {
    match entry {
        NoteEntry::Text(text) => text.clone(),
        NoteEntry::Table { header, rows } => format!("{}\n{}", header.as_deref().unwrap_or_default(), rows.join("\n")),
    }
}

/// An entry on one line, or a table as a line for each row. "None", "Unchanged" and the like are no entries.
fn lines_of(entry: &NoteEntry) -> Vec<String> {
    let texts: Vec<&str> = match entry {
        NoteEntry::Text(text) => vec![text],
        NoteEntry::Table { rows, .. } => rows.iter().map(|row| row.trim_matches(['|', ' '])).collect(),
    };
    let mut lines = Vec::new();
    for text in texts {
        let line = literal::flat_entry(text);
        let plain = inline::plain(&line);
        if !plain.is_empty() && !says_nothing(&plain) && !note_words::says_only_unchanged(&plain) {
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
