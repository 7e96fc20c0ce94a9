//! Generated and mutated documents through every pure layer: parse, edit, brief and merge.

use proptest::prelude::*;

use super::{Facts, Notes, Shell, Task, Vocabulary, utf16_len};
use crate::edit::tests::{changed, generate};
use crate::markdown::Document;
use crate::merge;
use crate::task::{Role, TaskFile};

/// The document's text with `ending` after every line, the last one too.
fn with_ending(doc: &Document, ending: &str) -> Document {
    let text = doc.text().replace("\r\n", "\n").replace('\r', "\n");
    Document::new(text.lines().flat_map(|line| [line, ending]).collect::<String>())
}

proptest! {
    #![proptest_config(generate::config())]

    #[test]
    fn any_task_can_be_edited_briefed_and_merged(
        bytes in [generate::mutated(), generate::mutated(), generate::mutated()],
        changes in [generate::changes(), generate::changes()],
        budget in 500..3000_usize,
    ) {
        let file = |bytes| Some(TaskFile { path: "demo.md".to_owned(), doc: Document::decode(bytes).ok()? });
        let (base, vocabulary) = (Task::new("demo", enum_map::EnumMap::from_array(bytes.map(file))), Vocabulary::default());
        let [ours, theirs] = changes.map(|changes| changed(base.clone(), &changes).map_or_else(|_| base.clone(), |(task, _)| task));
        prop_assert!(utf16_len(&Notes::read(&ours, &vocabulary, budget).brief(&Facts::default(), &Shell).text) <= budget);
        let missing = Document::new("");
        let doc = |task: &Task, role| task.file(role).map_or(&missing, |file| &file.doc).clone();
        for role in [Role::Context, Role::Tasks] {
            let [base, ours, theirs] = [&base, &ours, &theirs].map(|task| doc(task, role));
            // Text that a file's encoding cannot hold is never written.
            if ours.encode().is_ok() && theirs.encode().is_ok() {
                prop_assert!(merge::merge([&base, &ours, &theirs], &merge::Options::new("demo.md", &vocabulary)).is_ok());
            }
            // Both sides make the same edit. Equal texts would skip the merge, so one side also changes the line endings.
            let [base, ours, theirs] = [with_ending(&base, "\n"), with_ending(&ours, "\n"), with_ending(&ours, "\r\n")];
            let merged = merge::merge([&base, &ours, &theirs], &merge::Options::new("demo.md", &vocabulary)).unwrap();
            prop_assert_eq!(merged.conflicts, 0);
            prop_assert_eq!(String::from_utf8(merged.bytes).unwrap(), theirs.text());
        }
        // Three unrelated documents reach what two edits of one never do.
        let [one, two, three] = Role::ALL.map(|role| doc(&base, role));
        if let Ok(merged) = merge::merge([&one, &two, &three], &merge::Options::new("SESSION_STATE.md", &vocabulary)) {
            prop_assert!(merged.conflicts == 0 || merged.bytes.windows(7).any(|marker| marker == b"<<<<<<<"));
        }
    }
}
