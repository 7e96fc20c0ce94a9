//! The standing rules in an agent's instruction file: the bullets under one plain heading. Pure.

pub mod imports;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;

use crate::error::ErrorKind;
use crate::markdown::{Block, Document, Edit, Kind, literal};
use crate::text;

/// Not "Rules", which many files have for text that is meant for one agent alone.
const HEADING: &str = "Standing rules";

/// The thematic break that keeps a section at the top apart from the text that follows it.
const SECTION_END: &str = "___";

#[derive(Clone)]
pub struct Rule {
    /// On one line, without markup.
    pub text: String,
    /// Two rules with one key are the same rule.
    pub key: String,
    /// The whole bullet, with what is nested in it.
    markdown: String,
}

/// A rule where it stands in a file.
pub struct WrittenRule {
    pub rule: Rule,
    pub range: Range<usize>,
    section: usize,
}

impl Rule {
    /// Several lines become one, so that no line of the text can pass for a heading or a marker.
    pub fn new(typed: &str) -> Result<Self> {
        let bullet = imports::escape(&literal::flat_entry(typed));
        match read(&Document::new(format!("## {HEADING}\n\n- {bullet}\n"))).pop() {
            Some(written) => Ok(written.rule),
            None => Err(ErrorKind::BadInput.error(
                "the rule has no words",
                "say it in a sentence, such as \"Use pnpm, never npm\"",
            )),
        }
    }
}

pub fn read(doc: &Document) -> Vec<WrittenRule> {
    let mut rules = Vec::new();
    for section in sections(doc) {
        for block in body(doc, section) {
            if !block.is_bullet() || block.parent.is_some() {
                continue;
            }
            let text = doc.plain(block).replace(r"\@", "@");
            let key = text::key(&text);
            if key.is_empty() {
                continue;
            }
            let range = block.start..block.end;
            let markdown = text::with_lf(doc.slice(&range));
            let rule = Rule { text, key, markdown };
            rules.push(WrittenRule { rule, range, section });
        }
    }
    rules
}

fn sections(doc: &Document) -> impl Iterator<Item = usize> {
    let heading = text::key(HEADING);
    (0..doc.sections().len()).filter(move |&index| text::key(&doc.sections()[index].title) == heading)
}

/// The blocks under the heading, up to a thematic break. A comment at their end may open devdocs's block, and is left out.
fn body(doc: &Document, section: usize) -> &[Block] {
    let blocks = doc.body(section);
    let is_break = |block: &Block| block.kind == Kind::Rule && block.parent.is_none();
    match (blocks.iter().position(is_break), blocks) {
        (Some(end), _) => &blocks[..end],
        (None, [before @ .., last]) if doc.is_comment(last) => before,
        (None, _) => blocks,
    }
}

/// Adds the rules after the others, or else in a new section at the end. Where that is beyond the `max_bytes` that an
/// agent reads, the section goes at the top. A rule that the file has already is moved.
pub fn add(doc: &Document, rules: &[&Rule], max_bytes: usize) -> Result<Document> {
    let doc = remove(doc, rules)?;
    let bullets: Vec<&str> = rules.iter().map(|rule| rule.markdown.as_str()).collect();
    let bullets = bullets.join("\n");
    let new_section = format!("## {HEADING}\n\n{bullets}");
    let usual = match sections(&doc).next() {
        Some(section) => add_to_section(&doc, section, &bullets),
        None => doc.insert_after(doc.content_end(), &new_section, true),
    };
    let edit = match doc.blocks().first() {
        Some(first) if usual.range.start + usual.text.len() > max_bytes => {
            doc.insert_before(first.start, &format!("{new_section}\n\n{SECTION_END}"))
        }
        _ => usual,
    };
    doc.apply(vec![edit])
}

fn add_to_section(doc: &Document, section: usize, bullets: &str) -> Edit {
    let body = body(doc, section);
    if let Some(last) = body.iter().rfind(|block| block.is_bullet() && block.parent.is_none()) {
        // Another marker would start another list.
        let bullets = match (doc.text()[last.start..].chars().next(), bullets.strip_prefix('-')) {
            (Some(marker @ ('*' | '+')), Some(rest)) => format!("{marker}{rest}"),
            _ => bullets.to_owned(),
        };
        return doc.insert_after(last.end, &bullets, false);
    }
    let heading = doc.sections()[section].heading.map(|index| &doc.blocks()[index]);
    doc.insert_after(body.last().or(heading).map_or(0, |block| block.end), bullets, true)
}

/// Takes out every copy of the rules, and a heading that is left with nothing under it.
pub fn remove(doc: &Document, rules: &[&Rule]) -> Result<Document> {
    let keys: HashSet<&str> = rules.iter().map(|rule| rule.key.as_str()).collect();
    let mut written = read(doc);
    written.retain(|written| keys.contains(written.rule.key.as_str()));
    let mut edits = Vec::new();
    for of_section in written.chunk_by(|first, second| first.section == second.section) {
        match emptied_section(doc, of_section) {
            Some(range) => edits.push(doc.remove_with_gap(&range)),
            None => edits.extend(of_section.iter().map(|written| doc.remove_lines(&written.range))),
        }
    }
    // A blank line between two emptied sections goes only once.
    for index in 1..edits.len() {
        edits[index].range.start = edits[index].range.start.max(edits[index - 1].range.end);
    }
    let edited = doc.apply(edits)?;
    // A file with no final line ending stays so.
    if doc.text().ends_with(['\n', '\r']) {
        return Ok(edited);
    }
    Ok(edited.with_text(edited.text().trim_end_matches(['\n', '\r']).to_owned()))
}

/// The whole section, if these rules are all that it holds.
fn emptied_section(doc: &Document, leaving: &[WrittenRule]) -> Option<Range<usize>> {
    let last = leaving.last()?;
    let section = &doc.sections()[last.section];
    let body = body(doc, last.section);
    if body.iter().filter(|block| block.parent.is_none()).count() > leaving.len() {
        return None;
    }
    let end = match doc.body(last.section).get(body.len()) {
        Some(next) if doc.slice(&(next.start..next.end)) == SECTION_END => next.end,
        _ if section.nested.is_empty() => last.range.end,
        _ => return None,
    };
    Some(doc.blocks()[section.heading?].start..end)
}

/// The rule that is these very words, or else the only one that holds them.
pub fn choose<'a>(rules: &[&'a Rule], words: &str) -> Result<&'a Rule> {
    let key = Rule::new(words)?.key;
    if let Some(rule) = rules.iter().find(|rule| rule.key == key) {
        return Ok(rule);
    }
    let holding: Vec<_> = rules.iter().filter(|rule| text::has_phrase(&rule.key, &key)).collect();
    match holding[..] {
        [rule] => Ok(rule),
        [] => Err(ErrorKind::NotFound.error(
            format!("no rule holds {}", text::quote(words)),
            "nothing was changed; `devdocs rule` lists them",
        )),
        _ => {
            let quoted: Vec<String> = holding.iter().map(|rule| text::quote(&rule.text)).collect();
            Err(ErrorKind::Ambiguous.error(
                format!("several rules hold {}: {}", text::quote(words), quoted.join(", ")),
                "nothing was changed; give more words of one",
            ))
        }
    }
}
