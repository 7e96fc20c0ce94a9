//! Paragraphs, bullets, table rows and code as lines of the brief.

use std::ops::Range;

use super::{Holder, Order, Reader};
use crate::brief::condense;
use crate::brief::draft::{Entry, Form};
use crate::brief::rank::{self, NEVER, Part, Rank};
use crate::markdown::{Block, Kind, inline};
use crate::task::{Cue, Cues, Role, State, Topic, dates, says_nothing};

impl<'a> Reader<'_, 'a> {
    /// Adds a block's lines. For a bullet, returns what its nested blocks go under, if they are quoted.
    pub(super) fn block(&mut self, index: usize) -> Option<Holder> {
        let block = &self.doc.blocks()[index];
        match block.kind {
            Kind::Bullet { .. } => return self.bullet(index),
            Kind::Paragraph => {
                for range in self.thoughts(block) {
                    self.label.take_if(|_| block.parent.is_none());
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
        for line in self.doc.lines_in(block.text.clone()) {
            let text = self.doc.slice(&line);
            match thoughts.last_mut().filter(|_| block.is_bullet() || !condense::starts_entry(text)) {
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
        if is_verbatim && (self.role != Some(Role::Plan) || matches!(entry.part, Part::Hypotheses | Part::Goal)) {
            entry.bounds.1 = rank::SAVED_WHOLE;
        }
        entry.may_repeat = is_verbatim || entry.part == Part::Checklist || entry.rank == NEVER;
        entry.source = self.source(block.section, range);
        self.draft.add(entry)
    }

    fn bullet(&mut self, index: usize) -> Option<Holder> {
        let block = &self.doc.blocks()[index];
        let written = &self.doc.text()[block.start..];
        let written = &written[..inline::list_marker(written)];
        let numbered = format!("{written} ");
        let marker = if written.len() > 1 || self.is_verbatim(block) { &numbered } else { "- " };
        let mut range = block.text.clone();
        if let Some(mark) = inline::box_mark(self.doc.slice(&range)) {
            let echoes = &self.progress.task.checklist.echoes;
            if self.role == Some(Role::Context)
                && echoes.binary_search_by_key(&index, |echo| echo.written.block).is_ok()
            {
                return block.text.end.lt(&block.end).then(|| self.turn(block).0);
            }
            // The plan's boxes are not kept up to date.
            if self.role == Some(Role::Plan) && !self.progress.task.has_investigation() {
                range.start += mark.end + 1;
                self.progress.is_closed(&inline::plain(self.doc.slice(&range))).is_none().then_some(())?;
            }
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
        let text = if is_verbatim { condense::verbatim(&source) } else { condense::prose(&source) };
        let has_nested = block.text.end < block.end;
        if text.is_empty() || !has_nested && says_nothing(&text) {
            return has_nested.then(|| self.turn(block).0);
        }
        let field = condense::field(&text);
        if field.is_some_and(|(label, value)| self.is_metadata(block, label, value)) {
            return None;
        }
        let following = self.doc.blocks().get(index + 1).filter(|_| range.end == block.text.end);
        let leads_on = has_nested
            || !block.is_bullet()
                && following.is_some_and(|next| {
                    next.parent == block.parent
                        && next.section == block.section
                        && !matches!(next.kind, Kind::Paragraph | Kind::Html | Kind::Rule)
                });
        let is_bold = source.starts_with("**") && source.trim_end().ends_with("**") && text.len() < 60;
        let is_open_ended = text.trim_end_matches('*').ends_with([':', '：']);
        let is_label = leads_on && text.len() < 80 && (is_open_ended || is_bold && !block.is_bullet());

        let label = field.map(|(label, _)| label).or(is_label.then_some(&text));
        let moved =
            label.filter(|_| block.parent.is_none() && !is_verbatim).and_then(|label| self.part_of_label(block, label));
        let (mut holder, mut rank) = match moved {
            Some(None) => return (!block.is_bullet() && leads_on).then(|| Holder::new(Part::Notes, None, NEVER)),
            Some(Some(part)) => {
                let delay = if self.role == Some(Role::Plan) && part != Part::Goal { rank::PLANNED } else { 0. };
                let holder = self.passage(part, delay, false);
                (Holder { line: self.heading(block.section, part), ..holder }, holder.rank)
            }
            None => self.turn(block),
        };
        let value = field.filter(|_| moved.is_some()).map_or(text.as_str(), |(_, value)| value);
        if holder.is_next && self.is_done(value) || moved.is_some() && says_nothing(value) {
            return None;
        }
        let label_cues = label.map(Cues::of).unwrap_or_default();
        let is_settled = || text.starts_with("~~") || is_ticked(&text) || label_cues.has(Cue::Settled);
        if label_cues.has(Cue::Rejected) && !is_verbatim
            || matches!(holder.part, Part::Blockers | Part::Questions) && is_settled()
        {
            (holder, rank) = (holder.bygone(), rank + rank::BYGONE);
        }
        // "Goal: …" needs no second label under the brief's own.
        let is_redundant =
            moved.is_some() && (holder.part == Part::Goal || holder.part == Part::Next && holder.line.is_none());
        if is_redundant && is_label {
            return Some(holder);
        }
        let shown = if is_redundant && !value.is_empty() { value } else { &text };
        let gap = is_verbatim
            && marker.is_empty()
            && holder.count > 1
            && block.parent.is_none()
            && range.start == block.text.start;
        let is_untested = holder.part == Part::Hypotheses
            && is_verbatim
            && block.parent.is_none()
            && block.is_bullet()
            && !has_nested;
        let entry = Entry {
            marker: if gap { "\n" } else { marker },
            tail: if is_untested { " (untested)" } else { "" },
            hang: if is_verbatim { marker.len() } else { 2 },
            lead: field.filter(|(label, _)| label.len() < 28).map_or(0, |(label, _)| label.len()).min(shown.len()),
            ..holder.entry(shown, if is_label && !is_bold { NEVER } else { rank })
        };
        let line = self.add(block, range, entry);
        // A hypothesis without its result invites a second test, and a short name says nothing without what follows.
        let is_name = is_label || text.len() < 32 || holder.part == Part::Hypotheses;
        let mut beneath = holder.beneath(line, rank + if is_name { 0.01 } else { holder.part.pace().depth });
        beneath.is_detail |= holder.part == Part::Decisions && !is_name;
        (block.is_bullet() || leads_on && (is_label || is_open_ended)).then_some(beneath)
    }

    /// Whether a field is about the file and not the work: its date, or a pointer to its siblings.
    fn is_metadata(&self, block: &Block, label: &str, value: &str) -> bool {
        let is_bare_date = value.len() < 32
            && dates::find(value)
                .is_some_and(|date| date.range.start == 0 && !value[date.range.end..].contains(char::is_lowercase));
        let is_header = self.doc.ancestry(block.section).next().is_none();
        self.role.is_some() && is_bare_date && (is_header || dates::is_stamp_label(label))
    }

    /// The part that a label such as `Next steps:` moves its entry to, where that is not the part of its section.
    /// `Some(None)` for an entry that is no longer true.
    fn part_of_label(&self, block: &Block, label: &str) -> Option<Option<Part>> {
        let place = &self.places[block.section];
        let topic = self.vocabulary.label_topic(label)?;
        let is_blueprint = self.role == Some(Role::Plan) && !self.progress.task.has_investigation();
        let is_past = place.bygone || is_blueprint && self.progress.task.checklist.counts().done > 0;
        if topic == Topic::Next && is_past {
            return Some(None);
        }
        self.role?;
        let is_header = self.doc.ancestry(block.section).next().is_none();
        let is_general = is_header || matches!(place.part, Some(Part::Goal | Part::State | Part::Next));
        let part = Part::of(topic).filter(|&part| place.part != Some(part))?;
        let moves = match topic {
            Topic::Goal | Topic::Summary => {
                is_header || topic == Topic::Goal && place.opens && place.part == Some(Part::Decisions)
            }
            Topic::State | Topic::Progress if is_past && is_general => return Some(None),
            Topic::State | Topic::Progress => is_general && place.part != Some(Part::Next),
            Topic::Next | Topic::Blockers => !is_past && (is_general || place.part == Some(Part::Notes)),
            Topic::Decisions | Topic::Avoid | Topic::Constraints | Topic::Questions | Topic::Pinned => {
                is_general || place.part.is_some_and(Part::is_rest)
            }
            Topic::KeyFiles => is_header,
            _ => false,
        };
        moves.then_some(Some(part))
    }

    /// Whether a next step has been taken.
    fn is_done(&self, text: &str) -> bool {
        let bare = inline::box_mark(text).map_or(text, |mark| text[mark.end + 1..].trim_start());
        text.starts_with("~~") || is_ticked(text) || self.progress.is_closed(bare) == Some(true)
    }

    fn row(&mut self, index: usize, header: usize) {
        let block = &self.doc.blocks()[index];
        let source = condense::within(self.doc.slice(&block.text), self.draft.budget);
        let is_verbatim = self.is_verbatim(block);
        let mut text = if is_verbatim { condense::verbatim(&source) } else { condense::row(&source) };
        if index == header && is_verbatim {
            let rule = self.doc.line_at(self.doc.next_line(block.end).min(self.doc.text().len()));
            text = format!("{text}\n{}", condense::one_line(self.doc.slice(&rule).trim()));
        }
        let (holder, rank) = self.turn(block);
        if index == header {
            let entry = Entry {
                form: Form::Whole,
                hang: 0,
                tail: if is_verbatim { "" } else { ":" },
                ..holder.entry(&text, NEVER)
            };
            // Two columns read as "name | value" without their header.
            let is_needed = is_verbatim || text.matches(" | ").count() > 1 && holder.part != Part::KeyFiles;
            let line = if is_needed && text.len() < 400 {
                Some(self.add(block, block.text.clone(), entry))
            } else {
                holder.line
            };
            self.label = Some(Holder { line, rank, count: 0, ..holder });
            return;
        }
        if !text.is_empty() {
            let form = if holder.part == Part::Endpoints && text.len() < 120 { Form::Whole } else { Form::Prose };
            let lead = text.find(" | ").filter(|_| holder.part != Part::KeyFiles).unwrap_or(0).min(60);
            let entry = Entry { marker: if is_verbatim { "" } else { "- " }, form, lead, ..holder.entry(&text, rank) };
            self.add(block, block.text.clone(), entry);
        }
        if self.doc.blocks().get(index + 1).is_none_or(|next| next.kind != block.kind) {
            self.label = None;
        }
    }

    fn code(&mut self, block: &Block) {
        let (source, is_verbatim) =
            (condense::within(self.doc.slice(&block.text), self.draft.budget), self.is_verbatim(block));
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
            Entry { tail: &fence, form: Form::Code, ..holder.entry(&text, rank + delay) },
        );
    }
}

fn is_ticked(text: &str) -> bool {
    let state = inline::box_mark(text).map(|mark| State::of_mark(&text[mark]));
    state.or_else(|| State::of_emoji(text).map(|(state, _)| state)).is_some_and(State::is_closed)
}
