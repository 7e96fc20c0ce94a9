//! Starts a task: its three files, from the templates and, if there is one, a plan.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::plan::{IncomingPlan, PlanSource, add_steps_and_key_files};
use super::view::ItemView;
use super::{Context, autosave, session_note};
use crate::advice::{Advice, Call, Operation, Value, advice};
use crate::capture::autosave::note::Note;
use crate::error::ErrorKind;
use crate::git::Git;
use crate::lesson::Lesson;
use crate::markdown::{Document, front_matter, literal};
use crate::project::revise::{Revised, Revision};
use crate::project::state::sessions::Origin;
use crate::project::state::taking_up;
use crate::project::templates::{self, Variables};
use crate::project::{Location, Project, lessons, listing, names, workflows};
use crate::sys::{Changeset, Env, write};
use crate::task::{Change, Counts, Effect, NewItem, Receipt, Role, Task, TaskFile, TaskKind};
use crate::text::visible::PrintablePath;
use crate::vocabulary::Topic;

/// The checklist that a bug starts with.
const BUG_ITEMS: [&str; 4] = ["Reproduce", "Diagnose", "Fix", "Verify"];

pub struct CreateRequest {
    /// One word or several, in any script.
    pub name: String,
    pub goal: Option<String>,
    pub kind: TaskKind,
    pub plan: Option<PlanSource>,
}

pub struct Created {
    pub task: String,
    pub location: Location,
    pub dir: String,
    /// The docs root, if this call made it.
    pub new_root: Option<String>,
    /// The files that were made.
    pub files: Vec<String>,
    /// Which captured plan was taken, if one was.
    pub captured_plan: Option<Effect>,
    pub counts: Counts,
    pub next: Option<ItemView>,
    /// What other work has learned about the task's files.
    pub lessons: Vec<Lesson>,
    pub warnings: Vec<Advice>,
    /// What to run next.
    pub next_call: Call,
}

/// Makes the files that the task lacks. Those that exist are never touched.
pub fn run(context: &Context, request: CreateRequest) -> Result<Created> {
    let Context { env, project, .. } = context;
    let plan = match request.plan {
        Some(source) => Some(IncomingPlan::load(context, source)?),
        None => None,
    };
    let location = locate(project, &request.name)?;
    let revision = Revision {
        env,
        project,
        location: &location,
        wording: context.spelling,
        dry_run: false,
    };
    let origin = Origin {
        planner: plan.as_ref().and_then(|plan| plan.planner.clone()),
        is_new: !location.dir.exists(),
    };
    let new_task = NewTask {
        context,
        note: session_note::for_new_task(context, origin.planner.as_deref()),
        revision: &revision,
        kind: request.kind,
        goal: request.goal.as_deref().map(literal::block).unwrap_or_default(),
        branch: feature_branch(env).unwrap_or_default(),
        plan: plan.as_ref().map(|plan| &plan.doc),
    };
    let revised = in_new_folder(project, &location.dir, || {
        revision.commit(&[], |location| new_task.build(location))
    })?;
    taking_up::after_creation(env, project, &location.rescan(project)?, origin);
    if let Some(plan) = &plan {
        plan.mark_used(project);
    }

    let task = revised.task;
    let next = task.next_item().and_then(|item| ItemView::new(&task, item));
    let next_call = if next.is_some() {
        Call::on_task(Operation::Continue, &task.argument)
    } else {
        Call::on_task(Operation::Update, &task.argument).named("add", Value::Example("The first step"))
    };
    let lessons = lessons::for_task(env, project, &location, &task);
    lessons::mark_quoted(env, project, &lessons);
    let mut warnings = revised.receipt.warnings;
    warnings.extend(plan.iter().flat_map(|plan| plan.warnings.clone()));
    if !project.has_root
        && let Some(hint) = workflows::unlisted_hint(project)
    {
        warnings.push(hint.into());
    }
    Ok(Created {
        task: task.name.clone(),
        dir: project.display_path(&location.dir),
        new_root: if project.has_root {
            None
        } else {
            Some(project.root.printable())
        },
        files: revised.changeset.shown(),
        captured_plan: plan.and_then(|plan| plan.capture),
        counts: task.checklist.counts(),
        next,
        warnings,
        next_call,
        lessons,
        location,
    })
}

