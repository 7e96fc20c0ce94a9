//! `devdocs check`: runs the rules over the tasks, and fixes what needs no judgement.

mod view;

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use super::output::Report;
use crate::check::{self, Backlog, Finding, Rule, Settings, Severity, Subject, Verdict};
use crate::git::Git;
use crate::project::history::{Histories, TaskHistory};
use crate::project::revise::Revision;
use crate::project::{Location, Project, discover};
use crate::sys::{Env, parallel, read, relative};
use crate::text::shell_word;

const EXAMPLES: &str = "\
The exit status is 1 if there is an error or, with --strict, a warning. Set severities under `check: rules:` in
.devdocs/config.yaml. <!-- devdocs: allow RULE --> silences a rule for its line or, alone on a line, for the file.

Examples:
  devdocs check                                      Every task in active/
  devdocs check auth --fix                           One task, with what can be fixed fixed
  devdocs check --since origin/main --format github  The tasks that a pull request touches";

#[derive(clap::Args)]
#[command(after_help = help())]
pub struct Args {
    /// Tasks' names, or the paths of their folders [default: all in active/]
    #[arg(value_name = "TASK")]
    tasks: Vec<String>,
    /// Only the tasks whose files or key files changed since the merge base with REV
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// The days without a change that make a task stale [default: 30]
    #[arg(long, value_name = "N")]
    max_age_days: Option<u32>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Merge ticks and follow renames; `devdocs undo TASK` reverts it
    #[arg(long)]
    fix: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Github,
}

fn help() -> String {
    let row = |rule: Rule| {
        format!(
            "  {:<17}{:<9}{}\n",
            rule.name(),
            view::word(rule.spec().severity),
            rule.spec().summary
        )
    };
    format!("Rules:\n{}\n{EXAMPLES}", Rule::ALL.map(row).concat())
}

#[derive(Default, Serialize)]
pub struct Checked {
    findings: Vec<Finding>,
    /// How many tasks were checked.
    checked: usize,
    errors: usize,
    warnings: usize,
    /// Whether the exit status is 1.
    failed: bool,
    fixed: Vec<Fixed>,
    /// What was skipped, and why.
    notes: Vec<String>,
    /// Commands that each resolve many findings.
    shortcuts: Vec<Shortcut>,
    #[serde(skip)]
    format: Format,
    /// The project, from the top of the repository.
    #[serde(skip)]
    prefix: String,
}

#[derive(Serialize)]
struct Fixed {
    task: String,
    changes: Vec<String>,
    /// Why nothing could be written.
    error: Option<String>,
}

#[derive(Serialize)]
struct Shortcut {
    purpose: String,
    command: String,
}

/// One run's circumstances.
struct Run<'a> {
    env: &'a Env,
    project: &'a Project,
    args: &'a Args,
    settings: Settings<'a>,
}

pub fn run(env: &Env, args: &Args) -> Result<Checked> {
    let project = if args.tasks.is_empty() {
        Project::open(env)?
    } else {
        Project::find(env)?
    };
    let mut histories = Histories::start(env, &project, args.since.as_deref())?;
    let config = &project.config.check;
    let settings = Settings {
        today: env.today(),
        max_age_days: args.max_age_days.unwrap_or(config.max_age_days),
        max_doing_days: config.max_doing_days,
        severities: &config.rules,
        vocabulary: &project.config.sections,
        options: options(env),
    };
    let (run, mut report) = (
        Run {
            env,
            project: &project,
            args,
            settings,
        },
        Checked::default(),
    );
    let tasks = run.tasks(&mut report)?;
    let mut verdicts = parallel::map(&tasks, |location| run.examine(&histories, location));
    let mut gaps = histories.gaps()?;
    if args.fix {
        let is_fixable =
            |verdict: &Option<Verdict>| verdict.iter().flat_map(|one| &one.findings).any(|one| one.fixable);
        let fixable: Vec<usize> = (0..tasks.len()).filter(|&index| is_fixable(&verdicts[index])).collect();
        report.fixed = fixable
            .iter()
            .map(|&index| run.fix(&histories, &tasks[index]))
            .collect();
        if !fixable.is_empty() {
            // What is reported must be what the next run would find, and git's status is now out of date.
            histories = Histories::start(env, &project, args.since.as_deref())?;
            for (index, verdict) in fixable
                .iter()
                .zip(parallel::map(&fixable, |&index| run.examine(&histories, &tasks[index])))
            {
                verdicts[*index] = verdict;
            }
            histories.gaps()?;
        }
    }
    report.shortcuts = run.shortcuts(&tasks, &verdicts);
    report
        .findings
        .reserve_exact(verdicts.iter().flatten().map(|verdict| verdict.findings.len()).sum());
    verdicts.into_iter().flatten().for_each(|verdict| report.add(verdict));
    report.notes.append(&mut gaps);
    let failing = report.errors + if args.strict { report.warnings } else { 0 };
    report.failed = failing > 0 || report.fixed.iter().any(|fixed| fixed.error.is_some());
    report.format = args.format;
    let top = Git::around(&project.dir).or_else(|| Git::around(&project.root));
    report.prefix = top.map(|git| relative(&git.top, &project.dir)).unwrap_or_default();
    Ok(report)
}

/// The global options that this run was given, so that a printed command works where this one was typed.
fn options(env: &Env) -> String {
    let is_elsewhere = std::env::current_dir().is_ok_and(|started_in| started_in != env.cwd);
    let folder = is_elsewhere.then(|| format!(" -C {}", shell_word(&env.cwd.to_string_lossy())));
    let root = env
        .root
        .as_ref()
        .map(|root| format!(" --root {}", shell_word(&relative(&env.cwd, root))));
    [folder, root].into_iter().flatten().collect()
}

