//! Paragraphs, bullets, table rows and code as lines of the brief.

use std::ops::Range;

use super::fields::{Fate, is_about_notes, is_struck_off, names_choice};
use super::{Holder, Order, Reader, has_words};
use crate::brief::condense;
use crate::brief::draft::{Entry, Form};
use crate::brief::rank::{self, NEVER, Part, Rank};
use crate::markdown::{Block, Kind, inline};
use crate::task::Role;
use crate::vocabulary::{Topic, says_nothing};

impl<'a> Reader<'_, 'a> {
    /// Adds a block's lines. For a bullet, returns what its nested blocks go under, if they are quoted.
    pub(super) fn block(&mut self, index: usize) -> Option<Holder> {
        let block = &self.doc.blocks()[index];
        match block.kind {
            Kind::Bullet { .. } => return self.bullet(index),
            Kind::Paragraph => {
                for range in self.thoughts(block) {
                    // A label that stands alone introduces one paragraph at most.
                    self.label.take_if(|label| block.parent.is_none() && label.count > 0);
                    let holder = self.prose(index, range, "");
                    self.label = holder.filter(|_| block.parent.is_none()).or(self.label);
                }
            }
            Kind::Row { header } => self.row(index, header),
            Kind::Fence { .. } | Kind::IndentedCode => self.code(block),
            Kind::Heading | Kind::Html | Kind::Rule => {}
        }
        None
    }

    /// A block's text, divided where a paragraph has a field on each line.
    pub(super) fn thoughts(&self, block: &Block) -> Vec<Range<usize>> {
        let mut thoughts: Vec<Range<usize>> = Vec::with_capacity(1);
        if block.is_bullet() || self.is_verbatim(block) {
            let line = self.doc.line_at(block.start).start;
            let is_quote = !block.is_bullet() && self.doc.text()[line..].starts_with('>') && block.parent.is_none();
            thoughts.push(if is_quote { line } else { block.text.start }..block.text.end);
            return thoughts;
        }
        for line in self.doc.lines_in(block.text.clone()) {
            let text = self.doc.slice(&line);
            match thoughts.last_mut().filter(|_| !condense::starts_entry(text)) {
                Some(last) => last.end = line.end,
                None => thoughts.push(line.end - text.trim_start_matches([' ', '\t', '>']).len()..line.end),
            }
        }
        thoughts
    }

    /// Whether a block's text is quoted as it was typed.
    fn is_verbatim(&self, block: &Block) -> bool {
        let place = &self.places[block.section];
        place.own && !matches!(place.part, Some(Part::KeyFiles | Part::Notes | Part::Plan))
    }

    /// What the next entry of a block goes under, and that entry's rank.
    fn turn(&mut self, block: &Block) -> (Holder, Rank) {
        const DEEPEST: usize = 6;
        let depth = self.bullets.len().min(DEEPEST);
        let around = self.bullets[..depth].last_mut().and_then(|(_, holder)| holder.as_mut());
        if let Some(holder) = around.or(self.label.as_mut()) {
            let rank = holder.turn(Order::Written);
            return (*holder, rank);
        }
        let mut holder = self.holder(block.section);
        let rank = holder.turn(self.order);
        self.sections[block.section] = Some(holder);
        (holder, rank)
    }

    fn add(&mut self, block: &Block, range: Range<usize>, mut entry: Entry) -> usize {
        let is_verbatim = self.is_verbatim(block);
        entry.is_saved =
            is_verbatim && (!self.is_blueprint() || entry.part == Part::Goal) || entry.part == Part::Pinned;
        entry.after_gap = is_verbatim && self.follows_blank_line(block);
        entry.may_repeat = entry.is_saved || entry.part == Part::Checklist || entry.rank == NEVER;
        entry.source = self.source(block.section, range);
        self.draft.add(entry)
    }

    /// Whether a blank line that shapes the text, and does not merely follow its heading, comes before a block.
    fn follows_blank_line(&self, block: &Block) -> bool {
        let start = self.doc.line_at(block.start).start;
        let before = self.doc.text()[..start].trim_end();
        let is_apart = self.doc.lines_in(before.len()..start).nth(1).is_some();
        let is_loose_list = block.is_bullet() && self.places[block.section].part != Some(Part::State);
        let is_first = self
            .doc
            .block_at(before.len())
            .is_none_or(|previous| previous.kind == Kind::Heading || !has_words(previous));
        is_apart && !is_loose_list && !is_first
    }

    fn bullet(&mut self, index: usize) -> Option<Holder> {
        let block = &self.doc.blocks()[index];
        let written = &self.doc.text()[block.start..];
        let written = &written[..inline::list_marker(written)];
        let numbered = format!("{written} ");
        let marker = if written.len() > 1 || self.is_verbatim(block) {
            &numbered
        } else {
            "- "
        };
        let mut range = block.text.clone();
        if let Some(mark) = inline::box_mark(self.doc.slice(&range)) {
            let context_boxes = &self.progress.task.checklist.context_boxes;
            let echo = context_boxes
                .binary_search_by_key(&index, |echo| echo.source.block)
                .ok()
                .map(|at| &context_boxes[at]);
            // A box that repeats the checklist says something only where it is listed as under way or next.
            let place = &self.places[block.section];
            let is_news = place.part.is_some_and(Part::ages) && place.topic != Some(Topic::Progress);
            if echo.is_some_and(|echo| self.role == Some(Role::Context) && (echo.done || !is_news)) {
                return block.text.end.lt(&block.end).then(|| self.turn(block).0);
            }
            if self.is_blueprint() {
                // The plan's boxes are not kept up to date.
                range.start += mark.end + 1;
            }
        }
        let is_step = self.is_blueprint() && (written.len() > 1 || range != block.text) && block.text.end == block.end;
        if is_step
            && self
                .progress
                .is_closed(&inline::plain(self.doc.slice(&range)))
                .is_some()
        {
            return None;
        }
        self.prose(index, range, marker)
    }

    /// Adds one entry. Returns what goes under it: for a paragraph, only if it introduces what follows.
    fn prose(&mut self, index: usize, range: Range<usize>, marker: &str) -> Option<Holder> {
        let block = &self.doc.blocks()[index];
        if self.merged == Some(range.start) {
            return block.is_bullet().then(|| self.holder(block.section));
        }
        let source = condense::within(self.doc.slice(&range), self.draft.budget);
        let is_verbatim = self.is_verbatim(block);
        let text = if is_verbatim {
            condense::verbatim(&source)
        } else {
            condense::prose(&source)
        };
        let (text, has_nested) = (condense::without_echoed_links(text), block.text.end < block.end);
        if text.is_empty() || !has_nested && says_nothing(&text) {
            return has_nested.then(|| self.turn(block).0);
        }
        let is_open_ended = text.trim_end_matches('*').ends_with([':', '：']);
        let is_bold =
            !block.is_bullet() && source.starts_with("**") && source.trim_end().ends_with("**") && text.len() < 60;
        let introduces = (is_open_ended || is_bold) && (has_nested || self.leads_on(index, &range, is_open_ended));
        let is_label = introduces && text.len() < 80 && !is_verbatim;
        let (label, value) = condense::field(&text)
            .or(is_label.then_some((&text, "")))
            .unwrap_or(("", &text));

        let fate = if self.is_opening_words(block, label, &text) {
            Fate::Moves(Part::Goal)
        } else if is_verbatim || label.is_empty() {
            Fate::Stays
        } else {
            self.fate(block, label, value, is_label)
        };
        let (mut holder, mut rank) = match fate {
            Fate::Dropped => return (introduces && !block.is_bullet()).then(|| Holder::new(Part::Notes, None, NEVER)),
            Fate::Moves(part) => {
                let holder = self.passage(
                    part,
                    if self.is_blueprint() && part != Part::Goal {
                        rank::PLANNED
                    } else {
                        0.
                    },
                    false,
                );
                (
                    Holder {
                        line: self.heading(block.section, part),
                        ..holder
                    },
                    holder.rank,
                )
            }
            Fate::Stays | Fate::Fades => self.turn(block),
        };
        let step = if fate == Fate::Stays { &text } else { value };
        if holder.is_next && self.is_done(step) {
            return None;
        }
        let is_routine = holder.is_next && !is_verbatim && is_about_notes(step);
        if fate == Fate::Fades
            || is_routine
            || matches!(holder.part, Part::Blockers | Part::Questions) && is_struck_off(&text)
        {
            (holder, rank) = (holder.bygone(), rank + rank::BYGONE);
        }
        // "Goal: …" needs no second label under the brief's own.
        let is_redundant = matches!(holder.part, Part::Goal | Part::Next)
            && holder.line.is_none()
            && !is_verbatim
            && self.vocabulary.label_topic(label).and_then(Part::of) == Some(holder.part);
        if is_redundant && is_label {
            return Some(Holder {
                rank,
                count: 0,
                ..holder
            });
        }
        let shown = if is_redundant && !value.is_empty() {
            value
        } else {
            &text
        };
        let is_untested = holder.part == Part::Hypotheses
            && block.parent.is_none()
            && !has_nested
            && label.starts_with('H')
            && label[1..].parse::<u32>().is_ok();
        // A short label says nothing without its value. Among decisions, a longer one is the headline.
        let lead = if label.len() < if holder.part == Part::Decisions { 36 } else { 48 } {
            label.len()
        } else {
            0
        };
        let entry = Entry {
            // Without a bullet, a note in the checklist would pass for a phase.
            marker: if holder.part == Part::Checklist && marker.is_empty() {
                "- "
            } else {
                marker
            },
            tail: if is_untested { " (untested)" } else { "" },
            hang: if is_verbatim { marker.len() } else { 2 },
            lead: if is_redundant { 0 } else { lead },
            ..holder.entry(shown, if is_label && is_open_ended { NEVER } else { rank })
        };
        let is_choice = holder.is_named && names_choice(label);
        let line = self.add(
            block,
            range,
            Entry {
                is_detail: holder.is_detail && !is_choice,
                ..entry
            },
        );
        // A hypothesis without its result invites a second test, and a short name says nothing without what follows.
        let is_name = is_label || text.len() < 32 || holder.part == Part::Hypotheses;
        let mut beneath = holder.beneath(line, rank + if is_name { 0.01 } else { holder.part.pace().depth });
        beneath.is_named = !holder.is_detail;
        beneath.is_detail |= !(is_label && is_open_ended) && holder.part == Part::Decisions;
        (block.is_bullet() || introduces && !is_verbatim).then_some(beneath)
    }

    /// Whether a paragraph's last thought is followed by something that it could introduce.
    fn leads_on(&self, index: usize, range: &Range<usize>, is_open_ended: bool) -> bool {
        let block = &self.doc.blocks()[index];
        let follows = |next: &Block| {
            let is_apt = if next.kind == Kind::Paragraph {
                is_open_ended
            } else {
                has_words(next)
            };
            is_apt && next.parent == block.parent && next.section == block.section && next.kind != Kind::Heading
        };
        !block.is_bullet() && range.end == block.text.end && self.doc.blocks().get(index + 1).is_some_and(follows)
    }

    fn row(&mut self, index: usize, header: usize) {
        let block = &self.doc.blocks()[index];
        let source = condense::within(self.doc.slice(&block.text), self.draft.budget);
        let is_verbatim = self.is_verbatim(block);
        let mut text = if is_verbatim {
            condense::verbatim(&source)
        } else {
            condense::row(&source)
        };
        if index == header && is_verbatim {
            let rule = self
                .doc
                .line_at(self.doc.next_line(block.end).min(self.doc.text().len()));
            text = format!("{text}\n{}", condense::one_line(self.doc.slice(&rule).trim()));
        }
        let (holder, rank) = self.turn(block);
        if index == header {
            let entry = Entry {
                form: Form::Whole,
                hang: 0,
                marker: if is_verbatim { "" } else { "(" },
                tail: if is_verbatim { "" } else { ")" },
                ..holder.entry(&text, NEVER)
            };
            // Two columns read as "name | value" without their header.
            let is_needed = is_verbatim || text.matches(" | ").count() > 1 && holder.part != Part::KeyFiles;
            let line = if is_needed && text.len() < 400 {
                Some(self.add(block, block.text.clone(), entry))
            } else {
                holder.line
            };
            self.label = Some(Holder {
                line,
                rank,
                count: 0,
                ..holder
            });
            return;
        }
        if !text.is_empty() {
            let form = if holder.part == Part::Endpoints && text.len() < 120 {
                Form::Whole
            } else {
                Form::Prose
            };
            let lead = text
                .find(" | ")
                .filter(|_| holder.part != Part::KeyFiles)
                .unwrap_or(0)
                .min(60);
            let entry = Entry {
                marker: if is_verbatim { "" } else { "- " },
                form,
                lead,
                ..holder.entry(&text, rank)
            };
            self.add(block, block.text.clone(), entry);
        }
        if self
            .doc
            .blocks()
            .get(index + 1)
            .is_none_or(|next| next.kind != block.kind)
        {
            self.label = None;
        }
    }

    fn code(&mut self, block: &Block) {
        let (source, is_verbatim) = (
            condense::within(self.doc.slice(&block.text), self.draft.budget),
            self.is_verbatim(block),
        );
        let Some((text, fence)) = condense::code(&source, block.kind != Kind::IndentedCode, is_verbatim) else {
            return;
        };
        let (holder, rank) = self.turn(block);
        let delay = match holder.part {
            _ if is_verbatim => 0.,
            Part::State | Part::Error | Part::Next => 0.,
            _ if condense::is_drawing(&text) => 2. * rank::CODE,
            _ => rank::CODE,
        };
        self.add(
            block,
            block.text.clone(),
            Entry {
                tail: &fence,
                form: Form::Code,
                ..holder.entry(&text, rank + delay)
            },
        );
    }
}
