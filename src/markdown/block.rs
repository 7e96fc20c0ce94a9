//! What an outline is made of: blocks, and the sections that headings divide them into.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Heading,
    Paragraph,
    /// A list entry. `list` is the index of its list's first entry.
    Bullet {
        list: usize,
        depth: usize,
    },
    /// A table row. `header` is the index of its table's header row.
    Row {
        header: usize,
    },
    Fence {
        closed: bool,
    },
    IndentedCode,
    Html,
    Rule,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Kind,
    /// The first byte of the block's marker, or of its text where it has none.
    pub start: usize,
    /// The block's own text: for a bullet the first paragraph, for a heading the title, else all of it.
    pub text: Range<usize>,
    /// The end of the block's last line, a bullet's children included, before the line ending.
    pub end: usize,
    /// The bullet that the block is nested in.
    pub parent: Option<usize>,
    pub section: usize,
}

impl Block {
    pub fn is_bullet(&self) -> bool {
        matches!(self.kind, Kind::Bullet { .. })
    }

    /// Whether the block holds prose, as opposed to code, HTML or a rule.
    pub fn is_prose(&self) -> bool {
        matches!(
            self.kind,
            Kind::Heading | Kind::Paragraph | Kind::Bullet { .. } | Kind::Row { .. }
        )
    }
}

/// The index of the section that precedes the first heading. It is the parent of the outermost sections.
pub const PREAMBLE: usize = 0;

/// A heading and what follows it.
#[derive(Clone, Debug)]
pub struct Section {
    pub level: usize,
    /// The heading as plain text.
    pub title: String,
    pub heading: Option<usize>,
    pub parent: Option<usize>,
    /// The blocks between this heading and the next heading of any level.
    pub body: Range<usize>,
    /// The sections nested in this one, at any depth.
    pub nested: Range<usize>,
}
