//! A `--from` note, read as changes. It uses the same headings as the files.

use std::collections::HashMap;

use crate::markdown::{Block, Document, Edit, Kind, splice};
use crate::task::items::{self, Checkbox};
use crate::task::{Change, NewItem, NoteEntry, State};
use crate::text;
use crate::vocabulary::{Topic, Vocabulary, dates};

/// Where text with no heading goes.
const DEFAULT_HEADING: &str = "Notes";
const REPLACED: [Topic; 3] = [Topic::State, Topic::Next, Topic::ErrorSignature];

pub fn changes(note: &Document, vocabulary: &Vocabulary) -> Vec<Change> {
    let note = Document::new(text::with_lf(note.text()));
    let note = &with_labels_as_headings(&note, vocabulary);
    let boxes = items::boxes(note);
    let mut changes = Vec::new();
    if !boxes.is_empty() {
        changes.push(Change::Boxes(new_items(note, &boxes, vocabulary)));
    }
    let rest = without_boxes(note, &boxes, vocabulary);
    let mut parts: Vec<(usize, Vec<usize>)> = Vec::new();
    for section in 0..rest.sections().len() {
        let owner = owner(&rest, section, vocabulary);
        match parts.last_mut().filter(|(last, _)| *last == owner) {
            Some((_, sections)) => sections.push(section),
            None => parts.push((owner, vec![section])),
        }
    }
    // Where in `changes` each replaced topic is.
    let mut positions: HashMap<Topic, usize> = HashMap::new();
    for (owner, sections) in parts {
        let title = &rest.sections()[owner].title;
        let topic = vocabulary.plain_topic(title);
        if let Some(topic) = topic.filter(|topic| REPLACED.contains(topic)) {
            let text = prose(&rest, owner, &sections);
            // A heading that occurs twice in the note adds to its first part.
            match positions.get(&topic).map(|&position| &mut changes[position]) {
                _ if text.is_empty() => {}
                Some(Change::Replace { text: earlier, .. }) => earlier.push_str(&format!("\n\n{text}")),
                _ => {
                    positions.insert(topic, changes.len());
                    changes.push(Change::Replace { topic, text });
                }
            }
            continue;
        }
        let entries: Vec<NoteEntry> = sections
            .iter()
            .flat_map(|&section| entries(&rest, section, section != owner))
            .collect();
        let is_title = rest.is_title(owner) && topic.is_none() && !rest.sections()[owner].nested.is_empty();
        if !entries.is_empty() {
            changes.push(Change::Append {
                heading: if title.is_empty() || is_title {
                    DEFAULT_HEADING
                } else {
                    title
                }
                .to_owned(),
                entries,
            });
        }
    }
    changes
}

/// Where no heading says what a text is, a line that starts with "**Next Steps:**" or the like stands for one.
fn with_labels_as_headings(note: &Document, vocabulary: &Vocabulary) -> Document {
    let is_loose = |block: &&Block| {
        block.kind == Kind::Paragraph
            && block.parent.is_none()
            && vocabulary
                .plain_topic(&note.sections()[owner(note, block.section, vocabulary)].title)
                .is_none()
    };
    let edit = |line: std::ops::Range<usize>| {
        let (label, rest) = note.slice(&line).strip_prefix("**")?.split_once("**")?;
        let (label, rest) = (label.trim_end_matches(':'), rest.trim_start_matches([':', ' ']));
        vocabulary
            .plain_topic(label)
            .map(|_| Edit::new(line.start..line.end - rest.len(), format!("## {label}\n")))
    };
    let mut edits: Vec<Edit> = note
        .blocks()
        .iter()
        .filter(is_loose)
        .flat_map(|block| note.lines_in(block.text.clone()))
        .filter_map(edit)
        .collect();
    Document::new(splice(note.text(), &mut edits))
}

/// The section whose heading says where a section's text goes: the nearest with a topic, else the outermost.
fn owner(note: &Document, section: usize, vocabulary: &Vocabulary) -> usize {
    let has_topic = |&section: &usize| vocabulary.plain_topic(&note.sections()[section].title).is_some();
    let lineage = std::iter::successors(Some(section), |&inner| note.sections()[inner].parent);
    lineage
        .clone()
        .find(has_topic)
        .or(note.ancestry(section).last())
        .unwrap_or(section)
}

fn new_items(note: &Document, boxes: &[Checkbox], vocabulary: &Vocabulary) -> Vec<NewItem> {
    let phase = |section: usize| {
        let title = &note.sections()[section].title;
        let generic = title.is_empty()
            || vocabulary.plain_topic(title).is_some()
            || State::of_words(title).is_some()
            || text::key(title) == "notes";
        (!generic).then(|| title.clone())
    };
    let phases: Vec<_> = (0..note.sections().len()).map(phase).collect();
    let item = |written: &Checkbox| {
        let block = &note.blocks()[written.block];
        let depth = if let Kind::Bullet { depth, .. } = block.kind {
            depth
        } else {
            0
        };
        NewItem {
            text: written.text.clone(),
            phase: phases[block.section].clone(),
            state: written.state,
            depth,
        }
    };
    boxes.iter().map(item).collect()
}

