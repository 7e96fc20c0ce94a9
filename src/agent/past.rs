//! What an agent's transcripts tell of sessions that no hook saw, in terms that belong to no one agent.

use std::io;
use std::path::{Path, PathBuf};

use super::event::RanCommand;
use super::log_file::{self, row_with, time_of};
use crate::project::state::plans::PlanApproval;
use crate::task::said::Message;

/// How to find and read one agent's transcripts.
#[derive(Clone, Copy)]
pub struct PastTranscripts {
    /// The main sessions in the agent's own folder that may have begun in or below one of the given folders.
    pub find: fn(&Path, &[PathBuf]) -> Vec<PastSession>,
    /// Streams a session's events. A row that is not understood says nothing.
    pub read: fn(&PastSession, Listener) -> io::Result<()>,
}

pub type Listener<'a> = &'a mut dyn FnMut(&Moment, PastEvent);

pub struct PastSession {
    pub id: String,
    pub transcript: PathBuf,
    pub start: Moment,
    /// The commit that was checked out at its start, if the transcript tells.
    pub first_commit: Option<String>,
}

impl PastSession {
    /// The time of its last row, if the end of the transcript tells.
    pub fn last_active(&self) -> Option<i64> {
        log_file::find_last(&self.transcript, |line| time_of(&row_with(line, "\"timestamp\"")?))
    }
}

/// When and where a row was written. What a row does not tell stays as it was in the row before.
#[derive(Clone, Default)]
pub struct Moment {
    /// In seconds since 1970.
    pub time: i64,
    /// Where the row begins in the transcript.
    pub offset: u64,
    pub folder: PathBuf,
    pub branch: Option<String>,
}

pub enum PastEvent {
    Said(Message),
    /// A message that was waiting has left the queue: it was withdrawn, or is about to be said.
    TakenBack(Message),
    /// The reply that ended a turn.
    Replied(String),
    Edited(PathBuf),
    Ran {
        command: RanCommand,
        output: String,
        /// In seconds since 1970.
        started: i64,
    },
    Compacted,
    Summarised(String),
    Planned(String, PlanApproval),
}

/// The agent's latest text. It ended a turn unless a tool or an interruption follows it.
#[derive(Default)]
pub(super) struct LatestText(Option<(Moment, String)>);

impl LatestText {
    pub fn set(&mut self, moment: &Moment, text: String) {
        self.0 = Some((moment.clone(), text));
    }

    pub fn discard(&mut self) {
        self.0 = None;
    }

    pub fn end_turn(&mut self, listener: Listener) {
        if let Some((moment, text)) = self.0.take() {
            listener(&moment, PastEvent::Replied(text));
        }
    }
}
