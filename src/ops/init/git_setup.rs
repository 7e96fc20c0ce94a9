//! Setting up the merge driver: the lines in `.gitattributes`, which are shared, and the git setting, which each clone
//! needs.

use anyhow::Result;

use super::InitRequest;
use crate::advice::{Advice, Argument, Call, Operation, advice};
use crate::agent::setup::InstallAction;
use crate::error::ErrorKind;
use crate::git::Git;
use crate::markdown::{Document, splice};
use crate::project::{Project, merge_driver};
use crate::sys::{Changeset, read};
use crate::text::visible::PrintablePath;

const ATTRIBUTES_FILE: &str = ".gitattributes";
const SETTING: &str = "merge.devdocs.driver";

/// The call that sets the driver up in a clone.
pub fn setup_call() -> Call {
    Call::new(Operation::Init).flag("merge-driver")
}

/// The repository whose merge driver the request adds or takes out. The driver goes with the project's last agent.
pub fn repository_to_change(project: &Project, request: &InitRequest, empties_project: bool) -> Result<Option<Git>> {
    if !request.merge_driver && !empties_project {
        return Ok(None);
    }
    let git = Git::around(&project.dir);
    if request.merge_driver && git.is_none() {
        return Err(ErrorKind::NotFound.error(
            format!("{} is not in a git repository", project.dir.printable()),
            advice!["run `git init` first, or leave out ", Argument::Flag("merge-driver")],
        ));
    }
    Ok(git)
}

pub fn attributes_name_driver(project: &Project) -> bool {
    let Ok(doc) = read::document(&project.dir.join(ATTRIBUTES_FILE), ATTRIBUTES_FILE) else {
        return false;
    };
    doc.text()
        .lines()
        .any(|line| !line.starts_with('#') && line.contains("merge=devdocs"))
}

pub fn is_configured(git: &Git) -> bool {
    git.ask(&["config", SETTING]).is_some_and(|command| !command.is_empty())
}

pub fn plan_attributes(project: &Project, action: InstallAction, changeset: &mut Changeset) -> Result<()> {
    let path = project.dir.join(ATTRIBUTES_FILE);
    let old = project.read_optional(&path)?;
    let mut doc = old.clone().unwrap_or_else(|| Document::new(""));
    for line in merge_driver::attribute_lines(project) {
        doc = match action {
            InstallAction::Add => with_line(doc, &line),
            InstallAction::Remove => without_line(doc, &line),
        };
    }
    match old {
        Some(old) if doc.text().is_empty() && !old.text().is_empty() => changeset.remove(path, ATTRIBUTES_FILE, &old),
        None if action == InstallAction::Remove => Ok(()),
        old => changeset.write(path, ATTRIBUTES_FILE, old.as_ref(), &doc),
    }
}

/// A file with no final line ending stays that way.
fn with_line(doc: Document, text: &str) -> Document {
    if doc.lines().any(|line| doc.slice(&line) == text) {
        return doc;
    }
    let end = doc.text().len();
    let addition = if end == 0 || doc.text().ends_with('\n') {
        format!("{text}\n")
    } else {
        format!("\n{text}")
    };
    doc.with_text(splice(doc.text(), &mut [doc.replace_blocks(end..end, &addition)]))
}

fn without_line(doc: Document, text: &str) -> Document {
    let Some(line) = doc.lines().find(|line| doc.slice(line) == text) else {
        return doc;
    };
    let mut edit = doc.remove_lines(&line);
    // A last line with no ending was added together with the ending before it.
    if line.end == doc.text().len() {
        let previous = doc.lines_in(0..edit.range.start).last();
        edit.range.start = previous.map_or(0, |previous| previous.end);
    }
    doc.with_text(splice(doc.text(), &mut [edit]))
}

/// Sets or removes the driver's command in this clone. Returns a note, unless the setting is already as wanted.
pub fn configure(git: &Git, request: &InitRequest) -> Result<Option<Advice>> {
    let current = git.ask(&["config", "--local", SETTING]).unwrap_or_default();
    if !current.is_empty() && current != merge_driver::COMMAND {
        return Ok(Some(format!("Left git's {SETTING} alone: it is your own.").into()));
    }
    let is_set = !current.is_empty();
    let note = match request.action {
        InstallAction::Add if is_set => return Ok(None),
        InstallAction::Add if request.dry_run => format!("Git's {SETTING} would be set.").into(),
        InstallAction::Add => {
            change_setting(git, &["config", "--local", SETTING, merge_driver::COMMAND])?;
            advice![
                format!("Git's {SETTING} is set in this clone; each other clone needs `"),
                setup_call(),
                "` once."
            ]
        }
        InstallAction::Remove if !is_set => return Ok(None),
        InstallAction::Remove if request.dry_run => format!("Git's {SETTING} would be removed.").into(),
        InstallAction::Remove => {
            change_setting(git, &["config", "--local", "--unset", SETTING])?;
            format!("Git's {SETTING} is removed from this clone.").into()
        }
    };
    Ok(Some(note))
}

fn change_setting(git: &Git, arguments: &[&str]) -> Result<()> {
    match git.ask(arguments) {
        Some(_) => Ok(()),
        None => Err(ErrorKind::System.error(
            format!("git could not change {SETTING}"),
            "check that `git config --local --list` works here, and run the command again",
        )),
    }
}
