//! What was done in this very clone, and when. The reflog knows commits that a rebase or a squash has since replaced.

use std::time::UNIX_EPOCH;

use super::Git;

const MAX_MOVES: &str = "--max-count=5000";

/// One move of a work tree's HEAD.
pub struct HeadMove {
    /// In seconds since 1970.
    pub at: i64,
    /// The short id of the commit that it moved to.
    pub id: String,
    pub subject: String,
    /// The move made that commit, which a checkout or a pull does not.
    pub is_commit: bool,
}

impl Git {
    /// The latest moves, the oldest of them first.
    pub fn head_moves(&self) -> Vec<HeadMove> {
        let format = "--format=%gd%x00%h%x00%gs%x00%s";
        let log = self.ask(&["log", "--walk-reflogs", MAX_MOVES, "--date=unix", format, "HEAD", "--"]);
        log.unwrap_or_default().lines().rev().filter_map(parse_move).collect()
    }

    /// When this clone was made, in seconds since 1970. A copy has a new folder, but the old reflog.
    pub fn made_at(&self) -> Option<i64> {
        let created = self.common_dir().metadata().and_then(|folder| folder.created()).ok();
        let created = created.and_then(|time| i64::try_from(time.duration_since(UNIX_EPOCH).ok()?.as_secs()).ok());
        let first_move = self.head_moves().first().map(|first| first.at);
        created.into_iter().chain(first_move).min()
    }

    pub fn has_commit(&self, id: &str) -> bool {
        let is_id = id.chars().all(|character| character.is_ascii_hexdigit());
        is_id && self.ask(&["cat-file", "-t", id]).is_some_and(|kind| kind == "commit")
    }
}

fn parse_move(line: &str) -> Option<HeadMove> {
    let [selector, id, action, subject] = line.split('\0').collect::<Vec<_>>()[..] else {
        return None;
    };
    Some(HeadMove {
        at: selector.rsplit_once('{')?.1.strip_suffix('}')?.parse().ok()?,
        id: id.to_owned(),
        subject: subject.to_owned(),
        is_commit: action.starts_with("commit"),
    })
}
