//! Appending entries and table rows to sections of the context file, many sections in one edit.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use super::sections::{self, Bullets};
use super::{Editor, require_text, tables};
use crate::markdown::{Document, Edit, inline, literal};
use crate::task::keys::note_key;
use crate::task::{Change, Effect, NoteEntry, Role};
use crate::vocabulary::{Topic, says_nothing};

/// Entries, and the heading that they were given under.
pub struct Addition<'a> {
    pub heading: &'a str,
    pub entries: &'a [NoteEntry],
}

/// All that one section is to get. Appending makes no heading, so the section's index holds from edit to edit.
struct Pending {
    section: usize,
    entries: Vec<NoteEntry>,
    is_changed: bool,
}

/// A table that waits to be merged into the section of `pending[owner]`.
struct PendingTable {
    owner: usize,
    header: Option<String>,
    rows: Vec<String>,
}

impl Editor<'_> {
    pub(super) fn append(&mut self, heading: &str, entries: &[NoteEntry]) -> Result<()> {
        if self.vocabulary.plain_topic(heading) == Some(Topic::Hypotheses) {
            return self.hypothesis_entries(entries);
        }
        if self.denies_blockers(heading, entries) {
            let section = self.section(Role::Context, heading)?;
            let doc = self.doc(Role::Context);
            if doc
                .subtree(section)
                .iter()
                .any(|block| block.is_prose() && !says_nothing(&doc.plain(block)))
            {
                let title = &doc.sections()[section].title;
                let warning = format!("{title} still lists earlier ones; --remove-note takes out one that is resolved");
                self.receipt.warnings.push(warning.into());
                return Ok(());
            }
        }
        self.append_all(&[Addition { heading, entries }])
    }

    /// Whether the change appends entries that need none of the special care in `append`.
    pub(super) fn is_plain_addition(&self, change: &Change) -> bool {
        let Change::Append { heading, entries } = change else {
            return false;
        };
        self.vocabulary.plain_topic(heading) != Some(Topic::Hypotheses) && !self.denies_blockers(heading, entries)
    }

    /// Whether the entries say no more than "None" under Blockers.
    fn denies_blockers(&self, heading: &str, entries: &[NoteEntry]) -> bool {
        let is_none = |entry: &NoteEntry| match entry {
            NoteEntry::Text(text) => !text.trim().is_empty() && says_nothing(&inline::plain(text)),
            NoteEntry::Table { .. } => false,
        };
        self.vocabulary.plain_topic(heading) == Some(Topic::Blockers)
            && !entries.is_empty()
            && entries.iter().all(is_none)
    }

    pub(super) fn append_all(&mut self, additions: &[Addition]) -> Result<()> {
        let mut pending = self.by_section(additions)?;
        self.merge_tables(&mut pending)?;
        let doc = self.doc(Role::Context);
        let mut by_section = BTreeMap::new();
        let mut saved = Vec::new();
        for Pending {
            section,
            entries,
            is_changed,
        } in &pending
        {
            let own = new_entries(doc, *section, &texts(entries));
            if *is_changed || !own.is_empty() {
                saved.push(doc.sections()[*section].title.clone());
            }
            by_section.insert(*section, own);
        }
        // Outer sections go first: a detail for a subsection's last entry must come before that subsection's new entries.
        let edits = by_section.into_values().flatten().collect();
        for heading in saved {
            self.saved(&heading);
        }
        self.edit(Role::Context, edits)
    }

    /// Gathers the entries by section, in the order in which the sections are first named. Missing sections are made.
    fn by_section(&mut self, additions: &[Addition]) -> Result<Vec<Pending>> {
        let headings: Vec<&str> = additions.iter().map(|addition| addition.heading).collect();
        let sections = self.sections(Role::Context, &headings)?;
        let mut pending: Vec<Pending> = Vec::new();
        let mut positions = HashMap::new();
        for (addition, section) in additions.iter().zip(sections) {
            for text in texts(addition.entries) {
                require_text(text, addition.heading)?;
            }
            let position = *positions.entry(section).or_insert(pending.len());
            if position == pending.len() {
                pending.push(Pending {
                    section,
                    entries: Vec::new(),
                    is_changed: false,
                });
            }
            pending[position].entries.extend_from_slice(addition.entries);
        }
        for own in &mut pending {
            own.entries = tables::with_endpoint_rows(self.doc(Role::Context), own.section, &own.entries);
        }
        Ok(pending)
    }

    fn merge_tables(&mut self, pending: &mut [Pending]) -> Result<()> {
        let rounds = table_rounds(self.doc(Role::Context), pending);
        self.count_steps(rounds.len().saturating_sub(1))?;
        for round in rounds {
            let doc = self.doc(Role::Context);
            let mut edits = Vec::new();
            for table in round {
                let owner = &mut pending[table.owner];
                let own = tables::merge(doc, owner.section, table.header.as_deref(), &table.rows)?;
                owner.is_changed |= !own.is_empty();
                edits.extend(own);
            }
            let mut lines = Vec::new();
            for edit in edits.iter().filter(|edit| !edit.range.is_empty()) {
                let row = inline::plain(doc.slice(&edit.range));
                lines.push(Effect::RowReplaced { old_row: row });
            }
            self.receipt.effects.append(&mut lines);
            self.edit(Role::Context, edits)?;
        }
        Ok(())
    }
}

