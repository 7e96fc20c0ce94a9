//! `check`: runs the rules over the tasks, and fixes what needs no judgement.

use std::collections::HashSet;

use anyhow::{Result, anyhow};

use super::Context;
use crate::advice::{Call, Operation, Value};
use crate::check::{self, ArchiveReason, CheckSettings, Finding, Severity, Subject, Verdict};
use crate::project::history::for_check::{ProjectHistory, TaskHistory};
use crate::project::revise::Revision;
use crate::project::{Location, discover, listing};
use crate::sys::{parallel, read};
use crate::task::Receipt;

pub struct CheckRequest {
    /// Names or paths. None means every active task.
    pub tasks: Vec<String>,
    /// Only what the changes since the merge base with this revision answer for.
    pub since: Option<String>,
    /// Overrides the configuration's.
    pub max_age_days: Option<u32>,
    /// Warnings fail the check too.
    pub strict: bool,
    pub fix: bool,
}

#[derive(Default)]
pub struct Checked {
    pub findings: Vec<Finding>,
    pub task_count: usize,
    pub errors: usize,
    pub warnings: usize,
    pub failed: bool,
    pub fixes: Vec<TaskFix>,
    /// What was skipped, and why.
    pub notes: Vec<String>,
    pub shortcuts: Vec<Shortcut>,
}

pub struct TaskFix {
    pub task: String,
    /// What was written, or why nothing could be.
    pub receipt: Result<Receipt>,
}

/// One call that resolves many findings.
pub struct Shortcut {
    pub purpose: String,
    pub call: Call,
}

struct Examined<'a> {
    location: &'a Location,
    /// `None` for a task that `since` leaves out.
    verdict: Option<Verdict>,
}

impl Examined<'_> {
    fn fixable_count(&self) -> usize {
        self.verdict.as_ref().map_or(0, Verdict::fixable_count)
    }
}

struct Checker<'a> {
    context: &'a Context,
    request: &'a CheckRequest,
    settings: CheckSettings<'a>,
}

pub fn run(context: &Context, request: &CheckRequest) -> Result<Checked> {
    if request.tasks.is_empty() {
        context.project.require_root(&context.env)?;
    }
    let checker = Checker::new(context, request);
    let mut checked = Checked::default();

    let history = checker.start_history()?;
    let locations = checker.select_tasks(&mut checked)?;
    let mut tasks = parallel::map(&locations, |location| checker.examine(&history, location))
        .into_iter()
        .zip(&locations)
        .map(|(verdict, location)| Examined { location, verdict })
        .collect::<Vec<_>>();
    let gaps = history.gaps()?;
    if request.fix {
        checked.fixes = checker.fix_all(&history, &mut tasks)?;
    }

    // Archiving comes first: a fix is a change, and makes a stale task look fresh.
    let shortcuts = [archive_shortcut(&tasks), fix_shortcut(request, &tasks)];
    checked.shortcuts = shortcuts.into_iter().flatten().collect();
    for verdict in tasks.into_iter().filter_map(|task| task.verdict) {
        checked.add(verdict);
    }
    checked.notes.extend(gaps);
    checked.failed = checked.errors > 0
        || (request.strict && checked.warnings > 0)
        || checked.fixes.iter().any(|fix| fix.receipt.is_err());
    Ok(checked)
}

impl<'a> Checker<'a> {
    fn new(context: &'a Context, request: &'a CheckRequest) -> Self {
        let config = &context.project.config;
        let settings = CheckSettings {
            today: context.env.today(),
            max_age_days: request.max_age_days.unwrap_or(config.check.max_age_days),
            max_doing_days: config.check.max_doing_days,
            severities: &config.check.rules,
            vocabulary: &config.sections,
        };
        Self {
            context,
            request,
            settings,
        }
    }