/// The task of that name if there is one, however its folder is spelled, else where it goes.
fn locate(project: &Project, words: &str) -> Result<Location> {
    let name = names::normalise(words);
    if name.is_empty() {
        return Err(ErrorKind::BadInput.error(
            format!("{words:?} has no letter or digit to make a name from"),
            advice!["try `", Call::on_task(Operation::Create, "my-task"), "`"],
        ));
    }
    if project.has_tasks() {
        let tasks = listing::list(project, false)?.tasks;
        if let Some(existing) = tasks.into_iter().find(|task| names::normalise(&task.name) == name) {
            if let Some(layout) = existing.layout {
                return Err(ErrorKind::Conflict.error(
                    format!("{} is already a task, in the {} layout", existing.name, layout.name),
                    advice![
                        "take it up with `",
                        Call::on_task(Operation::Continue, existing.argument()),
                        "`, or choose another name"
                    ],
                ));
            }
            return Ok(existing);
        }
    }
    let dir = project.active().join(&name);
    Ok(Location::new(name, dir, Vec::new()))
}

/// The branch that is checked out, unless it is the repository's default one.
fn feature_branch(env: &Env) -> Option<String> {
    let git = Git::around(&env.cwd)?;
    git.branch().filter(|branch| !git.is_default_branch(branch))
}

/// Makes `dir` and runs `fill`. If that fails, the folders that were made for it are removed again.
fn in_new_folder<T>(project: &Project, dir: &Path, fill: impl FnOnce() -> Result<T>) -> Result<T> {
    let new_folders: Vec<&Path> = dir.ancestors().take_while(|folder| !folder.exists()).collect();
    project.admit(dir)?;
    fs::create_dir_all(dir).map_err(|error| write::unwritable(&project.display_path(dir), &error))?;
    let filled = fill();
    if filled.is_err() {
        for folder in new_folders {
            let _ = fs::remove_dir(folder);
        }
    }
    filled
}

/// What a new task's files are made from. `goal` and `branch` are empty where there is none.
struct NewTask<'a> {
    context: &'a Context,
    note: Option<Note>,
    revision: &'a Revision<'a>,
    kind: TaskKind,
    goal: String,
    branch: String,
    plan: Option<&'a Document>,
}

