//! Merge conflicts that new text can settle: those that lie only in Current State and Next Steps.
//!
//! Git's markers may enclose headings and lines that both sides share, so where they stand says little. Each side is
//! read as a whole file instead, and the two files are compared.

use std::ops::Range;

use super::section_ends::subtree_end;
use super::{Role, Task};
use crate::advice::{Advice, Call, Operation, Value, advice};
use crate::markdown::{Document, Edit, splice};
use crate::vocabulary::{Topic, Vocabulary, dates};

/// The sections that are replaced as a whole, each with the flag that does it.
const REPLACEABLE: [(Topic, &str); 2] = [(Topic::State, "state"), (Topic::Next, "next")];

/// A file with conflicts, as each branch would have it.
pub struct Sides {
    pub role: Role,
    pub ours: Document,
    pub theirs: Document,
}

/// A task's conflicts, where new text for some sections would settle them all.
pub struct Settlement {
    pub files: Vec<Sides>,
    /// The sections of the context file that need the new text.
    pub topics: Vec<Topic>,
}

impl Settlement {
    /// `None` where the task has no conflict, or has one that must be resolved by hand.
    pub fn of(task: &Task, vocabulary: &Vocabulary) -> Option<Self> {
        let mut files = Vec::new();
        let mut topics = Vec::new();
        for (role, file) in task.files().filter(|(_, file)| file.doc.conflict().is_some()) {
            let sides = Sides::read(role, &file.doc)?;
            let mut differing = Vec::new();
            if role == Role::Context {
                let all = REPLACEABLE.into_iter().map(|(topic, _)| topic);
                differing.extend(all.filter(|&topic| sides.differ_in(topic, vocabulary)));
            }
            let rest = |doc| text_outside(doc, &differing, vocabulary);
            if role == Role::Plan || !has_same_lines(&rest(&sides.ours), &rest(&sides.theirs)) {
                return None;
            }
            topics.extend(differing);
            files.push(sides);
        }
        (!topics.is_empty()).then_some(Self { files, topics })
    }

    /// The call that settles the conflicts.
    pub fn way_out(&self, task: &Task) -> Advice {
        let mut call = Call::on_task(Operation::Update, &task.argument);
        let mut headings = Vec::new();
        for (topic, flag) in REPLACEABLE {
            if self.topics.contains(&topic) {
                call = call.named(flag, Value::Example("…"));
                headings.push(topic.heading());
            }
        }
        advice![
            format!("the branches disagree only on {}; `", headings.join(" and ")),
            call,
            "` replaces both sides"
        ]
    }
}

impl Sides {
    /// `None` where the markers do not say which lines are whose.
    fn read(role: Role, doc: &Document) -> Option<Self> {
        let mut to_ours = Vec::new();
        let mut to_theirs = Vec::new();
        for conflict in doc.conflicts() {
            let markers = &conflict.markers;
            let signs: String = markers
                .iter()
                .filter_map(|line| doc.slice(line).chars().next())
                .collect();
            if signs != "<=>" && signs != "<|=>" {
                return None;
            }
            let side_after =
                |marker: usize| doc.slice(&(doc.next_line(markers[marker].start)..markers[marker + 1].start));
            let whole = conflict.range.start..doc.next_line(conflict.range.end);
            to_ours.push(Edit::new(whole.clone(), side_after(0)));
            to_theirs.push(Edit::new(whole, side_after(markers.len() - 2)));
        }
        let ours = doc.with_text(splice(doc.text(), &mut to_ours));
        let theirs = doc.with_text(splice(doc.text(), &mut to_theirs));
        let has_nested_conflict = ours.conflict().is_some() || theirs.conflict().is_some();
        (!has_nested_conflict).then_some(Self { role, ours, theirs })
    }

    fn differ_in(&self, topic: Topic, vocabulary: &Vocabulary) -> bool {
        let text = |doc: &Document| {
            let range = section_range(doc, topic, vocabulary).unwrap_or_default();
            doc.slice(&range).to_owned()
        };
        !has_same_lines(&text(&self.ours), &text(&self.theirs))
    }
}

/// The section that `topic` is written to, with its heading.
fn section_range(doc: &Document, topic: Topic, vocabulary: &Vocabulary) -> Option<Range<usize>> {
    let section = vocabulary.section_to_write(doc, topic)?;
    let heading = &doc.blocks()[doc.sections()[section].heading?];
    Some(heading.start..subtree_end(doc, section))
}

/// Each `Last Updated` date, with any time or remark that follows it in its field.
pub fn stamp_fields(doc: &Document) -> Vec<Range<usize>> {
    let field = |date: Range<usize>| {
        let rest = doc.slice(&(date.end..doc.line_at(date.end).end));
        date.start..date.end + rest.find(['|', '·']).unwrap_or(rest.len())
    };
    dates::stamps(doc).into_iter().map(|stamp| field(stamp.range)).collect()
}

/// The file without those sections, and without the dates that saving them writes.
fn text_outside(doc: &Document, topics: &[Topic], vocabulary: &Vocabulary) -> String {
    let mut cuts = stamp_fields(doc);
    cuts.extend(topics.iter().filter_map(|&topic| section_range(doc, topic, vocabulary)));
    // Two branches that replaced one long text on different days have each kept it under their own date.
    for section in doc.sections() {
        if vocabulary.plain_topic(&section.title) == Some(Topic::Earlier)
            && let Some(heading) = section.heading.map(|heading| &doc.blocks()[heading].text)
            && let Some(written) = dates::find(doc.slice(heading))
        {
            cuts.push(heading.start + written.range.start..heading.start + written.range.end);
        }
    }
    cuts.sort_by_key(|cut| cut.start);
    let mut kept = String::new();
    let mut from = 0;
    for cut in cuts {
        kept.push_str(doc.slice(&(from..cut.start.max(from))));
        from = from.max(cut.end);
    }
    kept + &doc.text()[from..]
}

/// Blank lines and line endings do not count.
fn has_same_lines(one: &str, other: &str) -> bool {
    fn lines(text: &str) -> impl Iterator<Item = &str> {
        let all = text.split(['\n', '\r']).map(str::trim_end);
        all.filter(|line| !line.is_empty())
    }
    lines(one).eq(lines(other))
}
