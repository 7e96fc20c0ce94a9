//! The blocks and sections of a text, in order, with byte ranges. Parsing cannot fail.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::block::{Block, Kind, PREAMBLE, Section};
use super::inline::{self, list_marker};
use super::skeleton::Skeleton;

/// A title is read again for each section under it, so its length must be bounded.
const MAX_TITLE_BYTES: usize = 1000;
/// A longer line with `---` under it is a sentence above a rule, and no heading.
const MAX_UNDERLINED_TITLE_BYTES: usize = 80;
/// The level of a heading that is underlined with dashes.
const DASHED_LEVEL: usize = 2;
/// The skeleton of a typical block, such as `- x` and its newline.
const SKELETON_BYTES_PER_BLOCK: usize = 4;

#[derive(Clone, Debug)]
pub struct Outline {
    pub blocks: Vec<Block>,
    pub sections: Vec<Section>,
}

impl Outline {
    /// Parses `source[from..]`.
    pub fn new(source: &str, from: usize) -> Self {
        let skeleton = Skeleton::new(source, from);
        let mut builder = OutlineBuilder {
            source,
            skeleton: &skeleton,
            blocks: Vec::with_capacity(skeleton.text.len() / SKELETON_BYTES_PER_BLOCK),
            heading_levels: Vec::new(),
            open_bullets: Vec::new(),
            open_lists: Vec::new(),
            open_quotes: 0,
            next_text: NextText::StartsParagraph,
            table_header: 0,
            content_end: from,
        };
        for (event, range) in Parser::new_ext(&skeleton.text, Options::ENABLE_TABLES).into_offset_iter() {
            builder.read(&event, range);
        }
        let sections = sections(source, &mut builder.blocks, &builder.heading_levels);
        Self {
            blocks: builder.blocks,
            sections,
        }
    }
}

/// Where the next run of inline text belongs.
#[derive(Clone, Copy, PartialEq)]
enum NextText {
    StartsParagraph,
    /// The text is the first of the bullet that was just opened.
    StartsBullet,
    ContinuesBlock,
    /// The last block's range already includes the text.
    AlreadyCovered,
}

/// Turns the parser's events, whose ranges are in the skeleton, into blocks, whose ranges are in the source.
struct OutlineBuilder<'a> {
    source: &'a str,
    skeleton: &'a Skeleton,
    blocks: Vec<Block>,
    /// The level of each heading among the blocks.
    heading_levels: Vec<usize>,
    /// The indexes of the bullets around the parser's position, outermost first.
    open_bullets: Vec<usize>,
    /// For each list around the parser's position, the index of its first bullet.
    open_lists: Vec<usize>,
    open_quotes: usize,
    next_text: NextText,
    /// The index of the last table's header row.
    table_header: usize,
    /// Where the last line that was read ends.
    content_end: usize,
}

