//! Finds what records a state in one file: boxes, emoji bullets and, failing both, headings, fields and table rows.

use std::collections::HashSet;
use std::ops::Range;

use super::{State, ids};
use crate::markdown::{Block, Document, Edit, Kind, inline};
use crate::text;
use crate::vocabulary;

const LEGEND_HEADINGS: [&str; 9] = [
    "legend",
    "status key",
    "범례",
    "图例",
    "凡例",
    "легенда",
    "legenda",
    "leyenda",
    "légende",
];
const STATUS_LABELS: [&str; 9] = [
    "status",
    "state",
    "상태",
    "状态",
    "状態",
    "статус",
    "stan",
    "estado",
    "statut",
];

/// How a state is spelled in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkStyle {
    Box,
    Emoji,
    /// An emoji in a file that also has boxes. It counts only in the company of a box, so it is rewritten as one.
    EmojiAmongBoxes,
    Word,
    /// A heading that says nothing, among siblings that do.
    Absent,
}

/// A place in a file that records a state.
#[derive(Clone, Debug)]
pub struct Checkbox {
    pub block: usize,
    pub state: State,
    pub style: MarkStyle,
    /// The mark inside the brackets, the emoji or the word.
    pub mark: Range<usize>,
    /// Plain text, with any leading ID.
    pub text: String,
}

impl Checkbox {
    /// The edits that make it read as `state`.
    pub fn set(&self, doc: &Document, state: State) -> Vec<Edit> {
        let old = doc.slice(&self.mark);
        let text = match self.style {
            MarkStyle::Box => state.mark().to_owned(),
            MarkStyle::Emoji => state.emoji().to_string(),
            MarkStyle::EmojiAmongBoxes => {
                let spaced = doc.text()[self.mark.end..].starts_with(char::is_whitespace);
                format!("[{}]{}", state.mark(), if spaced { "" } else { " " })
            }
            MarkStyle::Absent => format!(" {}", state.emoji()),
            MarkStyle::Word => {
                let emoji = State::of_emoji(old)
                    .map(|_| format!("{} ", state.emoji()))
                    .unwrap_or_default();
                let (first, rest) = state.label().split_at(1);
                let rest = if old.chars().any(char::is_lowercase) {
                    rest.to_owned()
                } else {
                    rest.to_uppercase()
                };
                format!("{emoji}{}{rest}", first.to_uppercase())
            }
        };
        let mut edits = vec![Edit::new(self.mark.clone(), text)];
        if state == State::Open && self.style == MarkStyle::Box {
            // An open box would still read as doing or dropped.
            let after = self.mark.end + 1..doc.blocks()[self.block].text.end;
            edits.extend(
                overriding_text(doc, &after)
                    .into_iter()
                    .flat_map(|(_, ranges)| ranges)
                    .map(|range| Edit::new(range, "")),
            );
        }
        edits
    }
}

/// The checkboxes of any file.
pub fn boxes(doc: &Document) -> Vec<Checkbox> {
    let text = doc.text().as_bytes();
    let may_be_box = |at: usize| {
        text[at + 1..]
            .iter()
            .take(8)
            .skip(1)
            .position(|&byte| byte == b']')
            .is_some_and(|length| length == 0 || !text[at + 1].is_ascii())
    };
    if !memchr::memchr_iter(b'[', text).any(may_be_box) {
        return Vec::new();
    }
    without_legends(
        doc,
        bullets(doc).filter(|marked| marked.style == MarkStyle::Box).collect(),
    )
}

/// The items of a tasks file.
pub fn all(doc: &Document) -> Vec<Checkbox> {
    let mut found = without_legends(doc, bullets(doc).collect());
    let is_box = |marked: &Checkbox| marked.style == MarkStyle::Box;
    if found.iter().any(is_box) && !found.iter().all(is_box) {
        let checkable = |marked: &&Checkbox| is_box(marked) || doc.slice(&marked.mark).starts_with(['⬜', '☐']);
        let checklists: HashSet<_> = found
            .iter()
            .filter(checkable)
            .map(|marked| list_of(doc, marked))
            .collect();
        found.retain(|marked| checklists.contains(&list_of(doc, marked)));
        for marked in found.iter_mut().filter(|marked| !is_box(marked)) {
            marked.style = MarkStyle::EmojiAmongBoxes;
        }
    }
    if found.is_empty() {
        found = headings(doc);
        let rows = rows(doc);
        if rows.len() > found.len() {
            found = rows;
        }
    }
    found
}

fn list_of(doc: &Document, marked: &Checkbox) -> usize {
    match doc.blocks()[marked.block].kind {
        Kind::Bullet { list, .. } => list,
        _ => marked.block,
    }
}

