//! The list of decision records.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::adr;
use crate::cli::style::{DIM, ID, WARNING, cell, fit, paint};
use crate::markdown::Document;
use crate::project::Project;
use crate::project::adrs::Records;
use crate::project::boundary::Purpose;
use crate::sys::{parallel, read};

/// A record on disk.
pub struct Stored {
    pub number: u64,
    pub name: String,
    pub shown: String,
    pub doc: anyhow::Result<Document>,
}

pub fn load(project: &Project, records: &Records) -> Vec<Stored> {
    parallel::map(&records.files, |(number, name)| {
        let path = records.dir.join(name);
        let shown = project.display_path(&path);
        let doc = project
            .boundary
            .admit(&path, Purpose::Quote)
            .and_then(|()| read::document(&path, &shown));
        Stored {
            number: *number,
            name: name.clone(),
            shown,
            doc,
        }
    })
}

impl Stored {
    pub fn title(&self) -> String {
        let own = self
            .doc
            .as_ref()
            .ok()
            .map(|doc| adr::title(doc, Some(self.number)).words);
        own.filter(|title| !title.is_empty())
            .unwrap_or_else(|| self.name.clone())
    }
}

#[derive(Serialize)]
pub struct Row {
    pub number: u64,
    pub title: String,
    pub status: Option<String>,
    pub date: Option<String>,
    pub file: String,
    pub error: Option<String>,
}

impl Row {
    pub fn new(stored: &Stored) -> Self {
        let doc = stored.doc.as_ref().ok();
        Self {
            number: stored.number,
            title: stored.title(),
            status: doc.and_then(adr::status),
            date: doc.and_then(adr::date).map(|date| date.to_string()),
            file: stored.shown.clone(),
            error: stored.doc.as_ref().err().map(|error| format!("{error:#}")),
        }
    }
}

pub fn table(rows: &[Row]) -> String {
    let status = |row: &Row| fit(row.status.as_deref().unwrap_or("-"), 32);
    let widest = |text: &dyn Fn(&Row) -> String| rows.iter().map(|row| text(row).width()).max().unwrap_or(0);
    let (digits, titles) = (
        widest(&|row| row.number.to_string()),
        widest(&|row| fit(&row.title, 60)),
    );
    let statuses = widest(&status);
    let line = |row: &Row| {
        let (style, last) = row.error.as_ref().map_or((DIM, &row.file), |error| (WARNING, error));
        let number = paint(ID, format!("{:>digits$}", row.number));
        let standing = cell(&status(row), statuses);
        format!(
            "{number}  {}  {standing}  {}\n",
            cell(&row.title, titles),
            paint(style, last)
        )
    };
    rows.iter().map(line).collect()
}
