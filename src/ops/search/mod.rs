//! Finding words in live and archived tasks, handoffs and decision records.

mod hypotheses;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use self::hypotheses::Hypotheses;
use super::Context;
use super::sessions::{self, SessionsRequest};
use crate::advice::{Call, Operation, Value, advice};
use crate::error::ErrorKind;
use crate::markdown::{Block, Document, inline};
use crate::project::boundary::Access;
use crate::project::{Location, Project, adrs, listing, names};
use crate::search::{MAX_WORDS, Match, Query, entries};
use crate::sys::{parallel, read};
use crate::task::notes::FileNotes;
use crate::task::{State, handoffs};
use crate::vocabulary::Lesson;
use crate::{adr, text};

const MAX_HITS: usize = 20;
/// How many of the headings above a hit are named, and how long each may be.
const HEADINGS_SHOWN: usize = 2;
const MAX_HEADING_CHARS: usize = 60;

#[derive(Serialize)]
pub struct SearchResults {
    /// How many entries match. `hits` holds the first of them.
    pub total: usize,
    pub hits: Vec<Hit>,
    /// The files that could not be searched.
    pub warnings: Vec<String>,
    /// Whether no entry matches, but an earlier session does.
    #[serde(skip)]
    pub is_only_in_sessions: bool,
}

#[derive(Serialize)]
pub struct Hit {
    pub kind: HitKind,
    pub task: Option<String>,
    pub archived: bool,
    /// A superseded record, or text under an "Earlier …" heading.
    pub superseded: bool,
    pub section: String,
    pub file: String,
    pub line: usize,
    pub text: String,
    #[serde(skip)]
    rank: HitRank,
}

/// In the order that they are listed in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HitKind {
    Record,
    Decision,
    Avoid,
    Hypothesis,
    Handoff,
    Note,
    Item,
}

/// Hits are sorted by these fields in turn, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HitRank {
    kind: HitKind,
    superseded: bool,
    looseness: u32,
    archived: bool,
}

struct SearchedFile<'a> {
    path: PathBuf,
    task: Option<&'a Location>,
    /// Its number, if it is a decision record.
    adr_number: Option<u64>,
}

#[derive(Default)]
struct FileResults {
    total: usize,
    best: Vec<Hit>,
}

pub fn run(context: &Context, words: &[String]) -> Result<SearchResults> {
    let project = &context.project;
    let query = Query::new(words);
    if !(1..=MAX_WORDS).contains(&query.word_count()) {
        let example = Call::new(Operation::Search).positional(Value::Text("redis".to_owned()));
        let message = format!("a search takes from 1 to {MAX_WORDS} words");
        return Err(ErrorKind::BadInput.error(message, advice!["try `", example, "`"]));
    }
    let listing = if project.has_tasks() {
        listing::list(project, true)?
    } else {
        listing::TaskListing::default()
    };
    let files = files_to_search(project, &listing.tasks);
    if files.is_empty() {
        project.require_root(&context.env)?;
    }
    let mut results = SearchResults {
        total: 0,
        hits: Vec::new(),
        warnings: listing.unreadable.iter().map(|(_, why)| why.clone()).collect(),
        is_only_in_sessions: false,
    };
    for outcome in parallel::map(&files, |file| file.search(project, &query, &listing.tasks)) {
        match outcome {
            Ok(found) => {
                results.total += found.total;
                results.hits.extend(found.best);
            }
            Err(error) => results.warnings.push(format!("{error:#}")),
        }
    }
    results.hits.sort_by_key(|hit| hit.rank);
    results.hits.truncate(MAX_HITS);
    if results.total == 0 {
        let found = sessions::run(context, &SessionsRequest::List(words.to_vec()))?;
        results.is_only_in_sessions = found.sessions.iter().any(|session| !session.current);
    }
    Ok(results)
}

/// Among hits of one rank, this order decides: the newest records, then shared handoffs, then the tasks.
fn files_to_search<'a>(project: &Project, tasks: &'a [Location]) -> Vec<SearchedFile<'a>> {
    let mut files = Vec::new();
    if let Some(records) = adrs::find(project) {
        for adrs::AdrFile { number, name } in records.files.iter().rev() {
            files.push(SearchedFile {
                path: records.dir.join(name),
                task: None,
                adr_number: Some(*number),
            });
        }
    }
    let shared_folders = tasks
        .iter()
        .filter(|task| task.loose)
        .map(|task| &task.dir)
        .chain([&project.notes_home]);
    let shared_handoffs: BTreeSet<PathBuf> = shared_folders.map(|dir| dir.join(handoffs::FILE_NAME)).collect();
    for path in shared_handoffs.into_iter().filter(|path| path.exists()) {
        files.push(SearchedFile {
            path,
            task: None,
            adr_number: None,
        });
    }
    for task in tasks {
        let extras = task
            .extras
            .iter()
            .filter(|name| names::is_markdown(name))
            .map(|name| task.dir.join(name));
        for path in task.paths().chain(extras) {
            files.push(SearchedFile {
                path,
                task: Some(task),
                adr_number: None,
            });
        }
    }
    files
}

