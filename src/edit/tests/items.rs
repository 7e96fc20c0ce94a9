use super::{after, changed, refusal, set};
use crate::task::State::{Doing, Done, Dropped, Open};
use crate::task::{Change, NewItem, Task};

#[track_caller]
fn tasks_after(tasks: &str, change: Change) -> String {
    after(["", "", tasks], &[change])[2].clone()
}

fn add(text: &str, phase: Option<&str>) -> Change {
    Change::Add(vec![NewItem::new(text, phase)])
}

#[test]
fn a_tick_changes_only_the_mark() {
    let before = "---\r\nodd: [1,   2]\r\n---\r\n*  [ ]  One  \r\n*  [ ]  Two";
    assert_eq!(
        tasks_after(before, set("two", Done)),
        before.replace("[ ]  Two", "[x]  Two")
    );
}

#[test]
fn a_date_is_refreshed_in_its_own_spelling() {
    let dated = |date: &str| {
        tasks_after(&format!("**Last Updated:** {date}\n\n- [ ] a\n"), set("a", Done))
            .lines()
            .next()
            .unwrap()[18..]
            .to_owned()
    };
    assert_eq!(dated("2025-01-02 09:15 UTC (note)"), "2026-03-10 12:00 UTC (note)");
    assert_eq!(dated("2025-01-02 09:15:30"), "2026-03-10 12:00:00");
    assert_eq!(dated("2025-01-02 09:15 pm"), "2026-03-10 09:15 pm");
    assert_eq!(dated("January 2, 2025"), "March 10, 2026");
    assert_eq!(dated("2025년 1월 2일"), "2026년 3월 10일");
}

#[test]
fn a_date_in_a_log_or_an_item_is_left_alone() {
    let tasks = format!(
        "- [ ] a\n- [ ] Last updated: 2020-01-01\n{}\nUpdated: 2020-01-02\n",
        "- [ ] filler\n".repeat(15)
    );
    assert_eq!(tasks_after(&tasks, set("a", Done)), tasks.replacen("[ ]", "[x]", 1));
}

#[test]
fn each_spelling_of_a_state_is_kept() {
    assert_eq!(tasks_after("- ⬜ a\n- ✅ b\n", set("a", Done)), "- ✅ a\n- ✅ b\n");
    assert_eq!(
        tasks_after("## A-1: x\nStatus: TODO\n## A-2: y\n", set("A-1,A-2", Done)),
        "## A-1: x\nStatus: DONE\n## A-2: y ✅\n"
    );
    assert_eq!(
        tasks_after("| Work | Status |\n|--|--|\n| x | Pending |\n", set("x", Doing)),
        "| Work | Status |\n|--|--|\n| x | In progress |\n"
    );
    // The list would stop counting once its last ⬜ was gone.
    assert_eq!(
        tasks_after("- [ ] a\n\n## B\n- ⬜ b\n- ✅ c\n", set("b", Done)),
        "- [ ] a\n\n## B\n- [x] b\n- ✅ c\n"
    );
}

#[test]
fn an_emoji_item_keeps_its_text_when_it_becomes_a_box() {
    let text = |tasks: &str| Task::of(["", "", tasks]).checklist.items[0].text.clone();
    assert_eq!(text("- ⬜ a (in progress)\n- [ ] b\n"), text("- [x] a (in progress)\n"));
}

#[test]
fn reopening_removes_what_would_still_close_the_item() {
    assert_eq!(tasks_after("- [ ] a (in progress)\n", set("a", Open)), "- [ ] a\n");
    assert_eq!(tasks_after("- [x] ~~a~~\n", set("a", Open)), "- [ ] a\n");
}

#[test]
fn an_item_is_chosen_by_id_phase_or_words() {
    let tasks = "## Phase 1: Auth\n- [x] 1.1 Add login tests\n- [ ] 1.2 Add logout tests\n- [-] 1.3 Upgrade to 1.4\n";
    let ticked = tasks.replace("[ ]", "[x]");
    for typed in [
        "1.2",
        "1.1, 1.2",
        "tests",
        "add LOGOUT",
        "phase:auth",
        "phase:1",
        "1.2 Add logout tests",
    ] {
        assert_eq!(tasks_after(tasks, set(typed, Done)), ticked, "{typed}");
    }
    assert!(refusal(["", "", tasks], &[set("1.4", Done)]).contains("no item with the id 1.4"));
    assert!(refusal(["", "", tasks], &[set("add logon tests", Done)]).contains("the closest"));
    assert!(refusal(["", "", tasks], &[set("tests", Doing)]).contains("matches 2 items"));
}