fn bullets(doc: &Document) -> impl Iterator<Item = Checkbox> {
    doc.blocks()
        .iter()
        .enumerate()
        .filter(|(_, block)| block.is_bullet())
        .filter_map(|(index, block)| {
            let (source, at) = (doc.slice(&block.text), block.text.start);
            let Some(mark) = inline::box_mark(source) else {
                let (state, length) = State::of_emoji(source)?;
                // Its text must be the same once it is rewritten as a box.
                let remark =
                    overriding_text(doc, &(at + length..block.text.end)).filter(|(said, _)| *said == State::Doing);
                let text = inline::plain(
                    &doc.text()[at + length..remark.map_or(block.text.end, |(_, ranges)| ranges[0].start)],
                );
                return Some(Checkbox {
                    block: index,
                    state,
                    style: MarkStyle::Emoji,
                    mark: at..at + length,
                    text,
                });
            };
            let after = at + mark.end + 1..block.text.end;
            let mut state = State::of_mark(&source[mark.clone()]);
            let overriding = overriding_text(doc, &after);
            let mut end = after.end;
            if let Some((said, ranges)) = overriding {
                state = if state == State::Open { said } else { state };
                end = if said == State::Doing { ranges[0].start } else { end };
            }
            let text = inline::plain(&doc.text()[after.start..end]);
            Some(Checkbox {
                block: index,
                state,
                style: MarkStyle::Box,
                mark: at + mark.start..at + mark.end,
                text,
            })
        })
}

/// What the text after a box says of its state, and where: a trailing "(in progress)", or a leading strike-through.
fn overriding_text(doc: &Document, range: &Range<usize>) -> Option<(State, Vec<Range<usize>>)> {
    let text = doc.slice(range).trim_end();
    if let Some(open) = text.bytes().take(24).position(|byte| byte == b'~')
        && let Some(struck) = text[open..].strip_prefix("~~")
        && let before = inline::plain(&text[..open].replace('*', ""))
        && (before.is_empty() || ids::leading(&before).is_some_and(|leading| leading.rest.is_empty()))
    {
        let (open, close) = (range.start + open, range.start + open + 2 + struck.find("~~")?);
        return Some((State::Dropped, vec![open..open + 2, close..close + 2]));
    }
    let (before, remark) = text.trim_end_matches(['*', '_']).strip_suffix(')')?.rsplit_once('(')?;
    let start = range.start + before.trim_end_matches(['*', '_']).trim_end().len();
    let in_progress = State::of_words(remark) == Some(State::Doing) && !["active", "partial"].contains(&remark);
    in_progress.then(|| (State::Doing, std::iter::once(start..range.start + text.len()).collect()))
}

/// Leaves out lists that explain the marks: under a legend heading or label, or of nothing but state words.
fn without_legends(doc: &Document, mut found: Vec<Checkbox>) -> Vec<Checkbox> {
    let names_legend = |text: &str| {
        text.len() < 40 && {
            let key = text::key(text);
            LEGEND_HEADINGS.iter().any(|word| key.ends_with(word))
                && key.split(' ').count() <= 3
                && !text.contains(char::is_numeric)
                && key.split(' ').next().is_some_and(|first| {
                    key == first || ["status", "task", "progress", "priority", "checkbox", "상태"].contains(&first)
                })
        }
    };
    let explains = |marked: &Checkbox| {
        marked.text.len() < 80
            && vocabulary::clauses(&marked.text)
                .flat_map(|clause| clause.split(['=', '/']))
                .find(|part| !part.trim().is_empty())
                .and_then(State::of_words)
                .is_some()
    };
    let mut legends = HashSet::new();
    for list in found.chunk_by(|a, b| list_of(doc, a) == list_of(doc, b)) {
        let first = list_of(doc, &list[0]);
        let block = &doc.blocks()[first];
        let before = first.checked_sub(1).map(|before| &doc.blocks()[before]);
        let introduced = before.is_some_and(|before| {
            matches!(before.kind, Kind::Heading | Kind::Paragraph) && names_legend(doc.slice(&before.text))
        });
        let only_words =
            list.len() > 1 && list.iter().all(explains) && list.iter().any(|marked| marked.state != list[0].state);
        if block.parent.is_none() && (introduced || only_words) {
            legends.insert(first);
        }
    }
    if !legends.is_empty() {
        found.retain(|marked| !legends.contains(&list_of(doc, marked)));
    }
    found
}

/// A state that starts `doc[range]`, as an emoji, a word or both.
fn leading_state(doc: &Document, range: &Range<usize>) -> Option<(State, MarkStyle, Range<usize>)> {
    let text = doc
        .slice(range)
        .trim_start_matches(|c: char| c.is_whitespace() || "*`_".contains(c));
    let start = range.end - text.len();
    if let Some(mark) = inline::box_mark(text) {
        return Some((
            State::of_mark(&text[mark.clone()]),
            MarkStyle::Box,
            start + mark.start..start + mark.end,
        ));
    }
    let emoji = State::of_emoji(text);
    let rest = text[emoji.map_or(0, |(_, length)| length)..].trim_start();
    let words = rest[..rest
        .find(|c: char| !c.is_alphabetic() && !" _".contains(c))
        .unwrap_or(rest.len())]
        .trim_end();
    match (State::of_words(words), emoji) {
        (Some(state), _) => Some((state, MarkStyle::Word, start..range.end - rest.len() + words.len())),
        (None, Some((state, length))) => Some((state, MarkStyle::Emoji, start..start + length)),
        (None, None) => None,
    }
}

