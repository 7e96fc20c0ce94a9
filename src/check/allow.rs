//! `<!-- devdocs: allow RULE -->`, which silences a rule for its line or, on a line of its own, for the file.

use std::collections::HashSet;
use std::ops::Range;

use super::rule_names;
use crate::markdown::Kind;
use crate::markdown::inline::{self, TokenKind};
use crate::task::TaskFile;
use crate::text::{nearest, shorten};

const MARKER: &str = "devdocs:";
/// How much of an unknown rule's name is quoted.
const MAX_QUOTED_CHARS: usize = 40;

/// The rules that one file's comments silence, by their names.
#[derive(Default)]
pub struct Allowances {
    in_file: HashSet<&'static str>,
    on_lines: HashSet<LineAllowance>,
}

#[derive(PartialEq, Eq, Hash)]
struct LineAllowance {
    rule: &'static str,
    line: usize,
}

impl Allowances {
    /// A comment that names an unknown rule adds to `notes`, since it would otherwise fail without a word.
    pub fn read(file: &TaskFile, notes: &mut Vec<String>) -> Self {
        let doc = &file.doc;
        let mut allowances = Self::default();
        if memchr::memmem::find(doc.text().as_bytes(), MARKER.as_bytes()).is_none() {
            return allowances;
        }
        for block in doc.blocks() {
            if matches!(block.kind, Kind::Fence { .. }) {
                continue;
            }
            for comment in inline::tokens(doc.slice(&block.text)).filter(|token| token.kind == TokenKind::Comment) {
                let Some(words) = words_after_allow(comment.source) else {
                    continue;
                };
                let start = block.text.start + comment.range.start;
                let is_alone = stands_alone(doc.text(), start..start + comment.source.len());
                if is_alone && block.kind == Kind::IndentedCode {
                    continue;
                }
                let rules: Vec<&str> = words
                    .iter()
                    .map_while(|word| rule_names().find(|name| name == word))
                    .collect();
                if let Some(mistake) = describe_unknown_rule(&words, rules.len()) {
                    notes.push(format!("{} {mistake}", file.place(start)));
                }
                if is_alone {
                    allowances.in_file.extend(rules);
                } else {
                    let line = doc.line_number(start);
                    allowances
                        .on_lines
                        .extend(rules.into_iter().map(|rule| LineAllowance { rule, line }));
                }
            }
        }
        allowances
    }

    pub fn covers(&self, rule: &'static str, line: usize) -> bool {
        self.in_file.contains(rule) || self.on_lines.contains(&LineAllowance { rule, line })
    }
}

/// `None` for any other comment.
fn words_after_allow(comment: &str) -> Option<Vec<&str>> {
    let inside = comment.strip_prefix("<!--")?.strip_suffix("-->")?;
    let mut words = inside
        .trim()
        .strip_prefix(MARKER)?
        .split(|c: char| c.is_whitespace() || ",:;".contains(c))
        .filter(|word| !word.is_empty());
    if words.next()? == "allow" {
        Some(words.collect())
    } else {
        None
    }
}

/// What is wrong with the word that follows the `known` rules. After at least one rule it is the start of a reason,
/// unless it is close to a rule's name.
fn describe_unknown_rule(words: &[&str], known: usize) -> Option<String> {
    let word = words.get(known).copied().unwrap_or_default();
    let meant = nearest(word, rule_names());
    let is_misspelt_rule = word.contains('-') && meant.is_some();
    if known > 0 && !is_misspelt_rule {
        return None;
    }
    let suggestion = meant.map(|name| format!("; did you mean {name}?")).unwrap_or_default();
    Some(format!(
        "allows {:?}, which is not a rule{suggestion}",
        shorten(word, MAX_QUOTED_CHARS)
    ))
}

/// Whether nothing but space shares a line with the range.
fn stands_alone(text: &str, range: Range<usize>) -> bool {
    let is_line_ending = |c: char| c == '\n' || c == '\r';
    let is_not_space = |&c: &char| !c.is_whitespace() || is_line_ending(c);
    let before = text[..range.start].chars().rfind(is_not_space);
    let after = text[range.end..].chars().find(is_not_space);
    before.is_none_or(is_line_ending) && after.is_none_or(is_line_ending)
}