#[test]
fn twins_and_mirrors_are_kept_in_step_without_touching_the_date() {
    let context = "Last Updated: 2020-01-01\n\n- [ ] One\n- [x] a\n- [ ] b\n- [ ] a note\n";
    let [plan, context, tasks] = after(["- [ ] b\n", context, "## One\n- [ ] a\n- [ ] b\n"], &[set("b", Done)]);
    assert_eq!(
        [&plan, &context, &tasks],
        [
            "- [ ] b\n",
            "Last Updated: 2020-01-01\n\n- [x] One\n- [x] a\n- [x] b\n- [ ] a note\n",
            "## One\n- [x] a\n- [x] b\n"
        ]
    );
    let [_, context, tasks] = after(["", &context, &tasks], &[set("a", Dropped), set("b", Open)]);
    assert_eq!(
        [&context[26..], &tasks],
        [
            "- [ ] One\n- [-] a\n- [ ] b\n- [ ] a note\n",
            "## One\n- [-] a\n- [ ] b\n"
        ]
    );
}

#[test]
fn the_first_change_copies_a_stand_in_list() {
    let plan = "# P\n## Build\n- [x] a\n  - [ ] b\n";
    assert_eq!(
        after([plan, "", ""], &[set("b", Done)]),
        [plan, "", "# demo: tasks\n\n## Build\n\n- [x] a\n  - [x] b\n"]
    );
    assert_eq!(after([plan, "", ""], &[]), [plan, "", ""]);
}

#[test]
fn a_new_item_follows_its_neighbours() {
    let added = |tasks: &str| tasks_after(tasks, add("new", None)).replacen(tasks.trim_end(), "", 1);
    assert_eq!(added("* [ ] **1.9** a\r\n  * [ ] b\r\n"), "\r\n* [ ] **1.10** new\r\n");
    assert_eq!(added("9) [ ] T009: a"), "\n10) [ ] T010: new");
    assert_eq!(
        added("- [ ] **Task 1: a**\n\n- [ ] **Task 2: b**\n"),
        "\n\n- [ ] Task 3: new\n"
    );
    assert_eq!(added("> - ⬜ a\n"), "\n> - ⬜ new\n");
    assert_eq!(added("## A-1: x ✅\n"), "\n\n## A-2: new ⬜\n");
    assert_eq!(
        added("| Work | Status |\n|--|--|\n| x | done |\n"),
        "\n| new | todo |\n"
    );
}

#[test]
fn a_new_item_goes_to_its_phase() {
    let tasks = "## Phase 1: A\n- [x] 1.1 a\n\n## Phase 2: B\n- [ ] 2.1 b\n\n## Notes\ntext\n";
    assert_eq!(
        tasks_after(tasks, add("new", None)),
        tasks.replace("2.1 b", "2.1 b\n- [ ] 2.2 new")
    );
    assert_eq!(
        tasks_after(tasks, add("new", Some("a"))),
        tasks.replace("1.1 a", "1.1 a\n- [ ] 1.2 new")
    );
    assert_eq!(
        tasks_after(tasks, add("new", Some("C"))),
        tasks.replace("## Notes", "## C\n\n- [ ] 3.1 new\n\n## Notes")
    );
    assert_eq!(tasks_after(tasks, add("B", None)), tasks);
}

#[test]
fn an_item_whose_text_sets_its_state_is_added_once() {
    assert_eq!(
        tasks_after("- [ ] a\n", add("b (in progress)", None)),
        "- [ ] a\n- [ ] b (in progress)\n"
    );
}

#[test]
fn an_added_look_alike_is_pointed_out() {
    let (_, receipt) = changed(
        Task::of(["", "", "- [ ] add login tests\n"]),
        &[add("add logout tests", None)],
    )
    .unwrap();
    assert!(receipt.warnings[0].contains("resembles"), "{receipt:?}");
}

#[test]
fn nothing_is_written_into_an_unclosed_fence_or_a_conflict() {
    assert!(refusal(["", "", "# T\n```\ntext\n"], &[add("new", None)]).contains("line 2 is never closed"));
    let conflict = "<<<<<<< HEAD\n- [x] a\n=======\n- [-] a\n>>>>>>> other\n";
    assert!(refusal(["", "", conflict], &[add("new", None)]).contains("tasks.md:1 holds a merge conflict"));
}

#[test]
fn a_stand_in_list_whose_copy_would_read_as_a_legend_is_refused() {
    assert!(refusal(["", "## Legend\n- \n* [~] a\n", ""], &[add("b", None)]).contains("would not read back"));
}

#[test]
fn a_phase_is_found_again_whatever_its_name_holds() {
    assert_eq!(
        tasks_after("## A ✅\n", add("b", Some("C"))),
        "## A ✅\n\n## C\n\n### b ⬜\n"
    );
    assert_eq!(
        tasks_after("# T\n", add("a", Some("<!-- b -->"))),
        "# T\n\n## \\<!-- b -->\n\n- [ ] 1.1 a\n"
    );
}
