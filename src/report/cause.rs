//! What a bug's notes say caused it.

use serde::Serialize;

use super::{entries, notes};
use crate::task::Task;
use crate::task::notes::FileNotes;
use crate::text::{self, WordList};
use crate::vocabulary::note_words::{CAUSE, CONFIRMED, RESULT};
use crate::vocabulary::{Topic, Vocabulary};

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    /// Only where the notes say so.
    pub cause: Option<String>,
    pub last_hypothesis: Option<String>,
}

impl Diagnosis {
    pub fn of(task: &Task, vocabulary: &Vocabulary) -> Self {
        let logged = entries::lessons(task, vocabulary);
        let hypotheses = entries::notes(logged.get(&Topic::Hypotheses).into_iter().flatten());
        let confirmed = hypotheses.iter().rfind(|parts| has_outcome(parts, CONFIRMED));
        Self {
            cause: stated_cause(task, vocabulary).or_else(|| confirmed.map(|parts| entries::line(parts))),
            last_hypothesis: hypotheses.last().map(|parts| entries::line(parts)),
        }
    }
}

/// What stands under a heading such as "Root cause", or after such a label.
fn stated_cause(task: &Task, vocabulary: &Vocabulary) -> Option<String> {
    let names_cause = |words: &str| CAUSE.is(&text::key(words));
    entries::documents(task).find_map(|doc| {
        let file = FileNotes::new(doc, vocabulary);
        let mut headed = (1..doc.sections().len()).filter(|&section| names_cause(&doc.sections()[section].title));
        headed.find_map(|section| notes::opening(&file, section)).or_else(|| {
            doc.blocks().iter().filter(|block| block.is_prose()).find_map(|block| {
                let plain = doc.plain(block);
                let (label, cause) = plain.split_once(": ")?;
                names_cause(label).then(|| entries::line(&[cause]))
            })
        })
    })
}

/// Whether the last result of a hypothesis starts with one of `phrases`. Without a labelled result, any part may.
pub(super) fn has_outcome(hypothesis: &[&str], phrases: WordList) -> bool {
    let starts_so = |words: &str| phrases.starts(&text::key(words));
    let findings = hypothesis.get(1..).unwrap_or_default();
    let last_result = findings.iter().rev().find_map(|part| {
        let (label, result) = part.split_once(':')?;
        RESULT.is(&text::key(label)).then_some(result)
    });
    match last_result {
        Some(result) => starts_so(result),
        None => findings.iter().any(|part| starts_so(part)),
    }
}
