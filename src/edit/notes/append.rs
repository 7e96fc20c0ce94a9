//! Appending entries and table rows to sections of the context file, many sections in one edit.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use super::{endpoints, tables};
use crate::advice::{Argument, advice};
use crate::edit::{Editor, lists, require_text};
use crate::markdown::{Block, Document, Edit, inline, literal};
use crate::task::keys::note_key;
use crate::task::{Change, Effect, NoteEntry, Role};
use crate::vocabulary::{Topic, says_nothing};

const BULLET: &str = "- ";

/// Entries, and the heading that they were given under.
pub struct Addition<'a> {
    pub heading: &'a str,
    pub entries: &'a [NoteEntry],
}

/// All that one section is to get. Appending makes no heading, so the section's index holds from edit to edit.
struct SectionEntries {
    section: usize,
    entries: Vec<NoteEntry>,
}

/// A note's table that waits to be merged into a section.
struct PendingTable<'a> {
    section: usize,
    header: Option<&'a str>,
    rows: &'a [String],
}

impl Editor<'_> {
    pub(in crate::edit) fn append(&mut self, heading: &str, entries: &[NoteEntry]) -> Result<()> {
        if self.is_hypotheses_heading(heading) {
            return self.log_hypotheses_of_note(entries);
        }
        if self.says_no_blockers(heading, entries) {
            let section = self.find_or_make_section(Role::Context, heading)?;
            let doc = self.doc(Role::Context);
            let is_blocker = |block: &Block| block.is_prose() && !says_nothing(&doc.plain(block));
            // "None" under a list of blockers would contradict it.
            if doc.subtree(section).iter().any(is_blocker) {
                let warning = advice![
                    format!("{} still lists earlier ones; ", doc.sections()[section].title),
                    Argument::Flag("remove-note"),
                    " takes out one that is resolved",
                ];
                self.receipt.warnings.push(warning);
                return Ok(());
            }
        }
        self.append_all(&[Addition { heading, entries }])
    }

    /// Whether the change appends entries that need none of the special care in `append`.
    pub(in crate::edit) fn is_plain_addition(&self, change: &Change) -> bool {
        let Change::Append { heading, entries } = change else {
            return false;
        };
        !self.is_hypotheses_heading(heading) && !self.says_no_blockers(heading, entries)
    }

    fn is_hypotheses_heading(&self, heading: &str) -> bool {
        self.vocabulary.plain_topic(heading) == Some(Topic::Hypotheses)
    }

    /// Whether the entries say no more than "None" under Blockers.
    fn says_no_blockers(&self, heading: &str, entries: &[NoteEntry]) -> bool {
        let says_none = |entry: &NoteEntry| match entry {
            NoteEntry::Text(text) => !text.trim().is_empty() && says_nothing(&inline::plain(text)),
            NoteEntry::Table { .. } => false,
        };
        self.vocabulary.plain_topic(heading) == Some(Topic::Blockers)
            && !entries.is_empty()
            && entries.iter().all(says_none)
    }

    pub(in crate::edit) fn append_all(&mut self, additions: &[Addition]) -> Result<()> {
        let groups = self.group_by_section(additions)?;
        let with_changed_table = self.merge_tables(&groups)?;

        let doc = self.doc(Role::Context);
        // Outer sections go first: a detail for a subsection's last entry must precede that subsection's new entries.
        let mut edits_by_section = BTreeMap::new();
        let mut saved_headings = Vec::new();
        for SectionEntries { section, entries } in &groups {
            let edits = append_texts(doc, *section, &texts_of(entries));
            if !edits.is_empty() || with_changed_table.contains(section) {
                saved_headings.push(doc.sections()[*section].title.clone());
            }
            edits_by_section.insert(*section, edits);
        }
        for heading in saved_headings {
            self.record_saved(&heading);
        }
        self.edit(Role::Context, edits_by_section.into_values().flatten().collect())
    }

    /// Gathers the entries by section, in the order in which the sections are first named. Missing sections are made.
    fn group_by_section(&mut self, additions: &[Addition]) -> Result<Vec<SectionEntries>> {
        let headings: Vec<&str> = additions.iter().map(|addition| addition.heading).collect();
        let sections = self.find_or_make_sections(Role::Context, &headings)?;
        let mut groups: Vec<SectionEntries> = Vec::new();
        let mut positions = HashMap::new();
        for (addition, section) in additions.iter().zip(sections) {
            for text in texts_of(addition.entries) {
                require_text(text, addition.heading)?;
            }
            let position = *positions.entry(section).or_insert_with(|| {
                groups.push(SectionEntries {
                    section,
                    entries: Vec::new(),
                });
                groups.len() - 1
            });
            groups[position].entries.extend_from_slice(addition.entries);
        }
        for group in &mut groups {
            if endpoints::has_inventory(self.doc(Role::Context), group.section) {
                group.entries = endpoints::as_rows(&group.entries);
            }
        }
        Ok(groups)
    }

    /// Merges the groups' tables into the file's, and returns the sections that changed.
    fn merge_tables(&mut self, groups: &[SectionEntries]) -> Result<HashSet<usize>> {
        let rounds = table_rounds(self.doc(Role::Context), groups);
        self.count_steps(rounds.len().saturating_sub(1))?;
        let mut changed_sections = HashSet::new();
        for round in rounds {
            let mut edits = Vec::new();
            for table in round {
                for edit in tables::merge(self.doc(Role::Context), table.section, table.header, table.rows)? {
                    changed_sections.insert(table.section);
                    if !edit.range.is_empty() {
                        let old_row = inline::plain(self.doc(Role::Context).slice(&edit.range));
                        self.record(Effect::RowReplaced { old_row });
                    }
                    edits.push(edit);
                }
            }
            self.edit(Role::Context, edits)?;
        }
        Ok(changed_sections)
    }
}

