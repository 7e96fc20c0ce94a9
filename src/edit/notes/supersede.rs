//! Retiring a decision in favour of a new one. It is kept as a dated dead end, and the plan is never edited.

use anyhow::Result;

use super::remove::{list_notes, remove_block};
use crate::advice::{Call, Operation, advice};
use crate::edit::{Editor, require_text};
use crate::error::ErrorKind;
use crate::markdown::{Block, Document, Kind};
use crate::task::{Change, Effect, Role, superseded};
use crate::text;
use crate::vocabulary::Topic;

const MAX_LISTED_DECISIONS: usize = 10;

impl Editor<'_> {
    /// `new_decisions` are added by changes of their own. They may well hold `words`, as "Redis, not Postgres" does.
    pub(in crate::edit) fn supersede(&mut self, words: &str, new_decisions: &[String]) -> Result<()> {
        require_text(words, "the superseded decision")?;
        let wanted = superseded::key(words);
        let new_keys: Vec<String> = new_decisions.iter().map(|text| superseded::key(text)).collect();
        let context = self.doc(Role::Context).clone();
        let plan = self.doc(Role::Plan).clone();
        let retired = retired_decisions(&context);
        let is_in_force = |doc: &Document, block: &Block| {
            let key = superseded::key(&superseded::words(doc, block));
            let is_overridden = retired.iter().any(|(_, old)| old.is_left_in_place && old.key == key);
            !new_keys.contains(&key) && !is_overridden
        };

        let mut in_context = self.decisions_holding(&context, &wanted);
        in_context.retain(|block| is_in_force(&context, block));
        let mut in_plan = self.decisions_holding(&plan, &wanted);
        let is_repeated_call = retired.iter().any(|(_, old)| text::has_phrase(&old.key, &wanted));
        if in_context.is_empty() && in_plan.is_empty() && !is_repeated_call {
            // Few plans keep their choices under a heading of their own.
            in_plan = prose_holding(&plan, &wanted).collect();
        }
        in_plan.retain(|block| is_in_force(&plan, block));
        if in_context.is_empty() && in_plan.is_empty() && !is_repeated_call {
            let show_notes = Call::on_task(Operation::Continue, &self.task.argument);
            return Err(ErrorKind::NotFound.error(
                format!("no decision of {} holds {words:?}", self.task.name),
                advice!["nothing was written; `", show_notes, "` shows the decisions"],
            ));
        }
        let in_context = at_most_one(&context, in_context, words)?;
        let in_plan = at_most_one(&plan, in_plan, words)?;

        // A decision that is taken again is no dead end any more.
        let taken_again = retired.iter().filter(|(_, old)| new_keys.contains(&old.key));
        let mut removals: Vec<_> = taken_again.map(|(block, _)| remove_block(&context, block)).collect();
        let mut dead_ends = Vec::new();
        if let Some(block) = in_context {
            // A heading has a whole section under it, which one entry cannot hold.
            let is_left_in_place = block.kind == Kind::Heading;
            dead_ends.push(self.dead_end(&context, block, is_left_in_place));
            if !is_left_in_place {
                removals.push(remove_block(&context, block));
            }
        }
        if let Some(block) = in_plan {
            dead_ends.push(self.dead_end(&plan, block, true));
        }
        self.edit(Role::Context, removals)?;
        for dead_end in dead_ends {
            self.apply(&Change::note(Topic::Avoid.heading(), &dead_end))?;
        }
        Ok(())
    }

    /// Records the effect, and returns the entry. A decision that is removed takes what is nested in it along.
    fn dead_end(&mut self, doc: &Document, block: &Block, is_left_in_place: bool) -> String {
        let words = superseded::words(doc, block);
        let mut entry = superseded::entry(self.now.date(), &words, is_left_in_place);
        if !is_left_in_place && block.is_bullet() {
            // The new bullet indents them again.
            let indent = " ".repeat(block.text.start - doc.line_at(block.start).start);
            for line in doc.text()[block.text.end..block.end].lines().skip(1) {
                entry.push('\n');
                entry.push_str(line.strip_prefix(&indent).unwrap_or(line));
            }
        }
        self.record(Effect::DecisionSuperseded { text: words });
        entry
    }

    /// Each decision that holds the phrase: its outermost bullet, or its heading where it has one to itself.
    fn decisions_holding<'d>(&self, doc: &'d Document, wanted: &str) -> Vec<&'d Block> {
        let is_list = |section: usize| self.vocabulary.topic(&doc.sections()[section].title) == Some(Topic::Decisions);
        let mut decisions: Vec<&Block> = Vec::new();
        let headings = doc.blocks().iter().filter(|block| block.kind == Kind::Heading);
        for block in headings
            .filter(|block| holds(doc, block, wanted))
            .chain(prose_holding(doc, wanted))
        {
            let lists = doc
                .ancestry(block.section)
                .filter(|&section| is_list(section) && !doc.is_title(section));
            let Some(list) = lists.min() else { continue };
            if self.vocabulary.is_earlier(doc, block.section) {
                continue;
            }
            let own_section = doc.ancestry(block.section).filter(|&section| section > list).min();
            let own_heading = own_section.and_then(|section| doc.sections()[section].heading);
            let is_grouped = block.is_bullet() && own_section.is_some_and(|section| is_group(doc, section));
            match own_heading {
                Some(heading) if !is_grouped => decisions.push(&doc.blocks()[heading]),
                _ if block.kind == Kind::Heading => {}
                _ => decisions.push(outermost(doc, block)),
            }
        }
        decisions.sort_by_key(|block| block.start);
        decisions.dedup_by_key(|block| block.start);
        decisions
    }
}

/// A heading over nothing but bullets without bold labels gathers several decisions, as "Storage" or a date does.
fn is_group(doc: &Document, section: usize) -> bool {
    let is_plain_bullet = |block: &Block| block.is_bullet() && !doc.slice(&block.text).starts_with("**");
    doc.body(section).iter().all(is_plain_bullet)
}

fn retired_decisions(context: &Document) -> Vec<(&Block, superseded::Superseded)> {
    let bullets = context.blocks().iter().filter(|block| block.is_bullet());
    bullets
        .filter_map(|block| Some((block, superseded::read(context.slice(&block.text))?)))
        .collect()
}

fn holds(doc: &Document, block: &Block, wanted: &str) -> bool {
    !wanted.is_empty() && text::has_phrase(&text::key(&doc.plain(block)), wanted)
}

fn prose_holding<'d>(doc: &'d Document, wanted: &str) -> impl Iterator<Item = &'d Block> {
    let is_note = |(index, block): &(usize, &Block)| {
        block.is_prose() && block.kind != Kind::Heading && block.kind != Kind::Row { header: *index }
    };
    let notes = doc.blocks().iter().enumerate().filter(is_note).map(|(_, block)| block);
    notes.filter(move |block| holds(doc, block, wanted))
}

fn outermost<'d>(doc: &'d Document, block: &'d Block) -> &'d Block {
    let outwards = std::iter::successors(Some(block), |inner| Some(&doc.blocks()[inner.parent?]));
    outwards.last().unwrap_or(block)
}

fn at_most_one<'d>(doc: &Document, found: Vec<&'d Block>, words: &str) -> Result<Option<&'d Block>> {
    if found.len() > 1 {
        let listed = list_notes(doc, &found, MAX_LISTED_DECISIONS);
        return Err(ErrorKind::Ambiguous.error(
            format!("{} decisions hold {words:?}:{listed}", found.len()),
            "nothing was written; give a phrase that only one of them has",
        ));
    }
    Ok(found.first().copied())
}
