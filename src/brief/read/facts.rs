//! The lines for what surrounds a task: pins, the handoff, recent work, lessons, and the project's knowledge and rules.

use super::notes::{self, Quotation};
use super::progress::Progress;
use super::recent_work;
use crate::brief::candidates::{Candidates, NewLine};
use crate::brief::condense::one_line;
use crate::brief::facts::{Facts, NoteSection, QuotedHandoff};
use crate::brief::part::Part;
use crate::brief::rank::{self, FACTS, NEVER, Rank, STALE_PENALTY};
use crate::brief::sections::PlacedFile;
use crate::brief::stale;
use crate::vocabulary::{Topic, Vocabulary};

pub fn add<'a>(candidates: &mut Candidates<'a>, facts: &'a Facts, vocabulary: &Vocabulary, progress: &Progress) {
    for file in &facts.pins {
        let name = candidates.add(NewLine {
            tail: ":",
            ..NewLine::whole(Part::Pinned, &one_line(&file.path), NEVER)
        });
        let quotation = whole_file(name, rank::weights(Part::Pinned).first);
        notes::quote(
            candidates,
            &PlacedFile::quoted(file, Part::Pinned, vocabulary),
            quotation,
            progress,
        );
    }
    if let Some(handoff) = &facts.handoff {
        add_handoff(candidates, handoff, vocabulary, progress);
    }
    for section in &facts.session_note {
        add_note_section(candidates, section);
    }
    recent_work::add(candidates, facts);
    let lessons = rank::weights(Part::Lessons);
    for (position, lesson) in facts.lessons.iter().enumerate() {
        let first = if lesson.names_file {
            lessons.first
        } else {
            FACTS.general_lesson
        };
        let rank = first + rank::for_position(lessons.per_entry, position);
        candidates.add(NewLine {
            marker: "- ",
            ..NewLine::whole(Part::Lessons, &one_line(&lesson.line), rank)
        });
    }
    let knowledge = rank::weights(Part::Knowledge);
    for (position, pointer) in facts.pointers.iter().enumerate() {
        let rank = knowledge.first + rank::for_position(knowledge.per_entry, position);
        candidates.add(NewLine {
            marker: "- ",
            ..NewLine::new(Part::Knowledge, &one_line(pointer), rank)
        });
    }
    for file in &facts.rules {
        let name = candidates.add(NewLine {
            marker: "- ",
            tail: " covers this task's files",
            ..NewLine::whole(Part::Knowledge, &one_line(&file.path), FACTS.rule_name)
        });
        let quotation = whole_file(name, FACTS.rule_text);
        notes::quote(
            candidates,
            &PlacedFile::quoted(file, Part::Knowledge, vocabulary),
            quotation,
            progress,
        );
    }
}

fn add_note_section(candidates: &mut Candidates, section: &NoteSection) {
    let label = candidates.add(NewLine {
        tail: ":",
        nesting_indent: 0,
        ..NewLine::whole(Part::SessionNote, section.topic.heading(), NEVER)
    });
    let weights = rank::weights(Part::SessionNote);
    for (position, line) in section.lines.iter().filter(|line| !line.trim().is_empty()).enumerate() {
        let rank = weights.first + rank::for_position(weights.per_entry, position);
        candidates.add(NewLine {
            parent: Some(label),
            marker: "> ",
            ..NewLine::new(Part::SessionNote, &one_line(line), rank)
        });
    }
}

fn whole_file(under_line: usize, rank: Rank) -> Quotation {
    Quotation {
        section: 0,
        under_line,
        rank,
    }
}

fn add_handoff<'a>(
    candidates: &mut Candidates<'a>,
    handoff: &'a QuotedHandoff,
    vocabulary: &Vocabulary,
    progress: &Progress,
) {
    let QuotedHandoff {
        file,
        block,
        is_superseded,
    } = handoff;
    let remark = if *is_superseded { ", older than the notes" } else { "" };
    let text = format!("Of {}{remark}, from {}", block.date, file.place(block.range.start));
    let date_line = candidates.add(NewLine {
        tail: ":",
        nesting_indent: 0,
        ..NewLine::whole(Part::Handoff, &one_line(&text), NEVER)
    });

    let mut quotation = Quotation {
        section: block.section,
        under_line: date_line,
        rank: rank::weights(Part::Handoff).first,
    };
    let mut placed = PlacedFile::handoff(file, block, vocabulary);
    if *is_superseded {
        quotation.rank += STALE_PENALTY;
    } else {
        // What blocks the work belongs in the opening, whoever noted it.
        placed.places[block.section].has_plain_heading = true;
        for place in placed
            .places
            .iter_mut()
            .filter(|place| place.part.is_some() && place.topic == Some(Topic::Blockers))
        {
            place.part = Some(Part::Blockers);
            place.opens_passage = true;
            place.has_plain_heading = true;
        }
    }
    stale::weigh_handoff(&mut placed, *is_superseded, progress.task);
    notes::quote(candidates, &placed, quotation, progress);
    candidates.doubt_marked(&[placed]);
}
