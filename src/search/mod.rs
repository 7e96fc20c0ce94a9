//! Finding words in one file's entries, in any script and whatever the case or accents. Pure.

use unicode_normalization::UnicodeNormalization;

use crate::markdown::{Block, Document, Kind, inline};
use crate::text;

/// Each word is one bit of a `u64`.
pub const MAX_WORDS: usize = 64;
const SNIPPET: usize = 200;

pub struct Query {
    pub words: Vec<String>,
    phrase: String,
}

/// An entry that has all the words, counting those of the headings and entries above it.
pub struct Found {
    pub block: usize,
    /// How far it is from the best kind of match, the words side by side in its own text.
    pub looseness: u32,
}

fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_kept = |c: &char| !matches!(c, '\u{300}'..='\u{36f}') && (c.is_whitespace() || !inline::is_invisible(*c));
    let letters = text.nfkd().filter(is_kept).flat_map(char::to_lowercase);
    letters.map(|c| if c == 'ς' { 'σ' } else { c }).nfc().collect()
}

/// Where a folded word occurs. A short one must start a word, or "ui" would be found in "build".
fn position(text: &str, word: &str) -> Option<usize> {
    let is_short = word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let mut places = text.match_indices(word).map(|(at, _)| at);
    places.find(|&at| !is_short || !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()))
}

impl Query {
    pub fn new(typed: &[String]) -> Self {
        let folded = fold(&typed.join(" "));
        let bare =
            |word: &str| Some(word.trim_matches(|c| "\"'`,?".contains(c)).to_owned()).filter(|word| !word.is_empty());
        let words: Vec<String> = folded.split_whitespace().filter_map(bare).collect();
        Self {
            phrase: words.join(" "),
            words,
        }
    }

    fn bits(&self, folded: &str) -> u64 {
        self.words
            .iter()
            .rev()
            .fold(0, |bits, word| bits << 1 | u64::from(position(folded, word).is_some()))
    }

    /// With `as_whole`, the words may stand anywhere in the file, and its best entry is the one result.
    pub fn find(&self, doc: &Document, as_whole: bool) -> Vec<Found> {
        // Most files lack a word, and need not be parsed.
        let folded = fold(doc.text());
        if !self
            .words
            .iter()
            .flat_map(|word| word.split(|c: char| !c.is_alphanumeric()))
            .all(|part| folded.contains(part))
        {
            return Vec::new();
        }
        let all = u64::MAX >> (64 - self.words.len());
        let (mut inherited, mut anywhere, mut found): (Vec<u64>, u64, Vec<Found>) = Default::default();
        for (index, block) in doc.blocks().iter().enumerate() {
            let text = fold(&shown(doc, block));
            let section = &doc.sections()[block.section];
            let heading = match block.kind {
                Kind::Heading => section.parent.and_then(|parent| doc.sections()[parent].heading),
                _ => section.heading,
            };
            let (own, above) = (
                self.bits(&text),
                block.parent.or(heading).map_or(0, |outer| inherited[outer]),
            );
            inherited.push(own | above);
            anywhere |= own;
            // An entry that only repeats some of its heading's words says nothing new.
            if own == all || own != 0 && (as_whole || own | above == all && above != all) {
                let looseness = (all ^ own).count_ones() + u32::from(!text.contains(&self.phrase));
                found.push(Found {
                    block: index,
                    looseness,
                });
            }
        }
        if as_whole {
            return found
                .into_iter()
                .min_by_key(|found| found.looseness)
                .filter(|_| anywhere == all)
                .into_iter()
                .collect();
        }
        found
    }

    /// The number of the block's line that has the most words, and the text around them.
    pub fn excerpt(&self, doc: &Document, block: &Block) -> (usize, String) {
        let lines = doc.lines_in(block.text.clone());
        let best = lines
            .min_by_key(|line| self.bits(&fold(doc.slice(line))).count_zeros())
            .unwrap_or(block.text.clone());
        let text = if block.is_prose() {
            shown(doc, block)
        } else {
            inline::plain(doc.slice(&best))
        };
        let folded = fold(&text);
        let first = self
            .words
            .iter()
            .filter_map(|word| position(&folded, word))
            .min()
            .unwrap_or(0);
        // Folding keeps the count of characters closely enough to aim by.
        let (before, spare) = (
            folded[..first].chars().count(),
            text.chars().count().saturating_sub(SNIPPET),
        );
        let skipped = if before > SNIPPET / 2 {
            spare.min(before - SNIPPET / 4)
        } else {
            0
        };
        let rest: String = text.chars().skip(skipped).take(SNIPPET + 1).collect();
        (
            doc.line_number(best.start),
            format!(
                "{}{}",
                if skipped > 0 { "…" } else { "" },
                text::shorten(&rest, SNIPPET)
            ),
        )
    }
}

/// What a reader sees of a block. Comments, such as a template's guidance, are not notes.
fn shown(doc: &Document, block: &Block) -> String {
    match block.kind {
        Kind::Fence { .. } | Kind::IndentedCode => doc.slice(&block.text).to_owned(),
        _ => doc.plain(block),
    }
}
