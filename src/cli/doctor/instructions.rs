//! Instructions that a compaction is likely to lose or cut: a long `CLAUDE.md`, scoped rules and large skills.

use std::path::{Path, PathBuf};

use super::Check;
use crate::agent::claude::rules;
use crate::agent::claude::settings::Scope;
use crate::agent::install::memory;
use crate::git::Git;
use crate::project::{Project, knowledge};
use crate::sys::{Env, read, relative};
use crate::task::TaskFile;
use crate::text;
use crate::text::visible::PrintablePath;

const MAX_LINES: usize = 200;
/// After a compaction the client keeps this many tokens of each skill that was used.
const MAX_SKILL_TOKENS: usize = 5000;
const BYTES_PER_TOKEN: usize = 4;

pub fn audit(env: &Env, project: &Project, start: &Path) -> Vec<Check> {
    let memories: Vec<TaskFile> = memory::FILE_NAMES
        .iter()
        .filter_map(|name| knowledge::read_if_inside(project, &start.join(name)))
        .collect();
    let mut checks = Vec::new();
    for file in memories
        .iter()
        .take(1)
        .filter(|file| file.doc.lines().count() > MAX_LINES)
    {
        let message = format!(
            "{} has {} lines, and over {MAX_LINES} are followed less well",
            file.path,
            file.doc.lines().count()
        );
        checks.push(Check::problem(
            "memory",
            message,
            "move what only some work needs into skills or path-scoped rules",
        ));
    }
    let (scoped, unscoped): (Vec<_>, Vec<_>) = rules::all(project).into_iter().partition(|rule| !rule.paths.is_empty());
    let always = memories
        .iter()
        .chain(unscoped.iter().map(|rule| &rule.file))
        .map(|file| text::key(file.doc.text()))
        .collect::<Vec<_>>()
        .join(" ");
    let always = always
        + &knowledge::pins(project)
            .files
            .iter()
            .map(|file| text::key(file.doc.text()))
            .collect::<String>();
    let nested = rules::nested(project, &nested_folders(start));
    checks.extend(
        scoped
            .iter()
            .map(|rule| &rule.file)
            .chain(&nested)
            .filter_map(|file| firm_rule(file, &always)),
    );
    checks.extend(large_skills(env, start));
    if checks.is_empty() {
        checks.push(Check::fine(
            "instructions",
            "no instruction file is too long, and no firm rule is loaded only for some paths",
        ));
    }
    checks
}

/// The folders below the top that hold a `CLAUDE.md`. Git knows which folders are not worth a look.
fn nested_folders(start: &Path) -> Vec<PathBuf> {
    let listed = Git::around(start).and_then(|git| {
        Some((
            git.ask(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?,
            git.top,
        ))
    });
    let files: Vec<PathBuf> = match listed {
        Some((names, top)) => names
            .split('\0')
            .filter(|name| name.ends_with("/CLAUDE.md"))
            .map(|name| top.join(name))
            .collect(),
        None => walkdir::WalkDir::new(start)
            .max_depth(4)
            .into_iter()
            .flatten()
            .map(|entry| entry.path().to_owned())
            .collect(),
    };
    let is_own = |folder: &&Path| {
        folder.starts_with(start)
            && *folder != start
            && !folder.ends_with(".claude")
            && !folder.iter().any(|part| part == "node_modules")
    };
    files
        .iter()
        .filter(|file| file.ends_with("CLAUDE.md"))
        .filter_map(|file| file.parent())
        .filter(is_own)
        .map(Path::to_owned)
        .collect()
}

/// The first "must" or "never" rule of a file that is loaded only for some paths, unless `always` repeats it.
fn firm_rule(file: &TaskFile, always: &str) -> Option<Check> {
    let is_at_risk = |text: &String| {
        let key = text::key(text);
        ["must", "never"].iter().any(|word| text::has_phrase(&key, word)) && !always.contains(&key)
    };
    let mut found = file
        .doc
        .blocks()
        .iter()
        .filter(|block| block.is_prose())
        .map(|block| (block.start, file.doc.plain(block)))
        .filter(|(_, text)| is_at_risk(text));
    let (offset, text) = found.next()?;
    let more = Some(found.count())
        .filter(|&count| count > 0)
        .map(|count| format!(" and {count} more"))
        .unwrap_or_default();
    let message = format!(
        "{}: a compaction can lose the rule {:?}{more}",
        file.place(offset),
        text::shorten(&text, 60)
    );
    Some(Check::problem(
        "rules",
        message,
        "repeat it in the root CLAUDE.md, or in .claude/after-compact.md",
    ))
}

fn large_skills(env: &Env, start: &Path) -> Vec<Check> {
    let folders = [Scope::Project, Scope::User]
        .into_iter()
        .filter_map(|scope| scope.folder(env, start).ok()?.join("skills").read_dir().ok());
    let paths: std::collections::BTreeSet<PathBuf> = folders
        .flatten()
        .flatten()
        .map(|entry| entry.path().join("SKILL.md"))
        .collect();
    let check = |path: &PathBuf| {
        let tokens = Some(read::optional_bytes(path, "").ok()??.len() / BYTES_PER_TOKEN)
            .filter(|&tokens| tokens > MAX_SKILL_TOKENS)?;
        let shown = if path.starts_with(start) {
            Path::new(&relative(start, path)).printable()
        } else {
            path.printable()
        };
        let message =
            format!("{shown} is about {tokens} tokens, and only {MAX_SKILL_TOKENS} come back after a compaction");
        Some(Check::problem(
            "skills",
            message,
            "put what matters first, and move the rest into files that the skill points to",
        ))
    };
    paths.iter().filter_map(check).collect()
}
