//! What every brief has: a title, where the notes are, and a closing line.

use super::condense::one_line;
use super::draft::{Draft, Entry, Form};
use super::facts::{self, Facts};
use super::rank::Part;
use crate::task::{Item, Role, Status, Task};
use crate::text::{self, shell_word, shorten, utf16_len};
use crate::vocabulary;

/// Both end in a newline, and together they take at most three quarters of the least budget.
#[derive(Default)]
pub struct Frame {
    pub title: String,
    pub closing: String,
}

impl Frame {
    pub fn new(draft: &mut Draft, task: &Task, next: Option<&Item>, facts: &Facts) -> Self {
        let (counts, status) = (task.checklist.counts(), task.status());
        let progress = if task.checklist.items.is_empty() {
            "no checklist".to_owned()
        } else {
            format!("{} of {} done", counts.done, counts.total)
        };
        let standing = match status {
            Status::Active if counts.blocked > 0 => format!(", {} blocked", counts.blocked),
            Status::Active => String::new(),
            Status::Paused => ", paused".to_owned(),
            Status::Finished => ", finished".to_owned(),
            Status::Archived => ", archived".to_owned(),
        };
        about(draft, task, facts);
        title_as_goal(draft, task);
        // A command that is cut short is worse than one with a gap to fill.
        let quoted = crate::text::shell_word(&task.argument);
        let fits = utf16_len(&quoted) <= draft.budget / 5 && one_line(&quoted) == quoted;
        let argument = if fits { &quoted } else { "TASK" };
        let id = next.map(|item| item.id.as_str()).filter(|id| id.len() <= 40);
        let stopped = id.map(|id| format!(" It stopped at item {id}.")).unwrap_or_default();
        let closing = match status {
            Status::Active => {
                let done = id.map(|id| format!(" --done {}", shell_word(id))).unwrap_or_default();
                format!("Record progress: devdocs update {argument}{done} --state \"…\" --next \"…\"")
            }
            Status::Paused => {
                format!(
                    "This task is paused, not work to resume.{stopped} To take it up: devdocs update {argument} --unpause"
                )
            }
            Status::Finished => format!("This task is finished. To put it away: devdocs archive {argument}"),
            Status::Archived => format!("This task is archived, not work to resume.{stopped}"),
        };
        let name = shorten(&one_line(&task.name), if task.name.is_ascii() { 64 } else { 40 });
        Self {
            title: format!("# {name}: {progress}{standing}\n"),
            closing: format!("\n{closing}\n"),
        }
    }
}

fn about(draft: &mut Draft, task: &Task, facts: &Facts) {
    let names: Vec<_> = task.files().map(|(_, file)| file.name()).collect();
    let saved = task
        .updated()
        .map(|date| format!(", last saved {date}"))
        .unwrap_or_default();
    // With little room the names go, since "Left out" gives those that matter.
    let names = format!(" ({})", names.join(", "));
    let names = if utf16_len(&names) <= draft.budget / 40 && names.len() > 3 {
        &names
    } else {
        ""
    };
    let source = one_line(&format!("Saved notes from {}{names}{saved}.", facts.dir));
    draft.add(Entry {
        form: Form::Whole,
        ..Entry::new(Part::About, &source, Part::Goal.pace().first + 2.)
    });
    let guess = "No task was named, so this is the one changed last. Also live";
    facts::list(draft, Part::About, guess, &facts.other_live_tasks, 0.);
    let warnings: Vec<String> = task.warnings(true).iter().map(ToString::to_string).collect();
    for warning in warnings.iter().chain(&facts.warnings) {
        draft.add(Entry {
            marker: "Warning: ",
            ..Entry::new(Part::About, &one_line(warning), 1.)
        });
    }
    super::conflicts::add(draft, task);
    facts::list(
        draft,
        Part::About,
        "Also in the folder",
        &facts.extras,
        Part::Knowledge.pace().first + 8.,
    );
}

/// A file's title often says what the task is, where its name only hints. With no goal to quote, it stands in.
fn title_as_goal(draft: &mut Draft, task: &Task) {
    let name = text::key(&task.name);
    let is_role = |clause: &str| {
        let key = text::key(clause);
        key.split(' ').count() <= 2 && Role::ALL.iter().any(|role| key.ends_with(role.word()))
    };
    let titles = task
        .files()
        .filter(|(_, file)| file.doc.sections().len() > 1 && file.doc.is_title(1))
        .map(|(_, file)| {
            let title = file.doc.sections()[1].title.as_str();
            let (first, last) = (vocabulary::clauses(title).next(), vocabulary::clauses(title).last());
            let title = first
                .filter(|first| is_role(first))
                .and_then(|first| title.strip_prefix(first))
                .unwrap_or(title);
            let title = last
                .filter(|last| is_role(last))
                .and_then(|last| title.strip_suffix(last))
                .unwrap_or(title);
            shorten(title.trim_matches([' ', ':', '-', '—', '–']), 160)
        });
    let is_news = |title: &String| text::key(title).split(' ').filter(|word| !name.contains(word)).count() >= 2;
    if draft.texts_of(Part::Goal).next().is_none()
        && let Some(title) = titles.into_iter().find(is_news)
    {
        draft.add(Entry {
            form: Form::Whole,
            ..Entry::new(Part::Goal, &title, Part::Goal.pace().first)
        });
    }
}