fn texts_of(entries: &[NoteEntry]) -> Vec<&str> {
    entries
        .iter()
        .filter_map(|entry| match entry {
            NoteEntry::Text(text) => Some(text.as_str()),
            NoteEntry::Table { .. } => None,
        })
        .collect()
}

/// The tables, in rounds that can each be one edit. A table must see the rows of those before it in its section, or in
/// a section that it shares text with, so it goes into a later round than they do.
fn table_rounds<'a>(doc: &Document, groups: &'a [SectionEntries]) -> Vec<Vec<PendingTable<'a>>> {
    let mut rounds: Vec<Vec<PendingTable>> = Vec::new();
    // For each section, the first round in which no table touches it.
    let mut first_free_round = vec![0; doc.sections().len()];
    for group in groups {
        let with_subsections = group.section..doc.sections()[group.section].nested.end;
        let touched = &mut first_free_round[with_subsections];
        let mut round = touched.iter().copied().max().unwrap_or(0);
        for entry in &group.entries {
            if let NoteEntry::Table { header, rows } = entry {
                if round == rounds.len() {
                    rounds.push(Vec::new());
                }
                rounds[round].push(PendingTable {
                    section: group.section,
                    header: header.as_deref(),
                    rows,
                });
                round += 1;
            }
        }
        touched.fill(round);
    }
    rounds
}

/// What a section says already, as keys.
#[derive(Default)]
struct KnownNotes<'a> {
    /// Each block's own text, and each outer block with all that is nested in it.
    texts: HashSet<String>,
    /// The outer bullets, by their own text.
    bullets: HashMap<String, &'a Block>,
    /// What is nested in each outer block, by that block's offset.
    details: HashMap<usize, HashSet<String>>,
}

impl<'a> KnownNotes<'a> {
    fn read(doc: &'a Document, section: usize) -> Self {
        let mut known = Self::default();
        let mut outer_offset = 0;
        for block in doc.subtree(section) {
            let key = note_key(doc.slice(&block.text));
            known.texts.insert(key.clone());
            if block.parent.is_some() {
                known.details.entry(outer_offset).or_default().insert(key);
                continue;
            }
            outer_offset = block.start;
            known.texts.insert(note_key(&doc.text()[block.text.start..block.end]));
            if block.is_bullet() {
                known.bullets.insert(key, block);
            }
        }
        known
    }
}

/// Adds the entries that the section lacks. One that it has gets only the nested bullets that are new.
fn append_texts(doc: &Document, section: usize, texts: &[&str]) -> Vec<Edit> {
    let mut known = KnownNotes::read(doc, section);
    let mut edits = Vec::new();
    let mut new_entries = Vec::new();
    for text in texts {
        let entry = literal::entry(without_own_bullet(text.trim()), "");
        if !known.texts.insert(note_key(&entry)) {
            continue;
        }
        let (first_line, nested) = entry.split_once('\n').unwrap_or((&entry, ""));
        let nests_only_bullets = nested.lines().all(|line| line.starts_with(BULLET));
        match known.bullets.get(&note_key(first_line)) {
            Some(bullet) if nests_only_bullets => {
                let details = known.details.entry(bullet.start).or_default();
                let mut new_lines: Vec<&str> = nested.lines().collect();
                new_lines.retain(|line| details.insert(note_key(&line[BULLET.len()..])));
                if !new_lines.is_empty() {
                    edits.push(lists::nest_under(doc, bullet, &new_lines));
                }
            }
            _ => new_entries.push(entry),
        }
    }
    if !new_entries.is_empty() {
        edits.push(lists::append_entries(doc, section, &new_entries));
    }
    edits
}

/// A text that was typed as one bullet, without its marker. A list of several stays as it is.
fn without_own_bullet(text: &str) -> &str {
    match text.strip_prefix(BULLET) {
        Some(rest) if !text.contains("\n-") => rest,
        _ => text,
    }
}
