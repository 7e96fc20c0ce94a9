//! A file as a tree of whole lines. Every byte is in exactly one node's gap or own text, or in the tail.

use std::collections::HashMap;

use super::fields::Fields;
use super::shape::{HandoffTime, SectionPurpose, Shape};
use crate::markdown::{Block, Document, Kind, front_matter, inline};
use crate::task::keys::{note_key, row_key};
use crate::task::{handoffs, heading_status, ids, items};
use crate::text::{self, fingerprint};
use crate::vocabulary::{Topic, Vocabulary, dates};

/// Entries nested deeper than this become siblings, which bounds the recursion.
const MAX_DEPTH: usize = 24;
/// Only the first columns name a row, and a vast header must not be read again for each row.
const MAX_HEADER_BYTES: usize = 300;
/// The name of a node with a `Last Updated` date, whatever the date.
const DATE_STAMP: &str = "last updated";

#[derive(Debug)]
pub struct Node<'a> {
    pub shape: Shape,
    /// The blank lines above the node.
    pub gap: &'a str,
    /// The node's lines up to its first child.
    pub own: &'a str,
    /// The node's lines with all its children.
    pub whole: &'a str,
    /// What the node is recognised by: its shape and its text, without state and id.
    pub key: u64,
    /// What the key is made from, where that is not the text.
    pub name: Option<String>,
    pub id: Option<&'a str>,
    /// The node holds a `Last Updated` date.
    pub is_date_stamp: bool,
    pub children: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    pub fn fields(&self) -> Fields<'a> {
        Fields::of(self.shape, self.own)
    }
}

pub struct NodeTree<'a> {
    pub nodes: Vec<Node<'a>>,
    /// The blank lines that end the file.
    pub tail: &'a str,
}

/// Where a node starts, before its extent is known.
struct NodeStart {
    offset: usize,
    depth: usize,
    shape: Shape,
    /// What the node is recognised by, where that is not its text.
    name: Option<String>,
}

pub fn read<'a>(doc: &'a Document, has_handoffs: bool, vocabulary: &Vocabulary) -> NodeTree<'a> {
    let mut starts = front_matter_starts(doc);
    push_block_starts(doc, &section_purposes(doc, has_handoffs, vocabulary), &mut starts);
    let mut builder = TreeBuilder {
        doc,
        starts: &starts,
        next: 0,
        consumed: 0,
    };
    let nodes = builder.read_siblings(0);
    NodeTree {
        nodes,
        tail: &doc.text()[builder.consumed..],
    }
}

fn front_matter_starts(doc: &Document) -> Vec<NodeStart> {
    let Some(body) = front_matter::body(doc) else {
        return Vec::new();
    };
    let setting = |offset, name: &str| NodeStart {
        offset,
        depth: 1,
        shape: Shape::Setting,
        name: Some(name.to_owned()),
    };
    let mut starts = vec![NodeStart {
        offset: 0,
        depth: 0,
        shape: Shape::FrontMatter,
        name: Some(String::new()),
    }];
    for line in doc.lines_in(body.clone()) {
        if let Some((name, _)) = doc.slice(&line).split_once(':')
            && name.starts_with(char::is_alphanumeric)
        {
            starts.push(setting(line.start, name));
        }
    }
    // The closing line is a setting without a name.
    starts.push(setting(body.end, ""));
    starts
}

/// The purpose of each of the document's sections.
fn section_purposes(doc: &Document, has_handoffs: bool, vocabulary: &Vocabulary) -> Vec<SectionPurpose> {
    let mut handoff_times = HashMap::new();
    if has_handoffs {
        for handoff in handoffs::blocks(doc) {
            let written = HandoffTime {
                date: handoff.date,
                time: handoff.time,
            };
            handoff_times.insert(handoff.section, written);
        }
    }
    let mut purposes = Vec::with_capacity(doc.sections().len());
    for (index, section) in doc.sections().iter().enumerate() {
        purposes.push(match handoff_times.get(&index) {
            Some(&written) => SectionPurpose::Handoff(written),
            None => match vocabulary.plain_topic(&section.title) {
                Some(Topic::Goal | Topic::State | Topic::Next | Topic::ErrorSignature) => SectionPurpose::Statement,
                _ => SectionPurpose::List,
            },
        });
    }
    purposes
}

fn push_block_starts(doc: &Document, purposes: &[SectionPurpose], starts: &mut Vec<NodeStart>) {
    let stamps = dates::stamps(doc);
    let mut depths: Vec<usize> = Vec::with_capacity(doc.blocks().len());
    for (index, block) in doc.blocks().iter().enumerate() {
        let depth = enclosing_block(doc, index).map_or(0, |outer| (depths[outer] + 1).min(MAX_DEPTH));
        depths.push(depth);
        let offset = doc.line_at(block.start).start;
        // Of several blocks that start on one line, only the first makes a node.
        if starts.last().is_some_and(|last| last.offset >= offset) {
            continue;
        }
        let mut start = NodeStart {
            offset,
            depth,
            shape: Shape::Verbatim,
            name: None,
        };
        match block.kind {
            Kind::Heading => {
                start.shape = Shape::Section {
                    level: doc.sections()[block.section].level,
                    purpose: purposes[block.section],
                };
            }
            Kind::Bullet { .. } => start.shape = Shape::Bullet,
            Kind::Paragraph => start.shape = Shape::Paragraph,
            Kind::Row { header } if header == index => {
                start.shape = Shape::Table;
                start.name = Some(text::key(&doc.plain(block)));
            }
            Kind::Row { header } => describe_row(doc, &doc.blocks()[header], block, &mut start),
            Kind::Fence { .. } | Kind::IndentedCode | Kind::Html | Kind::Rule => {}
        }
        if stamps.iter().any(|stamp| block.text.contains(&stamp.range.start)) {
            start.name = Some(DATE_STAMP.to_owned());
        }
        starts.push(start);
    }
}

