//! The answers to `check`'s questions, from git and the disk. Each file's facts come from its own repository, and the
//! number of git processes does not depend on the number of tasks.

mod paths;
mod since;
mod task;

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;

pub use task::TaskHistory;

use self::since::Range;
use super::Project;
use crate::error::fail;
use crate::git::log::{Cut, READING_TIME};
use crate::git::repo::Repo;
use crate::git::{Git, stream};
use crate::sys::parallel::lock;
use crate::sys::process::Failure;
use crate::sys::{Env, resolve};
use crate::text::visible::PrintablePath;

const UNSHALLOW: &str = "run `git fetch --unshallow`, or set `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab)";

/// All that one run of `check` has learnt from git, shared among its tasks.
pub struct Histories<'a> {
    env: &'a Env,
    project: &'a Project,
    /// By their tops.
    repos: Mutex<BTreeMap<PathBuf, Arc<Repo>>>,
    folders: Mutex<HashMap<OsString, Option<Place>>>,
    searched: OnceLock<Vec<Arc<Repo>>>,
    /// Whether a path from the project exists.
    on_disk: Mutex<HashMap<String, bool>>,
    line_counts: Mutex<HashMap<PathBuf, Option<usize>>>,
    /// With `--since`.
    ranges: Option<Vec<Range>>,
    /// Whether a task was dated by its files' times.
    used_file_times: AtomicBool,
}

/// A path in a repository, from its top. A folder's ends in a slash, and the top's is empty.
#[derive(Clone)]
struct Place {
    repo: Arc<Repo>,
    path: String,
}

impl<'a> Histories<'a> {
    /// Starts git, which works while the caller lists the tasks.
    pub fn start(env: &'a Env, project: &'a Project, since: Option<&str>) -> Result<Self> {
        let mut histories = Self {
            env,
            project,
            repos: Mutex::default(),
            folders: Mutex::default(),
            searched: OnceLock::new(),
            on_disk: Mutex::default(),
            line_counts: Mutex::default(),
            ranges: None,
            used_file_times: AtomicBool::new(false),
        };
        histories.folder(&project.root);
        histories.ranges = since
            .map(|revision| Range::all(histories.searched(), revision))
            .transpose()?;
        Ok(histories)
    }

    fn repo(&self, git: Git) -> Arc<Repo> {
        lock(&self.repos)
            .entry(git.top.clone())
            .or_insert_with(|| Arc::new(Repo::open(git)))
            .clone()
    }

    /// Where a folder is, or would be, with symlinks followed.
    fn folder(&self, dir: &Path) -> Option<Place> {
        if let Some(known) = lock(&self.folders).get(dir.as_os_str()) {
            return known.clone();
        }
        let place = match (dir.parent(), dir.file_name()) {
            _ if dir.is_symlink() && dir.exists() => self.folder(&resolve(dir).ok()?),
            _ if dir.join(".git").exists() => Some(Place {
                repo: self.repo(Git {
                    top: resolve(dir).ok()?,
                }),
                path: String::new(),
            }),
            (Some(parent), Some(name)) => self.folder(parent).map(|above| Place {
                path: above.path + &name.to_string_lossy() + "/",
                ..above
            }),
            _ => None,
        };
        lock(&self.folders).insert(dir.into(), place.clone());
        place
    }

    fn file(&self, path: &Path) -> Option<Place> {
        let folder = self.folder(path.parent()?)?;
        Some(Place {
            path: folder.path + &path.file_name()?.to_string_lossy(),
            repo: folder.repo,
        })
    }

    /// The repositories that a path may be in when only its end is given: the project's or, in a workspace, those
    /// directly in it, and their submodules.
    fn searched(&self) -> &[Arc<Repo>] {
        self.searched.get_or_init(|| {
            let children = self
                .project
                .dir
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path());
            let mut dirs = vec![self.project.dir.clone(), self.project.root.clone()];
            // A worktree that is kept in the project holds another version of the same files.
            let is_own_repo =
                |dir: &PathBuf| dir.join(".git").exists() && Git { top: dir.clone() }.main_checkout().is_none();
            dirs.extend(children.filter(is_own_repo));
            let mut repos: Vec<Arc<Repo>> = Vec::new();
            let mut next = 0;
            while let Some(dir) = dirs.get(next) {
                next += 1;
                if let Some(Place { repo, .. }) = self.folder(dir)
                    && !repos.iter().any(|known| Arc::ptr_eq(known, &repo))
                {
                    dirs.extend(
                        repo.tree()
                            .into_iter()
                            .flat_map(|tree| &tree.submodules)
                            .map(|path| repo.git.top.join(path)),
                    );
                    repos.push(repo);
                }
            }
            repos
        })
    }

    /// What the answers had to do without, each with its cure. A git that hung is an error, since nobody can say what
    /// it would have found.
    pub fn gaps(&self) -> Result<Vec<String>> {
        const SKIPPED: &str = "dead-reference, unbacked-tick, notes-behind and the age of doing items";
        let mut notes = Vec::new();
        let repos: Vec<Arc<Repo>> = lock(&self.repos).values().cloned().collect();
        for repo in &repos {
            let (cause, cure) = match repo.cut() {
                Some(Cut::Failed(Failure::TimedOut)) => return Err(hung(repo)),
                Some(Cut::Shallow) => ("is a shallow clone", UNSHALLOW.to_owned()),
                Some(Cut::Failed(Failure::NotInstalled)) => ("cannot be read without git", "install git".to_owned()),
                Some(Cut::Failed(Failure::Refused)) => ("cannot be read by git", repo.refusal()),
                Some(Cut::TooLong) => (
                    "has more history than git can list in time",
                    format!("`git gc` may bring that under {} seconds", READING_TIME.as_secs()),
                ),
                None if repo.unanswered().is_some() => {
                    notes.push(format!(
                        "{} lacks earlier versions of files, as a partial clone does, so renames and the age of doing \
                        items may be missed; clone it without --filter",
                        self.name(repo)
                    ));
                    continue;
                }
                None => continue,
            };
            notes.push(format!(
                "{} {cause}. Where history is missing, a task's age is its written date, and {SKIPPED} are skipped; {cure}",
                self.name(repo)
            ));
        }
        if self.used_file_times.load(Ordering::Relaxed) {
            let skipped = if repos.is_empty() {
                ", and the rules that need history are skipped"
            } else {
                ""
            };
            notes.push(format!(
                "a task that git does not track is dated by the later of its written date and its files' times{skipped}"
            ));
        }
        Ok(notes)
    }

    fn name(&self, repo: &Repo) -> String {
        let is_own = self
            .folder(&self.project.dir)
            .is_some_and(|own| own.repo.git == repo.git);
        if is_own {
            "this repository".to_owned()
        } else {
            format!("the repository {}", self.project.display_path(&repo.git.top))
        }
    }
}

fn hung(repo: &Repo) -> anyhow::Error {
    fail(
        format!(
            "git gave no answer for {} seconds in {}",
            stream::TIMEOUT.as_secs(),
            repo.git.top.printable()
        ),
        "the check is not complete; see that `git status` and `git log -1` work there, and run it again",
    )
}
