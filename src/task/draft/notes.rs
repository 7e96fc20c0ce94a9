//! Replacing, appending and removing notes in the context file.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::sections::Bullets;
use super::{Draft, require_text, sections, tables};
use crate::error::fail;
use crate::markdown::{Block, Document, Edit, Kind, fingerprint, inline, literal};
use crate::task::{Entry, Role, Topic, dates, items, says_nothing};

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
    // Case tells `rm -r` from `rm -R`, and one path from another.
    let fold = |word: &str| if word.contains('/') { word.to_owned() } else { word.to_lowercase() };
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 { part.to_owned() } else { part.split_inclusive(' ').map(fold).collect() }
    };
    let key: String = plain.split('`').enumerate().map(part).collect();
    Some(key.trim_end_matches('.')).filter(|key| !key.is_empty()).unwrap_or(plain).to_owned()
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
                let doc = self.doc(Role::Context);
                let edits = tables::merge(doc, section, header.as_deref(), rows)?;
                let replaced = edits
                    .iter()
                    .filter(|edit| !edit.range.is_empty())
                    .map(|edit| inline::plain(doc.slice(&edit.range)));
                let lines: Vec<_> =
                    replaced.map(|row| format!("replaced the row {}", inline::shorten(&row, 100))).collect();
                self.receipt.changes.extend(lines);
                self.save(&title, edits)?;
            }
        }
        let doc = self.doc(Role::Context);
        let has_entries = doc.subtree(section).iter().any(|block| block.is_prose() && !says_nothing(&doc.plain(block)));
        if topic == Some(Topic::Blockers)
            && has_entries
            && !texts.is_empty()
            && texts.iter().all(|text| says_nothing(&inline::plain(text)))
        {
            self.receipt
                .warnings
                .push(format!("{title} still lists earlier ones; --remove-note takes out one that is resolved"));
            return Ok(());
        }
        self.save(&title, additions(doc, section, &texts))
    }
}

/// Adds the entries that the section lacks. One that it has gets only the nested lines that are new.
fn additions(doc: &Document, section: usize, texts: &[&str]) -> Vec<Edit> {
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
        let known = headlines.get(&note_key(headline)).filter(|_| nested.lines().all(|line| line.starts_with("- ")));
        match known {
            _ if !present.insert(note_key(&text)) => {}
            Some(block) => {
                let indent = Bullets::indent_under(&doc.text()[doc.line_at(block.start).start..block.text.start]);
                let unknown = nested.lines().filter(|line| details.insert((block.start, note_key(&line[2..]))));
                let lines: Vec<_> = unknown.map(|line| format!("{indent}{line}")).collect();
                edits.extend((!lines.is_empty()).then(|| doc.insert_after(block.end, &lines.join("\n"), false)));
            }
            None => new.push(text),
        }
    }
    edits.extend((!new.is_empty()).then(|| sections::append_bullets(doc, section, &new)));
    edits
}
