//! The blocks and sections of a text, in order, with byte ranges. Parsing cannot fail.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::inline;
use super::skeleton::{Skeleton, list_marker};

/// In bytes. A title is read again for each section under it, so its length must be bounded.
const LONGEST_TITLE: usize = 1000;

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
    /// The first byte of its marker, or of its text where it has none.
    pub start: usize,
    /// Its own text: for a bullet the first paragraph, for a heading the title, else all of it.
    pub text: Range<usize>,
    /// The end of its last line, a bullet's children included, before the line ending.
    pub end: usize,
    /// The bullet that it is nested in.
    pub parent: Option<usize>,
    pub section: usize,
}

impl Block {
    pub fn is_bullet(&self) -> bool {
        matches!(self.kind, Kind::Bullet { .. })
    }

    /// Whether it holds prose, as opposed to code, HTML or a rule.
    pub fn is_prose(&self) -> bool {
        matches!(
            self.kind,
            Kind::Heading | Kind::Paragraph | Kind::Bullet { .. } | Kind::Row { .. }
        )
    }
}

/// A heading and what follows it. Section 0 is what precedes the first heading, and is the parent of the outermost.
#[derive(Clone, Debug)]
pub struct Section {
    pub level: usize,
    /// The heading as plain text.
    pub title: String,
    pub heading: Option<usize>,
    pub parent: Option<usize>,
    /// The blocks between its heading and the next heading of any level.
    pub body: Range<usize>,
    /// The sections nested in it, at any depth.
    pub nested: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Outline {
    pub blocks: Vec<Block>,
    pub sections: Vec<Section>,
}

impl Outline {
    /// Parses `source[from..]`.
    pub fn new(source: &str, from: usize) -> Self {
        let skeleton = Skeleton::new(source, from);
        let mut builder = Builder {
            source,
            skeleton: &skeleton,
            blocks: Vec::with_capacity(skeleton.text.len() / 4),
            levels: Vec::new(),
            bullets: Vec::new(),
            lists: Vec::new(),
            quotes: 0,
            text: Text::Between,
            header: 0,
            end: from,
        };
        for (event, range) in Parser::new_ext(&skeleton.text, Options::ENABLE_TABLES).into_offset_iter() {
            builder.read(&event, range);
        }
        let sections = sections(source, &mut builder.blocks, &builder.levels);
        Self {
            blocks: builder.blocks,
            sections,
        }
    }
}

/// Where the next run of inline text belongs.
#[derive(Clone, Copy, PartialEq)]
enum Text {
    /// It starts a paragraph.
    Between,
    /// It starts the text of the bullet that was just opened.
    Awaited,
    /// It continues the last block.
    Open,
    /// The last block already covers it.
    Covered,
}

struct Builder<'a> {
    source: &'a str,
    skeleton: &'a Skeleton,
    blocks: Vec<Block>,
    levels: Vec<usize>,
    bullets: Vec<usize>,
    lists: Vec<usize>,
    quotes: usize,
    text: Text,
    header: usize,
    end: usize,
}

