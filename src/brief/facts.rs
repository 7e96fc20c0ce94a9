//! What is known beyond the task's own files, and the lines that say it.

use super::age::Age;
use super::checklist::Progress;
use super::condense::one_line;
use super::draft::{Draft, Entry, Form};
use super::notes::Reader;
use super::places::Place;
use super::rank::{self, NEVER, Part, Rank};
use crate::task::TaskFile;
use crate::task::handoffs::Handoff;
use crate::text::{plural, shorten};
use crate::vocabulary::{Topic, Vocabulary};

#[derive(Default)]
pub struct Facts {
    /// The task's folder, as it is shown.
    pub dir: String,
    /// The names of its other files.
    pub extras: Vec<String>,
    /// The other live tasks, where this one was a guess among them.
    pub other_live_tasks: Vec<String>,
    pub warnings: Vec<String>,
    pub pins: Vec<TaskFile>,
    pub handoff: Option<QuotedHandoff>,
    pub repositories: Vec<Repository>,
    /// What hooks saw edited since the notes were saved.
    pub edited: Vec<String>,
    /// Where the project's knowledge is, a line for each place.
    pub pointers: Vec<String>,
    /// The path-scoped rules and nested `CLAUDE.md` files that cover the task's files.
    pub rules: Vec<TaskFile>,
}

/// A handoff, and the file that holds it.
pub struct QuotedHandoff {
    pub file: TaskFile,
    pub block: Handoff,
    /// The notes were saved after it, so its next steps no longer hold.
    pub is_superseded: bool,
}

#[derive(Debug, Default)]
pub struct Repository {
    /// Where it is, for one of a workspace's.
    pub folder: Option<String>,
    pub branch: Option<String>,
    /// The rebase or bisect that is under way.
    pub operation: Option<&'static str>,
    pub head: Head,
    /// The newest first.
    pub commits: Vec<Commit>,
    /// The notes are as a commit left them, so their files' times may be those of a checkout.
    pub has_committed_notes: bool,
    pub commits_since_notes: usize,
    /// The count stopped there.
    pub or_more: bool,
    /// Uncommitted files that changed after the notes did.
    pub edited: Vec<String>,
    /// The other uncommitted files.
    pub uncommitted: Vec<String>,
    /// Why git did not list the commits or the uncommitted files.
    pub failure: Option<String>,
    pub timed_out: bool,
}

/// The commit that is checked out.
#[derive(Debug, Default, PartialEq, Eq)]
pub enum Head {
    #[default]
    Unknown,
    /// The branch has no commit yet.
    Unborn,
    At(String),
}

#[derive(Debug)]
pub struct Commit {
    pub hash: String,
    pub subject: String,
}

pub fn add<'a>(draft: &mut Draft<'a>, facts: &'a Facts, vocabulary: &Vocabulary, progress: &Progress) {
    let whole = |file: &TaskFile, part| vec![Place::within(part); file.doc.sections().len()];
    for file in &facts.pins {
        let path = one_line(&file.path);
        let name = draft.add(Entry {
            tail: ":",
            form: Form::Whole,
            ..Entry::new(Part::Pinned, &path, NEVER)
        });
        Reader::new(draft, file, whole(file, Part::Pinned), vocabulary, progress).quote(
            0,
            name,
            Part::Pinned.pace().first,
        );
    }
    if let Some(QuotedHandoff {
        file,
        block,
        is_superseded: overtaken,
    }) = &facts.handoff
    {
        let age = if *overtaken { ", older than the notes" } else { "" };
        let text = one_line(&format!(
            "Of {}{age}, from {}",
            block.date,
            file.place(block.range.start)
        ));
        let date = draft.add(Entry {
            tail: ":",
            form: Form::Whole,
            hang: 0,
            ..Entry::new(Part::Handoff, &text, NEVER)
        });
        let mut places = whole(file, Part::Handoff);
        for index in file.doc.sections()[block.section].nested.clone() {
            let section = &file.doc.sections()[index];
            let topic = vocabulary
                .topic(&section.title)
                .or(section.parent.and_then(|parent| places[parent].topic));
            places[index].topic = topic;
            places[index].part.take_if(|_| *overtaken && topic == Some(Topic::Next));
        }
        places
            .iter_mut()
            .filter(|_| *overtaken)
            .for_each(|place| place.age = Age::Overtaken);
        let first = Part::Handoff.pace().first + if *overtaken { rank::BYGONE } else { 0. };
        Reader::new(draft, file, places, vocabulary, progress).quote(block.section, date, first);
    }
    recent_work(draft, facts);
    let pace = Part::Knowledge.pace();
    for (position, pointer) in facts.pointers.iter().enumerate() {
        let rank = pace.first + rank::later(pace.step, position);
        draft.add(Entry {
            marker: "- ",
            ..Entry::new(Part::Knowledge, &one_line(pointer), rank)
        });
    }
    for file in &facts.rules {
        // A compaction may have dropped the rule, and then this name is the only trace of it.
        let (path, tail) = (one_line(&file.path), " covers this task's files");
        let entry = Entry::new(Part::Knowledge, &path, Part::Blockers.pace().first);
        let name = draft.add(Entry {
            marker: "- ",
            tail,
            form: Form::Whole,
            ..entry
        });
        Reader::new(draft, file, whole(file, Part::Knowledge), vocabulary, progress).quote(0, name, rank::RULE_TEXT);
    }
}