impl NewTask<'_> {
    /// Works out the missing files.
    fn build(&self, location: &Location) -> Result<Revised<()>> {
        let mut task = location.load(self.revision.project)?;
        let missing: Vec<Role> = Role::ALL
            .into_iter()
            .filter(|&role| task.file(role).is_none())
            .collect();
        if !self.fits_in(&missing) {
            return Err(self.already_exists(&task, location));
        }
        for &role in &missing {
            // A given plan joins after the checklist is made, or its own boxes would stand in for that.
            let is_the_given_plan = role == Role::Plan && self.plan.is_some() && self.kind != TaskKind::Bug;
            if !is_the_given_plan {
                let file = self.render(role, &task.name, location)?;
                task.set_file(role, file);
            }
        }
        let (task, mut receipt) = self.fill_in(task, location, &missing)?;
        // Undo shows one line for all of this.
        receipt.effects = vec![Effect::FilesCreated];
        if self.plan.is_some() && !missing.contains(&Role::Tasks) {
            receipt.warnings.push(advice![
                "the tasks file was left as it is; `",
                Call::on_task(Operation::Update, &task.argument).named("plan", Value::Placeholder("FILE")),
                "` adds the plan's steps",
            ]);
        }
        Ok(Revised {
            changeset: self.changeset(&task, location, &missing)?,
            task,
            receipt,
            value: (),
        })
    }

    /// Whether a file is to be made, and the new files have room for the plan and the goal.
    fn fits_in(&self, missing: &[Role]) -> bool {
        let plan_fits = self.plan.is_none() || missing.contains(&Role::Plan);
        let goal_fits = self.goal.is_empty() || missing.contains(&Role::Plan) || missing.contains(&Role::Context);
        !missing.is_empty() && plan_fits && goal_fits
    }

    fn already_exists(&self, task: &Task, location: &Location) -> anyhow::Error {
        let update = Call::on_task(Operation::Update, &task.argument);
        let update = match self.plan {
            Some(_) => update.named("plan", Value::Placeholder("FILE")),
            None => update.named("add", Value::Placeholder("TEXT")),
        };
        let dir = self.revision.project.display_path(&location.dir);
        ErrorKind::Conflict.error(
            format!("the task {} already exists in {dir}", task.name),
            advice![
                "change it with `",
                update,
                "`, or read it with `",
                Call::on_task(Operation::Continue, &task.argument),
                "`",
            ],
        )
    }

    /// The word that names a role's template and ends its file's name. A bug has a log in place of a plan.
    fn file_word(&self, role: Role) -> &'static str {
        if role == Role::Plan && self.kind == TaskKind::Bug {
            "investigation"
        } else {
            role.word()
        }
    }

    fn path(&self, role: Role, location: &Location) -> PathBuf {
        location.new_path(self.file_word(role))
    }

    /// A role's file as its template gives it.
    fn render(&self, role: Role, name: &str, location: &Location) -> Result<TaskFile> {
        let project = self.revision.project;
        let variables = Variables {
            name,
            kind: self.kind.word(),
            goal: &self.goal,
            branch: &self.branch,
            date: &self.revision.env.today().to_string(),
        };
        let mut doc = templates::render(project, self.file_word(role), &variables)?;
        if role == Role::Context {
            for (key, value) in [("kind", variables.kind), ("branch", variables.branch)] {
                if !value.is_empty() && value != TaskKind::default().word() {
                    doc = doc.apply(vec![front_matter::set(&doc, key, value)])?;
                }
            }
        }
        Ok(TaskFile {
            path: project.display_path(&self.path(role, location)),
            doc,
        })
    }

    /// Adds what the templates left out: the goal, the first items, a plan's key files and the session's note.
    fn fill_in(&self, task: Task, location: &Location, missing: &[Role]) -> Result<(Task, Receipt)> {
        let has_goal = task
            .files()
            .any(|(role, file)| missing.contains(&role) && file.doc.text().contains(&self.goal));
        let needs_items = missing.contains(&Role::Tasks) && task.checklist.items.is_empty();
        // A plan that was in the folder already gives the steps of a new checklist.
        let mut existing_plan = None;
        if needs_items && !missing.contains(&Role::Plan) {
            existing_plan = task.file(Role::Plan).map(|file| file.doc.clone());
        }

        let mut editor = self.revision.editor(task, &[], location)?;
        if !self.goal.is_empty() && !has_goal {
            editor.apply(&Change::Replace {
                topic: Topic::Goal,
                text: self.goal.clone(),
            })?;
        }
        if self.kind == TaskKind::Bug && needs_items {
            editor.apply(&Change::Add(BUG_ITEMS.map(|text| NewItem::new(text, None)).into()))?;
        }
        if let Some(plan) = self.plan.or(existing_plan.as_ref()) {
            add_steps_and_key_files(plan, &mut editor, &self.revision.project.config.sections)?;
        }
        if let Some(note) = &self.note
            && missing.contains(&Role::Context)
        {
            let left_out = autosave::fill_new_task(self.context, &mut editor, note);
            let file = self.revision.project.display_path(&self.path(Role::Context, location));
            editor
                .receipt
                .warnings
                .push(session_note::warning(note, &file, left_out));
        }
        editor.finish()
    }

    fn changeset(&self, task: &Task, location: &Location, missing: &[Role]) -> Result<Changeset> {
        let project = self.revision.project;
        let mut changeset = Changeset::default();
        if let Some(plan) = self.plan {
            let path = if self.kind == TaskKind::Bug {
                location.new_path(&format!("plan-{}", self.revision.env.today()))
            } else {
                self.path(Role::Plan, location)
            };
            let shown = project.display_path(&path);
            changeset.write(path, &shown, None, plan)?;
        }
        for (role, file) in task.files() {
            if missing.contains(&role) {
                changeset.write(self.path(role, location), &file.path, None, &file.doc)?;
            }
        }
        for file in &changeset.files {
            project.admit(&file.path)?;
        }
        Ok(changeset)
    }
}
