//! Where lessons are written: finding every task and decision record, and reading one.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::stamp::Stamp;
use crate::lesson::{self, Source};
use crate::project::adrs::{self, AdrFolder};
use crate::project::boundary::Access;
use crate::project::state::sessions;
use crate::project::{Location, Project, layout, listing};
use crate::sys::{parallel, read};
use crate::task::TaskFile;

#[derive(Clone, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Place {
    /// By its identity.
    Task(String),
    Record {
        path: String,
        number: u64,
    },
}

impl Place {
    /// What the files say now. One that is gone or cannot be read teaches nothing.
    pub fn read(&self, project: &Project) -> Source {
        let source = match self {
            Self::Task(identity) => read_task(project, identity),
            Self::Record { path, number } => read_record(project, &project.dir.join(path), *number),
        };
        source.unwrap_or_default()
    }
}

fn read_task(project: &Project, identity: &str) -> Option<Source> {
    let location = sessions::locate(project, identity)?;
    let task = location.load_where(project, |_, path| location.admit(project, path, Access::Quote).is_ok());
    Some(lesson::of_task(&task.ok()?, &project.config.sections))
}

fn read_record(project: &Project, path: &Path, number: u64) -> Option<Source> {
    project.boundary.admit(path, Access::Quote).ok()?;
    let shown = project.display_path(path);
    let doc = read::document(path, &shown).ok()?;
    Some(lesson::of_record(&TaskFile { doc, path: shown }, number))
}

pub struct Survey {
    /// Of every place, and of the folders where a new one would appear. The likeliest to change come first.
    pub stamps: Vec<Stamp>,
    /// Each with the stamps of its files.
    pub places: Vec<(Place, Vec<Stamp>)>,
}

pub fn survey(project: &Project) -> Survey {
    let stamp = |path: &PathBuf| Stamp::take(project, project.path_text(path));
    let records = adrs::find(project).unwrap_or_else(|| AdrFolder::none(project));
    let mut folders = BTreeSet::from([project.root.clone(), project.active(), records.dir.clone()]);
    folders.extend(
        layout::ARCHIVES
            .map(|name| project.root.join(name))
            .into_iter()
            .filter(|dir| dir.is_dir()),
    );
    // These are stamped before they are listed, so that a task that appears meanwhile is noticed later.
    let mut stamps: Vec<Stamp> = folders.iter().map(stamp).collect();

    let mut listing = listing::list(project, true).unwrap_or_default();
    listing
        .tasks
        .sort_by_cached_key(|task| (task.archived, Reverse(task.modified())));
    let mut further: BTreeSet<PathBuf> = listing.unrecognised.into_iter().filter(|path| path.is_dir()).collect();
    further.extend(
        listing
            .tasks
            .iter()
            .filter_map(|task| Some(task.identity().parent()?.to_owned())),
    );

    let of_task = |task: &Location| {
        let stamps = task.paths().chain([task.identity()]).map(|path| stamp(&path));
        (Place::Task(sessions::identity(project, task)), stamps.collect())
    };
    let (live, archived) = listing
        .tasks
        .split_at(listing.tasks.partition_point(|task| !task.archived));
    let mut places: Vec<(Place, Vec<Stamp>)> = parallel::map(live, of_task);
    stamps.extend(places.iter().flat_map(|(_, stamps)| stamps.clone()));
    stamps.extend(further.difference(&folders).map(stamp));
    for record in records.files.iter().rev() {
        let file = stamp(&records.dir.join(&record.name));
        let place = Place::Record {
            path: file.path.clone(),
            number: record.number,
        };
        places.push((place, vec![file]));
    }
    places.extend(parallel::map(archived, of_task));
    stamps.extend(places[live.len()..].iter().flat_map(|(_, stamps)| stamps.clone()));
    Survey { stamps, places }
}
