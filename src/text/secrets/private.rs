//! Takes out what its writer put in `<private>` tags.

use std::ops::Range;

const NAME: &str = "private";
/// How far the `>` may be from the tag's name, with attributes between them.
const MAX_ATTRIBUTES_LEN: usize = 200;

struct Tag {
    range: Range<usize>,
    is_closing: bool,
}

/// Spans may nest, and one that is never closed runs to the end.
pub fn without_private_spans(text: &str) -> String {
    let tags: Vec<Tag> = text.match_indices('<').filter_map(|(at, _)| tag_at(text, at)).collect();
    let last_closing = tags.iter().rposition(|tag| tag.is_closing);
    let mut kept = String::with_capacity(text.len());
    let mut public_from = 0;
    let mut depth = 0_usize;
    for (index, tag) in tags.iter().enumerate() {
        let is_closed_later = last_closing.is_some_and(|last| last > index);
        if tag.is_closing && depth > 0 {
            depth -= 1;
            public_from = tag.range.end;
        } else if !tag.is_closing && (is_closed_later || !is_code(text, &tag.range)) {
            if depth == 0 {
                kept += &text[public_from..tag.range.start];
            }
            depth += 1;
        }
    }
    if depth == 0 {
        kept += &text[public_from..];
    }
    kept
}

fn tag_at(text: &str, start: usize) -> Option<Tag> {
    let inside = text[start + 1..].trim_start_matches(' ');
    let after_slash = inside.strip_prefix('/');
    let (name, rest) = after_slash.unwrap_or(inside).split_at_checked(NAME.len())?;
    if !name.eq_ignore_ascii_case(NAME) {
        return None;
    }
    let length = rest.bytes().take(MAX_ATTRIBUTES_LEN).position(|byte| byte == b'>')?;
    let attributes = &rest[..length];
    // `<private key>` and `<private-ip>` are placeholders.
    let has_attributes = attributes.starts_with(' ') && attributes.contains('=') && !attributes.contains('<');
    (attributes.trim().is_empty() || has_attributes).then_some(Tag {
        range: start..text.len() - rest.len() + length + 1,
        is_closing: after_slash.is_some(),
    })
}

/// The tag alone in backticks is talked about, and `Key<Private>` is a type.
fn is_code(text: &str, tag: &Range<usize>) -> bool {
    let before = &text[..tag.start];
    let is_type = before.ends_with(|last: char| last.is_ascii_alphanumeric()) && &text[tag.clone()] == "<Private>";
    is_type || (before.ends_with('`') && text[tag.end..].starts_with('`'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_goes_however_it_is_written() {
        for (text, kept) in [
            ("a <private>b</private>c <private>d\r\n\r\ne</private>f", "a c f"),
            ("a <PRIVATE>b</Private >c", "a c"),
            ("a <private why=\"names\">b</private>c", "a c"),
            ("a <private>b <private>c</private> d</private>e", "a e"),
            ("a <private>b\n\nc", "a "),
            ("a `<private>`b`</private>`", "a ``"),
        ] {
            assert_eq!(without_private_spans(text), kept);
        }
    }

    #[test]
    fn code_and_placeholders_stay() {
        let text = "Strip `<private>` tags, load a PKey<Private> from <private key>, and ping <private-ip> <é";
        assert_eq!(without_private_spans(text), text);
    }
}
