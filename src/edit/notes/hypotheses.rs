//! Logging hypotheses and their results: which hypothesis is meant, and whether it was tested before.

use std::collections::HashSet;

use anyhow::Result;

use super::hypothesis_log::{self, Hypothesis, LoggedHypothesis, NumberedText};
use crate::advice::{Advice, Argument, Value, advice};
use crate::edit::phrases::is_quote_of;
use crate::edit::{Editor, require_text};
use crate::error::ErrorKind;
use crate::markdown::{inline, literal};
use crate::task::keys::{note_key, plain_note_key};
use crate::task::{Effect, NoteEntry, Role};
use crate::text::{self, likeness, quote};
use crate::vocabulary::Topic;

/// A new hypothesis that is this like a logged one gets a warning.
const MIN_LIKENESS_TO_WARN: f64 = 0.92;
/// So does one that shares this many word stems with it, if they are this much of the shorter one's stems.
const MIN_SHARED_STEMS: usize = 2;
const MIN_SHARED_PERCENT: usize = 75;
/// A stem is the start of a longer word, so that "bundle" meets "bundles".
const STEM_CHARS: usize = 5;
const MIN_STEMMED_WORD_BYTES: usize = 4;
const MAX_LISTED_HYPOTHESES: usize = 10;
const MAX_SHOWN_CHARS: usize = 72;

impl Editor<'_> {
    /// Logs the entries of a note's Hypotheses. Each has its findings as a nested list or as a row's cells.
    pub(super) fn log_hypotheses_of_note(&mut self, entries: &[NoteEntry]) -> Result<()> {
        let mut hypotheses = Vec::new();
        for entry in entries {
            match entry {
                NoteEntry::Text(text) => hypotheses.push(hypothesis_of_entry(text)),
                NoteEntry::Table { header, rows } => {
                    hypotheses.extend(rows.iter().map(|row| Hypothesis::of_row(header.as_deref(), row)));
                }
            }
        }
        self.count_steps(hypotheses.len().saturating_sub(1))?;
        for hypothesis in &hypotheses {
            self.log_hypothesis(Some(&hypothesis.text), &hypothesis.findings)?;
        }
        Ok(())
    }

    /// Logs a hypothesis, or adds findings to it. With no text, the findings are for the one that is untested.
    pub(in crate::edit) fn log_hypothesis(&mut self, text: Option<&str>, findings: &[String]) -> Result<()> {
        if let Some(text) = text {
            require_text(text, "the hypothesis")?;
        }
        let role = self.log_role();
        let section = self.find_or_make_section(role, Topic::Hypotheses.heading())?;
        let log = hypothesis_log::read(self.doc(role), section);
        let findings: Vec<String> = findings
            .iter()
            .map(|finding| literal::flat_entry(finding))
            .filter(|finding| !finding.is_empty())
            .collect();

        if let Some(text) = text {
            let text = literal::line(text);
            return match find_named(&log, &text)? {
                Some(logged) => self.add_findings(logged, &findings),
                None => self.add_hypothesis(section, &log, &text, findings),
            };
        }
        let untested: Vec<&LoggedHypothesis> = log.iter().filter(|logged| !logged.is_tested()).collect();
        match untested[..] {
            [only] => self.add_findings(only, &findings),
            // The call is a repeat of one that recorded these findings.
            [] if log.iter().any(|logged| new_findings(logged, &findings).is_empty()) => Ok(()),
            _ => Err(unclear_hypothesis_error(&untested)),
        }
    }

    /// The file that hypotheses are logged in.
    fn log_role(&self) -> Role {
        if self.task.has_investigation() {
            Role::Plan
        } else {
            Role::Context
        }
    }

    fn add_findings(&mut self, logged: &LoggedHypothesis, findings: &[String]) -> Result<()> {
        let new = new_findings(logged, findings);
        let is_repeat = new.is_empty() && !findings.is_empty();
        if logged.is_tested() && !is_repeat {
            let warning = format!("{} was tested before. {}", logged.name(), logged.outcome());
            self.receipt.warnings.push(warning.into());
        }
        if new.is_empty() {
            return Ok(());
        }
        self.record(Effect::ResultRecorded {
            name: logged.name(),
            text: logged.text.clone(),
        });
        self.record_saved(Topic::Hypotheses.heading());
        let role = self.log_role();
        self.edit(role, vec![logged.add_findings(self.doc(role), &new)])
    }

    fn add_hypothesis(
        &mut self,
        section: usize,
        log: &[LoggedHypothesis],
        typed: &str,
        findings: Vec<String>,
    ) -> Result<()> {
        let typed = NumberedText::read(typed);
        let highest_number = log.iter().filter_map(|logged| logged.number).max().unwrap_or(0);
        let number = highest_number.max(log.len()).saturating_add(1);
        if typed.number.is_some()
            && let Some(owner) = log.iter().find(|logged| logged.number == typed.number)
        {
            self.receipt.warnings.push(number_taken_warning(owner, number));
        }
        if let Some(warning) = look_alike_warning(log, typed.words, number) {
            self.receipt.warnings.push(warning.into());
        }
        let text = typed.words.to_owned();
        self.record(Effect::HypothesisLogged {
            number,
            text: text.clone(),
        });
        self.record_saved(Topic::Hypotheses.heading());
        let role = self.log_role();
        let edit = hypothesis_log::add(self.doc(role), section, log, number, &Hypothesis { text, findings });
        self.edit(role, vec![edit])
    }
}