/// The heading, bullet or table header that the block at `index` is a child of.
fn enclosing_block(doc: &Document, index: usize) -> Option<usize> {
    let block = &doc.blocks()[index];
    let section = &doc.sections()[block.section];
    match block.kind {
        Kind::Heading => doc.sections()[section.parent?].heading,
        Kind::Row { header } if header != index => Some(header),
        _ => block.parent.or(section.heading),
    }
}

/// Sets the shape and the name of a row. Where the first column only counts the rows, the second names them.
fn describe_row(doc: &Document, header: &Block, row: &Block, start: &mut NodeStart) {
    let header = doc.slice(&header.text);
    let header = &header[..header.floor_char_boundary(MAX_HEADER_BYTES)];
    let row = doc.slice(&row.text);
    if first_column_counts(header)
        && let Some(second_cell) = inline::cells(row).get(1)
    {
        start.shape = Shape::Row { numbered: true };
        start.name = Some(note_key(&row[second_cell.clone()]));
    } else {
        start.shape = Shape::Row { numbered: false };
        start.name = Some(row_key(header, row));
    }
}

fn first_column_counts(header: &str) -> bool {
    let is_number_sign = inline::cells(header)
        .first()
        .is_some_and(|cell| &header[cell.clone()] == "#");
    is_number_sign || items::status_columns(header).is_some_and(|columns| columns.names == [0, 1])
}

struct TreeBuilder<'a, 's> {
    doc: &'a Document,
    starts: &'s [NodeStart],
    /// The index of the next start to read.
    next: usize,
    /// Where the own text of the last node that was read ends.
    consumed: usize,
}

impl<'a> TreeBuilder<'a, '_> {
    fn read_siblings(&mut self, depth: usize) -> Vec<Node<'a>> {
        let text = self.doc.text();
        let mut nodes = Vec::new();
        while let Some(start) = self.starts.get(self.next)
            && start.depth >= depth
        {
            self.next += 1;
            let gap = &text[self.consumed..start.offset];
            self.consumed = self.end_before_next_start().max(start.offset);
            let own = &text[start.offset..self.consumed];
            let children = self.read_siblings(start.depth + 1);
            let fields = Fields::of(start.shape, own);
            let id = certain_id(start.shape, &fields);
            nodes.push(Node {
                shape: start.shape,
                gap,
                own,
                whole: &text[start.offset..self.consumed],
                key: node_key(start, own, &fields),
                name: start.name.clone(),
                id,
                is_date_stamp: start.name.as_deref() == Some(DATE_STAMP),
                children,
            });
        }
        nodes
    }

    /// The end of the last line with content before the next start, or before the end of the file.
    fn end_before_next_start(&self) -> usize {
        let text = self.doc.text();
        let limit = self.starts.get(self.next).map_or(text.len(), |start| start.offset);
        match text[..limit].trim_end().len() {
            0 => 0,
            end => self.doc.next_line(end),
        }
    }
}

/// A node's id, where that is surely a label and not a word of its text.
fn certain_id<'a>(shape: Shape, fields: &Fields<'a>) -> Option<&'a str> {
    let id = fields.id();
    let is_label = match shape {
        _ if id.is_empty() => false,
        Shape::Row { .. } => true,
        Shape::Bullet if !fields.has_mark() => is_hypothesis(id),
        _ => !fields.id_is_ambiguous,
    };
    if is_label { Some(id) } else { None }
}

/// The leading label keeps apart nodes of different kinds that have the same words.
fn node_key(start: &NodeStart, own: &str, fields: &Fields) -> u64 {
    let key = match (start.shape, &start.name) {
        (shape, Some(name)) => format!("named {} {name}", kind_label(shape)),
        (Shape::Section { .. }, None) => {
            format!(
                "section {}",
                heading_status::name_key(&inline::plain(fields.id_and_words()))
            )
        }
        (Shape::Bullet, None) => match certain_id(start.shape, fields) {
            Some(_) => format!("bullet {}", note_key(&fields.words())),
            None => format!("bullet {}", note_key(fields.id_and_words())),
        },
        (Shape::Paragraph, None) => format!("paragraph {}", note_key(own)),
        (_, None) => format!("verbatim {}", own.split_whitespace().collect::<Vec<_>>().join(" ")),
    };
    fingerprint(key.as_bytes())
}

fn kind_label(shape: Shape) -> &'static str {
    match shape {
        Shape::FrontMatter => "front-matter",
        Shape::Setting => "setting",
        Shape::Section { .. } => "section",
        Shape::Bullet => "bullet",
        Shape::Table => "table",
        Shape::Row { .. } => "row",
        Shape::Paragraph | Shape::Verbatim => "text",
    }
}

pub fn is_hypothesis(id: &str) -> bool {
    let (series, _) = ids::split(id);
    series == "H"
}

/// The text of a run of siblings.
pub fn text_of(nodes: &[Node]) -> String {
    nodes.iter().flat_map(|node| [node.gap, node.whole]).collect()
}
