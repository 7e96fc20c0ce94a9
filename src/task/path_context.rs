//! What the words around a path say about it: that it is made, still to come, or gone on purpose.

use super::paths::Mention;
use crate::markdown::{Block, Document, Kind};
use crate::text;
use crate::vocabulary::{self, path_words};

/// How much is read to each side of a path, and of its heading. One line may hold many paths.
const REACH_BYTES: usize = 160;
/// A shorter word with a dot or a slash, such as `e.g.` or `n/a`, is no path.
const MIN_PATH_BYTES: usize = 5;
/// What stands in a key for another path, whose own words say nothing: `src/remove/new.rs`.
const OTHER_PATH: &str = "path";
/// How many bullets and headings above a path are read.
const MAX_LEVELS: usize = 6;
const ARROWS: [&str; 3] = ["→", "->", "=>"];

pub struct PathContext<'a> {
    doc: &'a Document,
    block: &'a Block,
    mention: &'a Mention<'a>,
    /// The block's text before and after the path, as far as it is read.
    text_before: &'a str,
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
            text_before,
            text_after,
            before: key_of_words(text_before),
            after: key_of_words(text_after),
        }
    }

    /// Whether the path is the thing that the text makes, as in "Create `a.rs`" and not in "Create a test in `a.rs`".
    pub fn says_it_is_made(&self) -> bool {
        let verb = self.verb_before();
        let after = self
            .after
            .strip_prefix(path_words::AFTER_PATH_FILLER)
            .unwrap_or(&self.after);
        let next_word = after.split(' ').next().unwrap_or_default();
        let is_added_to_something = path_words::ADDS.is(verb) && path_words::DESTINATIONS.is(next_word);

        (path_words::MAKES_NEXT_PATH.is(verb) && !is_added_to_something)
            || path_words::MAKES_PREVIOUS_PATH.starts_apart(after)
    }

    /// Whether something is to be put at the path, which need not be there until then. "Add a test to `a.rs`" does need
    /// its file, so a file counts only where something is moved.
    pub fn is_a_destination(&self) -> bool {
        let lead_in = self.text_before.trim_end_matches(['`', '*', ' ']);
        let is_pointed_at = path_words::TOWARDS.is(self.before.rsplit(' ').next().unwrap_or_default())
            || ARROWS.iter().any(|arrow| lead_in.ends_with(arrow));
        is_pointed_at && (self.mention.path.ends_with('/') || path_words::REMOVAL.occurs_in(&self.before))
    }

    fn verb_before(&self) -> &str {
        let is_filler = |word: &str| path_words::BEFORE_PATH_FILLERS.is(word) && !path_words::MAKES_NEXT_PATH.is(word);
        self.before
            .rsplit(' ')
            .find(|word| !is_filler(word))
            .unwrap_or_default()
    }

    /// Whether the text opens by making or adding this, wherever it is to go.
    pub fn sets_out_to_add_it(&self) -> bool {
        path_words::MAKES_NEXT_PATH.is(self.verb_before())
            && path_words::MAKES_NEXT_PATH.starts(self.before.trim_start_matches(|c: char| !c.is_alphabetic()))
    }

    /// Whether making the file is the item's own work. It is not in "Test the new `a.rs`", "Check that init creates
    /// `a.rs`" or "Add `CHANGELOG.md` entry". Only English word order is known, so other text passes.
    pub fn sets_out_to_make_it(&self) -> bool {
        let sentence = self.text_before.rsplit(". ").next().unwrap_or_default();
        let clause = key_of_words(vocabulary::clauses(sentence).last().unwrap_or_default());
        let is_id = |word: &str| word.len() <= 1 || word == OTHER_PATH || word.contains(|c: char| c.is_ascii_digit());
        let words = clause.rsplit(' ').filter(|word| !is_id(word));
        // The word that opens the step in which the path stands.
        let verb = words.take_while(|word| !path_words::NEXT_STEP.is(word)).last();
        let opens_with_making =
            verb.is_none_or(|verb| path_words::MAKES_NEXT_PATH.is(verb) && verb != path_words::DESCRIBES_MAKING);

        let rest = self.text_after.trim_start_matches(['`', '*', ' ']);
        let next_word = rest
            .split(|c: char| !c.is_ascii_alphabetic())
            .next()
            .unwrap_or_default();
        let only_makes = verb.is_some_and(|verb| path_words::ONLY_MAKES.is(verb));
        let is_the_object = !next_word.starts_with(char::is_lowercase)
            || path_words::AFTER_MADE_PATH.is(next_word)
            || (only_makes && path_words::KINDS_OF_FILE.is(next_word));
        self.says_it_is_made() && (!clause.is_ascii() || (opens_with_making && is_the_object))
    }

    /// Whether the text, or anything that it stands under, gives a reason for the file never to reach this repository.
    pub fn puts_it_elsewhere(&self) -> bool {
        let labels = self.labels().into_iter().map(key_of_words);
        let mut keys = labels.chain([self.before.clone(), self.after.clone()]);
        keys.any(|key| path_words::NOT_HERE.occurs_in(&key))
    }

    /// Whether the path is the thing that the text removes, as in "Delete `a.rs`" and not in "Delete a test in `a.rs`".
    pub fn says_it_is_removed(&self) -> bool {
        let is_filler = |word: &str| word == OTHER_PATH || path_words::BEFORE_REMOVED_PATH.is(word);
        let verb = self.before.rsplit(' ').find(|word| !is_filler(word));
        verb.is_some_and(|verb| path_words::REMOVES_NEXT_PATH.is(verb))
            || path_words::REMOVES_PREVIOUS_PATH.starts_apart(&self.after)
    }

    /// Whether a key file's entry, or anything that it stands under, gives a reason for the file not to be there.
    pub fn explains_absence(&self) -> bool {
        let is_origin = path_words::ORIGINS.is(self.before.rsplit(' ').next().unwrap_or_default());
        let marks_absence = |label: &str| {
            let key = key_of_words(label);
            path_words::OUTDATED.occurs_in(&key) || path_words::TO_COME.occurs_in(&key)
        };
        is_origin
            || self.speaks_of_removal()
            || self.says_it_is_to_come()
            || self.remarks().any(|remark| path_words::OUTDATED.starts_apart(&remark))
            || self.labels().into_iter().any(marks_absence)
            || self.headings().any(is_a_record)
    }

    fn says_it_is_to_come(&self) -> bool {
        let is_to_come = |key: &str| path_words::TO_COME.is(key);
        is_to_come(&self.before) || is_to_come(&self.after) || self.remarks().any(|remark| is_to_come(&remark))
    }

    /// Whether the text, or anything that it stands under, speaks of deleting, moving or doing without.
    pub fn speaks_of_removal(&self) -> bool {
        self.is_struck_out()
            || self.points_to_another_path()
            || path_words::REMOVAL.occurs_in(&self.before)
            || path_words::REMOVAL.occurs_in(&self.after)
            || self
                .labels()
                .into_iter()
                .any(|label| path_words::REMOVAL.occurs_in(&key_of_words(label)))
    }

    /// The keys of the clauses after the path.
    fn remarks(&self) -> impl Iterator<Item = String> {
        vocabulary::clauses(self.text_after).map(text::key)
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

    /// The start of each text that the path stands under: its headings, the bullets around it, and the line that leads
    /// into its list or table.
    fn labels(&self) -> Vec<&'a str> {
        let blocks = self.doc.blocks();
        let mut labels: Vec<&str> = self.headings().collect();
        let mut outermost = self.block;
        for _ in 0..MAX_LEVELS {
            let Some(parent) = outermost.parent else {
                break;
            };
            outermost = &blocks[parent];
            labels.push(within_reach(self.doc.slice(&outermost.text)));
        }
        if let Kind::Bullet { list: first, .. } | Kind::Row { header: first } = outermost.kind
            && let Some(lead_in) = blocks[..first].last()
            && lead_in.kind == Kind::Paragraph
        {
            labels.push(within_reach(self.doc.slice(&lead_in.text)));
        }
        labels
    }

    /// Without the document's title, which names the task and says nothing of one path.
    fn headings(&self) -> impl Iterator<Item = &'a str> {
        let doc = self.doc;
        let sections = doc.ancestry(self.block.section).take(MAX_LEVELS);
        sections
            .filter(move |&section| !doc.is_title(section))
            .map(move |section| within_reach(&doc.sections()[section].title))
    }
}

fn within_reach(text: &str) -> &str {
    &text[..text.floor_char_boundary(REACH_BYTES)]
}

/// Whether a heading makes its list a record of past work, such as "Files modified", which stays true of its day.
fn is_a_record(heading: &str) -> bool {
    path_words::CHANGED.occurs_in(&text::key(heading))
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
