//! What the words around a path say about it: that it is made, still to come, or gone on purpose.

use crate::markdown::{Block, Document};
use crate::task::paths::Mention;
use crate::text::{self, is_listed};
use crate::vocabulary::{self, file_talk};

/// How much is read to each side of a path, and of its heading. One line may hold many paths.
const REACH_BYTES: usize = 160;
/// A shorter word with a dot or a slash, such as `e.g.` or `n/a`, is no path.
const MIN_PATH_BYTES: usize = 5;
/// What stands in a key for another path, whose own words say nothing: `src/remove/new.rs`.
const OTHER_PATH: &str = "path";
const ARROWS: [&str; 3] = ["→", "->", "=>"];

pub struct PathContext<'a> {
    doc: &'a Document,
    block: &'a Block,
    mention: &'a Mention<'a>,
    /// The block's text after the path, as far as it is read.
    text_after: &'a str,
    /// The keys of the block's text before and after the path.
    before: String,
    after: String,
}

impl<'a> PathContext<'a> {
    pub fn new(doc: &'a Document, block: &'a Block, mention: &'a Mention<'a>) -> Self {
        let text = doc.text();
        let start = text.floor_char_boundary(mention.range.start.saturating_sub(REACH_BYTES));
        let end = text.floor_char_boundary(mention.range.end + REACH_BYTES);
        let text_before = &text[start.max(block.text.start)..mention.range.start];
        let text_after = &text[mention.range.end..end.min(block.text.end)];
        Self {
            doc,
            block,
            mention,
            text_after,
            before: key_of_words(text_before),
            after: key_of_words(text_after),
        }
    }

    /// Whether the path is the thing that the text makes, as in "Create `a.rs`" and not in "Create a test in `a.rs`".
    pub fn says_it_is_made(&self) -> bool {
        let is_maker = |word: &str| is_listed(file_talk::MAKES_NEXT_PATH, word);
        let is_filler = |word: &str| is_listed(file_talk::BEFORE_PATH_FILLERS, word) && !is_maker(word);
        let verb = self
            .before
            .rsplit(' ')
            .find(|word| !is_filler(word))
            .unwrap_or_default();

        let after = self
            .after
            .strip_prefix(file_talk::AFTER_PATH_FILLER)
            .unwrap_or(&self.after);
        let next_word = after.split(' ').next().unwrap_or_default();
        let is_added_to_something = is_listed(file_talk::ADDS, verb) && is_listed(file_talk::DESTINATIONS, next_word);

        (is_maker(verb) && !is_added_to_something) || starts_with_any(after, file_talk::MAKES_PREVIOUS_PATH)
    }

    /// Whether a key file's entry or heading marks it as one that is still to be made.
    pub fn says_it_is_to_come(&self) -> bool {
        let is_to_come = |key: &str| is_listed(file_talk::TO_COME, key);
        is_to_come(&self.before)
            || is_to_come(&self.after)
            || vocabulary::clauses(self.text_after).any(|clause| is_to_come(&text::key(clause)))
            || contains_any(&self.heading_key(), file_talk::TO_COME)
    }

    /// Whether the text, or its heading, speaks of deleting, moving or doing without.
    pub fn speaks_of_removal(&self) -> bool {
        self.is_struck_out()
            || self.points_to_another_path()
            || contains_any(&self.before, file_talk::REMOVAL)
            || contains_any(&self.after, file_talk::REMOVAL)
            || contains_any(&self.heading_key(), file_talk::REMOVAL)
    }

    fn is_struck_out(&self) -> bool {
        self.doc.text()[..self.mention.range.start]
            .trim_end_matches('`')
            .ends_with("~~")
    }

    fn points_to_another_path(&self) -> bool {
        let rest = self.doc.text()[self.mention.range.end..].trim_start_matches(['`', ' ']);
        ARROWS.iter().any(|arrow| rest.starts_with(arrow)) && self.after.starts_with(OTHER_PATH)
    }

    /// Empty under the document's title, which names the task and says nothing of one path.
    fn heading_key(&self) -> String {
        if self.doc.is_title(self.block.section) {
            return String::new();
        }
        let title = &self.doc.sections()[self.block.section].title;
        text::key(&title[..title.floor_char_boundary(REACH_BYTES)])
    }
}

fn key_of_words(text: &str) -> String {
    let is_path = |word: &str| word.len() >= MIN_PATH_BYTES && word.trim_end_matches('.').contains(['/', '.']);
    let words: Vec<&str> = text
        .split_whitespace()
        .map(|word| if is_path(word) { OTHER_PATH } else { word })
        .collect();
    text::key(&words.join(" "))
        .trim_matches(|c: char| !c.is_alphanumeric())
        .to_owned()
}

fn contains_any(key: &str, list: &str) -> bool {
    list.split('|').any(|phrase| text::has_phrase(key, phrase))
}

fn starts_with_any(key: &str, list: &str) -> bool {
    let mut rests = list.split('|').filter_map(|phrase| key.strip_prefix(phrase));
    rests.any(|rest| rest.is_empty() || rest.starts_with(' '))
}
