//! Cuts an agent's reply into pieces that can be quoted apart, and says what each is worth.

use super::quoting::flat;
use super::subject::Subject;
use crate::text::{self, shorten};
use crate::vocabulary::conversation::{is_receipt, is_worth_passing_on};

const FENCE: &str = "```";
/// A longer line is cut into sentences.
const MAX_LINE_BYTES: usize = 240;
/// A shorter line that ends in a colon says nothing by itself.
const MAX_LEAD_IN_BYTES: usize = 60;
const MAX_PIECE_CHARS: usize = 400;

/// What is added to a piece's worth, which starts at 1.
const FOR_THE_OPENING: f32 = 1.;
const FOR_A_FINDING: f32 = 0.8;
const FOR_A_SHARED_WORD: f32 = 0.4;
const MAX_SHARED_WORDS: usize = 3;
/// What is left of the worth of a receipt, or of a block of code.
const LEFT_OF_LESSER: f32 = 0.4;
const LEFT_OF_A_ROW: f32 = 0.75;

pub struct Piece {
    pub text: String,
    /// The heading or the line that it stands under, without which it could be misread.
    pub parent: Option<usize>,
    /// A heading has none: it comes only with what is under it.
    pub worth: f32,
}

/// A line that later ones may stand under.
struct Parent {
    piece: usize,
    /// Headings have the lowest, then lines of prose, then bullets by their indent.
    depth: usize,
    is_finding: bool,
}

const HEADING_DEPTH: usize = 0;
const PROSE_DEPTH: usize = 1;
const LIST_DEPTH: usize = 2;

pub fn pieces(reply: &str, subject: &Subject) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let mut parents: Vec<Parent> = Vec::new();
    let mut in_table = false;
    for line in lines(reply) {
        let text = line.trim();
        let is_table_head = text.starts_with('|') && !in_table;
        let is_code = text.starts_with(FENCE);
        let depth = if is_code || in_table && text.starts_with('|') {
            usize::MAX
        } else {
            depth_of(line)
        };
        in_table = text.starts_with('|');
        parents.retain(|parent| parent.depth < depth);
        let mut parent = parents.last().map(|parent| parent.piece);
        let under_finding = parents.last().is_some_and(|parent| parent.is_finding);
        let first = pieces.len();
        let mut is_finding = false;
        for sentence in if is_code { vec![text] } else { sentences(text) } {
            let key = text::key(sentence);
            is_finding = is_worth_passing_on(&key);
            let mut worth = 1. + FOR_A_SHARED_WORD * subject.words_shared_with(sentence).min(MAX_SHARED_WORDS) as f32;
            if depth == HEADING_DEPTH || is_table_head || sentence.ends_with(':') && sentence.len() < MAX_LEAD_IN_BYTES
            {
                worth = 0.;
            } else if is_code || is_receipt(&key) && !is_finding {
                worth *= LEFT_OF_LESSER;
            } else if is_finding || under_finding {
                worth += FOR_A_FINDING;
            } else if in_table {
                worth *= LEFT_OF_A_ROW;
            }
            let text = shorten(&flat(sentence), MAX_PIECE_CHARS);
            pieces.push(Piece {
                text: if depth == HEADING_DEPTH {
                    as_lead_in(&text)
                } else {
                    text
                },
                parent,
                worth,
            });
            // A later sentence leans on the first of its line.
            parent = Some(first);
        }
        if depth != PROSE_DEPTH || text.trim_end_matches('*').ends_with(':') {
            parents.push(Parent {
                piece: pieces.len() - 1,
                depth,
                is_finding: is_finding || under_finding,
            });
        }
    }
    if let Some(opening) = pieces.iter_mut().find(|piece| piece.worth > 0.) {
        opening.worth += FOR_THE_OPENING;
    }
    pieces
}

/// The lines that say anything. A block of code counts as one, since a line of it would mislead.
fn lines(reply: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut code_start = None;
    let mut end = 0;
    for line in reply.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let is_fence = line.trim_start().starts_with(FENCE);
        match code_start {
            Some(from) if is_fence || end == reply.len() => {
                lines.push(&reply[from..end]);
                code_start = None;
            }
            Some(_) => {}
            None if is_fence && end < reply.len() => code_start = Some(start),
            None if line.contains(char::is_alphanumeric) => lines.push(line.trim_end()),
            None => {}
        }
    }
    lines
}

fn depth_of(line: &str) -> usize {
    let text = line.trim();
    let is_bold =
        text.starts_with("**") && text.trim_end_matches(':').ends_with("**") && text.matches("**").count() == 2;
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if text.trim_start_matches('#').starts_with(' ') || is_bold && !text.ends_with(".**") {
        HEADING_DEPTH
    } else if ["- ", "* ", "|"].iter().any(|mark| text.starts_with(mark))
        || after_number.starts_with(". ")
        || line.starts_with(' ')
    {
        LIST_DEPTH + line.len() - line.trim_start().len()
    } else {
        PROSE_DEPTH
    }
}

/// On one line with what follows it, a heading needs a colon in place of its marks.
fn as_lead_in(heading: &str) -> String {
    format!("{}:", heading.trim_matches(['#', '*', ':', ' ']))
}

fn sentences(line: &str) -> Vec<&str> {
    /// A full stop that comes sooner ends a number or an abbreviation.
    const MIN_SENTENCE_BYTES: usize = 30;
    let mut sentences = Vec::new();
    let mut start = 0;
    if line.len() > MAX_LINE_BYTES {
        for (at, stop) in line.match_indices(". ") {
            let end = at + stop.len();
            if end - start >= MIN_SENTENCE_BYTES && !line[end..].starts_with(char::is_lowercase) {
                sentences.push(&line[start..end]);
                start = end;
            }
        }
    }
    sentences.push(&line[start..]);
    sentences
}
