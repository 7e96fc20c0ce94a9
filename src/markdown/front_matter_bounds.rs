//! Where a text's YAML front matter is. The outline starts after it.

use std::ops::Range;

use super::lines::{after_ending, line_end, lines};

/// The lines between the two `---`, if the text starts with front matter and not merely with a rule.
pub fn body(text: &str) -> Option<Range<usize>> {
    let mut lines = lines(text, 0..text.len());
    let opening = lines.next()?;
    if text[opening.clone()].trim_end() != "---" {
        return None;
    }
    let mut has_key = false;
    let mut list_may_follow = false;
    for line in lines {
        let written = text[line.clone()].trim_end();
        if written == "---" || written == "..." {
            return has_key.then_some(after_ending(text.as_bytes(), opening.end)..line.start);
        }
        if key_of(written).is_some() {
            has_key = true;
            list_may_follow = written.ends_with(':');
            continue;
        }
        let is_blank_or_comment = written.is_empty() || written.starts_with('#');
        let continues_value = has_key && written.starts_with(|c: char| c.is_whitespace() || c == ']' || c == '}');
        let is_list_entry = list_may_follow && written.starts_with('-');
        if !(is_blank_or_comment || continues_value || is_list_entry) {
            return None;
        }
    }
    None
}

/// Where the Markdown starts.
pub fn end(text: &str) -> usize {
    let bytes = text.as_bytes();
    body(text).map_or(0, |body| after_ending(bytes, line_end(bytes, body.end)))
}

/// The key of a top-level `key: value` line.
pub fn key_of(line: &str) -> Option<&str> {
    let (key, value) = line.split_once(':')?;
    let is_name = key.starts_with(|c: char| c.is_alphanumeric() || "_$\"'".contains(c));
    let is_spaced = value.chars().next().is_none_or(char::is_whitespace);
    (is_name && is_spaced).then_some(key)
}
