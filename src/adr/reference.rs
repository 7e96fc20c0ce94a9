//! How one record refers to another.

use super::fields::FieldLayout;

pub struct AdrReference {
    /// The record's number as its file's name has it, zeros included.
    pub digits: String,
    pub title: String,
    pub file_name: String,
}

impl AdrReference {
    pub fn number(&self) -> u64 {
        self.digits.parse().unwrap_or(0)
    }

    /// The reference as the tool behind that layout writes it.
    pub(super) fn link(&self, layout: FieldLayout) -> String {
        let target = link_target(&self.file_name);
        match layout {
            FieldLayout::Section => {
                let words = self.title.replace('[', "\\[").replace(']', "\\]");
                format!("[{}. {words}]({target})", self.number())
            }
            FieldLayout::FrontMatter => format!("ADR-{}", self.digits),
            FieldLayout::Line | FieldLayout::Cell => format!("[ADR-{}]({target})", self.digits),
        }
    }
}

/// A path as a Markdown link takes it.
pub fn link_target(path: &str) -> String {
    path.replace(' ', "%20").replace('(', "%28").replace(')', "%29")
}
