//! The first edit of a file that a dead end, a constraint or a decision record names: the agent is told, once.

use std::cell::LazyCell;
use std::path::Path;

use crate::journal::Deed;
use crate::lesson::Lesson;
use crate::ops::resume;
use crate::project::lessons;
use crate::project::state::sessions::{self, KnownLessons, Session, Subagent};
use crate::session::hook::Hook;
use crate::session::step::Step;

/// Between two compactions.
const MAX_REMARKS: u8 = 3;
const MAX_LESSONS_IN_A_REMARK: usize = 3;

/// The one who edits: a session, or one of its subagents.
struct Editor<'a> {
    known: &'a mut KnownLessons,
    /// How many it has had since its last compaction.
    remarks: &'a mut u8,
    /// The identity of the task whose brief it has.
    briefed_task: Option<&'a str>,
    /// Whether it has a lesson in some other way than by a remark.
    has: &'a dyn Fn(&Lesson) -> bool,
}

/// `steps` are the others that answer the event, among which are its edits.
pub fn for_edits(hook: &Hook, session: &mut Session, steps: &[Step]) -> Option<String> {
    let files = new_files(&session.lessons, steps)?;
    let task = hook.task_in_hand(session);
    let editor = Editor {
        known: &mut session.lessons,
        remarks: &mut session.context.lesson_remarks,
        briefed_task: task.as_deref().filter(|_| session.context.has_brief),
        has: &|lesson| is_own_note(hook, task.as_deref(), lesson),
    };
    remark(hook, editor, files)
}

/// A subagent has seen nothing that its parent was told. It has only the task's rules, as far as they had room.
pub fn for_subagents_edits(hook: &Hook, session: &Session, subagent: &mut Subagent, steps: &[Step]) -> Option<String> {
    let files = new_files(&subagent.lessons, steps)?;
    let rules = LazyCell::new(|| resume::for_subagent(hook.context, &hook.unambiguous_task(session)?.location));
    let editor = Editor {
        known: &mut subagent.lessons,
        remarks: &mut subagent.lesson_remarks,
        briefed_task: None,
        has: &|lesson| rules.as_ref().is_some_and(|rules| rules.contains(&lesson.text)),
    };
    remark(hook, editor, files)
}

/// The edited files that are to be looked up now, if there are any.
fn new_files(known: &KnownLessons, steps: &[Step]) -> Option<Vec<String>> {
    let mut files = Vec::new();
    for step in steps {
        match step {
            Step::Record(Deed::Edit { file }) if !known.looked_up.contains(file) => files.push(file.clone()),
            // A brief that comes late, with an edit, may be about to quote the same lessons.
            Step::Brief { .. } | Step::GuessedBrief { .. } => return None,
            _ => {}
        }
    }
    (!files.is_empty()).then_some(files)
}

fn remark(hook: &Hook, editor: Editor, files: Vec<String>) -> Option<String> {
    if *editor.remarks >= MAX_REMARKS {
        return None;
    }
    let is_news = |lesson: &Lesson| !lessons::was_told(editor.known, lesson) && !(editor.has)(lesson);
    let found = lessons::naming(
        hook.env,
        hook.project,
        &files,
        editor.briefed_task,
        &is_news,
        MAX_LESSONS_IN_A_REMARK,
    )?;
    let remark = (!found.is_empty()).then(|| text(&files, &found));
    *editor.remarks += u8::from(remark.is_some());
    for lesson in &found {
        lessons::mark_told(editor.known, lesson);
    }
    // One remark may have had no room for the lessons of each file.
    if files.len() == 1 || found.len() < MAX_LESSONS_IN_A_REMARK {
        for file in files {
            sessions::add_file(&mut editor.known.looked_up, file);
        }
    }
    remark
}

/// What the session's own task may have gained today is most likely what the session itself saved.
fn is_own_note(hook: &Hook, task: Option<&str>, lesson: &Lesson) -> bool {
    task.is_some_and(|task| Path::new(&lesson.file).starts_with(task))
        && lesson
            .date
            .as_ref()
            .is_none_or(|date| *date == hook.env.today().to_string())
}

fn text(files: &[String], found: &[Lesson]) -> String {
    let subject = match files {
        [file] => file,
        _ => "the files just edited",
    };
    let mut text = format!("devdocs: The project's notes say this of {subject}:");
    for lesson in found {
        text += &format!("\n- {}", lesson.quoted());
    }
    text
}
