//! Pairs a shell command that failed with the one that then worked. No other command that worked is kept.

use serde::{Deserialize, Serialize};

use super::{Deed, Entry, Journal};
use crate::text::fingerprint;

const MAX_OPEN_FAILURES: usize = 5;
const MAX_WORDS: usize = 24;

/// The commands that have failed and not worked since, the latest last. It holds only fingerprints of their words.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct OpenFailures(Vec<Vec<u64>>);

impl OpenFailures {
    /// Notes a command, and returns what the journal should keep of it.
    pub fn note(&mut self, command: &str, error: Option<&str>) -> Option<Deed> {
        if error.is_none() && self.0.is_empty() {
            return None;
        }
        let words = words_of(command);
        let open_before = self.0.len();
        self.0.retain(|failed| !is_retry(failed, &words));
        if error.is_some() {
            self.0.push(words);
            self.0.drain(..self.0.len().saturating_sub(MAX_OPEN_FAILURES));
        } else if self.0.len() == open_before {
            return None;
        }
        Some(Deed::command(command, error))
    }
}

/// A command that failed, with the first later one that did its job.
pub struct Failure<'a> {
    pub failed: &'a Entry,
    pub worked: Option<&'a Entry>,
}

impl Journal {
    /// The oldest first. Of several failed tries at one job, the last stands for all.
    pub fn failures(&self) -> Vec<Failure<'_>> {
        let mut failures: Vec<(Vec<u64>, Failure)> = Vec::new();
        for entry in &self.entries {
            let Deed::Command { text, error } = &entry.deed else {
                continue;
            };
            let words = words_of(text);
            let is_tried_again =
                |failed: &[u64], failure: &Failure| failure.worked.is_none() && is_retry(failed, &words);
            if error.is_some() {
                failures.retain(|(failed, failure)| !is_tried_again(failed, failure));
                failures.push((
                    words,
                    Failure {
                        failed: entry,
                        worked: None,
                    },
                ));
                continue;
            }
            for (failed, failure) in &mut failures {
                if is_tried_again(failed, failure) {
                    failure.worked = Some(entry);
                }
            }
        }
        failures.into_iter().map(|(_, failure)| failure).collect()
    }
}

/// Two commands try the same job if at least half of the words of the longer are in both.
fn is_retry(first: &[u64], second: &[u64]) -> bool {
    let shared = first.iter().filter(|word| second.contains(word)).count();
    shared > 0 && 2 * shared >= first.len().max(second.len())
}

fn words_of(command: &str) -> Vec<u64> {
    let words = command
        .split_whitespace()
        .filter(|word| word.contains(char::is_alphabetic));
    let mut fingerprints: Vec<u64> = words.take(MAX_WORDS).map(|word| fingerprint(word.as_bytes())).collect();
    fingerprints.sort_unstable();
    fingerprints.dedup();
    fingerprints
}
