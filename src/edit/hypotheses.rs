//! `--hypothesis` and `--result`: which hypothesis is meant, and whether it was tested before.

use std::collections::HashSet;

use anyhow::Result;

use super::log::{self, Logged, without_id};
use super::{Editor, quote, require_text, select};
use crate::error::fail;
use crate::markdown::{inline, literal};
use crate::task::keys::{note_key, plain_note_key};
use crate::task::{Effect, NoteEntry, Role};
use crate::text::{self, likeness};
use crate::vocabulary::Topic;

/// A new hypothesis that is this like a logged one gets a warning.
const MIN_LIKENESS: f64 = 0.92;

impl Editor<'_> {
    /// The entries of a note's Hypotheses: each a hypothesis, then its findings as a nested list or as a row's cells.
    pub(super) fn hypothesis_entries(&mut self, entries: &[NoteEntry]) -> Result<()> {
        let mut found = Vec::new();
        for entry in entries {
            match entry {
                NoteEntry::Table { header, rows } => found.extend(log::of_rows(header.as_deref(), rows)),
                NoteEntry::Text(text) => found.push(of_text(text)),
            }
        }
        self.count_steps(found.len().saturating_sub(1))?;
        found
            .iter()
            .try_for_each(|(text, findings)| self.hypothesis(Some(text), findings))
    }

    pub(super) fn hypothesis(&mut self, text: Option<&str>, findings: &[String]) -> Result<()> {
        text.iter().try_for_each(|text| require_text(text, "the hypothesis"))?;
        let role = if self.task.has_investigation() {
            Role::Plan
        } else {
            Role::Context
        };
        let section = self.section(role, Topic::Hypotheses.heading())?;
        let findings: Vec<String> = findings
            .iter()
            .map(|finding| literal::flat_entry(finding))
            .filter(|finding| !finding.is_empty())
            .collect();
        let log = log::read(self.doc(role), section);
        let logged = match text.map(literal::line) {
            Some(text) => match named(&log, &text)? {
                Some(logged) => logged,
                None => return self.log_new(role, section, &log, &text, &findings),
            },
            None => match log
                .iter()
                .filter(|logged| logged.findings.is_empty())
                .collect::<Vec<_>>()[..]
            {
                [] if log.iter().any(|logged| unknown(logged, &findings).is_empty()) => return Ok(()),
                [untested] => untested,
                ref untested => return Err(unclear(untested)),
            },
        };
        let new = unknown(logged, &findings);
        let is_repeat = new.is_empty() && !findings.is_empty();
        if !logged.findings.is_empty() && !is_repeat {
            self.receipt
                .warnings
                .push(format!("{} was tested before. {}", logged.name(), logged.outcome()).into());
        }
        if new.is_empty() {
            return Ok(());
        }
        self.receipt.effects.push(Effect::ResultRecorded {
            name: logged.name(),
            text: logged.text.clone(),
        });
        self.saved(Topic::Hypotheses.heading());
        self.edit(role, vec![logged.add_findings(self.doc(role), &new)])
    }

    fn log_new(&mut self, role: Role, section: usize, log: &[Logged], typed: &str, findings: &[String]) -> Result<()> {
        let (typed_number, text) = without_id(typed);
        let number = log
            .iter()
            .filter_map(|logged| logged.number)
            .max()
            .unwrap_or(0)
            .max(log.len())
            .saturating_add(1);
        if let Some(holder) = log
            .iter()
            .find(|logged| typed_number.is_some() && logged.number == typed_number)
        {
            self.receipt.warnings.push(
                format!(
                    "{0} says {1}, so these other words became H{number}; `--hypothesis {0}` names {0} itself",
                    holder.name(),
                    quote(&holder.text)
                )
                .into(),
            );
        }
        let own = stems(text);
        let is_alike = |logged: &&Logged| {
            let other = stems(&logged.text);
            let shared = own.intersection(&other).count();
            likeness(text, &logged.text) >= MIN_LIKENESS || shared >= 2 && 4 * shared >= 3 * own.len().min(other.len())
        };
        if let Some(alike) = log
            .iter()
            .filter(is_alike)
            .min_by_key(|logged| logged.findings.is_empty())
        {
            self.receipt.warnings.push(
                match alike.findings[..] {
                    [] => format!(
                        "H{number} resembles {}, which is untested: {}",
                        alike.name(),
                        text::shorten(&alike.text, 72)
                    ),
                    _ => format!(
                        "H{number} resembles {}, which was tested before. {}",
                        alike.name(),
                        alike.outcome()
                    ),
                }
                .into(),
            );
        }
        self.receipt.effects.push(Effect::HypothesisLogged {
            number,
            text: text.to_owned(),
        });
        self.saved(Topic::Hypotheses.heading());
        self.edit(
            role,
            vec![log::add(self.doc(role), section, log, number, text, findings)],
        )
    }
}