fn recent_work(draft: &mut Draft, facts: &Facts) {
    let pace = Part::Recent.pace();
    for (position, repository) in facts.repositories.iter().enumerate() {
        let rank = pace.first + rank::later(pace.step, position);
        let mut text = match &repository.branch {
            Some(branch) => format!("Branch {}", shorten(branch, 80)),
            None if repository.head == Head::Unknown => "Branch unknown".to_owned(),
            None => "Detached HEAD".to_owned(),
        };
        text.extend(repository.folder.iter().map(|folder| format!(" in {folder}")));
        let commits = repository
            .commits
            .iter()
            .map(|commit| format!("{} {}", commit.hash, shorten(&commit.subject, 80)));
        let commits: Vec<_> = commits.collect();
        if !commits.is_empty() {
            text = format!("{text}: {}", commits.join("; "));
        }
        let lead = text.find(": ").map_or(0, |at| at + 1);
        draft.add(Entry {
            lead,
            ..Entry::new(Part::Recent, &one_line(&text), rank + pace.step)
        });
        let place = repository
            .folder
            .as_ref()
            .map(|folder| format!(" in {folder}"))
            .unwrap_or_default();
        let mut say = |text: String| {
            draft.add(Entry {
                form: Form::Whole,
                ..Entry::new(Part::Recent, &one_line(&text), rank)
            })
        };
        if repository.commits_since_notes > 0 {
            let least = if repository.or_more { "at least " } else { "" };
            let commits = plural(repository.commits_since_notes, "commit");
            say(format!(
                "The notes are behind: {least}{commits}{place} since they were saved."
            ));
        }
        if let Some(operation) = repository.operation {
            say(format!("A {operation} is under way{place}."));
        }
        if repository.timed_out {
            say(format!(
                "Git did not answer in time{place}, so commits or uncommitted files are missing here."
            ));
        } else if let Some(reason) = &repository.failure {
            say(format!("Commits or uncommitted files{place} are unknown ({reason})."));
        }
    }
    let mut edited: Vec<&String> = facts
        .edited
        .iter()
        .chain(facts.repositories.iter().flat_map(|one| &one.edited))
        .collect();
    edited.sort_unstable();
    edited.dedup();
    let uncommitted = facts.repositories.iter().flat_map(|one| &one.uncommitted);
    let uncommitted: Vec<_> = uncommitted.filter(|file| edited.binary_search(file).is_err()).collect();
    list(
        draft,
        Part::Recent,
        "Edited since the notes were saved",
        &edited,
        pace.first,
    );
    let label = if edited.is_empty() {
        "Uncommitted"
    } else {
        "Also uncommitted"
    };
    list(draft, Part::Recent, label, &uncommitted, pace.first + 2. * pace.step);
}

/// A line of names, which says how many there are where it cannot hold them all.
pub fn list(draft: &mut Draft, part: Part, label: &str, names: &[impl AsRef<str>], rank: Rank) {
    const MOST: usize = 12;
    if names.is_empty() {
        return;
    }
    let shown: Vec<_> = names.iter().take(MOST).map(AsRef::as_ref).collect();
    let more = if names.len() > MOST {
        format!(", and {} more", names.len() - MOST)
    } else {
        String::new()
    };
    let text = one_line(&format!("{label}: {}{more}", shown.join(", ")));
    draft.add(Entry {
        lead: label.len(),
        ..Entry::new(part, &text, rank)
    });
}
