//! The user's messages, kept for a task or for a session that has none yet. They are private, and bounded in number.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::private::PrivateStore;
use crate::project::Project;
use crate::sys::Env;
use crate::task::said::Message;

/// The most messages of one owner. The oldest make room.
const MAX_MESSAGES: usize = 200;
/// The most messages that a session can recognise when they are reported a second time.
const MAX_SEEN: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    /// A task's identity.
    Task(String),
    /// The id of a session that has no task.
    Session(String),
}

impl Owner {
    fn key(&self) -> String {
        match self {
            Self::Task(identity) => format!("task {identity}"),
            Self::Session(id) => format!("session {id}"),
        }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct KeptMessage {
    #[serde(flatten)]
    pub message: Message,
    pub session: String,
    /// How many compactions the session had been through when this was said.
    pub compactions: u32,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct KeptMessages {
    /// A file's name is a hash, so a listing learns the owner from here.
    pub owner: Option<Owner>,
    /// The oldest first.
    pub messages: Vec<KeptMessage>,
}

impl KeptMessages {
    pub fn holds(&self, message: &Message) -> bool {
        self.messages.iter().any(|kept| kept.message == *message)
    }

    /// What is said again moves to the end, since it may overrule what was said in between.
    pub fn add(&mut self, kept: KeptMessage) {
        self.remove(&kept.message);
        self.messages.push(kept);
        self.messages.drain(..self.messages.len().saturating_sub(MAX_MESSAGES));
    }

    pub fn remove(&mut self, message: &Message) {
        self.messages.retain(|kept| kept.message != *message);
    }
}

pub struct SaidStore(PrivateStore);

impl SaidStore {
    pub fn new(env: &Env, project: &Project) -> Self {
        Self(PrivateStore::new(env, project, "said"))
    }

    pub fn path(&self, owner: &Owner) -> Option<PathBuf> {
        self.0.path(&owner.key())
    }

    pub fn read(&self, owner: &Owner) -> Vec<KeptMessage> {
        self.0.read::<KeptMessages>(&owner.key()).messages
    }

    /// Everyone in the project for whom messages are kept.
    pub fn owners(&self) -> Vec<Owner> {
        let records = self.0.read_all::<KeptMessages>();
        let mut owners: Vec<Owner> = records.into_iter().filter_map(|record| record.owner).collect();
        owners.sort_by_key(Owner::key);
        owners
    }

    pub fn update(&self, owner: &Owner, change: impl FnOnce(&mut KeptMessages)) -> io::Result<()> {
        self.0.update(&owner.key(), |record: &mut KeptMessages| {
            record.owner = Some(owner.clone());
            change(record);
        })
    }

    pub fn forget(&self, owner: &Owner) {
        self.0.remove(&owner.key());
    }

    /// Gives `to` the messages of `from`, after its own.
    pub fn transfer(&self, from: &Owner, to: &Owner) {
        let messages = self.read(from);
        if messages.is_empty() {
            return;
        }
        let added = self.update(to, |record| {
            for kept in messages {
                record.add(kept);
            }
        });
        if added.is_ok() {
            self.forget(from);
        }
    }
}

/// Gives a task what the caller's session was told while it had none.
pub fn hand_to_task(env: &Env, project: &Project, task: &str) {
    if let Some(id) = env.actor.session() {
        SaidStore::new(env, project).transfer(&Owner::Session(id.to_owned()), &Owner::Task(task.to_owned()));
    }
}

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
    pub compactions: u32,
    /// The fingerprints of the latest messages.
    seen: Vec<u64>,
}

impl Listening {
    pub fn store(env: &Env, project: &Project) -> PrivateStore {
        PrivateStore::new(env, project, "bookmarks")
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
