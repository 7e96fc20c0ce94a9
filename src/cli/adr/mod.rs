//! `devdocs adr`: writes the next decision record and links it from the task, or lists the records.

mod filing;
mod list;

use std::cell::RefCell;

use anyhow::{Context, Result};
use serde::Serialize;

use self::filing::{Filed, Request};
use self::list::Row;
use super::output::Report;
use super::style::{self, BOLD, paint};
use super::update::sign;
use crate::adr::{self, compose};
use crate::error::fail;
use crate::markdown::{Document, literal};
use crate::project::choose::{self, Choice};
use crate::project::revise::Revision;
use crate::project::state::sessions;
use crate::project::{Location, Project, adrs};
use crate::sys::write::Lock;
use crate::sys::{Changeset, Env, read, relative};
use crate::task::Change;
use crate::text::shell_word;
use crate::vocabulary::Topic;

const EXAMPLES: &str = "\
The folder, the numbering and the status lines follow the records that the project already has
(adr-tools and MADR layouts). The first one is docs/adr/0001-title.md.

Examples:
  devdocs adr                                   List the records
  devdocs adr \"Keep sessions in Redis\"
  devdocs adr \"Use signed tokens\" --supersedes 3 --from - <<'EOF'
  ## Context
  The API now runs on several hosts.
  ## Decision
  Short-lived signed tokens, kept in httpOnly cookies.
  EOF";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The decision, in a few words. With none, the records are listed
    title: Vec<String>,
    /// The task whose Decisions get the link [default: the current one, if that is clear]
    #[arg(long)]
    task: Option<String>,
    /// The record's text, as Markdown
    #[arg(long, value_name = "FILE|-")]
    from: Option<String>,
    /// The number of the record that this one replaces
    #[arg(long, value_name = "N")]
    supersedes: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Outcome {
    Listed { records: Vec<Row> },
    Written(Box<Written>),
}

#[derive(Serialize)]
pub struct Written {
    #[serde(flatten)]
    record: Row,
    /// False when a record with this title was there already.
    created: bool,
    /// The file of the record that it replaces.
    supersedes: Option<String>,
    /// The task that links to it.
    task: Option<String>,
    warnings: Vec<String>,
    hint: Option<String>,
}

pub fn run(env: &Env, args: &Args) -> Result<Outcome> {
    let project = Project::find(env)?;
    // Other tools have `adr list`, and nobody means that as a title.
    let is_untitled = args.title.is_empty() || args.title == ["list"];
    if is_untitled && args.from.is_none() && args.supersedes.is_none() && args.task.is_none() {
        let stored = adrs::find(&project)
            .map(|records| list::load(&project, &records))
            .unwrap_or_default();
        return Ok(Outcome::Listed {
            records: stored.iter().map(Row::new).collect(),
        });
    }
    let source = args
        .from
        .as_deref()
        .map(|source| crate::cli::input::read(env, source))
        .transpose()?;
    let title = title(args, source.as_ref())?;
    let request = Request {
        title: &title,
        source: source.as_ref(),
        supersedes: args.supersedes.as_deref(),
    };
    let may_have_task = project.has_root || args.task.is_some();
    let choice = may_have_task
        .then(|| choose::choose(env, &project, args.task.as_deref()))
        .transpose()?;
    let mut warnings = Vec::new();
    let (filed, task) = match choice {
        Some(Choice::Clear(task)) => (
            file_and_link(env, &project, &task, &request, &mut warnings)?,
            Some(task.name),
        ),
        unclear => {
            if matches!(unclear, Some(Choice::Unclear(tasks)) if tasks.iter().any(|task| task.live)) {
                let again = format!("devdocs adr {} --task NAME", shell_word(&title));
                warnings.push(format!(
                    "several tasks are live, so none links to it; `{again}` adds the link"
                ));
            }
            let plan = || {
                let mut changeset = Changeset::default();
                request
                    .plan(env, &project, &mut changeset)
                    .map(|filed| (changeset, filed))
            };
            (Lock::on(&[&project.dir])?.write(plan, |_, _| {})?.1, None)
        }
    };
    let Filed {
        record,
        created,
        superseded,
    } = filed;
    let hint = (created && source.is_none()).then(|| "Its sections are empty: fill them in.".to_owned());
    Ok(Outcome::Written(Box::new(Written {
        record,
        created,
        supersedes: superseded,
        task,
        warnings,
        hint,
    })))
}

/// The one that was typed, else the text's own.
fn title(args: &Args, source: Option<&Document>) -> Result<String> {
    if source.is_some_and(|source| source.text().trim().is_empty()) {
        return Err(fail(
            "the record's text is empty",
            "nothing was written; check the file or the pipe that it came from",
        ));
    }
    let own = source.filter(|source| args.title.is_empty() && compose::has_title(source));
    let title = literal::line(&own.map_or_else(|| args.title.join(" "), |source| adr::title(source, None).words));
    if title.is_empty() {
        return Err(fail(
            "the record has no title",
            "give one: devdocs adr \"Keep sessions in Redis\"",
        ));
    }
    Ok(title)
}

/// One write holds the record and the link, so `undo` takes back both.
fn file_and_link(
    env: &Env,
    project: &Project,
    task: &Location,
    request: &Request,
    warnings: &mut Vec<String>,
) -> Result<Filed> {
    let outcome = RefCell::new(None);
    let revision = Revision {
        env,
        project,
        location: task,
        wording: &crate::cli::advice::Shell,
        dry_run: false,
    };
    let revised = revision.run_locking(&[&project.dir], |editor, task, changeset| {
        let filed = request.plan(env, project, changeset)?;
        let Row { file, title, .. } = &filed.record;
        let target = compose::link_target(&relative(&task.dir, &project.dir.join(file)));
        let replaces = filed
            .superseded
            .as_ref()
            .map(|old| format!(", which supersedes {old}"))
            .unwrap_or_default();
        editor.receipt.effects.extend(
            filed
                .created
                .then(|| crate::task::Effect::RecordWritten { file: file.clone() }),
        );
        let context = editor.task.file(crate::task::Role::Context);
        if !context.is_some_and(|context| context.doc.text().contains(&target)) {
            editor.apply(&Change::note(
                Topic::Decisions.heading(),
                &format!("{title}: [{file}]({target}){replaces}"),
            ))?;
        }
        outcome.replace(Some(filed));
        sign(env, project, editor)
    })?;
    sessions::record_write(env, project, task, false);
    warnings.extend(crate::cli::receipt::SpelledReceipt::new(&revised.receipt).warnings);
    outcome.into_inner().context("the record was not planned")
}

impl Report for Outcome {
    fn text(&self) -> String {
        let written = match self {
            Self::Listed { records } if records.is_empty() => {
                return "No decision records yet. Write one with `devdocs adr \"TITLE\"`.\n".to_owned();
            }
            Self::Listed { records } => return list::table(records),
            Self::Written(written) => written,
        };
        let verb = if written.created {
            "Wrote"
        } else {
            "Already recorded in"
        };
        let mut out = format!("{verb} {}\n", paint(BOLD, &written.record.file));
        out.extend(written.supersedes.iter().map(|old| format!("  supersedes {old}\n")));
        out.extend(
            written
                .task
                .iter()
                .map(|task| format!("  linked from the Decisions of {task}\n")),
        );
        out.push_str(&style::warnings(&written.warnings));
        out.extend(written.hint.iter().map(|hint| format!("{hint}\n")));
        out
    }
}
