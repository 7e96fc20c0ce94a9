//! The lessons of all tasks and decision records, for some files.
//!
//! A cache says which places are worth reading. It holds no lesson's words, so whatever is returned has just been read
//! from its file.

mod index;
mod outline;
mod place;
mod stamp;

use std::cell::LazyCell;
use std::path::Path;

use self::index::{Check, Index};
use self::place::Place;
use super::state::sessions::{self, KnownLessons, Session};
use super::{Location, Project, adrs, layout};
use crate::git::Git;
use crate::lesson::{self, Lesson, Query, Source};
use crate::sys::Env;
use crate::task::Task;

/// Places are read in rounds, since what they say may turn out to be retired or said already.
const MAX_ROUNDS: usize = 6;
const MAX_FOR_TASK: usize = 5;
const MAX_TOLD: usize = 200;

struct Search<'a> {
    files: &'a [String],
    /// The identity of the task whose own lessons are not wanted, and what it says.
    own: Option<(&'a str, &'a dyn Fn() -> Source)>,
    named_only: bool,
    is_wanted: &'a dyn Fn(&Lesson) -> bool,
    most: usize,
}

/// The first few lessons of other tasks and of decision records that apply to a task's files.
pub fn for_task(env: &Env, project: &Project, location: &Location, task: &Task) -> Vec<Lesson> {
    let identity = sessions::identity(project, location);
    let own = lesson::of_task(task, &project.config.sections);
    let is_held = lesson::is_held_by(task);
    let search = Search {
        files: &own.work_files,
        own: Some((&identity, &|| own.clone())),
        named_only: false,
        is_wanted: &|lesson| !is_held(lesson),
        most: MAX_FOR_TASK,
    };
    let index = Index::current(env, project, Check::AtBrief, Some(&identity));
    index
        .and_then(|index| find(project, index, &search))
        .unwrap_or_default()
}

/// The first `most` lessons that name one of the files, or `None` if nothing names even a namesake. `known_task` is the
/// identity of a task whose notes the reader has.
pub fn naming(
    env: &Env,
    project: &Project,
    files: &[String],
    known_task: Option<&str>,
    is_wanted: &dyn Fn(&Lesson) -> bool,
    most: usize,
) -> Option<Vec<Lesson>> {
    let read_own = || Place::Task(known_task.unwrap_or_default().to_owned()).read(project);
    let search = Search {
        files,
        own: known_task.map(|identity| (identity, &read_own as &dyn Fn() -> Source)),
        named_only: true,
        is_wanted,
        most,
    };
    find(
        project,
        Index::current(env, project, Check::AtEdit, known_task)?,
        &search,
    )
}

/// Notices any change to any notes, which the quicker checks of a large project may miss.
pub fn refresh(env: &Env, project: &Project) {
    if let Some(mut index) = Index::stored(env, project)
        && !index.holds(project, Check::Full, None)
    {
        Index::discard(env, project);
    }
}

/// After an agent has edited any file.
pub fn after_edit(env: &Env, project: &Project, file: &Path) {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    if layout::role_of(&name).is_some() || adrs::number(&name).is_some() {
        after_change(env, project, file);
    }
}

/// After a change to a file of notes, or to the task with this identity.
pub fn after_change(env: &Env, project: &Project, path: &Path) {
    if let Some(mut index) = Index::stored(env, project)
        && !index.always_checks(&project.path_text(path))
    {
        Index::discard(env, project);
    }
}

/// Remembers that the caller's session was given these lessons, so that none is remarked on later.
pub fn mark_quoted(env: &Env, project: &Project, quoted: &[Lesson]) {
    if !quoted.is_empty() {
        Session::update(env, project, |session| {
            for lesson in quoted {
                mark_told(&mut session.lessons, lesson);
            }
        });
    }
}

pub fn was_told(known: &KnownLessons, lesson: &Lesson) -> bool {
    known.told.contains(&lesson.identities()[0])
}

pub fn mark_told(known: &mut KnownLessons, lesson: &Lesson) {
    if !was_told(known, lesson) {
        let told = &mut known.told;
        told.push(lesson.identities()[0]);
        told.drain(..told.len().saturating_sub(MAX_TOLD));
    }
}

/// Ranks sketches of all places, and reads those that come first, until the first lessons are all real.
fn find(project: &Project, mut index: Index, search: &Search) -> Option<Vec<Lesson>> {
    let mut mentions = index.mentions(search.files)?;
    if search.named_only && mentions.iter().all(|mention| mention.named_by.is_empty()) || mentions.is_empty() {
        return None;
    }
    // The commonest files would take the most sketches, all to no end.
    let places_with_files = index.places_with_files();
    if mentions.iter().all(|mention| mention.is_too_common(places_with_files)) {
        return Some(Vec::new());
    }
    mentions.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    let summaries = index.summaries(&mentions)?;
    let mut sources = outline::sketches(&summaries, &mentions, places_with_files);
    let places: Vec<Place> = summaries.into_values().map(|summary| summary.place).collect();
    if let Some((identity, _)) = search.own
        && let own = Place::Task(identity.to_owned())
        && let Some(number) = places.iter().position(|place| *place == own)
    {
        sources[number] = Source::default();
    }
    if sources.iter().all(|source| source.lessons.is_empty()) {
        return Some(Vec::new());
    }
    let own = search.own.map(|(_, read)| read());
    let project_files = LazyCell::new(|| listed_files(project));
    let query = Query {
        files: search.files,
        own: own.as_ref(),
        named_only: search.named_only,
        is_ambiguous: &|end| {
            let mut namesakes = project_files.split('\0').filter(|file| lesson::ends_with(file, end));
            namesakes.nth(1).is_some()
        },
    };
    let mut first: Vec<Lesson> = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let ranked = lesson::pick(&sources, &query).into_iter();
        let wanted = ranked.filter(|lesson| outline::stands_for(lesson).is_some() || (search.is_wanted)(lesson));
        first = wanted.take(search.most).cloned().collect();
        let unread: Vec<usize> = first.iter().filter_map(outline::stands_for).collect();
        if unread.is_empty() {
            break;
        }
        for number in unread {
            sources[number] = places[number].read(project);
        }
    }
    first.retain(|lesson| outline::stands_for(lesson).is_none());
    Some(first)
}

/// The files that git tracks or would, each ended by a NUL.
fn listed_files(project: &Project) -> String {
    let list = |git: Git| git.ask(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    Git::around(&project.dir).and_then(list).unwrap_or_default()
}