pub fn is_status_label(text: &str) -> bool {
    text.len() < 24 && STATUS_LABELS.contains(&text::key(text).as_str())
}

/// Headings that give a state themselves or in a `Status:` field, and their numbered siblings.
fn headings(doc: &Document) -> Vec<Checkbox> {
    let sections = doc.sections();
    let own_state = |section: usize| {
        let index = sections[section].heading.filter(|_| !doc.is_title(section))?;
        let title = &doc.blocks()[index].text;
        let field = doc
            .body(section)
            .iter()
            .filter(|block| block.is_prose())
            .find_map(|block| status_field(doc, block));
        let (state, style, mark) = field.or_else(|| title_state(doc, title))?;
        let text = if title.contains(&mark.start) {
            let brackets = usize::from(style == MarkStyle::Box);
            let before = doc.text()[title.start..mark.start - brackets]
                .trim_end_matches([' ', '-', '—', '–', '(', '[', ':', '*']);
            if before.is_empty() {
                &doc.text()[mark.end + brackets..title.end]
            } else {
                before
            }
        } else {
            doc.slice(title)
        };
        let text = inline::plain(text);
        (!text.is_empty()).then_some(Checkbox {
            block: index,
            state,
            style,
            mark,
            text,
        })
    };
    let mut found: Vec<Option<Checkbox>> = (0..sections.len()).map(own_state).collect();
    let parents: HashSet<_> = (0..sections.len())
        .filter(|&index| found[index].is_some())
        .map(|index| sections[index].parent)
        .collect();
    for (index, section) in sections.iter().enumerate() {
        if found[index].is_none()
            && let Some(block) = section.heading
            && parents.contains(&section.parent)
            && !parents.contains(&Some(index))
            && ids::leading(&section.title).is_some()
        {
            let end = doc.blocks()[block].text.end;
            found[index] = Some(Checkbox {
                block,
                state: State::Open,
                style: MarkStyle::Absent,
                mark: end..end,
                text: section.title.clone(),
            });
        }
    }
    found.into_iter().flatten().collect()
}

fn status_field(doc: &Document, block: &Block) -> Option<(State, MarkStyle, Range<usize>)> {
    doc.lines_in(block.text.clone()).find_map(|line| {
        let (label, value) = doc.slice(&line).split_once([':', '：'])?;
        is_status_label(label).then(|| leading_state(doc, &(line.end - value.len()..line.end)))?
    })
}

/// A box or an emoji anywhere in a title, or a state word after a dash or in brackets.
fn title_state(doc: &Document, title: &Range<usize>) -> Option<(State, MarkStyle, Range<usize>)> {
    let text = doc.slice(title);
    text.char_indices().take(400).find_map(|(at, c)| {
        let from = if State::of_emoji(&text[at..]).is_some() || at == 0 && c == '[' {
            at
        } else if "—–([".contains(c) || c == '-' && text[..at].ends_with(' ') {
            at + c.len_utf8()
        } else {
            return None;
        };
        leading_state(doc, &(title.start + from..title.end))
    })
}

/// The columns of a table that tracks work: that of the status, and those that name the row.
pub fn status_columns(header: &str) -> Option<(usize, Vec<usize>)> {
    let cells = inline::cells(header);
    let status = cells.iter().position(|cell| is_status_label(&header[cell.clone()]))?;
    let mut others = (0..cells.len()).filter(|&column| column != status);
    let first = others.next()?;
    let numbers_rows = ["#", "id", "no", "번호", "序号"].contains(&text::key(&header[cells[first].clone()]).as_str());
    Some((
        status,
        std::iter::once(first)
            .chain(others.next().filter(|_| numbers_rows))
            .collect(),
    ))
}

fn rows(doc: &Document) -> Vec<Checkbox> {
    let mut found = Vec::new();
    let mut columns = None;
    for (index, block) in doc.blocks().iter().enumerate() {
        let (Kind::Row { header }, row) = (block.kind, doc.slice(&block.text)) else {
            continue;
        };
        if header == index {
            columns = status_columns(row);
        } else if let Some((status, names)) = &columns
            && let cells = inline::cells(row)
            && let Some(cell) = cells.get(*status)
        {
            let cell = block.start + cell.start..block.start + cell.end;
            let (state, style, mark) = leading_state(doc, &cell).unwrap_or((State::Open, MarkStyle::Word, cell));
            let names: Vec<_> = names
                .iter()
                .filter_map(|&column| cells.get(column))
                .map(|cell| inline::plain(&row[cell.clone()]))
                .filter(|name| !name.is_empty())
                .collect();
            found.push(Checkbox {
                block: index,
                state,
                style,
                mark,
                text: names.join(": "),
            });
        }
    }
    found
}
