//! The cached index from a file's name to the places that mention it. A hook can afford to read only a little of it.
//!
//! Its first line says where each part ends, and each part is JSON: the stamps for each `Check`, the summaries, one a
//! line, and then the mentions, in shards by the file's name.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::outline::{self, Mentions, Outline, Summary};
use super::place;
use super::stamp::Stamp;
use crate::lesson::file_name;
use crate::project::state::store::Store;
use crate::project::{Project, layout};
use crate::sys::{Env, read};
use crate::text::fingerprint;

/// Another release may read other lessons from the same notes.
const PROGRAM: &str = env!("CARGO_PKG_VERSION");
const STAMPS_AT_EDIT: usize = 24;
const STAMPS_AT_BRIEF: usize = 400;
const SUMMARIES_PART: usize = Check::Full as usize + 1;
const FIRST_SHARD_PART: usize = SUMMARIES_PART + 1;
const PATHS_IN_A_SHARD: usize = 8;
const MAX_SHARDS: usize = 256;

/// How many stamps are compared before the index is believed. The likeliest to change come first, so in a small project
/// every check is a full one.
#[derive(Clone, Copy)]
pub enum Check {
    AtEdit,
    AtBrief,
    Full,
}

#[derive(Deserialize, Serialize)]
struct Head {
    program: String,
    /// Counted from the end of the head.
    part_ends: Vec<u64>,
    places_with_files: usize,
    /// The places that may end a lesson on any file, by their numbers.
    retiring: Vec<usize>,
}

trait Bytes: Read + Seek {}
impl<T: Read + Seek> Bytes for T {}

pub struct Index {
    bytes: Box<dyn Bytes>,
    head_length: u64,
    head: Head,
}

impl Index {
    /// The stored index, or a new one if the notes have changed. Changes to the task `ignored` do not count.
    pub fn current(env: &Env, project: &Project, check: Check, ignored: Option<&str>) -> Option<Self> {
        if let Some(mut index) = Self::stored(env, project)
            && index.holds(project, check, ignored)
        {
            return Some(index);
        }
        Self::open(Cursor::new(rebuild(env, project)))
    }

    pub fn stored(env: &Env, project: &Project) -> Option<Self> {
        Self::open(store(env, project).open_to_read(key(project, "index"))?)
    }

    pub fn discard(env: &Env, project: &Project) {
        store(env, project).remove(key(project, "index"));
    }

    fn open(mut bytes: impl Bytes + 'static) -> Option<Self> {
        let mut line = String::new();
        BufReader::new(&mut bytes).read_line(&mut line).ok()?;
        let head: Head = serde_json::from_str(&line).ok()?;
        let head_length = line.len() as u64;
        let is_whole = bytes.seek(SeekFrom::End(0)).ok()?.checked_sub(head_length) == head.part_ends.last().copied();
        (head.program == PROGRAM && is_whole && head.part_ends.len() > FIRST_SHARD_PART).then(|| Self {
            bytes: Box::new(bytes),
            head_length,
            head,
        })
    }

