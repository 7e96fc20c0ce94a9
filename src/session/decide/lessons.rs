//! The first edit of a file that a dead end, a constraint or a decision record names: the agent is told, once.

use std::path::Path;

use crate::journal::Deed;
use crate::lesson::Lesson;
use crate::project::lessons;
use crate::project::state::sessions::{self, Session};
use crate::session::hook::Hook;
use crate::session::step::Step;

/// Between two compactions.
const MAX_REMARKS: u8 = 3;
const MAX_LESSONS_IN_A_REMARK: usize = 3;

/// `steps` are the others that answer the event, among which are its edits.
pub fn for_edits(hook: &Hook, session: &mut Session, steps: &[Step]) -> Option<String> {
    let mut files = Vec::new();
    for step in steps {
        match step {
            Step::Record(Deed::Edit { file }) if !session.looked_up.contains(file) => files.push(file.clone()),
            // A brief that comes late, with an edit, may be about to quote the same lessons.
            Step::Brief { .. } | Step::GuessedBrief { .. } => return None,
            _ => {}
        }
    }
    if files.is_empty() || session.context.lesson_remarks >= MAX_REMARKS {
        return None;
    }
    let task = hook.task_in_hand(session);
    let briefed_task = task.as_deref().filter(|_| session.context.has_brief);
    let is_news = |lesson: &Lesson| !lessons::was_told(session, lesson) && !is_own_note(hook, task.as_deref(), lesson);
    let found = lessons::naming(
        hook.env,
        hook.project,
        &files,
        briefed_task,
        &is_news,
        MAX_LESSONS_IN_A_REMARK,
    )?;
    let remark = (!found.is_empty()).then(|| text(&files, &found));
    session.context.lesson_remarks += u8::from(remark.is_some());
    for lesson in &found {
        lessons::mark_told(session, lesson);
    }
    // One remark may have had no room for the lessons of each file.
    if files.len() == 1 || found.len() < MAX_LESSONS_IN_A_REMARK {
        for file in files {
            sessions::add_file(&mut session.looked_up, file);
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
