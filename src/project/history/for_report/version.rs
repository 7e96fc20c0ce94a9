//! One version of a task's files, from git or from the disk, and the steps that lead from one version to the next.

use std::collections::BTreeMap;
use std::path::PathBuf;

use enum_map::EnumMap;

use crate::git::blob::Blob;
use crate::git::cat_file::BlobReader;
use crate::git::commits::Commit;
use crate::markdown::Document;
use crate::project::boundary::Access;
use crate::project::{Location, Project};
use crate::sys::read;
use crate::task::{Role, Task, TaskFile};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Content {
    Committed(Blob),
    OnDisk,
}

#[derive(Clone)]
pub struct Version {
    /// Where the task was. Its files are those below, whatever the location says.
    pub place: Location,
    /// By name.
    pub files: BTreeMap<String, Content>,
}

/// Versions by their tasks' identities.
pub type Snapshot = BTreeMap<PathBuf, Version>;

/// What one step did to the files in one task's place.
pub struct TaskEdit {
    pub place: Location,
    pub files: Vec<FileEdit>,
}

pub struct FileEdit {
    pub name: String,
    /// Several in a merge, and none for a new file.
    pub before: Vec<Content>,
    pub after: Option<Content>,
}

/// A commit, or all that is not committed yet.
pub struct Step {
    pub commit: Option<Commit>,
    /// By the identities of the places.
    pub edits: BTreeMap<PathBuf, TaskEdit>,
}

impl TaskEdit {
    /// The files that the step deleted, if that is all it did.
    pub fn vanished(&self) -> Option<Version> {
        self.version(|file| file.before.first().copied().filter(|_| file.after.is_none()))
    }

    /// The files that the step added, if that is all it did.
    pub fn appeared(&self) -> Option<Version> {
        self.version(|file| file.after.filter(|_| file.before.is_empty()))
    }

    fn version(&self, content: impl Fn(&FileEdit) -> Option<Content>) -> Option<Version> {
        let files = self.files.iter().map(|file| Some((file.name.clone(), content(file)?)));
        let version = Version {
            files: files.collect::<Option<_>>()?,
            place: self.place.clone(),
        };
        version.location().has_role_file().then_some(version)
    }

    /// The edits of the files that are named like a role's.
    pub fn of_role(&self, role: Role) -> impl Iterator<Item = &FileEdit> {
        self.files.iter().filter(move |file| {
            let alone = self.place.with_files(vec![file.name.clone()]);
            alone.path(role).is_some()
        })
    }
}

impl Version {
    pub fn location(&self) -> Location {
        self.place.with_files(self.files.keys().cloned().collect())
    }
}

pub struct VersionReader<'a> {
    pub project: &'a Project,
    pub blobs: BlobReader,
}

impl VersionReader<'_> {
    /// `None` if the file cannot be read.
    pub fn document(&self, place: &Location, name: &str, content: Content) -> Option<Document> {
        match content {
            Content::Committed(blob) => Document::decode(self.blobs.read(blob)?).ok(),
            Content::OnDisk => {
                let path = place.dir.join(name);
                place.admit(self.project, &path, Access::Edit).ok()?;
                read::document(&path, name).ok()
            }
        }
    }

    /// `None` if one of its files cannot be read.
    pub fn task(&self, version: &Version) -> Option<Task> {
        let location = version.location();
        let read = |name: &str| {
            Some(TaskFile {
                doc: self.document(&location, name, *version.files.get(name)?)?,
                path: self.project.display_path(&location.dir.join(name)),
            })
        };
        let mut files = EnumMap::default();
        for role in Role::ALL {
            if let Some(name) = location.candidates[role].first() {
                files[role] = Some(read(name)?);
            }
        }
        let conventions = location.layout.map(|layout| layout.conventions);
        let mut task = Task::with_conventions(&location.name, files, conventions.unwrap_or_default());
        for &(role, name) in location.layout.map_or(&[][..], |layout| layout.references) {
            task.references.extend(read(name).map(|file| (role, file)));
        }
        task.archived = location.archived;
        Some(task)
    }
}
