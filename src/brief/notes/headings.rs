//! Headings as lines of the brief. One that only repeats its part's heading is not printed.

use super::fields::names_choice;
use super::{Holder, Order, Reader, has_words};
use crate::brief::age::Age;
use crate::brief::condense;
use crate::brief::draft::{Entry, Form};
use crate::brief::rank::{self, NEVER, Part};
use crate::task::State;
use crate::task::heading_status::HeadingStatus;
use crate::text;
use crate::vocabulary::{Cue, Cues, Topic};

/// The most characters of a heading that only labels what is under it.
const LONGEST: usize = 72;

impl Reader<'_, '_> {
    /// What a section's entries go under.
    pub(super) fn holder(&mut self, section: usize) -> Holder {
        if let Some(holder) = self.sections[section] {
            return holder;
        }
        let mut holder = self.unlabelled(section);
        holder.line = self.heading(section, holder.part);
        self.sections[section] = Some(holder);
        holder
    }

    /// A section's part and rank, from its place among the passages or among its siblings.
    fn unlabelled(&mut self, section: usize) -> Holder {
        let (place, own) = (self.places[section], &self.doc.sections()[section]);
        let part = place.part.unwrap_or(Part::Notes);
        let items = self.items_under(section);
        if part.is_rest() && !items.is_empty() && self.heading(section, Part::Checklist).is_some() {
            let first = self.progress.ranks[items].iter().copied().fold(NEVER, f32::min);
            let rank = first.clamp(rank::PHASE, rank::LATEST_TICK + rank::BYGONE) + Part::Checklist.pace().step;
            return Holder::new(Part::Checklist, None, rank);
        }
        let mut holder = match own.parent.filter(|_| !place.opens) {
            Some(parent) => {
                let mut outer = self.holder(parent);
                let is_by_need =
                    outer.part == Part::Handoff && matches!(place.topic, Some(Topic::Next | Topic::Blockers));
                let rank = if is_by_need {
                    outer.rank
                } else {
                    outer.turn(Order::Written)
                };
                self.sections[parent] = Some(outer);
                let is_over = outer.part == Part::State && HeadingStatus::of(&own.title) == HeadingStatus::Complete;
                let is_bare = outer.part == Part::Checklist;
                let holder = Holder {
                    rank: rank
                        + if is_over {
                            rank::HINTED
                        } else if is_bare {
                            rank::BYGONE
                        } else {
                            0.
                        },
                    count: 0,
                    ..outer
                };
                let is_rejected = outer.part == Part::Decisions && Cues::of(&own.title).has(Cue::Rejected);
                if is_rejected { holder.bygone() } else { holder }
            }
            None => self.passage(part, place.delay, place.own && place.topic != Some(Topic::Progress)),
        };
        holder.is_next |= place.topic == Some(Topic::Next);
        if place.age != Age::Current && place.opens {
            holder.bygone()
        } else {
            holder
        }
    }

    /// Starts a passage. Each starts later than the one before it in its part, unless devdocs keeps it up to date.
    pub(super) fn passage(&mut self, part: Part, delay: f32, is_own: bool) -> Holder {
        let (pace, earlier) = (part.pace(), &mut self.draft.passages[part as usize]);
        let position = if is_own || part.is_rest() { 0 } else { *earlier };
        *earlier += 1;
        Holder::new(part, None, pace.first + delay + rank::later(pace.step, position))
    }

    fn items_under(&self, section: usize) -> std::ops::Range<usize> {
        let sections = self.doc.sections();
        self.items_in(sections[section].body.start..sections[sections[section].nested.end - 1].body.end)
    }

