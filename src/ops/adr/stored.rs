//! The decision records that are on disk.

use anyhow::Result;
use serde::Serialize;

use crate::adr::{self, AdrReference, numbering};
use crate::markdown::Document;
use crate::project::Project;
use crate::project::adrs::{AdrFile, AdrFolder};
use crate::project::boundary::Access;
use crate::sys::{parallel, read};

pub struct StoredAdr {
    pub number: u64,
    pub file_name: String,
    /// The path as it is shown.
    pub shown: String,
    /// A record that cannot be read still holds its number.
    pub doc: Result<Document>,
}

/// A record as results give it.
#[derive(Serialize)]
pub struct AdrSummary {
    pub number: u64,
    pub title: String,
    pub status: Option<String>,
    pub date: Option<String>,
    pub file: String,
    /// Why the file could not be read.
    pub error: Option<String>,
}

/// Reads every record, in the order of their numbers.
pub fn load(project: &Project, records: &AdrFolder) -> Vec<StoredAdr> {
    parallel::map(
        &records.files,
        |AdrFile {
             number,
             name: file_name,
         }| {
            let path = records.dir.join(file_name);
            let shown = project.display_path(&path);
            let doc = project
                .boundary
                .admit(&path, Access::Quote)
                .and_then(|()| read::document(&path, &shown));
            StoredAdr {
                number: *number,
                file_name: file_name.clone(),
                shown,
                doc,
            }
        },
    )
}

impl StoredAdr {
    /// The record's own title, else its file's name.
    pub fn title(&self) -> String {
        if let Ok(doc) = &self.doc {
            let words = adr::title(doc, Some(self.number)).words;
            if !words.is_empty() {
                return words;
            }
        }
        self.file_name.clone()
    }

    pub fn reference(&self) -> AdrReference {
        numbering::of_file(&self.file_name, self.title())
    }

    pub fn summary(&self) -> AdrSummary {
        let doc = self.doc.as_ref().ok();
        AdrSummary {
            number: self.number,
            title: self.title(),
            status: doc.and_then(adr::status),
            date: doc.and_then(adr::date).map(|date| date.to_string()),
            file: self.shown.clone(),
            error: self.doc.as_ref().err().map(|error| format!("{error:#}")),
        }
    }
}
