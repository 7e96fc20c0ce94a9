//! A hypothesis without its result would pass for a fact, and a result alone means nothing, so a hit gives both.

use crate::edit::hypothesis_log::{self, LoggedHypothesis};
use crate::markdown::Document;
use crate::text::shorten;
use crate::vocabulary::{Topic, Vocabulary};

const MAX_PART_CHARS: usize = 200;
/// The last findings are shown, since the verdict comes at the end.
const MAX_FINDINGS: usize = 3;

/// All the hypotheses of one file, in order.
#[derive(Default)]
pub struct Hypotheses(Vec<LoggedHypothesis>);

impl Hypotheses {
    pub fn read(doc: &Document, vocabulary: &Vocabulary) -> Self {
        let sections = doc.sections();
        let mut all = Vec::new();
        let mut section = 1;
        while section < sections.len() {
            if !doc.is_title(section) && vocabulary.topic(&sections[section].title) == Some(Topic::Hypotheses) {
                all.extend(hypothesis_log::read(doc, section));
                section = sections[section].nested.end;
            } else {
                section += 1;
            }
        }
        Self(all)
    }

    /// The hypothesis that a block is, or is a finding of.
    pub fn around(&self, doc: &Document, block: usize) -> Option<&LoggedHypothesis> {
        let earlier = &self.0[..self.0.partition_point(|hypothesis| hypothesis.block <= block)];
        earlier.last().filter(|hypothesis| hypothesis.holds(doc, block))
    }
}

/// The hypothesis and its result on one line. `matched` is the excerpt of a finding that the search found, if it found
/// one, which is shown even where the findings are cut short.
pub fn with_result(hypothesis: &LoggedHypothesis, matched: Option<&str>) -> String {
    let mut line = shorten(&hypothesis.text, MAX_PART_CHARS);
    if let Some(number) = hypothesis.number {
        line = format!("H{number}: {line}");
    }
    if !hypothesis.is_tested() {
        // In a log that is kept by hand, the result may follow on the same line.
        let may_hold_result = hypothesis.number.is_none() || hypothesis.text.contains([':', '—', '→', '❌', '✅']);
        return if may_hold_result { line } else { line + " (untested)" };
    }
    let last = &hypothesis.findings[hypothesis.findings.len().saturating_sub(MAX_FINDINGS)..];
    let mut findings: Vec<String> = last.iter().map(|finding| shorten(finding, MAX_PART_CHARS)).collect();
    if let Some(matched) = matched.filter(|matched| !findings.iter().any(|finding| finding == matched)) {
        findings.insert(0, matched.to_owned());
    }
    format!("{line} → {}", findings.join("; "))
}
