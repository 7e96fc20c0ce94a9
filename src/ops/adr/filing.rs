//! Files a new record among the others, and marks the one that it supersedes.

use std::collections::HashSet;

use anyhow::{Context as _, Result};

use super::stored::{self, AdrSummary, StoredAdr};
use crate::adr::compose::{ModelAdr, NewAdr};
use crate::adr::{self, AdrReference, numbering};
use crate::advice::{Argument, Call, Operation, Value, advice};
use crate::error::{self, ErrorKind};
use crate::markdown::{Document, Kind, inline};
use crate::ops::Context;
use crate::project::adrs::{self, AdrFolder};
use crate::project::{Project, names};
use crate::sys::Changeset;
use crate::text;

/// The names of MADR's template, which shows the layout before there is any record.
const TEMPLATE_NAMES: [&str; 2] = ["adr-template.md", "template.md"];

pub struct AdrToFile<'a> {
    pub title: &'a str,
    pub text: Option<&'a Document>,
    /// The number or the file name of the record that this one replaces, as it was typed.
    pub supersedes: Option<&'a str>,
}

pub struct FiledAdr {
    pub record: AdrSummary,
    /// False when a record with this title was there already.
    pub created: bool,
    /// The file of the record that it replaces.
    pub superseded: Option<String>,
}

impl AdrToFile<'_> {
    /// Reads the folder and adds the changes. The caller holds the project's lock, so the number stays free.
    pub fn plan(&self, context: &Context, changeset: &mut Changeset) -> Result<FiledAdr> {
        let project = &context.project;
        let records = adrs::find(project).unwrap_or_else(|| AdrFolder::none(project));
        project.admit(&records.dir)?;
        let stored = stored::load(project, &records);
        let old = self.supersedes.map(|typed| find_named(&stored, typed)).transpose()?;

        let existing = self.find_same_title(&stored, old);
        let reference;
        let record;
        if let Some(existing) = existing {
            self.refuse_another_text(existing)?;
            reference = existing.reference();
            record = existing.summary();
        } else {
            let last_name = stored.last().map(|last| last.file_name.as_str());
            let slug = names::normalise(&inline::plain(self.title));
            reference = numbering::next(last_name, self.title, &slug, context.env.today());
            let template = template(project, &records);
            let old_reference = old.map(StoredAdr::reference);
            let new = NewAdr {
                reference: &reference,
                date: context.env.today(),
                model: model(&stored, template.as_ref()),
                source: self.text,
                supersedes: old_reference.as_ref(),
            };
            record = add_file(project, &records, &new, changeset)?;
        }
        if let Some(old) = old {
            mark_superseded(old, &reference, &records, changeset)?;
        }
        Ok(FiledAdr {
            record,
            created: existing.is_none(),
            superseded: old.map(|old| old.shown.clone()),
        })
    }

    /// The newest record in force that has this title, apart from `old`. A repeated call is answered with it.
    fn find_same_title<'a>(&self, stored: &'a [StoredAdr], old: Option<&StoredAdr>) -> Option<&'a StoredAdr> {
        let title_key = text::key(&inline::plain(self.title));
        stored.iter().rfind(|record| {
            let is_being_replaced = old.is_some_and(|old| old.file_name == record.file_name);
            let is_in_force = record.doc.as_ref().is_ok_and(|doc| !adr::is_superseded(doc));
            !is_being_replaced && is_in_force && text::key(&record.title()) == title_key
        })
    }

    /// Text that the existing record lacks would be lost.
    fn refuse_another_text(&self, existing: &StoredAdr) -> Result<()> {
        if let Some(text) = self.text
            && let Ok(doc) = &existing.doc
            && !paragraphs(text).is_subset(&paragraphs(doc))
        {
            return Err(ErrorKind::Conflict.error(
                format!("{} has this title and another text", existing.shown),
                advice![
                    "edit that file, or replace it with ",
                    Argument::Named("supersedes", Value::Text(existing.number.to_string())),
                ],
            ));
        }
        Ok(())
    }
}

