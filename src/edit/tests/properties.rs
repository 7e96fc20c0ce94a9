use proptest::prelude::*;

use super::{changed, generate, set, texts};
use crate::capture::plan;
use crate::markdown::Document;
use crate::task::{Change, Role, State, Task};
use crate::vocabulary::Vocabulary;

fn of(texts: &[String; 3]) -> Task {
    Task::of(texts.each_ref().map(String::as_str))
}

proptest! {
    #![proptest_config(generate::config())]

    #[test]
    fn any_bytes_parse_and_are_written_back_as_they_were(bytes in prop_oneof![any::<Vec<u8>>(), generate::mutated()]) {
        let Ok(doc) = Document::decode(bytes.clone()) else { return Ok(()) };
        prop_assert_eq!(doc.encode().unwrap(), bytes);
        for pair in doc.blocks().windows(2) {
            prop_assert!(pair[0].start <= pair[1].start && pair[0].text.end <= pair[0].end);
        }
        let task = Task::of([doc.text(); 3]);
        let ids: std::collections::HashSet<_> = task.checklist.items.iter().map(|item| &item.id).collect();
        prop_assert_eq!(ids.len(), task.checklist.items.len());
        prop_assert!(task.next_item().is_none() || !task.is_finished());
        prop_assert!(task.hidden_items().iter().all(|hidden| hidden.offset < doc.text().len()));
        prop_assert!(plan::derive(&doc, &Vocabulary::default()).items.iter().all(|step| !step.text.contains('\n')));
    }

    #[test]
    fn a_tick_changes_nothing_outside_its_mark(tasks in generate::document(), pick in any::<prop::sample::Index>()) {
        let tasks = tasks.replace("Last Updated", "Seen");
        let task = Task::of(["", "", &tasks]);
        prop_assume!(!task.checklist.items.is_empty());
        let item = pick.get(&task.checklist.items);
        let (ticked, _) = changed(task.clone(), &[set(&item.id, State::Done)]).unwrap();
        let after = &texts(&ticked)[Role::Tasks as usize];
        prop_assert!(after.starts_with(&tasks[..item.source.mark.start]) && after.ends_with(&tasks[item.source.mark.end..]));
        prop_assert_eq!(ticked.checklist.counts().done, task.checklist.counts().done + usize::from(item.state != State::Done));
    }

    #[test]
    fn a_change_spares_the_plan_and_repeating_it_does_nothing(before in [generate::document(), generate::document(), generate::document()], changes in generate::changes()) {
        // A generated change may name no item, or have no text. Too many refusals fail the test.
        let outcome = changed(of(&before), &changes);
        prop_assume!(outcome.is_ok());
        let (once, _) = outcome.unwrap();
        prop_assert_eq!(&texts(&once)[0], &before[0]);
        // A note may contradict itself, as two boxes for one item do.
        if !matches!(changes.first(), Some(Change::Boxes(_))) {
            let (twice, _) = changed(once.clone(), &changes).unwrap();
            prop_assert_eq!(texts(&twice), texts(&once));
        }
    }

    #[test]
    fn adding_a_note_removes_no_byte(context in generate::document(), text in generate::document()) {
        let context = context.replace("Last Updated", "Seen");
        // The opening words keep the note from being empty or a table row with no table, which are refused.
        let note = Change::note("Decisions", &format!("Chosen: {text}"));
        let outcome = changed(Task::of(["", &context, ""]), &[note]);
        // An open code fence or comment would hide the note, and is the only other reason to refuse it.
        prop_assume!(!outcome.as_ref().is_err_and(|error| format!("{error:#}").contains("never closed")));
        let (task, _) = outcome.unwrap();
        let after = &texts(&task)[1];
        prop_assert!(after.contains("Chosen:"));
        let mut remaining = after.chars();
        prop_assert!(context.chars().all(|kept| remaining.any(|c| c == kept)));
    }
}
