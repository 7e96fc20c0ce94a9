//! Chooses and ranks the lessons that apply to some files. Only a shared file ties a lesson, never its words.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::files::{ByName, ends_with, file_name};
use super::{Lesson, LessonKind, Source, headline, identity};

/// A file that more tasks than this touch ties nothing, unless they are a small share of all.
const FEW_TASKS: usize = 4;
/// That share is one in this many.
const SMALL_SHARE: usize = 10;
/// A task with no more files than this is about each of them.
const FEW_FILES: usize = 10;
/// Any task is about a set of files that holds one in this many of its own.
const LARGE_OVERLAP: usize = 4;

pub struct Query<'a> {
    /// From the project's folder, or as a task's notes spell them.
    pub files: &'a [String],
    /// The task at hand. Its own lessons are not picked, and neither are those that it repeats.
    pub own: Option<&'a Source>,
    /// Leaves out the lessons that apply only through their task's key files.
    pub named_only: bool,
    /// Whether several of the project's files have a path that ends so. Asked only when a tie rests on such an end.
    pub is_ambiguous: &'a dyn Fn(&str) -> bool,
}

/// Every lesson that applies, the most needed first. `sources` may include the task at hand.
pub fn pick<'s>(sources: &'s [Source], query: &Query) -> Vec<&'s Lesson> {
    let others: Vec<&Source> = sources.iter().filter(|source| Some(*source) != query.own).collect();
    let ties = Ties::new(&others, query);
    let mut tied = Vec::new();
    for source in &others {
        let shared = if query.named_only {
            0
        } else {
            ties.count(&source.key_files)
        };
        let by_key_files = LazyCell::new(|| ties.strength(&source.key_files));
        for lesson in &source.lessons {
            let strength = if !lesson.names.is_empty() {
                ties.strength(&lesson.names)
            } else if shared > 0 && is_same_work(lesson.kind, shared, source.key_files.len(), query.files.len()) {
                *by_key_files
            } else {
                0.0
            };
            if strength > 0.0 {
                tied.push((lesson, strength));
            }
        }
    }
    if tied.is_empty() {
        return Vec::new();
    }
    tied.sort_by(|(a, a_strength), (b, b_strength)| {
        (a.names.is_empty().cmp(&b.names.is_empty()))
            .then(b_strength.total_cmp(a_strength))
            .then((Reverse(&a.date), a.kind).cmp(&(Reverse(&b.date), b.kind)))
    });
    let all = || others.iter().copied().chain(query.own);
    let retired = LatestDates::new(all(), |source| &source.retired);
    let decided = LatestDates::new(all(), |source| &source.decided);
    let mut said = HashSet::new();
    if let Some(own) = query.own {
        said.extend(own.lessons.iter().map(|lesson| identity(&lesson.text)));
        said.extend(&own.decided);
    }
    let is_over = |lesson: &Lesson| {
        let is_undone = match lesson.kind {
            LessonKind::DeadEnd => decided.has_since(headline(&lesson.text), lesson.date.as_deref()),
            LessonKind::DecisionRecord => retired.has(headline(&lesson.text)) && lesson.names.is_empty(),
            LessonKind::Pin | LessonKind::Constraint => false,
        };
        // A strike names the very lesson, so it counts unless the lesson is surely newer.
        is_undone || retired.has_since(&lesson.text, lesson.earliest.as_deref())
    };
    let lessons = tied.into_iter().map(|(lesson, _)| lesson);
    lessons
        .filter(|lesson| !is_over(lesson) && said.insert(identity(&lesson.text)))
        .collect()
}

/// How many of so many tasks may touch a file that still ties a lesson.
pub fn max_tasks_for_tie(all_tasks: usize) -> usize {
    FEW_TASKS.max(all_tasks / SMALL_SHARE)
}

/// Whether two tasks, with these numbers of files, share enough of them for a lesson that names none.
fn is_same_work(kind: LessonKind, shared: usize, earlier: usize, later: usize) -> bool {
    let is_large_part = |files: usize| shared * LARGE_OVERLAP >= files;
    let is_about_them = |files: usize| files <= FEW_FILES || is_large_part(files);
    match kind {
        // Many a constraint only limits its own task, so it takes more to carry one over.
        LessonKind::Constraint => is_about_them(earlier) && is_large_part(later),
        LessonKind::DeadEnd | LessonKind::Pin | LessonKind::DecisionRecord => {
            is_about_them(earlier) && is_about_them(later)
        }
    }
}

