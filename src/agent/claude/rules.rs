//! Claude Code's instruction files. It loads some only when it reads a file that they cover, so a compaction can lose
//! them: rules with `paths:`, and `CLAUDE.md` files below the top of the project.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::markdown::{Document, front_matter};
use crate::project::boundary::FileOrigin;
use crate::project::config::Globs;
use crate::project::{Project, knowledge};
use crate::task::TaskFile;

pub const MEMORY_FILE: &str = "CLAUDE.md";

/// A link may lead to a folder of any size, and the hook must stay quick.
const MAX_LINKED_ENTRIES: usize = 2_000;

const GLOB_CHARACTERS: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];

pub struct RuleFile {
    pub file: TaskFile,
    /// The patterns under `paths:`. A rule with none is always loaded.
    pub paths: Vec<String>,
}

impl RuleFile {
    /// Whether a pattern matches any of `files`, which are given from the project. A malformed pattern matches none.
    pub fn covers(&self, files: &[String]) -> bool {
        self.paths.iter().any(|pattern| matches_any(pattern, files))
    }
}

/// As in `.gitignore`, a pattern with no slash before its end matches a name at any depth.
fn matches_any(pattern: &str, files: &[String]) -> bool {
    let name = pattern.trim_end_matches('/');
    if name.contains('/') {
        return matches_from_top(pattern, files);
    }
    let names: Vec<String> = files
        .iter()
        .flat_map(|file| file.split('/'))
        .map(str::to_owned)
        .collect();
    matches_from_top(name, &names)
}

/// Compiling a glob is slow, so the common shapes are matched as plain text.
fn matches_from_top(pattern: &str, files: &[String]) -> bool {
    let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
    let (prefix, wildcards) = pattern.split_at(pattern.find(GLOB_CHARACTERS).unwrap_or(pattern.len()));
    let mut candidates = files.iter().filter(|file| file.starts_with(prefix)).peekable();
    if candidates.peek().is_none() {
        return false;
    }
    if wildcards == "**" {
        return true;
    }
    if wildcards.is_empty() {
        return candidates.any(|file| prefix.ends_with('/') || file == prefix || file[prefix.len()..].starts_with('/'));
    }
    if let Some(suffix) = wildcards.strip_prefix("**/*")
        && !suffix.contains(GLOB_CHARACTERS)
        && !suffix.contains('/')
    {
        return candidates.any(|file| file.ends_with(suffix));
    }
    Globs::try_from(vec![pattern.to_owned()]).is_ok_and(|glob| candidates.any(|file| glob.cover(file)))
}

/// Every rule under `.claude/rules/`, by path.
pub fn all(project: &Project) -> Vec<RuleFile> {
    let dir = project.dir.join(".claude/rules");
    if !dir.is_dir() || !project.may_quote(&dir) {
        return Vec::new();
    }
    let mut rules = Vec::new();
    for path in rule_paths(project, &dir) {
        if let Some(file) = knowledge::read_if_inside(project, &path) {
            rules.push(RuleFile {
                paths: paths_of(&file.doc),
                file,
            });
        }
    }
    rules
}

/// The Markdown files in `dir`, and in the folders that it links to.
fn rule_paths(project: &Project, dir: &Path) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    let mut links = Vec::new();
    for entry in WalkDir::new(dir).min_depth(1).into_iter().flatten() {
        if entry.path_is_symlink() && entry.path().is_dir() {
            links.push(entry.path().to_owned());
        } else if is_rule_name(entry.path()) {
            paths.insert(entry.path().to_owned());
        }
    }
    links.sort();
    let linked = links.iter().flat_map(|link| entries_behind_link(project, link));
    for path in linked.take(MAX_LINKED_ENTRIES) {
        if is_rule_name(&path) && !is_ignored_behind_tracked_link(project, dir, &path) {
            paths.insert(path);
        }
    }
    paths
}

/// A link that the project does not admit is not followed. An entry that cannot be read stands as the link itself, so
/// that loops count towards the caller's limit.
fn entries_behind_link<'a>(project: &'a Project, link: &'a Path) -> impl Iterator<Item = PathBuf> + 'a {
    let walk = WalkDir::new(link).follow_links(true).into_iter();
    walk.filter_entry(|entry| !entry.file_type().is_dir() || project.may_quote(entry.path()))
        .map(|entry| entry.map_or_else(|_| link.to_owned(), |entry| entry.path().to_owned()))
}

