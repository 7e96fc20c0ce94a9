//! Why a task needs a person.

use serde::{Deserialize, Serialize};

use crate::brief::{Attention, WaitingNote};
use crate::markdown::{Block, Document};
use crate::ops::view::ItemView;
use crate::project::knowledge::SharedHandoffs;
use crate::project::{Location, Project};
use crate::task::requests::latest_with_requests;
use crate::task::{State, Task, handoffs};
use crate::vocabulary::{Topic, Vocabulary};

const MAX_LABEL_BYTES: usize = 48;

#[derive(Serialize, Clone, Deserialize)]
pub struct Reason {
    pub kind: ReasonKind,
    pub text: String,
    /// From the project's folder in the worktree that has it.
    pub file: String,
    pub line: usize,
    /// The worktree that has the reason, if this one does not.
    pub worktree: Option<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReasonKind {
    NeedsPerson,
    Blocked,
}

/// The requests, then the blocks. Whoever paused a task has chosen to let it wait.
pub fn reasons(project: &Project, location: &Location, task: &Task, shared: &SharedHandoffs) -> Vec<Reason> {
    let vocabulary = &project.config.sections;
    let may_wait = may_have_handoff(location, shared)
        || task.checklist.items.iter().any(|item| item.state == State::Blocked)
        || task.files().any(|(_, file)| speaks_of_waiting(&file.doc, vocabulary));
    if !may_wait || task.is_paused() {
        return Vec::new();
    }
    let logs = shared.logs_of(project, location);
    let handoff = latest_with_requests(&logs, vocabulary);
    let attention = Attention::of(task, handoff.as_ref().map(|(file, block)| (*file, block)), vocabulary);
    let of_note = |kind, note: WaitingNote| Reason {
        kind,
        text: note.text,
        file: note.file,
        line: note.line,
        worktree: None,
    };
    let mut reasons = Vec::new();
    for note in attention.needs_person {
        reasons.push(of_note(ReasonKind::NeedsPerson, note));
    }
    let items = task.checklist.items.iter();
    let blocked = items.filter(|item| item.state == State::Blocked && item.is_unfinished());
    for item in blocked.filter_map(|item| ItemView::new(task, item)) {
        let why = item.reason.map(|why| format!(" ({why})")).unwrap_or_default();
        reasons.push(Reason {
            kind: ReasonKind::Blocked,
            text: format!("{} {}{why}", item.id, item.text),
            file: item.file,
            line: item.line,
            worktree: None,
        });
    }
    for note in attention.blockers {
        reasons.push(of_note(ReasonKind::Blocked, note));
    }
    reasons
}

/// Told without asking the disk. A loose task's listing leaves out the files that it shares.
pub fn may_have_handoff(location: &Location, shared: &SharedHandoffs) -> bool {
    let mut names = location.extras.iter();
    location.loose || names.any(|name| name.eq_ignore_ascii_case(handoffs::FILE_NAME)) || shared.names(location)
}

/// Whether a heading or a label could lead `Attention` to anything. Reading the notes of every task as the brief does
/// would take several times as long as all the rest of a listing.
fn speaks_of_waiting(doc: &Document, vocabulary: &Vocabulary) -> bool {
    let waits = |title: &str| {
        let says_needs = title.split(' ').any(|word| word.eq_ignore_ascii_case("needs"));
        says_needs || vocabulary.mentions(title, &[Topic::Blockers, Topic::Questions])
    };
    let has_waiting_section = doc.sections().iter().enumerate().any(|(index, section)| {
        // The templates have an empty section for blockers.
        let has_content = !section.nested.is_empty() || doc.body(index).iter().any(Block::is_prose);
        has_content && waits(&section.title)
    });
    let has_waiting_label = |block: &Block| {
        let text = doc.slice(&block.text);
        let start = &text[..text.floor_char_boundary(MAX_LABEL_BYTES)];
        let colon = if start.is_ascii() {
            start.find(':')
        } else {
            start.find([':', '：'])
        };
        colon.is_some_and(|colon| waits(start[..colon].trim_matches(['*', '_'])))
    };
    has_waiting_section
        || doc
            .blocks()
            .iter()
            .any(|block| block.is_prose() && has_waiting_label(block))
}
