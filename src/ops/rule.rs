//! Adds, lists or removes the standing rules in the agents' instruction files.

use std::collections::BTreeSet;

use anyhow::{Context as _, Result};
use serde::Serialize;

use super::Context;
use crate::advice::{Advice, Call, Operation, advice};
use crate::agent::setup::InstallSite;
use crate::agent::setup::drafts::Drafts;
use crate::agent::setup::readers::{self, KnownRule, Reader};
use crate::project::boundary::FileOrigin;
use crate::project::revise::secret_warning;
use crate::rules::{self, Rule};
use crate::sys::Changeset;
use crate::sys::write::Lock;

pub enum RuleRequest {
    List,
    Add(String),
    /// Some words of the rule.
    Remove(String),
}

pub struct RuleOutcome {
    /// Every rule, or the one that was added or removed.
    pub rules: Vec<RuleView>,
    /// The files that changed.
    pub files: Vec<String>,
    pub warnings: Vec<Advice>,
}

#[derive(Serialize)]
pub struct RuleView {
    pub text: String,
    pub places: Vec<Place>,
    /// The agents that load the rule.
    pub agents: Vec<&'static str>,
    /// Those that are set up, and do not.
    pub missed_by: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

pub fn run(context: &Context, request: &RuleRequest) -> Result<RuleOutcome> {
    let site = InstallSite::new(&context.env, &context.project);
    let mut warnings = unreadable_files(&Drafts::new(&site));
    let mut readers = Reader::set_up(&site);
    if readers.is_empty() {
        readers = Reader::likely(&site);
        if let RuleRequest::Add(_) = request {
            let init = Call::new(Operation::Init);
            warnings.push(advice![
                "no agent is set up here; each that `",
                init,
                "` sets up gets the rules"
            ]);
        }
    }
    let project = &context.project;
    let folder = if project.is_private {
        &project.notes_home
    } else {
        &site.start_folder
    };
    let write = |plan: &dyn Fn() -> Result<(Changeset, Vec<RuleView>)>| Lock::on(&[folder])?.write(plan, |_, _| {});
    let (changeset, rules) = match request {
        RuleRequest::List => (Changeset::default(), views(&readers, &Drafts::new(&site), None)),
        RuleRequest::Add(text) => write(&|| add(&site, &readers, text))?,
        RuleRequest::Remove(words) => write(&|| remove(&site, &readers, words))?,
    };
    warnings.extend(changeset.files.iter().filter_map(secret_warning));
    for file in changeset.files.iter().filter(|file| file.before.is_none()) {
        let mut personal = readers.iter().filter_map(|reader| reader.files.personal.as_ref());
        if personal.any(|path| *path == file.path) && site.project.boundary.origin(&file.path) == FileOrigin::Untracked
        {
            warnings.push(
                format!(
                    "git does not ignore {}; to keep it yours, add it to .gitignore",
                    file.shown
                )
                .into(),
            );
        }
    }
    Ok(RuleOutcome {
        rules,
        files: changeset.shown(),
        warnings,
    })
}

fn add(site: &InstallSite, readers: &[Reader], text: &str) -> Result<(Changeset, Vec<RuleView>)> {
    let rule = Rule::new(text)?;
    let mut drafts = Drafts::new(site);
    for reader in readers {
        reader.give_rules(std::slice::from_ref(&rule), readers, &mut drafts)?;
    }
    Ok((changeset_of(&drafts)?, views(readers, &drafts, Some(&rule))))
}

/// The rule goes from every agent's files, or the next `init` would bring it back.
fn remove(site: &InstallSite, readers: &[Reader], words: &str) -> Result<(Changeset, Vec<RuleView>)> {
    let mut drafts = Drafts::new(site);
    let known = readers::rules_in(&readers::every_file(&drafts), &drafts);
    let rule = rules::choose(&known.iter().map(|known| &known.rule).collect::<Vec<_>>(), words)?;
    let removed = views(readers, &drafts, Some(rule));
    let holders = known.iter().filter(|known| known.rule.key == rule.key);
    let paths: BTreeSet<_> = holders.flat_map(|known| &known.places).map(|(path, _)| path).collect();
    for path in paths {
        let failure = format!("cannot take the rule out of {}", drafts.display_path(path));
        drafts.edit(path, |doc| rules::remove(doc, &[rule]).context(failure))?;
    }
    Ok((changeset_of(&drafts)?, removed))
}

/// A file that is left empty is deleted, since even an empty one hides others from an agent.
fn changeset_of(drafts: &Drafts) -> Result<Changeset> {
    let mut changeset = Changeset::default();
    for draft in &drafts.changed {
        let path = draft.path.clone();
        let shown = drafts.display_path(&path);
        match &draft.found {
            Some(found) if draft.doc.text().is_empty() && !path.is_symlink() => {
                changeset.remove(path, &shown, found)?
            }
            found => changeset.write(path, &shown, found.as_ref(), &draft.doc)?,
        }
    }
    Ok(changeset)
}

fn views(readers: &[Reader], drafts: &Drafts, only: Option<&Rule>) -> Vec<RuleView> {
    let loaded: Vec<BTreeSet<String>> = readers.iter().map(|reader| reader.loaded_rules(drafts)).collect();
    let mut views = Vec::new();
    for KnownRule { rule, places } in readers::rules_in(&readers::every_file(drafts), drafts) {
        if only.is_some_and(|only| only.key != rule.key) {
            continue;
        }
        let mut view = RuleView {
            text: rule.text,
            places: Vec::new(),
            agents: Vec::new(),
            missed_by: Vec::new(),
        };
        for (path, line) in places {
            let file = drafts.display_path(&path);
            view.places.push(Place { file, line });
        }
        for (reader, keys) in readers.iter().zip(&loaded) {
            if keys.contains(&rule.key) {
                view.agents.push(reader.name);
            } else {
                view.missed_by.push(reader.name);
            }
        }
        views.push(view);
    }
    views
}

fn unreadable_files(drafts: &Drafts) -> Vec<Advice> {
    let paths = readers::every_file(drafts);
    let errors = paths.iter().filter_map(|path| drafts.read(path).err());
    errors
        .map(|error| format!("{error:#}; its rules are left out").into())
        .collect()
}
