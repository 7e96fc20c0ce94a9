//! Closes a handoff's request for a person, when `update` is told to remove the note that holds its words.

use anyhow::{Context as _, Result};

use crate::edit::Editor;
use crate::error::ErrorKind;
use crate::markdown::inline;
use crate::project::knowledge::SharedHandoffs;
use crate::project::{Location, Project};
use crate::sys::Changeset;
use crate::task::notes::FileNotes;
use crate::task::requests::{self, Mention, Request};
use crate::task::{Change, Effect};
use crate::text;

const MAX_LISTED: usize = 10;
const MAX_LISTED_CHARS: usize = 72;

/// Closes the requests that `changes` name, and returns the changes that are left for the task's own files.
pub fn close_named(
    project: &Project,
    location: &Location,
    changes: &[Change],
    editor: &mut Editor,
    changeset: &mut Changeset,
) -> Result<Vec<Change>> {
    if !changes.iter().any(may_close) {
        return Ok(changes.to_vec());
    }
    let vocabulary = &project.config.sections;
    let logs = SharedHandoffs::read(project).logs_of(project, location);
    let open = requests::open(&logs, vocabulary);
    let mut closed = Vec::new();
    let mut left = Vec::new();
    for change in changes {
        if let Change::RemoveNote(words) = change {
            let notes = editor.notes_holding(words);
            if let Some(request) = choose(&open, &notes, words)? {
                closed.push(request.key());
                let text = request.text.clone();
                editor.receipt.effects.push(Effect::RequestClosed { text });
                // A note that says the same is the same request, and goes with it.
                if !notes.iter().any(|note| text::key(note) == request.key()) {
                    continue;
                }
            }
        }
        left.push(change.clone());
    }

    for log in &logs {
        let (doc, shown) = (&log.file.doc, &log.file.path);
        let notes = FileNotes::new(doc, vocabulary);
        let mentions = log
            .blocks
            .iter()
            .flat_map(|block| requests::mentions(&notes, block.sections(doc)));
        // Two branches may each have asked. An older mention without a box has lapsed, and stays as history.
        let is_open = |mention: &Mention| {
            !mention.is_closed && (mention.mark.is_some() || open.iter().any(|open| open.mention == *mention))
        };
        let edits: Vec<_> = mentions
            .filter(|mention| closed.contains(&mention.key()) && is_open(mention))
            .map(|mention| mention.closing(doc))
            .collect();
        if !edits.is_empty() {
            let after = doc.apply(edits).with_context(|| format!("cannot change {shown}"))?;
            changeset.write(project.dir.join(shown), shown, Some(doc), &after)?;
        }
    }
    Ok(left)
}

pub fn may_close(change: &Change) -> bool {
    matches!(change, Change::RemoveNote(_))
}

/// The request that `words` spell in full, or else the only one that holds them, if none of the `notes` does too.
fn choose<'r>(open: &'r [Request], notes: &[String], words: &str) -> Result<Option<&'r Mention>> {
    let wanted = text::key(&inline::plain(words));
    let mut holding: Vec<&Mention> = open.iter().map(|request| &request.mention).collect();
    holding.retain(|request| !wanted.is_empty() && text::has_phrase(&request.key(), &wanted));
    if let Some(&spelled) = holding.iter().find(|request| request.key() == wanted) {
        return Ok(Some(spelled));
    }
    match holding[..] {
        [] => return Ok(None),
        [only] if notes.iter().all(|note| text::key(note) == only.key()) => return Ok(Some(only)),
        _ => {}
    }
    let all = holding.iter().map(|request| &request.text).chain(notes);
    let listed: Vec<String> = all
        .take(MAX_LISTED)
        .map(|one| format!("{:?}", text::shorten(one, MAX_LISTED_CHARS)))
        .collect();
    Err(ErrorKind::Ambiguous.error(
        format!("several requests or notes hold {words:?}:\n  {}", listed.join("\n  ")),
        "nothing was written; give all of the request's words, or a phrase that only one of them has",
    ))
}
