//! `<!-- devdocs: allow RULE -->`, which silences a rule for its line or, on a line of its own, for the file.

use std::collections::HashSet;

use super::Rule;
use crate::markdown::{Block, Document, Kind, inline};
use crate::task::TaskFile;
use crate::text::{self, nearest};

/// Each rule with the line that it is allowed on, or with none for the whole file.
#[derive(Default)]
pub struct Allowances(HashSet<(Rule, Option<usize>)>);

impl Allowances {
    /// A comment that names no rule would silence nothing without a word, so it adds to `notes`.
    pub fn read(file: &TaskFile, notes: &mut Vec<String>) -> Self {
        let (doc, mut allowed) = (&file.doc, HashSet::new());
        if memchr::memmem::find(doc.text().as_bytes(), b"devdocs:").is_none() {
            return Self::default();
        }
        for block in doc
            .blocks()
            .iter()
            .filter(|block| !matches!(block.kind, Kind::Fence { .. }))
        {
            for (offset, comment) in comments(doc, block) {
                let Some(names) = names_in(comment) else { continue };
                let alone = stands_alone(doc.text(), offset, offset + comment.len());
                if alone && block.kind == Kind::IndentedCode {
                    continue;
                }
                let rules: Vec<Rule> = names.iter().map_while(|name| Rule::named(name)).collect();
                allowed.extend(
                    rules
                        .iter()
                        .map(|&rule| (rule, (!alone).then(|| doc.line_number(offset)))),
                );
                // Words after the rules give a reason, unless they are close to a rule's name.
                let word = names.get(rules.len()).copied().unwrap_or_default();
                let meant = nearest(word, Rule::ALL.map(Rule::name)).filter(|_| rules.is_empty() || word.contains('-'));
                if rules.is_empty() || meant.is_some() {
                    let advice = meant.map(|name| format!("; did you mean {name}?")).unwrap_or_default();
                    let word = text::shorten(word, 40);
                    notes.push(format!(
                        "{} allows {word:?}, which is not a rule{advice}",
                        file.place(offset)
                    ));
                }
            }
        }
        Self(allowed)
    }

    pub fn covers(&self, rule: Rule, line: usize) -> bool {
        self.0.contains(&(rule, None)) || self.0.contains(&(rule, Some(line)))
    }
}

/// The block's comments with their offsets, without those that are escaped or in a code span.
fn comments<'a>(doc: &'a Document, block: &Block) -> Vec<(usize, &'a str)> {
    let (mut rest, mut found) = (doc.slice(&block.text), Vec::new());
    // Once a search for a span's end has failed it is not repeated, which keeps this linear.
    let mut code_closes = true;
    while let Some(at) = rest.find(['\\', '`', '<']) {
        rest = &rest[at..];
        let length = if rest.starts_with("<!--") {
            let Some(end) = rest.find("-->") else { break };
            found.push((block.text.end - rest.len(), &rest[..end + 3]));
            end + 3
        } else if rest.starts_with('`') && code_closes {
            let span = inline::code_span(rest);
            code_closes = span.is_some();
            span.unwrap_or(1)
        } else {
            1 + usize::from(rest.starts_with('\\') && rest[1..].starts_with(['\\', '`', '<']))
        };
        rest = &rest[length..];
    }
    found
}

/// The words after `allow`, if the comment is one of these.
fn names_in(comment: &str) -> Option<Vec<&str>> {
    let order = comment
        .strip_prefix("<!--")?
        .strip_suffix("-->")?
        .trim()
        .strip_prefix("devdocs:")?;
    let mut words = order
        .split(|c: char| c.is_whitespace() || ",:;".contains(c))
        .filter(|word| !word.is_empty());
    (words.next() == Some("allow")).then(|| words.collect())
}

fn stands_alone(text: &str, start: usize, end: usize) -> bool {
    let is_blank = |c: &char| c.is_whitespace() && !matches!(c, '\n' | '\r');
    let ends_line = |c: Option<char>| matches!(c, None | Some('\n' | '\r'));
    ends_line(text[..start].chars().rfind(|c| !is_blank(c))) && ends_line(text[end..].chars().find(|c| !is_blank(c)))
}
