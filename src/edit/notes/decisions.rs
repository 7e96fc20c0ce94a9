//! Which decision a phrase names. A wrong choice takes a decision that still holds out of the brief, so this chooses the
//! least that the words can mean, or refuses.

use anyhow::Result;

use super::remove::{list_notes, require_whole_quote};
use crate::error::ErrorKind;
use crate::markdown::Kind;
use crate::task::notes::{DecisionTree, Entry};
use crate::text;
use crate::vocabulary::{Cue, Cues, Topic, Vocabulary};

const MAX_LISTED_DECISIONS: usize = 10;

pub struct DecisionSearch<'a> {
    pub vocabulary: &'a Vocabulary,
    /// As typed.
    pub words: &'a str,
    /// The key of `words`.
    pub wanted: &'a str,
    /// The keys of the decisions that are new, or are superseded already.
    pub passed_over: &'a [String],
}

impl DecisionSearch<'_> {
    /// The one decision under a Decisions heading that holds the words.
    pub fn in_lists(&self, tree: &DecisionTree) -> Result<Option<usize>> {
        let found = self.notes_holding(tree).filter_map(|note| {
            let list = tree.decision_list(note, self.vocabulary)?;
            Some(whole_decision(tree, note, list))
        });
        self.only_one(tree, found.collect())
    }

    /// Few plans keep their choices under a heading of their own. Most tell them as the approach.
    pub fn in_approach(&self, plan: &DecisionTree) -> Result<Option<usize>> {
        let found = self.notes_holding(plan).filter(|&note| self.tells_choice(plan, note));
        let chosen = self.only_one(plan, found.collect())?;
        if let Some(note) = chosen.map(|note| &plan.notes[note])
            && [". ", "; ", "。"].iter().any(|end| note.words().contains(end))
        {
            require_whole_quote(note, self.wanted)?;
        }
        Ok(chosen)
    }

    fn tells_choice(&self, plan: &DecisionTree, note: usize) -> bool {
        let note = &plan.notes[note];
        let doc = plan.doc;
        let cues = Cues::of(&note.words());
        let sections = doc.ancestry(note.block.section).filter(|&outer| !doc.is_title(outer));
        let topics: Vec<Topic> = sections
            .filter_map(|section| self.vocabulary.topic(&doc.sections()[section].title))
            .collect();
        let is_top = note.block.section == 0 || doc.is_title(note.block.section);
        let is_approach = match topics.first() {
            Some(Topic::Approach) => !topics.iter().copied().any(is_no_decision),
            Some(Topic::Steps) | None => !is_top && cues.has(Cue::Choice),
            Some(_) => false,
        };
        note.block.kind != Kind::Heading && !cues.has(Cue::Rule) && (is_approach || note.is_choice())
    }

    fn notes_holding(&self, tree: &DecisionTree) -> impl Iterator<Item = usize> {
        let is_out_of_reach = |note: &Entry| {
            self.vocabulary
                .plain_topic(&note.label_key())
                .is_some_and(is_no_decision)
                || self.passed_over.contains(&note.key())
        };
        (0..tree.notes.len()).filter(move |&index| {
            let note = &tree.notes[index];
            !self.wanted.is_empty()
                && text::has_phrase(&note.key(), self.wanted)
                && !self.vocabulary.is_earlier(tree.doc, note.block.section)
                && !tree.ancestry(index).any(|outer| is_out_of_reach(&tree.notes[outer]))
        })
    }

    fn only_one(&self, tree: &DecisionTree, mut found: Vec<usize>) -> Result<Option<usize>> {
        found.retain(|&note| !self.passed_over.contains(&tree.notes[note].key()));
        found.sort_unstable();
        found.dedup();
        let (groups, mut found): (Vec<usize>, Vec<usize>) = found.iter().partition(|&&note| tree.is_group(note));
        if found.is_empty()
            && let Some(&group) = groups.first()
        {
            let listed = list_notes(tree.doc, tree.children(group), MAX_LISTED_DECISIONS);
            return Err(ErrorKind::Ambiguous.error(
                format!("{:?} names a group of decisions:{listed}", self.words),
                "nothing was written; give a phrase of one of them",
            ));
        }
        // A bullet's reasons may repeat its words. Bullets under a heading may be decisions of their own.
        if let Some(&first) = found.first() {
            let outer = &tree.notes[first];
            if outer.block.is_bullet() || tree.is_record(first) || outer.key() == self.wanted {
                found.retain(|&note| note == first || tree.notes[note].extent.start >= outer.extent.end);
            }
        }
        if found.len() > 1 {
            let notes = found.iter().map(|&note| &tree.notes[note]);
            let listed = list_notes(tree.doc, notes, MAX_LISTED_DECISIONS);
            return Err(ErrorKind::Ambiguous.error(
                format!("{} decisions hold {:?}:{listed}", found.len(), self.words),
                "nothing was written; give a phrase that only one of them has",
            ));
        }
        if let Some(&only) = found.first()
            && tree.notes[only].may_be_several(tree.doc)
        {
            require_whole_quote(&tree.notes[only], self.wanted)?;
        }
        Ok(found.first().copied())
    }
}

fn is_no_decision(topic: Topic) -> bool {
    matches!(topic, Topic::Goal | Topic::Summary | Topic::Constraints | Topic::Pinned)
}

/// The decision that a note is part of. That is the note itself, unless its label or its place shows otherwise.
fn whole_decision(tree: &DecisionTree, mut index: usize, list: usize) -> usize {
    while let Some(parent) = tree.notes[index].parent {
        let note = &tree.notes[index];
        let outer = &tree.notes[parent];
        let siblings = &tree.children[parent];
        let is_listed_under_heading = outer.block.kind == Kind::Heading && note.block.kind != Kind::Paragraph;
        let is_only_reason = siblings.len() == 1 && note.label_key().is_empty() && !is_listed_under_heading;
        let is_part = note.is_part_of_decision() || (note.label_key().is_empty() && !is_listed_under_heading);
        if parent != list && (outer.is_part_of_decision() || is_only_reason || (is_part && tree.is_record(parent))) {
            index = parent;
            continue;
        }
        // A detail speaks of the note before it.
        let earlier = &siblings[..siblings.partition_point(|&child| child <= index)];
        let subject = earlier.iter().rfind(|&&child| !tree.notes[child].is_detail());
        return subject.copied().unwrap_or(index);
    }
    index
}