    pub fn holds(&mut self, project: &Project, check: Check, ignored: Option<&str>) -> bool {
        let is_ignored = |stamp: &Stamp| {
            let rest = ignored.and_then(|task| stamp.path.strip_prefix(task));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        (0..=check as usize).all(|part| {
            let stamps = self.part::<Stamp>(part);
            stamps.is_some_and(|stamps| stamps.iter().all(|stamp| is_ignored(stamp) || stamp.holds(project)))
        })
    }

    /// Whether even the least check would notice a change to this path.
    pub fn always_checks(&mut self, path: &str) -> bool {
        let stamps = self.part::<Stamp>(Check::AtEdit as usize);
        stamps.is_some_and(|stamps| stamps.iter().any(|stamp| stamp.path == path))
    }

    pub fn places_with_files(&self) -> usize {
        self.head.places_with_files
    }

    /// Of the places that bear on these mentions, by their numbers. Parsing all would be most of a hook's work.
    pub fn summaries(&mut self, mentions: &[Mentions]) -> Option<BTreeMap<usize, Summary>> {
        let text = String::from_utf8(self.part_bytes(SUMMARIES_PART)?).ok()?;
        let lines: Vec<&str> = text.lines().collect();
        let mentioning = mentions.iter().flat_map(Mentions::places);
        let numbers: BTreeSet<&usize> = mentioning.chain(&self.head.retiring).collect();
        let parse = |&number: &usize| Some((number, serde_json::from_str(lines.get(number)?).ok()?));
        numbers.into_iter().map(parse).collect()
    }

    /// The mentions of every path that has the name of one of the files.
    pub fn mentions(&mut self, files: &[String]) -> Option<Vec<Mentions>> {
        let names: HashSet<&str> = files.iter().map(|file| file_name(file)).collect();
        let shard_count = self.head.part_ends.len() - FIRST_SHARD_PART;
        let shards: BTreeSet<usize> = files.iter().map(|file| shard_of(file, shard_count)).collect();
        let mut mentions: Vec<Mentions> = Vec::new();
        for shard in shards {
            mentions.extend(self.part(FIRST_SHARD_PART + shard)?);
        }
        mentions.retain(|mention| names.contains(file_name(&mention.path)));
        Some(mentions)
    }

    fn part<T: DeserializeOwned>(&mut self, number: usize) -> Option<Vec<T>> {
        serde_json::from_slice(&self.part_bytes(number)?).ok()
    }

    fn part_bytes(&mut self, number: usize) -> Option<Vec<u8>> {
        let start = number.checked_sub(1).map_or(0, |before| self.head.part_ends[before]);
        let length = self.head.part_ends[number].checked_sub(start)?;
        let mut json = vec![0; length.min(read::MAX_BYTES) as usize];
        self.bytes
            .seek(SeekFrom::Start(self.head_length.checked_add(start)?))
            .ok()?;
        self.bytes.read_exact(&mut json).ok()?;
        Some(json)
    }
}

fn store(env: &Env, project: &Project) -> Store {
    Store::private(env, project, "lessons").for_large_records()
}

/// The worktrees of a repository share a store, but not their notes.
fn key(project: &Project, record: &str) -> std::path::PathBuf {
    project.root.join(record)
}

fn shard_of(path: &str, shard_count: usize) -> usize {
    (fingerprint(file_name(path).as_bytes()) % shard_count as u64) as usize
}

/// What a rebuild leaves for the next one, so that only changed notes are read again.
#[derive(Default, Deserialize, Serialize)]
struct Outlines {
    program: String,
    /// The config says which headings hold lessons.
    config: Option<Stamp>,
    outlines: Vec<Outline>,
}

/// Returns the new index, which serves this once even where it cannot be stored.
fn rebuild(env: &Env, project: &Project) -> Vec<u8> {
    let store = store(env, project);
    let config = Stamp::take(
        project,
        project.path_text(&project.notes_home.join(layout::CONFIG_FILE)),
    );
    let survey = place::survey(project);
    let mut earlier: Outlines = store.read(key(project, "outlines"));
    if earlier.program != PROGRAM || earlier.config.as_ref() != Some(&config) {
        earlier.outlines.clear();
    }
    let outlines = outline::bring_up_to_date(project, &survey.places, &earlier.outlines);

    let mut stamps = vec![&config];
    stamps.extend(&survey.stamps);
    let index = encode(&stamps, &outlines);
    let latest = Outlines {
        program: PROGRAM.to_owned(),
        config: Some(config),
        outlines,
    };
    let _ = store.write_bytes(key(project, "outlines"), &json(&latest));
    let _ = store.write_bytes(key(project, "index"), &index);
    index
}

fn encode(stamps: &[&Stamp], outlines: &[Outline]) -> Vec<u8> {
    let (at_edit, rest) = stamps.split_at(STAMPS_AT_EDIT.min(stamps.len()));
    let (at_brief, rest) = rest.split_at(STAMPS_AT_BRIEF.min(rest.len()));
    let summaries = outline::summaries(outlines);
    let summary_lines: Vec<Vec<u8>> = summaries.iter().map(json).collect();
    let mut parts = vec![json(&at_edit), json(&at_brief), json(&rest), summary_lines.join(&b'\n')];

    let mentions = outline::mentions(outlines);
    let shard_count = (mentions.len() / PATHS_IN_A_SHARD).clamp(1, MAX_SHARDS);
    let mut shards = vec![Vec::new(); shard_count];
    for mention in &mentions {
        shards[shard_of(&mention.path, shard_count)].push(mention);
    }
    parts.extend(shards.iter().map(json));

    let mut end = 0;
    let mut part_ends = Vec::new();
    for part in &parts {
        end += part.len() as u64;
        part_ends.push(end);
    }
    let head = Head {
        program: PROGRAM.to_owned(),
        part_ends,
        places_with_files: summaries.iter().filter(|summary| summary.has_files).count(),
        retiring: (0..summaries.len())
            .filter(|&number| summaries[number].ends_lessons())
            .collect(),
    };
    [json(&head), b"\n".to_vec(), parts.concat()].concat()
}

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).unwrap_or_default()
}
