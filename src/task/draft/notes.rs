//! Replacing, appending and removing notes in the context file.

use std::collections::HashSet;

use anyhow::Result;

use super::{Draft, require_text, sections, tables};
use crate::error::fail;
use crate::markdown::{Block, Document, Edit, Kind, fingerprint, inline, literal};
use crate::task::{Entry, Role, Topic, dates, items, select};

/// A section longer than this is someone's work, and is kept when it is replaced.
const MOST_OVERWRITTEN: usize = 500;
const SEAL: &str = "<!-- devdocs: saved ";

/// The comment under a long text that devdocs wrote. It stops matching once someone edits that text.
fn seal(text: &str) -> String {
    format!("{SEAL}{:08x} -->", fingerprint(text.split_whitespace().collect::<String>().as_bytes()) as u32)
}

/// What two notes are compared by. Unlike an item's key it keeps all punctuation, which may be the whole point.
pub fn note_key(source: &str) -> String {
    plain_note_key(&inline::plain(source))
}

/// The same for a text that is already plain. Making it plain again would take its `<!--` for a comment.
pub fn plain_note_key(plain: &str) -> String {
    plain.to_lowercase().replace('`', "").trim_end_matches('.').to_owned()
}

impl Draft<'_> {
    /// The section with this heading or with its topic, made if there is none.
    pub(super) fn section(&mut self, role: Role, heading: &str) -> Result<usize> {
        require_text(heading, "the section")?;
        self.require(role);
        let title = literal::line(heading.trim_start_matches(['#', ' ']));
        let plain = inline::plain(&title);
        let find = |draft: &Self| {
            let (doc, vocabulary) = (draft.doc(role), draft.vocabulary);
            let topic =
                vocabulary.plain_topic(&plain).filter(|topic| !matches!(topic, Topic::Session | Topic::Earlier));
            let home = topic.and_then(|topic| vocabulary.home(doc, topic));
            let key = inline::key(&plain);
            let mut named =
                (1..doc.sections().len()).filter(|&section| inline::key(&doc.sections()[section].title) == key);
            match topic {
                // "Design Decisions" goes to a section of that name before it goes to "Decisions".
                Some(topic) if inline::key(topic.heading()) != key => {
                    named.find(|&section| !vocabulary.is_earlier(doc, section)).or(home)
                }
                Some(_) => home,
                None => named.next(),
            }
        };
        if let Some(section) = find(self) {
            return Ok(section);
        }
        self.edit(role, vec![sections::create(self.doc(role), self.vocabulary, &title)])?;
        find(self).ok_or_else(|| fail(format!("cannot make a section named {heading:?}"), "choose another name"))
    }

    pub(super) fn replace(&mut self, topic: Topic, text: &str) -> Result<()> {
        require_text(text, topic.heading())?;
        let section = self.section(Role::Context, topic.heading())?;
        let doc = self.doc(Role::Context);
        let text = literal::block(text);
        let sealed =
            if text.chars().count() > MOST_OVERWRITTEN { format!("{text}\n\n{}", seal(&text)) } else { text.clone() };
        // Comments under the heading are guidance, and stay.
        let is_guidance = |block: &&Block| block.kind == Kind::Html && doc.slice(&block.text).starts_with("<!--");
        let blocks = sections::without_footer(doc, doc.subtree(section));
        let content = &blocks[blocks.iter().take_while(is_guidance).count()..];
        let end = sections::subtree_end(doc, section);
        let Some(first) = content.first() else {
            let edit = doc.insert_after(end, &sealed, true);
            return self.save(topic.heading(), vec![edit]);
        };
        let old = doc.line_at(first.start).start..end;
        let (old_text, old_seal) = doc.slice(&old).split_at(doc.slice(&old).rfind(SEAL).unwrap_or(old.len()));
        if old_text.split_whitespace().eq(text.split_whitespace()) {
            return Ok(());
        }
        let holds = |offset: usize| old.contains(&offset);
        let precious = old_text.trim().chars().count() > MOST_OVERWRITTEN
            || content.iter().any(|block| block.kind == Kind::Heading)
            || items::boxes(doc).iter().any(|written| holds(written.mark.start))
            || dates::stamps(doc).iter().any(|stamp| holds(stamp.range.start));
        let edit = if precious && old_seal.trim_end() != seal(old_text) {
            let title = format!("Earlier {} ({})", topic.heading(), self.now.date());
            let edit = doc.insert_before(
                first.start,
                &format!("{sealed}\n\n{} {title}", "#".repeat(doc.sections()[section].level)),
            );
            self.receipt.changes.push(format!("kept the old text under {title:?}"));
            edit
        } else {
            doc.replace_blocks(old, &sealed)
        };
        self.save(topic.heading(), vec![edit])
    }

    fn save(&mut self, heading: &str, edits: Vec<Edit>) -> Result<()> {
        if !edits.is_empty() {
            self.receipt.save(heading);
        }
        self.edit(Role::Context, edits)
    }

    pub(super) fn append(&mut self, heading: &str, entries: &[Entry]) -> Result<()> {
        let topic = self.vocabulary.plain_topic(heading);
        if topic == Some(Topic::Hypotheses) {
            return entries.iter().try_for_each(|entry| self.hypothesis_entry(entry));
        }
        let section = self.section(Role::Context, heading)?;
        let entries = &tables::with_endpoint_rows(self.doc(Role::Context), section, entries);
        let texts: Vec<&str> = entries
            .iter()
            .filter_map(|entry| if let Entry::Text(text) = entry { Some(text.as_str()) } else { None })
            .collect();
        texts.iter().try_for_each(|text| require_text(text, heading))?;
        let title = self.doc(Role::Context).sections()[section].title.clone();
        for entry in entries {
            if let Entry::Table { header, rows } = entry {
                self.save(&title, tables::merge(self.doc(Role::Context), section, header.as_deref(), rows)?)?;
            }
        }
        let doc = self.doc(Role::Context);
        let mut present = HashSet::new();
        for block in doc.subtree(section) {
            present.insert(note_key(doc.slice(&block.text)));
            present.extend(block.parent.is_none().then(|| note_key(&doc.text()[block.text.start..block.end])));
        }
        let unmarked = |text: &str| {
            let text = text.trim();
            let is_one_entry = text.starts_with("- ") && !text.contains("\n-");
            literal::entry(if is_one_entry { &text[2..] } else { text }, "")
        };
        let new: Vec<String> = texts.into_iter().map(unmarked).filter(|text| present.insert(note_key(text))).collect();
        let edits = (!new.is_empty()).then(|| sections::append_bullets(doc, section, &new));
        self.save(&title, edits.into_iter().collect())
    }

    pub(super) fn remove_note(&mut self, words: &str) -> Result<()> {
        require_text(words, "the note")?;
        let doc = self.doc(Role::Context);
        let notes = self.notes(doc);
        let found = select::by_words(words, notes.iter().map(|block| [inline::key(&doc.plain(block))]));
        let describe = |block: &Block| {
            format!("{:?} under {}", inline::shorten(&doc.plain(block), 72), doc.sections()[block.section].title)
        };
        let block = match found[..] {
            [one] => notes[one],
            [] => {
                return Err(fail(
                    format!("no note of {} holds {words:?}", self.task.name),
                    format!("`devdocs continue {}` shows the notes", self.task.argument),
                ));
            }
            _ => {
                let listed: String =
                    found.iter().take(10).map(|&index| format!("\n  {}", describe(notes[index]))).collect();
                return Err(fail(
                    format!("{} notes hold {words:?}:{listed}", found.len()),
                    "nothing was written; give words that only one of them has",
                ));
            }
        };
        let mut removal = doc.remove_lines(&(block.start..block.end));
        // A note that stood alone takes one of its two blank lines along.
        let is_blank = |offset: usize| doc.slice(&doc.line_at(offset)).trim().is_empty();
        if let Some(above) = doc
            .lines_in(0..removal.range.start)
            .last()
            .filter(|above| is_blank(above.start) && is_blank(removal.range.end))
        {
            removal.range.start = above.start;
        }
        self.receipt.changes.push(format!("removed {}", describe(block)));
        self.edit(Role::Context, vec![removal])
    }

    /// The blocks that are notes in force: no items, dates, table headers or history.
    fn notes<'d>(&self, doc: &'d Document) -> Vec<&'d Block> {
        let checklist = &self.task.checklist;
        let own_items = checklist.items.iter().filter(|_| checklist.source == Role::Context).map(|item| &item.written);
        let counted: HashSet<usize> =
            checklist.echoes.iter().map(|echo| &echo.written).chain(own_items).map(|written| written.block).collect();
        let is_history = |section| {
            self.vocabulary.is_earlier(doc, section)
                || self.vocabulary.plain_topic(&doc.sections()[section].title) == Some(Topic::Contributors)
        };
        let history: Vec<bool> = (0..doc.sections().len()).map(is_history).collect();
        let stamps = dates::stamps(doc);
        let is_note = |&(index, block): &(usize, &Block)| {
            block.is_prose()
                && ![Kind::Heading, Kind::Row { header: index }].contains(&block.kind)
                && !counted.contains(&index)
                && !history[block.section]
                && !stamps.iter().any(|stamp| block.text.contains(&stamp.range.start))
        };
        doc.blocks().iter().enumerate().filter(is_note).map(|(_, block)| block).collect()
    }
}
