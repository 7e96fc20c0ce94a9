//! Which branch a work tree is on. Git is started only where the refs are not plain files.

use super::Git;
use super::folders::read_trimmed;

const LOCAL_PREFIX: &str = "refs/heads/";
const ORIGIN_PREFIX: &str = "refs/remotes/origin/";
const USUAL_DEFAULT_BRANCHES: [&str; 3] = ["main", "master", "trunk"];
/// The branch that the HEAD file names when the refs are kept in a reftable.
const REFTABLE_PLACEHOLDER: &str = ".invalid";
/// The length of a commit's id with SHA-1. With SHA-256 it is longer.
const MIN_ID_DIGITS: usize = 40;

/// An operation that detaches HEAD, and records the branch that it will return to.
struct DetachingOperation {
    name: &'static str,
    /// The file in the git folder that names the branch.
    file: &'static str,
    /// What stands before the branch's name in that file.
    prefix: &'static str,
}

const DETACHING_OPERATIONS: [DetachingOperation; 3] = [
    DetachingOperation {
        name: "rebase",
        file: "rebase-merge/head-name",
        prefix: LOCAL_PREFIX,
    },
    DetachingOperation {
        name: "rebase",
        file: "rebase-apply/head-name",
        prefix: LOCAL_PREFIX,
    },
    DetachingOperation {
        name: "bisect",
        file: "BISECT_START",
        prefix: "",
    },
];

struct OperationInProgress {
    name: &'static str,
    /// `None` if the operation began on a detached HEAD.
    branch: Option<String>,
}

impl Git {
    /// The checked-out branch, or the one that a rebase or a bisect will return to.
    pub fn branch(&self) -> Option<String> {
        let head = read_trimmed(&self.git_dir().join("HEAD"))?;
        let checked_out = match ref_target(&head, LOCAL_PREFIX) {
            Some(REFTABLE_PLACEHOLDER) => self.ask_ref_target("HEAD", LOCAL_PREFIX),
            branch => branch.map(str::to_owned),
        };
        checked_out.or_else(|| self.operation_in_progress()?.branch)
    }

    /// `rebase` or `bisect`, while one is under way. No process is started.
    pub fn operation(&self) -> Option<&'static str> {
        Some(self.operation_in_progress()?.name)
    }

    pub fn is_default_branch(&self, branch: &str) -> bool {
        USUAL_DEFAULT_BRANCHES.contains(&branch) || self.default_of_origin().as_deref() == Some(branch)
    }

    /// Which of `branch` and the default branches have the commit. `None` if git does not know the commit.
    pub fn main_branches_with(&self, commit: &str, branch: &str) -> Option<Vec<String>> {
        let default = self.default_of_origin();
        let names = USUAL_DEFAULT_BRANCHES
            .into_iter()
            .chain(default.as_deref())
            .chain([branch]);
        let refs: Vec<String> = names.map(|name| format!("{LOCAL_PREFIX}{name}")).collect();
        let contains = format!("--contains={commit}");
        let mut args = vec!["for-each-ref", "--format=%(refname:lstrip=2)", &contains];
        args.extend(refs.iter().map(String::as_str));
        Some(self.ask(&args)?.lines().map(str::to_owned).collect())
    }

    fn operation_in_progress(&self) -> Option<OperationInProgress> {
        let git_dir = self.git_dir();
        for operation in &DETACHING_OPERATIONS {
            let Some(start) = read_trimmed(&git_dir.join(operation.file)) else {
                continue;
            };
            let branch = if is_commit_id(&start) {
                None
            } else {
                start.strip_prefix(operation.prefix)
            };
            return Some(OperationInProgress {
                name: operation.name,
                branch: branch.map(str::to_owned),
            });
        }
        None
    }

    fn default_of_origin(&self) -> Option<String> {
        let name = format!("{ORIGIN_PREFIX}HEAD");
        let common = self.common_dir();
        if common.join("reftable").is_dir() {
            return self.ask_ref_target(&name, ORIGIN_PREFIX);
        }
        let text = read_trimmed(&common.join(name))?;
        ref_target(&text, ORIGIN_PREFIX).map(str::to_owned)
    }

    /// What the ref `name` points to, without `prefix`. Git's own short form changes when a tag has the same name.
    fn ask_ref_target(&self, name: &str, prefix: &str) -> Option<String> {
        let target = self.ask(&["symbolic-ref", "--quiet", name])?;
        target.strip_prefix(prefix).map(str::to_owned)
    }
}

/// What the text of a symbolic ref's file points to, without `prefix`.
fn ref_target<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.strip_prefix("ref: ")?.strip_prefix(prefix)
}

fn is_commit_id(text: &str) -> bool {
    text.len() >= MIN_ID_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
