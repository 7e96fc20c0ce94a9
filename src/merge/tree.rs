//! A file as a tree of whole lines. Every byte is in exactly one node's gap or own text, or in the tail.

use std::collections::HashMap;
use std::mem::discriminant;

use jiff::civil::{Date, Time};

use super::fields::Fields;
use crate::markdown::{Block, Document, Kind, front_matter, inline};
use crate::task::keys::{note_key, row_key};
use crate::task::{handoffs, heading_status, ids, items};
use crate::text::{self, fingerprint};
use crate::vocabulary::{Topic, Vocabulary, dates};

/// Entries nested deeper than this become siblings, which bounds the recursion.
const DEEPEST: usize = 24;
/// The name of a node with a `Last Updated` date, whatever the date.
const DATE_STAMP: &str = "last updated";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    FrontMatter,
    /// A key of the front matter, or its closing line.
    Setting,
    Section {
        level: u8,
        purpose: Purpose,
    },
    Bullet,
    /// A header row and the line under it. Its rows are its children.
    Table,
    /// `numbered` if its first cell only counts the rows.
    Row {
        numbered: bool,
    },
    Paragraph,
    /// Code, HTML, a rule or a conflict.
    Verbatim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    List,
    /// It says one thing, as Current State does, so two new versions of it disagree.
    Statement,
    Handoff(Date, Option<Time>),
}

impl Shape {
    pub fn is_like(self, other: Self) -> bool {
        discriminant(&self) == discriminant(&other)
    }

    pub fn is_section(self) -> bool {
        matches!(self, Self::Section { .. })
    }

    pub fn purpose(self) -> Purpose {
        if let Self::Section { purpose, .. } = self {
            purpose
        } else {
            Purpose::List
        }
    }
}

#[derive(Debug)]
pub struct Node<'a> {
    pub shape: Shape,
    /// The blank lines above it.
    pub gap: &'a str,
    /// Its lines up to its first child, and those with all its children.
    pub own: &'a str,
    pub whole: &'a str,
    /// What it is recognised by: its shape and its text, without state and id.
    pub key: u64,
    pub id: Option<&'a str>,
    /// The node holds a `Last Updated` date.
    pub is_date_stamp: bool,
    pub children: Vec<Node<'a>>,
}

pub struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
    /// The blank lines that end the file.
    pub tail: &'a str,
}

/// Where a node starts, before its extent is known.
struct Start {
    offset: usize,
    depth: usize,
    shape: Shape,
    /// Its key, where its text does not give that.
    name: Option<String>,
}

pub fn read<'a>(doc: &'a Document, has_handoffs: bool, vocabulary: &Vocabulary) -> Tree<'a> {
    let mut starts = front_matter_starts(doc);
    block_starts(doc, has_handoffs, vocabulary, &mut starts);
    let text = doc.text();
    // Where the last line with content before `offset` ends.
    let content_end = |offset: usize| match text[..offset].trim_end().len() {
        0 => 0,
        end => doc.next_line(end),
    };
    let ends: Vec<usize> = starts
        .iter()
        .map(|start| start.offset)
        .chain([text.len()])
        .map(content_end)
        .collect();
    let mut builder = Builder {
        text,
        starts: &starts,
        ends: &ends,
        next: 0,
    };
    Tree {
        nodes: builder.siblings(0),
        tail: &text[if starts.is_empty() { 0 } else { ends[starts.len()] }..],
    }
}

fn front_matter_starts(doc: &Document) -> Vec<Start> {
    let Some(body) = front_matter::body(doc) else {
        return Vec::new();
    };
    let start = |offset, depth, shape, name: &str| Start {
        offset,
        depth,
        shape,
        name: Some(name.to_owned()),
    };
    let settings = doc.lines_in(body.clone()).filter_map(|line| {
        let (name, _) = doc
            .slice(&line)
            .split_once(':')
            .filter(|(name, _)| name.starts_with(char::is_alphanumeric))?;
        Some(start(line.start, 1, Shape::Setting, name))
    });
    let closing = start(body.end, 1, Shape::Setting, "");
    std::iter::once(start(0, 0, Shape::FrontMatter, ""))
        .chain(settings)
        .chain([closing])
        .collect()
}

