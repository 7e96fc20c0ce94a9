//! What the skeleton must know about HTML to keep the start and the end of each HTML block.

/// The elements whose HTML block runs to an end tag, which may be that of any of them, in any case.
const RAW_ELEMENTS: [&str; 4] = ["pre", "script", "style", "textarea"];
const CDATA_OPEN: &str = "<![CDATA[";
/// The ends of a comment, a processing instruction, a CDATA section and a declaration.
const BLOCK_ENDS: [&str; 4] = ["-->", "?>", "]]>", ">"];

/// Text that starts or ends some kind of HTML block.
pub struct HtmlDelimiter {
    /// What stands for the text in the skeleton.
    pub skeleton: &'static str,
    pub source_length: usize,
}

impl HtmlDelimiter {
    fn unchanged(text: &'static str) -> Self {
        Self {
            skeleton: text,
            source_length: text.len(),
        }
    }
}

/// The opening at the start of `text`, if it is one that cannot be copied a character at a time.
pub fn block_start(text: &str) -> Option<HtmlDelimiter> {
    if text.starts_with(CDATA_OPEN) {
        return Some(HtmlDelimiter::unchanged(CDATA_OPEN));
    }
    let name = raw_element(text.strip_prefix('<')?)?;
    Some(HtmlDelimiter {
        skeleton: "<pre",
        source_length: "<".len() + name.len(),
    })
}

/// The end of an HTML block at the start of `text`.
pub fn block_end(text: &str) -> Option<HtmlDelimiter> {
    if let Some(tag) = text.strip_prefix("</") {
        let name = raw_element(tag).filter(|name| tag[name.len()..].starts_with('>'))?;
        return Some(HtmlDelimiter {
            skeleton: "</pre>",
            source_length: name.len() + "</>".len(),
        });
    }
    let end = BLOCK_ENDS.into_iter().find(|end| text.starts_with(end))?;
    Some(HtmlDelimiter::unchanged(end))
}

/// The raw element whose name starts `text`.
fn raw_element(text: &str) -> Option<&'static str> {
    RAW_ELEMENTS.into_iter().find(|name| {
        text.get(..name.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(name))
    })
}

/// A character that is valid in the same parts of a tag as `c`, and starts no inline markup.
pub fn tag_stand_in(c: char, previous: char) -> char {
    match c {
        '-' | '.' | '!' | '?' | '/' | '=' | '"' | '\'' => c,
        '_' | ':' if previous.is_whitespace() => 'x',
        '_' | ':' => '.',
        _ if c.is_ascii_alphanumeric() => c,
        _ if c.is_whitespace() => ' ',
        _ => '%',
    }
}
