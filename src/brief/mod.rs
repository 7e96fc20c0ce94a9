//! The brief: a task and some facts in, a text within a budget out. Pure.
//!
//! 1. `read/` turns the files and the facts into `Candidates`: everything that could be said, as a tree of lines. A
//!    line belongs to one `Part` of the brief, and hangs under the line that gives it its meaning, such as its heading.
//!    Before that, `sections.rs` gives each section of `task/notes/` its part, and `stale/` marks what is no longer true.
//! 2. Each line is cut into pieces at sentences and clauses (`cuts.rs`), and each piece gets a rank. The lower the
//!    rank, the sooner the piece is needed. Every weight is in `rank.rs`: to change how decisions rank, see
//!    `Part::Decisions` in `rank::weights`, and `rank::of_decision`.
//! 3. `select.rs` takes pieces in the order of their ranks while they fit, each with the lines above it. `left_out.rs`
//!    says where the rest can be read.
//! 4. `render.rs` prints what was taken, part by part in the order in which it was written. `layout.rs` puts the parts
//!    between the title and the closing line of `frame.rs`, and keeps the opening short.
//! 5. `said.rs` quotes the journals in the room that was kept back for that.

mod age;
mod attention;
mod candidates;
mod condense;
mod cuts;
mod doubt;
mod facts;
mod finished;
mod frame;
mod layout;
mod left_out;
mod part;
mod rank;
mod read;
mod render;
mod said;
mod sections;
mod select;
mod stale;
mod stale_reason;
mod stale_text;
mod subagent;
#[cfg(test)]
mod tests;

pub use self::attention::{Attention, WaitingNote};
use self::candidates::Candidates;
pub use self::facts::{
    Commit, CommittedNote, EarlierNotes, Facts, Head, MadeItem, NoteSection, QuotedHandoff, QuotedLesson, Repository,
};
use self::frame::Frame;
pub use self::layout::Brief;
use self::part::Part;
use self::read::Progress;
pub use self::render::SpanKind;
use self::said::Quotes;
pub use self::said::{Event, Happening, Need, Said};
use self::select::Room;
pub use self::subagent::for_subagent;
use crate::advice::Spelling;
use crate::task::{Task, paths};
use crate::text::utf16_len;
use crate::vocabulary::Vocabulary;

const MAX_MENTIONED_FILES: usize = 60;
/// About the length of a heading, so that a second selection nearly always fits.
const MIN_ROOM_GIVEN_UP: usize = 24;

/// A task's own files, read. This comes first, because the files that they name decide which facts are gathered.
pub struct Notes<'a> {
    vocabulary: &'a Vocabulary,
    progress: Progress<'a>,
    candidates: Candidates<'a>,
}

impl<'a> Notes<'a> {
    pub fn read(task: &'a Task, vocabulary: &'a Vocabulary, budget: usize) -> Self {
        let progress = Progress::new(task);
        let mut candidates = Candidates::new(budget);
        read::task_files(&mut candidates, &progress, vocabulary);
        Self {
            vocabulary,
            progress,
            candidates,
        }
    }

    /// The paths that the key files and the unfinished items name.
    pub fn files(&self) -> Vec<String> {
        let items = self.progress.task.checklist.items.iter();
        let unfinished = items
            .filter(|item| !item.state.is_closed())
            .map(|item| item.text.as_str());
        self.candidates
            .texts_of(Part::KeyFiles)
            .chain(unfinished)
            .filter(|text| text.contains('.') || text.contains('/'))
            .flat_map(paths::mentions)
            .map(|mention| mention.path.trim_start_matches("./").to_owned())
            .take(MAX_MENTIONED_FILES)
            .collect()
    }

    /// Commands are spelled here and not by the caller, because their length counts against the budget.
    pub fn brief(self, facts: &'a Facts, spelling: &dyn Spelling) -> Brief {
        let Self {
            vocabulary,
            progress,
            mut candidates,
        } = self;
        stale::age::weigh(&mut candidates, &facts.repositories);
        read::overtaken::weigh_steps(&mut candidates, &progress, facts);
        read::committed::weigh(&mut candidates, &facts.repositories);
        read::facts::add(&mut candidates, facts, vocabulary, &progress);
        read::about::add(&mut candidates, progress.task, facts, vocabulary, spelling);
        read::requests::add(&mut candidates, progress.task, facts, spelling);
        let is_next_in_hand = read::opening::add(&mut candidates, &progress, facts);
        read::lists::settle_ranks(&mut candidates);
        let frame = Frame::new(
            progress.task,
            progress.next,
            is_next_in_hand,
            candidates.budget,
            spelling,
        );
        compose(&candidates, &frame, &facts.said)
    }
}

/// The project's pins and recent work alone, for when there is no task to brief on. Empty if there is nothing to say.
pub fn without_task(facts: &Facts, vocabulary: &Vocabulary, budget: usize) -> String {
    let no_task = Task::new("", enum_map::EnumMap::default());
    let mut candidates = Candidates::new(budget);
    read::facts::add(&mut candidates, facts, vocabulary, &Progress::new(&no_task));
    compose(&candidates, &Frame::default(), &facts.said)
        .text
        .trim_start()
        .to_owned()
}

/// Shares the budget between the notes and the user's words. The words yield to notes that are needed, down to their
/// smallest share, but not to background.
fn compose(candidates: &Candidates, frame: &Frame, said: &Said) -> Brief {
    let budget = candidates.budget;
    let largest_share = said.largest_share(budget);
    let wanted = said.quote(largest_share, "").utf16_len();
    let assured = said.quote(budget / said::SMALLEST_SHARE, "").utf16_len();
    let notes_budget = budget - assured;
    let mut room = Room {
        units: notes_budget.saturating_sub(frame.utf16_len()),
        closed_to_background: wanted.saturating_sub(assured),
    };
    loop {
        let filled = select::fill(candidates, room);
        let parts = render::parts(candidates, &filled.selection);
        let notes = layout::brief(&parts, &filled.left_out, Quotes::default(), frame).text;
        // Only the layout knows which parts need a second heading. Where those overrun the budget, less is selected.
        let excess = utf16_len(&notes).saturating_sub(notes_budget);
        if excess == 0 || room.units == 0 {
            let free = budget.saturating_sub(utf16_len(&notes));
            let quotes = said.quote(free.min(largest_share), &notes);
            return Brief {
                stale: candidates.stale.clone(),
                ..layout::brief(&parts, &filled.left_out, quotes, frame)
            };
        }
        room.units = room.units.saturating_sub(excess.max(MIN_ROOM_GIVEN_UP));
    }
}