/// A note's entry: its first line is the hypothesis, and each bullet under that a finding.
fn hypothesis_of_entry(entry: &str) -> Hypothesis {
    let mut lines = entry.lines().map(str::trim).filter(|line| !line.is_empty());
    let first_line = lines.next().unwrap_or_default();
    let first_line = first_line[inline::list_marker(first_line)..].trim_start();
    // A note's subheading arrives in bold, and all that follows it is findings.
    let subheading = first_line
        .strip_prefix("**")
        .and_then(|rest| rest.strip_suffix("**"))
        .filter(|title| !title.contains("**"));
    let mut text = subheading.unwrap_or(first_line).to_owned();
    let mut findings: Vec<String> = Vec::new();
    for line in lines {
        let marker_length = inline::list_marker(line);
        if marker_length > 0 || (subheading.is_some() && findings.is_empty()) {
            findings.push(String::new());
        }
        let continued = findings.last_mut().unwrap_or(&mut text);
        continued.push(' ');
        continued.push_str(&line[marker_length..]);
    }
    Hypothesis { text, findings }
}

/// The hypothesis with this whole text, or with this id and any words that follow it. An id by itself must name one.
fn find_named<'a>(log: &'a [LoggedHypothesis], typed: &str) -> Result<Option<&'a LoggedHypothesis>> {
    let NumberedText { number, words } = match typed.parse() {
        Ok(bare_number) => NumberedText {
            number: Some(bare_number),
            words: "",
        },
        Err(_) => NumberedText::read(typed),
    };
    let mut with_number = log.iter().filter(|logged| number.is_some() && logged.number == number);
    if words.is_empty() {
        return match with_number.next() {
            Some(logged) => Ok(Some(logged)),
            None => Err(ErrorKind::NotFound.error(
                format!("{typed} is not in the log"),
                "give the hypothesis in words to log it",
            )),
        };
    }
    let key = note_key(words);
    let with_text = log.iter().find(|logged| plain_note_key(&logged.text) == key);
    Ok(with_text.or_else(|| with_number.find(|logged| is_quote_of(&inline::plain(words), &logged.text))))
}

/// The findings that a hypothesis does not have yet.
fn new_findings(logged: &LoggedHypothesis, findings: &[String]) -> Vec<String> {
    let known: HashSet<String> = logged.findings.iter().map(|known| plain_note_key(known)).collect();
    // A table's result cell holds several findings, a semicolon apart and without their label.
    let result_cell = match &logged.result_cell {
        Some(cell) => format!("; {};", plain_note_key(cell)),
        None => String::new(),
    };
    let mut new = findings.to_vec();
    new.retain(|finding| {
        let key = note_key(finding);
        let without_label = key.strip_prefix("result: ").unwrap_or(&key);
        !known.contains(&key) && !result_cell.contains(&format!("; {without_label};"))
    });
    new
}

fn number_taken_warning(owner: &LoggedHypothesis, new_number: usize) -> Advice {
    let name = owner.name();
    advice![
        format!(
            "{name} says {}, so these other words became H{new_number}; `",
            quote(&owner.text)
        ),
        Argument::Named("hypothesis", Value::Text(name.clone())),
        format!("` names {name} itself"),
    ]
}

/// A warning if a new hypothesis resembles a logged one. One that was tested matters most.
fn look_alike_warning(log: &[LoggedHypothesis], text: &str, number: usize) -> Option<String> {
    let stems = word_stems(text);
    let alike: Vec<&LoggedHypothesis> = log
        .iter()
        .filter(|logged| {
            likeness(text, &logged.text) >= MIN_LIKENESS_TO_WARN || share_most_stems(&stems, &word_stems(&logged.text))
        })
        .collect();
    if let Some(tested) = alike.iter().find(|logged| logged.is_tested()) {
        return Some(format!(
            "H{number} resembles {}, which was tested before. {}",
            tested.name(),
            tested.outcome()
        ));
    }
    let untested = alike.first()?;
    Some(format!(
        "H{number} resembles {}, which is untested: {}",
        untested.name(),
        text::shorten(&untested.text, MAX_SHOWN_CHARS)
    ))
}

fn word_stems(text: &str) -> HashSet<String> {
    text::key(text)
        .split(' ')
        .filter(|word| word.len() >= MIN_STEMMED_WORD_BYTES)
        .map(|word| word.chars().take(STEM_CHARS).collect())
        .collect()
}

fn share_most_stems(first: &HashSet<String>, second: &HashSet<String>) -> bool {
    let shared = first.intersection(second).count();
    shared >= MIN_SHARED_STEMS && shared * 100 >= MIN_SHARED_PERCENT * first.len().min(second.len())
}

/// The error for a result that came without its hypothesis, when not exactly one is untested.
fn unclear_hypothesis_error(untested: &[&LoggedHypothesis]) -> anyhow::Error {
    let example = untested.first().map_or_else(|| "H1".to_owned(), |first| first.name());
    let advice = advice![
        "say which it is for: ",
        Argument::Flag("hypothesis"),
        // A name that is no number comes with its own quotation marks.
        format!(" {example} "),
        Argument::Named("result", Value::Placeholder("TEXT")),
    ];
    if untested.is_empty() {
        return ErrorKind::NotFound.error("no hypothesis waits for a result", advice);
    }
    let mut message = "several hypotheses wait for a result:".to_owned();
    for logged in untested.iter().take(MAX_LISTED_HYPOTHESES) {
        let start = text::shorten(&logged.text, MAX_SHOWN_CHARS);
        message.push_str(&format!("\n  {} {start}", logged.name()));
    }
    ErrorKind::Ambiguous.error(message, advice)
}