    /// The line that names a section in `part`, if it needs one.
    pub(super) fn heading(&mut self, section: usize, part: Part) -> Option<usize> {
        if let Some(&(_, line)) = self.headings[section].iter().find(|(other, _)| *other == part) {
            return line;
        }
        let (own, place) = (&self.doc.sections()[section], self.places[section]);
        let line = if self.doc.is_title(section) {
            self.heading(0, part)
        } else if section == 0 {
            self.second_voice(part)
        } else if part == Part::Checklist {
            self.phase(section, own.parent?)
        } else {
            let (parent, is_at_home) = (own.parent?, place.part == Some(part));
            let outer = self.places[parent];
            let above = if is_at_home && !place.opens || part.is_rest() {
                self.heading(parent, part)
            } else if part != Part::Goal && place.is_vague() && outer.is_specific() {
                // "Decisions" under "Session 3" needs that heading, and under "Overview" it does not.
                let voice = self.heading(0, part);
                self.label(parent, part, voice)
            } else {
                self.heading(0, part)
            };
            let is_general = matches!(place.topic.and_then(Part::of), Some(Part::State | Part::Goal));
            if part == Part::Goal && place.opens || place.plain && !part.is_rest() && (is_at_home || is_general) {
                above
            } else {
                self.label(section, part, above)
            }
        };
        self.headings[section].push((part, line));
        line
    }

    /// Two files may disagree on where the work stands, so the second to speak is named.
    fn second_voice(&mut self, part: Part) -> Option<usize> {
        let name = format!(
            "In the {} file",
            self.role
                .filter(|_| part.ages() && self.has_spoken[part as usize])?
                .word()
        );
        Some(self.draft.add(Entry {
            tail: ":",
            ..Entry::new(part, &name, NEVER)
        }))
    }

    /// A line that names a section, or the one that already does.
    fn label(&mut self, section: usize, part: Part, parent: Option<usize>) -> Option<usize> {
        if let Some(&(_, line)) = self.headings[section].iter().find(|(other, _)| *other == part) {
            return line;
        }
        let (title, place) = (
            condense::title(&self.doc.sections()[section].title),
            self.places[section],
        );
        let title = condense::short_title(title.trim_end_matches([':', '：']), LONGEST);
        let is_doubted = place.age != Age::Current && place.opens && part.is_rest();
        let tail = if is_doubted {
            " (may be out of date):"
        } else if title.ends_with(['?', '？']) {
            ""
        } else {
            ":"
        };
        let line = self.draft.add(Entry {
            parent,
            tail,
            form: Form::Whole,
            ..Entry::new(part, &title, NEVER)
        });
        self.headings[section].push((part, Some(line)));
        Some(line)
    }

    /// A phase's line of progress. A heading around the whole checklist needs none.
    fn phase(&mut self, section: usize, parent: usize) -> Option<usize> {
        let (above, items) = (self.heading(parent, Part::Checklist), self.items_under(section));
        let own = &self.doc.sections()[section];
        let is_all = items.len() == self.progress.ranks.len();
        if is_all && (self.places[section].topic == Some(Topic::Steps) || self.items_in(own.body.clone()).is_empty()) {
            return above;
        }
        if items.is_empty() {
            return self.label(section, Part::Checklist, above);
        }
        let counts = self.progress.counts(items);
        let rank = match above {
            Some(_) if counts.done == counts.total => NEVER,
            Some(_) => rank::PHASE + rank::BYGONE + rank::later(1., self.phases),
            None => rank::PHASE + rank::later(2., self.phases),
        };
        self.phases += usize::from(above.is_none());
        let (title, tail) = (
            condense::short_title(&own.title, LONGEST),
            format!(" ({}/{})", counts.done, counts.total),
        );
        let marker = if above.is_some() { "  " } else { "" };
        Some(self.draft.add(Entry {
            parent: above,
            marker,
            tail: &tail,
            hang: marker.len(),
            is_entry: Some(false),
            form: Form::Whole,
            source: self.source(section, self.doc.blocks()[own.body.start - 1].text.clone()),
            ..Entry::new(Part::Checklist, &title, rank)
        }))
    }

