//! The same task in the repository's other worktrees, as their files are now, committed or not.
//!
//! Git is asked only about a copy that may be ahead, to tell what it did from what it inherited.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use enum_map::EnumMap;

use super::boundary::{Access, Boundary};
use super::layout::ARCHIVES;
use super::{Location, Project, discover, layout_folders, workflows};
use crate::git::Git;
use crate::git::worktrees::{SharedHistory, Worktree};
use crate::markdown::Document;
use crate::sys::as_on_disk;
use crate::sys::parallel::{self, lock};
use crate::sys::{relative, resolve};
use crate::task::elsewhere::Elsewhere;
use crate::task::lead::Lead;
use crate::task::{Role, Task, TaskFile};
use crate::text::visible::printable;

pub struct OtherWorktrees<'a> {
    pub project: &'a Project,
    top: PathBuf,
    pub checkouts: Vec<Checkout>,
    history: SharedHistory,
}

/// The project in one other worktree.
pub struct Checkout {
    worktree: Worktree,
    /// It has a boundary of its own, since its branch may bring other links.
    pub project: Project,
    merge_base: OnceLock<Option<String>>,
    branch: OnceLock<Option<String>>,
}

/// A task against its copies.
#[derive(Default)]
pub struct Comparison {
    /// First those that have taken its next item, then the furthest.
    pub ahead: Vec<Elsewhere>,
    /// For each checkout, whether its checklist and context are the same as here.
    pub unchanged: Vec<bool>,
}

/// One task as each commit has it. Worktrees often part at the same commit.
type BasesByCommit = Mutex<HashMap<String, Option<Arc<Task>>>>;

/// The worktrees that are ahead in the task.
pub fn ahead_in(project: &Project, location: &Location, task: &Task) -> Vec<Elsewhere> {
    OtherWorktrees::find(project).map_or_else(Vec::new, |others| others.compare_all(location, task).ahead)
}

impl<'a> OtherWorktrees<'a> {
    /// `None` where there are none, which costs no process to find out.
    pub fn find(project: &'a Project) -> Option<Self> {
        let git = Git::around(&project.dir)?;
        let worktrees = git.other_worktrees().into_iter();
        let checkouts: Vec<Checkout> = worktrees
            .filter_map(|worktree| Checkout::new(project, &git.top, worktree))
            .collect();
        (!checkouts.is_empty()).then(|| Self {
            project,
            top: git.top.clone(),
            checkouts,
            history: SharedHistory::new(git),
        })
    }

    pub fn compare_all(&self, location: &Location, task: &Task) -> Comparison {
        let Some(below) = location
            .dir
            .strip_prefix(&self.project.dir)
            .ok()
            .filter(|_| !task.archived)
        else {
            return Comparison::default();
        };
        let bases = BasesByCommit::default();
        let compared = parallel::map(&self.checkouts, |checkout| {
            let mut copy = location.clone();
            copy.dir = checkout.project.dir.join(below);
            let is_unchanged = checkout.has_same_checklist(&copy, task);
            (
                self.compare(checkout, location, copy, is_unchanged, task, &bases),
                is_unchanged,
            )
        });
        let (ahead, unchanged): (Vec<_>, _) = compared.into_iter().unzip();
        let mut ahead: Vec<Elsewhere> = ahead.into_iter().flatten().collect();
        ahead.sort_by_key(|other| Reverse((other.lead.next.is_some(), other.lead.counts.done)));
        Comparison { ahead, unchanged }
    }

    /// The numbers of the lines in a file of the checkout's project that it did not have when the two parted.
    pub fn new_lines(&self, checkout: &Checkout, file: &str) -> HashSet<usize> {
        let path = checkout.project.dir.join(file);
        let Ok(Some(now)) = checkout.project.read_optional(&path) else {
            return HashSet::new();
        };
        let before = self.merge_base(checkout).and_then(|commit| {
            let in_git = relative(&checkout.worktree.git.top, &path);
            Document::decode(self.history.files.read_at(commit, &in_git)?).ok()
        });
        let inherited: HashSet<&str> = before.iter().flat_map(|doc| doc.text().lines()).collect();
        let lines = (1..).zip(now.text().lines());
        let new = lines.filter(|(_, line)| !inherited.contains(line));
        new.map(|(number, _)| number).collect()
    }

