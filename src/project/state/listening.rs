//! How far each session's transcript has been followed.

use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::project::Project;
use crate::sys::Env;
use crate::task::said::Message;

/// The most messages that a session can recognise when they are reported a second time.
const MAX_SEEN: usize = 1_000;

/// How far a transcript has been read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct Bookmark {
    pub offset: u64,
    /// A fingerprint of the bytes just before `offset`, which tells whether the file is still the same.
    pub fingerprint: u64,
}

/// How far a session's conversation has been followed. It holds none of the words.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Listening {
    pub bookmark: Bookmark,
    /// The fingerprints of the latest messages.
    seen: Vec<u64>,
}

impl Listening {
    pub fn store(env: &Env, project: &Project) -> Store {
        Store::private(env, project, "bookmarks")
    }

    /// Notes a message, and tells whether it is new to the session.
    pub fn see(&mut self, message: &Message) -> bool {
        let fingerprint = message.fingerprint();
        if self.seen.contains(&fingerprint) {
            return false;
        }
        self.seen.push(fingerprint);
        self.seen.drain(..self.seen.len().saturating_sub(MAX_SEEN));
        true
    }

    pub fn unsee(&mut self, message: &Message) {
        let fingerprint = message.fingerprint();
        self.seen.retain(|&seen| seen != fingerprint);
    }
}
