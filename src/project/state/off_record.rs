//! The periods of a project's conversations that must never be read back from a transcript: those in which keeping was
//! off, and those that the user had forgotten. The record holds times alone, in seconds since 1970, and never expires.
//!
//! A time identifies a row in every copy of a transcript, such as a forked session's, which a position does not.

use std::io;

use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::project::Project;
use crate::sys::Env;

const KIND: &str = "off-record";
/// The key of a record that a project has only one of.
const WHOLE_PROJECT: &str = "";
/// Beyond this many, the two oldest periods become one.
const MAX_PERIODS: usize = 200;
/// How often it is noted that keeping is still on. A period may begin this much earlier than it had to.
const NOTE_EVERY_SECONDS: u64 = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct OffRecord {
    /// For what the user said, which `keep_prompts` governs.
    pub messages: Periods,
    /// For all else, which `autosave` governs.
    pub work: Periods,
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
        let bytes = Store::of_known_repository(env, project, KIND)
            .lasting()
            .read_bytes(WHOLE_PROJECT);
        let stored = Self::parse(&bytes, now);
        let mut record = stored.clone();
        observe(&mut record);
        // A project that has not taken devdocs up gets a record only for the sake of an opt-out.
        let is_needed = project.has_opted_in() || !bytes.is_empty() || !project.config.opt_outs.is_empty();
        if is_needed && record != stored {
            let _ = Self::update(env, project, observe);
        }
        record
    }

    /// Puts all that has been said and done so far off the record.
    pub fn forget_until_now(env: &Env, project: &Project) -> io::Result<()> {
        if env.state_folder().is_none() {
            return Ok(());
        }
        let now = env.unix_time();
        Self::update(env, project, |record| record.add_all_until(now))
    }

    fn add_all_until(&mut self, until: i64) {
        self.messages.add(Period { from: 0, until });
        self.work.add(Period { from: 0, until });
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
                record.add_all_until(now);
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
    fn a_damaged_record_covers_the_past_and_a_missing_one_nothing() {
        assert!(OffRecord::parse(b"{\"messages\":", 50).work.cover(Some(7)));
        assert!(!OffRecord::parse(b"", 50).work.cover(Some(7)));
    }
}
