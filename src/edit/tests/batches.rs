//! Many changes in one call: they give what they give one by one, in a bounded number of edits.

use std::collections::HashSet;

use super::{after, changed, refusal, set, texts};
use crate::task::State::{Doing, Done};
use crate::task::{Change, NewItem, Task};

/// More than a call may take steps for.
const MANY: usize = 600;

#[test]
fn notes_saved_together_land_as_they_do_one_by_one() {
    let files = [
        "",
        "# T\n\n## Runs\n\n### Nightly\n\n| Job | State |\n|--|--|\n| lint | red |\n\n- Slow\n",
        "",
    ];
    let changes = [
        Change::note("Links", "The RFC"),
        Change::note("Design Decisions", "One column"),
        Change::note("Pinned", "Node 22"),
        Change::note("Decisions", "No cache"),
        Change::note("Goal", "Ship"),
        Change::note("Nightly", "| lint | amber |"),
        Change::note("Nightly", "Flaky"),
        Change::note("Runs", "| lint | green |"),
        Change::note("Runs", "Slow\n- on ARM"),
        Change::note("links", "The wiki"),
    ];
    let mut one_by_one = Task::of(files);
    for change in &changes {
        one_by_one = changed(one_by_one, std::slice::from_ref(change)).unwrap().0;
    }
    assert_eq!(after(files, &changes), texts(&one_by_one));
}

#[test]
fn any_number_of_headings_and_ids_fit_in_a_call() {
    let tasks: String = (1..=MANY).map(|number| format!("- [ ] 1.{number} Work\n")).collect();
    let mut changes: Vec<Change> = (1..=MANY).map(|number| set(&format!("1.{number}"), Done)).collect();
    let mut expected = "# T\n".to_owned();
    for number in 1..=MANY {
        changes.push(Change::note(&format!("Host h{number}"), "| Disk |\n|---|\n| full |"));
        changes.push(Change::note(&format!("Host h{number}"), "Rebooted"));
        expected.push_str(&format!(
            "\n## Host h{number}\n\n| Disk |\n|---|\n| full |\n\n- Rebooted\n"
        ));
    }
    let [_, context, ticked] = after(["", "# T\n", &tasks], &changes);
    assert_eq!(context, expected);
    assert_eq!(ticked, tasks.replace("[ ]", "[x]"));
}

#[test]
fn too_many_changes_that_depend_on_each_other_are_refused() {
    let files = ["", "## Runs\n| Job |\n|--|\n", "- [ ] 1.1 Work\n"];
    let hypotheses = (0..MANY)
        .map(|number| Change::note("Hypotheses", &format!("Cause {number}")))
        .collect();
    let tables = (0..MANY)
        .map(|number| Change::note("Runs", &format!("| job {number} |")))
        .collect();
    let ticks = (0..MANY)
        .map(|number| set("1.1", if number % 2 == 0 { Done } else { Doing }))
        .collect();
    let phrases = vec![set("work", Done); MANY];
    for changes in [hypotheses, tables, ticks, phrases] {
        assert!(refusal(files, &changes).contains("more than 500 separate edits"));
    }
}

#[test]
fn new_items_of_many_phases_take_the_free_numbers_in_turn() {
    let tasks = "## A\n- [ ] T001: a\n## B\n- [ ] T002: b\n## C\n- [ ] T004: c\n";
    let items = ["A", "B", "C"].map(|phase| NewItem::new("new", Some(phase)));
    assert_eq!(
        after(["", "", tasks], &[Change::Add(items.into())])[2],
        "## A\n- [ ] T001: a\n- [ ] T003: new\n## B\n- [ ] T002: b\n- [ ] T005: new\n## C\n- [ ] T004: c\n- [ ] T006: new\n"
    );
}

#[test]
fn more_repeated_items_than_short_ids_each_get_their_own() {
    let items = vec![
        crate::task::ids::UnnamedItem {
            text: "same",
            section: 0,
            pinned_id: None,
        };
        161_000
    ];
    let ids = crate::task::ids::derive(&items, |_| String::new());
    assert_eq!(ids.iter().collect::<HashSet<_>>().len(), items.len());
}
