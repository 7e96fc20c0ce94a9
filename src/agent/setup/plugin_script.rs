//! The JavaScript plugin that `init` installs for an agent with no command hooks.

use std::path::PathBuf;

use super::plan::GeneratedFile;
use super::stamp::StampComment;

const STAMP: StampComment = StampComment { open: "// ", close: "" };

pub fn file(path: PathBuf, source: &str) -> GeneratedFile {
    GeneratedFile {
        path,
        text: STAMP.add_to(source),
        is_untouched,
    }
}

pub fn is_untouched(text: &str) -> bool {
    STAMP.is_untouched(text)
}

/// Whether devdocs wrote `text` from another source than this one.
pub fn is_outdated(text: &str, source: &str) -> bool {
    is_untouched(text) && text.replace('\r', "") != STAMP.add_to(source).replace('\r', "")
}
