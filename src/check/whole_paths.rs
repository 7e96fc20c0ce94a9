//! Paths that hold spaces. The text alone cannot tell `Design Notes.md` from `less Notes.md`, but the files can.

use std::ops::Range;

use super::history::{Answer, History};
use crate::markdown::Document;
use crate::task::paths::{self, Mention};

/// The paths in a block's text, each of them whole.
pub fn find<'a>(doc: &'a Document, text: &Range<usize>, history: &dyn History) -> Vec<Mention<'a>> {
    let mut found: Vec<Mention> = Vec::new();
    for mention in paths::mentions_in(doc, text) {
        let whole = with_leading_words(doc, text, &mention, history).unwrap_or(mention);
        // An earlier word of the path may have looked like a path itself.
        while found
            .last()
            .is_some_and(|earlier| earlier.range.end > whole.range.start)
        {
            found.pop();
        }
        found.push(whole);
    }
    found
}

/// The mention with the words before it, where together they name a file that is or was there.
pub fn with_leading_words<'a>(
    doc: &'a Document,
    text: &Range<usize>,
    mention: &Mention,
    history: &dyn History,
) -> Option<Mention<'a>> {
    let exists = |path: &str| history.exists(path) == Answer::Yes;
    let is_missing = !exists(mention.path);
    // A path that exists and has no line number gives no finding, however it is read.
    if !is_missing && mention.line.is_none() {
        return None;
    }
    // A search of the past may read the whole log, which a path that exists should not cost.
    let is_file =
        |reading: &Mention| exists(reading.path) || (is_missing && history.once_existed(reading.path) == Answer::Yes);
    paths::longer_readings(doc, text, mention)
        .into_iter()
        .rev()
        .find(is_file)
}
