//! Filing a new record: its number, its file's name, and the change to the record that it supersedes.

use anyhow::{Context, Result};

use super::list::{self, Row, Stored};
use crate::adr::compose::{self, NewRecord, Reference};
use crate::adr::{self, is_superseded};
use crate::error::fail;
use crate::markdown::{Document, inline};
use crate::project::adrs::{self, Records};
use crate::project::{Project, names};
use crate::sys::{Changeset, Env};
use crate::text;
use crate::vocabulary::dates;

pub struct Request<'a> {
    pub title: &'a str,
    pub source: Option<&'a Document>,
    pub supersedes: Option<&'a str>,
}

pub struct Filed {
    pub record: Row,
    /// False when the record was there already.
    pub created: bool,
    pub superseded: Option<String>,
}

impl Request<'_> {
    /// Reads the folder and adds the changes. The caller holds the project's lock, so the number stays free.
    pub fn plan(&self, env: &Env, project: &Project, changeset: &mut Changeset) -> Result<Filed> {
        let records = adrs::find(project).unwrap_or_else(|| Records::none(project));
        project.admit(&records.dir)?;
        let stored = list::load(project, &records);
        let old = self.supersedes.map(|typed| named(&stored, typed)).transpose()?;
        let is_the_same = |one: &&Stored| {
            old.is_none_or(|old| old.name != one.name)
                && one.doc.as_ref().is_ok_and(|doc| !is_superseded(doc))
                && text::key(&one.title()) == text::key(&inline::plain(self.title))
        };
        let existing = stored.iter().rfind(is_the_same);
        let own = existing.map_or_else(|| self.next_after(env, stored.last()), reference);
        let record = match existing {
            Some(existing) => self.repeat(existing)?,
            None => {
                let template = template(project, &records);
                let model = stored
                    .iter()
                    .rev()
                    .filter_map(|one| Some((one.doc.as_ref().ok()?, Some(one.number))));
                let model = model
                    .clone()
                    .find(|(doc, _)| adr::status(doc).is_some())
                    .or(model.clone().next());
                let model = model.or(template.as_ref().map(|template| (template, None)));
                let supersedes = old.map(reference);
                let (date, source) = (env.today(), self.source);
                let doc = NewRecord {
                    own: &own,
                    date,
                    model,
                    source,
                    supersedes: supersedes.as_ref(),
                }
                .write();
                let path = records.dir.join(&own.file_name);
                let shown = project.display_path(&path);
                if path.symlink_metadata().is_ok() {
                    return Err(fail(format!("{shown} already exists"), "give the record another title"));
                }
                changeset.write(path, &shown, None, &doc)?;
                let number = own.digits.parse().unwrap_or(0);
                Row::new(&Stored {
                    number,
                    name: own.file_name.clone(),
                    shown,
                    doc: Ok(doc),
                })
            }
        };
        if let Some(old) = old {
            mark(old, &own, &records, changeset)?;
        }
        Ok(Filed {
            record,
            created: existing.is_none(),
            superseded: old.map(|old| old.shown.clone()),
        })
    }

    /// The same call again is answered with the record that it made. Another text under that title would be lost.
    fn repeat(&self, existing: &Stored) -> Result<Row> {
        let words = |doc: &Document| {
            let prose = doc
                .blocks()
                .iter()
                .filter(|block| block.kind != crate::markdown::Kind::Heading);
            prose
                .map(|block| doc.plain(block))
                .collect::<std::collections::HashSet<_>>()
        };
        match (self.source, &existing.doc) {
            (Some(source), Ok(doc)) if !words(source).is_subset(&words(doc)) => Err(fail(
                format!("{} has this title and another text", existing.shown),
                format!("edit that file, or replace it with --supersedes {}", existing.number),
            )),
            _ => Ok(Row::new(existing)),
        }
    }

    /// The next number, in a name made like the last one.
    fn next_after(&self, env: &Env, last: Option<&Stored>) -> Reference {
        let slug = Some(names::normalise(&inline::plain(self.title))).filter(|slug| !slug.is_empty());
        let slug = slug.unwrap_or_else(|| "decision".to_owned());
        let (prefix, digits, rest) = last.map_or(("", "0000", "-"), |last| split_name(&last.name));
        let is_dated = last
            .and_then(|last| dates::find(&last.name))
            .is_some_and(|date| date.range.start == prefix.len());
        let (digits, day) = match digits.len() {
            _ if is_dated => (env.today().year().to_string(), env.now().strftime("-%m-%d").to_string()),
            8 if digits.starts_with("20") => (env.now().strftime("%Y%m%d").to_string(), String::new()),
            width => (
                format!("{:0width$}", last.map_or(0, |last| last.number).saturating_add(1)),
                String::new(),
            ),
        };
        let ending = match rest.chars().next() {
            _ if rest.eq_ignore_ascii_case(".md") => String::new(),
            Some('_') if !rest.contains('-') => format!("_{}", slug.replace('-', "_")),
            Some('_') => format!("_{slug}"),
            _ => format!("-{slug}"),
        };
        Reference {
            file_name: format!("{prefix}{digits}{day}{ending}.md"),
            digits,
            title: self.title.to_owned(),
        }
    }
}

