//! The earlier versions of one file.

use std::sync::Arc;

use jiff::civil::Date;

use super::ProjectHistory;
use super::repos::RepoPath;
use crate::check::Answer;
use crate::git::blob::Blob;
use crate::markdown::Document;

enum FileVersions {
    /// Newest first.
    Listed(Vec<Blob>),
    /// The file was first committed after the day in question.
    TooNew,
    /// The log ends too early to tell.
    Unknown,
}

/// See `check::History::has_held`.
pub fn has_held(
    history: &ProjectHistory,
    file: &RepoPath,
    day: Date,
    test: &mut dyn FnMut(&Document) -> bool,
) -> Answer {
    let Some(tree) = file.repo.tree() else {
        return Answer::Unknown;
    };
    let Some(mut newest) = tree.blob(&file.path) else {
        return Answer::No;
    };
    let is_edited = file.is_uncommitted();
    if is_edited {
        // What is staged is in no commit, so an edited file starts from its last one.
        match file.repo.log().last_change(&file.path) {
            Some(change) => newest = change.new,
            None => return Answer::No,
        }
    }
    let versions = match versions_since(history, file, newest, day) {
        FileVersions::Listed(versions) => versions,
        FileVersions::TooNew => return Answer::No,
        FileVersions::Unknown => return Answer::Unknown,
    };
    // The newest version of an unedited file is the work tree's, which the caller has seen.
    let unseen = if is_edited { &versions[..] } else { &versions[1..] };
    for &blob in unseen.iter().rev() {
        let Some(doc) = file.repo.read_blob(blob).and_then(|bytes| Document::decode(bytes).ok()) else {
            return Answer::Unknown;
        };
        if !test(&doc) {
            return Answer::No;
        }
    }
    Answer::Yes
}

/// The versions from `newest` back to the one that was in force on `day`.
fn versions_since(history: &ProjectHistory, file: &RepoPath, newest: Blob, day: Date) -> FileVersions {
    let mut log = file.repo.log();
    let mut versions = Vec::new();
    let mut path: Arc<str> = file.path.as_str().into();
    let mut blob = newest;
    let mut search_from = 0;
    while blob != Blob::ABSENT {
        let Some(origin) = log.origin(&path, blob, search_from) else {
            return FileVersions::Unknown;
        };
        versions.push(blob);
        let authored = history.date_at(log.commits[origin.commit].authored);
        if authored.is_some_and(|date| date <= day) {
            return FileVersions::Listed(versions);
        }
        path = origin.path;
        blob = origin.replaced;
        search_from = origin.commit + 1;
    }
    FileVersions::TooNew
}
