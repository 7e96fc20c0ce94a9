//! What `init` changes in the instruction files, and what `doctor` finds wrong with them.

use std::path::Path;

use anyhow::Result;

use super::drafts::Drafts;
use super::hook_settings::Preexisting;
use super::instructions::{AGENTS_FILE, InstructionFiles};
use super::marked_block::MarkedBlock;
use super::plan::real_path;
use super::readers::{self, Reader, block_in, bytes_read_by_all, file_with_block};
use super::{AuditItem, Install, InstallSite, Plan, Scope, Setup};
use crate::advice::{Call, Operation, advice};
use crate::text::plural;

/// Gives each agent the block, and a new one the rules that the others have.
pub fn add(installs: &[Install], plan: &mut Plan) -> Result<()> {
    let site = plan.site;
    let mut drafts = Drafts::new(site);
    let mut all = Reader::set_up(site);
    all.extend(installs.iter().map(reader_of));
    let rules = readers::shared_rules(&drafts);
    let on_disk = Drafts::new(site);
    for install in installs {
        let reader = reader_of(install);
        let mut is_new = !install.setup.is_set_up(site);
        if install.scope == Scope::Project {
            is_new |= file_with_block(&reader.files, &on_disk).is_none();
            give_block(&reader, &all, &mut drafts, plan)?;
        }
        // Otherwise a rule that someone took out of this agent's file would come back.
        if is_new {
            reader.give_rules(&rules, &all, &mut drafts)?;
        }
    }
    if plan.scope == Scope::Project {
        for reader in &all {
            drop_doubled_block(reader, &mut drafts)?;
        }
    }
    for draft in &drafts.changed {
        if block_in(&draft.path, &on_disk) == MarkedBlock::Absent {
            plan.remember(&draft.path, draft.found.as_ref(), Preexisting::default());
        }
        plan.change_shared_file(&draft.path, draft.found.as_ref(), draft.doc.text())?;
    }
    Ok(())
}

fn give_block(reader: &Reader, all: &[Reader], drafts: &mut Drafts, plan: &mut Plan) -> Result<()> {
    for files in reader.audiences() {
        let path = file_with_block(&files, drafts).unwrap_or_else(|| files.file_to_write(drafts));
        if !plan.settle(&path) {
            continue;
        }
        let display_path = drafts.display_path(&path);
        let max_bytes = bytes_read_by_all(&path, all, drafts);
        drafts.edit(&path, |doc| {
            let block = MarkedBlock::find(doc, &display_path)?;
            note_if_edited(&block, &display_path, plan);
            Ok(block.install(doc, max_bytes))
        })?;
    }
    Ok(())
}

/// A file that imports `AGENTS.md` needs no block of its own once that has one.
fn drop_doubled_block(reader: &Reader, drafts: &mut Drafts) -> Result<()> {
    let shared = reader.files.shared_file();
    if block_in(&shared, drafts) == MarkedBlock::Absent {
        return Ok(());
    }
    for path in reader.files.loaded(drafts) {
        let block = block_in(&path, drafts);
        let imports_shared = reader.files.imported_by(&path, drafts).contains(&shared);
        if imports_shared && real_path(&path) != real_path(&shared) && matches!(block, MarkedBlock::Untouched(_)) {
            drafts.edit(&path, |doc| Ok(block.uninstall(doc)))?;
        }
    }
    Ok(())
}

/// Takes the block out of each file of `leaving` that no agent in `staying` gets it from. The rules stay.
pub fn remove(leaving: &[Install], staying: &[Install], plan: &mut Plan) -> Result<()> {
    let drafts = Drafts::new(plan.site);
    let is_in_project = |install: &&Install| install.scope == Scope::Project;
    for install in staying.iter().filter(is_in_project) {
        for files in reader_of(install).audiences() {
            if let Some(path) = file_with_block(&files, &drafts) {
                plan.settle(&path);
            }
        }
    }
    for install in leaving.iter().filter(is_in_project) {
        for path in reader_of(install).files.all(&drafts) {
            remove_block(&path, plan)?;
        }
    }
    Ok(())
}