/// The note without its date and its checkboxes. One that is a next step, or has notes nested in it, stays as a bullet.
fn without_boxes(note: &Document, boxes: &[Checkbox], vocabulary: &Vocabulary) -> Document {
    let blocks = note.blocks();
    let mut kept = vec![true; blocks.len()];
    for written in boxes {
        let owner = owner(note, blocks[written.block].section, vocabulary);
        kept[written.block] =
            !written.state.is_closed() && vocabulary.plain_topic(&note.sections()[owner].title) == Some(Topic::Next);
    }
    for (index, block) in blocks.iter().enumerate().rev() {
        if let Some(parent) = block.parent {
            kept[parent] |= kept[index];
        }
    }
    let edit = |written: &Checkbox| {
        let block = &blocks[written.block];
        let after_box = &note.text()[written.mark.end + 1..block.text.end];
        if kept[written.block] {
            Edit::new(block.text.start..block.text.end - after_box.trim_start().len(), "")
        } else {
            note.remove_lines(&(block.start..block.text.end))
        }
    };
    let mut edits: Vec<Edit> = boxes.iter().map(edit).collect();
    let is_alone = |range: &std::ops::Range<usize>| {
        note.block_at(range.start)
            .is_some_and(|block| block.kind == Kind::Paragraph && block.parent.is_none())
            && note.line_at(range.start).end <= range.end + 2
    };
    edits.extend(
        dates::stamps(note)
            .iter()
            .filter(|stamp| is_alone(&stamp.range))
            .map(|stamp| note.remove_lines(&stamp.range)),
    );
    Document::new(splice(note.text(), &mut edits))
}

/// A section's outermost blocks, without comments and rules.
fn content(note: &Document, section: usize) -> impl Iterator<Item = &Block> {
    note.body(section)
        .iter()
        .filter(move |block| block.parent.is_none() && block.kind != Kind::Rule && !note.is_comment(block))
}

/// The text of `sections` as one body. Subheadings become bold labels, so that it can be replaced as a whole later.
fn prose(note: &Document, owner: usize, sections: &[usize]) -> String {
    let mut parts = Vec::new();
    for &section in sections {
        let blocks: Vec<&Block> = content(note, section).collect();
        if let (Some(first), Some(last)) = (blocks.first(), blocks.last()) {
            parts.extend((section != owner).then(|| format!("**{}**", note.sections()[section].title)));
            parts.push(note.text()[note.line_at(first.start).start..last.end].to_owned());
        }
    }
    parts.join("\n\n")
}

/// A section's entries. A subsection is one entry, with its heading first.
fn entries(note: &Document, section: usize, is_subsection: bool) -> Vec<NoteEntry> {
    if is_subsection {
        let body = prose(note, section, &[section]);
        return (!body.is_empty())
            .then(|| NoteEntry::Text(format!("**{}**\n{body}", note.sections()[section].title)))
            .into_iter()
            .collect();
    }
    let mut entries = Vec::new();
    let mut introduced = false;
    for block in content(note, section) {
        let source = &note.text()[block.start..block.end];
        match (block.kind, entries.last_mut()) {
            (Kind::Row { header }, Some(NoteEntry::Table { rows, .. }))
                if note.blocks()[header].start != block.start =>
            {
                rows.push(source.to_owned())
            }
            (Kind::Row { .. }, _) => entries.push(NoteEntry::Table {
                header: Some(source.to_owned()),
                rows: Vec::new(),
            }),
            (Kind::Bullet { .. }, Some(NoteEntry::Text(text))) if introduced => text.push_str(&format!("\n{source}")),
            (Kind::Bullet { .. }, _) => entries.extend(
                Some(unindented(note, block))
                    .filter(|text| !text.is_empty())
                    .map(NoteEntry::Text),
            ),
            (Kind::Fence { .. }, Some(NoteEntry::Text(text))) => text.push_str(&format!("\n{source}")),
            _ => entries.extend(NoteEntry::of_text(source)),
        }
        // A paragraph that ends in a colon keeps its list.
        introduced = if block.is_bullet() {
            introduced
        } else {
            source.trim_end_matches(['*', ' ']).ends_with(':')
        };
    }
    entries
}

/// A bullet with all that is nested in it, without its marker and its indent.
fn unindented(note: &Document, bullet: &Block) -> String {
    let indent = note.text()[note.line_at(bullet.start).start..bullet.text.start]
        .chars()
        .count();
    let source = &note.text()[bullet.text.start..bullet.end];
    let lines = source
        .split('\n')
        .map(|line| &line[line.bytes().take(indent).take_while(|&byte| byte == b' ').count()..]);
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}
