//! The user's messages, kept for a task or for a session that has none yet. They are private, and bounded in number.
//!
//! A record has one JSON value a line: its owner, and then each message. A new message is thus one more line, and the
//! hook need not read the others.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::project::Project;
use crate::sys::Env;
use crate::task::said::Message;

/// The most messages of one owner. The oldest make room.
const MAX_MESSAGES: usize = 200;
/// A record of this size is written anew, which drops the repeats and the messages that have made room.
const MAX_APPENDED_BYTES: u64 = 64 * 1024;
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

#[derive(Default)]
pub struct KeptMessages {
    /// A file's name is a hash, so a listing learns the owner from here.
    pub owner: Option<Owner>,
    /// The oldest first.
    pub messages: Vec<KeptMessage>,
}

impl KeptMessages {
    /// A line that a full disk cut short is passed over.
    fn parse(bytes: &[u8]) -> Self {
        let mut lines = bytes.split(|&byte| byte == b'\n');
        let mut record = Self {
            owner: lines.next().and_then(|line| serde_json::from_slice(line).ok()),
            messages: Vec::new(),
        };
        for kept in lines.filter_map(|line| serde_json::from_slice(line).ok()) {
            record.add(kept);
        }
        record
    }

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

/// Each line begins with its newline, so that it never joins one that was cut short.
fn as_lines(messages: &[KeptMessage]) -> serde_json::Result<Vec<u8>> {
    let mut lines = Vec::new();
    for kept in messages {
        lines.push(b'\n');
        serde_json::to_writer(&mut lines, kept)?;
    }
    Ok(lines)
}

pub struct SaidStore(Store);

impl SaidStore {
    pub fn new(env: &Env, project: &Project) -> Self {
        Self(Store::private(env, project, "said"))
    }

    pub fn path(&self, owner: &Owner) -> Option<PathBuf> {
        self.0.path(&owner.key())
    }

    pub fn read(&self, owner: &Owner) -> Vec<KeptMessage> {
        KeptMessages::parse(&self.0.read_bytes(&owner.key())).messages
    }

    /// Everyone in the project for whom messages are kept.
    pub fn owners(&self) -> Vec<Owner> {
        let records = self.0.files().into_iter().map(|file| self.0.read_file(&file));
        let mut owners: Vec<Owner> = records.filter_map(|bytes| KeptMessages::parse(&bytes).owner).collect();
        owners.sort_by_key(Owner::key);
        owners
    }

    pub fn update(&self, owner: &Owner, change: impl FnOnce(&mut KeptMessages)) -> io::Result<()> {
        self.0.update_bytes(&owner.key(), |bytes| {
            let mut record = KeptMessages::parse(bytes);
            change(&mut record);
            *bytes = [serde_json::to_vec(owner)?, as_lines(&record.messages)?].concat();
            Ok(())
        })
    }

    pub fn add(&self, owner: &Owner, messages: Vec<KeptMessage>) -> io::Result<()> {
        if self.0.append(&owner.key(), &as_lines(&messages)?, MAX_APPENDED_BYTES)? {
            return Ok(());
        }
        self.update(owner, |record| {
            for kept in messages {
                record.add(kept);
            }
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
        if self.add(to, messages).is_ok() {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn line(text: &str) -> Vec<u8> {
        let kept = KeptMessage {
            message: Message::typed(text),
            session: "s".to_owned(),
            compactions: 0,
        };
        as_lines(&[kept]).unwrap()
    }

    fn texts(bytes: &[u8]) -> Vec<String> {
        let messages = KeptMessages::parse(bytes).messages.into_iter();
        messages.map(|kept| kept.message.text).collect()
    }

    #[test]
    fn a_line_that_was_cut_short_costs_no_other() {
        let mut cut = line("lost");
        cut.truncate(cut.len() / 2);
        assert_eq!(
            texts(&[line("one\ntwo"), cut, line("three")].concat()),
            ["one\ntwo", "three"]
        );
    }

    #[test]
    fn appended_lines_are_read_without_repeats_and_within_the_limit() {
        let mut bytes: Vec<u8> = (0..=MAX_MESSAGES)
            .flat_map(|number| line(&number.to_string()))
            .collect();
        bytes.extend(line("1"));
        let read = texts(&bytes);
        assert_eq!(read.len(), MAX_MESSAGES);
        assert_eq!([&read[0], &read[MAX_MESSAGES - 1]], ["2", "1"]);
    }
}
