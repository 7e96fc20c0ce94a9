//! `devdocs create`: a task's three files, from the templates and, if there is one, a plan.

use std::fs;

use anyhow::Result;
use serde::Serialize;

use super::output::Report;
use super::plan_source::{Plan, PlanSource};
use super::receipt::{SpelledReceipt, effect_line};
use super::style::{self, BOLD, paint};
use crate::edit::Editor;
use crate::error::fail;
use crate::git::Git;
use crate::markdown::{front_matter, literal};
use crate::ops::view::ItemView;
use crate::project::state::sessions;
use crate::project::state::undo::Journal;
use crate::project::templates::{self, Variables};
use crate::project::{Location, Project, discover, names};
use crate::sys::write::{self, Lock};
use crate::sys::{Changeset, Env};
use crate::task::{Change, Counts, Effect, NewItem, Receipt, Role, Task, TaskFile, TaskKind};
use crate::text::plural;
use crate::text::visible::PrintablePath;
use crate::vocabulary::Topic;

const EXAMPLES: &str = "\
Examples:
  devdocs create auth --goal \"Sign-in with short-lived tokens\"
  devdocs create auth --plan plan.md      The checklist comes from the plan's steps
  devdocs create auth --last-plan         The plan just approved in Claude Code
  devdocs create blank page on Safari --kind bug";

const BUG_ITEMS: [&str; 4] = ["Reproduce", "Diagnose", "Fix", "Verify"];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The task's name: one word or several, in any script
    #[arg(required = true)]
    name: Vec<String>,
    /// What is true when the task is finished
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    goal: Option<String>,
    /// Which sections the files get
    #[arg(long, default_value = "feature")]
    kind: TaskKind,
    #[command(flatten)]
    plan: PlanSource,
}

#[derive(Serialize)]
pub struct Created {
    task: String,
    dir: String,
    /// The docs root, if this call made it.
    new_root: Option<String>,
    /// The files that were made.
    files: Vec<String>,
    /// The title of a captured plan, and whether its approval was seen.
    plan: Option<String>,
    counts: Counts,
    next: Option<ItemView>,
    warnings: Vec<String>,
    command: String,
}

pub fn run(env: &Env, args: &Args) -> Result<Created> {
    let project = Project::find(env)?;
    let plan = args.plan.read(env, &project)?;
    let location = place(&project, &args.name.join(" "))?;
    let scaffold = Scaffold {
        env,
        project: &project,
        args,
        plan: plan.as_ref(),
    };
    let new_folders: Vec<_> = location.dir.ancestors().take_while(|dir| !dir.exists()).collect();
    project.admit(&location.dir)?;
    fs::create_dir_all(&location.dir)
        .map_err(|error| write::unwritable(&project.display_path(&location.dir), &error))?;
    let written = Lock::on(&[&location.dir]).and_then(|lock| {
        lock.write(
            || scaffold.build(&location.rescan(&project)?),
            |changeset, (_, receipt)| {
                receipt.warnings.extend(
                    Journal::new(env, &project, &location)
                        .record(changeset, &[effect_line(&Effect::FilesCreated)])
                        .map(Into::into),
                )
            },
        )
    });
    let (changeset, (task, receipt)) =
        written.inspect_err(|_| new_folders.iter().for_each(|dir| drop(fs::remove_dir(dir))))?;
    sessions::record_write(env, &project, &location, true);
    plan.iter().for_each(|plan| plan.mark_used(&project));
    let next = task.next_item().and_then(|item| ItemView::new(&task, item));
    Ok(Created {
        command: if next.is_some() {
            format!("devdocs continue {}", task.argument)
        } else {
            format!("devdocs update {} --add \"The first step\"", task.argument)
        },
        task: task.name.clone(),
        dir: project.display_path(&location.dir),
        new_root: (!project.has_root).then(|| project.root.printable()),
        files: changeset.shown(),
        plan: plan.and_then(|plan| plan.origin.as_ref().map(effect_line)),
        counts: task.checklist.counts(),
        next,
        warnings: SpelledReceipt::new(&receipt).warnings,
    })
}

/// The task of that name if there is one, however its folder is spelled, else where it goes.
fn place(project: &Project, words: &str) -> Result<Location> {
    let name = names::normalise(words);
    if name.is_empty() {
        return Err(fail(
            format!("{words:?} has no letter or digit to make a name from"),
            "try `devdocs create my-task`",
        ));
    }
    let tasks = if project.has_root {
        discover::list(project, false)?.tasks
    } else {
        Vec::new()
    };
    let existing = tasks.into_iter().find(|task| names::normalise(&task.name) == name);
    Ok(existing.unwrap_or_else(|| Location::new(name.clone(), project.active().join(&name), Vec::new())))
}

struct Scaffold<'a> {
    env: &'a Env,
    project: &'a Project,
    args: &'a Args,
    plan: Option<&'a Plan>,
}