impl OutlineBuilder<'_> {
    fn read(&mut self, event: &Event, range: Range<usize>) {
        match event {
            Event::Start(Tag::List(_)) => self.open_lists.push(self.blocks.len()),
            Event::End(TagEnd::List(_)) => {
                self.open_lists.pop();
            }
            Event::Start(Tag::BlockQuote(_)) => {
                self.open_quotes += 1;
                self.next_text = NextText::StartsParagraph;
            }
            Event::End(TagEnd::BlockQuote(_)) => self.open_quotes -= 1,
            Event::Start(Tag::Item) => self.open_bullet(range.start),
            Event::End(TagEnd::Item) => {
                if let Some(bullet) = self.open_bullets.pop() {
                    self.blocks[bullet].end = self.content_end;
                }
                self.next_text = NextText::StartsParagraph;
            }
            Event::Start(Tag::Heading { level, .. }) => self.read_heading(*level as usize, range),
            Event::Start(Tag::TableHead) => {
                self.table_header = self.blocks.len();
                self.push_leaf(
                    Kind::Row {
                        header: self.table_header,
                    },
                    range,
                );
            }
            Event::Start(Tag::TableRow) => self.push_leaf(
                Kind::Row {
                    header: self.table_header,
                },
                range,
            ),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => self.push_leaf(Kind::IndentedCode, range),
            Event::Start(Tag::CodeBlock(_)) => {
                let closed = fence_is_closed(&self.skeleton.text[range.clone()]);
                self.push_leaf(Kind::Fence { closed }, range);
            }
            Event::Start(Tag::HtmlBlock) => self.push_leaf(Kind::Html, range),
            Event::Rule => {
                self.push_leaf(Kind::Rule, range);
                self.next_text = NextText::StartsParagraph;
            }
            Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Table | TagEnd::CodeBlock | TagEnd::HtmlBlock,
            ) => {
                self.next_text = NextText::StartsParagraph;
            }
            Event::Text(_) | Event::InlineHtml(_) | Event::Code(_) => self.push_text(range),
            _ => {}
        }
    }

    fn push(&mut self, kind: Kind, start: usize, text: Range<usize>) {
        self.content_end = text.end;
        self.blocks.push(Block {
            kind,
            start,
            end: text.end,
            text,
            parent: self.open_bullets.last().copied(),
            section: PREAMBLE,
        });
    }

    /// The source from the first character of a skeleton range to the end of its last line that is not blank.
    fn source_range(&self, range: Range<usize>) -> Range<usize> {
        let text = &self.skeleton.text[range.clone()];
        let first = range.start + text.len() - text.trim_ascii_start().len();
        let last = range.start + text.trim_ascii_end().len().saturating_sub(1);
        let end = self.skeleton.line_end(last);
        self.skeleton.origin(first).min(end)..end
    }

    /// Adds a block that has no blocks inside it.
    fn push_leaf(&mut self, kind: Kind, range: Range<usize>) {
        let span = self.source_range(range);
        self.push(kind, span.start, span);
        self.next_text = NextText::AlreadyCovered;
    }

    fn open_bullet(&mut self, from: usize) {
        let indent = self.skeleton.text[from..]
            .bytes()
            .take_while(|byte| matches!(byte, b' ' | b'\n'))
            .count();
        let start = self.skeleton.origin(from + indent);
        let after = start + list_marker(&self.source[start..]);
        let kind = Kind::Bullet {
            list: self.open_lists.last().copied().unwrap_or(0),
            depth: self.open_bullets.len(),
        };
        self.push(kind, start, after..after);
        self.content_end = self.skeleton.line_end(from + indent);
        self.open_bullets.push(self.blocks.len() - 1);
        self.next_text = NextText::StartsBullet;
    }

    fn push_text(&mut self, range: Range<usize>) {
        if self.next_text == NextText::AlreadyCovered {
            return;
        }
        let span = self.source_range(range);
        self.content_end = span.end;
        match (self.next_text, self.blocks.last_mut()) {
            (NextText::StartsBullet, Some(bullet)) => bullet.text = span,
            (NextText::ContinuesBlock, Some(block)) => {
                block.text.end = span.end;
                block.end = span.end;
            }
            _ => self.push(Kind::Paragraph, span.start, span),
        }
        self.next_text = NextText::ContinuesBlock;
    }

    fn read_heading(&mut self, level: usize, range: Range<usize>) {
        // A heading of several lines has an underline of `=` or `-`, which starts at its last newline.
        let last_newline = self.skeleton.text[range.clone()].trim_ascii_end().rfind('\n');
        let underline = last_newline.map(|newline| range.start + newline..range.end);
        let above_underline = range.start..last_newline.map_or(range.end, |newline| range.start + newline);
        let mut title = self.source_range(above_underline.clone());

        let is_nested = !self.open_bullets.is_empty() || self.open_quotes > 0;
        let is_accident = underline.is_some() && is_text_above_rule(&self.source[title.clone()], level);
        if is_nested || is_accident {
            self.push_text(above_underline);
            if let Some(underline) = underline {
                self.push_leaf(Kind::Rule, underline);
            }
        } else {
            if underline.is_none() {
                title = without_hashes(self.source, title);
            }
            let whole = self.source_range(range);
            self.blocks.push(Block {
                kind: Kind::Heading,
                start: whole.start,
                text: title,
                end: whole.end,
                parent: None,
                section: PREAMBLE,
            });
            self.heading_levels.push(level);
        }
        self.next_text = NextText::AlreadyCovered;
    }
}

/// The title in a line such as `## Title ##`.
fn without_hashes(source: &str, line: Range<usize>) -> Range<usize> {
    let mut title = source[line.clone()].trim_start_matches('#').trim_start();
    let start = line.end - title.len();
    // Closing hashes stand apart from the title, unlike the one in `C#`.
    let before_closing = title.trim_end().trim_end_matches('#');
    if before_closing.ends_with(' ') {
        title = before_closing;
    }
    start..start + title.trim_end().len()
}

/// Whether an underlined text is a paragraph, a sentence or a field, under which `---` was typed as a rule.
fn is_text_above_rule(text: &str, level: usize) -> bool {
    let has_several_lines = text.contains(['\n', '\r']);
    has_several_lines || level == DASHED_LEVEL && (has_bold_label(text) || has_dated_field(text) || is_sentence(text))
}