    /// A heading that is an entry itself, as one decision among others is. A `Decision:` field under it joins its line.
    pub(super) fn telling_heading(&mut self, section: usize) {
        let (own, place) = (&self.doc.sections()[section], self.places[section]);
        let Some(part) = place
            .part
            .filter(|_| self.role.is_some() && self.items_under(section).is_empty())
        else {
            return;
        };
        let says_more = condense::field(&own.title).is_some_and(|(_, value)| !value.is_empty());
        let is_entry = match part {
            Part::Decisions | Part::Questions | Part::Hypotheses | Part::Avoid => says_more || !place.opens,
            Part::Blockers | Part::State | Part::Next => says_more,
            _ => false,
        };
        let Some(parent) = own.parent.filter(|_| is_entry && own.nested.len() < 6) else {
            return;
        };
        let is_group = || !own.nested.is_empty() && !self.doc.body(section).iter().any(has_words) && !says_more;
        if is_group()
            || !says_more
                && self.vocabulary.topic(&own.title).and_then(Part::of) == Some(part)
                && own.title.split(' ').count() <= 2
        {
            return;
        }
        let mut holder = self.unlabelled(section);
        let settled = matches!(part, Part::Questions | Part::Blockers) && Cues::of(&own.title).has(Cue::Settled);
        if settled {
            holder = holder.bygone();
        }
        holder.line = self.heading(if place.opens { 0 } else { parent }, part);
        let mut text = condense::within(without_numbering(condense::title(&own.title)), self.draft.budget).into_owned();
        let (mut range, mut lead) = (
            self.doc.blocks()[own.body.start - 1].text.clone(),
            text.len().min(90) / 2,
        );
        if let Some((choice, written)) = self.choice(section).filter(|_| part == Part::Decisions) {
            lead = text.len();
            text = format!("{text}: {choice}");
            (self.merged, range.end) = (Some(written.start), written.end);
        }
        let source = self.source(section, range);
        let line = self.draft.add(Entry {
            marker: "- ",
            lead,
            source,
            ..holder.entry(&text, holder.rank)
        });
        self.headings[section].push((part, Some(line)));
        let depth = if part == Part::Decisions && self.merged.is_some() {
            16.
        } else {
            part.pace().depth
        };
        let beneath = holder.beneath(line, holder.rank + depth);
        self.sections[section] = Some(Holder {
            is_detail: part == Part::Decisions,
            ..beneath
        });
    }

    /// What a section's `Decision:` or `Chosen:` field says, and where.
    fn choice(&mut self, section: usize) -> Option<(String, std::ops::Range<usize>)> {
        self.merged = None;
        let blocks = self
            .doc
            .body(section)
            .iter()
            .filter(|block| block.parent.is_none() && block.is_prose());
        blocks
            .take(12)
            .flat_map(|block| self.thoughts(block))
            .find_map(|range| {
                let (label, _) = condense::field(self.doc.slice(&range))?;
                names_choice(label).then_some(())?;
                let text = condense::prose(&condense::within(self.doc.slice(&range), self.draft.budget));
                let (_, value) = condense::field(&text).filter(|(_, value)| !value.is_empty())?;
                Some((value.to_owned(), range))
            })
    }
}

impl Holder {
    pub(super) fn bygone(self) -> Self {
        Self {
            rank: self.rank + rank::BYGONE,
            is_bygone: true,
            is_detail: true,
            ..self
        }
    }
}

/// "Decision 3: Queues" is "Queues" in a list of decisions.
fn without_numbering(title: &str) -> &str {
    let is_counter = |label: &str| {
        let word = label.trim_end_matches(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase() || " #".contains(c));
        Cues::of(word).has(Cue::Choice) && !text::key(word).contains(' ') && State::of_emoji(word).is_none()
    };
    condense::field(title)
        .filter(|(label, value)| !value.is_empty() && is_counter(label))
        .map_or(title, |(_, value)| value)
}
