//! The files that a plan names.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::markdown::{Document, Kind, inline};
use crate::task::{Change, NoteEntry, paths};
use crate::text;
use crate::vocabulary::{Topic, Vocabulary};

const MAX_KEY_FILES: usize = 40;
const MAX_REMARK_CHARS: usize = 100;
/// How much markup, such as "**`", may precede a path that starts an entry.
const MAX_LEADING_MARKUP_BYTES: usize = 7;

/// Appends the files that the plan names, and `context` does not, to Key Files.
pub fn key_files(plan: &Document, context: Option<&Document>, vocabulary: &Vocabulary) -> Option<Change> {
    let mut listed = HashSet::new();
    if let Some(context) = context
        && let Some(section) = vocabulary.section_to_write(context, Topic::KeyFiles)
    {
        for block in context.subtree(section) {
            let mentions = paths::mentions(context.slice(&block.text));
            listed.extend(mentions.iter().map(|mention| mention.path));
        }
    }
    let mut entries = Vec::new();
    for file in named_files(plan, |_| true).iter().take(MAX_KEY_FILES) {
        let entry = file.as_markdown();
        // The path is read back from the entry, as it will be from the context file.
        if let Some(mention) = paths::mentions(&entry).first()
            && !listed.contains(mention.path)
        {
            entries.push(NoteEntry::Text(entry));
        }
    }
    if entries.is_empty() {
        return None;
    }
    Some(Change::Append {
        heading: Topic::KeyFiles.heading().to_owned(),
        entries,
    })
}

pub struct NamedFile<'a> {
    path: &'a str,
    /// What the plan says of the file, where an entry starts with it.
    remark: String,
}

impl NamedFile<'_> {
    pub fn as_markdown(&self) -> String {
        if self.remark.is_empty() {
            format!("`{}`", self.path)
        } else {
            format!("`{}`: {}", self.path, text::shorten(&self.remark, MAX_REMARK_CHARS))
        }
    }
}

/// Each file once, in the order in which the wanted sections first name them.
pub fn named_files(plan: &Document, is_wanted_section: impl Fn(usize) -> bool) -> Vec<NamedFile<'_>> {
    let mut files: Vec<NamedFile> = Vec::new();
    let mut positions = HashMap::new();
    for block in plan.blocks() {
        if !block.is_prose() || !is_wanted_section(block.section) {
            continue;
        }
        let source = plan.slice(&block.text);
        for mention in paths::mentions(source) {
            let is_folder = mention.path.ends_with('/');
            if is_folder {
                continue;
            }
            let position = *positions.entry(mention.path).or_insert_with(|| {
                files.push(NamedFile {
                    path: mention.path,
                    remark: String::new(),
                });
                files.len() - 1
            });
            if block.kind != Kind::Paragraph
                && files[position].remark.is_empty()
                && let Some(remark) = remark_after(source, &mention.range)
            {
                files[position].remark = remark;
            }
        }
    }
    // `auth.rs` beside `src/auth.rs` is the same file.
    let names_with_folder: HashSet<&str> = files
        .iter()
        .filter_map(|file| file.path.rsplit_once('/'))
        .map(|(_folder, name)| name)
        .collect();
    files.retain(|file| !names_with_folder.contains(file.path));
    files
}

/// The words after the path, if the entry starts with that path.
fn remark_after(entry: &str, path: &Range<usize>) -> Option<String> {
    if path.start > MAX_LEADING_MARKUP_BYTES || entry[..path.start].contains(char::is_alphabetic) {
        return None;
    }
    let is_line_number_or_markup = |c: char| c.is_ascii_digit() || "`*:-".contains(c);
    let words = inline::plain(entry[path.end..].trim_start_matches(is_line_number_or_markup));
    Some(words.trim_matches([' ', '|', '-', '—', '–', ':']).replace(" | ", ", "))
}