fn is_rule_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

/// Ignored files are where secrets are kept, so a repository's link may not bring one into the brief.
fn is_ignored_behind_tracked_link(project: &Project, dir: &Path, file: &Path) -> bool {
    let origin = |path| project.boundary.origin(path);
    let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != dir);
    folders.any(|folder| folder.is_symlink() && origin(folder) == FileOrigin::Repository)
        && origin(file) == FileOrigin::Ignored
}

/// The `CLAUDE.md` files in `folders`, by path.
pub fn nested<'a>(project: &Project, folders: impl IntoIterator<Item = &'a PathBuf>) -> Vec<TaskFile> {
    let folders: BTreeSet<_> = folders.into_iter().collect();
    folders
        .into_iter()
        .filter_map(|dir| knowledge::read_if_inside(project, &dir.join(MEMORY_FILE)))
        .collect()
}

/// The patterns under `paths:`, as a list or separated by commas. They are read by line, since an unquoted `**/*.ts`
/// is common there and is not YAML.
fn paths_of(doc: &Document) -> Vec<String> {
    let front_matter = front_matter::body(doc).unwrap_or_default();
    let mut lines = doc.lines_in(front_matter).map(|line| doc.slice(&line));
    let Some(after_key) = lines.find_map(|line| line.strip_prefix("paths:")) else {
        return Vec::new();
    };
    let mut patterns = patterns_in_line(after_key);
    for line in lines {
        let is_next_key = line.starts_with(char::is_alphabetic);
        if is_next_key {
            break;
        }
        patterns.append(&mut patterns_in_line(line));
    }
    patterns
}

fn patterns_in_line(line: &str) -> Vec<String> {
    let uncommented = line.split(" #").next().unwrap_or_default().trim();
    let list = match uncommented.strip_prefix("- ") {
        Some(item) => item,
        None => uncommented.trim_start_matches('[').trim_end_matches(']'),
    };
    // A comma between braces belongs to its pattern, as in `*.{ts,tsx}`.
    let mut open_braces = 0;
    let is_separator = |character| {
        match character {
            '{' => open_braces += 1,
            '}' => open_braces -= 1,
            _ => {}
        }
        character == ',' && open_braces == 0
    };
    list.split(is_separator)
        .map(|pattern| pattern.trim().trim_matches(['"', '\'']))
        .filter(|pattern| !pattern.is_empty() && !pattern.starts_with('#'))
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(front: &str) -> RuleFile {
        let doc = Document::new(format!("---\n{front}\n---\nText\n"));
        RuleFile {
            paths: paths_of(&doc),
            file: TaskFile {
                path: String::new(),
                doc,
            },
        }
    }

    #[test]
    fn paths_are_read_in_every_spelling() {
        for front in [
            "paths:\n  - \"api/**\" # the server\n  - '**/*.{ts,tsx}'\nother: 1",
            "name: x\npaths:\n- api/**\n- **/*.{ts,tsx}",
            "paths: [\"api/**\", \"**/*.{ts,tsx}\"]",
            "paths: api/**, **/*.{ts,tsx}",
        ] {
            assert_eq!(rule(front).paths, ["api/**", "**/*.{ts,tsx}"], "{front}");
        }
        assert!(rule("name: x").paths.is_empty());
    }

    #[test]
    fn a_rule_covers_what_its_patterns_match() {
        for (pattern, covered, other) in [
            ("api/**", "api/a/b.rs", "apis/b.rs"),
            ("api/**/*.rs", "api/b.rs", "api/b.ts"),
            ("api/*.rs", "api/b.rs", "api/a/b.rs"),
            ("**/*.{ts,tsx}", "web/a.tsx", "web/a.js"),
            ("api", "api/b.rs", "apis/b.rs"),
            ("*.ts", "web/deep/a.ts", "web/a.tsx"),
            ("Makefile", "lib/Makefile", "lib/Makefile.am"),
            ("api/", "web/api/b.rs", "web/apis/b.rs"),
            ("/*.ts", "a.ts", "web/a.ts"),
        ] {
            let rule = rule(&format!("paths: {pattern}"));
            assert!(
                rule.covers(&[covered.into()]) && !rule.covers(&[other.into()]),
                "{pattern}"
            );
        }
        assert!(!rule("paths: a/{b").covers(&["a/b".into()]));
    }
}