/// The plain text of every block but the headings.
fn paragraphs(doc: &Document) -> HashSet<String> {
    let blocks = doc.blocks().iter().filter(|block| block.kind != Kind::Heading);
    blocks.map(|block| doc.plain(block)).collect()
}

fn template(project: &Project, records: &AdrFolder) -> Option<Document> {
    TEMPLATE_NAMES
        .into_iter()
        .find_map(|name| project.read_optional(&records.dir.join(name)).ok().flatten())
}

/// What to write like: the newest record with a status, else the newest that can be read, else the template.
fn model<'a>(stored: &'a [StoredAdr], template: Option<&'a Document>) -> Option<ModelAdr<'a>> {
    let mut newest_readable = None;
    for record in stored.iter().rev() {
        let Ok(doc) = &record.doc else { continue };
        let model = ModelAdr {
            doc,
            number: Some(record.number),
        };
        if adr::status(doc).is_some() {
            return Some(model);
        }
        newest_readable = newest_readable.or(Some(model));
    }
    newest_readable.or(template.map(|doc| ModelAdr { doc, number: None }))
}

fn add_file(project: &Project, records: &AdrFolder, new: &NewAdr, changeset: &mut Changeset) -> Result<AdrSummary> {
    let path = records.dir.join(&new.reference.file_name);
    let shown = project.display_path(&path);
    if path.symlink_metadata().is_ok() {
        return Err(ErrorKind::Conflict.error(format!("{shown} already exists"), "give the record another title"));
    }
    let doc = new.write();
    changeset.write(path, &shown, None, &doc)?;
    let record = StoredAdr {
        number: new.reference.number(),
        file_name: new.reference.file_name.clone(),
        shown,
        doc: Ok(doc),
    };
    Ok(record.summary())
}

/// The record with this number or, where two branches gave two records one number, with this file name.
fn find_named<'a>(stored: &'a [StoredAdr], typed: &str) -> Result<&'a StoredAdr> {
    let file_name = typed.rsplit(['/', '\\']).next().unwrap_or(typed);
    let number = numbering::typed_number(file_name);
    let matches: Vec<&StoredAdr> = stored
        .iter()
        .filter(|record| record.file_name == file_name || Some(record.number) == number)
        .collect();
    match matches[..] {
        [only] => Ok(only),
        [] => Err(ErrorKind::NotFound.error(
            format!("there is no decision record {typed}"),
            advice!["`", Call::new(Operation::Adr), "` lists them"],
        )),
        _ => {
            let names: Vec<&str> = matches.iter().map(|record| record.file_name.as_str()).collect();
            Err(ErrorKind::Ambiguous.error(
                format!("several records have the number {typed}"),
                format!("name one: {}", names.join(", ")),
            ))
        }
    }
}

/// Changes the status of `old`, unless it names this successor already.
fn mark_superseded(old: &StoredAdr, by: &AdrReference, records: &AdrFolder, changeset: &mut Changeset) -> Result<()> {
    let doc = old.doc.as_ref().map_err(copy_of_error)?;
    if !adr::is_superseded(doc) {
        let after = adr::supersede(doc, by).with_context(|| format!("cannot change {}", old.shown))?;
        return changeset.write(records.dir.join(&old.file_name), &old.shown, Some(doc), &after);
    }
    let status = adr::status(doc).unwrap_or_default();
    if adr::successor(&status) == Some(by.number()) {
        return Ok(());
    }
    Err(ErrorKind::Conflict.error(
        format!("{} already says {status:?}", old.shown),
        "supersede the record that replaced it",
    ))
}

/// A stored record keeps its error, and an error cannot be cloned.
fn copy_of_error(error: &anyhow::Error) -> anyhow::Error {
    let advice = match error::advice_of(error) {
        Some(advice) => advice.clone(),
        None => "mend it, and run the command again".into(),
    };
    ErrorKind::of(error).error(format!("{error:#}"), advice)
}
