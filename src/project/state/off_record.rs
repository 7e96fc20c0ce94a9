//! The periods of a project's conversations that must never be read back from a transcript: those in which keeping was
//! off, and those that the user had forgotten. The same holds for some whole sessions. The record has only times, in
//! seconds since 1970, and fingerprints of ids. It never expires.
//!
//! A time identifies a row in every copy of a transcript, such as a forked session's, which a position does not.

use std::io;

use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::project::Project;
use crate::sys::Env;
use crate::sys::env::FolderChoice;
use crate::text::fingerprint;

const KIND: &str = "off-record";
/// The key of a record that a project has only one of.
const WHOLE_PROJECT: &str = "";
/// Beyond this many, the two oldest periods become one.
const MAX_PERIODS: usize = 200;
/// Beyond this many, a period takes the place of the older half.
const MAX_SESSIONS: usize = 1_000;
/// How often it is noted that keeping is still on. A period may begin this much earlier than it had to.
const NOTE_EVERY_SECONDS: u64 = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct OffRecord {
    /// For what the user said, which `keep_prompts` governs.
    pub messages: Periods,
    /// For all else, which `autosave` governs.
    pub work: Periods,
    /// Fingerprints of their ids, the oldest first.
    #[serde(default)]
    sessions: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct Periods {
    /// The oldest first.
    past: Vec<Period>,
    /// When keeping was last seen to be on. Nobody sees the moment of a switch, so a period begins here.
    last_on: i64,
    is_off: bool,
}

/// Both ends belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
struct Period {
    from: i64,
    until: i64,
}

impl OffRecord {
    /// The record, brought up to date with the settings in effect. Whoever reads a transcript calls this first.
    pub fn current(env: &Env, project: &Project) -> Self {
        let now = env.unix_time();
        let hooks = &project.config.hooks;
        let observe = |record: &mut Self| {
            record.messages.observe(hooks.keep_prompts, now);
            record.work.observe(hooks.autosave, now);
        };
        let bytes = Self::stored_bytes(env, project);
        let stored = Self::parse(&bytes, now);
        let mut record = stored.clone();
        observe(&mut record);
        // A project that has not taken devdocs up gets a record only for the sake of an opt-out.
        let is_needed = project.has_opted_in() || !bytes.is_empty() || !project.config.opt_outs.is_empty();
        if is_needed && record != stored {
            let _ = Self::update(env, project, observe);
        }
        // A hook reads only its own session's transcript, so for it a covered session closes all time.
        let is_hook = matches!(env.folder_choice, FolderChoice::OfEvent { .. });
        if is_hook && env.actor.session().is_some_and(|id| record.covers_session(id)) {
            record.add(Period {
                from: 0,
                until: i64::MAX,
            });
        }
        record
    }

    /// Whether the session was forgotten, or a hook ran in it while the hooks were switched off.
    pub fn covers_session(&self, id: &str) -> bool {
        self.sessions.contains(&fingerprint(id.as_bytes()))
    }

    /// Puts the caller's session off the record. A project that has nothing to do with devdocs is left untouched.
    pub fn note_hooks_are_off(env: &Env, project: &Project) {
        let Some(id) = env.actor.session() else { return };
        let now = env.unix_time();
        let bytes = Self::stored_bytes(env, project);
        if (project.has_opted_in() || !bytes.is_empty()) && !Self::parse(&bytes, now).covers_session(id) {
            let _ = Self::update(env, project, |record| record.add_session(id, now));
        }
    }

    /// Puts these sessions off the record, and all that has been said and done in any session since `from`.
    pub fn forget(env: &Env, project: &Project, sessions: &[&str], from: i64) -> io::Result<()> {
        if env.state_folder().is_none() {
            return Ok(());
        }
        let until = env.unix_time();
        Self::update(env, project, |record| {
            record.add(Period { from, until });
            for id in sessions {
                record.add_session(id, until);
            }
        })
    }

    fn add_session(&mut self, id: &str, now: i64) {
        if self.covers_session(id) {
            return;
        }
        self.sessions.push(fingerprint(id.as_bytes()));
        if self.sessions.len() > MAX_SESSIONS {
            self.sessions.drain(..MAX_SESSIONS / 2);
            self.add(Period { from: 0, until: now });
        }
    }

    fn add(&mut self, period: Period) {
        self.messages.add(period);
        self.work.add(period);
    }

    fn stored_bytes(env: &Env, project: &Project) -> Vec<u8> {
        let store = Store::of_known_repository(env, project, KIND).lasting();
        store.read_bytes(WHOLE_PROJECT)
    }

    fn update(env: &Env, project: &Project, change: impl FnOnce(&mut Self)) -> io::Result<()> {
        let store = Store::of_repository(env, project, KIND)?.lasting();
        store.update_bytes(WHOLE_PROJECT, |bytes| {
            let mut record = Self::parse(bytes, env.unix_time());
            change(&mut record);
            *bytes = serde_json::to_vec(&record)?;
            Ok(())
        })
    }

    /// A damaged record may have covered any time.
    fn parse(bytes: &[u8], now: i64) -> Self {
        serde_json::from_slice(bytes).unwrap_or_else(|_| {
            let mut record = Self::default();
            if !bytes.is_empty() {
                record.add(Period { from: 0, until: now });
            }
            record
        })
    }
}

impl Periods {
    /// Whether a row of this time must be passed over. One that has no time may be from any period.
    pub fn cover(&self, time: Option<i64>) -> bool {
        let Some(time) = time else {
            return self.is_off || !self.past.is_empty();
        };
        let is_in_past = self
            .past
            .iter()
            .any(|period| (period.from..=period.until).contains(&time));
        is_in_past || self.is_off && time >= self.last_on
    }

    fn observe(&mut self, is_on: bool, now: i64) {
        if is_on && self.is_off {
            self.add(Period {
                from: self.last_on,
                until: now,
            });
            self.last_on = now;
        } else if is_on && now.abs_diff(self.last_on) >= NOTE_EVERY_SECONDS {
            self.last_on = now;
        }
        self.is_off = !is_on;
    }

    fn add(&mut self, new: Period) {
        self.past.retain(|old| old.from < new.from || old.until > new.until);
        self.past.push(new);
        self.past.sort_by_key(|period| period.from);
        if self.past.len() > MAX_PERIODS {
            let second = self.past.remove(1);
            self.past[0].until = self.past[0].until.max(second.until);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_runs_from_the_last_sight_of_keeping_to_the_next() {
        let mut periods = Periods::default();
        periods.observe(true, 1000);
        assert!(!periods.cover(None));
        periods.observe(false, 2000);
        assert!(periods.cover(Some(9000)));
        periods.observe(true, 3000);
        let covered = [999, 1000, 3000, 3001].map(|time| periods.cover(Some(time)));
        assert_eq!(covered, [false, true, true, false]);
        assert!(periods.cover(None));
    }

    #[test]
    fn no_period_is_lost_to_the_limit() {
        let mut periods = Periods::default();
        let starts = (1..=2 * MAX_PERIODS as i64).map(|number| number * 1000);
        for start in starts.clone() {
            periods.observe(true, start);
            periods.observe(false, start + 10);
            periods.observe(true, start + 20);
        }
        assert_eq!(periods.past.len(), MAX_PERIODS);
        assert!(starts.into_iter().all(|start| periods.cover(Some(start + 10))));
    }

    #[test]
    fn no_session_is_lost_to_the_limit() {
        let mut record = OffRecord::default();
        let times = 1..=2 * MAX_SESSIONS as i64;
        for time in times.clone() {
            record.add_session(&time.to_string(), time);
        }
        assert!(record.sessions.len() <= MAX_SESSIONS && !record.covers_session("another"));
        for time in times {
            assert!(record.covers_session(&time.to_string()) || record.messages.cover(Some(time)));
        }
    }

    #[test]
    fn a_damaged_record_covers_the_past_and_a_missing_one_nothing() {
        assert!(OffRecord::parse(b"{\"messages\":", 50).work.cover(Some(7)));
        assert!(!OffRecord::parse(b"", 50).work.cover(Some(7)));
    }
}