impl Run<'_> {
    /// The tasks to examine. What is left out, or cannot even be listed, goes into the report.
    fn tasks(&self, report: &mut Checked) -> Result<Vec<Location>> {
        let Self {
            env,
            project,
            args,
            settings,
        } = self;
        let mut tasks = args
            .tasks
            .iter()
            .map(|typed| discover::named(env, project, typed))
            .collect::<Result<Vec<_>>>()?;
        let mut seen = HashSet::new();
        tasks.retain(|task| seen.insert((task.identity(), task.loose)));
        let archived = tasks.extract_if(.., |task| task.archived);
        report
            .notes
            .extend(archived.map(|task| format!("{} is archived, and was not checked", task.name)));
        if args.tasks.is_empty() {
            let listing = discover::list(project, false)?;
            for (folder, why) in listing.unreadable {
                report.add(Verdict::unreadable(
                    &folder.name,
                    project.display_path(&folder.dir),
                    &anyhow::anyhow!(why),
                    settings,
                ));
            }
            tasks = listing.tasks;
        }
        // Such a name would be taken for an option.
        for task in tasks.iter_mut().filter(|task| task.name.starts_with('-')) {
            task.typed_as = Some(project.display_path(&task.identity()));
        }
        Ok(tasks)
    }

    /// Nothing for a task that `--since` leaves out. Only the verdict is kept, so memory does not grow with the files.
    fn examine(&self, histories: &Histories, location: &Location) -> Option<Verdict> {
        let task = match location.load(self.project) {
            Ok(task) => task,
            Err(error) => {
                let culprit = location.paths().find(|path| read::document(path, "").is_err());
                let file = self
                    .project
                    .display_path(&culprit.unwrap_or_else(|| location.identity()));
                return Some(Verdict::unreadable(&location.name, file, &error, &self.settings));
            }
        };
        let history = TaskHistory::new(histories, location);
        let subject = Subject::new(&task, &history, &self.settings);
        (self.args.since.is_none() || history.is_in_range(&subject.key_paths())).then(|| check::check(&subject))
    }

    fn fix(&self, histories: &Histories, location: &Location) -> Fixed {
        let revision = Revision {
            env: self.env,
            project: self.project,
            location,
            wording: &crate::cli::advice::Shell,
            dry_run: false,
        };
        // The task may have changed since it was examined, so the fix is worked out again under the lock.
        let revised = revision.run(|editor, location, _| {
            let history = TaskHistory::new(histories, location);
            let change = check::check(&Subject::new(&editor.task, &history, &self.settings)).fix();
            editor.apply(&change)
        });
        let (changes, error) = match revised {
            Ok(revised) => {
                let receipt = crate::cli::receipt::SpelledReceipt::new(&revised.receipt);
                ([receipt.lines(), receipt.warnings].concat(), None)
            }
            Err(error) => (Vec::new(), Some(format!("{error:#}"))),
        };
        Fixed {
            task: location.name.clone(),
            changes,
            error,
        }
    }

    /// Archiving comes first: a fix is a change, and makes a stale task look fresh.
    fn shortcuts(&self, tasks: &[Location], verdicts: &[Option<Verdict>]) -> Vec<Shortcut> {
        let judged = || {
            tasks
                .iter()
                .zip(verdicts)
                .filter_map(|(task, verdict)| Some((task, verdict.as_ref()?)))
        };
        let count = |kind| judged().filter(|(_, verdict)| verdict.backlog == Some(kind)).count();
        let (finished, stale) = (count(Backlog::Finished), count(Backlog::Stale));
        let mut shortcuts = Vec::new();
        if finished + stale > 1 {
            let names: Vec<_> = judged()
                .filter(|(_, verdict)| verdict.backlog.is_some())
                .map(|(task, _)| crate::text::shell_word(task.argument()))
                .collect();
            let kinds = [(finished, "finished"), (stale, "stale")]
                .into_iter()
                .filter(|(count, _)| *count > 0);
            let kinds: Vec<_> = kinds.map(|(count, kind)| format!("{count} {kind}")).collect();
            let caution = if stale > 0 {
                ", leaving out any that you still want"
            } else {
                ""
            };
            shortcuts.push(Shortcut {
                purpose: format!("To archive the {} tasks{caution}", kinds.join(" and ")),
                command: self.settings.command(&format!(
                    "archive {}{}",
                    names.join(" "),
                    if stale > 0 { " --force" } else { "" }
                )),
            });
        }
        let fixable = judged()
            .flat_map(|(_, verdict)| &verdict.findings)
            .filter(|finding| finding.fixable)
            .count();
        if fixable > 0 && !self.args.fix {
            let named: String = tasks
                .iter()
                .take(self.args.tasks.len())
                .map(|task| crate::text::shell_word(task.argument()) + " ")
                .collect();
            let since = self
                .args
                .since
                .as_deref()
                .map(|since| format!("--since {} ", shell_word(since)))
                .unwrap_or_default();
            shortcuts.push(Shortcut {
                purpose: format!("To fix {fixable} of the findings"),
                command: self.settings.command(&format!("check {named}{since}--fix")),
            });
        }
        shortcuts
    }
}

impl Checked {
    fn add(&mut self, mut verdict: Verdict) {
        let errors = verdict
            .findings
            .iter()
            .filter(|finding| finding.severity == Severity::Error)
            .count();
        self.checked += 1;
        self.errors += errors;
        self.warnings += verdict.findings.len() - errors;
        self.findings.append(&mut verdict.findings);
        self.notes.append(&mut verdict.notes);
    }
}

impl Report for Checked {
    fn text(&self) -> String {
        match self.format {
            Format::Text => view::text(self),
            Format::Github => view::github(self),
        }
    }

    fn found_problem(&self) -> bool {
        self.failed
    }
}