/// What precedes the number in a record's file name, the number, and the rest.
fn split_name(name: &str) -> (&str, &str, &str) {
    let (prefix, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
    let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    (prefix, digits, rest)
}

fn reference(stored: &Stored) -> Reference {
    Reference {
        digits: split_name(&stored.name).1.to_owned(),
        title: stored.title(),
        file_name: stored.name.clone(),
    }
}

/// MADR's template, which shows the layout before there is any record.
fn template(project: &Project, records: &Records) -> Option<Document> {
    let read = |name: &str| project.read_optional(&records.dir.join(name)).ok()?;
    ["adr-template.md", "template.md"].into_iter().find_map(read)
}

/// The record with this number or, where two branches gave two records one number, with this file name.
fn named<'a>(stored: &'a [Stored], typed: &str) -> Result<&'a Stored> {
    let name = typed.rsplit(['/', '\\']).next().unwrap_or(typed);
    let number = name
        .to_lowercase()
        .trim_start_matches(['a', 'd', 'r', '-', ' '])
        .parse::<u64>()
        .ok();
    match stored
        .iter()
        .filter(|one| one.name == name || Some(one.number) == number)
        .collect::<Vec<_>>()[..]
    {
        [one] => Ok(one),
        [] => Err(fail(
            format!("there is no decision record {typed}"),
            "`devdocs adr` lists them",
        )),
        ref several => {
            let names: Vec<_> = several.iter().map(|one| one.name.as_str()).collect();
            Err(fail(
                format!("several records have the number {typed}"),
                format!("name one: {}", names.join(", ")),
            ))
        }
    }
}

fn mark(old: &Stored, by: &Reference, records: &Records, changeset: &mut Changeset) -> Result<()> {
    let doc = old.doc.as_ref().map_err(|error| {
        fail(
            format!("{error:#}"),
            crate::error::help(error).unwrap_or("mend it, and run the command again"),
        )
    })?;
    if !is_superseded(doc) {
        let after = compose::supersede(doc, by).with_context(|| format!("cannot change {}", old.shown))?;
        return changeset.write(records.dir.join(&old.name), &old.shown, Some(doc), &after);
    }
    let status = adr::status(doc).unwrap_or_default();
    let successor = status
        .split(|c: char| !c.is_ascii_digit())
        .find_map(|digits| digits.parse::<u64>().ok());
    if successor == by.digits.parse().ok() {
        return Ok(());
    }
    Err(fail(
        format!("{} already says {status:?}", old.shown),
        "supersede the record that replaced it",
    ))
}
