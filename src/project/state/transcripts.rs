//! The copies of transcripts that `keep_transcripts` asks for.

use std::fs::File;
use std::io;
use std::path::Path;

use super::store::Store;
use crate::project::Project;
use crate::sys::{Env, resolve};

pub fn keep_copy(env: &Env, project: &Project, transcript: &Path) -> io::Result<()> {
    let copies_to_keep = project.config.hooks.keep_transcripts;
    if copies_to_keep == 0 || !transcript.is_file() {
        return Ok(());
    }
    let mut source = File::open(transcript)?;
    let metadata = source.metadata()?;
    let store = store(project);
    let mut copy = store.open_as(&key(env.actor.session(), metadata.len()), "jsonl")?;
    copy.set_permissions(metadata.permissions())?;
    io::copy(&mut source, &mut copy)?;
    store.prune(copies_to_keep);
    Ok(())
}

/// Deletes the copies of one session or, with `None`, of all.
pub fn forget(project: &Project, session: Option<&str>) -> io::Result<()> {
    let store = store(project);
    store.remove_files(|file| {
        // A repository could ship a link to have some other folder emptied.
        let is_in_place = resolve(file).is_ok_and(|real| real == file);
        let length = file.metadata().map(|file| file.len()).unwrap_or_default();
        is_in_place && (session.is_none() || store.is_file_of(&key(session, length), file))
    })
}

fn store(project: &Project) -> Store {
    Store::in_project(project, "transcripts")
}

/// A transcript only grows, so its length tells one compaction's copy from the next.
fn key(session: Option<&str>, length: u64) -> String {
    format!("{session:?} {length}")
}
