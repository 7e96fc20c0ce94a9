//! The places where a task's own files, and the handoffs, spell its name.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::markdown::{Document, Edit};
use crate::task::handoffs;

/// How far before a name the start of its path is looked for.
const MAX_PATH_BYTES: usize = 512;
const SEPARATORS: [char; 2] = ['/', '\\'];
/// What stands before the target of a link.
const LINK_OPENINGS: [&str; 5] = ["](", "](<", "]: ", "href=\"", "src=\""];

pub struct Renaming {
    pub old_name: String,
    pub new_name: String,
    pub project_dir: PathBuf,
    pub docs_root: PathBuf,
    /// The old paths of the task's folder and of what is named after the task. Each name starts with `old_name`.
    pub moved: Vec<PathBuf>,
    /// What has one of those names at the top of the project, and is not the task's.
    pub namesakes: Vec<PathBuf>,
}

impl Renaming {
    /// A file of `folder` with the new name in each path that leads to something that moves.
    pub fn in_paths(&self, doc: &Document, folder: &Path) -> Result<Document> {
        let text = doc.text();
        let mut edits = Vec::new();
        // A link spells a space as `%20`.
        let spaces: &[&str] = if self.old_name.contains(' ') {
            &[" ", "%20"]
        } else {
            &[" "]
        };
        for space in spaces {
            let old = self.old_name.replace(' ', space);
            // The last path that was found, up to the end of the name in it. A space in that name ends no path.
            let mut last_path = 0..0;
            for (offset, _) in text.match_indices(&old) {
                let mut start = path_start(text, offset);
                if last_path.contains(&start) {
                    start = last_path.start;
                }
                let mention = Mention {
                    is_link: LINK_OPENINGS.iter().any(|opening| text[..start].ends_with(opening)),
                    folders: &text[start..offset].replace("%20", " "),
                    rest: &text[offset..],
                };
                if self.moved.iter().any(|moved| self.leads_to(&mention, folder, moved)) {
                    edits.push(Edit::new(offset..offset + old.len(), &self.new_name));
                    last_path = start..offset + old.len();
                }
            }
        }
        doc.apply(edits)
    }

    fn leads_to(&self, mention: &Mention, folder: &Path, moved: &Path) -> bool {
        let (Some(parent), Some(name)) = (moved.parent(), moved.file_name().and_then(|name| name.to_str())) else {
            return false;
        };
        let after = (mention.rest.strip_prefix(name)).or_else(|| mention.rest.strip_prefix(&name.replace(' ', "%20")));
        let Some(after) = after.filter(|after| !continues_name(after)) else {
            return false;
        };
        if !mention.folders.is_empty() && !mention.folders.ends_with(SEPARATORS) {
            return false;
        }
        let starts_from = |base: &Path| resolve(base, mention.folders) == parent;
        let starts_here = starts_from(folder) && !mention.folders.starts_with(SEPARATORS);
        if mention.is_link && starts_here {
            return true;
        }
        // Outside a link, a short path may be the project's: `export.py`, or `export/cli.py`.
        let has_namesake = self.namesakes.contains(&self.project_dir.join(name));
        if matches!(mention.folders, "" | "./") {
            let is_own_file = starts_here && name.ends_with(".md") && !has_namesake;
            return is_own_file || (name == self.old_name && self.goes_on_to_own_file(after, moved));
        }
        let is_absolute = Path::new(mention.folders) == parent;
        let is_from_bucket = parent.parent().is_some_and(starts_from) && parent.ends_with(&self.old_name);
        is_absolute
            || starts_here
            || starts_from(&self.project_dir)
            || starts_from(&self.docs_root)
            || (is_from_bucket && name.ends_with(".md"))
    }

    /// Whether the text after the name of the task's folder names one of its Markdown files that move.
    fn goes_on_to_own_file(&self, after: &str, task_dir: &Path) -> bool {
        let mut names = self
            .moved
            .iter()
            .filter_map(|path| path.strip_prefix(task_dir).ok()?.to_str());
        names.any(|name| name.ends_with(".md") && after.strip_prefix('/').is_some_and(|rest| rest.starts_with(name)))
    }

    /// A role file with the new name in its title. The name may be an ordinary word, so it stays in the text.
    pub fn in_title(&self, doc: &Document) -> Result<Document> {
        let mut sections = doc.sections().iter().enumerate();
        let title = sections.find(|(index, _)| doc.is_title(*index));
        let Some(heading) = title.and_then(|(_, section)| section.heading) else {
            return Ok(doc.clone());
        };
        let title = doc.blocks()[heading].text.clone();
        let mut edits = replacements(doc, title, &self.old_name, &self.new_name);
        edits.retain(|edit| !doc.text()[..edit.range.start].ends_with(SEPARATORS));
        doc.apply(edits)
    }

    /// A file of handoffs in which the task's blocks name it anew, in their heading or their `Task:` field.
    pub fn in_handoffs(&self, doc: &Document, full_old_name: &str) -> Result<Document> {
        let mut edits = Vec::new();
        for block in handoffs::blocks(doc)
            .iter()
            .filter(|block| block.is_for(doc, full_old_name))
        {
            let task_field = block.task_field(doc);
            for (index, line) in doc.lines_in(block.range.clone()).enumerate() {
                if index == 0 || task_field.is_some_and(|value| doc.slice(&line).ends_with(value)) {
                    edits.extend(replacements(doc, line, &self.old_name, &self.new_name));
                }
            }
        }
        doc.apply(edits)
    }
}

/// A place where the old name may be part of a path.
struct Mention<'a> {
    is_link: bool,
    /// The path up to the name.
    folders: &'a str,
    /// The text from the name on.
    rest: &'a str,
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '-' || character == '_'
}

/// Whether the text after a name makes it a longer one. A full stop at the end of a sentence does not.
fn continues_name(after: &str) -> bool {
    after.strip_prefix('.').unwrap_or(after).starts_with(is_in_name)
}

fn path_start(text: &str, offset: usize) -> usize {
    let from = text.floor_char_boundary(offset.saturating_sub(MAX_PATH_BYTES));
    let is_in_path = |character: char| is_in_name(character) || "./\\%~".contains(character);
    from + text[from..offset].trim_end_matches(is_in_path).len()
}

fn resolve(base: &Path, folders: &str) -> PathBuf {
    let mut path = base.to_owned();
    for folder in folders.split(SEPARATORS) {
        match folder {
            "" | "." => {}
            ".." => {
                path.pop();
            }
            _ => path.push(folder),
        }
    }
    path
}

/// Replaces `old` wherever it is not part of a longer name, or a folder in a path.
fn replacements(doc: &Document, range: Range<usize>, old: &str, new: &str) -> Vec<Edit> {
    let text = doc.slice(&range);
    let mut edits = Vec::new();
    for (offset, _) in text.match_indices(old) {
        let end = offset + old.len();
        let after = &text[end..];
        if !text[..offset].ends_with(is_in_name) && !continues_name(after.strip_prefix(SEPARATORS).unwrap_or(after)) {
            edits.push(Edit::new(range.start + offset..range.start + end, new));
        }
    }
    edits
}
