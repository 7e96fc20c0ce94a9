//! `devdocs search`: "did we already decide this?", over live and archived tasks, handoffs and decision records.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::output::Report;
use super::style::{self, BOLD, DIM, ID, paint};
use crate::adr;
use crate::error::fail;
use crate::markdown::{Block, Document, inline};
use crate::project::boundary::Purpose;
use crate::project::{Location, Project, adrs, discover, names};
use crate::search::{self, MAX_WORDS, Query};
use crate::sys::{Env, parallel, read};
use crate::task::{State, handoffs};
use crate::text::{self, plural};
use crate::vocabulary::Topic;

const EXAMPLES: &str = "\
An entry matches when it and the headings above it hold every word, whatever the case or accents.
Decisions come first, then dead ends, handoffs, other notes and items. Exit status 1 means no match.

Examples:
  devdocs search redis
  devdocs search token rotation
  devdocs search 缓存";

const MAX_HITS: usize = 20;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Words or parts of words, in any script
    #[arg(required = true, value_name = "WORD")]
    words: Vec<String>,
}

/// In the order that they are listed in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Record,
    Decision,
    Avoid,
    Hypothesis,
    Handoff,
    Note,
    Item,
}

#[derive(Serialize)]
struct Hit {
    kind: Kind,
    task: Option<String>,
    archived: bool,
    /// A superseded record, or text under an "Earlier …" heading.
    superseded: bool,
    section: String,
    file: String,
    line: usize,
    text: String,
    #[serde(skip)]
    rank: Rank,
}

/// The kind, then whether it is superseded, how loose the match is, and whether its task is archived.
type Rank = (Kind, bool, u32, bool);

#[derive(Serialize)]
pub struct Results {
    /// How many entries match. `hits` holds the first of them.
    total: usize,
    hits: Vec<Hit>,
    /// The files that could not be searched.
    warnings: Vec<String>,
}

/// A file to search.
struct Source<'a> {
    path: PathBuf,
    task: Option<&'a Location>,
    /// Its number, if it is a decision record.
    record: Option<u64>,
}

pub fn run(env: &Env, args: &Args) -> Result<Results> {
    let query = Query::new(&args.words);
    if !(1..=MAX_WORDS).contains(&query.words.len()) {
        return Err(fail(
            format!("a search takes from 1 to {MAX_WORDS} words"),
            "try `devdocs search redis`",
        ));
    }
    let project = Project::find(env)?;
    let listing = if project.has_root {
        discover::list(&project, true)?
    } else {
        discover::Listing::default()
    };
    let sources = sources(&project, &listing.tasks);
    if sources.is_empty() {
        project.require_root(env)?;
    }
    let warnings = listing.unreadable.iter().map(|(_, why)| why.clone()).collect();
    let mut results = Results {
        total: 0,
        hits: Vec::new(),
        warnings,
    };
    for outcome in parallel::map(&sources, |source| source.search(&project, &query, &listing.tasks)) {
        match outcome {
            Ok((count, mut hits)) => {
                results.total += count;
                results.hits.append(&mut hits);
            }
            Err(error) => results.warnings.push(format!("{error:#}")),
        }
    }
    results.hits.sort_by_key(|hit| hit.rank);
    results.hits.truncate(MAX_HITS);
    Ok(results)
}

fn sources<'a>(project: &Project, tasks: &'a [Location]) -> Vec<Source<'a>> {
    let mut sources = Vec::new();
    if let Some(records) = adrs::find(project) {
        let newest_first = records.files.iter().rev();
        sources.extend(newest_first.map(|(number, name)| Source {
            path: records.dir.join(name),
            task: None,
            record: Some(*number),
        }));
    }
    let shared: HashSet<_> = tasks
        .iter()
        .filter(|task| task.loose)
        .map(|task| &task.dir)
        .chain([&project.dir])
        .collect();
    let mut shared: Vec<_> = shared
        .iter()
        .map(|dir| dir.join(handoffs::FILE_NAME))
        .filter(|path| path.exists())
        .collect();
    shared.sort();
    sources.extend(shared.into_iter().map(|path| Source {
        path,
        task: None,
        record: None,
    }));
    for task in tasks {
        let extras = task
            .extras
            .iter()
            .filter(|name| names::is_markdown(name))
            .map(|name| task.dir.join(name));
        sources.extend(task.paths().chain(extras).map(|path| Source {
            path,
            task: Some(task),
            record: None,
        }));
    }
    sources
}

