//! The paths that a context file lists as its key files.

use crate::markdown::Document;
use crate::task::paths::{self, Mention};
use crate::task::{Topic, Vocabulary, standing};

pub struct KeyFile<'a> {
    /// Its range is in the document.
    pub mention: Mention<'a>,
    pub block: usize,
}

pub fn find<'a>(doc: &'a Document, vocabulary: &Vocabulary) -> Vec<KeyFile<'a>> {
    let mut found = Vec::new();
    // Telling a heading's topic is slow, so it is asked only above a path, and once.
    let mut topics: Vec<Option<Option<Topic>>> = vec![None; doc.sections().len()];
    for (index, section) in doc.sections().iter().enumerate().skip(1) {
        let blocks = section.heading.unwrap_or(section.body.start)..section.body.end;
        let in_block = |block: usize| {
            paths::mentions_in(doc, &doc.blocks()[block].text)
                .into_iter()
                .map(move |mention| KeyFile { mention, block })
        };
        let mut listed = blocks.filter(|&block| doc.blocks()[block].is_prose()).flat_map(in_block).peekable();
        if listed.peek().is_none() {
            continue;
        }
        let title = |section: usize| &doc.sections()[section].title;
        let above: Vec<Topic> = doc
            .ancestry(index)
            .filter_map(|section| *topics[section].get_or_insert_with(|| vocabulary.topic(title(section))))
            .collect();
        // The files of a past session are a record, and those of a backlog a wish.
        let outer = || above.iter().skip_while(|&&topic| topic != Topic::KeyFiles);
        if outer().next().is_some()
            && !outer().any(|topic| matches!(topic, Topic::Session | Topic::Earlier))
            && !above.contains(&Topic::Earlier)
            && !doc.ancestry(index).any(|section| standing::is_set_aside(title(section)))
        {
            found.extend(listed);
        }
    }
    found
}
