//! YAML front matter: where it ends, and its top-level `key: value` lines. Other keys are never reprinted.

use std::ops::Range;

use super::{Document, Edit};

/// The lines between the two `---`, if the file starts with front matter and not merely with a rule.
pub fn body(doc: &Document) -> Option<Range<usize>> {
    let mut lines = doc.lines();
    let opening = lines.next().filter(|line| doc.slice(line).trim_end() == "---")?;
    let (mut has_key, mut list_may_follow) = (false, false);
    for line in lines {
        let text = doc.slice(&line).trim_end();
        if text == "---" || text == "..." {
            return has_key.then(|| doc.next_line(opening.end)..line.start);
        } else if key_of(text).is_some() {
            (has_key, list_may_follow) = (true, text.ends_with(':'));
        } else if !(text.is_empty()
            || text.starts_with('#')
            || has_key && text.starts_with(char::is_whitespace)
            || list_may_follow && text.starts_with('-')
            || has_key && text.starts_with([']', '}']))
        {
            return None;
        }
    }
    None
}

/// Where the Markdown starts.
pub fn end(doc: &Document) -> usize {
    body(doc).map_or(0, |body| doc.next_line(body.end))
}

fn key_of(line: &str) -> Option<&str> {
    let (key, value) = line.split_once(':')?;
    let named = key.starts_with(|c: char| c.is_alphanumeric() || "_$\"'".contains(c));
    (named && value.chars().next().is_none_or(char::is_whitespace)).then_some(key)
}

fn line_of(doc: &Document, key: &str) -> Option<Range<usize>> {
    doc.lines_in(body(doc)?)
        .find(|line| key_of(doc.slice(line)).is_some_and(|found| found.eq_ignore_ascii_case(key)))
}

pub fn get(doc: &Document, key: &str) -> Option<String> {
    let value = doc.slice(&line_of(doc, key)?)[key.len() + 1..].trim();
    yaml_serde::from_str(value)
        .ok()
        .filter(|value: &String| !value.is_empty())
}

pub fn set(doc: &Document, key: &str, value: &str) -> Edit {
    let scalar = yaml_serde::to_string(value).unwrap_or_default();
    let (entry, ending) = (format!("{key}: {}", scalar.trim_end()), doc.line_ending(0));
    match (line_of(doc, key), body(doc)) {
        (Some(line), _) => Edit::new(line, entry),
        (None, Some(body)) => Edit::new(body.end..body.end, entry + ending),
        (None, None) => Edit::new(0..0, format!("---{ending}{entry}{ending}---{ending}")),
    }
}

/// Removes the key, and the front matter with it when nothing else is there.
pub fn remove(doc: &Document, key: &str) -> Option<Edit> {
    let removal = doc.remove_lines(&line_of(doc, key)?);
    Some(if body(doc)? == removal.range {
        Edit::new(0..end(doc), "")
    } else {
        removal
    })
}