fn texts(entries: &[NoteEntry]) -> Vec<&str> {
    entries
        .iter()
        .filter_map(|entry| {
            if let NoteEntry::Text(text) = entry {
                Some(text.as_str())
            } else {
                None
            }
        })
        .collect()
}

/// The tables, in groups that can each be one edit. A table must see the rows of those before it in its section, or in a
/// section that it shares text with, so it goes into a later group than they do.
fn table_rounds(doc: &Document, pending: &[Pending]) -> Vec<Vec<PendingTable>> {
    let mut rounds: Vec<Vec<PendingTable>> = Vec::new();
    // For each section, the first round in which no table touches it.
    let mut free_from = vec![0; doc.sections().len()];
    for (owner, own) in pending.iter().enumerate() {
        let touched = &mut free_from[own.section..doc.sections()[own.section].nested.end];
        let mut round = touched.iter().copied().max().unwrap_or(0);
        for entry in &own.entries {
            if let NoteEntry::Table { header, rows } = entry {
                if round == rounds.len() {
                    rounds.push(Vec::new());
                }
                rounds[round].push(PendingTable {
                    owner,
                    header: header.clone(),
                    rows: rows.clone(),
                });
                round += 1;
            }
        }
        touched.fill(round);
    }
    rounds
}

/// Adds the entries that the section lacks. One that it has gets only the nested lines that are new.
fn new_entries(doc: &Document, section: usize, texts: &[&str]) -> Vec<Edit> {
    let (mut present, mut headlines, mut details) = (HashSet::new(), HashMap::new(), HashSet::new());
    let mut outer = 0;
    for block in doc.subtree(section) {
        present.insert(note_key(doc.slice(&block.text)));
        if block.parent.is_none() {
            outer = block.start;
            present.insert(note_key(&doc.text()[block.text.start..block.end]));
            headlines.extend(block.is_bullet().then(|| (note_key(doc.slice(&block.text)), block)));
        } else {
            details.insert((outer, note_key(doc.slice(&block.text))));
        }
    }
    let (mut edits, mut new) = (Vec::new(), Vec::new());
    for text in texts.iter().map(|text| text.trim()) {
        let is_one_entry = text.starts_with("- ") && !text.contains("\n-");
        let text = literal::entry(if is_one_entry { &text[2..] } else { text }, "");
        let (headline, nested) = text.split_once('\n').unwrap_or((&text, ""));
        let known = headlines
            .get(&note_key(headline))
            .filter(|_| nested.lines().all(|line| line.starts_with("- ")));
        match known {
            _ if !present.insert(note_key(&text)) => {}
            Some(block) => {
                let indent = Bullets::indent_under(&doc.text()[doc.line_at(block.start).start..block.text.start]);
                let unknown = nested
                    .lines()
                    .filter(|line| details.insert((block.start, note_key(&line[2..]))));
                let lines: Vec<_> = unknown.map(|line| format!("{indent}{line}")).collect();
                edits.extend((!lines.is_empty()).then(|| doc.insert_after(block.end, &lines.join("\n"), false)));
            }
            None => new.push(text),
        }
    }
    edits.extend((!new.is_empty()).then(|| sections::append_bullets(doc, section, &new)));
    edits
}
