//! Reads a file into the draft: each entry becomes a line, under its heading and with a rank from where it stands.

mod entries;
mod fields;
mod headings;

use std::ops::Range;

use super::checklist::Progress;
use super::condense;
use super::draft::{Draft, Entry, Source};
use super::places::Place;
use super::rank::{self, Part, Rank};
use crate::markdown::{Block, Document, Kind};
use crate::task::heading_status::HeadingStatus;
use crate::task::{Role, TaskFile};
use crate::vocabulary::{Topic, Vocabulary, dates};

/// What entries are listed under: a heading, a label such as `Next steps:`, or another entry.
#[derive(Clone, Copy)]
struct Holder {
    part: Part,
    line: Option<usize>,
    /// The rank of its first entry.
    rank: Rank,
    /// How many entries it has so far.
    count: usize,
    /// Its entries are the reasons for a decision, not decisions.
    is_detail: bool,
    /// It is a decision's name, so a `Decision:` field in it is the headline.
    is_named: bool,
    /// Its entries are over, or were not chosen, so no word in them moves them up.
    is_bygone: bool,
    /// Its entries are next steps.
    is_next: bool,
}

/// The order in which a section's entries are needed.
#[derive(Clone, Copy)]
enum Order {
    Written,
    /// A log with the newest of this many entries last.
    Reversed(usize),
    /// A list this long that grows at its end: its oldest and its newest come first.
    BothEnds(usize),
}

pub struct Reader<'r, 'a> {
    draft: &'r mut Draft<'a>,
    doc: &'a Document,
    file: usize,
    /// None for a file that is not the task's own.
    role: Option<Role>,
    places: Vec<Place>,
    vocabulary: &'r Vocabulary,
    progress: &'r Progress<'r>,
    /// For each section, what its entries go under, once it has one.
    sections: Vec<Option<Holder>>,
    /// For each section, its heading's line in each part that quotes from it.
    headings: Vec<Vec<(Part, Option<usize>)>>,
    /// The bullets around the current block, each with what is nested in it goes under. None where that is not quoted.
    bullets: Vec<(usize, Option<Holder>)>,
    /// A label that introduces the blocks after it, or a table's header.
    label: Option<Holder>,
    order: Order,
    /// Where the field starts that a decision's heading has taken into its own line.
    merged: Option<usize>,
    /// For each part, whether an earlier file has a passage in it.
    has_spoken: [bool; Part::COUNT],
    /// How many lines of progress the checklist has.
    phases: usize,
}

impl<'r, 'a> Reader<'r, 'a> {
    pub fn new(
        draft: &'r mut Draft<'a>,
        file: &'a TaskFile,
        places: Vec<Place>,
        vocabulary: &'r Vocabulary,
        progress: &'r Progress<'r>,
    ) -> Self {
        draft.files.push(file);
        Self {
            file: draft.files.len() - 1,
            has_spoken: draft.passages.map(|count| count > 0),
            draft,
            doc: &file.doc,
            role: None,
            sections: vec![None; places.len()],
            headings: vec![Vec::new(); places.len()],
            places,
            vocabulary,
            progress,
            bullets: Vec::new(),
            label: None,
            order: Order::Written,
            merged: None,
            phases: 0,
        }
    }

    pub fn read_task_file(mut self, role: Role) {
        self.role = Some(role);
        (0..self.places.len()).for_each(|section| self.read_section(section));
    }

    /// Quotes a section and those nested in it under `line`.
    pub fn quote(mut self, section: usize, line: usize, rank: Rank) {
        let part = self.draft.lines[line].part;
        self.sections[section] = Some(Holder::new(part, Some(line), rank));
        self.headings[section].push((part, Some(line)));
        (section..self.doc.sections()[section].nested.end).for_each(|section| self.read_section(section));
    }

    fn read_section(&mut self, section: usize) {
        let own = &self.doc.sections()[section];
        (self.label, self.order) = (None, self.order_of(section));
        self.bullets.clear();
        let mut items = self
            .items_in(own.heading.unwrap_or(own.body.start)..own.body.end)
            .peekable();
        if let Some(item) = items.next_if(|&item| Some(self.block_of(item)) == own.heading) {
            self.heading_item(section, item);
        } else if self.places[section].part.is_some() {
            self.telling_heading(section);
        }
        for index in own.body.clone() {
            let block = &self.doc.blocks()[index];
            let is_in_conflict = self.doc.is_in_conflict(block.start);
            if block.kind == Kind::Rule
                && !is_in_conflict
                && section + 1 == self.places.len()
                && section > 1
                && self.role.is_some()
            {
                // What follows a file's last rule is its footer, not part of its last section.
                self.label = None;
                self.sections[section] = Some(
                    Holder::new(
                        self.places[0].part.unwrap_or(Part::Notes),
                        None,
                        Part::Notes.pace().first,
                    )
                    .bygone(),
                );
            }
            while self
                .bullets
                .pop_if(|(bullet, _)| Some(*bullet) != block.parent)
                .is_some()
            {}
            let nested = match items.next_if(|&item| self.block_of(item) == index) {
                Some(item) => Some(self.item(section, item)),
                None if is_in_conflict || self.places[section].part.is_none() => None,
                None if self.is_beyond_reach(section, index) => self.pass_over(block),
                None if self.bullets.last().is_some_and(|(_, holder)| holder.is_none()) => None,
                None => self.block(index),
            };
            if block.is_bullet() {
                self.bullets.push((index, nested));
            }
        }
    }