impl Lesson {
    /// Those of its whole text and of its headline, by which other notes retire the lesson or take it up.
    pub fn identities(&self) -> [u64; 2] {
        [identity(&self.text), identity(headline(&self.text))]
    }
}

/// When each of some notes was last written, by its `identity`.
struct LatestDates<'s>(HashMap<u64, Option<&'s str>>);

impl<'s> LatestDates<'s> {
    fn new(sources: impl Iterator<Item = &'s Source>, notes: fn(&Source) -> &Vec<u64>) -> Self {
        let mut dates = HashMap::new();
        for source in sources {
            for &note in notes(source) {
                let latest: &mut Option<&str> = dates.entry(note).or_default();
                *latest = source.date.as_deref().max(*latest);
            }
        }
        Self(dates)
    }

    fn has(&self, words: &str) -> bool {
        self.0.contains_key(&identity(words))
    }

    /// Whether these words were written, and not before that day as far as the dates tell.
    fn has_since(&self, words: &str, day: Option<&str>) -> bool {
        let latest = self.0.get(&identity(words));
        latest.is_some_and(|date| date.is_none() || *date >= day)
    }
}

/// The files of a query that can tie a lesson.
struct Ties<'a> {
    wanted: ByName<'a>,
    /// Every path of any task that has the name of a wanted file.
    known: ByName<'a>,
    /// How many tasks touch each wanted file.
    task_counts: HashMap<&'a str, usize>,
    max_tasks: usize,
    is_ambiguous: &'a dyn Fn(&str) -> bool,
}

impl<'a> Ties<'a> {
    fn new(sources: &[&'a Source], query: &Query<'a>) -> Self {
        let wanted = ByName::new(query.files);
        // Many tasks touch the same few paths, and each of those is compared with the wanted files once.
        let mut tasks_by_path: HashMap<&String, Vec<usize>> = HashMap::new();
        for (number, source) in sources.iter().enumerate() {
            for path in &source.files {
                tasks_by_path.entry(path).or_default().push(number);
            }
        }
        let mut namesakes: Vec<&String> = query.files.iter().collect();
        let mut tasks_by_file: HashMap<&str, Vec<usize>> = HashMap::new();
        for (path, tasks) in tasks_by_path {
            let candidates = wanted.namesakes(path);
            if !candidates.is_empty() {
                namesakes.push(path);
            }
            for file in candidates.iter().filter(|file| shared_end(path, file).is_some()) {
                tasks_by_file.entry(file).or_default().extend(&tasks);
            }
        }
        let mut task_counts = HashMap::new();
        for (file, mut tasks) in tasks_by_file {
            tasks.sort_unstable();
            tasks.dedup();
            task_counts.insert(file, tasks.len());
        }
        let tasks = sources.iter().filter(|source| !source.files.is_empty()).count();
        Self {
            known: ByName::new(namesakes),
            wanted,
            task_counts,
            max_tasks: max_tasks_for_tie(tasks),
            is_ambiguous: query.is_ambiguous,
        }
    }

    /// Zero if none of `paths` ties. A file counts for more, the fewer tasks touch it.
    fn strength(&self, paths: &[String]) -> f64 {
        let mut strength = 0.0;
        for path in paths {
            for file in self.wanted.namesakes(path) {
                let tasks = self.task_counts.get(file).copied().unwrap_or(1);
                if tasks <= self.max_tasks && self.is_same_file(path, file) {
                    strength += 1.0 / tasks as f64;
                }
            }
        }
        strength
    }

    /// How many of `paths` tie.
    fn count(&self, paths: &[String]) -> usize {
        let ties = |path: &&String| self.strength(std::slice::from_ref(*path)) > 0.0;
        paths.iter().filter(ties).count()
    }

    fn is_same_file(&self, path: &str, file: &str) -> bool {
        let Some(end) = shared_end(path, file) else {
            return false;
        };
        let is_spelled_alike = path == file && file_name(path) != path;
        is_spelled_alike || self.known.sole_reading(end).is_some() && !(self.is_ambiguous)(end)
    }
}

/// The shorter of two paths, if the longer ends in it.
fn shared_end<'p>(a: &'p str, b: &'p str) -> Option<&'p str> {
    if ends_with(a, b) {
        Some(b)
    } else {
        ends_with(b, a).then_some(a)
    }
}
