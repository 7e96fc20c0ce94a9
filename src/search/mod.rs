//! Finding words in one file's entries, in any script and whatever the case or accents. Pure.

pub mod entries;
mod lines;

use unicode_normalization::UnicodeNormalization;

use crate::markdown::{Block, Document, Kind, inline};
use crate::text::{self, visible};

/// A set of the query's words, one bit for each.
type WordSet = u64;

pub const MAX_WORDS: usize = WordSet::BITS as usize;
const EXCERPT_CHARS: usize = 200;
/// An ASCII word of at most this many letters must start a word, or "ui" would be found in "build".
const SHORT_WORD: usize = 3;

pub struct Query {
    /// Folded, as is all the text that they are looked for in.
    words: Vec<String>,
    phrase: String,
}

pub struct Match {
    pub block: usize,
    /// How far it is from the best kind of match, which has the words side by side in its own text.
    pub looseness: u32,
}

/// A block with at least one of the words in its own text.
struct Occurrence {
    found: Match,
    own_words: WordSet,
    /// The words in the headings and entries that it is under.
    words_above: WordSet,
}

pub struct Excerpt {
    pub line: usize,
    pub text: String,
}

impl Query {
    pub fn new(typed: &[String]) -> Self {
        let folded = fold(&typed.join(" "));
        let unquoted = folded
            .split_whitespace()
            .map(|word| word.trim_matches(|c| "\"'`,?".contains(c)));
        let words: Vec<String> = unquoted.filter(|word| !word.is_empty()).map(str::to_owned).collect();
        Self {
            phrase: words.join(" "),
            words,
        }
    }

    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    /// The entries that have all the words, counting those of the headings and entries above them.
    pub fn matching_entries(&self, doc: &Document) -> Vec<Match> {
        let all = self.all_words();
        let mut matches = Vec::new();
        for Occurrence {
            found,
            own_words,
            words_above,
        } in self.occurrences(doc)
        {
            // An entry that only repeats some of its heading's words says nothing new.
            let completes_the_words_above = own_words | words_above == all && words_above != all;
            if own_words == all || completes_the_words_above {
                matches.push(found);
            }
        }
        matches
    }

    /// The best entry of a file that has all the words anywhere in it.
    pub fn best_in_whole_file(&self, doc: &Document) -> Option<Match> {
        let occurrences = self.occurrences(doc);
        let anywhere = occurrences
            .iter()
            .fold(0, |words, occurrence| words | occurrence.own_words);
        if anywhere != self.all_words() {
            return None;
        }
        occurrences
            .into_iter()
            .map(|occurrence| occurrence.found)
            .min_by_key(|found| found.looseness)
    }

    /// The block's line that has the most words, and the text around them.
    pub fn excerpt(&self, doc: &Document, block: &Block) -> Excerpt {
        let lines = doc.lines_in(block.text.clone());
        let best_line = lines.min_by_key(|line| self.words_in(&fold(doc.slice(line))).count_zeros());
        let best_line = best_line.unwrap_or(block.text.clone());
        let whole = if block.is_prose() {
            visible_text(doc, block)
        } else {
            inline::plain(doc.slice(&best_line))
        };
        let skipped = self.chars_to_skip(&whole);
        let rest: String = whole.chars().skip(skipped).take(EXCERPT_CHARS + 1).collect();
        let ellipsis = if skipped > 0 { "…" } else { "" };
        Excerpt {
            line: doc.line_number(best_line.start),
            text: format!("{ellipsis}{}", text::shorten(&rest, EXCERPT_CHARS)),
        }
    }

    /// Where the first word lies past the middle of an excerpt, the excerpt starts a little before that word.
    fn chars_to_skip(&self, whole: &str) -> usize {
        let folded = fold(whole);
        let first_word = self
            .words
            .iter()
            .filter_map(|word| position(&folded, word))
            .min()
            .unwrap_or(0);
        // Folding keeps the count of characters closely enough to aim by.
        let chars_before = folded[..first_word].chars().count();
        if chars_before <= EXCERPT_CHARS / 2 {
            return 0;
        }
        let spare = whole.chars().count().saturating_sub(EXCERPT_CHARS);
        spare.min(chars_before - EXCERPT_CHARS / 4)
    }

    fn occurrences(&self, doc: &Document) -> Vec<Occurrence> {
        if !self.may_occur_in(doc) {
            return Vec::new();
        }
        // For each block so far, the words in it and above it.
        let mut words_down_to: Vec<WordSet> = Vec::new();
        let mut occurrences = Vec::new();
        for (index, block) in doc.blocks().iter().enumerate() {
            let text = fold(&visible_text(doc, block));
            let own_words = self.words_in(&text);
            let words_above = block_above(doc, block).map_or(0, |above| words_down_to[above]);
            words_down_to.push(own_words | words_above);
            if own_words != 0 {
                let missing = (self.all_words() ^ own_words).count_ones();
                let looseness = missing + u32::from(!text.contains(&self.phrase));
                occurrences.push(Occurrence {
                    found: Match {
                        block: index,
                        looseness,
                    },
                    own_words,
                    words_above,
                });
            }
        }
        occurrences
    }

    /// Most files lack a word, and need not be parsed. Markup may stand inside a word, so its parts are looked for.
    fn may_occur_in(&self, doc: &Document) -> bool {
        let folded = fold(doc.text());
        let mut parts = self
            .words
            .iter()
            .flat_map(|word| word.split(|c: char| !c.is_alphanumeric()));
        parts.all(|part| folded.contains(part))
    }

    fn all_words(&self) -> WordSet {
        WordSet::MAX >> (MAX_WORDS - self.words.len())
    }

    fn words_in(&self, folded: &str) -> WordSet {
        let mut found = 0;
        for (index, word) in self.words.iter().enumerate() {
            if position(folded, word).is_some() {
                found |= 1 << index;
            }
        }
        found
    }
}

/// The entry that a block is nested in, else the heading that it is under.
fn block_above(doc: &Document, block: &Block) -> Option<usize> {
    let section = &doc.sections()[block.section];
    let heading = match block.kind {
        Kind::Heading => section.parent.and_then(|parent| doc.sections()[parent].heading),
        _ => section.heading,
    };
    block.parent.or(heading)
}

/// `text` in lower case, without accents and invisible characters.
fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_accent = |c: char| matches!(c, '\u{300}'..='\u{36f}');
    let is_kept = |&c: &char| !is_accent(c) && (c.is_whitespace() || !visible::is_invisible(c));
    let letters = text.nfkd().filter(is_kept).flat_map(char::to_lowercase);
    // Greek has two lower-case forms of one letter.
    letters.map(|c| if c == 'ς' { 'σ' } else { c }).nfc().collect()
}

/// Where a folded word first occurs.
fn position(text: &str, word: &str) -> Option<usize> {
    let must_start_a_word = word.len() <= SHORT_WORD && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let mut places = text.match_indices(word).map(|(at, _)| at);
    places.find(|&at| !must_start_a_word || !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()))
}

/// What a reader sees of a block. Comments, such as a template's guidance, are not notes.
fn visible_text(doc: &Document, block: &Block) -> String {
    match block.kind {
        Kind::Fence { .. } | Kind::IndentedCode => doc.slice(&block.text).to_owned(),
        _ => doc.plain(block),
    }
}
