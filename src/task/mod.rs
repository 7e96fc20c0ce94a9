//! What a task's files mean: items, notes, phases and merged state, and the changes that can be asked of them. Pure.

mod change;
mod checklist;
pub mod claims;
pub mod conflicts;
pub mod context_boxes;
mod conventions;
mod effect;
pub mod elsewhere;
pub mod handoffs;
pub mod heading_status;
pub mod hidden;
pub mod ids;
pub mod items;
pub mod keys;
pub mod lead;
pub mod mentions;
pub mod new_files;
pub mod notes;
pub mod path_context;
pub mod paths;
mod phases;
pub mod requests;
pub mod said;
pub mod saved_mark;
pub mod section_ends;
mod standing;
mod state;
pub mod superseded;
#[cfg(test)]
pub mod tests;
pub mod ticks;
mod warnings;

use std::sync::OnceLock;

use enum_map::{Enum, EnumMap};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use change::{Anchor, Change, NewItem, NoteEntry, Place, Relation, Rename};
pub use checklist::Checklist;
pub use context_boxes::ContextBox;
pub use conventions::{Conventions, Marks};
pub use effect::{Effect, Receipt, Wording};
pub use items::{Counts, Item};
pub use phases::Phase;
pub use standing::{Leftover, Standing, Standings};
pub use state::State;

use crate::markdown::{Document, front_matter};
use crate::text;
use crate::vocabulary::dates;

/// The key in the context file's front matter that lists, by id, the unfinished items that are no leftovers.
pub const STILL_TO_DO: &str = "still_to_do";

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Enum)]
pub enum Role {
    Plan,
    Context,
    Tasks,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Plan, Self::Context, Self::Tasks];

    pub fn word(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Context => "context",
            Self::Tasks => "tasks",
        }
    }
}

/// Which sections a task's files get.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum TaskKind {
    /// A plan, a context file and a checklist
    #[default]
    Feature,
    /// Adds an endpoint inventory and schema decisions
    Api,
    /// Adds a visual check under each item, and design decisions
    Ui,
    /// An investigation log in place of the plan, and an error signature
    Bug,
}

impl TaskKind {
    pub fn word(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Active,
    Paused,
    Finished,
    Archived,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Paused => "paused",
            Self::Finished => "finished",
            Self::Archived => "archived",
        }
    }
}

#[derive(Clone, Debug)]
pub struct TaskFile {
    /// The path as it is shown: from the project, with forward slashes.
    pub path: String,
    pub doc: Document,
}

impl TaskFile {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// `path:line` of an offset.
    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.path, self.doc.line_number(offset))
    }
}

#[derive(Clone, Debug)]
pub struct Task {
    pub name: String,
    /// The name or path that reaches the task, unquoted.
    pub argument: String,
    pub archived: bool,
    files: EnumMap<Role, Option<TaskFile>>,
    /// Further files that the brief draws on, each read like a file of that role.
    pub references: Vec<(Role, TaskFile)>,
    /// The folders inside the task's own whose lists still have work, as they are shown.
    pub unfinished_parts: Vec<String>,
    pub conventions: Conventions,
    pub checklist: Checklist,
    /// Worked out when first asked for, since an edit reads the checklist again after each step.
    standings: OnceLock<Standings>,
    /// A listing asks for it several times.
    updated: OnceLock<Option<Date>>,
}

impl Task {
    pub fn new(name: &str, files: EnumMap<Role, Option<TaskFile>>) -> Self {
        Self::with_conventions(name, files, Conventions::default())
    }

    pub fn with_conventions(name: &str, files: EnumMap<Role, Option<TaskFile>>, conventions: Conventions) -> Self {
        let checklist = Checklist::new(&files, conventions);
        Self {
            name: name.to_owned(),
            argument: name.to_owned(),
            archived: false,
            files,
            references: Vec::new(),
            unfinished_parts: Vec::new(),
            conventions,
            checklist,
            standings: OnceLock::new(),
            updated: OnceLock::new(),
        }
    }

    /// A task made of texts, in the order of `Role::ALL`. An empty text is a missing file.
    #[cfg(test)]
    pub fn of(texts: [&str; 3]) -> Self {
        let texts: EnumMap<Role, &str> = EnumMap::from_array(texts);
        let mut files = EnumMap::default();
        for (role, text) in texts {
            if !text.is_empty() {
                files[role] = Some(TaskFile {
                    path: format!("dev/active/demo/demo-{}.md", role.word()),
                    doc: Document::new(text),
                });
            }
        }
        Self::new("demo", files)
    }

    pub fn file(&self, role: Role) -> Option<&TaskFile> {
        self.files[role].as_ref()
    }

    pub fn files(&self) -> impl Iterator<Item = (Role, &TaskFile)> {
        Role::ALL.into_iter().filter_map(|role| Some((role, self.file(role)?)))
    }

    /// The file that the checklist's items are in.
    pub fn list_file(&self) -> Option<&TaskFile> {
        self.file(self.checklist.role)
    }