fn of_text(entry: &str) -> (String, Vec<String>) {
    let mut lines = entry.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines
        .next()
        .map_or("", |line| line[inline::list_marker(line)..].trim_start());
    // A note's subheading arrives in bold, and all that follows it is findings.
    let title = first
        .strip_prefix("**")
        .and_then(|rest| rest.strip_suffix("**"))
        .filter(|title| !title.contains("**"));
    let mut parts = vec![title.unwrap_or(first).to_owned()];
    for line in lines {
        let marker = inline::list_marker(line);
        if marker > 0 || title.is_some() && parts.len() == 1 {
            parts.push(String::new());
        }
        let last = parts.len() - 1;
        parts[last].push_str(&format!(" {}", &line[marker..]));
    }
    (parts.remove(0), parts)
}

/// The hypothesis with this whole text, or with this id and any words that follow it. An id by itself must name one.
fn named<'a>(log: &'a [Logged], text: &str) -> Result<Option<&'a Logged>> {
    let (number, words) = text
        .parse()
        .map_or_else(|_| without_id(text), |number| (Some(number), ""));
    let key = note_key(words);
    let by_text = log
        .iter()
        .find(|logged| !words.is_empty() && plain_note_key(&logged.text) == key);
    let by_id = log.iter().find(|logged| {
        number.is_some()
            && logged.number == number
            && (words.is_empty() || select::is_quote_of(&inline::plain(words), &logged.text))
    });
    match by_text.or(by_id) {
        None if words.is_empty() => Err(fail(
            format!("{text} is not in the log"),
            "give the hypothesis in words to log it",
        )),
        found => Ok(found),
    }
}

/// The findings that a hypothesis does not have yet. A table's result cell holds several, a semicolon apart.
fn unknown(logged: &Logged, findings: &[String]) -> Vec<String> {
    let known: HashSet<String> = logged.findings.iter().map(|known| plain_note_key(known)).collect();
    let result_cell = logged
        .result_cell
        .as_ref()
        .map(|cell| format!("; {};", plain_note_key(cell)));
    let is_new = |finding: &&String| {
        let key = note_key(finding);
        let bare = key.strip_prefix("result: ").unwrap_or(&key);
        let is_in_cell = result_cell
            .as_ref()
            .is_some_and(|cell| cell.contains(&format!("; {bare};")));
        !known.contains(&key) && !is_in_cell
    };
    findings.iter().filter(is_new).cloned().collect()
}

fn unclear(untested: &[&Logged]) -> anyhow::Error {
    let listed = |logged: &&Logged| format!("\n  {} {}", logged.name(), text::shorten(&logged.text, 72));
    let message = match untested {
        [] => "no hypothesis waits for a result".to_owned(),
        _ => {
            format!(
                "several hypotheses wait for a result:{}",
                untested.iter().take(10).map(listed).collect::<String>()
            )
        }
    };
    let example = untested.first().map_or_else(|| "H1".to_owned(), |first| first.name());
    fail(
        message,
        format!("say which it is for: --hypothesis {example} --result TEXT"),
    )
}

/// The starts of a text's longer words, so that "bundle" meets "bundles".
fn stems(text: &str) -> HashSet<String> {
    text::key(text)
        .split(' ')
        .filter(|word| word.len() > 3)
        .map(|word| word.chars().take(5).collect())
        .collect()
}
