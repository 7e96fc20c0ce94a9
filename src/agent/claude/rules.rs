//! Instructions that Claude Code loads only when it reads a file that they cover, and that a compaction can therefore
//! lose: rules with `paths:`, and `CLAUDE.md` files below the top of the project.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::markdown::{Document, front_matter};
use crate::project::config::Globs;
use crate::project::{Project, knowledge};
use crate::task::TaskFile;

pub struct Rule {
    pub file: TaskFile,
    /// Its `paths:`. A rule with none is always loaded.
    pub paths: Vec<String>,
}

impl Rule {
    /// Whether its `paths:` match any of `files`, which are given from the project. A malformed pattern matches none.
    pub fn covers(&self, files: &[String]) -> bool {
        self.paths.iter().any(|pattern| {
            let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
            // Compiling a glob is slow, and its literal ends rule out most files.
            let is_special = |c: char| "*?[]{}\\".contains(c);
            let start = pattern.split(is_special).next().unwrap_or_default();
            let mut near = files.iter().filter(|file| file.starts_with(start)).peekable();
            let rest = &pattern[start.len()..];
            let ending = rest.strip_prefix("**/*").or((rest == "**").then_some(""));
            match ending.filter(|ending| !ending.contains(is_special) && !ending.contains('/')) {
                Some(ending) => near.any(|file| file.ends_with(ending)),
                None if rest.is_empty() => {
                    near.any(|file| start.ends_with('/') || file == start || file[start.len()..].starts_with('/'))
                }
                None => {
                    near.peek().is_some()
                        && Globs::try_from(vec![pattern.to_owned()]).is_ok_and(|glob| near.any(|file| glob.cover(file)))
                }
            }
        })
    }
}

/// Every rule under `.claude/rules/`, by path.
pub fn all(project: &Project) -> Vec<Rule> {
    let dir = project.dir.join(".claude/rules");
    if !dir.is_dir() || !project.may_quote(&dir) {
        return Vec::new();
    }
    let entries = walkdir::WalkDir::new(dir).into_iter().flatten();
    let paths: BTreeSet<PathBuf> = entries.map(|entry| entry.path().to_owned()).collect();
    let markdown = paths
        .iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let files = markdown.filter_map(|path| knowledge::read_if_inside(project, path));
    files
        .map(|file| Rule {
            paths: paths_of(&file.doc),
            file,
        })
        .collect()
}

/// The `CLAUDE.md` files in `folders`, by path.
pub fn nested<'a>(project: &Project, folders: impl IntoIterator<Item = &'a PathBuf>) -> Vec<TaskFile> {
    let folders: BTreeSet<_> = folders.into_iter().collect();
    folders
        .into_iter()
        .filter_map(|dir| knowledge::read_if_inside(project, &dir.join("CLAUDE.md")))
        .collect()
}

/// The patterns under `paths:`, as a list or separated by commas. They are read by line, since an unquoted `**/*.ts`
/// is common there and is not YAML.
fn paths_of(doc: &Document) -> Vec<String> {
    let lines = doc
        .lines_in(front_matter::body(doc).unwrap_or_default())
        .map(|line| doc.slice(&line));
    let mut lines = lines.skip_while(|line| !line.starts_with("paths:"));
    let first = lines.next().map(|line| &line["paths:".len()..]);
    let mut patterns = Vec::new();
    for line in first
        .into_iter()
        .chain(lines.take_while(|line| !line.starts_with(char::is_alphabetic)))
    {
        let line = line.split(" #").next().unwrap_or_default().trim();
        let line = line
            .strip_prefix("- ")
            .unwrap_or_else(|| line.trim_start_matches('[').trim_end_matches(']'));
        let mut depth = 0;
        let listed = line.split(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && depth == 0
        });
        let bare = listed.map(|pattern| pattern.trim().trim_matches(['"', '\'']));
        patterns.extend(
            bare.filter(|pattern| !pattern.is_empty() && !pattern.starts_with('#'))
                .map(str::to_owned),
        );
    }
    patterns
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(front: &str) -> Rule {
        let doc = Document::new(format!("---\n{front}\n---\nText\n"));
        Rule {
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
