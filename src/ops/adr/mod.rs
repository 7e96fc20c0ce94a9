//! Writes the next decision record and links it from the task, or lists the records.

mod filing;
mod stored;

use anyhow::Result;

use self::filing::AdrToFile;
pub use self::filing::FiledAdr;
pub use self::stored::AdrSummary;
use self::stored::StoredAdr;
use super::Context;
use crate::adr;
use crate::advice::{Advice, Call, Operation, Value, advice};
use crate::edit::Editor;
use crate::error::ErrorKind;
use crate::markdown::{Document, literal};
use crate::project::choose::{self, Choice};
use crate::project::revise::Revision;
use crate::project::state::taking_up;
use crate::project::{Location, Project, adrs};
use crate::sys::write::Lock;
use crate::sys::{Changeset, relative};
use crate::task::{Change, Effect, Role};
use crate::vocabulary::Topic;

pub struct AdrRequest {
    /// The decision, in a few words. With none, the text's own title is taken.
    pub title: Option<String>,
    /// The record's text. With none, the record gets empty sections.
    pub text: Option<Document>,
    /// The number or the file name of the record that this one replaces.
    pub supersedes: Option<String>,
    /// The task that gets the link. With none, the task that the circumstances single out, if they do.
    pub task: Option<String>,
}

pub struct Recorded {
    pub filed: FiledAdr,
    /// The task that links to the record.
    pub task: Option<String>,
    pub warnings: Vec<Advice>,
    pub has_empty_sections: bool,
}

/// Every record, in the order of their numbers.
pub fn list(context: &Context) -> Vec<AdrSummary> {
    let Some(records) = adrs::find(&context.project) else {
        return Vec::new();
    };
    let stored = stored::load(&context.project, &records);
    stored.iter().map(StoredAdr::summary).collect()
}

/// A warning for each number that several records have, as after a merge of two branches that each added one.
pub fn number_clashes(records: &[AdrSummary]) -> Vec<String> {
    let by_number = records.chunk_by(|one, next| one.number == next.number);
    let describe = |clashing: &[AdrSummary]| {
        let files: Vec<&str> = clashing.iter().map(|record| record.file.as_str()).collect();
        format!(
            "several records share the number {}: {}; give all but one a new number, in the file's name and its title",
            clashing[0].number,
            files.join(", ")
        )
    };
    let is_dated = |record: &AdrSummary| adr::numbering::is_dated(record.file.rsplit('/').next().unwrap_or_default());
    by_number
        .filter(|records| records.len() > 1 && !is_dated(&records[0]))
        .map(describe)
        .collect()
}

pub fn run(context: &Context, request: AdrRequest) -> Result<Recorded> {
    let Context { env, project, .. } = context;
    let title = title(&request)?;
    let record = AdrToFile {
        title: &title,
        text: request.text.as_ref(),
        supersedes: request.supersedes.as_deref(),
    };
    let mut task = None;
    let mut warnings = Vec::new();
    if project.has_tasks() || request.task.is_some() {
        match choose::choose(env, project, request.task.as_deref())? {
            Choice::Clear(location) => task = Some(*location),
            Choice::Unclear(tasks) if tasks.iter().any(|task| task.live) => warnings.push(not_linked(&title)),
            Choice::Unclear(_) => {}
        }
    }
    let filed = match &task {
        Some(task) => file_and_link(context, &record, task, &mut warnings)?,
        None => file_alone(context, &record)?,
    };
    Ok(Recorded {
        has_empty_sections: filed.created && request.text.is_none(),
        filed,
        task: task.map(|task| task.name),
        warnings,
    })
}

/// The title that was given, else the text's own.
fn title(request: &AdrRequest) -> Result<String> {
    if request.text.as_ref().is_some_and(|text| text.text().trim().is_empty()) {
        return Err(ErrorKind::BadInput.error(
            "the record's text is empty",
            "nothing was written; check the file or the pipe that it came from",
        ));
    }
    let title = match (&request.title, &request.text) {
        (Some(given), _) => literal::line(given),
        (None, Some(text)) if adr::has_title(text) => literal::line(&adr::title(text, None).words),
        (None, _) => String::new(),
    };
    if title.is_empty() {
        let example = Call::new(Operation::Adr).positional(Value::Example("Keep sessions in Redis"));
        return Err(ErrorKind::BadInput.error("the record has no title", advice!["give one: ", example]));
    }
    Ok(title)
}

fn not_linked(title: &str) -> Advice {
    let again = Call::new(Operation::Adr)
        .positional(Value::Text(title.to_owned()))
        .named("task", Value::Placeholder("NAME"));
    advice![
        "several tasks are live, so none links to it; `",
        again,
        "` adds the link"
    ]
}

fn file_alone(context: &Context, record: &AdrToFile) -> Result<FiledAdr> {
    let plan = || {
        let mut changeset = Changeset::default();
        let filed = record.plan(context, &mut changeset)?;
        Ok((changeset, filed))
    };
    let (_, filed) = Lock::on(&[&context.project.notes_home])?.write(plan, |_, _| {})?;
    Ok(filed)
}

/// One write holds the record and the link, so that an undo takes back both.
fn file_and_link(
    context: &Context,
    record: &AdrToFile,
    task: &Location,
    warnings: &mut Vec<Advice>,
) -> Result<FiledAdr> {
    let Context { env, project, .. } = context;
    let revision = Revision {
        env,
        project,
        location: task,
        wording: context.spelling,
        dry_run: false,
    };
    let revised = revision.run_locking(&[&project.notes_home], |editor, task, changeset| {
        let filed = record.plan(context, changeset)?;
        if filed.created {
            let file = filed.record.file.clone();
            editor.receipt.effects.push(Effect::RecordWritten { file });
        }
        add_link(project, task, &filed, editor)?;
        revision.sign(editor)?;
        Ok(filed)
    })?;
    taking_up::after_write(env, project, task, false);
    warnings.extend(revised.receipt.warnings);
    Ok(revised.value)
}

/// Notes the record under the task's Decisions, unless its context file links to it already.
fn add_link(project: &Project, task: &Location, filed: &FiledAdr, editor: &mut Editor) -> Result<()> {
    let AdrSummary { file, title, .. } = &filed.record;
    let target = adr::link_target(&relative(&task.dir, &project.dir.join(file)));
    let context_file = editor.task.file(Role::Context);
    if context_file.is_some_and(|context_file| context_file.doc.text().contains(&target)) {
        return Ok(());
    }
    // A note must not hold a path that is true on one machine only.
    let label = |file: &str| relative(&project.notes_home, &project.dir.join(file));
    let mut note = format!("{title}: [{}]({target})", label(file));
    if let Some(old) = &filed.superseded {
        note.push_str(&format!(", which supersedes {}", label(old)));
    }
    editor.apply(&Change::note(Topic::Decisions.heading(), &note))
}