fn block_starts(doc: &Document, has_handoffs: bool, vocabulary: &Vocabulary, starts: &mut Vec<Start>) {
    let handoffs = if has_handoffs {
        handoffs::blocks(doc)
    } else {
        Vec::new()
    };
    let handoffs: HashMap<_, _> = handoffs
        .iter()
        .map(|block| (block.section, (block.date, block.time)))
        .collect();
    let purpose = |section: usize| match handoffs.get(&section) {
        Some(&(date, time)) => Purpose::Handoff(date, time),
        None => match vocabulary.plain_topic(&doc.sections()[section].title) {
            Some(Topic::Goal | Topic::State | Topic::Next | Topic::ErrorSignature) => Purpose::Statement,
            _ => Purpose::List,
        },
    };
    let stamps = dates::stamps(doc);
    let mut depths: Vec<usize> = Vec::with_capacity(doc.blocks().len());
    for (index, block) in doc.blocks().iter().enumerate() {
        let section = &doc.sections()[block.section];
        let under = |outer: Option<usize>| outer.map_or(0, |outer| (depths[outer] + 1).min(DEEPEST));
        let mut depth = under(block.parent.or(section.heading.filter(|&heading| heading != index)));
        let (shape, mut name) = match block.kind {
            Kind::Heading => {
                depth = under(section.parent.and_then(|parent| doc.sections()[parent].heading));
                (
                    Shape::Section {
                        level: section.level as u8,
                        purpose: purpose(block.section),
                    },
                    None,
                )
            }
            Kind::Bullet { .. } => (Shape::Bullet, None),
            Kind::Row { header } if header == index => (Shape::Table, Some(text::key(&doc.plain(block)))),
            Kind::Row { header } => {
                depth = under(Some(header));
                row(doc, &doc.blocks()[header], block)
            }
            Kind::Paragraph => (Shape::Paragraph, None),
            _ => (Shape::Verbatim, None),
        };
        if stamps.iter().any(|stamp| block.text.contains(&stamp.range.start)) {
            name = Some(DATE_STAMP.to_owned());
        }
        depths.push(depth);
        let offset = doc.line_at(block.start).start;
        if starts.last().is_none_or(|last| last.offset < offset) {
            starts.push(Start {
                offset,
                depth,
                shape,
                name,
            });
        }
    }
}

fn row(doc: &Document, header: &Block, row: &Block) -> (Shape, Option<String>) {
    // Only the first columns name a row, and a vast header must not be read again for each.
    let (header, row) = (doc.slice(&header.text), doc.slice(&row.text));
    let header = &header[..header.floor_char_boundary(300)];
    let counts_rows = inline::cells(header)
        .first()
        .is_some_and(|cell| &header[cell.clone()] == "#")
        || items::status_columns(header).is_some_and(|columns| columns.names == [0, 1]);
    match inline::cells(row).get(1).filter(|_| counts_rows) {
        Some(name) => (Shape::Row { numbered: true }, Some(note_key(&row[name.clone()]))),
        None => (Shape::Row { numbered: false }, Some(row_key(header, row))),
    }
}

struct Builder<'a, 's> {
    text: &'a str,
    starts: &'s [Start],
    /// For each start and for the end of the file, where the content before it ends.
    ends: &'s [usize],
    next: usize,
}

impl<'a> Builder<'a, '_> {
    fn siblings(&mut self, depth: usize) -> Vec<Node<'a>> {
        let mut nodes = Vec::new();
        while let Some(start) = self.starts.get(self.next).filter(|start| start.depth >= depth) {
            let index = self.next;
            self.next += 1;
            let children = self.siblings(start.depth + 1);
            let up_to = |next: usize| &self.text[start.offset..self.ends[next].max(start.offset)];
            let gap_start = if index == 0 {
                0
            } else {
                self.ends[index].max(self.starts[index - 1].offset)
            };
            let (key, id) = identity(start, up_to(index + 1));
            let gap = &self.text[gap_start..start.offset];
            nodes.push(Node {
                shape: start.shape,
                gap,
                own: up_to(index + 1),
                whole: up_to(self.next),
                key,
                id,
                is_date_stamp: start.name.as_deref() == Some(DATE_STAMP),
                children,
            });
        }
        nodes
    }
}

/// A node's key, and its id where that is surely a label and not a word of its text.
fn identity<'a>(start: &Start, own: &'a str) -> (u64, Option<&'a str>) {
    let fields = Fields::of(start.shape, own);
    let is_label = |id: &&str| match start.shape {
        Shape::Row { .. } => true,
        Shape::Bullet if !fields.is_item() => is_hypothesis(id),
        _ => !fields.doubtful,
    };
    let id = Some(fields.id()).filter(|id| !id.is_empty()).filter(is_label);
    let (class, words) = match (start.shape, &start.name) {
        (Shape::Section { .. }, None) => ('#', heading_status::name_key(&inline::plain(&fields.words(true)))),
        (Shape::Bullet, None) => ('-', note_key(&fields.words(id.is_none()))),
        (Shape::Paragraph, None) => ('p', note_key(own)),
        (_, None) => ('`', own.split_whitespace().collect::<Vec<_>>().join(" ")),
        (shape, Some(name)) => (named_class(shape), name.clone()),
    };
    (fingerprint(format!("{class}{words}").as_bytes()), id)
}

fn named_class(shape: Shape) -> char {
    match shape {
        Shape::FrontMatter => 'F',
        Shape::Setting => 'K',
        Shape::Section { .. } => 'S',
        Shape::Bullet => 'B',
        Shape::Table => 'T',
        Shape::Row { .. } => 'R',
        Shape::Paragraph | Shape::Verbatim => 'P',
    }
}

pub fn is_hypothesis(id: &str) -> bool {
    ids::split(id).0 == "H"
}

/// The text of a run of siblings.
pub fn text_of(nodes: &[Node]) -> String {
    nodes.iter().flat_map(|node| [node.gap, node.whole]).collect()
}