    pub fn next_item(&self) -> Option<&Item> {
        Some(&self.checklist.items[self.standings().next?])
    }

    /// How each item stands in the work: live, a leftover, not work and so on.
    pub fn standings(&self) -> &Standings {
        self.standings.get_or_init(|| {
            let Some(file) = self.list_file() else {
                return Standings::default();
            };
            let still_to_do = self.still_to_do();
            Standings::new(
                &self.checklist,
                &file.doc,
                &still_to_do.iter().map(String::as_str).collect(),
                self.conventions,
            )
        })
    }

    /// The standing of one of this task's items.
    pub fn standing_of(&self, item: &Item) -> Standing {
        let items = &self.checklist.items;
        let index = items.partition_point(|other| other.source.block < item.source.block);
        self.standings().of(index)
    }

    /// The headings of the phases that have no items yet.
    pub fn empty_phases(&self) -> Vec<&str> {
        let Some(file) = self.list_file() else {
            return Vec::new();
        };
        let sections = self.standings().empty_phases.iter();
        sections
            .map(|&section| file.doc.sections()[section].title.as_str())
            .collect()
    }

    /// A sentence that names those phases, if there are any.
    pub fn empty_phases_note(&self) -> Option<String> {
        const MAX_NAMED: usize = 4;
        const MAX_NAME_CHARS: usize = 60;
        let names = self.empty_phases().into_iter();
        let names: Vec<String> = names.map(|name| text::shorten(name, MAX_NAME_CHARS)).collect();
        if names.is_empty() {
            return None;
        }
        Some(format!(
            "No items yet: {}",
            text::list_with_more(&names, MAX_NAMED, "; ")
        ))
    }

    /// The ids under `STILL_TO_DO`.
    pub fn still_to_do(&self) -> Vec<String> {
        let listed = self.setting(STILL_TO_DO).unwrap_or_default();
        let ids = listed.split(',').map(str::trim).filter(|id| !id.is_empty());
        ids.map(str::to_owned).collect()
    }

    /// Swaps one file, and reads the checklist again if that file has a say in it.
    pub fn set_file(&mut self, role: Role, file: TaskFile) {
        self.updated = OnceLock::new();
        self.files[role] = Some(file);
        if role == Role::Plan && self.checklist.role != Role::Plan && !self.checklist.items.is_empty() {
            return;
        }
        self.checklist = Checklist::new(&self.files, self.conventions);
        self.standings = OnceLock::new();
    }

    /// A value from the context file's front matter.
    fn setting(&self, key: &str) -> Option<String> {
        front_matter::get(&self.file(Role::Context)?.doc, key)
    }

    pub fn kind(&self) -> TaskKind {
        if let Some(written) = self.setting("kind")
            && let Ok(kind) = written.parse()
        {
            kind
        } else if self.has_investigation() {
            TaskKind::Bug
        } else {
            TaskKind::Feature
        }
    }

    /// Whether the plan's place is taken by a bug's log, which devdocs may write to.
    pub fn has_investigation(&self) -> bool {
        self.file(Role::Plan)
            .is_some_and(|file| file.name().to_lowercase().ends_with("investigation.md"))
    }

    pub fn branch(&self) -> Option<String> {
        self.setting("branch")
    }

    /// When `update --reviewed` last confirmed the items that are doing or blocked.
    pub fn reviewed(&self) -> Option<Date> {
        self.setting("reviewed")?.parse().ok()
    }

    pub fn is_paused(&self) -> bool {
        self.setting("status")
            .is_some_and(|status| status.eq_ignore_ascii_case("paused"))
    }

    /// The task has items, all the work is done or dropped, no phase awaits its items, no part is unfinished, and no slip
    /// in the Markdown hides an item.
    pub fn is_finished(&self) -> bool {
        let items = &self.checklist.items;
        !items.is_empty()
            && !items.iter().any(Item::is_unfinished)
            && self.unfinished_parts.is_empty()
            && self.standings().empty_phases.is_empty()
            && self.hidden_items().iter().all(|hidden| hidden.state.is_closed())
    }

    pub fn hidden_items(&self) -> Vec<hidden::Hidden> {
        self.file(Role::Tasks)
            .map(|file| hidden::find(&file.doc))
            .unwrap_or_default()
    }

    pub fn status(&self) -> Status {
        if self.archived {
            Status::Archived
        } else if self.is_paused() {
            Status::Paused
        } else if self.is_finished() {
            Status::Finished
        } else {
            Status::Active
        }
    }

    /// The date written in the notes: the later of the context and tasks files', else the plan's.
    pub fn updated(&self) -> Option<Date> {
        let written = |role| dates::last_updated(&self.file(role)?.doc);
        let of_notes = || written(Role::Context).max(written(Role::Tasks));
        *self.updated.get_or_init(|| of_notes().or_else(|| written(Role::Plan)))
    }
}
