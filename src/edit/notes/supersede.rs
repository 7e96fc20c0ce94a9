//! Retiring a decision in favour of a new one. It is kept as a dated dead end, and the plan is never edited.

use anyhow::Result;

use super::decisions::DecisionSearch;
use crate::advice::{Call, Operation, advice};
use crate::edit::{Editor, require_text};
use crate::error::ErrorKind;
use crate::markdown::{Block, Document, Kind};
use crate::task::notes::{DecisionTree, FileNotes, remove_note_lines};
use crate::task::{Change, Effect, Role, superseded};
use crate::text::{self, quote};
use crate::vocabulary::Topic;

impl Editor<'_> {
    /// `new_decisions` are added by changes of their own. They may well hold `words`, as "Redis, not Postgres" does.
    pub(in crate::edit) fn supersede(&mut self, words: &str, new_decisions: &[String]) -> Result<()> {
        require_text(words, "the superseded decision")?;
        let wanted = superseded::key(words);
        let new_keys: Vec<String> = new_decisions.iter().map(|text| superseded::key(text)).collect();
        let context_doc = self.doc(Role::Context).clone();
        let plan_doc = self.doc(Role::Plan).clone();
        let context = DecisionTree::of(&FileNotes::new(&context_doc, self.vocabulary));
        let plan = DecisionTree::of(&FileNotes::new(&plan_doc, self.vocabulary));
        let retired = retired_decisions(&context_doc);
        let overridden = retired.iter().filter(|(_, old)| old.is_left_in_place);
        let passed_over: Vec<String> = overridden
            .map(|(_, old)| old.key.clone())
            .chain(new_keys.clone())
            .collect();
        let search = DecisionSearch {
            vocabulary: self.vocabulary,
            words,
            wanted: &wanted,
            passed_over: &passed_over,
        };

        let in_context = search.in_lists(&context)?;
        let mut in_plan = search.in_lists(&plan)?;
        let holds_words = |block: &Block| {
            let with_details = &context_doc.text()[block.text.start..block.end];
            text::has_phrase(&superseded::key(with_details), &wanted)
        };
        let is_repeated_call = retired.iter().any(|(block, _)| holds_words(block));
        if in_context.is_none() && in_plan.is_none() && !is_repeated_call {
            in_plan = search.in_approach(&plan)?;
        }
        if in_context.is_none() && in_plan.is_none() && !is_repeated_call {
            let show_notes = Call::on_task(Operation::Continue, &self.task.argument);
            return Err(ErrorKind::NotFound.error(
                format!("no decision of {} holds {words:?}", self.task.name),
                advice!["nothing was written; `", show_notes, "` shows the decisions"],
            ));
        }
        if let (Some(own), Some(planned)) = (in_context, in_plan) {
            require_same_decision(&context.notes[own].words(), &plan.notes[planned].words(), words)?;
        }

        // A decision that is taken again is no dead end any more.
        let taken_again = retired.iter().filter(|(_, old)| new_keys.contains(&old.key));
        let mut removals: Vec<_> = taken_again
            .map(|(block, _)| remove_note_lines(&context_doc, &(block.start..block.end)))
            .collect();
        let mut dead_ends = Vec::new();
        if let Some(note) = in_context {
            // A heading has a whole section under it, which one entry cannot hold.
            let is_left_in_place = context.notes[note].block.kind == Kind::Heading;
            if is_left_in_place {
                self.refuse_namesakes(&context, note, &plan, in_plan)?;
            } else {
                removals.push(remove_note_lines(&context_doc, &context.extent_with_details(note)));
            }
            dead_ends.push(self.dead_end(&context, note, is_left_in_place));
        }
        if let Some(note) = in_plan {
            self.refuse_namesakes(&plan, note, &context, in_context)?;
            dead_ends.push(self.dead_end(&plan, note, true));
        }
        self.edit(Role::Context, removals)?;
        for dead_end in dead_ends {
            self.apply(&Change::note(Topic::Avoid.heading(), &dead_end))?;
        }
        Ok(())
    }

    /// Records the effect, and returns the entry. A decision that is removed takes its details along.
    fn dead_end(&mut self, tree: &DecisionTree, index: usize, is_left_in_place: bool) -> String {
        let doc = tree.doc;
        let note = &tree.notes[index];
        let words = note.words();
        let mut entry = superseded::entry(self.now.date(), &words, is_left_in_place);
        if !is_left_in_place {
            // The new bullet indents them again.
            let indent = note.range.start - doc.line_at(note.range.start).start;
            let details = &doc.text()[note.range.end..tree.extent_with_details(index).end];
            for line in details.lines().skip(1) {
                let own_indent = line.len() - line.trim_start_matches(' ').len();
                entry.push('\n');
                entry.push_str(&line[indent.min(own_indent)..]);
            }
        }
        self.record(Effect::DecisionSuperseded { text: words });
        entry
    }

    /// The brief knows a decision that is left in place by its words alone, and would pass over another that has them.
    fn refuse_namesakes(
        &self,
        own: &DecisionTree,
        note: usize,
        other: &DecisionTree,
        other_chosen: Option<usize>,
    ) -> Result<()> {
        let key = own.notes[note].key();
        let is_heading = own.notes[note].block.kind == Kind::Heading;
        let has_namesake = |tree: &DecisionTree, chosen: Option<usize>| {
            tree.notes.iter().enumerate().any(|(index, namesake)| {
                Some(index) != chosen
                    && (namesake.block.kind == Kind::Heading) == is_heading
                    && namesake.key() == key
                    && tree.decision_list(index, self.vocabulary).is_some()
            })
        };
        if has_namesake(own, Some(note)) || has_namesake(other, other_chosen) {
            return Err(ErrorKind::Ambiguous.error(
                format!("several decisions are titled {}", quote(&own.notes[note].words())),
                "nothing was written; give one of them another title first",
            ));
        }
        Ok(())
    }
}

/// The context file may repeat a decision of the plan, with more or fewer words. Any other pair is two decisions.
fn require_same_decision(in_context: &str, in_plan: &str, words: &str) -> Result<()> {
    let own = superseded::key(in_context);
    let planned = superseded::key(in_plan);
    if text::has_phrase(&own, &planned) || text::has_phrase(&planned, &own) {
        return Ok(());
    }
    Err(ErrorKind::Ambiguous.error(
        format!(
            "2 decisions hold {words:?}:\n  {}\n  {} in the plan",
            quote(in_context),
            quote(in_plan)
        ),
        "nothing was written; give a phrase that only one of them has, and repeat the call if both are to go",
    ))
}

fn retired_decisions(context: &Document) -> Vec<(&Block, superseded::Superseded)> {
    let bullets = context.blocks().iter().filter(|block| block.is_bullet());
    bullets
        .filter_map(|block| Some((block, superseded::read(context.slice(&block.text))?)))
        .collect()
}
