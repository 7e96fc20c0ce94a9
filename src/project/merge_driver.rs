//! The settings that make git merge a project's notes with devdocs.

use super::Project;
use crate::task::handoffs;

/// The value of git's `merge.devdocs.driver`. Git quotes `%P` itself, and the other three are plain names.
///
/// When a driver fails, git keeps one side with no markers, so any failure falls back to git's own merge. That one
/// exits with its count of conflicts, and git takes a high status for a crash.
pub const COMMAND: &str = "if command -v devdocs >/dev/null 2>&1; then devdocs merge-driver -- %O %A %B %P; \
    case $? in 0) exit 0;; 1) exit 1;; esac; fi; git merge-file -L ours -L base -L theirs %A %O %B || exit 1";

/// The characters that mean something in a `.gitattributes` pattern.
const PATTERN_SYNTAX: &str = "*?[]\\!#";

/// The lines for the `.gitattributes` in the project's folder.
pub fn attribute_lines(project: &Project) -> Vec<String> {
    let mut patterns = Vec::new();
    // A `.gitattributes` cannot reach above itself.
    if project.root.starts_with(&project.dir) {
        patterns.push(markdown_under(&project.display_path(&project.root)));
    }
    patterns.push(handoffs::FILE_NAME.to_owned());
    patterns
        .iter()
        .map(|pattern| format!("{pattern} merge=devdocs"))
        .collect()
}

/// The pattern for every Markdown file in a folder, however deep.
fn markdown_under(folder: &str) -> String {
    if folder == "." {
        return "*.md".to_owned();
    }
    let mut pattern = String::new();
    for character in folder.chars() {
        if PATTERN_SYNTAX.contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern.push_str("/**/*.md");
    if pattern.contains([' ', '"']) {
        format!("\"{}\"", pattern.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        pattern
    }
}