/// As in `**Status:** open` and `**Status**: open`.
fn has_bold_label(text: &str) -> bool {
    text.contains(":*") || text.contains("*:")
}

/// As in `Updated: 2026-01-31`: a label, and then the start of a year.
fn has_dated_field(text: &str) -> bool {
    text.contains(": 20")
}

fn is_sentence(text: &str) -> bool {
    text.len() > MAX_UNDERLINED_TITLE_BYTES || text.trim_end().ends_with(['.', '。'])
}

/// Whether the last line of a code block's skeleton closes its fence.
fn fence_is_closed(block: &str) -> bool {
    let block = block.trim_ascii();
    let Some((_, last_line)) = block.rsplit_once('\n') else {
        return false;
    };
    let mark = if block.starts_with('~') { '~' } else { '`' };
    let opening = &block[..block.len() - block.trim_start_matches(mark).len()];
    let closing = last_line.trim_start_matches([' ', '>']);
    closing.starts_with(opening) && closing.chars().all(|c| c == mark)
}

/// Divides the blocks at their headings, and tells each block its section.
fn sections(source: &str, blocks: &mut [Block], heading_levels: &[usize]) -> Vec<Section> {
    let mut sections = Vec::with_capacity(heading_levels.len() + 1);
    sections.push(Section {
        level: 0,
        title: String::new(),
        heading: None,
        parent: None,
        body: 0..0,
        nested: PREAMBLE + 1..PREAMBLE + 1,
    });
    let mut levels = heading_levels.iter();
    let mut enclosing = vec![PREAMBLE];
    let mut current = PREAMBLE;
    for (index, block) in blocks.iter_mut().enumerate() {
        if block.kind == Kind::Heading
            && let Some(&level) = levels.next()
        {
            current = sections.len();
            enclosing.retain(|&outer| sections[outer].level < level);
            for &outer in &enclosing {
                sections[outer].nested.end = current + 1;
            }
            let title = &source[block.text.clone()];
            sections.push(Section {
                level,
                title: inline::plain(&title[..title.floor_char_boundary(MAX_TITLE_BYTES)]),
                heading: Some(index),
                parent: enclosing.last().copied(),
                body: index + 1..index + 1,
                nested: current + 1..current + 1,
            });
            enclosing.push(current);
        }
        block.section = current;
        sections[current].body.end = index + 1;
    }
    sections
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocks(source: &str) -> Vec<(Kind, &str)> {
        let blocks = Outline::new(source, 0).blocks.into_iter();
        blocks.map(|block| (block.kind, &source[block.text])).collect()
    }

    #[test]
    fn a_bullet_owns_its_first_paragraph_and_ends_after_its_children() {
        let source = "- one\r\n  more\r\n\t- two\r\n\r\nafter\r\n";
        let expected = [
            (Kind::Bullet { list: 0, depth: 0 }, "one\r\n  more"),
            (Kind::Bullet { list: 1, depth: 1 }, "two"),
            (Kind::Paragraph, "after"),
        ];
        assert_eq!(blocks(source), expected);
        let outline = Outline::new(source, 0);
        assert!(source[..outline.blocks[0].end].ends_with("two"));
        assert_eq!(outline.blocks[1].parent, Some(0));
    }

    #[test]
    fn sections_nest_by_level() {
        let sections = Outline::new("intro\n# **A** #\n### C#\ntext\n## B\n# D\n", 0).sections;
        let titles: Vec<&str> = sections.iter().map(|section| section.title.as_str()).collect();
        assert_eq!(titles, ["", "A", "C#", "B", "D"]);
        let parents: Vec<Option<usize>> = sections.iter().map(|section| section.parent).collect();
        assert_eq!(parents, [None, Some(0), Some(1), Some(1), Some(0)]);
        assert_eq!(sections[1].nested, 2..4);
        assert_eq!(sections[2].body, 3..4);
    }

    #[test]
    fn dashes_under_a_sentence_or_a_field_are_a_rule() {
        assert_eq!(blocks("Risks\n---\n"), [(Kind::Heading, "Risks")]);
        for text in ["It works.", "**Owner:** Ada", "Updated: 2026-01-31"] {
            let source = format!("{text}\n---\n");
            assert_eq!(blocks(&source), [(Kind::Paragraph, text), (Kind::Rule, "---")]);
        }
    }

    #[test]
    fn a_fence_hides_headings_and_knows_whether_it_is_closed() {
        for (source, closed) in [("```\n# a\n```", true), ("````\n# a\n```", false)] {
            assert_eq!(blocks(source), [(Kind::Fence { closed }, source)]);
        }
    }
}
