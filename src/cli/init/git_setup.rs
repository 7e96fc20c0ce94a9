//! `init --merge-driver`: the lines in `.gitattributes`, which are shared, and the git setting, which each clone needs.

use anyhow::Result;

use super::Args;
use crate::agent::claude::settings::Scope;
use crate::error::fail;
use crate::git::Git;
use crate::markdown::{Document, splice};
use crate::project::Project;
use crate::project::merge_driver;
use crate::sys::{Changeset, read};
use crate::text::visible::PrintablePath;

const FILE_NAME: &str = ".gitattributes";
const SETTING: &str = "merge.devdocs.driver";

/// The repository whose merge driver this call adds or takes out.
pub fn wanted(project: &Project, scope: Scope, args: &Args) -> Result<Option<Git>> {
    let git = Git::around(&project.dir);
    if args.merge_driver && git.is_none() {
        return Err(fail(
            format!("{} is not in a git repository", project.dir.printable()),
            "run `git init` first, or leave out --merge-driver",
        ));
    }
    Ok(git.filter(|_| args.merge_driver || args.remove && scope == Scope::Project))
}

/// Whether the project's attributes name the driver.
pub fn is_named(project: &Project) -> bool {
    read::document(&project.dir.join(FILE_NAME), FILE_NAME).is_ok_and(|doc| {
        doc.text()
            .lines()
            .any(|line| !line.starts_with('#') && line.contains("merge=devdocs"))
    })
}

pub fn is_configured(git: &Git) -> bool {
    git.ask(&["config", SETTING]).is_some_and(|command| !command.is_empty())
}

pub fn attributes(project: &Project, remove: bool, changeset: &mut Changeset) -> Result<()> {
    let path = project.dir.join(FILE_NAME);
    let old = project.read_optional(&path)?;
    let mut doc = old.clone().unwrap_or_else(|| Document::new(""));
    for wanted in merge_driver::attribute_lines(project) {
        let (found, end) = (doc.lines().find(|line| doc.slice(line) == wanted), doc.text().len());
        let is_terminated = end == 0 || doc.text().ends_with('\n');
        let mut edit = match &found {
            Some(line) if remove => doc.remove_lines(line),
            None if !remove => doc.replace_blocks(
                end..end,
                &if is_terminated {
                    format!("{wanted}\n")
                } else {
                    format!("\n{wanted}")
                },
            ),
            _ => continue,
        };
        // A last line with no ending brought the ending before it.
        if found.is_some_and(|line| line.end == end) {
            edit.range.start = doc
                .lines_in(0..edit.range.start)
                .last()
                .map_or(0, |previous| previous.end);
        }
        doc = doc.with_text(splice(doc.text(), &mut [edit]));
    }
    match old {
        Some(old) if doc.text().is_empty() && !old.text().is_empty() => {
            changeset.remove(path, FILE_NAME, &old)?;
        }
        None if remove => {}
        old => changeset.write(path, FILE_NAME, old.as_ref(), &doc)?,
    }
    Ok(())
}

/// Sets or removes the driver's command, and returns a note if that changes anything.
pub fn configure(git: &Git, args: &Args) -> Result<Option<String>> {
    let current = git.ask(&["config", "--local", SETTING]).unwrap_or_default();
    let (arguments, note): (&[&str], _) = match (args.remove, current.as_str()) {
        (true, merge_driver::COMMAND) => (&["config", "--local", "--unset", SETTING], "is removed from this clone"),
        (false, "") => (
            &["config", "--local", SETTING, merge_driver::COMMAND],
            "is set in this clone; each other clone needs `devdocs init --merge-driver` once",
        ),
        (true, "") | (false, merge_driver::COMMAND) => return Ok(None),
        _ => return Ok(Some(format!("Left git's {SETTING} alone: it is your own."))),
    };
    if args.dry_run {
        return Ok(Some(format!(
            "Git's {SETTING} would be {}.",
            if args.remove { "removed" } else { "set" }
        )));
    }
    git.ask(arguments).ok_or_else(|| {
        fail(
            format!("git could not change {SETTING}"),
            "check that `git config --local --list` works here, and run the command again",
        )
    })?;
    Ok(Some(format!("Git's {SETTING} {note}.")))
}