fn reader_of(install: &Install) -> Reader {
    Reader::new(install.setup, install.site, install.scope)
}

fn remove_block(path: &Path, plan: &mut Plan) -> Result<()> {
    if !plan.settle(path) {
        return Ok(());
    }
    let found = plan.read(path)?;
    plan.recall(path);
    let Some(doc) = found else {
        return Ok(());
    };
    let display_path = plan.display_path(path);
    let block = MarkedBlock::find(&doc, &display_path)?;
    note_if_edited(&block, &display_path, plan);
    plan.change_shared_file(path, Some(&doc), block.uninstall(&doc).text())
}

fn note_if_edited(block: &MarkedBlock, display_path: &str, plan: &mut Plan) {
    if *block == MarkedBlock::Edited {
        let note = format!("Left the devdocs block in {display_path} alone: it was edited.");
        plan.notes.push(note.into());
    }
}

/// What is written for the agent, and does not reach it.
pub fn audit(setup: &Setup, site: &InstallSite) -> Vec<AuditItem> {
    let drafts = Drafts::new(site);
    let reader = Reader::new(setup, site, Scope::Project);
    let files = &reader.files;
    let mut items = Vec::new();
    let is_in_project = Install::new(setup, site, Scope::Project).is_ok_and(|install| install.is_installed());
    if is_in_project && let Some(fault) = why_block_is_unread(files, &drafts) {
        let remedy = advice!["run `", setup.init_call(Scope::Project), "`"];
        items.push(AuditItem::problem("instructions", fault, remedy));
    }
    for path in files.loaded(&drafts) {
        if matches!(drafts.read(&path), Ok(Some(doc)) if doc.text().len() > files.max_bytes) {
            let path = drafts.display_path(&path);
            let message = format!("{path} is too long: only its first {} bytes are read", files.max_bytes);
            items.push(AuditItem::suggestion("instructions", message, "shorten it"));
        }
    }
    if setup.is_set_up(site) {
        items.extend(doubled_block(files, &drafts));
    }
    let loaded = reader.loaded_rules(&drafts);
    let rules = readers::shared_rules(&drafts);
    let missed = rules.iter().filter(|rule| !loaded.contains(&rule.key)).count();
    if missed > 0 && setup.is_set_up(site) {
        items.push(AuditItem::suggestion(
            "instructions",
            format!("it does not load {}", plural(missed, "standing rule")),
            advice!["see which with `", Call::new(Operation::Rule), "`, and say each again"],
        ));
    }
    items
}

/// Copilot CLI loads the files of other agents, each of which needs its copy. Only the user can join those files.
fn doubled_block(files: &InstructionFiles, drafts: &Drafts) -> Option<AuditItem> {
    let mut paths = files.loaded(drafts);
    paths.retain(|path| block_in(path, drafts) != MarkedBlock::Absent);
    if paths.len() < 2 {
        return None;
    }
    let names: Vec<String> = paths.iter().map(|path| drafts.display_path(path)).collect();
    let message = format!(
        "it loads the devdocs block from each of {}; `init` keeps no copy in a file that imports @{AGENTS_FILE}",
        names.join(", ")
    );
    Some(AuditItem::fine("instructions", message))
}

/// Nothing is wrong where someone has deleted the block.
fn why_block_is_unread(files: &InstructionFiles, drafts: &Drafts) -> Option<String> {
    if let Some(path) = file_with_block(files, drafts) {
        let is_cut = matches!(block_in(&path, drafts), MarkedBlock::Untouched(range) if range.end > files.max_bytes);
        let path = drafts.display_path(&path);
        return is_cut.then(|| format!("the devdocs block lies beyond the part of {path} that is read"));
    }
    let mut all = files.all(drafts).into_iter();
    let hidden = all.find(|path| block_in(path, drafts) != MarkedBlock::Absent)?;
    let hider = drafts.display_path(files.loaded(drafts).first()?);
    Some(format!(
        "{hider} hides {}, which has the devdocs block",
        drafts.display_path(&hidden)
    ))
}
