//! Whether closed items cover what a note speaks of, where the note gives no id and repeats no item in full.

use std::collections::{BTreeSet, HashSet};

use super::mentions::{self, Mention};
use super::{State, Task};
use crate::text;
use crate::vocabulary::clauses;
use crate::vocabulary::note_words::{FIX, FOLLOW_UP, MAKE, RECURRING};

/// "Create `a.rs` entry point" only orders a file to be made. With more words, a step asks for something else.
const MAX_WORDS_BESIDE_NAMES: usize = 3;
/// Shorter words say little about what a step is about.
const MIN_TELLING_BYTES: usize = 5;

/// What the texts of some items hold.
#[derive(Default)]
struct Wording {
    /// The key of each text and of each of its clauses, with a space after it.
    phrases: BTreeSet<String>,
    code_names: HashSet<String>,
    words: HashSet<String>,
    has_fix: bool,
}

#[derive(Default)]
pub struct Coverage {
    done: Wording,
    open: Wording,
    /// The names of the phases that have a tick.
    begun_phases: HashSet<String>,
}

impl Wording {
    fn add(&mut self, text: &str) {
        let key = text::key(text);
        self.has_fix |= FIX.occurs_in(&key);
        self.words.extend(key.split(' ').map(str::to_owned));
        self.phrases.insert(key + " ");
        self.phrases.extend(clauses(text).map(|clause| text::key(clause) + " "));
        self.code_names.extend(code_names(text).map(str::to_owned));
    }

    fn has_phrase_starting(&self, key: &str) -> bool {
        let start = format!("{key} ");
        let first = self.phrases.range(start.clone()..).next();
        first.is_some_and(|phrase| phrase.starts_with(&start))
    }
}

impl Coverage {
    pub fn new(task: &Task) -> Self {
        let mut coverage = Self::default();
        let Some(file) = task.list_file() else { return coverage };
        for phase in &task.checklist.phases {
            let is_about_fix = FIX.occurs_in(&text::key(&phase.name));
            let items = task.checklist.items_of(phase);
            for item in items {
                let wording = match item.state {
                    State::Done => &mut coverage.done,
                    State::Dropped => continue,
                    _ => &mut coverage.open,
                };
                wording.add(&item.text);
                wording.has_fix |= is_about_fix;
            }
            if items.iter().any(|item| item.state == State::Done) {
                let headings = file.doc.ancestry(phase.section);
                let names = headings.filter_map(|section| mentions::leading(&file.doc.sections()[section].title));
                coverage.begun_phases.extend(names.map(|mention| mention.name()));
            }
        }
        coverage
    }

    /// Whether a plain step is a short form of a done item, or orders something to be made that done items name.
    pub fn covers_step(&self, step: &str) -> bool {
        let key = text::key(step);
        if RECURRING.starts(&key) || FOLLOW_UP.occurs_in(&key) || self.open.has_phrase_starting(&key) {
            return false;
        }
        if key.contains(' ') && self.done.has_phrase_starting(&key) {
            return true;
        }
        let mut words = step.split_whitespace();
        let orders_making = words.next().is_some_and(|verb| MAKE.is(&text::key(verb)))
            && words.next().is_some_and(|object| code_names(object).next().is_some());
        orders_making && self.covers_subject(step)
    }

    /// Whether a plain text is little more than paths and code names, and done items cover them.
    pub fn covers_subject(&self, text: &str) -> bool {
        let is_ordinary = |word: &&str| word.contains(char::is_alphabetic) && code_names(word).next().is_none();
        text.split_whitespace().filter(is_ordinary).count() <= MAX_WORDS_BESIDE_NAMES && self.covers_names(text)
    }

    /// Whether a plain text has paths or code names, and each is named by a done item and by no open one.
    pub fn covers_names(&self, text: &str) -> bool {
        let is_covered = |name: &str| self.done.code_names.contains(name) && !self.open.code_names.contains(name);
        code_names(text).next().is_some() && code_names(text).all(is_covered)
    }

    /// Whether a plain step may be about an open item: it starts like one, or has a name or a word that only they have.
    pub fn touches_open_work(&self, step: &str) -> bool {
        let key = text::key(step);
        let is_only_open = |word: &str| {
            word.len() >= MIN_TELLING_BYTES && self.open.words.contains(word) && !self.done.words.contains(word)
        };
        self.open.has_phrase_starting(&key)
            || code_names(step).any(|name| self.open.code_names.contains(name))
            || key.split(' ').any(is_only_open)
    }

    pub fn has_begun(&self, phase: &Mention) -> bool {
        self.begun_phases.contains(&phase.name())
    }

    /// Whether the checklist has items that fix a bug, and none of them is open.
    pub fn is_fix_done(&self) -> bool {
        self.done.has_fix && !self.open.has_fix
    }
}

/// The words of a text that are spelled like a path, a file's name or a name in code.
fn code_names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"_./-".contains(c))
        .map(|word| word.trim_matches(['.', '/', '-']))
        .filter(|word| {
            word.as_bytes().windows(3).any(|run| {
                let has_joint = b"_./".contains(&run[0]) && run[1].is_ascii_alphabetic();
                let has_hump = run[0].is_ascii_lowercase() && run[1].is_ascii_uppercase();
                (has_joint || has_hump) && run[2].is_ascii_alphabetic()
            })
        })
}