    /// Whether a block lies so deep inside a huge section that the budget would be spent from either end before it.
    fn is_beyond_reach(&self, section: usize, index: usize) -> bool {
        let body = &self.doc.sections()[section].body;
        (index - body.start).min(body.end - index) > (self.draft.budget / 3).max(2000)
    }

    /// Counts a block without reading it.
    fn pass_over(&mut self, block: &Block) -> Option<Holder> {
        if let Some(holder) = self
            .label
            .as_mut()
            .or(self.sections[block.section].as_mut())
            .filter(|_| block.parent.is_none())
        {
            holder.count += 1;
            self.draft.unread[holder.part as usize] += 1;
        }
        None
    }

    fn order_of(&self, section: usize) -> Order {
        const LONG: usize = 12;
        let place = &self.places[section];
        let entries = || {
            self.doc
                .body(section)
                .iter()
                .filter(|block| block.parent.is_none() && block.is_prose())
        };
        let date = |block: Option<&Block>| dates::find(self.doc.slice(&block?.text)).map(|written| written.date);
        if place.part.is_some_and(|part| part == Part::State || part.is_rest())
            && let Some(first) = date(entries().next())
            && date(entries().next_back())
                .is_some_and(|last| first < last || first == last && place.topic == Some(Topic::Session))
        {
            return Order::Reversed(entries().count());
        }
        // Of a list of what is done, the end is the news.
        if place.part == Some(Part::State)
            && HeadingStatus::of(&self.doc.sections()[section].title) == HeadingStatus::Complete
        {
            return Order::BothEnds(entries().count());
        }
        let grows = matches!(
            place.part,
            Some(Part::Decisions | Part::Avoid | Part::Hypotheses | Part::Blockers)
        );
        match if grows { entries().count() } else { 0 } {
            count @ LONG.. => Order::BothEnds(count),
            _ => Order::Written,
        }
    }

    /// The checklist's items among these blocks, if this is its file.
    fn items_in(&self, blocks: Range<usize>) -> Range<usize> {
        if self.role == Some(self.progress.task.checklist.role) {
            self.progress.items_in(blocks)
        } else {
            0..0
        }
    }

    /// Whether this is a plan, which was written before the work and is not kept up to date.
    fn is_blueprint(&self) -> bool {
        self.role == Some(Role::Plan) && !self.progress.task.has_investigation()
    }

    fn block_of(&self, item: usize) -> usize {
        self.progress.task.checklist.items[item].source.block
    }

    fn source(&self, section: usize, range: Range<usize>) -> Option<Source> {
        Some(Source {
            file: self.file,
            section,
            range,
        })
    }

    /// An item's line. Returns what its notes go under.
    fn item(&mut self, section: usize, index: usize) -> Holder {
        const DEEPEST: usize = 4;
        let item = &self.progress.task.checklist.items[index];
        let block = &self.doc.blocks()[item.source.block];
        let around = self
            .bullets
            .iter()
            .take(DEEPEST)
            .rev()
            .find_map(|(_, holder)| holder.filter(|holder| holder.part == Part::Checklist));
        let parent = match around {
            Some(holder) => holder.line,
            None => self.heading(section, Part::Checklist),
        };
        let (marker, rank) = (
            format!("- [{}] {} ", item.state.mark(), item.id),
            self.progress.ranks[index],
        );
        let text = condense::within(&item.text, self.draft.budget);
        let line = self.draft.add(Entry {
            parent,
            marker: &marker,
            tail: if self.doc.is_in_conflict(block.start) {
                " (in a conflict)"
            } else {
                ""
            },
            weighed: item.state.is_closed(),
            is_entry: Some(!item.state.is_closed()),
            source: self.source(block.section, block.start..block.text.end),
            ..Entry::new(Part::Checklist, &text, rank)
        });
        let notes = rank.min(rank::LATEST_TICK + 2. * rank::BYGONE) + Part::Checklist.pace().depth;
        Holder::new(Part::Checklist, Some(line), notes)
    }

    /// An item that is a heading holds its section.
    fn heading_item(&mut self, section: usize, item: usize) {
        let holder = self.item(self.doc.sections()[section].parent.unwrap_or(0), item);
        self.headings[section].push((Part::Checklist, holder.line));
        self.sections[section] = Some(holder);
    }
}

impl Holder {
    fn new(part: Part, line: Option<usize>, rank: Rank) -> Self {
        Self {
            part,
            line,
            rank,
            count: 0,
            is_detail: false,
            is_named: false,
            is_bygone: false,
            is_next: part == Part::Next,
        }
    }

    /// The rank of its next entry.
    fn turn(&mut self, order: Order) -> Rank {
        let position = match order {
            Order::Written => self.count,
            Order::Reversed(count) => count.saturating_sub(self.count + 1),
            Order::BothEnds(count) => (2 * self.count).min(2 * count.saturating_sub(self.count + 1) + 1),
        };
        self.count += 1;
        self.rank + rank::later(self.part.pace().step, position)
    }

    /// What goes under one of its entries.
    fn beneath(self, line: usize, rank: Rank) -> Self {
        Self {
            line: Some(line),
            rank,
            count: 0,
            ..self
        }
    }

    fn entry<'t>(&self, text: &'t str, rank: Rank) -> Entry<'t> {
        Entry {
            parent: self.line,
            is_detail: self.is_detail,
            weighed: !self.is_bygone && !matches!(self.part, Part::Hypotheses | Part::Endpoints | Part::Pinned),
            ..Entry::new(self.part, text, rank)
        }
    }
}

/// Whether a block is worth reading at all.
fn has_words(block: &Block) -> bool {
    !matches!(block.kind, Kind::Html | Kind::Rule)
}
