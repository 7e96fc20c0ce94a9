//! One task's part of a report.

use jiff::Timestamp;
use serde::Serialize;

use crate::brief::Attention;
use crate::handoff::HandoffSummary;
use crate::ops::Context;
use crate::ops::view::ItemView;
use crate::project::Location;
use crate::project::history::for_report::Tick;
use crate::report::{Changes, Diagnosis, notes};
use crate::task::{Counts, Status, Task, TaskKind};
use crate::text;

/// What became of a task in the period.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Movement {
    Created,
    Changed,
    Deleted,
    Unchanged,
    /// There is no earlier version to compare with.
    Unknown,
}

#[derive(Serialize)]
pub struct TaskReport {
    pub name: String,
    pub dir: String,
    pub change: Movement,
    #[serde(skip)]
    pub was_only_archived: bool,
    /// Why the task could not be read.
    pub error: Option<String>,
    /// Where each file's first merge conflict starts. What stands in one is not quoted.
    pub conflicts: Vec<String>,
    pub then: Option<Progress>,
    pub now: Option<Progress>,
    pub goal: Option<String>,
    /// Only for a bug that is finished or archived.
    pub diagnosis: Option<Diagnosis>,
    #[serde(flatten)]
    pub attention: Attention,
    #[serde(flatten)]
    pub news: News,
    /// Those of the period.
    pub handoffs: HandoffSummary,
    pub next: Option<ItemView>,
}

#[derive(Clone, Serialize)]
pub struct Progress {
    pub name: String,
    pub status: Status,
    pub counts: Counts,
}

#[derive(Default, Serialize)]
pub struct News {
    pub done: Vec<DoneItem>,
    pub started: Vec<ListedItem>,
    pub reopened: Vec<ListedItem>,
    pub unblocked: Vec<ListedItem>,
    pub added: Vec<ListedItem>,
    pub dropped: Vec<ListedItem>,
    pub removed: Vec<ListedItem>,
    pub reworded: Vec<RewordedItem>,
    pub decisions: Vec<String>,
    pub superseded: Vec<String>,
    pub dead_ends: Vec<String>,
    pub state: Option<String>,
    pub next_steps: Option<String>,
    pub state_predates_ticks: bool,
    pub next_steps_predate_ticks: bool,
}

#[derive(Serialize)]
pub struct ListedItem {
    #[serde(flatten)]
    pub view: ItemView,
    /// The outermost item that this one is nested in.
    #[serde(skip)]
    pub part_of: Option<ItemName>,
}

pub struct ItemName {
    id: String,
    text: String,
}

impl ListedItem {
    fn new(task: &Task, index: usize) -> Option<Self> {
        /// Every part repeats its item's text, so a very long one would multiply.
        const MAX_CHARS: usize = 400;
        let items = &task.checklist.items;
        let parents = std::iter::successors(items[index].parent, |&parent| items[parent].parent);
        Some(Self {
            view: ItemView::new(task, &items[index])?,
            part_of: parents.last().map(|outermost| ItemName {
                id: items[outermost].id.clone(),
                text: text::shorten(&items[outermost].text, MAX_CHARS),
            }),
        })
    }

    /// The id and the text of the item that this one is a part of, or else its own.
    pub fn outermost(&self) -> (&str, &str) {
        match &self.part_of {
            Some(whole) => (&whole.id, &whole.text),
            None => (&self.view.id, &self.view.text),
        }
    }
}

#[derive(Serialize)]
pub struct DoneItem {
    #[serde(flatten)]
    pub item: ListedItem,
    #[serde(flatten)]
    pub credit: Credit,
}

#[derive(Default, Serialize)]
pub struct Credit {
    pub by: Option<String>,
    pub date: Option<String>,
    pub commit: Option<String>,
    pub uncommitted: bool,
}

#[derive(Serialize)]
pub struct RewordedItem {
    #[serde(flatten)]
    pub item: ItemView,
    pub was: String,
}

impl TaskReport {
    /// What is known without the task's files.
    pub fn bare(context: &Context, location: &Location, change: Movement) -> Self {
        Self {
            name: location.name.clone(),
            dir: context.project.display_path(&location.dir),
            change,
            was_only_archived: false,
            error: None,
            conflicts: Vec::new(),
            then: None,
            now: None,
            goal: None,
            diagnosis: None,
            attention: Attention::default(),
            news: News::default(),
            handoffs: HandoffSummary::default(),
            next: None,
        }
    }

    /// Where the task stands now.
    pub fn standing(context: &Context, location: &Location, task: &Task, change: Movement) -> Self {
        let mut report = Self::bare(context, location, change);
        report.now = Some(Progress::of(task));
        for (_, file) in task.files() {
            report
                .conflicts
                .extend(file.doc.conflict().map(|offset| file.place(offset)));
        }
        if !task.archived {
            report.next = task.next_item().and_then(|item| ItemView::new(task, item));
        }
        report
    }

    /// Adds what the task is for and, for a bug that is over, what caused it.
    pub fn introduce(&mut self, context: &Context, task: &Task) {
        let vocabulary = &context.project.config.sections;
        self.goal = notes::goal(task, vocabulary);
        if task.kind() == TaskKind::Bug && (task.archived || task.is_finished()) {
            self.diagnosis = Some(Diagnosis::of(task, vocabulary));
        }
    }
}

impl Progress {
    pub fn of(task: &Task) -> Self {
        Self {
            name: task.name.clone(),
            status: task.status(),
            counts: task.checklist.counts(),
        }
    }
}

impl News {
    /// `ticks` has one for each item in `changes.done`.
    pub fn new(context: &Context, changes: Changes, ticks: &[Tick], then: Option<&Task>, now: &Task) -> Self {
        let view = |task: &Task, index: usize| ItemView::new(task, &task.checklist.items[index]);
        let views = |task: &Task, indices: &[usize]| {
            indices
                .iter()
                .filter_map(|&index| ListedItem::new(task, index))
                .collect()
        };
        let done = changes.done.iter().zip(ticks).filter_map(|(&index, &tick)| {
            Some(DoneItem {
                item: ListedItem::new(now, index)?,
                credit: Credit::of(context, tick),
            })
        });
        let reworded = changes.reworded.iter().filter_map(|pair| {
            Some(RewordedItem {
                item: view(now, pair.later)?,
                was: view(then?, pair.earlier)?.text,
            })
        });
        Self {
            done: done.collect(),
            started: views(now, &changes.started),
            reopened: views(now, &changes.reopened),
            unblocked: views(now, &changes.unblocked),
            added: views(now, &changes.added),
            dropped: views(now, &changes.dropped),
            removed: then.map_or_else(Vec::new, |then| views(then, &changes.removed)),
            reworded: reworded.collect(),
            decisions: changes.decisions,
            superseded: changes.superseded,
            dead_ends: changes.dead_ends,
            state: changes.state,
            next_steps: changes.next_steps,
            ..Self::default()
        }
    }
}

impl Credit {
    fn of(context: &Context, tick: Tick) -> Self {
        let Tick::Committed(commit) = tick else {
            return Self {
                uncommitted: matches!(tick, Tick::Uncommitted),
                ..Self::default()
            };
        };
        let zone = context.env.now().time_zone();
        let time = Timestamp::from_second(commit.authored).ok();
        Self {
            by: Some(commit.author.to_string()),
            date: time.map(|time| zone.to_datetime(time).date().to_string()),
            commit: Some(commit.id.to_string()),
            uncommitted: false,
        }
    }
}