impl SearchedFile<'_> {
    fn search(&self, project: &Project, query: &Query, tasks: &[Location]) -> Result<FileResults> {
        let file = project.display_path(&self.path);
        project.boundary.admit(&self.path, Access::Quote)?;
        let doc = read::document(&self.path, &file)?;
        let matches = match self.adr_number {
            Some(_) => Vec::from_iter(query.best_in_whole_file(&doc)),
            None => query.matching_entries(&doc),
        };
        if matches.is_empty() {
            return Ok(FileResults::default());
        }
        let notes = FileNotes::new(&doc, &project.config.sections);
        let hypotheses = if self.adr_number.is_some() {
            Hypotheses::default()
        } else {
            Hypotheses::read(&doc, &notes.vocabulary)
        };
        let matches = self.as_entries(&notes, matches, &hypotheses);
        let handoffs = if self.holds_handoffs() && !matches.is_empty() {
            handoffs::blocks(&doc)
        } else {
            Vec::new()
        };
        let mut best = Vec::new();
        for (rank, index) in self.ranked(&notes, &matches).into_iter().take(MAX_HITS) {
            let block = &doc.blocks()[index];
            let task = self.task.or_else(|| {
                let handoff = handoffs.iter().find(|handoff| handoff.range.contains(&block.start))?;
                tasks.iter().find(|task| handoff.is_for(&doc, &task.name))
            });
            let mut excerpt = query.excerpt(&doc, block);
            if let Some(hypothesis) = hypotheses.around(&doc, index) {
                let finding = (hypothesis.block != index).then_some(excerpt.text.as_str());
                excerpt.text = hypotheses::with_result(hypothesis, finding);
            }
            best.push(Hit {
                kind: rank.kind,
                task: task.map(|task| task.name.clone()),
                archived: task.is_some_and(|task| task.archived),
                superseded: rank.superseded,
                section: self.headings_above(&doc, block),
                file: file.clone(),
                line: excerpt.line,
                text: excerpt.text,
                rank,
            });
        }
        Ok(FileResults {
            total: matches.len(),
            best,
        })
    }

    /// The matches with entries in place of headings. Each entry, and each hypothesis, is there once, by its best match.
    fn as_entries(&self, notes: &FileNotes, matches: Vec<Match>, hypotheses: &Hypotheses) -> Vec<Match> {
        let doc = notes.doc;
        let mut best_by_entry: BTreeMap<usize, Match> = BTreeMap::new();
        for found in matches {
            let shown = if self.adr_number.is_some() {
                vec![entries::shown_for_record(notes, found.block)]
            } else if hypotheses.around(doc, found.block).is_some() {
                vec![found.block]
            } else {
                entries::shown_for(notes, found.block)
            };
            for block in shown {
                // An entry that holds the words itself comes before one that only stands under them.
                let looseness = found.looseness + u32::from(block != found.block && self.adr_number.is_none());
                let entry = hypotheses
                    .around(doc, block)
                    .map_or(block, |hypothesis| hypothesis.block);
                if best_by_entry.get(&entry).is_none_or(|best| looseness < best.looseness) {
                    best_by_entry.insert(entry, Match { block, looseness });
                }
            }
        }
        best_by_entry.into_values().collect()
    }

    fn holds_handoffs(&self) -> bool {
        self.path.ends_with(handoffs::FILE_NAME)
    }

    /// The matching blocks, each after its rank, the best first.
    fn ranked(&self, notes: &FileNotes, matches: &[Match]) -> Vec<(HitRank, usize)> {
        let doc = notes.doc;
        let mut rank_by_section = HashMap::new();
        let mut ranked = Vec::new();
        for found in matches {
            let block = &doc.blocks()[found.block];
            let mut rank = *rank_by_section
                .entry(block.section)
                .or_insert_with(|| self.rank_of_section(notes, block.section));
            rank.looseness = found.looseness;
            if rank.kind == HitKind::Note && is_item(doc, block) {
                rank.kind = HitKind::Item;
            }
            ranked.push((rank, found.block));
        }
        ranked.sort_unstable();
        ranked
    }

    /// The rank of a perfect match in the section.
    fn rank_of_section(&self, notes: &FileNotes, section: usize) -> HitRank {
        let (kind, superseded) = if self.adr_number.is_some() {
            (HitKind::Record, adr::is_superseded(notes.doc))
        } else if self.holds_handoffs() {
            (HitKind::Handoff, false)
        } else {
            (
                kind_of_section(notes, section),
                notes.vocabulary.is_earlier(notes.doc, section),
            )
        };
        HitRank {
            kind,
            superseded,
            looseness: 0,
            archived: self.task.is_some_and(|task| task.archived),
        }
    }

    /// The nearest headings, the outer one first. A record's title is always one of them.
    fn headings_above(&self, doc: &Document, block: &Block) -> String {
        let title = self.adr_number.map(|number| adr::title(doc, Some(number)).words);
        let room = HEADINGS_SHOWN - usize::from(title.is_some());
        let nearest = doc
            .ancestry(block.section)
            .take(room)
            .map(|section| doc.sections()[section].title.clone());
        let mut names: Vec<String> = nearest
            .chain(title)
            .map(|name| text::shorten(&name, MAX_HEADING_CHARS))
            .collect();
        names.reverse();
        names.join(" > ")
    }
}

fn kind_of_section(notes: &FileNotes, section: usize) -> HitKind {
    let lesson_of = |outer| notes.subject(outer).heading_topic?.purpose().lesson;
    match notes.doc.ancestry(section).find_map(lesson_of) {
        Some(Lesson::Decision) => HitKind::Decision,
        Some(Lesson::DeadEnd) => HitKind::Avoid,
        Some(Lesson::Hypothesis) => HitKind::Hypothesis,
        None => HitKind::Note,
    }
}

fn is_item(doc: &Document, block: &Block) -> bool {
    let text = doc.slice(&block.text);
    block.is_bullet() && (inline::box_mark(text).is_some() || State::of_emoji(text).is_some())
}