    fn start_history(&self) -> Result<ProjectHistory<'a>> {
        let context = self.context;
        ProjectHistory::start(
            &context.env,
            &context.project,
            self.request.since.as_deref(),
            context.spelling,
        )
    }

    /// The tasks to examine. What is left out, or cannot even be listed, goes into `checked`.
    fn select_tasks(&self, checked: &mut Checked) -> Result<Vec<Location>> {
        let mut tasks = if self.request.tasks.is_empty() {
            self.active_tasks(checked)?
        } else {
            self.named_tasks(checked)?
        };
        for task in &mut tasks {
            // In advice, such a name would be taken for an option.
            if task.name.starts_with('-') {
                task.typed_as = Some(self.context.project.display_path(&task.identity()));
            }
        }
        Ok(tasks)
    }

    fn active_tasks(&self, checked: &mut Checked) -> Result<Vec<Location>> {
        let project = &self.context.project;
        let listing = listing::list(project, false)?;
        for (folder, why) in listing.unreadable {
            let path = project.display_path(&folder.dir);
            checked.add(Verdict::unreadable(&folder.name, path, &anyhow!(why), &self.settings));
        }
        Ok(listing.tasks)
    }

    fn named_tasks(&self, checked: &mut Checked) -> Result<Vec<Location>> {
        let mut tasks = Vec::new();
        let mut seen = HashSet::new();
        for name in &self.request.tasks {
            let task = discover::named(&self.context.env, &self.context.project, name)?;
            if !seen.insert((task.identity(), task.loose)) {
                continue;
            }
            if task.archived {
                checked
                    .notes
                    .push(format!("{} is archived, and was not checked", task.name));
            } else {
                tasks.push(task);
            }
        }
        Ok(tasks)
    }

    /// `None` for a task that `since` leaves out. Only the verdict is kept, so memory does not grow with the files.
    fn examine(&self, history: &ProjectHistory, location: &Location) -> Option<Verdict> {
        let project = &self.context.project;
        let task_history = TaskHistory::new(history, location);
        let task = match location.load(project) {
            Ok(task) => task,
            Err(_) if self.request.since.is_some() && !task_history.has_own_file_in_range() => return None,
            Err(error) => {
                let unreadable = location.paths().find(|path| read::document(path, "").is_err());
                let file = project.display_path(&unreadable.unwrap_or_else(|| location.identity()));
                return Some(Verdict::unreadable(&location.name, file, &error, &self.settings));
            }
        };
        let subject = Subject::new(&task, &task_history, &self.settings);
        if !subject.is_concerned() {
            return None;
        }
        Some(check::check(&subject))
    }

    /// Fixes each task that has a fixable finding, and examines it again, so that the report is what the next run
    /// would find.
    fn fix_all(&self, history: &ProjectHistory, tasks: &mut [Examined]) -> Result<Vec<TaskFix>> {
        let fixable: Vec<&mut Examined> = tasks.iter_mut().filter(|task| task.fixable_count() > 0).collect();
        if fixable.is_empty() {
            return Ok(Vec::new());
        }
        let fixes = fixable.iter().map(|task| self.fix(history, task.location)).collect();

        // The writes have made git's status out of date.
        let fresh_history = self.start_history()?;
        let verdicts = parallel::map(&fixable, |task| self.examine(&fresh_history, task.location));
        for (task, verdict) in fixable.into_iter().zip(verdicts) {
            task.verdict = verdict;
        }
        // The gaps are the same as before, but git may have hung this time.
        fresh_history.gaps()?;
        Ok(fixes)
    }

    fn fix(&self, history: &ProjectHistory, location: &Location) -> TaskFix {
        let revision = Revision {
            env: &self.context.env,
            project: &self.context.project,
            location,
            wording: self.context.spelling,
            dry_run: false,
        };
        // The task may have changed since it was examined, so the fix is worked out again under the lock.
        let revised = revision.run(|editor, location, _| {
            let task_history = TaskHistory::new(history, location);
            let change = check::check(&Subject::new(&editor.task, &task_history, &self.settings)).into_fix();
            editor.apply(&change)
        });
        TaskFix {
            task: location.name.clone(),
            receipt: revised.map(|revised| revised.receipt),
        }
    }
}

impl Checked {
    fn add(&mut self, verdict: Verdict) {
        self.task_count += 1;
        for finding in &verdict.findings {
            if finding.severity == Severity::Error {
                self.errors += 1;
            } else {
                self.warnings += 1;
            }
        }
        self.findings.extend(verdict.findings);
        self.notes.extend(verdict.notes);
    }
}

/// One call that archives every finished or stale task, if there are several.
fn archive_shortcut(tasks: &[Examined]) -> Option<Shortcut> {
    let mut call = Call::new(Operation::Archive);
    let mut finished = 0;
    let mut stale = 0;
    for task in tasks {
        match task.verdict.as_ref().and_then(|verdict| verdict.archive_reason) {
            Some(ArchiveReason::Finished) => finished += 1,
            Some(ArchiveReason::Stale) => stale += 1,
            None => continue,
        }
        call = call.positional(Value::Text(task.location.argument().to_owned()));
    }
    if finished + stale <= 1 {
        return None;
    }
    if stale == 0 {
        return Some(Shortcut {
            purpose: format!("To archive the {finished} finished tasks"),
            call,
        });
    }
    let counts = if finished == 0 {
        format!("{stale} stale")
    } else {
        format!("{finished} finished and {stale} stale")
    };
    Some(Shortcut {
        purpose: format!("To archive the {counts} tasks, leaving out any that you still want"),
        call: call.flag("force"),
    })
}

/// The same check again with `fix`, if that would resolve anything.
fn fix_shortcut(request: &CheckRequest, tasks: &[Examined]) -> Option<Shortcut> {
    let fixable: usize = tasks.iter().map(Examined::fixable_count).sum();
    if fixable == 0 || request.fix {
        return None;
    }
    let mut call = Call::new(Operation::Check);
    if !request.tasks.is_empty() {
        for task in tasks {
            call = call.positional(Value::Text(task.location.argument().to_owned()));
        }
    }
    if let Some(revision) = &request.since {
        call = call.named("since", Value::Text(revision.clone()));
    }
    Some(Shortcut {
        purpose: format!("To fix {fixable} of the findings"),
        call: call.flag("fix"),
    })
}
