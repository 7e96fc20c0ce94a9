//! The editor, tested as text in, text out.

mod batches;
mod choosing;
pub mod generate;
mod items;
mod notes;
mod nothing_lost;
mod properties;
mod still_to_do;

use anyhow::Result;

use crate::edit::Editor;
use crate::task::{Change, Role, State, Task};
use crate::vocabulary::Vocabulary;
use crate::wording::receipt::SpelledReceipt;
use crate::wording::shell::Shell;

/// The task after `changes`, on 2026-03-10.
pub fn changed(task: Task, changes: &[Change]) -> Result<(Task, SpelledReceipt)> {
    let now = "2026-03-10T12:00:00Z"
        .parse::<jiff::Timestamp>()?
        .to_zoned_datetime(jiff::tz::TimeZone::UTC);
    let vocabulary = Vocabulary::default();
    let mut editor = Editor::new(
        task,
        &Change::replaced_topics(changes),
        enum_map::EnumMap::from_fn(|role: Role| format!("demo-{}.md", role.word())),
        &now,
        &vocabulary,
    )?;
    editor.apply_all(changes)?;
    let (task, receipt) = editor.finish()?;
    Ok((task, SpelledReceipt::new(&receipt, &Shell)))
}

pub fn texts(task: &Task) -> [String; 3] {
    Role::ALL.map(|role| {
        task.file(role)
            .map(|file| file.doc.text().to_owned())
            .unwrap_or_default()
    })
}

/// The three texts after `changes`. Checks on the way that repeating them changes nothing, and is refused only where
/// the first time took away what the change names.
#[track_caller]
fn after(before: [&str; 3], changes: &[Change]) -> [String; 3] {
    let (once, _) = changed(Task::of(before), changes).unwrap();
    match changed(once.clone(), changes) {
        Ok((twice, _)) => assert_eq!(texts(&twice), texts(&once), "repeating the change did something"),
        Err(error) => {
            let note_is_gone = changes.iter().any(|change| matches!(change, Change::RemoveNote(_)));
            // Words that chose the one unfinished item among several match them all once it is ticked.
            let words_are_ambiguous = error.to_string().contains(" items of demo");
            assert!(
                note_is_gone || words_are_ambiguous,
                "repeating the change was refused: {error:#}"
            );
        }
    }
    texts(&once)
}

#[track_caller]
fn refusal(before: [&str; 3], changes: &[Change]) -> String {
    format!("{:#}", changed(Task::of(before), changes).unwrap_err())
}

fn set(item: &str, state: State) -> Change {
    Change::SetState {
        item: item.to_owned(),
        state,
    }
}