impl Builder<'_> {
    fn read(&mut self, event: &Event, range: Range<usize>) {
        match event {
            Event::Start(Tag::List(_)) => self.lists.push(self.blocks.len()),
            Event::End(TagEnd::List(_)) => drop(self.lists.pop()),
            Event::Start(Tag::BlockQuote(_)) => {
                self.quotes += 1;
                self.text = Text::Between;
            }
            Event::End(TagEnd::BlockQuote(_)) => self.quotes -= 1,
            Event::Start(Tag::Item) => self.open_bullet(range.start),
            Event::End(TagEnd::Item) => {
                if let Some(bullet) = self.bullets.pop() {
                    self.blocks[bullet].end = self.end;
                }
                self.text = Text::Between;
            }
            Event::Start(Tag::Heading { level, .. }) => self.heading(*level as usize, range),
            Event::Start(Tag::TableHead) => {
                self.header = self.blocks.len();
                self.leaf(Kind::Row { header: self.header }, range);
            }
            Event::Start(Tag::TableRow) => self.leaf(Kind::Row { header: self.header }, range),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => self.leaf(Kind::IndentedCode, range),
            Event::Start(Tag::CodeBlock(_)) => {
                let closed = fence_is_closed(&self.skeleton.text[range.clone()]);
                self.leaf(Kind::Fence { closed }, range);
            }
            Event::Start(Tag::HtmlBlock) => self.leaf(Kind::Html, range),
            Event::Rule => {
                self.leaf(Kind::Rule, range);
                self.text = Text::Between;
            }
            Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Table | TagEnd::CodeBlock | TagEnd::HtmlBlock,
            ) => {
                self.text = Text::Between;
            }
            Event::Text(_) | Event::InlineHtml(_) | Event::Code(_) => self.inline_text(range),
            _ => {}
        }
    }

    fn push(&mut self, kind: Kind, start: usize, text: Range<usize>) {
        self.end = text.end;
        self.blocks.push(Block {
            kind,
            start,
            end: text.end,
            text,
            parent: self.bullets.last().copied(),
            section: 0,
        });
    }

    /// The source from the first character of a skeleton range to the end of its last line that is not blank.
    fn span(&self, range: Range<usize>) -> Range<usize> {
        let text = &self.skeleton.text[range.clone()];
        let first = range.start + text.len() - text.trim_ascii_start().len();
        let last = range.start + text.trim_ascii_end().len().saturating_sub(1);
        let end = self.skeleton.line_end(last);
        self.skeleton.origin(first).min(end)..end
    }

    fn leaf(&mut self, kind: Kind, range: Range<usize>) {
        let span = self.span(range);
        self.push(kind, span.start, span);
        self.text = Text::Covered;
    }

    fn open_bullet(&mut self, from: usize) {
        let indent = self.skeleton.text[from..]
            .bytes()
            .take_while(|byte| matches!(byte, b' ' | b'\n'))
            .count();
        let start = self.skeleton.origin(from + indent);
        let after = start + list_marker(&self.source[start..]);
        let kind = Kind::Bullet {
            list: self.lists.last().copied().unwrap_or(0),
            depth: self.bullets.len(),
        };
        self.push(kind, start, after..after);
        self.end = self.skeleton.line_end(from + indent);
        self.bullets.push(self.blocks.len() - 1);
        self.text = Text::Awaited;
    }

    fn inline_text(&mut self, range: Range<usize>) {
        if self.text == Text::Covered {
            return;
        }
        let span = self.span(range);
        self.end = span.end;
        match (self.text, self.blocks.last_mut()) {
            (Text::Awaited, Some(bullet)) => bullet.text = span,
            (Text::Open, Some(block)) => (block.text.end, block.end) = (span.end, span.end),
            _ => self.push(Kind::Paragraph, span.start, span),
        }
        self.text = Text::Open;
    }

    fn heading(&mut self, level: usize, range: Range<usize>) {
        let skeleton = self.skeleton.text[range.clone()].trim_ascii_end();
        let underline = skeleton.rfind('\n').map(|at| range.start + at);
        let whole = self.span(range.clone());
        let mut title = self.span(range.start..underline.unwrap_or(range.end));
        let text = &self.source[title.clone()];
        let nested = !self.bullets.is_empty() || self.quotes > 0;
        // A `---` typed right under a sentence or a field was meant as a rule.
        let accidental = underline.is_some()
            && (text.contains(['\n', '\r'])
                || level == 2 && (text.contains(":*") || text.contains("*:") || is_sentence(text)));
        if nested || accidental {
            self.inline_text(range.start..underline.unwrap_or(range.end));
            if let Some(underline) = underline {
                self.leaf(Kind::Rule, underline..range.end);
            }
        } else {
            if underline.is_none() {
                let inner = text.trim_start_matches('#').trim_start();
                let unclosed = inner.trim_end().trim_end_matches('#');
                title.start = title.end - inner.len();
                title.end = title.start + if unclosed.ends_with(' ') { unclosed } else { inner }.trim_end().len();
            }
            self.blocks.push(Block {
                kind: Kind::Heading,
                start: whole.start,
                text: title,
                end: whole.end,
                parent: None,
                section: 0,
            });
            self.levels.push(level);
        }
        self.text = Text::Covered;
    }
}

fn is_sentence(text: &str) -> bool {
    text.len() > 80 || text.trim_end().ends_with(['.', '。']) || text.contains(": 20")
}

fn fence_is_closed(skeleton: &str) -> bool {
    let skeleton = skeleton.trim_ascii();
    let Some((first, last)) = skeleton
        .split_once('\n')
        .map(|(first, rest)| (first, rest.rsplit('\n').next()))
    else {
        return false;
    };
    let mark = if first.starts_with('~') { '~' } else { '`' };
    let opening = &first[..first.len() - first.trim_start_matches(mark).len()];
    last.map(|last| last.trim_start_matches([' ', '>']))
        .is_some_and(|last| last.starts_with(opening) && last.chars().all(|c| c == mark))
}

fn sections(source: &str, blocks: &mut [Block], levels: &[usize]) -> Vec<Section> {
    let preamble = Section {
        level: 0,
        title: String::new(),
        heading: None,
        parent: None,
        body: 0..0,
        nested: 1..1,
    };
    let mut sections = Vec::with_capacity(levels.len() + 1);
    sections.push(preamble);
    let mut open = vec![0];
    for (index, block) in blocks.iter_mut().enumerate() {
        if block.kind == Kind::Heading {
            let (own, level) = (sections.len(), levels[sections.len() - 1]);
            open.retain(|&outer| sections[outer].level < level);
            for &outer in &open {
                sections[outer].nested.end = own + 1;
            }
            sections.push(Section {
                level,
                title: inline::plain(
                    &source[block.text.start
                        ..source.floor_char_boundary(block.text.end.min(block.text.start + LONGEST_TITLE))],
                ),
                heading: Some(index),
                parent: open.last().copied(),
                body: index + 1..index + 1,
                nested: own + 1..own + 1,
            });
            open.push(own);
        }
        block.section = sections.len() - 1;
        sections[block.section].body.end = index + 1;
    }
    sections
}