    fn merge_base<'c>(&self, checkout: &'c Checkout) -> Option<&'c String> {
        let find = || self.history.merge_base(&checkout.worktree);
        checkout.merge_base.get_or_init(find).as_ref()
    }

    /// A copy that cannot be read, or may not be, is passed over: that is for its own worktree to report.
    fn compare(
        &self,
        checkout: &Checkout,
        location: &Location,
        mut copy: Location,
        is_unchanged: bool,
        here: &Task,
        bases: &BasesByCommit,
    ) -> Option<Elsewhere> {
        // Two worktrees that have started the same item have the same files, too.
        if is_unchanged && (here.checklist.counts().doing == 0 || is_same_place(&copy.dir, &location.dir)) {
            return None;
        }
        let loaded;
        let there = if is_unchanged {
            here
        } else {
            copy = match copy.rescan(&checkout.project) {
                Ok(live) if live.has_role_file() => live,
                _ => self.archived_copy(checkout, location)?,
            };
            loaded = copy.load_summary(&checkout.project).ok()?;
            &loaded
        };
        if !Lead::is_possible(there, here) {
            return None;
        }
        let base = self.merge_base(checkout).and_then(|commit| {
            // A copy that was in the archive already when the two parted has been taken up again here.
            if copy.archived
                && let Some(mut archived) = self.read_at(commit, &checkout.worktree.git.top, &copy, here)
            {
                archived.archived = true;
                return Some(Arc::new(archived));
            }
            let read = || self.read_at(commit, &self.top, location, here).map(Arc::new);
            lock(bases).entry(commit.clone()).or_insert_with(read).clone()
        });
        let lead = Lead::of(there, here, base.as_deref())?;
        Some(Elsewhere {
            path: self.project.display_path(&checkout.project.dir),
            branch: checkout.branch(),
            lead,
        })
    }

    /// The task in the other worktree's archive. What is archived here too is an older task of the same name.
    fn archived_copy(&self, checkout: &Checkout, location: &Location) -> Option<Location> {
        let theirs = &checkout.project;
        let copy = if let Some(layout) = location.layout {
            let mut folders = layout_folders::folders(layout, &theirs.dir, true);
            let folder = folders.find(|folder| folder.archived && is_archived_name(&folder.dir, &location.name))?;
            workflows::unread(theirs, &folder).rescan(theirs).ok()?
        } else {
            let identity = location.identity();
            let name = identity.strip_prefix(self.project.active()).ok()?;
            let mut places = ARCHIVES.iter().map(|archive| theirs.root.join(archive).join(name));
            places.find_map(|place| discover::at(theirs, &place).ok()?)?
        };
        let file = copy.paths().next()?;
        let is_here_too = self.project.dir.join(file.strip_prefix(&theirs.dir).ok()?).exists();
        (!is_here_too).then_some(copy)
    }

    /// The checklist as a commit has it, from the files that `location` names in the work tree at `top`.
    fn read_at(&self, commit: &str, top: &Path, location: &Location, like: &Task) -> Option<Task> {
        let mut files: EnumMap<Role, Option<TaskFile>> = EnumMap::default();
        for role in checklist_roles(like) {
            let Some(path) = location.path(role) else { continue };
            let path = relative(top, &as_on_disk(top, &path));
            if let Some(bytes) = self.history.files.read_at(commit, &path) {
                let doc = Document::decode(bytes).ok()?;
                files[role] = Some(TaskFile { path, doc });
            }
        }
        let has_file = files.values().any(Option::is_some);
        has_file.then(|| Task::with_conventions(&like.name, files, like.conventions))
    }
}

impl Checkout {
    fn new(ours: &Project, our_top: &Path, worktree: Worktree) -> Option<Self> {
        let top = &worktree.git.top;
        let dir: PathBuf = top.join(ours.dir.strip_prefix(our_top).ok()?).components().collect();
        Boundary::new(top, Vec::new()).admit(&dir, Access::Quote).ok()?;
        let project = Project {
            // A docs root outside the project is no worktree's own.
            root: dir.join(ours.root.strip_prefix(&ours.dir).ok()?),
            boundary: Arc::new(Boundary::new(&dir, Vec::new())),
            dir_in_main_checkout: super::root::in_main_checkout(&dir),
            notes_home: dir.clone(),
            dir,
            ..ours.clone()
        };
        Some(Self {
            worktree,
            project,
            merge_base: OnceLock::new(),
            branch: OnceLock::new(),
        })
    }

    /// Safe to print. A detached HEAD has none.
    pub fn branch(&self) -> Option<String> {
        let branch = self.branch.get_or_init(|| self.worktree.git.branch());
        branch.as_deref().map(|name| printable(name).into_owned())
    }

    /// Whether the files that decide the items' states are the same there. Most are, and then need no parsing.
    fn has_same_checklist(&self, copy: &Location, here: &Task) -> bool {
        checklist_roles(here).all(|role| {
            let Some((path, ours)) = copy.path(role).zip(here.file(role)) else {
                return role != here.checklist.role;
            };
            matches!(self.project.read_optional(&path), Ok(Some(theirs)) if theirs.text() == ours.doc.text())
        })
    }
}

/// The file that holds the items, and the context file, whose boxes may tick them.
fn checklist_roles(task: &Task) -> impl Iterator<Item = Role> {
    let list = task.checklist.role;
    Role::ALL
        .into_iter()
        .filter(move |&role| role == list || role == Role::Context)
}

/// Worktrees may share their notes through a link.
fn is_same_place(one: &Path, other: &Path) -> bool {
    resolve(one).ok() == resolve(other).ok()
}

/// Other workflows put the date before the name of a folder that they archive.
fn is_archived_name(dir: &Path, name: &str) -> bool {
    let folder = dir.file_name().unwrap_or_default().to_string_lossy();
    let prefix = folder.strip_suffix(name);
    prefix.is_some_and(|prefix| prefix.chars().all(|c| c.is_ascii_digit() || c == '-'))
}