impl Scaffold<'_> {
    /// The missing files. Those that exist are never touched.
    fn build(&self, location: &Location) -> Result<(Changeset, (Task, Receipt))> {
        let Self {
            env,
            project,
            args,
            plan,
        } = *self;
        let mut task = location.load(project)?;
        let is_new = Role::ALL.map(|role| task.file(role).is_none());
        let goal = args.goal.as_deref().map(literal::block).unwrap_or_default();
        let is_bug = args.kind == TaskKind::Bug;
        let lacks_room = plan.is_some() && !is_new[Role::Plan as usize]
            || !goal.is_empty() && !is_new[Role::Plan as usize] && !is_new[Role::Context as usize];
        if !is_new.contains(&true) || lacks_room {
            let change = if plan.is_some() { "--plan FILE" } else { "--add TEXT" };
            let message = format!(
                "the task {} already exists in {}",
                task.name,
                project.display_path(&location.dir)
            );
            return Err(fail(
                message,
                format!(
                    "change it with `devdocs update {} {change}`, or read it with `devdocs continue`",
                    task.argument
                ),
            ));
        }
        let word = |role: Role| {
            if role == Role::Plan && is_bug {
                "investigation"
            } else {
                role.word()
            }
        };
        let paths = Role::ALL.map(|role| location.new_path(word(role)));
        let branch = Git::around(&env.cwd)
            .and_then(|git| git.branch().filter(|branch| !git.is_default_branch(branch)))
            .unwrap_or_default();
        let variables = Variables {
            name: &task.name.clone(),
            kind: args.kind.word(),
            goal: &goal,
            branch: &branch,
            date: &env.today().to_string(),
        };
        // A supplied plan joins after the checklist is made, or its own boxes would stand in for that.
        let own_plan = plan.filter(|_| !is_bug);
        for role in Role::ALL
            .into_iter()
            .filter(|&role| is_new[role as usize] && !(role == Role::Plan && own_plan.is_some()))
        {
            let mut doc = templates::render(project, word(role), &variables)?;
            let settings = [("kind", variables.kind), ("branch", &branch)];
            for (key, value) in settings
                .into_iter()
                .filter(|(_, value)| role == Role::Context && !["", "feature"].contains(value))
            {
                doc = doc.apply(vec![front_matter::set(&doc, key, value)])?;
            }
            task.set_file(
                role,
                TaskFile {
                    path: project.display_path(&paths[role as usize]),
                    doc,
                },
            );
        }
        let goal_is_written = task
            .files()
            .any(|(role, file)| is_new[role as usize] && file.doc.text().contains(&goal));
        let needs_items = is_new[Role::Tasks as usize] && task.checklist.items.is_empty();
        let earlier_plan = task
            .file(Role::Plan)
            .filter(|_| !is_new[Role::Plan as usize] && needs_items)
            .map(|file| Plan {
                doc: file.doc.clone(),
                origin: None,
            });
        let mut editor = Editor::new(
            task,
            paths.each_ref().map(|path| project.display_path(path)),
            env.now(),
            &project.config.sections,
        )?;
        if !goal.is_empty() && !goal_is_written {
            editor.apply(&Change::Replace {
                topic: Topic::Goal,
                text: goal.clone(),
            })?;
        }
        if is_bug && needs_items {
            editor.apply(&Change::Add(BUG_ITEMS.map(|text| NewItem::new(text, None)).into()))?;
        }
        plan.or(earlier_plan.as_ref())
            .iter()
            .try_for_each(|plan| plan.apply(&mut editor, project))?;
        let (task, mut receipt) = editor.finish()?;
        let mut changeset = Changeset::default();
        if let Some(plan) = plan {
            let path = if is_bug {
                location.new_path(&format!("plan-{}", env.today()))
            } else {
                paths[Role::Plan as usize].clone()
            };
            changeset.write(path.clone(), &project.display_path(&path), None, &plan.doc)?;
        }
        for (role, file) in task.files().filter(|(role, _)| is_new[*role as usize]) {
            changeset.write(paths[role as usize].clone(), &file.path, None, &file.doc)?;
        }
        if plan.is_some() && !is_new[Role::Tasks as usize] {
            receipt.warnings.push(
                format!(
                    "the tasks file was left as it is; `devdocs update {} --plan FILE` adds the plan's steps",
                    task.argument
                )
                .into(),
            );
        }
        for file in &changeset.files {
            project.admit(&file.path)?;
        }
        Ok((changeset, (task, receipt)))
    }
}

impl Report for Created {
    fn text(&self) -> String {
        let mut out = self
            .new_root
            .iter()
            .map(|root| format!("Made the docs root {root}\n"))
            .collect::<String>();
        let items = if self.counts.total > 0 {
            format!(" with {}", plural(self.counts.total, "item"))
        } else {
            String::new()
        };
        out.push_str(&format!("Created {}{items}:\n", paint(BOLD, &self.task)));
        out.extend(self.files.iter().chain(&self.plan).map(|line| format!("  {line}\n")));
        out.push_str(&style::warnings(&self.warnings));
        out + &format!("Next: {}\n", self.command)
    }
}