impl Source<'_> {
    /// How many of its entries match, and the best of them.
    fn search(&self, project: &Project, query: &Query, tasks: &[Location]) -> Result<(usize, Vec<Hit>)> {
        let file = project.display_path(&self.path);
        project.boundary.admit(&self.path, Purpose::Quote)?;
        let doc = read::document(&self.path, &file)?;
        let found = query.find(&doc, self.record.is_some());
        let has_handoffs = self.path.ends_with(handoffs::FILE_NAME);
        let mut sections = HashMap::new();
        let mut rank = |found: &search::Found| -> Rank {
            let block = &doc.blocks()[found.block];
            let (kind, superseded) = *sections.entry(block.section).or_insert_with(|| match self.record {
                Some(_) => (Kind::Record, adr::is_superseded(&doc)),
                None if has_handoffs => (Kind::Handoff, false),
                None => (
                    kind_of(project, &doc, block.section),
                    project.config.sections.is_earlier(&doc, block.section),
                ),
            });
            let kind = if kind == Kind::Note && is_item(&doc, block) {
                Kind::Item
            } else {
                kind
            };
            (
                kind,
                superseded,
                found.looseness,
                self.task.is_some_and(|task| task.archived),
            )
        };
        let mut ranked: Vec<(Rank, usize)> = found.iter().map(|found| (rank(found), found.block)).collect();
        ranked.sort_unstable();
        let handoffs = if has_handoffs && !found.is_empty() {
            handoffs::blocks(&doc)
        } else {
            Vec::new()
        };
        let hit = |&(rank, block): &(Rank, usize)| {
            let block = &doc.blocks()[block];
            let handoff = handoffs.iter().find(|handoff| handoff.range.contains(&block.start));
            let task = self.task.or_else(|| {
                tasks
                    .iter()
                    .find(|task| handoff.is_some_and(|one| one.is_for(&doc, &task.name)))
            });
            let (line, text) = query.excerpt(&doc, block);
            Hit {
                kind: rank.0,
                task: task.map(|task| task.name.clone()),
                archived: task.is_some_and(|task| task.archived),
                superseded: rank.1,
                section: self.section(&doc, block),
                file: file.clone(),
                line,
                text,
                rank,
            }
        };
        Ok((found.len(), ranked.iter().take(MAX_HITS).map(hit).collect()))
    }

    /// The two nearest headings. A record's title is always one of them.
    fn section(&self, doc: &Document, block: &Block) -> String {
        let title = self.record.map(|number| adr::title(doc, Some(number)).words);
        let headings = doc
            .ancestry(block.section)
            .map(|section| doc.sections()[section].title.clone());
        let mut names: Vec<String> = headings.take(2 - usize::from(title.is_some())).chain(title).collect();
        names.reverse();
        names
            .iter()
            .map(|name| text::shorten(name, 60))
            .collect::<Vec<_>>()
            .join(" > ")
    }
}

fn kind_of(project: &Project, doc: &Document, section: usize) -> Kind {
    let kind = |section: usize| match project.config.sections.topic(&doc.sections()[section].title)? {
        Topic::Decisions | Topic::Pinned => Some(Kind::Decision),
        Topic::Avoid => Some(Kind::Avoid),
        Topic::Hypotheses => Some(Kind::Hypothesis),
        _ => None,
    };
    doc.ancestry(section).find_map(kind).unwrap_or(Kind::Note)
}

fn is_item(doc: &Document, block: &Block) -> bool {
    let text = doc.slice(&block.text);
    block.is_bullet() && (inline::box_mark(text).is_some() || State::of_emoji(text).is_some())
}

impl Hit {
    fn text(&self) -> String {
        let owner = self
            .task
            .as_deref()
            .unwrap_or(if self.kind == Kind::Record { "record" } else { "handoff" });
        let marks = [(self.archived, " (archived)"), (self.superseded, " (superseded)")];
        let marks: String = marks
            .iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, mark)| *mark)
            .collect();
        let section = if self.section.is_empty() {
            String::new()
        } else {
            format!(": {}", self.section)
        };
        let place = paint(ID, format!("{}:{}", self.file, self.line));
        format!(
            "{}{}{section}  {place}\n  {}\n",
            paint(BOLD, owner),
            paint(DIM, marks),
            self.text
        )
    }
}

impl Report for Results {
    fn text(&self) -> String {
        const MAX_WARNINGS: usize = 5;
        let mut out: String = self.hits.iter().map(Hit::text).collect();
        match self.total - self.hits.len() {
            _ if self.total == 0 => out.push_str("No entry has all of those words. Try fewer, or shorter ones.\n"),
            0 => {}
            more => out.push_str(&format!("{more} more not shown. Add a word to narrow the search.\n")),
        }
        let rest = self.warnings.len().checked_sub(MAX_WARNINGS).filter(|&rest| rest > 0);
        let rest = rest.map(|rest| format!("{} could not be searched", plural(rest, "more file")));
        let warnings = self.warnings.iter().take(MAX_WARNINGS).chain(&rest);
        out.push_str(&style::warnings(warnings));
        out
    }

    fn found_problem(&self) -> bool {
        self.total == 0
    }
}
