//! Where text goes in a section, and how a list is continued.

use crate::markdown::{Block, Document, Edit, Kind, inline, literal};
use crate::vocabulary::{Topic, Vocabulary, dates};

/// The markers of the entries that continue a list.
pub struct Bullets {
    indent: String,
    number: Option<u64>,
    /// 0 in a list whose entries all have one number.
    step: u64,
    /// The bullet, or what follows the number.
    sign: String,
    /// Blank lines part the entries.
    pub loose: bool,
}

impl Bullets {
    pub fn plain() -> Self {
        Self {
            indent: String::new(),
            number: None,
            step: 1,
            sign: "-".to_owned(),
            loose: false,
        }
    }

    pub fn after(doc: &Document, bullet: usize) -> Self {
        let marker =
            |block: &Block| &doc.text()[block.start..block.start + inline::list_marker(&doc.text()[block.start..])];
        let block = &doc.blocks()[bullet];
        let first = if let Kind::Bullet { list, .. } = block.kind {
            list
        } else {
            bullet
        };
        let previous = doc.blocks()[first..bullet]
            .iter()
            .rfind(|other| other.kind == block.kind);
        let (digits, sign) = marker(block).split_at(marker(block).len().saturating_sub(1));
        Self {
            indent: Self::indent_under(&doc.text()[doc.line_at(block.start).start..block.start]),
            number: digits.parse().ok(),
            step: u64::from(previous.is_none_or(|previous| marker(previous) != marker(block))),
            sign: sign.to_owned(),
            loose: previous.is_some_and(|previous| doc.next_line(previous.end) < doc.line_at(block.start).start),
        }
    }

    /// For a new list in the same style.
    pub fn restart(&mut self) {
        self.indent.clear();
        self.number = self.number.map(|_| 1 - self.step);
    }

    /// The next entry's indent and marker, up to its text.
    pub fn next(&mut self) -> String {
        self.number = self.number.map(|number| number + self.step);
        format!(
            "{}{}{} ",
            self.indent,
            self.number.map(|number| number.to_string()).unwrap_or_default(),
            self.sign
        )
    }

    /// What starts a line that is to stand under the end of `lead`.
    pub fn indent_under(lead: &str) -> String {
        lead.chars()
            .map(|c| if c == '>' || c.is_whitespace() { c } else { ' ' })
            .collect()
    }
}

/// `blocks` without what closes a section or the file: rules, and a `Last Updated` footer.
pub fn without_footer<'a>(doc: &Document, mut blocks: &'a [Block]) -> &'a [Block] {
    // Finding the stamps may read the whole file, so it is left until a date stands under a rule.
    let is_footer = |block: &Block| {
        doc.slice(&block.text).lines().any(|line| dates::find(line).is_some())
            && dates::stamps(doc)
                .last()
                .is_some_and(|stamp| block.text.contains(&stamp.range.start))
    };
    let under_rule =
        |blocks: &[Block]| matches!(blocks, [.., rule, last] if rule.kind == Kind::Rule && is_footer(last));
    while under_rule(blocks)
        || blocks
            .last()
            .is_some_and(|last| last.kind == Kind::Rule && last.parent.is_none())
    {
        blocks = &blocks[..blocks.len() - 1];
    }
    blocks
}

fn end_of(doc: &Document, section: usize, blocks: &[Block]) -> usize {
    let heading = doc.sections()[section].heading.map(|heading| &doc.blocks()[heading]);
    let end = |block: &Block| match block.kind {
        // The line under a table's header is in no block, and ends a table that has no rows.
        Kind::Row { header } if doc.blocks()[header].start == block.start => doc.line_at(doc.next_line(block.end)).end,
        _ => block.end,
    };
    without_footer(doc, blocks)
        .iter()
        .chain(heading)
        .map(end)
        .max()
        .unwrap_or(0)
}

/// The end of the section's last line before any subsection.
pub fn body_end(doc: &Document, section: usize) -> usize {
    end_of(doc, section, doc.body(section))
}

pub fn subtree_end(doc: &Document, section: usize) -> usize {
    end_of(doc, section, doc.subtree(section))
}

/// Adds entries to the list that ends the section's body, or starts one there. They are inserted as they are.
pub fn append_bullets(doc: &Document, section: usize, entries: &[String]) -> Edit {
    let body = without_footer(doc, doc.body(section));
    let is_quoted = |block: &Block| doc.slice(&doc.line_at(block.start)).trim_start().starts_with('>');
    let last = body
        .iter()
        .rposition(|block| block.parent.is_none())
        .filter(|&last| body[last].is_bullet() && !is_quoted(&body[last]));
    let mut bullets = last.map_or_else(Bullets::plain, |last| {
        Bullets::after(doc, doc.sections()[section].body.start + last)
    });
    let write = |entry: &String| {
        let lead = bullets.next();
        format!("{lead}{}", literal::indent_rest(entry, &Bullets::indent_under(&lead)))
    };
    let lines: Vec<String> = entries.iter().map(write).collect();
    doc.insert_after(
        body_end(doc, section),
        &lines.join(if bullets.loose { "\n\n" } else { "\n" }),
        last.is_none() || bullets.loose,
    )
}

/// What a reader needs first, in order. These sections go above the others.
pub const LEADING: [Topic; 5] = [Topic::Goal, Topic::Pinned, Topic::Progress, Topic::State, Topic::Next];

/// Adds empty sections, together in the place of the first: near the top if it is `LEADING`, else at the end.
pub fn create(doc: &Document, vocabulary: &Vocabulary, titles: &[&str]) -> Edit {
    let sections = doc.sections();
    let outer = || (1..sections.len()).filter(|&section| !doc.is_title(section));
    let heading = |level: usize| {
        titles
            .iter()
            .map(|title| format!("{} {title}", "#".repeat(level)))
            .collect::<Vec<_>>()
            .join("\n\n")
    };
    let rank = |title: &str| {
        LEADING
            .iter()
            .position(|&topic| vocabulary.plain_topic(title) == Some(topic))
    };
    let top = outer().map(|section| sections[section].level).min().unwrap_or(2);
    let follows = |own: usize| {
        outer().find(|&section| {
            sections[section].level == top && rank(&sections[section].title).is_none_or(|other| other > own)
        })
    };
    match titles
        .first()
        .and_then(|title| rank(title))
        .and_then(follows)
        .and_then(|section| sections[section].heading)
    {
        Some(next) => doc.insert_before(doc.blocks()[next].start, &heading(top)),
        None => doc.insert_after(doc.content_end(), &heading(top), true),
    }
}
