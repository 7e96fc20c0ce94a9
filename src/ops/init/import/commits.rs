//! Which commits a past command made, and whether a session's commits are of this repository at all.

use crate::git::Git;
use crate::git::reflog::HeadMove;
use crate::project::Project;
use crate::sys::Env;

const MIN_ID_CHARS: usize = 7;
/// While a longer command ran, a commit may as well have come from the user or another session.
const MAX_SCRIPT_SECONDS: i64 = 60;

pub struct Commit {
    pub id: String,
    pub subject: String,
}

#[derive(Default)]
pub struct History {
    git: Option<Git>,
    made_at: Option<i64>,
    /// The moves that made a commit, with the folder of their worktree if it is a linked one.
    commits: Vec<(Option<String>, HeadMove)>,
}

impl History {
    pub fn read(env: &Env, project: &Project) -> Self {
        let Some(git) = Git::around(&project.dir) else {
            return Self::default();
        };
        let others = git.other_worktrees().into_iter().map(|other| other.git);
        let mut commits = Vec::new();
        for checkout in others.chain([git.clone()]) {
            let worktree = checkout
                .main_checkout()
                .map(|_| checkout.top.to_string_lossy().into_owned());
            let made = checkout.head_moves().into_iter().filter(|one| one.is_commit);
            commits.extend(made.map(|one| (worktree.clone(), one)));
        }
        Self {
            made_at: git.made_at().filter(|&time| time <= env.unix_time()),
            git: Some(git),
            commits,
        }
    }

    /// What git printed tells, and for a quiet commit or a script's, the reflog does.
    pub fn made_by(
        &self,
        command: &str,
        output: &str,
        worktree: Option<&str>,
        started: i64,
        ended: i64,
    ) -> Vec<Commit> {
        if command.contains("commit") {
            let printed: Vec<Commit> = output.lines().filter_map(printed_commit).collect();
            if !printed.is_empty() {
                return printed;
            }
        } else if ended.saturating_sub(started) > MAX_SCRIPT_SECONDS {
            return Vec::new();
        }
        let meanwhile = self
            .commits
            .iter()
            .filter(|(place, made)| (started..=ended).contains(&made.at) && place.as_deref() == worktree);
        let as_commit = |(_, made): &(_, HeadMove)| Commit {
            id: made.id.clone(),
            subject: made.subject.clone(),
        };
        meanwhile.map(as_commit).collect()
    }

    /// Age alone does not show it: the project may be older than its repository, or have been cloned again.
    pub fn is_of_earlier_repository(&self, named_commits: &[String], last_active: i64) -> bool {
        let (Some(git), Some(made_at)) = (&self.git, self.made_at) else {
            return false;
        };
        last_active < made_at && !named_commits.is_empty() && !named_commits.iter().any(|id| git.has_commit(id))
    }
}

/// `[main 1a2b3c4] Subject`
fn printed_commit(line: &str) -> Option<Commit> {
    let (in_brackets, subject) = line.strip_prefix('[')?.split_once("] ")?;
    let (_branch, id) = in_brackets.rsplit_once(' ')?;
    let is_id = id.len() >= MIN_ID_CHARS && id.chars().all(|character| character.is_ascii_hexdigit());
    is_id.then(|| Commit {
        id: id.to_owned(),
        subject: subject.to_owned(),
    })
}
